//! The user's own kernels, in the browser's storage. Each has a key of its own, so that tabs leave each other's alone.
//! Where storage is refused or full, nothing is kept here and the address bar still holds the text.

use js_sys::{Date, JSON, Math};
use serde::{Deserialize, Serialize};
use warpscope_model::sort_by_rank;
use web_sys::Storage;

use crate::glue::to_js;

const PREFIX: &str = "warpscope.draft.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub key: String,
    pub name: String,
    /// In milliseconds since 1970.
    pub time: f64,
    /// The link of its scenario.
    pub fragment: String,
    /// The link of the frame that it was written in, which shows it again after a reload of the host page.
    pub frame: Option<String>,
    /// The text of a lesson that is being written. Such a draft has no scenario.
    pub manuscript: Option<String>,
}

pub fn storage() -> Option<Storage> {
    gloo::utils::window().local_storage().ok()?
}

impl Draft {
    pub fn new_key() -> String {
        format!("{PREFIX}{:x}", Math::random().to_bits())
    }

    pub fn load(key: &str) -> Option<Self> {
        serde_wasm_bindgen::from_value(JSON::parse(&storage()?.get_item(key).ok()??).ok()?).ok()
    }

    /// The latest first.
    pub fn all() -> Vec<Self> {
        let Some(storage) = storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or_default()).filter_map(|index| storage.key(index).ok()?);
        let mut drafts: Vec<_> =
            keys.filter(|key| key.starts_with(PREFIX)).filter_map(|key| Self::load(&key)).collect();
        sort_by_rank(&mut drafts, |draft| !(draft.time as u64));
        drafts
    }

    pub fn save(&self) -> Option<()> {
        storage()?.set_item(&self.key, &String::from(JSON::stringify(&to_js(self)).ok()?)).ok()
    }

    pub fn remove(&self) -> Option<()> {
        storage()?.remove_item(&self.key).ok()
    }

    pub fn label(&self) -> String {
        let date = Date::new(&self.time.into());
        let day = date.to_locale_date_string("default", &wasm_bindgen::JsValue::UNDEFINED);
        format!("{}, {day} {:02}:{:02}", self.name, date.get_hours(), date.get_minutes())
    }
}

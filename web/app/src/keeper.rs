//! Keeps the user's work. The address bar always holds the page's link, which a reload and Back restore, and edited
//! text is also a [`Draft`], which outlives the tab.

use std::cell::{Cell, RefCell};

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use serde::{Deserialize, Serialize};
use warpscope_examples::EXAMPLES;
use warpscope_model::Link;
use warpscope_state::{Action, Document, Shared, State};

use crate::drafts::Draft;
use crate::glue::to_js;

/// Browsers refuse a flood of new addresses, so a change of view waits this long, as does a second try.
const PAUSE_MS: u32 = 300;

/// What a step of the browser's history holds beside its address.
#[derive(Default, Serialize, Deserialize)]
struct Step {
    draft: Option<String>,
    first_link: Option<String>,
}

#[derive(Default)]
pub struct Keeper {
    /// The link that the page was loaded with, before any edit.
    pub first_link: String,
    kept: RefCell<Document>,
    /// As this tab last read or wrote it.
    draft: RefCell<Option<Draft>>,
    /// The draft of the document that is about to open.
    next_draft: RefCell<Option<Draft>>,
    /// Whether that document has its step in the history already.
    navigated: Cell<bool>,
    timer: RefCell<Option<Timeout>>,
}

fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

fn step() -> Step {
    history().state().ok().and_then(|step| serde_wasm_bindgen::from_value(step).ok()).unwrap_or_default()
}

pub fn example_link(id: &str) -> String {
    Link { example: Some(id.to_owned()), ..Link::default() }.fragment()
}

impl Keeper {
    /// Opens the address, or else the latest draft, or else the first example.
    pub fn start(state: &mut State) -> Self {
        let keeper = Self { first_link: step().first_link.unwrap_or_else(fragment), ..Self::default() };
        state.apply(keeper.navigate());
        let (notice, is_open) = (state.notice.take(), state.document.serial > 0);
        let frame = state.view.embedding.framed.then(fragment);
        let resumes = if frame.is_some() { step().draft.is_none() } else { !is_open };
        if let Some(draft) = Draft::all().into_iter().find(|draft| resumes && draft.frame == frame) {
            state.apply(keeper.open(draft));
        }
        if state.document.serial == 0 {
            state.apply(Action::Open(example_link(EXAMPLES[0].id)));
        }
        state.apply(Action::Notify(notice));
        keeper
    }

    /// What opens the address that the browser has gone to.
    pub fn navigate(&self) -> Action {
        self.timer.take();
        self.navigated.set(true);
        self.next_draft.replace(step().draft.and_then(|key| Draft::load(&key)));
        Action::Navigate(fragment())
    }

    pub fn open(&self, draft: Draft) -> Action {
        let action = Action::Open(draft.fragment.clone());
        self.next_draft.replace(Some(draft));
        action
    }

    /// What brings a frame back to how its author made it.
    pub fn reset(&self) -> Action {
        self.draft.take().and_then(|draft| Draft { frame: None, ..draft }.save());
        Action::Navigate(self.first_link.clone())
    }

    pub fn draft_key(&self) -> Option<String> {
        self.draft.borrow().as_ref().map(|draft| draft.key.clone())
    }

    pub fn keep(this: &Shared<Self>, state: &Shared<State>) {
        let before = this.kept.replace(state.document.clone());
        let (next_draft, navigated) = (this.next_draft.take(), this.navigated.take());
        let is_other = before.serial != state.document.serial;
        if is_other {
            // Back may lead to an older text than the draft has by now.
            this.draft.replace(next_draft.filter(|draft| draft.fragment == state.document.link().fragment()));
        } else if before != state.document {
            this.save_draft(state);
        }
        if before != state.document {
            // A frame's steps would land in its host's history.
            this.write_address(state, is_other && !navigated && !state.view.embedding.framed);
        }
        Self::write_address_soon(this.clone(), state.clone());
    }

    fn save_draft(&self, state: &State) {
        let old = self.draft.take();
        if old.is_none() && !state.document.edited {
            return;
        }
        // If another tab has written to it since, the two part ways.
        let key = old.filter(|old| Draft::load(&old.key).as_ref() == Some(old)).map(|old| old.key);
        let draft = Draft {
            key: key.unwrap_or_else(Draft::new_key),
            name: state.kernel_name().unwrap_or("Untitled").to_owned(),
            time: js_sys::Date::now(),
            fragment: state.document.link().fragment(),
            frame: state.view.embedding.framed.then(|| self.first_link.clone()),
        };
        self.draft.replace(draft.save().map(|()| draft));
    }

    /// Says whether the browser took the address.
    fn write_address(&self, state: &State, is_new_step: bool) -> bool {
        let wanted = state.link().fragment();
        let step = to_js(&Step { draft: self.draft_key(), first_link: Some(self.first_link.clone()) });
        let write =
            if is_new_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        write(&history(), &step, "", Some(&format!("#{wanted}"))).is_ok() && fragment() == wanted
    }

    fn write_address_soon(this: Shared<Self>, state: Shared<State>) {
        let keeper = this.clone();
        this.timer.replace(Some(Timeout::new(PAUSE_MS, move || {
            if !keeper.write_address(&state, false) {
                Self::write_address_soon(keeper, state);
            }
        })));
    }
}

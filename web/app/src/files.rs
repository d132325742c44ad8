//! Files that are dropped on the page or chosen in it.

use gloo::file::callbacks::read_as_text;
use warpscope_model::{Diagnostic, MAX_LINK_BYTES};
use warpscope_state::Action;
use web_sys::FileList;
use yew::Callback;

pub fn open(files: Option<FileList>, send: &Callback<Action>) {
    let Some(file) = files.and_then(|files| files.get(0)).map(gloo::file::File::from) else { return };
    let (name, send) = (file.name(), send.clone());
    let refuse = move |name: &str, cause: String| Action::Notify(Some(Diagnostic::error(format!("`{name}` {cause}"))));
    if file.size() > MAX_LINK_BYTES as u64 {
        return send.emit(refuse(&name, format!("is larger than the {} MB that a file may be", MAX_LINK_BYTES >> 20)));
    }
    // Dropping the reader would stop it.
    std::mem::forget(read_as_text(&file, move |text| {
        send.emit(match text {
            Ok(text) => Action::OpenFile { name, text },
            Err(error) => refuse(&name, format!("cannot be read: {error}")),
        });
    }));
}

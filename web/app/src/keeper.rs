//! Keeps the user's work. The address bar always holds the page's link, which a reload and Back restore, and edited
//! text is also a [`Draft`], which outlives the tab.

use std::cell::{Cell, RefCell};

use gloo::timers::callback::Timeout;
use gloo::utils::{history, window};
use serde::{Deserialize, Serialize};
use warpscope_model::Link;
use warpscope_state::{Action, Dialog, LessonAction, Shared, State};

use crate::drafts::Draft;
use crate::glue::to_js;

/// Browsers refuse a flood of new addresses, so a change of view waits this long, as does a second try.
const PAUSE_MS: u32 = 300;

/// What a step of the browser's history holds beside its address.
#[derive(Serialize, Deserialize)]
struct Step {
    /// Browsers reload a frame from its `src`, yet hand it the step that went with its last address.
    fragment: String,
    draft: Option<String>,
    first_link: String,
    /// The text in the writer, while that is open.
    manuscript: Option<String>,
}

#[derive(Default)]
pub struct Keeper {
    /// The link that the browser was given, before any edit.
    first_link: RefCell<String>,
    latest: RefCell<Option<Shared<State>>>,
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
    let kept = history().state().ok().and_then(|step| serde_wasm_bindgen::from_value::<Step>(step).ok());
    let fresh = Step { fragment: fragment(), draft: None, first_link: fragment(), manuscript: None };
    kept.filter(|kept| kept.fragment == fresh.fragment).unwrap_or(fresh)
}

fn open_manuscript(state: &State) -> Option<String> {
    (state.dialog == Some(Dialog::Write)).then(|| state.manuscript.text.clone())
}

/// Says whether it was edited. Its draft is the one with the text before the edit, unless another tab has changed that.
fn save_manuscript(earlier: &State, state: &State) -> bool {
    let (before, now) = (&earlier.manuscript, &state.manuscript);
    let is_edited = before.serial == now.serial && before.text != now.text;
    if is_edited {
        let old = Draft::all().into_iter().find(|draft| draft.manuscript.as_ref() == Some(&before.text));
        let draft = Draft {
            key: old.map_or_else(Draft::new_key, |old| old.key),
            name: format!("Writing: {}", now.sheet.as_ref().map_or("a lesson", |sheet| &sheet.lesson.title)),
            time: js_sys::Date::now(),
            fragment: String::new(),
            frame: None,
            manuscript: Some(now.text.clone()),
        };
        draft.save();
    }
    is_edited
}

pub fn example_link(id: &str) -> String {
    Link { example: Some(id.to_owned()), ..Link::default() }.fragment()
}

impl Keeper {
    /// Opens the address, or else the latest draft, or else the first example.
    pub fn start(state: &mut State) -> Self {
        let keeper = Self::default();
        state.apply(keeper.navigate());
        let (notice, is_open) = (state.notice.take(), !state.is_blank());
        let frame = state.view.embedding.framed.then(fragment);
        let resumes = if frame.is_some() { step().draft.is_none() } else { !is_open };
        let is_resumed = |draft: &Draft| resumes && draft.frame == frame && draft.manuscript.is_none();
        if let Some(draft) = Draft::all().into_iter().find(is_resumed) {
            state.apply(keeper.open(draft));
        }
        state.open_something();
        if let Some(text) = step().manuscript {
            state.apply(Action::Lesson(LessonAction::Write(text).into()));
        }
        state.apply(Action::Notify(notice));
        keeper
    }

    /// What opens the address that the browser has gone to.
    pub fn navigate(&self) -> Action {
        self.timer.take();
        self.navigated.set(true);
        let Step { draft, first_link, .. } = step();
        self.first_link.replace(first_link);
        self.next_draft.replace(draft.and_then(|key| Draft::load(&key)));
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
        Action::Navigate(self.first_link.borrow().clone())
    }

    pub fn keep(this: &Shared<Self>, state: &Shared<State>) {
        // The address and the draft that go with it wait for a lesson to be read.
        if state.opening.is_some() {
            return;
        }
        let earlier = this.latest.replace(Some(state.clone()));
        let is_written = earlier.as_ref().is_some_and(|earlier| save_manuscript(earlier, state));
        let progress = |state: &State| state.player.as_ref().map(|player| (player.stage, player.predicted));
        let has_progressed = earlier.as_ref().is_some_and(|earlier| progress(earlier) != progress(state));
        let before = earlier.map(|state| state.document.clone()).unwrap_or_default();
        let (next_draft, navigated) = (this.next_draft.take(), this.navigated.take());
        let is_other = before.serial != state.document.serial;
        if is_other {
            // Back may lead to an older text than the draft has by now.
            this.draft.replace(next_draft.filter(|draft| draft.fragment == state.document.link().fragment()));
        } else if before != state.document {
            this.save_draft(state);
        }
        if before != state.document || is_written || has_progressed {
            // A frame's steps would land in its host's history.
            this.write_address(state, is_other && !navigated && !state.view.embedding.framed);
        }
        Self::write_address_soon(this.clone());
    }

    fn save_draft(&self, state: &State) {
        let old = self.draft.take();
        if old.is_none() && !state.document.edited {
            return;
        }
        // If another tab has written to it since, the two part ways.
        let key = old.filter(|old| Draft::load(&old.key).as_ref() == Some(old)).map(|old| old.key);
        let title = state.player.as_ref().map(|player| player.lesson().title.as_str());
        let draft = Draft {
            key: key.unwrap_or_else(Draft::new_key),
            name: title.or(state.kernel_name()).unwrap_or("Untitled").to_owned(),
            time: js_sys::Date::now(),
            fragment: state.document.link().fragment(),
            frame: state.view.embedding.framed.then(|| self.first_link.borrow().clone()),
            manuscript: None,
        };
        self.draft.replace(draft.save().map(|()| draft));
    }

    /// Says whether the browser took the address.
    fn write_address(&self, state: &State, is_new_step: bool) -> bool {
        let wanted = state.link().fragment();
        let draft = self.draft.borrow().as_ref().map(|draft| draft.key.clone());
        let (first_link, manuscript) = (self.first_link.borrow().clone(), open_manuscript(state));
        let step = to_js(&Step { fragment: wanted.clone(), draft, first_link, manuscript });
        let write =
            if is_new_step { web_sys::History::push_state_with_url } else { web_sys::History::replace_state_with_url };
        write(&history(), &step, "", Some(&format!("#{wanted}"))).is_ok() && fragment() == wanted
    }

    /// Says whether the browser took it.
    fn write_latest_address(&self) -> bool {
        let latest = self.latest.borrow();
        let is_there =
            |state: &State| fragment() == state.link().fragment() && step().manuscript == open_manuscript(state);
        latest.iter().all(|state| is_there(state) || self.write_address(state, false))
    }

    fn write_address_soon(this: Shared<Self>) {
        let keeper = this.clone();
        this.timer.borrow_mut().get_or_insert_with(|| {
            Timeout::new(PAUSE_MS, move || {
                keeper.timer.take();
                if !keeper.write_latest_address() {
                    Self::write_address_soon(keeper);
                }
            })
        });
    }
}

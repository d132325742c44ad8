//! Lessons: the list of them, the player, the writer and the grader.

mod catalogue;
mod grader;
mod player;
mod prediction;
mod prose;
mod task;
mod writer;

pub use catalogue::view as catalogue;
use gloo::timers::callback::Timeout;
pub use grader::view as grader;
use js_sys::Uint8Array;
pub use player::view as player;
pub use prediction::Prediction;
use warpscope_state::{Action, Answer, Chore, Dialog, Errand, LessonAction};
use wasm_bindgen::prelude::*;
pub use writer::view as writer;
use yew::prelude::*;

use crate::glue::Tutor;
use crate::page::Page;

const TYPING_PAUSE_MS: u32 = 250;

/// Keeps the tutor at the state's errand, and notes the lessons that are done.
#[hook]
pub fn use_tutor(page: &Page) {
    let (tutor, send) = (use_memo((), |()| Tutor::new()), page.send.clone());
    let errand = page.errand();
    let is_typing = page.dialog == Some(Dialog::Write) && matches!(errand, Some(Errand::On(_, Chore::Read)));
    use_effect_with(errand, move |errand| {
        let bytes = errand.as_ref().and_then(|errand| postcard::to_allocvec(errand).ok());
        let errand = errand.clone();
        let on_answer = Closure::<dyn Fn(JsValue)>::new(move |message: JsValue| {
            let answer = match message.as_string() {
                Some(cause) => Answer::Crashed(cause),
                None => postcard::from_bytes(&Uint8Array::new(&message).to_vec()).unwrap_throw(),
            };
            if let Some(errand) = errand.clone() {
                send.emit(Action::Lesson(LessonAction::Answer(errand, answer).into()));
            }
        });
        let on_answer = on_answer.into_js_value();
        let timer = Timeout::new(if is_typing { TYPING_PAUSE_MS } else { 0 }, move || tutor.ask(bytes, on_answer));
        || drop(timer)
    });
    let is_passed = page.grade().is_some_and(|(grade, _)| grade.passed());
    let passed = page.player.as_ref().filter(|_| is_passed).and_then(|player| player.lesson().id.clone());
    use_effect_with(passed, |passed| passed.iter().for_each(|id| catalogue::note_done(id)));
}

fn on<E: 'static>(page: &Page, action: LessonAction) -> Callback<E> {
    page.on(Action::Lesson(action.into()))
}

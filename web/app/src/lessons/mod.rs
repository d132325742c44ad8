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
pub use player::view as player;
pub use prediction::Prediction;
use warpscope_state::{Action, Chore, Dialog, Errand, LessonAction};
pub use writer::view as writer;
use yew::prelude::*;

use crate::glue::{Tutor, function, to_js};
use crate::page::Page;

const TYPING_PAUSE_MS: u32 = 250;

/// Keeps the tutor at the state's errand, and notes the lessons that are done.
#[hook]
pub fn use_tutor(page: &Page) {
    let (tutor, send) = (use_memo((), |()| Tutor::new()), page.send.clone());
    let errand = page.errand();
    let is_typing = page.dialog == Some(Dialog::Write) && matches!(errand, Some(Errand::On(_, Chore::Read)));
    use_effect_with(errand, move |errand| {
        let (message, errand) = (to_js(errand), errand.clone());
        let answered = move |answer| Some(Action::Lesson(LessonAction::Answer(errand.clone()?, answer).into()));
        let on_answer =
            function(Callback::from(move |answer| answered(answer).into_iter().for_each(|it| send.emit(it))));
        let timer = Timeout::new(if is_typing { TYPING_PAUSE_MS } else { 0 }, move || tutor.ask(message, on_answer));
        || drop(timer)
    });
    let is_passed = page.grade().is_some_and(|(grade, _)| grade.passed());
    let passed = page.player.as_ref().filter(|_| is_passed).and_then(|player| player.lesson().id.clone());
    use_effect_with(passed, |passed| passed.iter().for_each(|id| catalogue::note_done(id)));
}

fn on<E: 'static>(page: &Page, action: LessonAction) -> Callback<E> {
    page.on(Action::Lesson(action.into()))
}

/// A name for a file that any system takes.
pub fn file_name(words: &str, extension: &str) -> String {
    let words: Vec<_> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{}.{extension}", words.join("-").to_lowercase())
}

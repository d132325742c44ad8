//! The Lessons dialog: the built-in course, and the way to a lecturer's own.

use warpscope_lessons::{LESSONS, Listed, TEMPLATE};
use warpscope_model::Link;
use warpscope_state::{Action, Dialog, LessonAction};
use yew::prelude::*;

use super::on;
use crate::drafts::{Draft, storage};
use crate::page::Page;
use crate::ui;

fn done_key(id: &str) -> String {
    format!("warpscope.done.{id}")
}

pub fn note_done(id: &str) {
    _ = storage().map(|storage| storage.set_item(&done_key(id), ""));
}

/// Opens a built-in lesson where the learner left it.
pub fn open(page: &Page, id: &'static str) -> Callback<MouseEvent> {
    let keeper = page.keeper.clone();
    page.send.reform(move |_| {
        let is_of_it =
            |draft: &Draft| Link::parse(&draft.fragment).is_ok_and(|link| link.lesson.as_deref() == Some(id));
        match Draft::all().into_iter().find(is_of_it) {
            Some(draft) => keeper.open(draft),
            None => Action::Open(format!("lesson={id}")),
        }
    })
}

pub fn view(page: &Page) -> Html {
    let item = |listed: &Listed| {
        let number = 1 + LESSONS.iter().take_while(|other| other.id != listed.id).count();
        let is_done = storage().is_some_and(|storage| matches!(storage.get_item(&done_key(listed.id)), Ok(Some(_))));
        html! {
            <li>
                <button onclick={open(page, listed.id)}>
                    <span class="aside">{ number }</span>{ " " }<span>{ listed.title }</span>
                    if is_done { { ui::tick(true, ["Solved", ""]) } }
                </button>
            </li>
        }
    };
    let group =
        |all: &[Listed]| html!(<section><h3>{ all[0].group }</h3><ul>{ for all.iter().map(item) }</ul></section>);
    let has_manuscript = page.manuscript.serial > 0;
    let write = page.send.reform(move |_| {
        let latest = || Draft::all().into_iter().find_map(|draft| draft.manuscript).unwrap_or(TEMPLATE.to_owned());
        if has_manuscript {
            Action::Show(Some(Dialog::Write))
        } else {
            Action::Lesson(LessonAction::Write(latest()).into())
        }
    });
    html! {
        <>
            { ui::aside("Each takes a few minutes: predict, see the run, read why, and solve a task.") }
            <div class="course">{ for LESSONS.chunk_by(|a, b| a.group == b.group).map(group) }</div>
            <h3>{ "Your own lessons and exercises" }</h3>
            <div class="row">
                { ui::button("Open a file…", page.choose_files(false)) }
                { ui::button("Write a lesson", write) }
                if let Some(player) = &page.player {
                    { ui::button("Adapt the open lesson", on(page, LessonAction::Write(player.sheet.text.clone()))) }
                }
                { ui::button("Grade a class", page.on(Action::Show(Some(Dialog::Grade)))) }
            </div>
        </>
    }
}

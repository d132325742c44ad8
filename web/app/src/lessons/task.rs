//! A lesson's task: its rules, its checks after each run, help, and handing in.

use warpscope_lessons::{Check, CheckKind, HandIn, LESSONS, Task};
use warpscope_model::Scenario;
use warpscope_report::words::list;
use warpscope_state::{LessonAction, Player, Status, setting_name};
use yew::prelude::*;

use super::{catalogue, on, prose};
use crate::page::Page;
use crate::share::{Copyable, address, length_warning};
use crate::{glue, ui};

pub fn view(page: &Page, player: &Player) -> Html {
    let lesson = player.lesson();
    let words = |words| prose::view(words, player.figures.as_ref());
    let load = |label, scenario: &Scenario| ui::button(label, on(page, LessonAction::Load(scenario.clone().into())));
    html! {
        <>
            { words(&lesson.instructions) }
            if let Some(task) = &lesson.task { { checks(page, player, task) } }
            <div class="extras">
                if !lesson.hint.is_empty() { <ui::Disclosure summary="Hint">{ words(&lesson.hint) }</ui::Disclosure> }
                if let Some(solution) = &lesson.solution {
                    <ui::Disclosure summary="Solution">
                        { words(&solution.words) }
                        { load("Load the solution", &solution.scenario) }
                    </ui::Disclosure>
                }
                <ui::Disclosure summary="Start again">
                    { ui::aside("Undo in the editor brings your text back.") }
                    { load("Load the start", &lesson.start) }
                </ui::Disclosure>
                if lesson.task.is_some() { <ui::Disclosure summary="Hand in"><HandingIn ..page.clone() /></ui::Disclosure> }
            </div>
        </>
    }
}

fn checks(page: &Page, player: &Player, task: &Task) -> Html {
    let grade = page.grade();
    let current = grade.filter(|&(_, is_current)| is_current).map(|(grade, _)| grade);
    let is_passed = current.is_some_and(|grade| grade.passed());
    let is_judged = player.judged.as_ref().is_some_and(|judged| judged.0 == *page.scenario());
    let summary = match page.status {
        _ if is_passed => "Solved.",
        _ if current.is_some() => "Not yet.",
        Status::Running(_) => "Checking…",
        _ if page.is_stale() => "Not checked: it must run first.",
        _ if is_judged => "Not checked: the lesson has a fault.",
        _ => "Checking…",
    };
    // That the rules were kept and the kernel ran is not worth a line.
    let is_news = |check: &&Check| !check.passed || matches!(check.kind, CheckKind::Output | CheckKind::Goal);
    let line = |check: &Check| {
        let detail = if check.kind == CheckKind::Hidden { "It must be right on any input." } else { &check.detail };
        html! {
            <li>
                { ui::tick(check.passed, ["Passed", "Failed"]) }
                <span>{ ui::prose(&check.name) }{ ". " }{ ui::prose(detail) }</span>
            </li>
        }
    };
    let lines = grade.iter().flat_map(|(grade, _)| &grade.checks).filter(is_news).map(line);
    let later = LESSONS.iter().skip_while(|listed| Some(listed.id) != player.lesson().id.as_deref()).nth(1);
    html! {
        <div class={classes!("outcome", "goal", is_passed.then_some("good"), current.is_none().then_some("stale"))}>
            <div role="status" aria-label="Checks">
                <p><strong>{ summary }</strong>{ " " }<span class="aside">{ ui::prose(&rules(task)) }</span></p>
                <ul class="checks">{ for lines }</ul>
            </div>
            if let Some(next) = later.filter(|_| is_passed && !page.view.embedding.framed) {
                { ui::primary(&format!("Next: {}", next.title), catalogue::open(page, next.id)) }
            }
        </div>
    }
}

pub fn rules(task: &Task) -> String {
    let name = |permission: &String| {
        let (key, entry) = permission.split_once(':').map_or((&**permission, None), |(key, entry)| (key, Some(entry)));
        let place = match key {
            "define" | "shared" | "registers" | "fast-math" => " (under Options)",
            "set" => " (under What if)",
            _ => "",
        };
        entry.map_or(setting_name(key).to_owned(), |entry| format!("`{entry}`")) + place
    };
    let mut names: Vec<_> = task.may_change.iter().map(name).collect();
    names.dedup();
    format!("You may change {}.", if names.is_empty() { "nothing".to_owned() } else { list(names) })
}

#[component]
fn HandingIn(page: &Page) -> Html {
    let student = use_state_eq(String::new);
    let Some(player) = &page.player else { return Html::default() };
    let hand_in = HandIn::new(player.lesson(), &student, page.scenario().clone());
    let url = hand_in.link().url(&address());
    let is_named = !hand_in.student.is_empty();
    let save = move |_| {
        glue::save(&ui::file_name(&format!("{} {}", hand_in.title, hand_in.student), "toml"), &hand_in.to_file());
    };
    html! {
        <>
            <div class="row">
                { ui::text_field("Your name", &student, ui::setter(&student)) }
                <button class="primary" disabled={!is_named} onclick={save}>{ "Save the hand-in" }</button>
            </div>
            if is_named {
                <Copyable label="Hand-in link" text={url.clone()} rows=1 />
                { length_warning(&url) }
            }
            { ui::aside("Nothing is sent from here: give the file or the link to your teacher, who runs it again, perhaps on further inputs.") }
        </>
    }
}

//! Every warp in every cycle: the timeline, why the chosen warp waits, and the SM at the cursor.

mod player;
mod rows;
mod sm;
mod why;

use warpscope_charts::{Chart, Scope, slide};
use warpscope_model::{Answer, Question};
use warpscope_report::words::{amount, percent};
use warpscope_state::{Action, Gesture, Look, Run, Shared};
use yew::prelude::*;

use super::{activity, zoom};
use crate::page::Page;
use crate::ui::{self, Choice, Picker};

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let scope = page.timeline_scheduler().map_or(Scope::Sm, Scope::Scheduler);
    let (saved, listed) = (page.clone(), page.clone());
    let save = move |caption: &str, theme| slide(&saved.timeline_chart(), caption, theme);
    // So few cycles that an opcode, or a pair of them, fits in each.
    let close = if run.scenario.card().is_ok_and(|card| card.dual_issue()) { 10 } else { 16 };
    let problem = match page.answers.get(&Question::Snapshot { sm: page.sm(), cycle: page.cycle() }) {
        Some(Answer::Refused(cause)) => ui::caution(cause),
        _ => Html::default(),
    };
    html! {
        <>
            <section class="card timeline">
                <div class="heading">
                    <player::Player ..page.clone() />
                    <div class="zoom">
                        { zoom::buttons(page, rows::KEYS) }
                        { ui::button("Single cycles", page.on(Action::Zoom(Gesture::Around(close)))) }
                    </div>
                </div>
                <div class="whose">
                    { sm_picker(page, run) }
                    { activity::scope_picker(page, run, scope, &[(Scope::Sm, "All")]) }
                </div>
                { rows::view(page, scope) }
                { problem }
                { why::view(page, run) }
                { ui::legend(page, page.timeline_chart().legend()) }
                <div class="chart-foot">{ ui::aside(&scale(page, run)) }{ ui::save_buttons(page, "timeline", save) }</div>
                { ui::table_disclosure("Timeline", move || rows::table(&listed)) }
            </section>
            <sm::Sm page={page.clone()} />
        </>
    }
}

fn scale(page: &Page, run: &Run) -> String {
    let steps = match (page.answers.progress, page.timeline().map(|timeline| timeline.cell_cycles)) {
        (Some(done), _) => format!("Replaying the run: {}", percent(done)),
        (_, Some(cycles @ 2..)) => format!("Each step is the main state of {}.", amount(cycles as f64, "cycle")),
        _ => String::new(),
    };
    format!("{} {steps} Click a warp to ask why it waits.", activity::sampling(run))
}

fn sm_picker(page: &Page, run: &Run) -> Html {
    let choices: Vec<_> =
        (0..run.report.coverage.timed_sms).map(|sm| Choice::new(sm.to_string(), format!("SM {sm}"))).collect();
    let onpick = page.send.reform(|sm: String| Action::Look(Look::Sm(sm.parse().unwrap_or(0), None)));
    html!(if choices.len() > 1 { <Picker label="SM" value={page.sm().to_string()} {choices} {onpick} /> })
}

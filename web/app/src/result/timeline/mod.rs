//! Every warp in every cycle: the timeline, why the chosen warp waits, and the SM at the cursor.

mod player;
mod rows;
mod sm;
mod why;

use warpscope_charts::{Chart, MARGIN_LEFT, MARGIN_RIGHT, Scope, slide};
use warpscope_model::{Answer, Question};
use warpscope_report::words::{amount, percent};
use warpscope_state::{Action, FEWEST_CYCLES, Gesture, Look, Run, Shared};
use web_sys::Element;
use yew::prelude::*;

use super::{activity, zoom};
use crate::glue;
use crate::page::Page;
use crate::ui::{self, Choice, Picker, SaveMenu};

/// The pixels that a cycle needs to show an opcode, or a pair of them.
const OPCODE_WIDTH: i32 = 40;
const PAIR_WIDTH: i32 = 66;

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let scope = page.timeline_scheduler().map_or(Scope::Sm, Scope::Scheduler);
    let save = SaveMenu::new(page, "timeline")
        .chart(|page, caption, theme| Some(slide(&page.timeline_chart(), caption, theme)));
    let cycle_width = if run.scenario.card().is_ok_and(|card| card.dual_issue()) { PAIR_WIDTH } else { OPCODE_WIDTH };
    let close_in = page.send.reform(move |event: MouseEvent| {
        let card = event.target_unchecked_into::<Element>().closest(".timeline").ok().flatten();
        let plot_width = card.map_or(0, |card| glue::width_of(&card) - MARGIN_LEFT - MARGIN_RIGHT);
        Action::Zoom(Gesture::Around((plot_width / cycle_width).clamp(FEWEST_CYCLES as i32, 16) as u64))
    });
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
                        { ui::button("Single cycles", close_in) }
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
                <div class="chart-foot">{ ui::aside(&scale(page, run)) }{ save.view() }</div>
                { ui::table_disclosure(page, "Timeline", (|page: Page| rows::table(&page)).into()) }
            </section>
            <sm::Sm page={page.clone()} />
        </>
    }
}

fn scale(page: &Page, run: &Run) -> String {
    let steps = match (page.answers.progress, page.timeline().map(|timeline| timeline.cell_cycles)) {
        (Some(done), _) => format!("Replaying the run: {}", percent(done)),
        (_, Some(cycles @ 2..)) => format!("Each step is the main state of {}.", amount(cycles as f64, "cycle")),
        _ => {
            let pairs = page.timeline_chart().pairs();
            let named =
                |first| format!("In view: {}, such as `{first}`.", amount(pairs.len() as f64, "dual-issue pair"));
            pairs.first().map(named).unwrap_or_default()
        }
    };
    format!(
        "{} {steps} A tick starts a warp of a new block. Click a warp to ask why it waits.",
        activity::sampling(run)
    )
}

fn sm_picker(page: &Page, run: &Run) -> Html {
    let choices: Vec<_> =
        (0..run.report.coverage.timed_sms).map(|sm| Choice::new(sm.to_string(), format!("SM {sm}"))).collect();
    let onpick = page.send.reform(|sm: String| Action::Look(Look::Sm(sm.parse().unwrap_or(0), None)));
    html!(if choices.len() > 1 { <Picker label="SM" value={page.sm().to_string()} {choices} {onpick} /> })
}

//! The warps' rows under the chart of eligible warps, and the cursor over both.

use warpscope_charts::{ActivityChart, Chart, EligibleStrip, Scope, TimelineChart, paint, short_label};
use warpscope_model::WarpState;
use warpscope_report::why::warp_name;
use warpscope_report::words::{count, list};
use warpscope_state::{Action, Look, State};
use yew::prelude::*;

use crate::page::Page;
use crate::result::activity;
use crate::result::zoom::{self, Place, Surface, cycle_at, cycles_text, key_gesture};
use crate::ui::{Painting, Table};

pub const KEYS: &str = "Click a warp to ask why it waits. Drag the rows to pan. To zoom, drag across the upper chart, or \
                        pinch, or hold Ctrl and scroll.\nWith the focus on the rows, the arrow keys choose the cycle and \
                        the warp, Shift and an arrow pans, + and − zoom, and 0 shows all.";

fn eligible(state: &State, scope: Scope) -> Option<ActivityChart<'_>> {
    Some(ActivityChart { series: state.series()?, cycles: state.cycles(), scope, baseline: None })
}

pub fn view(page: &Page, scope: Scope) -> Html {
    html!(<div class="tracks">{ strip(page, scope) }{ rows(page) }</div>)
}

fn strip(page: &Page, scope: Scope) -> Html {
    let (painted, pointed, cycles, theme) = (page.clone(), page.clone(), page.cycles(), page.theme());
    let summary = eligible(page, scope).as_ref().map_or("Eligible warps per cycle".to_owned(), activity::summary);
    let paint = move |canvas| _ = eligible(&painted, scope).map(|chart| paint(&EligibleStrip(chart), canvas, theme));
    let read = move |place| activity::read(&eligible(&pointed, scope)?, place);
    let pick = move |(x, _)| Some(Action::Look(Look::Cycle(cycle_at(&cycles, x), None)));
    let over = html!(<><div class="marks">{ cursor(page, None) }</div><Surface page={page.clone()} {read} {pick} /></>);
    zoom::plot(html!(<Painting {summary} height={EligibleStrip::HEIGHT} {paint} />), over)
}

fn rows(page: &Page) -> Html {
    let (chart, theme) = (page.timeline_chart(), page.theme());
    let states = list(chart.states().into_iter().map(short_label));
    let summary =
        format!("Timeline of {} warp slots in cycles {}: {states}.", chart.rows.len(), cycles_text(&chart.cycles));
    let (painted, pointed, picked, keyed) = (page.clone(), page.clone(), page.clone(), page.clone());
    let paint = move |canvas| _ = paint(&painted.timeline_chart(), canvas, theme);
    let read = move |place| read(&pointed, place);
    let pick = move |place| {
        let (cycle, slot) = at(&picked.timeline_chart(), place);
        Some(Action::Look(Look::Cycle(cycle, slot)))
    };
    let onkey = move |event| key(&keyed, &event);
    let over = html! {
        <>
            <div class="marks">{ cursor(page, Some(&chart)) }</div>
            <Surface page={page.clone()} label={Some("Warps")} help={Some(KEYS)} pans=true {onkey} {read} {pick} />
            { zoom::pan(page) }
        </>
    };
    zoom::plot(html!(<Painting {summary} height={chart.least_height()} {paint} />), over)
}

/// The chosen cycle, and on the rows the chosen warp.
fn cursor(page: &Page, chart: Option<&TimelineChart>) -> Html {
    let (cycles, cycle) = (page.cycles(), page.cycle());
    let share = |part: u64| 100.0 * part as f64 / (cycles.end - cycles.start) as f64;
    let row = chart.and_then(|chart| {
        let (_, rows) = chart.rows.iter().zip(chart.layout()).find(|((_, slot), _)| Some(*slot) == page.slot())?;
        Some(html!(<div class="chosen-row" style={format!("--top:{};--rows:{}", rows.start, rows.len())} />))
    });
    let style =
        cycles.contains(&cycle).then(|| format!("left:{:.3}%;width:{:.3}%", share(cycle - cycles.start), share(1)));
    html!(<>{ row }if let Some(style) = style { <div class="cursor" {style} /> }</>)
}

/// The cycle and the slot at a place on the rows.
fn at(chart: &TimelineChart, (x, y): Place) -> (u64, Option<u32>) {
    let layout = chart.layout();
    let pixel = (y * f64::from(layout.last().map_or(0, |rows| rows.end))) as i32;
    let slot = chart.rows.iter().zip(layout).find(|(_, rows)| rows.contains(&pixel)).map(|(&(_, slot), _)| slot);
    (cycle_at(&chart.cycles, x), slot)
}

fn read(state: &State, place: Place) -> Option<(String, String)> {
    let (chart, report) = (state.timeline_chart(), &state.run.as_ref()?.report);
    let (cycle, slot) = at(&chart, place);
    let (row, spans) = (chart.row(slot?)?, chart.spans(slot?));
    let (_, warp_state) = spans.iter().find(|(span, _)| span.contains(&cycle))?;
    let warp = row.tenures.iter().rfind(|tenure| tenure.start <= cycle).map(|tenure| warp_name(report, tenure.warp));
    let issued = row.issues.iter().filter(|issue| issue.cycle == cycle);
    let texts = issued.filter_map(|issue| Some(format!(": {}", state.instruction(issue.instruction)?.listed.text)));
    let heading = format!("Cycle {}, {}", count(cycle as f64), warp.unwrap_or_default());
    Some((heading, format!("{}{}", short_label(*warp_state), texts.collect::<String>())))
}

fn key(state: &State, event: &KeyboardEvent) -> Option<Action> {
    let neighbour = |by: isize| {
        let rows = state.timeline_chart().rows;
        let index = rows.iter().position(|&(_, slot)| Some(slot) == state.slot()).unwrap_or(0);
        Some(Look::Slot(rows.get(index.saturating_add_signed(by).min(rows.len().checked_sub(1)?))?.1))
    };
    Some(Action::Look(match (event.key().as_str(), event.shift_key()) {
        ("ArrowLeft", false) => Look::Step(-1),
        ("ArrowRight", false) => Look::Step(1),
        ("ArrowUp", _) => neighbour(-1)?,
        ("ArrowDown", _) => neighbour(1)?,
        ("Home", _) => Look::Cycle(0, None),
        ("End", _) => Look::Step(i64::MAX),
        (key, _) => return key_gesture(key),
    }))
}

/// The cycles that each row spends in each state, as the rows are drawn.
pub fn table(state: &State) -> Table {
    let chart = state.timeline_chart();
    let states = chart.states();
    let mut table =
        Table::default().column("Slot", "").column("Scheduler", "").numbers(states.iter().copied().map(short_label));
    for &(scheduler, slot) in &chart.rows {
        let spans = chart.spans(slot);
        let cycles = |wanted: &WarpState| {
            let own = spans.iter().filter(|(_, state)| state == wanted);
            count(own.map(|(span, _)| span.end - span.start).sum::<u64>() as f64)
        };
        table.row(
            [slot, scheduler]
                .map(|n| n.to_string())
                .into_iter()
                .chain(states.iter().map(cycles))
                .map(Html::from)
                .collect(),
        );
    }
    table
}

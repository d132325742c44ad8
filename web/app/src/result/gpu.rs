//! The whole GPU: its blocks over time, and where the elapsed cycles go.

use warpscope_charts::{Bars, BlocksChart, Chart, X_AXIS_HEIGHT, paint, slide};
use warpscope_model::Report;
use warpscope_report::words::{amount, count, duration, percent};
use warpscope_state::{Action, Look, Run, Shared, State};
use web_sys::HtmlElement;
use yew::prelude::*;

use super::scheduler::bars;
use super::zoom;
use crate::page::Page;
use crate::ui::{self, Painting, SaveMenu, Table};

const CYCLE_METRICS: [&str; 8] = [
    "gpc__cycles_elapsed.max",
    "sm__cycles_elapsed.sum",
    "sm__cycles_active.sum",
    "sm__cycles_active.avg",
    "sm__cycles_active.max",
    "sm_efficiency",
    "sm__inst_executed.avg.per_cycle_active",
    "sm__inst_executed.avg.per_cycle_elapsed",
];

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let metrics = CYCLE_METRICS.iter().filter_map(|name| run.report.metric(name));
    html! {
        <>
            <p class="lead">{ waves(&run.report) }</p>
            { bars(page, run, Bars::elapsed, "elapsed cycles", Some(to_duration(&run.report))) }
            { blocks(page, run) }
            { ui::table_card(page, "Elapsed and active cycles", ui::metric_table(page, metrics)) }
        </>
    }
}

fn sms(report: &Report) -> u32 {
    report.value("launch__sm_count").unwrap_or(1.0) as u32
}

/// The sum is easily taken for the wall time.
fn to_duration(report: &Report) -> String {
    let value = |name| report.value(name).unwrap_or_default();
    format!(
        "An SM is active while it holds a warp, even one that waits. The sum is not a time: {} cycles ÷ {} ÷ {} MHz = {}.",
        count(value("sm__cycles_elapsed.sum")),
        amount(sms(report).into(), "SM"),
        count(value("gpc__cycles_elapsed.avg.per_second") / 1e6),
        duration(value("duration"))
    )
}

fn waves(report: &Report) -> String {
    let (blocks, sms) = (report.coverage.blocks, u64::from(sms(report)));
    let room = sms * u64::from(report.setup.occupancy.blocks_per_sm.max(1));
    let (full, tail) = (amount((blocks / room) as f64, "full wave"), blocks % room);
    let shape = match (blocks / room, tail) {
        (0, _) if blocks < sms => format!("so {} of its {sms} SMs stay idle", sms - blocks),
        (0, _) => format!("so they fill {} of one wave", percent(tail as f64 / room as f64)),
        (_, 0) => format!("so they run in {full}"),
        _ => format!("so they run in {full} and a tail of {}", amount(tail as f64, "block")),
    };
    format!(
        "The grid has {} and the GPU holds {} at once, {shape}.",
        amount(blocks as f64, "block"),
        count(room as f64)
    )
}

fn chart(state: &State) -> Option<BlocksChart<'_>> {
    let report = &state.run.as_ref()?.report;
    Some(BlocksChart {
        timed: state.answers.blocks()?,
        sms: sms(report),
        blocks: report.coverage.blocks,
        places: report.setup.occupancy.blocks_per_sm,
    })
}

fn blocks(page: &Page, run: &Run) -> Option<Html> {
    let (shown, theme, coverage) = (chart(page)?, page.theme(), run.report.coverage);
    let (painted, clicked) = (page.clone(), page.clone());
    let paint = move |canvas| _ = chart(&painted).map(|chart| paint(&chart, canvas, theme));
    let save = SaveMenu::new(page, "blocks").chart(|page, caption, theme| Some(slide(&chart(page)?, caption, theme)));
    let onclick =
        move |event: MouseEvent| _ = look_at(&clicked, &event).map(|look| clicked.send.emit(Action::Look(look)));
    let summary = format!("Blocks on the SMs, in {} cycles. {}", count(shown.end() as f64), waves(&run.report));
    let drawing = html!(<Painting {summary} height={shown.least_height()} {paint} />);
    let body = html! {
        <>
            { zoom::plot(drawing, html!(<div class="marks picks" {onclick} />)) }
            <p class="aside">
                if !coverage.is_whole() {
                    { format!("This is the sample that was timed: {} of {} blocks. ", count(coverage.timed_blocks as f64), count(coverage.blocks as f64)) }
                    { super::verdict::run_exactly(page, "Time every block") }{ ". " }
                }
                { "Click an SM to see its warps." }
            </p>
            { ui::table_disclosure(page, "Blocks", table.into()) }
        </>
    };
    Some(ui::card(&shown.title(), save.view(), body))
}

fn look_at(state: &State, event: &MouseEvent) -> Option<Look> {
    let (chart, plot) = (chart(state)?, event.target_unchecked_into::<HtmlElement>());
    let row = event.offset_y() * (chart.least_height() as i32 - X_AXIS_HEIGHT) / plot.client_height().max(1);
    let sm = chart.layout().iter().position(|rows| rows.contains(&row))?;
    let share = f64::from(event.offset_x()) / f64::from(plot.client_width());
    Some(Look::Sm(sm as u32, Some(zoom::cycle_at(&(0..chart.end()), share))))
}

fn table(page: Page) -> Table {
    let mut table = Table::default().column("SM", "").numbers(["Blocks timed", "First start", "Last end"]);
    let Some(chart) = chart(&page) else { return table };
    for (index, sm) in chart.timed.iter().enumerate() {
        let stays = || sm.stays.iter();
        let (start, end) = (stays().map(|stay| stay.start).min(), stays().map(|stay| stay.end).max());
        let numbers = [Some(stays().map(|stay| stay.blocks).sum()), start, end].map(|n| n.map(|n| count(n as f64)));
        let name = ui::link(&chart.name(index), page.looks(Look::Sm(index as u32, None)));
        table.row([name].into_iter().chain(numbers.map(|text| text.unwrap_or_default().into())).collect());
    }
    table
}

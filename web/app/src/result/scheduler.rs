//! The first view: Scheduler Statistics, the same as bars, and eligible warps over time.

use warpscope_charts::{Bars, slide};
use warpscope_model::{Report, SectionId};
use warpscope_report::words::figure;
use warpscope_state::{Pane, Run, Shared};
use yew::prelude::*;

use super::{activity, schedulers};
use crate::page::Page;
use crate::ui;

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let report = &run.report;
    let table = report
        .section(SectionId::SchedulerStats)
        .map(|section| ui::table_card(&section.title, ui::metric_table(page, section.rows())));
    let more = html! {
        <div class="view">
            if report.schedulers.len() > 1 { { schedulers::table(page, report) } }
            { schedulers::histogram(page, run) }
        </div>
    };
    html! {
        <>
            if page.shows(Pane::Table) {
                <div class="columns">{ table }{ per_sm(report) }{ bars(page, run, Bars::warps_per_scheduler, "warps-per-scheduler") }</div>
            }
            { activity::view(page, run) }
            // A frame does not scroll, and its host's page should stay short.
            if page.view.embedding.framed {
                <ui::Disclosure summary="Each scheduler, and how many warps were eligible">{ more }</ui::Disclosure>
            } else {
                { more }
            }
        </>
    }
}

/// A card with the bars that `of` takes from a report.
pub fn bars(page: &Page, run: &Run, of: fn(&Report) -> Bars, file_name: &'static str) -> Html {
    bars_with(page, run, of, file_name, Html::default())
}

pub fn bars_with(page: &Page, run: &Run, of: fn(&Report) -> Bars, file_name: &'static str, note: Html) -> Html {
    let (bars, saved) = (of(&run.report), of(&run.report));
    let list = ui::bar_list(page, &bars, page.compared().map(|baseline| of(&baseline.report)).as_ref());
    let save = ui::save_buttons(page, file_name, move |caption, theme| slide(&saved, caption, theme));
    ui::card(
        bars.title,
        html!(<span class="saves">{ ui::save_table(bars.title) }{ save }</span>),
        html!(<>{ list }{ note }</>),
    )
}

/// Figures per SM are easily taken for figures per scheduler, so the two always stand together.
fn per_sm(report: &Report) -> Option<Html> {
    let ipc = report.metric("sm__inst_executed.avg.per_cycle_active")?;
    let peak = report.metric("sm__inst_executed.avg.peak_sustained")?;
    let eligible = report.metric("sm__warps_eligible.avg.per_cycle_active")?;
    let active = report.metric("sm__warps_active.avg.per_cycle_active")?;
    Some(html! {
        <p class="per-sm">
            { "Per SM: " }
            { ui::metric_term("IPC", ipc) }{ " " }<b>{ &ipc.shown }</b>{ " of a " }
            { ui::metric_term("peak", peak) }{ " of " }<b>{ figure(peak.value) }</b>{ ", with " }
            <b>{ figure(active.value) }</b>{ " " }{ ui::metric_term("active", active) }{ " and " }
            <b>{ &eligible.shown }</b>{ " " }{ ui::metric_term("eligible warps", eligible) }
        </p>
    })
}

//! The first view: Scheduler Statistics, the same as bars, and eligible warps over time.

use warpscope_charts::{Bars, slide};
use warpscope_model::{Report, SectionId};
use warpscope_report::words::figure;
use warpscope_state::{Run, Shared};
use yew::prelude::*;

use super::activity::Activity;
use crate::page::Page;
use crate::ui;

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let report = &run.report;
    let table = report.section(SectionId::SchedulerStats).map(|section| {
        ui::card(
            &section.title,
            Html::default(),
            html!(<>{ ui::metric_table(page, section.rows()) }{ per_sm(report) }</>),
        )
    });
    html! {
        <>
            <div class="columns">{ table }{ bars(page, run, Bars::warps_per_scheduler, "warps-per-scheduler") }</div>
            <Activity page={page.clone()} run={run.clone()} />
        </>
    }
}

/// A card with the bars that `of` takes from a report.
pub fn bars(page: &Page, run: &Run, of: fn(&Report) -> Bars, file_name: &'static str) -> Html {
    let bars = of(&run.report);
    let list = ui::bar_list(page, &bars, page.compared().map(|baseline| of(&baseline.report)).as_ref());
    ui::card(bars.title, ui::save_buttons(page, file_name, move |caption, theme| slide(&bars, caption, theme)), list)
}

/// Figures per SM are easily taken for figures per scheduler, so the two always stand together.
fn per_sm(report: &Report) -> Option<Html> {
    let ipc = report.metric("sm__inst_executed.avg.per_cycle_active")?;
    let peak = report.metric("sm__inst_executed.avg.peak_sustained")?;
    let eligible = report.metric("sm__warps_eligible.avg.per_cycle_active")?;
    Some(html! {
        <p class="per-sm">
            { "Per SM: " }
            { ui::metric_term("IPC", ipc) }{ " " }<b>{ &ipc.shown }</b>{ " of a " }
            { ui::metric_term("peak", peak) }{ " of " }<b>{ figure(peak.value) }</b>{ ", with " }
            <b>{ &eligible.shown }</b>{ " " }{ ui::metric_term("eligible warps", eligible) }
        </p>
    })
}

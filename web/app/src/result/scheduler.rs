//! The first view: Scheduler Statistics, the same as bars, and eligible warps over time.

use warpscope_charts::{Bars, slide};
use warpscope_model::{Report, SectionId};
use warpscope_report::words::figure;
use warpscope_state::{Pane, Run, Shared};
use yew::prelude::*;

use super::{activity, schedulers};
use crate::page::Page;
use crate::ui::{self, SaveMenu};

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let report = &run.report;
    let table = report
        .section(SectionId::SchedulerStats)
        .map(|section| ui::table_card(page, &section.title, ui::metric_table(page, section.rows())));
    let more = html! {
        <div class="view">
            if report.schedulers.len() > 1 { { schedulers::table(page, report) } }
            { schedulers::histogram(page, run) }
        </div>
    };
    html! {
        <>
            if page.shows(Pane::Table) {
                <div class="columns">{ table }{ per_sm(report) }{ bars(page, run, Bars::warps_per_scheduler, "warps per scheduler", None) }</div>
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

/// A card with the bars that `of` takes from a report. `name` is for its files.
pub fn bars(page: &Page, run: &Run, of: fn(&Report) -> Bars, name: &str, note: Option<String>) -> Html {
    let bars = of(&run.report);
    let list = ui::bar_list(page, &bars, page.compared().map(|baseline| of(&baseline.report)).as_ref());
    let save = SaveMenu::new(page, name)
        .chart(move |page, caption, theme| Some(slide(&of(&page.run.as_ref()?.report), caption, theme)));
    ui::card(bars.title, save.table().view(), html!(<>{ list }{ note.as_deref().map(ui::aside) }</>))
}

/// Figures per SM are easily taken for figures per scheduler, so the two always stand together.
fn per_sm(report: &Report) -> Option<Html> {
    let ipc = report.metric("sm__inst_executed.avg.per_cycle_active")?;
    let peak = report.metric("sm__inst_executed.avg.peak_sustained")?;
    let eligible = report.metric("sm__warps_eligible.avg.per_cycle_active")?;
    let active = report.metric("sm__warps_active.avg.per_cycle_active")?;
    let schedulers = report.schedulers.len();
    Some(html! {
        <p class="per-sm">
            { if schedulers > 1 { format!("Per SM, with its {schedulers} schedulers: ") } else { "Per SM: ".to_owned() } }
            { ui::metric_term("IPC", ipc) }{ " " }<b>{ &ipc.shown }</b>{ " of a " }
            { ui::metric_term("peak", peak) }{ " of " }<b>{ figure(peak.value) }</b>{ ", with " }
            <b>{ figure(active.value) }</b>{ " " }{ ui::metric_term("active", active) }{ " and " }
            <b>{ &eligible.shown }</b>{ " " }{ ui::metric_term("eligible warps", eligible) }
        </p>
    })
}

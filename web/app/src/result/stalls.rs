//! What the warps were doing, and on which lines.

use warpscope_charts::Bars;
use warpscope_model::{LineFigures, Report, SectionId, WarpState, sort_by_rank};
use warpscope_report::words::{count, percent};
use warpscope_state::Run;
use yew::prelude::*;

use super::scheduler::bars;
use crate::page::Page;
use crate::ui::{self, Table};

const MOST_LINES: usize = 12;

pub fn view(page: &Page, run: &Run) -> Html {
    let section = run.report.section(SectionId::WarpStateStats);
    html! {
        <>
            { bars(page, run, Bars::warp_states, "warp states", Some(total(&run.report))) }
            { ui::table_card(page, "The costliest lines", lines(page, run)) }
            { section.map(|section| ui::table_card(page, &section.title, ui::metric_table(page, section.rows()))) }
        </>
    }
}

fn total(report: &Report) -> String {
    let cycles: f64 = report.states.iter().map(|state| state.cycles_per_issue).sum();
    let stalls =
        report.states.iter().filter(|each| each.state != WarpState::Selected).map(|each| each.share).sum::<f64>();
    format!(
        "All states add up to {cycles:.2} cycles, or 100%; without Selected, to {:.1}%. The bars are for each issue, so they stay the same when a kernel just executes less.",
        100.0 * stalls
    )
}

fn lines(page: &Page, run: &Run) -> Html {
    let weight = |figures: &LineFigures| figures.cost.share.max(figures.cost.caused);
    let mut lines: Vec<_> = run.report.lines.iter().filter(|figures| weight(figures) >= 0.001).collect();
    sort_by_rank(&mut lines, |figures| !weight(figures).to_bits());
    let longest = lines.iter().map(|figures| figures.cost.share).fold(f64::MIN_POSITIVE, f64::max);
    let mut table = Table::default()
        .column("Line", "nowrap")
        .column("Source", "excerpt")
        .column(ui::term("Executed", "Warp instructions of this line, over the whole launch."), "number roomy")
        .column("States", "cost")
        .column(ui::term("Spent", ui::SPENT), "number value")
        .column(ui::term("Caused", ui::CAUSED), "number");
    for LineFigures { line, cost } in lines.into_iter().take(MOST_LINES) {
        let text = run.scenario.source.lines().nth(*line as usize - 1).unwrap_or_default().trim();
        table.row(vec![
            ui::line_link(page, *line),
            html!(<code data-line={line.to_string()}>{ text }</code>),
            count(cost.executed).into(),
            ui::state_bar(cost, longest, page.theme()),
            percent(cost.share).into(),
            if cost.caused >= 0.0005 { percent(cost.caused).into() } else { Html::default() },
        ]);
    }
    table.view("Lines")
}

//! What the warps were doing, and on which lines.

use warpscope_charts::Bars;
use warpscope_model::{LineFigures, SectionId};
use warpscope_report::words::percent;
use warpscope_state::Run;
use yew::prelude::*;

use super::scheduler::bars;
use crate::page::Page;
use crate::ui;

const MOST_LINES: usize = 10;

pub fn view(page: &Page, run: &Run) -> Html {
    let section = run.report.section(SectionId::WarpStateStats);
    html! {
        <>
            { bars(page, run, Bars::warp_states, "warp-states") }
            { ui::card("The costliest lines", Html::default(), lines(page, run)) }
            { section.map(|section| ui::card(&section.title, Html::default(), ui::metric_table(page, section.rows()))) }
        </>
    }
}

fn lines(page: &Page, run: &Run) -> Html {
    let weight = |figures: &LineFigures| figures.cost.share.max(figures.cost.caused);
    let mut lines: Vec<_> = run.report.lines.iter().filter(|figures| weight(figures) >= 0.001).collect();
    lines.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let longest = lines.iter().map(|figures| figures.cost.share).fold(f64::MIN_POSITIVE, f64::max);
    let row = |LineFigures { line, cost }: &LineFigures| {
        let text = run.scenario.source.lines().nth(*line as usize - 1).unwrap_or_default().trim();
        html! {
            <tr>
                <th scope="row">{ ui::line_link(page, *line) }</th>
                <td class="excerpt"><code>{ text }</code></td>
                <td class="cost">{ ui::state_bar(cost, longest, page.theme()) }</td>
                <td class="number value">{ percent(cost.share) }</td>
                <td class="number">{ (cost.caused >= 0.0005).then(|| percent(cost.caused)) }</td>
            </tr>
        }
    };
    let head = [
        "Line".into(),
        "Source".into(),
        "States".into(),
        ui::term("Spent", "The share of all warp cycles in which a warp's next instruction was of this line."),
        ui::term("Caused", "The share of all warp cycles spent waiting for a result from this line, such as a load's."),
    ];
    let rows = lines.into_iter().take(MOST_LINES).map(row);
    ui::scroller(
        "Lines",
        html!(<table class="plain lines">{ ui::table_head(head, 3) }<tbody>{ for rows }</tbody></table>),
    )
}

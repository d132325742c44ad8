//! One SM: each scheduler apart and their sum, how many warps were eligible, and where the elapsed cycles go.

use warpscope_charts::{Bar, Bars, Colour, Histogram, slide, svg};
use warpscope_model::{Report, SchedulerFigures};
use warpscope_report::words::{count, list, percent};
use warpscope_state::{Run, Shared};
use yew::prelude::*;

use super::scheduler::bars;
use crate::page::Page;
use crate::ui;

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    html! {
        <>
            { ui::card("Each scheduler, and the SM as their sum", Html::default(), schedulers(page, &run.report)) }
            { histogram_card(page, run) }
            { bars(page, run, elapsed, "elapsed-cycles") }
        </>
    }
}

fn slots(report: &Report) -> f64 {
    report.value("smsp__warps_active.avg.peak_sustained").unwrap_or(1.0)
}

fn schedulers(page: &Page, report: &Report) -> Html {
    let warps = |each: &SchedulerFigures| [each.active, each.eligible, each.issued];
    let colours = [Colour::Active, Colour::ELIGIBLE, Colour::ISSUED];
    let numbers = |warps: [f64; 3]| warps.map(|n| html!(<td class="number value">{ format!("{n:.2}") }</td>));
    let row = |(index, each): (usize, &SchedulerFigures)| {
        let bar = |(n, colour): (f64, _)| {
            let style = format!("width:{:.2}%;background:{}", 100.0 * n / slots(report), page.css(colour));
            (n > 0.0).then(|| html!(<span class="bar" {style} />))
        };
        html! {
            <tr>
                <th scope="row">{ format!("Scheduler {index}") }</th>
                <td class="cost"><span class="track slots">{ for warps(each).into_iter().zip(colours).filter_map(bar) }</span></td>
                <td class="number">{ percent(each.occupied) }</td>
                { for numbers(warps(each)) }
            </tr>
        }
    };
    let sums = [0, 1, 2].map(|column| report.schedulers.iter().map(|each| warps(each)[column]).sum());
    let column = |name, colour, help| html!(<>{ ui::swatch(page.css(colour)) }{ ui::term(name, help) }</>);
    let head = [
        html!(<span class="unseen">{ "Unit" }</span>),
        format!("Its {} slots", slots(report)).into(),
        ui::term("In use", "The share of the SM's active cycles in which this scheduler holds a warp."),
        column("Active", colours[0], "Warps that it holds, stalled or not."),
        column("Eligible", colours[1], "Warps that could issue."),
        column("Issued", colours[2], "Warps that do issue: at most one for each scheduler."),
    ];
    let table = html! {
        <table class="plain schedulers">
            { ui::table_head(head, 2) }
            <tbody>{ for report.schedulers.iter().enumerate().map(row) }</tbody>
            <tfoot><tr><th scope="row">{ "SM" }</th><td class="cost" /><td />{ for numbers(sums) }</tr></tfoot>
        </table>
    };
    html! {
        <>
            { ui::scroller("Schedulers", table) }
            <p class="aside">
                { "Warps per active cycle of the SM. A warp stays with one scheduler for life, so an idle scheduler cannot help a busy one. " }
                { "Scheduler Statistics counts only the cycles in which a scheduler is in use." }
            </p>
        </>
    }
}

fn histogram(run: &Run) -> Histogram<'_> {
    Histogram { shares: &run.report.eligible_histogram, slots: slots(&run.report) as usize }
}

fn histogram_card(page: &Page, run: &Shared<Run>) -> Html {
    let shares = run.report.eligible_histogram.iter().enumerate().filter(|(_, share)| **share >= 0.001);
    let summary = format!(
        "Eligible warps: {}.",
        list(shares.map(|(n, &share)| format!("{n} in {} of the cycles", percent(share))))
    );
    let (drawn, saved, theme) = (run.clone(), run.clone(), page.theme());
    let save =
        ui::save_buttons(page, "eligible-histogram", move |caption, theme| slide(&histogram(&saved), caption, theme));
    let body = html! {
        <>
            <ui::Drawing {summary} height=190 draw={move |size| svg(&histogram(&drawn), size, theme)} />
            <p class="aside">{ "With none eligible the cycle is lost. One is enough; any more wait their turn." }</p>
        </>
    };
    ui::card("How many warps were eligible", save, body)
}

fn elapsed(report: &Report) -> Bars {
    let cycles = report.elapsed;
    let whole = cycles.launch + cycles.idle + cycles.active;
    let bar = |label: &str, value: f64, colour, help: &str| Bar {
        label: label.to_owned(),
        help: help.to_owned(),
        value,
        shown: count(value),
        share: Some(value / whole),
        colour,
    };
    let bars = vec![
        bar(
            "Launch",
            cycles.launch,
            Colour::Capacity,
            "Cycles before the first block starts and after the last one ends.",
        ),
        bar(
            "Idle SMs",
            cycles.idle,
            Colour::Capacity,
            "Cycles in which an SM holds no warp while the launch goes on elsewhere.",
        ),
        bar(
            "Active",
            cycles.active,
            Colour::Active,
            "Cycles in which an SM holds a warp, even one that waits. This share is nvprof's `sm_efficiency`.",
        ),
    ];
    Bars { title: "Elapsed cycles, summed over all SMs", bars }
}

//! Each scheduler of an SM apart and their sum, and how many warps were eligible.

use warpscope_charts::{Colour, Histogram, slide, svg};
use warpscope_model::{Report, SchedulerFigures};
use warpscope_report::words::{list, percent};
use warpscope_state::{Run, Shared};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, SaveMenu, Table};

pub fn table(page: &Page, report: &Report) -> Html {
    let slots = Histogram::new(report).slots;
    let warps = |each: &SchedulerFigures| [each.active, each.eligible, each.issued];
    let colours = [Colour::Active, Colour::ELIGIBLE, Colour::ISSUED];
    let column = |name, colour, help| html!(<>{ ui::swatch(page.css(colour)) }{ ui::term(name, help) }</>);
    let mut table = Table::default()
        .column(html!(<span class="unseen">{ "Unit" }</span>), "nowrap")
        .column(format!("Its {slots} slots"), "cost")
        .column(
            ui::term("In use", "The share of the SM's active cycles in which this scheduler holds a warp."),
            "number",
        )
        .column(column("Active", colours[0], "Warps that it holds, stalled or not."), "number")
        .column(column("Eligible", colours[1], "Warps that could issue."), "number")
        .column(column("Issued", colours[2], "Warps that do issue: at most one for each scheduler."), "number");
    let numbers = |warps: [f64; 3]| warps.map(|n| Html::from(format!("{n:.2}")));
    for (index, each) in report.schedulers.iter().enumerate() {
        let bar = |(n, colour): (f64, _)| {
            let style = format!("width:{:.2}%;background:{}", 100.0 * n / slots as f64, page.css(colour));
            (n > 0.0).then(|| html!(<span class="bar" {style} />))
        };
        let bars = html!(<span class="track slots">{ for warps(each).into_iter().zip(colours).filter_map(bar) }</span>);
        let cells = [format!("Scheduler {index}").into(), bars, percent(each.occupied).into()];
        table.row([cells, numbers(warps(each))].concat());
    }
    let sums = [0, 1, 2].map(|column| report.schedulers.iter().map(|each| warps(each)[column]).sum());
    table.marked_row("total", [["SM".into(), Html::default(), Html::default()], numbers(sums)].concat());
    let note = "Warps per active cycle of the SM. A warp stays with one scheduler for life, so an idle scheduler cannot \
                help a busy one. Scheduler Statistics counts only the cycles in which a scheduler is in use.";
    ui::table_card(
        page,
        "Each scheduler, and the SM as their sum",
        html!(<>{ table.view("Schedulers") }{ ui::aside(note) }</>),
    )
}

pub fn histogram(page: &Page, run: &Shared<Run>) -> Html {
    let shares = run.report.eligible_histogram.iter().enumerate().filter(|(_, share)| **share >= 0.001);
    let summary = format!(
        "Eligible warps: {}.",
        list(shares.map(|(n, &share)| format!("{n} in {} of the cycles", percent(share))))
    );
    let (drawn, listed, theme) = (run.clone(), run.clone(), page.theme());
    let save = SaveMenu::new(page, "eligible histogram")
        .chart(|page, caption, theme| Some(slide(&Histogram::new(&page.run.as_ref()?.report), caption, theme)));
    let table = move |_| {
        let mut table = Table::default().column("Eligible warps", "").numbers(["Share of the cycles"]);
        let shares = listed.report.eligible_histogram.iter().enumerate().filter(|(_, share)| **share > 0.0);
        shares.for_each(|(warps, &share)| table.row(vec![warps.into(), percent(share).into()]));
        table
    };
    let body = html! {
        <>
            <ui::Drawing {summary} height=170 draw={move |size| svg(&Histogram::new(&drawn.report), size, theme)} />
            { ui::aside("With none eligible the cycle is lost. One is enough; any more wait their turn.") }
            { ui::table_disclosure(page, "Eligible histogram", table.into()) }
        </>
    };
    ui::card("How many warps were eligible", save.view(), body)
}

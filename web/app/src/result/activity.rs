//! The chart of eligible warps per cycle.

use warpscope_charts::{ActivityChart, Bucket, Chart, Scope, buckets, slide, svg};
use warpscope_report::words::{amount, count, figure};
use warpscope_state::{Action, Look, Pane, Run, Shared, State};
use yew::prelude::*;

use super::zoom::{self, Place, Surface, cycle_at, cycles_text};
use crate::page::Page;
use crate::ui::{self, SaveMenu, Table};

const TABLE_ROWS: usize = 32;
const KEYS: &str = "Drag across the chart to zoom in, or pinch, or hold Ctrl and scroll. Shift and drag to pan. \
                    With the focus on the chart, + and − zoom, the arrow keys pan, and 0 shows all.";

fn chart<'a>(state: &'a State, run: &'a Run) -> ActivityChart<'a> {
    let series = state.series().unwrap_or(&run.report.overview);
    let exists = |scope: &Scope| !matches!(*scope, Scope::Scheduler(index) if index >= series.schedulers.len());
    let was_each =
        state.compared().map(|baseline| Scope::usual(&baseline.report)).filter(|&scope| scope == Scope::Each);
    let scope = state.view.scope.filter(exists).or(was_each).unwrap_or(Scope::usual(&run.report));
    ActivityChart { series, cycles: state.cycles(), scope, baseline: state.baseline_series() }
}

/// Buttons for each scheduler, and then for `sums`.
pub fn scope_picker(page: &Page, run: &Run, chosen: Scope, sums: &[(Scope, &str)]) -> Html {
    let schedulers = run.report.schedulers.len();
    let name = |index| if index == 0 { "Scheduler 0".to_owned() } else { format!("{index}") };
    let each = (0..schedulers).map(|index| (Scope::Scheduler(index), name(index)));
    let scopes = each.chain(sums.iter().map(|&(scope, name)| (scope, name.to_owned())));
    html!(if schedulers > 1 {
        { ui::segments("Whose warps", scopes, chosen, page.send.reform(Action::ShowScope)) }
    })
}

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let (shown, theme) = (chart(page, run), page.theme());
    let both = || (page.clone(), run.clone());
    let (drawn, pointed, picked, saved, listed) = (both(), both(), page.clone(), run.clone(), run.clone());
    let draw = move |size| svg(&chart(&drawn.0, &drawn.1), size, theme);
    let save = SaveMenu::new(page, "eligible warps")
        .chart(move |page, caption, theme| Some(slide(&chart(page, &saved), caption, theme)));
    let read = move |place| read(&chart(&pointed.0, &pointed.1), place);
    let pick =
        move |(x, _)| picked.shows(Pane::Tabs).then(|| Action::Look(Look::Sm(0, Some(cycle_at(&picked.cycles(), x)))));
    let drawing = html!(<ui::Drawing summary={summary(&shown)} height={shown.height()} {draw} />);
    let surface = html!(<Surface page={page.clone()} label={Some("Chart zoom")} help={Some(KEYS)} {read} {pick} />);
    let body = html! {
        <>
            { zoom::plot(drawing, html!(<>{ surface }{ zoom::pan(page) }</>)) }
            <div class="chart-foot">{ ui::legend(page, shown.legend()) }{ zoom::buttons(page, KEYS) }</div>
            <div class="chart-foot">{ ui::aside(&scale(page, &shown, run)) }{ save.view() }</div>
            { ui::table_disclosure(page, "Eligible warps", (move |page: Page| table(&chart(&page, &listed))).into()) }
        </>
    };
    let picker = scope_picker(page, run, shown.scope, &[(Scope::Sm, "SM"), (Scope::Each, "Each")]);
    ui::card("Eligible warps per cycle", picker, body)
}

pub fn summary(chart: &ActivityChart) -> String {
    let most = buckets(chart.series, chart.scope, &chart.cycles, 1).iter().map(|b| b.eligible).fold(0.0, f64::max);
    format!("{}. In cycles {}, up to {} are eligible.", chart.title(), cycles_text(&chart.cycles), figure(most))
}

/// "One SM", and how many of its blocks were timed if not all.
pub fn sampling(run: &Run) -> String {
    let coverage = &run.report.coverage;
    match (coverage.overview_timed_blocks, coverage.overview_blocks) {
        (timed, all) if timed < all => format!("One SM, {} of its {} blocks.", count(timed as f64), count(all as f64)),
        _ => "One SM.".to_owned(),
    }
}

fn scale(page: &Page, chart: &ActivityChart, run: &Run) -> String {
    let steps = match chart.series.bucket_cycles {
        _ if page.answers.progress.is_some() => "Replaying these cycles…".to_owned(),
        1 => "Each step is one cycle.".to_owned(),
        cycles => format!("Each step averages {}.", amount(cycles as f64, "cycle")),
    };
    let click = if page.shows(Pane::Tabs) { "; click to see each warp" } else { "" };
    format!("{} {steps} Drag to zoom in{click}.", sampling(run))
}

fn table(chart: &ActivityChart) -> Table {
    let merged = buckets(chart.series, chart.scope, &chart.cycles, 1).len().div_ceil(TABLE_ROWS).max(1);
    let mut table = Table::default().column("Cycles", "").numbers(["Active", "Eligible", "Issued"]);
    table = table.numbers(chart.baseline.map(|_| "Eligible in the baseline"));
    for Bucket { cycles, active, eligible, issued } in buckets(chart.series, chart.scope, &chart.cycles, merged) {
        let before = chart.baseline.map(|series| {
            let overlap = |other: &Bucket| other.cycles.end.min(cycles.end) - other.cycles.start.max(cycles.start);
            let parts = buckets(series, chart.scope, &cycles, 1);
            parts.iter().fold(0.0, |sum, part| sum + part.eligible * overlap(part) as f64)
                / (cycles.end - cycles.start) as f64
        });
        let numbers = [active, eligible, issued].into_iter().chain(before).map(figure);
        table.row([cycles_text(&cycles)].into_iter().chain(numbers).map(Html::from).collect());
    }
    table
}

pub fn read(chart: &ActivityChart, (x, _): Place) -> Option<(String, String)> {
    let cycle = cycle_at(&chart.cycles, x);
    let bucket = buckets(chart.series, chart.scope, &(cycle..cycle + 1), 1).pop()?;
    let noun = if chart.series.bucket_cycles == 1 { "Cycle" } else { "Cycles" };
    let [active, eligible, issued] = [bucket.active, bucket.eligible, bucket.issued].map(figure);
    let text = format!("{active} active, {eligible} eligible, {issued} issued");
    Some((format!("{noun} {}", cycles_text(&bucket.cycles)), text))
}

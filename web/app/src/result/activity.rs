//! The chart of eligible warps per cycle, with its zoom.

use std::ops::Range;

use warpscope_charts::{ActivityChart, Bucket, Chart, MARGIN_LEFT, MARGIN_RIGHT, Scope, buckets, slide, svg};
use warpscope_report::words::{amount, count, figure};
use warpscope_state::{Action, Gesture, Run, State};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Shown;
use crate::page::Page;
use crate::{glue, ui};

const TABLE_ROWS: usize = 32;
const KEYS: &str = "Drag across the chart to zoom in, or pinch, or hold Ctrl and scroll. Shift and drag to pan. \
                    With the focus on the chart, + and − zoom, the arrow keys pan, and 0 shows all.";

fn chart<'a>(state: &'a State, run: &'a Run) -> ActivityChart<'a> {
    let (overview, cycles) = (&run.report.overview, state.zoom.cycles(state.whole_cycles()));
    let scope = match state.view.scope {
        Scope::Scheduler(index) if index < overview.schedulers.len() => Scope::Scheduler(index),
        Scope::Scheduler(_) => Scope::Scheduler(0),
        scope => scope,
    };
    let baseline = state.compared().map(|baseline| &baseline.report.overview);
    ActivityChart { series: state.zoom.series(overview, &cycles), cycles, scope, baseline }
}

#[component]
pub(super) fn Activity(Shown { page, run }: &Shown) -> Html {
    let shown = chart(page, run);
    let schedulers = shown.series.schedulers.len();
    let sums = [(Scope::Sm, "SM".to_owned()), (Scope::Each, "Each".to_owned())];
    let name = |index| if index == 0 { "Scheduler 0".to_owned() } else { format!("{index}") };
    let scopes = (0..schedulers).map(|index| (Scope::Scheduler(index), name(index))).chain(sums);
    let picker = ui::segments("Whose warps", scopes, shown.scope, page.send.reform(Action::ShowScope));
    let (drawn, saved) = ((page.clone(), run.clone()), (page.clone(), run.clone()));
    let draw = move |size| svg(&chart(&drawn.0, &drawn.1), size, drawn.0.theme());
    let save = move |caption: &str, theme| slide(&chart(&saved.0, &saved.1), caption, theme);
    let body = html! {
        <>
            <div class="zoomable" style={format!("--left:{MARGIN_LEFT};--right:{MARGIN_RIGHT}")}>
                <ui::Drawing summary={summary(&shown)} height={shown.height()} {draw} />
                <Surface page={page.clone()} run={run.clone()} />
                { pan(page, &shown.cycles) }
            </div>
            <div class="chart-foot">{ ui::legend(page, shown.legend()) }{ zoom_buttons(page, &shown.cycles) }</div>
            <div class="chart-foot">
                <p class="aside">{ scale(&shown, run, page.zoom_job().is_some()) }</p>
                { ui::save_buttons(page, "eligible-warps", save) }
            </div>
            <ui::Disclosure summary="As a table">{ table(&shown) }</ui::Disclosure>
        </>
    };
    ui::card("Eligible warps per cycle", if schedulers > 1 { picker } else { Html::default() }, body)
}

fn cycles_text(cycles: &Range<u64>) -> String {
    match (count(cycles.start as f64), count(cycles.end.saturating_sub(1) as f64)) {
        (first, last) if first == last => first,
        (first, last) => format!("{first} to {last}"),
    }
}

fn summary(chart: &ActivityChart) -> String {
    let most = buckets(chart.series, chart.scope, &chart.cycles, 1).iter().map(|b| b.eligible).fold(0.0, f64::max);
    format!("{}. In cycles {}, up to {} are eligible.", chart.title(), cycles_text(&chart.cycles), figure(most))
}

fn scale(chart: &ActivityChart, run: &Run, is_replaying: bool) -> String {
    let coverage = &run.report.coverage;
    let blocks = match coverage.overview_timed_blocks {
        timed if timed < coverage.overview_blocks => {
            format!(", {} of its {} blocks", count(timed as f64), count(coverage.overview_blocks as f64))
        }
        _ => String::new(),
    };
    let steps = match chart.series.bucket_cycles {
        _ if is_replaying => "Replaying these cycles…".to_owned(),
        1 => "Each step is one cycle.".to_owned(),
        cycles => format!("Each step averages {}; drag across the chart to zoom in.", amount(cycles as f64, "cycle")),
    };
    format!("One SM{blocks}. {steps}")
}

fn zoom_buttons(page: &Page, cycles: &Range<u64>) -> Html {
    let is_whole = cycles.end - cycles.start == page.whole_cycles();
    // They stay in the tab order at the end of their range, so that the focus is not lost.
    let button = |label: &'static str, text: &'static str, gesture, is_spent: bool| html!(<button aria-label={label} aria-disabled={is_spent.to_string()} onclick={page.on(Action::Zoom(gesture))}>{ text }</button>);
    html! {
        <div class="zoom" role="group" aria-label="Zoom">
            { ui::term("Zoom", KEYS) }
            { button("Zoom out", "−", Gesture::scale(0.25), is_whole) }
            { button("Zoom in", "+", Gesture::scale(4.0), false) }
            { button("Earlier cycles", "‹", Gesture::Show(-0.5, 0.5), cycles.start == 0) }
            { button("Later cycles", "›", Gesture::Show(0.5, 1.5), cycles.end == page.whole_cycles()) }
            { button("All cycles", "All", Gesture::Whole, is_whole) }
        </div>
    }
}

/// Where in the run the zoomed stretch is.
fn pan(page: &Page, cycles: &Range<u64>) -> Html {
    let (length, whole) = (cycles.end - cycles.start, page.whole_cycles());
    let oninput = page.send.reform(|event: InputEvent| {
        Action::Zoom(Gesture::Seek(event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u64))
    });
    html! {
        if length < whole {
            <input
                class="pan"
                type="range"
                aria-label="First cycle in view"
                style={format!("--thumb:{:.1}%", 100.0 * length as f64 / whole as f64)}
                max={(whole - length).to_string()}
                value={cycles.start.to_string()}
                {oninput}
            />
        }
    }
}

fn table(chart: &ActivityChart) -> Html {
    let merged = buckets(chart.series, chart.scope, &chart.cycles, 1).len().div_ceil(TABLE_ROWS).max(1);
    let row = |bucket: Bucket| {
        let cells =
            [bucket.active, bucket.eligible, bucket.issued].map(|n| html!(<td class="number">{ figure(n) }</td>));
        html!(<tr><th scope="row">{ cycles_text(&bucket.cycles) }</th>{ for cells }</tr>)
    };
    html! {
        <table class="plain">
            { ui::table_head(["Cycles", "Active", "Eligible", "Issued"].map(Html::from), 1) }
            <tbody>{ for buckets(chart.series, chart.scope, &chart.cycles, merged).into_iter().map(row) }</tbody>
        </table>
    }
}

/// Lies over the plot, takes its gestures, and reads out the values under the pointer.
#[component]
fn Surface(Shown { page, run }: &Shown) -> Html {
    let (surface, pointed) = (use_node_ref(), use_state_eq(|| None::<f64>));
    let (on_show, on_point) =
        (page.send.reform(|(from, to)| Action::Zoom(Gesture::Show(from, to))), ui::setter(&pointed));
    use_effect_with(surface.clone(), move |surface| {
        let watch =
            surface.cast().map(|it| glue::watch_gestures(&it, glue::function(on_show), glue::function(on_point)));
        move || watch.iter().for_each(glue::Watch::disconnect)
    });
    let shown = chart(page, run);
    let readout = pointed.and_then(|place| {
        let cycle = shown.cycles.start + (place * (shown.cycles.end - shown.cycles.start) as f64) as u64;
        let bucket = buckets(shown.series, shown.scope, &(cycle..cycle + 1), 1).pop()?;
        let noun = if shown.series.bucket_cycles == 1 { "Cycle" } else { "Cycles" };
        let [active, eligible, issued] = [bucket.active, bucket.eligible, bucket.issued].map(figure);
        Some(html! {
            <div class={classes!("readout", (place > 0.5).then_some("left"))} style={format!("left:{:.2}%", 100.0 * place)}>
                <p>
                    <b>{ format!("{noun} {}", cycles_text(&bucket.cycles)) }</b>
                    { format!("{active} active, {eligible} eligible, {issued} issued") }
                </p>
            </div>
        })
    });
    html! {
        <div ref={surface} class="surface" role="application" tabindex="0" aria-label="Chart zoom" aria-description={KEYS}>
            { readout }
        </div>
    }
}

use warpscope_charts::{Bar, Bars, Colour, Theme};
use warpscope_model::Cost;
use warpscope_report::state_label;
use warpscope_report::words::percent;
use yew::prelude::*;

use super::term;
use crate::glue;
use crate::page::Page;

pub const SPENT: &str = "The share of all warp cycles in which this was what a warp had to issue next. A wait is charged to \
                         what waits, not to what it waits for.";
pub const CAUSED: &str = "The share of all warp cycles spent waiting for a result from here, such as a load's.";

#[derive(PartialEq, Properties)]
pub struct DrawingProps {
    /// What the chart shows, for those who cannot see it.
    pub summary: AttrValue,
    pub height: u32,
    /// Gives the SVG of a size. Sizes are in sixteenths of a `rem`, so that a chart grows with the page's type.
    pub draw: Callback<(u32, u32), String>,
}

#[component]
pub fn Drawing(DrawingProps { summary, height, draw }: &DrawingProps) -> Html {
    let frame = use_node_ref();
    let width = use_width(&frame);
    html! {
        <div ref={frame} class="drawing" role="img" aria-label={summary} style={format!("--height:{height}")}>
            if width > 0 { { Html::from_html_unchecked(draw.emit((width, *height)).into()) } }
        </div>
    }
}

/// In sixteenths of a `rem`, and 0 until it is known.
#[hook]
pub(super) fn use_width(frame: &NodeRef) -> u32 {
    let width = use_state_eq(|| 0);
    let on_width = super::setter(&width);
    use_effect_with(frame.clone(), move |frame| {
        let watch = frame.cast().map(|frame| glue::watch_width(&frame, glue::function(on_width)));
        move || watch.iter().for_each(glue::Watch::disconnect)
    });
    *width
}

/// A bar that fills a share of its track.
pub fn meter(share: f64, colour: String) -> Html {
    let style = format!("width:{:.1}%;background:{colour}", 100.0 * share.min(1.0));
    html!(<span class="track slots"><span class="bar" {style} /></span>)
}

pub fn swatch(colour: String) -> Html {
    html!(<span class="swatch" style={format!("background:{colour}")} />)
}

pub fn legend(page: &Page, entries: Vec<(String, Colour)>) -> Html {
    let entry = |(name, colour): (String, Colour)| {
        let points: Vec<_> = colour.shape().iter().map(|(x, y)| format!("{x},{y}")).collect();
        let polygon = format!(r#"<polygon points="{}" fill="{}"/>"#, points.join(" "), page.css(colour));
        let mark = Html::from_html_unchecked(
            format!(r#"<svg viewBox="-6 -6 12 12" aria-hidden="true">{polygon}</svg>"#).into(),
        );
        html!(<li>{ mark }{ name }</li>)
    };
    html!(<ul class="legend">{ for entries.into_iter().map(entry) }</ul>)
}

/// A baseline's value is a mark on each bar, and a bar that only the baseline has is listed too.
pub fn bar_list(page: &Page, bars: &Bars, baseline: Option<&Bars>) -> Html {
    let longest = baseline.into_iter().chain([bars]).map(Bars::longest).fold(0.0, f64::max);
    let length = |bar: &Bar| format!("{:.2}%", 100.0 * bar.value / longest);
    let row = |bar: &Bar| {
        let before = baseline.and_then(|bars| bars.bars.iter().find(|before| before.label == bar.label));
        let was = before.map(|before| format!("\nBaseline (the mark): {}", before.shown)).unwrap_or_default();
        html! {
            <li>
                { term(&bar.label, &format!("{}{was}", bar.help)) }
                <span class="track">
                    if bar.value > 0.0 { <span class="bar" style={format!("width:{};background:{}", length(bar), page.css(bar.colour))} /> }
                    if let Some(before) = before { <span class="mark" style={format!("left:{}", length(before))} /> }
                </span>
                <span class="number value">{ &bar.shown }</span>
                if let Some(share) = bar.share { <span class="number share-of">{ percent(share) }</span> }
            </li>
        }
    };
    let is_gone = |bar: &&Bar| bar.share >= Some(0.01) && bars.bars.iter().all(|now| now.label != bar.label);
    let gone = baseline.iter().flat_map(|before| &before.bars).filter(is_gone);
    let gone = gone.map(|bar| row(&Bar { value: 0.0, shown: "0".to_owned(), share: Some(0.0), ..bar.clone() }));
    html! {
        <>
            <ul class="bars" aria-label={bars.title}>{ for bars.bars.iter().map(row).chain(gone) }</ul>
            if baseline.is_some() { <p class="aside key"><span class="mark" />{ "baseline" }</p> }
        </>
    }
}

/// The states that warps were in at a line or an instruction. A share of `longest` fills the bar.
pub fn state_bar(cost: &Cost, longest: f64, theme: Theme) -> Html {
    let part = |&(state, share): &_| {
        let style = format!("width:{:.2}%;background:{}", 100.0 * share / longest, theme.css(Colour::State(state)));
        html!(<span {style} />)
    };
    let words: Vec<_> = cost
        .states
        .iter()
        .take(4)
        .map(|&(state, share)| format!("{} {}", state_label(state), percent(share)))
        .collect();
    let words = Some(words.join("\n")).filter(|words| !words.is_empty());
    html! {
        <span class="stack" role={words.as_ref().map(|_| "img")} aria-label={words.clone()} data-help={words}>
            { for cost.states.iter().map(part) }
        </span>
    }
}

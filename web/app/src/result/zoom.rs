//! What the charts over time share: the surface that takes their gestures, and the buttons that do the same.

use std::ops::Range;

use warpscope_charts::{MARGIN_LEFT, MARGIN_RIGHT};
use warpscope_report::words::count;
use warpscope_state::{Action, Gesture};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::page::Page;
use crate::{glue, ui};

/// Shares of a surface's width and height.
pub type Place = (f64, f64);

pub fn cycles_text(cycles: &Range<u64>) -> String {
    match (count(cycles.start as f64), count(cycles.end.saturating_sub(1) as f64)) {
        (first, last) if first == last => first,
        (first, last) => format!("{first} to {last}"),
    }
}

pub fn cycle_at(cycles: &Range<u64>, x: f64) -> u64 {
    cycles.start + (x * (cycles.end - cycles.start) as f64) as u64
}

/// A drawing, and over its plot what is placed by shares of that.
pub fn plot(drawing: Html, over: Html) -> Html {
    html!(<div class="zoomable" style={format!("--left:{MARGIN_LEFT};--right:{MARGIN_RIGHT}")}>{ drawing }{ over }</div>)
}

/// The gesture of a key.
pub fn key_gesture(key: &str) -> Option<Action> {
    Some(Action::Zoom(match key {
        "+" | "=" => Gesture::Scale(2.0),
        "-" => Gesture::Scale(0.5),
        "ArrowLeft" => Gesture::Show(-0.125, 0.875),
        "ArrowRight" => Gesture::Show(0.125, 1.125),
        "Home" => Gesture::Seek(0),
        "End" => Gesture::Seek(u64::MAX / 2),
        "0" => Gesture::Whole,
        _ => return None,
    }))
}

pub fn buttons(page: &Page, help: &str) -> Html {
    let (cycles, whole) = (page.cycles(), page.whole_cycles());
    let is_whole = cycles.end - cycles.start == whole;
    // They stay in the tab order at the end of their range, so that the focus is not lost.
    let button = |(label, text, gesture, is_spent): (&'static str, &'static str, _, bool)| html!(<button aria-label={label} aria-disabled={is_spent.to_string()} onclick={page.on(Action::Zoom(gesture))}>{ text }</button>);
    let all = [
        ("Zoom out", "−", Gesture::Scale(0.25), is_whole),
        ("Zoom in", "+", Gesture::Scale(4.0), false),
        ("Earlier cycles", "‹", Gesture::Show(-0.5, 0.5), cycles.start == 0),
        ("Later cycles", "›", Gesture::Show(0.5, 1.5), cycles.end == whole),
        ("All cycles", "All", Gesture::Whole, is_whole),
    ];
    html!(<div class="zoom" role="group" aria-label="Zoom">{ ui::term("Zoom", help) }{ for all.map(button) }</div>)
}

/// Where in the run the zoomed stretch is.
pub fn pan(page: &Page) -> Html {
    let (cycles, whole) = (page.cycles(), page.whole_cycles());
    let length = cycles.end - cycles.start;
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

#[derive(PartialEq, Properties)]
pub struct SurfaceProps {
    pub page: Page,
    /// With a label, it takes the focus and keys.
    #[prop_or_default]
    pub label: Option<&'static str>,
    #[prop_or_default]
    pub help: Option<&'static str>,
    #[prop_or(Callback::from(|event: KeyboardEvent| key_gesture(&event.key())))]
    pub onkey: Callback<KeyboardEvent, Option<Action>>,
    /// Whether a plain drag pans. Otherwise it selects a stretch.
    #[prop_or_default]
    pub pans: bool,
    /// A heading and a line about a place.
    pub read: Callback<Place, Option<(String, String)>>,
    pub pick: Callback<Place, Option<Action>>,
}

/// Lies over a plot, takes its gestures, and reads out what is under the pointer.
#[component]
pub fn Surface(props: &SurfaceProps) -> Html {
    let (surface, pointed) = (use_node_ref(), use_state_eq(|| None::<Place>));
    let pick = use_mut_ref(|| props.pick.clone());
    pick.replace(props.pick.clone());
    let (send, on_point) = (props.page.send.clone(), ui::setter(&pointed));
    use_effect_with(surface.clone(), move |surface| {
        let on_show = glue::function(send.reform(|(from, to)| Action::Zoom(Gesture::Show(from, to))));
        let on_pick = glue::function(Callback::from(move |place| {
            let action = pick.borrow().emit(place);
            action.into_iter().for_each(|action| send.emit(action));
        }));
        let watch = surface.cast().map(|it| glue::watch_gestures(&it, on_show, glue::function(on_point), on_pick));
        move || watch.iter().for_each(glue::Watch::disconnect)
    });
    let (send, onkey) = (props.page.send.clone(), props.onkey.clone());
    let onkeydown = move |event: KeyboardEvent| {
        let is_plain = !(event.ctrl_key() || event.meta_key() || event.alt_key());
        if let Some(action) = is_plain.then(|| onkey.emit(event.clone())).flatten() {
            event.prevent_default();
            send.emit(action);
        }
    };
    let readout = pointed.and_then(|(x, y)| {
        let (heading, text) = props.read.emit((x, y))?;
        let style = format!("left:{:.2}%;--y:{:.2}%", 100.0 * x, 100.0 * y);
        Some(html!(<div class={classes!("readout", (x > 0.5).then_some("left"))} {style}><p><b>{ heading }</b>{ text }</p></div>))
    });
    let cycles = props.page.cycles();
    html! {
        <div
            ref={surface}
            class="surface"
            role={props.label.map(|_| "application")}
            tabindex={props.label.map(|_| "0")}
            aria-label={props.label}
            aria-description={props.help}
            data-cycles={(cycles.end - cycles.start).to_string()}
            data-pans={props.pans.then_some("")}
            {onkeydown}
        >
            { readout }
        </div>
    }
}

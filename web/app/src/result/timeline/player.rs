//! Moves the timeline's cursor: a step at a time, to a typed cycle, or by itself.

use gloo::timers::callback::Interval;
use warpscope_state::{Action, Look};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, Choice, Picker};

/// Cycles a second.
const SPEEDS: [u32; 5] = [1, 4, 16, 128, 1024];
const MOST_STEPS_A_SECOND: u32 = 16;

#[component]
pub fn Player(page: &Page) -> Html {
    let (wants_to_play, speed) = (use_state_eq(|| false), use_state_eq(|| SPEEDS[1]));
    let is_at_end = page.cycle() + 1 == page.whole_cycles();
    let is_playing = *wants_to_play && !is_at_end;
    let (send, set_playing) = (page.send.clone(), ui::setter(&wants_to_play));
    let settle = set_playing.clone();
    use_effect_with((is_playing, *speed), move |&(is_playing, speed)| {
        settle.emit(is_playing);
        let steps = speed.min(MOST_STEPS_A_SECOND);
        let step = move || send.emit(Action::Look(Look::Step((speed / steps).into())));
        let timer = is_playing.then(|| Interval::new(1000 / steps, step));
        || drop(timer)
    });
    let rewind = page.looks(Look::Cycle(0, None));
    let toggle = set_playing.reform(move |_| {
        if is_at_end {
            rewind.emit(());
        }
        !is_playing
    });
    let onchange = page.send.reform(|cycle| Action::Look(Look::Cycle(cycle, None)));
    let choices: Vec<_> = SPEEDS.map(|speed| Choice::new(speed.to_string(), format!("{speed} a second"))).to_vec();
    let onpick = ui::setter(&speed).reform(|speed: String| speed.parse().unwrap_or(SPEEDS[0]));
    html! {
        <div class={classes!("player", is_playing.then_some("playing"))} role="group" aria-label="Cursor">
            { ui::icon_button("Previous cycle", ui::PREVIOUS, page.looks(Look::Step(-1))) }
            { ui::icon_button(if is_playing { "Pause" } else { "Play" }, if is_playing { ui::PAUSE } else { ui::PLAY }, toggle) }
            { ui::icon_button("Next cycle", ui::NEXT, page.looks(Look::Step(1))) }
            <ui::Number label="Cycle" value={page.cycle()} max={Some(page.whole_cycles() - 1)} {onchange} />
            <Picker label="Cycles played" value={speed.to_string()} {choices} {onpick} />
        </div>
    }
}

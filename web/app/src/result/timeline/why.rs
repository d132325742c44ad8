//! Why the chosen warp does what it does at the cursor.

use warpscope_charts::Colour;
use warpscope_gpu::{Figure, WARP_SIZE};
use warpscope_model::WarpNow;
use warpscope_report::why::{Phrase, Target, why};
use warpscope_report::words::count;
use warpscope_report::{state_help, state_label};
use warpscope_state::{Look, Pane, Run};
use yew::prelude::*;

use crate::page::Page;
use crate::ui;

pub fn view(page: &Page, run: &Run) -> Html {
    let (Some(snapshot), warp) = (page.answers.snapshot(), page.warp()) else {
        return html!(<div class="why" />);
    };
    let cycle = count(snapshot.cycle as f64);
    let sentence = match (warp, page.slot()) {
        (Some(warp), _) => sentence(page, &why(&run.report, warp).0),
        (None, Some(slot)) => Html::from(format!("Slot {slot} holds no warp in cycle {cycle}.")),
        (None, None) => Html::from(format!("No warp is here in cycle {cycle}.")),
    };
    let style = warp.map(|warp| format!("--state:{}", page.css(Colour::State(warp.state))));
    html! {
        <div class="why" {style} data-cycle={snapshot.cycle.to_string()}>
            <p class="sentence" role="status">{ sentence }</p>
            if let Some(warp) = warp {
                <p class="facts">
                    <span>{ format!("Slot {}: ", warp.name.slot) }{ ui::term(state_label(warp.state), &state_help(warp.state)) }</span>
                    { lanes(warp) }
                    { warp.figure.and_then(|behind| figure(page, run, behind)) }
                </p>
            }
        </div>
    }
}

/// A link is a button, after which a line could break before a comma or full stop.
fn sentence(page: &Page, phrases: &[Phrase]) -> Html {
    let is_mark = |letter| ",.:".contains(letter);
    let part = |(index, each): (usize, &Phrase)| {
        let follows_link = index > 0 && phrases[index - 1].target.is_some();
        let mark = phrases.get(index + 1).and_then(|next| next.text.chars().next()).filter(|&letter| is_mark(letter));
        match each.target {
            Some(target) => html!(<span class="nowrap">{ link(page, &each.text, target) }{ mark }</span>),
            None if follows_link => each.text.trim_start_matches(is_mark).into(),
            None => each.text.as_str().into(),
        }
    };
    phrases.iter().enumerate().map(part).collect()
}

fn link(page: &Page, text: &str, target: Target) -> Html {
    match target {
        Target::Instruction(index) => {
            let listed = page.instruction(index).map(|figures| &figures.listed);
            let line = listed.and_then(|listed| Some(listed.span?.line.to_string()));
            let help = listed.map(|listed| format!("`{}`", listed.text));
            html!(<button class="link" data-line={line} data-help={help} onclick={page.looks(Look::Listed(index))}>{ text }</button>)
        }
        Target::Warp(slot) => ui::link(text, page.looks(Look::Slot(slot))),
        Target::Moment { slot, cycle } => ui::link(text, page.looks(Look::Cycle(cycle, Some(slot)))),
    }
}

fn lanes(warp: &WarpNow) -> Html {
    let lane = |lane: u32| html!(<i class={(warp.lanes >> lane & 1 == 1).then_some("on")} />);
    let help =
        format!("The lanes on the warp's current path, from lane 0 at the left. The mask is `{:#010x}`.", warp.lanes);
    html! {
        <span>
            <span class="lanes" aria-hidden="true">{ for (0..WARP_SIZE).map(lane) }</span>
            { ui::term(&format!("{} of {WARP_SIZE} lanes", warp.lanes.count_ones()), &help) }
        </span>
    }
}

fn figure(page: &Page, run: &Run, figure: Figure) -> Option<Html> {
    let value = run.scenario.card().ok()?.text(figure).replace('_', " ");
    let text = format!("{}: {value} {}", figure.key(), figure.unit());
    let onclick = page.shows(Pane::Tabs).then(|| page.looks(Look::Figure(figure)));
    Some(
        html!(<span>{ "Behind it: " }<button class="link" data-help={figure.help()} {onclick}>{ text.trim_end() }</button></span>),
    )
}

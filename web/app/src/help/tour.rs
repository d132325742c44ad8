use warpscope_state::Action;
use yew::prelude::*;

use crate::page::Page;
use crate::{drafts, glue, ui};

const SEEN_KEY: &str = "warpscope.toured";

struct Stop {
    /// What it points at.
    selector: &'static str,
    title: &'static str,
    text: &'static str,
    /// The metric whose help follows the text.
    metric: &'static str,
}

const STOPS: &[Stop] = &[
    Stop {
        selector: ".editor",
        title: "The kernel",
        text: "Edit it, or paste your own file. It runs again as you type. The margin shows where warps spend their time.",
        metric: "",
    },
    Stop {
        selector: ".launch",
        title: "The launch",
        text: "Pick a GPU, the number of blocks, and the threads in each. Every 32 threads of a block are one warp.",
        metric: "",
    },
    Stop {
        selector: ".verdict",
        title: "The verdict",
        text: "How long the launch takes, and what would have to change to shorten it. Judge a kernel by this.",
        metric: "",
    },
    Stop {
        selector: ".result .metrics tbody tr:nth-child(4)",
        title: "Active warps",
        text: "",
        metric: "smsp__warps_active.avg.per_cycle_active",
    },
    Stop {
        selector: ".result .metrics tbody tr:nth-child(5)",
        title: "Eligible warps",
        text: "",
        metric: "smsp__warps_eligible.avg.per_cycle_active",
    },
    Stop {
        selector: ".result .tabs",
        title: "Why",
        text: "These views show what each warp waits for. Anything with a dotted line explains itself.",
        metric: "",
    },
    Stop {
        selector: ".actions .lessons",
        title: "Lessons",
        text: "Each takes a few minutes: you predict, see the run, and solve a task. The first starts with one warp.",
        metric: "",
    },
];

/// Says so only once.
pub fn is_first_visit() -> bool {
    let Some(storage) = drafts::storage() else { return false };
    storage.get_item(SEEN_KEY) == Ok(None) && storage.set_item(SEEN_KEY, "").is_ok()
}

/// Step 0 is the invitation, and the stops follow.
#[component]
pub fn Tour(page: &Page) -> Html {
    let card = use_node_ref();
    let step = page.tour.unwrap_or_default();
    let stop = STOPS.get(step.wrapping_sub(1));
    use_effect_with((card.clone(), stop.map(|stop| stop.selector)), |(card, selector)| {
        let watch = card.cast().zip(*selector).map(|(card, selector)| glue::point_at(&card, selector));
        move || watch.iter().for_each(glue::Watch::disconnect)
    });
    let go = |step| page.on(Action::Tour(step));
    let Some(stop) = stop else {
        return html! {
            <div class="banner invitation">
                <p>{ "New here? This simulates how a GPU schedules a kernel's warps." }</p>
                { ui::button("Take the tour", go(Some(1))) }
                { ui::icon_button("No tour", ui::CLOSE, go(None)) }
            </div>
        };
    };
    let send = page.send.clone();
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            send.emit(Action::Tour(None));
        }
    };
    let metric = page.run.as_ref().and_then(|run| run.report.metric(stop.metric));
    let text = metric.map_or(stop.text.to_owned(), |metric| format!("{} Here it is {}.", metric.help, metric.shown));
    let next = Some(step + 1).filter(|&next| next <= STOPS.len());
    html! {
        <div ref={card} class="tour" role="dialog" aria-label="Tour" {onkeydown}>
            <div aria-live="polite"><h3>{ stop.title }</h3><p>{ ui::prose(&text) }</p></div>
            { ui::icon_button("End the tour", ui::CLOSE, go(None)) }
            <div class="row">
                <span class="aside">{ format!("{step} of {}", STOPS.len()) }</span>
                <button disabled={step == 1} onclick={go(Some(step - 1))}>{ "Back" }</button>
                { ui::primary(if next.is_some() { "Next" } else { "Done" }, go(next)) }
            </div>
        </div>
    }
}

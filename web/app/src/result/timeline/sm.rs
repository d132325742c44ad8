//! The SM in one cycle: each scheduler's slots, pipes and queues, and the loads in flight.

use warpscope_charts::{Colour, short_label};
use warpscope_model::{Cause, GateNow, Produced, SchedulerNow, Snapshot, WarpNow, WarpState, sort_by_rank};
use warpscope_report::why::{gate, level, warp_name};
use warpscope_report::words::{amount, count, list};
use warpscope_state::{Look, Run};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, Table};

const MOST_LOADS: usize = 8;

#[derive(Properties)]
pub struct SmProps {
    pub page: Page,
}

/// A pan changes none of what this shows.
impl PartialEq for SmProps {
    fn eq(&self, other: &Self) -> bool {
        let shown = |page: &Page| {
            (page.run.clone(), page.answers.snapshot().map(std::ptr::from_ref), page.slot(), page.theme())
        };
        shown(&self.page) == shown(&other.page)
    }
}

#[component]
pub fn Sm(SmProps { page }: &SmProps) -> Html {
    page.run.as_ref().zip(page.answers.snapshot()).map(|(run, snapshot)| view(page, run, snapshot)).unwrap_or_default()
}

fn view(page: &Page, run: &Run, snapshot: &Snapshot) -> Html {
    let schedulers = snapshot.schedulers.iter().enumerate().map(|(index, each)| scheduler(page, run, index, each));
    let counts: Vec<_> = snapshot.schedulers.iter().map(counts).collect();
    let sum = |(column, name): (usize, &str)| {
        let parts: Vec<_> = counts.iter().map(|each| each[column].to_string()).collect();
        let total: usize = counts.iter().map(|each| each[column]).sum();
        html!(<span>{ parts.join(" + ") }{ " = " }<b>{ format!("{total} {name}") }</b></span>)
    };
    let sharing = format!(
        "Slot `n` belongs to scheduler `n % {}`. NVIDIA documents neither this nor the policy; both are inferred.",
        counts.len()
    );
    let body = html! {
        <>
            <div class="sm">{ for schedulers }</div>
            if counts.len() > 1 { <p class="facts sums"><span>{ "The SM:" }</span>{ for NAMES.into_iter().enumerate().map(sum) }</p> }
            if counts.len() > 1 { { ui::aside(&sharing) } }
            { loads(page, run, snapshot) }
        </>
    };
    let key = ui::aside("Numbers are warp slots. A frame is an eligible warp; filled, the one that issues.");
    ui::card(&format!("The SM in cycle {}", count(snapshot.cycle as f64)), key, body)
}

const NAMES: [&str; 3] = ["active", "eligible", "issued"];

fn counts(scheduler: &SchedulerNow) -> [usize; 3] {
    let tests: [fn(WarpState) -> bool; 3] = [|_| true, WarpState::is_eligible, |state| state == WarpState::Selected];
    tests.map(|test| scheduler.slots.iter().flatten().filter(|warp| test(warp.state)).count())
}

fn scheduler(page: &Page, run: &Run, index: usize, scheduler: &SchedulerNow) -> Html {
    let chosen = page.slot();
    let slot = |warp: &Option<WarpNow>| {
        let Some(WarpNow { name, state, .. }) = *warp else { return html!(<span />) };
        let label = format!("Slot {}, {}: {}", name.slot, warp_name(&run.report, name), short_label(state));
        html! {
            <button
                class={state.is_eligible().then_some(state.name())}
                style={format!("--state:{}", page.css(Colour::State(state)))}
                aria-label={label.clone()}
                aria-pressed={(chosen == Some(name.slot)).to_string()}
                title={label}
                onclick={page.looks(Look::Slot(name.slot))}
            >
                { name.slot }
            </button>
        }
    };
    let [active, eligible, _] = counts(scheduler);
    let picked = scheduler.slots.iter().flatten().find(|warp| warp.state == WarpState::Selected);
    let issued = picked.into_iter().flat_map(|warp| {
        let is_pair = matches!(warp.cause, Cause::Issues { paired: true, .. });
        warp.instruction..=warp.instruction + u32::from(is_pair)
    });
    let opcodes: Vec<_> = issued.filter_map(|index| Some(page.instruction(index)?.listed.opcode.as_str())).collect();
    let opcodes = if opcodes.is_empty() { "no issue".to_owned() } else { opcodes.join("+") };
    html! {
        <div class="scheduler" role="group" aria-label={format!("Scheduler {index}")}>
            <p><b>{ format!("Scheduler {index}") }</b><span class="aside">{ opcodes }</span></p>
            <div class="slots">{ for scheduler.slots.iter().map(slot) }</div>
            <p class="aside">{ format!("{active} active, {eligible} eligible") }</p>
            <ul class="gates">{ for scheduler.gates.iter().map(|now| meter(page, now)) }</ul>
        </div>
    }
}

fn meter(page: &Page, now: &GateNow) -> Html {
    let ((name, what), is_full) = (gate(now.gate), now.holds >= now.depth);
    let fill = match now.gate.is_queue() {
        true => format!("{}/{}", now.holds, now.depth),
        false => if is_full { "busy" } else { "free" }.to_owned(),
    };
    let colour = page.css(if is_full { Colour::State(now.gate.stall()) } else { Colour::Capacity });
    let style = format!("--state:{colour};--share:{}%", 100 * now.holds / now.depth.max(1));
    html!(<li {style} data-help={format!("This is {}.", what.trim_end_matches(','))}>{ name }<span>{ fill }</span></li>)
}

fn loads(page: &Page, run: &Run, snapshot: &Snapshot) -> Html {
    let mut levels: Vec<_> = snapshot.in_flight.iter().filter_map(|load| load.level).collect();
    sort_by_rank(&mut levels, |&level| level as u64);
    let sources = list(levels.chunk_by(|a, b| a == b).map(|same| format!("{} from {}", same.len(), level(same[0]).0)));
    if snapshot.in_flight.is_empty() {
        return ui::aside("No load is in flight.");
    }
    let summary = format!("{} in flight", amount(snapshot.in_flight.len() as f64, "load"));
    let mut table = Table::default().column("The oldest", "").column("Instruction", "").column("From", "");
    table = table.column("On its way", "cost").numbers(["Issued", "Returns"]);
    for Produced { warp, issue, until, level: source, .. } in snapshot.in_flight.iter().take(MOST_LOADS) {
        let done = snapshot.cycle.saturating_sub(issue.cycle) as f64 / until.saturating_sub(issue.cycle).max(1) as f64;
        let opcode = page.instruction(issue.instruction).map_or("", |figures| &figures.listed.opcode);
        table.row(vec![
            ui::link(&warp_name(&run.report, *warp), page.looks(Look::Slot(warp.slot))),
            ui::link(opcode, page.looks(Look::Listed(issue.instruction))),
            source.map_or("", |source| level(source).0).into(),
            ui::meter(done, page.css(Colour::Active)),
            count(issue.cycle as f64).into(),
            count(*until as f64).into(),
        ]);
    }
    html! {
        <div class="loads">
            <p><b>{ summary }</b>{ if sources.is_empty() { ".".to_owned() } else { format!(": {sources}.") } }</p>
            { table.view("Loads in flight") }
        </div>
    }
}

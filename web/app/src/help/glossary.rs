use warpscope_model::{Metric, WarpState};
use warpscope_report::{state_help, state_label};
use warpscope_state::Action;
use yew::prelude::*;

use crate::page::Page;
use crate::ui;

/// The words that the metrics' help takes for granted.
const BASICS: &[(&str, &str)] = &[
    ("Grid", "All the blocks of one launch."),
    ("Block", "Threads that run on one SM, and can use shared memory and barriers together."),
    ("Warp", "32 threads of a block, which execute each instruction together. Each thread is one of its lanes."),
    ("SM", "A streaming multiprocessor: one of the GPU's cores, with its own schedulers, registers, pipes and L1."),
    ("Scheduler", "The part of an SM that, in each cycle, picks one of its own eligible warps to issue."),
    ("Active warp", "One that has started and not yet exited, whether it is stalled or not."),
    ("Eligible warp", "An active warp whose next instruction could issue in this cycle."),
    ("Stalled warp", "An active warp that is not eligible. Its state says why."),
    ("Issue", "To send a warp's next instruction to a pipe. Its result comes some cycles later: its latency."),
    ("Pipe", "A unit for one kind of instruction. It takes new ones while earlier ones are still under way."),
    ("Scoreboard", "What holds a warp back until a result of unknown latency, such as a load's, has arrived."),
    ("Sector", "32 aligned bytes, the least that moves between L1, L2 and DRAM. A coalesced access touches few."),
    ("Bank", "One of 32 parts of shared memory. Lanes that need different words of one bank take turns: a conflict."),
    ("Wave", "As many blocks as the GPU holds at once. A last wave that is not full is the tail."),
    ("SASS", "The GPU's own instructions, as `cuobjdump -sass` lists them."),
];

struct Entry {
    term: String,
    /// The profiler's name for it.
    name: String,
    help: String,
}

fn entry(term: &str, name: &str, help: &str) -> Entry {
    Entry { term: term.to_owned(), name: name.to_owned(), help: help.to_owned() }
}

#[component]
pub fn Glossary(page: &Page) -> Html {
    let wanted = use_state_eq(String::new);
    let words = wanted.to_ascii_lowercase();
    let is_wanted = |Entry { term, name, help }: &Entry| {
        let text = format!("{term} {name} {help}").to_ascii_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    };
    let mut shown = groups(page);
    shown.iter_mut().for_each(|(_, entries)| entries.retain(is_wanted));
    shown.retain(|(_, entries)| !entries.is_empty());
    let found = shown.iter().map(|(_, entries)| entries.len()).sum::<usize>();
    let item = |Entry { term, name, help }: Entry| {
        html! {
            <div>
                <dt>{ term }</dt>
                <dd>{ ui::prose(&help) }if !name.is_empty() { <code class="aside">{ name }</code> }</dd>
            </div>
        }
    };
    let group = |(title, entries): (&str, Vec<Entry>)| html!(<><h3>{ title }</h3><dl>{ for entries.into_iter().map(item) }</dl></>);
    html! {
        <>
            <div class="row">
                { ui::text_field("Search the glossary", &wanted, ui::setter(&wanted)) }
                <span class="aside" role="status">{ format!("{found} found") }</span>
                if page.run.is_some() { { ui::button("Take the tour", page.on(Action::Tour(Some(1)))) } }
            </div>
            { ui::scroller("Entries", shown.into_iter().map(group).collect()) }
        </>
    }
}

fn groups(page: &Page) -> Vec<(&str, Vec<Entry>)> {
    let metrics = |metrics: &[Metric]| metrics.iter().map(|m| entry(&m.label, &m.name, &m.help)).collect();
    let states = WarpState::ALL.iter().map(|&state| entry(state_label(state), "", &state_help(state)));
    let mut groups = vec![
        ("Basics", BASICS.iter().map(|(term, help)| entry(term, "", help)).collect()),
        ("Warp states", states.collect()),
    ];
    if let Some(run) = &page.run {
        groups.extend(run.report.sections.iter().map(|section| (section.title.as_str(), metrics(&section.metrics))));
        groups.push(("nvprof", metrics(&run.report.nvprof)));
    }
    groups
}

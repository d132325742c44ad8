//! The right pane: the verdict, and a tab for each view of the result.

mod activity;
mod advice;
mod gpu;
mod memory;
mod occupancy;
mod report;
mod scheduler;
mod schedulers;
mod stalls;
mod sweep;
mod timeline;
mod verdict;
mod what_if;
mod zoom;

pub use verdict::run_exactly;
use warpscope_model::AdviceKind;
use warpscope_state::{Action, Pane, Run, Shared, Tab};
use yew::prelude::*;

use crate::page::Page;
use crate::{source, ui};

/// The properties of a view that needs a result.
#[derive(Properties)]
struct Shown {
    page: Page,
    run: Shared<Run>,
}

/// Typing does not wait for charts to be drawn again.
impl PartialEq for Shown {
    fn eq(&self, other: &Self) -> bool {
        self.page.has_same_views(&other.page)
    }
}

pub fn pane(page: &Page) -> Html {
    html! {
        <section class={classes!("result", page.is_stale().then_some("stale"))} aria-label="Result" aria-busy={page.question().is_some().to_string()}>
            { verdict::status(page) }
            if !page.shows(Pane::Editor) { { source::problems(page) } }
            if let Some(run) = &page.run {
                { verdict::view(page, run) }
                <Views page={page.clone()} run={run.clone()} />
                <div class="notes">
                    { for run.report.notes.iter().map(|note| html!(<p>{ ui::prose(&note.text) }</p>)) }
                    <p>{ format!("Warpscope {} is not affiliated with NVIDIA.", run.report.model_version) }</p>
                </div>
            }
        </section>
    }
}

#[component]
fn Views(Shown { page, run }: &Shown) -> Html {
    let panel = match page.view.tab {
        Tab::Scheduler => scheduler::view(page, run),
        Tab::Timeline => timeline::view(page, run),
        Tab::Memory => memory::view(page, run),
        Tab::Gpu => gpu::view(page, run),
        Tab::Sweep => sweep::view(page, run),
        Tab::Stalls => stalls::view(page, run),
        Tab::Advice => advice::view(page, run),
        Tab::Occupancy => html!(<occupancy::View page={page.clone()} run={run.clone()} />),
        Tab::Report => report::view(page, run),
        Tab::WhatIf => what_if::view(page),
    };
    // Without a key, one view's open disclosures would carry over to the next.
    let panel = html!(<View key={page.view.tab.label()} waits={page.is_catching_up()}>{ panel }</View>);
    if !page.shows(Pane::Tabs) {
        return html!(<div class="panel">{ panel }</div>);
    }
    let count = |tab| match tab {
        Tab::Advice => run.report.advice.iter().filter(|advice| advice.kind == AdviceKind::Optimize).count(),
        Tab::WhatIf => run.report.setup.gpu.changes.len(),
        _ => 0,
    };
    let tabs = Tab::ALL.iter().map(|&tab| (tab, tab.label(), Some(count(tab)).filter(|&count| count > 0)));
    ui::tabs("Views", tabs, page.view.tab, page.send.reform(Action::ShowTab), panel)
}

#[derive(PartialEq, Properties)]
struct ViewProps {
    waits: bool,
    children: Html,
}

/// Keeps what it last showed while it waits, so that the page neither flickers nor loses its scroll position.
#[component]
fn View(ViewProps { waits, children }: &ViewProps) -> Html {
    let shown = use_mut_ref(|| children.clone());
    if !waits {
        shown.borrow_mut().clone_from(children);
    }
    html!(<div class="view">{ shown.borrow().clone() }</div>)
}

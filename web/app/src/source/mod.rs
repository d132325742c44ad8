//! The left pane: the lesson's question, the editor, its problems, and what the kernel is given.

mod arguments;
mod editor;
mod example;
mod instructions;
mod options;
mod output;

pub use editor::show_problems;
pub use example::tries;
use warpscope_model::{Diagnostic, Severity};
use warpscope_state::{Action, Edit, Lock, Pane, SourceTab};
use yew::prelude::*;

use crate::page::Page;
use crate::{lessons, ui};

pub fn pane(page: &Page) -> Html {
    html! {
        <section class="source" aria-label="Kernel">
            if page.shows(Pane::Lesson) { { page.player.as_ref().map_or_else(|| example::view(page), |player| lessons::player(page, player)) } }
            if page.shows(Pane::Editor) {
                <editor::Editor ..page.clone() />
                // A warning could give the answer away.
                if !page.is_veiled() { { problems(page) } }
            }
            if page.shows(Pane::Inputs) && !page.is_veiled() { <div class={classes!("below", page.task_tab().map(|_| "needed"))}>{ below(page) }</div> }
        </section>
    }
}

fn below(page: &Page) -> Html {
    let printed = page.run.as_ref().map_or("", |run| &run.report.printed);
    let chosen = page.view.source_tab;
    let panel = match chosen {
        SourceTab::Arguments => arguments::view(page),
        SourceTab::Options => options::view(page),
        SourceTab::Instructions => instructions::view(page),
        SourceTab::Output => output::view(page),
    };
    let count = |tab| match tab {
        SourceTab::Output => printed.lines().count(),
        SourceTab::Options => options::changed(page.scenario()),
        _ => 0,
    };
    let tabs = SourceTab::ALL.iter().map(|&tab| (tab, tab.label(), Some(count(tab)).filter(|&count| count > 0)));
    html! {
        <>
            { ui::tabs("Inputs and code", tabs, chosen, page.send.reform(Action::ShowSourceTab), panel) }
            if chosen == SourceTab::Instructions { { instructions::save_menu(page) } }
        </>
    }
}

pub fn problems(page: &Page) -> Html {
    let (diagnostics, source) = page.diagnostics();
    let refusal = page.refusal.iter().map(|refusal| problem(page, &refusal.reason, None));
    let all: Vec<_> = refusal.chain(diagnostics.iter().map(|each| problem(page, each, Some(source)))).collect();
    html!(<div class="problems" role="log" aria-label="Problems" tabindex={(!all.is_empty()).then_some("0")}>{ all }</div>)
}

/// `source` is what the diagnostic's span and fix refer to.
pub fn problem(page: &Page, diagnostic: &Diagnostic, source: Option<&str>) -> Html {
    let severity = match diagnostic.severity {
        Severity::Error => "Error",
        Severity::Warning => "Warning",
        Severity::Note => "Note",
    };
    let fix = diagnostic.fix.as_deref().zip(source).filter(|_| !page.locks(Lock::Source));
    html! {
        <div class={classes!("problem", severity.to_ascii_lowercase())}>
            <p>
                <strong>{ severity }</strong>{ " " }
                if let Some(span) = diagnostic.span { { ui::line_link(page, span.line) }{ " " } }
                { ui::prose(&diagnostic.message) }
            </p>
            if let Some(help) = &diagnostic.help { <p class="aside">{ ui::prose(help) }</p> }
            if let Some((fix, source)) = fix {
                <button onclick={page.on(Action::Edit(Edit::Fix(fix.clone(), source.to_owned())))}>{ ui::prose(&fix.label) }</button>
            }
        </div>
    }
}

//! The answer in two sentences, how it compares with the baseline, and whether it is up to date.

use warpscope_model::Topic;
use warpscope_state::{Action, Comparison, Edit, Pane, Run, Shared, Status};
use yew::prelude::*;

use crate::page::Page;
use crate::ui;

/// One line of fixed height, so that the result does not jump while the user types.
pub fn status(page: &Page) -> Html {
    let kept = if page.run.is_some() { " This is the last good result." } else { "" };
    let stale =
        |cause: &str| html!(<span class="badge warn" role="status">{ format!("Out of date: {cause}.{kept}") }</span>);
    let content = match page.status {
        _ if page.refusal.is_some() => stale("a setting is not valid"),
        Status::Failed if page.run.is_none() => {
            html!(<span class="badge warn" role="status">{ "No result: see the error." }</span>)
        }
        Status::Failed => stale("there is an error"),
        Status::Cancelled | Status::Crashed => html! {
            <>
                { stale(if page.status == Status::Crashed { "the simulator stopped" } else { "the run was cancelled" }) }
                <button class="link" onclick={page.on(Action::Rerun)}>{ "Run again" }</button>
                if page.scenario().exact { { run_a_sample(page, "Run a sample") } }
            </>
        },
        Status::Running(done) => html! {
            <>
                <span class="current">{ page.run.as_ref().map(|run| badges(page, run)) }</span>
                <span class="running">
                    { if page.scenario().exact { "Running every block" } else { "Running" } }
                    <progress aria-label="Progress of the run" value={(done > 0.0).then(|| done.to_string())} />
                    <button class="link" onclick={page.on(Action::Cancel)}>{ "Cancel" }</button>
                </span>
            </>
        },
        Status::Done => html!(<span class="current">{ page.run.as_ref().map(|run| badges(page, run)) }</span>),
    };
    let state = match page.status {
        Status::Running(_) => "running",
        _ if page.is_stale() => "stale",
        _ => "done",
    };
    let help = "Keeps this result, so that you can change anything and see the difference.";
    html! {
        <div class="heading">
            <div class="status" data-state={state}>{ content }</div>
            if page.run.is_some() && page.shows(Pane::Controls) {
                <button class="chip" onclick={page.on(Action::Pin)} data-help={help}>{ "Pin baseline" }</button>
            }
        </div>
    }
}

pub fn run_exactly(page: &Page, text: &str) -> Html {
    ui::link(text, page.on(Action::Edit(Edit::Set("exact", true.to_string()))))
}

fn run_a_sample(page: &Page, text: &str) -> Html {
    ui::link(text, page.on(Action::Edit(Edit::Set("exact", false.to_string()))))
}

fn badges(page: &Page, run: &Run) -> Html {
    let note = |topic| run.report.notes.iter().find(|note| note.topic == topic).map(|note| note.text.as_str());
    let is_changed = !run.report.setup.gpu.changes.is_empty();
    html! {
        <>
            <span class={classes!("badge", is_changed.then_some("warn"))}>
                { ui::term(&format!("Simulated {}", run.card_name()), note(Topic::Validation).unwrap_or_default()) }
            </span>
            if let Some(help) = note(Topic::Sampling) {
                <span class="badge">{ ui::term("Sampled", help) }</span>
                { run_exactly(page, "Run exactly") }
            } else {
                <span class="badge">{ ui::term("Exact", "Every block of the launch was timed, cycle by cycle.") }</span>
                if run.scenario.exact { { run_a_sample(page, "Back to quick runs") } }
            }
        </>
    }
}

pub fn view(page: &Page, run: &Shared<Run>) -> Html {
    let verdict = &run.report.verdict;
    let reveal = verdict.line.and_then(|line| {
        let (before, after) = verdict.detail.rsplit_once(&format!("line {line}"))?;
        Some(html!(<>{ ui::prose(before) }<span class="lower">{ ui::line_link(page, line) }</span>{ ui::prose(after) }</>))
    });
    html! {
        <div class="verdict">
            <h2 aria-live="polite">{ ui::prose(&verdict.headline) }</h2>
            <p class="detail">{ reveal.unwrap_or_else(|| ui::prose(&verdict.detail)) }</p>
            if let Some(baseline) = &page.baseline {
                <div class="comparison">
                    <p>{ comparison(&baseline.run, run) }</p>
                    { ui::icon_button("Remove the baseline", ui::CLOSE, page.on(Action::Unpin)) }
                </div>
            }
        </div>
    }
}

fn comparison(baseline: &Run, run: &Run) -> Html {
    if baseline.scenario == run.scenario {
        return html!(<><strong>{ "This run is the baseline." }</strong>{ " Change anything to compare." }</>);
    }
    let Comparison { duration, changes, unequal_work } = Comparison::new(baseline, run);
    html! {
        <>
            <strong>{ duration }</strong>{ " " }{ changes.as_deref().map(ui::prose) }
            if let Some(warning) = unequal_work { { " " }<span class="unequal">{ warning }</span> }
        </>
    }
}

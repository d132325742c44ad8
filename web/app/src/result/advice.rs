//! What might make the launch faster, the most promising first.

use warpscope_model::{Advice, AdviceKind, Speedup};
use warpscope_report::words::percent;
use warpscope_state::Run;
use yew::prelude::*;

use crate::page::Page;
use crate::ui;

pub fn view(page: &Page, run: &Run) -> Html {
    if run.report.advice.is_empty() {
        return html!(<p class="aside">{ "Nothing stands out in this launch." }</p>);
    }
    run.report.advice.iter().map(|advice| item(page, advice)).collect()
}

fn item(page: &Page, advice: &Advice) -> Html {
    html! {
        <section class={classes!("advice", (advice.kind == AdviceKind::Optimize).then_some("optimize"))}>
            <div class="heading">
                <h3>{ ui::prose(&advice.title) }</h3>
                { advice.line.map(|line| ui::line_link(page, line)) }
                { advice.speedup.map(speedup) }
            </div>
            <p>{ ui::prose(&advice.text) }</p>
        </section>
    }
}

fn speedup(Speedup { percent: saved, local }: Speedup) -> Html {
    let (whose, help) = match local {
        true => (" locally", "An estimate, as a share of one unit's time. The launch as a whole may gain much less."),
        false => ("", "An estimate, as a share of the launch's duration."),
    };
    html!(<span class="badge">{ ui::term(&format!("Might save {}{whose}", percent(saved / 100.0)), help) }</span>)
}

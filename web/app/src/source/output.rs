//! What the launch leaves behind: printed text, and its buffers.

use warpscope_model::{Answer, Question};
use warpscope_report::words::count;
use warpscope_state::{Action, BUFFER_PAGE, Look};
use yew::prelude::*;

use crate::page::Page;
use crate::result::run_exactly;
use crate::ui::{self, Choice, Picker, SaveMenu, Table};

const COLUMNS: usize = 4;

pub fn view(page: &Page) -> Html {
    let Some(report) = page.run.as_ref().map(|run| &run.report) else { return ui::aside("No kernel has run yet.") };
    html! {
        <div class="output">
            if !report.coverage.is_whole() {
                <p class="aside">
                    { "Only a sample of the blocks ran, so the buffers and any printed text are not complete. " }
                    { run_exactly(page, "Run every block") }
                </p>
            }
            if !report.printed.is_empty() { { ui::scroller("Printed text", html!(<pre class="printed">{ &report.printed }</pre>)) } }
            { buffer(page) }
            if report.printed.is_empty() && page.buffers().next().is_none() { { ui::aside("This kernel prints nothing and has no buffers.") } }
        </div>
    }
}

fn buffer(page: &Page) -> Option<Html> {
    let question = page.contents()?;
    let Question::Contents { name, first, .. } = &question else { return None };
    let input = page.buffers().find(|input| input.name == *name)?;
    let choices: Vec<_> = page.buffers().map(|input| Choice::new(&input.name, &input.name)).collect();
    let onpick = page.send.reform(|name| Action::Look(Look::Buffer(name, 0)));
    let typed = name.clone();
    let onchange = page.send.reform(move |first| Action::Look(Look::Buffer(typed.clone(), first)));
    let body = match page.answers.get(&question) {
        Some(Answer::Contents(values)) if values.is_empty() => ui::aside("The buffer ends before that."),
        Some(Answer::Contents(values)) => table(values, *first, input.c_type.contains("double")).view("Buffer"),
        Some(Answer::Refused(cause)) => ui::caution(cause),
        _ => Html::default(),
    };
    let length = input.length.map(|length| format!(", {} elements", count(length as f64))).unwrap_or_default();
    Some(html! {
        <section class="card">
            <div class="heading">
                <div class="control">
                    <span>{ "After the launch" }</span>
                    <Picker label="Buffer" value={name.clone()} {choices} {onpick} />
                    <ui::Number label="from" value={*first} step={BUFFER_PAGE} {onchange} />
                </div>
                { ui::aside(&format!("`{}`{length}", input.c_type)) }
                { SaveMenu::new(page, "buffer").table().view() }
            </div>
            { body }
        </section>
    })
}

fn table(values: &[f64], first: u64, is_double: bool) -> Table {
    // A float has fewer digits than the double that it came as.
    let text = |&value: &f64| match value as f32 {
        single if !is_double && value.fract() != 0.0 => format!("{single:?}"),
        _ if value.fract() == 0.0 && value.abs() < 1e19 => format!("{value}"),
        _ => format!("{value:?}"),
    };
    let mut table = Table::default().column("Index", "aside").numbers((0..COLUMNS).map(|column| format!("+{column}")));
    for (row, values) in values.chunks(COLUMNS).enumerate() {
        let index = count(first as f64 + (row * COLUMNS) as f64);
        table.row([index].into_iter().chain(values.iter().map(text)).map(Html::from).collect());
    }
    table
}

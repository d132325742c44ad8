//! CodeMirror, with the problems in place and each line's share of the warps' time in the gutter.

use serde::Serialize;
use warpscope_charts::{Colour, Theme};
use warpscope_model::{Diagnostic, LineFigures};
use warpscope_report::state_label;
use warpscope_report::words::percent;
use warpscope_state::{Action, Edit, Lock};
use yew::prelude::*;

use crate::glue::{self, function, to_js};
use crate::page::Page;

/// Less than this is not worth a mark.
const LEAST_SHARE: f64 = 0.005;

#[derive(Serialize)]
struct Problem<'a> {
    /// In UTF-16 units, as the editor counts.
    from: u32,
    to: u32,
    severity: warpscope_model::Severity,
    message: String,
    fix: Option<(&'a str, u32)>,
}

#[derive(Serialize)]
struct Heat {
    line: u32,
    share: f64,
    colour: String,
    help: String,
}

#[component]
pub fn Editor(page: &Page) -> Html {
    let host = use_node_ref();
    let editor = use_mut_ref(|| None::<glue::Editor>);
    let latest = use_mut_ref(|| page.clone());
    latest.replace(page.clone());
    let with_editor = |act: fn(&glue::Editor, &Page)| {
        let (editor, page) = (editor.clone(), page.clone());
        move || editor.borrow().iter().for_each(|editor| act(editor, &page))
    };
    {
        let (editor, send) = (editor.clone(), page.send.clone());
        use_effect_with(host.clone(), move |host| {
            let on_text = function(send.reform(|text| Action::Edit(Edit::Source(text))));
            let on_fix = function(Callback::from(move |index: usize| {
                let page = latest.borrow().clone();
                let (diagnostics, source) = page.diagnostics();
                if let Some(fix) = diagnostics.get(index).and_then(|diagnostic| diagnostic.fix.clone()) {
                    page.send.emit(Action::Edit(Edit::Fix(*fix, source.to_owned())));
                }
            }));
            let on_line = function(send.reform(Action::SelectLine));
            editor.replace(host.cast().map(|host| glue::Editor::new(&host, on_text, on_line, on_fix)));
            move || editor.take().iter().for_each(glue::Editor::destroy)
        });
    }
    let show_text = with_editor(|editor, page| editor.show(&page.scenario().source, page.locks(Lock::Source)));
    use_effect_with((page.scenario().source.clone(), page.locks(Lock::Source)), move |_| show_text());
    let show_marks = with_editor(show_marks);
    use_effect_with((page.run.clone(), page.failed.clone(), page.theme(), page.is_veiled()), move |_| show_marks());
    let reveal = with_editor(|editor, page| {
        // Not on opening, when a frame must not take the focus.
        page.view.line.filter(|_| page.view.reveals > 0).into_iter().for_each(|line| editor.reveal(line));
    });
    use_effect_with(page.view.reveals, move |_| reveal());
    let show_kernel =
        with_editor(|editor, page| page.kernel_line().into_iter().for_each(|line| editor.scroll_to(line)));
    use_effect_with(page.scenario().kernel.clone(), move |_| show_kernel());
    let is_listing = page.setup().is_some_and(|setup| setup.from_listing);
    html!(<div ref={host} class={classes!("editor", page.locks(Lock::Source).then_some("locked"), page.is_stale().then_some("stale"), is_listing.then_some("unwrapped"))} />)
}

fn show_marks(editor: &glue::Editor, page: &Page) {
    let (diagnostics, source) = page.diagnostics();
    show_problems(editor, if page.is_veiled() { &[] } else { diagnostics }, source);
    if let Some(run) = &page.run {
        let lines = run.report.lines.iter().filter(|figures| figures.cost.share >= LEAST_SHARE);
        editor.show_heat(&run.scenario.source, to_js(&lines.filter_map(|l| heat(l, page.theme())).collect::<Vec<_>>()));
    }
}

pub fn show_problems(editor: &glue::Editor, diagnostics: &[Diagnostic], source: &str) {
    let problems: Vec<_> = (0..).zip(diagnostics).filter_map(|(index, each)| problem(each, index, source)).collect();
    editor.show_problems(source, to_js(&problems));
}

fn problem<'a>(diagnostic: &'a Diagnostic, index: u32, source: &str) -> Option<Problem<'a>> {
    let span = diagnostic.span?;
    let units = |bytes: u32| source[..source.floor_char_boundary(bytes as usize)].encode_utf16().count() as u32;
    Some(Problem {
        from: units(span.start),
        to: units(span.end.max(span.start)),
        severity: diagnostic.severity,
        message: [Some(diagnostic.message.as_str()), diagnostic.help.as_deref()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n"),
        fix: diagnostic.fix.as_ref().map(|fix| (fix.label.as_str(), index)),
    })
}

fn heat(LineFigures { line, cost }: &LineFigures, theme: Theme) -> Option<Heat> {
    let &(state, _) = cost.states.first()?;
    let help =
        format!("Warps spend {} of their cycles on this line, most as {}.", percent(cost.share), state_label(state));
    Some(Heat { line: *line, share: cost.share, colour: theme.css(Colour::State(state)), help })
}

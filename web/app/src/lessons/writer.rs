//! Writing a lesson: its file, a preview of every part, and whether the task works.

use warpscope_lessons::{Figures, Lesson, TEMPLATE};
use warpscope_model::Diagnostic;
use warpscope_report::words::{amount, list};
use warpscope_state::{Action, LessonAction, Shared};
use yew::prelude::*;

use super::{on, prediction, prose, task};
use crate::glue::{self, function};
use crate::page::Page;
use crate::{source, ui};

pub fn view(page: &Page) -> Html {
    let manuscript = &page.manuscript;
    let lesson = manuscript.current().map(|sheet| &sheet.lesson);
    let save = |ending: &str, text: &str| {
        let title = manuscript.sheet.as_ref().map_or("lesson", |sheet| &sheet.lesson.title);
        let (name, text) = (ui::file_name(&format!("{title} {ending}"), "md"), text.to_owned());
        Callback::from(move |_| glue::save(&name, &text))
    };
    let summary = match lesson {
        _ if !manuscript.is_proofed() => "Checking…",
        _ if !manuscript.is_sound() => "Not ready for students.",
        Some(Lesson { task: Some(_), solution: Some(_), .. }) => "Ready: the start fails, and the solution passes.",
        _ => "Ready.",
    };
    // The editor behind the dialog has other lines.
    let flaw = |flaw: &Diagnostic| {
        let line = flaw.span.map(|span| format!("on line {}: ", span.line)).unwrap_or_default();
        source::problem(page, &Diagnostic { message: line + &flaw.message, span: None, ..flaw.clone() }, None)
    };
    let preview = manuscript.sheet.as_ref().map(|sheet| preview(&sheet.lesson, manuscript.figures.as_ref()));
    html! {
        <>
            <div class="sides">
                <div class="side"><Editor ..page.clone() /></div>
                <div class="side">
                    <div role="status" aria-label="Proof" class="proof">
                        <p class={classes!("outcome", manuscript.is_sound().then_some("good"))}><strong>{ summary }</strong></p>
                        { for manuscript.flaws.iter().map(flaw) }
                    </div>
                    { ui::scroller("Preview", preview.unwrap_or_default()) }
                </div>
            </div>
            <div class="row">
                { ui::button("New", on(page, LessonAction::Write(TEMPLATE.to_owned()))) }
                { ui::button("Open…", page.choose_files(false)) }
                { ui::button("Save", save("teacher", &manuscript.text)) }
                <fieldset class="row end" disabled={lesson.is_none()}>
                    { ui::button("Save for students", save("", lesson.map_or("", |lesson| &lesson.student_text))) }
                    { ui::button("Grade a class", on(page, LessonAction::GradeManuscript)) }
                    { ui::primary("Try it, then share", on(page, LessonAction::Play)) }
                </fieldset>
            </div>
        </>
    }
}

fn preview(lesson: &Lesson, figures: Option<&Shared<Figures>>) -> Html {
    let part = |title: &str, is_there: bool, content: Html| is_there.then(|| html!(<><h4>{ title }</h4>{ content }</>));
    let words = |title, words: &[_]| part(title, !words.is_empty(), prose::view(words, figures));
    let tries = list(lesson.tries.iter().filter(|it| !it.title.is_empty()).map(|it| format!("“{}”", it.title)));
    let terms = lesson.task.as_ref().map(|task| {
        let goals = list(task.goals.iter().map(|goal| format!("`{}`", goal.text)));
        let hidden = match task.hidden.len() {
            0 => String::new(),
            inputs => format!(" The output is also checked on {}.", amount(inputs as f64, "hidden input")),
        };
        ui::aside(&format!("Goal: {goals}, for {}. {}{hidden}", amount(task.points, "point"), task::rules(task)))
    });
    let parts = [
        Some(html!(<h3>{ &lesson.title }</h3>)),
        words("Question", &lesson.question),
        part("Prediction", lesson.prediction.is_some(), prediction::answered(lesson, None, figures)),
        words("Explanation", &lesson.explanation),
        (!tries.is_empty()).then(|| ui::aside(&format!("To try: {tries}."))),
        part(
            "Task",
            terms.is_some() || !lesson.instructions.is_empty(),
            html!(<>{ prose::view(&lesson.instructions, figures) }{ terms }</>),
        ),
        words("Hint", &lesson.hint),
        lesson.solution.as_ref().and_then(|solution| words("Solution, which students do not get", &solution.words)),
    ];
    parts.into_iter().flatten().collect()
}

#[component]
fn Editor(page: &Page) -> Html {
    let (host, editor) = (use_node_ref(), use_mut_ref(|| None::<glue::Editor>));
    {
        let (editor, send) = (editor.clone(), page.send.clone());
        use_effect_with(host.clone(), move |host| {
            let on_text = function(send.reform(|text| Action::Lesson(LessonAction::Type(text).into())));
            editor.replace(host.cast().map(|host| glue::lesson_editor(&host, on_text)));
            move || editor.take().iter().for_each(glue::Editor::destroy)
        });
    }
    use_effect_with(page.manuscript.clone(), move |manuscript| {
        if let Some(editor) = &*editor.borrow() {
            editor.show(&manuscript.text, false);
            let flaws = if manuscript.is_proofed() { &manuscript.flaws[..] } else { &[] };
            source::show_problems(editor, flaws, &manuscript.text);
        }
    });
    html!(<div ref={host} class="editor" />)
}

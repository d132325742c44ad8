//! A class's hand-ins, graded: a table, and its CSV.

use warpscope_lessons::{Lesson, Row};
use warpscope_report::words::{amount, count, figure, times};
use warpscope_state::{File, LessonAction, Mark, Shared};
use yew::prelude::*;

use super::on;
use crate::page::Page;
use crate::{glue, source, ui};

pub fn view(page: &Page) -> Html {
    let class = &page.class;
    let lesson = class.exercise.as_ref().map(|sheet| &sheet.lesson);
    let grades: Vec<_> = class.hand_ins.iter().filter_map(|(_, mark)| Some(&mark.as_ref()?.row.grade)).collect();
    let (all, passed) = (class.hand_ins.len(), grades.iter().filter(|grade| grade.passed()).count());
    let progress = match grades.first() {
        Some(grade) if grades.len() == all => {
            format!("{passed} of {all} passed, on the exact run of Warpscope {}.", grade.model_version)
        }
        _ if page.errand().is_some() => format!("{} of {all} graded…", grades.len()),
        _ => String::new(),
    };
    let save = class.gradebook().zip(lesson).map(|(gradebook, lesson)| {
        let name = ui::file_name(&format!("{} grades", lesson.title), "csv");
        Callback::from(move |_| glue::save(&name, &gradebook.csv()))
    });
    let head = ui::table_head(["File", "Student", "Result", "Score", "Cycles", "Speedup"].map(Html::from).to_vec(), 3);
    let rows = class.hand_ins.iter().enumerate().map(|(index, (file, mark))| row(page, index, file, mark.as_ref()));
    html! {
        <>
            { lesson.map_or_else(|| ui::caution("Add the exercise's own `.md` file, which the hand-ins are graded by."), exercise) }
            if let Some(problem) = &class.problem { <div role="alert">{ source::problem(page, problem, None) }</div> }
            if all == 0 {
                <p class="drop">{ "Drop the hand-ins here, as files or as a folder. Each is run again, and nothing leaves this computer." }</p>
            } else {
                { ui::scroller("Grades", html!(<table class="plain grades">{ head }<tbody>{ for rows }</tbody></table>)) }
            }
            <div class="row">
                { ui::button("Add files…", page.choose_files(true)) }
                <button disabled={all == 0} onclick={on(page, LessonAction::ClearClass)}>{ "Clear" }</button>
                <span class="end" role="status">{ progress }</span>
                <button class="primary" disabled={save.is_none()} onclick={save}>{ "Save as CSV" }</button>
            </div>
        </>
    }
}

fn exercise(lesson: &Lesson) -> Html {
    let hidden = lesson.task.as_ref().map_or(0, |task| task.hidden.len());
    let is_students = hidden == 0 && lesson.solution.is_none();
    html! {
        <>
            <p>{ "Exercise: " }<strong>{ &lesson.title }</strong>{ format!(", with {}.", amount(hidden as f64, "hidden input")) }</p>
            if is_students { { ui::caution("This may be the students' copy. If yours has hidden inputs, add your own `.md` file.") } }
        </>
    }
}

fn row(page: &Page, index: usize, file: &File, mark: Option<&Shared<Mark>>) -> Html {
    let Some(mark) = mark else { return html!(<tr><th scope="row">{ &file.name }</th><td colspan="5" /></tr>) };
    let Row { student, grade, .. } = &mark.row;
    let numbers = [
        Some(format!("{} of {}", figure(grade.score), figure(grade.points))),
        grade.cycles.map(count),
        grade.speedup.map(times),
    ];
    html! {
        <tr>
            <th scope="row">
                if mark.scenario.is_some() {
                    <button class="link" onclick={on(page, LessonAction::Inspect(index))}>{ &file.name }</button>
                } else {
                    { &file.name }
                }
            </th>
            <td>{ student }</td>
            <td>
                { ui::tick(grade.passed(), ["Passed", "Failed"]) }{ " " }
                if grade.passed() { <span aria-hidden="true">{ "Passed" }</span> } else { { ui::prose(&mark.row.problem()) } }
            </td>
            { for numbers.map(|text| html!(<td class="number">{ text }</td>)) }
        </tr>
    }
}

//! Does the page's errands for lessons. The TOML and Markdown parsers, the lessons' texts and the judge are linked only here, so
//! that the first download is without them.

use warpscope::lessons::{self, Finding, Grade, HandIn, Job, Lesson, Row};
use warpscope::{Diagnostic, Failure, Link, Scenario, ScenarioFile, Span, Worker};
use warpscope_state::{Answer, Chore, Errand, File, Mark, Sheet};

#[derive(Default)]
pub struct Tutor {
    /// The last task that was judged, whose own runs need not be done again.
    judge: Option<(Job, Worker)>,
}

impl Tutor {
    pub fn answer(&mut self, errand: Errand) -> Answer {
        let answer = match &errand {
            Errand::Follow(fragment) => follow(fragment),
            Errand::ReadScenario(text) => ScenarioFile::parse(text).map(|file| Answer::Scenario(file.into())),
            Errand::On(text, chore) => Lesson::parse(text).map(|lesson| {
                let sheet = Sheet { lesson, text: text.clone() };
                self.run(chore, &sheet).unwrap_or_else(|failure| Answer::Flaws(in_file(failure, &sheet)))
            }),
        };
        answer.unwrap_or_else(|error| Answer::Flaws(vec![error]))
    }

    /// It fails only where the lesson itself is at fault.
    fn run(&mut self, chore: &Chore, sheet: &Sheet) -> Result<Answer, Failure> {
        let lesson = &sheet.lesson;
        Ok(match chore {
            Chore::Read => Answer::Read(sheet.clone().into(), lesson.start.clone().into()),
            Chore::Measure => match Worker::run(lesson.measure())? {
                Finding::Figures(figures) => Answer::Figures(figures),
                Finding::Grades(_) => unreachable!("measuring finds figures"),
            },
            Chore::Rehearse => {
                let attempts = match lesson.rehearse() {
                    Some(Job::Judge { attempts, .. }) => attempts,
                    _ => Vec::new(),
                };
                let grades = attempts.into_iter().map(|attempt| self.grade(lesson, attempt));
                Answer::Flaws(lesson.flaws(&grades.collect::<Result<Vec<_>, _>>()?))
            }
            Chore::Judge(attempt) => Answer::Grade(self.grade(lesson, Scenario::clone(attempt))?),
            Chore::Mark(file) => Answer::Mark(self.mark(lesson, file)?.into()),
        })
    }

    fn grade(&mut self, lesson: &Lesson, attempt: Scenario) -> Result<Grade, Failure> {
        let job = lesson.judge(Vec::new()).ok_or_else(no_task)?;
        let known = self.judge.take().filter(|(known, _)| *known == job);
        let (job, mut worker) = known.unwrap_or_else(|| (job.clone(), Worker::new(job)));
        worker.finish()?;
        self.judge.insert((job, worker)).1.grade(attempt)
    }

    fn mark(&mut self, lesson: &Lesson, file: &File) -> Result<Mark, Failure> {
        let (student, grade, scenario) = match file.text().and_then(|text| HandIn::read(text, lesson)) {
            Ok(HandIn { student, scenario, .. }) => (student, self.grade(lesson, scenario.clone())?, Some(scenario)),
            Err(error) => (String::new(), Grade::unreadable(lesson.task.as_ref().ok_or_else(no_task)?, &error), None),
        };
        Ok(Mark { row: Row { file: file.name.clone(), student, grade }, scenario })
    }
}

fn follow(fragment: &str) -> Result<Answer, Diagnostic> {
    let link = Link::parse(fragment)?;
    let (lesson, scenario) = lessons::open(&link)?.ok_or_else(|| Diagnostic::error("this link has no lesson"))?;
    let text = match &lesson.id {
        Some(id) => lessons::built_in(id)?.to_owned(),
        None => link.lesson_text.unwrap_or_default(),
    };
    Ok(Answer::Read(Sheet { lesson, text }.into(), scenario.into()))
}

fn no_task() -> Diagnostic {
    Diagnostic::error("the lesson has no task")
}

/// Moves the places from the lesson's kernel to its file. They are lost where a try has another source.
fn in_file(failure: Failure, Sheet { lesson, text }: &Sheet) -> Vec<Diagnostic> {
    let is_only = lesson.tries.iter().all(|it| it.scenario.source == lesson.start.source);
    let start = text.find(&lesson.start.source).filter(|_| is_only);
    let place = |(span, start): (Span, usize)| Span::of(text, start + span.start as usize..start + span.end as usize);
    let moved = |each: Diagnostic| Diagnostic { span: each.span.zip(start).map(place), fix: None, ..each };
    failure.diagnostics.into_iter().map(moved).collect()
}

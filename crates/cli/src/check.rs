//! Grades hand-ins, or tries a lesson out for its author.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use walkdir::WalkDir;
use warpscope::lessons::{Finding, Grade, Gradebook, HandIn, Lesson, Row, Task};
use warpscope::{Diagnostic, Failure, Severity, Worker};

use crate::error::Error;
use crate::files::{is_link, read_text};
use crate::lessons::{self, no_task};
use crate::output::{Text, on_all_cores, print};

#[derive(Args)]
pub struct Check {
    /// The exercise: a Markdown file, or a built-in lesson's id
    lesson: String,
    /// Hand-ins, links, kernels, or folders of them. Without any, the lesson itself is checked
    #[arg(value_name = "HAND-IN")]
    hand_ins: Vec<String>,
    #[arg(long, value_enum, default_value_t, requires = "hand_ins")]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Csv,
    /// With every check of every hand-in
    Json,
    /// The results.json of one student, whose best file counts
    Gradescope,
}

enum Submission {
    Link(String),
    File(PathBuf),
    /// A folder that could not be listed.
    Unreadable(PathBuf, Diagnostic),
}

impl Check {
    pub fn execute(self) -> Result<(), Error> {
        let (lesson, file) = lessons::open(&self.lesson)?;
        let broken = |failure: Failure| Error::Fault(failure.diagnostics, lessons::kernel(&lesson, &file));
        if self.hand_ins.is_empty() {
            return rehearse(&lesson, broken);
        }
        let (task, job) = lesson.task.as_ref().zip(lesson.judge(Vec::new())).ok_or_else(no_task)?;
        let submissions = self.submissions()?;
        let mut judge = Worker::new(job);
        judge.finish().map_err(broken)?;
        let rows = on_all_cores(&submissions, |submission| submission.grade(&lesson, task, &judge));
        let book = Gradebook(rows.into_iter().collect::<Result<_, _>>().map_err(broken)?);
        print(&match self.format {
            Format::Gradescope => {
                let rank = |row: &&Row| (row.grade.score, row.grade.checks.len(), row.grade.speedup);
                let best = book.0.iter().reduce(|best, row| if rank(&row) > rank(&best) { row } else { best });
                let nothing = Grade::unreadable(task, &Diagnostic::error("nothing was handed in"));
                best.map_or(&nothing, |row| &row.grade).gradescope()
            }
            _ if book.0.is_empty() => return Err(Diagnostic::error("there are no hand-ins in that folder").into()),
            Format::Text => book.text(),
            Format::Csv => book.csv(),
            Format::Json => book.json(),
        })
    }

    /// Any file gets a row, so that no student is left out in silence. Only what archivers add is skipped.
    fn submissions(&self) -> Result<Vec<Submission>, Diagnostic> {
        let lesson = Path::new(&self.lesson).canonicalize().ok();
        let mut all = Vec::new();
        for name in &self.hand_ins {
            if is_link(name) {
                all.push(Submission::Link(name.clone()));
                continue;
            }
            Path::new(name).metadata().map_err(|error| Diagnostic::error(format!("cannot read `{name}`: {error}")))?;
            let is_clutter =
                |name: &str| name.starts_with('.') || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name);
            let entries = WalkDir::new(name).sort_by_file_name().into_iter();
            for entry in entries.filter_entry(|it| it.depth() == 0 || !is_clutter(&it.file_name().to_string_lossy())) {
                all.extend(match entry {
                    Ok(it)
                        if it.file_type().is_dir() || lesson.is_some() && it.path().canonicalize().ok() == lesson =>
                    {
                        None
                    }
                    Ok(it) if it.file_type().is_file() || it.depth() == 0 => Some(Submission::File(it.into_path())),
                    // A student's link to another file could name the lesson's solution, or a classmate's.
                    Ok(it) => Some(Submission::Unreadable(it.into_path(), Diagnostic::error("it is not a plain file"))),
                    Err(error) => {
                        let path = error.path().map(Path::to_owned).unwrap_or_default();
                        Some(Submission::Unreadable(path, Diagnostic::error(error.to_string())))
                    }
                });
            }
        }
        Ok(all)
    }
}

impl Submission {
    fn grade(&self, lesson: &Lesson, task: &Task, judge: &Worker) -> Result<Row, Failure> {
        let (file, text) = match self {
            Self::Link(link) => ("link".to_owned(), Ok(link.clone())),
            Self::File(path) => (path.display().to_string(), read_text(path)),
            Self::Unreadable(path, error) => (path.display().to_string(), Err(error.clone())),
        };
        let (student, grade) = match text.and_then(|text| HandIn::read(&text, lesson)) {
            Ok(HandIn { student, scenario, .. }) => {
                let crash = |_| Ok(Grade::unreadable(task, &Diagnostic::error("Warpscope itself failed on this file")));
                (student, catch_unwind(AssertUnwindSafe(|| judge.grade(scenario))).unwrap_or_else(crash)?)
            }
            Err(error) => (String::new(), Grade::unreadable(task, &error)),
        };
        Ok(Row { file, student, grade })
    }
}

fn rehearse(lesson: &Lesson, broken: impl Fn(Failure) -> Error) -> Result<(), Error> {
    let jobs: Vec<_> = [lesson.measure()].into_iter().chain(lesson.rehearse()).collect();
    let (mut text, mut flaws) = (format!("{}\n", lesson.title), Vec::new());
    for finding in on_all_cores(&jobs, |job| Worker::run(job.clone())) {
        match finding.map_err(&broken)? {
            Finding::Figures(figures) => {
                text.extend(figures.0.iter().map(|(formula, value)| format!("  {{{{{formula}}}}} is {value}\n")));
            }
            Finding::Grades(grades) => {
                for (name, grade) in ["The start", "The solution"].into_iter().zip(&grades) {
                    text += &format!("\n{name}\n{}", grade.text());
                }
                flaws = lesson.flaws(&grades);
            }
        }
    }
    print(&text)?;
    if flaws.iter().any(|flaw| flaw.severity == Severity::Error) {
        return Err(Error::Fault(flaws, Text::default()));
    }
    Text::default().explain(&flaws);
    Ok(())
}

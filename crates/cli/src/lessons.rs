use clap::Args;
use warpscope::Diagnostic;
use warpscope::format::Align::Left;
use warpscope::format::table;
use warpscope::lessons::{LESSONS, Lesson, TEMPLATE, built_in};

use crate::error::Error;
use crate::files::{is_file_name, read_text};
use crate::output::{Text, print};

#[derive(Args)]
pub struct Lessons {
    /// The lesson to print: a built-in one's id, or a file
    lesson: Option<String>,
    /// Print it as students may see it: without hidden inputs, solution or comments
    #[arg(long, requires = "lesson")]
    for_students: bool,
    /// Print a new exercise to start from
    #[arg(long, conflicts_with = "lesson")]
    new: bool,
}

impl Lessons {
    pub fn execute(self) -> Result<(), Error> {
        match self.lesson.as_deref().map(open).transpose()? {
            Some((lesson, _)) if self.for_students => print(&lesson.student_text),
            Some((_, file)) => print(&file.text),
            None if self.new => print(TEMPLATE),
            None => {
                let rows = LESSONS.iter().map(|listed| [listed.id, listed.group, listed.title].map(str::to_owned));
                print(&table([("ID", Left), ("Part", Left), ("Title", Left)], rows))
            }
        }
    }
}

/// A lesson by its id or the name of its file, and that file.
pub fn open(name: &str) -> Result<(Lesson, Text), Error> {
    let file = |text: String| Text { name: name.to_owned(), text };
    if is_file_name(name) {
        return parse(file(read_text(name)?));
    }
    let text = built_in(name).map_err(Error::BadFlag)?;
    Ok((Lesson::built_in(name)?, file(text.to_owned())))
}

pub fn parse(file: Text) -> Result<(Lesson, Text), Error> {
    match Lesson::parse(&file.text) {
        Ok(lesson) => Ok((lesson, file)),
        Err(error) => Err(Error::Fault(vec![error], file)),
    }
}

/// The text that the diagnostics of a lesson's runs point into.
pub fn kernel(lesson: &Lesson, file: &Text) -> Text {
    Text { name: format!("kernel of {}", file.name), text: lesson.start.source.clone() }
}

pub fn no_task() -> Diagnostic {
    Diagnostic::error("this lesson has no task to grade").with_help("Give its header a `[task]` table with a `goal`.")
}

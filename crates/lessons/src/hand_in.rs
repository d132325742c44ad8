use serde::{Deserialize, Serialize};
use warpscope_model::{Diagnostic, Link, Scenario, ScenarioFile, Table, with_line_feeds};

use crate::Lesson;

const STUDENT: &str = "student";

/// A student's answer. It claims no result: whoever grades it runs it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HandIn {
    /// It may be empty.
    pub student: String,
    /// The title of the lesson. It is empty for a bare kernel.
    pub title: String,
    pub scenario: Scenario,
}

impl HandIn {
    pub fn new(lesson: &Lesson, student: &str, scenario: Scenario) -> Self {
        Self { student: student.trim().to_owned(), title: lesson.title.clone(), scenario }
    }

    /// A scenario file, to be saved as `.toml`.
    pub fn to_file(&self) -> String {
        let settings = Table::lines(&self.scenario.settings());
        [Table::version_line(), Table::line("title", &self.title), Table::line(STUDENT, &self.student), settings]
            .concat()
    }

    pub fn link(&self) -> Link {
        let view = [(STUDENT, &self.student), ("title", &self.title)].map(|(key, value)| (key.into(), value.clone()));
        Link { view: view.into(), ..Link::new(&self.scenario) }
    }

    /// Reads what a student sent, whatever its file is called: a hand-in, a text with a link in it, or a bare kernel,
    /// which takes the place of the lesson's.
    pub fn read(text: &str, lesson: &Lesson) -> Result<Self, Diagnostic> {
        let is_setting = |line: &str| {
            line.split_once('=')
                .is_some_and(|(key, value)| key.trim() == "source" && value.trim().starts_with(['"', '\'']))
        };
        let link = text.split(|c: char| c.is_whitespace() || "\"'<>".contains(c)).find(|word| word.contains("#v="));
        if Lesson::is_lesson(text) {
            return Err(Diagnostic::error("this is the lesson itself, and not an answer to it"));
        }
        Ok(if with_line_feeds(text).lines().any(is_setting) {
            let ScenarioFile { student, title, scenario, .. } = ScenarioFile::parse(text)?;
            Self { student, title, scenario }
        } else if let Some(link) = link.filter(|_| !text.contains("__global__ ")) {
            let link = Link::parse(link)?;
            let [student, title] = [STUDENT, "title"].map(|key| link.view(key).unwrap_or_default().to_owned());
            let whole = link.settings.iter().any(|(key, _)| key == "source") && !link.has_lesson();
            Self {
                student,
                title,
                scenario: link.apply(if whole { Scenario::default() } else { lesson.start.clone() })?,
            }
        } else {
            let scenario = Scenario { source: text.to_owned(), ..lesson.start.clone() };
            Self { student: String::new(), title: String::new(), scenario }
        })
    }
}

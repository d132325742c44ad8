//! Files that are dropped on the page or chosen in it, and where each kind goes.

use serde::{Deserialize, Serialize};
use warpscope_lessons::Lesson;
use warpscope_model::{Diagnostic, Scenario, ScenarioFile};

use crate::document::with_plain_line_ends;
use crate::{Dialog, Edit, Lock, Opening, Stage, State, Words};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct File {
    pub name: String,
    /// The error completes a sentence that starts with the name.
    pub text: Result<String, String>,
}

impl File {
    pub fn text(&self) -> Result<&str, Diagnostic> {
        let refuse = |cause: &str| Diagnostic::error(format!("`{}` {cause}", self.name));
        match &self.text {
            Ok(text) if text.starts_with("PK\u{3}\u{4}") => {
                Err(refuse("is an archive").with_help("Unpack it, and drop the files or their folder here."))
            }
            Ok(text) if text.contains('\0') => Err(refuse("is not a text file")
                .with_help("Open a `.cu` file, a SASS listing, a scenario `.toml` or a lesson `.md`.")),
            text => text.as_deref().map_err(|cause| refuse(cause)),
        }
    }

    /// Puts the line into the message, for a text that is not the editor's.
    pub(crate) fn locate(name: &str, error: Diagnostic) -> Diagnostic {
        let place = error.span.map(|span| format!(", line {}", span.line)).unwrap_or_default();
        Diagnostic { message: format!("{name}{place}: {}", error.message), span: None, fix: None, ..error }
    }

    pub(crate) fn is_scenario(name: &str) -> bool {
        name.to_ascii_lowercase().ends_with(".toml")
    }

    pub(crate) fn is_lesson(&self) -> bool {
        self.text().is_ok_and(Lesson::is_lesson)
    }
}

impl State {
    pub(crate) fn open_files(&mut self, files: Vec<File>) -> Result<(), Diagnostic> {
        let is_framed = self.view.embedding.framed;
        let may_be_class =
            self.player.is_some() || files.iter().any(|file| File::is_scenario(&file.name) || file.is_lesson());
        match &files[..] {
            _ if self.dialog == Some(Dialog::Grade) => self.class.add(files),
            [] => {}
            [file] if self.dialog == Some(Dialog::Write) => self.manuscript.replace(file.text()?.to_owned()),
            [_] if self.view.embedding.locked.contains(&Lock::Source) => {
                return Err(Diagnostic::error("the source is locked here, so no file can take its place"));
            }
            [file] => self.open_file(file)?,
            _ if may_be_class && !is_framed => {
                self.show(Some(Dialog::Grade));
                self.class.add(files);
            }
            _ => {
                let help = "Drop the file with the kernel, and paste in what it needs from your headers.";
                return Err(Diagnostic::error("only one source file can be open").with_help(help));
            }
        }
        Ok(())
    }

    fn open_file(&mut self, file: &File) -> Result<(), Diagnostic> {
        let text = with_plain_line_ends(file.text()?);
        let is_at_task = self.player.as_ref().is_some_and(|player| player.stage == Stage::Task);
        if File::is_scenario(&file.name) || file.is_lesson() || file.name.to_ascii_lowercase().ends_with(".md") {
            self.begin_opening(Opening::File { name: file.name.clone(), text });
        } else if is_at_task && self.allows("source", None) {
            self.edit(Edit::Source(text));
        } else {
            self.open(Scenario { gpu: self.scenario().gpu.clone(), ..Scenario::new(text) }, None);
        }
        self.dialog = None;
        Ok(())
    }

    /// A hand-in for the open lesson opens within it.
    pub(crate) fn open_scenario(&mut self, file: ScenarioFile) {
        if let Some(sheet) = self.document.lesson.clone().filter(|sheet| sheet.lesson.title == file.title) {
            return self.play(sheet, Some(file.scenario));
        }
        let has_words = !(file.question.is_empty() && file.explanation.is_empty() && file.tries.is_empty());
        self.open(file.scenario.clone(), has_words.then(|| Words { example: None, file: file.into() }));
    }
}

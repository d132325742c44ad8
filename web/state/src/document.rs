//! What is open: a scenario, the words that came with it, and whether it holds text of the user's own.

use serde::{Deserialize, Serialize};
use warpscope_examples::Example;
use warpscope_model::{Diagnostic, Link, Scenario, ScenarioFile};

use crate::{Baseline, Lock, Shared, State, Zoom};

/// A link's key for the example whose words go with its scenario.
const ABOUT: &str = "about";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub scenario: Scenario,
    pub words: Option<Words>,
    /// Whether the source is the user's own, and so must be kept as a draft.
    pub edited: bool,
    /// Counts the documents that were opened. Each is a step of the browser's history.
    pub serial: u32,
}

/// A file that was dropped or chosen.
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
}

/// The words and suggested changes of an example or a scenario file.
#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    pub example: Option<&'static str>,
    pub file: Shared<ScenarioFile>,
}

impl Words {
    fn of(example: Example) -> Self {
        Self { example: Some(example.id), file: example.file().into() }
    }

    /// The scenario of a suggested change, or else as written.
    fn variant(&self, index: Option<usize>) -> &Scenario {
        index.and_then(|index| self.file.tries.get(index)).map_or(&self.file.scenario, |(_, scenario)| scenario)
    }

    /// Whether `source` still has one of their kernels, and is no paste over it.
    pub(crate) fn is_about(&self, source: &str) -> bool {
        let heads = self.file.scenario.source.lines().filter_map(|line| line.split_once('(').map(|(head, _)| head));
        source == self.file.scenario.source
            || heads.filter(|head| head.contains("__global__")).any(|head| source.contains(&format!("{head}(")))
    }
}

impl Document {
    /// A link holds the whole scenario, so that it outlasts changes to the examples, unless it is just the example.
    pub fn link(&self) -> Link {
        let Some(Words { example: Some(id), file }) = &self.words else { return Link::new(&self.scenario) };
        if file.scenario == self.scenario {
            return Link { example: Some((*id).to_owned()), ..Link::default() };
        }
        Link { view: vec![(ABOUT.to_owned(), (*id).to_owned())], ..Link::new(&self.scenario) }
    }

    /// What [`Action::Try`](crate::Action::Try) would make of the scenario. The user's edits to the source stay.
    pub fn tried(&self, index: Option<usize>) -> Option<Scenario> {
        let words = self.words.as_ref()?;
        let mut scenario = words.variant(index).clone();
        let is_their_source = words.file.tries.iter().any(|(_, tried)| tried.source == self.scenario.source);
        if scenario.source == words.file.scenario.source && !is_their_source {
            scenario.source.clone_from(&self.scenario.source);
        }
        Some(scenario)
    }
}

impl State {
    pub(crate) fn navigate(&mut self, link: &Link) -> Result<(), Diagnostic> {
        self.view.read(link);
        if link.has_scenario() {
            self.open_link(link)?;
            self.zoom.read(link);
            self.read_baseline(link)?;
        }
        Ok(())
    }

    pub(crate) fn open_link(&mut self, link: &Link) -> Result<(), Diagnostic> {
        let example = link.example.as_deref().or(link.view(ABOUT)).and_then(|id| Example::find(id).ok());
        self.open(warpscope_examples::open(link)?, example.map(Words::of));
        Ok(())
    }

    pub(crate) fn open_files(&mut self, files: Vec<File>) -> Result<(), Diagnostic> {
        if self.view.embedding.locks(Lock::Source) {
            return Err(Diagnostic::error("the source is locked here, so no file can take its place"));
        }
        files.first().map_or(Ok(()), |file| self.open_file(&file.name, file.text()?))
    }

    fn open_file(&mut self, name: &str, text: &str) -> Result<(), Diagnostic> {
        if !name.to_lowercase().ends_with(".toml") {
            self.open(Scenario { gpu: self.scenario().gpu.clone(), ..Scenario::new(text) }, None);
            return Ok(());
        }
        let file = ScenarioFile::parse(text).map_err(|error| {
            let place = error.span.map(|span| format!(", line {}", span.line)).unwrap_or_default();
            Diagnostic { message: format!("`{name}`{place}: {}", error.message), span: None, ..error }
        })?;
        let has_words = !(file.question.is_empty() && file.explanation.is_empty() && file.tries.is_empty());
        self.open(file.scenario.clone(), has_words.then(|| Words { example: None, file: file.into() }));
        Ok(())
    }

    /// Makes one of the suggested changes, and compares it with the scenario as written.
    pub(crate) fn try_change(&mut self, index: Option<usize>) {
        let Some(scenario) = self.document.tried(index) else { return };
        if !self.baseline.as_ref().is_some_and(|baseline| baseline.by_hand) {
            let written = self.document.tried(None).filter(|_| index.is_some());
            let known = self.baseline.take().map(|baseline| baseline.run).into_iter().chain(self.run.clone());
            let run = known.into_iter().find(|run| Some(&run.scenario) == written.as_ref());
            self.baseline = run.map(|run| Baseline { run, by_hand: false });
        }
        if scenario.source != self.scenario().source {
            self.document.edited = false;
            self.document.serial += 1;
        }
        self.replace(scenario);
    }

    fn open(&mut self, mut scenario: Scenario, words: Option<Words>) {
        // The editor's lines end in "\n", and the compiler's positions must be the editor's.
        scenario.source = scenario.source.replace("\r\n", "\n").replace('\r', "\n");
        let words = words.filter(|words| words.is_about(&scenario.source) || words.example.is_none());
        self.document = Document { words, serial: self.document.serial + 1, ..Document::default() };
        self.baseline = self.baseline.take().filter(|baseline| baseline.by_hand);
        (self.view.line, self.failed) = (None, None);
        self.replace(scenario);
    }

    fn replace(&mut self, scenario: Scenario) {
        self.document.scenario = scenario;
        (self.refusal, self.threads_before, self.awaited_baseline) = (None, None, None);
        self.zoom = Zoom::default();
        self.start();
    }
}

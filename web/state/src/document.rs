//! What is open: a scenario, the words that came with it, and whether it holds text of the user's own.

use warpscope_examples::{EXAMPLES, Example};
use warpscope_model::{Diagnostic, Link, Scenario, ScenarioFile};

use crate::{Baseline, Opening, Shared, Sheet, State};

/// A link's key for the example whose words go with its scenario.
const ABOUT: &str = "about";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub scenario: Scenario,
    pub words: Option<Words>,
    pub lesson: Option<Shared<Sheet>>,
    /// Whether the source is the user's own, and so must be kept as a draft.
    pub edited: bool,
    /// Counts the documents that were opened. Each is a step of the browser's history.
    pub serial: u32,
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
        if let Some(Sheet { lesson, .. }) = self.lesson.as_deref() {
            let settings = if self.scenario == lesson.start { Vec::new() } else { Link::new(&self.scenario).settings };
            return Link { settings, ..lesson.link() };
        }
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
        if link.has_lesson() {
            self.begin_opening(Opening::Address(link.clone()));
        } else if link.has_scenario() {
            self.open_link(link)?;
            self.restore(link)?;
        }
        Ok(())
    }

    /// Reads the parts of a link's view that go with its scenario, once that is open.
    pub(crate) fn restore(&mut self, link: &Link) -> Result<(), Diagnostic> {
        self.read_place(link);
        self.read_baseline(link)
    }

    pub(crate) fn open_link(&mut self, link: &Link) -> Result<(), Diagnostic> {
        if link.has_lesson() {
            self.begin_opening(Opening::Link(link.clone()));
            return Ok(());
        }
        let example = link.example.as_deref().or(link.view(ABOUT)).and_then(|id| Example::find(id).ok());
        self.open(warpscope_examples::open(link)?, example.map(Words::of));
        Ok(())
    }

    pub(crate) fn begin_opening(&mut self, opening: Opening) {
        (self.opening, self.dialog) = (Some(opening), None);
    }

    /// Whether nothing is open, or about to be.
    pub fn is_blank(&self) -> bool {
        self.document.serial == 0 && self.opening.is_none()
    }

    /// Opens the first example, rather than leave the page blank.
    pub fn open_something(&mut self) {
        if self.is_blank() {
            let words = Words::of(EXAMPLES[0]);
            self.open(words.file.scenario.clone(), Some(words));
        }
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
        self.vary(scenario);
    }

    /// Puts another scenario under the same words. Another source is a step of the history, so that Back returns.
    pub(crate) fn vary(&mut self, scenario: Scenario) {
        if scenario.source != self.scenario().source {
            self.document.edited = false;
            self.document.serial += 1;
        }
        self.replace(scenario);
    }

    pub(crate) fn open(&mut self, mut scenario: Scenario, words: Option<Words>) {
        scenario.source = with_plain_line_ends(&scenario.source);
        let words = words.filter(|words| words.is_about(&scenario.source) || words.example.is_none());
        self.document = Document { words, serial: self.document.serial + 1, ..Document::default() };
        (self.player, self.opening) = (None, None);
        self.baseline = self.baseline.take().filter(|baseline| baseline.by_hand);
        self.failed = None;
        self.read_place(&Link::default());
        self.replace(scenario);
    }

    fn replace(&mut self, scenario: Scenario) {
        self.document.scenario = scenario;
        (self.refusal, self.threads_before, self.awaited_baseline) = (None, None, None);
        self.look_afresh();
        self.start();
    }
}

/// The editor's lines end in "\n", and the compiler's positions must be the editor's.
pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

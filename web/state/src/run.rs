//! Runs that are asked for, and what comes back.

use std::ops::Deref;
use std::rc::Rc;

use warpscope_model::{Diagnostic, Failure, Reply, Report, Request, Scenario, Setup};
use warpscope_report::words::hypothetical;

use crate::{Answers, Baseline, State};

/// A large value that never changes, compared by identity so that views can cheaply tell that it is the same.
#[derive(Debug)]
pub struct Shared<T>(Rc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Debug)]
pub struct Run {
    pub scenario: Scenario,
    pub report: Report,
}

impl Run {
    /// "H100", or "hypothetical H100" once a figure of the card has been changed.
    pub fn card_name(&self) -> String {
        let gpu = &self.report.setup.gpu;
        format!("{}{}", hypothetical(gpu), gpu.name)
    }
}

#[derive(Debug)]
pub struct Failed {
    pub source: String,
    pub failure: Failure,
}

/// What became of the scenario as it now stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    /// With the share that is done.
    Running(f64),
    #[default]
    Done,
    Failed,
    Cancelled,
    Crashed,
}

impl State {
    /// What the worker should be doing.
    pub fn job(&self) -> Request {
        let scenario = self.awaited_baseline.as_ref().unwrap_or(self.scenario());
        match self.status {
            Status::Running(_) => Request::Run { id: self.request, scenario: Box::new(scenario.clone()) },
            _ => Request::Cancel,
        }
    }

    /// Whether a keystroke asked for the run, so that the next one may be worth waiting for.
    pub fn is_typing(&self) -> bool {
        self.typing && self.status == Status::Running(0.0)
    }

    /// Whether the two differ by no more than a keystroke in the editor or a run's progress, which no view of the result shows.
    pub fn has_same_views(&self, other: &Self) -> bool {
        let mut same = Self { status: other.status, request: other.request, typing: other.typing, ..self.clone() };
        same.document.scenario.source.clone_from(&other.scenario().source);
        same.document.edited = other.document.edited;
        same == *other
    }

    /// Whether the result in view is of something other than what the page's fields say.
    pub fn is_stale(&self) -> bool {
        self.status != Status::Done || self.refusal.is_some()
    }

    /// The latest word on what the kernel is launched with.
    pub fn setup(&self) -> Option<&Setup> {
        let failed = self.failed.as_ref().and_then(|failed| failed.failure.setup.as_deref());
        failed.or(self.run.as_ref().map(|run| &run.report.setup))
    }

    /// The kernel that last ran, if the source still has it, or else the source's first.
    pub fn kernel_name(&self) -> Option<&str> {
        let source = &self.scenario().source;
        let first = || source.split_once("__global__")?.1.split_once('(')?.0.split_whitespace().last();
        self.setup()
            .map(|setup| setup.kernel.as_str())
            .filter(|name| source.contains(&format!("{name}(")))
            .or_else(first)
    }

    /// The line that defines the chosen kernel, where the source has several. Going back to the first, it is line 1.
    pub fn kernel_line(&self) -> Option<u32> {
        let Some(name) = &self.scenario().kernel else { return Some(1) };
        let head = format!(" {}(", name.split('<').next()?);
        (1..).zip(self.scenario().source.lines()).find(|(_, text)| text.contains(&head)).map(|(line, _)| line)
    }

    pub fn kernels(&self) -> &[String] {
        let failed = self.failed.as_ref().map(|failed| &failed.failure.kernels).filter(|kernels| !kernels.is_empty());
        failed.or(self.run.as_ref().map(|run| &run.report.kernels)).map_or(&[], Vec::as_slice)
    }

    /// The latest errors and warnings, and the source that their spans are in.
    pub fn diagnostics(&self) -> (&[Diagnostic], &str) {
        match (&self.failed, &self.run) {
            (Some(failed), _) => (&failed.failure.diagnostics, &failed.source),
            (_, Some(run)) => (&run.report.diagnostics, &run.scenario.source),
            _ => (&[], ""),
        }
    }

    pub(crate) fn start(&mut self) {
        self.request += 1;
        (self.status, self.typing) = (Status::Running(0.0), false);
    }

    pub(crate) fn cancel(&mut self) {
        if let Status::Running(_) = self.status {
            (self.status, self.awaited_baseline) = (Status::Cancelled, None);
        }
    }

    pub(crate) fn crash(&mut self, cause: &str) {
        let help = "This is a fault in Warpscope, not in your kernel. Your text is safe.";
        let error = Diagnostic::error(format!("the simulator stopped: {cause}")).with_help(help);
        (self.awaited_baseline, self.is_replayable) = (None, false);
        self.fail(error.into());
        self.status = Status::Crashed;
    }

    pub(crate) fn receive(&mut self, reply: Reply) {
        let awaited = matches!(self.status, Status::Running(_)).then_some(self.request);
        let asked = self.is_replayable.then_some(self.request);
        match reply {
            Reply::Progress { id, done } if Some(id) == awaited => self.status = Status::Running(done),
            Reply::Report { id, report } if Some(id) == awaited => self.finish(*report),
            Reply::Report { .. } => self.is_replayable = false,
            Reply::Failed { id, failure } if Some(id) == awaited => match self.awaited_baseline.take() {
                Some(_) => {
                    self.notice = Some(Diagnostic::warning(format!("this link's baseline does not run: {failure}")));
                    self.start();
                }
                None => self.fail(failure),
            },
            Reply::Replaying { id, done } if Some(id) == asked => self.answers.progress = Some(done),
            Reply::Answer { id, question, answer } if Some(id) == asked => self.answers.keep(question, answer),
            Reply::Point { id, number, result } if id == self.sweep.id => self.sweep.receive(number, result),
            _ => {}
        }
    }

    fn finish(&mut self, report: Report) {
        self.is_replayable = self.awaited_baseline.is_none();
        if let Some(scenario) = self.awaited_baseline.take() {
            self.baseline = Some(Baseline { run: Run { scenario, report }.into(), by_hand: true });
            return self.start();
        }
        self.run = Some(Run { scenario: self.scenario().clone(), report }.into());
        (self.status, self.failed, self.answers) = (Status::Done, None, Answers::default());
    }

    fn fail(&mut self, failure: Failure) {
        self.failed = Some(Failed { source: self.scenario().source.clone(), failure }.into());
        self.status = Status::Failed;
    }
}

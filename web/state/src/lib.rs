//! The page's state, and the one reducer that changes it. Nothing here knows a browser.
//!
//! Views show a [`State`] and send [`Action`]s. What the page does to the world follows from the state: the worker is
//! sent [`State::job`], [`State::question`] and [`State::sweep_job`], a second one [`State::baseline_job`], and the
//! address bar shows [`State::link`].

mod answers;
mod baseline_zoom;
mod compare;
mod document;
mod edit;
mod embedding;
mod files;
mod focus;
mod lessons;
mod rows;
mod run;
mod sharing;
mod sweep;
mod variables;
mod view;
mod zoom;

pub use answers::Answers;
use baseline_zoom::BaselineZoom;
pub use compare::{Baseline, Comparison, setting_name};
pub use document::{Document, Words};
pub use edit::{Edit, Field, Refusal, Supplied};
pub use embedding::{Embedding, Lock, Pane};
pub use files::File;
pub use focus::{BUFFER_PAGE, Focus, Look};
pub use lessons::{Answer, Chore, Class, Errand, LessonAction, Manuscript, Mark, Opening, Player, Sheet, Stage};
pub use run::{Failed, Run, Shared, Status};
pub use sharing::{Snippet, is_local_host};
pub use sweep::{Plan, Sweep};
pub use variables::{Recipe, Variable};
pub use view::{ReportForm, SourceTab, Tab, View};
use warpscope_charts::{Scope, Theme};
use warpscope_model::{Diagnostic, Dim3, Link, Reply, Scenario};
use zoom::Zoom;
pub use zoom::{FEWEST_CYCLES, Gesture};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub document: Document,
    /// Text in a field that the scenario could not take.
    pub refusal: Option<Refusal>,
    /// The launch's threads before a new block size changed their number.
    threads_before: Option<Dim3>,
    /// Why a link or file did not open.
    pub notice: Option<Diagnostic>,
    pub status: Status,
    typing: bool,
    /// Counts the runs that were asked for, so that replies to older ones are dropped.
    request: u32,
    /// The last good result. It stays in view while a newer run is under way or has failed.
    pub run: Option<Shared<Run>>,
    /// Whether the worker still holds that run, and so can answer questions about it.
    is_replayable: bool,
    pub failed: Option<Shared<Failed>>,
    pub baseline: Option<Baseline>,
    baseline_zoom: BaselineZoom,
    /// A link's baseline, which runs before its scenario does.
    awaited_baseline: Option<Scenario>,
    pub answers: Answers,
    zoom: Zoom,
    pub focus: Focus,
    pub sweep: Sweep,
    pub view: View,
    pub dialog: Option<Dialog>,
    /// The step of the tour. The first is only an invitation.
    pub tour: Option<usize>,
    pub opening: Option<Opening>,
    pub player: Option<Player>,
    pub manuscript: Manuscript,
    pub class: Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Share,
    Embed,
    Glossary,
    Lessons,
    Write,
    Grade,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Opens all that the fragment of a URL holds.
    Navigate(String),
    /// Opens only its scenario, and leaves the view as it is.
    Open(String),
    OpenFiles(Vec<File>),
    /// One of the suggested changes by its index, or the scenario as it was written.
    Try(Option<usize>),
    Edit(Edit),
    Notify(Option<Diagnostic>),
    DeclineThreads,
    Rerun,
    Cancel,
    Reply(Reply),
    /// From the worker that is sent [`State::baseline_job`].
    BaselineReply(Reply),
    Crashed(String),
    Pin,
    Unpin,
    Zoom(Gesture),
    Look(Look),
    Sweep(Plan),
    /// Makes a point of the sweep the scenario.
    OpenPoint(usize),
    ShowTab(Tab),
    ShowSourceTab(SourceTab),
    ShowForm(ReportForm),
    ShowScope(Scope),
    /// The line that the editor's cursor is on.
    SelectLine(u32),
    /// Brings the editor to a line.
    RevealLine(u32),
    ChooseTheme(Theme),
    SystemTheme(Theme),
    Show(Option<Dialog>),
    Tour(Option<usize>),
    Lesson(Box<LessonAction>),
}

impl State {
    pub fn scenario(&self) -> &Scenario {
        &self.document.scenario
    }

    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Navigate(fragment) => self.notice = Link::parse(&fragment).and_then(|l| self.navigate(&l)).err(),
            Action::Open(fragment) => self.notice = Link::parse(&fragment).and_then(|link| self.open_link(&link)).err(),
            Action::OpenFiles(files) => self.notice = self.open_files(files).err(),
            Action::Try(index) => self.try_change(index),
            Action::Edit(edit) => self.edit(edit),
            Action::Notify(notice) => self.notice = notice,
            Action::DeclineThreads => self.threads_before = None,
            Action::Rerun => self.start(),
            Action::Cancel => self.cancel(),
            Action::Reply(reply) => self.receive(reply),
            Action::BaselineReply(reply) => self.baseline_zoom.receive(reply),
            Action::Crashed(cause) => self.crash(&cause),
            Action::Pin => self.baseline = self.run.clone().map(|run| Baseline { run, by_hand: true }),
            Action::Unpin => self.baseline = None,
            Action::Zoom(gesture) => self.make_gesture(gesture),
            Action::Look(look) => self.look(look),
            Action::Sweep(plan) => self.sweep.plan = plan,
            Action::OpenPoint(number) => self.open_point(number),
            Action::ShowTab(tab) => self.view.tab = tab,
            Action::ShowSourceTab(tab) => self.view.source_tab = tab,
            Action::ShowForm(form) => self.view.form = form,
            Action::ShowScope(scope) => self.show_scope(scope),
            Action::SelectLine(line) => (self.view.line, self.focus.instruction) = (Some(line), None),
            Action::RevealLine(line) => (self.view.line, self.view.reveals) = (Some(line), self.view.reveals + 1),
            Action::ChooseTheme(theme) => (self.view.chosen_theme, self.view.embedding.theme) = (Some(theme), None),
            Action::SystemTheme(theme) => self.view.system_theme = theme,
            Action::Show(dialog) => self.show(dialog),
            Action::Lesson(action) => self.apply_to_lessons(*action),
            Action::Tour(step) => self.tour_to(step),
        }
        self.refresh_sweep();
        self.baseline_zoom.follow(self.baseline.as_ref().map(|baseline| baseline.run.clone()));
        self.answers.were_complete = !self.is_catching_up();
    }

    fn show(&mut self, dialog: Option<Dialog>) {
        // Until there is a class, the open lesson is the likeliest exercise.
        let exercise = self.document.lesson.clone().filter(|sheet| sheet.lesson.task.is_some());
        if dialog == Some(Dialog::Grade) && self.class.hand_ins.is_empty() && exercise.is_some() {
            self.class.set_exercise(exercise);
        }
        (self.dialog, self.notice) = (dialog, None);
    }

    fn tour_to(&mut self, step: Option<usize>) {
        (self.tour, self.dialog) = (step, None);
        if step > Some(0) {
            self.view.tab = Tab::Scheduler;
        }
    }

    /// What restores the page as it is: the scenario, the baseline and the view.
    pub fn link(&self) -> Link {
        let mut link = self.document.link();
        self.view.write(&mut link);
        self.zoom.write(&mut link);
        self.focus.write(&mut link);
        self.sweep.plan.write(&mut link);
        self.write_baseline(&mut link);
        self.write_progress(&mut link);
        link
    }
}

#[cfg(test)]
mod tests;

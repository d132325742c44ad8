//! Lessons: playing one, writing one, and grading a class.
//!
//! Reading and judging them is left to the tutor, a second worker that loads only when it is needed. It is sent
//! [`State::errand`], which is whatever the state lacks most urgently.

mod class;
mod manuscript;
mod player;

pub use class::{Class, Mark};
pub use manuscript::Manuscript;
pub use player::{Opening, Player, Stage};
use serde::{Deserialize, Serialize};
use warpscope_lessons::{Figures, Grade, Lesson};
use warpscope_model::{Diagnostic, Scenario, ScenarioFile};

use crate::{Dialog, File, State};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Errand {
    /// Reads the lesson in a link's fragment.
    Follow(String),
    /// Reads the text of a scenario file.
    ReadScenario(String),
    /// With the text of a lesson's file.
    On(String, Chore),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Chore {
    Read,
    Measure,
    /// Tries the task out for its author.
    Rehearse,
    Judge(Box<Scenario>),
    Mark(File),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    /// With the scenario to begin with.
    Read(Box<Sheet>, Box<Scenario>),
    Scenario(Box<ScenarioFile>),
    Figures(Figures),
    Grade(Grade),
    Mark(Box<Mark>),
    /// What is wrong with the lesson. Any spans are in its file.
    Flaws(Vec<Diagnostic>),
    /// The tutor did not load, or stopped.
    Crashed(String),
}

/// A lesson, and the file that it was read from. Only `lesson.student_text` may go into a link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub lesson: Lesson,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LessonAction {
    Answer(Errand, Answer),
    Predict(usize),
    Go(Stage),
    /// Puts a scenario of the open lesson in place of the user's, which stays a draft.
    Load(Box<Scenario>),
    /// Opens the writer on another text.
    Write(String),
    Type(String),
    /// Opens the manuscript in the page.
    Play,
    /// Opens the grader on the manuscript.
    GradeManuscript,
    ClearClass,
    /// Opens a hand-in by its place in the class.
    Inspect(usize),
}

impl Answer {
    /// The problems that it reports in place of what was asked for.
    fn into_flaws(self) -> Vec<Diagnostic> {
        match self {
            Self::Flaws(flaws) => flaws,
            Self::Crashed(cause) => vec![Diagnostic::error(format!("the part for lessons and files stopped: {cause}"))],
            _ => Vec::new(),
        }
    }

    /// For a banner, where a span would be taken for one of the editor's.
    fn into_notice(self, of: &str) -> Option<Diagnostic> {
        self.into_flaws().into_iter().next().map(|flaw| File::locate(of, flaw))
    }
}

impl State {
    /// What the tutor should be doing.
    pub fn errand(&self) -> Option<Errand> {
        match self.served_dialog() {
            Some(Dialog::Write) => self.manuscript.errand(),
            Some(Dialog::Grade) => self.class.errand(),
            _ => self.player_errand(),
        }
    }

    /// The page behind a dialog opens first.
    fn served_dialog(&self) -> Option<Dialog> {
        self.dialog.filter(|_| self.opening.is_none())
    }

    pub(crate) fn apply_to_lessons(&mut self, action: LessonAction) {
        match action {
            LessonAction::Answer(errand, _) if Some(&errand) != self.errand().as_ref() => {}
            LessonAction::Answer(errand, answer) => match self.served_dialog() {
                Some(Dialog::Write) => self.manuscript.receive(answer),
                Some(Dialog::Grade) => self.class.receive(answer),
                _ => self.player_receive(errand, answer),
            },
            LessonAction::Predict(choice) => self.predict(choice),
            LessonAction::Go(stage) => self.go(stage),
            LessonAction::Load(scenario) => self.load(*scenario),
            LessonAction::Write(text) => {
                self.manuscript.replace(text);
                self.dialog = Some(Dialog::Write);
            }
            LessonAction::Type(text) => self.manuscript.edit(text),
            LessonAction::Play => self.manuscript.current().cloned().into_iter().for_each(|it| self.play(it, None)),
            LessonAction::GradeManuscript => {
                self.class.set_exercise(self.manuscript.current().cloned());
                self.dialog = Some(Dialog::Grade);
            }
            LessonAction::ClearClass => self.class.hand_ins.clear(),
            LessonAction::Inspect(index) => {
                let scenario = self.class.hand_ins.get(index).and_then(|(_, mark)| mark.as_ref()?.scenario.clone());
                self.class.exercise.clone().into_iter().for_each(|sheet| self.play(sheet, scenario.clone()));
            }
        }
    }
}

//! A class's hand-ins. Each is an errand of its own, so that not even a crash on one stops the rest.

use serde::{Deserialize, Serialize};
use warpscope_lessons::{Check, CheckKind, Grade, Gradebook, Row};
use warpscope_model::{Diagnostic, Scenario};

use super::{Answer, Chore, Errand, Sheet};
use crate::{File, Shared};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub row: Row,
    /// What was handed in, if it could be read.
    pub scenario: Option<Scenario>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    pub exercise: Option<Shared<Sheet>>,
    /// The name and text of an exercise that the tutor has yet to read.
    unread: Option<(String, String)>,
    /// By name.
    pub hand_ins: Vec<(Shared<File>, Option<Shared<Mark>>)>,
    /// What is wrong with the exercise. Nothing is graded until it is replaced.
    pub problem: Option<Diagnostic>,
}

impl Class {
    /// Once every hand-in has its mark.
    pub fn gradebook(&self) -> Option<Gradebook> {
        let rows = self.hand_ins.iter().map(|(_, mark)| mark.as_ref().map(|mark| mark.row.clone()));
        rows.collect::<Option<Vec<_>>>().filter(|rows| !rows.is_empty()).map(Gradebook)
    }

    /// A lesson among them is the exercise. A file takes the place of an earlier one of its name.
    pub(crate) fn add(&mut self, files: Vec<File>) {
        let (lessons, hand_ins): (Vec<_>, _) = files.into_iter().partition(File::is_lesson);
        if let Some(file) = lessons.first() {
            self.set_exercise(None);
            match lessons.get(1) {
                None => self.unread = file.text().ok().map(|text| (file.name.clone(), text.to_owned())),
                Some(other) => {
                    let cause = format!("both `{}` and `{}` are lessons", file.name, other.name);
                    self.problem = Some(Diagnostic::error(cause).with_help("Drop the one to grade by, alone."));
                }
            }
        }
        // Files of one name that come together are different students'.
        self.hand_ins.retain(|(old, _)| hand_ins.iter().all(|file: &File| file.name != old.name));
        for file in hand_ins {
            let place = self.hand_ins.partition_point(|(other, _)| other.name <= file.name);
            self.hand_ins.insert(place, (file.into(), None));
        }
    }

    pub(crate) fn set_exercise(&mut self, sheet: Option<Shared<Sheet>>) {
        let lacks_task = sheet.as_ref().is_some_and(|sheet| sheet.lesson.task.is_none());
        self.problem = lacks_task.then(|| Diagnostic::error("this lesson has no `[task]` table, so nothing to grade"));
        (self.exercise, self.unread) = (sheet, None);
        self.hand_ins.iter_mut().for_each(|(_, mark)| *mark = None);
    }

    pub(super) fn errand(&self) -> Option<Errand> {
        if let Some((_, text)) = &self.unread {
            return Some(Errand::On(text.clone(), Chore::Read));
        }
        let exercise = self.exercise.as_ref().filter(|_| self.problem.is_none())?;
        let (file, _) = self.hand_ins.iter().find(|(_, mark)| mark.is_none())?;
        Some(Errand::On(exercise.text.clone(), Chore::Mark(File::clone(file))))
    }

    pub(super) fn receive(&mut self, answer: Answer) {
        if let Some((name, _)) = self.unread.take() {
            return match answer {
                Answer::Read(sheet, _) => self.set_exercise(Some((*sheet).into())),
                flaws => self.problem = flaws.into_notice(&format!("`{name}`")),
            };
        }
        let task = self.exercise.as_ref().and_then(|sheet| sheet.lesson.task.as_ref());
        let Some(((file, mark), task)) = self.hand_ins.iter_mut().find(|(_, mark)| mark.is_none()).zip(task) else {
            return;
        };
        match answer {
            Answer::Mark(found) => *mark = Some((*found).into()),
            Answer::Crashed(cause) => {
                let detail = format!("Not graded, as Warpscope itself stopped ({cause}). Grade this one by hand.");
                let check = Check { kind: CheckKind::Run, passed: false, name: "A run".to_owned(), detail };
                let row = Row { file: file.name.clone(), student: String::new(), grade: Grade::new(task, vec![check]) };
                *mark = Some(Mark { row, scenario: None }.into());
            }
            flaws => self.problem = flaws.into_notice("the exercise"),
        }
    }
}

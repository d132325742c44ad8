//! A lesson that is being written, and what the tutor has found in it.

use warpscope_lessons::Figures;
use warpscope_model::{Diagnostic, Severity};

use super::{Answer, Chore, Errand, Sheet};
use crate::Shared;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manuscript {
    pub text: String,
    /// Counts the texts that took another's place, as opposed to being an edit of it.
    pub serial: u32,
    /// The last that could be read, which stays in the preview.
    pub sheet: Option<Shared<Sheet>>,
    pub figures: Option<Shared<Figures>>,
    pub flaws: Vec<Diagnostic>,
    /// Each new text is read, measured and rehearsed.
    next: Option<Chore>,
}

impl Manuscript {
    /// The lesson, if the text as it now stands is one.
    pub fn current(&self) -> Option<&Shared<Sheet>> {
        self.sheet.as_ref().filter(|sheet| sheet.text == self.text)
    }

    pub fn is_proofed(&self) -> bool {
        self.next.is_none()
    }

    pub fn is_sound(&self) -> bool {
        self.is_proofed() && self.flaws.iter().all(|flaw| flaw.severity != Severity::Error)
    }

    pub(crate) fn replace(&mut self, text: String) {
        *self = Self { serial: self.serial + 1, ..Self::default() };
        self.edit(crate::document::with_plain_line_ends(&text));
    }

    pub(super) fn edit(&mut self, text: String) {
        (self.text, self.next) = (text, Some(Chore::Read));
    }

    pub(super) fn errand(&self) -> Option<Errand> {
        Some(Errand::On(self.text.clone(), self.next.clone()?))
    }

    pub(super) fn receive(&mut self, answer: Answer) {
        match answer {
            Answer::Read(sheet, _) => {
                (self.sheet, self.flaws, self.next) = (Some((*sheet).into()), Vec::new(), Some(Chore::Measure));
            }
            Answer::Figures(figures) => (self.figures, self.next) = (Some(figures.into()), Some(Chore::Rehearse)),
            flaws => (self.flaws, self.next) = (flaws.into_flaws(), None),
        }
    }
}

use std::process::ExitCode;

use warpscope::Diagnostic;

use crate::output::Text;

pub enum Error {
    BadFlag(Diagnostic),
    /// A fault in the kernel or scenario, with the text that the diagnostics point into.
    Fault(Vec<Diagnostic>, Text),
}

impl Error {
    pub fn exit(self) -> ExitCode {
        let (diagnostics, text, status) = match self {
            Self::BadFlag(diagnostic) => (vec![diagnostic], Text::default(), 2),
            Self::Fault(diagnostics, text) => (diagnostics, text, 1),
        };
        text.explain(&diagnostics);
        ExitCode::from(status)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Fault(vec![diagnostic], Text::default())
    }
}

use serde::{Deserialize, Serialize};

/// A range of bytes in the user's text, be that CUDA C or a listing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
    /// The line of `start`, counted from 1. It is 0 in the default span, which is nowhere.
    pub line: u32,
}

impl Span {
    /// The span of these bytes of `text`.
    pub fn of(text: &str, range: std::ops::Range<usize>) -> Self {
        let line = 1 + text.bytes().take(range.start).filter(|&byte| byte == b'\n').count() as u32;
        Self { start: range.start as u32, end: range.end as u32, line }
    }

    pub fn known(self) -> Option<Self> {
        (self.line > 0).then_some(self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// An edit that mends what a diagnostic names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fix {
    pub label: String,
    pub edits: Vec<(Span, String)>,
}

/// Something to tell the user about their kernel or scenario.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    /// The cause, starting in lower case, with code in backticks and no full stop.
    pub message: String,
    pub span: Option<Span>,
    /// The way forward, in whole sentences.
    pub help: Option<String>,
    pub fix: Option<Box<Fix>>,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), span: None, help: None, fix: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: span.known(), ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

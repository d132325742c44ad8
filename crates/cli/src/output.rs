//! Results go to standard output; diagnostics and progress go to standard error.

use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use codespan_reporting::diagnostic::{self as shown, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;
use rayon::prelude::*;
use serde_json::Value;
use warpscope::{Diagnostic, Severity};

use crate::error::Error;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    pub fn print(self, text: &str, json: &Value) -> Result<(), Error> {
        match self {
            Self::Text => print(text),
            Self::Json => print(&format!("{json:#}\n")),
        }
    }
}

/// A reader that stops early, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Error> {
    match stdout().write_all(inert(text).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write: {error}")).into())
        }
        _ => Ok(()),
    }
}

/// A kernel's text must not be able to command the terminal.
fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t' | '\r'), "\u{fffd}")
}

/// A text that diagnostics point into.
#[derive(Clone, Default)]
pub struct Text {
    pub name: String,
    pub text: String,
}

impl Text {
    pub fn explain(&self, diagnostics: &[Diagnostic]) {
        let file = SimpleFile::new(&self.name, &self.text);
        for diagnostic in diagnostics {
            let severity = match diagnostic.severity {
                Severity::Error => shown::Severity::Error,
                Severity::Warning => shown::Severity::Warning,
                Severity::Note => shown::Severity::Note,
            };
            let range = diagnostic.span.map(|span| span.start as usize..span.end as usize);
            let labels =
                range.filter(|range| self.text.get(range.clone()).is_some()).map(|range| Label::primary((), range));
            let shown = shown::Diagnostic::new(severity)
                .with_message(&diagnostic.message)
                .with_labels_iter(labels)
                .with_notes_iter(diagnostic.help.clone());
            let text = term::emit_into_string(&term::Config::default(), &file, &shown);
            eprintln!("{}", inert(text.as_deref().unwrap_or(&diagnostic.message)).trim_end());
        }
    }
}

/// Maps in order, with progress on the terminal.
pub fn on_all_cores<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    /// As much as the main thread has, which the compiler's limits on nesting are set for.
    const STACK_BYTES: usize = 8 << 20;
    let progress = Mutex::new((ProgressLine::new(), 0.0));
    let each = |item| {
        let result = work(item);
        if let Ok((line, done)) = progress.lock().as_deref_mut() {
            *done += 1.0;
            line.show(*done / items.len() as f64);
        }
        result
    };
    match rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(|| items.par_iter().with_max_len(1).map(each).collect()),
        Err(_) => items.iter().map(each).collect(),
    }
}

/// A line on the terminal that appears once a job has taken a moment, and goes when it ends.
pub struct ProgressLine {
    start: Instant,
    is_shown: bool,
}

impl ProgressLine {
    pub fn new() -> Self {
        Self { start: Instant::now(), is_shown: false }
    }

    pub fn show(&mut self, done: f64) {
        const WIDTH: usize = 30;
        let elapsed = self.start.elapsed();
        if elapsed > Duration::from_millis(400) && stderr().is_terminal() {
            let bar = "#".repeat((done * WIDTH as f64) as usize);
            eprint!("\r[{bar:WIDTH$}] {:3.0}%, {} s", 100.0 * done, elapsed.as_secs());
            self.is_shown = true;
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if self.is_shown {
            eprint!("\r\x1b[K");
        }
    }
}

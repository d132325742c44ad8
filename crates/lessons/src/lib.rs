//! Lessons and exercises: one Markdown file with a TOML header. Nothing here compiles or simulates; what needs a run
//! is described as a [`Job`], which the library does.

mod catalogue;
mod formula;
mod gradebook;
mod hand_in;
mod job;
mod lesson;
mod prose;
mod sections;
mod task;

pub use catalogue::{LESSONS, Listed, TEMPLATE, built_in, open};
pub use formula::{Formula, Goal, Relation, Term};
pub use gradebook::{Gradebook, Row};
pub use hand_in::HandIn;
pub use job::{Check, CheckKind, Figures, Finding, Grade, Job};
pub use lesson::{Lesson, MAX_LESSON_BYTES, Prediction, Solution, Try};
pub use prose::{Node, Prose, Tag};
pub use task::Task;

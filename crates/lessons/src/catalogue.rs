//! The built-in lessons. Links name them by id, so an id never changes or goes away.

use warpscope_model::{Diagnostic, Link, Scenario};

use crate::Lesson;

/// A new lesson to start from, with every part of the format.
pub const TEMPLATE: &str = include_str!("../template.md");

/// A lesson's entry in a menu. It holds no text, so that a menu does not link the lessons in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Listed {
    pub id: &'static str,
    pub group: &'static str,
    pub title: &'static str,
}

macro_rules! lessons {
    ($($group:literal { $($id:literal: $title:literal,)* })*) => {
        /// In the order of the course.
        pub const LESSONS: &[Listed] = &[$($(Listed { id: $id, group: $group, title: $title },)*)*];
        const TEXTS: &[&str] = &[$($(include_str!(concat!("../lessons/", $id, ".md")),)*)*];
    };
}

lessons! {
    "Warps and schedulers" {
        "one-warp": "One warp",
        "more-warps": "Hiding latency with warps",
        "independent-instructions": "Hiding latency within a thread",
        "loads-in-flight": "Loads in flight",
        "occupancy-limits": "What limits occupancy",
        "enough-occupancy": "When occupancy does not help",
    }
    "Five puzzles" {
        "active-cycles": "Active and elapsed cycles",
        "add-loop": "The add loop",
        "dual-issue": "Two instructions in a cycle",
        "none-eligible": "Many warps, none eligible",
        "one-scheduler": "Eligible but not issued",
    }
    "Memory and control flow" {
        "coalescing": "Coalescing",
        "bank-conflicts": "Bank conflicts",
        "divergence": "Divergence",
        "barriers": "Barriers",
        "tail": "Waves and the tail",
    }
    "Step by step" {
        "reduction": "A reduction",
        "matmul": "A matrix product",
        "real-report": "Reading a real report",
    }
}

/// The file of a built-in lesson.
pub fn built_in(id: &str) -> Result<&'static str, Diagnostic> {
    LESSONS.iter().position(|listed| listed.id == id).map(|at| TEXTS[at]).ok_or_else(|| {
        let ids: Vec<_> = LESSONS.iter().map(|listed| listed.id).collect();
        Diagnostic::error(format!("there is no lesson `{id}`")).with_help(format!("There are {}.", ids.join(", ")))
    })
}

impl Lesson {
    pub fn built_in(id: &str) -> Result<Self, Diagnostic> {
        Ok(Self { id: Some(id.to_owned()), ..Self::parse(built_in(id)?)? })
    }
}

/// A link's lesson, if it has one, and the scenario that the link makes of its start.
pub fn open(link: &Link) -> Result<Option<(Lesson, Scenario)>, Diagnostic> {
    let lesson = match (&link.lesson, &link.lesson_text) {
        (_, Some(text)) => Lesson::parse(text).map_err(|error| Diagnostic { span: None, ..error })?,
        (Some(id), _) => Lesson::built_in(id)?,
        _ => return Ok(None),
    };
    // Settings that name both card and source are a whole scenario, in which a setting may also be absent.
    let is_whole = ["gpu", "source"].iter().all(|wanted| link.settings.iter().any(|(key, _)| key == wanted));
    let scenario = link.apply(if is_whole { Scenario::default() } else { lesson.start.clone() })?;
    Ok(Some((lesson, scenario)))
}

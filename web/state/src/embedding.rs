//! The options of an embedded page. Links carry these names, so none may ever change.

use std::str::FromStr;

use warpscope_charts::Theme;
use warpscope_model::Link;

use crate::View;
use crate::view::{names, put};

names! {
    /// A part of the page that a link can hide.
    Pane { Controls: "Controls", Lesson: "Question", Editor: "Editor", Inputs: "Arguments", Tabs: "Other views",
        Table: "Scheduler table" }
    /// A control that a link can lock.
    Lock { Source: "Source", Gpu: "GPU", Grid: "Grid", Block: "Block", Build: "Build", Arguments: "Arguments" }
}

impl Lock {
    /// The keys of `Scenario::set` that it covers.
    pub(crate) fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Source => &["source"],
            Self::Gpu => &["gpu", "set"],
            Self::Grid => &["grid", "threads"],
            Self::Block => &["block", "shared"],
            Self::Build => &["debug", "fast-math", "define", "registers", "kernel"],
            Self::Arguments => &["arg", "pinned", "unpinned"],
        }
    }
}

/// How a lecturer has set the page up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Embedding {
    /// Whether the page is a frame in someone else's.
    pub framed: bool,
    pub hidden: Vec<Pane>,
    pub locked: Vec<Lock>,
    pub large: bool,
    pub theme: Option<Theme>,
}

impl Embedding {
    pub fn shows(&self, pane: Pane) -> bool {
        !self.hidden.contains(&pane)
    }

    pub(crate) fn read(link: &Link) -> Self {
        fn all<T: FromStr>(text: Option<&str>) -> Vec<T> {
            text.unwrap_or_default().split([',', ' ']).filter_map(|name| name.parse().ok()).collect()
        }
        Self {
            framed: link.embed,
            hidden: all(link.view("hide")),
            locked: all(link.view("lock")),
            large: link.view("text") == Some("large"),
            theme: link.view("theme").and_then(View::theme_named),
        }
    }

    /// Puts these options in place of the link's own.
    pub fn write(&self, link: &mut Link) {
        fn all<T: Copy + Into<&'static str>>(items: &[T]) -> Option<String> {
            (!items.is_empty()).then(|| items.iter().map(|&item| item.into()).collect::<Vec<_>>().join(" "))
        }
        link.embed = self.framed;
        put(link, "hide", all(&self.hidden));
        put(link, "lock", all(&self.locked));
        put(link, "text", self.large.then_some("large"));
        put(link, "theme", self.theme.map(View::theme_name));
    }
}

//! The built-in examples: scenario files, compiled in. Links name them by id, so an id never changes or goes away.
//!
//! An example's launch and arguments stand in its host code, so that none of them outlives a paste over it.

use warpscope_model::{Diagnostic, Link, Scenario, ScenarioFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub id: &'static str,
    /// Its heading in a menu.
    pub group: &'static str,
    pub text: &'static str,
}

macro_rules! examples {
    ($($group:literal: $($id:literal),*;)*) => {
        /// In the order of a menu. The page opens on the first.
        pub const EXAMPLES: &[Example] =
            &[$($(Example { id: $id, group: $group, text: include_str!(concat!("../scenarios/", $id, ".toml")) },)*)*];
    };
}

examples! {
    "Start here": "saxpy", "hiding-latency";
    "Puzzles": "active-cycles", "add-loop", "dual-issue", "few-warps", "none-eligible", "one-scheduler";
    "Course classics": "coalescing", "bank-conflicts", "divergence", "reduction", "matmul";
}

impl Example {
    pub fn find(id: &str) -> Result<Self, Diagnostic> {
        EXAMPLES.iter().copied().find(|example| example.id == id).ok_or_else(|| {
            let ids: Vec<_> = EXAMPLES.iter().map(|example| example.id).collect();
            Diagnostic::error(format!("there is no example `{id}`")).with_help(format!("There are {}.", ids.join(", ")))
        })
    }

    pub fn file(&self) -> ScenarioFile {
        ScenarioFile::parse(self.text).expect("every example is tested to parse")
    }
}

/// A link's scenario, which may start from an example.
pub fn open(link: &Link) -> Result<Scenario, Diagnostic> {
    let example = link.example.as_deref().map(Example::find).transpose()?;
    link.apply(example.map(|example| example.file().scenario).unwrap_or_default())
}

#[test]
fn every_example_has_its_words_and_a_card() {
    for example in EXAMPLES {
        let file = example.file();
        assert!(![&file.title, &file.question, &file.explanation].iter().any(|text| text.is_empty()), "{}", example.id);
        for (title, scenario) in &file.tries {
            assert!(
                !title.is_empty() && *scenario != file.scenario && scenario.card().is_ok(),
                "{}: {title}",
                example.id
            );
        }
    }
}

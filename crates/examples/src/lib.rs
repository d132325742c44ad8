//! The built-in examples: scenario files, compiled in. Links name them by id, so an id never changes or goes away.
//!
//! An example's launch and arguments stand in its host code, so that none of them outlives a paste over it.

use warpscope_model::{Diagnostic, Link, Scenario, ScenarioFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    pub id: &'static str,
    /// Its heading in a menu.
    pub group: &'static str,
    parsed: &'static Parsed,
}

type Settings = &'static [(&'static str, &'static str)];

/// What build.rs found in an example's file.
#[derive(Debug, PartialEq, Eq)]
struct Parsed {
    title: &'static str,
    question: &'static str,
    explanation: &'static str,
    settings: Settings,
    tries: &'static [(&'static str, Settings)],
}

macro_rules! examples {
    ($($group:literal: $($id:literal),*;)*) => {
        /// In the order of a menu. The page opens on the first.
        pub const EXAMPLES: &[Example] =
            &[$($(Example { id: $id, group: $group, parsed: &include!(concat!(env!("OUT_DIR"), "/", $id)) },)*)*];
        const TEXTS: &[(&str, &str)] = &[$($(($id, include_str!(concat!("../scenarios/", $id, ".toml"))),)*)*];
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

    pub fn title(&self) -> &'static str {
        self.parsed.title
    }

    /// Its file as it was written.
    pub fn text(&self) -> &'static str {
        TEXTS.iter().find(|(id, _)| *id == self.id).map_or("", |(_, text)| text)
    }

    pub fn file(&self) -> ScenarioFile {
        let Parsed { title, question, explanation, settings, tries } = *self.parsed;
        let scenario = |settings: Settings| {
            let mut scenario = Scenario::default();
            settings.iter().for_each(|(key, text)| scenario.set(key, text).expect("a scenario wrote these"));
            scenario
        };
        ScenarioFile {
            title: title.to_owned(),
            question: question.to_owned(),
            explanation: explanation.to_owned(),
            scenario: scenario(settings),
            tries: tries.iter().map(|&(title, settings)| (title.to_owned(), scenario(settings))).collect(),
            ..ScenarioFile::default()
        }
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
        assert_eq!(Ok(&file), ScenarioFile::parse(example.text()).as_ref());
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

//! Scenario files: TOML whose keys are [`Scenario::KEYS`]. Every later release must open what any release took.

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, Scenario, Table, inside_fence, with_line_feeds};

/// A scenario with words for its reader, all of which may be empty. In them, code stands in backticks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScenarioFile {
    pub title: String,
    /// Who handed it in, if it answers an exercise.
    pub student: String,
    pub question: String,
    /// Paragraphs, parted by empty lines.
    pub explanation: String,
    pub scenario: Scenario,
    /// Changes that are worth a try: each `[[try]]` table's `title`, and the scenario with that table's settings.
    pub tries: Vec<(String, Scenario)>,
}

impl ScenarioFile {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let text = &with_line_feeds(text);
        let mut table = Table::parse(text, inside_fence(text), "scenario file")?;
        let tries = table.take_tables("try")?;
        let mut file = Self {
            title: table.take_text("title")?,
            student: table.take_text("student")?,
            question: table.take_text("question")?,
            explanation: table.take_text("explanation")?,
            scenario: Scenario::default().with(&table.into_settings()?)?,
            tries: Vec::new(),
        };
        for mut changes in tries {
            file.tries.push((changes.take_text("title")?, file.scenario.clone().with(&changes.into_settings()?)?));
        }
        Ok(file)
    }
}

impl Scenario {
    /// The text of a scenario file.
    pub fn to_file(&self) -> String {
        Table::version_line() + &Table::lines(&self.settings())
    }
}

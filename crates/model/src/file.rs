//! Scenario files: TOML whose keys are [`Scenario::KEYS`]. Every later release must open what any release took.

use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlValue;

use crate::{Diagnostic, Scenario, Span};

const VERSION: &str = "1";
const LIST_KEYS: &[&str] = &["set", "define", "arg", "pinned", "unpinned"];

/// A scenario with words for its reader, all of which may be empty. In them, code stands in backticks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScenarioFile {
    pub title: String,
    pub question: String,
    /// Paragraphs, parted by empty lines.
    pub explanation: String,
    pub scenario: Scenario,
    /// Changes that are worth a try: each `[[try]]` table's `title`, and the scenario with that table's settings.
    pub tries: Vec<(String, Scenario)>,
}

impl ScenarioFile {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let unfenced = without_fence(text);
        let table = DeTable::parse(&unfenced).map_err(|error| not_toml(text, &error))?;
        let table = table.get_ref();
        let mut file = Self::from_table(text, table, Scenario::default())?;
        if let Some(tries) = table.get("try") {
            let misplaced = || Diagnostic::error("write each try as a `[[try]]` table").at(span(text, tries.span()));
            for changes in tries.get_ref().as_array().ok_or_else(misplaced)? {
                let changes = changes.get_ref().as_table().ok_or_else(misplaced)?;
                let changed = Self::from_table(text, changes, file.scenario.clone())?;
                file.tries.push((changed.title, changed.scenario));
            }
        }
        Ok(file)
    }

    fn from_table(text: &str, table: &DeTable, scenario: Scenario) -> Result<Self, Diagnostic> {
        let mut file = Self { scenario, ..Self::default() };
        for (key, value) in table {
            file.set(key.get_ref(), value.get_ref()).map_err(|error| error.at(span(text, key.span())))?;
        }
        Ok(file)
    }

    fn set(&mut self, key: &str, value: &DeValue) -> Result<(), Diagnostic> {
        let text = |value: &DeValue| match value {
            DeValue::String(text) => Ok(text.replace("\r\n", "\n")),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Boolean(on) => Ok(on.to_string()),
            _ => Err(Diagnostic::error(format!("`{key}` cannot hold a value of type {}", value.type_str()))),
        };
        let items =
            |items: &toml::de::DeArray| items.iter().map(|item| text(item.get_ref())).collect::<Result<Vec<_>, _>>();
        match (key, value) {
            ("title", _) => self.title = text(value)?,
            ("question", _) => self.question = text(value)?,
            ("explanation", _) => self.explanation = text(value)?.trim().to_owned(),
            ("try", _) => {}
            ("version", _) if text(value)? == VERSION => {}
            ("version", _) => {
                let cause = format!("this scenario file is of version {}, and needs a newer Warpscope", text(value)?);
                return Err(Diagnostic::error(cause));
            }
            ("grid" | "threads" | "block", DeValue::Array(sides)) => {
                self.scenario.set(key, &items(sides)?.join(","))?
            }
            (_, DeValue::Array(list)) if LIST_KEYS.contains(&key) => {
                items(list)?.iter().try_for_each(|item| self.scenario.set(key, item))?;
            }
            _ => self.scenario.set(key, &text(value)?)?,
        }
        Ok(())
    }
}

/// Blanks out a Markdown fence around the text, so that places in it stay what they were.
fn without_fence(text: &str) -> String {
    let trimmed = text.trim_start_matches('\u{feff}').trim();
    let fenced = trimmed.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")?.split_once('\n'));
    let Some((_, inside)) = fenced else { return text.to_owned() };
    let start = text.trim_end().len() - "```".len() - inside.len();
    " ".repeat(start - 1) + "\n" + inside
}

/// Slides and web pages put in curly quotes and no-break spaces, which look right and so must be named.
fn not_toml(text: &str, error: &toml::de::Error) -> Diagnostic {
    let place = error.span().map(|range| span(text, range)).unwrap_or_default();
    let cause =
        Diagnostic::error(format!("this scenario file is not valid TOML: {}", error.message().trim_end())).at(place);
    let line = text.lines().nth((place.line as usize).wrapping_sub(1)).unwrap_or_default();
    let help = |stray: char| {
        format!("This line has the character `{stray}` (U+{:04X}). Retype it as a plain one.", u32::from(stray))
    };
    Diagnostic {
        help: line.chars().find(|&c| !c.is_ascii() && !c.is_alphanumeric() && c != '\u{feff}').map(help),
        ..cause
    }
}

fn span(text: &str, range: Range<usize>) -> Span {
    let line = 1 + text.bytes().take(range.start).filter(|&byte| byte == b'\n').count() as u32;
    Span { start: range.start as u32, end: range.end as u32, line }
}

impl Scenario {
    /// The text of a scenario file.
    pub fn to_file(&self) -> String {
        let line = |group: &[(&str, String)]| {
            let (key, first) = &group[0];
            let value = match group.iter().map(|(_, value)| value).collect::<Vec<_>>() {
                values if LIST_KEYS.contains(key) => values.to_toml_value(),
                _ => first.to_toml_value(),
            };
            format!("{key} = {value}\n")
        };
        let settings: String = self.settings().chunk_by(|a, b| a.0 == b.0).map(line).collect();
        format!("version = {VERSION}\n{settings}")
    }
}

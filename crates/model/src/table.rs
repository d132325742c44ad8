//! TOML as scenario files, lessons and hand-ins use it: keys are taken one by one, and the rest are settings.

use std::ops::Range;

use toml::de::{DeTable, DeValue};
use toml_writer::ToTomlValue;

use crate::{Diagnostic, Scenario, Span};

const VERSION: &str = "1";
const LIST_KEYS: &[&str] = &["set", "define", "arg", "pinned", "unpinned"];
const SIZE_KEYS: &[&str] = &["grid", "threads", "block"];

/// Calls of [`Scenario::set`].
pub type Settings = Vec<(String, String)>;

/// The keys of a table that have not been taken yet. Its errors point into the file.
pub struct Table<'a> {
    file: &'a str,
    /// Where in the file the TOML starts.
    start: usize,
    entries: DeTable<'a>,
}

impl<'a> Table<'a> {
    /// Reads the TOML at `range` of `file`, which errors call a `noun`, and takes its `version`.
    pub fn parse(file: &'a str, range: Range<usize>, noun: &str) -> Result<Self, Diagnostic> {
        let start = range.start;
        let entries = DeTable::parse(&file[range]).map_err(|error| not_toml(file, start, noun, &error))?.into_inner();
        let mut table = Self { file, start, entries };
        table.take_one("version", |version| match version {
            VERSION => Ok(()),
            _ => Err(Diagnostic::error(format!("this {noun} is of version {version}, and needs a newer Warpscope"))),
        })?;
        Ok(table)
    }

    pub fn take_text(&mut self, key: &str) -> Result<String, Diagnostic> {
        Ok(self.take_one(key, |text| Ok(text.trim().to_owned()))?.unwrap_or_default())
    }

    pub fn take_one<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(&str) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.take(key, |value| read(&text(key, &value)?))
    }

    /// A single value stands for a list of one.
    pub fn take_list<T>(
        &mut self,
        key: &str,
        read: impl Fn(&str) -> Result<T, Diagnostic>,
    ) -> Result<Option<Vec<T>>, Diagnostic> {
        self.take(key, |value| texts(key, &value)?.iter().map(|item| read(item)).collect())
    }

    pub fn take_table(&mut self, key: &str) -> Result<Option<Self>, Diagnostic> {
        let (file, start) = (self.file, self.start);
        self.take(key, |value| match value {
            DeValue::Table(entries) => Ok(Self { file, start, entries }),
            _ => Err(Diagnostic::error(format!("write `{key}` as one `[{key}]` table"))),
        })
    }

    pub fn take_tables(&mut self, key: &str) -> Result<Vec<Self>, Diagnostic> {
        let (file, start) = (self.file, self.start);
        let misplaced = || Diagnostic::error(format!("write each {key} as a `[[{key}]]` table"));
        let table = |value: &DeValue<'a>| Some(Self { file, start, entries: value.as_table()?.clone() });
        let tables = self.take(key, |value| {
            let items = value.as_array().ok_or_else(misplaced)?;
            items.iter().map(|item| table(item.get_ref()).ok_or_else(misplaced)).collect()
        });
        Ok(tables?.unwrap_or_default())
    }

    /// Takes all that is left.
    pub fn into_settings(mut self) -> Result<Settings, Diagnostic> {
        let mut settings = Vec::new();
        while let Some(key) = self.first_key() {
            let values = self.take(&key, |value| {
                let values = match value {
                    _ if SIZE_KEYS.contains(&&*key) => vec![texts(&key, &value)?.join(",")],
                    _ if LIST_KEYS.contains(&&*key) => texts(&key, &value)?,
                    _ => vec![text(&key, &value)?],
                };
                values.iter().try_for_each(|value| Scenario::default().set(&key, value))?;
                Ok(values)
            })?;
            settings.extend(values.into_iter().flatten().map(|value| (key.clone(), value)));
        }
        Ok(settings)
    }

    /// Refuses any key that is left. `known` says which there are.
    pub fn finish(mut self, known: &str) -> Result<(), Diagnostic> {
        let Some(key) = self.first_key() else { return Ok(()) };
        let unknown = Diagnostic::error(format!("this table has no key `{key}`")).with_help(known);
        self.take(&key, |_| Err::<(), _>(unknown)).map(drop)
    }

    /// The first lines of any file that this reads.
    pub fn version_line() -> String {
        format!("version = {VERSION}\n")
    }

    pub fn line(key: &str, value: impl ToTomlValue) -> String {
        format!("{key} = {}\n", value.to_toml_value())
    }

    /// The lines that [`Table::into_settings`] reads. Settings of one key must stand together.
    pub fn lines(settings: &[(impl AsRef<str>, String)]) -> String {
        let line = |group: &[(_, String)]| match (AsRef::<str>::as_ref(&group[0].0), &group[0].1) {
            (key, _) if LIST_KEYS.contains(&key) => {
                Self::line(key, group.iter().map(|(_, value)| value).collect::<Vec<_>>())
            }
            (key, value) => Self::line(key, value),
        };
        settings.chunk_by(|a, b| a.0.as_ref() == b.0.as_ref()).map(line).collect()
    }

    fn first_key(&self) -> Option<String> {
        self.entries.keys().next().map(|key| key.get_ref().to_string())
    }

    fn take<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(DeValue<'a>) -> Result<T, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        let Some((key, value)) = self.entries.remove_entry(key) else { return Ok(None) };
        let place = || Span::of(self.file, self.start + key.span().start..self.start + key.span().end);
        read(value.into_inner()).map(Some).map_err(|error| error.at(place()))
    }
}

fn text(key: &str, value: &DeValue) -> Result<String, Diagnostic> {
    match value {
        DeValue::String(text) => Ok(text.replace("\r\n", "\n")),
        DeValue::Integer(number) => Ok(number.to_string()),
        DeValue::Float(number) => Ok(number.to_string()),
        DeValue::Boolean(on) => Ok(on.to_string()),
        _ => Err(Diagnostic::error(format!("`{key}` cannot hold a value of type {}", value.type_str()))),
    }
}

fn texts(key: &str, value: &DeValue) -> Result<Vec<String>, Diagnostic> {
    match value {
        DeValue::Array(items) => items.iter().map(|item| text(key, item.get_ref())).collect(),
        single => Ok(vec![text(key, single)?]),
    }
}

/// Slides and web pages put in curly quotes and no-break spaces, which look right and so must be named.
fn not_toml(file: &str, start: usize, noun: &str, error: &toml::de::Error) -> Diagnostic {
    let place = error.span().map(|range| Span::of(file, start + range.start..start + range.end)).unwrap_or_default();
    let cause = Diagnostic::error(format!("this {noun} is not valid TOML: {}", error.message().trim_end())).at(place);
    let line = file.lines().nth((place.line as usize).wrapping_sub(1)).unwrap_or_default();
    let help = |stray: char| {
        format!("This line has the character `{stray}` (U+{:04X}). Retype it as a plain one.", u32::from(stray))
    };
    Diagnostic {
        help: line.chars().find(|&c| !c.is_ascii() && !c.is_alphanumeric() && c != '\u{feff}').map(help),
        ..cause
    }
}

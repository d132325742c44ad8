use crate::{Diagnostic, Scenario};

/// One setting of a scenario, and the values to try for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// A key of [`Scenario::set`], with a name after a colon where the key takes one: `block`, `define:TILE`.
    pub setting: String,
    pub values: Vec<String>,
}

impl Axis {
    /// Reads `SETTING=VALUE,VALUE,...`.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let (setting, values) = text.split_once('=').ok_or_else(|| {
            Diagnostic::error(format!("`{text}` has no values to try"))
                .with_help("Write it like `block=64,128,16x16` or `define:TILE=8,16`.")
        })?;
        let values = values.split(',').map(|value| value.trim().to_owned()).collect();
        let axis = Self { setting: setting.trim().to_owned(), values };
        for value in &axis.values {
            axis.apply(Scenario::default(), value)?.card()?;
        }
        Ok(axis)
    }

    pub fn apply(&self, mut scenario: Scenario, value: &str) -> Result<Scenario, Diagnostic> {
        match self.setting.split_once(':') {
            Some((key, name)) => scenario.set(key, &format!("{name}={value}")),
            None => scenario.set(&self.setting, value),
        }?;
        Ok(scenario)
    }
}

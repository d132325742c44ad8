use serde::{Deserialize, Serialize};
use warpscope_model::{Diagnostic, Scenario, Settings, Table};

use crate::Goal;

const KEYS: &str = "The keys of `[task]` are goal, may-change, outputs, tolerance, points and reference.";

/// What a student must reach, and within which rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// Each is worth an equal share of the points, once those before it are met.
    pub goals: Vec<Goal>,
    /// Keys of [`Scenario::set`], with a name after a colon to allow only that one: `block`, `define:TILE`.
    pub may_change: Vec<String>,
    /// The buffers that must end as they do in the lesson's own run. `None` is all of them.
    pub outputs: Option<Vec<String>>,
    /// How far a float may be off, as a share of its size, or of its buffer's usual size if that is more.
    pub tolerance: f64,
    pub points: f64,
    /// What turns the start into the kernel that sets the right output and the time to beat, where it is not that.
    pub reference: Settings,
    /// Further inputs, on which only the output is checked. A student's copy has none.
    pub hidden: Vec<Settings>,
}

impl Task {
    pub(crate) fn read(mut table: Table, hidden: Vec<Settings>) -> Result<Self, Diagnostic> {
        let mut number = |key, default| {
            let bad =
                |text: &str| Diagnostic::error(format!("`{key}` cannot be `{text}`; it takes a number from 0 up"));
            let read = |text: &str| text.parse().ok().filter(|it| (0.0..1e9).contains(it)).ok_or_else(|| bad(text));
            table.take_one(key, read).map(|number| number.unwrap_or(default))
        };
        let task = Self {
            tolerance: number("tolerance", 1e-4)?,
            points: number("points", 1.0)?,
            goals: table.take_list("goal", Goal::parse)?.unwrap_or_default(),
            may_change: table.take_list("may-change", permission)?.unwrap_or_else(|| vec!["source".to_owned()]),
            outputs: table.take_list("outputs", |name| Ok(name.trim().to_owned()))?,
            reference: table.take_table("reference")?.map(Table::into_settings).transpose()?.unwrap_or_default(),
            hidden,
        };
        table.finish(KEYS)?;
        if task.goals.is_empty() {
            return Err(
                Diagnostic::error("the task has no goal").with_help("Add one such as `goal = \"speedup >= 2\"`.")
            );
        }
        Ok(task)
    }

    /// The table that [`Task::read`] reads, without the hidden inputs.
    pub(crate) fn write(&self) -> String {
        let lines = [
            Table::line("goal", self.goals.iter().map(|goal| &goal.text).collect::<Vec<_>>()),
            Table::line("may-change", &self.may_change),
            self.outputs.as_ref().map(|outputs| Table::line("outputs", outputs)).unwrap_or_default(),
            Table::line("tolerance", self.tolerance),
            Table::line("points", self.points),
        ];
        let reference = if self.reference.is_empty() { "" } else { "\n[task.reference]\n" };
        format!("\n[task]\n{}{reference}{}", lines.concat(), Table::lines(&self.reference))
    }

    /// Whether the student may change this key of [`Scenario::set`]. Without a `name`, whether any of its entries.
    pub fn allows(&self, key: &str, name: Option<&str>) -> bool {
        let allows = |permission: &String| match permission.split_once(':') {
            Some((allowed, only)) => family(allowed) == family(key) && name.is_none_or(|name| name == only),
            None => family(permission) == family(key),
        };
        key == "exact" || self.may_change.iter().any(allows)
    }
}

/// Two keys that set the same thing are allowed together.
fn family(key: &str) -> &str {
    match key {
        "threads" => "grid",
        "unpinned" => "pinned",
        _ => key,
    }
}

fn permission(text: &str) -> Result<String, Diagnostic> {
    let parts: Vec<_> = text.split(':').map(str::trim).collect();
    match parts[..] {
        [key] if Scenario::KEYS.contains(&key) => Ok(key.to_owned()),
        ["set" | "define" | "arg" | "pinned", _] => Ok(parts.join(":")),
        _ => Err(Diagnostic::error(format!("a student cannot be allowed to change `{text}`")).with_help(format!(
            "Name one of {}; or one entry, as in `define:TILE` or `arg:stride`.",
            Scenario::KEYS.join(", ")
        ))),
    }
}

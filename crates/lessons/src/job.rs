//! What a lesson needs simulated, and what comes of it. A job holds all that it needs, so any thread can do it.

use serde::{Deserialize, Serialize};
use warpscope_model::{Diagnostic, Scenario};

use crate::{Formula, Lesson, Task, Try};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    /// Gives [`Finding::Figures`].
    Measure { start: Scenario, tries: Vec<Try>, formulas: Vec<Formula> },
    /// Gives [`Finding::Grades`]. It fails only where the lesson itself is at fault.
    Judge { start: Scenario, task: Task, attempts: Vec<Scenario> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finding {
    Figures(Figures),
    /// One for each attempt.
    Grades(Vec<Grade>),
}

/// Each formula's text, and its value in words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Figures(pub Vec<(String, String)>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    pub model_version: String,
    /// In order: the rules, the run, the output, the goals and the hidden inputs. They end where one rules out the rest.
    pub checks: Vec<Check>,
    /// The goals' share of the points, or nothing if any other check fails.
    pub score: f64,
    pub points: f64,
    /// Of the exact run, if it ended.
    pub cycles: Option<f64>,
    /// The start's cycles over these.
    pub speedup: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Check {
    pub kind: CheckKind,
    pub passed: bool,
    /// What is asked, such as "Right output". Code stands in backticks, here and in the detail.
    pub name: String,
    /// What was found, in a sentence. It may be empty.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckKind {
    Rules,
    Run,
    Output,
    Goal,
    /// Its detail is not for the student's eyes.
    Hidden,
}

impl Figures {
    pub fn get(&self, formula: &Formula) -> Option<&str> {
        self.0.iter().find(|(text, _)| *text == formula.text).map(|(_, value)| value.as_str())
    }
}

impl Grade {
    pub fn passed(&self) -> bool {
        self.first_failure().is_none()
    }

    pub fn first_failure(&self) -> Option<&Check> {
        self.checks.iter().find(|check| !check.passed)
    }
}

impl std::fmt::Display for Check {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}{}", self.name, if self.detail.is_empty() { "" } else { ": " }, self.detail)
    }
}

impl Lesson {
    /// The job that finds the figures of its prose.
    pub fn measure(&self) -> Job {
        let mut formulas: Vec<Formula> = Vec::new();
        for formula in self.formulas() {
            formulas.extend((!formulas.contains(formula)).then(|| formula.clone()));
        }
        let is_named =
            |it: &&Try| formulas.iter().flat_map(Formula::terms).any(|term| term.run.as_ref() == Some(&it.id));
        Job::Measure {
            start: self.start.clone(),
            tries: self.tries.iter().filter(is_named).cloned().collect(),
            formulas,
        }
    }

    /// The job that grades these attempts, if it has a task.
    pub fn judge(&self, attempts: Vec<Scenario>) -> Option<Job> {
        Some(Job::Judge { start: self.start.clone(), task: self.task.clone()?, attempts })
    }

    /// The job that tries the task out for its author, whose grades go to [`Lesson::flaws`].
    pub fn rehearse(&self) -> Option<Job> {
        let solution = self.solution.as_ref().map(|solution| solution.scenario.clone());
        self.judge([self.start.clone()].into_iter().chain(solution).collect())
    }

    /// What the author should mend before students see it.
    pub fn flaws(&self, rehearsal: &[Grade]) -> Vec<Diagnostic> {
        let Some(task) = &self.task else { return Vec::new() };
        let too_easy = rehearsal.first().filter(|start| start.score > 0.0 || start.passed()).map(|_| {
            Diagnostic::error("the start already meets a goal")
                .with_help("Ask for more, or start from a slower kernel.")
        });
        let too_hard = rehearsal.get(1).and_then(Grade::first_failure);
        let too_hard = too_hard.map(|check| Diagnostic::error("the solution fails").with_help(check.to_string()));
        let unproven = self.solution.is_none().then(|| {
            Diagnostic::warning("nothing shows that the goal can be met").with_help("Add a `## Solution` section.")
        });
        let misleading = task.goals.first().is_some_and(|goal| !goal.asks_for_speed()).then(|| {
            Diagnostic::warning("the first goal does not ask for fewer cycles").with_help(
                "A kernel can raise its eligible warps or IPC by wasting time. Start with a goal on `speedup`.",
            )
        });
        [too_easy, too_hard, unproven, misleading].into_iter().flatten().collect()
    }
}

//! A class's grades as a table, CSV and JSON, and one student's as Gradescope reads them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use warpscope_model::Diagnostic;
use warpscope_report::format::Align::{Left, Right};
use warpscope_report::format::{csv_line, table};
use warpscope_report::words::{count, times};

use crate::{Check, CheckKind, Grade, Task};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gradebook(pub Vec<Row>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub file: String,
    pub student: String,
    pub grade: Grade,
}

impl Grade {
    /// Scores these checks. One that is no goal costs all the points.
    pub fn new(task: &Task, checks: Vec<Check>) -> Self {
        let is_valid = checks.iter().all(|check| check.passed || check.kind == CheckKind::Goal);
        let goals = checks.iter().filter(|check| is_valid && check.kind == CheckKind::Goal);
        let met = goals.take_while(|check| check.passed).count();
        let (points, model_version) = (task.points, env!("CARGO_PKG_VERSION").to_owned());
        let score = points * met as f64 / task.goals.len() as f64;
        Self { model_version, checks, score, points, cycles: None, speedup: None }
    }

    /// For a file that could not be read.
    pub fn unreadable(task: &Task, error: &Diagnostic) -> Self {
        let (name, detail) = ("A readable hand-in".to_owned(), format!("It cannot be read: {}.", error.message));
        Self::new(task, vec![Check { kind: CheckKind::Rules, passed: false, name, detail }])
    }

    /// A line for each check.
    pub fn text(&self) -> String {
        self.checks
            .iter()
            .map(|check| format!("  {}  {check}\n", if check.passed { "ok    " } else { "FAILED" }))
            .collect()
    }

    /// Gradescope's `results.json`. What a hidden input showed is kept for the staff.
    pub fn gradescope(&self) -> String {
        let test = |check: &Check| {
            json!({
                "name": check.name, "output": check.detail, "name_format": "text", "output_format": "text",
                "status": if check.passed { "passed" } else { "failed" },
                "visibility": if check.kind == CheckKind::Hidden { "hidden" } else { "visible" },
            })
        };
        let is_secret = self.checks.iter().any(|check| !check.passed && check.kind == CheckKind::Hidden);
        let secret = if is_secret { " The kernel fails on an input that you do not see." } else { "" };
        let cycles = self.cycles.filter(|_| self.passed());
        let results = json!({
            "score": self.score,
            "output": format!("Graded on the exact run of Warpscope {}.{secret}", self.model_version),
            "output_format": "text",
            "tests": self.checks.iter().map(test).collect::<Value>(),
            "leaderboard": cycles.iter().map(|it| json!({"name": "Cycles", "value": it, "order": "asc"})).collect::<Value>(),
        });
        format!("{results:#}\n")
    }
}

impl Row {
    /// The first check that fails, or nothing.
    pub fn problem(&self) -> String {
        let words = |check: &Check| match check.kind {
            CheckKind::Goal => format!("It misses the goal of {}. {}", check.name, check.detail),
            CheckKind::Hidden => format!("It fails on a hidden input. {}", check.detail),
            _ => check.detail.clone(),
        };
        self.grade.first_failure().map(words).unwrap_or_default()
    }
}

impl Gradebook {
    pub fn text(&self) -> String {
        let one_line = |text: &str| text.replace(char::is_control, " ");
        let rows = self.0.iter().map(|row @ Row { file, student, grade }| {
            let [cycles, speedup] = [grade.cycles.map(count), grade.speedup.map(times)].map(Option::unwrap_or_default);
            let result = if grade.passed() { "Passed".to_owned() } else { format!("Failed. {}", row.problem()) };
            let score = format!("{}/{}", rounded(grade.score), grade.points);
            [one_line(file), one_line(student), score, cycles, speedup, one_line(&result)]
        });
        let columns = [
            ("File", Left),
            ("Student", Left),
            ("Score", Right),
            ("Cycles", Right),
            ("Speedup", Right),
            ("Result", Left),
        ];
        table(columns, rows)
    }

    pub fn csv(&self) -> String {
        let header = ["file", "student", "passed", "score", "points", "cycles", "speedup", "problem", "model_version"];
        let number = |value: Option<f64>| value.map(|value| rounded(value).to_string()).unwrap_or_default();
        let line = |row @ Row { file, student, grade }: &Row| {
            let [score, points, cycles, speedup] =
                [Some(grade.score), Some(grade.points), grade.cycles, grade.speedup].map(number);
            let (passed, problem) = (grade.passed().to_string(), row.problem());
            csv_line([file, student, &passed, &score, &points, &cycles, &speedup, &problem, &grade.model_version])
        };
        [csv_line(header)].into_iter().chain(self.0.iter().map(line)).collect()
    }

    pub fn json(&self) -> String {
        let check = |it: &Check| json!({"kind": it.kind, "passed": it.passed, "name": it.name, "detail": it.detail});
        let row = |Row { file, student, grade }: &Row| {
            json!({
                "file": file, "student": student, "passed": grade.passed(), "score": grade.score, "points": grade.points,
                "cycles": grade.cycles, "speedup": grade.speedup, "model_version": grade.model_version,
                "checks": grade.checks.iter().map(check).collect::<Value>(),
            })
        };
        format!("{:#}\n", self.0.iter().map(row).collect::<Value>())
    }
}

fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

//! Grades attempts: first the lesson's own kernel runs on each input, and then each attempt does.

use std::sync::Arc;

use warpscope_lessons::{Check, CheckKind, Goal, Grade, Task, Term};
use warpscope_model::{Diagnostic, Failure, Report, Scenario, Severity};
use warpscope_report::words::count;
use warpscope_sim::Progress;

use super::figures::{evaluate, quantity};
use super::outputs::{self, Expected};
use super::{SLICE, Trial, rules, within};
use crate::{Simulation, check_names};

/// An attempt may take this many times the work of the lesson's own kernel, and a little more.
const WORK_FACTOR: u64 = 10;
const SPARE_SLICES: u64 = 64;
/// The lesson's own kernel must end within a minute or so.
const MAX_SLICES: u64 = 1 << 13;

#[derive(Clone)]
pub struct Judge {
    start: Scenario,
    task: Task,
    /// For the visible input, and then for each hidden one.
    references: Vec<Arc<Reference>>,
    attempts: Vec<Scenario>,
    trial: Option<Trial>,
    sheet: Sheet,
    pub grades: Vec<Grade>,
}

/// What the lesson's own kernel does on one input.
struct Reference {
    report: Report,
    outputs: Vec<Expected>,
    slices: u64,
    has_hazard: bool,
}

/// The marks of the attempt that is under way.
#[derive(Clone, Default)]
struct Sheet {
    /// The input that it is on.
    input: usize,
    checks: Vec<Check>,
    cycles: Option<f64>,
    speedup: Option<f64>,
}

impl Judge {
    pub fn new(start: Scenario, task: Task, attempts: Vec<Scenario>) -> Self {
        let (references, trial, sheet, grades) = Default::default();
        Self { start, task, references, attempts, trial, sheet, grades }
    }

    pub fn with_attempts(&self, attempts: Vec<Scenario>) -> Self {
        Self { references: self.references.clone(), ..Self::new(self.start.clone(), self.task.clone(), attempts) }
    }

    pub fn step(&mut self) -> Result<Progress, Failure> {
        let inputs = 1 + self.task.hidden.len();
        if self.references.len() < inputs {
            let name = match self.references.len() {
                0 => "the lesson's kernel".to_owned(),
                input => format!("hidden input {input}"),
            };
            self.step_reference().map_err(|failure| within(&name, failure))?;
        } else if self.grades.len() < self.attempts.len() {
            self.step_attempt()?;
        } else {
            return Ok(Progress::Done);
        }
        let runs = self.references.len() + self.grades.len() * inputs + self.sheet.input;
        let done = runs as f64 + self.trial.as_ref().map_or(0.0, |trial| trial.done);
        Ok(Progress::Running(done / (inputs * (1 + self.attempts.len())) as f64))
    }

    fn on_input(&self, scenario: &Scenario, input: usize) -> Result<Scenario, Diagnostic> {
        let exact = Scenario { exact: true, ..scenario.clone() };
        exact.with(input.checked_sub(1).map_or(&[], |hidden| &self.task.hidden[hidden]))
    }

    fn step_reference(&mut self) -> Result<(), Failure> {
        let mut trial = match self.trial.take() {
            Some(trial) => trial,
            None => {
                let scenario = self.on_input(&self.start.clone().with(&self.task.reference)?, self.references.len())?;
                let simulation = Simulation::start(&scenario)?;
                // A mistyped name would leave a hidden input the same as the visible one.
                check_names(&scenario, simulation.setup())?;
                Trial::new(simulation)
            }
        };
        if trial.step()? {
            let (report, outputs) = (trial.simulation.report(), outputs::expect(&self.task, &trial.simulation)?);
            self.task.goals.iter().try_for_each(|goal| check_goal(goal, &report, &report).map(drop))?;
            let has_hazard = trial.simulation.hazard().is_some();
            self.references.push(Arc::new(Reference { report, outputs, slices: trial.slices, has_hazard }));
        } else if trial.slices < MAX_SLICES {
            self.trial = Some(trial);
        } else {
            return Err(Diagnostic::error(too_long(MAX_SLICES)).with_help("Give the task a smaller launch.").into());
        }
        Ok(())
    }

    fn step_attempt(&mut self) -> Result<(), Diagnostic> {
        let reference = self.references[self.sheet.input].clone();
        let limit = WORK_FACTOR * reference.slices + SPARE_SLICES;
        let stepped = self.trial.take().map_or_else(|| self.begin(&reference), Ok).and_then(|mut trial| {
            let has_ended = trial.step().map_err(did_not_run)?;
            // Leaving a barrier out saves time, and may well give the right output in this one order of events.
            if let Some(hazard) = (has_ended && !reference.has_hazard).then(|| trial.simulation.hazard()).flatten() {
                return Err(did_not_run(Diagnostic { severity: Severity::Error, ..hazard }.into()));
            }
            let gave_up = || (CheckKind::Run, format!("It was stopped: {}.", too_long(limit)));
            (has_ended || trial.slices < limit).then_some((trial, has_ended)).ok_or_else(gave_up)
        });
        match stepped {
            Ok((trial, false)) => self.trial = Some(trial),
            Ok((trial, true)) => self.mark(&trial.simulation, &reference)?,
            Err((kind, detail)) => self.sheet.note(kind, Some(detail)),
        }
        let is_ruled_out = self.sheet.checks.iter().any(|check| !check.passed && check.kind != CheckKind::Goal);
        if is_ruled_out || self.sheet.input == self.references.len() {
            let Sheet { checks, cycles, speedup, .. } = std::mem::take(&mut self.sheet);
            self.grades.push(Grade { cycles, speedup, ..Grade::new(&self.task, checks) });
        }
        Ok(())
    }

    fn begin(&mut self, reference: &Reference) -> Result<Trial, (CheckKind, String)> {
        let (attempt, ours) = (&self.attempts[self.grades.len()], &reference.report.setup);
        let is_visible = self.sheet.input == 0;
        let obey =
            |problem: Option<String>| problem.filter(|_| is_visible).map_or(Ok(()), |it| Err((CheckKind::Rules, it)));
        obey(rules::check_settings(&self.task, &self.start, attempt))?;
        let attempt = self.on_input(attempt, self.sheet.input).map_err(|error| did_not_run(error.into()))?;
        let mut simulation = Simulation::start(&attempt).map_err(did_not_run)?;
        let filled = rules::fill_guesses(attempt.clone(), ours, simulation.setup());
        if filled != attempt {
            simulation = Simulation::start(&filled).map_err(did_not_run)?;
        }
        obey(rules::check_setup(&self.task, ours, simulation.setup()))?;
        if is_visible {
            self.sheet.note(CheckKind::Rules, None);
        }
        Ok(Trial::new(simulation))
    }

    fn mark(&mut self, finished: &Simulation, reference: &Reference) -> Result<(), Diagnostic> {
        let (sheet, wrong) = (&mut self.sheet, outputs::compare(&reference.outputs, finished));
        if sheet.input == 0 {
            let report = finished.report();
            sheet.note(CheckKind::Run, None);
            sheet.cycles = report.value("cycles");
            // The speed of a wrong kernel means nothing.
            if wrong.is_none() {
                sheet.speedup = Some(quantity(Term::SPEEDUP, &report, &reference.report)?.value);
            }
            let goals = self.task.goals.iter().filter(|_| wrong.is_none());
            let goals =
                goals.map(|goal| check_goal(goal, &report, &reference.report)).collect::<Result<Vec<_>, _>>()?;
            sheet.note(CheckKind::Output, wrong);
            sheet.checks.extend(goals);
        } else {
            sheet.note(CheckKind::Hidden, wrong);
        }
        sheet.input += 1;
        Ok(())
    }
}

impl Sheet {
    /// Whatever goes wrong on a hidden input is kept as that input's secret.
    fn note(&mut self, kind: CheckKind, problem: Option<String>) {
        let (kind, name) = match (self.input, kind) {
            (0, CheckKind::Rules) => (kind, "Keeps to the rules".to_owned()),
            (0, CheckKind::Run) => (kind, "Runs without a fault".to_owned()),
            (0, _) => (kind, "Right output".to_owned()),
            (input, _) => (CheckKind::Hidden, format!("Right output on hidden input {input}")),
        };
        self.checks.push(Check { kind, passed: problem.is_none(), name, detail: problem.unwrap_or_default() });
    }
}

fn check_goal(goal: &Goal, report: &Report, start: &Report) -> Result<Check, Diagnostic> {
    let found = evaluate(&goal.formula, |term| quantity(&term.metric, report, start))?;
    let passed = goal.is_met_by(found.value);
    // "At least 2: it is 2" would puzzle whoever has 1.97.
    let words =
        if !passed && (found.value - goal.limit).abs() < 0.05 { format!("{:.3}", found.value) } else { found.words };
    let name = format!("`{}` {} {}", goal.formula.text, goal.relation.words(), goal.limit);
    Ok(Check { kind: CheckKind::Goal, passed, name, detail: format!("It is {words}.") })
}

fn did_not_run(failure: Failure) -> (CheckKind, String) {
    (CheckKind::Run, format!("It fails: {}.", failure.to_string().lines().next().unwrap_or_default()))
}

fn too_long(slices: u64) -> String {
    format!("it has not ended after {} warp instructions", count((slices * SLICE) as f64))
}

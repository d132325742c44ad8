//! The values of the formulas in a lesson's prose and goals.

use warpscope_lessons::{Figures, Formula, Term, Try};
use warpscope_model::{Diagnostic, Failure, Report, SHORT_NAMES, Scenario, WarpState};
use warpscope_report::words::{duration, figure, percent, times};
use warpscope_sim::Progress;

use super::{Trial, within};
use crate::Simulation;

#[derive(Clone)]
pub struct Measuring {
    /// The lesson's own run comes first, without an id.
    runs: Vec<Try>,
    formulas: Vec<Formula>,
    reports: Vec<Report>,
    trial: Option<Trial>,
    pub figures: Figures,
}

impl Measuring {
    pub fn new(start: Scenario, tries: Vec<Try>, formulas: Vec<Formula>) -> Self {
        let start = Try { id: String::new(), title: String::new(), scenario: start };
        let runs = [start].into_iter().chain(tries).collect();
        Self { runs, formulas, reports: Vec::new(), trial: None, figures: Figures::default() }
    }

    pub fn step(&mut self) -> Result<Progress, Failure> {
        let Some(Try { id, scenario, .. }) = self.runs.get(self.reports.len()) else {
            let words = |formula: &Formula| Ok((formula.text.clone(), self.evaluate(formula)?.words));
            self.figures = Figures(self.formulas.iter().map(words).collect::<Result<_, Diagnostic>>()?);
            return Ok(Progress::Done);
        };
        let name = if id.is_empty() { "the lesson's kernel".to_owned() } else { format!("the try `{id}`") };
        let mut trial = match self.trial.take() {
            Some(trial) => trial,
            None => Trial::new(Simulation::start(scenario).map_err(|failure| within(&name, failure))?),
        };
        let done = (self.reports.len() as f64 + trial.done) / self.runs.len() as f64;
        if trial.step().map_err(|failure| within(&name, failure))? {
            self.reports.push(trial.simulation.report());
        } else {
            self.trial = Some(trial);
        }
        Ok(Progress::Running(done))
    }

    fn evaluate(&self, formula: &Formula) -> Result<Quantity, Diagnostic> {
        evaluate(formula, |term| {
            let id = term.run.as_deref().unwrap_or_default();
            let at = self.runs.iter().position(|run| run.id == id);
            let at = at.ok_or_else(|| Diagnostic::error(format!("the lesson has no try `{id}`")))?;
            quantity(&term.metric, &self.reports[at], &self.reports[0])
        })
    }
}

pub struct Quantity {
    pub value: f64,
    pub words: String,
}

pub fn evaluate(
    formula: &Formula,
    term: impl Fn(&Term) -> Result<Quantity, Diagnostic>,
) -> Result<Quantity, Diagnostic> {
    let quantity = term(&formula.term)?;
    let Some(over) = &formula.over else { return Ok(quantity) };
    // Like the profiler, a ratio over nothing is zero.
    let value = Some(quantity.value / term(over)?.value).filter(|ratio| ratio.is_finite()).unwrap_or(0.0);
    Ok(Quantity { value, words: times(value) })
}

/// A metric, a warp state's share in percent (`stall.barrier`), or the speedup over `start`.
pub fn quantity(name: &str, report: &Report, start: &Report) -> Result<Quantity, Diagnostic> {
    let state = WarpState::ALL.iter().find(|state| name.strip_prefix("stall.") == Some(state.name()));
    if let Some(&state) = state {
        let share = report.states.iter().find(|figures| figures.state == state).map_or(0.0, |figures| figures.share);
        return Ok(Quantity { value: 100.0 * share, words: percent(share) });
    }
    if name == Term::SPEEDUP {
        let value = quantity("duration", start, start)?.value / quantity("duration", report, start)?.value;
        return Ok(Quantity { value, words: times(value) });
    }
    let metric = report.metric(name).ok_or_else(|| {
        let short: Vec<_> = SHORT_NAMES.iter().map(|(short, _)| *short).collect();
        Diagnostic::error(format!("there is no metric `{name}`")).with_help(format!(
            "Use a name of Nsight Compute or nvprof, a state such as stall.barrier, or one of speedup, {}.",
            short.join(", ")
        ))
    })?;
    let words = match metric.shown_unit.as_str() {
        "%" => percent(metric.value / 100.0),
        "ns" | "us" | "ms" | "s" => duration(metric.value),
        unit if unit.contains("byte") || unit.ends_with("hz") => format!("{} {unit}", metric.shown),
        _ => figure(metric.value),
    };
    Ok(Quantity { value: metric.value, words })
}

//! The little language of figures (`cycles / wide:cycles`) and goals (`speedup >= 2`).

use serde::{Deserialize, Serialize};
use warpscope_model::Diagnostic;

/// A metric of one run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    /// The `id` of a try. Without one it is the lesson's own run, or in a goal the student's.
    pub run: Option<String>,
    pub metric: String,
}

/// A term, or the ratio of two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Formula {
    /// As written.
    pub text: String,
    pub term: Term,
    pub over: Option<Term>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Goal {
    /// As written.
    pub text: String,
    pub formula: Formula,
    pub relation: Relation,
    pub limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Relation {
    AtMost,
    AtLeast,
    Under,
    Over,
}

impl Term {
    /// The start's cycles over the run's own.
    pub const SPEEDUP: &str = "speedup";

    fn parse(text: &str) -> Option<Self> {
        let (run, metric) = text.split_once(':').map_or((None, text), |(run, metric)| (Some(run.trim()), metric));
        let term = Self { run: run.map(str::to_owned), metric: metric.trim().to_owned() };
        (run.is_none_or(is_name) && is_name(&term.metric)).then_some(term)
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim().to_owned();
        match text.split('/').map(Term::parse).collect::<Option<Vec<_>>>().as_deref() {
            Some([term]) => Ok(Self { text, term: term.clone(), over: None }),
            Some([term, over]) => Ok(Self { text, term: term.clone(), over: Some(over.clone()) }),
            _ => Err(Diagnostic::error(format!("`{text}` is not a figure"))
                .with_help("Name a metric (`cycles`), one of a try (`wide:cycles`), or a ratio of two (`a / b`).")),
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        [&self.term].into_iter().chain(&self.over)
    }
}

impl Goal {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        use Relation::*;
        let signs = [("<=", AtMost), (">=", AtLeast), ("≤", AtMost), ("≥", AtLeast), ("<", Under), (">", Over)];
        let parts = signs.into_iter().find_map(|(sign, relation)| Some((text.split_once(sign)?, relation)));
        let goal = parts.and_then(|((formula, limit), relation)| {
            let formula = Formula::parse(formula).ok().filter(|it| it.terms().all(|term| term.run.is_none()))?;
            let limit = limit.trim().trim_end_matches('%').parse().ok().filter(|limit: &f64| limit.is_finite())?;
            Some(Self { text: text.trim().to_owned(), formula, relation, limit })
        });
        goal.ok_or_else(|| {
            Diagnostic::error(format!("`{text}` is not a goal"))
                .with_help("Compare a metric with a plain number, as in `speedup >= 2` or `cycles <= 12000`.")
        })
    }

    pub fn is_met_by(&self, value: f64) -> bool {
        match self.relation {
            Relation::AtMost => value <= self.limit,
            Relation::AtLeast => value >= self.limit,
            Relation::Under => value < self.limit,
            Relation::Over => value > self.limit,
        }
    }

    /// Whether it asks for less time, which is the only thing that makes a kernel better in itself.
    pub fn asks_for_speed(&self) -> bool {
        let wants_more = matches!(self.relation, Relation::AtLeast | Relation::Over);
        match self.formula.term.metric.as_str() {
            Term::SPEEDUP => wants_more,
            "cycles" | "duration" | "gpc__cycles_elapsed.max" | "gpu__time_duration.sum" => !wants_more,
            _ => false,
        }
    }
}

impl Relation {
    pub fn words(self) -> &'static str {
        match self {
            Self::AtMost => "at most",
            Self::AtLeast => "at least",
            Self::Under => "under",
            Self::Over => "over",
        }
    }
}

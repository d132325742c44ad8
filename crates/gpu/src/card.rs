use std::fmt;

use strum::EnumCount;

use crate::catalogue::{CARDS, Entry};
use crate::{Capability, Figure, Range, Source, Validation};

/// A GPU: a compute capability and a value for every [`Figure`], each with its [`Source`].
#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub id: &'static str,
    pub name: &'static str,
    pub capability: Capability,
    pub validation: Validation,
    figures: [(f64, Source); Figure::COUNT],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CardError {
    UnknownCard(String),
    UnknownFigure(String),
    BadValue(Figure, String),
}

impl Card {
    pub fn all() -> impl Iterator<Item = Self> {
        CARDS.iter().map(Self::from_entry)
    }

    /// The card with this id, or the first one with a capability such as `sm_86`.
    pub fn find(id: &str) -> Result<Self, CardError> {
        let wanted = id.trim().to_ascii_lowercase();
        let capability = Capability::parse(&wanted);
        let entry = CARDS.iter().find(|entry| entry.id == wanted || Some(entry.capability) == capability);
        entry.map(Self::from_entry).ok_or_else(|| CardError::UnknownCard(id.to_owned()))
    }

    fn from_entry(entry: &Entry) -> Self {
        let mut figures = [(f64::NAN, Source::Estimated); Figure::COUNT];
        entry.figures.apply(&mut |figure, value, source| figures[figure as usize] = (value, source));
        Self {
            id: entry.id,
            name: entry.name,
            capability: entry.capability,
            validation: Validation::of(entry.id),
            figures,
        }
    }

    #[inline]
    pub fn value(&self, figure: Figure) -> f64 {
        self.figures[figure as usize].0
    }

    /// The value as [`Card::set`] would read it.
    pub fn text(&self, figure: Figure) -> String {
        match figure.range() {
            Range::Choice(names) => names[self.value(figure) as usize].to_owned(),
            _ => self.value(figure).to_string(),
        }
    }

    pub fn source(&self, figure: Figure) -> Source {
        self.figures[figure as usize].1
    }

    /// Overrides one figure, as `--set KEY=VALUE` does.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), CardError> {
        let figure = Figure::from_key(key.trim()).ok_or_else(|| CardError::UnknownFigure(key.to_owned()))?;
        let text = text.trim();
        let value = match figure.range() {
            Range::Whole(least, most) => text.parse().ok().filter(|n| (least..=most).contains(n)).map(f64::from),
            Range::Real(least, most) => text.parse().ok().filter(|n| (least..=most).contains(n)),
            Range::Choice(names) => names.iter().position(|name| *name == text).map(|index| index as f64),
        };
        let value = value.ok_or_else(|| CardError::BadValue(figure, text.to_owned()))?;
        if value != self.value(figure) {
            if figure == Figure::clock_mhz {
                self.follow_clock(value / self.clock_mhz());
            }
            self.figures[figure as usize] = (value, Source::Changed);
        }
        Ok(())
    }

    /// L2 keeps step with the SMs, and DRAM keeps its own time. Figures that were set stay as they were set.
    fn follow_clock(&mut self, ratio: f64) {
        let on_chip = f64::from(self.l2_latency() + self.l2_far_latency() / 2).min(self.dram_latency().into());
        let dram_latency = on_chip + (f64::from(self.dram_latency()) - on_chip) * ratio;
        for (figure, value) in [(Figure::l2_gbps, self.l2_gbps() * ratio), (Figure::dram_latency, dram_latency)] {
            if self.source(figure) != Source::Changed {
                self.figures[figure as usize].0 = value.round().max(1.0);
            }
        }
    }

    /// The figures that [`Card::set`] has changed.
    pub fn changes(&self) -> impl Iterator<Item = Figure> {
        Figure::ALL.iter().copied().filter(|&figure| self.source(figure) == Source::Changed)
    }

    pub fn slots_per_scheduler(&self) -> u32 {
        self.warp_slots().div_ceil(self.schedulers())
    }

    /// Instructions per cycle that an SM can sustain.
    pub fn peak_ipc(&self) -> f64 {
        f64::from(self.schedulers()) * if self.dual_issue() { self.issue_rate() } else { 1.0 }
    }

    pub fn cycles_from_ns(&self, ns: f64) -> f64 {
        ns * self.clock_mhz() / 1000.0
    }

    pub fn bytes_per_cycle(&self, gbps: f64) -> f64 {
        gbps * 1000.0 / self.clock_mhz()
    }
}

impl fmt::Display for CardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownCard(id) => {
                let ids: Vec<_> = CARDS.iter().map(|entry| entry.id).collect();
                write!(f, "there is no GPU `{id}`; choose one of {}, or a capability such as sm_86", ids.join(", "))
            }
            Self::UnknownFigure(key) => {
                let keys: Vec<_> = Figure::ALL.iter().map(|figure| figure.key()).collect();
                write!(f, "a card has no figure `{key}`; its figures are {}", keys.join(", "))
            }
            Self::BadValue(figure, text) => {
                write!(f, "`{}` cannot be `{text}`; it takes ", figure.key())?;
                match figure.range() {
                    Range::Whole(least, most) => write!(f, "a whole number from {least} to {most}"),
                    Range::Real(least, most) => write!(f, "a number from {least} to {most}"),
                    Range::Choice(names) => write!(f, "one of {}", names.join(", ")),
                }
            }
        }
    }
}

impl std::error::Error for CardError {}

use serde::{Deserialize, Serialize};

use crate::measured::MEASURED;

/// How far a card's results have been checked against hardware.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Validation {
    /// Against this project's own recordings, of kernels that the model was not tuned on.
    Recorded(CycleError),
    /// Against profiler reports that others published, of this card or one with the same SM.
    Published(CycleError),
    Estimated,
    /// No such card exists.
    Imaginary,
}

/// The mean error in cycles of some launches, simulated from their source.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CycleError {
    pub percent: f64,
    pub launches: u32,
}

impl Validation {
    pub(crate) fn of(id: &str) -> Self {
        let unchecked = if id == "textbook" { Self::Imaginary } else { Self::Estimated };
        MEASURED.iter().find(|(card, _)| *card == id).map_or(unchecked, |&(_, validation)| validation)
    }
}

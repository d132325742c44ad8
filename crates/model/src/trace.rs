//! One SM over time. Cycle 0 is the start of the launch's first block.

use enum_map::EnumMap;
use serde::{Deserialize, Serialize};

use crate::WarpState;

/// A stretch of a run to look at more closely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    /// One of the timed SMs, counted from 0.
    pub sm: u32,
    pub start: u64,
    pub end: u64,
}

/// A scheduler's warps, added up over the cycles of a bucket.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    pub active: u64,
    pub eligible: u64,
    pub issued: u64,
}

/// A window cut into at most [`Series::MAX_BUCKETS`] buckets; the last may be short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Series {
    pub window: Window,
    pub bucket_cycles: u64,
    /// The buckets of each scheduler.
    pub schedulers: Vec<Vec<Activity>>,
}

impl Series {
    pub const MAX_BUCKETS: usize = 512;
}

/// What each warp slot of one SM did during a window, in at most [`Timeline::MAX_CELLS`] cells of equal length.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timeline {
    pub window: Window,
    pub cell_cycles: u64,
    /// One for each slot that is used during the window, by scheduler and then by slot.
    pub rows: Vec<Row>,
}

impl Timeline {
    pub const MAX_CELLS: u64 = 2048;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub slot: u32,
    pub scheduler: u32,
    pub cells: Cells,
    /// The cycles of the window in each state, exactly.
    pub cycles: EnumMap<WarpState, u64>,
    /// The warps that had the slot, cut to the window. At most one starts in each cell.
    pub tenures: Vec<Tenure>,
    /// Only where a cell is one cycle. The two of a pair have the same cycle.
    pub issues: Vec<Issue>,
}

/// For each cell, the state that took most of its cycles; `None` where the slot was empty throughout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells(#[serde(with = "serde_bytes")] Vec<u8>);

impl Cells {
    pub fn push(&mut self, state: Option<WarpState>) {
        self.0.push(state.map_or(u8::MAX, |state| state as u8));
    }

    /// Each cell's index in [`WarpState::ALL`], or a larger number for an empty slot.
    pub fn indexes(&self) -> &[u8] {
        &self.0
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<WarpState>> + Clone {
        self.0.iter().map(|&state| WarpState::ALL.get(usize::from(state)).copied())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tenure {
    pub warp: WarpName,
    pub start: u64,
    pub end: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WarpName {
    /// The block's number in the grid, with x counted first.
    pub block: u64,
    /// Its number within the block.
    pub index: u32,
    pub slot: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Issue {
    pub cycle: u64,
    /// An index into the report's instructions.
    pub instruction: u32,
    /// The lanes on the path.
    pub lanes: u32,
}

/// The blocks of one timed SM, over the whole run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SmBlocks {
    /// How many of the card's SMs it stands for.
    pub stands_for: f64,
    pub stays: Vec<Stay>,
}

/// A block on an SM; in a long run, several that followed each other in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stay {
    /// Which of the SM's places for a block it had, counted from 0.
    pub place: u32,
    pub first_block: u64,
    pub blocks: u64,
    pub start: u64,
    pub end: u64,
}

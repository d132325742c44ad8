//! One SM over time. Cycle 0 is the start of the launch's first block.

use serde::{Deserialize, Serialize};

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

//! One warp's access to memory.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Space {
    #[default]
    Global,
    Shared,
    Local,
    Constant,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    #[default]
    Load,
    Store,
    Atomic,
}

/// What answered the slowest part of an access, from near to far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Level {
    Shared,
    Constant,
    L1,
    L2,
    /// It missed, but an earlier access had already asked for the same sectors.
    UnderWay,
    Dram,
    /// Pinned memory, over PCIe.
    Host,
}

/// Where the lanes of one execution of an instruction went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccessSample {
    pub instruction: u32,
    pub block: u64,
    pub warp: u32,
    pub space: Space,
    pub direction: Direction,
    /// For each lane.
    pub bytes: u32,
    /// Those that take part.
    pub lanes: Vec<LaneAccess>,
    /// Sectors; or passes, for shared and constant memory. And the fewest that could have moved the same bytes.
    pub transactions: u32,
    pub ideal_transactions: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaneAccess {
    pub lane: u32,
    /// Such that its sector is this over 32, and its bank this over 4, modulo 32. For local memory it is the place in
    /// the warp's stack, where the lanes' words are interleaved.
    pub address: u64,
    /// The array and the index in it, where they are known.
    pub element: Option<(String, i64)>,
}

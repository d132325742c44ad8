//! GPU cards as data, each figure with its source, and their occupancy.

mod capability;
mod card;
mod catalogue;
mod figure;
mod measured;
mod occupancy;
mod source;
mod validation;

pub use capability::Capability;
pub use card::{Card, CardError};
pub use figure::{Cache, Figure, Policy, Range};
pub use occupancy::{Limit, Occupancy, Usage};
pub use source::Source;
pub use validation::{CycleError, Validation};

/// Threads in a warp.
pub const WARP_SIZE: u32 = 32;
/// The most threads that a block may have, on every card.
pub const MAX_BLOCK_THREADS: u32 = 1024;
/// The most registers that a thread may have, on every card.
pub const MAX_THREAD_REGISTERS: u32 = 255;

//! Time: schedulers, pipes, queues and caches. It reads only the effects of execution, never a value.

mod banks;
mod cache;
mod cause;
mod coalescer;
mod dispatch;
mod fetch;
mod flow;
mod issue;
mod lsu;
mod machine;
mod memory;
mod model;
mod queued;
mod recorder;
mod rivals;
mod scheduler;
mod server;
mod slot;
mod sm;
mod state;
mod stays;
mod table;
mod tally;
mod tracer;
mod waits;
mod wheel;

pub use banks::transactions;
pub use machine::{Machine, Schedule, TimedSm};
pub use memory::effective_l2_bytes;
pub use model::Model;
pub use tally::Tally;

/// A cycle of the SM clock, counted from the start of the first block.
pub type Cycle = u64;

/// A set of an SM's warp slots.
type Slots = u64;
const SLOTS: usize = Slots::BITS as usize;

/// Well-mixed bits, for what the hardware decides by a hash of an address.
#[inline(always)]
pub fn scramble(value: u64) -> u64 {
    let mixed = (value ^ value >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The high bits as a number from 0 up to 1.
#[inline(always)]
pub fn fraction(bits: u64) -> f64 {
    f64::from((bits >> 32) as u32) / 4_294_967_296.0
}

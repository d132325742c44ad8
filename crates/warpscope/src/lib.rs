//! Simulates how a GPU schedules the warps of a CUDA kernel, and reports what Nsight Compute would.
//!
//! [`run`] does it in one call. A [`Simulation`] runs in slices, so that a caller can show progress or give up, and a
//! [`Session`] drives one by messages, as the page's worker does. Nothing here does I/O or reads a clock: the same
//! [`Scenario`] gives the same [`Report`], bit for bit, on every platform.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

mod arguments;
mod c_types;
mod expression;
mod guess;
mod jobs;
mod load;
mod prepare;
mod recent;
mod session;
mod simulation;
mod targets;

pub use jobs::Worker;
pub use load::can_load;
pub use prepare::check_names;
pub use session::Session;
pub use simulation::{Simulation, run};
pub use warpscope_examples as examples;
pub use warpscope_gpu as gpu;
pub use warpscope_lessons as lessons;
pub use warpscope_model::*;
pub use warpscope_report::{format, validation, words};
pub use warpscope_sim::{Progress, Replay};

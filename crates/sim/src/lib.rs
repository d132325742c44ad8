//! Runs a SASS program on a model of a GPU, cycle by cycle.

mod computed;
mod execute;
mod launch;
mod limits;
mod plan;
mod run;
mod sharing;
mod summary;
mod survey;
mod timing;
mod walk;

pub use computed::Computed;
pub use launch::{Argument, Buffer, Contents, Launch};
pub use plan::Plan;
pub use run::{Progress, Replay, Run};

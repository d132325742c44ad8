//! Runs a SASS program on a model of a GPU, cycle by cycle.

mod computed;
mod execute;
mod footprint;
mod inspect;
mod launch;
mod limits;
mod plan;
mod replay;
mod run;
mod sample;
mod sharing;
mod summary;
mod survey;
mod timing;
mod walk;

pub use computed::Computed;
pub use execute::MAX_BUFFER_BYTES;
pub use launch::{Argument, Buffer, Contents, Launch};
pub use plan::Plan;
pub use replay::Replay;
pub use run::{Progress, Run};

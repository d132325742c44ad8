//! The data that Warpscope's parts exchange. Nothing here compiles, simulates or does I/O.

mod counters;
mod diagnostic;
mod dim3;
mod outcome;
mod scalar;
mod state;
mod trace;

pub use counters::{Counters, InstructionCounters, MemoryCounters, Pipe, SchedulerCounters};
pub use diagnostic::{Diagnostic, Fix, Severity, Span};
pub use dim3::Dim3;
pub use outcome::{BufferSummary, Coverage, ListedInstruction, Outcome};
pub use scalar::Scalar;
pub use state::WarpState;
pub use trace::{Activity, Series, Window};

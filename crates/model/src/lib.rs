//! The data that Warpscope's parts exchange. Nothing here compiles, simulates or does I/O.

mod access;
mod assignment;
mod counters;
mod diagnostic;
mod dim3;
mod file;
mod link;
mod message;
mod outcome;
mod report;
mod scalar;
mod scenario;
mod setup;
mod snapshot;
mod sort;
mod state;
mod sweep;
mod table;
mod text;
mod trace;

pub use access::{AccessSample, Direction, LaneAccess, Level, Space};
pub use assignment::Assignment;
pub use counters::{Counters, InstructionCounters, MemoryCounters, Pipe, SchedulerCounters};
pub use diagnostic::{Diagnostic, Fix, Severity, Span};
pub use dim3::Dim3;
pub use file::ScenarioFile;
pub use link::{FRAME_HEIGHT, Link, MAX_LINK_BYTES, SAFE_LINK_LENGTH};
pub use message::{Answer, Message, Question, Reply, Request};
pub use outcome::{BufferSummary, Coverage, ListedInstruction, Outcome};
pub use report::{
    Advice, AdviceKind, Bound, Cost, ElapsedCycles, InstructionFigures, LineFigures, Metric, Note, Report, SHORT_NAMES,
    SchedulerFigures, Section, SectionId, Speedup, StateFigures, Topic, Verdict,
};
pub use scalar::Scalar;
pub use scenario::{DEFAULT_GPU, Grid, Scenario};
pub use setup::{Failure, Gpu, Input, InputKind, Origin, Setup};
pub use snapshot::{Cause, Gate, GateNow, Need, Preference, Produced, SchedulerNow, Snapshot, WarpNow};
pub use sort::sort_by_rank;
pub use state::WarpState;
pub use sweep::{Axis, Measured, Point, points};
pub use table::{Settings, Table};
pub use text::{inside_fence, with_line_feeds};
pub use trace::{Activity, Cells, Issue, Row, Series, SmBlocks, Stay, Tenure, Timeline, WarpName, Window};

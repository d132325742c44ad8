//! One SM in one cycle, with the cause of every wait. An `until` is the first cycle in which a wait is over.

use serde::{Deserialize, Serialize};
use warpscope_gpu::Figure;

use crate::{Issue, Level, WarpName, WarpState};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub sm: u32,
    pub cycle: u64,
    pub schedulers: Vec<SchedulerNow>,
    /// The loads and atomics that issued earlier and whose results have not come back, oldest first.
    pub in_flight: Vec<Produced>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SchedulerNow {
    /// All its slots, in order.
    pub slots: Vec<Option<WarpNow>>,
    /// The pipes and queues that the program uses.
    pub gates: Vec<GateNow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WarpNow {
    pub name: WarpName,
    /// The one that it issues next, or the exit that it has issued.
    pub instruction: u32,
    pub lanes: u32,
    pub state: WarpState,
    pub cause: Cause,
    /// The card's figure behind the delay or the choice.
    pub figure: Option<Figure>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// Selected, out of `eligible` warps. If `paired`, the instruction after goes with it.
    Issues { eligible: u32, paired: bool },
    /// Not Selected.
    PassedOver { winner: WarpName, because: Preference },
    /// Wait: the stall count of its last instruction. It `needs` nothing where the count only paces the issue.
    StallCount { last: Issue, needs: Option<Need>, until: u64 },
    /// Long or Short Scoreboard. `register` is `None` where the producer only shares its scoreboard with the true one.
    Scoreboard { producer: Produced, register: Option<String> },
    /// One of the throttles.
    Gate { gate: Gate, until: u64 },
    /// Barrier. When none is `missing` any more, it opens at `until`.
    Barrier { missing: Vec<WarpName>, until: Option<u64> },
    /// Membar, Branch Resolving or Drain: its last instruction, a fence, a branch or the exit, is not done.
    Finishing { last: Issue, until: u64 },
    /// No Instruction. There is no `last` for a warp that has just started.
    Fetch { last: Option<Issue>, until: u64 },
    /// IMC Miss.
    Constant { until: u64 },
    /// Dispatch Stall: the scheduler is still busy with what it issued last.
    Dispatch { by: WarpName, issue: Issue, until: u64 },
    /// Allocation Stall: these warps have all the seats among which the scheduler chooses.
    Seat { seated: Vec<WarpName> },
}

/// Why a scheduler chose another eligible warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preference {
    /// The other issued last, and did not yield.
    Greedy,
    OlderBlock,
    /// The other is of the same block, and has not issued for longer.
    WaitedLonger,
    Older,
    Younger,
    NextInTurn,
}

/// A register that an instruction reads, and the one of fixed latency that wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Need {
    pub register: String,
    pub producer: Issue,
}

/// An instruction of variable latency, on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Produced {
    pub warp: WarpName,
    pub issue: Issue,
    pub until: u64,
    /// Whether what ends at `until` is the reading of its sources, which may then be overwritten, and not its result.
    pub reads_sources: bool,
    /// `None` for an instruction that touches no memory.
    pub level: Option<Level>,
}

/// What must have room for an instruction to issue: one of its scheduler's pipes, or a queue.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Gate {
    /// Nothing.
    #[default]
    Open,
    Alu,
    Fma,
    /// The half of a doubled FMA pipe that can also multiply integers.
    FmaHeavy,
    Fp16,
    Fp64,
    Uniform,
    /// This and the rest are queues: for special functions, constant loads, shared memory and the like, global and
    /// local memory, and the one FP64 unit of an SM that has no more.
    Xu,
    Adu,
    Mio,
    Lg,
    Tex,
}

impl Gate {
    /// Room for them all, as a power of two, so that an index needs no check.
    pub const COUNT: usize = 16;

    #[inline]
    pub fn is_queue(self) -> bool {
        self >= Self::Xu
    }

    /// The state of a warp that finds it closed.
    #[inline]
    pub fn stall(self) -> WarpState {
        match self {
            Self::Xu | Self::Adu | Self::Mio => WarpState::MioThrottle,
            Self::Lg => WarpState::LgThrottle,
            Self::Tex => WarpState::TexThrottle,
            _ => WarpState::MathPipeThrottle,
        }
    }
}

/// A pipe holds one instruction while it cannot take the next; a queue holds up to its depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GateNow {
    pub gate: Gate,
    pub holds: u32,
    pub depth: u32,
}

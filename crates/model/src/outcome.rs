use serde::{Deserialize, Serialize};

use crate::{Counters, Diagnostic, Series, Span};

/// Everything that the simulator knows at the end of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub counters: Counters,
    pub coverage: Coverage,
    /// The first timed SM, from its first cycle to its last.
    pub overview: Series,
    /// What `printf` wrote, in the blocks that ran.
    pub printed: String,
    pub warnings: Vec<Diagnostic>,
}

/// How much of the launch was timed. Counters are scaled up from that to the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    pub blocks: u64,
    pub timed_blocks: u64,
    pub timed_sms: u32,
    /// Blocks that the SM of the overview has in the whole launch, and those of them that were timed.
    pub overview_blocks: u64,
    pub overview_timed_blocks: u64,
    /// A sampled block read what another block writes, so only the exact run is sure to take the same paths.
    pub blocks_communicate: bool,
}

impl Coverage {
    pub fn is_whole(&self) -> bool {
        self.timed_blocks == self.blocks
    }
}

/// A buffer after the launch, over its scalars.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferSummary {
    pub first: Vec<f64>,
    pub sum: f64,
    /// The root of the sum of squares.
    pub norm: f64,
    /// Σ x\[i\] · (rand(~i) − 0.5), which depends on positions.
    pub checksum: f64,
}

/// An instruction as the report and the page show it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedInstruction {
    pub address: u32,
    /// Without modifiers, such as `LDG`.
    pub opcode: String,
    /// The whole instruction, as `cuobjdump` prints it.
    pub text: String,
    /// The control bits in words.
    pub control: String,
    pub span: Option<Span>,
}

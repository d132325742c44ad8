//! Control bits: setting them, and proving that they cover every hazard.

mod code;
mod hazards;
mod scoreboards;
mod stalls;
mod verify;

use std::fmt;

use warpscope_gpu::Card;

use crate::{Class, Instruction, Opcode};
use code::Code;
pub use hazards::{Hazards, Unit};
pub use verify::verify_control;

/// Sets the control bits and reuse flags of instructions that have their addresses, as nvcc would.
pub fn set_control(instructions: &mut [Instruction], card: &Card) {
    let (code, hazards) = (Code::new(instructions), Hazards::new(card));
    let mut controls = vec![Control::default(); instructions.len()];
    scoreboards::set(&code, &hazards, &mut controls);
    stalls::set(&code, &hazards, &mut controls);
    for (instruction, control) in instructions.iter_mut().zip(controls) {
        instruction.control = control;
    }
    stalls::mark_reuse(&code, &hazards, instructions);
}

/// Sets them as `nvcc -G` does: each instruction waits for all before it, and then for as long as it can.
pub fn set_debug_control(instructions: &mut [Instruction], card: &Card) {
    let hazards = Hazards::new(card);
    for instruction in instructions {
        let queued = !hazards.timing(instruction.class()).fixed && instruction.class() != Class::Fence;
        instruction.control = Control {
            stall: if matches!(instruction.opcode, Opcode::MEMBAR | Opcode::ERRBAR) { 0 } else { Control::MAX_STALL },
            yields: true,
            write_scoreboard: (queued && instruction.writes().next().is_some()).then_some(0),
            read_scoreboard: queued.then_some(1),
            wait_mask: 0b11,
        };
    }
}

/// The bits with which the compiler tells the scheduler about hazards; hardware checks none itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Control {
    /// The warp's next instruction issues at least this many cycles later. 0 asks for dual issue.
    pub stall: u8,
    /// Whether the scheduler should turn to another warp.
    pub yields: bool,
    /// The scoreboard that is held until the result is written.
    pub write_scoreboard: Option<u8>,
    /// The scoreboard that is held until the sources have been read.
    pub read_scoreboard: Option<u8>,
    /// Bit n: do not issue until scoreboard n is free.
    pub wait_mask: u8,
}

impl Control {
    pub const SCOREBOARDS: usize = 6;
    pub const MAX_STALL: u8 = 15;

    /// From the second 64-bit word of an instruction for sm_70 or later.
    pub fn from_encoding(word: u64) -> Self {
        let field = |offset: u32, bits: u32| (word >> (41 + offset) & ((1 << bits) - 1)) as u8;
        let scoreboard = |offset| Some(field(offset, 3)).filter(|&index| usize::from(index) < Self::SCOREBOARDS);
        Self {
            stall: field(0, 4),
            yields: field(4, 1) == 0,
            write_scoreboard: scoreboard(5),
            read_scoreboard: scoreboard(8),
            wait_mask: field(11, 6),
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for index in (0..Self::SCOREBOARDS).filter(|index| self.wait_mask >> index & 1 == 1) {
            write!(f, "await SB{index}, ")?;
        }
        if let Some(index) = self.write_scoreboard {
            write!(f, "result SB{index}, ")?;
        }
        if let Some(index) = self.read_scoreboard {
            write!(f, "sources SB{index}, ")?;
        }
        write!(f, "stall {}{}", self.stall, if self.yields { ", yield" } else { "" })
    }
}

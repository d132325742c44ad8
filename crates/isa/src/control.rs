use std::fmt;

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

use std::fmt;

use serde::{Deserialize, Serialize};

/// A compute capability, written as in `sm_86`. It decides the instruction set; timing is the card's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Capability(pub u32);

impl Capability {
    pub const MAXWELL: Self = Self(50);
    pub const PASCAL: Self = Self(60);
    pub const VOLTA: Self = Self(70);
    pub const TURING: Self = Self(75);
    pub const AMPERE: Self = Self(80);
    pub const HOPPER: Self = Self(90);
    pub const BLACKWELL: Self = Self(100);

    /// Reads `sm_86`, `sm_90a` or `8.6`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = match text.strip_prefix("sm_") {
            Some(digits) => digits.trim_end_matches(['a', 'f']).to_owned(),
            None => text.split_once('.').map(|(major, minor)| format!("{major}{minor}"))?,
        };
        digits.parse().ok().map(Self)
    }

    pub fn generation(self) -> &'static str {
        match self.0 {
            ..50 => "Kepler",
            50..60 => "Maxwell",
            60..70 => "Pascal",
            70..75 => "Volta",
            75..80 => "Turing",
            80..89 => "Ampere",
            89 => "Ada",
            90..100 => "Hopper",
            _ => "Blackwell",
        }
    }

    /// Whether the paths of a warp make progress apart and rejoin by `BSYNC`, not through a stack.
    pub fn has_independent_threads(self) -> bool {
        self >= Self::VOLTA
    }

    pub fn has_uniform_registers(self) -> bool {
        self >= Self::TURING
    }

    /// Whether arithmetic can read constant memory itself, without a load.
    pub fn has_constant_operands(self) -> bool {
        self < Self::HOPPER
    }

    /// Whether blocks can reach each other's shared memory, so that its address depends on the block.
    pub fn has_clusters(self) -> bool {
        self >= Self::HOPPER
    }

    /// The shares of L1 that the driver can set aside as shared memory, in KB. Empty where the two are separate.
    pub fn carve_outs_kb(self) -> &'static [u32] {
        match self.0 {
            ..70 => &[],
            70..75 => &[0, 8, 16, 32, 64, 96],
            75..80 => &[32, 64],
            80 => &[0, 8, 16, 32, 64, 100, 132, 164],
            90..120 => &[0, 8, 16, 32, 64, 100, 132, 164, 196, 228],
            _ => &[0, 8, 16, 32, 64, 100],
        }
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

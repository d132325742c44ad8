use enum_map::Enum;
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

/// What an active warp does in a cycle: exactly one of these. In snake case they are Nsight Compute's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, VariantArray, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum WarpState {
    Selected,
    NotSelected,
    Wait,
    LongScoreboard,
    ShortScoreboard,
    MathPipeThrottle,
    MioThrottle,
    LgThrottle,
    TexThrottle,
    Barrier,
    Membar,
    BranchResolving,
    NoInstruction,
    ImcMiss,
    Drain,
    DispatchStall,
    Sleeping,
    AllocationStall,
}

impl WarpState {
    pub const ALL: &'static [Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_eligible(self) -> bool {
        matches!(self, Self::Selected | Self::NotSelected)
    }
}

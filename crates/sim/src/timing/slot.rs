//! What the timing knows of one warp. It is small and apart from the warp's values, since every issue reads it.

use warpscope_isa::Control;
use warpscope_model::{Gate, WarpState};

use super::Cycle;
use crate::execute::{Warp, each_bit};

/// Those that instructions name, a spare one for the results that none awaits, and room to a power of two.
const SCOREBOARDS: usize = (Control::SCOREBOARDS + 1).next_power_of_two();

/// A scoreboard: busy until its latest producer is done.
#[derive(Clone, Copy, Debug)]
pub struct Scoreboard {
    pub until: Cycle,
    pub producer: u32,
    pub state: WarpState,
}

impl Default for Scoreboard {
    fn default() -> Self {
        Self { until: 0, producer: 0, state: WarpState::ShortScoreboard }
    }
}

/// All but the scoreboards fits in one line of the host's cache.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub struct Slot {
    /// The index of its next instruction, the lanes that will execute that, and the gate that it needs.
    pub at: u32,
    pub lanes: u32,
    pub gate: Gate,
    pub scheduler: u8,
    /// Its block's place among the SM's.
    pub block: u8,
    pub executed: u64,
    pub last_issue: Cycle,
    /// As many of its cycles have been counted as lie before this one.
    pub counted: Cycle,
    /// When the barrier that it has arrived at opens: 0 for no barrier, and the largest cycle while that is unknown.
    pub barrier: Cycle,
    /// When word comes back that its stores have reached L2.
    pub stores_landed: Cycle,
    scoreboards: [Scoreboard; SCOREBOARDS],
}

impl Slot {
    pub fn new(scheduler: u32) -> Self {
        Self { scheduler: scheduler as u8, ..Self::default() }
    }

    pub fn restart(&mut self, block: usize, warp: &Warp) {
        *self = Self { scheduler: self.scheduler, block: block as u8, ..Self::default() };
        self.follow(warp);
    }

    /// Goes where execution has taken the warp.
    #[inline(always)]
    pub fn follow(&mut self, warp: &Warp) {
        (self.at, self.lanes) = (warp.at() as u32, warp.lanes());
    }

    #[inline(always)]
    pub fn hold(&mut self, scoreboard: u8, held: Scoreboard) {
        let scoreboard = &mut self.scoreboards[usize::from(scoreboard) % SCOREBOARDS];
        if held.until > scoreboard.until {
            *scoreboard = held;
        }
    }

    /// The last to clear of the scoreboards in `mask`.
    #[inline(always)]
    pub fn latest(&self, mask: u8) -> Scoreboard {
        let awaited = each_bit(mask).map(|index| &self.scoreboards[index % SCOREBOARDS]);
        awaited.max_by_key(|scoreboard| scoreboard.until).copied().unwrap_or_default()
    }

    /// When all its results have come.
    pub fn settled_at(&self) -> Cycle {
        self.scoreboards.iter().fold(0, |latest, scoreboard| latest.max(scoreboard.until))
    }
}

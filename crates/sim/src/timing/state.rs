//! The state of a warp in one cycle, read off its SM. The counters book the same waits by their lengths.

use warpscope_model::{WarpName, WarpState};

use super::sm::Sm;
use super::waits::Hold;
use super::{Cycle, Slots};
use crate::execute::each_bit;

impl Sm {
    pub fn name(&self, index: usize) -> WarpName {
        let slot = &self.slots[index];
        WarpName {
            block: self.blocks[usize::from(slot.block)].block.number,
            index: self.warps[index].index,
            slot: index as u32,
        }
    }

    /// The slots whose warps have started, and have not left.
    pub fn active(&self) -> Slots {
        self.occupied & !self.starting
    }

    pub fn eligible_of(&self, scheduler: usize, now: Cycle) -> Slots {
        let scheduler = &self.schedulers[scheduler];
        let can_go =
            |&index: &usize| scheduler.dispatch_free_at <= now && scheduler.is_open(self.slots[index].gate, now);
        each_bit(self.ready & scheduler.slots).filter(can_go).fold(0, |slots, index| slots | 1 << index)
    }

    /// The slots that are about to issue.
    pub fn picks(&self, now: Cycle) -> Slots {
        let pick = |scheduler| match self.eligible_of(scheduler, now) {
            0 => 0,
            eligible => 1 << self.rivals.foresee(eligible, self.schedulers[scheduler].last),
        };
        (0..self.schedulers.len()).map(pick).sum()
    }

    /// An active warp's state, and the cycle until which that lasts. Where others decide that, it is `None`.
    pub fn state(&self, index: usize, hold: &Hold, now: Cycle, picks: Slots) -> (WarpState, Option<Cycle>) {
        let slot = &self.slots[index];
        let (scheduler, gate) = (&self.schedulers[slot.scheduler.into()], slot.gate);
        let is_in = |slots: Slots| slots >> index & 1 == 1;
        if is_in(self.blocks[usize::from(slot.block)].parked) {
            (WarpState::Barrier, None)
        } else if is_in(self.unseated) {
            (WarpState::AllocationStall, None)
        } else if !is_in(self.ready) {
            let stage = hold.stages().into_iter().find(|&(_, until)| until > now);
            let (state, until) = stage.unwrap_or((WarpState::Wait, slot.counted));
            (state, Some(until))
        } else if !scheduler.is_open(gate, now) {
            (gate.stall(), Some(scheduler.opens_at[gate as usize]))
        } else if scheduler.dispatch_free_at > now {
            (WarpState::DispatchStall, Some(scheduler.dispatch_free_at))
        } else {
            (if is_in(picks) { WarpState::Selected } else { WarpState::NotSelected }, Some(now + 1))
        }
    }
}

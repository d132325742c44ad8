//! Wakes warps at known cycles, at a cost that does not depend on how long they sleep.

use super::{Cycle, SLOTS, Slots};
use crate::execute::each_bit;

/// The cycles of one revolution of the wheel.
pub const QUANTUM: Cycle = 64;
/// The entry that takes whatever is due after this quantum.
const LATER: usize = QUANTUM as usize;

/// The slots for which something ends in one cycle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Due {
    /// The wait for their gate. Like the stall below, it is kept for this quantum only.
    pub let_through: Slots,
    /// Their own wait.
    pub woken: Slots,
    /// The stall of their scheduler's dispatch.
    pub resumed: Slots,
}

#[derive(Clone, Debug)]
pub struct Wheel {
    due: [Due; LATER + 1],
    /// A bit for each cycle of this quantum in which anything is due.
    occupied: u64,
    start: Cycle,
    earliest_later: Cycle,
    wakes_at: [Cycle; SLOTS],
}

impl Default for Wheel {
    fn default() -> Self {
        Self { due: [Due::default(); _], occupied: 0, start: 0, earliest_later: Cycle::MAX, wakes_at: [0; _] }
    }
}

impl Wheel {
    /// The entry of a cycle, for adding `slots` to. It has no branch, since the host could not predict one.
    #[inline(always)]
    pub fn entry(&mut self, cycle: Cycle, slots: Slots) -> &mut Due {
        let index = cycle.wrapping_sub(self.start).min(QUANTUM);
        self.occupied |= u64::from((slots != 0) & (index < QUANTUM)) << (index % QUANTUM);
        &mut self.due[index as usize]
    }

    #[inline(always)]
    pub fn sleep(&mut self, slot: usize, until: Cycle) {
        self.entry(until, Slots::MAX).woken |= 1 << slot;
        self.wakes_at[slot % SLOTS] = until;
        let is_later = until >= self.start + QUANTUM;
        self.earliest_later = self.earliest_later.min(std::hint::select_unpredictable(is_later, until, Cycle::MAX));
    }

    /// Makes a slot that would wake at `from` sleep longer.
    pub fn postpone(&mut self, slot: usize, from: Cycle, until: Cycle) {
        // A cycle that is left marked, with none due, only costs a look.
        self.entry(from, 0).woken &= !(1 << slot);
        self.sleep(slot, until);
    }

    pub fn start_quantum(&mut self, start: Cycle) {
        self.start = start;
        if self.earliest_later < start + QUANTUM {
            let (mut soon, mut earliest) = (0, Cycle::MAX);
            for slot in each_bit(self.due[LATER].woken) {
                let until = self.wakes_at[slot % SLOTS];
                let is_soon = until < start + QUANTUM;
                soon |= Slots::from(is_soon) << slot;
                earliest = earliest.min(std::hint::select_unpredictable(is_soon, Cycle::MAX, until));
            }
            (self.due[LATER].woken, self.earliest_later) = (self.due[LATER].woken & !soon, earliest);
            each_bit(soon).for_each(|slot| self.entry(self.wakes_at[slot], soon).woken |= 1 << slot);
        }
    }

    #[inline(always)]
    pub fn take(&mut self, now: Cycle) -> Due {
        self.occupied &= !(1 << (now % QUANTUM));
        std::mem::take(&mut self.due[(now % QUANTUM) as usize])
    }

    /// The next cycle of this quantum in which anything is due, or else its end.
    #[inline(always)]
    pub fn next(&self) -> Cycle {
        self.start + Cycle::from(self.occupied.trailing_zeros())
    }

    /// When the first of those that sleep beyond this quantum wakes.
    pub fn earliest_later(&self) -> Cycle {
        self.earliest_later
    }
}

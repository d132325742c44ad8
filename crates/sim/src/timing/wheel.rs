//! Wakes warps at known cycles, at a cost that does not depend on how long they sleep.

use super::{Cycle, Slots};
use crate::execute::each_bit;

/// The cycles of one revolution of the wheel.
pub const QUANTUM: Cycle = 64;

#[derive(Clone, Debug)]
pub struct Wheel {
    /// The slots that wake in each cycle of this quantum, and a bit for each cycle that has any.
    due: [Slots; QUANTUM as usize],
    occupied: u64,
    end: Cycle,
    later: Slots,
    earliest_later: Cycle,
    wakes_at: [Cycle; Slots::BITS as usize],
}

impl Default for Wheel {
    fn default() -> Self {
        Self { due: [0; _], occupied: 0, end: 0, later: 0, earliest_later: Cycle::MAX, wakes_at: [0; _] }
    }
}

impl Wheel {
    #[inline(always)]
    pub fn sleep(&mut self, slot: usize, until: Cycle) {
        if until < self.end {
            self.due[(until % QUANTUM) as usize] |= 1 << slot;
            self.occupied |= 1 << (until % QUANTUM);
        } else {
            self.wakes_at[slot % Slots::BITS as usize] = until;
            self.later |= 1 << slot;
            self.earliest_later = self.earliest_later.min(until);
        }
    }

    /// Makes a slot that would wake at `from` sleep longer.
    pub fn postpone(&mut self, slot: usize, from: Cycle, until: Cycle) {
        // A cycle that is left marked, with none due, only costs a look.
        self.due[(from % QUANTUM) as usize] &= !(1 << slot);
        self.sleep(slot, until);
    }

    pub fn start_quantum(&mut self, end: Cycle) {
        self.end = end;
        if self.earliest_later < end {
            self.earliest_later = Cycle::MAX;
            for slot in each_bit(std::mem::take(&mut self.later)) {
                self.sleep(slot, self.wakes_at[slot]);
            }
        }
    }

    #[inline(always)]
    pub fn wake(&mut self, now: Cycle) -> Slots {
        self.occupied &= !(1 << (now % QUANTUM));
        std::mem::take(&mut self.due[(now % QUANTUM) as usize])
    }

    #[inline(always)]
    pub fn next(&self) -> Cycle {
        if self.occupied == 0 {
            self.earliest_later
        } else {
            self.end - QUANTUM + Cycle::from(self.occupied.trailing_zeros())
        }
    }
}

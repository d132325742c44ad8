//! Which of a scheduler's eligible warps goes first, and how often each has been passed over.

use warpscope_gpu::Policy;

use super::{Cycle, SLOTS, Slots};
use crate::execute::each_bit;

/// One number ranks the warps: by their block's age, then by when they last issued, and then by their slot.
const AGE_SHIFT: u32 = 56;
const ISSUE_SHIFT: u32 = SLOTS.ilog2();
const ISSUE_BITS: u64 = (1 << AGE_SHIFT) - (1 << ISSUE_SHIFT);

#[derive(Clone, Debug)]
pub struct Rivals {
    policy: Policy,
    /// The lowest goes first, once it has been changed by `flip`.
    ranks: [u64; SLOTS],
    flip: u64,
    /// Those bits of the ranks, if the policy heeds them.
    issue_bits: u64,
    /// The cycles in which each has been eligible since it last issued.
    eligible_cycles: [u64; SLOTS],
}

/// The slot that a scheduler issued from last, and whether that may go on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Incumbent {
    pub slot: usize,
    pub greedy: bool,
}

impl Rivals {
    pub fn new(policy: Policy) -> Self {
        Self {
            policy,
            ranks: [0; _],
            flip: if policy == Policy::GreedyYoungest { u64::MAX } else { 0 },
            issue_bits: if policy == Policy::OldestBlock { ISSUE_BITS } else { 0 },
            eligible_cycles: [0; _],
        }
    }

    /// Takes in a warp whose block has so many older ones beside it.
    pub fn join(&mut self, slot: usize, older_blocks: u64) {
        self.ranks[slot] = older_blocks << AGE_SHIFT | slot as u64;
    }

    /// The block of this slot has ended.
    pub fn outlive(&mut self, slot: usize) {
        let age = self.ranks[slot] >> AGE_SHIFT;
        self.ranks.iter_mut().for_each(|rank| *rank -= (age.wrapping_sub(*rank >> AGE_SHIFT) >> 63) << AGE_SHIFT);
    }

    /// The slot that the policy picks. `visit` sees each of the eligible.
    #[inline(always)]
    fn pick(
        ranks: &[u64; SLOTS],
        (policy, flip): (Policy, u64),
        eligible: Slots,
        last: Incumbent,
        mut visit: impl FnMut(usize),
    ) -> usize {
        let mut lowest = u64::MAX;
        for slot in each_bit(eligible) {
            lowest = lowest.min(ranks[slot] ^ flip);
            visit(slot);
        }
        let picked = match policy {
            Policy::RoundRobin => eligible.rotate_right(last.slot as u32 + 1).trailing_zeros() as usize + last.slot + 1,
            _ => std::hint::select_unpredictable(
                last.greedy & (eligible >> last.slot & 1 == 1),
                last.slot,
                (lowest ^ flip) as usize,
            ),
        };
        picked % SLOTS
    }

    pub fn foresee(&self, eligible: Slots, last: Incumbent) -> usize {
        Self::pick(&self.ranks, (self.policy, self.flip), eligible, last, |_| ())
    }

    /// Returns the slot that issues `now`, and the cycles in which it has been passed over.
    #[inline(always)]
    pub fn choose(&mut self, eligible: Slots, last: Incumbent, now: Cycle) -> (usize, u64) {
        let count = |slot: usize| self.eligible_cycles[slot] += 1;
        let slot = Self::pick(&self.ranks, (self.policy, self.flip), eligible, last, count);
        self.ranks[slot] = self.ranks[slot] & !ISSUE_BITS | now << ISSUE_SHIFT & self.issue_bits;
        (slot, std::mem::take(&mut self.eligible_cycles[slot]) - 1)
    }
}

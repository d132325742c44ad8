//! A warp scheduler with its pipes, queues and register banks.

use super::model::{Gate, Model};
use super::server::{Queue, Unit};
use super::{Cycle, Slots};
use crate::execute::each_bit;

/// Cycles that operand reads may lag behind issue before dispatch has to stall.
const READ_SLACK: Cycle = 2;

#[derive(Clone, Debug)]
pub struct Scheduler {
    /// The slots that are its own.
    pub slots: Slots,
    pub resident: Residency,
    /// The slot that issued last, and whether it may go on.
    pub last: usize,
    pub greedy: bool,
    pub last_instruction: usize,
    pub pipes: [Unit; Gate::COUNT],
    pub xu: Unit,
    /// Fetches the targets of taken branches.
    pub redirect: Unit,
    pub issue_port: Unit,
    pub xu_queue: Queue,
    pub mio: Queue,
    pub lg: Queue,
    pub tex: Queue,
    pub next_warp_start: Cycle,
    opens_at: [Cycle; Gate::COUNT],
    closed: u32,
    banks_free_at: [Cycle; 4],
    /// Nothing issues before this cycle.
    pub dispatch_free_at: Cycle,
    /// Running counts, from which a warp's time among the ready is split into its states when it issues.
    pub issue_cycles: u64,
    closed_issue_cycles: [u64; Gate::COUNT],
    dispatch_stalls: u64,
}

/// A scheduler's running counts as one warp saw them when it became ready.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub eligible: u64,
    pub dispatch_stalls: u64,
}

/// A number of resident warps, added up over time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Residency {
    pub warps: u64,
    pub since: Cycle,
    pub active_cycles: u64,
    pub warp_cycles: u64,
}

impl Residency {
    pub fn up_to(self, now: Cycle) -> Self {
        let cycles = now.saturating_sub(self.since);
        Self {
            since: now.max(self.since),
            active_cycles: self.active_cycles + if self.warps > 0 { cycles } else { 0 },
            warp_cycles: self.warp_cycles + self.warps * cycles,
            ..self
        }
    }

    pub fn change(&mut self, now: Cycle, by: i64) {
        *self = Self { warps: self.warps.wrapping_add_signed(by), ..self.up_to(now) };
    }
}

impl Scheduler {
    pub fn new(model: &Model, index: u32) -> Self {
        let card = &model.card;
        Self {
            slots: (index..card.warp_slots())
                .step_by(card.schedulers() as usize)
                .fold(0, |slots, slot| slots | 1 << slot),
            resident: Residency::default(),
            last: 0,
            greedy: false,
            last_instruction: 0,
            pipes: Default::default(),
            xu: Unit::default(),
            redirect: Unit::default(),
            issue_port: Unit::default(),
            xu_queue: Queue::new(card.xu_queue()),
            mio: Queue::new(card.mio_queue()),
            lg: Queue::new(card.lg_queue()),
            tex: Queue::new(card.mio_queue()),
            next_warp_start: 0,
            opens_at: [0; _],
            closed: 0,
            banks_free_at: [0; _],
            dispatch_free_at: 0,
            issue_cycles: 0,
            closed_issue_cycles: [0; _],
            dispatch_stalls: 0,
        }
    }

    /// Those of the `ready` warps that can issue now. If there are any the cycle is counted, as one of them will.
    /// If there are none, `retry` is lowered to the cycle in which that may change.
    #[inline(always)]
    pub fn eligible(
        &mut self,
        now: Cycle,
        mut ready: Slots,
        wanting: &[Slots; Gate::COUNT],
        retry: &mut Cycle,
    ) -> Slots {
        if now < self.dispatch_free_at {
            *retry = self.dispatch_free_at.min(*retry);
            return 0;
        }
        for gate in each_bit(self.closed).map(|gate| gate % Gate::COUNT) {
            if self.opens_at[gate] <= now {
                self.closed &= !(1 << gate);
            } else if ready & wanting[gate] != 0 {
                ready &= !wanting[gate];
                *retry = self.opens_at[gate].min(*retry);
            }
        }
        if ready != 0 {
            self.issue_cycles += 1;
            each_bit(self.closed).for_each(|gate| self.closed_issue_cycles[gate % Gate::COUNT] += 1);
        }
        ready
    }

    #[inline(always)]
    pub fn is_open(&self, gate: Gate, now: Cycle) -> bool {
        self.opens_at[gate as usize] <= now
    }

    #[inline(always)]
    pub fn close(&mut self, gate: Gate, now: Cycle, until: Cycle) {
        self.opens_at[gate as usize] = until;
        self.closed |= u32::from(until > now + 1) << gate as usize;
    }

    /// The counts before cycle `now`, for a warp that needs `gate`.
    #[inline(always)]
    pub fn mark(&self, gate: Gate, now: Cycle) -> Mark {
        Mark {
            eligible: self.issue_cycles - self.closed_issue_cycles[gate as usize],
            dispatch_stalls: self.dispatch_stalls - self.dispatch_free_at.saturating_sub(now),
        }
    }

    /// Each bank reads one register a cycle. When they fall behind, dispatch stalls.
    #[inline(always)]
    pub fn read_operands(&mut self, now: Cycle, reads: [u8; 4]) {
        let mut done = 0;
        for (free_at, reads) in self.banks_free_at.iter_mut().zip(reads) {
            *free_at = now.max(*free_at) + Cycle::from(reads);
            done = done.max(*free_at);
        }
        self.stall_dispatch(now, done.saturating_sub(READ_SLACK - 1));
    }

    #[inline(always)]
    pub fn stall_dispatch(&mut self, now: Cycle, until: Cycle) {
        let from = self.dispatch_free_at.max(now + 1);
        if until > from {
            self.dispatch_stalls += until - from;
            self.dispatch_free_at = until;
        }
    }
}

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
    /// Refills the warps' buffers. Only a warp that has jumped, and so lost its buffer, notices the backlog.
    pub fetch: Unit,
    pub issue_port: Unit,
    /// Those of the gates from `Gate::Xu` on.
    queues: [Queue; 5],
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
    closed_dispatch_stalls: [u64; Gate::COUNT],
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
            fetch: Unit::default(),
            issue_port: Unit::default(),
            queues: [card.xu_queue(), card.adu_queue(), card.mio_queue(), card.lg_queue(), card.mio_queue()]
                .map(Queue::new),
            next_warp_start: 0,
            opens_at: [0; _],
            closed: 0,
            banks_free_at: [0; _],
            dispatch_free_at: 0,
            issue_cycles: 0,
            closed_issue_cycles: [0; _],
            dispatch_stalls: 0,
            closed_dispatch_stalls: [0; _],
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

    /// Puts an instruction in the queue behind `gate`, which it leaves at `departure`.
    #[inline(always)]
    pub fn enqueue(&mut self, gate: Gate, now: Cycle, departure: Cycle) {
        let room_at = self.queues[gate as usize - Gate::Xu as usize].push(departure);
        self.close(gate, now, room_at);
    }

    /// The cycles before `now` in which dispatch was stalled although `gate` was open.
    #[inline(always)]
    pub fn dispatch_stalls(&self, gate: Gate, now: Cycle) -> u64 {
        let to_come = self.dispatch_free_at.saturating_sub(now.max(self.opens_at[gate as usize]));
        self.dispatch_stalls - self.closed_dispatch_stalls[gate as usize] - to_come
    }

    /// The counts before cycle `now`, for a warp that needs `gate`.
    #[inline(always)]
    pub fn mark(&self, gate: Gate, now: Cycle) -> Mark {
        Mark {
            eligible: self.issue_cycles - self.closed_issue_cycles[gate as usize],
            dispatch_stalls: self.dispatch_stalls(gate, now),
        }
    }

    /// Each bank reads one register a cycle. When they fall behind, dispatch must wait until the cycle returned.
    #[inline(always)]
    pub fn read_operands(&mut self, now: Cycle, reads: [u8; 4]) -> Cycle {
        let mut done = 0;
        for (free_at, reads) in self.banks_free_at.iter_mut().zip(reads) {
            *free_at = now.max(*free_at) + Cycle::from(reads);
            done = done.max(*free_at);
        }
        done.saturating_sub(READ_SLACK - 1)
    }

    /// Call it last in a cycle, when the gates are as they will stay.
    #[inline(always)]
    pub fn stall_dispatch(&mut self, now: Cycle, until: Cycle) {
        if until > now + 1 {
            self.dispatch_stalls += until - now - 1;
            self.dispatch_free_at = until;
            for gate in each_bit(self.closed).map(|gate| gate % Gate::COUNT) {
                self.closed_dispatch_stalls[gate] += self.opens_at[gate].min(until).saturating_sub(now + 1);
            }
        }
    }
}

//! Why a warp cannot issue yet, and until when. All that it waits for by itself is known when it last issued.

use warpscope_model::{Gate, WarpState};

use super::slot::Scoreboard;
use super::sm::{Context, Sm};
use super::tally::InstructionTally;
use super::{Cycle, Slots};
use crate::execute::each_bit;

/// All that holds a warp before its next instruction: each is the cycle in which that ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    pub barrier: Cycle,
    pub stall: Cycle,
    pub fence: Cycle,
    pub branch: Cycle,
    pub fetched: Cycle,
    pub scoreboard: Scoreboard,
    pub constant: Cycle,
    pub drain: Cycle,
}

impl Hold {
    /// The states that it puts the warp in, each with its end. Where waits overlap, the one named first counts.
    #[inline(always)]
    pub fn stages(&self) -> [(WarpState, Cycle); 8] {
        [
            (WarpState::Barrier, self.barrier),
            (WarpState::Wait, self.stall),
            (WarpState::Membar, self.fence),
            (WarpState::BranchResolving, self.branch),
            (WarpState::NoInstruction, self.fetched),
            (self.scoreboard.state, self.scoreboard.until),
            (WarpState::ImcMiss, self.constant),
            (WarpState::Drain, self.drain),
        ]
    }

    /// Counts its states from cycle `from` on, and returns the cycle in which they end.
    #[inline(always)]
    fn book(&self, mut from: Cycle, at: usize, tallies: &mut [InstructionTally]) -> Cycle {
        let (states, mut caused) = (&mut tallies[at].states, 0);
        for (state, until) in self.stages() {
            if until > from {
                states[state] += until - from;
                caused += if state == self.scoreboard.state { until - from } else { 0 };
                from = until;
            }
        }
        if caused > 0 {
            tallies[self.scoreboard.producer as usize].caused_stalls += caused;
        }
        from
    }
}

impl Sm {
    /// As [`Sm::await_long`], for a warp that goes straight on, which mostly has no more than its stall count to wait for.
    #[inline(always)]
    pub fn await_next(&mut self, index: usize, at: usize, from: Cycle, stall: Cycle, context: &mut Context) {
        let (slot, timed) = (&self.slots[index], &context.code[at]);
        if timed.may_wait | (slot.barrier != 0) {
            if (slot.barrier != 0 && !timed.overtakes_barrier) || !self.fetch.has_all_for(timed, from) {
                return self.await_long(index, from, Hold { stall, ..Hold::default() }, context);
            }
            let scoreboard = slot.latest(timed.wait_mask);
            if scoreboard.until > stall {
                return self.await_result(index, from, stall, scoreboard, context);
            }
        }
        context.instructions[at].states[WarpState::Wait] += stall - from;
        self.sleep_until_ready(index, timed.gate, stall, true);
    }

    /// The commonest of the long waits, for which the compiler leaves out the other stages.
    #[inline(never)]
    fn await_result(&mut self, index: usize, from: Cycle, stall: Cycle, scoreboard: Scoreboard, context: &mut Context) {
        self.await_hold(index, from, stall, Hold { stall, scoreboard, ..Hold::default() }, context);
    }

    /// Counts the states that a warp goes through from cycle `from` until its next instruction is ready, and puts it
    /// to sleep until then.
    #[inline(never)]
    pub fn await_long(&mut self, index: usize, from: Cycle, mut hold: Hold, context: &mut Context) {
        let (slot, costs) = (&mut self.slots[index], context.costs);
        let timed = &context.code[slot.at as usize];
        if slot.barrier > 0 && !timed.overtakes_barrier {
            if slot.barrier == Cycle::MAX {
                slot.counted = hold.stall;
                self.blocks[usize::from(slot.block)].parked |= 1 << index;
                self.seated &= !(1 << index);
                return;
            }
            hold.barrier = std::mem::take(&mut slot.barrier);
        }
        let fetches = from.max(hold.barrier).max(hold.stall).max(hold.fence).max(hold.branch);
        hold.fetched = hold.fetched.max(self.fetch.instructions(timed.line, fetches, costs));
        hold.scoreboard = slot.latest(timed.wait_mask);
        let decoded = fetches.max(hold.fetched);
        if let Some(line) = timed.constant_line {
            hold.constant = self.fetch.constant_operand(line, decoded.max(hold.scoreboard.until), timed, costs);
        }
        self.await_hold(index, from, decoded, hold, context);
    }

    /// The next instruction looks at its scoreboards in cycle `decoded`.
    #[inline(always)]
    fn await_hold(&mut self, index: usize, from: Cycle, decoded: Cycle, hold: Hold, context: &mut Context) {
        let gives_up_seat = (hold.scoreboard.until > decoded) & (hold.scoreboard.state == WarpState::LongScoreboard);
        self.seated &= !(Slots::from(gives_up_seat) << index);
        let at = self.slots[index].at as usize;
        let ready = self.book(index, at, from, hold, context);
        self.sleep_until_ready(index, context.code[at].gate, ready, ready == hold.stall);
    }

    /// Counts a hold at an instruction, shows it to any tracer, and returns the cycle in which it ends.
    #[inline(always)]
    pub fn book(&mut self, index: usize, at: usize, from: Cycle, hold: Hold, context: &mut Context) -> Cycle {
        if let Some(tracer) = &mut self.tracer {
            tracer.holds[index] = hold;
        }
        hold.book(from, at, context.instructions)
    }

    #[inline(always)]
    fn sleep_until_ready(&mut self, index: usize, gate: Gate, ready: Cycle, by_stall_count: bool) {
        let slot = &mut self.slots[index];
        (slot.counted, slot.gate) = (ready, gate);
        let opens_at = self.schedulers[slot.scheduler.into()].opens_at[gate as usize];
        self.wanting[gate as usize] |= 1 << index;
        self.counting |= Slots::from(by_stall_count) << index;
        self.wheel.sleep(index, ready);
        if opens_at > ready {
            self.keep_out(1 << index, opens_at);
        }
    }

    /// Closes a gate of a scheduler, from the next cycle on.
    #[inline(always)]
    pub fn close(&mut self, scheduler: usize, gate: Gate, now: Cycle, until: Cycle) {
        let scheduler = &mut self.schedulers[scheduler];
        scheduler.opens_at[gate as usize] = until;
        let wanting = self.wanting[gate as usize] & scheduler.slots;
        if until > now + 1 {
            self.keep_out(wanting, until);
        }
    }

    #[inline(always)]
    fn keep_out(&mut self, slots: Slots, until: Cycle) {
        self.gated |= slots;
        self.wheel.entry(until, slots).let_through |= slots;
    }

    #[inline(always)]
    fn keep_from_dispatch(&mut self, slots: Slots, until: Cycle) {
        self.stalled |= slots;
        self.wheel.entry(until, slots).resumed |= slots;
    }

    /// Tells the wheel of the gates and the stalls of dispatch that reach into a new quantum.
    pub fn renew_gates_and_stalls(&mut self, now: Cycle) {
        for index in each_bit(std::mem::take(&mut self.gated)) {
            let opens_at = self.gate_opens_at(index);
            self.keep_out(Slots::from(opens_at > now) << index, opens_at);
        }
        if std::mem::take(&mut self.stalled) != 0 {
            for index in 0..self.schedulers.len() {
                let (slots, free_at) = (self.schedulers[index].slots, self.schedulers[index].dispatch_free_at);
                self.keep_from_dispatch(if free_at > now { slots } else { 0 }, free_at);
            }
        }
    }

    /// When something changes for a ready warp that is not eligible.
    pub fn unblocked_at(&self, index: usize) -> Cycle {
        let dispatch_free_at = self.schedulers[self.slots[index].scheduler.into()].dispatch_free_at;
        if self.stalled >> index & 1 == 1 { dispatch_free_at } else { self.gate_opens_at(index) }
    }

    #[inline(always)]
    pub fn gate_opens_at(&self, index: usize) -> Cycle {
        let slot = &self.slots[index];
        self.schedulers[slot.scheduler.into()].opens_at[slot.gate as usize]
    }

    /// Nothing issues from this scheduler between `from` and `until`, and its warps' stall counts stand still.
    #[inline(never)]
    pub fn stall_dispatch(&mut self, scheduler: usize, from: Cycle, until: Cycle, context: &mut Context) {
        self.schedulers[scheduler].dispatch_free_at = until;
        let own = self.schedulers[scheduler].slots;
        self.keep_from_dispatch(own, until);
        self.hold_back(self.ready & own, from, context);
        for index in each_bit(self.counting & own) {
            let slot = &mut self.slots[index];
            if slot.counted > from {
                context.instructions[slot.at as usize].states[WarpState::Wait] += until - from;
                self.wheel.postpone(index, slot.counted, slot.counted + until - from);
                slot.counted += until - from;
            }
        }
    }

    /// Counts the cycles from `from` on in which a stall of dispatch is all that holds back these ready warps.
    #[inline(always)]
    fn hold_back(&mut self, slots: Slots, from: Cycle, context: &mut Context) {
        for index in each_bit(slots) {
            let start = from.max(self.gate_opens_at(index));
            let slot = &mut self.slots[index];
            let cycles = self.schedulers[slot.scheduler.into()].dispatch_free_at.saturating_sub(start);
            context.instructions[slot.at as usize].states[WarpState::DispatchStall] += cycles;
            slot.counted += cycles;
        }
    }

    /// Lets warps that have woken compete for issue, as far as there are seats for them.
    #[inline(always)]
    pub fn admit(&mut self, mut woken: Slots, now: Cycle, context: &mut Context) {
        self.counting &= !woken;
        if context.costs.issue_pool > 0 {
            woken = self.seat(woken, now, context);
        }
        self.ready |= woken;
        self.hold_back(woken & self.stalled, now, context);
    }

    /// Free seats go to the warps that have waited longest. Returns the warps that may now compete.
    #[inline(never)]
    fn seat(&mut self, woken: Slots, now: Cycle, context: &mut Context) -> Slots {
        let mut admitted = woken & self.seated;
        self.unseated |= woken & !self.seated;
        for scheduler in self.schedulers.iter() {
            while self.unseated & scheduler.slots != 0
                && (self.seated & scheduler.slots).count_ones() < context.costs.issue_pool
            {
                let longest = each_bit(self.unseated & scheduler.slots).min_by_key(|&index| self.slots[index].counted);
                let index = longest.unwrap_or(0);
                let slot = &mut self.slots[index];
                context.instructions[slot.at as usize].states[WarpState::AllocationStall] += now - slot.counted;
                slot.counted = now;
                (self.unseated, self.seated, admitted) =
                    (self.unseated & !(1 << index), self.seated | 1 << index, admitted | 1 << index);
            }
        }
        admitted
    }
}

//! Why a warp cannot issue yet, and until when. All that it waits for by itself is known when it last issued.

use warpscope_isa::Control;
use warpscope_model::{Gate, WarpState};

use super::sm::{Context, Sm};
use super::{Cycle, Slots, Tally};
use crate::execute::each_bit;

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
}

/// What a warp has outstanding.
#[derive(Clone, Debug, Default)]
pub struct Pending {
    /// Its last long wait. Once that is over, a warp that is not ready waits for a stall count.
    pub held: Hold,
    pub scoreboards: [Scoreboard; Control::SCOREBOARDS + 2],
    /// When word comes back that its stores have reached L2.
    pub stores_landed: Cycle,
    /// When the barrier that it has arrived at opens: 0 for no barrier, and the largest cycle while that is unknown.
    pub barrier: Cycle,
    /// As many of its cycles have been counted as lie before this one.
    pub counted: Cycle,
    pub gate: Gate,
    /// Its scheduler's count of eligible cycles when it became ready.
    eligible_before: u64,
}

impl Pending {
    /// Counts the states of its hold from cycle `from` on, and returns the cycle in which they end.
    #[inline(always)]
    pub fn book(&self, mut from: Cycle, at: usize, tally: &mut Tally) -> Cycle {
        for (state, until) in self.held.stages() {
            if until > from {
                tally.instructions[at].states[state] += until - from;
                if state == self.held.scoreboard.state {
                    tally.instructions[self.held.scoreboard.producer as usize].caused_stalls += until - from;
                }
                from = until;
            }
        }
        from
    }

    #[inline(always)]
    pub fn hold(&mut self, scoreboard: u8, held: Scoreboard) {
        let scoreboard = &mut self.scoreboards[usize::from(scoreboard) % (Control::SCOREBOARDS + 2)];
        if held.until > scoreboard.until {
            *scoreboard = held;
        }
    }

    /// The last to clear of the scoreboards in `mask`.
    #[inline(always)]
    pub fn latest(&self, mask: u8) -> Option<&Scoreboard> {
        each_bit(mask).map(|index| &self.scoreboards[index]).max_by_key(|scoreboard| scoreboard.until)
    }
}

impl Sm {
    /// As [`Sm::await_long`], for a warp that goes straight on and is held by no more than a stall count.
    #[inline(always)]
    pub fn await_next(&mut self, index: usize, from: Cycle, stall: Cycle, context: &mut Context) {
        let slot = &self.slots[index];
        let timed = &context.code[slot.warp.at()];
        let is_free = |scoreboard: usize| slot.pending.scoreboards[scoreboard].until <= stall;
        if slot.pending.barrier == 0
            && (!timed.may_wait || (each_bit(timed.wait_mask).all(is_free) && self.fetch.has_all_for(timed, from)))
        {
            context.tally.instructions[slot.warp.at()].states[WarpState::Wait] += stall - from;
            self.sleep_until_ready(index, timed.gate, stall, true);
        } else {
            self.await_long(index, from, Hold { stall, ..Hold::default() }, context);
        }
    }

    #[inline(always)]
    fn sleep_until_ready(&mut self, index: usize, gate: Gate, ready: Cycle, by_stall_count: bool) {
        let pending = &mut self.slots[index].pending;
        (pending.counted, pending.gate) = (ready, gate);
        self.wanting[gate as usize] |= 1 << index;
        self.counting |= Slots::from(by_stall_count) << index;
        self.wheel.sleep(index, ready);
    }

    /// Counts the states that a warp goes through from cycle `from` until its next instruction is ready, and puts it
    /// to sleep until then.
    pub fn await_long(&mut self, index: usize, from: Cycle, mut hold: Hold, context: &mut Context) {
        let (slot, costs) = (&mut self.slots[index], &context.model.costs);
        let at = slot.warp.at();
        let timed = &context.code[at];
        if slot.pending.barrier > 0 && !timed.overtakes_barrier {
            if slot.pending.barrier == Cycle::MAX {
                slot.pending.counted = hold.stall;
                self.blocks[slot.block].parked |= 1 << index;
                self.seated &= !(1 << index);
                return;
            }
            hold.barrier = std::mem::take(&mut slot.pending.barrier);
        }
        let fetches = from.max(hold.barrier).max(hold.stall).max(hold.fence).max(hold.branch);
        hold.fetched = hold.fetched.max(self.fetch.instructions(timed.line, fetches, costs));
        hold.scoreboard = slot.pending.latest(timed.wait_mask).copied().unwrap_or_default();
        let decoded = fetches.max(hold.fetched);
        if let Some(line) = timed.constant_line {
            hold.constant = self.fetch.constant_operand(line, decoded.max(hold.scoreboard.until), timed, costs);
        }
        if hold.scoreboard.until > decoded && hold.scoreboard.state == WarpState::LongScoreboard {
            self.seated &= !(1 << index);
        }
        slot.pending.held = hold;
        let ready = slot.pending.book(from, at, context.tally);
        self.sleep_until_ready(index, timed.gate, ready, ready == hold.stall);
    }

    /// Nothing issues from this scheduler between `from` and `until`, and its warps' stall counts stand still.
    pub fn stall_dispatch(&mut self, scheduler: usize, from: Cycle, until: Cycle, context: &mut Context) {
        self.schedulers[scheduler].dispatch_free_at = until;
        let own = self.schedulers[scheduler].slots;
        each_bit(self.ready & own).for_each(|index| self.hold_back(index, from, context));
        for index in each_bit(self.counting & own) {
            let slot = &mut self.slots[index];
            if slot.pending.counted > from {
                context.tally.instructions[slot.warp.at()].states[WarpState::Wait] += until - from;
                self.wheel.postpone(index, slot.pending.counted, slot.pending.counted + until - from);
                slot.pending.counted += until - from;
            }
        }
    }

    fn hold_back(&mut self, index: usize, from: Cycle, context: &mut Context) {
        let slot = &mut self.slots[index];
        let cycles = self.schedulers[slot.scheduler].held_back(slot.pending.gate, from);
        context.tally.instructions[slot.warp.at()].states[WarpState::DispatchStall] += cycles;
        slot.pending.counted += cycles;
    }

    /// Lets warps that have woken compete for issue, as far as there are seats for them.
    #[inline(always)]
    pub fn admit(&mut self, mut woken: Slots, now: Cycle, context: &mut Context) {
        self.counting &= !woken;
        if context.model.costs.issue_pool > 0 {
            woken = self.seat(woken, now, context);
        }
        self.ready |= woken;
        for index in each_bit(woken) {
            let slot = &mut self.slots[index];
            let scheduler = &self.schedulers[slot.scheduler];
            slot.pending.eligible_before = scheduler.eligible_cycles(slot.pending.gate);
            if now < scheduler.dispatch_free_at {
                self.hold_back(index, now, context);
            }
        }
    }

    /// Free seats go to the warps that have waited longest. Returns the warps that may now compete.
    fn seat(&mut self, woken: Slots, now: Cycle, context: &mut Context) -> Slots {
        let mut admitted = woken & self.seated;
        self.unseated |= woken & !self.seated;
        for scheduler in self.schedulers.iter() {
            while self.unseated & scheduler.slots != 0
                && (self.seated & scheduler.slots).count_ones() < context.model.costs.issue_pool
            {
                let longest =
                    each_bit(self.unseated & scheduler.slots).min_by_key(|&index| self.slots[index].pending.counted);
                let index = longest.unwrap_or(0);
                let slot = &mut self.slots[index];
                context.tally.instructions[slot.warp.at()].states[WarpState::AllocationStall] +=
                    now - slot.pending.counted;
                slot.pending.counted = now;
                (self.unseated, self.seated, admitted) =
                    (self.unseated & !(1 << index), self.seated | 1 << index, admitted | 1 << index);
            }
        }
        admitted
    }

    /// Counts the cycles for which a warp that issues `now` has competed.
    #[inline(always)]
    pub fn count_competing(&mut self, index: usize, now: Cycle, context: &mut Context) {
        let slot = &self.slots[index];
        let pending = &slot.pending;
        if now > pending.counted {
            let states = &mut context.tally.instructions[slot.warp.at()].states;
            let passed_over =
                self.schedulers[slot.scheduler].eligible_cycles(pending.gate) - pending.eligible_before - 1;
            states[WarpState::NotSelected] += passed_over;
            states[pending.gate.stall()] += now - pending.counted - passed_over;
        }
        self.ready &= !(1 << index);
        self.wanting[pending.gate as usize] &= !(1 << index);
    }
}

//! Why a warp cannot issue yet, and until when. All that it waits for by itself is known when it last issued.

use warpscope_isa::Control;
use warpscope_model::WarpState;

use super::model::Gate;
use super::scheduler::Mark;
use super::sm::{Context, Sm};
use super::{Cycle, Slots};
use crate::execute::each_bit;

/// A scoreboard: busy until its latest producer is done.
#[derive(Clone, Copy, Debug)]
pub struct Scoreboard {
    pub until: Cycle,
    pub producer: u32,
    pub state: WarpState,
}

/// What the last instruction holds a warp for: each is the cycle in which that ends.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hold {
    pub stall: Cycle,
    pub fence: Cycle,
    pub branch: Cycle,
    pub fetched: Cycle,
    /// Whether the next instruction is not the one that follows.
    pub jumped: bool,
}

/// What a warp has outstanding.
#[derive(Clone, Debug)]
pub struct Pending {
    pub scoreboards: [Scoreboard; Control::SCOREBOARDS + 2],
    /// When word comes back that its stores have reached L2.
    pub stores_landed: Cycle,
    /// When the barrier that it has arrived at opens: 0 for no barrier, and the largest cycle while that is unknown.
    pub barrier: Cycle,
    /// The cycle up to which its states have been counted.
    pub counted: Cycle,
    /// While it waits for its stall count alone: the scheduler's dispatch stalls when that began.
    counting_from: Option<u64>,
    pub gate: Gate,
    pub mark: Mark,
}

impl Default for Pending {
    fn default() -> Self {
        let idle = Scoreboard { until: 0, producer: 0, state: WarpState::ShortScoreboard };
        Self {
            scoreboards: [idle; _],
            stores_landed: 0,
            barrier: 0,
            counted: 0,
            counting_from: None,
            gate: Gate::Open,
            mark: Mark::default(),
        }
    }
}

impl Pending {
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
    /// Counts the states that a warp goes through from cycle `from` until its next instruction is ready, and puts it
    /// to sleep until then. Where waits overlap, the one named first here counts.
    #[inline(always)]
    pub fn await_next(&mut self, index: usize, from: Cycle, hold: Hold, context: &mut Context) {
        let slot = &mut self.slots[index];
        let (at, latency) = (slot.warp.at(), context.model.costs.fetch);
        let timed = &context.model.instructions[at];
        let mut barrier = 0;
        if slot.pending.barrier > 0 && !timed.overtakes_barrier {
            if slot.pending.barrier == Cycle::MAX {
                slot.pending.counted = hold.stall;
                self.blocks[slot.block].parked |= 1 << index;
                self.seated &= !(1 << index);
                return;
            }
            barrier = std::mem::take(&mut slot.pending.barrier);
        }
        let states = &mut context.tally.instructions[at].states;
        let mut reached = from;
        let mut wait = |state: WarpState, until: Cycle| {
            let cycles = until.saturating_sub(reached);
            if cycles > 0 {
                states[state] += cycles;
                reached = until;
            }
            (cycles, reached)
        };
        wait(WarpState::Barrier, barrier);
        wait(WarpState::Wait, hold.stall);
        wait(WarpState::Membar, hold.fence);
        let (_, resolved) = wait(WarpState::BranchResolving, hold.branch);
        wait(WarpState::NoInstruction, hold.fetched);
        if timed.starts_line || hold.jumped {
            wait(WarpState::NoInstruction, self.fetch.instructions(timed.line, resolved, latency));
        }
        let awaited = slot
            .pending
            .latest(timed.wait_mask)
            .map(|scoreboard| (*scoreboard, wait(scoreboard.state, scoreboard.until).0));
        if let Some(line) = timed.constant_line {
            let (_, decoded) = wait(WarpState::ImcMiss, 0);
            wait(
                WarpState::ImcMiss,
                self.fetch.constant_operand(line, decoded, context.model.costs.constant_miss(timed)),
            );
        }
        if let Some((scoreboard, cycles @ 1..)) = awaited {
            context.tally.instructions[scoreboard.producer as usize].caused_stalls += cycles;
            if scoreboard.state == WarpState::LongScoreboard {
                self.seated &= !(1 << index);
            }
        }
        (slot.pending.counted, slot.pending.gate) = (reached, timed.gate);
        if reached == hold.stall && reached > from && barrier == 0 {
            slot.pending.counting_from = Some(self.schedulers[slot.scheduler].dispatch_stalls(Gate::Open, from));
        }
        self.wanting[timed.gate as usize] |= 1 << index;
        self.wheel.sleep(index, reached);
    }

    /// Lets warps that have woken compete for issue, as far as there are seats for them.
    #[inline(always)]
    pub fn admit(&mut self, mut woken: Slots, now: Cycle, context: &mut Context) {
        for index in each_bit(woken) {
            // Stall counts stand still while dispatch is stalled.
            let slot = &mut self.slots[index];
            let stalls = self.schedulers[slot.scheduler].dispatch_stalls(Gate::Open, now);
            if let Some(frozen @ 1..) = slot.pending.counting_from.take().map(|from| stalls.saturating_sub(from)) {
                context.tally.instructions[slot.warp.at()].states[WarpState::Wait] += frozen;
                (slot.pending.counted, slot.pending.counting_from) = (now + frozen, Some(stalls));
                self.wheel.sleep(index, now + frozen);
                woken &= !(1 << index);
            }
        }
        if context.model.costs.issue_pool > 0 {
            woken = self.seat(woken, now, context);
        }
        self.ready |= woken;
        for index in each_bit(woken) {
            let slot = &mut self.slots[index];
            slot.pending.mark = self.schedulers[slot.scheduler].mark(slot.pending.gate, now);
        }
    }

    /// Free seats go to the warps that have waited longest. Returns the warps that may now compete.
    fn seat(&mut self, woken: Slots, now: Cycle, context: &mut Context) -> Slots {
        let mut admitted = woken & self.seated;
        self.unseated |= woken & !self.seated;
        for scheduler in &self.schedulers {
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
        let (pending, states) = (&slot.pending, &mut context.tally.instructions[slot.warp.at()].states);
        states[WarpState::Selected] += 1;
        if now > pending.counted {
            let mark = self.schedulers[slot.scheduler].mark(pending.gate, now);
            let passed_over = mark.eligible - pending.mark.eligible - 1;
            let held_back = mark.dispatch_stalls - pending.mark.dispatch_stalls;
            states[WarpState::NotSelected] += passed_over;
            states[WarpState::DispatchStall] += held_back;
            states[pending.gate.stall()] += now - pending.counted - passed_over - held_back;
        }
        self.ready &= !(1 << index);
        self.wanting[pending.gate as usize] &= !(1 << index);
    }
}

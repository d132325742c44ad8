//! One issue: choosing a warp, executing its instruction, and sending that down its pipe.

use warpscope_model::{Diagnostic, Gate, Issue, Level, WarpState};

use super::banks::different_addresses;
use super::lsu::Passage;
use super::memory::Client;
use super::model::{NO_SCOREBOARD, Route, Timed};
use super::server::TICKS;
use super::slot::Scoreboard;
use super::sm::{Context, Sm};
use super::{Cycle, Slots};
use crate::execute::{Direction, Effect, Space};

/// From the cycle in which a queued instruction is taken until its source registers are free.
const SOURCE_READ: Cycle = 10;

struct Issued {
    effect: Effect,
    done: Cycle,
    level: Option<Level>,
    dispatch_free_at: Cycle,
}

/// A slot's instruction, on its way from a scheduler.
#[derive(Clone, Copy)]
struct Issuing<'a> {
    index: usize,
    scheduler: usize,
    at: usize,
    timed: &'a Timed,
    now: Cycle,
}

impl Issuing<'_> {
    #[inline(always)]
    fn holding_until(self, until: Cycle) -> Scoreboard {
        Scoreboard { until, producer: self.at as u32, state: self.timed.scoreboard }
    }
}

impl Sm {
    #[inline(always)]
    pub fn issue(
        &mut self,
        scheduler: usize,
        eligible: Slots,
        now: Cycle,
        context: &mut Context,
    ) -> Result<(), Box<Diagnostic>> {
        let own = &mut self.schedulers[scheduler];
        let (count, (index, passed_over)) = (eligible.count_ones(), self.rivals.choose(eligible, own.last, now));
        own.issue_cycles += 1;
        context.schedulers[scheduler].eligible[count as usize] += 1;
        if let Some(recorder) = &mut self.recorder {
            recorder.issue(scheduler, now, count);
        }
        let (at, competed) = (self.slots[index].at as usize, now - self.slots[index].counted);
        let (timed, states) = (&context.code[at], &mut context.instructions[at].states);
        states[WarpState::NotSelected] += passed_over;
        states[timed.throttle] += competed - passed_over;
        self.ready &= !(1 << index);
        self.wanting[timed.gate as usize] &= !(1 << index);

        let issuing = Issuing { index, scheduler, at, timed, now };
        let dispatch_free_at = if timed.is_plain && self.tracer.is_none() {
            self.count_issue(issuing, context);
            let dispatch_free_at = self.enter_pipe(issuing);
            self.await_next(index, at + 1, now + 1, now + Cycle::from(timed.stall), context);
            dispatch_free_at
        } else {
            self.issue_any(issuing, timed.pairs, context)?
        };
        if dispatch_free_at > now + 1 {
            self.stall_dispatch(scheduler, now + 1, dispatch_free_at, context);
        }
        Ok(())
    }

    /// Issues an instruction of any kind, and the next if they pair. Returns when the scheduler can dispatch again.
    #[inline(never)]
    fn issue_any(&mut self, issuing: Issuing, may_pair: bool, context: &mut Context) -> Result<Cycle, Box<Diagnostic>> {
        let Issuing { index, scheduler, at, timed, now } = issuing;
        let Issued { effect, done, dispatch_free_at, .. } = self.execute(issuing, context)?;
        let flows_on = matches!(effect, Effect::Nothing | Effect::Access);
        if may_pair && flows_on && self.can_pair(index, now, context) {
            context.schedulers[scheduler].extra_issues += 1;
            context.instructions[at + 1].seconds += 1;
            context.work += 1;
            let second = Issuing { at: at + 1, timed: &context.code[at + 1], ..issuing };
            return Ok(self.issue_any(second, false, context)?.max(dispatch_free_at));
        }
        if flows_on && !timed.converges && timed.route != Route::Fence {
            self.await_next(index, at + 1, now + 1, now + Cycle::from(timed.stall), context);
        } else {
            self.turn_aside(index, at, effect, now, done, context)?;
        }
        Ok(dispatch_free_at)
    }

    /// Whether the warp's next instruction can go in the same cycle as the one that has just issued.
    #[inline(never)]
    fn can_pair(&mut self, index: usize, now: Cycle, context: &Context) -> bool {
        let (slot, costs) = (&self.slots[index], context.costs);
        let (next, scheduler) = (&context.code[slot.at as usize], &self.schedulers[slot.scheduler.into()]);
        scheduler.issue_port.free_at() <= now
            && slot.barrier == 0
            && scheduler.is_open(next.gate, now)
            && slot.latest(next.wait_mask).until <= now
            && next.constant_line.is_none_or(|line| self.fetch.constant_operand(line, now, next, costs) <= now)
    }

    #[inline(always)]
    fn execute(&mut self, issuing: Issuing, context: &mut Context) -> Result<Issued, Box<Diagnostic>> {
        let Issuing { index, at, timed, now, .. } = issuing;
        let issue = Issue { cycle: now, instruction: at as u32, lanes: self.slots[index].lanes };
        self.count_issue(issuing, context);
        let effect = if timed.only_computes { Effect::Nothing } else { self.catch_up(index, now, context)? };
        let issued = if timed.route == Route::Pipe {
            let done = now + Cycle::from(timed.latency);
            if timed.write_scoreboard != NO_SCOREBOARD {
                self.slots[index].hold(timed.write_scoreboard, issuing.holding_until(done));
            }
            Issued { effect, done, level: None, dispatch_free_at: self.enter_pipe(issuing) }
        } else {
            self.enqueue(issuing, effect, context)
        };
        if let Some(tracer) = &mut self.tracer {
            tracer.issued(index, issue, issued.done, issued.level);
        }
        Ok(issued)
    }

    #[inline(always)]
    fn count_issue(&mut self, Issuing { index, scheduler, at, now, .. }: Issuing, context: &mut Context) {
        let slot = &mut self.slots[index];
        (slot.at, slot.executed, slot.last_issue) = (at as u32 + 1, slot.executed + 1, now);
        context.instructions[at].executed += 1;
        if context.costs.issue_ticks < TICKS {
            self.schedulers[scheduler].issue_port.take(now, context.costs.issue_ticks);
        }
    }

    /// Executes the instruction that issues `now`, and first those before it that touch only registers. They have
    /// waited because they run much faster together, and nothing could tell.
    #[inline(always)]
    fn catch_up(&mut self, index: usize, now: Cycle, context: &mut Context) -> Result<Effect, Box<Diagnostic>> {
        let (slot, warp) = (&mut self.slots[index], &mut self.warps[index]);
        let (tallies, lanes) = (&mut *context.instructions, slot.lanes);
        let mut count_lanes = |at: usize, active: u32| {
            if active != u32::MAX {
                tallies[at].absent += u64::from(lanes.count_zeros());
                tallies[at].idle += u64::from(active.count_zeros());
            }
            true
        };
        context.executor.compute_while(context.kernel, warp, &mut count_lanes);
        let (at, block) = (warp.at(), &mut self.blocks[usize::from(slot.block)].block);
        let step = context.executor.step(context.kernel, warp, block, now)?;
        count_lanes(at, step.active);
        slot.follow(warp);
        Ok(step.effect)
    }

    /// Returns when the scheduler can dispatch again.
    #[inline(always)]
    fn enter_pipe(&mut self, Issuing { index, scheduler, at, timed, now }: Issuing) -> Cycle {
        let own = &mut self.schedulers[scheduler];
        let reuses = own.pass_turn(index, at, timed);
        let operands_read = own.read_operands(now, timed.bank_reads[usize::from(reuses)], timed.ticks);
        if timed.has_two_pipes {
            let [for_floats, for_integers] = own.take_fma_pipe(timed, now);
            self.close(scheduler, Gate::Fma, now, for_floats);
            self.close(scheduler, Gate::FmaHeavy, now, for_integers);
        } else if timed.gate != Gate::Open {
            let free_at = own.take_pipe(timed.gate, now, timed.ticks);
            self.close(scheduler, timed.gate, now, free_at);
        }
        operands_read.max(now + 1 + Cycle::from(timed.second_pass))
    }

    /// Sends an instruction of variable latency through its queue to its unit.
    #[inline(always)]
    fn enqueue(&mut self, issuing: Issuing, effect: Effect, context: &mut Context) -> Issued {
        let Issuing { index, scheduler, at, timed, now } = issuing;
        let passage = self.route(index, timed, effect, now, context);
        let (slot, own) = (&mut self.slots[index], &mut self.schedulers[scheduler]);
        slot.hold(timed.write_scoreboard, issuing.holding_until(passage.done));
        slot.hold(timed.read_scoreboard, issuing.holding_until(passage.dequeued + SOURCE_READ));
        own.pass_turn(index, at, timed);
        let room_at = own.enqueue(timed.gate, passage.dequeued);
        self.close(scheduler, timed.gate, now, room_at);
        let replays = if context.costs.replays { passage.replays.into() } else { 0 };
        if passage.transactions.0 > 0 {
            context.schedulers[scheduler].extra_issues += replays;
            let tally = &mut context.instructions[at];
            tally.transactions += u64::from(passage.transactions.0);
            tally.ideal_transactions += u64::from(passage.transactions.1);
        }
        Issued { effect, done: passage.done, level: passage.level, dispatch_free_at: now + 1 + replays }
    }

    #[inline(always)]
    fn route(&mut self, index: usize, timed: &Timed, effect: Effect, now: Cycle, context: &mut Context) -> Passage {
        let (slot, access) = (&mut self.slots[index], &context.executor.access);
        let (ticks, latency) = (u64::from(timed.ticks), Cycle::from(timed.latency));
        let from =
            |start: Cycle| Passage { dequeued: start, start, end: start, done: start + latency, ..Passage::default() };
        match timed.route {
            Route::Pipe | Route::Xu => from(self.schedulers[slot.scheduler.into()].xu.take(now, ticks)),
            Route::SharedFp64 => from(self.fp64.take(now, ticks)),
            Route::Constant if effect == Effect::Access || timed.fixed_load.is_some() => {
                // Lanes with different addresses are served one after the other.
                let (address, count) = match timed.fixed_load {
                    Some(address) => (address, 1),
                    None => (access.runs[0].address as u32, different_addresses(access)),
                };
                let start = self.adu.take(now, ticks * count);
                let loaded = self.fetch.loaded_constant(address, start, timed, context.costs);
                Passage { done: loaded.max(self.adu.free_at() + latency), level: Some(Level::Constant), ..from(start) }
            }
            Route::Constant => from(self.adu.take(now, ticks)),
            Route::Special if timed.gate == Gate::Adu => {
                let start = self.adu.take(now, ticks);
                Passage { done: start.max(self.lsu.overtaking(now)) + latency, ..from(start) }
            }
            Route::Special => self.lsu.overtake(timed, now),
            Route::Barrier => {
                // It follows the warp's accesses through the load/store unit, which is how it orders them.
                let passed = self.lsu.enter(TICKS, 0, 0, now);
                Passage { dequeued: passed.dequeued, ..from(self.adu.take(now, ticks).max(passed.start)) }
            }
            Route::Fence => Passage { done: slot.stores_landed.max(now) + latency, ..self.lsu.pass(timed, now) },
            Route::Lsu if effect == Effect::Access => {
                self.foremost = self.foremost.max(slot.executed);
                if access.space == Space::Shared {
                    return self.lsu.shared(access, timed, now, context.traffic);
                }
                let mut client = Client {
                    side: self.index & 1,
                    weight: self.plan.weight,
                    block: self.blocks[usize::from(slot.block)].block.number,
                    progress: (slot.executed, self.foremost),
                    moment: context.turn.moment(now),
                    deepest: Level::L1,
                    traffic: context.traffic,
                };
                let warp = self.index * u64::from(Slots::BITS) + index as u64;
                let passage = self.lsu.global(access, timed, now, warp, &mut client, context.memory);
                if access.direction == Direction::Load || timed.write_scoreboard != NO_SCOREBOARD {
                    return passage;
                }
                // The warp is done with a store once that has left; only a fence waits for it to land.
                slot.stores_landed = slot.stores_landed.max(passage.done);
                Passage { done: passage.end, ..passage }
            }
            Route::Lsu => self.lsu.pass(timed, now),
        }
    }
}

//! One issue: choosing a warp, executing its instruction, and sending that down its pipe.

use warpscope_gpu::Policy;
use warpscope_model::{Diagnostic, Gate, Issue, Level};

use super::banks::different_addresses;
use super::lsu::Passage;
use super::memory::Client;
use super::model::{NO_SCOREBOARD, Route, Timed};
use super::scheduler::Scheduler;
use super::server::TICKS;
use super::slot::Scoreboard;
use super::sm::{Context, Sm};
use super::{Cycle, SLOTS, Slots};
use crate::execute::{Direction, Effect, Space, each_bit};

/// From the cycle in which a queued instruction is taken until its source registers are free.
const SOURCE_READ: Cycle = 10;

struct Issued {
    effect: Effect,
    done: Cycle,
    level: Option<Level>,
    dispatch_free_at: Cycle,
}

impl Issued {
    #[inline(always)]
    fn flows_on(&self) -> bool {
        matches!(self.effect, Effect::Nothing | Effect::Access)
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
        let mut count = 0;
        for index in each_bit(eligible) {
            self.slots[index].eligible_cycles += 1;
            count += 1;
        }
        self.schedulers[scheduler].issue_cycles += 1;
        context.schedulers[scheduler].eligible[count as usize] += 1;
        if let Some(recorder) = &mut self.recorder {
            recorder.issue(scheduler, now, count);
        }
        let index = if count == 1 {
            eligible.trailing_zeros() as usize
        } else {
            self.choose(scheduler, eligible, context.costs.policy)
        };
        self.count_competing(index, now, context);

        let mut at = self.slots[index].at as usize;
        let mut issued = self.execute(index, scheduler, now, context)?;
        if context.code[at].pairs && issued.flows_on() && self.can_pair(index, now, context) {
            at += 1;
            let second = self.execute_second(index, scheduler, now, context)?;
            issued = Issued { dispatch_free_at: issued.dispatch_free_at.max(second.dispatch_free_at), ..second };
        }
        let timed = &context.code[at];
        if timed.only_computes || (issued.flows_on() && !timed.converges && timed.route != Route::Fence) {
            self.await_next(index, now + 1, now + Cycle::from(timed.stall), context);
        } else {
            self.turn_aside(index, at, issued.effect, now, issued.done, context)?;
        }
        if issued.dispatch_free_at > now + 1 {
            self.stall_dispatch(scheduler, now + 1, issued.dispatch_free_at, context);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn choose(&self, scheduler: usize, eligible: Slots, policy: Policy) -> usize {
        let Scheduler { last, greedy, .. } = self.schedulers[scheduler];
        // One number orders the warps by their block's age, then by `within`, and then by their slot.
        let rank = |slot: usize, within: Cycle| u64::from(self.ages[slot % SLOTS]) << 56 | within << 6 | slot as u64;
        let ranks = each_bit(eligible);
        let chosen = match policy {
            Policy::RoundRobin => u64::from(eligible.rotate_right(last as u32 + 1).trailing_zeros()) + last as u64 + 1,
            _ if greedy & (eligible >> last & 1 == 1) => last as u64,
            Policy::OldestBlock => ranks.map(|slot| rank(slot, self.slots[slot].last_issue)).fold(u64::MAX, u64::min),
            Policy::GreedyOldest => ranks.map(|slot| rank(slot, 0)).fold(u64::MAX, u64::min),
            Policy::GreedyYoungest => ranks.map(|slot| rank(slot, 0)).fold(0, u64::max),
        };
        chosen as usize % SLOTS
    }

    /// Whether the warp's next instruction can go in the same cycle as the one that has just issued.
    fn can_pair(&mut self, index: usize, now: Cycle, context: &Context) -> bool {
        let (slot, costs) = (&self.slots[index], context.costs);
        let (next, scheduler) = (&context.code[slot.at as usize], &self.schedulers[slot.scheduler.into()]);
        scheduler.issue_port.free_at() <= now
            && slot.barrier == 0
            && scheduler.is_open(next.gate, now)
            && slot.latest(next.wait_mask).until <= now
            && next.constant_line.is_none_or(|line| self.fetch.constant_operand(line, now, next, costs) <= now)
    }

    #[inline(never)]
    fn execute_second(
        &mut self,
        index: usize,
        scheduler: usize,
        now: Cycle,
        context: &mut Context,
    ) -> Result<Issued, Box<Diagnostic>> {
        context.schedulers[scheduler].extra_issues += 1;
        context.instructions[self.slots[index].at as usize].seconds += 1;
        self.execute(index, scheduler, now, context)
    }

    #[inline(always)]
    fn execute(
        &mut self,
        index: usize,
        scheduler: usize,
        now: Cycle,
        context: &mut Context,
    ) -> Result<Issued, Box<Diagnostic>> {
        let slot = &mut self.slots[index];
        let issue = Issue { cycle: now, instruction: slot.at, lanes: slot.lanes };
        let (at, timed) = (slot.at as usize, &context.code[slot.at as usize]);
        (slot.at, slot.executed, slot.last_issue) = (slot.at + 1, slot.executed + 1, now);
        context.instructions[at].executed += 1;
        context.work += 1;

        let own = &mut self.schedulers[scheduler];
        let reuses = (own.last == index) & (own.last_instruction + 1 == at);
        (own.last, own.last_instruction, own.greedy) = (index, at, !timed.yields);
        if context.costs.issue_ticks < TICKS {
            own.issue_port.take(now, context.costs.issue_ticks);
        }
        let effect = if timed.only_computes { Effect::Nothing } else { self.catch_up(index, now, context)? };
        let issued = if timed.route == Route::Pipe {
            let operands_read =
                self.schedulers[scheduler].read_operands(now, timed.bank_reads[usize::from(reuses)], timed.ticks);
            self.take_pipe(scheduler, timed, now);
            let done = now + Cycle::from(timed.latency);
            if timed.write_scoreboard != NO_SCOREBOARD {
                let held = Scoreboard { until: done, producer: at as u32, state: timed.scoreboard };
                self.slots[index].hold(timed.write_scoreboard, held);
            }
            Issued {
                effect,
                done,
                level: None,
                dispatch_free_at: operands_read.max(now + 1 + Cycle::from(timed.second_pass)),
            }
        } else {
            self.enqueue(index, at, effect, now, context)
        };
        if let Some(tracer) = &mut self.tracer {
            tracer.issued(index, issue, issued.done, issued.level);
        }
        Ok(issued)
    }

    /// Executes the instruction that issues `now`, and first those before it that touch only registers. They have
    /// waited because they run much faster together, and nothing could tell.
    #[inline(never)]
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

    #[inline(always)]
    fn take_pipe(&mut self, scheduler: usize, timed: &Timed, now: Cycle) {
        if timed.has_two_pipes {
            let [for_floats, for_integers] = self.schedulers[scheduler].take_fma_pipe(timed, now);
            self.close(scheduler, Gate::Fma, now, for_floats);
            self.close(scheduler, Gate::FmaHeavy, now, for_integers);
        } else if timed.gate != Gate::Open {
            let free_at = self.schedulers[scheduler].take_pipe(timed.gate, now, timed.ticks);
            self.close(scheduler, timed.gate, now, free_at);
        }
    }

    /// Sends an instruction of variable latency through its queue to its unit.
    #[inline(never)]
    fn enqueue(&mut self, index: usize, at: usize, effect: Effect, now: Cycle, context: &mut Context) -> Issued {
        let timed = &context.code[at];
        let passage = self.route(index, timed, effect, now, context);
        let slot = &mut self.slots[index];
        let held = |until| Scoreboard { until, producer: at as u32, state: timed.scoreboard };
        slot.hold(timed.write_scoreboard, held(passage.done));
        slot.hold(timed.read_scoreboard, held(passage.dequeued + SOURCE_READ));
        let scheduler = slot.scheduler.into();
        let room_at = self.schedulers[scheduler].enqueue(timed.gate, passage.dequeued);
        self.close(scheduler, timed.gate, now, room_at);
        let replays = if context.costs.replays { passage.replays.into() } else { 0 };
        context.schedulers[scheduler].extra_issues += replays;
        let tally = &mut context.instructions[at];
        tally.transactions += u64::from(passage.transactions.0);
        tally.ideal_transactions += u64::from(passage.transactions.1);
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

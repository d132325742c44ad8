//! One issue: choosing a warp, executing its instruction, and sending that down its pipe.

use warpscope_gpu::Policy;
use warpscope_model::{Diagnostic, Gate, Issue, Level};

use super::banks::different_addresses;
use super::lsu::Passage;
use super::memory::Client;
use super::model::{CONSTANT_LINE_BYTES, NO_SCOREBOARD, Route, Timed};
use super::server::TICKS;
use super::sm::{Context, Sm};
use super::waits::{Hold, Scoreboard};
use super::{Cycle, Slots};
use crate::execute::{Direction, Effect, Space, each_bit};
use crate::limits::endless_loop;

/// From the cycle in which a queued instruction is taken until its source registers are free.
const SOURCE_READ: Cycle = 10;

struct Issued {
    effect: Effect,
    done: Cycle,
    level: Option<Level>,
    dispatch_free_at: Cycle,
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
        let count = eligible.count_ones();
        context.tally.schedulers[scheduler].eligible[count as usize] += 1;
        if let Some(recorder) = &mut self.recorder {
            recorder.issue(scheduler, now, count);
        }
        let index = if count == 1 {
            eligible.trailing_zeros() as usize
        } else {
            self.choose(scheduler, eligible, context.model.costs.policy)
        };
        self.count_competing(index, now, context);

        let (mut at, mut second, mut dispatch_free_at) = (self.slots[index].warp.at(), false, 0);
        let Issued { effect, done, .. } = loop {
            let issue = Issue { cycle: now, instruction: at as u32, lanes: self.slots[index].warp.lanes() };
            let issued = self.execute(index, now, context)?;
            if let Some(tracer) = &mut self.tracer {
                tracer.issued(index, issue, issued.done, issued.level);
            }
            dispatch_free_at = dispatch_free_at.max(issued.dispatch_free_at);
            let flows_on = matches!(issued.effect, Effect::Nothing | Effect::Access);
            if !(context.code[at].pairs && !second && flows_on && self.can_pair(index, now, context)) {
                break issued;
            }
            context.tally.schedulers[scheduler].extra_issues += 1;
            (at, second) = (at + 1, true);
            context.tally.instructions[at].seconds += 1;
        };

        let (timed, costs) = (&context.code[at], &context.model.costs);
        let stall = now + Cycle::from(timed.stall);
        match effect {
            Effect::Nothing | Effect::Access if !timed.converges && timed.route != Route::Fence => {
                self.await_next(index, now + 1, stall, context);
            }
            Effect::Barrier | Effect::Exit => self.stop(index, at, effect, now, done, context),
            _ if timed.route == Route::Fence => {
                self.await_long(index, now + 1, Hold { stall, fence: done, ..Hold::default() }, context);
            }
            _ => {
                self.check_progress(index, at, context)?;
                let branch =
                    stall + if effect == Effect::Divergence || timed.converges { costs.converge } else { costs.branch };
                let jumps = self.slots[index].warp.at() != at + 1;
                let fetched = if jumps {
                    branch + costs.refetch + self.schedulers[scheduler].refetch(now, costs)
                } else {
                    branch
                };
                self.await_long(index, now + 1, Hold { stall, branch, fetched, ..Hold::default() }, context);
            }
        }
        if dispatch_free_at > now + 1 {
            self.stall_dispatch(scheduler, now + 1, dispatch_free_at, context);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn choose(&self, scheduler: usize, eligible: Slots, policy: Policy) -> usize {
        let scheduler = &self.schedulers[scheduler];
        let lowest = |slots: Slots| slots.trailing_zeros() as usize;
        let mut blocks = self.seniority.iter().map(|block| block & eligible).filter(|&slots| slots != 0);
        match policy {
            Policy::RoundRobin => {
                (lowest(eligible.rotate_right(scheduler.last as u32 + 1)) + scheduler.last + 1) % Slots::BITS as usize
            }
            _ if scheduler.greedy && eligible >> scheduler.last & 1 == 1 => scheduler.last,
            Policy::OldestBlock => {
                each_bit(blocks.next().unwrap_or(eligible)).min_by_key(|&slot| self.slots[slot].last_issue).unwrap_or(0)
            }
            Policy::GreedyOldest => lowest(blocks.next().unwrap_or(eligible)),
            Policy::GreedyYoungest => blocks.next_back().unwrap_or(eligible).ilog2() as usize,
        }
    }

    /// Whether the warp's next instruction can go in the same cycle as the one that has just issued.
    fn can_pair(&mut self, index: usize, now: Cycle, context: &Context) -> bool {
        let (slot, costs) = (&self.slots[index], &context.model.costs);
        let (next, scheduler) = (&context.code[slot.warp.at()], &self.schedulers[slot.scheduler]);
        scheduler.issue_port.free_at() <= now
            && slot.pending.barrier == 0
            && scheduler.is_open(next.gate, now)
            && slot.pending.latest(next.wait_mask).is_none_or(|scoreboard| scoreboard.until <= now)
            && next.constant_line.is_none_or(|line| self.fetch.constant_operand(line, now, next, costs) <= now)
    }

    #[inline(always)]
    fn execute(&mut self, index: usize, now: Cycle, context: &mut Context) -> Result<Issued, Box<Diagnostic>> {
        let slot = &mut self.slots[index];
        let (at, lanes) = (slot.warp.at(), slot.warp.lanes());
        let step = context.executor.step(context.kernel, &mut slot.warp, &mut self.blocks[slot.block].block, now)?;
        let (timed, tally) = (&context.code[at], &mut context.tally.instructions[at]);
        tally.executed += 1;
        if step.active != u32::MAX {
            tally.absent += u64::from(lanes.count_zeros());
            tally.idle += u64::from(step.active.count_zeros());
        }
        (slot.executed, slot.last_issue) = (slot.executed + 1, now);
        context.work += 1;

        let scheduler = &mut self.schedulers[slot.scheduler];
        let reuses = scheduler.last == index && scheduler.last_instruction + 1 == at;
        (scheduler.last, scheduler.last_instruction, scheduler.greedy) = (index, at, !timed.yields);
        if context.model.costs.issue_ticks < TICKS {
            scheduler.issue_port.take(now, context.model.costs.issue_ticks);
        }
        if timed.route != Route::Pipe {
            return Ok(self.enqueue(index, at, step.effect, now, context));
        }
        let operands_read = scheduler.read_operands(now, timed.bank_reads[usize::from(reuses)], timed.ticks);
        scheduler.take_pipe(timed, now, context.model.costs.has_two_fma_pipes);
        let done = now + Cycle::from(timed.latency);
        if timed.write_scoreboard != NO_SCOREBOARD {
            slot.pending
                .hold(timed.write_scoreboard, Scoreboard { until: done, producer: at as u32, state: timed.scoreboard });
        }
        Ok(Issued {
            effect: step.effect,
            done,
            level: None,
            dispatch_free_at: operands_read.max(now + 1 + Cycle::from(timed.second_pass)),
        })
    }

    /// Sends an instruction of variable latency through its queue to its unit.
    fn enqueue(&mut self, index: usize, at: usize, effect: Effect, now: Cycle, context: &mut Context) -> Issued {
        let timed = &context.code[at];
        let passage = self.route(index, timed, effect, now, context);
        let slot = &mut self.slots[index];
        self.schedulers[slot.scheduler].enqueue(timed.gate, now, passage.dequeued);
        let replays = if context.model.costs.replays { passage.replays.into() } else { 0 };
        context.tally.schedulers[slot.scheduler].extra_issues += replays;
        let tally = &mut context.tally.instructions[at];
        tally.transactions += u64::from(passage.transactions.0);
        tally.ideal_transactions += u64::from(passage.transactions.1);
        let held = |until| Scoreboard { until, producer: at as u32, state: timed.scoreboard };
        slot.pending.hold(timed.write_scoreboard, held(passage.done));
        slot.pending.hold(timed.read_scoreboard, held(passage.dequeued + SOURCE_READ));
        Issued { effect, done: passage.done, level: passage.level, dispatch_free_at: now + 1 + replays }
    }

    #[inline(always)]
    fn route(&mut self, index: usize, timed: &Timed, effect: Effect, now: Cycle, context: &mut Context) -> Passage {
        let (slot, access) = (&mut self.slots[index], &context.executor.access);
        let (ticks, latency) = (u64::from(timed.ticks), Cycle::from(timed.latency));
        let from =
            |start: Cycle| Passage { dequeued: start, start, end: start, done: start + latency, ..Passage::default() };
        match timed.route {
            Route::Pipe | Route::Xu => from(self.schedulers[slot.scheduler].xu.take(now, ticks)),
            Route::SharedFp64 => from(self.fp64.take(now, ticks)),
            Route::Constant if effect == Effect::Access => {
                // Lanes with different addresses are served one after the other.
                let start = self.adu.take(now, ticks * different_addresses(access));
                let line = access.runs[0].address / u64::from(CONSTANT_LINE_BYTES);
                let loaded = self.fetch.loaded_constant(line as usize % 1024, start, timed, &context.model.costs);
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
            Route::Fence => {
                Passage { done: slot.pending.stores_landed.max(now) + latency, ..self.lsu.pass(timed, now) }
            }
            Route::Lsu if effect == Effect::Access => {
                let block = self.blocks[slot.block].block.number;
                self.foremost = self.foremost.max(slot.executed);
                let mut client = Client {
                    side: self.index & 1,
                    weight: self.plan.weight,
                    block,
                    behind: 1.0 - slot.executed as f64 / self.foremost as f64,
                    moment: context.turn.moment(now),
                    deepest: Level::L1,
                    traffic: &mut context.tally.traffic,
                };
                if access.space == Space::Shared {
                    return self.lsu.shared(access, timed, now, &mut client);
                }
                let warp = self.index * u64::from(Slots::BITS) + index as u64;
                let passage = self.lsu.global(access, timed, now, warp, &mut client, context.memory);
                if access.direction == Direction::Load || timed.write_scoreboard != NO_SCOREBOARD {
                    return passage;
                }
                // The warp is done with a store once that has left; only a fence waits for it to land.
                slot.pending.stores_landed = slot.pending.stores_landed.max(passage.done);
                Passage { done: passage.end, ..passage }
            }
            Route::Lsu => self.lsu.pass(timed, now),
        }
    }

    /// The warp has exited, or reached the barrier, where its arrival is counted in cycle `counted`.
    fn stop(&mut self, index: usize, at: usize, effect: Effect, now: Cycle, counted: Cycle, context: &mut Context) {
        let (slot, model) = (&mut self.slots[index], context.model);
        let stall = now + Cycle::from(model.instructions[at].stall);
        let resident = &mut self.blocks[slot.block];
        if effect == Effect::Exit {
            self.seated &= !(1 << index);
            let resolved = stall + model.costs.converge;
            let outstanding = slot.pending.scoreboards.iter().map(|scoreboard| scoreboard.until);
            let drained = (resolved + Cycle::from(model.card.drain_latency())).max(outstanding.max().unwrap_or(0));
            slot.pending.held = Hold { stall, branch: resolved, drain: drained, ..Hold::default() };
            slot.pending.book(now + 1, at, context.tally);
            self.leaving |= 1 << index;
            self.wheel.sleep(index, drained);
        } else {
            resident.at_barrier |= 1 << index;
            slot.pending.barrier = Cycle::MAX;
        }
        resident.barrier_counted = resident.barrier_counted.max(counted).max(now + 1);
        if resident.block.arrive(effect) {
            let barrier = resident.barrier_counted;
            each_bit(std::mem::take(&mut resident.at_barrier))
                .for_each(|waiter| self.slots[waiter].pending.barrier = barrier);
            for waiter in each_bit(std::mem::take(&mut resident.parked)) {
                let slot = &self.slots[waiter];
                self.await_long(
                    waiter,
                    slot.last_issue + 1,
                    Hold { stall: slot.pending.counted, ..Hold::default() },
                    context,
                );
            }
        }
        if effect == Effect::Barrier {
            self.await_long(index, now + 1, Hold { stall, ..Hold::default() }, context);
        }
    }

    #[inline(always)]
    fn check_progress(&self, index: usize, at: usize, context: &Context) -> Result<(), Box<Diagnostic>> {
        let slot = &self.slots[index];
        if slot.executed > context.warp_limit && slot.warp.at() <= at {
            return Err(endless_loop(
                context.executor,
                &slot.warp,
                &self.blocks[slot.block].block,
                at,
                context.warp_limit,
            ));
        }
        Ok(())
    }
}

//! One issue: choosing a warp, executing its instruction, and sending that down its pipe.

use warpscope_model::{Diagnostic, Gate, Issue, Level, WarpState};

use super::model::{NO_SCOREBOARD, Route, Timed};
use super::server::TICKS;
use super::slot::Scoreboard;
use super::sm::{Context, Sm};
use super::{Cycle, Slots};
use crate::execute::Effect;

pub struct Issued {
    pub effect: Effect,
    pub done: Cycle,
    pub level: Option<Level>,
    pub dispatch_free_at: Cycle,
}

/// A slot's instruction, on its way from a scheduler.
#[derive(Clone, Copy)]
pub struct Issuing<'a> {
    pub index: usize,
    pub scheduler: usize,
    pub at: usize,
    pub timed: &'a Timed,
    pub now: Cycle,
}

impl Issuing<'_> {
    #[inline(always)]
    pub fn holding_until(self, until: Cycle) -> Scoreboard {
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
}

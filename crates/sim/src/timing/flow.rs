//! What becomes of a warp that does not go straight on: after a branch, a fence, a barrier or its exit.

use warpscope_model::Diagnostic;

use super::Cycle;
use super::model::Route;
use super::sm::{Context, Sm};
use super::waits::Hold;
use crate::execute::{Effect, each_bit};
use crate::limits::endless_loop;

impl Sm {
    /// The instruction `at` has issued `now`, and is `done` then.
    #[inline(never)]
    pub fn turn_aside(
        &mut self,
        index: usize,
        at: usize,
        effect: Effect,
        now: Cycle,
        done: Cycle,
        context: &mut Context,
    ) -> Result<(), Box<Diagnostic>> {
        let (timed, costs, slot) = (&context.code[at], context.costs, &self.slots[index]);
        let stall = now + Cycle::from(timed.stall);
        let hold = match effect {
            Effect::Exit => {
                self.leave(index, at, now, context);
                self.arrive(index, effect, done.max(now + 1), context);
                return Ok(());
            }
            Effect::Barrier => {
                self.blocks[usize::from(slot.block)].at_barrier |= 1 << index;
                self.slots[index].barrier = Cycle::MAX;
                self.arrive(index, effect, done.max(now + 1), context);
                Hold { stall, ..Hold::default() }
            }
            _ if timed.route == Route::Fence => Hold { stall, fence: done, ..Hold::default() },
            _ if slot.executed > context.warp_limit && slot.at as usize <= at => {
                let block = &self.blocks[usize::from(slot.block)].block;
                return Err(endless_loop(context.executor, &self.warps[index], block, at, context.warp_limit));
            }
            _ => {
                let branch =
                    stall + if effect == Effect::Divergence || timed.converges { costs.converge } else { costs.branch };
                let (jumps, scheduler) = (slot.at as usize != at + 1, &mut self.schedulers[slot.scheduler.into()]);
                let fetched = if jumps { branch + costs.refetch + scheduler.refetch(now, costs) } else { branch };
                Hold { stall, branch, fetched, ..Hold::default() }
            }
        };
        self.await_long(index, now + 1, hold, context);
        Ok(())
    }

    /// A warp that has exited stays until its results have come.
    fn leave(&mut self, index: usize, at: usize, now: Cycle, context: &mut Context) {
        let stall = now + Cycle::from(context.code[at].stall);
        let branch = stall + context.costs.converge;
        let drain = (branch + Cycle::from(context.model.card.drain_latency())).max(self.slots[index].settled_at());
        self.book(index, at, now + 1, Hold { stall, branch, drain, ..Hold::default() }, context);
        (self.seated, self.leaving) = (self.seated & !(1 << index), self.leaving | 1 << index);
        self.slots[index].counted = drain;
        self.wheel.sleep(index, drain);
    }

    /// The barrier counts the warp's arrival, or its exit, in cycle `counted`; the last one opens it.
    fn arrive(&mut self, index: usize, effect: Effect, counted: Cycle, context: &mut Context) {
        let resident = &mut self.blocks[usize::from(self.slots[index].block)];
        resident.barrier_counted = resident.barrier_counted.max(counted);
        if resident.block.arrive(effect) {
            let opens_at = resident.barrier_counted;
            each_bit(std::mem::take(&mut resident.at_barrier)).for_each(|waiter| self.slots[waiter].barrier = opens_at);
            for waiter in each_bit(std::mem::take(&mut resident.parked)) {
                let slot = &self.slots[waiter];
                self.await_long(waiter, slot.last_issue + 1, Hold { stall: slot.counted, ..Hold::default() }, context);
            }
        }
    }
}

//! Instructions of variable latency: the way from a scheduler's queue through their unit.

use warpscope_model::{Gate, Level};

use super::banks::different_addresses;
use super::issue::{Issued, Issuing};
use super::lsu::Passage;
use super::memory::Client;
use super::model::{NO_SCOREBOARD, Route, Timed};
use super::server::TICKS;
use super::sm::{Context, Sm};
use super::{Cycle, SLOTS};
use crate::execute::{Direction, Effect, Space};

/// From the cycle in which a queued instruction is taken until its source registers are free.
const SOURCE_READ: Cycle = 10;

impl Sm {
    #[inline(always)]
    pub fn enqueue(&mut self, issuing: Issuing, effect: Effect, context: &mut Context) -> Issued {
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
                let warp = self.index * SLOTS as u64 + index as u64;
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

//! Some SMs, with the memory and the dispatcher that they share. Exact and sampled runs differ only in the schedule.

use std::ops::RangeInclusive;
use std::sync::Arc;

use warpscope_model::{Counters, Diagnostic, Series, SmBlocks, Window};

use super::cache::Cache;
use super::dispatch::Dispatcher;
use super::memory::MemorySystem;
use super::server::Turn;
use super::sm::{Context, Sm};
use super::tracer::Tracer;
use super::wheel::QUANTUM;
use super::{Cycle, Model, Tally};
use crate::execute::{Executor, Warp};
use crate::sharing::Others;

/// More SMs than this do not fit in the host's caches together, so each runs longer when its turn comes: for a share
/// of the run so far, within bounds.
const FEW_SMS: usize = 8;
const LONG_TURN_SHARE: Cycle = 8;
const LONG_TURN: RangeInclusive<Cycle> = 2 * QUANTUM..=32 * QUANTUM;

/// Which blocks go to which SMs.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub sms: Vec<TimedSm>,
    /// The blocks to time, in order, where that is not all of them.
    pub sample: Option<Arc<[u64]>>,
    pub others: Option<Others>,
}

#[derive(Clone, Copy, Debug)]
pub struct TimedSm {
    /// How many of the card's SMs it stands for.
    pub weight: f64,
    /// The most blocks that it takes.
    pub quota: u64,
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub executor: Executor,
    model: Arc<Model>,
    sms: Vec<Sm>,
    memory: MemorySystem,
    dispatcher: Dispatcher,
    /// One for each SM of a sample; one for all where every SM stands for itself.
    tallies: Vec<Tally>,
    /// The start of the next turn.
    now: Cycle,
    /// Warp instructions so far.
    pub work: u64,
    warp_limit: u64,
}

impl Machine {
    pub fn new(model: Arc<Model>, executor: Executor, schedule: Schedule, warp_limit: u64) -> Self {
        let blocks = executor.kernel.grid.count();
        let tallies = vec![Tally::new(&model); if schedule.sample.is_some() { schedule.sms.len() } else { 1 }];
        let mut dispatcher = Dispatcher::new(&model.card, schedule.sample, blocks);
        let sm_share = schedule.sms.len() as f64 / schedule.sms.iter().map(|sm| sm.weight).sum::<f64>();
        let pinned = executor.global.buffers().map(|buffer| buffer.pinned).collect();
        let memory =
            MemorySystem::new(&model.card, pinned, sm_share, dispatcher.count as f64 / blocks as f64, schedule.others);
        let mut sms: Vec<_> = (0..).zip(schedule.sms).map(|(index, plan)| Sm::new(&model, index, plan)).collect();
        for _ in 0..model.occupancy.blocks_per_sm {
            for sm in sms.iter_mut().filter(|sm| sm.has_room()) {
                dispatcher.next().into_iter().for_each(|block| sm.expect_block(0, block, &model));
            }
        }
        Self { executor, model, sms, memory, dispatcher, tallies, now: 0, work: 0, warp_limit }
    }

    /// Starts with the L2 that an earlier launch left.
    pub fn inherit_cache(&mut self, earlier: &Self) {
        self.memory.l2 = earlier.memory.l2.clone();
        self.memory.l2.settle();
    }

    /// Once it has finished: keeps only what it has counted and written.
    pub fn shrink(&mut self) {
        self.memory.l2 = Cache::new(0);
        self.executor.global.forget_inputs();
    }

    pub fn is_finished(&self) -> bool {
        self.now == Cycle::MAX
    }

    pub fn now(&self) -> Cycle {
        self.now
    }

    pub fn dispatched(&self) -> u64 {
        self.dispatcher.dispatched
    }

    /// The blocks that each timed SM has been given.
    pub fn given(&self) -> impl Iterator<Item = u64> {
        self.sms.iter().map(|sm| sm.given)
    }

    fn turn_cycles(&self) -> Cycle {
        let long = (self.now / LONG_TURN_SHARE).clamp(*LONG_TURN.start(), *LONG_TURN.end());
        if self.sms.len() > FEW_SMS { long - long % QUANTUM } else { QUANTUM }
    }

    /// Lets each SM take its turn.
    pub fn run_turn(&mut self) -> Result<(), Box<Diagnostic>> {
        let (start, kernel) = (self.now, self.executor.kernel.clone());
        self.memory.start_turn(start);
        let (mut next, count, last_tally) = (Cycle::MAX, self.sms.len(), self.tallies.len() - 1);
        // The SM that goes first finds the shared resources emptiest, so that privilege goes round.
        let first = (super::scramble(start) >> 32) as usize % count;
        let end = start + self.turn_cycles();
        let (mut position, running) = (0, self.sms.iter().filter(|sm| sm.idle_until < end).count());
        for index in (first..count).chain(0..first) {
            let sm = &mut self.sms[index];
            let turn = Turn::new(start..end, position, running, sm.plan.weight);
            position += usize::from(sm.idle_until < end);
            let Tally { instructions, schedulers, traffic, warps } = &mut self.tallies[index.min(last_tally)];
            let mut context = Context {
                model: &self.model,
                code: &self.model.instructions,
                costs: &self.model.costs,
                kernel: &kernel,
                turn,
                executor: &mut self.executor,
                memory: &mut self.memory,
                dispatcher: &mut self.dispatcher,
                instructions,
                schedulers,
                traffic,
                warps,
                work: 0,
                warp_limit: self.warp_limit,
            };
            while sm.idle_until < end {
                sm.run_quantum(&mut context)?;
            }
            self.work += context.work;
            next = next.min(sm.idle_until);
        }
        self.now = if next == Cycle::MAX { next } else { next - next % QUANTUM };
        if self.is_finished() {
            self.sms.iter_mut().for_each(Sm::clear);
        }
        Ok(())
    }

    /// The cycle that the run has reached; at its end, the one in which the last warp left.
    fn reached(&self) -> Cycle {
        if self.is_finished() { self.sms.iter().map(|sm| sm.resident.since).max().unwrap_or(0) } else { self.now }
    }

    /// The counters so far, each SM counted by its weight. They lack the launch's overhead, and the
    /// histogram's cycles with no eligible warp.
    pub fn counters(&self) -> Counters {
        let (mut counters, now) = (Tally::empty_counters(&self.model), self.reached());
        for (tally, sm) in self.tallies.iter().zip(&self.sms) {
            tally.add_to(&mut counters, sm.plan.weight, &self.model);
        }
        for sm in &self.sms {
            let active = sm.resident.up_to(now).active_cycles as f64;
            counters.sm_active_cycles += active * sm.plan.weight;
            counters.busiest_sm_active_cycles = counters.busiest_sm_active_cycles.max(active);
            for (total, scheduler) in counters.schedulers.iter_mut().zip(sm.schedulers.iter()) {
                let resident = scheduler.resident.up_to(now);
                total.active_cycles += resident.active_cycles as f64 * sm.plan.weight;
                total.warp_cycles += resident.warp_cycles as f64 * sm.plan.weight;
            }
        }
        counters.elapsed_cycles = if self.is_finished() { now.max(self.memory.idle_at()) } else { now } as f64;
        counters
    }

    /// The window, cut to the SMs and the cycles that the run has had.
    pub fn clamp(&self, window: Window) -> Window {
        let start = window.start.min(self.reached().saturating_sub(1));
        Window {
            sm: window.sm.min(self.sms.len() as u32 - 1),
            start,
            end: window.end.min(self.reached()).max(start + 1),
        }
    }

    /// Records one SM from here on, and no other.
    pub fn record(&mut self, window: Window) {
        self.sms.iter_mut().for_each(|sm| sm.recorder = None);
        self.sms[window.sm as usize].record(window);
    }

    pub fn trace(&mut self, window: Window) {
        let sm = &mut self.sms[window.sm as usize];
        sm.tracer = Some(Box::new(Tracer::new(window, sm.slots.len(), sm.schedulers.len())));
    }

    /// Whether a replay of the window can start here: all that is under way on its SM is over by then.
    pub fn precedes(&self, window: Window) -> bool {
        let sm = &self.sms[window.sm as usize];
        let outstanding = sm.slots.iter().map(|slot| slot.settled_at().max(slot.counted));
        outstanding.fold(self.now + self.turn_cycles(), Cycle::max) + Tracer::MEMORY <= window.start
    }

    /// The tracer, once it has seen the cycles that the machine has skipped.
    pub fn tracer(&mut self) -> Option<&Tracer> {
        let sm = self.sms.iter_mut().find(|sm| sm.tracer.is_some())?;
        sm.trace_until(self.now, &self.model, &self.executor.kernel);
        sm.tracer.as_deref()
    }

    pub fn blocks(&self) -> Vec<SmBlocks> {
        self.sms.iter().map(|sm| SmBlocks { stands_for: sm.plan.weight, stays: sm.stays.list.clone() }).collect()
    }

    /// About what a clone takes, with the pages that it will no longer share.
    pub fn bytes(&self) -> u64 {
        let of_sm = |sm: &Sm| {
            let blocks = sm.blocks.len() as u64 * u64::from(self.executor.kernel.shared_bytes);
            size_of::<Sm>() as u64 + sm.lsu.l1.bytes() + blocks + sm.warps.iter().map(Warp::bytes).sum::<u64>()
        };
        self.memory.l2.bytes() + self.sms.iter().map(of_sm).sum::<u64>() + self.executor.global.own_bytes()
    }

    pub fn series(&self) -> Option<Series> {
        self.sms.iter().find_map(|sm| sm.series(self.reached()))
    }
}

//! A streaming multiprocessor: its clock, and the coming and going of its blocks and warps.

use std::collections::VecDeque;

use warpscope_gpu::Occupancy;
use warpscope_model::{Diagnostic, Gate, Series, Stay, Window};

use super::cache::Cache;
use super::dispatch::Dispatcher;
use super::fetch::Fetch;
use super::lsu::Lsu;
use super::memory::MemorySystem;
use super::model::{Costs, Model, Timed};
use super::recorder::Recorder;
use super::rivals::Rivals;
use super::scheduler::{Residency, Scheduler};
use super::server::{Turn, Unit};
use super::slot::Slot;
use super::stays::Stays;
use super::table::Table;
use super::tally::{InstructionTally, SchedulerTally, Traffic};
use super::tracer::Tracer;
use super::waits::Hold;
use super::wheel::{QUANTUM, Wheel};
use super::{Cycle, SLOTS, Slots, TimedSm};
use crate::execute::{Block, Executor, Kernel, Warp, each_bit};

/// What an SM works with during a quantum, but does not own.
pub struct Context<'a> {
    pub model: &'a Model,
    /// The parts of the model, and below of the tally, that each issue needs.
    pub code: &'a [Timed],
    pub costs: &'a Costs,
    pub kernel: &'a Kernel,
    pub turn: Turn,
    pub executor: &'a mut Executor,
    pub memory: &'a mut MemorySystem,
    pub dispatcher: &'a mut Dispatcher,
    pub instructions: &'a mut [InstructionTally],
    pub schedulers: &'a mut [SchedulerTally],
    pub traffic: &'a mut Traffic,
    pub warps: &'a mut u64,
    /// Warp instructions in this turn.
    pub work: u64,
    pub warp_limit: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Resident {
    pub block: Block,
    start: Cycle,
    /// The slots of its warps that have not left, of those that have arrived at its barrier, and of those among them
    /// that can go no further until it opens.
    pub slots: Slots,
    pub at_barrier: Slots,
    pub parked: Slots,
    /// When the latest arrival at the barrier was counted.
    pub barrier_counted: Cycle,
}

#[derive(Clone, Debug)]
pub struct Sm {
    pub index: u64,
    pub plan: TimedSm,
    pub slots: Table<Slot, SLOTS>,
    /// The values of each slot's warp. They lag behind while it touches only registers.
    pub warps: Table<Warp, SLOTS>,
    pub blocks: Vec<Resident>,
    pub rivals: Rivals,
    pub schedulers: Table<Scheduler, 8>,
    pub wheel: Wheel,
    /// Warps that wait for nothing of their own, and so compete for issue.
    pub ready: Slots,
    /// Warps whose gate is closed.
    pub gated: Slots,
    /// Warps that wait for their stall count alone.
    pub counting: Slots,
    /// The warps whose next instruction needs each gate.
    pub wanting: [Slots; Gate::COUNT],
    /// The slots of the schedulers that cannot dispatch.
    pub stalled: Slots,
    /// Warps that start when they wake.
    pub starting: Slots,
    /// Warps that have exited, and leave when they wake.
    pub leaving: Slots,
    /// Where only a pool of warps competes: those in it, and those that are ready but for a seat.
    pub seated: Slots,
    pub unseated: Slots,
    pub fetch: Fetch,
    pub lsu: Lsu,
    pub adu: Unit,
    pub fp64: Unit,
    pub recorder: Option<Box<Recorder>>,
    pub tracer: Option<Box<Tracer>>,
    pub stays: Stays,
    /// Counts blocks, where a scheduler's counts warps.
    pub resident: Residency,
    /// Blocks that it has been given so far.
    pub given: u64,
    /// The most instructions that one of its warps has had behind it at an access.
    pub foremost: u64,
    /// Blocks that it has still to ask for.
    room: u32,
    /// Blocks on their way here, and when they start.
    arrivals: VecDeque<(Cycle, u64)>,
    next_block_start: Cycle,
    /// When the dispatcher serves its last request, and when a block next arrives or is asked for.
    served_at: Cycle,
    next_move: Cycle,
    pub occupied: Slots,
    next_scheduler: usize,
    /// Nothing happens here before this cycle.
    pub idle_until: Cycle,
}

impl Sm {
    pub fn new(model: &Model, index: u64, plan: TimedSm) -> Self {
        let (card, schedulers) = (&model.card, model.card.schedulers());
        Self {
            index,
            plan,
            slots: Table::new(card.warp_slots(), |slot| Slot::new(slot % schedulers)),
            warps: Table::new(card.warp_slots(), |_| Warp::default()),
            blocks: Vec::new(),
            rivals: Rivals::new(card.policy()),
            schedulers: Table::new(schedulers, |index| Scheduler::new(model, index)),
            wheel: Wheel::default(),
            ready: 0,
            gated: 0,
            stalled: 0,
            counting: 0,
            wanting: [0; _],
            starting: 0,
            leaving: 0,
            seated: 0,
            unseated: 0,
            fetch: Fetch::new(model),
            lsu: Lsu::new(model),
            adu: Unit::default(),
            fp64: Unit::default(),
            recorder: None,
            tracer: None,
            stays: Stays::default(),
            resident: Residency::default(),
            given: 0,
            foremost: 0,
            room: model.occupancy.blocks_per_sm,
            arrivals: VecDeque::new(),
            next_block_start: 0,
            served_at: 0,
            next_move: 0,
            occupied: 0,
            next_scheduler: 0,
            idle_until: Cycle::MAX,
        }
    }

    /// Runs the cycles of its next quantum, skipping those in which nothing happens.
    pub fn run_quantum(&mut self, context: &mut Context) -> Result<(), Box<Diagnostic>> {
        let (mut now, start) = (self.idle_until, self.idle_until - self.idle_until % QUANTUM);
        self.wheel.start_quantum(start);
        self.renew_gates_and_stalls(now);
        loop {
            let due = self.wheel.take(now);
            (self.gated, self.stalled) = (self.gated & !due.let_through, self.stalled & !due.resumed);
            if (due.woken & (self.starting | self.leaving) != 0) | (self.next_move <= now) | self.tracer.is_some() {
                self.begin_eventful_cycle(due.woken, now, context);
            } else {
                self.admit(due.woken, now, context);
            }
            let eligible = self.eligible();
            let has_eligible = |scheduler: &Scheduler| u64::from(eligible & scheduler.slots != 0);
            let issuing = self.schedulers.iter().rfold(0, |later, scheduler| 2 * later + has_eligible(scheduler));
            context.work += u64::from(issuing.count_ones());
            for index in each_bit(issuing) {
                self.issue(index, eligible & self.schedulers[index].slots, now, context)?;
            }
            // An issue may have left others eligible, or freed a seat.
            let goes_on = (issuing != 0) & (self.eligible() | self.unseated != 0);
            let next = std::hint::select_unpredictable(goes_on, now + 1, self.wheel.next().min(self.next_move));
            if next >= start + QUANTUM {
                self.idle_until = if issuing != 0 && next == now + 1 { next } else { self.next_event() };
                return Ok(());
            }
            now = next;
        }
    }

    #[inline(always)]
    pub fn eligible(&self) -> Slots {
        self.ready & !(self.gated | self.stalled)
    }

    /// The first cycle after this quantum in which anything happens.
    fn next_event(&self) -> Cycle {
        let unblocked = each_bit(self.ready).map(|index| self.unblocked_at(index));
        unblocked.fold(self.wheel.earliest_later().min(self.next_move), Cycle::min)
    }

    /// Begins a cycle in which blocks or warps come or go, or which is traced.
    #[inline(never)]
    fn begin_eventful_cycle(&mut self, mut woken: Slots, now: Cycle, context: &mut Context) {
        self.trace_until(now, context.model, context.kernel);
        if self.next_move <= now {
            self.move_blocks(now, context);
            woken |= self.wheel.take(now).woken;
        }
        if let starting @ 1.. = woken & self.starting {
            self.start_warps(starting, now, context);
            woken = woken & !starting | self.wheel.take(now).woken;
        }
        if woken & self.leaving != 0 {
            self.retire(woken & self.leaving, now, context);
        }
        self.admit(woken & self.occupied, now, context);
        self.trace_until(now + 1, context.model, context.kernel);
    }

    /// Asks for blocks while there is room, and starts those that have arrived. An SM asks for one at a time, so the
    /// dispatcher serves the SMs in turn.
    fn move_blocks(&mut self, now: Cycle, context: &mut Context) {
        while self.served_at <= now && self.has_room() {
            let Some((served_at, number)) = context.dispatcher.refill(context.turn.moment(now), self.plan.weight)
            else {
                self.served_at = Cycle::MAX;
                break;
            };
            self.served_at = served_at;
            self.expect_block(
                (served_at + Cycle::from(context.model.card.block_turnaround())).max(now + 1),
                number,
                context.model,
            );
        }
        while let Some((_, number)) = self.arrivals.pop_front_if(|(start, _)| *start <= now) {
            self.start_block(number, now, context);
        }
        let next_request = if self.has_room() { self.served_at } else { Cycle::MAX };
        self.next_move = self.arrivals.front().map_or(next_request, |&(start, _)| start.min(next_request));
    }

    pub fn has_room(&self) -> bool {
        self.given < self.plan.quota && self.room > 0
    }

    /// Only when a block ends does an SM look at how many it can take. Warps that have left other blocks count too.
    fn measure_room(&mut self, occupancy: &Occupancy) {
        let (warps, coming) = (occupancy.warps_per_block, self.arrivals.len() as u32);
        let by_warps = (occupancy.blocks_per_sm * warps - self.occupied.count_ones()) / warps;
        let blocks =
            occupancy.limit_blocks.min(occupancy.limit_registers).min(occupancy.limit_shared.unwrap_or(u32::MAX));
        self.room = by_warps.min(blocks - self.resident.warps as u32) - coming;
    }

    pub fn expect_block(&mut self, earliest: Cycle, number: u64, model: &Model) {
        let start = earliest.max(self.next_block_start);
        self.next_block_start = start + Cycle::from(model.card.block_interval());
        self.arrivals.push_back((start, number));
        self.idle_until = self.idle_until.min(start);
        (self.given, self.room) = (self.given + 1, self.room - 1);
    }

    fn start_block(&mut self, number: u64, now: Cycle, context: &mut Context) {
        let place = self.blocks.iter().position(|other| other.slots == 0).unwrap_or(self.blocks.len());
        if place == self.blocks.len() {
            self.blocks.push(Resident::default());
        }
        let mut block = std::mem::take(&mut self.blocks[place].block);
        block.restart(context.kernel, number);
        self.blocks[place] = Resident { block, start: now, ..Resident::default() };
        let warps = context.kernel.warps_per_block();
        for warp in 0..warps {
            let index = self.free_slot();
            let slot = &mut self.slots[index];
            self.warps[index].restart(context.kernel, warp);
            slot.restart(place, &self.warps[index]);
            self.rivals.join(index, self.resident.warps);
            self.blocks[place].slots |= 1 << index;
            let scheduler = &mut self.schedulers[slot.scheduler.into()];
            let start = scheduler.next_warp_start.max(now + Cycle::from(context.model.card.block_interval()));
            scheduler.next_warp_start = start + Cycle::from(context.model.card.warp_interval());
            self.starting |= 1 << index;
            self.wheel.sleep(index, start);
        }
        self.resident.change(now, 1);
        // So that warp 0 of every block does not land on the same scheduler.
        self.next_scheduler += usize::from((warps as usize).is_multiple_of(self.schedulers.len()));
        *context.warps += u64::from(warps);
    }

    /// A slot of the next scheduler in turn that has one.
    fn free_slot(&mut self) -> usize {
        loop {
            let free = self.schedulers[self.next_scheduler % self.schedulers.len()].slots & !self.occupied;
            self.next_scheduler += 1;
            if free != 0 {
                self.occupied |= 1 << free.trailing_zeros();
                return free.trailing_zeros() as usize;
            }
        }
    }

    fn start_warps(&mut self, slots: Slots, now: Cycle, context: &mut Context) {
        self.starting &= !slots;
        for index in each_bit(slots) {
            self.count_resident(index, now, 1);
            let fetched = now + Cycle::from(context.model.card.warp_interval());
            self.await_long(index, now, Hold { fetched, ..Hold::default() }, context);
        }
    }

    fn retire(&mut self, slots: Slots, now: Cycle, context: &mut Context) {
        (self.leaving, self.occupied) = (self.leaving & !slots, self.occupied & !slots);
        let before = self.resident.warps;
        for index in each_bit(slots) {
            self.count_resident(index, now, -1);
            let place = usize::from(self.slots[index].block);
            let Resident { block, start, slots, .. } = &mut self.blocks[place];
            *slots &= !(1 << index);
            if *slots == 0 {
                self.stays.add(Stay {
                    place: place as u32,
                    first_block: block.number,
                    blocks: 1,
                    start: *start,
                    end: now,
                });
                self.rivals.outlive(index);
                self.resident.change(now, -1);
            }
        }
        if self.resident.warps < before {
            self.measure_room(&context.model.occupancy);
            self.move_blocks(now, context);
        }
    }

    fn count_resident(&mut self, slot: usize, now: Cycle, change: i64) {
        let index = self.slots[slot].scheduler.into();
        let resident = &mut self.schedulers[index].resident;
        if let Some(recorder) = &mut self.recorder {
            recorder.residency(index, resident.warps, resident.since, now);
        }
        resident.change(now, change);
    }

    /// Once it has finished: lets go of its registers, its shared memory and its cache, which are most of its size.
    pub fn clear(&mut self) {
        self.warps = Table::new(0, |_| Warp::default());
        (self.blocks, self.lsu.l1) = (Vec::new(), Cache::new(0));
    }

    pub fn record(&mut self, window: Window) {
        self.recorder = Some(Box::new(Recorder::new(window, self.schedulers.len())));
    }

    pub fn series(&self, reached: Cycle) -> Option<Series> {
        let mut recorder = (**self.recorder.as_ref()?).clone();
        for (index, Scheduler { resident, .. }) in self.schedulers.iter().enumerate() {
            recorder.residency(index, resident.warps, resident.since, reached);
        }
        Some(recorder.series(reached))
    }
}

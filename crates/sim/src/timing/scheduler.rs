//! A warp scheduler with its pipes, queues and register banks.

use warpscope_model::{Gate, GateNow};

use super::model::{Costs, Model, Timed};
use super::rivals::Incumbent;
use super::server::{Queue, TICKS, Unit};
use super::{Cycle, Slots};

/// Cycles that operand reads may lag behind issue before dispatch has to stall.
const READ_SLACK: Cycle = 2;

#[derive(Clone, Debug)]
pub struct Scheduler {
    /// The slots that are its own.
    pub slots: Slots,
    pub resident: Residency,
    pub last: Incumbent,
    last_instruction: usize,
    pipes: [Unit; Gate::COUNT],
    pub xu: Unit,
    fetch: Unit,
    issues_at_last_jump: u64,
    pub issue_port: Unit,
    /// Those of the gates from `Gate::Xu` on.
    queues: [Queue; 5],
    pub next_warp_start: Cycle,
    pub opens_at: [Cycle; Gate::COUNT],
    banks_free_at: [Cycle; 4],
    banks_behind_until: Cycle,
    /// Nothing issues before this cycle.
    pub dispatch_free_at: Cycle,
    pub issue_cycles: u64,
}

/// A number of resident warps, added up over time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Residency {
    pub warps: u64,
    pub since: Cycle,
    pub active_cycles: u64,
    pub warp_cycles: u64,
}

impl Residency {
    pub fn up_to(self, now: Cycle) -> Self {
        let cycles = now.saturating_sub(self.since);
        Self {
            since: now.max(self.since),
            active_cycles: self.active_cycles + if self.warps > 0 { cycles } else { 0 },
            warp_cycles: self.warp_cycles + self.warps * cycles,
            ..self
        }
    }

    pub fn change(&mut self, now: Cycle, by: i64) {
        *self = Self { warps: self.warps.wrapping_add_signed(by), ..self.up_to(now) };
    }
}

impl Scheduler {
    pub fn new(model: &Model, index: u32) -> Self {
        let card = &model.card;
        Self {
            slots: (index..card.warp_slots())
                .step_by(card.schedulers() as usize)
                .fold(0, |slots, slot| slots | 1 << slot),
            resident: Residency::default(),
            last: Incumbent::default(),
            last_instruction: 0,
            pipes: Default::default(),
            xu: Unit::default(),
            fetch: Unit::default(),
            issue_port: Unit::default(),
            queues: [card.xu_queue(), card.adu_queue(), card.mio_queue(), card.lg_queue(), card.mio_queue()]
                .map(Queue::new),
            next_warp_start: 0,
            opens_at: [0; _],
            banks_free_at: [0; _],
            dispatch_free_at: 0,
            issue_cycles: 0,
            issues_at_last_jump: 0,
            banks_behind_until: 0,
        }
    }

    #[inline(always)]
    pub fn is_open(&self, gate: Gate, now: Cycle) -> bool {
        self.opens_at[gate as usize] <= now
    }

    /// Notes which slot has issued, and tells whether that went straight on, and so finds its operands for reuse.
    #[inline(always)]
    pub fn pass_turn(&mut self, slot: usize, at: usize, timed: &Timed) -> bool {
        let goes_on = (self.last.slot == slot) & (self.last_instruction + 1 == at);
        (self.last, self.last_instruction) = (Incumbent { slot, greedy: !timed.yields }, at);
        goes_on
    }

    /// Returns when the pipe can take the next.
    #[inline(always)]
    pub fn take_pipe(&mut self, gate: Gate, now: Cycle, ticks: u32) -> Cycle {
        self.pipes[gate as usize].take(now, ticks.into());
        self.pipes[gate as usize].free_at()
    }

    /// Of two FMA pipes, floats take the light one unless it is busy, and the heavy one also multiplies integers.
    /// Returns when there is room for a float, and for an integer.
    #[inline(always)]
    pub fn take_fma_pipe(&mut self, timed: &Timed, now: Cycle) -> [Cycle; 2] {
        let (light, heavy, is_float) = (Gate::Fma as usize, Gate::FmaHeavy as usize, timed.gate == Gate::Fma);
        let pipe = std::hint::select_unpredictable(is_float & (self.pipes[light].free_at() <= now), light, heavy);
        self.pipes[pipe].take(now, u64::from(timed.ticks) << u8::from(is_float));
        [self.pipes[heavy].free_at().min(self.pipes[light].free_at()), self.pipes[heavy].free_at()]
    }

    /// Puts an instruction in the queue behind `gate`, which it leaves at `departure`. Returns when there is room.
    #[inline(always)]
    pub fn enqueue(&mut self, gate: Gate, departure: Cycle) -> Cycle {
        self.queues[gate as usize - Gate::Xu as usize].push(departure, 1)
    }

    pub fn gate_now(&self, gate: Gate, now: Cycle) -> GateNow {
        let queue = gate.is_queue().then(|| &self.queues[gate as usize - Gate::Xu as usize]);
        let (holds, depth) = queue.map_or((u32::from(!self.is_open(gate, now)), 1), |queue| queue.filling(now));
        GateNow { gate, holds, depth }
    }

    /// Each bank reads one register a cycle. When they fall behind, dispatch must wait until the cycle returned.
    /// An instruction that takes its pipe for more than one cycle has that much longer to read.
    #[inline(always)]
    pub fn read_operands(&mut self, now: Cycle, reads: [u8; 4], ticks: u32) -> Cycle {
        if self.banks_behind_until <= now && u32::from_le_bytes(reads) & 0xfefe_fefe == 0 {
            return 0;
        }
        for (free_at, reads) in self.banks_free_at.iter_mut().zip(reads) {
            *free_at = now.max(*free_at) + Cycle::from(reads);
            self.banks_behind_until = self.banks_behind_until.max(*free_at);
        }
        self.banks_behind_until.saturating_sub(READ_SLACK * u64::from(ticks).div_ceil(TICKS).max(1) - 1)
    }

    /// How long a warp that jumps `now` waits for its turn to fetch. The unit has meanwhile refilled the buffers of the
    /// warps that issued; only one that has jumped, and so lost its buffer, notices the backlog.
    pub fn refetch(&mut self, now: Cycle, costs: &Costs) -> Cycle {
        let refills = self.issue_cycles - std::mem::replace(&mut self.issues_at_last_jump, self.issue_cycles);
        self.fetch.take(0, refills * costs.fetch_ticks);
        self.fetch.take(now, costs.jump_ticks) - now
    }
}

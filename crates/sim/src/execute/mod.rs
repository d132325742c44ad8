//! Values, apart from time: applies an instruction to the lanes of a warp, and tells its effect.

mod access;
mod atomic;
mod constants;
mod control;
mod convert;
mod decode;
mod driver;
mod fault;
mod float;
mod global;
mod halves;
mod integer;
mod kernel;
mod lanes;
mod memories;
mod memory;
mod operation;
mod paths;
mod probe;
mod rounding;
mod warp;

use std::sync::Arc;

pub use access::{Access, Direction, LaneRun, Space};
use control::Reduction;
pub use convert::divides;
use fault::Fault;
pub use fault::verb;
pub use global::{GlobalMemory, MAX_BUFFER_BYTES, PAGE_BYTES, locate};
pub use kernel::Kernel;
use lanes::{ALL_LANES, Flag, Lanes, Row, Stored, from_fn};
pub use lanes::{LANES, each_bit};
use operation::{Action, Operation};
use paths::Paths;
use rustc_hash::FxHashSet;
use warpscope_isa::{Abi, Special};
use warpscope_model::Diagnostic;

/// What an instruction did that the timing must know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Nothing,
    /// It touched the addresses in [`Executor::access`].
    Access,
    Jump,
    /// The warp split, joined, or turned to another of its paths.
    Divergence,
    /// All of the warp has reached the block's barrier.
    Barrier,
    Exit,
}

#[derive(Clone, Debug, Default)]
pub struct Warp {
    /// Its number within the block.
    pub index: u32,
    paths: Paths,
    rows: Vec<Stored>,
    predicates: [u32; Flag::COUNT],
    local: Vec<Row>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub number: u64,
    position: [u32; 3],
    shared: Vec<u8>,
    live_warps: u32,
    waiting_warps: u32,
    /// Threads at the barrier, and those of them whose predicate holds.
    votes: (Option<Reduction>, u32, u32),
    barrier_result: u32,
}

#[derive(Clone, Debug)]
pub struct Executor {
    pub kernel: Arc<Kernel>,
    pub global: GlobalMemory,
    pub access: Access,
    pub printed: String,
    /// The blocks that may have divided by zero.
    pub suspects: FxHashSet<u64>,
    pool: Vec<Stored>,
}

/// One instruction, done.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub effect: Effect,
    /// The lanes whose guard held.
    pub active: u32,
}

impl Warp {
    /// The index of its next instruction.
    #[inline(always)]
    pub fn at(&self) -> usize {
        self.paths.running.at as usize
    }

    /// The lanes that will execute it.
    #[inline(always)]
    pub fn lanes(&self) -> u32 {
        self.paths.running.lanes
    }

    /// What its registers and its stack take.
    pub fn bytes(&self) -> u64 {
        ((self.rows.len() + self.local.len()) * size_of::<Row>()) as u64
    }

    /// Starts over as a new warp. Like the hardware, it clears no registers.
    pub fn restart(&mut self, kernel: &Kernel, index: u32) {
        let threads = kernel.block.count() as u32 - index * LANES as u32;
        self.index = index;
        self.paths.restart(!ALL_LANES.unbounded_shl(threads));
        self.rows.resize(kernel.rows, Stored::default());
        self.predicates = [0; Flag::COUNT];
        self.predicates[usize::from(Flag::ALWAYS)] = ALL_LANES;
    }
}

impl Block {
    /// Starts over as another block, in the same shared memory.
    pub fn restart(&mut self, kernel: &Kernel, number: u64) {
        let mut shared = std::mem::take(&mut self.shared);
        shared.clear();
        shared.resize(kernel.shared_bytes as usize, 0);
        *self = Self {
            number,
            position: kernel.grid.position(number).to_array(),
            shared,
            live_warps: kernel.warps_per_block(),
            ..Self::default()
        };
    }

    pub fn shared(&self) -> &[u8] {
        &self.shared
    }

    /// Up to four bytes of its shared memory.
    pub fn shared_value(&self, offset: u32, bytes: u32) -> u32 {
        self.shared[offset as usize..][..bytes as usize].iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
    }

    pub fn is_finished(&self) -> bool {
        self.live_warps == 0
    }

    /// Notes a warp's [`Effect::Barrier`] or [`Effect::Exit`], and tells whether that opens the barrier.
    pub fn arrive(&mut self, effect: Effect) -> bool {
        match effect {
            Effect::Exit => self.live_warps -= 1,
            _ => self.waiting_warps += 1,
        }
        let opens = self.waiting_warps > 0 && self.waiting_warps == self.live_warps;
        if opens {
            self.waiting_warps = 0;
            self.barrier_result = match std::mem::take(&mut self.votes) {
                (Some(Reduction::Count), _, ayes) => ayes,
                (Some(Reduction::All), voters, ayes) => (ayes == voters).into(),
                (Some(Reduction::Any), _, ayes) => (ayes > 0).into(),
                (None, ..) => self.barrier_result,
            };
        }
        opens
    }

    fn count_votes(&mut self, reduction: Option<Reduction>, voters: u32, ayes: u32) {
        if reduction.is_some() {
            self.votes = (reduction, self.votes.1 + voters.count_ones(), self.votes.2 + ayes.count_ones());
        }
    }
}

impl Executor {
    /// Executes the warp's next instructions for as long as they touch only registers and `may_run` agrees, which is
    /// told each one's index and active lanes. `kernel` is this executor's own, lent so that it need not be cloned.
    #[inline(always)]
    pub fn compute_while(&mut self, kernel: &Kernel, warp: &mut Warp, mut may_run: impl FnMut(usize, u32) -> bool) {
        let (mut at, running) = (warp.at(), warp.lanes());
        let mut lanes = self.lanes(warp, running);
        while let Some(op @ Operation { action: Action::Compute(compute), .. }) = kernel.operations.get(at)
            && let active = running & lanes.flag(op.guard)
            && may_run(at, active)
        {
            op.apply(*compute, &mut lanes, active);
            at += 1;
        }
        warp.paths.running.at = at as u32;
    }

    /// Executes the warp's next instruction, whatever it is.
    #[inline(always)]
    pub fn step(
        &mut self,
        kernel: &Kernel,
        warp: &mut Warp,
        block: &mut Block,
        clock: u64,
    ) -> Result<Step, Box<Diagnostic>> {
        let at = warp.paths.running.at;
        let Some(op) = kernel.operations.get(at as usize) else {
            return Err(self.explain(Fault::OffTheEnd, at, warp, block));
        };
        warp.paths.running.at += 1;
        let active = warp.paths.running.lanes & op.guard.read(&warp.predicates);
        let effect = match &op.action {
            _ if active == 0 => Ok(Effect::Nothing),
            Action::Compute(compute) => {
                op.apply(*compute, &mut self.lanes(warp, active), active);
                Ok(Effect::Nothing)
            }
            Action::Special { register, wide } => {
                self.read_special(*register, *wide, op, (warp, block), active, clock);
                Ok(Effect::Nothing)
            }
            Action::Memory(transfer) => self.transfer(transfer, op, warp, block, active).map(|()| Effect::Access),
            Action::Flow(flow) => self.flow(*flow, op, warp, block, active),
        };
        effect.map(|effect| Step { effect, active }).map_err(|fault| self.explain(*fault, at, warp, block))
    }

    #[inline(always)]
    fn lanes<'a>(&'a mut self, warp: &'a mut Warp, active: u32) -> Lanes<'a> {
        Lanes { own: &mut warp.rows, pool: &mut self.pool, predicates: &mut warp.predicates, mask: active, active }
    }

    #[inline(never)]
    fn read_special(
        &mut self,
        register: Special,
        wide: bool,
        op: &Operation,
        (warp, block): (&mut Warp, &Block),
        active: u32,
        clock: u64,
    ) {
        let thread = |axis: usize| self.kernel.thread_positions[warp.index as usize][axis];
        let values = match register {
            Special::ThreadX => thread(0),
            Special::ThreadY => thread(1),
            Special::ThreadZ => thread(2),
            Special::BlockX => [block.position[0]; LANES],
            Special::BlockY => [block.position[1]; LANES],
            Special::BlockZ => [block.position[2]; LANES],
            Special::Lane => from_fn(|lane| lane as u32),
            Special::LaneMaskEqual => from_fn(|lane| 1 << lane),
            Special::LaneMaskLess => from_fn(|lane| !(ALL_LANES << lane)),
            Special::LaneMaskLessOrEqual => from_fn(|lane| !(ALL_LANES << lane << 1)),
            Special::LaneMaskGreater => from_fn(|lane| ALL_LANES << lane << 1),
            Special::LaneMaskGreaterOrEqual => from_fn(|lane| ALL_LANES << lane),
            Special::Clock => [clock as u32; LANES],
            Special::ClockHigh => [(clock >> 32) as u32; LANES],
            Special::SharedWindowHigh => [(Abi::SHARED_WINDOW >> 32) as u32; LANES],
            Special::Zero if op.mode[0] == warp::BARRIER_RESULT => [block.barrier_result; LANES],
            Special::BlockInCluster | Special::StackLimit | Special::Zero => [0; LANES],
        };
        let mut lanes = self.lanes(warp, if op.uniform { ALL_LANES } else { active });
        lanes.write(op.result, values);
        lanes.write_flag(op.result_flags[0], if values[0] == 0 { 0 } else { ALL_LANES });
        if wide {
            lanes.write(op.result.plus(1), [if register == Special::Clock { (clock >> 32) as u32 } else { 0 }; LANES]);
        }
    }
}

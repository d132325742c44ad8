//! Follows values that mean nothing. Making one is no mistake, since many kernels discard it; using it is.

use rustc_hash::FxHashMap;
use warpscope_isa::{Class, File, Instruction, Opcode, Register};
use warpscope_model::Diagnostic;

use super::{Act, Kind, Scene, shared_runs};
use crate::execute::{
    Access, Direction, Effect, Executor, Kernel, LANES, LaneRun, Space, Step, Warp, divides, each_bit,
};

/// For each lane, 0 if its value is defined, or else 1 more than the index of its [`Origin`].
type Marks = [u32; LANES];
const DEFINED: Marks = [0; LANES];
/// The mark of shared memory that no thread has written.
const UNWRITTEN: u32 = u32::MAX;
/// A block that makes more undefined values than this, and uses none, is left in peace.
const MOST_ORIGINS: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
enum Origin {
    Uninitialized { offset: u32 },
    Shuffle { lane: u32 },
    Division,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cell {
    Register(File, u32),
    /// A word of the stack.
    Local(u64),
}

#[derive(Clone, Debug)]
pub struct Undefined {
    /// For each instruction, whether it can make an undefined value by itself.
    makes: Vec<bool>,
    origins: Vec<(Origin, Act)>,
    /// By warp. Only cells with a mark are here.
    cells: FxHashMap<(u32, Cell), Marks>,
    /// For each byte.
    shared: Vec<u32>,
    /// Found before an instruction overwrites its sources: the lanes that a shuffle reads, the marks that a selection
    /// picks, or the lanes whose divisor is zero.
    foreseen: Marks,
}

impl Undefined {
    pub fn new(kernel: &Kernel) -> Self {
        let makes = |instruction: &Instruction| instruction.opcode == Opcode::SHFL || divides(instruction);
        let makes = kernel.program.instructions.iter().map(makes).chain([false]).collect();
        Self { makes, origins: Vec::new(), cells: FxHashMap::default(), shared: Vec::new(), foreseen: DEFINED }
    }

    pub fn restart(&mut self, shared_bytes: u32) {
        (self.origins, self.cells, self.shared) =
            (Vec::new(), FxHashMap::default(), vec![UNWRITTEN; shared_bytes as usize]);
    }

    #[inline(always)]
    pub fn watches(&self, at: usize) -> bool {
        self.makes[at] || !self.cells.is_empty()
    }

    #[inline(always)]
    pub fn before(&mut self, executor: &mut Executor, warp: &mut Warp) {
        if self.watches(warp.at()) {
            self.foresee(executor, warp);
        }
    }

    fn foresee(&mut self, executor: &mut Executor, warp: &mut Warp) {
        let kernel = executor.kernel.clone();
        let Some(instruction) = kernel.program.instructions.get(warp.at()) else { return };
        self.foreseen = match instruction.opcode {
            Opcode::SHFL => executor.moved(warp, &[std::array::from_fn(|lane| lane as u32)]),
            Opcode::SEL | Opcode::FSEL => {
                let sources = [0, 1].map(|position| self.marks(warp, instruction.sources()[position].register()));
                executor.moved(warp, &sources)
            }
            _ if divides(instruction) => [executor.zero_lanes(warp); LANES],
            _ => return,
        };
    }

    #[inline(always)]
    pub fn after(&mut self, scene: &mut Scene, warp: &Warp, at: usize, step: Step, is_shared: bool) {
        if step.active != 0 && (is_shared || self.watches(at)) {
            self.follow(scene, warp, at, step, is_shared);
        }
    }

    fn follow(&mut self, scene: &mut Scene, warp: &Warp, at: usize, step: Step, is_shared: bool) {
        let (instruction, access) = (&scene.executor.kernel.program.instructions[at], &scene.executor.access);
        let mut marks = if self.cells.is_empty() { DEFINED } else { self.marks(warp, instruction.reads()) };
        let is_access = step.effect == Effect::Access;
        let is_division = |&mark: &u32| matches!(self.origins[mark as usize - 1].0, Origin::Division);
        let mut marked = each_bit(step.active).map(|lane| marks[lane]).filter(|&mark| mark != 0);
        let used = match instruction.class() {
            Class::Branch => marked.next(),
            // A reciprocal may be taken ahead of a division that never comes. Only the division compares it.
            Class::Compare => marked.find(is_division),
            _ if is_access && access.space == Space::Global && access.direction != Direction::Load => marked.next(),
            _ => None,
        };
        used.into_iter().for_each(|mark| self.report(scene, mark));

        let act = |lane| Act::new(warp, lane, at);
        match instruction.opcode {
            Opcode::SHFL => {
                let values = self.marks(warp, instruction.sources()[0].register());
                for lane in each_bit(step.active) {
                    let from = self.foreseen[lane];
                    let is_present = step.active >> from & 1 == 1;
                    marks[lane] = if is_present {
                        values[from as usize]
                    } else {
                        self.mark(Origin::Shuffle { lane: from }, act(lane))
                    };
                }
            }
            Opcode::SEL | Opcode::FSEL => {
                marks = join(self.foreseen, self.marks(warp, instruction.sources()[2].register()))
            }
            _ if divides(instruction) => {
                each_bit(step.active & self.foreseen[0])
                    .for_each(|lane| marks[lane] = self.mark(Origin::Division, act(lane)));
            }
            _ if is_shared => self.through_shared(scene, &mut marks, act),
            _ if is_access && access.space == Space::Local => {
                for (lane, address) in access.addresses() {
                    let cell = Cell::Local(address / 4);
                    match access.direction {
                        Direction::Load => {
                            marks[lane] = self.cells.get(&(warp.index, cell)).map_or(0, |held| held[lane])
                        }
                        _ => self.set(warp, cell, 1 << lane, &marks),
                    }
                }
            }
            _ => {}
        }
        if !self.cells.is_empty() || marks != DEFINED {
            // A shuffle's predicate says where its value came from, which is known.
            let written = instruction
                .writes()
                .filter(|register| instruction.opcode != Opcode::SHFL || register.file == File::General);
            written.for_each(|register| {
                self.set(warp, Cell::Register(register.file, register.index), step.active, &marks)
            });
        }
    }

    fn through_shared(&mut self, scene: &mut Scene, marks: &mut Marks, act: impl Fn(usize) -> Act) {
        let access = &scene.executor.access;
        let is_unmarked = *marks == DEFINED;
        for run in shared_runs(scene.executor) {
            let held = &mut self.shared[run.address as usize..][..run.bytes(access.bytes) as usize];
            match access.direction {
                Direction::Load if held.iter().fold(0, |any, mark| any | mark) == 0 => {}
                Direction::Store if is_unmarked => held.fill(0),
                _ => self.through_each_lane(access, run, marks, &act),
            }
        }
    }

    /// A wide load may take in padding, so it is undefined only if all its bytes are.
    fn through_each_lane(&mut self, access: &Access, run: LaneRun, marks: &mut Marks, act: impl Fn(usize) -> Act) {
        for lane in run.range() {
            let offset = run.address_of(lane, access.bytes) as u32;
            let bytes = offset as usize..(offset + access.bytes) as usize;
            if access.direction != Direction::Store {
                let held = self.shared[bytes.clone()].iter().copied().min().unwrap_or(0);
                let held =
                    if held == UNWRITTEN { self.mark(Origin::Uninitialized { offset }, act(lane)) } else { held };
                marks[lane] = marks[lane].max(held);
            }
            if access.direction != Direction::Load {
                self.shared[bytes].fill(marks[lane]);
            }
        }
    }

    fn marks(&self, warp: &Warp, registers: impl IntoIterator<Item = Register>) -> Marks {
        let held = |register: Register| self.cells.get(&(warp.index, Cell::Register(register.file, register.index)));
        registers.into_iter().filter_map(held).copied().fold(DEFINED, join)
    }

    fn mark(&mut self, origin: Origin, act: Act) -> u32 {
        if self.origins.len() == MOST_ORIGINS {
            return 0;
        }
        self.origins.push((origin, act));
        self.origins.len() as u32
    }

    fn set(&mut self, warp: &Warp, cell: Cell, lanes: u32, marks: &Marks) {
        let mut held = self.cells.remove(&(warp.index, cell)).unwrap_or(DEFINED);
        each_bit(lanes).for_each(|lane| held[lane] = marks[lane]);
        if held != DEFINED {
            self.cells.insert((warp.index, cell), held);
        }
    }

    fn report(&self, scene: &mut Scene, mark: u32) {
        let (origin, act) = self.origins[mark as usize - 1];
        match origin {
            Origin::Uninitialized { offset } => scene.report(Kind::Uninitialized, act.at, |scene| {
                let (thread, element) = (scene.thread(act), scene.element(offset));
                Diagnostic::warning(format!("uninitialized shared memory: {thread} reads {element}, which no thread has written"))
                    .with_help("Shared memory does not start as zeros. Write every element that is read, also where a guard fails, and then call `__syncthreads()`.")
            }),
            Origin::Shuffle { lane } => scene.report(Kind::Shuffle, act.at, |scene| {
                Diagnostic::warning(format!("{} uses a shuffle from lane {lane} of its warp, which takes no part in it", scene.thread(act)))
                    .with_help("The value is undefined. Keep all 32 lanes in the shuffle, with a neutral value in those that have no data, and make the block a multiple of 32 threads.")
            }),
            Origin::Division => scene.report(Kind::Division, act.at, |scene| {
                Diagnostic::warning(format!("{} divides by zero", scene.thread(act)))
                    .with_help("A GPU does not stop at this; the result means nothing. Guard the division, or check the divisor's value.")
            }),
        }
    }
}

fn join(one: Marks, other: Marks) -> Marks {
    std::array::from_fn(|lane| one[lane].max(other[lane]))
}

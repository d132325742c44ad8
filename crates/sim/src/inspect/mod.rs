//! Finds, while a block is walked, the mistakes that hardware lets pass in silence.

mod barriers;
mod overruns;
mod races;
mod undefined;

use warpscope_model::{Diagnostic, sort_by_rank};

use self::barriers::Barriers;
use self::overruns::Overruns;
use self::races::Races;
use self::undefined::Undefined;
use crate::execute::{Block, Effect, Executor, Kernel, LANES, LaneRun, Space, Step, Warp};
use crate::walk::Visitor;

/// No more findings than this are of one kind.
const MOST_OF_A_KIND: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Overrun,
    Barrier,
    Race,
    Uninitialized,
    Shuffle,
    Division,
    EarlyExit,
}

/// A thread of the block, at an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Act {
    thread: u16,
    at: u32,
}

impl Act {
    fn new(warp: &Warp, lane: usize, at: usize) -> Self {
        Self { thread: (warp.index as usize * LANES + lane) as u16, at: at as u32 }
    }

    fn warp(self) -> u32 {
        u32::from(self.thread) / LANES as u32
    }
}

/// Each kind of mistake, once for each line.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    found: Vec<(Kind, u32, Diagnostic)>,
}

impl Findings {
    /// The gravest first. A race also leaves memory unwritten when it is read, which is then not worth saying.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let has_race = self.found.iter().any(|&(kind, ..)| kind == Kind::Race);
        let mut found: Vec<_> =
            self.found.iter().filter(|&&(kind, ..)| !(has_race && kind == Kind::Uninitialized)).collect();
        sort_by_rank(&mut found, |found| found.0 as u64);
        found.into_iter().map(|(.., diagnostic)| diagnostic.clone()).collect()
    }
}

/// What a check needs to put a finding in words.
struct Scene<'a> {
    executor: &'a Executor,
    block: &'a Block,
    findings: &'a mut Findings,
}

impl Scene<'_> {
    fn report(&mut self, kind: Kind, at: u32, describe: impl FnOnce(&Self) -> Diagnostic) {
        let span = self.executor.kernel.program.instructions[at as usize].span;
        let mut lines = self.findings.found.iter().filter(|found| found.0 == kind).map(|found| found.1);
        if lines.clone().count() < MOST_OF_A_KIND && !lines.any(|line| line == span.line) {
            let diagnostic = describe(self).at(span);
            self.findings.found.push((kind, span.line, diagnostic));
        }
    }

    fn thread(&self, act: Act) -> String {
        self.executor.thread_name(act.warp(), u32::from(act.thread) % LANES as u32, self.block)
    }

    fn line(&self, act: Act) -> u32 {
        self.executor.kernel.program.instructions[act.at as usize].span.line
    }

    /// What lies at this offset in the block's shared memory.
    fn element(&self, offset: u32) -> String {
        let address = offset + self.executor.kernel.abi.shared_start;
        let site = self.executor.site(Space::Shared, address.into(), self.block);
        site.map_or(format!("byte {offset} of shared memory"), |site| format!("`{}[{}]`", site.name, site.index))
    }
}

/// The runs of the last access, with offsets in shared memory for their addresses.
fn shared_runs(executor: &Executor) -> impl Iterator<Item = LaneRun> {
    let offset = |run: &LaneRun| (run.address as u32).wrapping_sub(executor.kernel.abi.shared_start).into();
    executor.access.runs.iter().map(move |run| LaneRun { address: offset(run), ..*run })
}

#[derive(Clone, Debug)]
pub struct Inspector {
    pub findings: Findings,
    barriers: Barriers,
    overruns: Overruns,
    races: Races,
    undefined: Undefined,
    /// Accesses to shared memory that will still be checked in this block.
    patience: u64,
}

impl Inspector {
    pub fn new(kernel: &Kernel) -> Self {
        Self {
            findings: Findings::default(),
            barriers: Barriers::default(),
            overruns: Overruns::default(),
            races: Races::new(kernel),
            undefined: Undefined::new(kernel),
            patience: 0,
        }
    }

    /// Turns to another block, of whose shared accesses it will check the first `patience`.
    pub fn restart(&mut self, kernel: &Kernel, patience: u64) {
        let watched = if patience > 0 { kernel.shared_bytes } else { 0 };
        (self.barriers, self.overruns, self.patience) = (Barriers::new(kernel), Overruns::default(), patience);
        self.races.restart(watched);
        self.undefined.restart(watched);
    }
}

impl Visitor for Inspector {
    #[inline(always)]
    fn watches(&self, at: usize) -> bool {
        self.undefined.watches(at)
    }

    #[inline(always)]
    fn before(&mut self, executor: &mut Executor, warp: &mut Warp) {
        self.undefined.before(executor, warp);
    }

    #[inline(always)]
    fn after(&mut self, executor: &Executor, warp: &Warp, block: &Block, at: usize, step: Step) {
        let mut scene = Scene { executor, block, findings: &mut self.findings };
        let is_checked = step.effect == Effect::Access && executor.access.space == Space::Shared && self.patience > 0;
        if is_checked {
            self.patience -= 1;
            self.overruns.check(&mut scene, warp, at);
            self.races.check(&mut scene, warp, at);
        }
        self.undefined.after(&mut scene, warp, at, step, is_checked);
        if step.effect != Effect::Nothing {
            self.barriers.note(&scene, warp, at, step);
        }
    }

    fn barrier(&mut self, executor: &Executor, block: &Block) {
        self.barriers.check(&mut Scene { executor, block, findings: &mut self.findings });
        self.races.barrier();
    }
}

//! Walks a few blocks untimed, to learn what a launch costs, which memory its blocks share, and what they do wrong.

use std::collections::VecDeque;

use warpscope_isa::{Class, Modifier};
use warpscope_model::{Diagnostic, Dim3};

use crate::Plan;
use crate::execute::{Block, Effect, Executor, Step, Warp};
use crate::footprint::{Footprint, Tracks};
use crate::inspect::Inspector;
use crate::walk::{Visitor, Walk};

/// Warp instructions for blocks from across the grid: when they cost the same, and when they do not.
const EVEN_BUDGET: u64 = 40_000;
const UNEVEN_BUDGET: u64 = 1_500_000;
const MOST_EVEN_BLOCKS: usize = 24;
/// Neighbours along each axis: in x, enough for rows of 16 bytes to start at every place in a DRAM burst.
const CHAIN: [u64; 3] = [4, 1, 1];
const LEAST_BLOCKS: usize = 3;
/// A block is walked this far at most, unless its cost is needed.
const GLANCE: u64 = 40_000;
/// Blocks whose costs spread by less than this share of their mean count as equal.
const EVEN_SPREAD: f64 = 0.04;
const MOST_UNEVEN_BLOCKS: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The first block or the last, where faults are likeliest.
    Edge,
    /// The block in the middle of the grid, and those before it along an axis.
    Middle,
    Neighbour(usize),
    /// One of a sequence that spreads evenly over the grid.
    Spread,
    /// One that had a zero divisor when it was timed. It is walked for its mistakes alone.
    Suspect,
}

#[derive(Clone, Debug)]
pub struct Visit {
    pub number: u64,
    pub role: Role,
    /// In warp instructions; `None` where the walk was cut short.
    pub cost: Option<u64>,
    pub footprint: Footprint,
}

#[derive(Clone, Debug)]
pub struct Survey {
    pub executor: Executor,
    pub visits: Vec<Visit>,
    /// A block waited in vain for memory that only another block can change.
    pub waits_for_others: bool,
    pub work: u64,
    walk: Walk,
    current: Option<Visit>,
    /// Of the current block, until it has been followed far enough.
    tracks: Option<Tracks>,
    queue: VecDeque<(u64, Role)>,
    plan: Plan,
    pub inspector: Inspector,
}

impl Visitor for (&mut Option<Tracks>, &mut Inspector) {
    #[inline(always)]
    fn watches(&self, at: usize) -> bool {
        self.1.watches(at)
    }

    #[inline(always)]
    fn before(&mut self, executor: &mut Executor, warp: &mut Warp) {
        self.1.before(executor, warp);
    }

    #[inline(always)]
    fn after(&mut self, executor: &Executor, warp: &Warp, block: &Block, at: usize, step: Step) {
        if let (Effect::Access, Some(tracks)) = (step.effect, &mut *self.0) {
            tracks.add(&executor.access);
        }
        self.1.after(executor, warp, block, at, step);
    }

    fn barrier(&mut self, executor: &Executor, block: &Block) {
        self.1.barrier(executor, block);
    }
}

impl Survey {
    pub fn new(executor: Executor, plan: Plan) -> Self {
        let grid = executor.kernel.grid;
        let mut queue = VecDeque::from([(0, Role::Edge)]);
        let (strides, middle) = (strides(grid), middle_block(grid));
        queue.extend([(grid.count() - 1, Role::Edge), (middle, Role::Middle)]);
        for (axis, size) in grid.to_array().into_iter().enumerate() {
            let before = (1..=u64::from(size / 2).min(CHAIN[axis])).map(|steps| middle - steps * strides[axis]);
            queue.extend(before.map(|number| (number, Role::Neighbour(axis))));
        }
        let walk = Walk::new(&executor.kernel, 0);
        Self {
            inspector: Inspector::new(&executor.kernel),
            executor,
            visits: Vec::new(),
            waits_for_others: false,
            work: 0,
            walk,
            current: None,
            tracks: None,
            queue,
            plan,
        }
    }

    /// Does a little work, and tells whether the survey is complete.
    pub fn step(&mut self) -> Result<bool, Box<Diagnostic>> {
        let kernel = self.executor.kernel.clone();
        let Some(mut visit) = self.current.take().or_else(|| self.next_visit()) else { return Ok(true) };
        let before = self.walk.executed;
        if let Err(error) = self.walk.round(
            &kernel,
            &mut self.executor,
            self.plan.warp_limit(),
            &mut (&mut self.tracks, &mut self.inspector),
        ) {
            self.waits_for_others =
                self.walk.exceeds(self.plan.warp_limit()) && kernel.grid.count() > 1 && self.polls_memory();
            return if self.waits_for_others { Ok(true) } else { Err(error) };
        }
        self.work += self.walk.executed - before;
        let needs_cost =
            self.visits.is_empty() || (visit.role == Role::Spread && self.plan == Plan::Default && self.is_uneven());
        let (is_finished, is_long) = (self.walk.block.is_finished(), self.walk.executed >= GLANCE);
        if let Some(tracks) = self.tracks.take_if(|_| is_finished || (is_long && !self.visits.is_empty())) {
            visit.footprint = tracks.finish();
        }
        if is_finished || (is_long && !needs_cost) {
            let cost = is_finished.then_some(self.walk.executed);
            self.visits.extend((visit.role != Role::Suspect).then_some(Visit { cost, ..visit }));
        } else {
            self.current = Some(visit);
        }
        Ok(false)
    }

    /// No block is walked twice, since it would find what it wrote the first time.
    fn next_visit(&mut self) -> Option<Visit> {
        loop {
            let (number, role) = self.queue.pop_front().or_else(|| self.next_spread())?;
            let Some(known) = self.visits.iter().find(|visit| visit.number == number) else {
                let (kernel, patience) =
                    (&self.executor.kernel, if role == Role::Edge { self.plan.patience() } else { 0 });
                self.walk.restart(kernel, number);
                self.inspector.restart(kernel, patience);
                self.tracks = (role != Role::Suspect).then(Tracks::default);
                return Some(Visit { number, role, cost: None, footprint: Footprint::default() });
            };
            if role != Role::Suspect {
                self.visits.push(Visit { role, ..known.clone() });
            }
        }
    }

    fn next_spread(&self) -> Option<(u64, Role)> {
        let (grid, spread) = (self.executor.kernel.grid, self.spread().count());
        let (budget, most) = if self.is_uneven() && self.plan == Plan::Default {
            (UNEVEN_BUDGET, MOST_UNEVEN_BLOCKS)
        } else {
            (EVEN_BUDGET, MOST_EVEN_BLOCKS)
        };
        let spent: u64 = self.spread().map(|visit| visit.cost.unwrap_or(GLANCE)).sum();
        let wanted = spread < most.min(grid.count() as usize / 2) && (spread < LEAST_BLOCKS || spent < budget);
        wanted.then(|| (spread_block(grid, spread as u64), Role::Spread))
    }

    /// Goes on with blocks that a timed run has found suspect.
    pub fn examine(&mut self, suspects: impl Iterator<Item = u64>) {
        let mut suspects: Vec<_> = suspects.collect();
        suspects.sort_unstable();
        self.queue.extend(suspects.into_iter().map(|number| (number, Role::Suspect)));
    }

    /// Whether a block reads what another writes. Where two write to one unit, their shares only meet there.
    pub fn blocks_communicate(&self) -> bool {
        let near = || self.visits.iter().take(MOST_EVEN_BLOCKS);
        near().any(|reader| {
            let inputs = reader.footprint.inputs();
            near().any(|writer| writer.number != reader.number && writer.footprint.changes_any(&inputs))
        })
    }

    pub fn spread(&self) -> impl Iterator<Item = &Visit> + Clone {
        self.visits.iter().filter(|visit| visit.role == Role::Spread)
    }

    /// Whether blocks differ in cost. The edges alone do not make it so, unless others are too long to tell.
    pub fn is_uneven(&self) -> bool {
        let finished_early = |visit: &Visit| visit.cost.is_some_and(|cost| cost < GLANCE);
        let inner = self.visits.iter().filter(|visit| visit.role != Role::Edge);
        if inner.clone().any(|visit| visit.cost.is_none()) {
            return self
                .visits
                .iter()
                .any(|visit| finished_early(visit) && (visit.role != Role::Edge || visit.number == 0));
        }
        let costs = inner.filter_map(|visit| visit.cost).map(|cost| cost as f64);
        let (count, sum, squares) =
            costs.fold((0.0, 0.0, 0.0), |(n, sum, squares), cost| (n + 1.0, sum + cost, squares + cost * cost));
        squares * count > sum * sum * (1.0 + EVEN_SPREAD * EVEN_SPREAD)
    }

    /// Warp instructions of an average block.
    pub fn mean_cost(&self) -> f64 {
        let mean = |costs: Vec<u64>| (!costs.is_empty()).then(|| costs.iter().sum::<u64>() as f64 / costs.len() as f64);
        let of_spread = mean(self.spread().filter_map(|visit| visit.cost).collect());
        of_spread.or_else(|| mean(self.visits.iter().filter_map(|visit| visit.cost).collect())).unwrap_or(1.0)
    }

    fn polls_memory(&self) -> bool {
        let mut global =
            self.executor.kernel.program.instructions.iter().filter(|instruction| instruction.class() == Class::Global);
        global.any(|access| {
            access.writes().next().is_some() && (access.has(Modifier::STRONG) || access.has(Modifier::CAS))
        })
    }
}

/// How far apart in number neighbouring blocks are along each axis.
pub fn strides(grid: Dim3) -> [u64; 3] {
    [1, grid.x.into(), u64::from(grid.x) * u64::from(grid.y)]
}

pub fn middle_block(grid: Dim3) -> u64 {
    grid.to_array().into_iter().zip(strides(grid)).map(|(size, stride)| u64::from(size / 2) * stride).sum()
}

/// The `index`th of a sequence of blocks that covers the grid evenly however far it is taken: each axis advances by
/// an irrational share of its length.
fn spread_block(grid: Dim3, index: u64) -> u64 {
    const STEPS: [[f64; 3]; 3] =
        [[0.618_034, 0.0, 0.0], [0.754_878, 0.569_840, 0.0], [0.819_173, 0.671_044, 0.549_700]];
    let steps = STEPS[if grid.z > 1 { 2 } else { usize::from(grid.y > 1) }];
    let along =
        |axis: usize| ((0.5 + steps[axis] * (index + 1) as f64).fract() * f64::from(grid.to_array()[axis])) as u64;
    (0..3).map(|axis| along(axis) * strides(grid)[axis]).sum()
}

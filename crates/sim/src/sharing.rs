//! What the blocks that a sampled run does not time do to L2, estimated from the footprints of a few.

use rustc_hash::{FxHashMap, FxHashSet};
use warpscope_gpu::{Cache, Card};
use warpscope_model::Dim3;

use crate::execute::{Direction, locate};
use crate::footprint::UNIT_BYTES;
use crate::survey::{Role, Survey, strides};
use crate::timing::{Cycle, effective_l2_bytes, fraction, scramble};

const LINE_BYTES: u64 = 128;
/// How far the estimate of what a grid asks for must exceed what there is, to be more than its own error.
const OVERSUBSCRIBED: f64 = 1.4;
const MOSTLY_SHARED: f64 = 0.75;
const ALL_SHARED: f64 = 0.9;
/// Fewer collisions than this say nothing.
const FEW_COLLISIONS: f64 = 4.0;
/// Even what every surveyed block shares must come from DRAM once.
const LEAST_UNSEEN: f64 = 0.1;

/// Who brings a line into L2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supply {
    Nobody,
    /// Another block, long ago.
    Present,
    /// Another block that reads all the same, and asked for it this many cycles earlier.
    Ahead(Cycle),
    /// Likewise a neighbour, whose own data it is. That one is on average half a trip to DRAM ahead, at least.
    Beside(Cycle),
}

/// How the blocks of a grid share one buffer, in one direction.
#[derive(Clone, Copy, Debug, Default)]
struct Sharing {
    /// Units that a block touches.
    per_block: f64,
    /// For each axis, the share of them that the block before also touches, while they are still in L2.
    along: [f64; 3],
    /// The most of them that can be a block's own, if nothing is read twice.
    ceiling: f64,
    /// The share of the far blocks' units that only one of them touched.
    unseen: f64,
    /// The units that far blocks draw from, where they share any.
    population: Option<f64>,
    /// The units that the whole GPU has asked for so far.
    asked: f64,
}

#[derive(Clone, Debug)]
pub struct Others {
    /// For each buffer, by [`Direction`].
    buffers: Vec<[Sharing; 3]>,
    grid: Dim3,
    l2_units: f64,
    /// The blocks that each timed one stands for.
    weight: f64,
    first_wave: u64,
    /// Whether an earlier launch has left everything in L2.
    warm: bool,
    draws: u64,
    /// For a timed block and a buffer: the units that it has missed, and when it began to.
    misses: FxHashMap<(u64, usize), (f64, Cycle)>,
}

impl Others {
    pub fn new(survey: &Survey, card: &Card, timed_blocks: u64, first_wave: u64) -> Self {
        let grid = survey.executor.kernel.grid;
        let directions = [Direction::Load, Direction::Store, Direction::Atomic];
        let buffers = (0..survey.executor.global.buffers().count())
            .map(|buffer| directions.map(|direction| Sharing::new(survey, buffer, direction)));
        let mut buffers: Vec<_> = buffers.collect();
        let l2_units = (effective_l2_bytes(card) / UNIT_BYTES) as f64;
        // What a neighbour touched is gone if the blocks in between bring in more than L2 holds.
        let fresh = |buffers: &[[Sharing; 3]], axes: usize| -> f64 {
            let of_buffer = |sharings: &[Sharing; 3]| {
                sharings.iter().map(|sharing| sharing.per_block * sharing.own_share(grid, axes)).fold(0.0, f64::max)
            };
            buffers.iter().map(of_buffer).sum()
        };
        for (axis, stride) in strides(grid).into_iter().enumerate() {
            if fresh(&buffers, axis) * stride as f64 > l2_units {
                for sharing in buffers.iter_mut().flatten().filter(|sharing| sharing.along[axis] > 0.0) {
                    (sharing.along[axis], sharing.ceiling) = (0.0, 1.0);
                }
            }
        }
        let warm = card.cache() == Cache::Warm && fresh(&buffers, 3) * grid.count() as f64 <= l2_units;
        Self {
            buffers,
            grid,
            l2_units,
            weight: grid.count() as f64 / timed_blocks as f64,
            first_wave,
            warm,
            draws: 0,
            misses: FxHashMap::default(),
        }
    }

    /// Who supplies sectors that a timed block misses in its own share of L2.
    pub fn supply(&mut self, line: u64, sectors: u8, block: u64, now: Cycle, behind: f64) -> Supply {
        let buffer = locate(line * LINE_BYTES).0;
        let Some([loads, _, atomics]) = self.buffers.get_mut(buffer) else { return Supply::Nobody };
        let sharing = if loads.per_block > 0.0 { loads } else { atomics };
        let units = f64::from(u8::from(sectors & 0b0011 != 0) + u8::from(sectors & 0b1100 != 0));
        sharing.asked += self.weight * units;
        let (sharing, own) = (*sharing, sharing.own_share(self.grid, 3));

        // An even sequence, so that even a few draws come out in the right proportion.
        self.draws = self.draws.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let (draw, since) = if sharing.is_common() || own >= ALL_SHARED || sharing.population.is_some() {
            (fraction(self.draws), now)
        } else {
            self.draw_in_order(&sharing, (block, buffer), units, now)
        };
        if self.warm {
            Supply::Present
        } else if draw < own {
            if draw < own * sharing.unseen_share(own, self.l2_units) { Supply::Nobody } else { Supply::Present }
        } else if sharing.is_common() {
            // A warp that lags behind others on its SM lags as far behind those on other SMs that read the same.
            Supply::Ahead(self.lead(&sharing, block, now).max((now as f64 * behind) as Cycle))
        } else {
            Supply::Beside(self.lead(&sharing, block, now).max(now.saturating_sub(since)))
        }
    }

    /// Where neighbours overlap, each brings in what it reads first, and finds the rest brought in by the others. So
    /// the draw is how far the block has come through its units. Also returns when it began.
    fn draw_in_order(&mut self, sharing: &Sharing, reader: (u64, usize), units: f64, now: Cycle) -> (f64, Cycle) {
        let (missed, since) = self.misses.entry(reader).or_insert((0.0, now));
        let draw = (*missed + fraction(self.draws) * units) / sharing.per_block;
        *missed += units;
        (draw, *since)
    }

    /// By how many cycles the first block to read the same is ahead. Blocks of the first wave start together; later
    /// ones follow those before them at the pace so far.
    fn lead(&self, sharing: &Sharing, block: u64, now: Cycle) -> Cycle {
        let position = self.grid.position(block).to_array();
        let steps = |axis: usize| match sharing.along[axis] {
            share if share > ALL_SHARED => position[axis].into(),
            share => u64::from(share > 0.0),
        };
        let blocks_ahead: u64 = (0..3).map(|axis| strides(self.grid)[axis] * steps(axis)).sum();
        now * blocks_ahead.min(block.saturating_sub(self.first_wave)) / block.max(1)
    }

    /// Whether another block pays for writing this line back.
    pub fn also_write(&self, line: u64) -> bool {
        let sharings = self.buffers.get(locate(line * LINE_BYTES).0);
        sharings.is_some_and(|[_, stores, _]| {
            // Where all that they write stays in L2, each unit goes out once, however many blocks write to it.
            let kept = stores.population.filter(|&population| population < self.l2_units);
            let first_to_write =
                kept.map_or(1.0, |population| population / (stores.per_block * self.grid.count() as f64));
            fraction(scramble(line)) >= stores.own_share(self.grid, 3).min(first_to_write)
        })
    }

    /// Whether blocks all over the grid update this line too.
    pub fn contend_for(&self, line: u64) -> bool {
        self.buffers.get(locate(line * LINE_BYTES).0).is_some_and(|[.., atomics]| atomics.unseen < 0.5)
    }
}

impl Sharing {
    fn new(survey: &Survey, buffer: usize, direction: Direction) -> Self {
        let units_of = |role| {
            survey
                .visits
                .iter()
                .filter(move |visit| visit.role == role)
                .map(|visit| visit.footprint.of(buffer, direction))
        };
        let middle = units_of(Role::Middle).next().unwrap_or_default();
        let overlap = |axis| {
            let chain: Vec<_> = [middle].into_iter().chain(units_of(Role::Neighbour(axis))).collect();
            let shared = |pair: &[&[u64]]| pair[0].iter().filter(|unit| pair[1].binary_search(unit).is_ok()).count();
            let total: usize = chain.windows(2).map(|pair| pair[0].len()).sum();
            chain.windows(2).map(shared).sum::<usize>() as f64 / total.max(1) as f64
        };
        let all = survey.visits.iter().map(|visit| visit.footprint.of(buffer, direction));
        let ends = all.filter_map(|units| Some((*units.first()?, *units.last()?)));
        let (lowest, highest) = ends.reduce(|one, other| (one.0.min(other.0), one.1.max(other.1))).unwrap_or_default();

        let mut numbers = FxHashSet::default();
        let far: Vec<_> = survey.spread().filter(|visit| numbers.insert(visit.number)).collect();
        let mut units: Vec<u64> = far.iter().flat_map(|visit| visit.footprint.of(buffer, direction)).copied().collect();
        units.sort_unstable();
        let seen = |times: usize| units.chunk_by(u64::eq).filter(|same| same.len() == times).count() as f64;
        let (once, twice, sampled) = (seen(1), seen(2), far.len().max(1) as f64);
        let (first, cut_short) =
            (units_of(Role::Edge).next().unwrap_or_default(), far.iter().any(|visit| visit.cost.is_none()));
        let (extent, drawn) = ((highest - lowest + 1) as f64, units.len() as f64);
        let mut sharing = Self {
            per_block: if cut_short { first.len() as f64 } else { drawn / sampled }.max(middle.len() as f64 / 2.0),
            ceiling: 1.0,
            along: std::array::from_fn(overlap),
            unseen: if units.is_empty() { 1.0 } else { once / drawn },
            population: None,
            asked: 0.0,
        };
        // Far blocks share if the grid asks for more than there is, or if those surveyed collide as if by chance.
        let grid = survey.executor.kernel.grid;
        let (demand, by_chance) =
            (sharing.per_block * grid.count() as f64 * sharing.own_share(grid, 3), once * once / extent / 2.0);
        if demand > extent && sharing.own_share(grid, 3) < MOSTLY_SHARED {
            // A few neighbours tell that they share, but the size of the buffer tells better how much.
            sharing.ceiling = extent / (sharing.per_block * grid.count() as f64);
        } else if demand > OVERSUBSCRIBED * extent || (by_chance >= FEW_COLLISIONS && twice >= by_chance / 2.0) {
            sharing.population = Some(extent);
        }
        sharing
    }

    /// Whether all the blocks along some axis touch the same.
    fn is_common(&self) -> bool {
        self.along.iter().any(|&share| share > ALL_SHARED)
    }

    /// The share of a block's units that no neighbour along the first `axes` axes brings in.
    fn own_share(&self, grid: Dim3, axes: usize) -> f64 {
        let sizes = grid.to_array().map(f64::from);
        let own: f64 = (0..axes).map(|axis| 1.0 - self.along[axis] * (1.0 - 1.0 / sizes[axis])).product();
        if axes == 3 { own.min(self.ceiling) } else { own }
    }

    /// The share that no far block has brought in by now, or that has been pushed out again.
    fn unseen_share(&self, own: f64, l2_units: f64) -> f64 {
        self.population.map_or(1.0, |population| {
            let at_first = self.unseen.max(LEAST_UNSEEN);
            at_first * libm::exp(-at_first * own * self.asked / population).max(1.0 - l2_units / population)
        })
    }
}

//! Where the lanes of a warp part, where they meet again, and where the warp is known to be whole.

use smallvec::SmallVec;

use crate::ir::{Block, Dominators, Edges, Table, sort_by_rank};

/// What a block's ending does to a warp.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Split {
    #[default]
    Never,
    Rejoins,
    /// Its lanes wait for one another through memory, so making them meet would be a deadlock.
    Spins,
}

/// Every lane that leaves `start` runs only blocks `inside` until it reaches `join`, or else it exits.
pub struct Region {
    pub start: Block,
    pub inside: Vec<Block>,
    pub join: Block,
}

pub struct Convergence {
    pub regions: Vec<Region>,
    /// Whether all lanes that have not exited run a block together.
    pub whole: Table<Block, bool>,
}

/// The control flow without its early ways out, after which there is nothing to meet for.
pub struct Flow {
    all: Edges,
    kept: Edges,
    predecessors: Edges,
    only_exits: Table<Block, bool>,
    dominators: Dominators,
    post_dominators: Dominators,
}

impl Flow {
    /// The edges in `breaks` count as early ways out too.
    pub fn new(all: Edges, only_exits: Table<Block, bool>, breaks: &[(Block, Block)]) -> Self {
        let dominators = Dominators::new(&all, Block::ENTRY);
        let mut kept = all.clone();
        let mut dropped = early_ways_out(&all, &only_exits, &dominators);
        dropped.iter().for_each(|&(_, from, to)| kept[from].retain(|&mut other| other != to));
        for &(from, to) in breaks {
            if kept[from].len() > 1 {
                kept[from].retain(|&mut other| other != to);
                dropped.push((0, from, to));
            }
        }
        let mut predecessors = reversed(&kept, &dominators.flow);

        // A loop needs one way out: the one with the most code after it.
        let mut ends = all.with(false);
        let last: SmallVec<_> = dominators.flow.iter().copied().filter(|&block| kept[block].is_empty()).collect();
        flood(&predecessors, &mut ends, last.to_vec());
        sort_by_rank(&mut dropped, |&(size, from, _)| !(u64::from(size) << 32 | u64::from(dominators.position(from))));
        for (_, from, to) in dropped {
            if !ends[from] {
                kept[from].push(to);
                flood(&predecessors, &mut ends, vec![from]);
            }
        }
        predecessors = reversed(&kept, &dominators.flow);
        let end = predecessors.push(last);
        let post_dominators = Dominators::new(&predecessors, end);
        Self { all, kept, predecessors, only_exits, dominators, post_dominators }
    }

    pub fn converge(&self, split: impl Fn(Block) -> Split) -> Convergence {
        let (mut regions, mut apart) = (Vec::<Region>::new(), self.all.with(false));
        let (mut scattered, mut meets_at) = (Vec::new(), self.all.with(None));
        for &block in &self.dominators.flow {
            if split(block) == Split::Never || self.all[block].iter().any(|&to| self.only_exits[to]) {
                continue;
            }
            let join = self.post_dominators.parent(block).filter(|&join| self.all.get(join).is_some());
            let join = join.filter(|_| split(block) == Split::Rejoins && self.kept[block].len() > 1);
            if join.is_some() && meets_at[block] == join {
                continue;
            }
            match join.and_then(|join| self.region(block, join)) {
                Some(region) => {
                    region.inside.iter().for_each(|&inside| meets_at[inside] = join);
                    regions.retain(|inner| inner.join != region.join || !region.inside.contains(&inner.inside[0]));
                    regions.push(region);
                }
                None => scattered.extend(&self.all[block]),
            }
        }
        // What leaves a region early runs beside what stays.
        for &block in regions.iter().flat_map(|region| &region.inside) {
            scattered.extend(self.all[block].iter().filter(|to| !self.kept[block].contains(to)));
        }
        flood(&self.all, &mut apart, scattered);
        regions.iter().flat_map(|region| &region.inside).for_each(|&block| apart[block] = true);
        apart.iter_mut().for_each(|apart| *apart = !*apart);
        Convergence { regions, whole: apart }
    }

    /// The least region around a branch that has one way in.
    fn region(&self, branch: Block, join: Block) -> Option<Region> {
        let mut starts =
            self.dominators.upward(branch).take_while(|&start| self.post_dominators.dominates(join, start));
        let (mut inside, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        starts.find_map(|start| {
            let mut pending = self.kept[start].to_vec();
            while let Some(block) = pending.pop() {
                if block != join && seen.insert(block) {
                    inside.push(block);
                    pending.extend(&self.kept[block]);
                }
            }
            let enclosed =
                |&block: &Block| self.predecessors[block].iter().all(|from| *from == start || seen.contains(from));
            (start != join && !seen.contains(&start) && inside.iter().all(enclosed)).then(|| Region {
                start,
                inside: inside.clone(),
                join,
            })
        })
    }
}

/// The edges to code that never leads back to the rest, each with the number of blocks in that code.
fn early_ways_out(edges: &Edges, only_exits: &Table<Block, bool>, dominators: &Dominators) -> Vec<(u32, Block, Block)> {
    // For each block, the highest dominator that something below it leads out to.
    let (mut highest, mut size, mut ways_in) = (edges.with(u32::MAX), edges.with(0), edges.with(0));
    for &block in dominators.order.iter().rev() {
        for &to in edges[block].iter().filter(|&&to| !only_exits[to]) {
            let anchor = if dominators.dominates(to, block) { Some(to) } else { dominators.parent(to) };
            highest[block] = highest[block].min(anchor.map_or(0, |anchor| dominators.position(anchor)));
            ways_in[to] += 1;
        }
        size[block] += u32::from(!only_exits[block]);
        if let Some(parent) = dominators.parent(block) {
            (highest[parent], size[parent]) = (highest[parent].min(highest[block]), size[parent] + size[block]);
        }
    }
    let finality =
        |to: Block| (only_exits[to], only_exits[to] || (ways_in[to] == 1 && highest[to] >= dominators.position(to)));
    let way_out = |&from: &Block| match edges[from][..] {
        [a, b] if finality(a) != finality(b) => {
            Some(if finality(a) > finality(b) { a } else { b }).map(|to| (size[to], from, to))
        }
        _ => None,
    };
    dominators.flow.iter().filter_map(way_out).collect()
}

fn reversed(edges: &Edges, blocks: &[Block]) -> Edges {
    let mut reversed: Edges = edges.blank();
    blocks.iter().for_each(|&from| edges[from].iter().for_each(|&to| reversed[to].push(from)));
    reversed
}

fn flood(edges: &Edges, reached: &mut Table<Block, bool>, mut pending: Vec<Block>) {
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut reached[block], true) {
            pending.extend(&edges[block]);
        }
    }
}

//! Orders each block to hide latency, within a budget of registers.
//!
//! The order that a block has needs few registers. An instruction is brought forward only if the rest, in that order,
//! then still fits the budget.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpscope_isa::{Class, File, Hazards, Unit};

use super::live::Liveness;
use super::machine::{Basic, Effect, FIRST_VIRTUAL, Item, Machine};
use crate::ir::{Block, sort_by_rank};

/// How far an instruction may come forward. It keeps the pass linear.
const WINDOW: usize = 192;
/// Counts of registers above which fewer warps fit on an SM, less the two that the hardware keeps.
const TIERS: [u32; 10] = [30, 38, 46, 54, 62, 70, 78, 94, 126, 166];
/// What a tier must have beyond the values of the order with the fewest: the stack pointer, and room for loads.
const HEADROOM: i32 = 4;
/// For how many cycles what can be the second of a pair waits for a first.
const PAIR_WAIT: u32 = 4;
const PREDICATES: i32 = 6;

/// General registers, and predicates.
type Pressure = [i32; 2];

#[derive(Clone, Default)]
struct Node {
    /// Each with the cycles that must pass before it.
    followers: SmallVec<[(u32, u32); 4]>,
    waits_for: u32,
    /// Cycles from its issue to the end of the block, along the longest chain.
    height: u32,
    ready: u32,
    /// Indexes of [`Held`].
    reads: SmallVec<[u32; 4]>,
    writes: Pressure,
    /// What is live just after it, if the instructions not yet placed stay in their order.
    pressure: Pressure,
    placed: bool,
}

/// One value of a word.
#[derive(Clone)]
struct Held {
    kind: usize,
    /// Those not yet placed, in order. The end of the block counts as one.
    readers: SmallVec<[u32; 4]>,
}

#[derive(Clone)]
struct Graph {
    nodes: Vec<Node>,
    classes: Vec<Class>,
    held: Vec<Held>,
    live: Pressure,
}

pub struct Scheduler<'a> {
    hazards: &'a Hazards<'a>,
    /// One for each block, in order.
    graphs: Vec<Graph>,
}

impl<'a> Scheduler<'a> {
    /// Where a block needs many registers, it tries finishing one result after another instead.
    pub fn new(machine: &mut Machine, hazards: &'a Hazards<'a>) -> Self {
        let (live, order) = (Liveness::new(machine), machine.order.clone());
        let thrifty = |block: Block| {
            let graph = Graph::new(machine, &live, block, hazards);
            if graph.peak() + HEADROOM <= TIERS[0] as i32 {
                return graph;
            }
            let items = &machine.blocks[block].items;
            let items = graph.depth_first(items).into_iter().map(|index| items[index].clone()).collect();
            let as_written = std::mem::replace(&mut machine.blocks[block].items, items);
            let other = Graph::new(machine, &live, block, hazards);
            if other.peak() + HEADROOM < graph.peak() {
                return other;
            }
            machine.blocks[block].items = as_written;
            graph
        };
        Self { hazards, graphs: order.into_iter().map(thrifty).collect() }
    }

    /// The count of registers to aim for.
    pub fn registers(&self) -> u32 {
        let needed = self.graphs.iter().map(Graph::peak).max().unwrap_or(0) + HEADROOM;
        TIERS.into_iter().find(|&tier| tier as i32 >= needed).unwrap_or(u32::MAX)
    }

    /// With at most `budget` values in general registers at once, if the blocks as they are have no more.
    pub fn schedule(&self, machine: &Machine, budget: u32) -> Machine {
        let mut scheduled = machine.clone();
        for (&block, graph) in machine.order.iter().zip(&self.graphs) {
            let order = graph.clone().order(self.hazards, [budget as i32, PREDICATES]);
            let mut items: Vec<_> = std::mem::take(&mut scheduled.blocks[block].items).into_iter().map(Some).collect();
            scheduled.blocks[block].items = order.into_iter().filter_map(|index| items[index].take()).collect();
        }
        scheduled
    }
}

impl Graph {
    fn new(machine: &Machine, live: &Liveness, id: Block, hazards: &Hazards) -> Self {
        let block = &machine.blocks[id];
        let mut graph = Self {
            nodes: block.items.iter().map(|_| Node::default()).collect(),
            classes: block.items.iter().map(|item| item.instruction.class()).collect(),
            held: Vec::new(),
            live: [0; 2],
        };
        graph.follow_registers(block, hazards);
        graph.follow_effects(&block.items);
        graph.count_registers(machine, live, id);
        for index in (0..graph.nodes.len()).rev() {
            let chains =
                graph.nodes[index].followers.iter().map(|&(next, delay)| delay + graph.nodes[next as usize].height);
            graph.nodes[index].height = chains.fold(graph.nodes[index].height, u32::max);
        }
        graph
    }

    fn peak(&self) -> i32 {
        self.nodes.iter().map(|node| node.pressure[0]).fold(self.live[0], i32::max)
    }

    /// Each result of the block in turn, just after all that it needs. Fences come last, as they need everything.
    fn depth_first(&self, items: &[Item]) -> Vec<usize> {
        let mut needs = vec![SmallVec::<[usize; 4]>::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            node.followers.iter().for_each(|&(next, _)| needs[next as usize].push(index));
        }
        let mut pending: Vec<_> =
            (0..self.nodes.len()).rev().filter(|&index| self.nodes[index].followers.is_empty()).collect();
        sort_by_rank(&mut pending, |&index| (items[index].effect != Effect::Fence).into());
        let (mut order, mut done) = (Vec::new(), vec![false; self.nodes.len()]);
        while let Some(&index) = pending.last() {
            match needs[index].pop() {
                Some(needed) => pending.push(needed),
                None => order.extend(pending.pop().filter(|_| !std::mem::replace(&mut done[index], true))),
            }
        }
        order
    }

    fn link(&mut self, first: usize, second: usize, delay: u32) {
        if first != second {
            self.nodes[first].followers.push((second as u32, delay));
            self.nodes[second].waits_for += 1;
        }
    }

    fn follow_registers(&mut self, block: &Basic, hazards: &Hazards) {
        let delay = |from: Class, to: Class, guards: bool| match from {
            // A load is more likely to miss L1 than not.
            Class::Global => hazards.card.l2_latency(),
            _ => hazards.delay(from, to, guards),
        };
        let mut words: FxHashMap<u32, (Option<usize>, SmallVec<[usize; 4]>)> = FxHashMap::default();
        for (index, item) in block.items.iter().enumerate() {
            for register in item.instruction.reads() {
                let (writer, readers) = words.entry(register.index).or_default();
                readers.push(index);
                if let Some(writer) = *writer {
                    let guards = item.instruction.is_guarded_by(register);
                    self.link(writer, index, delay(self.classes[writer], self.classes[index], guards));
                }
            }
            for word in item.writes() {
                let (writer, readers) = words.insert(word, (Some(index), SmallVec::new())).unwrap_or_default();
                readers.into_iter().for_each(|reader| self.link(reader, index, 0));
                if let Some(writer) = writer {
                    let queued = !hazards.timing(self.classes[writer]).fixed;
                    self.link(
                        writer,
                        index,
                        if queued { delay(self.classes[writer], self.classes[index], false) } else { 0 },
                    );
                }
                // A result that the next block waits for should start early.
                self.nodes[index].height = delay(self.classes[index], Class::Alu, block.ending.word() == Some(word));
            }
        }
    }

    fn follow_effects(&mut self, items: &[Item]) {
        let mut since_wall = 0;
        let mut effects: Vec<usize> = Vec::new();
        for (index, item) in items.iter().enumerate() {
            if since_wall > 0 {
                self.link(since_wall - 1, index, 0);
            }
            if item.effect == Effect::Wall {
                (since_wall..index).for_each(|earlier| self.link(earlier, index, 0));
                since_wall = index + 1;
            } else if !item.is_pure() {
                for &earlier in effects.iter().rev().take_while(|&&earlier| earlier + WINDOW > index) {
                    if items[earlier].effect.conflicts(item.effect) {
                        self.link(earlier, index, 0);
                    }
                    if items[earlier].effect == Effect::Fence {
                        break;
                    }
                }
                effects.push(index);
            }
        }
    }

    fn count_registers(&mut self, machine: &Machine, live: &Liveness, id: Block) {
        let (block, mut current) = (&machine.blocks[id], FxHashMap::default());
        let kind = |word: u32| {
            [File::General, File::Predicate]
                .iter()
                .position(|&file| word >= FIRST_VIRTUAL && file == machine.file(word))
        };
        let end = block.items.len() as u32;
        let mut pressure = [0; 2];
        // Backwards, so that a value's last reader is met first.
        let read =
            |graph: &mut Self, current: &mut FxHashMap<u32, u32>, pressure: &mut Pressure, word: u32, reader: u32| {
                let kind = kind(word)?;
                let held = *current.entry(word).or_insert_with(|| {
                    pressure[kind] += 1;
                    graph.held.push(Held { kind, readers: SmallVec::new() });
                    graph.held.len() as u32 - 1
                });
                let readers = &mut graph.held[held as usize].readers;
                (readers.last() != Some(&reader)).then(|| readers.push(reader)).map(|()| held)
            };
        for word in live.leaving[id].iter().copied().chain(block.ending.word()) {
            read(self, &mut current, &mut pressure, word, end);
        }
        for (index, item) in block.items.iter().enumerate().rev() {
            self.nodes[index].pressure = pressure;
            for held in item.writes().filter_map(|word| current.remove(&word)) {
                pressure[self.held[held as usize].kind] -= 1;
                self.nodes[index].writes[self.held[held as usize].kind] += 1;
            }
            self.nodes[index].reads =
                item.reads().filter_map(|word| read(self, &mut current, &mut pressure, word, index as u32)).collect();
        }
        self.held.iter_mut().for_each(|held| held.readers.reverse());
        self.live = pressure;
    }

    /// By how much placing a node next changes what is live.
    fn growth(&self, node: &Node) -> Pressure {
        let mut growth = node.writes;
        for held in node.reads.iter().map(|&held| &self.held[held as usize]).filter(|held| held.readers.len() == 1) {
            growth[held.kind] -= 1;
        }
        growth
    }

    fn order(mut self, hazards: &Hazards, budget: Pressure) -> Vec<usize> {
        let units: Vec<_> = self.classes.iter().map(|&class| hazards.unit(class)).collect();
        let (mut order, mut oldest) = (Vec::<usize>::with_capacity(self.nodes.len()), 0);
        let (mut now, mut paired, mut free) = (0, true, [0; Unit::COUNT]);
        while oldest < self.nodes.len() {
            let (mut best, mut peak) = ((u32::MAX, 0, oldest, now), self.live);
            for (index, node) in
                self.nodes.iter().enumerate().skip(oldest).take(WINDOW).filter(|(_, node)| !node.placed)
            {
                if node.waits_for == 0 {
                    let pairs = !paired
                        && order.last().is_some_and(|&last| hazards.pairs(self.classes[last], self.classes[index]));
                    let start = node
                        .ready
                        .max(units[index].filter(|_| !pairs).map_or(0, |unit| free[unit.index]))
                        .max(now + u32::from(!pairs));

                    let can_follow = !hazards.pairs(self.classes[index], Class::Shared)
                        && hazards.pairs(Class::Fp32, self.classes[index]);
                    let patience = if can_follow && !(pairs && start == now) { PAIR_WAIT } else { 0 };
                    let candidate = (start + patience, u32::MAX - node.height, index, start);
                    let fits = |growth: Pressure| {
                        (0..2).all(|kind| growth[kind] <= 0 || peak[kind] + growth[kind] <= budget[kind])
                    };
                    if candidate < best && (index == oldest || fits(self.growth(node))) {
                        best = candidate;
                    }
                }
                peak = [0, 1].map(|kind| peak[kind].max(node.pressure[kind]));
            }
            let (.., index, start) = best;
            (paired, now) = (start == now, start);
            units[index].into_iter().for_each(|unit| free[unit.index] = start + unit.gap);
            self.place(index, oldest, start);
            order.push(index);
            oldest += self.nodes[oldest..].iter().take_while(|node| node.placed).count();
        }
        order
    }

    fn place(&mut self, index: usize, oldest: usize, start: u32) {
        let growth = self.growth(&self.nodes[index]);
        let Node { followers, reads, writes, .. } =
            std::mem::replace(&mut self.nodes[index], Node { placed: true, ..Node::default() });
        for (next, delay) in followers {
            let next = &mut self.nodes[next as usize];
            (next.waits_for, next.ready) = (next.waits_for - 1, next.ready.max(start + delay));
        }
        for kind in 0..2 {
            self.live[kind] += growth[kind];
            self.nodes[oldest..index].iter_mut().for_each(|node| node.pressure[kind] += writes[kind]);
        }
        for held in reads {
            let Held { kind, readers } = &mut self.held[held as usize];
            if let Ok(position) = readers.binary_search(&(index as u32)) {
                readers.remove(position);
            }
            // If this was its last reader, it now dies with the one before.
            let dies = readers.last().map_or(oldest, |&last| last as usize).min(index);
            self.nodes[dies..index].iter_mut().for_each(|node| node.pressure[*kind] -= 1);
        }
    }
}

//! Orders each block to hide latency, within a budget of registers.
//!
//! The order that a block has needs few registers. An instruction is brought forward only if the rest, in that order,
//! then still fits the budget.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpscope_isa::{Class, File, Hazards, Unit};

use super::live::Liveness;
use super::machine::{Basic, Effect, FIRST_VIRTUAL, Item, Machine};
use crate::ir::{Block, Lists, blanks, sort_by_rank};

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

#[derive(Clone, Copy, Default)]
struct Node {
    waits_for: u32,
    /// Cycles from its issue to the end of the block, along the longest chain.
    height: u32,
    ready: u32,
    writes: Pressure,
    /// What is live just after it, if the instructions not yet placed stay in their order.
    pressure: Pressure,
    placed: bool,
}

/// One value of a word.
#[derive(Clone, Copy)]
struct Held {
    kind: usize,
    /// How many of its readers are not yet placed. The end of the block counts as one.
    unread: u32,
}

struct Graph {
    nodes: Vec<Node>,
    classes: Vec<Class>,
    /// For each node, those that must follow it, each with the cycles that must pass before it.
    followers: Lists<(u32, u32)>,
    /// For each node, indexes of `held`.
    reads: Lists<u32>,
    held: Vec<Held>,
    /// For each of `held`, its readers, last first.
    readers: Vec<SmallVec<[u32; 4]>>,
    live: Pressure,
}

/// What changes of a graph as its nodes are placed.
struct Placing<'a> {
    graph: &'a Graph,
    nodes: Vec<Node>,
    held: Vec<Held>,
    /// For each of `held`, how many of its last readers are placed.
    passed: Vec<usize>,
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
            let order = Placing::new(graph).order(self.hazards, [budget as i32, PREDICATES]);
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
            nodes: blanks(block.items.len()),
            followers: Lists::new(block.items.len()),
            reads: Lists::new(block.items.len()),
            readers: Vec::new(),
            classes: block.items.iter().map(|item| item.instruction.class()).collect(),
            held: Vec::new(),
            live: [0; 2],
        };
        graph.follow_registers(block, hazards);
        graph.follow_effects(&block.items);
        graph.count_registers(machine, live, id);
        for index in (0..graph.nodes.len()).rev() {
            let chains =
                graph.followers.iter(index as u32).map(|(next, delay)| delay + graph.nodes[next as usize].height);
            graph.nodes[index].height = chains.fold(graph.nodes[index].height, u32::max);
        }
        graph
    }

    fn peak(&self) -> i32 {
        self.nodes.iter().map(|node| node.pressure[0]).fold(self.live[0], i32::max)
    }

    /// Each result of the block in turn, just after all that it needs. Fences come last, as they need everything.
    fn depth_first(&self, items: &[Item]) -> Vec<usize> {
        let mut needs: Vec<Vec<usize>> = blanks(self.nodes.len());
        for index in (0..self.nodes.len()).rev() {
            self.followers.iter(index as u32).for_each(|(next, _)| needs[next as usize].push(index));
        }
        let mut pending: Vec<_> =
            (0..self.nodes.len()).rev().filter(|&index| self.followers.last(index as u32).is_none()).collect();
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
            self.followers.push(first as u32, (second as u32, delay));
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
        words.reserve(2 * block.items.len());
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
                    graph.held.push(Held { kind, unread: 0 });
                    graph.readers.push(SmallVec::new());
                    graph.held.len() as u32 - 1
                });
                let readers = &mut graph.readers[held as usize];
                (readers.last() != Some(&reader)).then(|| {
                    readers.push(reader);
                    graph.held[held as usize].unread += 1;
                    held
                })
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
            for word in item.reads() {
                if let Some(held) = read(self, &mut current, &mut pressure, word, index as u32) {
                    self.reads.push(index as u32, held);
                }
            }
        }
        self.live = pressure;
    }
}

impl<'a> Placing<'a> {
    fn new(graph: &'a Graph) -> Self {
        let Graph { nodes, held, live, .. } = graph;
        Self { graph, nodes: nodes.clone(), held: held.clone(), passed: vec![0; held.len()], live: *live }
    }

    /// By how much placing a node next changes what is live.
    fn growth(&self, index: usize) -> Pressure {
        let mut growth = self.nodes[index].writes;
        for held in self.graph.reads.iter(index as u32) {
            let Held { kind, unread } = self.held[held as usize];
            growth[kind] -= i32::from(unread == 1);
        }
        growth
    }

    fn order(mut self, hazards: &Hazards, budget: Pressure) -> Vec<usize> {
        let classes = &self.graph.classes[..];
        let can_follow = |class| !hazards.pairs(class, Class::Shared) && hazards.pairs(Class::Fp32, class);
        let needs: Vec<_> = classes.iter().map(|&class| (hazards.unit(class), can_follow(class))).collect();
        let (mut order, mut oldest) = (Vec::<usize>::with_capacity(classes.len()), 0);
        let (mut now, mut free) = (0, [0; Unit::COUNT]);
        // The class of the last instruction, while another may yet pair with it.
        let mut single = None;
        while oldest < classes.len() {
            // The sooner start ranks first, and then the greater height.
            let (mut rank, mut chosen, mut peak) = (u64::MAX, (oldest, now), self.live);
            for (index, node) in (oldest..).zip(&self.nodes[oldest..classes.len().min(oldest + WINDOW)]) {
                if node.placed {
                    continue;
                }
                if node.waits_for == 0 {
                    let (unit, can_follow) = needs.as_slice()[index];
                    let pairs = single.is_some_and(|last| hazards.pairs(last, classes[index]));
                    let turn = if pairs { now } else { unit.map_or(0, |unit| free[unit.index]).max(now + 1) };
                    let start = node.ready.max(turn);
                    let patience = if can_follow && !(pairs && start == now) { PAIR_WAIT } else { 0 };
                    let own = u64::from(start + patience) << 32 | u64::from(!node.height);
                    let fits = |growth: Pressure| {
                        (0..2).all(|kind| growth[kind] <= 0 || peak[kind] + growth[kind] <= budget[kind])
                    };
                    if own < rank && (index == oldest || fits(self.growth(index))) {
                        (rank, chosen) = (own, (index, start));
                    }
                }
                peak = [peak[0].max(node.pressure[0]), peak[1].max(node.pressure[1])];
            }
            let (index, start) = chosen;
            (single, now) = ((start != now && hazards.card.dual_issue()).then_some(classes[index]), start);
            needs[index].0.into_iter().for_each(|unit| free[unit.index] = start + unit.gap);
            self.place(index, oldest, start);
            order.push(index);
            oldest += self.nodes[oldest..].iter().take_while(|node| node.placed).count();
        }
        order
    }

    fn place(&mut self, index: usize, oldest: usize, start: u32) {
        let (growth, writes) = (self.growth(index), self.nodes[index].writes);
        self.nodes[index].placed = true;
        for (next, delay) in self.graph.followers.iter(index as u32) {
            let next = &mut self.nodes[next as usize];
            (next.waits_for, next.ready) = (next.waits_for - 1, next.ready.max(start + delay));
        }
        self.live = [self.live[0] + growth[0], self.live[1] + growth[1]];
        for Node { pressure, .. } in &mut self.nodes[oldest..index] {
            *pressure = [pressure[0] + writes[0], pressure[1] + writes[1]];
        }
        for held in self.graph.reads.iter(index as u32).map(|held| held as usize) {
            self.held[held].unread -= 1;
            let (readers, passed) = (&self.graph.readers[held], &mut self.passed[held]);
            let is_placed = |&&reader: &&u32| self.nodes.get(reader as usize).is_some_and(|node| node.placed);
            *passed += readers[*passed..].iter().take_while(is_placed).count();
            // If this was its last reader, it now dies with the one before.
            let dies = readers.get(*passed).map_or(oldest, |&last| last as usize).min(index);
            let kind = self.held[held].kind;
            self.nodes[dies..index].iter_mut().for_each(|node| node.pressure[kind] -= 1);
        }
    }
}

//! What must come before what in a block, and how many values are live along the way.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpscope_isa::{Class, File, Hazards, Opcode};

use super::WINDOW;
use crate::codegen::live::Liveness;
use crate::codegen::machine::{Basic, Effect, FIRST_VIRTUAL, Item, Machine};
use crate::ir::{Block, Lists, blanks, sort_by_rank};

/// General registers, and predicates.
pub type Pressure = [i32; 2];

#[derive(Clone, Copy, Default)]
pub struct Node {
    pub waits_for: u32,
    /// Cycles from its issue to the end of the block, along the longest chain.
    pub height: u32,
    pub ready: u32,
    pub writes: Pressure,
    /// What is live just after it, if the instructions not yet placed stay in their order.
    pub pressure: Pressure,
    pub placed: bool,
}

/// One value of a word.
#[derive(Clone, Copy)]
pub struct Held {
    pub kind: usize,
    /// How many of its readers are not yet placed. The end of the block counts as one.
    pub unread: u32,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub classes: Vec<Class>,
    /// For each node, those that must follow it, each with the cycles that must pass before it.
    pub followers: Lists<(u32, u32)>,
    /// For each node, indexes of `held`.
    pub reads: Lists<u32>,
    pub held: Vec<Held>,
    /// For each of `held`, its readers, last first.
    pub readers: Vec<SmallVec<[u32; 4]>>,
    pub live: Pressure,
}

impl Graph {
    pub fn new(machine: &Machine, live: &Liveness, id: Block, hazards: &Hazards) -> Self {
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
        graph
    }

    /// Adds what only the final order needs.
    pub fn prepare(&mut self, items: &[Item]) {
        // nvcc starts later work before a barrier, but leaves no part of an arm for after it.
        let mut start = 0;
        for barrier in (0..items.len()).filter(|&index| items[index].instruction.opcode == Opcode::BAR) {
            let before = std::mem::replace(&mut start, barrier)..barrier;
            before
                .filter(|&earlier| items[earlier].instruction.is_guarded())
                .for_each(|earlier| self.link(earlier, barrier, 0));
        }
        for index in (0..self.nodes.len()).rev() {
            let chains =
                self.followers.iter(index as u32).map(|(next, delay)| delay + self.nodes[next as usize].height);
            self.nodes[index].height = chains.fold(self.nodes[index].height, u32::max);
        }
    }

    pub fn peak(&self) -> i32 {
        self.nodes.iter().map(|node| node.pressure[0]).fold(self.live[0], i32::max)
    }

    /// Each result of the block in turn, just after all that it needs. Fences come last, as they need everything.
    pub fn depth_first(&self, items: &[Item]) -> Vec<usize> {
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

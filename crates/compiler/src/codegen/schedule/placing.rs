//! Picks, again and again, the instruction that can start soonest.

use warpscope_isa::{Class, Hazards, Unit};

use super::WINDOW;
use super::graph::{Graph, Held, Node, Pressure};

/// For how many cycles what can be the second of a pair waits for a first.
const PAIR_WAIT: u32 = 4;

/// What changes of a graph as its nodes are placed.
pub struct Placing<'a> {
    graph: &'a Graph,
    nodes: Vec<Node>,
    held: Vec<Held>,
    /// For each of `held`, how many of its last readers are placed.
    passed: Vec<usize>,
    live: Pressure,
}

impl<'a> Placing<'a> {
    pub fn new(graph: &'a Graph) -> Self {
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

    pub fn order(mut self, hazards: &Hazards, budget: Pressure) -> Vec<usize> {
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

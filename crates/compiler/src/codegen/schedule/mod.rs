//! Orders each block to hide latency, within a budget of registers.
//!
//! The order that a block has needs few registers. An instruction is brought forward only if the rest, in that order,
//! then still fits the budget.

mod graph;
mod placing;

use warpscope_isa::Hazards;

use super::live::Liveness;
use super::machine::Machine;
use crate::ir::Block;
use graph::Graph;
use placing::Placing;

/// How far an instruction may come forward. It keeps the pass linear.
const WINDOW: usize = 192;
/// Counts of registers above which fewer warps fit on an SM, less the two that the hardware keeps.
const TIERS: [u32; 10] = [30, 38, 46, 54, 62, 70, 78, 94, 126, 166];
/// What a tier must have beyond the values of the order with the fewest: the stack pointer, and room for loads.
const HEADROOM: i32 = 4;
const PREDICATES: i32 = 6;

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
        let mut graphs: Vec<_> = order.into_iter().map(thrifty).collect();
        for (graph, &block) in graphs.iter_mut().zip(&machine.order) {
            graph.prepare(&machine.blocks[block].items);
        }
        Self { hazards, graphs }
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

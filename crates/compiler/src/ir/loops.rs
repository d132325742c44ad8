//! Natural loops, each with one way in and one way round.

use std::rc::Rc;

use super::{Block, Dominators, Exit, Function, Table, sort_by_rank};

pub struct Loop {
    pub header: Block,
    /// The only block outside that leads to the header, and leads nowhere else.
    pub preheader: Block,
    /// The only block inside that leads to the header.
    pub latch: Block,
    /// In the order of [`Dominators::order`], with those of inner loops.
    pub blocks: Vec<Block>,
    pub innermost: bool,
    pub depth: u32,
    parent: Option<usize>,
}

pub struct Nest {
    pub dominators: Rc<Dominators>,
    /// Inner loops come before those around them.
    pub loops: Vec<Loop>,
    owner: Table<Block, Option<usize>>,
}

impl Nest {
    /// Adds the preheaders and latches that are missing.
    pub fn new(function: &mut Function) -> Self {
        let mut dominators = function.prune();
        let blocks = function.blocks.len();
        for &header in &dominators.order {
            let is_back = |&from: &Block| dominators.reaches(from) && dominators.dominates(header, from);
            if !function.blocks[header].predecessors.iter().any(is_back) {
                continue;
            }
            let (back, entering): (Vec<_>, Vec<_>) =
                function.blocks[header].predecessors.iter().copied().partition(is_back);
            if entering.len() > 1 || !matches!(function.blocks[entering[0]].exit, Exit::Jump(_)) {
                function.gather(&entering, header);
            }
            if back.len() > 1 {
                function.gather(&back, header);
            }
        }
        if function.blocks.len() > blocks {
            dominators = Dominators::of(function);
        }
        let mut nest = Self { dominators, loops: Vec::new(), owner: function.blocks.with(None) };
        for position in (0..nest.dominators.order.len()).rev() {
            nest.find_loop(function, nest.dominators.order[position]);
        }
        for index in (0..nest.loops.len()).rev() {
            nest.loops[index].depth += nest.loops[index].parent.map_or(0, |parent| nest.loops[parent].depth);
        }
        nest
    }

    fn find_loop(&mut self, function: &Function, header: Block) {
        let [mut preheader, mut latch] = function.blocks[header].predecessors[..] else { return };
        if self.dominators.dominates(header, preheader) {
            (preheader, latch) = (latch, preheader);
        } else if !self.dominators.dominates(header, latch) {
            return;
        }
        let index = self.loops.len();
        let (mut blocks, mut stack, mut innermost) = (vec![header], vec![latch], true);
        self.owner[header] = Some(index);
        while let Some(block) = stack.pop() {
            let outermost = std::iter::successors(self.owner[block], |&inner| self.loops.get(inner)?.parent).last();
            match outermost {
                None => {
                    self.owner[block] = Some(index);
                    blocks.push(block);
                    stack.extend(&function.blocks[block].predecessors);
                }
                Some(inner) if inner != index => {
                    let inner = &mut self.loops[inner];
                    (inner.parent, innermost) = (Some(index), false);
                    blocks.extend(&inner.blocks);
                    stack.push(inner.preheader);
                }
                Some(_) => {}
            }
        }
        sort_by_rank(&mut blocks, |&block| self.dominators.position(block).into());
        self.loops.push(Loop { header, preheader, latch, blocks, innermost, depth: 1, parent: None });
    }

    /// The loops that hold a block, innermost first. A block that is newer than this nest is in none.
    pub fn around(&self, block: Block) -> impl Iterator<Item = &Loop> {
        let innermost = self.owner.get(block).copied().flatten();
        std::iter::successors(innermost, |&index| self.loops[index].parent).map(|index| &self.loops[index])
    }

    pub fn contains(&self, cycle: &Loop, block: Block) -> bool {
        self.around(block).any(|around| around.header == cycle.header)
    }

    pub fn depth(&self, block: Block) -> u32 {
        self.around(block).next().map_or(0, |cycle| cycle.depth)
    }

    /// The edges that leave a loop.
    pub fn exits(&self, function: &Function, cycle: &Loop) -> Vec<(Block, Block)> {
        let edges = |&from: &Block| function.blocks[from].exit.successors().iter().map(move |&to| (from, to));
        cycle.blocks.iter().flat_map(edges).filter(|&(_, to)| !self.contains(cycle, to)).collect()
    }
}

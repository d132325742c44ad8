//! The dominator tree of any graph of blocks.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Block, Exit, Function, Table};

pub type Edges = Table<Block, SmallVec<[Block; 2]>>;

const UNREACHED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Dominators {
    /// The reachable blocks, each before its successors but for back edges. A first successor comes first.
    pub flow: Vec<Block>,
    /// As `flow`, but with each block followed by all that it dominates.
    pub order: Vec<Block>,
    parent: Table<Block, Block>,
    /// The positions in `order` that each block dominates.
    reach: Table<Block, (u32, u32)>,
}

/// The last dominators that were found for a function, and its edges then. Most passes leave those alone.
#[derive(Clone, Debug, Default)]
pub(super) struct Known(Option<Rc<Dominators>>, Vec<[Block; 2]>);

impl Dominators {
    pub fn of(function: &Function) -> Rc<Self> {
        let Known(dominators, edges) = &mut *function.known_dominators.borrow_mut();
        let mut changed = edges.len() != function.blocks.len();
        edges.resize(function.blocks.len(), [Block::ENTRY; 2]);
        for (known, block) in edges.iter_mut().zip(function.blocks.iter()) {
            let [first, second] = match block.exit {
                Exit::Jump(to) => [to, Block::ENTRY],
                Exit::Branch(_, targets) => targets,
                Exit::Return(_) | Exit::Unreachable => [Block::ENTRY; 2],
            };
            changed |= known[0].0 != first.0 || known[1].0 != second.0;
            *known = [first, second];
        }
        dominators.take_if(|_| changed);
        dominators.get_or_insert_with(|| Rc::new(Self::new(&function.edges(), Block::ENTRY))).clone()
    }

    /// By the iteration of Cooper, Harvey and Kennedy.
    pub fn new(successors: &Edges, root: Block) -> Self {
        let flow = reverse_postorder(successors, root);
        let mut rank = successors.with(UNREACHED);
        flow.iter().enumerate().for_each(|(position, &block)| rank[block] = position as u32);
        let (mut parent, mut known) = (successors.with(root), successors.with(false));
        known[root] = true;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &from in &flow {
                for &to in &successors[from] {
                    let was_known = std::mem::replace(&mut known[to], true);
                    let (mut a, mut b) = (from, if was_known { parent[to] } else { from });
                    while a != b {
                        if rank[a] > rank[b] { a = parent[a] } else { b = parent[b] }
                    }
                    // Only a back edge changes what a block that has been passed depends on.
                    changed |= rank[to] <= rank[from] && parent[to] != a;
                    parent[to] = a;
                }
            }
        }

        let mut size = successors.with(1);
        flow[1..].iter().rev().for_each(|&block| size[parent[block]] += size[block]);
        let (mut reach, mut next) = (successors.with((UNREACHED, 0)), successors.with(0));
        let mut order = flow.clone();
        for &block in &flow {
            let start = next[parent[block]];
            next[parent[block]] += size[block];
            next[block] = start + 1;
            reach[block] = (start, start + size[block]);
            order[start as usize] = block;
        }
        Self { flow, order, parent, reach }
    }

    pub fn reaches(&self, block: Block) -> bool {
        self.reach.get(block).is_some_and(|reach| reach.0 != UNREACHED)
    }

    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (start, end) = self.reach[above];
        (start..end).contains(&self.reach[below].0)
    }

    /// `None` for the root, and for a block that is not reached.
    pub fn parent(&self, block: Block) -> Option<Block> {
        (self.reaches(block) && self.parent[block] != block).then(|| self.parent[block])
    }

    pub fn position(&self, block: Block) -> u32 {
        self.reach[block].0
    }

    /// The block and its dominators, nearest first.
    pub fn upward(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.parent(block))
    }
}

fn reverse_postorder(successors: &Edges, root: Block) -> Vec<Block> {
    let (mut seen, mut order, mut stack) = (successors.with(false), Vec::new(), vec![(root, successors[root].len())]);
    seen[root] = true;
    while let Some((block, left)) = stack.pop() {
        if left == 0 {
            order.push(block);
            continue;
        }
        stack.push((block, left - 1));
        let next = successors[block][left - 1];
        if !std::mem::replace(&mut seen[next], true) {
            stack.push((next, successors[next].len()));
        }
    }
    order.reverse();
    order
}

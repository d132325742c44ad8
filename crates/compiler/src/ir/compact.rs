//! Forgets the values and blocks that are no longer in use, which every side table would otherwise have room for.

use super::*;

impl Function {
    /// The rest keep their order. It is done only where it frees much.
    pub fn compact(&mut self) {
        let dominators = self.prune();
        if 2 * dominators.order.len() < self.blocks.len() {
            let mut reached = self.blocks.with(false);
            dominators.order.iter().for_each(|&block| reached[block] = true);
            self.keep_blocks(&reached);
        }
        if 3 * (self.size() + self.leaves.len()) < 2 * self.values.len() {
            let mut used = self.values.with(false);
            self.insts().chain(self.leaves.values().copied()).for_each(|value| used[value] = true);
            self.keep_values(&used);
        }
    }

    fn keep_blocks(&mut self, kept: &Table<Block, bool>) {
        let renamed = self.blocks.retain(kept);
        for block in self.blocks.iter_mut() {
            block.predecessors.iter_mut().chain(block.exit.successors_mut()).for_each(|other| *other = renamed[*other]);
        }
    }

    fn keep_values(&mut self, kept: &Table<Value, bool>) {
        let renamed = self.values.retain(kept);
        let rename = |value: &mut Value| *value = renamed[*value];
        for inst in self.values.iter_mut() {
            inst.args.iter_mut().for_each(rename);
            inst.op.access_mut().and_then(|access| access.object.as_mut()).map(rename);
        }
        for block in self.blocks.iter_mut() {
            block.insts.iter_mut().for_each(rename);
            block.exit.value_mut().map(rename);
        }
        self.leaves.values_mut().for_each(rename);
    }
}

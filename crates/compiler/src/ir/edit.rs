//! Walks and changes of a function that keep its predecessors and phis in step.

use std::rc::Rc;

use warpscope_model::Span;

use super::*;

impl Function {
    pub fn edges(&self) -> Edges {
        let mut edges: Edges = self.blocks.blank();
        for (successors, block) in edges.iter_mut().zip(self.blocks.iter()) {
            *successors = SmallVec::from_slice(block.exit.successors());
        }
        edges
    }

    /// The instructions of all blocks.
    pub fn insts(&self) -> impl Iterator<Item = Value> {
        self.blocks.iter().flat_map(|block| block.insts.iter().copied())
    }

    /// How many of those there are.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(|block| block.insts.len()).sum()
    }

    pub fn insts_of<'a>(&'a self, blocks: &'a [Block]) -> impl Iterator<Item = Value> + 'a {
        blocks.iter().flat_map(|&block| self.blocks[block].insts.iter().copied())
    }

    pub fn phis(&self, block: Block) -> SmallVec<[Value; 8]> {
        let insts = &self.blocks[block].insts[..];
        SmallVec::from_slice(&insts[..insts.iter().take_while(|&&value| matches!(self.op(value), Op::Phi)).count()])
    }

    /// The position of an edge among the arguments of phis.
    pub fn edge(&self, from: Block, to: Block) -> usize {
        self.blocks[to].predecessors.iter().position(|&block| block == from).unwrap_or_default()
    }

    /// What a phi of `to` takes from `from`.
    pub fn incoming(&self, phi: Value, from: Block, to: Block) -> Value {
        self.values[phi].args[self.edge(from, to)]
    }

    pub fn use_counts(&self) -> Table<Value, u32> {
        let mut counts = self.values.with(0);
        let exits = self.blocks.iter().filter_map(|block| block.exit.value());
        self.insts()
            .flat_map(|value| self.values[value].args.iter().copied())
            .chain(exits)
            .for_each(|v| counts[v] += 1);
        counts
    }

    /// The block of each instruction. That of a leaf is the entry.
    pub fn homes(&self) -> Table<Value, Block> {
        let mut homes = self.values.with(Block::ENTRY);
        for block in self.blocks.keys() {
            self.blocks[block].insts.iter().for_each(|&value| homes[value] = block);
        }
        homes
    }

    /// A new instruction, not yet in a block.
    pub fn create(&mut self, op: Op, ty: Type, args: &[Value], span: Span) -> Value {
        self.values.push(Inst::new(op, ty, args, span))
    }

    /// Forgets an edge at its end. The exit of `from` is the caller's to change.
    pub fn unlink(&mut self, from: Block, to: Block) {
        let edge = self.edge(from, to);
        self.blocks[to].predecessors.remove(edge);
        for phi in self.phis(to) {
            self.values[phi].args.remove(edge);
        }
    }

    /// Takes a block's exit away.
    pub fn clear_exit(&mut self, block: Block) {
        for &successor in std::mem::take(&mut self.blocks[block].exit).successors() {
            self.unlink(block, successor);
        }
    }

    /// Lets an edge into `to` come from another block, whose exit is the caller's to set.
    pub fn rename_edge(&mut self, from: Block, to: Block, new_from: Block) {
        let edge = self.edge(from, to);
        self.blocks[to].predecessors[edge] = new_from;
    }

    /// Changes the exit of `from` alone.
    pub fn retarget(&mut self, from: Block, to: Block, new_to: Block) {
        self.blocks[from]
            .exit
            .successors_mut()
            .iter_mut()
            .filter(|block| **block == to)
            .for_each(|block| *block = new_to);
    }

    /// Gives the exit of one block to another that has none.
    pub fn move_exit(&mut self, from: Block, to: Block) {
        let exit = std::mem::take(&mut self.blocks[from].exit);
        exit.successors().iter().for_each(|&successor| self.rename_edge(from, successor, to));
        self.blocks[to].exit = exit;
        self.blocks[to].exit_span = self.blocks[from].exit_span;
    }

    /// Leads the edges from these blocks to `to` through one new block.
    pub fn gather(&mut self, from: &[Block], to: Block) -> Block {
        let exit_span = self.blocks[from[0]].exit_span;
        let block = self.blocks.push(BasicBlock { predecessors: from.into(), exit_span, ..BasicBlock::default() });
        for phi in self.phis(to) {
            let args: Arguments = from.iter().map(|&from| self.incoming(phi, from, to)).collect();
            let mut merged = args[0];
            if args.iter().any(|&arg| arg != merged) {
                merged = self.create(Op::Phi, self.ty(phi), &args, self.values[phi].span);
                self.blocks[block].insts.push(merged);
            }
            self.values[phi].args.push(merged);
        }
        self.set_exit(block, Exit::Jump(to));
        for &from in from {
            self.unlink(from, to);
            self.retarget(from, to, block);
        }
        block
    }

    /// Empties the blocks that cannot be reached.
    pub fn prune(&mut self) -> Rc<Dominators> {
        let dominators = Dominators::of(self);
        for block in self.blocks.keys() {
            let BasicBlock { exit, insts, .. } = &self.blocks[block];
            if !(matches!(exit, Exit::Unreachable) && insts.is_empty() || dominators.reaches(block)) {
                self.clear_exit(block);
                self.blocks[block].insts.clear();
            }
        }
        dominators
    }

    /// Replaces every use of a value, also where the replacement is itself replaced.
    pub fn substitute(&mut self, replaced: &Replacements) {
        if replaced.0.is_empty() {
            return;
        }
        for block in self.blocks.iter_mut() {
            for &value in &block.insts {
                replaced.apply(&mut self.values[value].args);
            }
            block.exit.value_mut().into_iter().for_each(|value| *value = replaced.resolve(*value));
        }
    }

    /// Lets `build` append to a block, before its exit.
    pub fn append<T>(&mut self, block: Block, span: Span, build: impl FnOnce(&mut Builder) -> T) -> T {
        let mut builder = Builder { function: std::mem::take(self), block, span };
        let built = build(&mut builder);
        *self = builder.function;
        built
    }

    /// Shows `visit` each instruction after its arguments, with a builder that stands just before it and may branch.
    /// A value that `visit` gives takes the instruction's place.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Builder, Value) -> Option<Value>) {
        self.rewrite_with(&mut visit);
    }

    fn rewrite_with(&mut self, visit: &mut dyn FnMut(&mut Builder, Value) -> Option<Value>) {
        let (dominators, mut replaced) = (self.prune(), Replacements::default());
        self.append(Block::ENTRY, Span::default(), |builder| {
            for &block in &dominators.order {
                builder.block = block;
                let BasicBlock { exit, exit_span, .. } = builder.function.blocks[block];
                for value in builder.function.take_insts(block) {
                    let inst = &mut builder.function.values[value];
                    replaced.apply(&mut inst.args);
                    builder.span = inst.span;
                    match visit(builder, value) {
                        Some(replacement) => replaced.insert(value, replacement),
                        None => builder.function.blocks[builder.block].insts.push(value),
                    }
                }
                if builder.block != block {
                    let (function, last) = (&mut builder.function, builder.block);
                    exit.successors().iter().for_each(|&successor| function.rename_edge(block, successor, last));
                    (function.blocks[last].exit, function.blocks[last].exit_span) = (exit, exit_span);
                }
            }
        });
        self.substitute(&replaced);
    }

    /// Empties a block that is about to be filled again, with about as many.
    pub fn take_insts(&mut self, block: Block) -> Vec<Value> {
        let insts = &mut self.blocks[block].insts;
        std::mem::replace(insts, Vec::with_capacity(insts.len()))
    }
}

/// Values that stand in for others.
#[derive(Default)]
pub struct Replacements(Table<Value, Option<Value>>);

impl Replacements {
    pub fn insert(&mut self, old: Value, new: Value) {
        *self.0.grown(old) = Some(new);
    }

    #[inline(always)]
    pub fn apply(&self, values: &mut [Value]) {
        for value in values {
            *value = self.resolve(*value);
        }
    }

    #[inline(always)]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Some(&Some(next)) = self.0.get(value) {
            value = next;
        }
        value
    }
}

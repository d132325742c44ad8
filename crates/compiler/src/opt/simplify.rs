//! One sweep that folds constants and branches, applies the rules of algebra, and numbers values.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use warpscope_model::Span;

use super::fold;
use crate::ir::*;

pub struct Simplifier<'a> {
    pub function: &'a mut Function,
    dominators: Rc<Dominators>,
    block: Block,
    span: Span,
    replaced: Replacements,
    /// The last instruction to compute each expression. Blocks come in an order in which no earlier one could serve.
    numbered: FxHashMap<Expression, (Value, Block)>,
    /// Conditions that a branch has settled for the blocks that its target dominates.
    settled: FxHashMap<Value, (bool, Block)>,
}

/// What a pure instruction computes.
#[derive(PartialEq, Eq)]
pub struct Expression(Op, Type, [Value; fold::OPERANDS]);

impl Expression {
    pub fn new(op: Op, ty: Type, args: &[Value]) -> Self {
        debug_assert!(args.len() <= fold::OPERANDS);
        let arg = |position| if position < args.len() { args[position] } else { Value(u32::MAX) };
        Self(op, ty, [arg(0), arg(1), arg(2)])
    }
}

impl Hash for Expression {
    /// Few operations share all their arguments.
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [Value(a), Value(b), Value(c)] = self.2;
        hasher.write_u32(a ^ b.rotate_left(16) ^ c.rotate_left(8));
    }
}

pub fn simplify(function: &mut Function) {
    let dominators = function.prune();
    let (order, count) = (&dominators.order, function.size());
    let mut simplifier = Simplifier {
        function,
        dominators: dominators.clone(),
        block: Block::ENTRY,
        span: Span::default(),
        replaced: Replacements::default(),
        numbered: FxHashMap::with_capacity_and_hasher(count, Default::default()),
        settled: FxHashMap::default(),
    };
    order.iter().for_each(|&block| simplifier.visit(block));
    let Simplifier { function, mut replaced, .. } = simplifier;
    // Only now are the values known that come round a loop.
    for &block in order.iter().rev() {
        for phi in function.phis(block) {
            if let Some(only) = only_argument(function, &replaced, phi) {
                replaced.insert(phi, only);
                function.blocks[block].insts.retain(|&value| value != phi);
            }
        }
    }
    function.substitute(&replaced);
}

fn only_argument(function: &Function, replaced: &Replacements, phi: Value) -> Option<Value> {
    let mut others = function.values[phi].args.iter().map(|&arg| replaced.resolve(arg)).filter(|&arg| arg != phi);
    others.next().filter(|&first| others.all(|arg| arg == first))
}

impl Simplifier<'_> {
    fn visit(&mut self, block: Block) {
        self.block = block;
        let predecessors = &self.function.blocks[block].predecessors;
        if block != Block::ENTRY && predecessors.iter().all(|&from| self.dominators.dominates(block, from)) {
            self.function.clear_exit(block);
            self.function.blocks[block].insts.clear();
            return;
        }
        if let [from] = predecessors[..]
            && let Exit::Branch(condition, [taken, _]) = self.function.blocks[from].exit
        {
            self.settle(condition, taken == block);
        }
        for value in self.function.take_insts(block) {
            let simpler = match self.function.values[value] {
                Inst { op: Op::Phi, .. } => only_argument(self.function, &self.replaced, value),
                Inst { op, ty, span, ref args } => {
                    let args = &mut Arguments::from_slice(args)[..];
                    self.span = span;
                    let simpler = self.reduce(op, ty, args).or_else(|| self.number(op, ty, args, value));
                    self.function.values[value].args.copy_from_slice(args);
                    simpler
                }
            };
            match simpler {
                Some(simpler) => self.replaced.insert(value, simpler),
                None => self.function.blocks[block].insts.push(value),
            }
        }
        self.fold_branch();
    }

    fn fold_branch(&mut self) {
        let Exit::Branch(condition, mut targets) = self.function.blocks[self.block].exit else { return };
        let mut condition = self.replaced.resolve(condition);
        if let Some(opposite) = self.function.unary(condition, Unary::Not) {
            condition = opposite;
            targets.reverse();
        }
        let known = self.function.bits(condition).map(|bits| bits == 1).or_else(|| self.outcome(condition));
        self.function.blocks[self.block].exit = match known {
            Some(holds) => {
                self.function.unlink(self.block, targets[usize::from(holds)]);
                Exit::Jump(targets[usize::from(!holds)])
            }
            None => Exit::Branch(condition, targets),
        };
    }

    fn settle(&mut self, condition: Value, holds: bool) {
        let mut pending = vec![(condition, holds)];
        while let Some((condition, holds)) = pending.pop() {
            if self.settled.insert(condition, (holds, self.block)).is_some_and(|(_, block)| block == self.block) {
                continue;
            }
            let both = self.function.binary(condition, if holds { Binary::And } else { Binary::Or });
            pending.extend(both.into_iter().flatten().map(|part| (part, holds)));
            pending.extend(self.function.unary(condition, Unary::Not).map(|opposite| (opposite, !holds)));
        }
    }

    fn outcome(&self, condition: Value) -> Option<bool> {
        let &(holds, from) = self.settled.get(&condition)?;
        self.dominators.dominates(from, self.block).then_some(holds)
    }

    fn resolve(&mut self, value: Value) -> Value {
        let value = self.replaced.resolve(value);
        let known = if self.function.ty(value) == Type::Bool { self.outcome(value) } else { None };
        known.map_or(value, |holds| self.function.constant(Type::Bool, holds.into()))
    }

    /// A simpler value, if there is one. The arguments are brought up to date, and may be put in order.
    fn reduce(&mut self, op: Op, ty: Type, args: &mut [Value]) -> Option<Value> {
        for arg in &mut *args {
            *arg = self.resolve(*arg);
        }
        let folded = fold::if_known(self.function, op, ty, args, |arg| self.function.bits(arg));
        folded.map(|bits| self.function.constant(ty, bits)).or_else(|| self.apply_rules(op, ty, args))
    }

    /// An earlier instruction that computes the same. If there is none, `value` will serve later ones.
    fn number(&mut self, op: Op, ty: Type, args: &[Value], value: Value) -> Option<Value> {
        if !op.is_pure() {
            return None;
        }
        let wrapping = op.binary().map_or(op, Op::Binary);
        let entry = self.numbered.entry(Expression::new(wrapping, ty, args)).or_insert((value, self.block));
        if entry.0 == value || !self.dominators.dominates(entry.1, self.block) {
            *entry = (value, self.block);
            return None;
        }
        if op == wrapping {
            self.function.values[entry.0].op = op;
        }
        Some(entry.0)
    }

    /// The simplest value that computes this.
    pub fn make(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let args = &mut Arguments::from_slice(args)[..];
        self.reduce(op, ty, args).unwrap_or_else(|| {
            let value = self.function.create(op, ty, args, self.span);
            self.number(op, ty, args, value).unwrap_or_else(|| {
                self.function.blocks[self.block].insts.push(value);
                value
            })
        })
    }
}

//! Which values are the same in all lanes of a warp, and which of those go in uniform registers.

use super::convergence::{Convergence, Flow, Split};
use crate::ir::Binary::*;
use crate::ir::*;

/// After so many rounds of finding more branches that split, every phi is taken to vary.
const ROUNDS: u32 = 6;
/// How many operations may lie between a loop's test and the access that it spins on.
const SPIN_DEPTH: u32 = 4;

pub struct Uniformity {
    pub varies: Table<Value, bool>,
    pub splits: Table<Block, Split>,
    pub whole: Table<Block, bool>,
}

impl Uniformity {
    pub fn new(function: &Function, nest: &Nest, independent_threads: bool) -> Self {
        let mut only_exits = function.blocks.with(false);
        for (id, block) in function.blocks.keys().zip(function.blocks.iter()) {
            only_exits[id] = block.insts.is_empty() && block.exit.successors().is_empty();
        }
        let flow = Flow::new(function.edges(), only_exits, &[]);
        let mut found = Self {
            varies: function.values.with(false),
            splits: function.blocks.with(Split::Never),
            whole: function.blocks.with(true),
        };
        function.values.keys().for_each(|value| found.varies[value] = function.op(value).varies_by_lane());
        for round in 0.. {
            while found.spread(function, &nest.dominators.flow, round >= ROUNDS) {}
            let mut changed = false;
            for &block in &nest.dominators.flow {
                let Exit::Branch(condition, targets) = function.blocks[block].exit else { continue };
                if found.varies[condition] && found.splits[block] == Split::Never {
                    let leaves = nest
                        .around(block)
                        .next()
                        .is_some_and(|cycle| targets.iter().any(|&to| !nest.contains(cycle, to)));
                    let spins = independent_threads && leaves && awaits_memory(function, condition, SPIN_DEPTH);
                    (found.splits[block], changed) = (if spins { Split::Spins } else { Split::Rejoins }, true);
                }
            }
            if !changed {
                break;
            }
            let Convergence { whole, .. } = flow.converge(|block| found.splits[block]);
            found.whole = whole;
        }
        found
    }

    /// Returns whether a phi was found to vary, which calls for another pass.
    fn spread(&mut self, function: &Function, order: &[Block], all_phis: bool) -> bool {
        let mut changed = false;
        for &block in order {
            let BasicBlock { insts, predecessors, .. } = &function.blocks[block];
            for &value in insts {
                let inst = &function.values[value];
                let inherits = inst.args.iter().any(|&arg| self.varies[arg]);
                let varies = match (inst.op, inst.op.access()) {
                    (Op::Phi, _) => {
                        inherits || all_phis || predecessors.iter().chain([&block]).any(|&at| !self.whole[at])
                    }
                    (Op::Vote(_) | Op::ActiveMask | Op::BarrierVote(_), _) => {
                        !self.whole[block] || inst.args.len() == 2 && self.varies[inst.args[0]]
                    }
                    (op, Some(access)) if op.is_load() => {
                        let private = matches!(access.space, Space::Local | Space::Generic);
                        inherits || private || access.volatile || !(self.whole[block] || access.read_only)
                    }
                    (op, _) => inherits || !op.is_pure(),
                };
                changed |= varies && !std::mem::replace(&mut self.varies[value], true);
            }
        }
        changed
    }

    /// The words that the uniform pipe computes: those whose every user can take a uniform register.
    pub fn scalars(&self, function: &Function, order: &[Block]) -> Table<Value, bool> {
        let mut scalar = function.values.with(false);
        for &block in order.iter().filter(|&&block| self.whole[block]) {
            for &value in &function.blocks[block].insts {
                let op = function.op(value);
                let exists = matches!(op.binary(), Some(Add | Sub | Mul | And | Or | Xor | Shl | Shr | ShrUnsigned));
                scalar[value] = (exists || op == Op::Phi) && function.ty(value) == Type::I32 && !self.varies[value];
            }
        }
        let insts: Vec<_> = function.insts_of(order).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &value in insts.iter().chain(insts.iter().rev()) {
                let Inst { op, ref args, .. } = function.values[value];
                let at_hand = |&arg: &Value| scalar[arg] || function.op(arg).is_leaf();
                if scalar[value] && args.iter().all(at_hand) {
                    continue;
                }
                changed |= std::mem::take(&mut scalar[value]);
                // An instruction has room for one source that is not in a lane's own register.
                let rivals =
                    args.iter().filter(|&&arg| scalar[arg] || function.bits(arg).is_some_and(|bits| bits != 0)).count();
                let shared = op.access().is_some_and(|access| access.space == Space::Shared);
                let takes_one = op.is_pure() && function.ty(value) != Type::I64 && rivals < 2;
                for (position, &arg) in args.iter().enumerate() {
                    if !(takes_one || (shared && position == 0) || (matches!(op, Op::Shuffle(_)) && position == 0)) {
                        changed |= std::mem::take(&mut scalar[arg]);
                    }
                }
            }
        }
        scalar
    }
}

/// Whether a value tells if a lock is free or a flag is set. A swap that expects what it last found is no such thing:
/// some lane always succeeds and leaves.
fn awaits_memory(function: &Function, value: Value, depth: u32) -> bool {
    let inst = &function.values[value];
    match inst.op {
        Op::Atomic(Atomic::CompareAndSwap, _) => function.op(inst.args[1]).is_leaf(),
        Op::Atomic(kind, _) => kind != Atomic::TrySwap,
        Op::Load(access) => access.volatile,
        Op::Compare(_) if inst.args.iter().any(|&arg| matches!(function.op(arg), Op::Atomic(..))) => {
            inst.args.iter().any(|&arg| matches!(function.op(arg), Op::Atomic(..)) && awaits_memory(function, arg, 0))
        }
        op => depth > 0 && op.is_pure() && inst.args.iter().any(|&arg| awaits_memory(function, arg, depth - 1)),
    }
}

//! Removes blocks and branches that need not be.

use super::{cost, ssa};
use crate::ir::*;

/// The most instructions to run in vain, to save a branch.
const SPECULATION: u32 = 4;
/// The same, for the later part of a condition with `&&` or `||`.
const CONDITION_SPECULATION: u32 = 5;

/// Returns whether it made instructions that may be simplified.
pub fn straighten(function: &mut Function) -> bool {
    let dominators = function.prune();
    let (mut replaced, mut changed) = (Replacements::default(), false);
    // Forwards first, or a long chain would be copied once for each link.
    dominators.order.iter().for_each(|&block| while absorb(function, block, &mut replaced) {});
    for &block in dominators.order.iter().rev() {
        loop {
            if speculate(function, block) || join_conditions(function, block) {
                changed = true;
            } else if !absorb(function, block, &mut replaced) && !skip_empty(function, block) {
                break;
            }
        }
    }
    function.substitute(&replaced);
    changed || thread_jumps(function, &dominators)
}

fn only_from(function: &Function, block: Block) -> bool {
    function.blocks[block].predecessors.len() == 1 && !function.blocks[block].cold
}

/// Appends a successor that has no other way in.
fn absorb(function: &mut Function, block: Block, replaced: &mut Replacements) -> bool {
    let Exit::Jump(next) = function.blocks[block].exit else { return false };
    if next == block || function.blocks[next].predecessors.len() != 1 {
        return false;
    }
    for value in std::mem::take(&mut function.blocks[next].insts) {
        match function.op(value) {
            Op::Phi => replaced.insert(value, function.values[value].args[0]),
            _ => function.blocks[block].insts.push(value),
        }
    }
    function.blocks[next].predecessors.clear();
    function.move_exit(next, block);
    true
}

fn skip_empty(function: &mut Function, block: Block) -> bool {
    let Exit::Branch(_, targets) = function.blocks[block].exit else { return false };
    targets.into_iter().any(|empty| {
        let Exit::Jump(next) = function.blocks[empty].exit else { return false };
        let skips = function.blocks[empty].insts.is_empty() && only_from(function, empty) && !targets.contains(&next);
        if skips {
            function.rename_edge(empty, next, block);
            function.retarget(block, empty, next);
            function.blocks[empty] = BasicBlock::default();
        }
        skips
    })
}

/// What it costs to run a block whether or not it is wanted, if that can be done.
fn speculation(function: &Function, block: Block) -> Option<u32> {
    let insts = &function.blocks[block].insts;
    let cheap = |&value: &Value| function.op(value).is_pure() && !matches!(function.op(value), Op::Approximate(_));
    (only_from(function, block) && insts.len() < 32 && insts.iter().all(cheap))
        .then(|| insts.iter().map(|&value| cost(function, value)).sum())
}

fn take_over(function: &mut Function, block: Block, arm: Block) {
    let insts = std::mem::take(&mut function.blocks[arm]).insts;
    function.blocks[block].insts.extend(insts);
}

/// Turns a short `if` without effects into selects.
fn speculate(function: &mut Function, block: Block) -> bool {
    let BasicBlock { exit: Exit::Branch(condition, targets), exit_span, .. } = function.blocks[block] else {
        return false;
    };
    // Each side as the block from which it enters the join, the join, and its cost.
    let side = |target: Block| match function.blocks[target].exit {
        Exit::Jump(join) if let Some(cost) = speculation(function, target) => (target, join, cost),
        _ => (block, target, 0),
    };
    let [(taken, join, taken_cost), (other, also_join, other_cost)] = targets.map(side);
    if join != also_join || taken_cost + other_cost > SPECULATION {
        return false;
    }
    let choices = |phi| [taken, other].map(|from| function.incoming(phi, from, join));
    let choices: Vec<_> = function.phis(join).into_iter().map(|phi| (phi, choices(phi))).collect();
    if choices.iter().filter(|(_, [a, b])| a != b).count() > SPECULATION as usize {
        return false;
    }
    for arm in [taken, other] {
        function.unlink(arm, join);
        if arm != block {
            take_over(function, block, arm);
        }
    }
    for (phi, [a, b]) in choices {
        let chosen =
            if a == b { a } else { function.append(block, exit_span, |builder| builder.select(condition, a, b)) };
        function.values[phi].args.push(chosen);
    }
    function.set_exit(block, Exit::Jump(join));
    true
}

/// Makes one branch of two that share a target.
fn join_conditions(function: &mut Function, block: Block) -> bool {
    let Exit::Branch(first, targets) = function.blocks[block].exit else { return false };
    (0..2).any(|side| {
        let (inner, shared) = (targets[side], targets[1 - side]);
        let BasicBlock { exit: Exit::Branch(second, further), exit_span, .. } = function.blocks[inner] else {
            return false;
        };
        let Some(shared_side) = further.iter().position(|&target| target == shared) else { return false };
        let agrees = |&phi: &Value| function.incoming(phi, block, shared) == function.incoming(phi, inner, shared);
        if speculation(function, inner).is_none_or(|cost| cost > CONDITION_SPECULATION)
            || !function.phis(shared).iter().all(agrees)
        {
            return false;
        }
        let onward = further[1 - shared_side];
        function.unlink(inner, shared);
        function.rename_edge(inner, onward, block);
        take_over(function, block, inner);
        let both = function.append(block, exit_span, |b| {
            let [first, second] = [(first, side == 0), (second, shared_side == 1)]
                .map(|(condition, holds)| if holds { condition } else { b.unary(Unary::Not, condition) });
            b.binary(Binary::And, first, second)
        });
        function.blocks[block].exit = Exit::Branch(both, [onward, shared]);
        true
    })
}

/// Where a block only branches on a phi, sends the edges that bring a constant straight on.
fn thread_jumps(function: &mut Function, dominators: &Dominators) -> bool {
    let mut jumps = Vec::new();
    let mut blocks = Vec::new();
    for &block in &dominators.order {
        let BasicBlock { exit: Exit::Branch(condition, targets), ref insts, ref predecessors, .. } =
            function.blocks[block]
        else {
            continue;
        };
        let heads_loop =
            |&block: &Block| function.blocks[block].predecessors.iter().any(|&from| dominators.dominates(block, from));
        if insts[..] != [condition]
            || function.op(condition) != Op::Phi
            || heads_loop(&block)
            || targets.iter().any(heads_loop)
        {
            continue;
        }
        let known = |(&from, &arg): (&Block, &Value)| function.bits(arg).map(|_| (from, block));
        let before = jumps.len();
        jumps.extend(predecessors.iter().zip(&function.values[condition].args).filter_map(known));
        if jumps.len() > before {
            blocks.push(block);
        }
    }
    if jumps.is_empty() {
        return false;
    }
    ssa::demote(function, &blocks.iter().map(std::slice::from_ref).collect::<Vec<_>>());
    // Each edge first gets a block of its own, since the block that it comes from may itself be copied.
    let edges: Vec<_> = jumps.iter().map(|&(from, block)| function.gather(&[from], block)).collect();
    for (from, (_, block)) in edges.into_iter().zip(jumps) {
        let copy = ssa::copy_region(function, &[block])[0];
        ssa::redirect(function, from, block, copy);
    }
    ssa::construct(function);
    true
}

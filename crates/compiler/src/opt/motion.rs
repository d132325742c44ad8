//! Moves instructions to where they run least often.

use rustc_hash::FxHashMap;

use super::Origins;
use super::reuse::may_change;
use super::simplify::Expression;
use crate::ir::*;

/// Moves what is the same in every round of a loop to its preheader.
pub fn hoist(function: &mut Function, module: &Module) {
    let nest = Nest::new(function);
    if nest.loops.is_empty() {
        return;
    }
    let (mut homes, origins) = (function.homes(), Origins::new(function, module));
    for cycle in &nest.loops {
        let effects: Vec<_> =
            function.insts_of(&cycle.blocks).filter(|&value| function.op(value).has_effect()).collect();
        let exits = nest.exits(function, cycle);
        for &block in cycle.blocks.iter().filter(|&&block| nest.depth(block) == cycle.depth) {
            if function.blocks[block].cold {
                continue;
            }
            let always_runs = exits
                .iter()
                .map(|&(from, _)| from)
                .chain([cycle.latch])
                .all(|end| nest.dominators.dominates(block, end));
            for value in function.take_insts(block) {
                let inst = &function.values[value];
                let unchanging = |at| !effects.iter().any(|&effect| may_change(function, &origins, effect, &at));
                // There are too few predicates to hold one for a whole loop.
                let movable = inst.ty != Type::Bool
                    && inst.args.iter().all(|&arg| !nest.contains(cycle, homes[arg]))
                    && (inst.op.is_pure()
                        || (always_runs
                            && !inst.op.has_effect()
                            && origins.location(function, value).is_some_and(unchanging)));
                homes[value] = if movable { cycle.preheader } else { block };
                function.blocks[homes[value]].insts.push(value);
            }
        }
    }
}

/// Computes an address that several conditional accesses need once, before them all.
pub fn share_addresses(function: &mut Function) {
    let (nest, mut homes) = (Nest::new(function), function.homes());
    let (dominators, parts) = (
        &nest.dominators,
        super::address::parts(function, |access| matches!(access.space, Space::Global | Space::Constant)),
    );
    let (mut seen, mut replaced) = (FxHashMap::default(), Replacements::default());
    let header = |block: Block| nest.around(block).next().map(|cycle| cycle.header);
    for &block in &dominators.order {
        for value in function.blocks[block].insts.clone().into_iter().filter(|&value| parts[value]) {
            replaced.apply(&mut function.values[value].args);
            let Inst { op, ty, ref args, .. } = function.values[value];
            let earlier = *seen.entry((Expression::new(op, ty, args), header(block))).or_insert(value);
            let from = homes[earlier];
            let common =
                dominators.upward(from).find(|&above| dominators.dominates(above, block)).unwrap_or(Block::ENTRY);
            if earlier == value
                || header(common) != header(block)
                || !args.iter().all(|&arg| dominators.dominates(homes[arg], common))
            {
                continue;
            }
            if from != common {
                function.blocks[from].insts.retain(|&other| other != earlier);
                function.blocks[common].insts.push(earlier);
                homes[earlier] = common;
            }
            replaced.insert(value, earlier);
        }
    }
    function.substitute(&replaced);
}

/// Gives the copies for the phis after a loop a block of their own, so that they are not made in every round.
pub fn split_exits(function: &mut Function) {
    let nest = Nest::new(function);
    for cycle in &nest.loops {
        for (from, to) in nest.exits(function, cycle) {
            if !function.phis(to).is_empty() {
                function.gather(&[from], to);
            }
        }
    }
}

/// Moves each load or pure instruction down to the block that dominates its uses, but never into a loop.
pub fn sink(function: &mut Function) {
    let nest = Nest::new(function);
    let dominators = &nest.dominators;
    let mut needed: Table<Value, Option<Block>> = function.values.with(None);
    let need = |needed: &mut Table<Value, Option<Block>>, value: Value, at: Block| {
        let common =
            needed[value].and_then(|other| dominators.upward(other).find(|&above| dominators.dominates(above, at)));
        needed[value] = Some(common.unwrap_or(at));
    };
    for &block in &dominators.order {
        function.blocks[block].exit.value().into_iter().for_each(|value| need(&mut needed, value, block));
        for phi in function.phis(block) {
            let edges = function.values[phi].args.iter().zip(&function.blocks[block].predecessors);
            edges.for_each(|(&arg, &from)| need(&mut needed, arg, from));
        }
    }
    let mut has_effects = function.blocks.with(false);
    // Each block's instructions, last first.
    let (mut kept, mut arrived): (Table<Block, Vec<Value>>, Table<Block, Vec<Value>>) =
        (function.blocks.blank(), function.blocks.blank());
    for &block in dominators.order.iter().rev() {
        let header = |block: Block| nest.around(block).next().map(|cycle| cycle.header);
        for &value in function.blocks[block].insts.iter().rev() {
            let inst = &function.values[value];
            has_effects[block] |= inst.op.has_effect();
            let loads = inst.op.is_load() && !has_effects[block];
            // Sinking past a join saves nothing, and keeps the arguments alive instead.
            let lowest = needed[value]
                .filter(|_| (inst.op.is_pure() && !matches!(inst.op, Op::Approximate(_))) || loads)
                .unwrap_or(block);
            let path: Vec<_> = dominators.upward(lowest).take_while(|&at| at != block).collect();
            let saves = |at: &&Block| {
                function.blocks[**at].predecessors.len() == 1
                    && !function.blocks[**at].cold
                    && header(**at) == header(block)
            };
            let mut steps = path.iter().rev().take_while(saves);
            let home = steps
                .clone()
                .find(|&&at| loads && has_effects[at])
                .or_else(|| steps.by_ref().last())
                .copied()
                .unwrap_or(block);
            if home == block { &mut kept[block] } else { &mut arrived[home] }.push(value);
            if inst.op != Op::Phi {
                inst.args.iter().for_each(|&arg| need(&mut needed, arg, home));
            }
        }
    }
    for &block in &dominators.order {
        let mut insts: Vec<_> = kept[block].iter().rev().copied().collect();
        let phis = insts.iter().take_while(|&&value| function.op(value) == Op::Phi).count();
        insts.splice(phis..phis, arrived[block].iter().rev().copied());
        function.blocks[block].insts = insts;
    }
}

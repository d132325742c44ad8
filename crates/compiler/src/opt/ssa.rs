//! From variables to phis, and back.
//!
//! Passes that copy blocks first [`demote`] the values that would need new phis, and so need know nothing of them.

use smallvec::SmallVec;

use crate::ir::*;

/// Replaces every `Get` and `Set`, with phis at the dominance frontiers. A variable that was never set is zero.
pub fn construct(function: &mut Function) {
    if function.variables.is_empty() {
        return;
    }
    let dominators = function.prune();
    let phis = place_phis(function, &dominators);
    let mut stacks: Table<Variable, Vec<(Block, Value)>> = function.variables.blank();
    let mut replaced = Replacements::default();
    for &block in &dominators.order {
        phis[block].iter().for_each(|&(variable, phi)| stacks[variable].push((block, phi)));
        let current = |function: &mut Function, stack: &mut Vec<(Block, Value)>, ty| {
            while stack.pop_if(|&mut (home, _)| !dominators.dominates(home, block)).is_some() {}
            stack.last().map_or_else(|| function.constant(ty, 0), |&(_, value)| value)
        };
        let old = function.take_insts(block);
        function.blocks[block].insts.extend(phis[block].iter().map(|&(_, phi)| phi));
        for value in old {
            match function.op(value) {
                Op::Get(variable) => {
                    replaced.insert(value, current(function, &mut stacks[variable], function.ty(value)))
                }
                Op::Set(variable) => stacks[variable].push((block, function.values[value].args[0])),
                _ => function.blocks[block].insts.push(value),
            }
        }
        for &successor in { function.blocks[block].exit }.successors() {
            let edge = function.edge(block, successor);
            for &(variable, phi) in &phis[successor] {
                function.values[phi].args[edge] = current(function, &mut stacks[variable], function.ty(phi));
            }
        }
    }
    function.substitute(&replaced);
    function.variables = Table::default();
}

fn place_phis(function: &mut Function, dominators: &Dominators) -> Table<Block, Vec<(Variable, Value)>> {
    let mut frontiers: Edges = function.blocks.blank();
    let mut setters: Table<Variable, SmallVec<[Block; 4]>> = function.variables.blank();
    let mut crosses = function.variables.with(false);
    for &block in &dominators.order {
        for &from in &function.blocks[block].predecessors {
            for runner in dominators.upward(from).take_while(|&runner| Some(runner) != dominators.parent(block)) {
                if frontiers[runner].last() == Some(&block) {
                    break;
                }
                frontiers[runner].push(block);
            }
        }
        for &value in &function.blocks[block].insts {
            match function.op(value) {
                Op::Set(variable) if setters[variable].last() != Some(&block) => setters[variable].push(block),
                Op::Get(variable) => crosses[variable] |= setters[variable].last() != Some(&block),
                _ => {}
            }
        }
    }
    let mut phis: Table<Block, Vec<(Variable, Value)>> = function.blocks.blank();
    for variable in function.variables.keys().filter(|&variable| crosses[variable]) {
        while let Some(setter) = setters[variable].pop() {
            for &block in &frontiers[setter] {
                if phis[block].last().is_none_or(|&(last, _)| last != variable) {
                    let BasicBlock { ref predecessors, exit_span, .. } = function.blocks[block];
                    let args: Arguments = predecessors.iter().map(|_| Value::default()).collect();
                    phis[block]
                        .push((variable, function.create(Op::Phi, function.variables[variable], &args, exit_span)));
                    setters[variable].push(block);
                }
            }
        }
    }
    phis
}

/// Makes variables of the phis at the entry and exits of each region, and of the values that are used beyond it.
/// A region is a list of blocks, the first of which is its only entry.
pub fn demote(function: &mut Function, regions: &[&[Block]]) {
    if regions.is_empty() {
        return;
    }
    let mut region_of = function.blocks.with(None);
    for (index, region) in regions.iter().enumerate() {
        region.iter().for_each(|&block| region_of[block] = Some(index));
    }
    for (index, region) in regions.iter().enumerate() {
        demote_phis(function, region[0]);
        for &block in *region {
            let exit = function.blocks[block].exit;
            exit.successors()
                .iter()
                .filter(|&&to| region_of[to] != Some(index))
                .for_each(|&to| demote_phis(function, to));
        }
    }

    let homes = function.homes();
    let mut variables: Table<Value, Option<Variable>> = function.values.with(None);
    let mut late_reads = Vec::new();
    for block in function.blocks.keys() {
        let mut read = |function: &mut Function, value: Value, at: Block| {
            let home = region_of[*homes.get(value)?];
            (home.is_some() && home != region_of[at]).then(|| {
                let Inst { ty, span, .. } = function.values[value];
                let variable = *variables[value].get_or_insert_with(|| function.variables.push(ty));
                function.create(Op::Get(variable), ty, &[], span)
            })
        };
        for value in function.take_insts(block) {
            let is_phi = function.op(value) == Op::Phi;
            for position in 0..function.values[value].args.len() {
                let at = if is_phi { function.blocks[block].predecessors[position] } else { block };
                if let Some(get) = read(function, function.values[value].args[position], at) {
                    function.values[value].args[position] = get;
                    if is_phi { late_reads.push((at, get)) } else { function.blocks[block].insts.push(get) }
                }
            }
            function.blocks[block].insts.push(value);
        }
        if let Some(get) = function.blocks[block].exit.value().and_then(|value| read(function, value, block)) {
            function.blocks[block].insts.push(get);
            function.blocks[block].exit.value_mut().into_iter().for_each(|value| *value = get);
        }
    }
    late_reads.into_iter().for_each(|(block, get)| function.blocks[block].insts.push(get));
    for value in variables.keys() {
        if let Some(variable) = variables[value] {
            set(function, homes[value], variable, value);
        }
    }
}

fn demote_phis(function: &mut Function, block: Block) {
    let phis = function.phis(block);
    for phi in phis {
        let variable = function.variables.push(function.ty(phi));
        function.values[phi].op = Op::Get(variable);
        for (edge, arg) in std::mem::take(&mut function.values[phi].args).into_iter().enumerate() {
            set(function, function.blocks[block].predecessors[edge], variable, arg);
        }
    }
}

fn set(function: &mut Function, block: Block, variable: Variable, value: Value) {
    let set = function.create(Op::Set(variable), Type::Void, &[value], function.values[value].span);
    function.blocks[block].insts.push(set);
}

/// Copies a demoted region, and gives the copy of each of its blocks. Edges to its entry, and out of it, go where
/// they went before. Nothing leads to the copy yet.
pub fn copy_region(function: &mut Function, region: &[Block]) -> Vec<Block> {
    let first = function.blocks.len() as u32;
    let copies: Vec<_> = (0..region.len() as u32).map(|index| Block(first + index)).collect();
    let blocks: rustc_hash::FxHashMap<_, _> = region.iter().copied().zip(copies.iter().copied()).collect();
    let mut values = rustc_hash::FxHashMap::default();
    for &block in region {
        let mut copy = BasicBlock { unroll: Unroll::Automatic, ..function.blocks[block].clone() };
        for value in &mut copy.insts {
            let new = function.values.push(function.values[*value].clone());
            values.insert(std::mem::replace(value, new), new);
        }
        if block == region[0] {
            copy.predecessors.clear();
        } else {
            copy.unroll = function.blocks[block].unroll;
        }
        copy.predecessors.iter_mut().for_each(|from| *from = blocks[from]);
        function.blocks.push(copy);
    }
    let renamed = |value: &mut Value| *value = values.get(value).copied().unwrap_or(*value);
    for &copy in &copies {
        for &value in &function.blocks[copy].insts {
            function.values[value].args.iter_mut().for_each(renamed);
        }
        let mut exit = function.blocks[copy].exit;
        exit.value_mut().into_iter().for_each(renamed);
        for to in exit.successors_mut() {
            match blocks.get(to).filter(|_| *to != region[0]) {
                Some(&inside) => *to = inside,
                None => function.blocks[*to].predecessors.push(copy),
            }
        }
        function.blocks[copy].exit = exit;
    }
    copies
}

/// Moves an edge between blocks that have no phis.
pub fn redirect(function: &mut Function, from: Block, to: Block, new_to: Block) {
    function.unlink(from, to);
    function.retarget(from, to, new_to);
    function.blocks[new_to].predecessors.push(from);
}

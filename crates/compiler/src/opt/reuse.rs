//! Skips loads of what was just loaded or stored.

use super::{Location, Origins};
use crate::ir::*;

/// How many locations are remembered, to keep the pass linear.
const REMEMBERED: usize = 64;

type Known = Vec<(Location, Value)>;

pub fn reuse_loads(function: &mut Function, module: &Module) {
    let nest = Nest::new(function);
    let origins = Origins::new(function, module);
    let mut after: Table<Block, Option<Known>> = function.blocks.with(None);
    let mut replaced = Replacements::default();
    for &block in &nest.dominators.order {
        let mut known = match nest.around(block).next().filter(|cycle| cycle.header == block) {
            Some(cycle) => {
                let mut known = after[cycle.preheader].clone().unwrap_or_default();
                function.insts_of(&cycle.blocks).for_each(|value| forget(&mut known, function, &origins, value));
                known
            }
            None => {
                let mut ways =
                    function.blocks[block].predecessors.iter().map(|&from| after[from].as_deref().unwrap_or_default());
                let mut known = ways.next().unwrap_or_default().to_vec();
                ways.for_each(|other| known.retain(|fact| other.contains(fact)));
                known
            }
        };
        for value in function.take_insts(block) {
            forget(&mut known, function, &origins, value);
            match (function.op(value), origins.location(function, value).filter(|at| !at.access.volatile)) {
                (Op::Load(_), Some(at)) if let Some(&(_, held)) = known.iter().find(|(other, _)| same(other, &at)) => {
                    replaced.insert(value, held);
                    continue;
                }
                (Op::Load(_), Some(at)) => known.push((at, value)),
                // A narrow store drops bits that its value may have.
                (Op::Store(_), Some(at)) if at.bytes >= 4 => known.push((at, function.values[value].args[1])),
                _ => {}
            }
            if known.len() > REMEMBERED {
                known.remove(0);
            }
            function.blocks[block].insts.push(value);
        }
        after[block] = Some(known);
    }
    function.substitute(&replaced);
}

fn same(a: &Location, b: &Location) -> bool {
    let key = |at: &Location| (at.base, at.offset, at.access.space, at.access.scalar);
    key(a) == key(b)
}

fn forget(known: &mut Known, function: &Function, origins: &Origins, value: Value) {
    if function.op(value).has_effect() {
        known.retain(|(at, _)| !may_change(function, origins, value, at));
    }
}

/// Whether what is at a location may be different after an instruction.
pub fn may_change(function: &Function, origins: &Origins, value: Value, at: &Location) -> bool {
    let op = function.op(value);
    match origins.location(function, value) {
        Some(written) => !op.is_load() && written.overlaps(at),
        None => op.is_fence() && at.is_exposed(),
    }
}

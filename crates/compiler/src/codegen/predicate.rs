//! If-conversion: short arms of a branch run under a guard instead.

use warpscope_isa::{File, Operand};

use super::live::Liveness;
use super::machine::{Basic, Effect, Ending, Item, Machine, not};
use crate::ir::{Block, Table};

/// The most instructions that nvcc guards in an arm. It goes further where that lets a load start early.
const SHORT_ARM: usize = 7;
const LOADING_ARM: usize = 12;

pub fn convert_branches(machine: &mut Machine) {
    let live = Liveness::new(machine);
    let mut ways_in = machine.blocks.with(0);
    machine.edges().iter().flatten().for_each(|&to| ways_in[to] += 1);
    let mut gone = machine.blocks.with(false);
    for position in 0..machine.order.len() {
        let block = machine.order[position];
        while !gone[block] {
            match machine.blocks[block].ending {
                Ending::Jump(next) if ways_in[next] == 1 && !machine.blocks[next].cold => {
                    let (next_block, head) = (std::mem::take(&mut machine.blocks[next]), &mut machine.blocks[block]);
                    head.items.extend(next_block.items);
                    (head.ending, head.span, head.split, gone[next]) =
                        (next_block.ending, next_block.span, next_block.split, true);
                }
                Ending::Branch(condition, targets) => {
                    let Some((items, join)) = guarded_arms(machine, &live, &ways_in, condition, targets) else { break };
                    machine.blocks[block].items.extend(items);
                    (machine.blocks[block].ending, machine.blocks[block].split) =
                        (Ending::Jump(join), Default::default());
                    ways_in[join] -= 1;
                    targets.into_iter().filter(|&arm| arm != join).for_each(|arm| gone[arm] = true);
                }
                _ => break,
            }
        }
    }
    machine.order.retain(|&block| !gone[block]);
}

/// The instructions of both arms, each under its guard, and the block where they join.
fn guarded_arms(
    machine: &Machine,
    live: &Liveness,
    ways_in: &Table<Block, u32>,
    condition: Operand,
    targets: [Block; 2],
) -> Option<(Vec<Item>, Block)> {
    let after = |arm: Block| match machine.blocks[arm] {
        Basic { ending: Ending::Jump(join), cold: false, .. } if ways_in[arm] == 1 => Some(join),
        _ => None,
    };
    let join = match targets.map(after) {
        [Some(join), _] if join == targets[1] => join,
        [_, Some(join)] if join == targets[0] => join,
        [first, second] => first.filter(|_| first == second)?,
    };
    // Lanes that have nothing left to do are better gone.
    if machine.blocks[join].only_exits() && targets.contains(&join) {
        return None;
    }
    let mut items = Vec::new();
    for (arm, guard, waiting) in [(targets[0], condition, targets[1]), (targets[1], not(condition), join)] {
        let own = if arm == join { &[][..] } else { &machine.blocks[arm].items };
        let loads = own.iter().any(|item| matches!(item.effect, Effect::Load(_)));
        if own.len() > if loads { LOADING_ARM } else { SHORT_ARM } {
            return None;
        }
        for item in own {
            items.push(guarded(item, guard, &live.entering[waiting])?);
        }
    }
    Some((items, join))
}

/// `needed` are the words that the other lanes will read.
fn guarded(item: &Item, guard: Operand, needed: &[u32]) -> Option<Item> {
    let is_needed = |word: &u32| needed.binary_search(word).is_ok();
    let own_guard = guard.register().is_some_and(|guard| item.instruction.writes().any(|word| word == guard));
    if own_guard || matches!(item.effect, Effect::Convergent | Effect::Fence | Effect::Wall) {
        return None;
    }
    let mut item = item.clone();
    if item.instruction.is_guarded() || item.instruction.writes().any(|register| register.file == File::Uniform) {
        // It can take no guard, but may do no harm without.
        let harmless = item.is_pure() && !item.writes().any(|word| is_needed(&word));
        return harmless.then_some(item);
    }
    item.keeps = item.writes().filter(is_needed).collect();
    item.instruction.guard = guard;
    if item.effect == Effect::Copy {
        item.effect = Effect::None;
    }
    Some(item)
}

//! If-conversion: short arms of a branch run under a guard instead.

use warpscope_isa::{Class, File, Opcode, Operand};

use super::convergence::Split;
use super::live::Liveness;
use super::machine::{Basic, Effect, Ending, Item, Machine, not};
use crate::ir::{Block, Table};

/// The most instructions that nvcc guards in an arm: as a rule, where the branch would not split the warp, and where the
/// arm loads from global memory, which can then start early.
const ARM: usize = 8;
const UNSPLIT_ARM: usize = 6;
const LOADING_ARM: usize = 20;
/// The most moves and loads of constants that come along.
const UNCOUNTED: usize = 16;

pub fn convert_branches(machine: &mut Machine) {
    let live = Liveness::new(machine);
    let (mut ways_in, mut gone) = (ways_in(machine), machine.blocks.with(false));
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
                    let Some(join) = join(machine, &ways_in, targets) else { break };
                    let arms = targets.map(|arm| if arm == join { &[][..] } else { &machine.blocks[arm].items });
                    let needed = [&live.entering[targets[1]][..], &live.entering[join]];
                    let is_late = targets.iter().any(|&arm| arm != join && machine.blocks[arm].late);
                    let short = is_short(arms, machine.blocks[block].split, is_late);
                    let Some(items) = short.then(|| guarded_arms(arms, condition, needed)).flatten() else { break };
                    machine.blocks[block].items.extend(items);
                    (machine.blocks[block].ending, machine.blocks[block].split) = (Ending::Jump(join), Split::Never);
                    ways_in[join] -= 1;
                    targets.into_iter().filter(|&arm| arm != join).for_each(|arm| gone[arm] = true);
                }
                _ => break,
            }
        }
    }
    machine.order.retain(|&block| !gone[block]);
}

fn ways_in(machine: &Machine) -> Table<Block, u32> {
    let mut ways_in = machine.blocks.with(0);
    machine.edges().iter().flatten().for_each(|&to| ways_in[to] += 1);
    ways_in
}

/// Where the arms of a branch join, if each is at most one block.
fn join(machine: &Machine, ways_in: &Table<Block, u32>, targets: [Block; 2]) -> Option<Block> {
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
    (!machine.blocks[join].only_exits() || !targets.contains(&join)).then_some(join)
}

fn is_short(arms: [&[Item]; 2], split: Split, is_late: bool) -> bool {
    // nvcc decides before it has loaded any constant or made any move.
    let counts = |item: &&Item| {
        item.instruction.opcode != Opcode::MOV
            && !matches!(item.instruction.class(), Class::Constant | Class::Special | Class::UniformConstant)
    };
    let [first, second] = arms.map(|arm| arm.iter().filter(counts).count());
    let uncounted = arms[0].len() + arms[1].len() - first - second;
    // One of two arms ends in a jump.
    let second = second + usize::from(first > 0 && second > 0);
    let loads = arms.map(|arm| !is_late && arm.iter().any(loads_from_afar));
    let plain = if split == Split::Never { UNSPLIT_ARM } else { ARM };
    let [most_first, most_second] = loads.map(|loads| if loads { LOADING_ARM } else { plain });
    let fit_together = loads.contains(&true) && first + second <= LOADING_ARM;
    (first <= most_first && second <= most_second || fit_together) && uncounted <= UNCOUNTED
}

fn loads_from_afar(item: &Item) -> bool {
    matches!(item.effect, Effect::Load(_)) && item.instruction.class() == Class::Global
}

/// A store of what is still being loaded would hold up the loads in the arms, so it goes after them if it may.
pub fn defer_stores(machine: &mut Machine) {
    let ways_in = ways_in(machine);
    for block in machine.order.clone() {
        let Ending::Branch(_, targets) = machine.blocks[block].ending else { continue };
        if let Some(join) = join(machine, &ways_in, targets).filter(|&join| ways_in[join] == 2)
            && targets.iter().any(|&arm| arm != join && machine.blocks[arm].items.iter().any(loads_from_afar))
        {
            defer_store(machine, block, targets, join);
        }
    }
}

fn defer_store(machine: &mut Machine, block: Block, targets: [Block; 2], join: Block) {
    let items = &machine.blocks[block].items;
    let Some(position) = items.iter().rposition(|item| !item.is_pure()) else { return };
    let store = &items[position];
    let waits = items[..position]
        .iter()
        .filter(|item| loads_from_afar(item))
        .any(|load| load.writes().any(|word| store.reads().any(|read| read == word)));
    let arms = targets.into_iter().filter(|&arm| arm != join).flat_map(|arm| &machine.blocks[arm].items);
    let obstructs = |item: &Item| {
        store.effect.conflicts(item.effect) || item.writes().any(|word| store.reads().any(|read| read == word))
    };
    let plain = store.instruction.opcode == Opcode::STS && !store.instruction.is_guarded();
    if plain && waits && !items[position + 1..].iter().chain(arms).any(obstructs) {
        let store = machine.blocks[block].items.remove(position);
        machine.blocks[join].items.insert(0, store);
    }
}

fn guarded_arms(arms: [&[Item]; 2], condition: Operand, needed: [&[u32]; 2]) -> Option<Vec<Item>> {
    let guards = [condition, not(condition)];
    (0..2).flat_map(|side| arms[side].iter().map(move |item| guarded(item, guards[side], needed[side]))).collect()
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

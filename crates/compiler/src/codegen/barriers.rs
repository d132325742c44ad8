//! Puts `BSSY` and `BSYNC` around each region in which a warp splits, or `SSY` and `SYNC` before Volta.

use rustc_hash::FxHashSet;
use warpscope_gpu::Capability;
use warpscope_isa::{Opcode, Operand, Value};

use super::convergence::{Flow, Region};
use super::machine::{Basic, Effect, Ending, Item, Machine, not};
use crate::ir::{Block, sort_by_rank};

/// `B0` to `B15`. Regions that lie deeper meet only where the one around them does.
const BARRIERS: u8 = 16;

/// The branches by which lanes break out of a region, each with its condition for that.
type Escapes = Vec<(Block, Operand)>;

pub fn add(machine: &mut Machine, capability: Capability) {
    let mut regions: Vec<_> = find_regions(machine, &[]).into_iter().map(|region| (region, Escapes::new())).collect();
    if capability.has_independent_threads() {
        let joins: FxHashSet<_> = regions.iter().map(|(region, _)| region.join).collect();
        regions.extend(regions_with_breaks(machine).into_iter().filter(|(region, _)| !joins.contains(&region.join)));
    }
    sort_by_rank(&mut regions, |(region, _)| !(region.inside.len() as u64));
    let (mut depths, mut before) = (machine.blocks.with(0), machine.blocks.blank::<Vec<_>>());
    for (Region { start, inside, join }, escapes) in regions {
        let barrier = inside.iter().map(|&block| depths[block]).max().unwrap_or(0);
        if barrier == BARRIERS {
            continue;
        }
        let (opcodes, name) = match capability.has_independent_threads() {
            true => ([Opcode::BSSY, Opcode::BSYNC], vec![Operand::from(Value::Barrier(barrier))]),
            false => ([Opcode::SSY, Opcode::SYNC], Vec::new()),
        };
        let Basic { span, depth, .. } = machine.blocks[start];
        let items = vec![Item::new(opcodes[1], &[], &name, Effect::Wall, span)];
        let meeting = machine.blocks.push(Basic { items, ending: Ending::Jump(join), span, depth, ..Basic::default() });
        let operands = [&name[..], &[Value::Target(meeting.0).into()]].concat();
        machine.blocks[start].items.push(Item::new(opcodes[0], &[], &operands, Effect::Convergent, span));
        for (block, guard) in escapes {
            let mut item = Item::new(Opcode::BREAK, &[], &name, Effect::Convergent, machine.blocks[block].span);
            item.instruction.guard = guard;
            machine.blocks[block].items.push(item);
        }
        inside.iter().for_each(|&block| depths[block] = barrier + 1);
        for &block in inside.iter().chain([&start]) {
            machine.blocks[block]
                .ending
                .successors_mut()
                .iter_mut()
                .filter(|to| **to == join)
                .for_each(|to| *to = meeting);
        }
        before[join].push(meeting);
    }
    machine.order = machine.order.iter().flat_map(|&block| before[block].iter().copied().chain([block])).collect();
}

fn find_regions(machine: &Machine, breaks: &[(Block, Block)]) -> Vec<Region> {
    let mut only_exits = machine.blocks.with(false);
    machine.order.iter().for_each(|&block| only_exits[block] = machine.blocks[block].only_exits());
    Flow::new(machine.edges(), only_exits, breaks).converge(|block| machine.blocks[block].split).regions
}

/// An `if` with a `break` in it has no join that all its lanes reach. Those that stay in the loop meet all the same.
fn regions_with_breaks(machine: &Machine) -> Vec<(Region, Escapes)> {
    let (depth, headers) = (|block: Block| machine.blocks[block].depth, machine.headers());
    let way_out = |&from: &Block| match machine.blocks[from].ending.successors() {
        &[a, b] => [(a, b), (b, a)]
            .into_iter()
            .find(|&(out, on)| depth(out) < depth(on) && !headers[on])
            .map(|(out, _)| (from, out)),
        _ => None,
    };
    let breaks: Vec<_> = machine.order.iter().filter(|&&block| !headers[block]).filter_map(way_out).collect();
    let with_escapes = |region: Region| {
        let own: FxHashSet<_> = region.inside.iter().copied().chain([region.join]).collect();
        let escape = |&block: &Block| {
            let Ending::Branch(condition, targets) = machine.blocks[block].ending else { return None };
            let side = targets.iter().position(|to| !own.contains(to) && !machine.blocks[*to].only_exits())?;
            Some((block, if side == 0 { condition } else { not(condition) }))
        };
        let escapes: Escapes = region.inside.iter().chain([&region.start]).filter_map(escape).collect();
        let within_round = depth(region.join) > 0 && depth(region.start) == depth(region.join);
        (within_round && !escapes.is_empty()).then_some((region, escapes))
    };
    if breaks.is_empty() {
        Vec::new()
    } else {
        find_regions(machine, &breaks).into_iter().filter_map(with_escapes).collect()
    }
}

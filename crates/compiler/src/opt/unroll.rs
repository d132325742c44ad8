//! Rotates loops, and unrolls them fully.

use rustc_hash::FxHashMap;

use super::{cost, fold, ssa};
use crate::ir::Binary::*;
use crate::ir::*;

/// Sizes up to which a loop's test is copied, and up to which a loop is unrolled fully of its own accord.
const ROTATED_TEST: u32 = 32;
const FULLY_UNROLLED: u32 = 300;
/// nvcc goes further with plain arithmetic and indexes, and where a local array may then go into registers.
const EAGERLY_UNROLLED: u32 = 720;
/// No loop is unrolled once a kernel would have this many operations, whatever a `#pragma` asks.
const MAX_UNROLLED: usize = 65_536;

/// Measures loops as nvcc's limits seem to: an access counts two, whatever sums and scalings its address takes.
pub struct Sizes(Table<Value, bool>);

impl Sizes {
    pub fn new(function: &Function) -> Self {
        Self(super::address::parts(function, |_| true))
    }

    pub fn of(&self, function: &Function, blocks: &[Block]) -> u32 {
        let size = |value: Value| match function.op(value) {
            op if op.access().is_some() => 2,
            op if matches!(op.binary(), Some(Add | Sub | Mul)) && self.0.get(value) == Some(&true) => 0,
            _ => cost(function, value),
        };
        function.insts_of(blocks).map(size).sum()
    }
}

/// Takes room for so many copies of a loop, if there is that much.
pub fn take_room(room: &mut usize, function: &Function, cycle: &Loop, copies: u32) -> bool {
    let needed = (function.insts_of(&cycle.blocks).count() + cycle.blocks.len()).saturating_mul(copies as usize);
    room.checked_sub(needed).map(|left| *room = left).is_some()
}

pub fn room(function: &Function) -> usize {
    MAX_UNROLLED.saturating_sub(function.size())
}

/// Turns `while (test) body` into `if (test) do body while (test)`.
pub fn rotate(function: &mut Function) {
    let (nest, sizes) = (Nest::new(function), Sizes::new(function));
    let body = |cycle: &Loop| {
        let inside = |block: Block| {
            function.blocks[block].exit.successors().iter().copied().filter(|&to| nest.contains(cycle, to))
        };
        let leaves = |block: Block| inside(block).count() < function.blocks[block].exit.successors().len();
        let worthwhile =
            leaves(cycle.header) && !leaves(cycle.latch) && sizes.of(function, &[cycle.header]) <= ROTATED_TEST;
        inside(cycle.header).next().filter(|_| worthwhile)
    };
    let chosen: Vec<_> = nest.loops.iter().filter_map(|cycle| Some((cycle, body(cycle)?))).collect();
    ssa::demote(function, &chosen.iter().map(|(cycle, _)| std::slice::from_ref(&cycle.header)).collect::<Vec<_>>());
    for (cycle, body) in chosen {
        let guard = ssa::copy_region(function, &[cycle.header])[0];
        ssa::redirect(function, cycle.preheader, cycle.header, guard);
        // A header of its own keeps the loop apart from one that its body starts with.
        let header = function.gather(&[guard, cycle.header], body);
        function.blocks[header].unroll = std::mem::take(&mut function.blocks[cycle.header].unroll);
    }
    ssa::construct(function);
}

/// Unrolls the loops that run a known and small number of times. Returns whether there were any.
pub fn fully(function: &mut Function) -> bool {
    let nest = Nest::new(function);
    if nest.loops.is_empty() {
        return false;
    }
    let sizes = Sizes::new(function);
    let (mut room, mut chosen, mut holds_chosen) = (room(function), Vec::new(), function.blocks.with(false));
    for cycle in &nest.loops {
        // The counter and its test fold away.
        let body = sizes.of(function, &cycle.blocks).saturating_sub(2).max(1);
        let most = match function.blocks[cycle.header].unroll {
            _ if holds_chosen[cycle.header] => continue,
            Unroll::Automatic if is_inviting(function, cycle) => EAGERLY_UNROLLED / body,
            Unroll::Automatic | Unroll::Again => FULLY_UNROLLED / body,
            Unroll::Fully => MAX_UNROLLED as u32 / body,
            Unroll::By(factor) => factor.min(MAX_UNROLLED as u32 / body),
        };
        if let Some(trips) = constant_trips(function, &nest, cycle, most.max(1))
            && take_room(&mut room, function, cycle, trips - 1)
        {
            nest.around(cycle.header).for_each(|around| holds_chosen[around.header] = true);
            chosen.push((cycle, trips));
        }
    }
    ssa::demote(function, &chosen.iter().map(|(cycle, _)| &cycle.blocks[..]).collect::<Vec<_>>());
    for &(cycle, trips) in &chosen {
        let mut last = cycle.preheader;
        for _ in 0..trips {
            last = append_copy(function, cycle, last).1;
        }
        let never = function.blocks.push(BasicBlock::default());
        ssa::redirect(function, last, cycle.header, never);
    }
    ssa::construct(function);
    !chosen.is_empty()
}

fn is_inviting(function: &Function, cycle: &Loop) -> bool {
    let indexes_local =
        |value: Value| function.values[value].args.iter().any(|&arg| matches!(function.op(arg), Op::Slot(_)));
    let is_plain = |value: Value| {
        !matches!(function.op(value), Op::Approximate(_)) && function.extended(value).is_none_or(|(_, signed)| signed)
    };
    function.insts_of(&cycle.blocks).any(indexes_local)
        || (cycle.blocks.len() == 1 && function.insts_of(&cycle.blocks).all(is_plain))
}

/// Puts a copy of a demoted loop's body on the edge from `from` to its header. Gives the copy's first and last blocks.
pub fn append_copy(function: &mut Function, cycle: &Loop, from: Block) -> (Block, Block) {
    let copies = ssa::copy_region(function, &cycle.blocks);
    ssa::redirect(function, from, cycle.header, copies[0]);
    (copies[0], copies[cycle.blocks.iter().position(|&block| block == cycle.latch).unwrap_or_default()])
}

/// Runs the part of a loop that depends on constants alone, to see how often at most its header is reached.
fn constant_trips(function: &Function, nest: &Nest, cycle: &Loop, most: u32) -> Option<u32> {
    let incoming = |from: Block| move |phi: Value| (phi, function.incoming(phi, from, cycle.header));
    let starts = function.phis(cycle.header).into_iter().map(incoming(cycle.preheader));
    let mut known: FxHashMap<_, _> = starts.filter_map(|(phi, start)| Some((phi, function.bits(start)?))).collect();
    let mut carried: Vec<_> = function.phis(cycle.header).into_iter().map(incoming(cycle.latch)).collect();
    let mut steps: Vec<_> = function.insts_of(&cycle.blocks).filter(|&value| function.op(value).is_pure()).collect();
    let mut tests = nest.exits(function, cycle);
    tests.retain(|&(from, _)| nest.dominators.dominates(from, cycle.latch));
    for trips in 1..=most {
        let value_of =
            |known: &FxHashMap<_, _>, value: Value| function.bits(value).or_else(|| known.get(&value).copied());
        steps.retain(|&value| {
            let inst = &function.values[value];
            let bits = fold::if_known(function, inst.op, inst.ty, &inst.args, |arg| value_of(&known, arg));
            known.remove(&value);
            known.extend(bits.map(|bits| (value, bits)));
            bits.is_some()
        });
        let outcome = |&(from, to): &(Block, Block)| {
            let Exit::Branch(condition, targets) = function.blocks[from].exit else { return None };
            Some(targets[1 - value_of(&known, condition)? as usize] == to)
        };
        if tests.iter().filter_map(outcome).reduce(|a, b| a | b)? {
            return Some(trips);
        }
        let next: Vec<_> = carried.iter().filter_map(|&(phi, next)| Some((phi, value_of(&known, next)?))).collect();
        known.clear();
        known.extend(next);
        carried.retain(|(phi, _)| known.contains_key(phi));
    }
    None
}

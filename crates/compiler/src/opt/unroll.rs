//! Rotates and unrolls loops.

use rustc_hash::FxHashMap;

use super::strength::Induction;
use super::{cost, fold, ssa};
use crate::ir::Binary::*;
use crate::ir::*;

/// Sizes, by [`cost`], up to which a loop's test is copied, and up to which a loop is unrolled: fully of its own
/// accord, by 4, and by 16.
const ROTATED_TEST: u32 = 32;
const FULLY_UNROLLED: u32 = 300;
const BODY_BY_FOUR: u32 = 50;
const BODY_BY_SIXTEEN: u32 = 9;
/// No loop is unrolled once a kernel would have this many operations, whatever a `#pragma` asks.
const MAX_UNROLLED: usize = 65_536;

fn size(function: &Function, blocks: &[Block]) -> u32 {
    function.insts_of(blocks).map(|value| cost(function, value)).sum()
}

/// Takes room for so many copies of a loop, if there is that much.
fn take_room(room: &mut usize, function: &Function, cycle: &Loop, copies: u32) -> bool {
    let needed = (function.insts_of(&cycle.blocks).count() + cycle.blocks.len()).saturating_mul(copies as usize);
    room.checked_sub(needed).map(|left| *room = left).is_some()
}

fn room(function: &Function) -> usize {
    MAX_UNROLLED.saturating_sub(function.insts().count())
}

/// Turns `while (test) body` into `if (test) do body while (test)`.
pub fn rotate(function: &mut Function) {
    let nest = Nest::new(function);
    let body = |cycle: &Loop| {
        let inside = |block: Block| {
            function.blocks[block].exit.successors().iter().copied().filter(|&to| nest.contains(cycle, to))
        };
        let leaves = |block: Block| inside(block).count() < function.blocks[block].exit.successors().len();
        let worthwhile =
            leaves(cycle.header) && !leaves(cycle.latch) && size(function, &[cycle.header]) <= ROTATED_TEST;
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
    let (mut room, mut chosen, mut holds_chosen) = (room(function), Vec::new(), function.blocks.with(false));
    for cycle in &nest.loops {
        // The counter and its test fold away.
        let body = size(function, &cycle.blocks).saturating_sub(2).max(1);
        let most = match function.blocks[cycle.header].unroll {
            _ if holds_chosen[cycle.header] => continue,
            Unroll::Automatic => FULLY_UNROLLED / body,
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

/// Puts a copy of a demoted loop's body on the edge from `from` to its header. Gives the copy's first and last blocks.
fn append_copy(function: &mut Function, cycle: &Loop, from: Block) -> (Block, Block) {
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
            let args: Option<smallvec::SmallVec<[u64; 4]>> =
                inst.args.iter().map(|&arg| value_of(&known, arg)).collect();
            let bits = args.and_then(|args| fold::evaluate(inst.op, inst.ty, function.ty(inst.args[0]), &args));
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

/// A loop that goes round while its counter's next value compares so with a bound.
struct Counted {
    counter: Induction,
    step: i64,
    comparison: Comparison,
    bound: Value,
    exit: Block,
}

/// Unrolls the remaining loops by 4, by 16, or as a `#pragma` says. Returns whether there were any.
pub fn partly(function: &mut Function) -> bool {
    let nest = Nest::new(function);
    let (homes, mut room, mut chosen) = (function.homes(), room(function), Vec::new());
    for cycle in nest.loops.iter().filter(|cycle| cycle.innermost) {
        let counted = Counted::of(function, &nest, cycle, &homes);
        let convergent = function.insts_of(&cycle.blocks).any(|value| function.op(value).is_convergent());
        let factors = match (function.blocks[cycle.header].unroll, &counted) {
            (Unroll::By(factor @ 2..), _) => vec![factor],
            (Unroll::Automatic | Unroll::Fully, Some(counted)) if !convergent => counted.factors(function, cycle),
            _ => continue,
        };
        if !factors.is_empty() && take_room(&mut room, function, cycle, factors.iter().sum()) {
            let span = function.blocks[cycle.latch].exit_span;
            let trips =
                counted.map(|counted| (function.append(cycle.preheader, span, |b| counted.trips(b)), counted.exit));
            chosen.push((cycle, factors, trips));
        }
    }
    // The count is to be read like any other variable, wherever the values that it came from are demoted to.
    let counts: Vec<_> = (chosen.iter())
        .map(|&(cycle, _, trips)| {
            let (trips, exit) = trips?;
            let left = function.variables.push(function.ty(trips));
            function
                .append(cycle.preheader, function.values[trips].span, |b| b.emit(Op::Set(left), Type::Void, &[trips]));
            Some((left, exit))
        })
        .collect();
    ssa::demote(function, &chosen.iter().map(|(cycle, ..)| &cycle.blocks[..]).collect::<Vec<_>>());
    for ((cycle, factors, _), count) in chosen.iter().zip(counts) {
        match count {
            Some((left, exit)) => unroll_in_stages(function, cycle, factors, left, exit),
            None => {
                let (first, mut last) = append_copy(function, cycle, cycle.preheader);
                (1..factors[0]).for_each(|_| last = append_copy(function, cycle, last).1);
                ssa::redirect(function, last, cycle.header, first);
            }
        }
    }
    ssa::construct(function);
    !chosen.is_empty()
}

/// While `left` allows, runs the first factor's number of bodies at a time, then each other factor's once, and then
/// single bodies.
fn unroll_in_stages(function: &mut Function, cycle: &Loop, factors: &[u32], left: Variable, exit: Block) {
    let span = function.blocks[cycle.latch].exit_span;
    let ty = function.variables[left];
    let branch_on_count = |function: &mut Function, block: Block, done: u32, wanted: u32, targets: [Block; 2]| {
        function.clear_exit(block);
        let enough = function.append(block, span, |b| {
            let before = b.emit(Op::Get(left), ty, &[]);
            let (after, wanted) = (b.by(Sub, before, done.into()), b.constant(ty, wanted.into()));
            b.emit(Op::Set(left), Type::Void, &[after]);
            b.compare(Comparison::GE.unsigned(), after, wanted)
        });
        function.set_exit(block, Exit::Branch(enough, targets));
        function.blocks[block].exit_span = span;
    };
    function.clear_exit(cycle.latch);
    function.set_exit(cycle.latch, Exit::Jump(cycle.header));
    let mut test = cycle.preheader;
    for (stage, &factor) in factors.iter().chain(&[1]).enumerate() {
        let (first, mut last) = append_copy(function, cycle, test);
        (1..factor).for_each(|_| last = append_copy(function, cycle, last).1);
        let next = function.blocks.push(BasicBlock::default());
        function.set_exit(next, Exit::Jump(if factor == 1 { exit } else { cycle.header }));
        branch_on_count(function, test, 0, factor, [first, next]);
        let repeats = stage == 0 || factor == 1;
        branch_on_count(function, last, factor, factor, [if repeats { first } else { next }, next]);
        test = next;
    }
}

impl Counted {
    fn of(function: &Function, nest: &Nest, cycle: &Loop, homes: &Table<Value, Block>) -> Option<Self> {
        let [(from, exit)] = nest.exits(function, cycle)[..] else { return None };
        let Exit::Branch(condition, [taken, _]) = function.blocks[from].exit else { return None };
        let Inst { op: Op::Compare(tested), ref args, .. } = function.values[condition] else { return None };
        let continuing = if taken == exit { tested.inverse() } else { tested };
        let counters = Induction::all(function, nest, cycle, homes);
        [(args[0], args[1], continuing), (args[1], args[0], continuing.swapped())].into_iter().find_map(
            |(next, bound, comparison)| {
                let counter = *counters.iter().find(|counter| counter.next == next && from == cycle.latch)?;
                let step = function.ty(next).sign_extend(function.bits(counter.step)?);
                let (toward, away) = if step > 0 {
                    (comparison.less, comparison.greater)
                } else {
                    (comparison.greater, comparison.less)
                };
                let exact = counter.no_wrap && !comparison.unsigned && !away;
                let ends = toward && (exact || (step.unsigned_abs() == 1 && !comparison.equal));
                (ends && !nest.contains(cycle, homes[bound])).then_some(Self { counter, step, comparison, bound, exit })
            },
        )
    }

    fn factors(&self, function: &Function, cycle: &Loop) -> Vec<u32> {
        let body = size(function, &cycle.blocks);
        // As in nvcc's listings, a counter that is itself an unsigned or masked index keeps a loop from the second round.
        let plain = |value: Value| {
            let inst = &function.values[value];
            let indexes = function.extended(value).is_some_and(|(_, signed)| !signed);
            !indexes
                && !matches!(inst.op, Op::Atomic(..))
                && (inst.op.is_pure() || inst.op == Op::Phi || inst.op.access().is_some())
        };
        let simple = cycle.blocks.len() == 1
            && function.ty(self.bound) == Type::I32
            && function.insts_of(&cycle.blocks).all(plain);
        match body {
            ..=BODY_BY_SIXTEEN if simple => vec![16, 8, 4],
            ..=BODY_BY_FOUR => vec![4],
            _ => Vec::new(),
        }
    }

    /// How often the body runs, which is at least once.
    fn trips(&self, b: &mut Builder) -> Value {
        let Self { counter: Induction { start, no_wrap, .. }, step, comparison, bound, .. } = *self;
        let distance = if step > 0 { b.binary(Sub, bound, start) } else { b.binary(Sub, start, bound) };
        if comparison.less && comparison.greater {
            return distance;
        }
        let within = b.by(Sub, distance, (!comparison.equal).into());
        let further = b.by(DivUnsigned, within, step.wrapping_abs());
        let (trips, once) = (b.by(Add, further, 1), b.constant(b.ty(start), 1));
        // The first form is the test before the loop, which has usually settled it.
        let goes_on = if no_wrap && !comparison.unsigned {
            b.compare(comparison, start, bound)
        } else {
            let second = b.by(Add, start, step);
            b.compare(comparison, second, bound)
        };
        b.select(goes_on, trips, once)
    }
}

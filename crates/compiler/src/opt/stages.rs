//! Unrolls loops in part, in nvcc's two rounds: by 4 with a remainder, and the smallest by 4 again once their
//! addresses are pointers.

use rustc_hash::FxHashMap;

use super::collective::is_common;
use super::ssa;
use super::strength::Induction;
use super::unroll::{Sizes, append_copy, room, take_room};
use crate::ir::Binary::*;
use crate::ir::*;

/// Sizes of a body up to which it is unrolled by 2, by 4, and by 16.
const BY_TWO: u32 = 100;
const BY_FOUR: u32 = 50;
const BY_SIXTEEN: u32 = 10;
/// A loop with a known count is unrolled by a divisor of that, up to this size.
const BY_DIVISOR: u32 = 130;

/// A loop that goes round while its counter's next value compares so with a bound.
struct Counted {
    counter: Induction,
    step: i64,
    comparison: Comparison,
    bound: Value,
    exit: Block,
}

/// So many bodies, which run if the count is at least `step` and take that from it.
#[derive(Clone, Copy)]
struct Stage {
    bodies: u32,
    count: Variable,
    step: u32,
    after: After,
}

/// What follows a stage's bodies, while the count lasts.
#[derive(Clone, Copy)]
enum After {
    /// A branch back, which makes it a loop that is to be unrolled so.
    Loop(Unroll),
    /// So many more copies of them, each with its test.
    Copies(u32),
    /// Nothing: a part of what the second round leaves over.
    End,
}

enum Plan {
    /// The stages, and the block after them.
    Stages(Vec<Stage>, Block),
    /// So many copies, each with its test.
    Copies(u32),
}

/// The first round. Returns whether it unrolled anything.
pub fn with_remainder(function: &mut Function) -> bool {
    let sizes = Sizes::new(function);
    unroll(function, |function, cycle, counted| {
        let (size, asked) = (sizes.of(function, &cycle.blocks), function.blocks[cycle.header].unroll);
        let together =
            |counted: &Counted| [counted.counter.start, counted.bound].iter().all(|&end| is_common(function, end));
        let convergent = function.insts_of(&cycle.blocks).any(|value| function.op(value).is_convergent());
        let Some(counted) = counted.filter(|counted| !convergent || together(counted)) else {
            return if let Unroll::By(factor @ 2..) = asked { Some(Plan::Copies(factor)) } else { None };
        };
        let known = counted.known_trips(function);
        let divisor = known.and_then(|trips| {
            (2..=BY_DIVISOR / size.saturating_sub(2).max(2)).rfind(|&factor| trips % u64::from(factor) == 0)
        });
        let factor = match asked {
            Unroll::By(factor) => Some(factor).filter(|&factor| factor > 1)?,
            _ if known.is_some() && size <= BY_TWO && divisor.is_some() => divisor?,
            _ if known.is_some() && size > BY_SIXTEEN => return None,
            _ if size <= BY_FOUR => 4,
            _ if size <= BY_TWO => 2,
            _ => return None,
        };
        let again =
            !matches!(asked, Unroll::By(_)) && factor == 4 && size <= BY_SIXTEEN && counted.is_plain(function, cycle);
        let [groups, rest] = [DivUnsigned, RemUnsigned]
            .map(|kind| counted.count(function, cycle, |b, trips| b.by(kind, trips, factor.into())));
        // nvcc writes out the remainder of a loop within another.
        let remainder = if factor == 2 || (factor == 4 && cycle.depth > 1) {
            After::Copies(factor - 2)
        } else {
            After::Loop(Unroll::By(1))
        };
        let mut stages = vec![
            Stage {
                bodies: factor,
                count: groups,
                step: 1,
                after: After::Loop(if again { Unroll::Again } else { Unroll::By(1) }),
            },
            Stage { bodies: 1, count: rest, step: 1, after: remainder },
        ];
        // The remainder comes first where the counter does not start at a constant.
        if function.bits(counted.counter.start).is_none() {
            stages.reverse();
        }
        Some(Plan::Stages(stages, counted.exit))
    })
}

/// The second round.
pub fn again(function: &mut Function) -> bool {
    unroll(function, |function, cycle, counted| {
        let counted = counted.filter(|_| function.blocks[cycle.header].unroll == Unroll::Again)?;
        let count = counted.count(function, cycle, |_, trips| trips);
        let stage = |bodies| Stage {
            bodies,
            count,
            step: bodies,
            after: if bodies == 4 { After::Loop(Unroll::By(1)) } else { After::End },
        };
        Some(Plan::Stages([4, 2, 1].map(stage).into(), counted.exit))
    })
}

fn unroll(
    function: &mut Function,
    mut choose: impl FnMut(&mut Function, &Loop, Option<Counted>) -> Option<Plan>,
) -> bool {
    let nest = Nest::new(function);
    let (homes, mut room, mut chosen) = (function.homes(), room(function), Vec::new());
    for cycle in nest.loops.iter().filter(|cycle| cycle.innermost) {
        let counted = Counted::of(function, &nest, cycle, &homes);
        let Some(plan) = choose(function, cycle, counted) else { continue };
        let copies = match &plan {
            Plan::Stages(stages, _) => stages.iter().map(|stage| stage.bodies).fold(2, u32::saturating_add),
            Plan::Copies(copies) => *copies,
        };
        chosen.extend(take_room(&mut room, function, cycle, copies).then_some((cycle, plan)));
    }
    if chosen.is_empty() {
        ssa::construct(function);
        return false;
    }
    let results = read_results_apart(function, &nest, &homes, &mut chosen);
    ssa::demote(function, &chosen.iter().map(|(cycle, _)| &cycle.blocks[..]).collect::<Vec<_>>());
    results.into_iter().for_each(|(result, phi)| function.values[result].op = function.op(phi));
    for (cycle, plan) in &chosen {
        match *plan {
            Plan::Stages(ref stages, exit) => build_stages(function, cycle, stages, exit),
            Plan::Copies(copies) => {
                let (first, last) = append_copies(function, cycle, cycle.preheader, copies);
                ssa::redirect(function, last, cycle.header, first);
                function.blocks[first].unroll = Unroll::By(1);
            }
        }
    }
    ssa::construct(function);
    true
}

/// What a loop leaves for its next round is also its result, whichever stages run. This gives the code after each loop
/// a value of its own for that, with the phi whose variable it is to read.
fn read_results_apart(
    function: &mut Function,
    nest: &Nest,
    homes: &Table<Value, Block>,
    chosen: &mut [(&Loop, Plan)],
) -> Vec<(Value, Value)> {
    let (mut results, mut stand_ins) = (Vec::new(), FxHashMap::default());
    for (cycle, plan) in chosen {
        let Plan::Stages(_, exit) = plan else { continue };
        *exit = function.gather(&[cycle.latch], *exit);
        for phi in function.phis(cycle.header) {
            let (next, Inst { ty, span, .. }) =
                (function.incoming(phi, cycle.latch, cycle.header), function.values[phi].clone());
            if nest.contains(cycle, homes[next]) {
                let result = function.append(*exit, span, |b| b.emit(Op::Copy, ty, &[]));
                stand_ins.insert(next, (result, *cycle));
                results.push((result, phi));
            }
        }
    }
    for block in function.blocks.keys() {
        let replace = |value: &mut Value| {
            *value = stand_ins
                .get(value)
                .filter(|(_, cycle)| !nest.contains(cycle, block))
                .map_or(*value, |&(result, _)| result);
        };
        function.blocks[block].insts.iter().for_each(|&value| function.values[value].args.iter_mut().for_each(replace));
        function.blocks[block].exit.value_mut().into_iter().for_each(replace);
    }
    results
}

fn append_copies(function: &mut Function, cycle: &Loop, from: Block, copies: u32) -> (Block, Block) {
    let (first, last) = append_copy(function, cycle, from);
    (first, (1..copies).fold(last, |last, _| append_copy(function, cycle, last).1))
}

fn build_stages(function: &mut Function, cycle: &Loop, stages: &[Stage], exit: Block) {
    let span = function.blocks[cycle.latch].exit_span;
    let branch_on_count = |function: &mut Function, block: Block, stage: Stage, done: u32, targets: [Block; 2]| {
        function.clear_exit(block);
        let ty = function.variables[stage.count];
        let enough = function.append(block, span, |b| {
            let before = b.emit(Op::Get(stage.count), ty, &[]);
            let (after, wanted) = (b.by(Sub, before, done.into()), b.constant(ty, stage.step.into()));
            b.emit(Op::Set(stage.count), Type::Void, &[after]);
            b.compare(Comparison::GE.unsigned(), after, wanted)
        });
        function.set_exit(block, Exit::Branch(enough, targets));
        function.blocks[block].exit_span = span;
    };
    function.clear_exit(cycle.latch);
    function.set_exit(cycle.latch, Exit::Jump(cycle.header));
    let mut test = cycle.preheader;
    for (position, &stage) in stages.iter().enumerate() {
        let (first, mut last) = append_copies(function, cycle, test, stage.bodies);
        let next = function.blocks.push(BasicBlock::default());
        function.set_exit(next, Exit::Jump(if position + 1 == stages.len() { exit } else { cycle.header }));
        branch_on_count(function, test, stage, 0, [first, next]);
        let mut again = next;
        match stage.after {
            After::Loop(unroll) => (again, function.blocks[first].unroll) = (first, unroll),
            After::End => function.blocks[first].late = true,
            After::Copies(copies) => {
                for _ in 0..copies {
                    let (more, end) = append_copies(function, cycle, last, stage.bodies);
                    branch_on_count(function, std::mem::replace(&mut last, end), stage, stage.step, [more, next]);
                }
            }
        }
        branch_on_count(function, last, stage, stage.step, [again, next]);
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

    /// As in nvcc's listings, an unsigned sum as an index, or an atomic, keeps a loop from the second round.
    fn is_plain(&self, function: &Function, cycle: &Loop) -> bool {
        let plain = |value: Value| {
            function.extended(value).is_none_or(|(index, signed)| signed || function.binary(index, Add).is_none())
                && !matches!(function.op(value), Op::Atomic(..) | Op::Barrier | Op::Print)
        };
        cycle.blocks.len() == 1 && function.ty(self.bound) == Type::I32 && function.insts_of(&cycle.blocks).all(plain)
    }

    /// It only guides the choice of a factor.
    fn known_trips(&self, function: &Function) -> Option<u64> {
        let [start, bound] = [self.counter.start, self.bound]
            .map(|end| function.bits(end).map(|bits| function.ty(end).sign_extend(bits)));
        Some(
            start?
                .abs_diff(bound?)
                .saturating_add(self.comparison.equal.into())
                .div_ceil(self.step.unsigned_abs().max(1)),
        )
    }

    /// A variable that the preheader sets to something made of the number of rounds.
    fn count(
        &self,
        function: &mut Function,
        cycle: &Loop,
        make: impl FnOnce(&mut Builder, Value) -> Value,
    ) -> Variable {
        let count = function.variables.push(function.ty(self.bound));
        function.append(cycle.preheader, function.blocks[cycle.latch].exit_span, |b| {
            let trips = self.trips(b);
            let made = make(b, trips);
            b.emit(Op::Set(count), Type::Void, &[made]);
        });
        count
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

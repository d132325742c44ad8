//! What a kernel does with its integers and its pointers to pointers, so that unknown ones can be guessed well.

use rustc_hash::FxHashMap;
use warpscope_isa::Special;

use super::Host;
use crate::check::Checker;
use crate::ir::Op;
use crate::lower::{Input, row_type};
use crate::tree::*;

/// Enough for values to get round a loop, and out of a call or two.
const PASSES: usize = 3;

/// What a value is computed from, as sets of axes and of inputs. What is loaded from a buffer comes from nothing.
#[derive(Clone, Copy, Default)]
struct Sources {
    thread_axes: u8,
    block_axes: u8,
    inputs: u64,
}

impl Sources {
    fn and(self, other: Self) -> Self {
        Self {
            thread_axes: self.thread_axes | other.thread_axes,
            block_axes: self.block_axes | other.block_axes,
            inputs: self.inputs | other.inputs,
        }
    }

    fn axes(self) -> u8 {
        self.thread_axes | self.block_axes
    }
}

struct Flow<'f, 'a> {
    checker: &'f Checker<'a>,
    /// By local and offset.
    variables: FxHashMap<(LocalId, u64), Sources>,
    results: FxHashMap<RoutineId, Sources>,
    read: Sources,
    /// The two sides of each comparison, and whether it is a loop's test.
    comparisons: Vec<(Sources, Sources, bool)>,
    /// The places from which a pointer is loaded.
    rows: Vec<Sources>,
}

pub fn find<'a>(checker: &Checker<'a>, reached: &[RoutineId], inputs: &[Input<'a>], host: &mut Host) {
    let mut flow = Flow {
        checker,
        variables: FxHashMap::default(),
        results: FxHashMap::default(),
        read: Sources::default(),
        comparisons: Vec::new(),
        rows: Vec::new(),
    };
    let parameters = checker.routines[reached[0]].body.map_or(&[][..], |body| body.parameters);
    let has_role = |input: &Input<'_>| input.ty.integer().is_some() || row_type(input.ty).is_some();
    for (index, input) in inputs.iter().enumerate().take(64).filter(|(_, input)| has_role(input)) {
        flow.variables
            .insert((parameters[input.position], input.offset), Sources { inputs: 1 << index, ..Sources::default() });
    }
    for _ in 0..PASSES {
        flow.comparisons.clear();
        flow.rows.clear();
        reached.iter().for_each(|&routine| flow.function(routine));
    }
    let each = |axes: u8| [0, 1, 2].map(|axis| axes >> axis & 1 == 1);
    host.axes = each(flow.read.axes());
    for (input, argument) in host.arguments.iter_mut().enumerate().take(64) {
        let places = flow.rows.iter().copied().filter(|place| place.inputs >> input & 1 == 1);
        let picked = places.fold(Sources::default(), Sources::and);
        (argument.row_by_thread, argument.row_by_block) = (each(picked.thread_axes), each(picked.block_axes));
    }
    host.reads_block_index = flow.read.block_axes != 0;
    let both_ways =
        flow.comparisons.iter().flat_map(|&(left, right, repeats)| [(left, right, repeats), (right, left, repeats)]);
    for (index, limit, repeats) in both_ways {
        let spans_grid = index.block_axes != 0 || (index.thread_axes != 0 && !host.reads_block_index && !repeats);
        let guards = spans_grid && limit.axes() == 0;
        let is_stride_loop = limit.block_axes != 0 && index.axes() == 0;
        for (_, argument) in
            host.arguments.iter_mut().enumerate().take(64).filter(|(input, _)| limit.inputs >> input & 1 == 1)
        {
            argument.guards = argument.guards.or(guards.then_some(index.axes().trailing_zeros() as usize));
            argument.bounds_loop |= repeats && !guards && !is_stride_loop;
        }
    }
}

/// The local that a place is a part of, or that refers to it.
fn variable(place: Ref<'_>) -> Option<(LocalId, u64)> {
    match place.node {
        Node::Local(local) => Some((local, 0)),
        Node::Dereference(Term { node: Node::Load(Term { node: Node::Local(local), ty, .. }), .. }) => {
            ty.referent().map(|_| (*local, 0))
        }
        Node::Part(whole, by) => variable(whole).map(|(local, offset)| (local, offset.wrapping_add(by))),
        _ => None,
    }
}

impl<'a> Flow<'_, 'a> {
    fn function(&mut self, routine: RoutineId) {
        for &step in self.checker.routines[routine].body.map_or(&[][..], |body| body.steps) {
            let sources =
                step.term().map(|term| self.sources(term, matches!(step, Step::Branch { repeats: true, .. })));
            if let (Step::Return(..), Some(sources)) = (step, sources) {
                let result = self.results.entry(routine).or_default();
                *result = result.and(Sources { inputs: 0, ..sources });
            }
        }
    }

    fn add(&mut self, variable: Option<(LocalId, u64)>, sources: Sources) {
        if let Some(known) = variable.map(|variable| self.variables.entry(variable).or_default()) {
            *known = known.and(sources);
        }
    }

    fn sources(&mut self, term: Ref<'a>, repeats: bool) -> Sources {
        let mut sources = Sources::default();
        match term.node {
            Node::Geometry(Op::Special(special)) => {
                let bit =
                    |names: [Special; 3]| names.iter().position(|&name| name == special).map_or(0, |axis| 1 << axis);
                sources.thread_axes = bit([Special::ThreadX, Special::ThreadY, Special::ThreadZ]);
                sources.block_axes = bit([Special::BlockX, Special::BlockY, Special::BlockZ]);
                self.read = self.read.and(sources);
            }
            Node::Load(place) => {
                let address = self.sources(place, repeats);
                self.rows.extend(term.ty.pointee().map(|_| address));
                sources =
                    variable(place).and_then(|variable| self.variables.get(&variable).copied()).unwrap_or_default();
            }
            Node::Assign(place, value) | Node::Update { place, operand: value, .. } => {
                self.sources(place, repeats);
                sources = self.sources(value, repeats);
                self.add(variable(place), sources);
                // `while (n--)`.
                sources = sources.and(
                    variable(place).and_then(|variable| self.variables.get(&variable).copied()).unwrap_or_default(),
                );
            }
            Node::Binary(operator, left, right) if operator.is_comparison() => {
                let sides = (self.sources(left, repeats), self.sources(right, repeats), repeats);
                self.comparisons.push(sides);
            }
            Node::Call(routine, arguments) => {
                let callee = &self.checker.routines[routine];
                // The prelude's functions serve unrelated calls.
                let parameters =
                    callee.body.filter(|_| callee.item.span.known().is_some()).map_or(&[][..], |body| body.parameters);
                for (index, argument) in arguments.iter().enumerate() {
                    let passed = self.sources(argument, repeats);
                    self.add(parameters.get(index).map(|&parameter| (parameter, 0)), passed);
                    sources = sources.and(passed);
                }
                sources = sources.and(self.results.get(&routine).copied().unwrap_or_default());
            }
            _ => term.each_child(|child| sources = sources.and(self.sources(child, repeats))),
        }
        sources
    }
}

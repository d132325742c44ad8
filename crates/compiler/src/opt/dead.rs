//! Removes work whose result is unused, and says so where a learner would miss it.

use rustc_hash::FxHashSet;
use warpscope_model::{Diagnostic, Span};

use crate::ir::*;

const HELP: &str = "Store the result in global memory, even under a condition that never holds, to keep the work.";

fn live_values(function: &Function) -> Table<Value, bool> {
    let mut live = function.values.with(false);
    let mut pending = Vec::with_capacity(function.values.len());
    let mut keep = |value: Value, pending: &mut Vec<Value>| {
        if !std::mem::replace(&mut live[value], true) {
            pending.push(value);
        }
    };
    for block in function.blocks.iter() {
        for &value in &block.insts {
            if function.op(value).has_effect() || matches!(function.op(value), Op::Copy) {
                keep(value, &mut pending);
            }
        }
        block.exit.value().into_iter().for_each(|value| keep(value, &mut pending));
    }
    while let Some(value) = pending.pop() {
        for &arg in &function.values[value].args {
            keep(arg, &mut pending);
        }
    }
    live
}

pub fn remove_values(function: &mut Function) {
    let live = live_values(function);
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|&value| live[value]));
}

/// Warns of the last line whose float arithmetic or loads all go unused. Loops that go whole have their own warning.
pub fn warn_of_unused(function: &mut Function, warnings: &mut Vec<Diagnostic>) {
    function.prune();
    let live = live_values(function);
    let line = |value: Value| function.values[value].span.line;
    let kept: FxHashSet<_> = function.insts().filter(|&value| live[value]).map(line).collect();
    let is_work = |value: Value| match function.op(value) {
        Op::Binary(_) | Op::Fma(_) => function.ty(value).is_float(),
        op => op.is_load(),
    };
    let lost = function.insts().filter(|&value| !live[value] && is_work(value) && !kept.contains(&line(value)));
    if let Some(span) = lost.max_by_key(|&value| line(value)).and_then(|value| function.values[value].span.known()) {
        warnings.push(removed("computation", span));
    }
}

fn removed(what: &str, span: Span) -> Diagnostic {
    Diagnostic::warning(format!("this {what} was removed, because its result is never used")).at(span).with_help(HELP)
}

/// Removes loops that have one way out, no effect and no result.
pub fn remove_loops(function: &mut Function, warnings: &mut Vec<Diagnostic>) {
    loop {
        let nest = Nest::new(function);
        let mut outside_uses = function.use_counts();
        let mut gone: Vec<&Loop> = Vec::new();
        for cycle in nest.loops.iter().rev() {
            if gone.iter().any(|outer| nest.contains(outer, cycle.header)) {
                continue;
            }
            let [(from, to)] = nest.exits(function, cycle)[..] else { continue };
            if function.insts_of(&cycle.blocks).any(|value| function.op(value).has_effect()) {
                continue;
            }
            let exits = cycle.blocks.iter().filter_map(|&block| function.blocks[block].exit.value());
            let inner: Vec<_> =
                function.insts_of(&cycle.blocks).flat_map(|v| function.values[v].args.clone()).chain(exits).collect();
            inner.iter().for_each(|&value| outside_uses[value] -= 1);
            let unused = function.insts_of(&cycle.blocks).all(|value| outside_uses[value] == 0);
            inner.iter().for_each(|&value| outside_uses[value] += 1);
            if unused {
                warn_of_loop(function, cycle, warnings);
                function.clear_exit(cycle.preheader);
                function.rename_edge(from, to, cycle.preheader);
                function.blocks[cycle.preheader].exit = Exit::Jump(to);
                let others = function.blocks[from].exit.successors().iter().copied().find(|&other| other != to);
                function.blocks[from].exit = others.map_or(Exit::Unreachable, Exit::Jump);
                gone.push(cycle);
            }
        }
        if gone.is_empty() {
            return;
        }
        super::tidy(function);
    }
}

fn warn_of_loop(function: &Function, cycle: &Loop, warnings: &mut Vec<Diagnostic>) {
    let span = function.blocks[cycle.latch].exit_span;
    let warning = removed("loop", span);
    // What was computed in the loop went with it.
    warnings
        .retain(|earlier| *earlier != warning && earlier.span.is_none_or(|at| *earlier != removed("computation", at)));
    warnings.push(warning);
}

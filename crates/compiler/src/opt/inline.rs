//! Inlines every call.

use warpscope_model::{Diagnostic, Span};

use super::{MAX_INSTRUCTIONS, ssa};
use crate::ir::*;

pub fn flatten(module: &Module) -> Result<Function, Diagnostic> {
    let mut function = module.functions[module.kernel].clone();
    // What follows a call moves to a new block, so one pass over a growing table meets every call.
    let mut block = Block::ENTRY;
    while block.index() < function.blocks.len() {
        if function.values.len() > MAX_INSTRUCTIONS {
            let error = Diagnostic::error(format!(
                "this kernel has more than {MAX_INSTRUCTIONS} operations once its calls are inlined"
            ));
            return Err(error.at(function.span).with_help("Use a loop in place of repeated calls."));
        }
        let callee = |(at, &value): (usize, &Value)| match function.op(value) {
            Op::Call(callee) => Some((at, &module.functions[callee])),
            _ => None,
        };
        if let Some((at, callee)) = function.blocks[block].insts.iter().enumerate().find_map(callee) {
            inline(&mut function, block, at, callee);
        }
        block.0 += 1;
    }
    ssa::construct(&mut function);
    Ok(function)
}

fn inline(function: &mut Function, block: Block, at: usize, callee: &Function) {
    let mut rest = function.blocks[block].insts.split_off(at);
    let Inst { ty, args, span, .. } = function.values[rest[0]].clone();
    let result = function.variables.push(ty);
    if ty == Type::Void {
        rest.remove(0);
    } else {
        function.values[rest[0]] = Inst { op: Op::Get(result), ty, args: Arguments::new(), span };
    }
    let after = function.blocks.push(BasicBlock { insts: rest, ..BasicBlock::default() });
    function.move_exit(block, after);

    let or_call = |own: Span| own.known().unwrap_or(span);
    let mut values = Table::<Value, Value>::default();
    for inst in callee.values.iter() {
        values.push(match inst.op {
            Op::Parameter(position) => args[position as usize],
            Op::Slot(slot) => {
                let slot = function.slots.push(callee.slots[slot]);
                function.leaf(Op::Slot(slot), inst.ty)
            }
            op if op.is_leaf() => function.leaf(op, inst.ty),
            op => function.create(op, inst.ty, &inst.args, or_call(inst.span)),
        });
    }
    let first = function.blocks.len() as u32;
    let moved = |block: &mut Block| block.0 += first;
    for original in callee.blocks.iter() {
        let mut copy = BasicBlock { exit_span: or_call(original.exit_span), ..original.clone() };
        for value in &mut copy.insts {
            *value = values[*value];
            function.values[*value].args.iter_mut().for_each(|arg| *arg = values[*arg]);
        }
        copy.predecessors.iter_mut().chain(copy.exit.successors_mut()).for_each(moved);
        copy.exit.value_mut().into_iter().for_each(|value| *value = values[*value]);
        let (exit, copy) = (copy.exit, function.blocks.push(copy));
        if let Exit::Return(value) = exit {
            let set = value.map(|value| function.create(Op::Set(result), Type::Void, &[value], span));
            function.blocks[copy].insts.extend(set);
            function.set_exit(copy, Exit::Jump(after));
        }
    }
    function.set_exit(block, Exit::Jump(Block(first)));
    function.blocks[block].exit_span = span;
}

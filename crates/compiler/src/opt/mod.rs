//! The optimizer, which makes the choices that nvcc would.

mod address;
mod algebra;
mod atomics;
mod branches;
mod collective;
mod dead;
mod divide;
mod fold;
mod indexed;
mod inline;
mod legalize;
mod memory;
mod motion;
mod promote;
mod reuse;
mod roots;
mod simplify;
mod ssa;
mod stages;
mod strength;
mod strides;
mod unroll;
mod widen;

use warpscope_model::Diagnostic;

pub use address::OFFSETS;
pub use memory::{Location, Origins};

use crate::codegen::{Storage, Target};
use crate::ir::{Binary, Function, Module, Op, Type, Unary, Value};

/// The most instructions that a kernel may have once its calls are inlined.
const MAX_INSTRUCTIONS: usize = 200_000;

/// The kernel with its calls inlined, and with only such operations left as the card has.
pub fn optimize(
    module: &Module,
    target: Target<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Function, Storage), Diagnostic> {
    let mut function = inline::flatten(module)?;
    let f = &mut function;
    f.compact();
    while promote::promote(f, target.debug) {
        f.compact();
    }
    legalize::conversions(f);
    if target.debug {
        dead::remove_values(f);
    } else {
        dead::warn_of_unused(f, warnings);
        settle(f);
        unroll::rotate(f);
        settle(f);
        dead::remove_loops(f, warnings);
        while unroll::fully(f) {
            settle(f);
        }
        if indexed::select_cells(f) {
            settle(f);
        }
    }
    let storage = Storage::new(module, f, target.card)?;
    memory::infer_spaces(f, module, target.debug)?;
    if target.debug {
        legalize::warp_size(f);
        address::narrow(f, &storage);
        legalize::operations(f, target.card.capability, target.fast_math);
        check(f);
    } else {
        tune(f, module, &storage, target);
    }
    Ok((function, storage))
}

/// The passes that need to know where each access goes.
fn tune(f: &mut Function, module: &Module, storage: &Storage, target: Target<'_>) {
    address::narrow(f, storage);
    tidy(f);
    address::merge_indexes(f);
    reuse::reuse_loads(f, module);
    tidy(f);
    motion::hoist(f, module);
    if stages::with_remainder(f) {
        tidy(f);
    }
    legalize::warp_size(f);
    address::fold_offsets(f);
    tidy(f);
    motion::share_addresses(f);
    tidy(f);
    strides::share(f);
    motion::hoist(f, module);
    strength::reduce(f);
    tidy(f);
    if stages::again(f) {
        tidy(f);
    }
    address::fold_offsets(f);
    collective::aggregate_atomics(f, target.card.capability);
    legalize::operations(f, target.card.capability, target.fast_math);
    tidy(f);
    reuse::reuse_loads(f, module);
    motion::hoist(f, module);
    tidy(f);
    motion::share_addresses(f);
    legalize::contract(f);
    widen::widen(f, module, storage);
    dead::remove_values(f);
    motion::sink(f);
    motion::split_exits(f);
    check(f);
}

/// Tidies, and promotes the locals whose offsets have become known.
fn settle(function: &mut Function) {
    tidy(function);
    while promote::promote(function, false) {
        legalize::conversions(function);
        tidy(function);
    }
}

fn tidy(function: &mut Function) {
    loop {
        check(function);
        simplify::simplify(function);
        dead::remove_values(function);
        check(function);
        if !branches::straighten(function) {
            break;
        }
    }
    function.compact();
}

fn check(function: &Function) {
    debug_assert_eq!(function.verify(), Ok(()), "{function}");
}

/// About how many instructions a value takes, given that some fold into their users.
pub fn cost(function: &Function, value: Value) -> u32 {
    let inst = &function.values[value];
    let scales = function.with_constant(value, Binary::Mul).is_some() && !inst.ty.is_float();
    match inst.op {
        Op::Phi | Op::Get(_) | Op::Set(_) | Op::Bitcast | Op::Extract(_) | Op::Unary(Unary::Not | Unary::Neg) => 0,
        Op::Convert { from, to, .. } if !from.is_float() && !to.is_float() => 0,
        Op::Binary(Binary::And | Binary::Or) if inst.ty == Type::Bool => 0,
        _ if scales => 0,
        Op::Binary(Binary::Div | Binary::DivUnsigned | Binary::Rem | Binary::RemUnsigned) | Op::Unary(Unary::Sqrt) => {
            if inst.ty.is_float() || function.bits(inst.args[1]).is_none() {
                10
            } else {
                3
            }
        }
        Op::Print => 10,
        _ => 1,
    }
}

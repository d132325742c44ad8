//! Gives addresses the form that instructions take: 32 bits outside global memory, and a constant offset apart.

use rustc_hash::FxHashMap;
use warpscope_model::Scalar;

use crate::codegen::Storage;
use crate::ir::Binary::*;
use crate::ir::*;

/// How deep into an address's expression to look.
const DEPTH: u32 = 12;
/// An instruction holds an offset of 24 bits.
pub const OFFSETS: std::ops::Range<i64> = -(1 << 23)..1 << 23;

/// Visits the address of each access. What `change` built for one is kept for the rest of the block.
fn each_address<T>(
    function: &mut Function,
    mut change: impl FnMut(&mut Builder, &mut FxHashMap<(Value, bool), T>, Value, Access) -> Value,
) {
    let (mut built, mut block) = (FxHashMap::default(), Block::ENTRY);
    function.rewrite(|b, value| {
        let access = b.function.op(value).access()?;
        if std::mem::replace(&mut block, b.block) != b.block {
            built.clear();
        }
        b.function.values[value].args[0] = change(b, &mut built, b.function.values[value].args[0], access);
        None
    });
}

/// The low word of a generic address is the address within its space.
pub fn narrow(function: &mut Function, storage: &Storage) {
    each_address(function, |b, built, address, access| match access.space {
        Space::Generic | Space::Global => address,
        _ => low_word(b, built, storage, address, DEPTH),
    });
}

fn low_word(
    b: &mut Builder,
    built: &mut FxHashMap<(Value, bool), Value>,
    storage: &Storage,
    value: Value,
    depth: u32,
) -> Value {
    if let Some(&low) = built.get(&(value, false)) {
        return low;
    }
    let Inst { op, args, .. } = b.function.values[value].clone();
    let low = match (storage.place(op), op.binary()) {
        (Some((Space::Constant, offset)), _) => b.constant(Type::I32, offset.into()),
        (Some((Space::Shared, offset)), _) if let Some(start) = storage.shared_start => {
            b.constant(Type::I32, (start + offset).into())
        }
        (Some((space @ (Space::Shared | Space::Local), offset)), _) => {
            let window = b.emit(Op::Window(space), Type::I32, &[]);
            b.by(Add, window, offset.into())
        }
        (_, Some(kind @ (Add | Sub | Mul))) if depth > 0 => {
            let [x, y] = [args[0], args[1]].map(|arg| low_word(b, built, storage, arg, depth - 1));
            b.binary(kind, x, y)
        }
        _ => b.low(value),
    };
    built.insert((value, false), low);
    low
}

/// Draws the constants out of each address, so that accesses near one another share a register.
pub fn fold_offsets(function: &mut Function) {
    each_address(function, |b, built, address, _| match split(b, built, address, false, DEPTH) {
        (base, offset) if offset != 0 && OFFSETS.contains(&offset) => b.by(Add, base, offset),
        _ => address,
    });
}

/// A value as a sum of another and a constant. With `exact`, the sum must hold when all are extended by their signs.
fn split(
    b: &mut Builder,
    built: &mut FxHashMap<(Value, bool), (Value, i64)>,
    value: Value,
    exact: bool,
    depth: u32,
) -> (Value, i64) {
    let Inst { op, ty, args, .. } = b.function.values[value].clone();
    if let Op::Constant(bits) = op {
        return (b.constant(ty, 0), ty.sign_extend(bits));
    }
    if let Some(&parts) = built.get(&(value, exact)).or((depth == 0).then_some(&(value, 0))) {
        return parts;
    }
    let mut inner = |b: &mut Builder, arg: Value, exact: bool| split(b, built, arg, exact, depth - 1);
    let (base, offset) = match op.binary().filter(|_| !exact || matches!(op, Op::NoWrap(_))) {
        Some(kind @ (Add | Sub)) => match (inner(b, args[0], exact), inner(b, args[1], exact)) {
            ((_, 0), (_, 0)) => (value, 0),
            ((x, c), (y, d)) => {
                (b.emit(op, ty, &[x, y]), if kind == Add { c.wrapping_add(d) } else { c.wrapping_sub(d) })
            }
        },
        Some(Mul) if let Some((_, factor)) = b.function.with_constant(value, Mul) => match inner(b, args[0], exact) {
            (_, 0) => (value, 0),
            (x, c) => (b.emit(op, ty, &[x, args[1]]), c.wrapping_mul(factor)),
        },
        _ if matches!(op, Op::Convert { from: Scalar::I32, to: Scalar::I64, .. }) => match inner(b, args[0], true) {
            (x, c) if c != 0 && OFFSETS.contains(&c) => (b.extend(x, true), c),
            _ => (value, 0),
        },
        _ => (value, 0),
    };
    let parts = (base, if exact { offset } else { ty.sign_extend(offset as u64) });
    built.insert((value, exact), parts);
    parts
}

/// The pure values that the addresses of the chosen accesses are made of.
pub fn parts(function: &Function, chosen: impl Fn(Access) -> bool) -> Table<Value, bool> {
    let mut parts = function.values.with(false);
    let accesses = function.insts().filter(|&value| function.op(value).access().is_some_and(&chosen));
    let mut pending: Vec<_> = accesses.map(|access| function.values[access].args[0]).collect();
    while let Some(value) = pending.pop() {
        if function.op(value).is_pure() && !std::mem::replace(&mut parts[value], true) {
            pending.extend(&function.values[value].args);
        }
    }
    parts
}

/// Makes `p[a + b]` of `(p + a)[b]`, with the sum in 64 bits, as nvcc does.
pub fn merge_indexes(function: &mut Function) {
    function.rewrite(|b, value| {
        let f = &b.function;
        let indexed = |value: Value| {
            let [x, y] = f.binary(value, Add).filter(|_| f.ty(value) == Type::I64)?;
            [(x, y), (y, x)].into_iter().find_map(|(base, scaled)| Some((base, f.with_constant(scaled, Mul)?)))
        };
        let (row, (second, size)) = indexed(value)?;
        let (base, (first, _)) = indexed(row).filter(|&(base, (_, also))| also == size && f.op(base).is_leaf())?;
        let index = b.binary(Add, first, second);
        let scaled = b.by(Mul, index, size);
        Some(b.binary(Add, base, scaled))
    });
}

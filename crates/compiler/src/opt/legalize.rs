//! Rewrites what no GPU does in one step in terms of what they all do.

use warpscope_gpu::{Capability, WARP_SIZE};
use warpscope_model::Scalar;

use crate::ir::Binary::*;
use crate::ir::*;

/// Leaves these conversions: between floats, between floats and whole words or pairs of words, from `I32` or `U32` to
/// `I64`, and from `I64` to `I32`, or from that to `I8` or `I16`. Leaves no access to a `Bool`.
pub fn conversions(function: &mut Function) {
    function.rewrite(|b, value| {
        let Inst { op, args, .. } = b.function.values[value].clone();
        match op {
            Op::Convert { from, to, rounding } => Some(convert(b, args[0], from, to, rounding)),
            Op::Load(access @ Access { scalar: Scalar::Bool, .. }) => {
                let byte = b.load(Access { scalar: Scalar::U8, ..access }, args[0]);
                Some(convert(b, byte, Scalar::U8, Scalar::Bool, Rounding::Zero))
            }
            Op::Store(access @ Access { scalar: Scalar::Bool, .. }) => {
                let byte = convert(b, args[1], Scalar::Bool, Scalar::U8, Rounding::Zero);
                Some(b.emit(Op::Store(Access { scalar: Scalar::U8, ..access }), Type::Void, &[args[0], byte]))
            }
            _ => None,
        }
    });
}

fn convert(b: &mut Builder, value: Value, from: Scalar, to: Scalar, rounding: Rounding) -> Value {
    use Scalar::*;
    let by_way_of = |b: &mut Builder, middle| {
        let value = convert(b, value, from, middle, rounding);
        convert(b, value, middle, to, rounding)
    };
    let whole = |scalar: Scalar| if scalar.is_signed_integer() { I32 } else { U32 };
    match (from, to) {
        _ if from == to && !from.is_float() => value,
        (F16, F32) | (F32 | F64, F16) => b.emit(Op::Convert { from, to, rounding }, Type::of(to), &[value]),
        (F16, _) | (_, F16) => by_way_of(b, F32),
        (_, Bool) => {
            let zero = b.constant(Type::of(from), 0);
            b.compare(Comparison::NE, value, zero)
        }
        (Bool, _) => {
            let ty = Type::of(to);
            let (one, zero) = (if ty.is_float() { b.float(ty, 1.0) } else { b.constant(ty, 1) }, b.constant(ty, 0));
            b.select(value, one, zero)
        }
        (I8 | U8 | I16 | U16, _) => convert(b, value, whole(from), to, rounding),
        (F32 | F64 | I64 | U64, I8 | U8 | I16 | U16) => by_way_of(b, whole(to)),
        (_, U8) => b.by(And, value, 0xff),
        (_, U16) => b.by(And, value, 0xffff),
        (_, I8 | I16) => b.convert(value, I32, to),
        (F32 | F64, _) | (_, F32 | F64) => b.emit(Op::Convert { from, to, rounding }, Type::of(to), &[value]),
        (I32 | U32, I64 | U64) => b.extend(value, from == I32),
        (I64 | U64, I32 | U32) => b.low(value),
        _ => value,
    }
}

pub fn warp_size(function: &mut Function) {
    let mut replaced = Replacements::default();
    replaced.insert(function.leaf(Op::WarpSize, Type::I32), function.constant(Type::I32, WARP_SIZE.into()));
    function.substitute(&replaced);
}

/// Expands divisions and roots, and the operations that this generation lacks.
pub fn operations(function: &mut Function, capability: Capability, fast_math: bool) {
    function.rewrite(|b, value| {
        let Inst { op, ty, args, .. } = b.function.values[value].clone();
        Some(match (op, &args[..]) {
            (Op::Binary(Div), &[x, y]) if ty.is_float() => super::roots::quotient(b, x, y, fast_math),
            (Op::Unary(Unary::Sqrt), &[x]) => super::roots::root(b, x, fast_math),
            (Op::Binary(kind @ (Div | DivUnsigned | Rem | RemUnsigned)), &[x, y]) => {
                super::divide::divide(b, kind, x, y)
            }
            (Op::Binary(kind @ (MulHigh | MulHighUnsigned)), &[x, y]) if ty == Type::I64 => {
                super::divide::high_product(b, x, y, kind == MulHigh)
            }
            (Op::Binary(kind @ (Min | Max | MinUnsigned | MaxUnsigned)), &[x, y]) if ty.is_wide() => {
                extreme(b, kind, x, y)
            }
            (Op::Unary(Unary::Abs), &[x]) if ty == Type::I64 || (ty == Type::I32 && capability < Capability::VOLTA) => {
                let negated = b.unary(Unary::Neg, x);
                if ty == Type::I64 { extreme(b, Max, x, negated) } else { b.binary(Max, x, negated) }
            }
            (Op::Halves(kind), _) if capability < Capability(53) => halves_as_floats(b, kind, &args),
            (Op::Reduce(kind), &[mask, term]) => return super::collective::reduce(b, kind, mask, term),
            (Op::Atomic(Atomic::Add, access), &[address, addend]) => {
                return super::atomics::add(b, access, address, addend, capability);
            }
            _ => return None,
        })
    });
}

/// A number beats a NaN.
fn extreme(b: &mut Builder, kind: Binary, x: Value, y: Value) -> Value {
    let order = if matches!(kind, Min | MinUnsigned) { Comparison::LT } else { Comparison::GT };
    let mut first = b.compare(Comparison { unsigned: matches!(kind, MinUnsigned | MaxUnsigned), ..order }, x, y);
    if b.ty(x).is_float() {
        let undefined = b.compare(Comparison::NE, y, y);
        first = b.binary(Or, first, undefined);
    }
    b.select(first, x, y)
}

fn halves_as_floats(b: &mut Builder, kind: Halves, args: &[Value]) -> Value {
    let [low, high] = [0, 16].map(|shift| {
        let widen = |&pair: &Value| {
            let half = b.by(ShrUnsigned, pair, shift);
            b.convert(half, Scalar::F16, Scalar::F32)
        };
        let floats: Arguments = args.iter().map(widen).collect();
        let op = match kind {
            Halves::Add => Op::Rounded(Add, Rounding::Nearest),
            Halves::Mul => Op::Rounded(Mul, Rounding::Nearest),
            Halves::Fma => Op::Fma(Rounding::Nearest),
        };
        let float = b.emit(op, Type::F32, &floats);
        let half = b.convert(float, Scalar::F32, Scalar::F16);
        b.by(Shl, half, shift)
    });
    b.binary(Add, low, high)
}

/// Fuses each product into the sums that use it, where all its users are sums in its own block.
pub fn contract(function: &mut Function) {
    let (homes, mut other_uses) = (function.homes(), function.use_counts());
    let is_sum = |inst: &Inst| inst.ty.is_float() && matches!(inst.op, Op::Binary(Add | Sub));
    for value in function.insts().filter(|&value| is_sum(&function.values[value])) {
        function.values[value]
            .args
            .iter()
            .filter(|&&arg| homes[arg] == homes[value])
            .for_each(|&arg| other_uses[arg] -= 1);
    }
    function.rewrite(|b, value| {
        let Inst { op, ty, args, .. } = Some(&b.function.values[value]).filter(|inst| is_sum(inst))?.clone();
        let product =
            |side: usize| Some((side, b.function.binary(args[side], Mul).filter(|_| other_uses[args[side]] == 0)?));
        let (side, [x, y]) = product(0).or_else(|| product(1))?;
        let mut terms = [x, y, args[1 - side]];
        if op == Op::Binary(Sub) {
            let negated = &mut terms[2 - 2 * side];
            *negated = b.unary(Unary::Neg, *negated);
        }
        Some(b.emit(Op::Fma(Rounding::Nearest), ty, &terms))
    });
}

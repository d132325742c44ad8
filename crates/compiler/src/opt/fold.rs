//! The value of an operation on constants, bit for bit as the GPU would compute it.

use half::f16;
use warpscope_model::Scalar;

use crate::ir::{Binary, Comparison, Function, Op, Rounding, Type, Unary, Value};

/// The most arguments that a pure operation has.
pub const OPERANDS: usize = 3;

/// As [`evaluate`], if the `bits` of all arguments are known.
pub fn if_known(
    function: &Function,
    op: Op,
    ty: Type,
    args: &[Value],
    bits: impl Fn(Value) -> Option<u64>,
) -> Option<u64> {
    let mut known = [0; OPERANDS];
    for (position, &arg) in args.iter().enumerate() {
        *known.get_mut(position)? = bits(arg)?;
    }
    evaluate(op, ty, function.ty(*args.first()?), &known[..args.len()])
}

/// `from` is the type of the first argument. `None` where the result is best left to the hardware.
pub fn evaluate(op: Op, ty: Type, from: Type, args: &[u64]) -> Option<u64> {
    let float = |bits: u64| if from == Type::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    let sign = 1 << (ty.bits() - 1);
    let bits = match (op, args) {
        (Op::Binary(kind) | Op::Rounded(kind, Rounding::Nearest), &[a, b]) if ty.is_float() => {
            // A double holds enough bits that rounding twice does no harm.
            to_float(ty, float_binary(kind, float(a), float(b))?)?
        }
        (Op::Binary(kind) | Op::NoWrap(kind), &[a, b]) => integer_binary(kind, ty, a, b)?,
        (Op::Fma(Rounding::Nearest), &[a, b, c]) if ty == Type::F32 => {
            to_float(ty, libm::fmaf(float(a) as f32, float(b) as f32, float(c) as f32).into())?
        }
        (Op::Fma(Rounding::Nearest), &[a, b, c]) => to_float(ty, libm::fma(float(a), float(b), float(c)))?,
        (Op::Unary(kind), &[a]) => match kind {
            Unary::Neg if ty.is_float() => a ^ sign,
            Unary::Abs if ty.is_float() => a & !sign,
            Unary::Neg => a.wrapping_neg(),
            Unary::Abs => ty.sign_extend(a).unsigned_abs(),
            Unary::Not => !a,
            Unary::Sqrt => to_float(ty, float(a).sqrt())?,
            Unary::Saturate => return None,
            Unary::PopCount => a.count_ones().into(),
            Unary::LeadingZeros => (a as u32).leading_zeros().into(),
            Unary::ReverseBits => (a as u32).reverse_bits().into(),
        },
        (Op::Compare(Comparison { less, equal, greater, unordered, unsigned }), &[a, b]) => {
            let order = match from {
                Type::F32 | Type::F64 => float(a).partial_cmp(&float(b)),
                _ if unsigned => Some(a.cmp(&b)),
                _ => Some(from.sign_extend(a).cmp(&from.sign_extend(b))),
            };
            order.map_or(unordered, |order| [less, equal, greater][(order as i8 + 1) as usize]).into()
        }
        (Op::Select, &[condition, taken, other]) => [other, taken][condition as usize],
        (Op::Bitcast, &[a]) => a,
        (Op::Pair, &[low, high]) => high << 32 | low,
        (Op::Convert { from, to, rounding }, &[a]) => convert(from, to, rounding, a)?,
        _ => return None,
    };
    Some(bits & ty.ones())
}

fn to_float(ty: Type, value: f64) -> Option<u64> {
    (!value.is_nan()).then(|| if ty == Type::F32 { (value as f32).to_bits().into() } else { value.to_bits() })
}

fn float_binary(kind: Binary, a: f64, b: f64) -> Option<f64> {
    match kind {
        Binary::Add => Some(a + b),
        Binary::Sub => Some(a - b),
        Binary::Mul => Some(a * b),
        Binary::Div => Some(a / b),
        Binary::Min if a != b => Some(a.min(b)),
        Binary::Max if a != b => Some(a.max(b)),
        _ => None,
    }
}

fn integer_binary(kind: Binary, ty: Type, a: u64, b: u64) -> Option<u64> {
    use Binary::*;
    let (x, y) = (ty.sign_extend(a), ty.sign_extend(b));
    Some(match kind {
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        Div => x.checked_div(y)? as u64,
        Rem => x.checked_rem(y)? as u64,
        DivUnsigned => a.checked_div(b)?,
        RemUnsigned => a.checked_rem(b)?,
        MulHigh => ((i128::from(x) * i128::from(y)) >> ty.bits()) as u64,
        MulHighUnsigned => ((u128::from(a) * u128::from(b)) >> ty.bits()) as u64,
        Min => x.min(y) as u64,
        Max => x.max(y) as u64,
        MinUnsigned => a.min(b),
        MaxUnsigned => a.max(b),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a.unbounded_shl(b as u32),
        Shr => x.unbounded_shr(b as u32) as u64,
        ShrUnsigned => a.unbounded_shr(b as u32),
    })
}

/// Of the conversions that [`super::legalize`] leaves.
fn convert(from: Scalar, to: Scalar, rounding: Rounding, bits: u64) -> Option<u64> {
    use Scalar::*;
    if !from.is_float() {
        let whole = if from.is_signed_integer() { Type::of(from).sign_extend(bits).into() } else { i128::from(bits) };
        return match to {
            I8 => Some(whole as i8 as u64),
            I16 => Some(whole as i16 as u64),
            F32 if rounding == Rounding::Nearest => Some((whole as f32).to_bits().into()),
            F64 if rounding == Rounding::Nearest => Some((whole as f64).to_bits()),
            I32 | U32 | I64 | U64 => Some(whole as u64),
            _ => None,
        };
    }
    let value = match from {
        F16 => f16::from_bits(bits as u16).to_f64(),
        F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    let whole = match rounding {
        Rounding::Nearest => value.round_ties_even(),
        Rounding::Zero => value.trunc(),
        Rounding::Down => value.floor(),
        Rounding::Up => value.ceil(),
    };
    match to {
        I32 => Some(whole as i32 as u64),
        U32 => Some((whole as u32).into()),
        I64 => Some(whole as i64 as u64),
        U64 => Some(whole as u64),
        F32 | F64 if from == to => to_float(Type::of(to), whole),
        F32 | F64 if rounding == Rounding::Nearest => to_float(Type::of(to), value),
        F16 if from == F32 && !value.is_nan() => Some(f16::from_f32_const(value as f32).to_bits().into()),
        _ => None,
    }
}

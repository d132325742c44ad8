//! C++'s arithmetic on constants. A value is its bits, with signed integers extended to all 64.

use half::f16;
use warpscope_model::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    pub fn from_text(text: &str) -> Option<Self> {
        Some(match text {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "%" => Self::Remainder,
            "&" => Self::And,
            "|" => Self::Or,
            "^" => Self::Xor,
            "<<" => Self::ShiftLeft,
            ">>" => Self::ShiftRight,
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            _ => return None,
        })
    }

    pub fn is_comparison(self) -> bool {
        use Operator::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    pub fn needs_integers(self) -> bool {
        self.is_shift() || matches!(self, Self::Remainder | Self::And | Self::Or | Self::Xor)
    }
}

pub fn promoted(scalar: Scalar) -> Scalar {
    if scalar.bytes() < 4 && !scalar.is_float() { Scalar::I32 } else { scalar }
}

/// The type that the usual arithmetic conversions give.
pub fn common(left: Scalar, right: Scalar) -> Scalar {
    let rank = |scalar: &Scalar| (scalar.is_float(), scalar.bytes(), !scalar.is_signed_integer());
    std::cmp::max_by_key(promoted(left), promoted(right), rank)
}

/// Drops the bits that the type lacks.
pub fn wrap(scalar: Scalar, bits: u64) -> u64 {
    let spare = 64 - 8 * scalar.bytes();
    if scalar.is_signed_integer() { ((bits << spare) as i64 >> spare) as u64 } else { bits << spare >> spare }
}

pub fn to_real(scalar: Scalar, bits: u64) -> f64 {
    match scalar {
        Scalar::F16 => f16::from_bits(bits as u16).into(),
        Scalar::F32 => f32::from_bits(bits as u32).into(),
        Scalar::F64 => f64::from_bits(bits),
        Scalar::U64 => bits as f64,
        _ => bits as i64 as f64,
    }
}

pub fn from_real(scalar: Scalar, value: f64) -> u64 {
    // The sign of a computed NaN differs between machines.
    let value = if value.is_nan() { f64::NAN } else { value };
    match scalar {
        Scalar::Bool => (value != 0.0).into(),
        Scalar::F16 => f16::from_f64(value).to_bits().into(),
        Scalar::F32 => (value as f32).to_bits().into(),
        Scalar::F64 => value.to_bits(),
        Scalar::U64 => value as u64,
        Scalar::I64 => value as i64 as u64,
        _ if scalar.is_signed_integer() => wrap(scalar, value as i32 as u64),
        _ => wrap(scalar, (value as u32).into()),
    }
}

pub fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    match (from, to) {
        (Scalar::U64, Scalar::F32) => (bits as f32).to_bits().into(),
        (Scalar::I64, Scalar::F32) => (bits as i64 as f32).to_bits().into(),
        _ if from.is_float() || to.is_float() || to == Scalar::Bool => from_real(to, to_real(from, bits)),
        _ => wrap(to, bits),
    }
}

pub fn negate(scalar: Scalar, bits: u64) -> u64 {
    if scalar.is_float() { bits ^ 1 << (8 * scalar.bytes() - 1) } else { wrap(scalar, bits.wrapping_neg()) }
}

pub fn not(scalar: Scalar, bits: u64) -> u64 {
    if scalar == Scalar::Bool { bits ^ 1 } else { wrap(scalar, !bits) }
}

/// `None` where C++ leaves the result undefined.
pub fn apply(operator: Operator, scalar: Scalar, left: u64, right: u64) -> Option<u64> {
    use Operator::*;
    let wide = |bits: u64| if scalar.is_signed_integer() { i128::from(bits as i64) } else { i128::from(bits) };
    let (x, y, a, b) = (to_real(scalar, left), to_real(scalar, right), wide(left), wide(right));
    let order = if scalar.is_float() { x.partial_cmp(&y) } else { Some(a.cmp(&b)) };
    let test = |holds: fn(std::cmp::Ordering) -> bool| Some(order.map_or(operator == NotEqual, holds).into());
    let whole = match operator {
        Equal => return test(|order| order.is_eq()),
        NotEqual => return test(|order| order.is_ne()),
        Less => return test(|order| order.is_lt()),
        LessOrEqual => return test(|order| order.is_le()),
        Greater => return test(|order| order.is_gt()),
        GreaterOrEqual => return test(|order| order.is_ge()),
        Add if scalar.is_float() => return Some(from_real(scalar, x + y)),
        Subtract if scalar.is_float() => return Some(from_real(scalar, x - y)),
        Multiply if scalar.is_float() => return Some(from_real(scalar, x * y)),
        Divide if scalar.is_float() => return Some(from_real(scalar, x / y)),
        Add => a + b,
        Subtract => a - b,
        Multiply => a.wrapping_mul(b),
        Divide => a.checked_div(b)?,
        Remainder => a.checked_rem(b)?,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        ShiftLeft | ShiftRight if right >= u64::from(8 * scalar.bytes()) => return None,
        ShiftLeft => a << right,
        ShiftRight => a >> right,
    };
    Some(wrap(scalar, whole as u64))
}

/// The value as C would spell it, without a suffix.
pub fn text(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
        _ if scalar.is_float() => format!("{:?}", to_real(scalar, bits) as f32),
        _ if scalar.is_signed_integer() => (bits as i64).to_string(),
        _ => bits.to_string(),
    }
}

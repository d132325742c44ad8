//! Integer division, which GPUs do by multiplying.

use warpscope_model::Scalar;

use crate::ir::Binary::*;
use crate::ir::*;

pub fn divide(b: &mut Builder, kind: Binary, x: Value, y: Value) -> Value {
    let (ty, signed, remainder) = (b.ty(x), matches!(kind, Div | Rem), matches!(kind, Rem | RemUnsigned));
    let constant = b.function.bits(y).filter(|&bits| bits != 0);
    if let Some(bits) = constant {
        if kind == Rem && bits.is_power_of_two() && ty.sign_extend(bits) > 1 {
            let biased = toward_zero(b, x, bits.ilog2());
            let multiple = b.by(And, biased, bits.wrapping_neg() as i64);
            return b.binary(Sub, x, multiple);
        }
        let quotient = if signed { by_signed_constant(b, x, ty.sign_extend(bits)) } else { by_constant(b, x, bits) };
        if !remainder {
            return quotient;
        }
        let product = b.by(Mul, quotient, bits.wrapping_neg() as i64);
        return b.binary(Add, x, product);
    }
    if ty == Type::I32 {
        return by_variable(b, x, y, signed, remainder);
    }
    let either = b.binary(Or, x, y);
    let (high, zero) = (b.high(either), b.constant(Type::I32, 0));
    let long = b.compare(Comparison::NE, high, zero);
    let short = |b: &mut Builder| {
        let (x, y) = (b.low(x), b.low(y));
        let result = by_variable(b, x, y, false, remainder);
        b.extend(result, false)
    };
    b.rarely(long, |b| by_variable(b, x, y, signed, remainder), short)
}

/// By the method of Granlund and Montgomery.
fn by_constant(b: &mut Builder, x: Value, divisor: u64) -> Value {
    let (ty, floor) = (b.ty(x), divisor.ilog2());
    if divisor.is_power_of_two() {
        return b.by(ShrUnsigned, x, floor.into());
    }
    let (power, divisor) = (1u128 << (ty.bits() + floor), u128::from(divisor));
    let (factor, rest) = (power / divisor, power % divisor);
    let exact = divisor - rest < 1 << floor;
    let factor = if exact { factor + 1 } else { 2 * factor + 2 * rest / divisor + 1 };
    let factor = b.constant(ty, factor as u64);
    let mut quotient = high_product(b, x, factor, false);
    if !exact {
        // The factor has one bit more than a register.
        let difference = b.binary(Sub, x, quotient);
        let half = b.by(ShrUnsigned, difference, 1);
        quotient = b.binary(Add, half, quotient);
    }
    b.by(ShrUnsigned, quotient, floor.into())
}

fn by_signed_constant(b: &mut Builder, x: Value, divisor: i64) -> Value {
    let (ty, size) = (b.ty(x), divisor.unsigned_abs());
    let (bits, floor) = (i64::from(ty.bits()), size.ilog2());
    let quotient = if size == 1 {
        x
    } else if size.is_power_of_two() {
        let biased = toward_zero(b, x, floor);
        b.by(Shr, biased, floor.into())
    } else {
        let (power, size) = (1u128 << (ty.bits() + floor - 1), u128::from(size));
        let exact = size - power % size < 1 << floor;
        let factor = b.constant(ty, (if exact { power / size } else { 2 * power / size } + 1) as u64);
        let high = high_product(b, x, factor, true);
        let high = if exact { high } else { b.binary(Add, high, x) };
        let floored = b.by(Shr, high, i64::from(floor) - i64::from(exact));
        let negative = b.by(ShrUnsigned, floored, bits - 1);
        b.binary(Add, floored, negative)
    };
    if divisor < 0 { b.unary(Unary::Neg, quotient) } else { quotient }
}

/// Raises a negative number, so that dropping so many bits rounds it toward zero.
fn toward_zero(b: &mut Builder, x: Value, dropped: u32) -> Value {
    let bits = i64::from(b.ty(x).bits());
    let sign = if dropped == 1 { x } else { b.by(Shr, x, bits - 1) };
    let bias = b.by(ShrUnsigned, sign, bits - i64::from(dropped));
    b.binary(Add, x, bias)
}

/// Refines a float reciprocal that is a little too small, and corrects the quotient twice. Zero gives all ones.
fn by_variable(b: &mut Builder, x: Value, y: Value, signed: bool, remainder: bool) -> Value {
    let ty = b.ty(x);
    let (zero, ones) = (b.constant(ty, 0), b.constant(ty, u64::MAX));
    let negate_if = |b: &mut Builder, sign: Value, value: Value| {
        let (negative, negated) = (b.compare(Comparison::LT, sign, zero), b.unary(Unary::Neg, value));
        b.select(negative, negated, value)
    };
    let [dividend, divisor] = [x, y].map(|value| match (signed, ty) {
        (false, _) => value,
        (true, Type::I32) => b.unary(Unary::Abs, value),
        (true, _) => negate_if(b, value, value),
    });

    let whole = if ty == Type::I32 { Scalar::U32 } else { Scalar::U64 };
    let float = b.emit(Op::Convert { from: whole, to: Scalar::F32, rounding: Rounding::Up }, Type::F32, &[divisor]);
    let reciprocal = b.emit(Op::Approximate(Approximation::Reciprocal), Type::F32, &[float]);
    let bits = b.bitcast(reciprocal, Type::I32);
    let scaled = b.by(Add, bits, (i64::from(ty.bits()) << 23) - 2);
    let scaled = b.bitcast(scaled, Type::F32);
    let mut inverse = b.convert(scaled, Scalar::F32, whole);
    let negated = b.unary(Unary::Neg, divisor);
    for _ in 0..ty.bits() / 32 {
        let error = b.binary(Mul, negated, inverse);
        let correction = high_product(b, inverse, error, false);
        inverse = b.binary(Add, inverse, correction);
    }

    let mut quotient = high_product(b, inverse, dividend, false);
    let product = b.binary(Mul, quotient, divisor);
    let mut rest = b.binary(Sub, dividend, product);
    for _ in 0..2 {
        let short = b.compare(Comparison::GE.unsigned(), rest, divisor);
        let (less, more) = (b.binary(Sub, rest, divisor), b.by(Add, quotient, 1));
        (rest, quotient) = (b.select(short, less, rest), b.select(short, more, quotient));
    }
    let result = match (signed, remainder) {
        (false, true) => rest,
        (false, false) => quotient,
        (true, true) => negate_if(b, x, rest),
        (true, false) => {
            let signs = b.binary(Xor, x, y);
            negate_if(b, signs, quotient)
        }
    };
    let undefined = b.compare(Comparison::EQ, y, zero);
    b.select(undefined, ones, result)
}

/// The upper half of the whole product.
pub fn high_product(b: &mut Builder, x: Value, y: Value, signed: bool) -> Value {
    if b.ty(x) == Type::I32 {
        return b.binary(if signed { MulHigh } else { MulHighUnsigned }, x, y);
    }
    let [[x0, x1], [y0, y1]] = [x, y].map(|value| [b.low(value), b.high(value)]);
    let product_plus = |b: &mut Builder, x, y, carried| {
        let [x, y, carried] = [x, y, carried].map(|word| b.extend(word, false));
        let product = b.binary(Mul, x, y);
        b.binary(Add, product, carried)
    };
    let lowest = b.binary(MulHighUnsigned, x0, y0);
    let first = product_plus(b, x1, y0, lowest);
    let (first_low, first_high) = (b.low(first), b.high(first));
    let second = product_plus(b, x0, y1, first_low);
    let (top, carried) = (product_plus(b, x1, y1, first_high), b.by(ShrUnsigned, second, 32));
    let mut high = b.binary(Add, top, carried);
    for (factor, other) in [(x, y), (y, x)].into_iter().filter(|_| signed) {
        let sign = b.by(Shr, factor, 63);
        let excess = b.binary(And, sign, other);
        high = b.binary(Sub, high, excess);
    }
    high
}

//! Float division and square root: an estimate, refined by Newton's method, with a slow path for extreme exponents.

use warpscope_model::Scalar;

use crate::ir::Binary::*;
use crate::ir::*;

pub fn quotient(b: &mut Builder, x: Value, y: Value, fast_math: bool) -> Value {
    if b.ty(x) == Type::F64 {
        let fast = refined_quotient(b, x, y).1;
        let [small, extreme] = [x, fast].map(|value| {
            let bits = b.bitcast(value, Type::I64);
            let high = b.high(bits);
            let high = b.bitcast(high, Type::F32);
            let (size, least) = (b.unary(Unary::Abs, high), b.constant(Type::F32, 0x0360_0000));
            // As a float, the high word of a NaN or of a huge double is a NaN.
            b.compare(Comparison::GE.inverse(), size, least)
        });
        let hard = b.binary(Or, small, extreme);
        return b.rarely(hard, |b| scaled_quotient(b, x, y), |_| fast);
    }
    if fast_math {
        let inverse = reciprocal(b, y);
        return b.binary(Mul, x, inverse);
    }
    let inverse = reciprocal(b, y);
    let hard = b.emit(Op::HardDivision, Type::Bool, &[x, y]);
    let inverse = refine(b, y, inverse);
    let fast = corrected(b, x, y, inverse);
    let slow = |b: &mut Builder| {
        let [x, y] = [x, y].map(|float| b.convert(float, Scalar::F32, Scalar::F64));
        let quotient = special_quotient(b, x, y);
        b.convert(quotient, Scalar::F64, Scalar::F32)
    };
    b.rarely(hard, slow, |_| fast)
}

fn reciprocal(b: &mut Builder, value: Value) -> Value {
    match (b.ty(value), b.function.bits(value)) {
        (Type::F64, _) => b.emit(Op::Approximate(Approximation::Reciprocal64), Type::F64, &[value]),
        (ty, Some(bits)) => b.float(ty, (1.0 / f32::from_bits(bits as u32)).into()),
        (ty, None) => b.emit(Op::Approximate(Approximation::Reciprocal), ty, &[value]),
    }
}

fn fma(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    b.emit(Op::Fma(Rounding::Nearest), b.ty(x), &[x, y, z])
}

fn times(b: &mut Builder, x: Value, y: Value) -> Value {
    b.emit(Op::Rounded(Mul, Rounding::Nearest), b.ty(x), &[x, y])
}

fn scale(b: &mut Builder, x: Value, factor: f64) -> Value {
    let factor = b.float(b.ty(x), factor);
    times(b, x, factor)
}

/// `z - x * y`.
fn residue(b: &mut Builder, x: Value, y: Value, z: Value) -> Value {
    let negated = b.unary(Unary::Neg, x);
    fma(b, negated, y, z)
}

/// Doubles the good bits of a reciprocal.
fn refine(b: &mut Builder, y: Value, inverse: Value) -> Value {
    let one = b.float(b.ty(y), 1.0);
    let error = residue(b, y, inverse, one);
    fma(b, inverse, error, inverse)
}

fn corrected(b: &mut Builder, x: Value, y: Value, inverse: Value) -> Value {
    let rough = times(b, x, inverse);
    let rest = residue(b, y, rough, x);
    fma(b, inverse, rest, rough)
}

/// Of doubles: the first estimate of the reciprocal, and the quotient.
fn refined_quotient(b: &mut Builder, x: Value, y: Value) -> (Value, Value) {
    let (estimate, one) = (reciprocal(b, y), b.float(Type::F64, 1.0));
    let error = residue(b, y, estimate, one);
    let error = fma(b, error, error, error);
    let inverse = fma(b, estimate, error, estimate);
    let inverse = refine(b, y, inverse);
    (estimate, corrected(b, x, y, inverse))
}

/// Of doubles with moderate exponents, or zeros, infinities and NaNs, for which the estimate is already right.
fn special_quotient(b: &mut Builder, x: Value, y: Value) -> Value {
    let (estimate, quotient) = refined_quotient(b, x, y);
    let (rough, zero) = (times(b, x, estimate), b.float(Type::F64, 0.0));
    let ordinary = b.compare(Comparison { greater: true, ..Comparison::LT }, quotient, zero);
    b.select(ordinary, quotient, rough)
}

fn scaled_quotient(b: &mut Builder, x: Value, y: Value) -> Value {
    let [tiny, huge, up, down, one] =
        [-400, 400, 600, -600, 0].map(|power| b.float(Type::F64, libm::scalbn(1.0, power)));
    let factor = |b: &mut Builder, value, [if_tiny, if_huge]: [Value; 2]| {
        let size = b.unary(Unary::Abs, value);
        let (is_tiny, is_huge) = (b.compare(Comparison::LT, size, tiny), b.compare(Comparison::GT, size, huge));
        let factor = b.select(is_huge, if_huge, one);
        b.select(is_tiny, if_tiny, factor)
    };
    let [x_factor, y_factor] = [x, y].map(|value| factor(b, value, [up, down]));
    let (scaled_x, scaled_y) = (times(b, x, x_factor), times(b, y, y_factor));
    let quotient = special_quotient(b, scaled_x, scaled_y);
    let undo = factor(b, x, [down, up]);
    let half_undone = times(b, quotient, undo);
    let (undone, alike) = (times(b, half_undone, y_factor), b.compare(Comparison::EQ, x_factor, y_factor));
    b.select(alike, quotient, undone)
}

pub fn root(b: &mut Builder, x: Value, fast_math: bool) -> Value {
    let ty = b.ty(x);
    if fast_math && ty == Type::F32 {
        return b.emit(Op::Approximate(Approximation::Root), ty, &[x]);
    }
    // The short sequence serves from a little above the subnormals up to infinity.
    let (word, least, infinite) = if ty == Type::F32 {
        (b.bitcast(x, Type::I32), 0x0d00_0000, 0x7f80_0000)
    } else {
        let bits = b.bitcast(x, Type::I64);
        (b.high(bits), 0x0350_0000, 0x7ff0_0000)
    };
    let estimate = reciprocal_root(b, x);
    let (above, range) = (b.by(Sub, word, least), b.constant(Type::I32, (infinite - least) as u64));
    let hard = b.compare(Comparison::GE.unsigned(), above, range);
    let slow = |b: &mut Builder| {
        let power = if ty == Type::F32 { 32 } else { 64 };
        let scaled = scale(b, x, libm::scalbn(1.0, 2 * power));
        let estimate = reciprocal_root(b, scaled);
        let root = refined_root(b, scaled, estimate);
        let (root, twice) = (scale(b, root, libm::scalbn(1.0, -power)), scale(b, x, 2.0));
        let lowest = b.float(ty, f64::NEG_INFINITY);
        let (fixed, possible) = (b.compare(Comparison::EQ, x, twice), b.compare(Comparison::GT, x, lowest));
        let own_root = b.binary(And, fixed, possible);
        b.select(own_root, x, root)
    };
    b.rarely(hard, slow, |b| refined_root(b, x, estimate))
}

fn reciprocal_root(b: &mut Builder, x: Value) -> Value {
    let kind = if b.ty(x) == Type::F32 { Approximation::ReciprocalRoot } else { Approximation::ReciprocalRoot64 };
    b.emit(Op::Approximate(kind), b.ty(x), &[x])
}

fn refined_root(b: &mut Builder, x: Value, mut inverse: Value) -> Value {
    if b.ty(x) == Type::F64 {
        let [one, half, three_eighths] = [1.0, 0.5, 0.375].map(|value| b.float(Type::F64, value));
        let square = times(b, inverse, inverse);
        let error = residue(b, square, x, one);
        let (series, step) = (fma(b, error, three_eighths, half), times(b, inverse, error));
        inverse = fma(b, series, step, inverse);
    }
    let (rough, half_inverse) = (times(b, x, inverse), scale(b, inverse, 0.5));
    let rest = residue(b, rough, rough, x);
    fma(b, rest, half_inverse, rough)
}

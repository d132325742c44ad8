//! Float and double arithmetic, and the special functions.

use std::f64::consts::TAU;

use warpscope_isa::{Instruction, Modifier, Opcode};
use wide::i32x4;

use super::decode::{Choice, comparison, compute, compute_with};
use super::lanes::{Each, LANES, Lanes, Row, all_or_none, each_bit, from_fn, has_lane, mask_of, select, vectors};
use super::operation::Operation;
use super::rounding::{Rounding, fused, fused_moderate, is_moderate, two_sum};

/// Bits of a mode, above those of the rounding or the comparison.
const FLUSH: u32 = 1 << 4;
const SATURATE: u32 = 1 << 5;
const ONE: u32 = 1f32.to_bits();

pub fn choose(instruction: &Instruction) -> Option<Choice> {
    use Modifier::*;
    let bit = |modifier, bit| if instruction.has(modifier) { bit } else { 0 };
    let details = Rounding::of(instruction) as u32 | bit(FTZ, FLUSH) | bit(SAT, SATURATE);
    let scales: [(_, f32); 6] = [(M2, 2.0), (M4, 4.0), (M8, 8.0), (D2, 0.5), (D4, 0.25), (D8, 0.125)];
    let scale = scales.iter().find(|(modifier, _)| instruction.has(*modifier)).map_or(ONE, |(_, by)| by.to_bits());
    let mode = [details, scale];
    let plain = mode == [0, ONE];
    let compared = || comparison(instruction).map(|[bits, combination]| [bits | details & FLUSH, combination]);
    match instruction.opcode {
        Opcode::FADD if plain => compute(|op, lanes| op.map(lanes, |[a, b]| canonical(float(a) + float(b)))),
        Opcode::FMUL if plain => compute(|op, lanes| op.map(lanes, |[a, b]| canonical(float(a) * float(b)))),
        Opcode::FFMA if plain => compute(|op, lanes| {
            let [a, b, c] = from_fn(|position| op.source(lanes, position));
            lanes.write(op.result, multiply_add(a, b, c));
        }),
        Opcode::FADD => compute_with(mode, |op, lanes| modified(op, lanes, |a, b, _| [a, [ONE; LANES], b])),
        Opcode::FMUL => compute_with(mode, |op, lanes| modified(op, lanes, |a, b, _| [a, b, [1 << 31; LANES]])),
        Opcode::FFMA => compute_with(mode, |op, lanes| modified(op, lanes, |a, b, c| [a, b, c])),
        Opcode::FMNMX => compute_with(mode, |op, lanes| {
            let ([a, b], minimum) = (floats(op, lanes), lanes.flag(op.flags[0]));
            lanes.write(op.result, from_fn(|lane| canonical(extreme(a[lane], b[lane], has_lane(minimum, lane)))));
        }),
        Opcode::FSETP => compute_with(compared()?, |op, lanes| {
            let [a, b] = floats(op, lanes);
            op.set_predicates(lanes, compare(op.mode[0], &a, &b));
        }),
        Opcode::FSET if instruction.has(BF) => compute_with(compared()?, |op, lanes| {
            let [a, b] = floats(op, lanes);
            let outcome = op.combine(lanes, compare(op.mode[0], &a, &b));
            lanes.write(op.result, select(outcome, &[ONE; LANES], &[0; LANES]));
        }),
        Opcode::FCHK => compute(|op, lanes| {
            let (a, b) = (op.source(lanes, 0), op.source(lanes, 1));
            lanes.write_flag(op.result_flags[0], mask_of(|lane| division_is_hard(a[lane], b[lane])));
        }),
        Opcode::MUFU => special_function(instruction),

        Opcode::DADD => compute_with(mode, |op, lanes| map_doubles(op, lanes, |[a, b]| two_sum(a, b))),
        Opcode::DMUL if plain => compute(|op, lanes| map_doubles(op, lanes, |[a, b]| (a * b, 0.0))),
        Opcode::DFMA if plain && cfg!(target_family = "wasm") => compute(multiply_add_doubles),
        Opcode::DFMA if plain => compute(|op, lanes| map_doubles(op, lanes, |[a, b, c]| (libm::fma(a, b, c), 0.0))),
        Opcode::DMUL => {
            compute_with(mode, |op, lanes| map_doubles(op, lanes, |[a, b]| (a * b, libm::fma(a, b, -a * b))))
        }
        Opcode::DFMA => compute_with(mode, |op, lanes| {
            map_doubles(op, lanes, |[a, b, c]| {
                let (nearest, (sum, rest)) = (libm::fma(a, b, c), two_sum(a * b, c));
                (nearest, (sum - nearest) + (rest + libm::fma(a, b, -a * b)))
            });
        }),
        // These ask whether the first source is the minimum or the maximum, and then whether neither is a number.
        Opcode::DSETP if instruction.has(MIN) || instruction.has(MAX) => compute_with([bit(MIN, 1), 0], |op, lanes| {
            let [a, b] = doubles(op, lanes);
            let wins =
                |lane: usize| b[lane].is_nan() || if op.mode[0] == 1 { a[lane] < b[lane] } else { a[lane] > b[lane] };
            lanes.write_flag(op.result_flags[0], mask_of(wins));
            lanes.write_flag(op.result_flags[1], mask_of(|lane| a[lane].is_nan() && b[lane].is_nan()));
        }),
        Opcode::DSETP => compute_with(comparison(instruction)?, |op, lanes| {
            let [a, b] = doubles(op, lanes);
            op.set_predicates(lanes, compare(op.mode[0], &a, &b));
        }),
        _ => None,
    }
}

#[inline(always)]
fn float(bits: u32) -> f32 {
    f32::from_bits(bits)
}

/// Hosts disagree on the bits of a NaN; the GPU has one.
#[inline(always)]
pub fn canonical(value: f32) -> u32 {
    if value.is_nan() { 0x7fff_ffff } else { value.to_bits() }
}

#[inline(always)]
pub fn canonical_double(value: f64) -> u64 {
    if value.is_nan() { 0xfff8 << 48 } else { value.to_bits() }
}

#[inline(always)]
pub fn flushed(bits: u32) -> u32 {
    if bits & 0x7f80_0000 == 0 { bits & 1 << 31 } else { bits }
}

#[inline(always)]
fn floats(op: &Operation, lanes: &Lanes) -> [[f32; LANES]; 2] {
    let flush = op.mode[0] & FLUSH != 0;
    from_fn(
        #[inline(always)]
        |position| op.source(lanes, position).each(|bits| float(if flush { flushed(bits) } else { bits })),
    )
}

#[inline(always)]
fn doubles<const N: usize>(op: &Operation, lanes: &Lanes) -> [[f64; LANES]; N] {
    from_fn(
        #[inline(always)]
        |position| lanes.wide(op.sources[position]).each(f64::from_bits),
    )
}

/// A number beats a NaN, and -0 is less than 0.
#[inline(always)]
pub fn extreme(a: f32, b: f32, minimum: bool) -> f32 {
    if b.is_nan() || (!a.is_nan() && a.total_cmp(&b).is_lt() == minimum) { a } else { b }
}

/// `bits` has a bit each for less, equal, greater and unordered.
#[inline(always)]
pub fn compare<T: PartialOrd>(bits: u32, a: &[T; LANES], b: &[T; LANES]) -> u32 {
    let (at_most, at_least) = (mask_of(|lane| a[lane] <= b[lane]), mask_of(|lane| a[lane] >= b[lane]));
    let outcomes = [at_most & !at_least, at_most & at_least, at_least & !at_most, !(at_most | at_least)];
    (0..4).fold(0, |mask, bit| mask | outcomes[bit] & all_or_none(bits >> bit & 1 == 1))
}

/// A multiply-add with any modifiers, of what `terms` makes of the sources.
fn modified(op: &Operation, lanes: &mut Lanes, terms: fn(Row, Row, Row) -> [Row; 3]) {
    let [details, scale] = op.mode;
    let flush = |row: &Row| if details & FLUSH != 0 { row.each(flushed) } else { *row };
    let [a, b, c] = terms(flush(op.source(lanes, 0)), flush(op.source(lanes, 1)), flush(op.source(lanes, 2)));
    let a = if scale == ONE { a } else { a.each(|bits| (float(bits) * float(scale)).to_bits()) };
    let mut values = match Rounding::from_mode(details) {
        Rounding::Nearest => multiply_add(&a, &b, &c),
        rounding => from_fn(|lane| canonical(rounding.to_float(fused(float(a[lane]), float(b[lane]), float(c[lane]))))),
    };
    if details & SATURATE != 0 {
        values = values.each(|bits| if float(bits) > 0.0 { bits.min(ONE) } else { 0 });
    }
    lanes.write(op.result, flush(&values));
}

/// Summing in a double rounds twice, which matters only near a tie or below the normal range. Those are redone,
/// and so are NaNs.
#[inline(always)]
fn multiply_add(a: &Row, b: &Row, c: &Row) -> Row {
    let sums: [f64; LANES] =
        from_fn(|lane| f64::from(float(a[lane])) * f64::from(float(b[lane])) + f64::from(float(c[lane])));
    let (values, tails): (Row, Row) = (sums.each(|sum| (sum as f32).to_bits()), sums.each(|sum| sum.to_bits() as u32));
    let [least, infinite] = [f32::MIN_POSITIVE, f32::INFINITY].each(|bound| i32x4::splat(bound.to_bits() as i32));
    let mut doubtful = i32x4::ZERO;
    for (value, tail) in vectors(&values).into_iter().zip(vectors(&tails)) {
        let size = value & i32x4::splat(i32::MAX);
        let tiny = size.simd_gt(i32x4::ZERO) & !size.simd_gt(least);
        doubtful |= tiny | size.simd_gt(infinite) | (tail << 3i32).simd_eq(i32x4::splat(i32::MIN));
    }
    if doubtful.any() {
        from_fn(|lane| canonical(fused(float(a[lane]), float(b[lane]), float(c[lane])) as f32))
    } else {
        values
    }
}

/// Wasm has no instruction for this, and the library's `fma` is slow without one, so that is kept for extreme values.
fn multiply_add_doubles(op: &Operation, lanes: &mut Lanes) {
    let [a, b, c] = doubles(op, lanes);
    let mut values: [f64; LANES] = from_fn(|lane| fused_moderate(a[lane], b[lane], c[lane]));
    for lane in each_bit(lanes.mask & !mask_of(|lane| is_moderate(a[lane], b[lane], c[lane]))) {
        values[lane] = f64::from_bits(canonical_double(libm::fma(a[lane], b[lane], c[lane])));
    }
    lanes.write_wide(op.result, values.each(f64::to_bits));
}

/// Whether refining a reciprocal could overflow or lose bits to underflow, by the exponents.
#[inline(always)]
fn division_is_hard(dividend: u32, divisor: u32) -> bool {
    let exponent = |bits: u32| (bits >> 23 & 0xff) as i32 - 127;
    let (a, b) = (exponent(dividend), exponent(divisor));
    (a <= -103) | (a >= 128) | (b <= -126) | (b >= 125) | (a - b <= -125) | (a - b >= 127)
}

fn special_function(instruction: &Instruction) -> Option<Choice> {
    #[inline(always)]
    fn of_float(op: &Operation, lanes: &mut Lanes, function: impl Fn(f32) -> f32) {
        op.map(lanes, |[a]| flushed(canonical(function(float(flushed(a))))));
    }
    /// On the high word of a double.
    fn of_double(op: &Operation, lanes: &mut Lanes, function: impl Fn(f64) -> f64) {
        op.map(lanes, |[high]| (canonical_double(function(f64::from_bits(u64::from(high) << 32))) >> 32) as u32);
    }
    compute(match instruction.modifiers.0.as_slice() {
        [Modifier::RCP] => |op, lanes| of_float(op, lanes, |a| 1.0 / a),
        [Modifier::RSQ] => |op, lanes| of_float(op, lanes, |a| (1.0 / f64::from(a).sqrt()) as f32),
        [Modifier::SQRT] => |op, lanes| of_float(op, lanes, f32::sqrt),
        [Modifier::EX2] => |op, lanes| of_float(op, lanes, libm::exp2f),
        [Modifier::LG2] => |op, lanes| of_float(op, lanes, libm::log2f),
        [Modifier::TANH] => |op, lanes| of_float(op, lanes, libm::tanhf),
        // The argument is in turns.
        [Modifier::SIN] => |op, lanes| of_float(op, lanes, |a| libm::sin(f64::from(a) * TAU) as f32),
        [Modifier::COS] => |op, lanes| of_float(op, lanes, |a| libm::cos(f64::from(a) * TAU) as f32),
        [Modifier::RCP64H] => |op, lanes| of_double(op, lanes, |a| 1.0 / a),
        [Modifier::RSQ64H] => |op, lanes| of_double(op, lanes, |a| 1.0 / a.sqrt()),
        _ => return None,
    })
}

/// `apply` gives the nearest result, and by how much the exact one exceeds it.
#[inline(always)]
fn map_doubles<const N: usize>(op: &Operation, lanes: &mut Lanes, apply: impl Fn([f64; N]) -> (f64, f64)) {
    let sources: [_; N] = doubles(op, lanes);
    let of_lane = |lane: usize| apply(from_fn(|position| sources[position][lane]));
    let values = match Rounding::from_mode(op.mode[0]) {
        Rounding::Nearest => from_fn(|lane| of_lane(lane).0),
        rounding => from_fn(of_lane).each(|(nearest, excess)| rounding.to_double(nearest, excess)),
    };
    lanes.write_wide(op.result, values.each(canonical_double));
}

//! Arithmetic on pairs of halves.

use half::f16;
use warpscope_isa::{Instruction, Modifier, Opcode};

use super::decode::{Choice, comparison, compute, compute_with};
use super::float::{canonical, compare, extreme};
use super::lanes::{Each, Lanes, from_fn, has_lane};
use super::operation::Operation;
use super::rounding::{fused, sticky};

pub fn choose(instruction: &Instruction) -> Option<Choice> {
    let mode = [instruction.has(Modifier::SAT).into(), 0];
    match instruction.opcode {
        Opcode::HADD2 if instruction.has(Modifier::F32) => {
            compute(|op, lanes| op.map(lanes, |[a, b]| canonical(widen(a) + widen(b))))
        }
        Opcode::HADD2 => compute_with(mode, |op, lanes| map_pairs(op, lanes, |[a, b]| fused(a, 1.0, b))),
        Opcode::HMUL2 => compute_with(mode, |op, lanes| map_pairs(op, lanes, |[a, b]| (a * b).into())),
        Opcode::HFMA2 => compute_with(mode, |op, lanes| map_pairs(op, lanes, |[a, b, c]| fused(a, b, c))),
        Opcode::HMNMX2 => compute(|op, lanes| {
            let (a, b, minimum) = (op.source(lanes, 0), op.source(lanes, 1), lanes.flag(op.flags[0]));
            let pick =
                |lane| pair(|at| extreme(widen(a[lane] >> at), widen(b[lane] >> at), has_lane(minimum, lane)).into());
            lanes.write(op.result, from_fn(pick));
        }),
        Opcode::HSETP2 => compute_with(comparison(instruction)?, |op, lanes| {
            let outcomes = compare_pairs(op, lanes);
            lanes.write_flag(op.result_flags[0], outcomes[0]);
            lanes.write_flag(op.result_flags[1], outcomes[1]);
        }),
        Opcode::HSET2 if instruction.has(Modifier::BF) => compute_with(comparison(instruction)?, |op, lanes| {
            let outcomes = compare_pairs(op, lanes);
            lanes.write(op.result, from_fn(|lane| pair(|at| has_lane(outcomes[at as usize / 16], lane).into())));
        }),
        _ => None,
    }
}

fn compare_pairs(op: &Operation, lanes: &Lanes) -> [u32; 2] {
    [0, 16].each(|at| {
        let [a, b] = from_fn(|position| op.source(lanes, position).each(|word| widen(word >> at)));
        op.combine(lanes, compare(op.mode[0], &a, &b))
    })
}

/// The half in the low bits of a word.
#[inline(always)]
pub fn widen(word: u32) -> f32 {
    f16::from_bits(word as u16).to_f32_const()
}

/// The nearest half. It goes by way of a sticky float, because narrowing a double directly drops low bits unseen.
#[inline(always)]
pub fn narrow(value: f64) -> u32 {
    const FLOAT_TAIL: u64 = (1 << 29) - 1;
    let head = f64::from_bits(value.to_bits() & !FLOAT_TAIL);
    let odd = if sticky((head, value - head)) == head { 0 } else { 1 };
    to_half(if value.is_nan() { f32::NAN } else { f32::from_bits((head as f32).to_bits() | odd) })
}

#[inline(always)]
pub fn to_half(value: f32) -> u32 {
    if value.is_nan() { 0x7fff } else { f16::from_f32_const(value).to_bits().into() }
}

#[inline(always)]
fn pair(half_at: impl Fn(u32) -> f64) -> u32 {
    narrow(half_at(0)) | narrow(half_at(16)) << 16
}

#[inline(always)]
fn map_pairs<const N: usize>(op: &Operation, lanes: &mut Lanes, apply: impl Fn([f32; N]) -> f64) {
    let saturate = |value: f64| {
        if op.mode[0] == 0 {
            value
        } else if value > 0.0 {
            value.min(1.0)
        } else {
            0.0
        }
    };
    let of_words = |words: [u32; N]| pair(|at| saturate(apply(words.each(|word| widen(word >> at)))));
    if op.same_in_all_lanes == [true; 4] {
        // Compilers load constants this way, so it is worth doing once.
        let value = of_words(from_fn(|position| op.source(lanes, position)[0]));
        lanes.write(op.result, [value; _]);
    } else {
        op.map(lanes, of_words);
    }
}

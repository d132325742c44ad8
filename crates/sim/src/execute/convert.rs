//! Conversions between integers, halves, floats and doubles.

use warpscope_isa::{Instruction, Modifier, Opcode};

use super::decode::{Choice, compute, compute_with};
use super::float::{canonical, canonical_double, flushed};
use super::halves::{narrow, to_half, widen};
use super::lanes::{Each, Flag, Lanes, mask_of};
use super::operation::Operation;
use super::rounding::{Rounding, sticky};

const TYPES: [Modifier; 11] = {
    use Modifier::*;
    [U8, S8, U16, S16, U32, S32, U64, S64, F16, F32, F64]
};

/// Bits of a mode, above those of the rounding.
const TO_WHOLE: u32 = 1 << 2;
const FLUSH: u32 = 1 << 3;

/// Whether this begins an integer division: nothing else rounds a conversion up, to take its reciprocal.
pub fn divides(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::I2F && instruction.has(Modifier::RP)
}

pub fn choose(instruction: &Instruction) -> Option<Choice> {
    use Modifier::{F32, FTZ, PACK_AB, S32, U32};
    match instruction.opcode {
        Opcode::F2FP if instruction.has(PACK_AB) => {
            return compute(|op, lanes| op.map(lanes, |[high, low]| float_to_half(high) << 16 | float_to_half(low)));
        }
        Opcode::I2F | Opcode::I2FP | Opcode::F2I | Opcode::F2F | Opcode::FRND => {}
        _ => return None,
    }
    let (rounding, (to, from)) = (Rounding::of(instruction), instruction.conversion());
    let flush = if instruction.has(FTZ) { FLUSH } else { 0 };
    match (to, from, rounding) {
        (F32, S32, Rounding::Nearest) => compute(|op, lanes| op.map(lanes, |[a]| (a as i32 as f32).to_bits())),
        (F32, U32, Rounding::Nearest) => compute(|op, lanes| op.map(lanes, |[a]| (a as f32).to_bits())),
        (S32, F32, Rounding::TowardZero) => compute(|op, lanes| op.map(lanes, |[a]| f32::from_bits(a) as i32 as u32)),
        (U32, F32, Rounding::TowardZero) => compute(|op, lanes| op.map(lanes, |[a]| f32::from_bits(a) as u32)),
        _ => {
            let code = |kind| TYPES.iter().position(|&known| known == kind).map(|position| position as u32);
            let whole = if matches!(instruction.opcode, Opcode::F2I | Opcode::FRND) { TO_WHOLE } else { 0 };
            let mode = [rounding as u32 | whole | flush, code(to)? << 8 | code(from)?];
            compute_with(mode, if divides(instruction) { convert_divisor } else { convert })
        }
    }
}

fn float_to_half(bits: u32) -> u32 {
    to_half(f32::from_bits(bits))
}

/// It may take a wide divisor for zero that is not; the inspector has the last word.
fn convert_divisor(op: &Operation, lanes: &mut Lanes) {
    let zeros = mask_of(|lane| op.source(lanes, 0)[lane] == 0);
    lanes.predicates[usize::from(Flag::ZERO_DIVISOR)] |= zeros & lanes.active;
    convert(op, lanes);
}

fn convert(op: &Operation, lanes: &mut Lanes) {
    let [details, types] = op.mode;
    let (rounding, to, from) = (Rounding::from_mode(details), TYPES[types as usize >> 8], TYPES[types as usize & 0xff]);
    let values = lanes.wide(op.sources[0]).each(|bits| {
        let (value, excess) =
            read(from, if details & FLUSH != 0 && from == Modifier::F32 { flushed(bits as u32).into() } else { bits });
        write(to, if details & TO_WHOLE != 0 { rounding.to_whole(value) } else { value }, excess, rounding)
    });
    if to.bytes() == Some(8) {
        lanes.write_wide(op.result, values);
    } else {
        lanes.write(op.result, values.each(|value| value as u32));
    }
}

/// The nearest double, and by how much the exact value exceeds it.
#[inline(always)]
fn read(kind: Modifier, bits: u64) -> (f64, f64) {
    let long = |exact: i128| (exact as f64, (exact - exact as f64 as i128) as f64);
    let value = match kind {
        Modifier::U8 => (bits as u8).into(),
        Modifier::S8 => (bits as i8).into(),
        Modifier::U16 => (bits as u16).into(),
        Modifier::S16 => (bits as i16).into(),
        Modifier::U32 => (bits as u32).into(),
        Modifier::S32 => (bits as i32).into(),
        Modifier::U64 => return long(bits.into()),
        Modifier::S64 => return long((bits as i64).into()),
        Modifier::F16 => widen(bits as u32).into(),
        Modifier::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    (value, 0.0)
}

#[inline(always)]
fn write(kind: Modifier, value: f64, excess: f64, rounding: Rounding) -> u64 {
    match kind {
        Modifier::U8 => (value as u8).into(),
        Modifier::S8 => value as i8 as u64,
        Modifier::U16 => (value as u16).into(),
        Modifier::S16 => value as i16 as u64,
        Modifier::U32 => (value as u32).into(),
        Modifier::S32 => value as i32 as u64,
        Modifier::U64 => value as u64,
        Modifier::S64 => value as i64 as u64,
        Modifier::F16 => narrow(value).into(),
        Modifier::F32 => canonical(rounding.to_float(sticky((value, excess)))).into(),
        _ => canonical_double(rounding.to_double(value, excess)),
    }
}

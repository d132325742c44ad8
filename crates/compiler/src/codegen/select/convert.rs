//! Conversions.

use warpscope_gpu::Capability;
use warpscope_isa::Modifier::{self, *};
use warpscope_isa::{Opcode, Operand, Part};
use warpscope_model::Scalar;

use super::{RZ, Selector, Words, ZERO, float, minus, number, one};
use crate::ir::{Binary, Rounding, Value};

pub fn type_name(scalar: Scalar) -> Modifier {
    [U8, S8, U8, S16, U16, S32, U32, S64, U64, F16, F32, F64][scalar as usize]
}

impl Selector<'_> {
    /// Of those that the optimizer leaves.
    pub(super) fn conversion(&mut self, value: Value, from: Scalar, to: Scalar, rounding: Rounding) -> Words {
        let (words, nearest) = (self.words_of(value), rounding == Rounding::Nearest);
        let source = match from {
            Scalar::F32 | Scalar::F64 => self.float_source(value),
            _ => words[0],
        };
        let to_whole: &[_] = [&[][..], &[TRUNC], &[FLOOR], &[CEIL]][rounding as usize];
        // Listings leave out the usual types.
        let named = |scalar| Some(type_name(scalar)).filter(|name| ![S32, F32].contains(name));
        let flushing = if from == Scalar::F32 { self.flushing() } else { &[] };
        let (opcode, modifiers) = match (from, to) {
            (Scalar::I32, Scalar::I64) => return [source, self.shift(Binary::Shr, source, number(31))],
            (Scalar::U32, Scalar::I64) | (Scalar::I64, Scalar::I32) => return [source, ZERO],
            (Scalar::I32, Scalar::I8 | Scalar::I16) => {
                return one(self.op(
                    Opcode::PRMT,
                    &[],
                    &[source, number(if to == Scalar::I8 { 0x8880 } else { 0x9910 }), RZ],
                    &[],
                ));
            }
            (Scalar::F16, _) if self.capability >= Capability::PASCAL => {
                let half = Operand { part: Some(Part::H0_H0), ..self.in_register(source, 1) };
                return one(self.op(Opcode::HADD2, &[F32], &[minus(RZ), half], &[]));
            }
            (Scalar::F32, Scalar::F16) if self.capability >= Capability::AMPERE && nearest => {
                return one(self.op(Opcode::F2FP, &[F16, F32, PACK_AB], &[RZ, source], &[]));
            }
            (Scalar::I32 | Scalar::U32, Scalar::F32) if self.capability > Capability::AMPERE && nearest => {
                (Opcode::I2FP, vec![F32, type_name(from)])
            }
            _ if from == to => (Opcode::FRND, [named(to).as_slice(), flushing, to_whole].concat()),
            _ if !from.is_float() => {
                (Opcode::I2F, [named(to).as_slice(), named(from).as_slice(), float::rounding(rounding)].concat())
            }
            _ if !to.is_float() => {
                (Opcode::F2I, [flushing, named(to).as_slice(), named(from).as_slice(), to_whole].concat())
            }
            _ => (Opcode::F2F, [&[type_name(to), type_name(from)], float::rounding(rounding)].concat()),
        };
        let source = match from {
            Scalar::F64 => self.in_register(source, 2),
            Scalar::I64 | Scalar::U64 => self.group(&words).into(),
            Scalar::F16 => self.in_register(source, 1),
            _ => source,
        };
        if to.bytes() == 8 {
            self.wide_op(opcode, &modifiers, &[source])
        } else {
            one(self.op(opcode, &modifiers, &[source], &[]))
        }
    }
}

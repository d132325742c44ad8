//! Floats, doubles, halves and the special functions.

use std::f32::consts::TAU;

use warpscope_isa::Modifier::{self, *};
use warpscope_isa::{self as isa, Opcode, Operand, Part};

use super::fit::Operands;
use super::{PT, RZ, Selector, Words, ZERO, minus, one};
use crate::codegen::machine::not;
use crate::ir::{Approximation, Binary, Halves, Op, Rounding, Type, Unary, Value};

pub fn rounding(rounding: Rounding) -> &'static [Modifier] {
    [&[][..], &[Modifier::RZ], &[RM], &[RP]][rounding as usize]
}

impl Selector<'_> {
    pub(super) fn flushing(&self) -> &'static [Modifier] {
        if self.target.fast_math { &[FTZ] } else { &[] }
    }

    /// A source takes its sign and absolute value at no cost.
    pub(super) fn float_source(&mut self, mut value: Value) -> Operand {
        let (mut negated, mut absolute) = (false, false);
        while let (Op::Unary(kind @ (Unary::Neg | Unary::Abs)), false) = (self.function.op(value), self.target.debug) {
            negated ^= kind == Unary::Neg && !absolute;
            absolute |= kind == Unary::Abs;
            value = self.args(value)[0];
        }
        let words = self.words_of(value);
        let source = match words[0].value {
            _ if self.function.ty(value).is_wide() => self.pair(words),
            isa::Value::Integer(bits) => isa::Value::Float(f32::from_bits(bits as u32).into()).into(),
            _ => words[0],
        };
        Operand { negated, absolute, ..source }
    }

    /// `extra` are modifiers that a user has folded in.
    pub(super) fn float(&mut self, value: Value, extra: &[Modifier]) -> Words {
        let (op, args) = (self.function.op(value), self.args(value));
        let arithmetic = |value| {
            matches!(
                self.function.op(value),
                Op::Binary(Binary::Add | Binary::Sub | Binary::Mul) | Op::Rounded(..) | Op::Fma(_)
            )
        };
        match op {
            Op::Halves(kind) => return one(self.halves(kind, args)),
            Op::Approximate(kind) => return self.approximation(kind, args[0]),
            Op::Unary(Unary::Saturate) if arithmetic(args[0]) && self.folds(args[0]) => {
                return self.float(args[0], &[SAT]);
            }
            _ => {}
        }
        let mut sources: Operands = args.iter().map(|&arg| self.float_source(arg)).collect();
        let (kind, mode) = match op {
            Op::HardDivision => {
                let hard = self.new_predicate();
                self.op_into(&[hard], Opcode::FCHK, &[], &sources, &[]);
                return one(hard);
            }
            Op::Binary(kind @ (Binary::Min | Binary::Max)) => {
                return one(self.op(
                    Opcode::FMNMX,
                    self.flushing(),
                    &sources,
                    &[if kind == Binary::Min { PT } else { not(PT) }],
                ));
            }
            Op::Rounded(kind, mode) => (Some(kind), mode),
            Op::Fma(mode) => (None, mode),
            op => (op.binary().or(Some(Binary::Add)), Rounding::Nearest),
        };
        match op {
            Op::Unary(Unary::Neg) => sources[0] = minus(sources[0]),
            Op::Unary(Unary::Abs) => sources[0] = Operand { negated: false, absolute: true, ..sources[0] },
            _ if kind == Some(Binary::Sub) => sources[1] = minus(sources[1]),
            _ => {}
        }
        // Adding minus zero changes nothing.
        sources.extend((sources.len() == 1).then_some(minus(RZ)));
        let [single, double] = match kind {
            None => [Opcode::FFMA, Opcode::DFMA],
            Some(Binary::Mul) => [Opcode::FMUL, Opcode::DMUL],
            Some(_) => [Opcode::FADD, Opcode::DADD],
        };
        if self.function.ty(value) == Type::F64 {
            return self.wide_op(double, rounding(mode), &sources);
        }
        let extra = if op == Op::Unary(Unary::Saturate) { &[SAT] } else { extra };
        one(self.op(single, &[self.flushing(), rounding(mode), extra].concat(), &sources, &[]))
    }

    fn approximation(&mut self, kind: Approximation, value: Value) -> Words {
        let function = [RCP, RSQ, SQRT, EX2, LG2, SIN, COS, RCP64H, RSQ64H][kind as usize];
        if self.function.ty(value).is_wide() {
            let [_, high] = self.words_of(value);
            let estimate = self.op(Opcode::MUFU, &[function], &[high], &[]);
            return super::halves(self.group(&[ZERO, estimate]));
        }
        let mut source = self.float_source(value);
        if matches!(function, SIN | COS) {
            source =
                self.op(Opcode::FMUL, &[Modifier::RZ], &[source, isa::Value::Float((1.0 / TAU).into()).into()], &[]);
        } else if function == EX2 && self.is_old() {
            source = self.op(Opcode::RRO, &[EX2], &[source], &[]);
        }
        one(self.op(Opcode::MUFU, &[function], &[source], &[]))
    }

    fn halves(&mut self, kind: Halves, args: &[Value]) -> Operand {
        let mut source = |value: Value| {
            let (value, part) = match self.function.values[value].args[..] {
                [half, other, selectors] if self.function.op(value) == Op::Permute => {
                    match self.function.bits(selectors) {
                        Some(0x1010) => (half, Some(Part::H0_H0)),
                        Some(0x5410) if half == other => (half, Some(Part::H0_H0)),
                        _ => (value, None),
                    }
                }
                _ => (value, None),
            };
            let word = self.word(value);
            Operand { part, ..self.in_register(word, 1) }
        };
        let sources: Operands = args.iter().map(|&arg| source(arg)).collect();
        self.op([Opcode::HADD2, Opcode::HMUL2, Opcode::HFMA2][kind as usize], &[], &sources, &[])
    }
}

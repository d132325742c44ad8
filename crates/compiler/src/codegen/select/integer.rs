//! Arithmetic on 32-bit integers.

use warpscope_gpu::Capability;
use warpscope_isa::Modifier::*;
use warpscope_isa::{File, Modifier, Opcode, Operand, Part};

use super::{PT, RZ, Selector, ZERO, immediate, minus, number};
use crate::codegen::machine::not;
use crate::ir::Binary::*;
use crate::ir::{Binary, Op, Unary, Value};

/// The modifier that makes an operation unsigned.
pub fn sign(signed: bool) -> &'static [Modifier] {
    if signed { &[] } else { &[U32] }
}

/// The exponent of an immediate that is a power of two.
pub fn exponent(operand: Operand) -> Option<i64> {
    immediate(operand)
        .map(|value| value as u32)
        .filter(|value| value.is_power_of_two())
        .map(|value| value.ilog2().into())
}

impl Selector<'_> {
    pub(super) fn integer(&mut self, op: Op, args: &[Value]) -> Operand {
        if let Some(kind @ (Add | Sub)) = op.binary() {
            if let Some(bits) = self
                .function
                .unary(args[1], Unary::LeadingZeros)
                .filter(|_| kind == Sub && self.function.bits(args[0]) == Some(31))
            {
                let bits = self.word(bits);
                return self.op(Opcode::FLO, &[U32], &[bits], &[]);
            }
            return self.sum([(args[0], false), (args[1], kind == Sub)]);
        }
        let [a, b, c] = [0, 1, 2].map(|position| args.get(position).map_or(ZERO, |&arg| self.word(arg)));
        match (op, op.binary()) {
            (Op::Unary(Unary::Neg), _) => self.add(ZERO, minus(a)),
            (Op::Unary(Unary::Abs), _) => self.op(Opcode::IABS, &[], &[a], &[]),
            (Op::Unary(Unary::PopCount), _) => self.op(Opcode::POPC, &[], &[a], &[]),
            (Op::Unary(Unary::LeadingZeros), _) => {
                let highest = self.op(Opcode::FLO, &[U32], &[a], &[]);
                self.add(minus(highest), number(31))
            }
            (Op::Unary(_), _) => self.op(Opcode::BREV, &[], &[a], &[]),
            (Op::Permute, _) => {
                // The top bit of a selector would spread the byte's sign.
                let selectors = immediate(c)
                    .map_or_else(|| self.bits(And, c, number(0x7777)), |bits| number((bits & 0x7777).into()));
                self.op(Opcode::PRMT, &[], &[a, selectors, b], &[])
            }
            (Op::Funnel { left }, _) => {
                self.op(Opcode::SHF, if left { &[L, W, U32, HI] } else { &[R, W, U32] }, &[a, c, b], &[])
            }
            (_, Some(Mul)) => self.multiply_add(a, b, ZERO),
            (_, Some(kind @ (MulHigh | MulHighUnsigned))) => self.high_product(a, b, kind == MulHigh),
            (_, Some(kind @ (Shl | Shr | ShrUnsigned))) => self.shift(kind, a, b),
            (_, kind) => self.extreme(kind.unwrap_or(Min), [args[0], args[1]]),
        }
    }

    fn extreme(&mut self, kind: Binary, args: [Value; 2]) -> Operand {
        let (modifiers, which) =
            (sign(matches!(kind, Min | Max)), [if matches!(kind, Min | MinUnsigned) { PT } else { not(PT) }]);
        let is_hopper = self.capability >= Capability::HOPPER;
        for [sum, other] in [args, [args[1], args[0]]] {
            if let Some([a, b]) = self.function.binary(sum, Add).filter(|_| is_hopper && self.folds(sum)) {
                let sources = [a, b, other].map(|arg| self.word(arg));
                return self.op(Opcode::VIADDMNMX, modifiers, &sources, &which);
            }
        }
        let sources = args.map(|arg| self.word(arg));
        self.op(if is_hopper { Opcode::VIMNMX } else { Opcode::IMNMX }, modifiers, &sources, &which)
    }

    /// Each term with whether it is subtracted.
    fn sum(&mut self, terms: [(Value, bool); 2]) -> Operand {
        let function = self.function;
        let either_way = [terms, [terms[1], terms[0]]];
        for [(inner, subtracted), other] in either_way {
            let Some([a, b]) = function.binary(inner, Mul) else { continue };
            // A product of a constant costs no more with the sum than the sum alone, so it is worth doing again.
            let scales = !self.target.debug
                && function.bits(b).is_some()
                && self.homes[inner] == self.block
                && self.has_multiplier();
            if self.folds(inner) || (scales && self.file_of(inner) == self.file) {
                let (a, b, c) = (self.word(a), self.word(b), self.term(other));
                let b = match (subtracted, immediate(b)) {
                    (false, _) => b,
                    (true, Some(factor)) => number(factor.wrapping_neg().into()),
                    (true, None) => self.add(ZERO, minus(b)),
                };
                return self.multiply_add(a, b, c);
            }
        }
        for [(inner, subtracted), other] in either_way {
            if self.capability < Capability::MAXWELL || !self.folds(inner) || self.file_of(inner) != self.file {
                continue;
            }
            let shifted = |kind| {
                function.with_constant(inner, kind).filter(|&(_, by)| (1..32).contains(&by) && !subtracted && !other.1)
            };
            if let Some((value, by)) = shifted(ShrUnsigned).or(shifted(Shr).filter(|_| !self.is_old())) {
                let (value, other, by) = (self.word(value), self.term(other), [number(32 - by)]);
                return match function.op(inner).binary() {
                    Some(Shr) => self.op(Opcode::LEA, &[HI, SX32], &[value, other], &by),
                    _ => self.op(Opcode::LEA, &[HI], &[value, other, RZ], &by),
                };
            }
            if let Some(kind @ (Add | Sub)) = function.op(inner).binary() {
                let args = self.args(inner);
                let sources =
                    [(args[0], subtracted), (args[1], subtracted != (kind == Sub)), other].map(|term| self.term(term));
                if sources.iter().filter(|&&source| !self.is_own(source)).count() < 2
                    && sources.iter().any(|source| !source.negated)
                {
                    return self.op(Opcode::IADD3, &[], &sources, &[]);
                }
            }
        }
        let [a, b] = terms.map(|term| self.term(term));
        self.add(a, b)
    }

    fn term(&mut self, (value, subtracted): (Value, bool)) -> Operand {
        let (value, subtracted) = match self.function.unary(value, Unary::Neg).filter(|_| self.folds(value)) {
            Some(opposite) => (opposite, !subtracted),
            None => (value, subtracted),
        };
        Operand { negated: subtracted, ..self.word(value) }
    }

    pub(super) fn add(&mut self, a: Operand, b: Operand) -> Operand {
        match (immediate(a), immediate(b)) {
            (Some(a), Some(b)) => number(a.wrapping_add(b).into()),
            (_, Some(0)) if !a.negated && self.file == File::General => a,
            _ if self.is_old() => self.op(Opcode::IADD, &[], &[a, b], &[]),
            _ => self.op(Opcode::IADD3, &[], &[a, b, RZ], &[]),
        }
    }

    /// Maxwell and Pascal multiply 16 bits at a time.
    fn has_multiplier(&self) -> bool {
        !(Capability::MAXWELL..Capability::VOLTA).contains(&self.capability)
    }

    pub(super) fn multiply_add(&mut self, a: Operand, b: Operand, c: Operand) -> Operand {
        match exponent(b) {
            _ if (immediate(a) == Some(0) || immediate(b) == Some(0)) && self.file == File::General => {
                self.add(c, ZERO)
            }
            Some(0) => self.add(a, c),
            Some(by) if c == ZERO => self.shift(Shl, a, number(by)),
            Some(by) => self.op(if self.is_old() { Opcode::ISCADD } else { Opcode::LEA }, &[], &[a, c], &[number(by)]),
            None if self.has_multiplier() => self.op(Opcode::IMAD, &[], &[a, b, c], &[]),
            None => {
                let [a, b] = if self.is_own(a) { [a, b] } else { [b, a] };
                let (a, c) = (self.in_register(a, 1), self.add(c, ZERO));
                if immediate(b).is_some_and(|factor| u16::try_from(factor).is_ok()) {
                    let low = self.op(Opcode::XMAD, &[], &[a, b, c], &[]);
                    return self.op(Opcode::XMAD, &[PSL], &[upper(a), b, low], &[]);
                }
                let b = if immediate(b).is_some() { self.in_register(b, 1) } else { b };
                let (low, cross) = (
                    self.op(Opcode::XMAD, &[], &[a, b, c], &[]),
                    self.op(Opcode::XMAD, &[MRG], &[a, upper(b), RZ], &[]),
                );
                self.op(Opcode::XMAD, &[PSL, CBCC], &[upper(a), upper(cross), low], &[])
            }
        }
    }

    pub(super) fn high_product(&mut self, a: Operand, b: Operand, signed: bool) -> Operand {
        if self.has_multiplier() {
            return self.op(Opcode::IMAD, &[&[HI], sign(signed)].concat(), &[a, b, RZ], &[]);
        }
        let [a, b] = [a, b].map(|factor| self.in_register(factor, 1));
        let lowest = self.op(Opcode::XMAD, &[], &[a, b, RZ], &[]);
        let first = self.op(Opcode::XMAD, &[CHI], &[upper(a), b, lowest], &[]);
        let second = self.op(Opcode::XMAD, &[CLO], &[a, upper(b), first], &[]);
        let top = self.op(Opcode::XMAD, &[CHI], &[upper(a), upper(b), first], &[]);
        let mut high = self.op(Opcode::LEA, &[HI], &[second, top, RZ], &[number(16)]);
        for (factor, other) in [(a, b), (b, a)].into_iter().filter(|_| signed) {
            let negative = self.shift(Shr, factor, number(31));
            let excess = self.bits(And, negative, other);
            high = self.add(high, minus(excess));
        }
        high
    }

    pub(super) fn shift(&mut self, kind: Binary, value: Operand, by: Operand) -> Operand {
        match kind {
            _ if (value == ZERO || by == ZERO) && self.file == File::General => value,
            Shl if self.is_old() => self.op(Opcode::SHL, &[], &[value, by], &[]),
            Shl => self.op(Opcode::SHF, &[L, U32], &[value, by, RZ], &[]),
            _ if self.is_old() => self.op(Opcode::SHR, sign(kind == Shr), &[value, by], &[]),
            _ => self.op(Opcode::SHF, &[R, if kind == Shr { S32 } else { U32 }, HI], &[RZ, by, value], &[]),
        }
    }
}

fn upper(operand: Operand) -> Operand {
    Operand { part: Some(Part::H1), ..operand }
}

//! Arithmetic on 64-bit integers, which is mostly addresses.

use warpscope_isa::Modifier::*;
use warpscope_isa::{Opcode, Operand, Part};

use super::integer::{exponent, sign};
use super::{PT, RZ, Selector, Words, ZERO, immediate, minus, number};
use crate::codegen::machine::not;
use crate::ir::Binary::*;
use crate::ir::{Binary, Op, Value};

impl Selector<'_> {
    pub(super) fn wide(&mut self, op: Op, args: &[Value]) -> Words {
        match op.binary() {
            Some(Add) => self.wide_sum([args[0], args[1]]),
            Some(Mul) => self.wide_product([args[0], args[1]], [ZERO; 2]),
            Some(kind @ (Shl | Shr | ShrUnsigned)) => {
                let (value, by) = (self.words_of(args[0]), self.word(args[1]));
                self.wide_shift(kind, value, by)
            }
            // A difference, or a negation.
            kind => {
                let from = if kind.is_some() { self.words_of(args[0]) } else { [ZERO; 2] };
                let [low, high] = self.words_of(args[args.len() - 1]);
                self.wide_add(from, [minus(low), not(high)])
            }
        }
    }

    fn wide_sum(&mut self, terms: [Value; 2]) -> Words {
        let function = self.function;
        let either_way = [terms, [terms[1], terms[0]]];
        let (optimizes, is_old) = (!self.target.debug, self.is_old());
        for [inner, other] in either_way.into_iter().filter(|_| optimizes) {
            if let Some(factors) = function.binary(inner, Mul) {
                // One instruction does the product of two words and the sum, where the sum alone takes two.
                let is_short = !self.is_old() && self.narrow_factors(factors).is_some();
                if self.folds(inner) || is_short {
                    let addend = self.words_of(other);
                    return self.wide_product(factors, addend);
                }
            }
        }
        for [inner, other] in either_way.into_iter().filter(|_| optimizes && !is_old) {
            if let Some((value, by @ 1..32)) = function.with_constant(inner, ShrUnsigned).filter(|_| self.folds(inner))
            {
                let ([_, top], [shifted, _], [low, high]) =
                    (self.words_of(value), self.words_of(inner), self.words_of(other));
                let (low, carry) = self.carrying(Opcode::IADD3, &[shifted, low, RZ], &[]);
                return [low, self.op(Opcode::LEA, &[HI, X], &[top, high, RZ], &[number(32 - by), carry])];
            }
            if let Some((narrow, true)) = function.extended(inner) {
                let (narrow, [low, high]) = (self.word(narrow), self.words_of(other));
                let (low, carry) = self.carrying(Opcode::IADD3, &[narrow, low, RZ], &[]);
                return [low, self.op(Opcode::LEA, &[HI, X, SX32], &[narrow, high], &[number(1), carry])];
            }
        }
        let [a, b] = terms.map(|term| self.words_of(term));
        self.wide_add(a, b)
    }

    /// A result, and the predicate that holds its carry. Before Volta, a flag does.
    fn carrying(&mut self, opcode: Opcode, sources: &[Operand], details: &[Operand]) -> (Operand, Operand) {
        let (result, carry) = (self.new_word(), self.new_predicate());
        let results = if self.is_old() { &[Operand { part: Some(Part::CC), ..result }][..] } else { &[result, carry] };
        self.op_into(results, opcode, &[], sources, details);
        (result, carry)
    }

    fn wide_add(&mut self, a: Words, b: Words) -> Words {
        if b[0] == ZERO {
            return [a[0], self.add(a[1], b[1])];
        }
        if self.is_old() {
            let (low, _) = self.carrying(Opcode::IADD, &[a[0], b[0]], &[]);
            return [low, self.op(Opcode::IADD, &[X], &[a[1], b[1]], &[])];
        }
        let (low, carry) = self.carrying(Opcode::IADD3, &[a[0], b[0], RZ], &[]);
        let [first, second] = if b[1] == ZERO { [b[1], a[1]] } else { [a[1], b[1]] };
        [low, self.op(Opcode::IADD3, &[X], &[first, second, RZ], &[carry, not(PT)])]
    }

    /// Two factors as the words that they were extended from, and whether by their signs.
    fn narrow_factors(&self, [a, b]: [Value; 2]) -> Option<([Value; 2], bool)> {
        let (a, signed) = self.function.extended(a).filter(|_| !self.target.debug)?;
        let b = match self.function.bits(b) {
            Some(bits) if signed => i32::try_from(bits as i64).ok().map(|_| b),
            Some(bits) => u32::try_from(bits).ok().map(|_| b),
            None => self.function.extended(b).filter(|&(_, also)| also == signed).map(|(b, _)| b),
        };
        Some(([a, b?], signed))
    }

    fn wide_product(&mut self, factors: [Value; 2], addend: Words) -> Words {
        if let Some((narrow, signed)) = self.narrow_factors(factors) {
            let [a, b] = narrow.map(|factor| self.word(factor));
            return self.long_multiply_add(a, b, signed, addend);
        }
        let [a, b] = factors.map(|factor| self.words_of(factor));
        match exponent(b[0]).filter(|&by| by > 0 && b[1] == ZERO) {
            Some(by) if self.is_old() || addend == [ZERO; 2] => {
                let shifted = self.wide_shift(Shl, a, number(by));
                self.wide_add(shifted, addend)
            }
            Some(by) => {
                let (low, carry) = self.carrying(Opcode::LEA, &[a[0], addend[0]], &[number(by)]);
                [low, self.op(Opcode::LEA, &[HI, X], &[a[0], addend[1], a[1]], &[number(by), carry])]
            }
            None => {
                let [low, high] = self.long_multiply_add(a[0], b[0], false, addend);
                let cross = self.multiply_add(a[1], b[0], ZERO);
                let cross = self.multiply_add(a[0], b[1], cross);
                [low, self.add(high, cross)]
            }
        }
    }

    fn long_multiply_add(&mut self, a: Operand, b: Operand, signed: bool, addend: Words) -> Words {
        if !self.is_old() {
            let addend = if addend.iter().all(|&word| immediate(word).is_some()) {
                self.group(&addend).into()
            } else {
                self.pair(addend)
            };
            return self.wide_op(Opcode::IMAD, &[&[WIDE], sign(signed)].concat(), &[a, b, addend]);
        }
        let Some(by @ 1..31) = exponent(b) else {
            let product = [self.multiply_add(a, b, ZERO), self.high_product(a, b, signed)];
            return self.wide_add(product, addend);
        };
        let spilled = self.shift(if signed { Shr } else { ShrUnsigned }, a, number(32 - by));
        let (low, _) = self.carrying(Opcode::ISCADD, &[a, addend[0]], &[number(by)]);
        [low, self.op(Opcode::IADD, &[X], &[spilled, addend[1]], &[])]
    }

    fn wide_shift(&mut self, kind: Binary, [low, high]: Words, by: Operand) -> Words {
        match (kind, immediate(by).filter(|by| (32..64).contains(by)).map(|by| number(i64::from(by) - 32))) {
            (Shl, Some(rest)) => [ZERO, self.shift(kind, low, rest)],
            (Shr, Some(rest)) => [self.shift(kind, high, rest), self.shift(kind, high, number(31))],
            (_, Some(rest)) => [self.shift(kind, high, rest), ZERO],
            (Shl, None) => {
                let high = self.op(Opcode::SHF, &[L, U64, HI], &[low, by, high], &[]);
                [self.shift(kind, low, by), high]
            }
            _ => [
                self.op(Opcode::SHF, &[R, if kind == Shr { S64 } else { U64 }], &[low, by, high], &[]),
                self.shift(kind, high, by),
            ],
        }
    }
}

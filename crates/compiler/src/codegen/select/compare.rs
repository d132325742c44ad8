//! Comparisons, and logic on their outcomes.

use warpscope_isa::Modifier::{self, *};
use warpscope_isa::{Opcode, Operand};

use super::integer::sign;
use super::logic::{SOURCES, apply, modifier};
use super::{PT, Selector, Words, ZERO, number};
use crate::codegen::machine::{Effect, not};
use crate::ir::{Binary, Comparison, Op, Type, Unary, Value};

/// A predicate that an outcome is combined with, and how.
type Joined = (Binary, Operand);

const ALONE: Joined = (Binary::And, PT);

fn name(Comparison { less, equal, greater, unordered, .. }: Comparison, float: bool) -> Modifier {
    let names = [F, LT, EQ, LE, GT, NE, GE, if float { NUM } else { T }, NAN, LTU, EQU, LEU, GTU, NEU, GEU, T];
    names[[less, equal, greater, unordered && float].iter().rev().fold(0, |bits, &bit| bits << 1 | usize::from(bit))]
}

impl Selector<'_> {
    pub(super) fn condition(&mut self, op: Op, args: &[Value]) -> Operand {
        let Some(kind) = op.binary() else { return not(self.word(args[0])) };
        let test = |inner: Value| self.function.unary(inner, Unary::Not).unwrap_or(inner);
        // Comparing words again costs no more than combining, and holds no predicate meanwhile.
        let repeats = |test: Value| {
            let near = self.nest.depth(self.homes[test]) == self.nest.depth(self.block);
            !self.target.debug && near && self.function.ty(self.args(test)[0]) == Type::I32
        };
        let orders = [[args[1], args[0]], [args[0], args[1]]]
            .into_iter()
            .filter(|&[inner, _]| matches!(self.function.op(test(inner)), Op::Compare(_)));
        let only = orders.clone().find(|&[inner, _]| self.folds(inner) && self.folds(test(inner)));
        if let Some([inner, other]) = only.or_else(|| orders.clone().find(|&[inner, _]| repeats(test(inner)))) {
            let (test, other) = (test(inner), self.word(other));
            return self.comparison(test, test != inner, Some((kind, other)));
        }
        let [a, b] = [args[0], args[1]].map(|arg| self.word(arg));
        self.combine(kind, a, b)
    }

    pub(super) fn combine(&mut self, kind: Binary, a: Operand, b: Operand) -> Operand {
        let result = self.new_predicate();
        if self.is_old() {
            self.emit(Opcode::PSETP, &[modifier(kind), AND], &[result, PT, a, b, PT], Effect::None);
        } else {
            let [(a, first), (b, second)] = [(a, SOURCES[0]), (b, SOURCES[1])]
                .map(|(source, table)| if source.inverted { (not(source), !table) } else { (source, table) });
            let table = number((apply(kind, first, second) & SOURCES[2]).into());
            self.emit(Opcode::PLOP3, &[LUT], &[result, PT, a, b, PT, table, ZERO], Effect::None);
        }
        result
    }

    pub(super) fn is_nonzero(&mut self, word: Operand) -> Operand {
        self.test(Opcode::ISETP, Comparison::NE, [word, ZERO], ALONE, None)
    }

    pub(super) fn comparison(&mut self, value: Value, negated: bool, joined: Option<Joined>) -> Operand {
        let (Op::Compare(comparison), &[a, b]) = (self.function.op(value), self.args(value)) else { return PT };
        let (comparison, ty) = (if negated { comparison.inverse() } else { comparison }, self.function.ty(a));
        let masks = matches!(self.function.op(a), Op::Binary(Binary::And))
            && self.function.bits(b) == Some(0)
            && comparison.less == comparison.greater;
        match ty {
            Type::F32 | Type::F64 => {
                let sources = [a, b].map(|arg| self.float_source(arg));
                self.test(
                    if ty == Type::F32 { Opcode::FSETP } else { Opcode::DSETP },
                    comparison,
                    sources,
                    joined.unwrap_or(ALONE),
                    None,
                )
            }
            Type::I32 if masks && joined.is_none() && self.folds(a) && !self.is_old() => {
                let ((inputs, table), flag) = (self.truth_table(a), self.new_predicate());
                let sources = [0, 1, 2].map(|position| inputs.get(position).map_or(ZERO, |&input| self.word(input)));
                self.lookup(sources, table, Some(flag));
                if comparison.equal { not(flag) } else { flag }
            }
            Type::I64 => {
                let [a, b] = [a, b].map(|arg| self.words_of(arg));
                self.wide_test(comparison, a, b, joined)
            }
            _ => {
                let sources = [a, b].map(|arg| match (self.word(arg), ty) {
                    (truth, Type::Bool) => self.op(Opcode::SEL, &[], &[ZERO, number(1)], &[not(truth)]),
                    (word, _) => word,
                });
                self.test(Opcode::ISETP, comparison, sources, joined.unwrap_or(ALONE), None)
            }
        }
    }

    fn wide_test(&mut self, comparison: Comparison, a: Words, b: Words, joined: Option<Joined>) -> Operand {
        let (low, high) = (self.test(Opcode::ISETP, comparison.unsigned(), [a[0], b[0]], ALONE, None), [a[1], b[1]]);
        if !self.is_old() {
            return self.test(Opcode::ISETP, comparison, high, joined.unwrap_or(ALONE), Some(low));
        }
        let tied = if comparison.less && comparison.greater {
            low
        } else {
            self.test(Opcode::ISETP, Comparison::EQ, high, (Binary::And, low), None)
        };
        let strict = Comparison { equal: false, ..comparison };
        let outcome = if strict.less || strict.greater {
            self.test(Opcode::ISETP, strict, high, (Binary::Or, tied), None)
        } else {
            tied
        };
        joined.map_or(outcome, |(kind, other)| self.combine(kind, outcome, other))
    }

    /// `on_tie` is the outcome for the low words.
    fn test(
        &mut self,
        opcode: Opcode,
        comparison: Comparison,
        [a, b]: [Operand; 2],
        (kind, other): Joined,
        on_tie: Option<Operand>,
    ) -> Operand {
        let is_number = matches!(a.value, warpscope_isa::Value::Integer(_) | warpscope_isa::Value::Float(_));
        let is_uniform = a.register().is_some() && b.register().is_none();
        let swaps = !self.is_own(a) && (self.is_own(b) || is_number || (is_uniform && super::immediate(b).is_none()));
        let (comparison, sources) = if swaps { (comparison.swapped(), [b, a]) } else { (comparison, [a, b]) };
        let float = opcode != Opcode::ISETP;
        let kinds = if opcode == Opcode::FSETP { self.flushing() } else { sign(float || !comparison.unsigned) };
        let modifiers = [&[name(comparison, float)], kinds, &[modifier(kind)], on_tie.map(|_| EX).as_slice()].concat();
        let result = self.new_predicate();
        self.op_into(&[result, PT], opcode, &modifiers, &sources, &[&[other], on_tie.as_slice()].concat());
        result
    }
}

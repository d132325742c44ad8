//! Identities, and the one form that each expression is given.
//!
//! A constant is the second argument. Shifts left by constants are products, and differences from constants are sums.
//! Integers are compared by `<` and `==` alone, under a `Not` where need be.

use warpscope_model::Scalar;

use super::simplify::Simplifier;
use crate::ir::Binary::*;
use crate::ir::*;

/// The offsets from a counter that unrolling makes are below this.
const NEAR: u64 = 4096;

impl Simplifier<'_> {
    pub(super) fn apply_rules(&mut self, op: Op, ty: Type, args: &mut [Value]) -> Option<Value> {
        let f = &*self.function;
        match (op, &args[..]) {
            (Op::Binary(kind) | Op::NoWrap(kind), &[a, b]) => {
                let commutes = matches!(kind, Add | Mul | And | Or | Xor | Min | Max | MinUnsigned | MaxUnsigned);
                // The order of a float sum decides which product is fused.
                let rank = |value: Value| (f.bits(value).is_some(), if ty.is_float() { 0 } else { value.0 });
                if commutes && rank(a) > rank(b) {
                    args.swap(0, 1);
                }
                match f.bits(args[1]) {
                    Some(bits) if ty.is_float() => self.float_by_constant(kind, ty, args[0], bits),
                    Some(bits) => self.by_constant(op, kind, ty, args[0], f.ty(args[1]).sign_extend(bits)),
                    None if ty.is_float() => None,
                    None => self
                        .offset_last(op, ty, [args[0], args[1]])
                        .or_else(|| self.of_variables(kind, ty, args[0], args[1])),
                }
            }
            (Op::Unary(kind @ (Unary::Neg | Unary::Not)), &[a]) => f.unary(a, kind),
            (Op::Compare(comparison), &[a, b]) if !f.ty(a).is_float() => self.comparison(comparison, a, b),
            (Op::Select, &[condition, taken, other]) => self.selection(ty, condition, taken, other),
            (Op::Bitcast, &[a]) if f.ty(a) == ty => Some(a),
            (Op::Bitcast, &[a]) if f.op(a) == Op::Bitcast => Some(f.values[a].args[0]),
            (Op::Convert { from, to, .. }, &[a]) => self.conversion(from, to, a),
            (Op::Store(access), &[_, value]) if access.scalar.bytes() < 4 => {
                let kept = (1 << (8 * access.scalar.bytes())) - 1;
                args[1] = f.with_constant(value, And).filter(|(_, mask)| mask & kept == kept).map_or(value, |(x, _)| x);
                None
            }
            _ => None,
        }
    }

    fn by(&mut self, op: Op, value: Value, constant: i64) -> Value {
        let ty = self.function.ty(value);
        let shifts = matches!(op.binary(), Some(Shl | Shr | ShrUnsigned));
        let constant = self.function.constant(if shifts { Type::I32 } else { ty }, constant as u64);
        self.make(op, ty, &[value, constant])
    }

    fn not(&mut self, value: Value) -> Value {
        self.make(Op::Unary(Unary::Not), self.function.ty(value), &[value])
    }

    fn by_constant(&mut self, op: Op, kind: Binary, ty: Type, x: Value, c: i64) -> Option<Value> {
        let f = &*self.function;
        let (unsigned, bits) = (c as u64 & ty.ones(), i64::from(ty.bits()));
        // An operation keeps its promise not to overflow only if its new constant is exact.
        let keeping = |kind, promised: bool, exact: Option<i64>| {
            let fits = exact.is_some_and(|exact| ty.sign_extend(exact as u64) == exact);
            if promised && fits && matches!(op, Op::NoWrap(_)) { Op::NoWrap(kind) } else { Op::Binary(kind) }
        };
        let inner = f.with_constant(x, kind);
        let promised = matches!(f.op(x), Op::NoWrap(_));
        Some(match (kind, c, inner) {
            (Add | Sub | Or | Xor | Shl | Shr | ShrUnsigned, 0, _) | (Mul | Div | DivUnsigned, 1, _) | (And, -1, _) => {
                x
            }
            (Mul | And, 0, _) | (Rem | RemUnsigned, 1, _) => self.function.constant(ty, 0),
            (Or, -1, _) => self.function.constant(ty, u64::MAX),
            (Xor, -1, _) => self.not(x),
            (Sub, ..) => self.by(keeping(Add, true, c.checked_neg()), x, c.wrapping_neg()),
            (Shl, 1.., _) if c < bits => self.by(keeping(Mul, c < bits - 1, Some(1 << c)), x, 1 << c),
            (Add, _, Some((y, d))) => self.by(keeping(Add, promised, c.checked_add(d)), y, c.wrapping_add(d)),
            (Mul, _, Some((y, d))) => self.by(keeping(Mul, promised, c.checked_mul(d)), y, c.wrapping_mul(d)),
            (And, _, Some((y, d))) => self.by(op, y, c & d),
            (And, 1.., _) if let Some(low) = self.low_bits(x, c.ilog2() + 1) => {
                self.function.constant(ty, (low & c) as u64)
            }
            (And, ..) if self.possible_bits(x) & !unsigned == 0 => x,
            (Shr | ShrUnsigned, 1.., Some((y, d @ 1..))) if c + d < bits => self.by(op, y, c + d),
            (DivUnsigned, ..) if unsigned.is_power_of_two() => {
                self.by(Op::Binary(ShrUnsigned), x, unsigned.ilog2().into())
            }
            (RemUnsigned, ..) if unsigned.is_power_of_two() => self.by(Op::Binary(And), x, c.wrapping_sub(1)),
            (Div, 1.., _) if self.possible_bits(x) <= ty.ones() >> 1 => self.by(Op::Binary(DivUnsigned), x, c),
            (Rem, 1.., _) if self.possible_bits(x) <= ty.ones() >> 1 => self.by(Op::Binary(RemUnsigned), x, c),
            _ => return None,
        })
    }

    /// Whether it is a signed counter that starts at no less than zero and only rises, or a little more than one.
    fn counts_up(&self, value: Value) -> bool {
        let f = &*self.function;
        let risen_from = |sum: Value| {
            f.with_constant(sum, Add)
                .filter(|&(_, step)| step >= 0 && f.op(sum) == Op::NoWrap(Add))
                .map(|(base, _)| base)
        };
        let counter = risen_from(value).unwrap_or(value);
        let is_safe = |&arg: &Value| {
            f.bits(arg).is_some_and(|bits| f.ty(arg).sign_extend(bits) >= 0) || risen_from(arg) == Some(counter)
        };
        f.op(counter) == Op::Phi && f.values[counter].args.iter().all(is_safe)
    }

    /// A number with the same lowest bits as a counter whose steps leave those alone, as in an unrolled loop.
    fn low_bits(&self, value: Value, count: u32) -> Option<i64> {
        let f = &*self.function;
        let (counter, offset) = f.offset(value);
        let (Op::Phi, &[a, b]) = (f.op(counter), &f.values[counter].args[..]) else { return None };
        let (start, next) = f.bits(a).zip(Some(b)).or(f.bits(b).zip(Some(a)))?;
        let (from, step) = f.with_constant(next, Add)?;
        (from == counter && step.trailing_zeros() >= count).then(|| (start as i64).wrapping_add(offset))
    }

    /// The bits that may be set in an integer, by its own instruction.
    fn possible_bits(&self, value: Value) -> u64 {
        let f = &*self.function;
        let ones = f.ty(value).ones();
        match f.op(value) {
            Op::Load(Access { scalar: Scalar::U8, .. }) => 0xff,
            Op::Load(Access { scalar: Scalar::U16 | Scalar::F16, .. }) => 0xffff,
            Op::Convert { from: Scalar::U32, to: Scalar::I64, .. } => u32::MAX.into(),
            _ if self.counts_up(value) => ones >> 1,
            _ => match (f.with_constant(value, And), f.with_constant(value, ShrUnsigned)) {
                (Some((_, mask)), _) => mask as u64 & ones,
                (_, Some((_, count))) => ones.unbounded_shr(count as u32),
                _ => ones,
            },
        }
    }

    /// Makes `(x + i) + 1` of `x + (i + 1)`, which the bodies of an unrolled loop can then share.
    fn offset_last(&mut self, op: Op, ty: Type, [a, b]: [Value; 2]) -> Option<Value> {
        let f = &*self.function;
        let counts = |(other, sum): (Value, Value)| {
            let (counter, offset) = f
                .with_constant(sum, Add)
                .filter(|&(counter, offset)| f.op(counter) == Op::Phi && offset.unsigned_abs() < NEAR)?;
            Some((other, counter, offset, if f.op(sum) == op { op } else { Op::Binary(Add) }))
        };
        let (other, counter, offset, op) =
            [(a, b), (b, a)].into_iter().filter(|_| op.binary() == Some(Add) && ty == Type::I32).find_map(counts)?;
        let sum = self.make(op, ty, &[other, counter]);
        Some(self.by(op, sum, offset))
    }

    fn of_variables(&mut self, kind: Binary, ty: Type, a: Value, b: Value) -> Option<Value> {
        let f = &*self.function;
        match kind {
            Sub | Xor if a == b => Some(self.function.constant(ty, 0)),
            And | Or | Min | Max | MinUnsigned | MaxUnsigned if a == b => Some(a),
            Sub if let Some([c, x]) = f.binary(b, Sub)
                && c == a =>
            {
                Some(x)
            }
            Sub if f.bits(a) == Some(0) => Some(self.make(Op::Unary(Unary::Neg), ty, &[b])),
            Sub => f.binary(a, Add).and_then(|[x, y]| (x == b).then_some(y).or((y == b).then_some(x))),
            _ => None,
        }
    }

    fn float_by_constant(&mut self, kind: Binary, ty: Type, x: Value, bits: u64) -> Option<Value> {
        let single = ty == Type::F32;
        let c = if single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
        let (kind, c) = match kind {
            Mul | Div if c == 1.0 => return Some(x),
            Add if c == 0.0 && c.is_sign_negative() => return Some(x),
            Sub if !c.is_nan() => (Add, -c),
            Div if c.to_bits() << 12 == 0 && (1e-30..1e30).contains(&c.abs()) => (Mul, 1.0 / c),
            _ => return None,
        };
        let constant = self.function.constant(ty, if single { (c as f32).to_bits().into() } else { c.to_bits() });
        Some(self.make(Op::Binary(kind), ty, &[x, constant]))
    }

    fn comparison(&mut self, comparison: Comparison, a: Value, b: Value) -> Option<Value> {
        let Comparison { less, equal, greater, unsigned, .. } = comparison;
        let (f, ty) = (&*self.function, self.function.ty(a));
        let ordering = less != greater;
        let normal = if ordering { Comparison { unsigned, ..Comparison::LT } } else { Comparison::EQ };
        let constants = [a, b].map(|value| f.bits(value).map(|bits| ty.sign_extend(bits)));
        if a == b || (less == equal && equal == greater) {
            return Some(self.function.constant(Type::Bool, equal.into()));
        }
        if comparison != normal || (!ordering && constants[0].is_some()) {
            let swapped = if ordering { greater != equal } else { constants[0].is_some() };
            let plain = self.make(Op::Compare(normal), Type::Bool, &if swapped { [b, a] } else { [a, b] });
            return Some(if equal == ordering { self.not(plain) } else { plain });
        }
        let truth = |value: Value| match f.values[value].args[..] {
            [condition, taken, other]
                if f.op(value) == Op::Select && [taken, other].map(|arm| f.bits(arm)) == [Some(1), Some(0)] =>
            {
                Some(condition)
            }
            _ => None,
        };
        let truths = truth(a).zip(truth(b));
        let against = |this: &mut Self, comparison, x: Value, c: i64| {
            let constant = this.function.constant(this.function.ty(x), c as u64);
            this.make(Op::Compare(comparison), Type::Bool, &[x, constant])
        };
        match constants {
            _ if ty == Type::Bool => {
                let differ = self.make(Op::Binary(Xor), ty, &[a, b]);
                Some(if ordering { self.make(Op::Binary(And), ty, &[differ, b]) } else { self.not(differ) })
            }
            [_, Some(0)] if normal.unsigned => Some(self.function.constant(Type::Bool, 0)),
            [_, Some(1)] if normal.unsigned => Some(against(self, Comparison::EQ, a, 0)),
            [Some(0), _] if normal.unsigned => Some(against(self, Comparison::NE, b, 0)),
            [_, Some(c)] if !ordering && f.op(a) == Op::Select => {
                let [condition, taken, other] = f.values[a].args[..] else { return None };
                f.bits(taken).and(f.bits(other))?;
                let [taken, other] = [taken, other].map(|arm| against(self, normal, arm, c));
                Some(self.make(Op::Select, Type::Bool, &[condition, taken, other]))
            }
            [_, Some(c)] if !ordering && let Some((x, signed)) = f.extended(a) => {
                let fits = if signed { i32::try_from(c).is_ok() } else { u32::try_from(c).is_ok() };
                fits.then(|| against(self, normal, x, c))
            }
            _ if !ordering && let Some((x, y)) = truths => {
                let differ = self.make(Op::Binary(Xor), Type::Bool, &[x, y]);
                Some(self.not(differ))
            }
            _ => {
                let ((x, signed), (y, also_signed)) = (f.extended(a)?, f.extended(b)?);
                let narrow = Comparison { unsigned: ordering && (unsigned || !signed), ..normal };
                (signed == also_signed).then(|| self.make(Op::Compare(narrow), Type::Bool, &[x, y]))
            }
        }
    }

    fn selection(&mut self, ty: Type, condition: Value, taken: Value, other: Value) -> Option<Value> {
        let f = &*self.function;
        if let Some(bits) = f.bits(condition).or((taken == other).then_some(1)) {
            return Some(if bits == 1 { taken } else { other });
        }
        if let Some(opposite) = f.unary(condition, Unary::Not) {
            return Some(self.make(Op::Select, ty, &[opposite, other, taken]));
        }
        if ty == Type::Bool {
            let bits = [taken, other].map(|arm| f.bits(arm));
            let opposite = self.not(condition);
            let arms = match bits {
                [Some(1), _] => [condition, other],
                [_, Some(1)] => [opposite, taken],
                _ => [[condition, taken], [opposite, other]].map(|args| self.make(Op::Binary(And), ty, &args)),
            };
            return Some(self.make(Op::Binary(Or), ty, &arms));
        }
        let Op::Compare(Comparison { less: true, unsigned, .. }) = f.op(condition) else { return None };
        let compared = &f.values[condition].args[..];
        let kind = match (compared == [taken, other], compared == [other, taken]) {
            _ if ty.is_float() => return None,
            (true, _) => [Min, MinUnsigned],
            (_, true) => [Max, MaxUnsigned],
            _ => return None,
        };
        (ty == Type::I32).then(|| self.make(Op::Binary(kind[usize::from(unsigned)]), ty, &[taken, other]))
    }

    fn conversion(&mut self, from: Scalar, to: Scalar, value: Value) -> Option<Value> {
        let inst = &self.function.values[value];
        match (from, to, inst.op) {
            (Scalar::I64, Scalar::I32, Op::Pair) => Some(inst.args[0]),
            (Scalar::I64, Scalar::I32, _) => self.function.extended(value).map(|(narrow, _)| narrow),
            (Scalar::F64, Scalar::F32, Op::Convert { from: Scalar::F32, to: Scalar::F64, .. }) => Some(inst.args[0]),
            (Scalar::I32, Scalar::I8 | Scalar::I16, Op::Load(access)) if access.scalar == to => Some(value),
            _ => None,
        }
    }
}

//! Values and effects.

use warpscope_model::Scalar;

use super::{Lowering, machine_type};
use crate::arithmetic::Operator;
use crate::check::{Checked, fail};
use crate::ir::{self, Binary, Comparison, Halves, Op, Unary, Value};
use crate::tree::*;

const HALF_SIGN: i64 = 0x8000;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn effect(&mut self, term: Ref<'a>) -> Checked<()> {
        match term.node {
            Node::Constant(_) | Node::Local(_) | Node::Static(_) => {}
            Node::Sequence(effects, last) => {
                effects.iter().chain([&last]).try_for_each(|effect| self.effect(effect))?
            }
            Node::Conditional(test, yes, no) => self.either(test, [yes, no], Self::effect)?,
            Node::Zero(place) => self.place(place).and_then(|target| self.copy((target, place.ty), None))?,
            Node::Print(format, packed) => {
                let arguments = [self.value(format)?, self.place(packed)?.address];
                self.b.span = term.span;
                self.b.emit(Op::Print, ir::Type::Void, &arguments);
            }
            _ if term.is_place() => drop(self.place(term)?),
            _ => drop(self.value(term)?),
        }
        Ok(())
    }

    fn either(
        &mut self,
        test: Ref<'a>,
        arms: [Ref<'a>; 2],
        mut lower: impl FnMut(&mut Self, Ref<'a>) -> Checked<()>,
    ) -> Checked<()> {
        let [yes, no, end] = [(); 3].map(|()| self.b.new_block());
        self.branch(test, yes, no)?;
        for (arm, block) in arms.into_iter().zip([yes, no]) {
            self.b.switch_to(block);
            lower(self, arm)?;
            self.jump(end);
        }
        self.b.switch_to(end);
        Ok(())
    }

    pub(super) fn choice(
        &mut self,
        test: Ref<'a>,
        arms: [Ref<'a>; 2],
        scalar: Scalar,
        lower: fn(&mut Self, Ref<'a>) -> Checked<Value>,
    ) -> Checked<Value> {
        let (ty, result) =
            (Type::of(scalar), self.slot(Layout { bytes: scalar.bytes().into(), align: scalar.bytes() })?);
        self.either(test, arms, |this, arm| lower(this, arm).map(|value| this.store(result, ty, value)))?;
        Ok(self.load(result, ty))
    }

    pub(super) fn value(&mut self, term: Ref<'a>) -> Checked<Value> {
        let (ty, scalar) = (machine_type(term.ty), term.scalar());
        Ok(match term.node {
            Node::Constant(bits) => self.b.constant(ty, bits),
            Node::Geometry(op) => self.b.emit(op, ty, &[]),
            Node::Load(Term { node: Node::Local(local), .. }) if self.structs.contains_key(local) => {
                self.structs[local]
            }
            Node::Load(place) => self.place(place).map(|from| self.at(term).load(from, place.ty))?,
            Node::Address(place) => self.place(place)?.address,
            Node::Convert(value) => {
                self.value(value).map(|from| self.at(term).b.convert(from, value.scalar(), scalar))?
            }
            Node::Negate(value) => self.value(value).map(|value| self.at(term).negate(scalar, value))?,
            Node::Not(value) => self.value(value).map(|value| self.at(term).b.unary(Unary::Not, value))?,
            Node::Binary(operator, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                self.at(term).binary(operator, left.scalar(), a, b)
            }
            Node::Assign(place, value) => {
                let (value, to) = (self.value(value)?, self.place(place)?);
                self.at(term).store(to, place.ty, value);
                value
            }
            Node::Update { place, operator, operand, scalar: computed, gives_old } => {
                let (operand, target) = (self.value(operand)?, self.place(place)?);
                let old = self.at(term).load(target, place.ty);
                let widened = self.b.convert(old, scalar, computed);
                let result = self.binary(operator, computed, widened, operand);
                let new = self.b.convert(result, computed, scalar);
                self.store(target, place.ty, new);
                if gives_old { old } else { new }
            }
            Node::Call(routine, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument)).collect::<Checked<Vec<_>>>()?;
                let op = self.checker.routines[routine].operation.unwrap_or_else(|| Op::Call(self.functions[&routine]));
                match (op, &arguments[..]) {
                    (Op::Bitcast, &[value]) => self.at(term).b.bitcast(value, ty),
                    _ => self.at(term).b.emit(op, ty, &arguments),
                }
            }
            Node::Conditional(test, yes, no) => self.choice(test, [yes, no], scalar, Self::value)?,
            Node::Sequence(effects, last) => {
                effects.iter().try_for_each(|effect| self.effect(effect))?;
                self.value(last)?
            }
            _ => return fail("this gives no value"),
        })
    }

    /// Attributes what follows to a term.
    fn at(&mut self, term: Ref<'a>) -> &mut Self {
        self.b.span = term.span;
        self
    }

    fn negate(&mut self, scalar: Scalar, value: Value) -> Value {
        if scalar == Scalar::F16 { self.b.by(Binary::Xor, value, HALF_SIGN) } else { self.b.unary(Unary::Neg, value) }
    }

    fn binary(&mut self, operator: Operator, scalar: Scalar, left: Value, right: Value) -> Value {
        if scalar == Scalar::F16 {
            return self.half_binary(operator, left, right);
        }
        let is_unsigned = !scalar.is_float() && !scalar.is_signed_integer();
        let by_sign = |signed, unsigned| Op::Binary(if is_unsigned { unsigned } else { signed });
        let may_wrap = |kind| if scalar.is_signed_integer() { Op::NoWrap(kind) } else { Op::Binary(kind) };
        let compare = |comparison| Op::Compare(Comparison { unsigned: is_unsigned, ..comparison });
        let op = match operator {
            Operator::Add => may_wrap(Binary::Add),
            Operator::Subtract => may_wrap(Binary::Sub),
            Operator::Multiply => may_wrap(Binary::Mul),
            Operator::Divide => by_sign(Binary::Div, Binary::DivUnsigned),
            Operator::Remainder => by_sign(Binary::Rem, Binary::RemUnsigned),
            Operator::And => Op::Binary(Binary::And),
            Operator::Or => Op::Binary(Binary::Or),
            Operator::Xor => Op::Binary(Binary::Xor),
            // Since C++20 a signed shift wraps.
            Operator::ShiftLeft => Op::Binary(Binary::Shl),
            Operator::ShiftRight => by_sign(Binary::Shr, Binary::ShrUnsigned),
            Operator::Equal => Op::Compare(Comparison::EQ),
            Operator::NotEqual => Op::Compare(Comparison::NE),
            Operator::Less => compare(Comparison::LT),
            Operator::LessOrEqual => compare(Comparison::LE),
            Operator::Greater => compare(Comparison::GT),
            Operator::GreaterOrEqual => compare(Comparison::GE),
        };
        self.b.emit(op, if operator.is_comparison() { ir::Type::Bool } else { ir::Type::of(scalar) }, &[left, right])
    }

    fn half_binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let (kind, right) = match operator {
            Operator::Add => (Halves::Add, right),
            Operator::Subtract => (Halves::Add, self.negate(Scalar::F16, right)),
            Operator::Multiply => (Halves::Mul, right),
            _ => {
                let [left, right] = [left, right].map(|half| self.b.convert(half, Scalar::F16, Scalar::F32));
                let result = self.binary(operator, Scalar::F32, left, right);
                return if operator.is_comparison() {
                    result
                } else {
                    self.b.convert(result, Scalar::F32, Scalar::F16)
                };
            }
        };
        self.b.emit(Op::Halves(kind), ir::Type::I32, &[left, right])
    }
}

//! Appends instructions to a function.

use warpscope_model::{Scalar, Span};

use super::*;

pub struct Builder {
    pub function: Function,
    /// Where instructions go.
    pub block: Block,
    /// What they are attributed to. In a function that is called, the default span stands for that of the call.
    pub span: Span,
}

impl Builder {
    /// Starts a function, in its entry block.
    pub fn new(span: Span) -> Self {
        let mut function = Function { span, ..Function::default() };
        let block = function.blocks.push(BasicBlock::default());
        Self { function, block, span }
    }

    /// Blocks that were never ended count as unreachable.
    pub fn finish(self) -> Function {
        self.function
    }

    pub fn new_block(&mut self) -> Block {
        self.function.blocks.push(BasicBlock::default())
    }

    pub fn switch_to(&mut self, block: Block) {
        self.block = block;
    }

    pub fn set_unroll(&mut self, header: Block, unroll: Unroll) {
        self.function.blocks[header].unroll = unroll;
    }

    /// Ends the current block. What follows before the next `switch_to` is unreachable.
    pub fn exit(&mut self, exit: Exit) {
        self.function.set_exit(self.block, exit);
        self.function.blocks[self.block].exit_span = self.span;
        self.block = self.new_block();
    }

    pub fn jump(&mut self, target: Block) {
        self.exit(Exit::Jump(target));
    }

    pub fn branch(&mut self, condition: Value, taken: Block, other: Block) {
        self.exit(Exit::Branch(condition, [taken, other]));
    }

    pub fn ty(&self, value: Value) -> Type {
        self.function.ty(value)
    }

    pub fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        if op.is_leaf() {
            return self.function.leaf(op, ty);
        }
        let value = self.function.create(op, ty, args, self.span);
        self.function.blocks[self.block].insts.push(value);
        value
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.function.constant(ty, bits)
    }

    /// The address of a new local.
    pub fn slot(&mut self, bytes: u32, align: u32) -> Value {
        let slot = self.function.slots.push(Local { bytes, align });
        self.function.leaf(Op::Slot(slot), Type::I64)
    }

    pub fn unary(&mut self, op: Unary, value: Value) -> Value {
        self.emit(Op::Unary(op), self.ty(value), &[value])
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op), self.ty(left), &[left, right])
    }

    /// As [`Self::binary`], with a constant integer.
    pub fn by(&mut self, op: Binary, left: Value, right: i64) -> Value {
        let shifts = matches!(op, Binary::Shl | Binary::Shr | Binary::ShrUnsigned);
        let right = self.constant(if shifts { Type::I32 } else { self.ty(left) }, right as u64);
        self.binary(op, left, right)
    }

    pub fn float(&mut self, ty: Type, value: f64) -> Value {
        self.constant(ty, if ty == Type::F32 { (value as f32).to_bits().into() } else { value.to_bits() })
    }

    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    /// The low word of an `I64`.
    pub fn low(&mut self, value: Value) -> Value {
        self.convert(value, Scalar::I64, Scalar::I32)
    }

    pub fn high(&mut self, value: Value) -> Value {
        let shifted = self.by(Binary::ShrUnsigned, value, 32);
        self.low(shifted)
    }

    pub fn extend(&mut self, value: Value, signed: bool) -> Value {
        self.convert(value, if signed { Scalar::I32 } else { Scalar::U32 }, Scalar::I64)
    }

    /// As [`Self::either`], where the first arm hardly ever runs.
    pub fn rarely(
        &mut self,
        condition: Value,
        taken: impl FnOnce(&mut Self) -> Value,
        other: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let cold = |b: &mut Self| {
            b.function.blocks[b.block].cold = true;
            taken(b)
        };
        self.either(condition, cold, other)
    }

    /// Builds `if condition { taken } else { other }`, and gives its value.
    pub fn either(
        &mut self,
        condition: Value,
        taken: impl FnOnce(&mut Self) -> Value,
        other: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let [yes, no, join] = [(); 3].map(|()| self.new_block());
        self.branch(condition, yes, no);
        self.switch_to(yes);
        let first = taken(self);
        self.jump(join);
        self.switch_to(no);
        let second = other(self);
        self.jump(join);
        self.switch_to(join);
        self.emit(Op::Phi, self.ty(first), &[first, second])
    }

    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.emit(Op::Compare(comparison), Type::Bool, &[left, right])
    }

    pub fn select(&mut self, condition: Value, taken: Value, other: Value) -> Value {
        self.emit(Op::Select, self.ty(taken), &[condition, taken, other])
    }

    /// A C cast between any two scalars.
    pub fn convert(&mut self, value: Value, from: Scalar, to: Scalar) -> Value {
        if from == to {
            return value;
        }
        let rounding = if from.is_float() && !to.is_float() { Rounding::Zero } else { Rounding::Nearest };
        self.emit(Op::Convert { from, to, rounding }, Type::of(to), &[value])
    }

    pub fn load(&mut self, access: Access, address: Value) -> Value {
        self.emit(Op::Load(access), Type::of(access.scalar), &[address])
    }

    pub fn store(&mut self, access: Access, address: Value, value: Value) {
        self.emit(Op::Store(access), Type::Void, &[address, value]);
    }
}

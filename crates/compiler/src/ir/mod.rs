//! A target-neutral SSA form.
//!
//! Locals start in [`Slot`]s and are promoted later, so lowering needs no phis. Every pointer is a generic `I64`
//! until its address space is inferred. Integers narrower than 32 bits are kept extended in an `I32`.

mod builder;
mod compact;
mod dominators;
mod edit;
mod loops;
mod op;
mod print;
mod table;
mod verify;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use warpscope_isa::{Element, Parameter};
use warpscope_model::{Scalar, Span};

pub use builder::Builder;
pub use dominators::{Dominators, Edges};
pub use edit::Replacements;
pub use loops::{Loop, Nest};
pub use op::*;
pub(crate) use table::ids;
pub use table::{Id, Lists, Table, blanks};
pub use warpscope_model::sort_by_rank;

ids! {
    /// An instruction, and its result.
    Value "v";
    Block "b";
    /// A local variable in memory.
    Slot "slot";
    /// A local on its way to SSA form.
    Variable "var";
    FunctionId "f";
    GlobalId "g";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Bool,
    /// Also the bits of a half, in the low 16, or of a pair of halves.
    I32,
    I64,
    F32,
    F64,
}

/// One kernel and all that it uses.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub name: String,
    pub functions: Table<FunctionId, Function>,
    pub kernel: FunctionId,
    /// One for each [`Op::Parameter`] of the kernel.
    pub parameters: Vec<Parameter>,
    pub globals: Table<GlobalId, Global>,
    pub max_block_threads: Option<u32>,
    pub min_blocks: Option<u32>,
}

/// A `__shared__`, `__constant__` or `__device__` variable, or a string literal, whose name is empty.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: String,
    pub space: Space,
    pub element: Element,
    /// `None` for an `extern __shared__` array.
    pub bytes: Option<u64>,
    pub align: u32,
    pub initial: Option<Vec<u8>>,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Execution starts in [`Block::ENTRY`], to which nothing jumps.
    pub blocks: Table<Block, BasicBlock>,
    pub values: Table<Value, Inst>,
    pub slots: Table<Slot, Local>,
    pub variables: Table<Variable, Type>,
    /// The positions of the `__restrict__` parameters.
    pub restrict: Vec<u32>,
    pub span: Span,
    leaves: FxHashMap<(Op, Type), Value>,
    known_dominators: RefCell<dominators::Known>,
}

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub bytes: u32,
    pub align: u32,
}

#[derive(Clone, Debug, Default)]
pub struct BasicBlock {
    /// Phis come first.
    pub insts: Vec<Value>,
    pub exit: Exit,
    pub exit_span: Span,
    /// In the order of the phis' arguments.
    pub predecessors: SmallVec<[Block; 2]>,
    /// For the loop that this block heads.
    pub unroll: Unroll,
    /// Hardly ever runs, so it is never predicated and nothing is hoisted from it.
    pub cold: bool,
    /// nvcc makes it only after it has predicated arms for the sake of their loads.
    pub late: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    #[default]
    Automatic,
    /// `#pragma unroll`.
    Fully,
    /// `#pragma unroll N`.
    By(u32),
    /// The optimizer has unrolled it once, and will again.
    Again,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    Jump(Block),
    /// To the first block if the condition holds, else to the second.
    Branch(Value, [Block; 2]),
    Return(Option<Value>),
    #[default]
    Unreachable,
}

pub type Arguments = SmallVec<[Value; 4]>;

#[derive(Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub args: Arguments,
    pub span: Span,
}

impl Inst {
    pub fn new(op: Op, ty: Type, args: &[Value], span: Span) -> Self {
        // Unlike `from` and `clone`, this is one copy of bytes.
        Self { op, ty, args: Arguments::from_slice(args), span }
    }
}

impl Clone for Inst {
    fn clone(&self) -> Self {
        Self::new(self.op, self.ty, &self.args, self.span)
    }
}

impl Block {
    pub const ENTRY: Self = Self(0);
}

impl Type {
    /// The type in which a scalar is computed.
    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Bool => Self::Bool,
            Scalar::I64 | Scalar::U64 => Self::I64,
            Scalar::F32 => Self::F32,
            Scalar::F64 => Self::F64,
            _ => Self::I32,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    pub fn is_wide(self) -> bool {
        matches!(self, Self::I64 | Self::F64)
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Void | Self::Bool => 1,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// A constant with every bit set.
    pub fn ones(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    pub fn sign_extend(self, bits: u64) -> i64 {
        (bits << (64 - self.bits())) as i64 >> (64 - self.bits())
    }
}

impl Exit {
    #[inline(always)]
    pub fn successors(&self) -> &[Block] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    pub fn successors_mut(&mut self) -> &mut [Block] {
        match self {
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch(_, targets) => targets,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    pub fn value(mut self) -> Option<Value> {
        self.value_mut().copied()
    }

    pub fn value_mut(&mut self) -> Option<&mut Value> {
        match self {
            Self::Branch(value, _) | Self::Return(Some(value)) => Some(value),
            _ => None,
        }
    }
}

impl Function {
    /// A value that is the same everywhere and belongs to no block: see [`Op::is_leaf`].
    pub fn leaf(&mut self, op: Op, ty: Type) -> Value {
        let inst = || Inst::new(op, ty, &[], Span::default());
        *self.leaves.entry((op, ty)).or_insert_with(|| self.values.push(inst()))
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.leaf(Op::Constant(bits & ty.ones()), ty)
    }

    #[inline(always)]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The bits of a constant.
    #[inline(always)]
    pub fn bits(&self, value: Value) -> Option<u64> {
        match self.values[value].op {
            Op::Constant(bits) => Some(bits),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn op(&self, value: Value) -> Op {
        self.values[value].op
    }

    /// The arguments of a `Binary` or `NoWrap` of this kind.
    pub fn binary(&self, value: Value, kind: Binary) -> Option<[Value; 2]> {
        let inst = &self.values[value];
        if inst.op.binary()? == kind { inst.args.first_chunk().copied() } else { None }
    }

    /// As [`Self::binary`], where the second argument is a constant, which is sign-extended.
    pub fn with_constant(&self, value: Value, kind: Binary) -> Option<(Value, i64)> {
        let [left, right] = self.binary(value, kind)?;
        Some((left, self.ty(right).sign_extend(self.bits(right)?)))
    }

    pub fn unary(&self, value: Value, kind: Unary) -> Option<Value> {
        (self.op(value) == Op::Unary(kind)).then(|| self.values[value].args[0])
    }

    /// The `I32` that an `I64` was extended from, and whether by its sign.
    pub fn extended(&self, value: Value) -> Option<(Value, bool)> {
        match self.op(value) {
            Op::Convert { from: from @ (Scalar::I32 | Scalar::U32), to: Scalar::I64, .. } => {
                Some((self.values[value].args[0], from == Scalar::I32))
            }
            _ => None,
        }
    }

    /// A sum as a value and a constant, which may be zero.
    pub fn offset(&self, value: Value) -> (Value, i64) {
        self.with_constant(value, Binary::Add).unwrap_or((value, 0))
    }

    /// Ends a block that has no exit yet.
    pub fn set_exit(&mut self, block: Block, exit: Exit) {
        let exit = match exit {
            Exit::Branch(_, [taken, other]) if taken == other => Exit::Jump(taken),
            exit => exit,
        };
        self.blocks[block].exit = exit;
        for &successor in exit.successors() {
            self.blocks[successor].predecessors.push(block);
        }
    }
}

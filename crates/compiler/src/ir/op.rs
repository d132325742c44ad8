//! The operations. Unless it is said otherwise, arguments and result have one type.

use warpscope_isa::Special;
use warpscope_model::Scalar;

use super::{FunctionId, GlobalId, Slot, Value, Variable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Constant(u64),
    Parameter(u32),
    /// The address of a local.
    Slot(Slot),
    /// The address of a global.
    Global(GlobalId),
    /// Along axis 0, 1 or 2.
    BlockSize(u8),
    GridSize(u8),
    /// It is 32, but nvcc learns that too late to unroll a loop for it.
    WarpSize,
    /// The thread's or block's index, its lane, or a lane mask.
    Special(Special),
    /// One argument for each predecessor.
    Phi,

    Unary(Unary),
    Binary(Binary),
    /// As `Binary`, for `Add`, `Sub`, `Mul` or `Shl` of signed C integers, whose overflow is undefined.
    NoWrap(Binary),
    /// As `Binary`, for `Add` or `Mul` of floats, never fused: `__fadd_rn`.
    Rounded(Binary, Rounding),
    Fma(Rounding),
    Compare(Comparison),
    /// A `Bool`, then the values for true and false.
    Select,
    /// As a C cast, with this rounding wherever the value is inexact. `rounding` from a float to itself gives a whole number.
    Convert {
        from: Scalar,
        to: Scalar,
        rounding: Rounding,
    },
    /// The same bits in another type of the same size.
    Bitcast,
    /// One instruction of the special function unit, on an `F32`, with subnormals flushed.
    Approximate(Approximation),
    /// On pairs of halves in `I32`s.
    Halves(Halves),
    /// `__byte_perm`.
    Permute,
    /// The low word, the high word and a count that is taken modulo 32: `__funnelshift_l` and `__funnelshift_r`.
    Funnel {
        left: bool,
    },

    /// From an address.
    Load(Access),
    /// An address, then the value.
    Store(Access),
    /// An address, then the value; for `CompareAndSwap` an address, the expected value and the new one.
    Atomic(Atomic, Access),
    Fence(Scope),

    /// `__syncthreads`.
    Barrier,
    /// `__syncthreads_and`, `_or` and `_count` of a `Bool`; only the count is an `I32`.
    BarrierVote(Vote),
    /// `__syncwarp` of a mask.
    SyncWarp,
    /// A mask, a 32-bit value, the lane or distance, and the width.
    Shuffle(Shuffle),
    /// A mask and a `Bool`; only a ballot is an `I32`.
    Vote(Vote),
    ActiveMask,
    /// `__match_any_sync` of a mask and an `I32` or `I64`, from sm_70.
    MatchAny,
    /// `__reduce_add_sync` and the like, of a mask and an `I32`, from sm_80.
    Reduce(Binary),
    /// An `I32` or an `I64`.
    Clock,
    /// For a number of nanoseconds.
    Sleep,

    Call(FunctionId),
    /// `vprintf` of the addresses of the format and of the packed arguments.
    Print,
    /// Ends the launch with the address of the text of a failed assertion.
    AssertFailed,
    Trap,

    // The optimizer alone makes the rest.
    Get(Variable),
    Set(Variable),
    /// An assignment that a debug build keeps.
    Copy,
    /// The 32-bit address at which the block's shared memory or the thread's stack frame starts.
    Window(Space),
    /// Whether a float division is too hard for the short sequence.
    HardDivision,
    /// Loads this many bytes, to be taken apart by `Extract`.
    LoadVector(Access, u8),
    /// From this word of a vector on.
    Extract(u8),
    /// An address, then the members.
    StoreVector(Access, u8),
    /// An `I64` from its low and high words.
    Pair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Neg,
    /// Of an integer or a `Bool`.
    Not,
    Abs,
    /// Correctly rounded.
    Sqrt,
    /// Clamps an `F32` to [0, 1].
    Saturate,
    /// These three take an `I32`.
    PopCount,
    LeadingZeros,
    ReverseBits,
}

/// Integers are signed unless the name says otherwise. `And`, `Or` and `Xor` take `Bool`s too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Correctly rounded, for floats.
    Div,
    DivUnsigned,
    /// Of integers only.
    Rem,
    RemUnsigned,
    /// The upper half of the whole product.
    MulHigh,
    MulHighUnsigned,
    Min,
    MinUnsigned,
    Max,
    MaxUnsigned,
    And,
    Or,
    Xor,
    /// The count of a shift is an `I32`.
    Shl,
    Shr,
    ShrUnsigned,
}

/// The outcomes for which a comparison holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    /// Either float is NaN. It means nothing for integers.
    pub unordered: bool,
    pub unsigned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Nearest,
    Zero,
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Approximation {
    Reciprocal,
    ReciprocalRoot,
    Root,
    Exp2,
    Log2,
    /// Of radians.
    Sin,
    Cos,
    /// These two take and give an `F64`, good to about 20 bits.
    Reciprocal64,
    ReciprocalRoot64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Halves {
    Add,
    Mul,
    Fma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Generic,
    Global,
    Shared,
    Local,
    Constant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub scalar: Scalar,
    /// What the address is known to be a multiple of: 16 for `x` of a `float4`, 8 for its `z`. Wide accesses come of this.
    pub align: u32,
    pub space: Space,
    pub volatile: bool,
    /// Nothing writes it during the launch: `__ldg`.
    pub read_only: bool,
    /// The address of the variable that it lies in, once that is inferred.
    pub object: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atomic {
    Add,
    Min,
    Max,
    Increment,
    Decrement,
    And,
    Or,
    Xor,
    Exchange,
    CompareAndSwap,
    /// The same in shared memory, giving 1 if it stored. The optimizer alone makes it.
    TrySwap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Block,
    Device,
    System,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shuffle {
    Index,
    Up,
    Down,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vote {
    All,
    Any,
    /// The bits of the lanes; at a barrier, the count of the threads.
    Ballot,
}

impl Op {
    /// Whether it has no arguments and the same value throughout a thread.
    pub fn is_leaf(self) -> bool {
        use Op::*;
        matches!(
            self,
            Constant(_)
                | Parameter(_)
                | Slot(_)
                | Global(_)
                | BlockSize(_)
                | GridSize(_)
                | WarpSize
                | Special(_)
                | Window(_)
        )
    }

    /// Whether it is a leaf that differs between the threads of a block.
    pub fn varies_by_lane(self) -> bool {
        match self {
            Self::Special(special) => !matches!(special, Special::BlockX | Special::BlockY | Special::BlockZ),
            op => matches!(op, Self::Slot(_) | Self::Window(Space::Local)),
        }
    }

    #[inline(always)]
    pub fn binary(self) -> Option<Binary> {
        match self {
            Self::Binary(kind) | Self::NoWrap(kind) => Some(kind),
            _ => None,
        }
    }

    pub fn access(mut self) -> Option<Access> {
        self.access_mut().copied()
    }

    #[inline(always)]
    pub fn access_mut(&mut self) -> Option<&mut Access> {
        use Op::*;
        match self {
            Load(access) | Store(access) | Atomic(_, access) | LoadVector(access, _) | StoreVector(access, _) => {
                Some(access)
            }
            _ => None,
        }
    }

    pub fn is_load(self) -> bool {
        matches!(self, Self::Load(_) | Self::LoadVector(..))
    }

    /// Whether it matters which lanes run it together.
    #[inline(always)]
    pub fn is_convergent(self) -> bool {
        use Op::*;
        matches!(self, Barrier | BarrierVote(_) | SyncWarp | Shuffle(_) | Vote(_) | ActiveMask | MatchAny | Reduce(_))
    }

    /// Whether no access to memory may move across it.
    #[inline(always)]
    pub fn is_fence(self) -> bool {
        use Op::*;
        matches!(
            self,
            Barrier | BarrierVote(_) | SyncWarp | Fence(_) | Clock | Sleep | Call(_) | Print | AssertFailed | Trap
        )
    }

    /// Whether it must run even if its result is unused.
    pub fn has_effect(self) -> bool {
        use Op::*;
        match self {
            Load(access) | LoadVector(access, _) => access.volatile,
            Store(_) | StoreVector(..) | Atomic(..) | Set(_) => true,
            _ => self.is_fence() || self.is_convergent(),
        }
    }

    /// Whether its arguments alone decide its result, so that it may run anywhere.
    pub fn is_pure(self) -> bool {
        !self.has_effect() && !self.is_load() && !matches!(self, Self::Phi | Self::Get(_))
    }
}

impl Access {
    /// A plain access through a generic pointer.
    pub fn of(scalar: Scalar) -> Self {
        Self { scalar, align: scalar.bytes(), space: Space::Generic, volatile: false, read_only: false, object: None }
    }
}

impl Comparison {
    const NEVER: Self = Self { less: false, equal: false, greater: false, unordered: false, unsigned: false };
    pub const EQ: Self = Self { equal: true, ..Self::NEVER };
    pub const NE: Self = Self::EQ.inverse();
    pub const LT: Self = Self { less: true, ..Self::NEVER };
    pub const LE: Self = Self { equal: true, ..Self::LT };
    pub const GT: Self = Self::LT.swapped();
    pub const GE: Self = Self::LE.swapped();

    pub const fn unsigned(self) -> Self {
        Self { unsigned: true, ..self }
    }

    pub const fn inverse(self) -> Self {
        Self { less: !self.less, equal: !self.equal, greater: !self.greater, unordered: !self.unordered, ..self }
    }

    /// The same test with its arguments exchanged.
    pub const fn swapped(self) -> Self {
        Self { less: self.greater, greater: self.less, ..self }
    }
}

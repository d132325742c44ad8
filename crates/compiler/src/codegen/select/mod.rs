//! Instruction selection, by family.
//!
//! Every value gets code of its own, and a user may also look through it to its arguments. What that leaves unused is
//! removed afterwards.

mod compare;
mod control;
mod convert;
mod debug;
mod fit;
mod float;
mod integer;
mod leaves;
mod logic;
mod memory;
mod warp;
mod wide;

use rustc_hash::FxHashMap;
use warpscope_gpu::Capability;
use warpscope_isa::{self as isa, Abi, File, Operand, Register};
use warpscope_model::Span;

use super::machine::{Basic, FIRST_VIRTUAL, Machine};
use super::uniform::Uniformity;
use super::{Storage, Target, layout};
use crate::ir::*;
use crate::opt::Origins;

/// The low and high word of a value. Each is a register, an immediate or a place in constant memory.
type Words = [Operand; 2];

const ZERO: Operand = number(0);
const RZ: Operand = Operand::of(isa::Value::Register(Register::RZ));
const PT: Operand = Operand::of(isa::Value::Register(Register::PT));

struct Selector<'a> {
    function: &'a Function,
    module: &'a Module,
    storage: &'a Storage,
    target: Target<'a>,
    capability: Capability,
    abi: Abi,
    nest: Nest,
    origins: Origins,
    homes: Table<Value, Block>,
    uses: Table<Value, u32>,
    uniformity: Uniformity,
    /// The values that the uniform pipe computes, if it is in use.
    scalars: Option<Table<Value, bool>>,

    machine: Machine,
    words: Table<Value, Words>,
    /// For each phi, the register that its predecessors write.
    arrivals: FxHashMap<Value, Register>,
    /// The registers that each source has been loaded into, and where.
    loaded: FxHashMap<(leaves::Source, File), Vec<(Block, Register)>>,
    /// The position in its block of the one instruction that computes a value, where one does.
    sole: FxHashMap<Value, usize>,
    block: Block,
    span: Span,
    /// Where results go.
    file: File,
}

/// Without `uniform`, only descriptors go in uniform registers.
pub fn select(
    function: &mut Function,
    module: &Module,
    storage: &Storage,
    target: Target<'_>,
    uniform: bool,
) -> Machine {
    let (nest, capability) = (Nest::new(function), target.card.capability);
    let function = &*function;
    let order = layout::order(function, &nest);
    let uniformity = Uniformity::new(function, &nest, capability.has_independent_threads());
    let real = (0..FIRST_VIRTUAL).map(|index| Register::new(File::General, index));
    let mut selector = Selector {
        function,
        module,
        storage,
        target,
        capability,
        abi: Abi::of(capability),
        nest,
        origins: Origins::new(function, module),
        homes: function.homes(),
        uses: function.use_counts(),
        scalars: uniform.then(|| uniformity.scalars(function, &order)),
        uniformity,
        machine: Machine {
            blocks: function.blocks.with(Basic::default()),
            order: order.clone(),
            groups: real.collect(),
            frame: storage.local_bytes,
        },
        words: function.values.with([ZERO; 2]),
        arrivals: FxHashMap::default(),
        loaded: FxHashMap::default(),
        sole: FxHashMap::default(),
        block: Block::ENTRY,
        span: function.span,
        file: File::General,
    };
    order.into_iter().for_each(|block| selector.block(block));
    selector.machine
}

impl<'a> Selector<'a> {
    fn block(&mut self, block: Block) {
        self.block = block;
        for &value in &self.function.blocks[block].insts {
            self.span = self.function.values[value].span.known().unwrap_or(self.span);
            self.file = self.file_of(value);
            let before = self.machine.blocks[block].items.len();
            self.words[value] = self.compute(value);
            if self.machine.blocks[block].items.len() > before {
                self.sole.insert(value, self.machine.blocks[block].items.len() - 1);
            }
            if self.is_unoptimized() {
                self.pad(value);
            }
        }
        self.file = File::General;
        self.end();
    }

    fn compute(&mut self, value: Value) -> Words {
        let Inst { op, ty, ref args, .. } = self.function.values[value];
        let logical = matches!(op, Op::Binary(Binary::And | Binary::Or | Binary::Xor) | Op::Unary(Unary::Not));
        match op {
            Op::Phi => self.phi(value),
            Op::Copy | Op::Bitcast => self.words_of(args[0]),
            Op::Pair => [self.word(args[0]), self.word(args[1])],
            Op::Select => self.selection(ty, args),
            Op::Compare(_) => one(self.comparison(value, false, None)),
            Op::Convert { from, to, rounding } => self.conversion(args[0], from, to, rounding),
            Op::Extract(first) => self.member(args[0], first),
            _ if logical && ty == Type::Bool => one(self.condition(op, args)),
            _ if logical => self.bitwise(value),
            _ if op.access().is_some() => self.access(value),
            _ if op.has_effect() => self.collective(value),
            Op::Halves(_) | Op::HardDivision => self.float(value, &[]),
            _ if ty.is_float() => self.float(value, &[]),
            _ if ty == Type::I64 => self.wide(op, args),
            _ => one(self.integer(op, args)),
        }
    }

    fn file_of(&self, value: Value) -> File {
        if self.scalars.as_ref().is_some_and(|scalars| scalars[value]) { File::Uniform } else { File::General }
    }

    fn words_of(&mut self, value: Value) -> Words {
        let Inst { op, ty, .. } = self.function.values[value];
        if op.is_leaf() { self.leaf(op, ty) } else { self.words[value] }
    }

    fn word(&mut self, value: Value) -> Operand {
        self.words_of(value)[0]
    }

    fn args(&self, value: Value) -> &'a [Value] {
        &self.function.values[value].args
    }

    /// Whether computing a value again within its user saves an instruction.
    fn folds(&self, value: Value) -> bool {
        !self.target.debug && self.uses[value] == 1 && self.homes[value] == self.block
    }

    /// Before Volta, the integer instructions are others.
    fn is_old(&self) -> bool {
        self.capability < Capability::VOLTA
    }
}

const fn number(value: i64) -> Operand {
    Operand::of(isa::Value::Integer(value))
}

/// The immediate that an operand is, as a signed word.
fn immediate(operand: Operand) -> Option<i32> {
    let isa::Value::Integer(value) = operand.value else { return None };
    let value = if operand.inverted { !value } else { value };
    Some(if operand.negated { value.wrapping_neg() } else { value } as i32)
}

fn minus(operand: Operand) -> Operand {
    Operand { negated: !operand.negated, ..operand }
}

fn one(word: Operand) -> Words {
    [word, ZERO]
}

/// The first two words of a group.
fn halves(group: Register) -> Words {
    let mut words = group.each().map(Operand::from);
    [(); 2].map(|()| words.next().unwrap_or(ZERO))
}

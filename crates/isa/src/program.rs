use warpscope_gpu::Capability;
use warpscope_model::{ListedInstruction, Scalar};

use crate::{File, Instruction};

/// One kernel, ready to launch. It looks the same whether it was compiled here or read from a listing.
#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    /// As written in the source, with any template arguments: `reduce<float, 256>`.
    pub name: String,
    pub capability: Capability,
    /// In the order of their addresses. Execution starts at the first.
    pub instructions: Vec<Instruction>,
    /// Registers per thread, as the profiler would report them.
    pub registers: u32,
    /// The arrays in shared memory, where they are known. Dynamic shared memory follows them.
    pub shared: Vec<SharedArray>,
    pub static_shared_bytes: u32,
    /// Stack per thread. A listing does not state it.
    pub local_bytes: Option<u32>,
    /// From `__launch_bounds__`.
    pub max_block_threads: Option<u32>,
    /// `None` where a listing's name does not tell them.
    pub parameters: Option<Vec<Parameter>>,
    pub variables: Vec<Variable>,
    /// Whether it was built with `-G`.
    pub debug: bool,
    /// Whether it was read from a listing without encodings, so that the control bits are our compiler's.
    pub inferred_control: bool,
}

/// A parameter of a kernel. A struct that is passed by value is one for each member, named like `p.x`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    /// From the first parameter, which is at [`crate::Abi::parameters`].
    pub offset: u32,
    pub kind: ParameterKind,
    /// Where it points to pointers: what those point to.
    pub rows: Option<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParameterKind {
    Value(Scalar),
    Pointer(Element),
}

/// What a buffer holds many of: `float4` is four `F32`. A struct of mixed members is counted in its first member's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Element {
    pub scalar: Scalar,
    pub scalars: u32,
}

impl Element {
    pub fn bytes(self) -> u32 {
        self.scalar.bytes() * self.scalars
    }
}

impl ParameterKind {
    /// Its size among the parameters, which is also its alignment.
    pub fn bytes(self) -> u32 {
        match self {
            Self::Value(scalar) => scalar.bytes(),
            Self::Pointer(_) => 8,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedArray {
    pub name: String,
    /// From the start of the block's own shared memory, which is at [`crate::Abi::shared_start`].
    pub offset: u32,
    /// `None` for an `extern __shared__` array.
    pub bytes: Option<u32>,
    pub element_bytes: u32,
}

/// A `__constant__` or `__device__` variable, or a string literal, whose name is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub place: Place,
    pub element: Element,
    pub bytes: u64,
    /// Its leading bytes; the rest are zero. `None` where the source gives no initializer.
    pub initial: Option<Vec<u8>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At this offset in constant bank 3.
    Constant(u32),
    /// In global memory. The launch puts its 64-bit address at this offset in constant bank 4.
    Global(u32),
}

impl Program {
    /// From Volta on, the hardware keeps two registers beyond those that a kernel names.
    pub fn reserved_registers(capability: Capability) -> u32 {
        if capability < Capability::VOLTA { 0 } else { 2 }
    }

    /// Registers per thread for this code, as the profiler would report them.
    pub fn registers_for(instructions: &[Instruction], capability: Capability) -> u32 {
        let named = instructions.iter().flat_map(|instruction| instruction.writes().chain(instruction.reads()));
        let highest = named.filter(|register| register.file == File::General).map(|register| register.index).max();
        let least = if capability < Capability::VOLTA { 2 } else { 16 };
        (highest.unwrap_or(0) + 1 + Self::reserved_registers(capability)).clamp(least, File::General.size())
    }

    /// The index of the instruction at a byte address.
    pub fn index_of(&self, address: u32) -> Option<usize> {
        self.instructions.binary_search_by_key(&address, |instruction| instruction.address).ok()
    }

    pub fn listing(&self) -> Vec<ListedInstruction> {
        let list = |instruction: &Instruction| ListedInstruction {
            address: instruction.address,
            opcode: instruction.opcode.to_string(),
            text: instruction.to_string(),
            control: instruction.control.to_string(),
            span: instruction.span.known(),
        };
        self.instructions.iter().map(list).collect()
    }
}

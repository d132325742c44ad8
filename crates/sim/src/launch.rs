//! What a run is given: a program, a card, a grid and the kernel's arguments.

use std::fmt::Debug;
use std::sync::Arc;

use warpscope_gpu::{Card, MAX_BLOCK_THREADS, MAX_THREAD_REGISTERS, Occupancy, Usage};
use warpscope_isa::{Element, Program};
use warpscope_model::{Diagnostic, Dim3};

const MAX_BLOCK_Z: u32 = 64;
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];

#[derive(Clone, Debug)]
pub struct Launch {
    pub program: Arc<Program>,
    pub card: Card,
    pub grid: Dim3,
    pub block: Dim3,
    /// Static plus dynamic, without the driver's share.
    pub shared_bytes: u32,
    /// Registers per thread, for occupancy.
    pub registers: u32,
    pub arguments: Vec<Argument>,
}

/// Something that the host sets before the launch. Variables that no argument names keep their initializers.
#[derive(Clone, Debug)]
pub enum Argument {
    /// The little-endian bytes of a scalar parameter, at this offset from the first parameter.
    Value { offset: u32, bytes: Vec<u8> },
    /// A pointer parameter, at this offset from the first parameter.
    Pointer { offset: u32, buffer: Buffer },
    /// A parameter that points to pointers. The 64-bit contents of `buffer` say to which element of `rows` each points.
    Table { offset: u32, buffer: Buffer, rows: Buffer },
    /// An array at this offset in constant bank 3.
    Constant { offset: u32, buffer: Buffer },
    /// The `__device__` variable whose address is at this offset in constant bank 4.
    Variable { offset: u32, buffer: Buffer },
}

#[derive(Clone, Debug)]
pub struct Buffer {
    pub name: String,
    pub element: Element,
    /// In elements. A buffer of unknown length has no end to run over.
    pub length: Option<u64>,
    pub pinned: bool,
    pub contents: Arc<dyn Contents>,
}

/// What a buffer holds before the launch. Only the parts that are touched are ever asked for.
pub trait Contents: Debug + Send + Sync {
    /// Writes the bytes from `offset` on over `bytes`, which are zero. Both are multiples of 256.
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Diagnostic>;
}

/// These bytes, and then zeros.
impl Contents for Vec<u8> {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Diagnostic> {
        let rest = &self[offset.min(self.len() as u64) as usize..];
        let count = rest.len().min(bytes.len());
        bytes[..count].copy_from_slice(&rest[..count]);
        Ok(())
    }
}

/// The addresses of the elements that `indexes` name, in a buffer at `start`.
#[derive(Debug)]
pub(crate) struct Pointers {
    pub indexes: Arc<dyn Contents>,
    pub start: u64,
    pub element: Element,
}

impl Contents for Pointers {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Diagnostic> {
        self.indexes.fill(offset, bytes)?;
        for pointer in bytes.as_chunks_mut().0 {
            let distance = u64::from_le_bytes(*pointer).wrapping_mul(self.element.bytes().into());
            *pointer = self.start.wrapping_add(distance).to_le_bytes();
        }
        Ok(())
    }
}

impl Launch {
    pub fn occupancy(&self) -> Occupancy {
        let threads = self.block.count().min(u32::MAX.into()) as u32;
        Occupancy::new(
            &self.card,
            Usage { threads, registers_per_thread: self.registers, shared_bytes: self.shared_bytes },
        )
    }

    /// Refuses what the driver would refuse.
    pub fn check(&self) -> Result<(), Diagnostic> {
        let refuse = |cause: String, help: &str| Err(Diagnostic::error(cause).with_help(help));
        let (card, threads, occupancy) = (&self.card, self.block.count(), self.occupancy());
        if threads == 0 || self.grid.count() == 0 {
            let cause = format!("a grid of {} with blocks of {} has no threads", self.grid, self.block);
            return refuse(cause, "Every dimension must be at least 1.");
        }
        if threads > MAX_BLOCK_THREADS.into() {
            let cause = format!("a block of {threads} threads is too large: the most is {MAX_BLOCK_THREADS}");
            return refuse(cause, "Use smaller blocks, and more of them.");
        }
        if self.block.z > MAX_BLOCK_Z {
            let cause = format!("a block is {} threads deep in z: the most is {MAX_BLOCK_Z}", self.block.z);
            return refuse(cause, "Put the long side of the block in x.");
        }
        for ((size, most), axis) in self.grid.to_array().into_iter().zip(MAX_GRID).zip(['x', 'y', 'z']) {
            if size > most {
                let cause = format!("the grid has {size} blocks in {axis}: the most is {most}");
                return refuse(cause, "Give each block more work, for example with a grid-stride loop.");
            }
        }
        if let Some(most) = self.program.max_block_threads.filter(|&most| threads > most.into()) {
            let cause = format!("a block of {threads} threads exceeds the kernel's `__launch_bounds__({most})`");
            return refuse(cause, "Use smaller blocks, or raise the bound.");
        }
        if self.registers > MAX_THREAD_REGISTERS {
            let cause =
                format!("a thread cannot have {} registers: the most is {MAX_THREAD_REGISTERS}", self.registers);
            return refuse(cause, "Ask for fewer registers.");
        }
        if occupancy.limit_warps == 0 {
            let cause = format!("a block of {threads} threads does not fit in {} warp slots", card.warp_slots());
            return refuse(cause, "Use smaller blocks.");
        }
        if occupancy.limit_registers == 0 {
            let cause = format!(
                "{threads} threads with {} registers each need more than the {} registers that a block may have on the {}",
                self.registers,
                card.block_registers().min(card.registers()),
                card.name
            );
            return refuse(cause, "Use smaller blocks, or cap the registers with `__launch_bounds__`.");
        }
        if occupancy.limit_shared == Some(0) {
            let cause = format!(
                "a block needs {} bytes of shared memory, but may have {} on the {}",
                self.shared_bytes,
                card.block_shared_kb().min(card.shared_kb()) * 1024,
                card.name
            );
            return refuse(cause, "Use smaller tiles, or a card with more shared memory.");
        }
        Ok(())
    }
}

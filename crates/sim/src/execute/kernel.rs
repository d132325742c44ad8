//! A program bound to its launch: decoded, with its constants and buffers in place.

use std::array::from_fn;
use std::sync::Arc;

use warpscope_isa::{Abi, Place, Program};
use warpscope_model::{Diagnostic, Dim3};

use super::constants::Constants;
use super::decode::decode;
use super::global::{GlobalMemory, PAGE_BYTES};
use super::lanes::{LANES, Row};
use super::operation::{Action, Operation};
use super::{Access, Executor};
use crate::launch::Pointers;
use crate::{Argument, Buffer};

/// What stays the same throughout a run.
#[derive(Debug)]
pub struct Kernel {
    pub program: Arc<Program>,
    pub grid: Dim3,
    pub block: Dim3,
    pub abi: Abi,
    pub shared_bytes: u32,
    pub(super) operations: Vec<Operation>,
    pub(super) rows: usize,
    pub(super) constants: Constants,
    /// `threadIdx` for each warp of a block.
    pub(super) thread_positions: Vec<[Row; 3]>,
}

impl Kernel {
    /// Whether an instruction touches nothing but its warp's registers.
    pub fn only_computes(&self, at: usize) -> bool {
        self.operations.get(at).is_some_and(|op| matches!(op.action, Action::Compute(_)))
    }

    pub fn warps_per_block(&self) -> u32 {
        self.thread_positions.len() as u32
    }
}

impl Executor {
    pub fn new(
        program: &Arc<Program>,
        grid: Dim3,
        block: Dim3,
        shared_bytes: u32,
        arguments: &[Argument],
    ) -> Result<Self, Diagnostic> {
        let abi = Abi::of(program.capability);
        let (mut constants, mut global) = (Constants::new(&abi, grid, block), GlobalMemory::default());
        for argument in initializers(program, arguments).iter().chain(arguments) {
            let mut address = |buffer: &Buffer| global.add(buffer.clone()).to_le_bytes();
            match argument {
                Argument::Value { offset, bytes } => constants.set(Constants::LAUNCH, abi.parameters + offset, bytes),
                Argument::Pointer { offset, buffer } => {
                    constants.set(Constants::LAUNCH, abi.parameters + offset, &address(buffer))
                }
                Argument::Table { offset, buffer, rows } => {
                    let start = u64::from_le_bytes(address(rows));
                    let contents =
                        Arc::new(Pointers { indexes: buffer.contents.clone(), start, element: rows.element });
                    let table = address(&Buffer { contents, ..buffer.clone() });
                    constants.set(Constants::LAUNCH, abi.parameters + offset, &table)
                }
                Argument::Variable { offset, buffer } => constants.set(Constants::ADDRESSES, *offset, &address(buffer)),
                Argument::Constant { offset, buffer } => {
                    constants.set(Constants::VARIABLES, *offset, &constant_bytes(*offset, buffer)?)
                }
            }
        }
        let decoded = decode(program, &constants)?;
        let positions = |warp: u64| {
            from_fn(|axis| from_fn(|lane| block.position(warp * LANES as u64 + lane as u64).to_array()[axis]))
        };
        let kernel = Kernel {
            program: program.clone(),
            grid,
            block,
            abi,
            shared_bytes,
            operations: decoded.operations,
            rows: decoded.rows,
            constants,
            thread_positions: (0..block.count().div_ceil(LANES as u64)).map(positions).collect(),
        };
        Ok(Self {
            kernel: Arc::new(kernel),
            global,
            access: Access::default(),
            printed: String::new(),
            suspects: Default::default(),
            pool: decoded.pool,
        })
    }
}

/// The program's variables as the source gives them, but for the `__device__` ones that an argument replaces.
fn initializers(program: &Program, arguments: &[Argument]) -> Vec<Argument> {
    let replaced = |place| {
        arguments
            .iter()
            .any(|argument| matches!(argument, Argument::Variable { offset, .. } if Place::Global(*offset) == place))
    };
    let variables = program.variables.iter().filter(|variable| !replaced(variable.place));
    let as_argument = |variable: &warpscope_isa::Variable| {
        let buffer = Buffer {
            name: variable.name.clone(),
            element: variable.element,
            length: Some(variable.bytes.div_ceil(variable.element.bytes().max(1).into())),
            pinned: false,
            contents: Arc::new(variable.initial.clone().unwrap_or_default()),
        };
        match variable.place {
            Place::Constant(offset) => Argument::Constant { offset, buffer },
            Place::Global(offset) => Argument::Variable { offset, buffer },
        }
    };
    variables.map(as_argument).collect()
}

fn constant_bytes(offset: u32, buffer: &Buffer) -> Result<Vec<u8>, Diagnostic> {
    let room = u64::from(Abi::CONSTANT_BANK_BYTES.saturating_sub(offset));
    let length = buffer.length.map_or(room, |length| length.saturating_mul(buffer.element.bytes().into()));
    if length > room {
        let error = Diagnostic::error(format!("`{}` does not fit in the 64 KB of constant memory", buffer.name));
        return Err(error.with_help("Keep large tables in global memory."));
    }
    let mut bytes = vec![0; (length as usize).next_multiple_of(PAGE_BYTES)];
    buffer.contents.fill(0, &mut bytes)?;
    bytes.truncate(length as usize);
    Ok(bytes)
}

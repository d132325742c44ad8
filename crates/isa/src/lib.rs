//! SASS with its control bits: one typed instruction set for every generation, and listings of it.

mod abi;
mod control;
mod instruction;
mod listing;
mod modifier;
mod opcode;
mod operand;
mod program;
mod singles;
mod timing;

pub use abi::Abi;
pub use control::{Control, Hazards, Unit, set_control, set_debug_control, verify_control};
pub use instruction::Instruction;
pub use listing::{Function, is_listing, read_listing};
pub use modifier::{Modifier, Modifiers};
pub use opcode::Opcode;
pub use operand::{Address, External, File, Operand, Part, Register, Special, Value};
pub use program::{Element, Parameter, ParameterKind, Place, Program, SharedArray, Variable};
pub use timing::{Class, Timing};

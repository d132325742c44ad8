//! Compiles CUDA C to SASS, as nvcc would.
//!
//! `syntax` makes a tree of the text, `check` a typed `tree` of what one kernel needs, `lower` the [`ir`] of that, and
//! [`codegen`] the program. `host` follows the host code to its launches.

mod arithmetic;
mod check;
pub mod codegen;
mod host;
mod intrinsic;
pub mod ir;
mod kernels;
pub mod limits;
mod lower;
mod opt;
mod prelude;
mod syntax;
mod translate;
mod tree;
mod unsupported;

pub use host::{Host, HostArgument};
pub use translate::{Compilation, Options, compile, compile_fill};

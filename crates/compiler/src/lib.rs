//! Compiles CUDA C to SASS, as nvcc would.

pub mod codegen;
pub mod ir;
mod opt;

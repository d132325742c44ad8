//! From the SSA form to a [`Program`].

use warpscope_gpu::Card;
use warpscope_isa::Program;
use warpscope_model::Diagnostic;

use crate::ir::Module;

#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub card: &'a Card,
    pub debug: bool,
    pub fast_math: bool,
}

/// Optimizes a kernel and generates its code. Warnings come with it.
pub fn generate(module: Module, target: Target<'_>) -> Result<(Program, Vec<Diagnostic>), Diagnostic> {
    Err(Diagnostic::error(format!("code for `{}` cannot be generated for the {} yet", module.name, target.card.name)))
}

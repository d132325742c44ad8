//! A scenario with its gaps filled: what really runs, and where each part came from.

use serde::{Deserialize, Serialize};
use warpscope_gpu::{Capability, Occupancy, Validation};

use crate::{Diagnostic, Dim3};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// The scenario says so.
    Given,
    /// The source says so, in its host code or an initializer.
    Source,
    Guessed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub kernel: String,
    /// Whether the source is SASS, not CUDA C.
    pub from_listing: bool,
    /// The listing had no encodings, so its stall counts and scoreboards are the compiler's own.
    pub inferred_control: bool,
    pub debug: bool,
    pub gpu: Gpu,
    pub grid: Dim3,
    pub grid_origin: Origin,
    /// Whether another block size would change the grid so that the work stays the same.
    pub grid_follows_block: bool,
    pub block: Dim3,
    pub block_origin: Origin,
    pub registers: u32,
    pub static_shared_bytes: u32,
    pub dynamic_shared_bytes: u32,
    pub shared_origin: Origin,
    /// Stack per thread. A listing does not state it.
    pub local_bytes: Option<u32>,
    pub occupancy: Occupancy,
    /// The parameters in order, then the `__constant__` and `__device__` variables.
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gpu {
    pub id: String,
    pub name: String,
    pub capability: Capability,
    pub validation: Validation,
    /// Each `KEY=VALUE`. With any of these the card is hypothetical.
    pub changes: Vec<String>,
}

/// A scalar or a buffer that the kernel is given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    /// Of the scalar, or of the buffer's elements.
    pub c_type: String,
    pub kind: InputKind,
    /// A C expression; a buffer's is in terms of the index `i`. `None` where the source's initializer stands.
    pub value: Option<String>,
    pub value_origin: Origin,
    /// In elements. `None` for a scalar, and for a buffer without an end, whose bounds are not checked.
    pub length: Option<u64>,
    pub length_origin: Origin,
    pub pinned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    Scalar,
    Pointer,
    Constant,
    Device,
}

/// Why there is no report, with as much as was known by then, so that the user can mend it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// At least one is an error.
    pub diagnostics: Vec<Diagnostic>,
    /// Every kernel in the source.
    pub kernels: Vec<String>,
    pub setup: Option<Box<Setup>>,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic], ..Self::default() }
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == crate::Severity::Error);
        let line = |error: &Diagnostic| match error.span {
            Some(span) => format!("line {}: {}", span.line, error.message),
            None => error.message.clone(),
        };
        f.write_str(&errors.map(line).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Failure {}

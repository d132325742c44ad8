//! What the front end refuses to go past. The depths keep it within the 1 MB of stack that wasm has.

pub const SOURCE_BYTES: usize = 1 << 20;
/// Tokens that macros may produce or take as arguments, all together.
pub const MACRO_TOKENS: usize = 1 << 20;
/// Macro calls within the arguments of macro calls.
pub const MACRO_DEPTH: u32 = 100;
/// Brackets, blocks and operators within each other.
pub const NESTING: u32 = 200;
/// Levels of an expression, counting those of the templates and constants that it needs.
pub const DEPTH: u32 = 400;
/// Classes and functions made from templates.
pub const INSTANCES: usize = 10_000;
/// Expressions checked or evaluated while compiling.
pub const STEPS: u64 = 2_000_000;
/// Steps spent on following the host code to its launches. What is not found by then is guessed.
pub const HOST_STEPS: u64 = 200_000;
/// Pointers and dimensions in one type, and structs within each other.
pub const RANK: usize = 32;
/// Base classes, used namespaces or declarations that are searched for one name.
pub const OVERLOADS: usize = 256;
/// The parameters of a kernel, as in CUDA before 12.1.
pub const PARAMETER_BYTES: u64 = 4096;
/// The size of one type.
pub const TYPE_BYTES: u64 = 1 << 36;
/// The size of the part of a constant or device variable that is given values.
pub const INITIALIZED_BYTES: u64 = 1 << 20;
pub const ERRORS: usize = 20;

//! From text to a syntax tree. Function bodies stay tokens until they are needed, which is how host code is skipped.

pub mod ast;
mod condition;
mod declaration;
mod expression;
mod lexer;
mod literal;
mod macros;
mod parser;
mod paste;
mod preprocessor;
mod record;
mod statement;
mod type_name;

pub use lexer::Token;
pub use macros::Macros;
pub use parser::{Names, Parser};
pub use paste::code_start;
pub use preprocessor::Preprocessor;

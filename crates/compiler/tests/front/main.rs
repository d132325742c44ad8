//! The language, as a user meets it: text in, and values or messages out.

mod errors;
mod files;
mod maths;
mod programs;
mod support;

//! The language, as a user meets it: text in, and values or messages out.

mod choices;
mod errors;
mod files;
mod maths;
mod programs;
mod support;

//! A report as text for people and for programs.

mod data;
mod table;
mod text;

pub use data::{csv, csv_line, json, json_failure};
pub use table::{Align, table, table_of};
pub use text::{nvprof, text};

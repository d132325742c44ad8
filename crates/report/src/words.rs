//! Numbers and lists as they stand in a sentence.

use warpscope_gpu::Limit;
use warpscope_model::{Gpu, Pipe};

/// Two or three significant digits: 0.07, 3.2, 16, 1,406.
pub fn figure(value: f64) -> String {
    if value.abs() >= 99.95 {
        return count(value);
    }
    let decimals = match value.abs() {
        ..0.01 => 3,
        0.01..1.0 => 2,
        _ => 1,
    };
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// One figure over another. Near 1 the second decimal is what matters: 1.04, 3.2.
pub fn times(ratio: f64) -> String {
    if ratio < 2.0 {
        format!("{ratio:.2}").trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        figure(ratio)
    }
}

/// A whole number with thousands separators.
pub fn count(value: f64) -> String {
    format!("{}{}", if value <= -0.5 { "-" } else { "" }, grouped(&format!("{:.0}", value.abs())))
}

/// Puts thousands separators into a number without a sign.
pub fn grouped(number: &str) -> String {
    let (digits, rest) = number.split_at(number.find('.').unwrap_or(number.len()));
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",") + rest
}

/// A share from 0 to 1.
pub fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    format!("{}%", if percent < 10.0 { figure(percent) } else { count(percent) })
}

pub fn duration(ns: f64) -> String {
    let (value, unit) = match ns {
        ..999.5 => return format!("{ns:.0} ns"),
        999.5..999.5e3 => (ns / 1e3, "µs"),
        999.5e3..999.5e6 => (ns / 1e6, "ms"),
        _ => (ns / 1e9, "s"),
    };
    if value < 99.95 { format!("{value:.1} {unit}") } else { format!("{} {unit}", count(value)) }
}

/// "1 block", "3.2 warps".
pub fn amount(value: f64, noun: &str) -> String {
    let number = figure(value);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn list(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// " on line 3", or nothing.
pub(crate) fn on_line(line: Option<u32>) -> String {
    line.map(|line| format!(" on line {line}")).unwrap_or_default()
}

/// What stands before a card's name or id once one of its figures has been changed.
pub fn hypothetical(gpu: &Gpu) -> &'static str {
    if gpu.changes.is_empty() { "" } else { "hypothetical " }
}

pub fn limit(limit: Limit) -> &'static str {
    match limit {
        Limit::Warps => "warp slots",
        Limit::Registers => "registers",
        Limit::Shared => "shared memory",
        Limit::Blocks => "block slots",
    }
}

/// Its short name, and what it executes.
pub fn pipe(pipe: Pipe) -> (&'static str, &'static str) {
    match pipe {
        Pipe::Alu => ("ALU", "logic, comparisons and most integer work"),
        Pipe::Fma => ("FMA", "float arithmetic and integer multiplies"),
        Pipe::Fp16 => ("FP16", "half arithmetic"),
        Pipe::Fp64 => ("FP64", "double arithmetic"),
        Pipe::Xu => ("XU", "special functions and conversions"),
        Pipe::Lsu => ("LSU", "loads, stores and shuffles"),
        Pipe::Adu => ("ADU", "indexed constant loads and barriers"),
        Pipe::Cbu => ("CBU", "branches and convergence"),
        Pipe::Uniform => ("Uniform", "work that is the same for a whole warp"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        let figures = [0.0, 0.004, 0.071, 0.999, 3.24, 10.0, 16.44, 99.97, 1406.2].map(figure);
        assert_eq!(figures, ["0", "0.004", "0.07", "1", "3.2", "10", "16.4", "100", "1,406"]);
        assert_eq!([640.0, 6021.0, 999_700.0, 2.5e12].map(duration), ["640 ns", "6.0 µs", "1.0 ms", "2,500 s"]);
        assert_eq!([amount(1.02, "warp"), amount(2.0, "warp")], ["1 warp", "2 warps"]);
        assert_eq!(["47610", "34562.38", "0.123456"].map(grouped), ["47,610", "34,562.38", "0.123456"]);
        assert_eq!([list(["a"]), list(["a", "b", "c"])], ["a", "a, b and c"]);
    }
}

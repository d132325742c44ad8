//! Values for what neither the scenario nor the source gives, chosen so that the launch does its work.

use warpscope_compiler::{Host, HostArgument};
use warpscope_isa::Program;
use warpscope_model::{Dim3, Scalar};

/// Far from both none and endless, even for loops within loops.
const LOOP_BOUND: u64 = 64;
/// The length of a row is a multiple of this, so that each is aligned about as `cudaMalloc` would have it.
const ROW_UNIT: u64 = 64;

pub fn block(program: &Program, host: &Host) -> Dim3 {
    // A small shared array mostly has an element for each thread.
    let elements = program.shared.iter().filter_map(|array| Some(array.bytes? / array.element_bytes.max(1))).max();
    let limits = [Some(256), elements.filter(|&elements| elements >= 64), program.max_block_threads];
    let threads = 1 << limits.into_iter().flatten().min().unwrap_or(1).max(1).ilog2();
    let side = |dimensions: u32| 1 << u32::ilog2(threads).div_ceil(dimensions);
    match host.axes {
        [_, _, true] => Dim3::new(side(3), (threads / side(3)).min(side(3)), (threads / side(3) / side(3)).max(1)),
        [_, true, _] => Dim3::new(side(2), threads / side(2), 1),
        _ => Dim3::new(threads, 1, 1),
    }
}

/// Other usual blocks, for a kernel that was written for one size and so runs out of bounds in the first guess.
pub fn other_blocks(first: Dim3) -> Vec<Dim3> {
    let usual: &[_] = match first {
        Dim3 { y: 1, z: 1, .. } => &[(128, 1, 1), (64, 1, 1), (32, 1, 1), (512, 1, 1), (1024, 1, 1)],
        Dim3 { z: 1, .. } => &[(32, 8, 1), (32, 32, 1), (8, 8, 1), (16, 16, 1)],
        _ => &[(8, 8, 8), (4, 4, 4)],
    };
    usual.iter().map(|&(x, y, z)| Dim3::new(x, y, z)).filter(|&block| block != first).collect()
}

/// Enough to fill any card, unless every thread also loops over them all. `known` is what the arguments call for.
pub fn threads(host: &Host, block: Dim3, known: [Option<u32>; 3]) -> Dim3 {
    if !host.reads_block_index {
        return block;
    }
    let all_pairs = host.arguments.iter().any(|argument| argument.guards.is_some() && argument.bounds_loop);
    let usual = match (host.axes, all_pairs) {
        ([_, _, true], _) => [128, 128, 64],
        ([_, true, _], false) => [1024, 1024, 1],
        ([_, true, _], true) => [512, 512, 1],
        (_, false) => [1 << 20, 1, 1],
        (_, true) => [4096, 1, 1],
    };
    let [x, y, z] = std::array::from_fn(|axis| known[axis].unwrap_or(usual[axis]));
    Dim3::new(x, y, z)
}

/// Twice an element for each thread serves the usual reductions, scans and halos.
pub fn dynamic_shared_bytes(program: &Program, block: Dim3) -> u32 {
    let element_bytes =
        program.shared.iter().filter(|array| array.bytes.is_none()).map(|array| array.element_bytes).max();
    (2 * u64::from(element_bytes.unwrap_or(0))).saturating_mul(block.count()).min(32 << 10) as u32
}

/// The least whole number whose `degree`th power is at least `value`.
pub fn root(value: u64, degree: u32) -> u64 {
    let falls_short = |root: u64| root.checked_pow(degree).is_some_and(|power| power < value);
    1 + (0..64).rev().fold(0, |root, bit| if falls_short(root | 1 << bit) { root | 1 << bit } else { root })
}

/// `as_guard` is what it must be if it guards an index, and `threads` the size of the whole launch along each axis.
pub fn scalar(scalar: Scalar, host: &HostArgument, as_guard: Option<u64>, threads: [u64; 3]) -> String {
    if scalar.is_float() {
        return "0.5".to_owned();
    }
    let value = match as_guard {
        Some(value) => value,
        None if host.bounds_loop => LOOP_BOUND,
        // With two dimensions, it is most likely the length of a row.
        None if threads[1] > 1 && scalar.bytes() >= 4 => threads[0],
        None => 1,
    };
    let largest = if scalar == Scalar::Bool { 1 } else { u64::MAX >> (65 - 8 * scalar.bytes()) };
    value.min(largest).to_string()
}

/// A 1 is harmless as an index, a divisor and a loop bound. Bytes are mostly pixels or text, and should vary.
pub fn contents(scalar: Scalar) -> &'static str {
    match scalar {
        _ if scalar.is_float() => "rand(i)",
        Scalar::U8 => "hash(i) % 256",
        Scalar::I8 => "hash(i) % 128",
        _ => "1",
    }
}

/// Where each pointer of a table points: to a row of its own, with an element for each thread that shares the row or for
/// each round of the longest loop.
pub fn row_starts(host: &HostArgument, threads: [u64; 3], block: Dim3, longest_loop: u64) -> String {
    let sharing = [0, 1, 2].map(|axis| match (host.row_by_thread[axis], host.row_by_block[axis]) {
        (true, _) => 1,
        (_, true) => block.to_array()[axis].into(),
        _ => threads[axis],
    });
    let length = sharing.into_iter().fold(1, u64::saturating_mul).max(longest_loop);
    format!("{}L * i", length.clamp(1, 1 << 32).next_multiple_of(ROW_UNIT))
}

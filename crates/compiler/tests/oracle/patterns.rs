//! What random kernels do not reach, and the choices of nvcc's that a learner would notice.

use warpscope_compiler::{Options, compile};
use warpscope_gpu::{Capability, Card};
use warpscope_isa::Program;

use crate::kernel::{BLOCKS, THREADS, input};
use crate::{CARDS, outputs};

const ALL_THREADS: usize = BLOCKS * THREADS;
const N: u32 = 5;

fn kernel(body: &str) -> String {
    format!(
        "__global__ void k(const unsigned *in, unsigned *out, int n) {{ int t = blockIdx.x * blockDim.x + threadIdx.x; {body} }}"
    )
}

/// Checks the first outputs in both builds, on the cards from `oldest` on.
fn check(oldest: u32, body: &str, holds: impl Fn(&[u32]) -> bool) {
    for card in CARDS.into_iter().filter(|card| Card::find(card).unwrap().capability >= Capability(oldest)) {
        for debug in [false, true] {
            let found = outputs(&kernel(body), N as i32, card, debug)
                .unwrap_or_else(|fault| panic!("{card}, debug {debug}: {fault}"));
            assert!(holds(&found), "{card}, debug {debug}: {:?}", &found[..ALL_THREADS]);
        }
    }
}

fn check_each(oldest: u32, body: &str, expected: impl Fn(usize) -> u32) {
    check(oldest, body, |found| (0..ALL_THREADS).all(|thread| found[thread] == expected(thread)));
}

fn program(card: &str, source: &str) -> Program {
    compile(source, &Options::new(&Card::find(card).unwrap())).program.unwrap()
}

fn count(body: &str, text: &str) -> usize {
    program("h100", &kernel(body)).listing().iter().filter(|line| line.text.contains(text)).count()
}

#[test]
fn a_lock_is_taken_in_turn_from_volta_on() {
    let body =
        "while (atomicCAS(out + 1, 0, 1)) {} *(volatile unsigned *)out += 2; __threadfence(); atomicExch(out + 1, 0);";
    check(70, body, |found| found[0] == 2 * ALL_THREADS as u32);
}

#[test]
fn lanes_that_add_to_one_counter_each_get_their_own_turn() {
    let body = "if (t % 3) out[2 + atomicAdd(out, n) / n] += 1; if (t & 1) atomicAdd(out + 1, t);";
    assert_eq!(count(body, "VOTE"), 2);
    check(0, body, |found| found[..2] == [85 * N, 64 * 64] && found[2..87] == [1; 85] && found[87] == 0);
}

#[test]
fn sums_that_a_card_lacks_are_still_atomic() {
    let body = "__shared__ float f; __shared__ double d[2]; __shared__ __half h[2];
        f = d[1] = 0; h[0] = h[1] = __float2half(0); __syncthreads();
        atomicAdd(&f, 1.f); atomicAdd(d + 1, 2.0); atomicAdd(h + (t & 1), __float2half(3 * (t & 1))); __syncthreads();
        out[t] = f + d[1] + __half2float(h[0]) + 10 * __half2float(h[1]);";
    check_each(70, body, |_| 64 + 128 + 960);
}

#[test]
fn groups_of_lanes_vote_and_reduce_apart() {
    let mask = "unsigned mask = 0xffu << (t & 24);";
    check_each(0, &format!("{mask} out[t] = __any_sync(mask, t == 9) + 2 * __all_sync(mask, t != 20);"), |t| {
        u32::from(t / 8 == 1) + 2 * u32::from(t / 8 != 2)
    });
    check_each(80, &format!("{mask} out[t] = __reduce_add_sync(mask, t);"), |t| (t as u32 & !7) * 8 + 28);
}

#[test]
fn a_loop_with_two_ways_in_runs() {
    let body = "unsigned v = t, i = 0; if (t & 1) goto middle; top: v = v * 3 + n; middle: v ^= in[i]; if (++i < t % 5) goto top;
        out[t] = __shfl_xor_sync(~0u, v, 1) + n;";
    let value = |t: usize| {
        (0..(t % 5).max(1))
            .fold(t as u32, |v, i| if i == 0 && t % 2 == 1 { v } else { v.wrapping_mul(3).wrapping_add(N) } ^ input(i))
    };
    check_each(0, body, |t| value(t ^ 1).wrapping_add(N));
}

#[test]
fn lanes_that_stay_in_a_loop_meet_in_each_round() {
    let body = "unsigned least = 32;
        for (int i = 0; i < n; i++) {
          if (t & 1) { if (in[t] == 12345) break; out[200 + t] = i; }
          least = min(least, __popc(__activemask()));
        }
        out[t] = least;";
    check_each(70, body, |_| 32);
}

#[test]
fn a_kernel_that_runs_out_of_uniform_registers_does_without() {
    let declared: String = (0..70).map(|k| format!("unsigned u{k} = n * {};", 2 * k + 3)).collect();
    let used: String = (0..70).map(|k| format!("v = v * v ^ u{k};")).collect();
    let round = |v: u32| (0..70).fold(v, |v, k| v.wrapping_mul(v) ^ (N * (2 * k + 3)));
    check_each(75, &format!("unsigned v = t; {declared} for (int i = 0; i < n; i++) {{ {used} }} out[t] = v;"), |t| {
        (0..N).fold(t as u32, |v, _| round(v))
    });
}

#[test]
fn a_column_is_walked_by_adding_its_stride() {
    let body = "unsigned sum = 0; for (int i = 0; i < 8; i++) sum += in[(t + i) * n + 1] + in[t + i]; out[t] = sum;";
    assert_eq!((count(body, "LDG"), count(body, "IMAD.WIDE"), count(body, "BRA")), (16, 10, 0));
    check_each(0, body, |t| {
        (t..t + 8).fold(0u32, |sum, i| sum.wrapping_add(input(i * N as usize + 1)).wrapping_add(input(i)))
    });
}

#[test]
fn loops_are_unrolled_and_branches_predicated_as_by_nvcc() {
    assert_eq!(
        count("unsigned sum = 0; for (int i = 0; i < n; i++) sum += in[t + i]; out[t] = sum;", "LDG"),
        16 + 8 + 4 + 1
    );
    assert_eq!(count("for (int i = t; i < n; i += blockDim.x) out[i] = in[i];", "LDG"), 1);
    assert_eq!(count("unsigned v = 0; if (t < n) v = in[t]; out[t] = v;", "BRA"), 0);
    assert_eq!(count("out[t] = in[t] / 7;", "MUFU"), 0);
    assert_eq!(count("((uint4 *)out)[t] = ((const uint4 *)in)[t];", ".128"), 2);
}

#[test]
fn launch_bounds_cap_the_registers_and_a_spill_is_told() {
    let body = "unsigned v[48];\n#pragma unroll\nfor (int i = 0; i < 48; i++) v[i] = in[t + i];\n__syncthreads();\n#pragma unroll\nfor (int i = 0; i < 48; i++) out[t * 48 + i] = v[i];";
    assert!(program("h100", &kernel(body)).registers > 48);
    let tight = kernel(body).replace("void", "void __launch_bounds__(1024, 2)");
    let compilation = compile(&tight, &Options::new(&Card::find("h100").unwrap()));
    assert!(compilation.program.unwrap().registers <= 32);
    assert!(compilation.diagnostics[0].message.contains("spilled"));
}

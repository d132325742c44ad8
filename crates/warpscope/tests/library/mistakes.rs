//! Mistakes that hardware lets pass get a teacher's answer, and their correct twins get none.

use warpscope::{Scenario, Severity};

use crate::{report, with};

/// The body starts on line 3 of a kernel that is launched as 2 blocks of 64 threads.
fn kernel(body: &str) -> Scenario {
    let head = "__global__ void k(int *in, int *out, int n) {\n  __shared__ int s[64], t[64]; int me = threadIdx.x;";
    let source = format!("{head}\n{}\n}}", body.trim_start());
    with(Scenario::new(source), &["grid 2", "block 64", "arg in[128]=i+1", "arg out[128]=0", "arg n=48"])
}

/// In both builds, and in a generation with each way of handling divergence.
fn variants(scenario: &Scenario) -> impl Iterator<Item = Scenario> {
    let settings: [&[&str]; 4] = [&[], &["debug true"], &["gpu t4"], &["gpu gtx1080"]];
    settings.into_iter().map(|settings| with(scenario.clone(), settings))
}

#[track_caller]
fn warns(scenario: &Scenario, line: u32, words: &[&str]) {
    for variant in variants(scenario) {
        let found = warpscope::run(&variant).map_or_else(|failure| failure.diagnostics, |report| report.diagnostics);
        let named = found.iter().find(|found| words.iter().all(|words| found.message.contains(words)));
        let named = named.unwrap_or_else(|| panic!("{:?}, debug {}: {found:#?}", variant.gpu, variant.debug));
        assert_eq!(named.span.unwrap().line, line, "{named:?}");
        assert!(named.help.is_some());
    }
}

#[track_caller]
fn is_clean(scenario: &Scenario) {
    for variant in variants(scenario) {
        let found = report(&variant).diagnostics;
        assert!(found.iter().all(|found| !found.message.contains("thread")), "{:?}: {found:#?}", variant.gpu);
    }
}

#[test]
fn a_missing_barrier_is_a_race() {
    let reversal = "s[me] = in[me];\n/*between*/\nout[me] = s[63 - me];";
    warns(&kernel(reversal), 5, &["race", "of block 0 reads `s[", "writes on line 3"]);
    is_clean(&kernel(&reversal.replace("/*between*/", "__syncthreads();")));
}

#[test]
fn a_tile_that_is_overwritten_too_early_is_a_race() {
    let rounds = "int sum = 0;\n#pragma unroll 1\nfor (int r = 0; r < n; r++) {\ns[me] = in[me] + r;\n__syncthreads();\n\
                  sum += s[63 - me];\n/*after*/ }\nout[me] = sum;";
    warns(&kernel(rounds), 8, &["race", "writes on line 6"]);
    is_clean(&kernel(&rounds.replace("/*after*/", "__syncthreads();")));
}

#[test]
fn a_plain_sum_races_but_atomics_and_flags_do_not() {
    let around = |step: &str| kernel(&format!("s[me] = 0; __syncthreads();\n{step}\n__syncthreads(); out[me] = s[0];"));
    warns(&around("s[0] += in[me];"), 4, &["race", "`s[0]`"]);
    is_clean(&around("atomicAdd(&s[0], in[me]);"));
    is_clean(&around("atomicAdd((float *)&s[0], in[me]);"));
    is_clean(&around("if (in[me] > 2) s[0] = 1;"));
    is_clean(&around("((char *)s)[me + 1] = in[me];"));
}

#[test]
fn uninitialized_shared_memory_matters_only_when_it_is_used() {
    let half_filled = "if (me < n) s[me] = in[me];\n__syncthreads();\nint v = s[me ^ 1];\n";
    warns(&kernel(&format!("{half_filled}out[me] = 2 * v;")), 5, &["uninitialized", "thread 48 of block 0", "`s[49]`"]);
    is_clean(&kernel(&format!("{half_filled}out[me] = me < n ? v : 0;")));
    warns(
        &kernel("atomicAdd(&s[in[me] & 7], 1);\n__syncthreads();\nif (me < 8) out[me] = s[me];"),
        3,
        &["uninitialized"],
    );
}

#[test]
fn a_shuffle_from_an_absent_lane_matters_only_when_it_is_used() {
    let sum = |lanes: u32| {
        format!(
            "int v = in[me];\nif (me >= {lanes}) return;\nfor (int d = 4; d > 0; d /= 2) v += __shfl_down_sync(0xff, v, d);\n\
             if (me == 0) out[0] = v;"
        )
    };
    warns(&kernel(&sum(6)), 5, &["shuffle from lane", "of block 0"]);
    is_clean(&kernel(&sum(8)));
}

#[test]
fn a_division_by_zero_is_found_in_any_block_of_a_small_launch() {
    let quotient = |expression| {
        let body = format!("int d = blockIdx.x * 64 + me - 1234;\nout[me] = {expression};");
        with(kernel(&body), &["grid 100"])
    };
    warns(&quotient("n / d"), 4, &["thread 18 of block 19 divides by zero"]);
    warns(&quotient("in[me] % d"), 4, &["divides by zero"]);
    is_clean(&quotient("d != 0 ? n / d : 0"));
    warns(&with(quotient("n / (d - 4000)"), &["exact true"]), 4, &["thread 50 of block 81 divides by zero"]);
}

#[test]
fn a_barrier_under_divergence_is_named() {
    warns(&kernel("if (me < 32) {\ns[me] = in[me];\n__syncthreads(); }\nout[me] = me;"), 5, &["barrier", "thread 32"]);
    warns(&kernel("if (me < 16) {\ns[me] = in[me];\n__syncthreads(); }\nout[me] = me;"), 5, &["barrier", "thread"]);
    is_clean(&kernel("if (blockIdx.x == 0) {\ns[me] = in[me];\n__syncthreads();\nout[me] = s[63 - me]; }"));
    let early = report(&kernel("if (me >= n) return;\ns[me] = in[me];\n__syncthreads();\nout[me] = s[n - 1 - me];"));
    assert_eq!(early.diagnostics.iter().map(|found| found.severity).collect::<Vec<_>>(), [Severity::Note]);
}

#[test]
fn an_index_that_runs_into_the_next_array_is_out_of_bounds() {
    let both =
        |index| kernel(&format!("s[me] = in[me]; t[me] = me; __syncthreads();\nout[me] = s[{index}] + t[63 - me];"));
    warns(&both("me + 1"), 4, &["out of bounds", "thread 63", "`s"]);
    is_clean(&both("(me + 1) % 64"));
}

#[test]
fn a_block_is_not_blamed_for_being_looked_at_twice() {
    let append = kernel("out[atomicAdd(&in[0], 1) - 1] = me;");
    assert!(report(&append).diagnostics.is_empty());
}

#[test]
fn a_sampled_run_says_when_blocks_read_what_others_write() {
    let shift = |from: &str| {
        let body = format!("int i = blockIdx.x * 64 + me;\nout[i] = {from}[i + 64] + 1;");
        report(&with(kernel(&body), &["grid 100000", "arg in[6400064]=1", "arg out[6400064]=0"])).coverage
    };
    assert_eq!([shift("in").blocks_communicate, shift("out").blocks_communicate], [false, true]);
}

//! What learners get wrong, each with the smallest experiment that settles it.

use warpscope::gpu::{Card, Occupancy, Usage};
use warpscope::{Report, Scenario, WarpState};

use crate::{between, example, near, recorded, report, value, with};

/// Runs a kernel with this body, in which `i` is the thread's index.
fn run(body: &str, settings: &[&str]) -> Report {
    let head =
        "__global__ void k(int n, float a, const float *x, float *y) {\nint i = blockIdx.x * blockDim.x + threadIdx.x;";
    report(&with(
        with(Scenario::new(format!("{head}\n{body}\n}}")), &["gpu textbook", "grid 1", "block 32", "arg n=1"]),
        settings,
    ))
}

const COPY: &str = "y[i] = x[i];";
const CHAIN: &str = "float v = i;\nfor (int r = 0; r < n; r++)\n#pragma unroll\nfor (int k = 0; k < 256; k++) v = v * a + 1;\ny[i] = v;";

fn share(report: &Report, state: WarpState) -> f64 {
    report.states.iter().find(|figures| figures.state == state).map_or(0.0, |figures| figures.share)
}

fn occupancy(gpu: &str, threads: u32, registers_per_thread: u32) -> Occupancy {
    Occupancy::new(&Card::find(gpu).unwrap(), Usage { threads, registers_per_thread, shared_bytes: 0 })
}

#[test]
fn an_sm_is_active_while_its_only_warp_waits() {
    let (quick, slow) = (run(COPY, &[]), run(COPY, &["set dram_latency=800"]));
    near(&slow, "active_cycles", value(&quick, "active_cycles") + 400.0, 1.0);
    assert_eq!(value(&slow, "instructions"), value(&quick, "instructions"));
    assert!(value(&slow, "ipc") < 0.7 * value(&quick, "ipc"));
}

#[test]
fn elapsed_cycles_are_a_sum_over_the_sms() {
    let (few, many) = (run(CHAIN, &["gpu v100", "set sms=10"]), run(CHAIN, &["gpu v100", "set sms=20"]));
    near(&many, "elapsed_cycles_sm", 2.0 * value(&few, "elapsed_cycles_sm"), 2.0);
    near(&many, "duration", value(&few, "duration"), 2.0);
    near(&many, "sm__cycles_active.max", 20.0 * value(&many, "sm__cycles_active.avg"), 0.1);
}

#[test]
fn idle_sms_and_the_tail_lower_sm_efficiency() {
    for (grid, percent) in [("grid 1", 10.0), ("grid 10", 100.0), ("grid 11", 55.0)] {
        near(&run(CHAIN, &["gpu t4", "set sms=10", "block 1024", "arg n=32", grid]), "sm_efficiency", percent, 6.0);
    }
}

#[test]
fn slots_are_held_and_not_issued() {
    let reports =
        [1, 2, 4, 16].map(|warps| (run(CHAIN, &["arg n=8", &format!("block {}", 32 * warps)]), f64::from(warps)));
    for (report, warps) in &reports {
        between(report, "active", 0.6 * warps, *warps);
        near(report, "issued", (warps / 4.0).min(1.0), 3.0);
    }
}

#[test]
fn a_scheduler_cannot_take_anothers_warp() {
    let busy = |warps: &str| {
        run(&format!("if (!(1 << i / 32 & {warps})) return;\n{CHAIN}"), &["gpu h100", "block 256", "arg n=16"])
    };
    let (together, apart) = (busy("0x11"), busy("0x03"));
    let working = |report: &Report| report.schedulers.iter().filter(|scheduler| scheduler.issued > 0.1).count();
    assert_eq!((working(&together), working(&apart)), (1, 2));
}

#[test]
fn warps_per_sm_and_per_scheduler_are_one_quantity() {
    let report = report(&example("none-eligible"));
    near(&report, "sm__warps_active.avg.per_cycle_active", 4.0 * value(&report, "active"), 3.0);
}

#[test]
fn a_waiting_load_does_not_block_its_unit() {
    near(&run(COPY, &["block 64"]), "cycles", value(&run(COPY, &[]), "cycles"), 5.0);
}

#[test]
fn the_states_add_up_only_with_selected() {
    let report = run(CHAIN, &["gpu a100", "block 256"]);
    near(&report, "cycles_per_instruction", report.states.iter().map(|figures| figures.cycles_per_issue).sum(), 0.01);
    near(&report, "cycles_per_instruction", 1.0 / share(&report, WarpState::Selected), 0.01);
}

#[test]
fn half_the_trips_take_half_the_time_at_the_same_stalls() {
    let body = "float sum = 0;\n#pragma unroll 1\nfor (int k = 0; k < n; k++) sum += x[32 * k + i];\ny[i] = sum;";
    let (long, short) = (run(body, &["arg n=200"]), run(body, &["arg n=100"]));
    near(&short, "cycles", value(&long, "cycles") / 2.0, 2.0);
    near(&short, "cycles_per_instruction", value(&long, "cycles_per_instruction"), 3.0);
}

#[test]
fn scoreboards_are_charged_to_the_consumer() {
    let body = "__shared__ volatile float s[32];\nfloat far = x[i];\ns[i] = far + 1;\nfloat close = s[i];\n\
        float sum = close + a;\nfloat root = __sinf(sum);\ny[i] = root * a;";
    let report = run(body, &[]);
    let top = |line| report.lines.iter().find(|figures| figures.line == line).unwrap().cost.states[0].0;
    assert_eq!([5, 7, 9].map(top), [WarpState::LongScoreboard, WarpState::ShortScoreboard, WarpState::ShortScoreboard]);
}

#[test]
fn tiling_trades_lg_throttle_for_mio_throttle() {
    let [naive, tiled] =
        ["kernel naive", "kernel tiled"].map(|kernel| report(&with(example("matmul"), &["gpu rtx4090", kernel])));
    let throttles = |report: &Report| [WarpState::LgThrottle, WarpState::MioThrottle].map(|state| share(report, state));
    let ([lg, mio], [tiled_lg, tiled_mio]) = (throttles(&naive), throttles(&tiled));
    assert!(lg > 0.1 && mio < 0.01 && tiled_lg < 0.01 && tiled_mio > 0.1, "{lg} {mio} {tiled_lg} {tiled_mio}");
}

#[test]
fn only_kepler_replays_a_strided_access() {
    for (gpu, least, most) in [("gpu k40", 2.0, 4.5), ("gpu t4", 1.0, 1.05)] {
        let report = run("y[16 * i] = x[16 * i] + a;", &[gpu, "grid 64", "block 256"]);
        let executed = value(&report, "inst_executed");
        between(&report, "inst_issued", least * executed, most * executed);
    }
}

#[test]
fn short_lived_warps_average_low_over_elapsed_cycles() {
    let over_elapsed = |passes: &str| {
        let report = run(CHAIN, &["gpu k40", "set sms=1", "block 256", passes]);
        between(&report, "sm__warps_active.avg.per_cycle_active", 5.0, 8.0);
        value(&report, "sm__warps_active.avg.per_cycle_active") * value(&report, "sm_efficiency") / 100.0
    };
    // Of the block's 8 warps, under half show when it is short.
    assert!(over_elapsed("arg n=0") < 4.0 && over_elapsed("arg n=100") > 7.0);
}

#[test]
fn occupancy_helps_only_until_latency_is_hidden() {
    let body = "float p = i, q = p + 1, r = p + 2, s = p + 3;\n#pragma unroll\n\
        for (int k = 0; k < 256; k++) { p = p * a + 1; q = q * a + 1; r = r * a + 1; s = s * a + 1; }\ny[i] = p + q + r + s;";
    let at = |slots: &str| run(body, &["gpu v100", "set sms=1", "grid 64", "block 256", slots]);
    let full = value(&at("set warp_slots=64"), "cycles");
    ["set warp_slots=32", "set warp_slots=16"].into_iter().for_each(|slots| near(&at(slots), "cycles", full, 5.0));
}

#[test]
fn registers_come_in_steps_of_eight() {
    let warps = |registers| occupancy("v100", 128, registers).warps_per_sm();
    assert_eq!((41..=49).filter(|&registers| warps(registers) != warps(registers - 1)).collect::<Vec<_>>(), [41, 49]);
    assert_eq!(["sm_50", "sm_52"].map(|gpu| occupancy(gpu, 128, 85).warps_per_sm()), [20, 20]);
}

#[test]
fn several_block_sizes_tie_for_the_best_occupancy() {
    let warps = |threads| occupancy("v100", threads, 48).warps_per_sm();
    assert_eq!(((1..=32).map(|size| warps(32 * size)).max(), warps(640), warps(1024)), (Some(40), 40, 32));
}

#[test]
fn the_issue_policy_barely_changes_the_totals() {
    let [greedy, turns] = ["set policy=greedy_oldest", "set policy=round_robin"]
        .map(|policy| run(CHAIN, &["block 256", "arg n=8", policy]));
    near(&greedy, "cycles", value(&turns, "cycles"), 5.0);
    assert_ne!(greedy.overview, turns.overview);
}

#[test]
fn bank_conflicts_matter_when_l1_is_near_its_peak() {
    let [conflicts, padded] =
        ["define PAD=0", "define PAD=1"].map(|pad| report(&with(example("bank-conflicts"), &[pad])));
    let inside = |report: &Report| share(report, WarpState::MioThrottle) + share(report, WarpState::ShortScoreboard);
    between(&conflicts, "l1tex__throughput.avg.pct_of_peak_sustained_active", 75.0, 100.0);
    assert!(inside(&conflicts) > 2.0 * inside(&padded) && value(&padded, "bank_conflicts") == 0.0);
}

#[test]
fn flushed_caches_and_a_locked_clock_slow_a_small_kernel() {
    let saxpy = |settings: &[&str]| {
        value(&report(&with(with(recorded("kernels/saxpy.cu"), &["gpu a100", "grid 4096"]), settings)), "duration")
    };
    let (cold, warm) = (saxpy(&[]), saxpy(&["set cache=warm"]));
    assert!(cold > 1.2 * warm && saxpy(&["set cache=warm", "set clock_mhz=1095"]) > 1.05 * warm);
}

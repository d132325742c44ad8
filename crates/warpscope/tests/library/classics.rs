//! Five puzzles from NVIDIA's developer forum, with the figures that were reported there. Nothing in the model knows them.

use warpscope::gpu::Card;
use warpscope::{Bound, Report, Scenario, WarpState};

use crate::{between, example, near, recorded, report, value, with};

const ACTIVE: &str = "smsp__warps_active.avg.per_cycle_active";
const ELIGIBLE: &str = "smsp__warps_eligible.avg.per_cycle_active";
const ISSUED: &str = "smsp__issue_active.avg.per_cycle_active";
const PEAK_IPC: &str = "sm__inst_executed.avg.peak_sustained";

fn run(id: &str, settings: &[&str]) -> Report {
    report(&with(example(id), settings))
}

fn advice<'a>(report: &'a Report, rule: &str) -> Option<&'a str> {
    report.advice.iter().find(|advice| advice.rule == rule).map(|advice| advice.text.as_str())
}

#[test]
fn a_waiting_warp_is_active() {
    let pinned = run("active-cycles", &[]);
    assert_eq!(pinned.setup.gpu.id, "k40");
    let [instructions, active, elapsed] =
        ["inst_executed", "active_cycles", "elapsed_cycles_sm"].map(|name| value(&pinned, name));
    near(&pinned, "ipc", instructions / active, 0.1);
    near(&pinned, "sm_efficiency", 100.0 * active / elapsed, 0.1);
    assert_eq!(value(&pinned, "thread_inst_executed"), 16.0 * instructions);
    between(&pinned, "active_cycles", 900.0, 2500.0);
    between(&pinned, "ipc", 0.0, 0.06);
    between(&pinned, "eligible_warps_per_cycle", 0.0, 0.06);
    between(&pinned, "sm_efficiency", 0.0, 4.0);
    let parts = pinned.elapsed;
    assert!(parts.launch > 0.0 && parts.idle >= 14.0 * parts.active);
    near(&pinned, "elapsed_cycles_sm", parts.launch + parts.idle + parts.active, 0.01);

    let device = run("active-cycles", &["unpinned a", "unpinned b", "unpinned c"]);
    assert!(value(&device, "active_cycles") < active);
    assert_eq!(value(&device, "inst_executed"), instructions);
}

/// The add loop in a release build: as the forum has it, with `printf` and `main`, and as it was recorded.
fn add_loops(gpu: &str, grid: u32, chains: u32) -> [Report; 2] {
    let (gpu, grid) = (format!("gpu {gpu}"), format!("grid {grid}"));
    let forum = with(example("add-loop"), &[&format!("define CHAINS={chains}")]);
    let plain = with(recorded("kernels/micro_unrolled_adds.cu"), &[&format!("define ILP={chains}")]);
    [forum, plain].map(|scenario| report(&with(scenario, &[&gpu, &grid, "block 256", "debug false"])))
}

#[test]
fn one_chain_fills_a_gtx960() {
    for report in add_loops("gtx960", 8192, 1) {
        near(&report, "issued_ipc", 3.855, 5.0);
        near(&report, "eligible_warps_per_cycle", 4.24, 15.0);
    }
}

#[test]
fn a_short_launch_issues_less() {
    for (short, long) in add_loops("gtx960", 256, 1).iter().zip(add_loops("gtx960", 8192, 1)) {
        near(short, "issued_ipc", 3.4, 12.0);
        assert!(value(short, "issued_ipc") < value(&long, "issued_ipc"));
    }
    add_loops("gtx960", 256, 4).iter().for_each(|report| near(report, "issued_ipc", 3.61, 10.0));
}

#[test]
fn a_940mx_needs_several_chains() {
    for report in add_loops("940mx", 8192, 1) {
        near(&report, "issued_ipc", 2.6, 12.0);
        near(&report, "eligible_warps_per_cycle", 2.6, 12.0);
    }
    add_loops("940mx", 8192, 4).iter().for_each(|report| between(report, "issued_ipc", 3.4, 6.0));
}

#[test]
fn the_h100_has_no_issue_pool() {
    for report in add_loops("h100", 8192, 1) {
        near(&report, ELIGIBLE, 10.7, 15.0);
        near(&report, ISSUED, 0.99, 5.0);
    }
}

fn dead_loop(settings: &[&str]) -> Report {
    report(&with(with(recorded("kernels/micro_dead_loop.cu"), &["grid 96", "block 64"]), settings))
}

#[test]
fn a_debug_build_stays_near_an_ipc_of_one() {
    for report in [run("add-loop", &[]), run("add-loop", &["define CHAINS=4"]), dead_loop(&["gpu 940mx", "debug"])] {
        assert_eq!(report.setup.gpu.id, "940mx");
        between(&report, "ipc", 0.8, 1.2);
        between(&report, "eligible_warps_per_cycle", 0.8, 1.2);
        assert_eq!(report.advice[0].rule, "debug_build");
    }
}

#[test]
fn a_release_build_removes_an_unused_loop_and_says_so() {
    let adds = |report: &Report| report.instructions.iter().any(|figures| figures.listed.opcode == "FADD");
    assert!(adds(&dead_loop(&["debug"])));
    for card in Card::all() {
        let report = dead_loop(&[&format!("gpu {}", card.id)]);
        assert!(!adds(&report) && advice(&report, "dead_code").is_some(), "{}", card.id);
        assert!(report.diagnostics.iter().any(|warning| warning.span.is_some()), "{}", card.id);
    }
}

#[test]
fn the_report_shows_each_peak() {
    for (gpu, peak) in [("k40", 7.0), ("gtx960", 6.0), ("p100", 3.0), ("gtx1080", 6.0), ("v100", 4.0), ("h100", 4.0)] {
        assert_eq!(value(&run("saxpy", &[&format!("gpu {gpu}"), "grid 1"]), PEAK_IPC), peak, "{gpu}");
    }
}

#[test]
fn only_a_mix_of_pipes_issues_in_pairs() {
    for (gpu, mixed, peak, adds) in [("gpu gtx960", 4.5, 6.0, 4.0), ("gpu p100", 2.2, 3.0, 2.0)] {
        between(&run("dual-issue", &[gpu]), "issued_ipc", mixed, peak);
        let alone = run("dual-issue", &[gpu, "define MIX=0"]);
        let executed = alone.instructions.iter().filter(|it| it.listed.opcode == "FADD").map(|it| it.cost.executed);
        let rate = executed.sum::<f64>() / value(&alone, "active_cycles");
        assert!((0.9 * adds..=adds).contains(&rate), "{gpu}: {rate} adds in a cycle");
    }
}

#[test]
fn a_loop_of_adds_stays_under_one_instruction_for_each_scheduler() {
    for (gpu, most) in [("gpu gtx960", 4.0), ("gpu p100", 2.0)] {
        between(&run("dual-issue", &[gpu, "define MIX=0"]), "issued_ipc", 0.9 * most, most);
    }
}

#[test]
fn few_warps_are_blamed_on_the_grid() {
    let report = run("few-warps", &[]);
    assert_eq!(report.setup.gpu.id, "v100");
    between(&report, ACTIVE, 2.5, 4.0);
    between(&report, ELIGIBLE, 0.0, 0.15);
    let text = advice(&report, "issue_slot_utilization").unwrap();
    for words in ["once in", "16 slots", "active warps", "are eligible", "the grid gives an SM only 2 blocks"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn more_warps_do_not_help_a_saturated_unit() {
    let report = run("none-eligible", &[]);
    assert_eq!((report.setup.gpu.id.as_str(), report.setup.occupancy.warps_per_sm()), ("v100", 48));
    between(&report, ACTIVE, 10.5, 12.0);
    between(&report, ELIGIBLE, 0.0, 0.05);
    between(&report, ISSUED, 0.0, 1.0 / 50.0);
    let text = advice(&report, "issue_slot_utilization").unwrap();
    assert!(
        text.contains("More warps on an SM will not help") && text.contains("Stall L") && text.contains("on line 8"),
        "{text}"
    );
    assert!(report.advice.iter().all(|advice| !advice.rule.contains("occupancy")));
}

#[test]
fn shared_memory_can_leave_one_block_on_an_sm() {
    let report = run("saxpy", &["gpu k40", "block 128", "shared 49152"]);
    assert_eq!(value(&report, "sm__maximum_warps_avg_per_active_cycle"), 4.0);
    assert!(advice(&report, "issue_slot_utilization").unwrap().contains("runs out of shared memory at 4 warps"));
}

#[test]
fn a_warp_cannot_change_its_scheduler() {
    let (crowded, spread) = (run("one-scheduler", &[]), run("one-scheduler", &["arg busy=0x000f"]));
    near(&crowded, "sm__cycles_active.avg", 35_200.0, 10.0);
    near(&crowded, ISSUED, 0.94, 10.0);
    near(&spread, "sm__cycles_active.avg", 10_600.0, 10.0);
    assert_eq!(crowded.verdict.bound, Bound::EmptySchedulers);
    assert!(crowded.verdict.detail.starts_with("3 of 4 schedulers are empty"));
    assert!(!spread.verdict.detail.contains("empty"));
    assert_eq!(crowded.states[0].state, WarpState::NotSelected);
    near(&crowded, "eligible_warps_per_cycle", crowded.schedulers.iter().map(|each| each.eligible).sum(), 0.01);
}

/// The duration of an example as it opens, then that of each of its tries.
fn durations(id: &str) -> Vec<f64> {
    let file = warpscope::examples::Example::find(id).unwrap().file();
    let scenarios: Vec<Scenario> =
        [file.scenario].into_iter().chain(file.tries.into_iter().map(|(_, changed)| changed)).collect();
    scenarios.iter().map(|scenario| value(&report(scenario), "gpu__time_duration.sum")).collect()
}

#[test]
fn the_examples_improve_as_their_explanations_say() {
    for (id, gain) in [
        ("few-warps", 1.2),
        ("coalescing", 1.5),
        ("bank-conflicts", 1.3),
        ("divergence", 1.7),
        ("matmul", 1.1),
        ("reduction", 1.1),
    ] {
        let durations = durations(id);
        assert!(durations.windows(2).all(|pair| pair[0] > gain * pair[1]), "{id}: {durations:?}");
    }
    let &[strided, fuller, consecutive] = durations("none-eligible").as_slice() else { panic!() };
    assert!(fuller > 0.95 * strided && consecutive < 0.3 * strided);
    let (release, debug) = (run("saxpy", &[]), run("saxpy", &["debug"]));
    assert!(
        [ELIGIBLE, ISSUED, "gpu__time_duration.sum"].iter().all(|name| value(&debug, name) > value(&release, name))
    );
}

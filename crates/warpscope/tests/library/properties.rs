//! What holds for every example on every card.

use proptest::prelude::*;
use proptest::sample::select;
use warpscope::examples::EXAMPLES;
use warpscope::gpu::Card;
use warpscope::{Progress, Report, Scenario, Simulation, WarpState, Window};

use crate::report;

#[track_caller]
fn same(a: f64, b: f64, what: &str) {
    assert!((a - b).abs() <= 1e-6 * a.abs().max(b.abs()), "{what}: {a} is not {b}");
}

/// What is impossible in a report.
fn impossible(report: &Report, card: &Card) -> Vec<String> {
    let value = |name: &str| report.value(name).unwrap();
    let mut faults = Vec::new();
    let mut at_most = |what: &str, value: f64, most: f64| {
        if !(0.0..=most * (1.0 + 1e-6)).contains(&value) {
            faults.push(format!("{what} is {value}, not from 0 to {most}"));
        }
    };
    for metric in report.sections.iter().flat_map(|section| &section.metrics).chain(&report.nvprof) {
        at_most(&metric.name, metric.value, if metric.shown_unit == "%" { 100.0 } else { 1e18 });
    }
    let rising = [
        "smsp__issue_active.avg.per_cycle_active",
        "smsp__warps_eligible.avg.per_cycle_active",
        "smsp__warps_active.avg.per_cycle_active",
        "smsp__warps_active.avg.peak_sustained",
    ];
    let pairs = [
        ["ipc", "issued_ipc"],
        ["issued_ipc", "sm__inst_executed.avg.peak_sustained"],
        ["sm__warps_active.avg.per_cycle_active", "sm__maximum_warps_avg_per_active_cycle"],
        ["sm__cycles_active.max", "gpc__cycles_elapsed.max"],
    ];
    for pair in rising.windows(2).chain(pairs.iter().map(|pair| &pair[..])) {
        at_most(pair[0], value(pair[0]), value(pair[1]));
    }
    let issues = value("issue_slot_utilization") / 100.0 * f64::from(card.schedulers());
    if !card.dual_issue() {
        at_most("IPC without dual issue", value("issued_ipc"), issues);
    }
    if !card.replays() {
        at_most("issues without replays", value("issued_ipc"), value("ipc"));
    }
    if card.issue_pool() == 0 {
        at_most(
            "Stall Allocation",
            value("smsp__average_warps_issue_stalled_allocation_stall_per_issue_active.ratio"),
            0.0,
        );
    }
    faults
}

#[test]
fn every_example_is_possible_on_every_card() {
    let mut faults = Vec::new();
    for example in EXAMPLES {
        for card in Card::all() {
            match warpscope::run(&Scenario { gpu: card.id.into(), ..example.file().scenario }) {
                Ok(report) => faults.extend(
                    impossible(&report, &card).iter().map(|fault| format!("{} on {}: {fault}", example.id, card.id)),
                ),
                Err(failure) => faults.push(format!("{} on {}: {failure}", example.id, card.id)),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_example_and_try_runs_without_a_warning_or_a_guessed_launch() {
    for example in EXAMPLES {
        let file = example.file();
        for scenario in file.tries.iter().map(|(_, changed)| changed).chain([&file.scenario]) {
            let Report { setup, diagnostics, .. } = report(scenario);
            assert_eq!(diagnostics, [], "{}", example.id);
            assert!(![setup.grid_origin, setup.block_origin].contains(&warpscope::Origin::Guessed), "{}", example.id);
        }
    }
}

/// A few blocks of an example, on a few SMs of any card.
fn launches() -> impl Strategy<Value = Scenario> {
    let small = ["saxpy", "add-loop", "bank-conflicts", "divergence", "reduction", "dual-issue"];
    let policies = ["oldest_block", "greedy_oldest", "greedy_youngest", "round_robin"];
    let cards: Vec<_> = Card::all().map(|card| card.id).collect();
    (select(small.to_vec()), select(cards), 1..12, 1..3, select(policies.to_vec()), any::<bool>()).prop_map(
        |(id, gpu, grid, sms, policy, exact)| {
            let settings = [
                format!("gpu {gpu}"),
                format!("grid {grid}"),
                format!("set sms={sms}"),
                format!("set policy={policy}"),
            ];
            Scenario {
                exact,
                debug: false,
                ..crate::with(crate::example(id), &settings.each_ref().map(String::as_str))
            }
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn slices_and_clones_change_nothing(scenario in launches(), slice in 1..3000_u64, stop in 0..20_usize) {
        let mut sliced = Simulation::start(&scenario).unwrap();
        for _ in 0..stop {
            sliced.advance(slice).unwrap();
        }
        let mut clone = sliced.clone();
        while let Progress::Running(done) = sliced.advance(slice).unwrap() {
            prop_assert!((0.0..=1.0).contains(&done));
        }
        clone.finish().unwrap();
        prop_assert!(sliced.report() == report(&scenario));
        prop_assert!(sliced.report_with_buffers() == clone.report_with_buffers());
    }

    #[test]
    fn issued_eligible_active_and_slots_rise_in_every_cycle(scenario in launches(), share in 0.0..1.0) {
        let mut simulation = Simulation::start(&scenario).unwrap();
        simulation.finish().unwrap();
        let start = (share * simulation.report().overview.window.end as f64) as u64;
        let mut replay = simulation.zoom(Window { sm: 0, start, end: start + 512 });
        while replay.advance(1 << 20).unwrap() != Progress::Done {}
        let (series, slots) = (replay.series(), u64::from(scenario.card().unwrap().slots_per_scheduler()));
        prop_assert_eq!(series.bucket_cycles, 1);
        for cycle in series.schedulers.iter().flatten() {
            prop_assert!(cycle.issued == cycle.eligible.min(1) && cycle.eligible <= cycle.active && cycle.active <= slots, "{cycle:?}");
        }
    }

    #[test]
    fn every_warp_cycle_is_counted_once(scenario in launches()) {
        let report = report(&scenario);
        let value = |name: &str| report.value(name).unwrap();
        let eligible = value("smsp__warps_eligible.avg.per_cycle_active");
        let share = |wanted: fn(WarpState) -> bool| report.states.iter().filter(|each| wanted(each.state)).map(|each| each.share).sum::<f64>();
        same(share(|_| true), 1.0, "states");
        same(share(WarpState::is_eligible) * value("smsp__warps_active.avg.per_cycle_active"), eligible, "eligible states");
        same(report.instructions.iter().map(|each| each.cost.share).sum(), 1.0, "instructions");
        same(report.eligible_histogram.iter().sum(), 1.0, "histogram");
        same(report.eligible_histogram.iter().zip(0..).map(|(share, warps)| share * f64::from(warps)).sum(), eligible, "histogram's mean");
        same(report.nvprof.iter().filter(|each| each.name.starts_with("stall_")).map(|each| each.value).sum(), 100.0, "nvprof's stalls");
    }
}

//! The sentence on why a warp waits, for every state that the simulator has.

use std::collections::BTreeMap;

use warpscope::{Scenario, Simulation, Window};
use warpscope_examples::EXAMPLES;
use warpscope_report::why::{Target, control_help, why};

/// What no example has: doubles on a card with few units for them, a fence, and a loop that is not unrolled.
const RARE: &str = "__global__ void rare(double *x) {
    double a = threadIdx.x, b = a + 1;
#pragma unroll 1
    for (int k = 0; k < 8; k++) { a = a * b + 1; b = b * 0.5 + 2; }
    x[threadIdx.x] = a + b;
    __threadfence();
    x[threadIdx.x + 1024] = a;
}";

/// One sentence for each state, from some cycles of each example.
fn sentences() -> BTreeMap<&'static str, String> {
    let mut found = BTreeMap::new();
    let settings = [("gpu", "rtx4090"), ("grid", "1"), ("block", "1024")].map(|(key, text)| (key.into(), text.into()));
    let rare = Scenario::new(RARE).with(&settings).unwrap();
    for (scenario, steps) in EXAMPLES.iter().map(|example| (example.file().scenario, 2)).chain([(rare, 64)]) {
        let mut simulation = Simulation::start(&scenario).unwrap();
        simulation.finish().unwrap();
        let report = simulation.report();
        let end = report.overview.window.end;
        let cycles =
            [10, 60, 250, 420, 700, 1100, end - 5].into_iter().chain((1..steps).map(|step| end * step / steps));
        for cycle in cycles.filter(|&cycle| cycle < end) {
            let mut replay = simulation.trace(Window { sm: 0, start: cycle, end: cycle + 1 });
            replay.advance(u64::MAX).unwrap();
            for warp in replay.snapshot().schedulers.iter().flat_map(|scheduler| &scheduler.slots).flatten() {
                let sentence = why(&report, warp);
                let leads_somewhere = |target| match target {
                    Target::Instruction(index) => (index as usize) < report.instructions.len(),
                    Target::Warp(slot) => slot != warp.name.slot,
                    Target::Moment { cycle, .. } => cycle <= end,
                };
                assert!(sentence.0.iter().filter_map(|phrase| phrase.target).all(leads_somewhere), "{sentence}");
                found.entry(warp.state.name()).or_insert(sentence.to_string());
            }
        }
    }
    found
}

#[test]
fn each_state_names_its_own_cause() {
    let found = sentences();
    for (state, words) in [
        ("selected", " issues "),
        ("not_selected", "but its scheduler picks warp "),
        ("wait", "issued at cycle "),
        ("long_scoreboard", "and returns at cycle "),
        ("short_scoreboard", "issued at cycle "),
        ("math_pipe_throttle", " is taken until cycle "),
        ("mio_throttle", " is full until cycle "),
        ("lg_throttle", "the LG queue"),
        ("tex_throttle", "the queue for the SM's one FP64 unit is full until cycle "),
        ("membar", "the fence MEMBAR (line 6), issued at cycle "),
        ("branch_resolving", "where it goes on after BRA (line 4), issued at cycle "),
        ("imc_miss", "not in the SM's cache yet, and arrives at cycle "),
        ("dispatch_stall", "is still dispatching "),
        ("barrier", "barrier"),
        ("no_instruction", "fetching this instruction"),
        ("drain", "keeps its slot until cycle "),
        ("allocation_stall", "whose seats are taken by warp "),
    ] {
        assert!(found[state].contains(words), "{}", found[state]);
    }
}

#[test]
fn control_bits_explain_themselves_and_name_the_load() {
    let report = warpscope::run(&Scenario::new(super::SAXPY)).unwrap();
    let help = |opcode| {
        let index = report.instructions.iter().position(|figures| figures.listed.opcode == opcode).unwrap();
        control_help(&report.instructions, index).join(" ")
    };
    assert!(help("LDG").contains("until its result is written"), "{}", help("LDG"));
    assert!(
        help("FFMA").contains("which `LDG` on line 37 takes") && help("FFMA").contains("5 cycles later"),
        "{}",
        help("FFMA")
    );
}

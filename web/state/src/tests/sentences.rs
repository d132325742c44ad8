//! The sentence on why a warp waits, for every state that the examples reach.

use std::collections::BTreeMap;

use warpscope::{Simulation, Window};
use warpscope_examples::EXAMPLES;
use warpscope_report::why::{Target, control_help, why};

/// One sentence for each state, from some cycles of each example.
fn sentences() -> BTreeMap<&'static str, String> {
    let mut found = BTreeMap::new();
    for example in EXAMPLES {
        let mut simulation = Simulation::start(&example.file().scenario).unwrap();
        simulation.finish().unwrap();
        let report = simulation.report();
        let end = report.overview.window.end;
        for cycle in [10, 60, 250, 420, 700, 1100, end / 2, end - 5].into_iter().filter(|&cycle| cycle < end) {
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
    println!("{found:#?}");
    for (state, words) in [
        ("selected", " issues "),
        ("not_selected", "but its scheduler picks warp "),
        ("wait", "issued at cycle "),
        ("long_scoreboard", "and returns at cycle "),
        ("short_scoreboard", "issued at cycle "),
        ("math_pipe_throttle", " is taken until cycle "),
        ("mio_throttle", " is full until cycle "),
        ("lg_throttle", "the LG queue"),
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
    let report = warpscope::run(&warpscope::Scenario::new(super::SAXPY)).unwrap();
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

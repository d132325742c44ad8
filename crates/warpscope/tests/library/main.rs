//! The library as its callers see it. One binary, because each takes long to link.

mod bad_input;
mod classics;
mod grading;
mod lessons;
mod listings;
mod manual;
mod mistakes;
mod properties;
mod questions;
mod session;
mod whole_files;

use warpscope::{Diagnostic, Report, Scenario, Severity, Simulation};

const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hardware/h100");

/// A file of the recordings.
fn recorded(path: &str) -> Scenario {
    Scenario::new(std::fs::read_to_string(format!("{RECORDINGS}/{path}")).unwrap())
}

fn example(id: &str) -> Scenario {
    warpscope::examples::Example::find(id).unwrap().file().scenario
}

#[track_caller]
fn value(report: &Report, name: &str) -> f64 {
    report.value(name).unwrap()
}

#[track_caller]
fn between(report: &Report, name: &str, least: f64, most: f64) {
    let value = value(report, name);
    assert!((least..=most).contains(&value), "{name} is {value}, not from {least} to {most}");
}

#[track_caller]
fn near(report: &Report, name: &str, expected: f64, percent: f64) {
    between(report, name, expected * (1.0 - percent / 100.0), expected * (1.0 + percent / 100.0));
}

/// Each setting is written `KEY VALUE`, as its flag is.
fn with(mut scenario: Scenario, settings: &[&str]) -> Scenario {
    for setting in settings {
        let (key, value) = setting.split_once(' ').unwrap_or((setting, ""));
        scenario.set(key, value).unwrap();
    }
    scenario
}

#[track_caller]
fn report(scenario: &Scenario) -> Report {
    warpscope::run(scenario).unwrap_or_else(|failure| panic!("{failure}"))
}

/// A buffer's first scalars and its sum, after the exact run.
#[track_caller]
fn buffer(scenario: &Scenario, name: &str) -> (Vec<f64>, f64) {
    let mut simulation = Simulation::start(&Scenario { exact: true, ..scenario.clone() }).unwrap();
    simulation.finish().unwrap();
    let buffers = simulation.report_with_buffers().unwrap().buffers.unwrap();
    let (_, summary) = buffers.into_iter().find(|(other, _)| other == name).unwrap();
    (summary.first[..4.min(summary.first.len())].to_vec(), summary.sum)
}

/// Checks that the scenario is refused with these words, and returns the error.
#[track_caller]
fn refused(scenario: &Scenario, words: &str) -> Diagnostic {
    let failure = warpscope::run(scenario).map(|report| report.verdict).expect_err(words);
    let error = failure.diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error).unwrap();
    assert!(error.message.contains(words), "`{words}` is not in `{}`", error.message);
    error
}

//! Turns a run's counters into a [`Report`], and a report into text. It knows neither compiler nor simulator.

mod advice;
mod costs;
pub mod format;
mod metrics;
mod notes;
mod profile;
mod states;
mod verdict;
pub mod why;
pub mod words;

use warpscope_gpu::Card;
use warpscope_model::{ElapsedCycles, ListedInstruction, Outcome, Report, SchedulerCounters, SchedulerFigures, Setup};

pub use notes::{parts, validation};
use profile::{Profile, ratio};
pub use states::{state_help, state_label};

/// The report of a finished run. `listing` has one entry for each of the outcome's instruction counters.
pub fn build(card: &Card, setup: &Setup, listing: &[ListedInstruction], outcome: Outcome) -> Report {
    let counters = &outcome.counters;
    let profile = Profile::new(card, setup, listing, counters);
    let verdict = verdict::verdict(&profile);
    let per_sm_cycle = |count| ratio(count, profile.sm_cycles);
    let scheduler = |counted: &SchedulerCounters| SchedulerFigures {
        occupied: per_sm_cycle(counted.active_cycles),
        active: per_sm_cycle(counted.warp_cycles),
        eligible: per_sm_cycle(counted.eligible_warp_cycles),
        issued: per_sm_cycle(counted.issue_cycles),
    };
    let launch = counters.launch_cycles * profile.sms();
    let idle = (profile.elapsed_sm_cycles() - launch - profile.sm_cycles).max(0.0);
    Report {
        model_version: env!("CARGO_PKG_VERSION").to_owned(),
        setup: setup.clone(),
        kernels: vec![setup.kernel.clone()],
        sections: metrics::sections(&profile),
        nvprof: metrics::nvprof(&profile),
        advice: advice::advice(&profile, verdict.bound),
        verdict,
        states: states::figures(&profile),
        schedulers: counters.schedulers.iter().map(scheduler).collect(),
        eligible_histogram: counters.eligible_histogram.iter().map(|&n| ratio(n, profile.scheduler_cycles)).collect(),
        elapsed: ElapsedCycles { launch, idle, active: profile.sm_cycles },
        lines: costs::lines(&profile),
        instructions: costs::instructions(&profile),
        notes: notes::notes(setup, &outcome.coverage),
        overview: outcome.overview,
        coverage: outcome.coverage,
        printed: outcome.printed,
        diagnostics: outcome.warnings,
        buffers: None,
    }
}

//! The answer in two sentences: how long the launch took and what bounds it, then what the schedulers see.

use warpscope_model::{Bound, Pipe, Verdict};

use crate::profile::{Profile, largest, ratio};
use crate::states;
use crate::words::{self, amount, duration, figure, on_line};

/// A unit that is busy for this share of the time bounds the launch.
const SATURATED: f64 = 0.75;

pub fn verdict(profile: &Profile) -> Verdict {
    let bound = bound(profile);
    let stall = profile.top_stall();
    let line = profile.line_of(stall);
    let mut detail = Vec::new();
    let empty = profile.empty_schedulers();
    if empty > 0 {
        let verb = if empty == 1 { "is" } else { "are" };
        detail.push(format!(
            "{empty} of {} schedulers {verb} empty, and left out of the averages.",
            profile.schedulers()
        ));
    }
    detail.push(format!(
        "Each {}scheduler issues {}: {} active, {} eligible.",
        if empty > 0 { "other " } else { "" },
        issue_rate(profile),
        amount(profile.active_warps(), "warp"),
        figure(profile.eligible_warps())
    ));
    let waits = profile.eligible_warps() < 0.5 * profile.active_warps();
    if waits {
        detail.push(format!("The largest wait is {}{}.", states::words(stall).label, on_line(line)));
    }
    if profile.setup.debug {
        detail.push("This is a debug build.".to_owned());
    }
    Verdict {
        bound,
        headline: format!("{}, bound by {}.", duration(profile.duration_ns()), cause(bound)),
        detail: detail.join(" "),
        line: line.filter(|_| waits),
    }
}

/// Completes "issues ...".
pub fn issue_rate(profile: &Profile) -> String {
    match profile.issued_warps() {
        issued @ 0.6.. => format!("in {} of its cycles", words::percent(issued)),
        issued => format!("once in {} cycles", figure(ratio(1.0, issued))),
    }
}

/// Completes "bound by ...".
pub fn cause(bound: Bound) -> String {
    let fixed = match bound {
        Bound::LaunchOverhead => "launch overhead",
        Bound::TooFewBlocks => "too few blocks",
        Bound::BlockStarts => "the rate at which blocks start",
        Bound::EmptySchedulers => "empty schedulers",
        Bound::Dram => "DRAM bandwidth",
        Bound::L2 => "L2 bandwidth",
        Bound::L1 => "the bandwidth of L1 and shared memory",
        Bound::Pcie => "PCIe bandwidth",
        Bound::Issue => "instruction issue",
        Bound::Latency(state) => states::words(state).bound,
        Bound::Pipe(pipe) => return format!("the {} pipe ({})", words::pipe(pipe).0, words::pipe(pipe).1),
    };
    fixed.to_owned()
}

/// Whether a unit is at its limit, so that more warps would only queue for it.
pub fn is_saturated(bound: Bound) -> bool {
    matches!(bound, Bound::Dram | Bound::L2 | Bound::L1 | Bound::Pcie | Bound::Pipe(_) | Bound::Issue)
}

fn bound(profile: &Profile) -> Bound {
    let (card, running) = (profile.card, profile.running_cycles());
    if profile.counters.launch_cycles > running {
        return Bound::LaunchOverhead;
    }
    let while_running = ratio(profile.counters.elapsed_cycles, running);
    let shared_units = [
        (Bound::Pcie, profile.pcie_use() * while_running),
        (Bound::Dram, profile.dram_use() / card.dram_efficiency() * while_running),
        (Bound::L2, profile.l2_use() * while_running),
    ];
    // What the outer one moves also passes through L2, which would be no faster for moving it sooner.
    if let Some((bound, _)) = shared_units.into_iter().find(|&(_, share)| share >= SATURATED) {
        return bound;
    }
    if 2.0 * profile.blocks() <= profile.sms() {
        return Bound::TooFewBlocks;
    }
    if profile.empty_schedulers() > 0 && profile.issued_warps() >= 0.5 {
        return Bound::EmptySchedulers;
    }
    let (pipe, pipe_use) = profile.busiest_pipe(|_| true);
    let sm_units = [
        (Bound::L1, profile.l1_use()),
        (if pipe == Pipe::Lsu && profile.l1_use() >= SATURATED { Bound::L1 } else { Bound::Pipe(pipe) }, pipe_use),
        // A pipe that takes nearly every instruction says more than the issue slots that feed it.
        (Bound::Issue, if pipe_use >= SATURATED { 0.0 } else { profile.issue_slot_use() }),
        (Bound::BlockStarts, ratio(profile.blocks() / profile.sms() * profile.block_interval(), running)),
    ];
    saturated(sm_units).unwrap_or_else(|| Bound::Latency(profile.top_stall()))
}

fn saturated(units: impl IntoIterator<Item = (Bound, f64)>) -> Option<Bound> {
    largest(units).filter(|&(_, share)| share >= SATURATED).map(|(bound, _)| bound)
}

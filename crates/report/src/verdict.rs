//! The answer in two sentences: how long the launch took and what bounds it, then what the schedulers see.

use warpscope_model::{Bound, Pipe, Verdict};

use crate::profile::{Profile, largest, ratio};
use crate::states;
use crate::words::{self, amount, duration, figure, on_line};

/// A unit that is busy for this share of the time bounds the launch.
const SATURATED: f64 = 0.75;
/// L2 has many slices, so requests hardly queue until nearly all are busy.
const L2_SATURATED: f64 = 0.9;

pub fn verdict(profile: &Profile) -> Verdict {
    let bound = bound(profile);
    let stall = profile.top_stall();
    let line = profile.line_of(stall);
    let mut detail = Vec::new();
    if let Bound::Pipe(pipe) = bound {
        detail.push(format!("That pipe does {}.", words::pipe(pipe).1));
    }
    let empty = profile.empty_schedulers();
    if empty > 0 {
        let verb = if empty == 1 { "is" } else { "are" };
        detail.push(format!(
            "{empty} of {} schedulers {verb} empty, and left out of the averages.",
            profile.schedulers()
        ));
    }
    let subject = match (empty > 0, profile.schedulers() - empty as f64 > 1.0) {
        (false, true) => "Each scheduler",
        (false, false) => "The scheduler",
        (true, true) => "Each of the others",
        (true, false) => "The one in use",
    };
    detail.push(format!(
        "{subject} issues {}: {} active, {} eligible.",
        issue_rate(profile),
        amount(profile.active_warps(), "warp"),
        figure(profile.eligible_warps())
    ));
    // A wait costs time only where it leaves issue slots empty.
    let waits = profile.eligible_warps() < 0.5 * profile.active_warps() && profile.issued_warps() < 0.9;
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
        Bound::Tail => "a tail, in which most SMs are idle",
        Bound::BlockStarts => "the rate at which blocks start",
        Bound::EmptySchedulers => "empty schedulers",
        Bound::Dram => "DRAM bandwidth",
        Bound::L2 => "L2 bandwidth",
        Bound::L1 => "the bandwidth of L1 and shared memory",
        Bound::Pcie => "PCIe bandwidth",
        Bound::Issue => "instruction issue",
        Bound::Latency(state) => states::words(state).bound,
        Bound::Pipe(pipe) => return format!("the {} pipe", words::pipe(pipe).0),
    };
    fixed.to_owned()
}

/// The unit that is at its limit, so that more warps would only queue for it. It may be so in just a few SMs.
pub fn saturated_unit(profile: &Profile) -> Option<Bound> {
    shared_unit(profile).or(sm_unit(profile).filter(|&bound| bound != Bound::BlockStarts))
}

fn bound(profile: &Profile) -> Bound {
    if profile.counters.launch_cycles > profile.running_cycles() {
        return Bound::LaunchOverhead;
    }
    let is_uneven = profile.sm_cycles / profile.sms() <= 0.6 * profile.counters.busiest_sm_active_cycles;
    let idleness = [
        (Bound::TooFewBlocks, profile.blocks() <= 0.6 * profile.sms()),
        (Bound::Tail, is_uneven),
        (Bound::EmptySchedulers, profile.empty_schedulers() > 0 && profile.issued_warps() >= 0.5),
    ];
    let idle = idleness.into_iter().find_map(|(bound, holds)| holds.then_some(bound));
    shared_unit(profile).or(idle).or_else(|| sm_unit(profile)).unwrap_or_else(|| Bound::Latency(profile.top_stall()))
}

/// The outermost counts, since what it moves also keeps L2 busy.
fn shared_unit(profile: &Profile) -> Option<Bound> {
    let while_running = ratio(profile.counters.elapsed_cycles, profile.running_cycles());
    let units = [
        (Bound::Pcie, profile.pcie_use(), SATURATED),
        (Bound::Dram, profile.dram_use() / profile.card.dram_efficiency(), SATURATED),
        (Bound::L2, profile.l2_use(), L2_SATURATED),
    ];
    units.into_iter().find(|&(_, share, least)| share * while_running >= least).map(|(bound, ..)| bound)
}

fn sm_unit(profile: &Profile) -> Option<Bound> {
    let (pipe, pipe_use) = profile.busiest_pipe(|_| true);
    let starts = profile.blocks() / profile.sms() * profile.block_interval();
    let units = [
        (Bound::L1, profile.l1_use()),
        (if pipe == Pipe::Lsu && profile.l1_use() >= SATURATED { Bound::L1 } else { Bound::Pipe(pipe) }, pipe_use),
        // A pipe that takes nearly every instruction says more than the issue slots that feed it.
        (Bound::Issue, if pipe_use >= SATURATED { 0.0 } else { profile.issue_slot_use() }),
        (Bound::BlockStarts, ratio(starts, profile.running_cycles())),
    ];
    largest(units).filter(|&(_, share)| share >= SATURATED).map(|(bound, _)| bound)
}

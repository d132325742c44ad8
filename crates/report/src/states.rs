//! Each warp state in words, declared once.

use warpscope_model::{StateFigures, WarpState, sort_by_rank};

use crate::profile::{Profile, ratio};

pub struct StateWords {
    pub label: &'static str,
    /// Completes "The warp ...".
    pub cause: &'static str,
    pub cure: &'static str,
    /// Completes "bound by ...", where this is the top stall and no unit is saturated.
    pub bound: &'static str,
}

pub fn words(state: WarpState) -> StateWords {
    let (label, cause, cure, bound) = match state {
        WarpState::Selected => ("Selected", "issues an instruction", "This is not a stall.", "instruction issue"),
        WarpState::NotSelected => (
            "Stall Not Selected",
            "is eligible, but its scheduler picks another",
            "There is nothing to cure: the scheduler has more than enough warps.",
            "instruction issue",
        ),
        WarpState::Wait => (
            "Stall Wait",
            "sits out a fixed delay that the compiler wrote in, mostly for the result of an earlier instruction",
            "Give each thread independent chains of work, unroll loops, or run more warps.",
            "instruction latency",
        ),
        WarpState::LongScoreboard => (
            "Stall Long Scoreboard",
            "needs the result of a global or local memory access, even one that hits in L1",
            "Start several loads before using the first, coalesce them, or keep reused data in shared memory.",
            "memory latency",
        ),
        WarpState::ShortScoreboard => (
            "Stall Short Scoreboard",
            "needs a result that takes a variable time inside the SM, from shared memory, a shuffle or a special function",
            "Remove bank conflicts, and keep values that are used again in registers.",
            "the latency of shared memory and special functions",
        ),
        WarpState::MathPipeThrottle => (
            "Stall Math Pipe Throttle",
            "has its inputs, but the pipe that it needs is still taken",
            "Do less of that kind of arithmetic, or move some of it to another pipe.",
            "waits for a math pipe",
        ),
        WarpState::MioThrottle => (
            "Stall MIO Throttle",
            "finds the queue for shared memory, shuffles and special functions full",
            "Use fewer and wider shared accesses, without bank conflicts.",
            "the shared-memory queue",
        ),
        WarpState::LgThrottle => (
            "Stall LG Throttle",
            "finds the queue for global and local accesses full, which is a matter of rate and not of latency",
            "Use fewer and wider accesses, coalesce them, and keep arrays out of local memory.",
            "the global-memory queue",
        ),
        WarpState::TexThrottle => (
            "Stall Tex Throttle",
            "finds the texture queue full, which also takes double arithmetic on some cards",
            "Use float in place of double, and fewer fetches.",
            "the texture queue",
        ),
        WarpState::Barrier => (
            "Stall Barrier",
            "waits at a barrier for the other warps of its block",
            "Share the work evenly between barriers, use fewer of them, or use smaller blocks.",
            "barriers",
        ),
        WarpState::Membar => (
            "Stall Membar",
            "waits at a memory fence for its earlier accesses to finish",
            "Use fewer fences, or narrower ones.",
            "memory fences",
        ),
        WarpState::BranchResolving => (
            "Stall Branch Resolving",
            "waits to learn where a branch leads",
            "Unroll short loops, and branch less often.",
            "branches",
        ),
        WarpState::NoInstruction => (
            "Stall No Instruction",
            "waits for its next instruction to be fetched",
            "Short launches pay this for a cold instruction cache, so give the launch more work; in a long one, unroll less.",
            "instruction fetch",
        ),
        WarpState::ImcMiss => (
            "Stall IMC Miss",
            "waits for a constant that missed its cache; kernel parameters are constants, so the first warps always do",
            "Give the launch more work, so that the cold start counts for less.",
            "cold constant caches",
        ),
        WarpState::Drain => (
            "Stall Drain",
            "has exited, but holds its slot until its stores have left the SM",
            "Coalesce the last stores, and avoid contended atomics.",
            "stores and atomics that are still draining",
        ),
        WarpState::DispatchStall => (
            "Stall Dispatch Stall",
            "is ready, but held back by a conflict over registers or the dispatch port",
            "There is little that source code can do about it.",
            "dispatch conflicts",
        ),
        WarpState::Sleeping => ("Stall Sleeping", "sleeps, or has yielded", "Sleep less.", "sleeping warps"),
        WarpState::AllocationStall => (
            "Stall Allocation",
            "is ready, but has no seat in the small pool of warps that compete for issue on this card (an inferred mechanism)",
            "More warps will not help; independent chains of work in each thread will.",
            "instruction latency",
        ),
    };
    StateWords { label, cause, cure, bound }
}

/// As Nsight Compute's chart has it.
pub fn state_label(state: WarpState) -> &'static str {
    words(state).label
}

pub fn state_help(state: WarpState) -> String {
    let StateWords { cause, cure, .. } = words(state);
    format!("The warp {cause}. {cure}")
}

pub fn figures(profile: &Profile) -> Vec<StateFigures> {
    let describe = |(state, &cycles): (WarpState, &f64)| StateFigures {
        state,
        label: state_label(state).to_owned(),
        help: state_help(state),
        cycles_per_issue: ratio(cycles, profile.issue_cycles),
        share: profile.state_share(state),
    };
    let mut figures: Vec<_> = profile.states.iter().filter(|(_, cycles)| **cycles > 0.0).map(describe).collect();
    sort_by_rank(&mut figures, |state| !state.share.to_bits());
    figures
}

use warpscope_model::Metric;

use super::Value::{Count, Real, Share};
use super::{extra, row};
use crate::profile::{Profile, ratio};
use crate::states::{state_help, state_label};

pub fn scheduler(p: &Profile) -> Vec<Metric> {
    vec![
        row(
            "One or More Eligible",
            "smsp__issue_active.avg.pct_of_peak_sustained_active",
            Share(p.issued_warps()),
            "The share of a scheduler's active cycles in which it issues. A cycle is active if the scheduler holds a warp, even one that waits.",
        ),
        row(
            "Issued Warp Per Scheduler",
            "smsp__issue_active.avg.per_cycle_active",
            Real(p.issued_warps(), ""),
            "Cycles with an issue ÷ active cycles. A scheduler picks at most one of its own warps in a cycle, so this never passes 1.",
        ),
        row(
            "No Eligible",
            "smsp__issue_inst0.avg.pct_of_peak_sustained_active",
            Share(1.0 - p.issued_warps()),
            "The share of active cycles in which every warp of the scheduler is stalled, so that nothing issues. Stalls cost time only when this is high.",
        ),
        row(
            "Active Warps Per Scheduler",
            "smsp__warps_active.avg.per_cycle_active",
            Real(p.active_warps(), "warp"),
            "Warps that a scheduler holds, stalled or not, averaged over its active cycles. Empty schedulers are left out of the average.",
        ),
        row(
            "Eligible Warps Per Scheduler",
            "smsp__warps_eligible.avg.per_cycle_active",
            Real(p.eligible_warps(), "warp"),
            "Warps that could issue, averaged over active cycles: their instruction is fetched, its inputs are ready and its unit is free. It includes the warp that does issue.",
        ),
        extra(
            "GPU Maximum Warps Per Scheduler",
            "smsp__warps_active.avg.peak_sustained",
            Real(p.card.slots_per_scheduler().into(), "warp"),
            "A scheduler's warp slots: how many warps it can hold, not how many it can issue.",
        ),
        extra(
            "Theoretical Warps Per Scheduler",
            "smsp__maximum_warps_avg_per_active_cycle",
            Real(p.theoretical_warps() / p.schedulers(), "warp"),
            "The slots that this kernel can fill, given its block size, registers and shared memory.",
        ),
        extra(
            "Eligible Warps Per SM",
            "sm__warps_eligible.avg.per_cycle_active",
            Real(ratio(p.eligible_cycles, p.sm_cycles), "warp"),
            "Eligible warps of all an SM's schedulers together, averaged over the SM's active cycles. nvprof reports this figure; Nsight Compute does not.",
        ),
        extra(
            "Scheduler Active Cycles",
            "smsp__cycles_active.avg",
            Real(p.scheduler_cycles / (p.sms() * p.schedulers()), "cycle"),
            "Cycles in which a scheduler holds a warp, averaged over all schedulers, empty ones too.",
        ),
    ]
}

pub fn warp_states(p: &Profile) -> Vec<Metric> {
    let mut metrics = vec![
        row(
            "Warp Cycles Per Issued Instruction",
            "smsp__average_warp_latency_per_inst_issued.ratio",
            Real(ratio(p.warp_cycles, p.issued), "cycle"),
            "Cycles from one issue of a warp to its next, on average: the sum of all warp states. It grows with the number of warps, and is not an instruction's latency.",
        ),
        row(
            "Warp Cycles Per Executed Instruction",
            "smsp__average_warps_active_per_inst_executed.ratio",
            Real(ratio(p.warp_cycles, p.executed), "cycle"),
            "The same for each executed instruction, so replays do not count.",
        ),
        row(
            "Avg. Active Threads Per Warp",
            "smsp__thread_inst_executed_per_inst_executed.ratio",
            Real(ratio(p.threads, p.executed), ""),
            "Lanes on the warp's current path, averaged over executed instructions. Divergence and partial warps bring it under 32.",
        ),
        row(
            "Avg. Not Predicated Off Threads Per Warp",
            "smsp__thread_inst_executed_pred_on_per_inst_executed.ratio",
            Real(ratio(p.threads_on, p.executed), ""),
            "Those active lanes whose predicate is true. A guard such as `if (i < n)` lowers it a little, since its exit is off in most lanes.",
        ),
    ];
    for (state, &cycles) in &p.states {
        let (name, label) = (state.name(), state_label(state));
        let per_issue = format!("smsp__average_warps_issue_stalled_{name}_per_issue_active.ratio");
        metrics.push(extra(label, &per_issue, Real(ratio(cycles, p.issue_cycles), "cycle"), &state_help(state)));
    }
    metrics
}

pub fn instructions(p: &Profile) -> Vec<Metric> {
    let schedulers = p.sms() * p.schedulers();
    vec![
        row(
            "Avg. Executed Instructions Per Scheduler",
            "smsp__inst_executed.avg",
            Real(p.executed / schedulers, "inst"),
            "Executed Instructions ÷ all the GPU's schedulers.",
        ),
        row(
            "Executed Instructions",
            "smsp__inst_executed.sum",
            Count(p.executed, "inst"),
            "Machine instructions, counted once for each warp that runs them, even with every lane predicated off.",
        ),
        row(
            "Avg. Issued Instructions Per Scheduler",
            "smsp__inst_issued.avg",
            Real(p.issued / schedulers, "inst"),
            "Issued Instructions ÷ all the GPU's schedulers.",
        ),
        row(
            "Issued Instructions",
            "smsp__inst_issued.sum",
            Count(p.issued, "inst"),
            "Executed Instructions plus replays. Kepler issues a conflicting or scattered access several times; later cards do not.",
        ),
        extra(
            "Thread Instructions",
            "smsp__thread_inst_executed.sum",
            Count(p.threads, "inst"),
            "Executed instructions, counted once for each active lane.",
        ),
    ]
}

//! nvprof's view: ratios are per SM, and events are sums over all SMs.

use warpscope_gpu::WARP_SIZE;
use warpscope_model::Metric;
use warpscope_model::WarpState::{self, *};

use super::Value::{Count, Fine, Share};
use super::row;
use crate::profile::{Profile, ratio};
use crate::states::state_label;
use crate::words::list;

const STALLS: &[(&str, &str, &[WarpState])] = &[
    ("stall_inst_fetch", "Instructions Fetch", &[NoInstruction]),
    ("stall_exec_dependency", "Execution Dependency", &[ShortScoreboard, Wait]),
    ("stall_memory_dependency", "Data Request", &[LongScoreboard]),
    ("stall_texture", "Texture", &[TexThrottle]),
    ("stall_sync", "Synchronization", &[Barrier, Membar]),
    ("stall_other", "Other", &[DispatchStall, BranchResolving, AllocationStall]),
    ("stall_constant_memory_dependency", "Immediate constant", &[ImcMiss]),
    ("stall_pipe_busy", "Pipe Busy", &[MathPipeThrottle, MioThrottle]),
    ("stall_memory_throttle", "Memory Throttle", &[Drain, LgThrottle]),
    ("stall_not_selected", "Not Selected", &[NotSelected]),
    ("stall_sleeping", "Sleeping", &[Sleeping]),
];

pub fn nvprof(p: &Profile) -> Vec<Metric> {
    let event = |count| Count(count, "");
    let mut metrics = vec![
        row(
            "Active Cycles",
            "active_cycles",
            event(p.sm_cycles),
            "Cycles in which an SM holds a warp, even one that waits, summed over the SMs.",
        ),
        row(
            "Elapsed Cycles",
            "elapsed_cycles_sm",
            event(p.elapsed_sm_cycles()),
            "The wall time of the launch × the number of SMs. Divide by both SMs and clock to get a time.",
        ),
        row(
            "Instructions Executed",
            "inst_executed",
            event(p.executed),
            "Machine instructions, counted once for each warp.",
        ),
        row("Instructions Issued", "inst_issued", event(p.issued), "Executed instructions plus replays."),
        row(
            "Thread Instructions Executed",
            "thread_inst_executed",
            event(p.threads),
            "Executed instructions, counted once for each active lane.",
        ),
        row(
            "Multiprocessor Activity",
            "sm_efficiency",
            Share(p.sm_presence()),
            "`active_cycles` ÷ `elapsed_cycles_sm`. It says that work is present, not that it runs efficiently.",
        ),
        row(
            "Executed IPC",
            "ipc",
            Fine(p.ipc()),
            "`inst_executed` ÷ `active_cycles`. Cycles in which nothing issues count too.",
        ),
        row("Issued IPC", "issued_ipc", Fine(p.issued_ipc()), "`inst_issued` ÷ `active_cycles`."),
        row(
            "Eligible Warps Per Active Cycle",
            "eligible_warps_per_cycle",
            Fine(ratio(p.eligible_cycles, p.sm_cycles)),
            "Eligible warps of all an SM's schedulers together.",
        ),
        row(
            "Achieved Occupancy",
            "achieved_occupancy",
            Fine(p.achieved_occupancy()),
            "Warps that an SM holds in an active cycle ÷ its warp slots.",
        ),
        row(
            "Issue Slot Utilization",
            "issue_slot_utilization",
            Share(p.issue_slot_use()),
            "Scheduler cycles with an issue ÷ (schedulers × `active_cycles`). A pair of instructions counts once.",
        ),
        row(
            "Instructions per warp",
            "inst_per_warp",
            Fine(ratio(p.executed, p.counters.warps_launched)),
            "`inst_executed` ÷ warps launched.",
        ),
        row(
            "Warp Execution Efficiency",
            "warp_execution_efficiency",
            Share(ratio(p.threads, p.executed) / f64::from(WARP_SIZE)),
            "Active lanes of an instruction ÷ 32.",
        ),
    ];
    let stalled = p.warp_cycles - p.states[Selected];
    metrics.extend(STALLS.iter().map(|(name, label, states)| {
        let share = ratio(states.iter().map(|&state| p.states[state]).sum(), stalled);
        let labels = list(states.iter().map(|&state| state_label(state)));
        let help = format!("{labels}, as a share of the warp cycles without an issue.");
        row(&format!("Issue Stall Reasons ({label})"), name, Share(share), &help)
    }));
    metrics
}

#[test]
fn every_stall_belongs_to_one_reason() {
    for &state in WarpState::ALL {
        let reasons = STALLS.iter().filter(|(_, _, states)| states.contains(&state)).count();
        assert_eq!(reasons, usize::from(state != Selected), "{state:?}");
    }
}

//! What a launch did, as totals over the whole GPU. They are reals because a sampled run scales them up.

use enum_map::{Enum, EnumMap};
use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use crate::WarpState;

/// The unit that executes an instruction. In lower case these are Nsight Compute's names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Enum, VariantArray, IntoStaticStr, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Pipe {
    Alu,
    Fma,
    Fp16,
    Fp64,
    Xu,
    Lsu,
    Adu,
    Cbu,
    Uniform,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    /// The wall time of the launch, `launch_cycles` included. Not a sum.
    pub elapsed_cycles: f64,
    /// The part of that before the first block starts and after the last one ends.
    pub launch_cycles: f64,
    /// Cycles with a resident warp, summed over the SMs.
    pub sm_active_cycles: f64,
    pub busiest_sm_active_cycles: f64,
    pub warps_launched: f64,
    /// One entry for each scheduler of an SM, summed over the SMs.
    pub schedulers: Vec<SchedulerCounters>,
    /// Entry n holds the active scheduler cycles in which exactly n warps were eligible.
    pub eligible_histogram: Vec<f64>,
    /// Cycles that each pipe was taken, summed over the SMs; a scheduler's own pipe counts by its share of the SM.
    /// Over `sm_active_cycles` this is the pipe's utilization, from 0 to 1.
    pub pipe_cycles: EnumMap<Pipe, f64>,
    pub memory: MemoryCounters,
    /// One entry for each instruction of the program.
    pub instructions: Vec<InstructionCounters>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SchedulerCounters {
    /// Cycles with a resident warp.
    pub active_cycles: f64,
    /// Resident warps, added up over those cycles.
    pub warp_cycles: f64,
    pub eligible_warp_cycles: f64,
    /// Cycles in which a warp issued; a pair counts once.
    pub issue_cycles: f64,
    /// Instructions issued, replays included.
    pub issued: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct InstructionCounters {
    /// Executions by a warp.
    pub executed: f64,
    /// Lanes on the path, added up over the executions.
    pub threads: f64,
    /// Those of them whose guard was true.
    pub threads_on: f64,
    /// Warp cycles spent in each state while this instruction was next.
    pub states: EnumMap<WarpState, f64>,
    /// Scoreboard cycles that later instructions spent waiting for this one.
    pub caused_stalls: f64,
    /// Sectors of a global or local access, or wavefronts of a shared one.
    pub transactions: f64,
    /// The fewest that could have moved the same bytes.
    pub ideal_transactions: f64,
}

/// A request is one warp's access; a sector is 32 bytes; a wavefront is one pass through the L1 data banks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MemoryCounters {
    pub global_load_requests: f64,
    pub global_load_sectors: f64,
    pub global_store_requests: f64,
    pub global_store_sectors: f64,
    /// Bytes that lanes stored or updated in global memory: the measure of a launch's work.
    pub global_bytes_written: f64,
    pub atomic_requests: f64,
    pub atomic_sectors: f64,
    pub local_requests: f64,
    pub local_sectors: f64,
    pub shared_load_requests: f64,
    pub shared_load_wavefronts: f64,
    pub shared_load_conflicts: f64,
    pub shared_store_requests: f64,
    pub shared_store_wavefronts: f64,
    pub shared_store_conflicts: f64,
    /// Global and local sectors that were loaded or stored, and those of them that were in L1.
    pub l1_sectors: f64,
    pub l1_hit_sectors: f64,
    /// Cycles that L1's busiest part was taken, summed over the SMs.
    pub l1_cycles: f64,
    pub l2_sectors: f64,
    pub l2_hit_sectors: f64,
    /// Cycles that L2 as a whole was taken; over `elapsed_cycles` this is its utilization.
    pub l2_cycles: f64,
    pub dram_bytes_read: f64,
    pub dram_bytes_written: f64,
    pub pcie_bytes: f64,
}

impl Counters {
    /// Adds `other`, which is of the same program and card, `times` times.
    pub fn add(&mut self, other: &Self, times: f64) {
        self.figures().zip(other.clone().figures()).for_each(|(figure, added)| *figure += *added * times);
    }

    fn figures(&mut self) -> impl Iterator<Item = &mut f64> {
        macro_rules! all_of {
            ($value:expr => $type:ident { $($figure:ident),* }) => {{
                let $type { $($figure,)* } = $value;
                [$($figure),*].into_iter()
            }};
        }
        let Self {
            elapsed_cycles,
            launch_cycles,
            sm_active_cycles,
            busiest_sm_active_cycles,
            warps_launched,
            schedulers,
            eligible_histogram,
            pipe_cycles,
            memory,
            instructions,
        } = self;
        let memory = all_of!(memory => MemoryCounters {
            global_load_requests, global_load_sectors, global_store_requests, global_store_sectors,
            global_bytes_written, atomic_requests, atomic_sectors, local_requests, local_sectors, shared_load_requests,
            shared_load_wavefronts, shared_load_conflicts, shared_store_requests, shared_store_wavefronts,
            shared_store_conflicts, l1_sectors, l1_hit_sectors, l1_cycles, l2_sectors, l2_hit_sectors, l2_cycles,
            dram_bytes_read, dram_bytes_written, pcie_bytes
        });
        let schedulers = schedulers.iter_mut().flat_map(|scheduler| {
            all_of!(scheduler => SchedulerCounters { active_cycles, warp_cycles, eligible_warp_cycles, issue_cycles, issued })
        });
        let instructions = instructions.iter_mut().flat_map(|instruction| {
            let InstructionCounters {
                executed,
                threads,
                threads_on,
                states,
                caused_stalls,
                transactions,
                ideal_transactions,
            } = instruction;
            [executed, threads, threads_on, caused_stalls, transactions, ideal_transactions]
                .into_iter()
                .chain(states.values_mut())
        });
        [elapsed_cycles, launch_cycles, sm_active_cycles, busiest_sm_active_cycles, warps_launched]
            .into_iter()
            .chain(eligible_histogram)
            .chain(pipe_cycles.values_mut())
            .chain(memory)
            .chain(schedulers)
            .chain(instructions)
    }

    pub fn executed(&self) -> f64 {
        self.instructions.iter().map(|instruction| instruction.executed).sum()
    }

    /// Warp cycles spent in `state`.
    pub fn state(&self, state: WarpState) -> f64 {
        self.instructions.iter().map(|instruction| instruction.states[state]).sum()
    }

    /// A figure of the schedulers, summed over all of them.
    pub fn total(&self, figure: impl Fn(&SchedulerCounters) -> f64) -> f64 {
        self.schedulers.iter().map(figure).sum()
    }
}

//! What a run means: metrics, the verdict and advice, ready to show. In prose, code stands in backticks.

use serde::{Deserialize, Serialize};

use crate::{BufferSummary, Coverage, Diagnostic, ListedInstruction, Pipe, Series, Setup, WarpState};

/// Short names for the metrics that lessons and sweeps use most.
pub const SHORT_NAMES: &[(&str, &str)] = &[
    ("duration", "gpu__time_duration.sum"),
    ("cycles", "gpc__cycles_elapsed.max"),
    ("active", "smsp__warps_active.avg.per_cycle_active"),
    ("eligible", "smsp__warps_eligible.avg.per_cycle_active"),
    ("issued", "smsp__issue_active.avg.per_cycle_active"),
    ("no_eligible", "smsp__issue_inst0.avg.pct_of_peak_sustained_active"),
    ("cycles_per_instruction", "smsp__average_warp_latency_per_inst_issued.ratio"),
    ("instructions", "smsp__inst_executed.sum"),
    ("lanes", "smsp__thread_inst_executed_per_inst_executed.ratio"),
    ("occupancy", "sm__warps_active.avg.pct_of_peak_sustained_active"),
    ("theoretical_occupancy", "sm__maximum_warps_per_active_cycle_pct"),
    ("registers", "launch__registers_per_thread"),
    ("waves", "launch__waves_per_multiprocessor"),
    ("compute_throughput", "sm__throughput.avg.pct_of_peak_sustained_elapsed"),
    ("memory_throughput", "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"),
    ("dram_throughput", "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed"),
    ("load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"),
    ("load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"),
    ("store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"),
    ("store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"),
    ("bank_conflicts", "derived__memory_l1_wavefronts_shared_excessive"),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The release that made it. The same release gives the same report for the same scenario.
    pub model_version: String,
    pub setup: Setup,
    /// Every kernel in the source.
    pub kernels: Vec<String>,
    pub verdict: Verdict,
    /// In Nsight Compute's order.
    pub sections: Vec<Section>,
    /// The same run by nvprof's names and scale, which is per SM.
    pub nvprof: Vec<Metric>,
    /// The most promising first.
    pub advice: Vec<Advice>,
    /// The states that occurred, the largest first.
    pub states: Vec<StateFigures>,
    /// One for each scheduler of an SM, averaged over the SMs.
    pub schedulers: Vec<SchedulerFigures>,
    /// Entry n is the share of active scheduler cycles, from 0 to 1, in which exactly n warps were eligible.
    pub eligible_histogram: Vec<f64>,
    pub elapsed: ElapsedCycles,
    /// The source lines that ran, in order.
    pub lines: Vec<LineFigures>,
    pub instructions: Vec<InstructionFigures>,
    /// The first timed SM, from its first cycle to its last.
    pub overview: Series,
    pub coverage: Coverage,
    /// How far to trust it: what was sampled, guessed and left unchecked, and how the card is validated.
    pub notes: Vec<Note>,
    /// What `printf` wrote, in the blocks that ran.
    pub printed: String,
    /// Warnings and notes of the compiler and the run.
    pub diagnostics: Vec<Diagnostic>,
    /// The buffers after the launch, where they were asked for and every block ran.
    pub buffers: Option<Vec<(String, BufferSummary)>>,
}

impl Report {
    pub fn section(&self, id: SectionId) -> Option<&Section> {
        self.sections.iter().find(|section| section.id == id)
    }

    /// A metric by its name in Nsight Compute or nvprof, or by one of the [`SHORT_NAMES`].
    pub fn metric(&self, name: &str) -> Option<&Metric> {
        let name = SHORT_NAMES.iter().find(|(short, _)| *short == name).map_or(name, |(_, full)| full);
        self.sections.iter().flat_map(|section| &section.metrics).chain(&self.nvprof).find(|metric| metric.name == name)
    }

    pub fn value(&self, name: &str) -> Option<f64> {
        self.metric(name).map(|metric| metric.value)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub bound: Bound,
    /// The duration and what bounds it: "6.0 µs, bound by memory latency."
    pub headline: String,
    /// What the schedulers see, and where the warps wait.
    pub detail: String,
    /// The line that `detail` names.
    pub line: Option<u32>,
}

/// What would have to change for the launch to be faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    LaunchOverhead,
    TooFewBlocks,
    /// A few SMs work on long after the others have finished.
    Tail,
    BlockStarts,
    EmptySchedulers,
    Dram,
    L2,
    L1,
    Pcie,
    Pipe(Pipe),
    Issue,
    /// No unit is saturated, and the warps mostly wait in this state.
    Latency(WarpState),
}

/// The variants are named as Nsight Compute's section identifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, Serialize, Deserialize)]
pub enum SectionId {
    SpeedOfLight,
    ComputeWorkloadAnalysis,
    MemoryWorkloadAnalysis,
    SchedulerStats,
    WarpStateStats,
    InstructionStats,
    LaunchStats,
    Occupancy,
    SourceCounters,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub id: SectionId,
    pub title: String,
    pub metrics: Vec<Metric>,
}

impl Section {
    /// The rows of its table.
    pub fn rows(&self) -> impl Iterator<Item = &Metric> {
        self.metrics.iter().filter(|metric| metric.in_table)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub name: String,
    pub label: String,
    /// In the base unit: ns, hz, bytes.
    pub value: f64,
    /// The value as the profiler prints it, in `shown_unit`.
    pub shown: String,
    pub shown_unit: String,
    /// What it means and how it is worked out.
    pub help: String,
    /// Whether it is a row of its section's table. The others feed charts and JSON.
    pub in_table: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// Stays the same from release to release, such as `warp_stall`.
    pub rule: String,
    pub section: SectionId,
    pub kind: AdviceKind,
    pub title: String,
    pub text: String,
    pub speedup: Option<Speedup>,
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdviceKind {
    Optimize,
    Inform,
}

/// The share of time that following the advice might save.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Speedup {
    pub percent: f64,
    /// A share of one unit's time, not of the whole launch's.
    pub local: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StateFigures {
    pub state: WarpState,
    pub label: String,
    pub help: String,
    /// Warp cycles in this state for each issue: the bar of Nsight Compute's chart.
    pub cycles_per_issue: f64,
    /// Of all warp cycles, from 0 to 1.
    pub share: f64,
}

/// Warps per active cycle of the SM, so that the schedulers add up to the SM.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SchedulerFigures {
    /// The share of the SM's active cycles in which it had a warp, from 0 to 1.
    pub occupied: f64,
    pub active: f64,
    pub eligible: f64,
    pub issued: f64,
}

/// Elapsed cycles summed over all SMs, which is nvprof's `elapsed_cycles_sm`, in their three parts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ElapsedCycles {
    pub launch: f64,
    pub idle: f64,
    pub active: f64,
}

/// What a line or an instruction cost. Shares are of all warp cycles, from 0 to 1.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// Warp instructions.
    pub executed: f64,
    /// The share spent here, in any state.
    pub share: f64,
    /// That share by state, the largest first.
    pub states: Vec<(WarpState, f64)>,
    /// The share that other instructions spent waiting for results from here.
    pub caused: f64,
    /// Sectors of global and local accesses, or passes through the banks for shared ones.
    pub transactions: f64,
    /// The fewest that could have moved the same bytes.
    pub ideal_transactions: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LineFigures {
    pub line: u32,
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InstructionFigures {
    pub listed: ListedInstruction,
    pub cost: Cost,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub topic: Topic,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Validation,
    Sampling,
    Guesses,
}

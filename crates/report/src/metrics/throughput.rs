use warpscope_model::Metric;

use super::Value::{Count, Hertz, Nanoseconds, Real, Share};
use super::{extra, row};
use crate::profile::Profile;
use crate::words;

pub fn speed_of_light(p: &Profile) -> Vec<Metric> {
    let elapsed = p.counters.elapsed_cycles;
    vec![
        row(
            "DRAM Frequency",
            "dram__cycles_elapsed.avg.per_second",
            Hertz(p.card.dram_mhz() * 1e6),
            "The memory clock.",
        ),
        row(
            "SM Frequency",
            "gpc__cycles_elapsed.avg.per_second",
            Hertz(p.card.clock_mhz() * 1e6),
            "The SM clock. Every cycle in this report is one of these.",
        ),
        row(
            "Elapsed Cycles",
            "gpc__cycles_elapsed.max",
            Count(elapsed, "cycle"),
            "The wall time of the launch, its fixed overhead included. It is not a sum over the SMs.",
        ),
        row(
            "Memory Throughput",
            "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
            Share(p.memory_throughput()),
            "How busy the busiest of L1, L2 and DRAM is, over elapsed cycles. Shared memory counts as L1.",
        ),
        row(
            "DRAM Throughput",
            "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
            Share(p.dram_use()),
            "Bytes moved to and from DRAM ÷ (peak bandwidth × Duration).",
        ),
        row(
            "Duration",
            "gpu__time_duration.sum",
            Nanoseconds(p.duration_ns()),
            "Time on the GPU: Elapsed Cycles ÷ SM Frequency. This is the figure to optimize; the others only explain it.",
        ),
        row(
            "L1/TEX Cache Throughput",
            "l1tex__throughput.avg.pct_of_peak_sustained_active",
            Share(p.l1_use()),
            "How busy L1 and shared memory are. It is over active cycles, so it can exceed Memory Throughput.",
        ),
        row(
            "L2 Cache Throughput",
            "lts__throughput.avg.pct_of_peak_sustained_elapsed",
            Share(p.l2_use()),
            "How busy L2 is, over elapsed cycles.",
        ),
        row(
            "SM Active Cycles",
            "sm__cycles_active.avg",
            Real(p.sm_cycles / p.sms(), "cycle"),
            "Cycles in which an SM holds a warp, even one that waits, averaged over all SMs, idle ones too.",
        ),
        row(
            "Compute (SM) Throughput",
            "sm__throughput.avg.pct_of_peak_sustained_elapsed",
            Share(p.compute_throughput()),
            "How busy the busiest of instruction issue and the pipes is, over elapsed cycles.",
        ),
        extra(
            "SM Active Cycles, Sum",
            "sm__cycles_active.sum",
            Count(p.sm_cycles, "cycle"),
            "Active cycles added up over the SMs.",
        ),
        extra(
            "SM Active Cycles, Maximum",
            "sm__cycles_active.max",
            Count(p.counters.busiest_sm_active_cycles, "cycle"),
            "Active cycles of the busiest SM.",
        ),
        extra(
            "SM Elapsed Cycles",
            "sm__cycles_elapsed.max",
            Count(elapsed, "cycle"),
            "Elapsed cycles as one SM counts them, which here is Elapsed Cycles.",
        ),
        extra(
            "SM Elapsed Cycles, Sum",
            "sm__cycles_elapsed.sum",
            Count(p.elapsed_sm_cycles(), "cycle"),
            "Elapsed Cycles × the number of SMs.",
        ),
    ]
}

pub fn compute(p: &Profile) -> Vec<Metric> {
    let presence = p.sm_presence();
    let mut metrics = vec![
        row(
            "Executed Ipc Active",
            "sm__inst_executed.avg.per_cycle_active",
            Real(p.ipc(), "inst/cycle"),
            "Warp instructions executed ÷ active SM cycles. It is per SM: the sum of its schedulers.",
        ),
        row(
            "Executed Ipc Elapsed",
            "sm__inst_executed.avg.per_cycle_elapsed",
            Real(p.ipc() * presence, "inst/cycle"),
            "Warp instructions executed ÷ elapsed SM cycles, so idle SMs and launch overhead lower it.",
        ),
        row(
            "Issue Slots Busy",
            "sm__inst_issued.avg.pct_of_peak_sustained_elapsed",
            Share(p.issue_use() * presence),
            "Instructions issued ÷ (Peak Ipc × elapsed SM cycles).",
        ),
        row(
            "Issued Ipc Active",
            "sm__inst_issued.avg.per_cycle_active",
            Real(p.issued_ipc(), "inst/cycle"),
            "Warp instructions issued, replays included, ÷ active SM cycles.",
        ),
        row(
            "SM Busy",
            "sm__instruction_throughput.avg.pct_of_peak_sustained_elapsed",
            Share(p.issue_use().max(p.busiest_math_pipe().1) * presence),
            "How busy the busiest of instruction issue and the math pipes is, over elapsed cycles.",
        ),
        extra(
            "Peak Ipc",
            "sm__inst_executed.avg.peak_sustained",
            Real(p.card.peak_ipc(), "inst/cycle"),
            "The most instructions per cycle that an SM can sustain: one for each scheduler from Volta on. Earlier cards can issue two instructions of a warp as a pair, but not in every cycle: Maxwell and Pascal sustain 1.5 for each scheduler, and with adds alone 1.",
        ),
    ];
    metrics.extend(p.counters.pipe_cycles.iter().map(|(pipe, _)| {
        let ((label, work), key): (_, &str) = (words::pipe(pipe), pipe.into());
        let name = format!("sm__pipe_{key}_cycles_active.avg.pct_of_peak_sustained_active");
        let help = format!("The share of active cycles in which the pipe for {work} is taken.");
        extra(&format!("{label} Pipe"), &name, Share(p.pipe_use(pipe)), &help)
    }));
    metrics
}

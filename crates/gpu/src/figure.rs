//! The figures of a card. Each is declared once here, and feeds `--set`, sweeps and the page.

use serde::{Deserialize, Serialize};
use strum::{EnumCount, VariantArray, VariantNames};

use crate::Card;

/// How a scheduler chooses among its eligible warps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Policy {
    /// The last warp until it yields or stalls; then the oldest block, whose warps take turns.
    OldestBlock,
    /// The last warp until it yields or stalls; then the oldest warp.
    GreedyOldest,
    /// The last warp until it yields or stalls; then the youngest warp.
    GreedyYoungest,
    /// The next warp in slot order.
    RoundRobin,
}

/// What the caches hold when the timed launch starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Cache {
    Cold,
    Warm,
}

/// The values that a figure may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Whole(u32, u32),
    Real(f64, f64),
    /// One of these names; the value is its index.
    Choice(&'static [&'static str]),
}

const YES_OR_NO: Range = Range::Choice(&["no", "yes"]);
const LATENCY: Range = Range::Whole(1, 20_000);
const DELAY: Range = Range::Whole(0, 20_000);
const STALL: Range = Range::Whole(1, 100);
const RATE: Range = Range::Whole(1, 1024);
const DEPTH: Range = Range::Whole(1, 64);
const BANDWIDTH: Range = Range::Real(0.1, 1e6);

trait FromValue {
    fn from_value(value: f64) -> Self;
}

macro_rules! from_value {
    ($value:ident: $($type:ty => $convert:expr,)*) => {
        $(impl FromValue for $type {
            fn from_value($value: f64) -> Self {
                $convert
            }
        })*
    };
}

from_value! { value:
    f64 => value,
    u32 => value as u32,
    bool => value != 0.0,
    Policy => Self::VARIANTS_IN_ORDER[value as usize],
    Cache => Self::VARIANTS_IN_ORDER[value as usize],
}

/// Both of strum's traits call their list `VARIANTS`.
trait InOrder: VariantArray {
    const VARIANTS_IN_ORDER: &'static [Self] = Self::VARIANTS;
}

impl<T: VariantArray> InOrder for T {}

macro_rules! figures {
    ($($key:ident: $type:ty, $unit:literal, $range:expr, $help:literal;)*) => {
        /// One figure of a card. A variant is named as its key is typed.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray, Serialize, Deserialize)]
        pub enum Figure {
            $(#[doc = $help] $key,)*
        }

        impl Figure {
            fn declaration(self) -> (&'static str, &'static str, Range, &'static str) {
                match self {
                    $(Self::$key => (stringify!($key), $unit, $range, $help),)*
                }
            }
        }

        impl Card {
            $(#[doc = $help]
            #[inline]
            pub fn $key(&self) -> $type {
                FromValue::from_value(self.value(Figure::$key))
            })*
        }
    };
}

impl Figure {
    pub const ALL: &'static [Self] = Self::VARIANTS;

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|figure| figure.key() == key)
    }

    pub fn key(self) -> &'static str {
        self.declaration().0
    }

    pub fn unit(self) -> &'static str {
        self.declaration().1
    }

    pub fn range(self) -> Range {
        self.declaration().2
    }

    pub fn help(self) -> &'static str {
        self.declaration().3
    }
}

figures! {
    sms: u32, "", Range::Whole(1, 512), "Streaming multiprocessors";
    clock_mhz: f64, "MHz", Range::Real(10.0, 1e5), "SM clock, which L2 follows and DRAM does not";
    cache: Cache, "", Range::Choice(<Cache as VariantNames>::VARIANTS), "Cold times a first launch, as Nsight Compute does; warm times a second one";

    schedulers: u32, "per SM", Range::Whole(1, 8), "Warp schedulers";
    policy: Policy, "", Range::Choice(<Policy as VariantNames>::VARIANTS), "How a scheduler chooses among its eligible warps";
    dual_issue: bool, "", YES_OR_NO, "Whether a scheduler can issue two instructions of one warp in a cycle";
    issue_rate: f64, "per scheduler and cycle", Range::Real(1.0, 2.0), "Instructions that a scheduler can sustain with dual issue";
    issue_pool: u32, "warps", Range::Whole(0, 64), "Warps of a scheduler that compete for issue at one time; 0 for all";
    replays: bool, "", YES_OR_NO, "Whether conflicting and scattered accesses are issued again";
    register_banks: u32, "per scheduler", Range::Whole(0, 4), "Register banks, each reading one operand a cycle; 0 for no conflicts";

    warp_slots: u32, "per SM", Range::Whole(1, 64), "Resident warps";
    block_slots: u32, "per SM", Range::Whole(1, 64), "Resident blocks";
    registers: u32, "per SM", Range::Whole(1024, 1 << 20), "32-bit registers";
    block_registers: u32, "per block", Range::Whole(1024, 1 << 20), "The most registers that a block may have";
    shared_kb: u32, "KB", Range::Whole(1, 1024), "Shared memory of an SM";
    block_shared_kb: u32, "KB", Range::Whole(1, 1024), "The most shared memory that a block may have";
    shared_reserved: u32, "bytes", Range::Whole(0, 4096), "Shared memory that the driver takes in each block";
    shared_unit: u32, "bytes", Range::Whole(1, 4096), "Shared memory is handed out in multiples of this";

    launch_ns: f64, "ns", Range::Real(0.0, 1e6), "Time of a launch during which no SM is active";
    dispatch_interval: f64, "cycles", Range::Real(0.0, 1e4), "Least time between two blocks that the GPU hands out after the first wave";
    block_interval: u32, "cycles", DELAY, "Time for which an SM sets up a block before its first warp starts";
    block_turnaround: u32, "cycles", DELAY, "From the end of a block to the start of the one that takes its place";
    warp_interval: u32, "cycles", DELAY, "Time between the starts of two warps on one scheduler";

    fp32_rate: u32, "per SM and cycle", RATE, "Float adds, multiplies and multiply-adds";
    fp64_rate: u32, "per SM and cycle", RATE, "Double adds, multiplies and multiply-adds";
    fp16_rate: u32, "per SM and cycle", RATE, "Operations on pairs of halves";
    alu_rate: u32, "per SM and cycle", RATE, "Integer adds and logic";
    shift_rate: u32, "per SM and cycle", RATE, "Shifts";
    compare_rate: u32, "per SM and cycle", RATE, "Comparisons, minima and maxima";
    imad_rate: u32, "per SM and cycle", RATE, "Integer multiply-adds";
    xu_rate: u32, "per SM and cycle", RATE, "Special functions and 32-bit conversions";
    convert64_rate: u32, "per SM and cycle", RATE, "Conversions to or from 64 bits";
    shuffle_rate: u32, "per SM and cycle", RATE, "Shuffles";
    lsu_rate: u32, "per SM and cycle", RATE, "Threads whose loads or stores the load/store unit accepts";

    adu_rate: u32, "per SM and cycle", RATE, "Threads whose constant loads and barrier arrivals are accepted";

    math_latency: u32, "cycles", STALL, "From a float or integer instruction to one that uses its result";
    cross_pipe_latency: u32, "cycles", STALL, "The same when the two run on different pipes";
    predicate_latency: u32, "cycles", STALL, "From a comparison to a branch or guard that uses it";
    fp16_latency: u32, "cycles", STALL, "Latency of half arithmetic";
    fp64_latency: u32, "cycles", STALL, "Latency of double arithmetic";
    xu_latency: u32, "cycles", LATENCY, "Latency of special functions and conversions";
    shuffle_latency: u32, "cycles", LATENCY, "Latency of a shuffle";
    special_latency: u32, "cycles", LATENCY, "Latency of reading a special register, such as threadIdx";
    branch_latency: u32, "cycles", DELAY, "What resolving a taken branch costs beyond its stall count";
    branch_dispatch: u32, "cycles", Range::Whole(0, 100), "Further time for which a branch or an exit keeps its scheduler from issuing";
    refetch_latency: u32, "cycles", DELAY, "What fetching a branch's target then costs";
    fetch_cycles: f64, "cycles", Range::Real(0.0, 1.0), "Time for which an instruction takes its scheduler's fetch unit";
    jump_cycles: f64, "cycles", Range::Real(0.0, 100.0), "Time that the fetch unit loses at a taken branch";
    converge_latency: u32, "cycles", DELAY, "What it costs to join, split or end the paths of a warp";
    drain_latency: u32, "cycles", DELAY, "Least time for which a warp keeps its slot after it exits";
    barrier_latency: u32, "cycles", DELAY, "From the last warp's arrival at a barrier to its release";

    shared_latency: u32, "cycles", LATENCY, "Latency of a shared-memory load";
    constant_latency: u32, "cycles", LATENCY, "Latency of an indexed constant load that hits";
    l1_latency: u32, "cycles", LATENCY, "Latency of a load that hits in L1";
    l2_latency: u32, "cycles", LATENCY, "Latency of a load that hits in L2";
    l2_far_latency: u32, "cycles", DELAY, "What the far half of a split L2 adds; 0 where L2 is one piece";
    dram_latency: u32, "cycles", LATENCY, "Mean latency of a load from an idle DRAM";
    dram_refresh_ns: f64, "ns", Range::Real(0.0, 1e3), "How long a refresh blocks a DRAM bank";
    dram_conflict_ns: f64, "ns", Range::Real(0.0, 1e3), "Mean wait for a DRAM bank at half the peak bandwidth";
    pcie_latency_ns: f64, "ns", Range::Real(1.0, 1e5), "Latency of a load from pinned host memory";

    lg_queue: u32, "per scheduler", DEPTH, "Global and local accesses that can wait for the load/store unit";
    mio_queue: u32, "per scheduler", DEPTH, "Shared accesses, shuffles and the like that can wait for their unit";
    xu_queue: u32, "per scheduler", DEPTH, "Special functions and conversions that can wait for their unit";
    adu_queue: u32, "per scheduler", DEPTH, "Constant loads that can wait for their unit";
    lsu_queue: u32, "per SM", DEPTH, "Instructions that can wait in the load/store unit itself";
    l1_kb: u32, "KB", Range::Whole(1, 4096), "L1 data cache of an SM, with shared memory where that is carved out of it";
    l1_caches_global: bool, "", YES_OR_NO, "Whether plain global loads are kept in L1";
    l1_misses: u32, "per SM", Range::Whole(1, 8192), "Sectors that L1 can wait for at one time";
    l1_fill_bytes: u32, "per SM and cycle", RATE, "Bytes that an SM can receive from L2";
    l1_store_bytes: u32, "per SM and cycle", RATE, "Bytes that an SM can send to L2";
    store_queue: u32, "per SM", Range::Whole(1, 4096), "Sectors of stores and atomics that can be on their way to L2";
    write_back_ns: f64, "ns", Range::Real(0.0, 1e5), "How far L2 lets stores run ahead of DRAM";
    l2_kb: u32, "KB", Range::Whole(16, 1 << 18), "L2 cache";
    l2_gbps: f64, "GB/s", BANDWIDTH, "L2 bandwidth";
    l2_read_sectors: u32, "", Range::Whole(1, 4), "Sectors of a line that L2 sends in the time that it needs to take in one";
    l2_slices: u32, "", Range::Whole(1, 256), "Slices of L2, each with its own unit for atomics";
    atomic_cycles: f64, "cycles", Range::Real(0.1, 1e3), "Time for which an atomic on one sector takes its slice";
    atomic_int_latency: f64, "cycles", Range::Real(0.1, 1e3), "Least time between two integer atomics on one address";
    atomic_float_latency: f64, "cycles", Range::Real(0.1, 1e3), "Least time between two float atomics on one address";
    dram_gbps: f64, "GB/s", BANDWIDTH, "DRAM bandwidth at its peak";
    dram_mhz: f64, "MHz", Range::Real(10.0, 1e5), "Memory clock, as the profiler prints it";
    dram_efficiency: f64, "", Range::Real(0.1, 1.0), "Share of the peak that is left after refresh and row changes";
    dram_write_cost: f64, "", Range::Real(1.0, 10.0), "What a write costs DRAM against a read, with turning the bus around";
    dram_burst: u32, "bytes", Range::Whole(32, 128), "What DRAM reads at a time";
    pcie_gbps: f64, "GB/s", BANDWIDTH, "Bandwidth to pinned host memory";

    first_fetch_latency: u32, "cycles", DELAY, "Latency of a kernel's first instructions, which the launch brings near";
    prefetch_lines: u32, "of 128 bytes", Range::Whole(1, 1024), "Lines of instructions that an SM asks for at a time";
    fetch_latency: u32, "cycles", DELAY, "Latency of instructions that are not yet in the SM; 0 for never";
    first_constant_latency: u32, "cycles", DELAY, "Latency of an SM's first constant, with which the parameters come near";
    parameter_latency: u32, "cycles", DELAY, "Latency of each further line of parameters";
    fence_latency: u32, "cycles", DELAY, "What a fence over the whole GPU costs once earlier stores have been taken";
}

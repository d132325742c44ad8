//! A run's totals, and the ratios that metrics, verdict and advice share. Shares go from 0 to 1.

use enum_map::EnumMap;
use warpscope_gpu::Card;
use warpscope_model::{
    Counters, InstructionCounters, ListedInstruction, MemoryCounters, Pipe, Setup, WarpState, sort_by_rank,
};

pub struct Profile<'a> {
    pub card: &'a Card,
    pub setup: &'a Setup,
    pub listing: &'a [ListedInstruction],
    pub counters: &'a Counters,
    pub memory: &'a MemoryCounters,
    /// Active cycles, summed over the SMs.
    pub sm_cycles: f64,
    /// Active cycles, summed over the schedulers.
    pub scheduler_cycles: f64,
    pub warp_cycles: f64,
    pub eligible_cycles: f64,
    pub issue_cycles: f64,
    pub issued: f64,
    pub executed: f64,
    pub threads: f64,
    pub threads_on: f64,
    pub states: EnumMap<WarpState, f64>,
    by_line: Vec<OnLine<'a>>,
}

/// An instruction, after its source line.
pub type OnLine<'a> = (u32, &'a ListedInstruction, &'a InstructionCounters);

/// A ratio of nothing to nothing is 0, as in the profiler.
pub fn ratio(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { part / whole } else { 0.0 }
}

/// The first entry with the largest value.
pub fn largest<T>(entries: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    entries.into_iter().reduce(|best, entry| if entry.1 > best.1 { entry } else { best })
}

impl<'a> Profile<'a> {
    pub fn new(card: &'a Card, setup: &'a Setup, listing: &'a [ListedInstruction], counters: &'a Counters) -> Self {
        let on_line = |(listed, counted): (&'a ListedInstruction, _)| Some((listed.span?.line, listed, counted));
        let mut by_line: Vec<_> = listing.iter().zip(&counters.instructions).filter_map(on_line).collect();
        sort_by_rank(&mut by_line, |&(line, ..)| line.into());
        Self {
            by_line,
            card,
            setup,
            listing,
            counters,
            memory: &counters.memory,
            sm_cycles: counters.sm_active_cycles,
            scheduler_cycles: counters.total(|scheduler| scheduler.active_cycles),
            warp_cycles: counters.total(|scheduler| scheduler.warp_cycles),
            eligible_cycles: counters.total(|scheduler| scheduler.eligible_warp_cycles),
            issue_cycles: counters.total(|scheduler| scheduler.issue_cycles),
            issued: counters.total(|scheduler| scheduler.issued),
            executed: counters.executed(),
            threads: counters.instructions.iter().map(|instruction| instruction.threads).sum(),
            threads_on: counters.instructions.iter().map(|instruction| instruction.threads_on).sum(),
            states: EnumMap::from_fn(|state| counters.state(state)),
        }
    }

    pub fn sms(&self) -> f64 {
        self.card.sms().into()
    }

    pub fn schedulers(&self) -> f64 {
        self.card.schedulers().into()
    }

    pub fn blocks(&self) -> f64 {
        self.setup.grid.count() as f64
    }

    pub fn waves(&self) -> f64 {
        ratio(self.blocks(), self.sms() * f64::from(self.setup.occupancy.blocks_per_sm))
    }

    /// The least time between the starts of two blocks on an SM, when all SMs want blocks.
    pub fn block_interval(&self) -> f64 {
        (self.card.dispatch_interval() * self.sms()).max(self.card.block_interval().into())
    }

    pub fn duration_ns(&self) -> f64 {
        self.counters.elapsed_cycles * 1000.0 / self.card.clock_mhz()
    }

    pub fn elapsed_sm_cycles(&self) -> f64 {
        self.counters.elapsed_cycles * self.sms()
    }

    /// From the start of the first block to the end of the last.
    pub fn running_cycles(&self) -> f64 {
        self.counters.elapsed_cycles - self.counters.launch_cycles
    }

    /// What turns a share of active cycles into a share of elapsed ones.
    pub fn sm_presence(&self) -> f64 {
        ratio(self.sm_cycles, self.elapsed_sm_cycles())
    }

    pub fn active_warps(&self) -> f64 {
        ratio(self.warp_cycles, self.scheduler_cycles)
    }

    pub fn eligible_warps(&self) -> f64 {
        ratio(self.eligible_cycles, self.scheduler_cycles)
    }

    pub fn issued_warps(&self) -> f64 {
        ratio(self.issue_cycles, self.scheduler_cycles)
    }

    pub fn ipc(&self) -> f64 {
        ratio(self.executed, self.sm_cycles)
    }

    pub fn issued_ipc(&self) -> f64 {
        ratio(self.issued, self.sm_cycles)
    }

    pub fn theoretical_warps(&self) -> f64 {
        self.setup.occupancy.warps_per_sm().into()
    }

    pub fn theoretical_occupancy(&self) -> f64 {
        self.theoretical_warps() / f64::from(self.card.warp_slots())
    }

    pub fn achieved_occupancy(&self) -> f64 {
        ratio(self.warp_cycles, self.sm_cycles) / f64::from(self.card.warp_slots())
    }

    /// The schedulers of an SM that are without a warp for three quarters of its active time.
    pub fn empty_schedulers(&self) -> usize {
        self.counters.schedulers.iter().filter(|scheduler| scheduler.active_cycles < 0.25 * self.sm_cycles).count()
    }

    /// Of active cycles.
    pub fn issue_use(&self) -> f64 {
        self.issued_ipc() / self.card.peak_ipc()
    }

    /// Of active cycles. A pair of instructions takes one slot.
    pub fn issue_slot_use(&self) -> f64 {
        ratio(self.issue_cycles, self.sm_cycles * self.schedulers())
    }

    /// Of active cycles.
    pub fn pipe_use(&self, pipe: Pipe) -> f64 {
        ratio(self.counters.pipe_cycles[pipe], self.sm_cycles)
    }

    pub fn busiest_pipe(&self, among: impl Fn(Pipe) -> bool) -> (Pipe, f64) {
        let pipes = self.counters.pipe_cycles.iter().map(|(pipe, _)| pipe).filter(|&pipe| among(pipe));
        largest(pipes.map(|pipe| (pipe, self.pipe_use(pipe)))).unwrap_or((Pipe::Alu, 0.0))
    }

    pub fn busiest_math_pipe(&self) -> (Pipe, f64) {
        self.busiest_pipe(|pipe| !matches!(pipe, Pipe::Lsu | Pipe::Adu | Pipe::Cbu))
    }

    /// Of active cycles.
    pub fn l1_use(&self) -> f64 {
        ratio(self.memory.l1_cycles, self.sm_cycles)
    }

    /// Of elapsed cycles.
    pub fn l2_use(&self) -> f64 {
        ratio(self.memory.l2_cycles, self.counters.elapsed_cycles)
    }

    pub fn dram_bytes(&self) -> f64 {
        self.memory.dram_bytes_read + self.memory.dram_bytes_written
    }

    /// Of elapsed cycles.
    pub fn dram_use(&self) -> f64 {
        ratio(self.dram_bytes(), self.card.dram_gbps() * self.duration_ns())
    }

    /// Of elapsed cycles.
    pub fn pcie_use(&self) -> f64 {
        ratio(self.memory.pcie_bytes, self.card.pcie_gbps() * self.duration_ns())
    }

    pub fn memory_throughput(&self) -> f64 {
        (self.l1_use() * self.sm_presence()).max(self.l2_use()).max(self.dram_use())
    }

    pub fn compute_throughput(&self) -> f64 {
        self.issue_use().max(self.busiest_pipe(|_| true).1) * self.sm_presence()
    }

    pub fn state_share(&self, state: WarpState) -> f64 {
        ratio(self.states[state], self.warp_cycles)
    }

    /// The state in which warps that are not eligible spend the most time.
    pub fn top_stall(&self) -> WarpState {
        let stalls = self.states.iter().filter(|(state, _)| !state.is_eligible());
        largest(stalls.map(|(state, &cycles)| (state, cycles))).map_or(WarpState::Wait, |(state, _)| state)
    }

    pub fn instructions(&self) -> impl Iterator<Item = (&ListedInstruction, &InstructionCounters)> {
        self.listing.iter().zip(&self.counters.instructions)
    }

    /// The instructions of each source line, in the order of the lines.
    pub fn lines(&self) -> impl Iterator<Item = &[OnLine<'_>]> {
        self.by_line.chunk_by(|a, b| a.0 == b.0)
    }

    /// The source line with the most of something, if any has some.
    pub fn top_line(&self, amount: impl Fn(&ListedInstruction, &InstructionCounters) -> f64) -> Option<u32> {
        let sum = |same: &[OnLine]| same.iter().map(|(_, listed, counted)| amount(listed, counted)).sum();
        let lines = self.lines().map(|same| (same[0].0, sum(same)));
        largest(lines).filter(|&(_, most)| most > 0.0).map(|(line, _)| line)
    }

    /// The line to blame for a stall. Warps without a seat queue wherever they last waited, which is not that line's fault.
    pub fn line_of(&self, state: WarpState) -> Option<u32> {
        self.top_line(|_, counted| counted.states[state]).filter(|_| state != WarpState::AllocationStall)
    }
}

/// Which accesses to look at.
#[derive(Clone, Copy)]
pub enum Space {
    Global,
    Shared,
}

/// Sectors or wavefronts that better addressing would save.
pub struct Waste {
    pub excess: f64,
    pub all: f64,
    pub requests: f64,
    /// Where most of the excess is.
    pub line: Option<u32>,
}

impl Space {
    fn has(self, listed: &ListedInstruction) -> bool {
        let opcodes: &[&str] = match self {
            Self::Global => &["LDG", "STG", "LD", "ST", "ATOM", "ATOMG", "RED", "REDG"],
            Self::Shared => &["LDS", "STS", "ATOMS"],
        };
        opcodes.contains(&listed.opcode.as_str())
    }
}

impl Profile<'_> {
    pub fn waste(&self, space: Space) -> Waste {
        let excess = |counted: &InstructionCounters| (counted.transactions - counted.ideal_transactions).max(0.0);
        let accesses = self.instructions().filter(|(listed, _)| space.has(listed));
        let line = self.top_line(|listed, counted| if space.has(listed) { excess(counted) } else { 0.0 });
        accesses.fold(Waste { excess: 0.0, all: 0.0, requests: 0.0, line }, |waste, (_, counted)| Waste {
            excess: waste.excess + excess(counted),
            all: waste.all + counted.transactions,
            requests: waste.requests + counted.executed,
            line,
        })
    }
}

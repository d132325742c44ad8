//! The counts of timed SMs, and how they become the counters of a launch.

use enum_map::EnumMap;
use warpscope_model::{Counters, Gate, InstructionCounters, MemoryCounters, Pipe, SchedulerCounters, WarpState};

use super::cache::SECTOR_BYTES;
use super::memory::l2_packet_cycles;
use super::model::{Model, Route};
use super::server::TICKS;
use crate::execute::LANES;

#[derive(Clone, Debug, Default)]
pub struct InstructionTally {
    pub executed: u64,
    /// Executions as the second of a pair, which take no cycle of their own.
    pub seconds: u64,
    /// Lanes that were not on the path; and those, with the ones whose guard failed.
    pub absent: u64,
    pub idle: u64,
    /// All but Selected.
    pub states: EnumMap<WarpState, u64>,
    pub caused_stalls: u64,
    pub transactions: u64,
    pub ideal_transactions: u64,
}

#[derive(Clone, Debug)]
pub struct SchedulerTally {
    /// Entry n holds the cycles with n eligible warps, from 1 up.
    pub eligible: [u64; 65],
    /// Instructions beyond one in a cycle, and replays.
    pub extra_issues: u64,
}

/// Warps' accesses, the sectors or wavefronts that they took, and those of them due to conflicts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Requests {
    pub requests: u64,
    pub units: u64,
    pub excess: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    /// Loads, stores and atomics.
    pub global: [Requests; 3],
    /// Loads, and the rest.
    pub shared: [Requests; 2],
    pub local: Requests,
    pub bytes_written: u64,
    pub wavefronts: u64,
    pub l1_sectors: u64,
    pub l1_hit_sectors: u64,
    pub l2_packets: u64,
    pub l2_sectors: u64,
    pub l2_hit_sectors: u64,
    pub dram_read_sectors: u64,
    pub dram_write_sectors: u64,
    pub pcie_sectors: u64,
}

#[derive(Clone, Debug)]
pub struct Tally {
    pub instructions: Vec<InstructionTally>,
    pub schedulers: Vec<SchedulerTally>,
    pub traffic: Traffic,
    pub warps: u64,
}

impl Tally {
    pub fn new(model: &Model) -> Self {
        Self {
            instructions: vec![InstructionTally::default(); model.instructions.len()],
            schedulers: vec![SchedulerTally { eligible: [0; _], extra_issues: 0 }; model.card.schedulers() as usize],
            traffic: Traffic::default(),
            warps: 0,
        }
    }

    pub fn empty_counters(model: &Model) -> Counters {
        Counters {
            schedulers: vec![SchedulerCounters::default(); model.card.schedulers() as usize],
            eligible_histogram: vec![0.0; model.card.slots_per_scheduler() as usize + 1],
            instructions: vec![InstructionCounters::default(); model.instructions.len() - 1],
            ..Counters::default()
        }
    }

    /// Adds this tally `weight` times.
    pub fn add_to(&self, counters: &mut Counters, weight: f64, model: &Model) {
        let scaled = |count: u64| count as f64 * weight;
        counters.warps_launched += scaled(self.warps);
        for (total, tally) in counters.schedulers.iter_mut().zip(&self.schedulers) {
            for (eligible, (bin, &cycles)) in counters.eligible_histogram.iter_mut().zip(&tally.eligible).enumerate() {
                *bin += scaled(cycles);
                total.eligible_warp_cycles += scaled(cycles * eligible as u64);
                total.issue_cycles += scaled(cycles);
                total.issued += scaled(cycles);
            }
            total.issued += scaled(tally.extra_issues);
        }
        let mut pipes = EnumMap::<Pipe, [f64; 2]>::default();
        for ((total, tally), timed) in counters.instructions.iter_mut().zip(&self.instructions).zip(&model.instructions)
        {
            total.executed += scaled(tally.executed);
            total.threads += scaled(LANES as u64 * tally.executed - tally.absent);
            total.threads_on += scaled(LANES as u64 * tally.executed - tally.idle);
            total.states[WarpState::Selected] += scaled(tally.executed - tally.seconds);
            total.caused_stalls += scaled(tally.caused_stalls);
            total.transactions += scaled(tally.transactions);
            total.ideal_transactions += scaled(tally.ideal_transactions);
            tally.states.iter().for_each(|(state, &cycles)| total.states[state] += scaled(cycles));
            let copies = if matches!(timed.route, Route::Pipe | Route::Xu) { model.card.schedulers() } else { 1 };
            let cycles = scaled(tally.executed) * f64::from(timed.ticks) / TICKS as f64 / f64::from(copies);
            if let Some(pipe) = timed.pipe {
                pipes[pipe][usize::from(timed.gate == Gate::FmaHeavy)] += cycles;
            }
        }
        // The heavy half of a doubled FMA pipe is also half of the whole; the busier of the two counts.
        pipes.iter().for_each(|(pipe, &[rest, heavy])| counters.pipe_cycles[pipe] += heavy.max(rest + heavy / 2.0));
        self.traffic.add_to(&mut counters.memory, weight, model);
    }
}

impl Traffic {
    fn add_to(&self, total: &mut MemoryCounters, weight: f64, model: &Model) {
        let ([loads, stores, atomics], [shared_loads, shared_stores]) = (self.global, self.shared);
        total.l2_cycles += self.l2_packets as f64 * weight * l2_packet_cycles(&model.card);
        for (total, count) in [
            (&mut total.global_load_requests, loads.requests),
            (&mut total.global_load_sectors, loads.units),
            (&mut total.global_store_requests, stores.requests),
            (&mut total.global_store_sectors, stores.units),
            (&mut total.global_bytes_written, self.bytes_written),
            (&mut total.atomic_requests, atomics.requests),
            (&mut total.atomic_sectors, atomics.units),
            (&mut total.local_requests, self.local.requests),
            (&mut total.local_sectors, self.local.units),
            (&mut total.shared_load_requests, shared_loads.requests),
            (&mut total.shared_load_wavefronts, shared_loads.units),
            (&mut total.shared_load_conflicts, shared_loads.excess),
            (&mut total.shared_store_requests, shared_stores.requests),
            (&mut total.shared_store_wavefronts, shared_stores.units),
            (&mut total.shared_store_conflicts, shared_stores.excess),
            (&mut total.l1_sectors, self.l1_sectors),
            (&mut total.l1_hit_sectors, self.l1_hit_sectors),
            (&mut total.l1_cycles, self.wavefronts),
            (&mut total.l2_sectors, self.l2_sectors),
            (&mut total.l2_hit_sectors, self.l2_hit_sectors),
            (&mut total.dram_bytes_read, self.dram_read_sectors * SECTOR_BYTES),
            (&mut total.dram_bytes_written, self.dram_write_sectors * SECTOR_BYTES),
            (&mut total.pcie_bytes, self.pcie_sectors * SECTOR_BYTES),
        ] {
            *total += count as f64 * weight;
        }
    }
}

//! Resources that serve one request at a time.

use super::Cycle;

/// Rates that are no whole number of cycles are kept in this many parts of one.
pub const TICKS: u64 = 256;

pub fn ticks(cycles: f64) -> u64 {
    (cycles * TICKS as f64) as u64
}

/// A unit within an SM, whose requests come in order of time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unit {
    free_tick: u64,
}

impl Unit {
    /// Takes the unit for `ticks`, and returns the cycle in which that starts.
    #[inline(always)]
    pub fn take(&mut self, earliest: Cycle, ticks: u64) -> Cycle {
        let start = self.free_tick.max(earliest * TICKS);
        self.free_tick = start + ticks;
        start / TICKS
    }

    #[inline(always)]
    pub fn free_at(&self) -> Cycle {
        self.free_tick / TICKS
    }

    pub fn hold_until(&mut self, cycle: Cycle) {
        self.free_tick = self.free_tick.max(cycle * TICKS);
    }
}

/// A resource that all SMs share. They take turns to run, so their requests are not quite in order:
/// it keeps only the work that it still owes, counted from the start of the turn.
#[derive(Clone, Copy, Debug, Default)]
pub struct Server {
    owed_until: f64,
}

impl Server {
    /// Returns the cycle in which the request is served.
    #[inline(always)]
    pub fn serve(&mut self, turn: Cycle, earliest: Cycle, cycles: f64) -> Cycle {
        let start = self.owed_until.max(turn as i64 as f64);
        self.owed_until = start + cycles;
        earliest.max(start as i64 as Cycle)
    }

    pub fn idle_at(&self) -> Cycle {
        self.owed_until as Cycle
    }
}

/// A queue in front of a unit: it remembers when its last entries leave.
#[derive(Clone, Debug)]
pub struct Queue {
    departures: Box<[Cycle]>,
    oldest: usize,
}

impl Queue {
    pub fn new(depth: u32) -> Self {
        Self { departures: vec![0; depth as usize].into(), oldest: 0 }
    }

    /// The entries that are still there `now`, and the most that can be.
    pub fn filling(&self, now: Cycle) -> (u32, u32) {
        (self.departures.iter().filter(|&&departure| departure > now).count() as u32, self.departures.len() as u32)
    }

    /// Adds an entry, and returns the cycle from which there is room for another.
    #[inline(always)]
    pub fn push(&mut self, departure: Cycle) -> Cycle {
        self.departures[self.oldest] = departure;
        self.oldest = if self.oldest + 1 == self.departures.len() { 0 } else { self.oldest + 1 };
        self.departures[self.oldest]
    }
}

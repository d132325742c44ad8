//! Resources that serve one request at a time.

use std::ops::Range;

use super::Cycle;

/// SMs start in step, and after their first trip to memory drift up to one such trip apart. So when one SM stands for
/// many, their bursts do not all come at once: they may use that much of the time for which a resource has been idle.
const DRIFT_CYCLES: f64 = 1000.0;
const DRIFT_RATE: f64 = 0.2;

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

/// The SMs take turns to run the same cycles. What they share sees those turns one after the other, each squeezed into
/// its part of the cycles, so that requests come in order and an SM's keep their spacing.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    start: Cycle,
    part_start: f64,
    squeeze: f64,
    drift: f64,
}

/// A cycle of an SM, and the time that this is to the shared resources.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub now: Cycle,
    shared: f64,
    drift: f64,
}

impl Turn {
    /// That of the SM at `position`, of the `count` that run in these cycles. It stands for `weight` SMs.
    pub fn new(cycles: Range<Cycle>, position: usize, count: usize, weight: f64) -> Self {
        let (start, squeeze) = (cycles.start, 1.0 / count as f64);
        let part_start = start as f64 + ((cycles.end - start) * position as Cycle) as f64 * squeeze;
        let drift =
            ((start as f64 - DRIFT_CYCLES) * DRIFT_RATE).clamp(0.0, DRIFT_CYCLES) * (1.0 - 1.0 / weight).max(0.0);
        Self { start, part_start, squeeze, drift }
    }

    #[inline(always)]
    pub fn moment(&self, now: Cycle) -> Moment {
        Moment { now, drift: self.drift, shared: self.part_start + (now - self.start) as i64 as f64 * self.squeeze }
    }
}

/// A resource that all SMs share.
#[derive(Clone, Copy, Debug, Default)]
pub struct Server {
    owed_until: f64,
}

impl Server {
    /// When a request that is made at this moment would be served.
    #[inline(always)]
    pub fn free_at(&self, moment: Moment) -> Cycle {
        moment.now + ((self.owed_until - moment.shared) as i64).max(0) as Cycle
    }

    /// Takes it for some cycles, and returns the cycle in which that starts.
    #[inline(always)]
    pub fn serve(&mut self, moment: Moment, cycles: f64) -> Cycle {
        let start = self.free_at(moment);
        let earliest = moment.shared - moment.drift;
        self.owed_until = if self.owed_until > earliest { self.owed_until } else { earliest } + cycles;
        start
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

    /// Adds entries, and returns the cycle from which there is room for another.
    #[inline(always)]
    pub fn push(&mut self, departure: Cycle, count: u64) -> Cycle {
        let (departures, mut oldest, mut room_at) = (&mut *self.departures, self.oldest, 0);
        for _ in 0..count {
            departures[oldest] = departure;
            oldest = if oldest + 1 >= departures.len() { 0 } else { oldest + 1 };
            room_at = departures[oldest].max(room_at);
        }
        self.oldest = oldest;
        room_at
    }
}

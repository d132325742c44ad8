//! One SM's activity over a window of time, in a bounded number of buckets.

use warpscope_model::{Activity, Series, Window};

use super::Cycle;

#[derive(Clone, Debug)]
pub struct Recorder {
    window: Window,
    /// A bucket has 2 to this power cycles. It doubles whenever the buckets run out.
    shift: u32,
    schedulers: Vec<Vec<Activity>>,
}

impl Recorder {
    pub fn new(window: Window, schedulers: usize) -> Self {
        Self { window, shift: 0, schedulers: vec![vec![Activity::default(); Series::MAX_BUCKETS]; schedulers] }
    }

    #[inline(always)]
    pub fn issue(&mut self, scheduler: usize, now: Cycle, eligible: u32) {
        if (self.window.start..self.window.end).contains(&now) {
            let index = self.bucket(now);
            let bucket = &mut self.schedulers[scheduler][index];
            bucket.eligible += u64::from(eligible);
            bucket.issued += 1;
        }
    }

    pub fn residency(&mut self, scheduler: usize, warps: u64, from: Cycle, to: Cycle) {
        let (mut from, to) = (from.max(self.window.start), to.min(self.window.end));
        while from < to {
            let index = self.bucket(from);
            let end = to.min(self.window.start + ((index as Cycle + 1) << self.shift));
            self.schedulers[scheduler][index].active += warps * (end - from);
            from = end;
        }
    }

    #[inline(always)]
    fn bucket(&mut self, cycle: Cycle) -> usize {
        while (cycle - self.window.start) >> self.shift >= Series::MAX_BUCKETS as Cycle {
            self.coarsen();
        }
        ((cycle - self.window.start) >> self.shift) as usize
    }

    #[cold]
    fn coarsen(&mut self) {
        self.shift += 1;
        for buckets in &mut self.schedulers {
            let merge = |pair: &[Activity]| Activity {
                active: pair[0].active + pair[1].active,
                eligible: pair[0].eligible + pair[1].eligible,
                issued: pair[0].issued + pair[1].issued,
            };
            *buckets = buckets.chunks(2).map(merge).collect();
            buckets.resize(Series::MAX_BUCKETS, Activity::default());
        }
    }

    /// The window, up to the cycle that the run has reached.
    pub fn series(mut self, reached: Cycle) -> Series {
        let window = Window { end: self.window.end.min(reached).max(self.window.start + 1), ..self.window };
        let buckets = self.bucket(window.end - 1) + 1;
        self.schedulers.iter_mut().for_each(|series| series.truncate(buckets));
        Series { window, bucket_cycles: 1 << self.shift, schedulers: self.schedulers }
    }
}

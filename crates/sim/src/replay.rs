//! Runs part of a launch again, to look at it more closely than its counters can.

use std::sync::Arc;

use warpscope_model::{Diagnostic, Series, Snapshot, Timeline, Window};

use crate::timing::Machine;
use crate::{Plan, Progress};

/// The fewest warp instructions between two checkpoints.
const LEAST_INTERVAL: u64 = 25_000;
/// Copying this many bytes for each warp instruction slows a run by a few percent.
const BYTES_PER_INSTRUCTION: u64 = 32;

/// Copies of a machine from across its run, within a budget of bytes.
#[derive(Clone, Debug)]
pub struct Checkpoints {
    machines: Vec<Arc<Machine>>,
    budget: u64,
    interval: u64,
    next_at: u64,
}

impl Checkpoints {
    pub fn new(plan: Plan) -> Self {
        let megabytes = match plan {
            Plan::Default => 16,
            Plan::Exact => 256,
        };
        Self { machines: Vec::new(), budget: megabytes << 20, interval: LEAST_INTERVAL, next_at: LEAST_INTERVAL }
    }

    pub fn none() -> Self {
        Self { machines: Vec::new(), budget: 0, interval: u64::MAX, next_at: u64::MAX }
    }

    /// Keeps a copy if one is due. When they outgrow the budget, every other one goes.
    pub fn consider(&mut self, machine: &Machine) {
        if machine.work < self.next_at {
            return;
        }
        let bytes = machine.bytes();
        self.interval = self.interval.max(bytes / BYTES_PER_INSTRUCTION);
        if (self.machines.len() as u64 + 1) * bytes > self.budget {
            self.machines = self.machines.iter().skip(1).step_by(2).cloned().collect();
            self.interval = self.interval.saturating_mul(2);
        } else if machine.work >= self.interval {
            self.machines.push(Arc::new(machine.clone()));
        }
        self.next_at = self
            .machines
            .last()
            .map_or(0, |last| last.work)
            .saturating_add(self.interval)
            .max(machine.work + LEAST_INTERVAL);
    }

    pub fn before(&self, window: Window) -> Option<&Machine> {
        self.machines.iter().rfind(|machine| machine.precedes(window)).map(Arc::as_ref)
    }
}

#[derive(Clone, Debug)]
pub struct Replay {
    machine: Machine,
    window: Window,
    from: u64,
    traced: Option<(Timeline, Snapshot)>,
}

const NOT_TRACED: &str = "only a replay that traces has a timeline and a snapshot, once it is done";

impl Replay {
    pub(crate) fn new(mut machine: Machine, window: Window) -> Self {
        machine.record(window);
        Self { from: machine.now(), machine, window, traced: None }
    }

    pub(crate) fn traced(mut self) -> Self {
        self.machine.trace(self.window);
        self
    }

    pub fn advance(&mut self, work: u64) -> Result<Progress, Diagnostic> {
        let goal = self.machine.work.saturating_add(work.max(1));
        while self.machine.now() < self.window.end {
            if self.machine.work >= goal {
                return Ok(Progress::Running(
                    (self.machine.now() - self.from) as f64 / (self.window.end - self.from) as f64,
                ));
            }
            self.machine.run_turn().map_err(|error| *error)?;
        }
        self.traced = self.machine.tracer().and_then(|tracer| Some((tracer.timeline(), tracer.snapshot.clone()?)));
        Ok(Progress::Done)
    }

    /// The part of the window that has been replayed.
    pub fn series(&self) -> Series {
        self.machine.series().expect("a replay records its window")
    }

    /// # Panics
    /// Like [`Replay::snapshot`], unless this came from [`crate::Run::trace`] and is done.
    pub fn timeline(&self) -> Timeline {
        self.traced.as_ref().expect(NOT_TRACED).0.clone()
    }

    /// The window's first cycle.
    pub fn snapshot(&self) -> Snapshot {
        self.traced.as_ref().expect(NOT_TRACED).1.clone()
    }
}

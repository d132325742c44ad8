//! Does what a lesson asks for: finds the figures of its prose, and grades attempts at its task.

mod figures;
mod judge;
mod outputs;
mod rules;

use warpscope_lessons::{Finding, Grade, Job};
use warpscope_model::{Failure, Scenario};
use warpscope_sim::Progress;

use crate::Simulation;
use figures::Measuring;
use judge::Judge;

/// Runs always go on by this many warp instructions, so that a work limit cuts at the same place whoever drives them.
const SLICE: u64 = 1 << 16;

/// A [`Job`] under way. Neither slicing it nor cloning it changes what it finds.
#[derive(Clone)]
pub struct Worker(Kind);

#[derive(Clone)]
enum Kind {
    Measure(Box<Measuring>),
    Judge(Box<Judge>),
}

impl Worker {
    pub fn new(job: Job) -> Self {
        Self(match job {
            Job::Measure { start, tries, formulas } => Kind::Measure(Box::new(Measuring::new(start, tries, formulas))),
            Job::Judge { start, task, attempts } => Kind::Judge(Box::new(Judge::new(start, task, attempts))),
        })
    }

    /// Does a job in one go.
    pub fn run(job: Job) -> Result<Finding, Failure> {
        let mut worker = Self::new(job);
        worker.finish()?;
        Ok(worker.into_finding())
    }

    /// Goes on for about `work` warp instructions. It fails only where the lesson itself is at fault.
    pub fn advance(&mut self, work: u64) -> Result<Progress, Failure> {
        let mut progress = Progress::Running(0.0);
        for _ in 0..work.div_ceil(SLICE).max(1) {
            progress = match &mut self.0 {
                Kind::Measure(measuring) => measuring.step(),
                Kind::Judge(judge) => judge.step(),
            }?;
            if progress == Progress::Done {
                break;
            }
        }
        Ok(progress)
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        self.advance(u64::MAX).map(drop)
    }

    /// Grades one more attempt without running the lesson's own kernel again, so threads can share a finished job.
    ///
    /// # Panics
    /// Unless the job is a [`Job::Judge`].
    pub fn grade(&self, attempt: Scenario) -> Result<Grade, Failure> {
        let Kind::Judge(judge) = &self.0 else { panic!("only a job that judges can grade") };
        let mut judge = judge.with_attempts(vec![attempt]);
        while judge.step()? != Progress::Done {}
        Ok(judge.grades.remove(0))
    }

    /// The grades so far.
    pub fn grades(&self) -> &[Grade] {
        match &self.0 {
            Kind::Measure(_) => &[],
            Kind::Judge(judge) => &judge.grades,
        }
    }

    /// What has been found so far, which is all once [`Worker::advance`] has said [`Progress::Done`].
    pub fn into_finding(self) -> Finding {
        match self.0 {
            Kind::Measure(measuring) => Finding::Figures(measuring.figures),
            Kind::Judge(judge) => Finding::Grades(judge.grades),
        }
    }
}

/// One run of a job, and the slices that it has taken.
#[derive(Clone)]
struct Trial {
    simulation: Simulation,
    slices: u64,
    done: f64,
}

impl Trial {
    fn new(simulation: Simulation) -> Self {
        Self { simulation, slices: 0, done: 0.0 }
    }

    /// Says whether the run has ended.
    fn step(&mut self) -> Result<bool, Failure> {
        self.slices += 1;
        let Progress::Running(done) = self.simulation.advance(SLICE)? else { return Ok(true) };
        self.done = done;
        Ok(false)
    }
}

/// Says which of a lesson's runs failed.
fn within(run: &str, mut failure: Failure) -> Failure {
    failure.diagnostics.iter_mut().for_each(|each| each.message = format!("in {run}: {}", each.message));
    failure
}

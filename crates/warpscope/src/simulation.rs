use std::sync::Arc;

use warpscope_gpu::Card;
use warpscope_isa::Program;
use warpscope_model::{AccessSample, Diagnostic, Failure, Report, Scenario, Setup, SmBlocks, Window};
use warpscope_sim::{Plan, Progress, Replay, Run};

use crate::load::load;
use crate::prepare::{prepare, unused_settings};

/// Runs a scenario to its end.
pub fn run(scenario: &Scenario) -> Result<Report, Failure> {
    let mut simulation = Simulation::start(scenario)?;
    simulation.finish()?;
    Ok(simulation.report())
}

/// A launch under way. Neither slicing it nor cloning it changes its result.
#[derive(Clone)]
pub struct Simulation {
    run: Run,
    card: Card,
    program: Arc<Program>,
    setup: Setup,
    kernels: Vec<String>,
    warnings: Vec<Diagnostic>,
}

impl Simulation {
    /// Compiles the source, fills in what the scenario leaves out, and checks the launch.
    pub fn start(scenario: &Scenario) -> Result<Self, Failure> {
        let card = scenario.card()?;
        let loaded = load(scenario, &card)?;
        let fail = |error, setup| failure(error, &loaded.warnings, &loaded.kernels, setup);
        let (launch, setup) = prepare(scenario, &card, &loaded).map_err(|error| fail(error, None))?;
        let plan = if scenario.exact { Plan::Exact } else { Plan::Default };
        let run = Run::new(launch, plan).map_err(|error| fail(error, Some(&setup)))?;
        let warnings = [loaded.warnings, unused_settings(scenario, &setup)].concat();
        Ok(Self { run, card, program: loaded.program, setup, kernels: loaded.kernels, warnings })
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Goes on for about `work` warp instructions. A core does several million of them in a second.
    pub fn advance(&mut self, work: u64) -> Result<Progress, Failure> {
        self.run.advance(work).map_err(|error| self.fail(error))
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        while let Progress::Running(_) = self.advance(1 << 24)? {}
        Ok(())
    }

    /// # Panics
    /// Like the methods below, unless [`Simulation::advance`] has said [`Progress::Done`].
    pub fn report(&self) -> Report {
        let mut report = warpscope_report::build(&self.card, &self.setup, &self.program.listing(), self.run.outcome());
        report.kernels.clone_from(&self.kernels);
        report.diagnostics.splice(..0, self.warnings.iter().cloned());
        report
    }

    /// The report with its `buffers`, if every block ran. This takes time in proportion to their size.
    pub fn report_with_buffers(&self) -> Result<Report, Failure> {
        let mut report = self.report();
        if report.coverage.is_whole() {
            report.buffers = Some(self.run.buffers().map_err(|error| self.fail(error))?);
        }
        Ok(report)
    }

    /// Up to `count` scalars of a buffer, from the `first` on. They are right only if every block ran.
    pub fn contents(&self, name: &str, first: u64, count: u32) -> Result<Vec<f64>, Failure> {
        self.run.contents(name, first, count).map_err(|error| self.fail(error))
    }

    /// Replays part of the finished run, for a closer look than the report's overview gives.
    pub fn zoom(&self, window: Window) -> Replay {
        self.run.replay(window)
    }

    /// The same, following each warp: the replay also gives a timeline, and a snapshot of the window's first cycle.
    pub fn trace(&self, window: Window) -> Replay {
        self.run.trace(window)
    }

    /// The blocks of each timed SM.
    pub fn blocks(&self) -> Vec<SmBlocks> {
        self.run.blocks()
    }

    /// Where the lanes of one execution of an instruction went, if it goes to memory.
    pub fn access(&self, instruction: u32) -> Option<AccessSample> {
        self.run.access(instruction)
    }

    fn fail(&self, error: Diagnostic) -> Failure {
        failure(error, &self.warnings, &self.kernels, Some(&self.setup))
    }
}

fn failure(error: Diagnostic, warnings: &[Diagnostic], kernels: &[String], setup: Option<&Setup>) -> Failure {
    let diagnostics = [error].into_iter().chain(warnings.iter().cloned()).collect();
    Failure { diagnostics, kernels: kernels.to_vec(), setup: setup.cloned().map(Box::new) }
}

use std::sync::Arc;

use warpscope_gpu::Card;
use warpscope_model::{
    AccessSample, Diagnostic, Dim3, Failure, Origin, Report, Scenario, Setup, Severity, SmBlocks, Window,
};
use warpscope_report::words::list;
use warpscope_sim::{Plan, Progress, Replay, Run};

use crate::guess;
use crate::load::{Loaded, load};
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
    setup: Setup,
    compiled: Arc<Compiled>,
    /// Where the block is a guess: the others to try, and the fault with the first.
    other_blocks: Vec<Dim3>,
    first_fault: Option<Failure>,
    keeps_checkpoints: bool,
}

struct Compiled {
    scenario: Scenario,
    card: Card,
    loaded: Loaded,
}

impl Simulation {
    /// Compiles the source, fills in what the scenario leaves out, and checks the launch.
    pub fn start(scenario: &Scenario) -> Result<Self, Failure> {
        let card = scenario.card()?;
        let loaded = load(scenario, &card)?;
        let block = guess::block(&loaded.program, &loaded.host);
        let compiled = Arc::new(Compiled { scenario: scenario.clone(), card, loaded });
        let (run, setup) = compiled.launch(block)?;
        let other_blocks = if setup.block_origin == Origin::Guessed { guess::other_blocks(block) } else { Vec::new() };
        Ok(Self { run, setup, compiled, other_blocks, first_fault: None, keeps_checkpoints: false })
    }

    /// Before it advances: spends some time and memory on making [`Simulation::zoom`] and [`Simulation::trace`] quick.
    #[must_use]
    pub fn with_checkpoints(mut self) -> Self {
        self.run.keep_checkpoints();
        Self { keeps_checkpoints: true, ..self }
    }

    /// What runs. A guessed block may yet give way to another, if the kernel runs out of bounds with it.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Goes on for about `work` warp instructions. A core does several million of them in a second.
    pub fn advance(&mut self, work: u64) -> Result<Progress, Failure> {
        self.run.advance(work).or_else(|error| {
            let may_be_the_block = error.message.starts_with("out of bounds");
            let fault = self.first_fault.take().unwrap_or_else(|| self.fail(error));
            while may_be_the_block && !self.other_blocks.is_empty() {
                if let Ok(launched) = self.compiled.launch(self.other_blocks.remove(0)) {
                    ((self.run, self.setup), self.first_fault) = (launched, Some(fault));
                    if self.keeps_checkpoints {
                        self.run.keep_checkpoints();
                    }
                    return Ok(Progress::Running(0.0));
                }
            }
            Err(fault)
        })
    }

    /// The warp instructions that have been timed so far. Looking the launch over comes first, and counts for none.
    pub fn timed_instructions(&self) -> u64 {
        self.run.timed_instructions()
    }

    pub fn finish(&mut self) -> Result<(), Failure> {
        while let Progress::Running(_) = self.advance(1 << 24)? {}
        Ok(())
    }

    /// # Panics
    /// Like the methods below, unless [`Simulation::advance`] has said [`Progress::Done`].
    pub fn report(&self) -> Report {
        let Compiled { scenario, card, loaded } = &*self.compiled;
        let mut report = warpscope_report::build(card, &self.setup, &loaded.program.listing(), self.run.outcome());
        report.kernels.clone_from(&loaded.kernels);
        report.diagnostics.splice(..0, loaded.warnings.iter().cloned().chain(unused_settings(scenario, &self.setup)));
        // A real fault can look just like a block that does not suit, so it is not passed over in silence.
        report.diagnostics.extend(self.first_fault.iter().filter_map(|fault| {
            let (error, first) = (fault.diagnostics.first()?.clone(), fault.setup.as_ref()?.block);
            let message = format!("the block {} is a second guess; with {first}, {}", self.setup.block, error.message);
            let help = Some("Give the block that the kernel is meant for.".to_owned());
            Some(Diagnostic { severity: Severity::Warning, message, help, ..error })
        }));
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

    /// Gives up most of its memory. It answers as before, but more slowly.
    pub(crate) fn shrink(&mut self) {
        self.run.shrink();
    }

    /// The first thing that the run did whose result a real GPU leaves to chance, such as a race.
    pub(crate) fn hazard(&self) -> Option<Diagnostic> {
        self.run.outcome().warnings.into_iter().find(|warning| warning.severity == Severity::Warning)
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

    /// A fault in the run may be a guess's and not the kernel's, so the guesses are named with it.
    fn fail(&self, error: Diagnostic) -> Failure {
        let mut failure = self.compiled.failure(error, Some(&self.setup));
        let guesses = warpscope_report::parts(&self.setup, Origin::Guessed);
        let note = Diagnostic::new(Severity::Note, format!("this launch has guesses: {}", list(&guesses)))
            .with_help("If the kernel needs other values, give them.");
        failure.diagnostics.extend((!guesses.is_empty()).then_some(note));
        failure
    }
}

impl Compiled {
    fn launch(&self, guessed_block: Dim3) -> Result<(Run, Setup), Failure> {
        let prepared = prepare(&self.scenario, &self.card, &self.loaded, guessed_block);
        let (launch, setup) = prepared.map_err(|error| self.failure(error, None))?;
        let plan = if self.scenario.exact { Plan::Exact } else { Plan::Default };
        Ok((Run::new(launch, plan).map_err(|error| self.failure(error, Some(&setup)))?, setup))
    }

    fn failure(&self, error: Diagnostic, setup: Option<&Setup>) -> Failure {
        let unused = setup.iter().flat_map(|setup| unused_settings(&self.scenario, setup));
        let diagnostics = [error].into_iter().chain(self.loaded.warnings.iter().cloned()).chain(unused).collect();
        Failure { diagnostics, kernels: self.loaded.kernels.clone(), setup: setup.cloned().map(Box::new) }
    }
}

//! A run of one launch, as a value that can be advanced in slices and cloned.

use std::sync::Arc;

use warpscope_gpu::Cache;
use warpscope_model::{AccessSample, BufferSummary, Diagnostic, Outcome, SmBlocks, Window};

use crate::execute::{Executor, divides};
use crate::plan::Sampling;
use crate::replay::{Checkpoints, Replay};
use crate::survey::Survey;
use crate::timing::{Machine, Model};
use crate::{Launch, Plan, sample, summary};

/// The share of a run that its survey is shown as.
const SURVEY_SHARE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// With the share that is done, from 0 to 1.
    Running(f64),
    Done,
}

#[derive(Clone, Debug)]
pub struct Run {
    setting: Setting,
    stage: Stage,
}

/// What every pass over the launch starts from.
#[derive(Clone, Debug)]
struct Setting {
    model: Arc<Model>,
    plan: Plan,
    /// Memory as the host leaves it.
    executor: Executor,
    keeps_checkpoints: bool,
}

#[derive(Clone, Debug)]
enum Stage {
    Surveying(Box<Survey>),
    Timing(Box<Timing>),
}

#[derive(Clone, Debug)]
struct Timing {
    machine: Machine,
    sampling: Sampling,
    checkpoints: Checkpoints,
    /// The launch that warms the cache: whether it is the one running, and what it left.
    warming: bool,
    warmed_by: Option<Box<Machine>>,
    /// What the surveyed blocks printed; the first block is among them.
    printed: String,
    warnings: Vec<Diagnostic>,
    /// Where the kernel divides: the survey, which afterwards examines the blocks that had a zero divisor.
    examiner: Option<Box<Survey>>,
}

const WHOLE_RUN: Window = Window { sm: 0, start: 0, end: u64::MAX };
const NOT_DONE: &str = "a run has results only when it is done";

impl Run {
    pub fn new(launch: Launch, plan: Plan) -> Result<Self, Diagnostic> {
        launch.check()?;
        let executor =
            Executor::new(&launch.program, launch.grid, launch.block, launch.shared_bytes, &launch.arguments)?;
        let survey = Survey::new(executor.clone(), plan);
        let setting = Setting {
            model: Arc::new(Model::new(&launch, &executor.kernel)),
            plan,
            executor,
            keeps_checkpoints: false,
        };
        Ok(Self { setting, stage: Stage::Surveying(Box::new(survey)) })
    }

    /// Has a run that is not yet advanced keep checkpoints, so that a replay need not start from the beginning.
    pub fn keep_checkpoints(&mut self) {
        self.setting.keeps_checkpoints = true;
    }

    /// Executes about `work` more warp instructions. How a run is sliced changes no result.
    pub fn advance(&mut self, work: u64) -> Result<Progress, Diagnostic> {
        let mut left = work.max(1);
        while left > 0 {
            let done = match &mut self.stage {
                Stage::Surveying(survey) => {
                    let before = survey.work;
                    let complete = survey.step().map_err(|error| *error)?;
                    let done = survey.work - before;
                    if complete {
                        self.stage = Stage::Timing(Box::new(self.setting.timing(survey)));
                    }
                    done
                }
                Stage::Timing(timing) if !timing.machine.is_finished() => timing.run_turn()?,
                Stage::Timing(timing) if timing.warming => {
                    let second = self.setting.machine(&timing.sampling, Some(&timing.machine));
                    timing.warmed_by = Some(Box::new(std::mem::replace(&mut timing.machine, second)));
                    timing.warming = false;
                    0
                }
                Stage::Timing(timing) if timing.examiner.is_some() => timing.examine(),
                Stage::Timing(_) => return Ok(Progress::Done),
            };
            left = left.saturating_sub(done);
        }
        Ok(Progress::Running(match &self.stage {
            Stage::Surveying(_) => 0.0,
            Stage::Timing(timing) => SURVEY_SHARE + (1.0 - SURVEY_SHARE) * timing.share_done(),
        }))
    }

    /// The warp instructions that have been timed so far, in this pass over the launch.
    pub fn timed_instructions(&self) -> u64 {
        match &self.stage {
            Stage::Surveying(_) => 0,
            Stage::Timing(timing) => timing.machine.work,
        }
    }

    /// Has a finished run give up most of its memory. It answers as before, but more slowly.
    pub fn shrink(&mut self) {
        if let Stage::Timing(timing) = &mut self.stage
            && timing.is_finished()
        {
            timing.checkpoints = Checkpoints::none();
            timing.machine.shrink();
        }
    }

    fn finished(&self) -> &Timing {
        match &self.stage {
            Stage::Timing(timing) if timing.is_finished() => timing,
            _ => panic!("{NOT_DONE}"),
        }
    }

    /// # Panics
    /// Like the methods below, unless [`Run::advance`] has returned [`Progress::Done`].
    pub fn outcome(&self) -> Outcome {
        let (Timing { machine, sampling, printed, warnings, .. }, card) = (self.finished(), &self.setting.model.card);
        let (mut counters, coverage) = (sampling.extrapolate(machine, card), sampling.coverage(machine, card.sms()));
        counters.launch_cycles = card.cycles_from_ns(card.launch_ns()).round();
        counters.elapsed_cycles += counters.launch_cycles;
        Outcome {
            counters,
            coverage,
            overview: machine.series().expect(NOT_DONE),
            printed: if coverage.is_whole() { &machine.executor.printed } else { printed }.clone(),
            warnings: warnings.clone(),
        }
    }

    /// The buffers after the launch. They are right only if every block was timed.
    pub fn buffers(&self) -> Result<Vec<(String, BufferSummary)>, Diagnostic> {
        summary::summarize(&self.finished().machine.executor.global)
    }

    /// Up to `count` scalars of a buffer after the launch, from the `first` on. They too need every block.
    pub fn contents(&self, name: &str, first: u64, count: u32) -> Result<Vec<f64>, Diagnostic> {
        summary::contents(&self.finished().machine.executor.global, name, first, count)
    }

    /// The blocks of each timed SM.
    pub fn blocks(&self) -> Vec<SmBlocks> {
        self.finished().machine.blocks()
    }

    /// Where the lanes go when a warp executes this instruction.
    pub fn access(&self, instruction: u32) -> Option<AccessSample> {
        sample::access(self.setting.executor.clone(), instruction as usize)
    }

    /// Starts to replay a window for its series.
    pub fn replay(&self, window: Window) -> Replay {
        let timing = self.finished();
        let window = timing.machine.clamp(window);
        let start = timing.checkpoints.before(window).cloned();
        Replay::new(
            start.unwrap_or_else(|| self.setting.machine(&timing.sampling, timing.warmed_by.as_deref())),
            window,
        )
    }

    /// Starts to replay a window for its timeline and its snapshot as well.
    pub fn trace(&self, window: Window) -> Replay {
        self.replay(window).traced()
    }
}

impl Setting {
    fn timing(&self, survey: &Survey) -> Timing {
        let sampling = Sampling::new(self.plan, survey, &self.model);
        Timing {
            machine: self.machine(&sampling, None),
            checkpoints: if self.keeps_checkpoints { Checkpoints::new(self.plan) } else { Checkpoints::none() },
            warming: self.model.card.cache() == Cache::Warm && sampling.schedule.sample.is_none(),
            warmed_by: None,
            printed: survey.executor.printed.clone(),
            warnings: survey.inspector.findings.diagnostics(),
            examiner: (self.executor.kernel.program.instructions.iter().any(divides) && !survey.waits_for_others)
                .then(|| Box::new(survey.clone())),
            sampling,
        }
    }

    fn machine(&self, sampling: &Sampling, warmed_by: Option<&Machine>) -> Machine {
        let mut machine =
            Machine::new(self.model.clone(), self.executor.clone(), sampling.schedule.clone(), self.plan.warp_limit());
        warmed_by.into_iter().for_each(|earlier| machine.inherit_cache(earlier));
        machine.record(WHOLE_RUN);
        machine
    }
}

impl Timing {
    fn is_finished(&self) -> bool {
        self.machine.is_finished() && !self.warming && self.examiner.is_none()
    }

    /// Returns the warp instructions of the turn.
    fn run_turn(&mut self) -> Result<u64, Diagnostic> {
        let before = self.machine.work;
        self.sampling.observe(&self.machine);
        if !self.warming {
            self.checkpoints.consider(&self.machine);
        }
        self.machine.run_turn().map_err(|error| *error)?;
        Ok(self.machine.work - before)
    }

    /// Returns the warp instructions that it walked.
    fn examine(&mut self) -> u64 {
        let Some(mut survey) = self.examiner.take() else { return 0 };
        survey.examine(std::mem::take(&mut self.machine.executor.suspects).into_iter());
        let before = survey.work;
        // The launch has run, so a fault now comes of walking a block without the others.
        let (is_complete, walked) = (survey.step().unwrap_or(true), survey.work - before);
        if is_complete {
            self.warnings = survey.inspector.findings.diagnostics();
        } else {
            self.examiner = Some(survey);
        }
        walked
    }

    fn share_done(&self) -> f64 {
        let share = (self.machine.work as f64 / self.sampling.expected_work).min(0.99);
        match (self.warming, &self.warmed_by) {
            (true, _) => share / 2.0,
            (_, Some(_)) => 0.5 + share / 2.0,
            _ => share,
        }
    }
}

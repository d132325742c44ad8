use std::collections::VecDeque;

use warpscope_model::{Answer, Failure, Measured, Question, Reply, Request, Scenario, Window};
use warpscope_sim::{Progress, Replay};

use crate::Simulation;

/// A replay gives way to a newer question only after this many warp instructions. Otherwise a stream of questions,
/// as from a timeline that plays, would never get an answer.
const PATIENCE: u64 = 1_000_000;

/// Answers [`Request`]s a slice at a time, so that a worker can listen for the next one in between.
#[derive(Default)]
pub struct Session {
    running: Option<(u32, Simulation)>,
    /// The last run that gave a report. The page still shows it while a newer one runs or fails.
    finished: Option<Simulation>,
    asked: Option<(u32, Question)>,
    replaying: Option<Replaying>,
    sweep: Sweep,
}

struct Replaying {
    id: u32,
    question: Question,
    replay: Replay,
    work: u64,
}

#[derive(Default)]
struct Sweep {
    id: u32,
    points: VecDeque<(u32, Scenario)>,
    /// Of the first of them.
    started: Option<Simulation>,
}

impl Session {
    /// Takes a request, and answers it at once if it can. Otherwise [`Session::work`] will.
    pub fn handle(&mut self, request: Request) -> Option<Reply> {
        match request {
            Request::Run { id, scenario } => {
                *self = Self { finished: self.finished.take(), ..Self::default() };
                match Simulation::start(&scenario) {
                    Ok(started) => {
                        self.finished.iter_mut().for_each(Simulation::shrink);
                        self.running = Some((id, started.with_checkpoints()));
                    }
                    Err(failure) => return Some(Reply::Failed { id, failure }),
                }
            }
            Request::Ask { id, question } => self.asked = Some((id, question)),
            Request::Sweep { id, points } => self.sweep = Sweep { id, points: points.into(), started: None },
            Request::Cancel => self.running = None,
        }
        None
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.asked.is_some() || self.replaying.is_some() || !self.sweep.points.is_empty()
    }

    /// Goes on for about `work` warp instructions: with a question, or else the run, or else the sweep. `None` when
    /// there is nothing to do.
    pub fn work(&mut self, work: u64) -> Option<Reply> {
        self.answer(work).or_else(|| self.run(work)).or_else(|| self.sweep.work(work))
    }

    fn run(&mut self, work: u64) -> Option<Reply> {
        let (id, mut simulation) = self.running.take()?;
        Some(match simulation.advance(work) {
            Ok(Progress::Done) => Reply::Report { id, report: Box::new(self.finished.insert(simulation).report()) },
            Ok(Progress::Running(done)) => {
                self.running = Some((id, simulation));
                Reply::Progress { id, done }
            }
            Err(failure) => Reply::Failed { id, failure },
        })
    }

    fn answer(&mut self, work: u64) -> Option<Reply> {
        let goes_on = |replaying: &Replaying| self.asked.is_none() || replaying.work < PATIENCE;
        let mut replaying = match self.replaying.take().filter(goes_on) {
            Some(replaying) => replaying,
            None => {
                let (id, question) = self.asked.take()?;
                match self.look_up(&question) {
                    Found::Answer(answer) => return Some(Reply::Answer { id, question, answer }),
                    Found::Replay(replay) => Replaying { id, question, replay: *replay, work: 0 },
                }
            }
        };
        let (id, replay) = (replaying.id, &mut replaying.replay);
        let answer = match (replay.advance(work), &replaying.question) {
            (Ok(Progress::Running(done)), _) => {
                replaying.work += work;
                self.replaying = Some(replaying);
                return Some(Reply::Replaying { id, done });
            }
            (Err(error), _) => Answer::Refused(error.message),
            (_, Question::Timeline(_)) => Answer::Timeline(replay.series(), replay.timeline()),
            (_, Question::Snapshot { .. }) => Answer::Snapshot(replay.snapshot()),
            _ => Answer::Series(replay.series()),
        };
        Some(Reply::Answer { id, question: replaying.question, answer })
    }

    fn look_up(&self, question: &Question) -> Found {
        let Some(run) = &self.finished else {
            return Found::Answer(Answer::Refused("there is no finished run to ask about".to_owned()));
        };
        let replay = |replay| Found::Replay(Box::new(replay));
        match *question {
            Question::Series(window) => replay(run.zoom(window)),
            Question::Timeline(window) => replay(run.trace(window)),
            Question::Snapshot { sm, cycle } => {
                replay(run.trace(Window { sm, start: cycle, end: cycle.saturating_add(1) }))
            }
            Question::Blocks => Found::Answer(Answer::Blocks(run.blocks())),
            Question::Access(instruction) => Found::Answer(Answer::Access(run.access(instruction))),
            Question::Contents { ref name, first, count } => Found::Answer(
                run.contents(name, first, count)
                    .map_or_else(|failure| Answer::Refused(failure.to_string()), Answer::Contents),
            ),
        }
    }
}

enum Found {
    Answer(Answer),
    Replay(Box<Replay>),
}

impl Sweep {
    fn work(&mut self, work: u64) -> Option<Reply> {
        let (number, scenario) = self.points.front()?;
        let mut advance = || -> Result<_, Failure> {
            let mut simulation = self.started.take().map_or_else(|| Simulation::start(scenario), Ok)?;
            if simulation.advance(work)? == Progress::Done {
                return Ok(Some(Measured::new(&simulation.report())));
            }
            self.started = Some(simulation);
            Ok(None)
        };
        let Some(result) = advance().map_err(|failure| failure.to_string()).transpose() else {
            return Some(Reply::Sweeping);
        };
        let reply = Reply::Point { id: self.id, number: *number, result };
        self.points.pop_front();
        Some(reply)
    }
}

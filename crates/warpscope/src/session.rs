use warpscope_model::{Diagnostic, Failure, Reply, Request};
use warpscope_sim::{Progress, Replay};

use crate::Simulation;

/// Answers [`Request`]s a slice at a time, so that a worker can listen for the next one in between.
#[derive(Default)]
pub struct Session {
    running: Option<(u32, Simulation)>,
    zooming: Option<(u32, Replay)>,
    /// The last run that gave a report. The page still shows it while a newer one runs or fails.
    finished: Option<Simulation>,
}

impl Session {
    /// Takes a request, and answers it at once if it can. Otherwise [`Session::work`] will.
    pub fn handle(&mut self, request: Request) -> Option<Reply> {
        let (id, failure) = match request {
            Request::Run { id, scenario } => {
                (self.running, self.zooming) = (None, None);
                (id, Simulation::start(&scenario).map(|started| self.running = Some((id, started))).err()?)
            }
            Request::Zoom { id, window } => {
                self.zooming = self.finished.as_ref().map(|finished| (id, finished.zoom(window)));
                (id, self.zooming.is_none().then(|| Diagnostic::error("there is no finished run to zoom into"))?.into())
            }
            Request::Cancel => {
                (self.running, self.zooming) = (None, None);
                return None;
            }
        };
        Some(Reply::Failed { id, failure })
    }

    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.zooming.is_some()
    }

    /// Goes on for about `work` warp instructions, with a zoom before a run. `None` when there is nothing to do.
    pub fn work(&mut self, work: u64) -> Option<Reply> {
        if let Some((id, mut replay)) = self.zooming.take() {
            return Some(match replay.advance(work) {
                Ok(Progress::Done) => Reply::Series { id, series: replay.series() },
                Ok(Progress::Running(done)) => {
                    self.zooming = Some((id, replay));
                    Reply::Progress { id, done }
                }
                Err(error) => Reply::Failed { id, failure: Failure::from(error) },
            });
        }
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
}

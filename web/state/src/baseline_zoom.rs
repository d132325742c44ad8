//! The baseline's curve when the chart is zoomed. A worker holds one run, so a second one replays the baseline.

use warpscope_model::{Reply, Request, Series};

use crate::{Answers, Run, Shared, State, Tab};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BaselineZoom {
    of: Option<Shared<Run>>,
    id: u32,
    /// Whether that worker has run it.
    is_ready: bool,
    answers: Answers,
}

impl BaselineZoom {
    pub(crate) fn follow(&mut self, baseline: Option<Shared<Run>>) {
        if self.of != baseline {
            *self = Self { of: baseline, id: self.id + 1, ..Self::default() };
        }
    }

    pub(crate) fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Report { id, .. } if id == self.id => self.is_ready = true,
            Reply::Answer { id, question, answer } if id == self.id => self.answers.keep(question, answer),
            _ => {}
        }
    }
}

impl State {
    /// What the baseline's worker should be told next.
    pub fn baseline_job(&self) -> Option<Request> {
        let BaselineZoom { id, is_ready, ref answers, .. } = self.baseline_zoom;
        let run = self.compared().filter(|_| self.view.tab == Tab::Scheduler && self.is_zoomed())?;
        let question = self.finer_series(&run.report.overview, answers)?;
        Some(match is_ready {
            true => Request::Ask { id, question },
            false => Request::Run { id, scenario: run.scenario.clone().into() },
        })
    }

    /// The baseline's finest series that has all the cycles in view.
    pub fn baseline_series(&self) -> Option<&Series> {
        let overview = &self.compared()?.report.overview;
        self.baseline_zoom.answers.finest_series(0, &self.cycles(), Some(overview))
    }
}

//! A sweep: what it varies, what it plots, and the points that have come back.

use warpscope_charts::SweepChart;
use warpscope_model::{Axis, Diagnostic, Link, Measured, Metric, Point, Request, Scenario, points};

use crate::{Run, Shared, State, Status, Tab};

const MAX_POINTS: usize = 256;

/// A point's metrics, or why it does not run.
pub type Outcome = Shared<Result<Measured, String>>;

/// What the user asks for. Links carry it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// Each `SETTING=VALUES`, as typed. The first lies along x.
    pub vary: Vec<String>,
    /// `None` for the duration.
    pub metric: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sweep {
    pub plan: Plan,
    /// What the points were laid out for.
    basis: Option<(Shared<Run>, Vec<String>)>,
    pub refusal: Option<Diagnostic>,
    pub axes: Vec<Axis>,
    pub points: Vec<(Shared<Point>, Option<Outcome>)>,
    pub(crate) id: u32,
    job: Option<Shared<Request>>,
}

impl Plan {
    pub(crate) fn read(link: &Link) -> Self {
        let vary = link.view.iter().filter(|(key, _)| key == "vary").map(|(_, text)| text.clone()).collect();
        Self { vary, metric: link.view("metric").map(str::to_owned) }
    }

    pub(crate) fn write(&self, link: &mut Link) {
        link.view.extend(self.vary.iter().map(|text| ("vary".to_owned(), text.clone())));
        link.view.extend(self.metric.clone().map(|name| ("metric".to_owned(), name)));
    }
}

impl Sweep {
    pub(crate) fn receive(&mut self, number: u32, result: Result<Measured, String>) {
        if let Some((_, outcome)) = self.points.get_mut(number as usize) {
            *outcome = Some(result.into());
        }
    }

    pub fn measured(&self) -> impl Iterator<Item = &Measured> + Clone {
        self.points.iter().filter_map(|(_, outcome)| outcome.as_deref()?.as_ref().ok())
    }

    pub fn finished(&self) -> usize {
        self.points.iter().filter(|(_, outcome)| outcome.is_some()).count()
    }

    fn lay_out(&mut self, base: &Scenario) -> Result<(), Diagnostic> {
        let axes: Vec<_> = self.plan.vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
        let new = if axes.is_empty() { Vec::new() } else { points(&axes, base, MAX_POINTS)? };
        // Opening a point changes the scenario, but none of the points.
        let known = |point: &Point| self.points.iter().find(|(old, _)| old.scenario == point.scenario)?.1.clone();
        let laid = new.into_iter().map(|point| (known(&point), point)).map(|(known, point)| (point.into(), known));
        (self.points, self.axes) = (laid.collect(), axes);
        Ok(())
    }
}

impl State {
    /// Lays the points out anew if they are in view, and the run or the plan has changed.
    pub(crate) fn refresh_sweep(&mut self) {
        let Some(run) = self.run.clone().filter(|_| self.status == Status::Done && self.view.tab == Tab::Sweep) else {
            return;
        };
        let settings = self.sweep.plan.vary.iter().filter_map(|text| text.split('=').next());
        let locked = settings.map(str::trim).find(|setting| !self.may_vary(setting));
        let locked = locked.map(|setting| Diagnostic::error(format!("`{setting}` is locked here")));
        let sweep = &mut self.sweep;
        if sweep.basis.as_ref().is_some_and(|(old, vary)| *old == run && *vary == sweep.plan.vary) {
            return;
        }
        sweep.refusal = locked.or_else(|| sweep.lay_out(&run.scenario).err());
        let lacking = (0..).zip(&sweep.points).filter(|(_, (_, outcome))| outcome.is_none() && sweep.refusal.is_none());
        let points = lacking.map(|(number, (point, _))| (number, point.scenario.clone())).collect();
        sweep.id += 1;
        sweep.job = Some(Request::Sweep { id: sweep.id, points }.into());
        sweep.basis = Some((run, sweep.plan.vary.clone()));
    }

    /// What the worker should be told, once. A new run ends the worker's sweep, and then brings another.
    pub fn sweep_job(&self) -> Option<Shared<Request>> {
        self.sweep.job.clone()
    }

    pub fn sweep_metric(&self) -> Option<&Metric> {
        let report = &self.run.as_ref()?.report;
        self.sweep.plan.metric.as_ref().and_then(|name| report.metric(name)).or(report.metric("duration"))
    }

    pub fn sweep_chart(&self) -> Option<SweepChart> {
        let (metric, Sweep { axes, points, .. }) = (self.sweep_metric()?.clone(), &self.sweep);
        let values = points.iter().map(|(_, outcome)| outcome.as_deref()?.as_ref().ok()?.value(&metric.name)).collect();
        (!axes.is_empty()).then(|| SweepChart { axes: axes.clone(), metric, values })
    }

    pub(crate) fn open_point(&mut self, number: usize) {
        let Some((point, _)) = self.sweep.points.get(number).filter(|_| self.status == Status::Done) else { return };
        self.document.scenario = point.scenario.clone();
        (self.view.tab, self.refusal, self.threads_before) = (Tab::Scheduler, None, None);
        self.look_afresh();
        self.start();
    }
}

//! The stretch of cycles that the charts over time show.

use std::ops::Range;

use warpscope_model::{Link, Request, Series, Window};

use crate::{Shared, State, Status};

const KEY: &str = "cycles";
const FEWEST_CYCLES: u64 = 16;
/// A replay has more buckets than are shown, so that a small pan needs no new one.
const SHOWN_BUCKETS: u64 = 400;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zoom {
    /// `None` for the whole run.
    cycles: Option<Range<u64>>,
    /// The last replay, which is finer than the report's overview.
    pub(crate) detail: Option<Shared<Series>>,
}

/// Places are shares of the chart's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// Shows this stretch, which may reach beyond the chart's 0 to 1.
    Show(f64, f64),
    /// Moves the left edge to this cycle.
    Seek(u64),
    Whole,
}

impl Gesture {
    /// Zooms in by `factor` around the middle.
    pub fn scale(factor: f64) -> Self {
        Self::Show(0.5 - 0.5 / factor, 0.5 + 0.5 / factor)
    }
}

impl Zoom {
    /// The cycles in view, in a run of `whole` cycles.
    pub fn cycles(&self, whole: u64) -> Range<u64> {
        let Range { start, end } = self.cycles.clone().unwrap_or(0..whole);
        let length = (end - start).max(FEWEST_CYCLES).min(whole);
        let start = start.min(whole - length);
        start..start + length
    }

    pub(crate) fn apply(&mut self, gesture: Gesture, whole: u64) {
        let shown = self.cycles(whole);
        let length = (shown.end - shown.start) as f64;
        let (start, length) = match gesture {
            Gesture::Show(from, to) => {
                let wanted = (to - from) * length;
                // At the closest zoom, the stretch keeps its middle.
                let excess = (FEWEST_CYCLES as f64 - wanted).max(0.0);
                (shown.start as f64 + from * length - excess / 2.0, wanted + excess)
            }
            Gesture::Seek(start) => (start as f64, length),
            Gesture::Whole => (0.0, whole as f64),
        };
        let (start, length) = (start.round() as u64, length.round() as u64);
        self.cycles = (length < whole).then(|| start..start.saturating_add(length));
    }

    /// The finest series that has all the cycles in view.
    pub fn series<'a>(&'a self, overview: &'a Series, shown: &Range<u64>) -> &'a Series {
        let covers = |Window { start, end, .. }| start <= shown.start && shown.end.min(overview.window.end) <= end;
        self.detail.as_deref().filter(|detail| covers(detail.window)).unwrap_or(overview)
    }

    pub(crate) fn forget_detail(&mut self) {
        self.detail = None;
    }

    pub(crate) fn read(&mut self, link: &Link) {
        let ends = link.view(KEY).and_then(|text| text.split_once('-'));
        let cycles = ends.and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
        self.cycles = cycles.filter(|cycles| !cycles.is_empty());
    }

    pub(crate) fn write(&self, link: &mut Link) {
        link.view.extend(self.cycles.iter().map(|cycles| (KEY.to_owned(), format!("{}-{}", cycles.start, cycles.end))));
    }
}

impl State {
    /// The cycles of the run, or of the baseline if that is longer and each SM had all its blocks timed.
    pub fn whole_cycles(&self) -> u64 {
        let Some(run) = &self.run else { return 1 };
        let is_whole = |run: &&Shared<crate::Run>| {
            run.report.coverage.overview_timed_blocks >= run.report.coverage.overview_blocks
        };
        let baseline = self.baseline.as_ref().map(|baseline| &baseline.run).filter(is_whole).filter(|_| is_whole(&run));
        baseline.into_iter().chain([run]).map(|run| run.report.overview.window.end).fold(1, u64::max)
    }

    /// The replay that would sharpen the cycles in view. After a cancel, the worker may hold a later run than the page.
    pub fn zoom_job(&self) -> Option<Request> {
        let overview = &self.run.as_ref().filter(|_| self.status == Status::Done)?.report.overview;
        let shown = self.zoom.cycles(self.whole_cycles());
        let bucket = (shown.end - shown.start).div_ceil(SHOWN_BUCKETS).next_power_of_two();
        if self.zoom.series(overview, &shown).bucket_cycles <= bucket || shown.start >= overview.window.end {
            return None;
        }
        let length = bucket * Series::MAX_BUCKETS as u64;
        // Buckets keep their borders from one replay to the next, or a pan would make the chart shimmer.
        let start = shown.start.midpoint(shown.end).saturating_sub(length / 2) / bucket * bucket;
        Some(Request::Zoom { id: self.zoom_id(), window: Window { start, end: start + length, ..overview.window } })
    }
}

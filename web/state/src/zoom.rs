//! The stretch of cycles that the charts over time show.

use std::ops::Range;

use warpscope_model::Link;

use crate::{Run, Shared, State, Tab};

const KEY: &str = "cycles";
/// That a chart shows.
pub const FEWEST_CYCLES: u64 = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Zoom {
    /// `None` for the whole run.
    cycles: Option<Range<u64>>,
}

/// Places are shares of the chart's width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// Shows this stretch, which may reach beyond the chart's 0 to 1.
    Show(f64, f64),
    /// Zooms in by this factor, around the timeline's cursor or else the middle.
    Scale(f64),
    /// Moves the left edge to this cycle.
    Seek(u64),
    /// Shows this many cycles around the timeline's cursor.
    Around(u64),
    Whole,
}

impl Zoom {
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
    /// The cycles of the SM in view. Beside a baseline they are the longer run's, if each had all its blocks timed.
    pub fn whole_cycles(&self) -> u64 {
        let Some(run) = &self.run else { return 1 };
        if let Some(sm) = self.answers.blocks().filter(|_| self.sm() > 0).and_then(|all| all.get(self.sm() as usize)) {
            return sm.stays.iter().map(|stay| stay.end).fold(1, u64::max);
        }
        let is_whole =
            |run: &&Shared<Run>| run.report.coverage.overview_timed_blocks >= run.report.coverage.overview_blocks;
        let is_drawn = is_whole(&run) && self.view.tab != Tab::Timeline;
        let baseline = self.baseline.as_ref().map(|baseline| &baseline.run).filter(is_whole).filter(|_| is_drawn);
        baseline.into_iter().chain([run]).map(|run| run.report.overview.window.end).fold(1, u64::max)
    }

    pub(crate) fn is_zoomed(&self) -> bool {
        self.zoom.cycles.is_some()
    }

    /// The cycles in view.
    pub fn cycles(&self) -> Range<u64> {
        let whole = self.whole_cycles();
        let Range { start, end } = self.zoom.cycles.clone().unwrap_or(0..whole);
        let length = (end - start).max(FEWEST_CYCLES).min(whole);
        let start = start.min(whole - length);
        start..start + length
    }

    pub(crate) fn make_gesture(&mut self, gesture: Gesture) {
        let (whole, shown) = (self.whole_cycles(), self.cycles());
        let (first, length) = (shown.start as f64, (shown.end - shown.start) as f64);
        let cursor = self.cycle() as f64 + 0.5;
        // The cycle `fixed` keeps its place on the chart.
        let scaled = |wanted: f64, fixed: f64| {
            // A small step must not be rounded away.
            let wanted = if wanted < length { wanted.floor() } else { wanted.ceil() }.max(FEWEST_CYCLES as f64);
            (fixed - (fixed - first) * wanted / length, wanted)
        };
        let (start, length) = match gesture {
            Gesture::Show(from, to) if (to - from - 1.0).abs() < 1e-3 => (first + from * length, length),
            Gesture::Show(from, to) => scaled((to - from) * length, first + length * from / (1.0 - (to - from))),
            Gesture::Scale(factor) => {
                let has_cursor = self.view.tab == Tab::Timeline && shown.contains(&self.cycle());
                scaled(length / factor, if has_cursor { cursor } else { first + length / 2.0 })
            }
            Gesture::Seek(start) => (start as f64, length),
            Gesture::Around(cycles) => (cursor - cycles as f64 / 2.0, cycles as f64),
            Gesture::Whole => (0.0, whole as f64),
        };
        let (start, length) = (start.round() as u64, length as u64);
        self.zoom.cycles = (length < whole).then(|| start..start.saturating_add(length));
    }
}

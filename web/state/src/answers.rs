//! What the views need beyond the report. The state says what is lacking, and keeps what the worker answers.

use std::mem::discriminant;
use std::ops::Range;

use warpscope_model::{
    AccessSample, Answer, Question, Request, Series, SmBlocks, Snapshot, Timeline, Window, sort_by_rank,
};

use crate::{Shared, SourceTab, State, Status, Tab};

/// Replays of each kind that are kept, beside the widest, so that zooming back out needs no new one.
const KEPT_WINDOWS: usize = 4;
/// A replay has more steps than are shown, so that a small pan needs no new one.
const SHOWN_BUCKETS: u64 = 400;
const BUCKETS: u64 = Series::MAX_BUCKETS as u64;
const SHOWN_CELLS: u64 = Timeline::MAX_CELLS / 2;

/// About the run in view.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// The oldest first.
    kept: Vec<(Question, Shared<Answer>)>,
    /// How far a long replay has got.
    pub progress: Option<f64>,
    /// Whether the views have once had all that they asked of this run.
    pub(crate) were_complete: bool,
}

fn window(question: &Question) -> Option<Window> {
    match question {
        Question::Series(window) | Question::Timeline(window) => Some(*window),
        _ => None,
    }
}

fn length(window: Window) -> u64 {
    window.end - window.start
}

impl Answers {
    pub(crate) fn keep(&mut self, question: Question, answer: Answer) {
        let is_like = |other: &Question| discriminant(other) == discriminant(&question);
        let like = || self.kept.iter().map(|(other, _)| other).filter(|other| is_like(other));
        let widest = like().filter_map(window).max_by_key(|&window| length(window));
        let spared: Vec<_> = like().filter_map(window).rev().take(KEPT_WINDOWS - 1).chain(widest).collect();
        self.kept.retain(|(other, _)| !is_like(other) || window(other).is_some_and(|window| spared.contains(&window)));
        self.kept.push((question, answer.into()));
        self.progress = None;
    }

    pub fn get(&self, question: &Question) -> Option<&Answer> {
        self.kept.iter().find(|(asked, _)| asked == question).map(|(_, answer)| &**answer)
    }

    fn all(&self) -> impl DoubleEndedIterator<Item = &Answer> {
        self.kept.iter().map(|(_, answer)| &**answer)
    }

    /// The replays of an SM: first those that have all of `cycles`, the finest leading, and then the latest.
    fn replays(&self, sm: u32, cycles: &Range<u64>) -> Vec<(bool, &Answer)> {
        let mut all: Vec<_> =
            self.kept.iter().rev().filter_map(|(asked, answer)| Some((window(asked)?, &**answer))).collect();
        let covers = |window: &Window| window.start <= cycles.start && cycles.end <= window.end;
        all.retain(|(window, _)| window.sm == sm);
        sort_by_rank(&mut all, |(window, _)| if covers(window) { length(*window) } else { u64::MAX });
        all.into_iter().map(|(window, answer)| (covers(&window), answer)).collect()
    }

    pub(crate) fn finest_series<'a>(
        &'a self,
        sm: u32,
        cycles: &Range<u64>,
        overview: Option<&'a Series>,
    ) -> Option<&'a Series> {
        let replayed = self.replays(sm, cycles).into_iter().filter_map(|replay| match replay {
            (true, Answer::Series(series) | Answer::Timeline(series, _)) => Some(series),
            _ => None,
        });
        overview.into_iter().chain(replayed).min_by_key(|series| series.bucket_cycles)
    }

    pub fn blocks(&self) -> Option<&[SmBlocks]> {
        self.all().find_map(|answer| if let Answer::Blocks(blocks) = answer { Some(&blocks[..]) } else { None })
    }

    /// The last that came, which lags behind a cursor that moves.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        self.all().find_map(|answer| if let Answer::Snapshot(snapshot) = answer { Some(snapshot) } else { None })
    }

    /// The last that came, so that the view does not collapse while the next is on its way.
    pub fn access(&self) -> Option<&AccessSample> {
        self.all().find_map(|answer| if let Answer::Access(sample) = answer { sample.as_ref() } else { None })
    }
}

impl State {
    /// The finest series that has all the cycles in view.
    pub fn series(&self) -> Option<&Series> {
        let overview = self.run.as_ref().map(|run| &run.report.overview).filter(|_| self.sm() == 0);
        self.answers.finest_series(self.sm(), &self.cycles(), overview)
    }

    /// The finest timeline that has all the cycles in view, or else the latest.
    pub fn timeline(&self) -> Option<&Timeline> {
        let mut replays = self.answers.replays(self.sm(), &self.cycles()).into_iter();
        replays.find_map(|(_, answer)| if let Answer::Timeline(_, timeline) = answer { Some(timeline) } else { None })
    }

    /// What the worker should be asked next. The last good run can still be explored after an edit that fails.
    pub fn question(&self) -> Option<Request> {
        let run = self.run.as_ref().filter(|_| self.is_replayable && !matches!(self.status, Status::Running(_)))?;
        let mut wanted = match self.view.tab {
            Tab::Scheduler => vec![self.finer_series(&run.report.overview, &self.answers)],
            Tab::Timeline => {
                // Close up, a short window also gives the series its single cycles, which saves a replay.
                let is_close = self.cycles().end - self.cycles().start <= SHOWN_BUCKETS;
                let (shown, steps) =
                    if is_close { (SHOWN_BUCKETS, BUCKETS) } else { (SHOWN_CELLS, Timeline::MAX_CELLS) };
                vec![
                    (self.sm() > 0).then_some(Question::Blocks),
                    self.finer(&self.answers, Question::Timeline, shown, steps),
                    Some(Question::Snapshot { sm: self.sm(), cycle: self.cycle() }),
                ]
            }
            Tab::Gpu => vec![Some(Question::Blocks)],
            Tab::Memory => vec![self.access().map(Question::Access)],
            _ => Vec::new(),
        };
        wanted.push(self.contents().filter(|_| self.view.source_tab == SourceTab::Output));
        let question = wanted.into_iter().flatten().find(|question| self.answers.get(question).is_none())?;
        Some(Request::Ask { id: self.request, question })
    }

    /// Whether a new run's first answers are a moment away. Until then a view would be empty, and so had better wait.
    pub fn is_catching_up(&self) -> bool {
        let is_slow = self.answers.progress.is_some() && self.scenario().exact;
        !self.answers.were_complete && !is_slow && self.question().is_some()
    }

    pub(crate) fn finer_series(&self, overview: &Series, answers: &Answers) -> Option<Question> {
        let shown = self.cycles();
        let is_coarse = overview.bucket_cycles > (shown.end - shown.start).div_ceil(SHOWN_BUCKETS).next_power_of_two();
        self.finer(answers, Question::Series, SHOWN_BUCKETS, BUCKETS)
            .filter(|_| is_coarse && shown.start < overview.window.end)
    }

    /// A replay in `steps` steps with at most `shown_steps` in view, unless one is there and not about to run out.
    fn finer(&self, answers: &Answers, kind: fn(Window) -> Question, shown_steps: u64, steps: u64) -> Option<Question> {
        let shown = self.cycles();
        let wanted = (shown.end - shown.start).div_ceil(shown_steps).next_power_of_two() * steps;
        let slack = wanted - (shown.end - shown.start);
        // Windows start on a grid, so that steps keep their borders and a pan does not keep changing the question.
        let grid = (slack / 8).next_power_of_two();
        let start = shown.start.midpoint(shown.end).saturating_sub(wanted / 2) / grid * grid;
        let question = kind(Window { sm: self.sm(), start, end: start + wanted });
        let needed = shown.start.saturating_sub(slack / 8)..(shown.end + slack / 8).min(self.whole_cycles());
        let serves =
            |w: Window| w.sm == self.sm() && length(w) <= wanted && w.start <= needed.start && needed.end <= w.end;
        let mut like = answers.kept.iter().filter(|(asked, _)| discriminant(asked) == discriminant(&question));
        (!like.any(|(asked, _)| window(asked).is_some_and(serves))).then_some(question)
    }
}

//! Active, eligible and issued warps over time.

use std::ops::Range;

use plotters::prelude::DrawingBackend;
use warpscope_model::{Activity, Bound, Report, Series, sort_by_rank};
use warpscope_report::words::{count, figure};

use crate::plot::{Area, Drawn, Plot, TITLE_HEIGHT, X_AXIS_HEIGHT, round_top};
use crate::{Chart, Colour, Theme};

/// Whose warps are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Scheduler(usize),
    /// The sum of the schedulers.
    Sm,
    /// Each scheduler apart, over their sum.
    Each,
}

impl Scope {
    /// What to show unless the user chooses: empty schedulers where they matter, or else the first that is in use.
    pub fn usual(report: &Report) -> Self {
        if report.verdict.bound == Bound::EmptySchedulers {
            return Self::Each;
        }
        let most = report.schedulers.iter().map(|each| each.occupied).fold(0.0, f64::max);
        Self::Scheduler(report.schedulers.iter().position(|each| 2.0 * each.occupied >= most).unwrap_or(0))
    }
}

/// Warps per cycle, averaged over some cycles.
#[derive(Clone, Debug, PartialEq)]
pub struct Bucket {
    pub cycles: Range<u64>,
    pub active: f64,
    pub eligible: f64,
    pub issued: f64,
}

/// The buckets of `series` that touch `cycles`, with `merged` of them made one.
pub fn buckets(series: &Series, scope: Scope, cycles: &Range<u64>, merged: usize) -> Vec<Bucket> {
    let schedulers = match scope {
        Scope::Scheduler(index) => series.schedulers.get(index..=index).unwrap_or_default(),
        Scope::Sm | Scope::Each => &series.schedulers,
    };
    let length = schedulers.first().map_or(0, Vec::len);
    let start = |index: usize| (series.window.start + index as u64 * series.bucket_cycles).min(series.window.end);
    let bucket = |first: usize| {
        let indexes = first..(first + merged).min(length);
        let cycles = start(indexes.start)..start(indexes.end);
        let mean = |part: fn(&Activity) -> u64| {
            let sum: u64 = schedulers.iter().flat_map(|buckets| &buckets[indexes.clone()]).map(part).sum();
            sum as f64 / (cycles.end - cycles.start).max(1) as f64
        };
        Bucket { active: mean(|a| a.active), eligible: mean(|a| a.eligible), issued: mean(|a| a.issued), cycles }
    };
    let touches = |bucket: &Bucket| bucket.cycles.start < cycles.end && cycles.start < bucket.cycles.end;
    (0..length).step_by(merged).map(bucket).filter(touches).collect()
}

/// Active warps often outnumber the eligible ones a hundred times, so each has a plot and a scale of its own.
pub struct ActivityChart<'a> {
    pub series: &'a Series,
    pub cycles: Range<u64>,
    pub scope: Scope,
    /// Another run, on the same scales.
    pub baseline: Option<&'a Series>,
}

type Part = fn(&Bucket) -> f64;
const ACTIVE: Part = |bucket| bucket.active;
const ELIGIBLE: Part = |bucket| bucket.eligible;
const ISSUED: Part = |bucket| bucket.issued;

/// The eligible and issued warps alone and without an x axis, to stand over a timeline.
pub struct EligibleStrip<'a>(pub ActivityChart<'a>);

impl EligibleStrip<'_> {
    pub const HEIGHT: u32 = TITLE_HEIGHT as u32 + 46;
}

impl Chart for EligibleStrip<'_> {
    fn title(&self) -> String {
        self.0.title()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let ActivityChart { series, cycles, scope, .. } = &self.0;
        let (title, buckets) = ("Eligible and issued warps".to_owned(), buckets(series, *scope, cycles, 1));
        let strips = [Strip { title, buckets, kind: Kind::Eligible, height: 1 }];
        let (top, rows) = (self.0.top(&strips, Kind::Eligible), TITLE_HEIGHT..Self::HEIGHT as i32 - 6);
        self.0.draw_strip(&Plot::new(area, theme, rows, cycles.start as f64..cycles.end as f64, top), &strips[0], top)
    }
}

/// One of the plots that stand over each other.
struct Strip {
    title: String,
    buckets: Vec<Bucket>,
    kind: Kind,
    /// In units of the lowest strip.
    height: i32,
}

/// Strips of one kind share a scale.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Active,
    Eligible,
    EligibleOfOneAmongSeveral,
}

impl Kind {
    fn part(self) -> Part {
        if self == Self::Active { ACTIVE } else { ELIGIBLE }
    }
}

fn outline(buckets: &[Bucket], part: Part) -> Vec<(f64, f64)> {
    let step = |bucket: &Bucket| [bucket.cycles.start, bucket.cycles.end].map(|cycle| (cycle as f64, part(bucket)));
    buckets.iter().flat_map(step).collect()
}

impl ActivityChart<'_> {
    fn strips(&self) -> Vec<Strip> {
        let strip = |title: &str, series, scope, kind, height| Strip {
            title: title.to_owned(),
            buckets: buckets(series, scope, &self.cycles, 1),
            kind,
            height,
        };
        let is_each = self.scope == Scope::Each;
        let height = if is_each || self.baseline.is_some() { 2 } else { 3 };
        let eligible = |title, series| strip(title, series, self.scope, Kind::Eligible, height);
        let mut strips = Vec::new();
        if is_each {
            let kind = Kind::EligibleOfOneAmongSeveral;
            let scheduler = |n| strip(&format!("Scheduler {n}"), self.series, Scope::Scheduler(n), kind, 1);
            strips.extend((0..self.series.schedulers.len()).map(scheduler));
            strips.push(eligible("The SM: their sum", self.series));
        } else {
            strips.push(strip("Active", self.series, self.scope, Kind::Active, 1));
            strips.push(eligible("Eligible and issued", self.series));
        }
        strips.extend(self.baseline.map(|series| eligible("The same in the baseline", series)));
        strips
    }

    fn baseline_active(&self) -> Vec<Bucket> {
        self.baseline.map(|series| buckets(series, self.scope, &self.cycles, 1)).unwrap_or_default()
    }

    /// Warps that start together are all eligible for a moment. Such a burst would flatten the rest of the run, so it
    /// may pass the top of the axis.
    fn top(&self, strips: &[Strip], kind: Kind) -> f64 {
        let baseline = if kind == Kind::Active { self.baseline_active() } else { Vec::new() };
        let all = strips.iter().filter(|strip| strip.kind == kind).flat_map(|strip| &strip.buckets).chain(&baseline);
        let mut values: Vec<_> = all.map(kind.part()).filter(|&value| value > 0.0).collect();
        sort_by_rank(&mut values, |value| value.to_bits());
        let most = values.last().copied().unwrap_or(1.0);
        let usual = round_top(2.0 * values.get(values.len() * 9 / 10).unwrap_or(&most));
        let is_burst = kind != Kind::Active && self.series.bucket_cycles > 1 && most > 2.0 * usual;
        if is_burst { usual } else { round_top(most) }
    }

    fn draw_strip<B: DrawingBackend>(&self, plot: &Plot<B>, strip: &Strip, top: f64) -> Drawn<B> {
        let title = match strip.buckets.iter().map(strip.kind.part()).fold(0.0, f64::max) {
            most if most > top => format!("{} (cut-off peaks reach {})", strip.title, figure(most)),
            _ => strip.title.clone(),
        };
        plot.y_axis(&title, figure, strip.height.min(2) as u32)?;
        if strip.kind == Kind::Active {
            plot.fill(&outline(&strip.buckets, ACTIVE), Colour::Active, 0.25)?;
            plot.line(outline(&self.baseline_active(), ACTIVE), Colour::Muted, 1)?;
            return plot.line(outline(&strip.buckets, ACTIVE), Colour::Active, 2);
        }
        plot.fill(&outline(&strip.buckets, ELIGIBLE), Colour::ELIGIBLE, 1.0)?;
        plot.fill(&outline(&strip.buckets, ISSUED), Colour::ISSUED, 1.0)?;
        // Parts single cycles, so that they can be counted.
        let has_room = plot.width() as u64 >= 6 * (self.cycles.end - self.cycles.start);
        let single = strip.buckets.iter().filter(|bucket| has_room && bucket.cycles.end - bucket.cycles.start == 1);
        single.filter(|bucket| bucket.eligible > 0.0).try_for_each(|bucket| {
            let x = bucket.cycles.end as f64;
            plot.line([(x, 0.0), (x, bucket.eligible)], Colour::Paper, 1)
        })
    }

    /// A height in pixels that suits it.
    pub fn height(&self) -> u32 {
        let (strips, unit) =
            (self.strips(), if self.scope == Scope::Each || self.baseline.is_some() { 36 } else { 46 });
        (X_AXIS_HEIGHT + strips.iter().map(|strip| TITLE_HEIGHT + unit * strip.height).sum::<i32>()) as u32
    }
}

impl Chart for ActivityChart<'_> {
    fn title(&self) -> String {
        match self.scope {
            Scope::Scheduler(index) => format!("Eligible warps per cycle, scheduler {index}"),
            Scope::Sm => "Eligible warps per cycle, one SM".to_owned(),
            Scope::Each => "Eligible warps per cycle, each scheduler".to_owned(),
        }
    }

    fn legend(&self) -> Vec<(String, Colour)> {
        let active = (self.scope != Scope::Each).then_some(("Active", Colour::Active));
        let baseline = active.and(self.baseline).map(|_| ("Active in the baseline", Colour::Muted));
        let all =
            active.into_iter().chain([("Eligible", Colour::ELIGIBLE), ("Issued", Colour::ISSUED)]).chain(baseline);
        all.map(|(name, colour)| (name.to_owned(), colour)).collect()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let strips = self.strips();
        let room = area.dim_in_pixel().1 as i32 - X_AXIS_HEIGHT - TITLE_HEIGHT * strips.len() as i32;
        let unit = room / strips.iter().map(|strip| strip.height).sum::<i32>();
        let mut bottom = 0;
        for (index, strip) in strips.iter().enumerate() {
            let rows = bottom + TITLE_HEIGHT..bottom + TITLE_HEIGHT + unit * strip.height;
            bottom = rows.end;
            let top = self.top(&strips, strip.kind);
            let plot = Plot::new(area, theme, rows, self.cycles.start as f64..self.cycles.end as f64, top);
            self.draw_strip(&plot, strip, top)?;
            if index + 1 == strips.len() {
                plot.x_axis("Cycle", plot.round_ticks(64).map(|cycle| (cycle, count(cycle))))?;
            }
        }
        Ok(())
    }
}

#[test]
fn buckets_average_over_their_own_cycles_and_the_sm_is_the_sum() {
    let scheduler = |warps: u64| [4, 4, 2].map(|cycles| Activity { active: warps * cycles, ..Activity::default() });
    let window = warpscope_model::Window { sm: 0, start: 100, end: 110 };
    let series = Series { window, bucket_cycles: 4, schedulers: vec![scheduler(3).to_vec(), scheduler(5).to_vec()] };
    let active = |scope, cycles, merged| -> Vec<_> {
        buckets(&series, scope, &cycles, merged).into_iter().map(|bucket| (bucket.cycles, bucket.active)).collect()
    };
    assert_eq!(active(Scope::Scheduler(1), 104..200, 1), [(104..108, 5.0), (108..110, 5.0)]);
    assert_eq!(active(Scope::Sm, 0..200, 2), [(100..108, 8.0), (108..110, 8.0)]);
    assert_eq!(active(Scope::Scheduler(2), 0..200, 1), []);
}

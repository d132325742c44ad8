//! Active, eligible and issued warps over time.

use std::ops::Range;

use plotters::prelude::DrawingBackend;
use warpscope_model::{Activity, Series};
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
    /// Another run, drawn as a line.
    pub baseline: Option<&'a Series>,
}

type Part = fn(&Bucket) -> f64;
const ACTIVE: Part = |bucket| bucket.active;
const ELIGIBLE: Part = |bucket| bucket.eligible;
const ISSUED: Part = |bucket| bucket.issued;

struct Strip {
    title: String,
    scope: Scope,
    of_active: bool,
    height: i32,
}

impl ActivityChart<'_> {
    fn strips(&self) -> Vec<Strip> {
        let strip = |title: &str, scope, of_active, height| Strip { title: title.to_owned(), scope, of_active, height };
        if self.scope != Scope::Each {
            return vec![strip("Active", self.scope, true, 1), strip("Eligible and issued", self.scope, false, 3)];
        }
        let scheduler = |index| strip(&format!("Scheduler {index}"), Scope::Scheduler(index), false, 1);
        (0..self.series.schedulers.len())
            .map(scheduler)
            .chain([strip("The SM: their sum", Scope::Sm, false, 2)])
            .collect()
    }

    fn outline(&self, series: &Series, scope: Scope, part: Part) -> Vec<(f64, f64)> {
        let step = |bucket: Bucket| [bucket.cycles.start, bucket.cycles.end].map(|cycle| (cycle as f64, part(&bucket)));
        buckets(series, scope, &self.cycles, 1).into_iter().flat_map(step).collect()
    }

    /// The values that a strip's scale must suit, in rising order. Schedulers that are shown together share one.
    fn values(&self, strip: &Strip, part: Part) -> Vec<f64> {
        let scopes = match (self.scope, strip.scope) {
            (Scope::Each, Scope::Scheduler(_)) => (0..self.series.schedulers.len()).map(Scope::Scheduler).collect(),
            (_, scope) => vec![scope],
        };
        let runs = [Some(self.series), self.baseline].into_iter().flatten();
        let all = runs.flat_map(|series| scopes.iter().flat_map(|&scope| buckets(series, scope, &self.cycles, 1)));
        let mut values: Vec<_> = all.map(|bucket| part(&bucket)).collect();
        values.sort_by(f64::total_cmp);
        values
    }

    /// The top of a strip's axis, and its title. Warps that start together are all eligible for a moment, and such a
    /// burst would flatten the rest of the run, so it is cut off and the title says so.
    fn scale(&self, strip: &Strip, part: Part) -> (f64, String) {
        let values = self.values(strip, part);
        let most = values.last().copied().filter(|&most| most > 0.0).unwrap_or(1.0);
        let usual = round_top((2.0 * values.get(values.len() * 9 / 10).unwrap_or(&0.0)).max(1.0));
        if strip.of_active || self.series.bucket_cycles == 1 || most <= 2.0 * usual {
            return (round_top(most), strip.title.clone());
        }
        (usual, format!("{} (cut-off peaks reach {})", strip.title, figure(most)))
    }

    fn draw_strip<B: DrawingBackend>(&self, plot: &Plot<B>, strip: &Strip, part: Part) -> Drawn<B> {
        let outline = self.outline(self.series, strip.scope, part);
        if strip.of_active {
            plot.fill(&outline, Colour::Active, 0.25)?;
            plot.line(outline, Colour::Active, 2)?;
        } else {
            plot.fill(&outline, Colour::ELIGIBLE, 1.0)?;
            plot.fill(&self.outline(self.series, strip.scope, ISSUED), Colour::ISSUED, 1.0)?;
        }
        self.baseline.iter().try_for_each(|run| plot.line(self.outline(run, strip.scope, part), Colour::Ink, 1))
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

    fn legend(&self) -> Vec<(&'static str, Colour)> {
        let active = (self.scope != Scope::Each).then_some(("Active", Colour::Active));
        let baseline = self.baseline.map(|_| ("Baseline (line)", Colour::Ink));
        active.into_iter().chain([("Eligible", Colour::ELIGIBLE), ("Issued", Colour::ISSUED)]).chain(baseline).collect()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let (strips, (_, height)) = (self.strips(), area.dim_in_pixel());
        let room = height as i32 - X_AXIS_HEIGHT - TITLE_HEIGHT * strips.len() as i32;
        let unit = room / strips.iter().map(|strip| strip.height).sum::<i32>();
        let mut bottom = 0;
        for (index, strip) in strips.iter().enumerate() {
            let rows = bottom + TITLE_HEIGHT..bottom + TITLE_HEIGHT + unit * strip.height;
            bottom = rows.end;
            let part = if strip.of_active { ACTIVE } else { ELIGIBLE };
            let cycles = self.cycles.start as f64..self.cycles.end as f64;
            let (top, title) = self.scale(strip, part);
            let plot = Plot::new(area, theme, rows, cycles, top);
            plot.y_axis(&title, figure, strip.height.min(2) as u32)?;
            self.draw_strip(&plot, strip, part)?;
            if self.series.bucket_cycles == 1 && plot.width() as u64 >= 8 * (self.cycles.end - self.cycles.start) {
                // Parts the cycles, so that they can be counted.
                let part = |cycle: u64| plot.line([(cycle as f64, 0.0), (cycle as f64, f64::MAX)], Colour::Paper, 1);
                self.cycles.clone().skip(1).try_for_each(part)?;
            }
            if index + 1 == strips.len() {
                plot.x_axis("Cycle", plot.round_ticks(72).map(|cycle| (cycle, count(cycle))))?;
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

//! Labelled bars. The page lays the same data out as a list, so that each label can explain itself.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use warpscope_model::Report;
use warpscope_report::words::{count, figure, percent};

use crate::plot::{Area, Drawn, Label};
use crate::{Chart, Colour, Theme};

#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub label: String,
    pub help: String,
    pub value: f64,
    pub shown: String,
    /// Of all the bars together, where they are parts of a whole.
    pub share: Option<f64>,
    pub colour: Colour,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bars {
    pub title: &'static str,
    pub bars: Vec<Bar>,
}

impl Bars {
    /// From a scheduler's slots down to the warp that it issues.
    pub fn warps_per_scheduler(report: &Report) -> Self {
        let steps = [
            ("Slots", "smsp__warps_active.avg.peak_sustained", Colour::Capacity),
            ("Theoretical", "smsp__maximum_warps_avg_per_active_cycle", Colour::Capacity),
            ("Active", "smsp__warps_active.avg.per_cycle_active", Colour::Active),
            ("Eligible", "smsp__warps_eligible.avg.per_cycle_active", Colour::ELIGIBLE),
            ("Issued", "smsp__issue_active.avg.per_cycle_active", Colour::ISSUED),
        ];
        let bar = |(label, name, colour): (&str, _, _)| {
            let metric = report.metric(name)?;
            let (label, help) = (label.to_owned(), metric.help.clone());
            Some(Bar { label, help, value: metric.value, shown: figure(metric.value), share: None, colour })
        };
        Self { title: "Warps per scheduler", bars: steps.into_iter().filter_map(bar).collect() }
    }

    pub fn warp_states(report: &Report) -> Self {
        let bars = report.states.iter().map(|state| Bar {
            label: state.label.clone(),
            help: state.help.clone(),
            value: state.cycles_per_issue,
            shown: format!("{:.2}", state.cycles_per_issue),
            share: Some(state.share),
            colour: Colour::State(state.state),
        });
        Self { title: "Warp states, in cycles per issue", bars: bars.collect() }
    }

    pub fn elapsed(report: &Report) -> Self {
        let cycles = report.elapsed;
        let parts = [
            (
                "Launch",
                cycles.launch,
                Colour::Capacity,
                "Cycles before the first block starts and after the last one ends.",
            ),
            (
                "Idle SMs",
                cycles.idle,
                Colour::Capacity,
                "Cycles in which an SM holds no warp while the launch goes on elsewhere.",
            ),
            (
                "Active",
                cycles.active,
                Colour::Active,
                "Cycles in which an SM holds a warp, even one that waits. This share is nvprof's `sm_efficiency`.",
            ),
        ];
        let bar = |(label, value, colour, help): (&str, f64, _, &str)| {
            let share = Some(value / (cycles.launch + cycles.idle + cycles.active));
            Bar { label: label.to_owned(), help: help.to_owned(), value, shown: count(value), share, colour }
        };
        Self { title: "Elapsed cycles, summed over all SMs", bars: parts.map(bar).to_vec() }
    }

    /// The value of a bar of full length.
    pub fn longest(&self) -> f64 {
        self.bars.iter().map(|bar| bar.value).fold(f64::MIN_POSITIVE, f64::max)
    }
}

impl Chart for Bars {
    fn title(&self) -> String {
        self.title.to_owned()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        const VALUE_WIDTH: i32 = 150;
        let (width, height) = area.dim_in_pixel();
        let left = 16 + 8 * self.bars.iter().map(|bar| bar.label.len() as i32).max().unwrap_or_default();
        let pitch = (height as i32 / self.bars.len().max(1) as i32).min(60);
        for (bar, middle) in self.bars.iter().zip((0..).map(|row| row * pitch + pitch / 2)) {
            let right = left + 1 + (bar.value / self.longest() * f64::from(width as i32 - left - VALUE_WIDTH)) as i32;
            let corners = [(left, middle - pitch / 3), (right, middle + pitch / 3)];
            area.draw(&Rectangle::new(corners, theme.rgb(bar.colour).filled()))?;
            Label::new(&bar.label, theme).strong().size(14).anchor(HPos::Right).draw(area, (left - 10, middle))?;
            let share = bar.share.map(|share| format!(" ({})", percent(share))).unwrap_or_default();
            Label::new(&format!("{}{share}", bar.shown), theme).size(14).draw(area, (right + 8, middle))?;
        }
        Ok(())
    }
}

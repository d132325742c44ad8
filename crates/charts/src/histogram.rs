//! How often a scheduler had no warp to choose from, one, two, and so on.

use plotters::prelude::DrawingBackend;
use warpscope_model::Report;
use warpscope_report::words::{count, percent};

use crate::plot::{Area, Drawn, Label, Plot};
use crate::{Chart, Colour, Theme};

pub struct Histogram<'a> {
    /// Entry n is the share of cycles with n eligible warps.
    pub shares: &'a [f64],
    pub slots: usize,
}

impl<'a> Histogram<'a> {
    pub fn new(report: &'a Report) -> Self {
        let slots = report.value("smsp__warps_active.avg.peak_sustained").unwrap_or(1.0) as usize;
        Self { shares: &report.eligible_histogram, slots }
    }
}

impl Chart for Histogram<'_> {
    fn title(&self) -> String {
        "How many warps were eligible".to_owned()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let plot = Plot::filling(area, theme, -0.5..self.slots as f64 + 0.5, 1.0);
        let pitch = plot.width() / (self.slots as i32 + 1);
        plot.y_axis("Share of a scheduler's active cycles", percent, 2)?;
        for (warps, &share) in self.shares.iter().enumerate().filter(|(_, share)| **share > 0.0) {
            let x = warps as f64;
            let colour = if warps == 0 { Colour::Capacity } else { Colour::ELIGIBLE };
            plot.fill(&[(x - 0.4, share), (x + 0.4, share)], colour, 1.0)?;
            if share >= 0.01 && pitch >= 28 {
                // The tallest label would meet the title.
                let (text, inside) = (format!("{:.0}%", 100.0 * share), share > 0.92);
                plot.label(Label::new(&text, theme).strong(), x, share, if inside { 10 } else { -9 })?;
            }
        }
        let ticks = (0..=self.slots).step_by((20 / pitch.max(1)) as usize + 1).map(|warps| warps as f64);
        plot.x_axis("Eligible warps in the cycle", ticks.map(|warps| (warps, count(warps))))
    }
}

//! The whole GPU over time: how many blocks it holds, and which SM has which.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use warpscope_model::{SmBlocks, Stay};
use warpscope_report::words::{amount, count};

use crate::plot::{Area, Drawn, Label, MARGIN_LEFT, Plot, fill, round_top};
use crate::{Chart, Colour, TITLE_HEIGHT, Theme, X_AXIS_HEIGHT};

const TOTAL_HEIGHT: i32 = 56;
const BAND_TITLE: i32 = 22;
const IDLE_HEIGHT: i32 = 44;
/// With more timed SMs than this, each is one thin line.
const MOST_BANDS: usize = 8;
const STEPS: u64 = 256;

pub struct BlocksChart<'a> {
    pub timed: &'a [SmBlocks],
    pub sms: u32,
    /// Of the whole launch.
    pub blocks: u64,
    /// The blocks that an SM can hold at once.
    pub places: u32,
}

impl BlocksChart<'_> {
    /// The cycle in which the last block ends.
    pub fn end(&self) -> u64 {
        self.timed.iter().flat_map(|sm| &sm.stays).map(|stay| stay.end).fold(1, u64::max)
    }

    /// The SMs that get no block.
    pub fn idle(&self) -> f64 {
        u64::from(self.sms).saturating_sub(self.blocks) as f64
    }

    /// The SMs that a timed one stands for, such that all together stand for those that get a block.
    fn weight(&self, sm: &SmBlocks) -> f64 {
        let all: f64 = self.timed.iter().filter(|sm| !sm.stays.is_empty()).map(|sm| sm.stands_for).sum();
        sm.stands_for * (f64::from(self.sms) - self.idle()) / all
    }

    /// "SM 0", or "SM 0, standing for 108 SMs".
    pub fn name(&self, index: usize) -> String {
        match self.weight(&self.timed[index]) {
            many @ 1.5.. => format!("SM {index}, standing for {}", amount(many.round(), "SM")),
            _ => format!("SM {index}"),
        }
    }

    /// The pixels from top to bottom that each timed SM takes.
    pub fn layout(&self) -> Vec<Range<i32>> {
        let (count, mut bottom) = (self.timed.len().max(1) as i32, TITLE_HEIGHT + TOTAL_HEIGHT + 8);
        let (title, height) = match self.has_bands() {
            true => (BAND_TITLE, self.used_places() * (200 / count / self.used_places()).clamp(2, 18)),
            false => (0, (280 / count).clamp(2, 14)),
        };
        bottom += BAND_TITLE - title;
        let band = |_| {
            bottom += title + height;
            bottom - height..bottom
        };
        self.timed.iter().map(band).collect()
    }

    fn has_bands(&self) -> bool {
        self.timed.len() <= MOST_BANDS
    }

    fn used_places(&self) -> i32 {
        self.timed.iter().flat_map(|sm| &sm.stays).map(|stay| stay.place as i32 + 1).fold(1, i32::max)
    }

    /// The blocks that an SM holds, averaged over each of [`STEPS`] equal parts of the run.
    fn resident(sm: &SmBlocks, end: u64) -> Vec<f64> {
        let mut resident = vec![0.0; STEPS as usize];
        for stay in &sm.stays {
            let [from, to] = [stay.start, stay.end].map(|cycle| cycle as f64 * STEPS as f64 / end as f64);
            for (step, blocks) in resident.iter_mut().enumerate().take(to.ceil() as usize).skip(from as usize) {
                *blocks += to.min(step as f64 + 1.0) - from.max(step as f64);
            }
        }
        resident
    }

    fn draw_band<B: DrawingBackend>(&self, plot: &Plot<B>, stays: &[Stay], rows: Range<i32>) -> Drawn<B> {
        let (area, theme, pitch) = (plot.area, plot.theme, rows.len() as i32 / self.used_places());
        for stay in stays {
            let [left, right] = [stay.start, stay.end].map(|cycle| plot.pixel(cycle as f64, 0.0).0);
            let top = rows.start + pitch * stay.place as i32;
            let (columns, rows) = (left..(right - 1).max(left + 1), top..top + pitch - i32::from(pitch > 2));
            let name = format!("block {}", count(stay.first_block as f64));
            let is_named = pitch >= 13 && stay.blocks == 1 && columns.len() >= 6 * name.len() + 6;
            fill(area, columns.clone(), rows.clone(), theme.rgb(Colour::Active).mix(1.0))?;
            if is_named {
                let inside = (columns.start + 2..columns.end - 1, rows.start + 1..rows.end - 1);
                fill(area, inside.0, inside.1, theme.rgb(Colour::Paper).mix(0.7))?;
                Label::new(&name, theme).strong().size(10).draw(area, (left + 5, top + pitch / 2))?;
            }
        }
        Ok(())
    }

    fn draw_line<B: DrawingBackend>(&self, plot: &Plot<B>, resident: &[f64], rows: Range<i32>) -> Drawn<B> {
        let shade = |blocks: &f64| (6.0 * blocks / f64::from(self.used_places())).ceil().min(6.0) as u8;
        let x = |step: usize| MARGIN_LEFT + plot.width() * step as i32 / STEPS as i32;
        let (rows, mut first) = (rows.start..rows.end - i32::from(rows.len() > 3), 0);
        for run in resident.chunk_by(|a, b| shade(a) == shade(b)) {
            let (columns, opacity) = (x(first)..x(first + run.len()), 0.25 + f64::from(shade(&run[0])) / 8.0);
            first += run.len();
            if run[0] > 0.0 {
                fill(plot.area, columns, rows.clone(), plot.theme.rgb(Colour::Active).mix(opacity))?;
            }
        }
        Ok(())
    }
}

impl Chart for BlocksChart<'_> {
    fn title(&self) -> String {
        "Blocks on the SMs".to_owned()
    }

    fn least_height(&self) -> u32 {
        let idle = if self.idle() > 0.0 { IDLE_HEIGHT } else { 0 };
        (self.layout().last().map_or(0, |rows| rows.end) + idle + X_AXIS_HEIGHT) as u32
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let (end, bottom) = (self.end(), self.least_height() as i32 - X_AXIS_HEIGHT);
        let resident: Vec<_> = self.timed.iter().map(|sm| Self::resident(sm, end)).collect();
        let step = |step: u64| {
            let blocks = resident.iter().zip(self.timed).map(|(own, sm)| own[step as usize] * self.weight(sm)).sum();
            [step, step + 1].map(|edge| (edge as f64 * end as f64 / STEPS as f64, blocks))
        };
        let outline: Vec<(f64, f64)> = (0..STEPS).flat_map(step).collect();
        let room = f64::from(self.sms) * f64::from(self.places);
        let top = round_top(outline.iter().map(|point| point.1 - 1e-6).fold(1.0, f64::max)).min(room);
        let total = Plot::new(area, theme, TITLE_HEIGHT..TITLE_HEIGHT + TOTAL_HEIGHT, 0.0..end as f64, top);
        total.y_axis(&format!("Blocks on the GPU, which has room for {}", count(room)), count, 1)?;
        total.fill(&outline, Colour::Active, 0.25)?;
        total.line(outline, Colour::Active, 2)?;

        let plot = Plot::new(area, theme, 0..bottom, 0.0..end as f64, 1.0);
        let title = |text: &str, top: i32| Label::new(text, theme).strong().draw(area, (MARGIN_LEFT, top - 10));
        for (index, rows) in self.layout().into_iter().enumerate() {
            if self.has_bands() {
                title(&self.name(index), rows.start)?;
                self.draw_band(&plot, &self.timed[index].stays, rows)?;
                continue;
            }
            if index == 0 {
                title("Each SM: ticks start blocks, shades count them", rows.start)?;
            }
            if index % (20 / rows.len() + 1).next_power_of_two() == 0 {
                let name = index.to_string();
                Label::new(&name, theme).size(11).anchor(HPos::Right).draw(area, (MARGIN_LEFT - 6, rows.start + 4))?;
            }
            self.draw_line(&plot, &resident[index], rows.clone())?;
            // Where blocks are few enough, their starts show the waves.
            let stays = &self.timed[index].stays;
            for stay in stays.iter().filter(|_| 8 * stays.len() < plot.width() as usize) {
                let x = plot.pixel(stay.start as f64, 0.0).0;
                fill(area, x..x + 1, rows.clone(), theme.rgb(Colour::Ink).mix(0.7))?;
            }
        }
        if self.idle() > 0.0 {
            let top = bottom - IDLE_HEIGHT + BAND_TITLE;
            title(&format!("{} without a block", amount(self.idle(), "SM")), top)?;
            fill(area, MARGIN_LEFT..MARGIN_LEFT + plot.width(), top..bottom - 2, theme.rgb(Colour::Grid).mix(1.0))?;
        }
        plot.x_axis("Cycle", plot.round_ticks(64).map(|cycle| (cycle, count(cycle))))
    }
}

#[test]
fn resident_blocks_add_up_to_their_stays() {
    let stay = |place, start, end| Stay { place, first_block: 0, blocks: 1, start, end };
    let timed = [SmBlocks { stands_for: 1.5, stays: vec![stay(0, 0, 1000), stay(1, 333, 601)] }];
    let chart = BlocksChart { timed: &timed, sms: 4, blocks: 3, places: 2 };
    let cycles = BlocksChart::resident(&timed[0], chart.end()).iter().sum::<f64>() * 1000.0 / STEPS as f64;
    assert!((cycles - 1268.0).abs() < 1e-6, "{cycles}");
    assert_eq!((chart.idle(), chart.name(0).as_str()), (1.0, "SM 0, standing for 3 SMs"));
}

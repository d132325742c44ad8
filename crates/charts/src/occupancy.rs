//! Theoretical occupancy as one resource of a block varies.

use plotters::prelude::DrawingBackend;
use warpscope_gpu::{Card, MAX_BLOCK_THREADS, MAX_THREAD_REGISTERS, Occupancy, Usage, WARP_SIZE};
use warpscope_model::Setup;
use warpscope_report::words::count;

use crate::plot::{Area, Drawn, Plot};
use crate::{Chart, Colour, Theme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    Threads,
    Registers,
    Shared,
}

impl Resource {
    pub const ALL: [Self; 3] = [Self::Threads, Self::Registers, Self::Shared];

    pub fn label(self) -> &'static str {
        match self {
            Self::Threads => "Threads per block",
            Self::Registers => "Registers per thread",
            Self::Shared => "Shared bytes per block",
        }
    }

    pub fn of(self, usage: &mut Usage) -> &mut u32 {
        match self {
            Self::Threads => &mut usage.threads,
            Self::Registers => &mut usage.registers_per_thread,
            Self::Shared => &mut usage.shared_bytes,
        }
    }
}

/// What a block of the launch asks of an SM.
pub fn usage(setup: &Setup) -> Usage {
    Usage {
        threads: setup.block.count() as u32,
        registers_per_thread: setup.registers,
        shared_bytes: setup.static_shared_bytes + setup.dynamic_shared_bytes,
    }
}

pub struct OccupancyCurve<'a> {
    pub card: &'a Card,
    pub usage: Usage,
    pub resource: Resource,
}

impl OccupancyCurve<'_> {
    /// Each last amount of the resource before the warps per SM change, with those warps.
    pub fn steps(&self) -> Vec<(u32, u32)> {
        let (step, most) = match self.resource {
            Resource::Threads => (WARP_SIZE, MAX_BLOCK_THREADS),
            Resource::Registers => (1, MAX_THREAD_REGISTERS),
            Resource::Shared => (128, self.card.block_shared_kb() * 1024),
        };
        let points: Vec<_> = (1..=most / step).map(|n| (n * step, self.warps(n * step))).collect();
        points.chunk_by(|a, b| a.1 == b.1).filter_map(<[_]>::last).copied().collect()
    }

    fn warps(&self, amount: u32) -> u32 {
        let mut usage = self.usage;
        *self.resource.of(&mut usage) = amount;
        Occupancy::new(self.card, usage).warps_per_sm()
    }
}

impl Chart for OccupancyCurve<'_> {
    fn title(&self) -> String {
        format!("Occupancy by {}", self.resource.label().to_ascii_lowercase())
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let mut outline: Vec<(f64, f64)> = Vec::new();
        for (amount, warps) in self.steps() {
            let from = outline.last().map_or(0.0, |point| point.0);
            outline.extend([(from, warps.into()), (amount.into(), warps.into())]);
        }
        let end = outline.last().map_or(1.0, |point| point.0);
        let plot = Plot::filling(area, theme, 0.0..end, self.card.warp_slots().into());
        plot.y_axis("Warps per SM", count, 4)?;
        plot.fill(&outline, Colour::Active, 0.15)?;
        plot.line(outline, Colour::Active, 2)?;
        let amount = *self.resource.of(&mut self.usage.clone());
        plot.dot(amount.into(), self.warps(amount).into(), Colour::Ink)?;
        // Hardware's steps are powers of two.
        let step = (end as u32).div_ceil((plot.width() / 40).clamp(2, 8) as u32).next_power_of_two();
        let is_bytes = self.resource == Resource::Shared && step >= 1024;
        let text =
            |amount: u32| if is_bytes && amount > 0 { format!("{} K", amount / 1024) } else { count(amount.into()) };
        let ticks = (0..=end as u32).step_by(step as usize).map(|amount| (amount.into(), text(amount)));
        plot.x_axis(self.resource.label(), ticks)
    }
}

#[test]
fn registers_lower_occupancy_in_steps_of_eight() {
    let card = Card::find("h100").unwrap();
    let usage = Usage { threads: 128, registers_per_thread: 32, shared_bytes: 0 };
    let steps = OccupancyCurve { card: &card, usage, resource: Resource::Registers }.steps();
    assert_eq!(steps[..3], [(32, 64), (40, 48), (48, 40)]);
}

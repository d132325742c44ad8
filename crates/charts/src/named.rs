//! The charts of a report by name, as the page saves them.

use warpscope_gpu::Card;
use warpscope_model::{Report, Setup};
use warpscope_report::words::hypothetical;

use crate::{ActivityChart, Bars, Histogram, OccupancyCurve, Resource, Scope, Theme, slide, usage};

/// The page's file names too.
pub const NAMES: &[&str] = &[
    "eligible-warps",
    "warps-per-scheduler",
    "eligible-histogram",
    "warp-states",
    "elapsed-cycles",
    "occupancy-by-threads",
    "occupancy-by-registers",
    "occupancy-by-shared-memory",
];

/// The SVG of one of [`NAMES`]. `card` is the one that the report is of.
pub fn named(name: &str, report: &Report, card: &Card, theme: Theme) -> Option<String> {
    let (caption, series) = (&caption(&report.setup), &report.overview);
    let curve = |resource| slide(&OccupancyCurve { card, usage: usage(&report.setup), resource }, caption, theme);
    Some(match name {
        "eligible-warps" => {
            let cycles = 0..series.window.end.max(1);
            slide(&ActivityChart { series, cycles, scope: Scope::usual(report), baseline: None }, caption, theme)
        }
        "warps-per-scheduler" => slide(&Bars::warps_per_scheduler(report), caption, theme),
        "eligible-histogram" => slide(&Histogram::new(report), caption, theme),
        "warp-states" => slide(&Bars::warp_states(report), caption, theme),
        "elapsed-cycles" => slide(&Bars::elapsed(report), caption, theme),
        "occupancy-by-threads" => curve(Resource::Threads),
        "occupancy-by-registers" => curve(Resource::Registers),
        "occupancy-by-shared-memory" => curve(Resource::Shared),
        _ => return None,
    })
}

/// What a saved chart says of itself.
pub fn caption(Setup { kernel, gpu, grid, block, debug, .. }: &Setup) -> String {
    let build = if *debug { ", debug build" } else { "" };
    let card = format!("{}{}", hypothetical(gpu), gpu.name);
    format!(
        "{kernel} on the {card}, grid {}, block {}{build}. Simulated by Warpscope.",
        grid.to_flag(),
        block.to_flag()
    )
}

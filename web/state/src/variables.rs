//! What a sweep of the run in view can vary, with values that suit it, and some sweeps that are ready to go.

use warpscope_gpu::{Card, Figure, Range};
use warpscope_model::{Axis, InputKind, Setup};

use crate::{Plan, Run, State};

const IPC: &str = "sm__inst_executed.avg.per_cycle_active";
const OCCUPANCY: &str = "sm__maximum_warps_per_active_cycle_pct";
/// Blocks for each SM, such that most numbers of resident blocks leave no tail.
const EVEN_BLOCKS: u32 = 48;

pub struct Variable {
    pub group: &'static str,
    pub axis: Axis,
}

pub struct Recipe {
    pub title: String,
    pub about: String,
    pub plan: Plan,
}

fn axis<T: ToString>(setting: &str, values: impl IntoIterator<Item = T>) -> Axis {
    let mut values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
    values.dedup();
    Axis { setting: setting.to_owned(), values }
}

/// From a quarter to four times as much.
fn around(value: f64) -> [f64; 5] {
    [0.25, 0.5, 1.0, 2.0, 4.0].map(|factor| if value >= 1.0 { (value * factor).ceil() } else { value * factor })
}

fn warps(card: &Card, setup: &Setup) -> Axis {
    let (block, most) = (setup.occupancy.warps_per_block, setup.occupancy.blocks_per_sm);
    let blocks = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32].into_iter().filter(|&blocks| blocks < most).chain([most]);
    axis(Axis::WARPS, blocks.map(|blocks| (blocks * block).div_ceil(card.schedulers())))
}

fn launch(card: &Card, setup: &Setup) -> Vec<Axis> {
    let block = match setup.block.y {
        1 => axis("block", [32, 64, 128, 256, 512, 1024]),
        _ => axis("block", ["8x4", "8x8", "16x8", "16x16", "32x16", "32x32"]),
    };
    let grid = match (setup.grid.x, setup.grid.y) {
        (..4, 1) => axis("grid", [1, 2, 4, 8, 16]),
        (x, 1) => axis("grid", [8, 4, 2, 1].map(|part| x.div_ceil(part))),
        (x, y) => axis("grid", [8, 4, 2, 1].map(|part| format!("{x}x{}", y.div_ceil(part)))),
    };
    let shared = [0, 8, 16, 24, 32, 48].map(|kb| setup.dynamic_shared_bytes + 1024 * kb);
    let registers = [32, 40, 41, 48, 49, 56, 64, 80, 96, 128];
    vec![block, grid, warps(card, setup), axis("registers", registers), axis("shared", shared)]
}

/// The macros that `-D` can set: those that the scenario sets, and those that the source defines only if unset.
fn macros(run: &Run) -> Vec<Axis> {
    let lines = || run.scenario.source.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let default = |name: &str| lines().find(|words| words.starts_with(&["#define", name]))?.get(2).copied();
    let open = lines().filter_map(|words| if let ["#ifndef", name, ..] = words[..] { Some(name) } else { None });
    let given = run.scenario.defines.iter().filter_map(|text| text.split_once('='));
    let mut all = Vec::<Axis>::new();
    for (name, value) in open.filter_map(|name| Some((name, default(name)?))).chain(given) {
        let setting = format!("define:{name}");
        if all.iter().all(|known| known.setting != setting) {
            all.push(match value.parse::<u64>() {
                Ok(0) => axis(&setting, [0, 1]),
                Ok(1..=8) => axis(&setting, [1, 2, 4, 8]),
                Ok(value) => axis(&setting, [value / 4, value / 2, value]),
                Err(_) => axis(&setting, [value]),
            });
        }
    }
    all
}

/// Values only go down, since buffers keep their lengths.
fn arguments(setup: &Setup) -> Vec<Axis> {
    let scalars = setup.inputs.iter().filter(|input| input.kind == InputKind::Scalar);
    let values = |text: &str| match text.parse::<u64>() {
        Ok(value @ 0..8) => [1, 2, 4, 8].map(|factor| (value.max(1) * factor).to_string()).to_vec(),
        Ok(value) => [8, 4, 2, 1].map(|part| (value / part).to_string()).to_vec(),
        Err(_) => vec![text.to_owned()],
    };
    scalars.map(|input| axis(&format!("arg:{}", input.name), values(input.value.as_deref().unwrap_or("1")))).collect()
}

fn figure(card: &Card, figure: Figure) -> Axis {
    let (setting, value) = (format!("set:{}", figure.key()), card.value(figure));
    match figure.range() {
        Range::Choice(names) => axis(&setting, names),
        Range::Whole(least, most) => axis(&setting, around(value.max(1.0)).map(|n| (n as u32).clamp(least, most))),
        Range::Real(least, most) => axis(&setting, around(value).map(|n| n.clamp(least, most))),
    }
}

impl State {
    /// What the embed or the exercise locks cannot be swept either.
    pub fn may_vary(&self, setting: &str) -> bool {
        match setting.split_once(':') {
            Some((key, name)) => self.allows(key, Some(name)),
            None if setting == Axis::WARPS => self.allows("set", Some(Figure::warp_slots.key())),
            None => self.allows(setting, None),
        }
    }

    pub fn variables(&self) -> Vec<Variable> {
        let Some((run, card)) = self.run.as_ref().and_then(|run| Some((run, run.scenario.card().ok()?))) else {
            return Vec::new();
        };
        let setup = &run.report.setup;
        let gpus = axis("gpu", ["v100", "t4", "a100", "rtx4090", "h100", "b200"]);
        let builds = (!setup.from_listing).then(|| axis("debug", ["no", "yes"]));
        let groups = [
            ("Launch", launch(&card, setup)),
            ("Macros and build", macros(run).into_iter().chain(builds).collect()),
            ("Arguments", arguments(setup)),
            ("Card", [gpus].into_iter().chain(Figure::ALL.iter().map(|&each| figure(&card, each))).collect()),
        ];
        let all =
            groups.into_iter().flat_map(|(group, axes)| axes.into_iter().map(move |axis| Variable { group, axis }));
        all.filter(|variable| self.may_vary(&variable.axis.setting)).collect()
    }

    pub fn recipes(&self) -> Vec<Recipe> {
        let (variables, Some(run)) = (self.variables(), &self.run) else { return Vec::new() };
        let find = |start: &str| variables.iter().map(|each| &each.axis).find(|axis| axis.setting.starts_with(start));
        let recipe = |title: &str, about: &str, start: &str, metric: Option<&str>| {
            let plan = Plan { vary: vec![find(start)?.to_string()], metric: metric.map(str::to_owned) };
            Some(Recipe { title: title.to_owned(), about: about.to_owned(), plan })
        };
        let about = "IPC as the resident warps grow and the work stays the same";
        let classic = recipe("Throughput against occupancy", about, Axis::WARPS, Some(IPC)).map(|mut recipe| {
            if let Some(curves) = find("define:") {
                recipe.about += &format!(", with a curve for each {}", curves.label());
                recipe.plan.vary.push(curves.to_string());
            }
            // A grid that leaves slots empty would flatten the curves.
            if run.report.value("launch__waves_per_multiprocessor") < Some(1.0) && self.may_vary("grid") {
                let sms = run.scenario.card().map_or(1, |card| card.sms());
                recipe.plan.vary.push(axis("grid", [sms * EVEN_BLOCKS]).to_string());
            }
            recipe
        });
        let others = [
            recipe("Block size", "The duration, from one warp a block to 32", "block", None),
            recipe("GPUs", "The duration on six generations of card", "gpu", None),
            recipe(
                "Memory latency",
                "The duration, from a quarter of DRAM's latency to four times it",
                "set:dram_latency",
                None,
            ),
            recipe("Registers", "Theoretical occupancy, which falls in steps", "registers", Some(OCCUPANCY)),
            recipe("Cold and warm caches", "The duration of a first launch and of a second", "set:cache", None),
        ];
        [classic].into_iter().chain(others).flatten().collect()
    }
}

//! A scenario run again and again, with one or more of its settings varied.

use serde::{Deserialize, Serialize};
use warpscope_gpu::Figure;

use crate::{Diagnostic, Report, Scenario};

/// One setting of a scenario, and the values to try for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    /// A key of [`Scenario::set`], with a name after a colon where the key takes one: `block`, `define:TILE`. Or else
    /// [`Axis::WARPS`].
    pub setting: String,
    pub values: Vec<String>,
}

/// A value of each axis, and the scenario that they make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Point {
    pub values: Vec<String>,
    pub scenario: Scenario,
}

/// What is kept of a point's report: each metric's name and value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured(Vec<(String, f64)>);

impl Axis {
    /// The most warps that a scheduler may hold. It changes the card's slots, and so leaves code and work as they are.
    pub const WARPS: &str = "warps";

    /// Reads `SETTING=VALUE,VALUE,...`.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let (setting, values) = text.split_once('=').unwrap_or((text, ""));
        let values = values.split(',').map(str::trim).filter(|value| !value.is_empty()).map(str::to_owned).collect();
        let axis = Self { setting: setting.trim().to_owned(), values };
        if axis.values.is_empty() {
            let help = "Write it like `block=64,128,16x16` or `define:TILE=8,16`.";
            return Err(Diagnostic::error(format!("`{}` has no values to try", axis.setting)).with_help(help));
        }
        // Whether a card has room for so many warps depends on the scenario.
        let mut trial = Scenario::default();
        trial.set("set", "schedulers=1")?;
        for value in &axis.values {
            axis.apply(trial.clone(), value)?.card()?;
        }
        Ok(axis)
    }

    pub fn apply(&self, mut scenario: Scenario, value: &str) -> Result<Scenario, Diagnostic> {
        match self.setting.split_once(':') {
            Some((key, name)) => scenario.set(key, &format!("{name}={value}")),
            None if self.setting == Self::WARPS => {
                let bad = || Diagnostic::error(format!("`warps` cannot be `{value}`; it takes a whole number from 1"));
                let warps = value.parse::<u32>().ok().filter(|&warps| warps > 0).ok_or_else(bad)?;
                let slots = warps.saturating_mul(scenario.card()?.schedulers());
                scenario.set("set", &format!("{}={slots}", Figure::warp_slots.key()))
            }
            None => scenario.set(&self.setting, value),
        }?;
        Ok(scenario)
    }

    /// What a chart calls it.
    pub fn label(&self) -> String {
        let label = match self.setting.split_once(':').unwrap_or((&self.setting, "")) {
            (Self::WARPS, _) => "Resident warps per scheduler",
            ("block", _) => "Threads per block",
            ("grid", _) => "Blocks in the grid",
            ("threads", _) => "Threads in all",
            ("gpu", _) => "GPU",
            ("registers", _) => "Registers per thread",
            ("shared", _) => "Dynamic shared bytes",
            ("debug", _) => "Debug build",
            ("set", key) => match Figure::from_key(key).map(Figure::unit) {
                None | Some("") => key,
                Some(unit) => return format!("{key} ({unit})"),
            },
            (key, "") | (_, key) => key,
        };
        label.to_owned()
    }
}

impl std::fmt::Display for Axis {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}={}", self.setting, self.values.join(","))
    }
}

/// Every combination of the axes' values, with the last axis changing fastest. More than `most` are refused.
pub fn points(axes: &[Axis], base: &Scenario, most: usize) -> Result<Vec<Point>, Diagnostic> {
    let mut combinations = vec![Vec::new()];
    for axis in axes {
        if combinations.len().saturating_mul(axis.values.len()) > most {
            return Err(Diagnostic::error(format!("a sweep may have at most {most} points")));
        }
        let extended = |values: &Vec<String>, value| [values, std::slice::from_ref(value)].concat();
        combinations = combinations.iter().flat_map(|values| axis.values.iter().map(|v| extended(values, v))).collect();
    }
    let point = |values: Vec<String>| {
        // Warps depend on the card, which another axis may change.
        let (last, first): (Vec<_>, Vec<_>) =
            axes.iter().zip(&values).partition(|(axis, _)| axis.setting == Axis::WARPS);
        let scenario =
            first.iter().chain(&last).try_fold(base.clone(), |made, (axis, value)| axis.apply(made, value))?;
        Ok(Point { values, scenario })
    };
    combinations.into_iter().map(point).collect()
}

impl Measured {
    pub fn new(report: &Report) -> Self {
        let metrics = report.sections.iter().flat_map(|section| &section.metrics).chain(&report.nvprof);
        Self(metrics.map(|metric| (metric.name.clone(), metric.value)).collect())
    }

    pub fn value(&self, name: &str) -> Option<f64> {
        self.0.iter().find(|(other, _)| other == name).map(|&(_, value)| value)
    }

    /// Whether the runs write different amounts or, if none writes anything, have different numbers of threads.
    pub fn differ_in_work<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> bool {
        let extremes = |name| {
            let values = all.clone().filter_map(|measured| measured.value(name));
            values.fold((f64::MAX, 0.0), |(least, most): (f64, f64), value| (least.min(value), most.max(value)))
        };
        let written = extremes("smsp__sass_data_bytes_mem_global_op_st.sum");
        let (least, most) = if written.1 > 0.0 { written } else { extremes("launch__thread_count") };
        most > 1.05 * least
    }
}

#[test]
fn warps_follow_the_card_whichever_axis_comes_first() {
    let axes = ["warps=2,4", "gpu=p100, h100,"].map(|text| Axis::parse(text).unwrap());
    let all = points(&axes, &Scenario::default(), 4).unwrap();
    assert_eq!(all.iter().map(|point| point.scenario.card().unwrap().warp_slots()).collect::<Vec<_>>(), [4, 8, 8, 16]);
    assert_eq!(all[1].values, ["2", "h100"]);
    assert!(points(&axes, &Scenario::default(), 3).is_err());
    assert!(["warps=0", "warps=", "block"].iter().all(|text| Axis::parse(text).is_err()));
}

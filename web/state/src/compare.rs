//! A pinned run, and how the current one differs from it.

use warpscope_model::{Assignment, Diagnostic, Link, Report, Scenario};
use warpscope_report::words::{count, duration, figure, list};

use crate::{Run, Shared, State};

/// A link's key for its baseline, whose value is a link's fragment in turn.
const KEY: &str = "baseline";
/// A smaller relative difference is called none.
const SAME: f64 = 0.005;

#[derive(Clone, Debug, PartialEq)]
pub struct Baseline {
    pub run: Shared<Run>,
    /// Otherwise a lesson's change pinned it, and it goes with the lesson.
    pub by_hand: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// "2.1× as long as the baseline's 6.0 µs."
    pub duration: String,
    /// "Changed: the block and `n`."
    pub changes: Option<String>,
    pub unequal_work: Option<String>,
}

impl Comparison {
    pub fn new(baseline: &Run, run: &Run) -> Self {
        let both = |name| [&baseline.report, &run.report].map(|report: &Report| report.value(name).unwrap_or_default());
        let [before, after] = both("gpu__time_duration.sum");
        let relation = match after / before {
            ratio if (ratio - 1.0).abs() < SAME => "The same duration as".to_owned(),
            ratio @ 1.5.. => format!("{}× as long as", figure(ratio)),
            ratio @ 1.0.. => format!("{}% longer than", figure(100.0 * (ratio - 1.0))),
            ratio @ ..0.667 => format!("{}× as fast as", figure(1.0 / ratio)),
            ratio => format!("{}% shorter than", figure(100.0 * (1.0 - ratio))),
        };
        let changes = changes(&baseline.scenario, &run.scenario);
        let differs = |[before, after]: &[f64; 2]| (after - before).abs() > 0.02 * before.max(*after);
        let written = both("smsp__sass_data_bytes_mem_global_op_st.sum");
        // Kernels that write nothing are told apart by their threads.
        let (work, verb, noun) = match written {
            [0.0, 0.0] => (both("launch__thread_count"), "has", "threads"),
            _ => (written, "writes", "bytes"),
        };
        Self {
            duration: format!("{relation} the baseline's {}.", duration(before)),
            changes: (!changes.is_empty()).then(|| format!("Changed: {}.", list(changes))),
            unequal_work: Some(work).filter(differs).map(|[before, after]| {
                format!("The work may differ: this run {verb} {} {noun}, the baseline {}.", count(after), count(before))
            }),
        }
    }
}

/// A key of [`Scenario::set`] as it stands in a sentence.
pub fn setting_name(key: &str) -> &'static str {
    match key {
        "source" => "the source",
        "gpu" => "the GPU",
        "set" => "the card's figures",
        "kernel" => "the kernel",
        "define" => "the macros",
        "debug" | "fast-math" => "the build",
        "grid" | "threads" => "the grid",
        "block" => "the block",
        "shared" => "shared memory",
        "registers" => "the registers",
        "exact" => "the sampling",
        _ => "the arguments",
    }
}

/// Arguments, macros and figures go by their own names.
fn changes(before: &Scenario, after: &Scenario) -> Vec<String> {
    let [before, after] = [before, after].map(Scenario::settings);
    let (new, gone) = (after.iter().filter(|it| !before.contains(it)), before.iter().filter(|it| !after.contains(it)));
    let mut names = Vec::new();
    for (key, value) in new.chain(gone) {
        let name = match *key {
            "arg" | "define" | "set" => format!("`{}`", Assignment::name_in(value)),
            "pinned" | "unpinned" => "which buffers are pinned".to_owned(),
            key => setting_name(key).to_owned(),
        };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

impl State {
    /// The baseline's run, unless it is the one in view.
    pub fn compared(&self) -> Option<&Shared<Run>> {
        let is_other = |baseline: &&Shared<Run>| self.run.as_ref().is_some_and(|run| run.scenario != baseline.scenario);
        self.baseline.as_ref().map(|baseline| &baseline.run).filter(is_other)
    }

    pub(crate) fn read_baseline(&mut self, link: &Link) -> Result<(), Diagnostic> {
        self.baseline = None;
        if let Some(fragment) = link.view(KEY) {
            self.awaited_baseline = Some(Link::parse(fragment)?.apply(Scenario::new(&self.scenario().source))?);
        }
        Ok(())
    }

    /// The baseline's source is left out where it is the scenario's.
    pub(crate) fn write_baseline(&self, link: &mut Link) {
        let pinned = self.baseline.as_ref().map(|baseline| &baseline.run.scenario);
        if let Some(scenario) = self.awaited_baseline.as_ref().or(pinned) {
            let mut inner = Link::new(scenario);
            inner.settings.retain(|(key, value)| key != "source" || *value != self.scenario().source);
            link.view.push((KEY.to_owned(), inner.fragment()));
        }
    }
}

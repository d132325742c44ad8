//! Each metric is declared once, with its name, label, unit, formula and help. Text, JSON, CSV, the page's tooltips
//! and the manual all come from these declarations.

mod launch;
mod memory;
mod nvprof;
mod scheduler;
mod throughput;

pub use nvprof::nvprof;
use warpscope_model::{Metric, Section, SectionId};

use crate::profile::Profile;

pub fn sections(profile: &Profile) -> Vec<Section> {
    let section = |id, title: &str, metrics: fn(&Profile) -> Vec<Metric>| Section {
        id,
        title: title.to_owned(),
        metrics: metrics(profile),
    };
    vec![
        section(SectionId::SpeedOfLight, "GPU Speed Of Light Throughput", throughput::speed_of_light),
        section(SectionId::ComputeWorkloadAnalysis, "Compute Workload Analysis", throughput::compute),
        section(SectionId::MemoryWorkloadAnalysis, "Memory Workload Analysis", memory::memory),
        section(SectionId::SchedulerStats, "Scheduler Statistics", scheduler::scheduler),
        section(SectionId::WarpStateStats, "Warp State Statistics", scheduler::warp_states),
        section(SectionId::InstructionStats, "Instruction Statistics", scheduler::instructions),
        section(SectionId::LaunchStats, "Launch Statistics", launch::launch),
        section(SectionId::Occupancy, "Occupancy", launch::occupancy),
        section(SectionId::SourceCounters, "Source Counters", memory::source),
    ]
}

/// A value, and how the profiler prints it.
#[derive(Clone, Copy)]
enum Value {
    /// With two decimals.
    Real(f64, &'static str),
    /// With six decimals, as nvprof has them.
    Fine(f64),
    /// Rounded, since a sampled run scales its counts up.
    Count(f64, &'static str),
    /// From 0 to 1; the metric is in percent.
    Share(f64),
    Nanoseconds(f64),
    Hertz(f64),
    /// With what follows the unit, such as `/block`.
    Bytes(f64, &'static str),
}

impl Value {
    /// The value in its base unit, as printed, and the printed unit.
    fn printed(self) -> (f64, String, String) {
        let scaled = |value: f64, units: &[&str], suffix: &str| {
            let step = (1..units.len()).take_while(|&step| value >= 1000_u64.pow(step as u32) as f64).count();
            let shown = value / 1000_u64.pow(step as u32) as f64;
            let decimals = if step == 0 { 0 } else { 2 };
            (value, format!("{shown:.decimals$}"), format!("{}{suffix}", units[step]))
        };
        match self {
            Self::Real(value, unit) => (value, format!("{value:.2}"), unit.to_owned()),
            Self::Fine(value) => (value, format!("{value:.6}"), String::new()),
            Self::Count(value, unit) => (value.round(), format!("{:.0}", value.round()), unit.to_owned()),
            Self::Share(share) => Self::Real(100.0 * share, "%").printed(),
            Self::Nanoseconds(ns) => scaled(ns, &["ns", "us", "ms", "s"], ""),
            Self::Hertz(hertz) => scaled(hertz, &["hz", "Khz", "Mhz", "Ghz"], ""),
            Self::Bytes(bytes, per) => scaled(bytes.round(), &["byte", "Kbyte", "Mbyte", "Gbyte", "Tbyte"], per),
        }
    }
}

/// A row of a section's table.
fn row(label: &str, name: &str, value: Value, help: &str) -> Metric {
    let (value, shown, shown_unit) = value.printed();
    let (name, label, help) = (name.to_owned(), label.to_owned(), help.to_owned());
    // Adding zero turns the negative zero of an empty sum into zero.
    Metric { name, label, value: value + 0.0, shown, shown_unit, help, in_table: true }
}

/// A metric that the profiler has in its charts and raw output only.
fn extra(label: &str, name: &str, value: Value, help: &str) -> Metric {
    Metric { in_table: false, ..row(label, name, value, help) }
}

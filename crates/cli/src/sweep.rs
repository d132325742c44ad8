use clap::{Args, ValueEnum};
use rayon::prelude::*;
use serde_json::{Map, Value};
use warpscope::format::csv_line;
use warpscope::{Axis, Diagnostic, Failure, Report, Scenario, Simulation};

use crate::error::Error;
use crate::input::{Input, check_names};
use crate::output::{ProgressLine, print};

const MAX_POINTS: usize = 10_000;
const WORK: &str = "smsp__sass_data_bytes_mem_global_op_st.sum";
const USUAL_METRICS: [&str; 4] = [
    "gpu__time_duration.sum",
    "smsp__warps_active.avg.per_cycle_active",
    "smsp__warps_eligible.avg.per_cycle_active",
    "smsp__issue_active.avg.per_cycle_active",
];

#[derive(Args)]
pub struct Sweep {
    /// A flag and its values: block=64,128,16x16, gpu=t4,h100, define:TILE=8,16, arg:n=1024,4096 or set:sms=1,2
    ///
    /// Give it more than once to run every combination.
    #[arg(long, value_name = "SETTING=VALUES", required = true)]
    vary: Vec<String>,
    /// A metric by its name in Nsight Compute or nvprof [default: duration, and active, eligible and issued warps]
    #[arg(long, value_name = "NAME", default_values = USUAL_METRICS, hide_default_value = true)]
    metric: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Csv,
    Json,
}

/// The values of the axes, and the scenario that they make.
type Point = (Vec<String>, Scenario);

/// What is kept of a point's report.
struct Measured {
    metrics: Vec<f64>,
    work: Option<f64>,
}

impl Sweep {
    pub fn execute(self) -> Result<(), Error> {
        let axes =
            self.vary.iter().map(|text| Axis::parse(text)).collect::<Result<Vec<_>, _>>().map_err(Error::BadFlag)?;
        let (scenario, source) = self.input.read()?;
        let points = points(&axes, scenario).map_err(Error::BadFlag)?;
        let results = self.measure_all(&points);
        if let Some(Err(failure)) = results.first().filter(|_| results.iter().all(Result::is_err)) {
            return Err(Error::Fault(failure.diagnostics.clone(), source));
        }
        let work = || results.iter().flatten().filter_map(|measured| measured.work);
        if work().fold(0.0, f64::max) > 1.05 * work().fold(f64::MAX, f64::min) {
            let help = "If they were meant to do the same work, give `--threads` in place of `--grid`.";
            source.explain(&[Diagnostic::warning("these runs write different amounts of data").with_help(help)]);
        }
        let columns: Vec<_> =
            axes.iter().map(|axis| &axis.setting).chain(&self.metric).map(String::as_str).chain(["error"]).collect();
        let rows = points.iter().zip(&results).map(|((values, _), result)| {
            let metrics =
                (0..self.metric.len()).map(|at| result.as_ref().ok().map(|measured| measured.metrics[at]).into());
            let error = result.as_ref().err().map(Failure::to_string).into();
            values.iter().map(|value| value.as_str().into()).chain(metrics).chain([error]).collect()
        });
        print(&self.format.write(&columns, rows))
    }

    fn measure_all(&self, points: &[Point]) -> Vec<Result<Measured, Failure>> {
        let (sender, finished) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut progress = ProgressLine::new();
                finished.iter().zip(1..).for_each(|((), done)| progress.show(f64::from(done) / points.len() as f64));
            });
            let measure = |sender: &mut std::sync::mpsc::Sender<()>, (_, scenario): &Point| {
                let measured = self.measure(scenario);
                sender.send(()).ok();
                measured
            };
            points.par_iter().map_with(sender, measure).collect()
        })
    }

    fn measure(&self, scenario: &Scenario) -> Result<Measured, Failure> {
        let mut simulation = Simulation::start(scenario)?;
        check_names(scenario, simulation.setup())?;
        simulation.finish()?;
        let report = simulation.report();
        let metrics = self.metric.iter().map(|name| value(&report, name)).collect::<Result<_, _>>()?;
        Ok(Measured { metrics, work: report.value(WORK) })
    }
}

fn value(report: &Report, name: &str) -> Result<f64, Diagnostic> {
    let unknown =
        || Diagnostic::error(format!("there is no metric `{name}`")).with_help("`run --format json` lists them.");
    report.value(name).ok_or_else(unknown)
}

fn points(axes: &[Axis], base: Scenario) -> Result<Vec<Point>, Diagnostic> {
    axes.iter().try_fold(vec![(Vec::new(), base)], |points, axis| {
        if points.len() * axis.values.len() > MAX_POINTS {
            return Err(Diagnostic::error(format!("a sweep may have at most {MAX_POINTS} points")));
        }
        let pairs = points.iter().flat_map(|point| axis.values.iter().map(move |value| (point, value)));
        pairs
            .map(|((values, scenario), value)| {
                Ok(([values, std::slice::from_ref(value)].concat(), axis.apply(scenario.clone(), value)?))
            })
            .collect()
    })
}

impl Format {
    fn write(self, columns: &[&str], rows: impl Iterator<Item = Vec<Value>>) -> String {
        let cell = |value: Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            number => number.to_string(),
        };
        let object = |row| columns.iter().map(|&column| column.to_owned()).zip(row).collect::<Map<_, _>>();
        match self {
            Self::Csv => {
                [csv_line(columns)].into_iter().chain(rows.map(|row| csv_line(row.into_iter().map(cell)))).collect()
            }
            Self::Json => format!("{:#}\n", rows.map(object).collect::<Value>()),
        }
    }
}

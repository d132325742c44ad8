use clap::{Args, ValueEnum};
use serde_json::{Map, Value};
use warpscope::format::csv_line;
use warpscope::{Axis, Diagnostic, Failure, Measured, Metric, Point, Scenario, Setup, Simulation, check_names, points};
use warpscope_charts::{SweepChart, slide};

use crate::chart::ThemeFlag;
use crate::error::Error;
use crate::input::{Input, Opened};
use crate::output::{on_all_cores, print};

const MAX_POINTS: usize = 10_000;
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
    /// warps=1,2,4,8 limits the warps that a scheduler may hold, and leaves the work as it is.
    /// Give it more than once to run every combination.
    #[arg(long, value_name = "SETTING=VALUES", required = true)]
    vary: Vec<String>,
    /// A metric by its name in Nsight Compute or nvprof, or a short one such as cycles [default: duration, and active, eligible and issued warps]
    #[arg(long, value_name = "NAME", default_values = USUAL_METRICS, hide_default_value = true)]
    metric: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    theme: ThemeFlag,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Csv,
    Json,
    /// The page's chart of the first metric over the first setting, with a curve for each value of the others
    Svg,
}

/// What is kept of a point's report.
struct Kept {
    metrics: Vec<Metric>,
    all: Measured,
    setup: Setup,
}

impl Sweep {
    pub fn execute(self) -> Result<(), Error> {
        let axes =
            self.vary.iter().map(|text| Axis::parse(text)).collect::<Result<Vec<_>, _>>().map_err(Error::BadFlag)?;
        let Opened { scenario, source, .. } = self.input.read()?;
        let points = points(&axes, &scenario, MAX_POINTS).map_err(Error::BadFlag)?;
        let results = on_all_cores(&points, |point| self.measure(&point.scenario));
        let Some(first) = results.iter().flatten().next() else {
            let failure = results.into_iter().find_map(Result::err).unwrap_or_default();
            return Err(Error::Fault(failure.diagnostics, source));
        };
        if Measured::differ_in_work(results.iter().flatten().map(|kept| &kept.all)) {
            let help = "If they were meant to do the same work, give `--threads` in place of `--grid`.";
            source.explain(&[Diagnostic::warning("these runs do different amounts of work").with_help(help)]);
        }
        let columns: Vec<_> =
            axes.iter().map(|axis| &axis.setting).chain(&self.metric).map(String::as_str).chain(["error"]).collect();
        let value = |result: &Result<Kept, _>, at: usize| result.as_ref().ok().map(|kept| kept.metrics[at].value);
        let rows = points.iter().zip(&results).map(|(Point { values, .. }, result)| {
            let metrics = (0..self.metric.len()).map(|at| value(result, at).into());
            let error = result.as_ref().err().map(Failure::to_string).into();
            values.iter().map(|value| value.as_str().into()).chain(metrics).chain([error]).collect()
        });
        print(&match self.format {
            Format::Csv => csv(&columns, rows),
            Format::Json => json(&columns, rows),
            Format::Svg => {
                let failures =
                    points.iter().zip(&results).filter_map(|(point, result)| Some((point, result.as_ref().err()?)));
                let gap =
                    |(point, failure): (&Point, _)| format!("the chart lacks {}: {failure}", point.values.join(", "));
                source.explain(&failures.map(gap).map(Diagnostic::warning).collect::<Vec<_>>());
                let values = results.iter().map(|result| value(result, 0)).collect();
                let chart = SweepChart { axes: axes.clone(), metric: first.metrics[0].clone(), values };
                slide(&chart, &chart.caption(&first.setup), self.theme.theme())
            }
        })
    }

    fn measure(&self, scenario: &Scenario) -> Result<Kept, Failure> {
        let mut simulation = Simulation::start(scenario)?;
        check_names(scenario, simulation.setup())?;
        simulation.finish()?;
        let report = simulation.report();
        let metric = |name: &String| {
            let unknown = Diagnostic::error(format!("there is no metric `{name}`"));
            report.metric(name).cloned().ok_or(unknown.with_help("`run --format json` lists them."))
        };
        let metrics = self.metric.iter().map(metric).collect::<Result<_, _>>()?;
        Ok(Kept { metrics, all: Measured::new(&report), setup: report.setup })
    }
}

fn csv(columns: &[&str], rows: impl Iterator<Item = Vec<Value>>) -> String {
    let cell = |value: Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        number => number.to_string(),
    };
    [csv_line(columns)].into_iter().chain(rows.map(|row| csv_line(row.into_iter().map(cell)))).collect()
}

fn json(columns: &[&str], rows: impl Iterator<Item = Vec<Value>>) -> String {
    let object = |row| columns.iter().map(|&column| column.to_owned()).zip(row).collect::<Map<_, _>>();
    format!("{:#}\n", rows.map(object).collect::<Value>())
}

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use warpscope::{Failure, Progress, Report, Scenario, Simulation, check_names, format};
use warpscope_charts::{NAMES, named};

use crate::chart::ThemeFlag;
use crate::error::Error;
use crate::input::{Input, Opened};
use crate::output::{ProgressLine, print};

/// Warp instructions between two updates of the progress line.
const SLICE: u64 = 1 << 19;

#[derive(Args)]
pub struct Run {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print one of the page's charts as SVG, in place of the report
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(NAMES), conflicts_with = "format")]
    chart: Option<String>,
    #[command(flatten)]
    theme: ThemeFlag,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// Laid out like Nsight Compute's
    #[default]
    Text,
    /// Every metric in base units, with advice, and the buffers if every block ran
    Json,
    /// The columns of `ncu --csv`
    Csv,
    /// By nvprof's names, per SM
    Nvprof,
}

impl Run {
    pub fn execute(self) -> Result<(), Error> {
        let Opened { scenario, source, .. } = self.input.read()?;
        let report = match self.simulate(&scenario, &self.input.flags_alone()?) {
            Ok(report) => report,
            Err(failure) => {
                if self.format == Format::Json {
                    print(&format::json_failure(&failure))?;
                }
                return Err(Error::Fault(failure.diagnostics, source));
            }
        };
        source.explain(&report.diagnostics);
        if let Some(name) = &self.chart {
            return print(&named(name, &report, &scenario.card()?, self.theme.theme()).unwrap_or_default());
        }
        print(&match self.format {
            Format::Text => format::text(&report),
            Format::Json => format::json(&report),
            Format::Csv => format::csv(&report),
            Format::Nvprof => format::nvprof(&report),
        })
    }

    fn simulate(&self, scenario: &Scenario, flags: &Scenario) -> Result<Report, Failure> {
        let mut simulation = Simulation::start(scenario)?;
        check_names(flags, simulation.setup())?;
        let mut progress = ProgressLine::new();
        while let Progress::Running(done) = simulation.advance(SLICE)? {
            progress.show(done);
        }
        if self.format == Format::Json { simulation.report_with_buffers() } else { Ok(simulation.report()) }
    }
}

//! How fast Warpscope itself is. Each figure is the best of several tries, because other programs only ever slow it.

use std::hint::black_box;
use std::time::Instant;

use clap::Args;
use serde_json::{Value, json};
use warpscope::examples::EXAMPLES;
use warpscope::format::Align::{Left, Right};
use warpscope::format::table;
use warpscope::{Failure, Progress, Scenario, Simulation};

use crate::error::Error;
use crate::input::{Input, Opened};
use crate::output::{Format, ProgressLine, Text};

/// An exact run goes on until it has timed this many warp instructions, or ends.
const EXACT_WORK: u64 = 10_000_000;
const SLICE: u64 = 100_000;

#[derive(Args)]
pub struct Bench {
    /// Tries of each measurement
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    input: Input,
}

struct Timing {
    name: String,
    compile_ms: f64,
    default_ms: f64,
    /// Millions of warp instructions a second.
    exact_rate: f64,
}

impl Bench {
    pub fn execute(self) -> Result<(), Error> {
        let scenarios = if self.input.names_a_scenario() {
            vec![self.input.read()?]
        } else {
            EXAMPLES.iter().map(|example| self.input.read_example(example)).collect::<Result<_, _>>()?
        };
        let mut timings = Vec::new();
        let mut progress = ProgressLine::new();
        for Opened { scenario, source, .. } in &scenarios {
            progress.show(timings.len() as f64 / scenarios.len() as f64);
            timings.push(
                self.time(scenario, source).map_err(|failure| Error::Fault(failure.diagnostics, source.clone()))?,
            );
        }
        drop(progress);
        let baseline = (0..self.repeat).map(|_| bare_loop_rate()).fold(0.0, f64::max);
        let mean = (timings.iter().map(|timing| timing.exact_rate.ln()).sum::<f64>() / timings.len() as f64).exp();
        let rows = timings.iter().map(|timing| {
            let [compile, default, exact] =
                [timing.compile_ms, timing.default_ms, timing.exact_rate].map(|value| format!("{value:.1}"));
            [timing.name.clone(), compile, default, exact, format!("{:.3}", timing.exact_rate / baseline)]
        });
        let columns = [
            ("Scenario", Left),
            ("Compile, ms", Right),
            ("Default Run, ms", Right),
            ("Exact Run, M inst/s", Right),
            ("Of Bare Loop", Right),
        ];
        let text = format!(
            "{}Exact runs: {mean:.1} million warp instructions a second (geometric mean), {:.3} of the bare loop's {baseline:.0}.\n",
            table(columns, rows),
            mean / baseline
        );
        let scenarios = timings.iter().map(|timing| {
            json!({"name": timing.name, "compile_ms": timing.compile_ms, "default_ms": timing.default_ms, "exact_rate": timing.exact_rate})
        });
        self.format.print(
            &text,
            &json!({"bare_loop_rate": baseline, "mean_exact_rate": mean, "scenarios": scenarios.collect::<Value>()}),
        )
    }

    fn time(&self, scenario: &Scenario, source: &Text) -> Result<Timing, Failure> {
        let mut best =
            Timing { name: source.name.clone(), compile_ms: f64::MAX, default_ms: f64::MAX, exact_rate: 0.0 };
        for round in 0..self.repeat as usize {
            // Each round is an edit, or it would find the last one's compilation.
            let scenario = Scenario { source: scenario.source.clone() + &" ".repeat(round), ..scenario.clone() };
            let start = Instant::now();
            let mut simulation = Simulation::start(&Scenario { exact: false, ..scenario.clone() })?;
            best.compile_ms = best.compile_ms.min(1e3 * start.elapsed().as_secs_f64());
            simulation.finish()?;
            black_box(simulation.report());
            best.default_ms = best.default_ms.min(1e3 * start.elapsed().as_secs_f64());

            let mut simulation = Simulation::start(&Scenario { exact: true, ..scenario })?;
            let start = Instant::now();
            while simulation.timed_instructions() < EXACT_WORK && simulation.advance(SLICE)? != Progress::Done {}
            let rate = simulation.timed_instructions() as f64 / start.elapsed().as_secs_f64() / 1e6;
            best.exact_rate = best.exact_rate.max(rate);
        }
        Ok(best)
    }
}

/// The speed of an interpreter that only computes 32 lanes under a mask, which no simulator can pass.
fn bare_loop_rate() -> f64 {
    const ROUNDS: u32 = 100_000;
    let program: [[u8; 4]; 64] =
        std::array::from_fn(|at| [at % 4, at * 5 % 16, at * 7 % 16, at * 3 % 16].map(|field| field as u8));
    let mut registers = [[1.5_f32.to_bits(); 32]; 16];
    let mask = black_box([u32::MAX; 32]);
    let start = Instant::now();
    for _ in 0..ROUNDS {
        for &[opcode, to, a, b] in black_box(&program) {
            let operands = [registers[usize::from(a)], registers[usize::from(b)]];
            let to = &mut registers[usize::from(to)];
            match opcode {
                0 => apply(to, &operands, &mask, u32::wrapping_add),
                1 => apply(to, &operands, &mask, |a, b| a ^ b),
                2 => apply(to, &operands, &mask, |a, b| (f32::from_bits(a) + f32::from_bits(b)).to_bits()),
                _ => apply(to, &operands, &mask, |a, b| (f32::from_bits(a) * f32::from_bits(b)).to_bits()),
            }
        }
    }
    black_box(registers);
    f64::from(ROUNDS) * program.len() as f64 / start.elapsed().as_secs_f64() / 1e6
}

fn apply(to: &mut [u32; 32], [a, b]: &[[u32; 32]; 2], mask: &[u32; 32], operation: impl Fn(u32, u32) -> u32) {
    for lane in 0..32 {
        // Results stay between 1 and 2, so that no subnormal slows the host down.
        let result = operation(a[lane], b[lane]) & 0x007f_ffff | 0x3f80_0000;
        to[lane] = result & mask[lane] | to[lane] & !mask[lane];
    }
}

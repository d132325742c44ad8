//! The `warpscope` command.

mod bench;
mod cards;
mod chart;
mod check;
mod error;
mod examples;
mod files;
mod input;
mod lessons;
mod link;
mod output;
mod run;
mod sweep;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// It asks for large pages, which makes a run a tenth faster.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const AFTER_HELP: &str = "\
Examples:
  warpscope run --example saxpy
  warpscope run saxpy.cu --gpu a100 --block 128 --arg n=4096 --arg 'x[n]=rand(i)'
  warpscope sweep saxpy.cu --vary block=32,64,128,256
  warpscope check exercise.md hand-ins/ --format csv
  warpscope occupancy --gpu h100 --block 256 --registers 48

Exit status: 0 on success, 1 for a fault in the kernel or scenario, 2 for bad flags.
Warpscope is a simulation, and is not affiliated with NVIDIA.";

/// Simulates how a GPU schedules a CUDA kernel's warps, and reports what Nsight Compute would.
#[derive(Parser)]
#[command(name = "warpscope", version, after_help = AFTER_HELP, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Simulate a launch and print its report
    Run(run::Run),
    /// Run a scenario for several values of its settings, on all cores
    Sweep(sweep::Sweep),
    /// Print a link that opens the scenario in the page
    Link(link::MakeLink),
    /// Grade hand-ins for an exercise on all cores, or check the exercise itself
    Check(check::Check),
    /// Work out how many blocks fit on an SM, and what limits them
    Occupancy(cards::Calculate),
    /// List the cards, or one card's figures with their sources
    Gpus(cards::Gpus),
    /// List the built-in examples, or print one
    Examples(examples::Examples),
    /// List the built-in lessons, print one, or start a new one
    Lessons(lessons::Lessons),
    /// Time Warpscope itself, on one scenario or on all the examples
    Bench(bench::Bench),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(command) => command.execute(),
        Command::Sweep(command) => command.execute(),
        Command::Examples(command) => command.execute(),
        Command::Lessons(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Bench(command) => command.execute(),
        Command::Link(command) => command.execute(),
        Command::Occupancy(command) => command.execute(),
        Command::Gpus(command) => command.execute(),
    };
    result.map_or_else(error::Error::exit, |()| ExitCode::SUCCESS)
}

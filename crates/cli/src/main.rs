//! The `warpscope` command.

mod cards;
mod error;
mod input;
mod link;
mod output;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

const AFTER_HELP: &str = "\
Examples:
  warpscope run saxpy.cu
  warpscope run saxpy.cu --gpu a100 --block 128 --arg n=4096 --arg 'x[n]=rand(i)'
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
    /// Print a link that opens the scenario in the page
    Link(link::MakeLink),
    /// Work out how many blocks fit on an SM, and what limits them
    Occupancy(cards::Calculate),
    /// List the cards, or one card's figures with their sources
    Gpus(cards::Gpus),
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Run(command) => command.execute(),
        Command::Link(command) => command.execute(),
        Command::Occupancy(command) => command.execute(),
        Command::Gpus(command) => command.execute(),
    };
    result.map_or_else(error::Error::exit, |()| ExitCode::SUCCESS)
}

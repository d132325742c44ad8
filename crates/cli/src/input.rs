//! The scenario that a file and its flags describe.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::Args;
use warpscope::examples::Example;
use warpscope::{
    Assignment, Diagnostic, Failure, Link, Scenario, ScenarioFile, Setup, Severity, examples, unused_settings,
};

use crate::error::Error;
use crate::output::Text;

const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Args)]
pub struct Input {
    /// CUDA C, a SASS listing, a scenario (.toml), a link, or - for standard input
    file: Option<String>,
    /// A built-in example, in place of a file
    #[arg(long, value_name = "ID", conflicts_with = "file")]
    example: Option<String>,
    #[command(flatten)]
    card: CardFlags,
    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
#[command(next_help_heading = "Card")]
pub struct CardFlags {
    /// A card from `warpscope gpus`, or a capability such as sm_86 [default: h100]
    #[arg(long, value_name = "ID")]
    gpu: Option<String>,
    /// Change a figure of the card, such as sms=1 or cache=warm; `warpscope gpus ID` lists them
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Launch (what is left out comes from the host code, or is guessed)")]
struct Flags {
    /// Blocks in the launch
    #[arg(long, value_name = "X[,Y[,Z]]")]
    grid: Option<String>,
    /// Threads in the launch, in place of --grid: the grid then follows the block size
    #[arg(long, value_name = "X[,Y[,Z]]", conflicts_with = "grid")]
    threads: Option<String>,
    /// Threads in a block
    #[arg(long, value_name = "X[,Y[,Z]]")]
    block: Option<String>,
    /// Dynamic shared memory; for a listing, static plus dynamic
    #[arg(long, value_name = "BYTES")]
    shared: Option<String>,
    /// Registers per thread for occupancy, in place of the program's own count
    #[arg(long, value_name = "N")]
    registers: Option<String>,
    /// A scalar (n=1024) or a buffer ('x[n]=rand(i)'), with a C type in front if you wish
    ///
    /// A value is a C expression. A buffer's is in terms of the index `i`, and may use `hash(i)` and `rand(i)`.
    /// A listing's parameters bind in order, and '__constant__ float t[LEN]=EXPR' fills its constant bank.
    #[arg(long, value_name = "NAME[[LEN]]=EXPR")]
    arg: Vec<String>,
    /// Put that buffer in pinned host memory
    #[arg(long, value_name = "NAME")]
    pinned: Vec<String>,
    /// Keep that buffer in device memory, though the host code pins it
    #[arg(long, value_name = "NAME")]
    unpinned: Vec<String>,
    /// Time every block on every SM, not a sample
    #[arg(long)]
    exact: bool,
    /// The kernel to launch, with any template arguments
    #[arg(long, value_name = "NAME", help_heading = "Build")]
    kernel: Option<String>,
    /// Define a macro
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]", help_heading = "Build")]
    define: Vec<String>,
    /// Build without optimization, as nvcc -G does
    #[arg(short = 'G', long, help_heading = "Build")]
    debug: bool,
    /// Use quick and rough maths functions, as nvcc --use_fast_math does
    #[arg(long, help_heading = "Build")]
    fast_math: bool,
}

impl CardFlags {
    pub fn apply(&self, scenario: &mut Scenario) -> Result<(), Error> {
        set_all(scenario, [("gpu", self.gpu.as_slice()), ("set", &self.set)])
    }
}

fn set_all<const N: usize>(scenario: &mut Scenario, flags: [(&str, &[String]); N]) -> Result<(), Error> {
    let mut settings = flags.iter().flat_map(|(key, values)| values.iter().map(move |value| (key, value)));
    settings.try_for_each(|(key, value)| scenario.set(key, value)).map_err(Error::BadFlag)
}

impl Input {
    pub fn names_a_scenario(&self) -> bool {
        self.file.is_some() || self.example.is_some()
    }

    /// The file's scenario under the flags, and its source as diagnostics should name it.
    pub fn read(&self) -> Result<(Scenario, Text), Error> {
        let flags = self.flags_alone()?;
        flags.card().map_err(Error::BadFlag)?;
        flags.arguments.iter().try_for_each(|text| Assignment::parse(text).map(drop)).map_err(Error::BadFlag)?;
        match (&self.file, &self.example) {
            (Some(file), _) => self.under_flags(open(file)?),
            (_, Some(id)) => self.read_example(&Example::find(id).map_err(Error::BadFlag)?),
            _ => Err(Error::BadFlag(
                Diagnostic::error("there is nothing to run").with_help("Name a file, or try `--example saxpy`."),
            )),
        }
    }

    pub fn read_example(&self, example: &Example) -> Result<(Scenario, Text), Error> {
        self.under_flags((example.file().scenario, example.id.to_owned()))
    }

    pub fn flags_alone(&self) -> Result<Scenario, Error> {
        Ok(self.under_flags(Default::default())?.0)
    }

    fn under_flags(&self, (mut scenario, name): (Scenario, String)) -> Result<(Scenario, Text), Error> {
        self.apply(&mut scenario)?;
        let text = Text { name, text: scenario.source.clone() };
        Ok((scenario, text))
    }

    fn apply(&self, scenario: &mut Scenario) -> Result<(), Error> {
        let flags = &self.flags;
        self.card.apply(scenario)?;
        scenario.exact |= flags.exact;
        scenario.debug |= flags.debug;
        scenario.fast_math |= flags.fast_math;
        let valued = [
            ("grid", flags.grid.as_slice()),
            ("threads", flags.threads.as_slice()),
            ("block", flags.block.as_slice()),
            ("shared", flags.shared.as_slice()),
            ("registers", flags.registers.as_slice()),
            ("kernel", flags.kernel.as_slice()),
            ("arg", &flags.arg),
            ("pinned", &flags.pinned),
            ("unpinned", &flags.unpinned),
            ("define", &flags.define),
        ];
        set_all(scenario, valued)
    }
}

/// On the command line, naming a parameter that the kernel lacks is a typing mistake and not a leftover.
pub fn check_names(typed: &Scenario, setup: &Setup) -> Result<(), Failure> {
    let first = unused_settings(typed, setup).into_iter().next();
    first.map_or(Ok(()), |unused| Err(Diagnostic { severity: Severity::Error, ..unused }.into()))
}

fn open(name: &str) -> Result<(Scenario, String), Error> {
    let path = Path::new(name);
    if name.contains('#') && !path.exists() {
        return Ok((examples::open(&Link::parse(name)?)?, "source".to_owned()));
    }
    let text = read_text(name).map_err(|error| Diagnostic::error(format!("cannot read `{name}`: {error}")))?;
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Ok((Scenario::new(text), if name == "-" { "source" } else { name }.to_owned()));
    }
    match ScenarioFile::parse(&text) {
        Ok(file) => Ok((file.scenario, format!("source of {name}"))),
        Err(error) => Err(Error::Fault(vec![error], Text { name: name.to_owned(), text })),
    }
}

fn read_text(name: &str) -> io::Result<String> {
    let file: Box<dyn Read> = if name == "-" { Box::new(io::stdin()) } else { Box::new(File::open(name)?) };
    let mut bytes = Vec::new();
    if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

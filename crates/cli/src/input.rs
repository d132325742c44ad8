//! The scenario that a file and its flags describe.

use std::path::Path;

use clap::Args;
use warpscope::examples::Example;
use warpscope::lessons::Lesson;
use warpscope::{Assignment, Diagnostic, Link, Scenario, ScenarioFile, examples};

use crate::error::Error;
use crate::files::{is_link, read_text};
use crate::lessons;
use crate::output::Text;

/// A scenario, its source as diagnostics should name it, and the lesson that it came with.
pub struct Opened {
    pub scenario: Scenario,
    pub source: Text,
    pub lesson: Option<Lesson>,
}

#[derive(Args)]
pub struct Input {
    /// CUDA C, a SASS listing, a scenario (.toml), a lesson (.md), a link, or - for standard input
    file: Option<String>,
    /// A built-in example, in place of a file
    #[arg(long, value_name = "ID", conflicts_with = "file")]
    example: Option<String>,
    /// A built-in lesson, in place of a file
    #[arg(long, value_name = "ID", conflicts_with_all = ["file", "example"])]
    lesson: Option<String>,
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
        self.file.is_some() || self.example.is_some() || self.lesson.is_some()
    }

    /// The file's scenario under the flags.
    pub fn read(&self) -> Result<Opened, Error> {
        let flags = self.flags_alone()?;
        flags.card().map_err(Error::BadFlag)?;
        flags.arguments.iter().try_for_each(|text| Assignment::parse(text).map(drop)).map_err(Error::BadFlag)?;
        match (&self.file, &self.example, &self.lesson) {
            (Some(file), ..) => self.under_flags(open(file)?),
            (_, Some(id), _) => self.read_example(&Example::find(id).map_err(Error::BadFlag)?),
            (.., Some(id)) => self.under_flags(Opened::lesson(lessons::open(id)?)),
            _ => Err(Error::BadFlag(
                Diagnostic::error("there is nothing to run").with_help("Name a file, or try `--example saxpy`."),
            )),
        }
    }

    pub fn read_example(&self, example: &Example) -> Result<Opened, Error> {
        self.under_flags(Opened::new(example.file().scenario, example.id))
    }

    pub fn flags_alone(&self) -> Result<Scenario, Error> {
        let mut scenario = Scenario::default();
        self.apply(&mut scenario)?;
        Ok(scenario)
    }

    fn under_flags(&self, mut opened: Opened) -> Result<Opened, Error> {
        self.apply(&mut opened.scenario)?;
        Ok(opened)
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

impl Opened {
    fn new(scenario: Scenario, name: &str) -> Self {
        Self { source: Text { name: name.to_owned(), text: scenario.source.clone() }, scenario, lesson: None }
    }

    fn lesson((lesson, file): (Lesson, Text)) -> Self {
        Self { scenario: lesson.start.clone(), source: lessons::kernel(&lesson, &file), lesson: Some(lesson) }
    }
}

fn open(name: &str) -> Result<Opened, Error> {
    if is_link(name) {
        let link = Link::parse(name)?;
        return Ok(match warpscope::lessons::open(&link)? {
            Some((lesson, scenario)) => Opened { lesson: Some(lesson), ..Opened::new(scenario, "source") },
            None => Opened::new(examples::open(&link)?, "source"),
        });
    }
    let file = Text { name: if name == "-" { "source" } else { name }.to_owned(), text: read_text(name)? };
    if Lesson::is_lesson(&file.text) {
        return lessons::parse(file).map(Opened::lesson);
    }
    if !Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Ok(Opened::new(Scenario::new(file.text), &file.name));
    }
    match ScenarioFile::parse(&file.text) {
        Ok(parsed) => Ok(Opened::new(parsed.scenario, &format!("source of {name}"))),
        Err(error) => Err(Error::Fault(vec![error], file)),
    }
}

//! Feeds damaged input to the parsers. Each input comes of a target and a seed alone, the same natively and in wasm.
//! Any answer will do, but for a panic, an overflow of the stack, a hang, or a message that points outside the text.

mod extremes;
mod mutate;
#[cfg(target_arch = "wasm32")]
mod wasm;

use fastrand::Rng;
use include_dir::{Dir, include_dir};
use warpscope::examples::{self, EXAMPLES};
use warpscope::gpu::Card;
use warpscope::{Diagnostic, Link, Scenario, ScenarioFile, Simulation};
use warpscope_compiler::{Options, compile};

pub use extremes::{Extreme, extremes};

static PROGRAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../compiler/tests/programs");
static KERNELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../tests/hardware/h100/kernels");
static LISTINGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../tests/hardware/h100/sass");

/// Larger inputs are slower, and find no more.
const MOST_BYTES: usize = 12_000;
/// Warp instructions that a damaged listing is run for.
const WORK: u64 = 2_000;

const ARGUMENT_KERNEL: &str = "__constant__ float table[8]; struct P { short s; half2* p; };
    __global__ void k(int n, float a, double* x, uchar4* y, P p) { x[threadIdx.x] = a * table[n & 7] + y[0].x + p.s; }";
const ARGUMENTS: &[&str] = &[
    "arg n=1 << 20\narg x[n * 2]=rand(i) - 0.5f\narg a=1e-3\ngrid 4,2\nblock 32",
    "arg unsigned char y[64]=hash(i) % 256\narg __constant__ float table[8]=sinf(i)\nshared 1024\npinned x",
    "arg p.s=-0x7f\narg x[100]=i < 3 ? 1.0 / i : (double)(char)n\ndefine N=3\nset sms=2\ngpu sm_61\nkernel k\nregisters 40",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Cuda,
    Listing,
    /// The values of flags, one on each line.
    Argument,
    /// Also scenario files, which a link may hold.
    Link,
}

pub const TARGETS: [(&str, Target); 4] =
    [("cuda", Target::Cuda), ("listing", Target::Listing), ("argument", Target::Argument), ("link", Target::Link)];

pub struct Fuzzer {
    target: Target,
    corpus: Vec<String>,
    cards: Vec<Card>,
}

impl Fuzzer {
    pub fn new(name: &str) -> Option<Self> {
        let (_, target) = TARGETS.into_iter().find(|(each, _)| *each == name)?;
        let texts = |folder: &Dir| -> Vec<String> {
            folder.files().filter_map(|file| Some(file.contents_utf8()?.to_owned())).collect()
        };
        let mut corpus: Vec<String> = match target {
            Target::Cuda => PROGRAMS.dirs().chain([&KERNELS]).flat_map(texts).collect(),
            Target::Listing => texts(&LISTINGS),
            Target::Argument => ARGUMENTS.iter().map(|&text| text.to_owned()).collect(),
            Target::Link => EXAMPLES.iter().flat_map(|example| links(&example.file().scenario, example.id)).collect(),
        };
        corpus.retain(|text| text.len() <= MOST_BYTES);
        corpus.sort();
        Some(Self { target, corpus, cards: Card::all().collect() })
    }

    pub fn input(&self, seed: u64) -> String {
        mutate::damaged(&self.corpus, &mut Rng::with_seed(seed))
    }

    /// Gives whether the input was accepted.
    pub fn run(&self, seed: u64) -> bool {
        let text = self.input(seed);
        match self.target {
            Target::Cuda => {
                let card = &self.cards[(seed % self.cards.len() as u64) as usize];
                let defines = ["ILP=2".to_owned()];
                let options = Options {
                    debug: seed.is_multiple_of(5),
                    fast_math: seed.is_multiple_of(7),
                    defines: &defines,
                    ..Options::new(card)
                };
                let compilation = compile(&text, &options);
                assert!(
                    compilation.program.is_some() || !compilation.diagnostics.is_empty(),
                    "a refusal gives no reason"
                );
                compilation.diagnostics.iter().for_each(|diagnostic| check_places(diagnostic, &text));
                compilation.program.is_some()
            }
            Target::Listing => starts(Scenario::new(text), &[("grid", "2"), ("block", "48"), ("shared", "4096")]),
            Target::Argument => {
                let settings: Vec<_> = text.lines().filter_map(|line| line.split_once(' ')).collect();
                starts(Scenario::new(ARGUMENT_KERNEL), &settings)
            }
            Target::Link => {
                let opened = Link::parse(&text).and_then(|link| examples::open(&link));
                let Ok(scenario) = opened.or_else(|_| ScenarioFile::parse(&text).map(|file| file.scenario)) else {
                    return false;
                };
                let again = Link::parse(&Link::new(&scenario).fragment()).and_then(|link| examples::open(&link));
                assert!(scenario.source.is_empty() || again.as_ref() == Ok(&scenario), "its link opens as {again:?}");
                true
            }
        }
    }
}

fn links(scenario: &Scenario, example: &str) -> [String; 4] {
    let link = Link::new(scenario);
    [
        link.url("https://example.org/w/"),
        link.plain_fragment(),
        format!("#example={example}&block=32&embed=1&theme=dark"),
        scenario.to_file(),
    ]
}

fn starts(mut scenario: Scenario, settings: &[(&str, &str)]) -> bool {
    if settings.iter().any(|(key, text)| scenario.set(key, text).is_err()) {
        return false;
    }
    let started = Simulation::start(&scenario).and_then(|mut simulation| simulation.advance(WORK));
    let diagnostics = started.as_ref().err().into_iter().flat_map(|failure| &failure.diagnostics);
    diagnostics.for_each(|diagnostic| check_places(diagnostic, &scenario.source));
    started.is_ok()
}

fn check_places(diagnostic: &Diagnostic, text: &str) {
    assert!(!diagnostic.message.is_empty(), "a message is empty");
    let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|(span, _)| span);
    for span in edits.chain(&diagnostic.span) {
        assert!(text.get(span.start as usize..span.end as usize).is_some(), "{diagnostic:?} is not within the text");
    }
}

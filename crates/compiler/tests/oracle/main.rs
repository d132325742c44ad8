//! Seeded random kernels must write the same in release and debug builds, on every architecture, as a plain reference.
//!
//! `SEEDS=1000..2000 cargo test -p warpscope-compiler --test oracle` tries others.

mod expression;
mod kernel;
mod patterns;

use std::sync::Arc;

use kernel::{BLOCKS, INPUTS, Kernel, OUTPUTS, THREADS, input};
use warpscope_compiler::{Options, compile};
use warpscope_gpu::Card;
use warpscope_isa::{Element, verify_control};
use warpscope_model::{Dim3, Scalar};
use warpscope_sim::{Argument, Buffer, Launch, Plan, Progress, Run};

/// One for each way in which code is generated.
const CARDS: [&str; 9] = ["k40", "gtx960", "p100", "v100", "t4", "a100", "rtx4090", "h100", "rtx5090"];
/// These leave a thread 32 registers, so that some are spilled.
const TIGHT_BOUNDS: &str = "__launch_bounds__(1024, 2)";

fn outputs(source: &str, n: i32, card: &str, debug: bool) -> Result<Vec<u32>, String> {
    let mut card = Card::find(card).unwrap();
    card.set("sms", "1").unwrap();
    let compilation = compile(source, &Options { card: &card, kernel: None, defines: &[], debug, fast_math: false });
    let program = compilation.program.ok_or_else(|| format!("{:?}", compilation.diagnostics))?;
    verify_control(&program.instructions, &card)?;
    let pointer = |offset, name: &str, length: usize, bytes: Vec<u8>| {
        let element = Element { scalar: Scalar::U32, scalars: 1 };
        let buffer = Buffer {
            name: name.into(),
            element,
            length: Some(length as u64),
            pinned: false,
            contents: Arc::new(bytes),
        };
        Argument::Pointer { offset, buffer }
    };
    let length = BLOCKS * THREADS * OUTPUTS;
    let launch = Launch {
        card,
        grid: Dim3 { x: BLOCKS as u32, y: 1, z: 1 },
        block: Dim3 { x: THREADS as u32, y: 1, z: 1 },
        shared_bytes: program.static_shared_bytes,
        registers: program.registers,
        program: Arc::new(program),
        arguments: vec![
            pointer(0, "in", INPUTS, (0..INPUTS).flat_map(|index| input(index).to_le_bytes()).collect()),
            pointer(8, "out", length, Vec::new()),
            Argument::Value { offset: 16, bytes: n.to_le_bytes().into() },
        ],
    };
    let mut run = Run::new(launch, Plan::Exact).map_err(|fault| fault.message)?;
    while !matches!(run.advance(u64::MAX).map_err(|fault| fault.message)?, Progress::Done) {}
    Ok(run.contents("out", 0, length as u32).unwrap().into_iter().map(|word| word as u32).collect())
}

#[test]
fn random_kernels_write_what_the_reference_does() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..40".into());
    let [first, end] = <[&str; 2]>::from(seeds.split_once("..").unwrap()).map(|seed| seed.parse().unwrap());
    for seed in first..end {
        let kernel = Kernel::new(seed);
        let (source, expected) = (kernel.text(if seed % 4 == 0 { TIGHT_BOUNDS } else { "" }), kernel.expected());
        for (card, debug) in CARDS.into_iter().flat_map(|card| [(card, false), (card, true)]) {
            let case = format!("{source}\nseed {seed}, n = {}, {card}, debug {debug}", kernel.n);
            let found = outputs(&source, kernel.n, card, debug).unwrap_or_else(|fault| panic!("{case}: {fault}"));
            if let Some(at) = (0..expected.len()).find(|&at| found[at] != expected[at]) {
                panic!(
                    "{case}: thread {} wrote {:#x} as word {}, not {:#x}",
                    at / OUTPUTS,
                    found[at],
                    at % OUTPUTS,
                    expected[at]
                );
            }
        }
    }
}

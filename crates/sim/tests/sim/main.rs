//! The simulator on programs that are written here, control bits and all.

mod banks;
mod memory;
mod opcodes;
mod properties;
mod textbook;

use std::sync::Arc;

use warpscope_gpu::Card;
use warpscope_isa::{Control, Element, read_listing};
use warpscope_model::{Dim3, Scalar, Snapshot, Timeline, WarpNow, Window};
use warpscope_sim::{Argument, Buffer, Launch, Plan, Progress, Replay, Run};

/// After `;` come the control bits: `s4` stalls 4 cycles, `y` yields, `w0` and `r1` set the scoreboards for the result
/// and the sources, and `a0` awaits one.
fn control(bits: &str) -> Control {
    let mut control = Control { stall: 1, ..Control::default() };
    for word in bits.split_whitespace() {
        let number = || word[1..].parse::<u8>().unwrap();
        match &word[..1] {
            "s" => control.stall = number(),
            "y" => control.yields = true,
            "w" => control.write_scoreboard = Some(number()),
            "r" => control.read_scoreboard = Some(number()),
            _ => control.wait_mask |= 1 << number(),
        }
    }
    control
}

/// A launch of sm_70 code whose one parameter, at `c[0x0][0x160]`, points to endless zeros.
fn launch(card: &str, code: &str, blocks: u32, threads: u32) -> Launch {
    let lines: Vec<_> = code.trim().lines().map(|line| line.split_once(';').unwrap_or((line, ""))).collect();
    let listing: String = lines.iter().map(|(text, _)| format!("{text} ; /* 0x0 */\n/* 0x0 */\n")).collect();
    let mut program = read_listing(&listing, &Card::find("v100").unwrap()).unwrap().remove(0).program.unwrap();
    program.instructions.iter_mut().zip(lines).for_each(|(instruction, (_, bits))| instruction.control = control(bits));
    let element = Element { scalar: Scalar::F32, scalars: 1 };
    let buffer = Buffer { name: "x".into(), element, length: None, pinned: false, contents: Arc::new(Vec::new()) };
    Launch {
        program: Arc::new(program),
        card: Card::find(card).unwrap(),
        grid: Dim3::new(blocks, 1, 1),
        block: Dim3::new(threads, 1, 1),
        shared_bytes: 4096,
        registers: 32,
        arguments: vec![Argument::Pointer { offset: 0, buffer }],
    }
}

fn finish(launch: Launch, plan: Plan) -> Run {
    let mut run = Run::new(launch, plan).unwrap();
    run.keep_checkpoints();
    while run.advance(u64::MAX).unwrap() != Progress::Done {}
    run
}

fn trace(run: &Run, start: u64, end: u64) -> Replay {
    let mut replay = run.trace(Window { sm: 0, start, end });
    while replay.advance(1000).unwrap() != Progress::Done {}
    replay
}

fn timeline(run: &Run) -> Timeline {
    trace(run, 0, u64::MAX).timeline()
}

fn snapshot(run: &Run, cycle: u64) -> Snapshot {
    trace(run, cycle, cycle + 1).snapshot()
}

fn warps(snapshot: &Snapshot) -> Vec<&WarpNow> {
    snapshot.schedulers.iter().flat_map(|scheduler| scheduler.slots.iter().flatten()).collect()
}

//! Follows every path from each instruction, to prove that its control bits and those after it cover its hazards.

use std::collections::BTreeSet;

use warpscope_gpu::Card;

use super::code::{Code, Step};
use super::{Control, Hazards};
use crate::{Class, Instruction, Opcode, Value};

/// From the first pass of a 64-bit product to its second.
const SECOND_PASS: u32 = 2;

/// Names the first two instructions whose hazard is left open.
pub fn verify_control(instructions: &[Instruction], card: &Card) -> Result<(), String> {
    let (code, hazards) = (Code::new(instructions), Hazards::new(card));
    for (at, step) in code.steps.iter().enumerate() {
        let open = if hazards.timing(step.class).fixed {
            too_soon(&code, &hazards, instructions, at)
        } else {
            unawaited(&code, instructions, at, true).or_else(|| unawaited(&code, instructions, at, false))
        };
        if let Some(other) = open {
            let [first, second] =
                [at, other].map(|at| format!("`{}` at {:#x}", instructions[at], instructions[at].address));
            return Err(format!("{second} does not wait for {first}"));
        }
    }
    Ok(())
}

/// The cycles that stall counts must put between two instructions, for the second to see what it should.
pub(super) fn dependence(hazards: &Hazards, first: &Step, second: &Step) -> u32 {
    if !hazards.timing(first.class).fixed {
        0
    } else if first.writes.meets(&second.reads) {
        let delay = hazards.delay(first.class, second.class, first.writes.meets(&second.guards));
        let early = !first.writes.without(&first.first_pass_writes).meets(&second.reads);
        let late = !first.writes.meets(&second.reads.without(&second.second_pass_reads));
        delay.saturating_sub(if early || late { SECOND_PASS } else { 0 }).max(1)
    } else if first.writes.meets(&second.writes) {
        hazards.overwrite_delay(first.class, second.class)
    } else {
        0
    }
}

fn too_soon(code: &Code, hazards: &Hazards, instructions: &[Instruction], producer: usize) -> Option<usize> {
    let mut paths = vec![(producer, 0, code.steps[producer].writes)];
    while let Some((at, before, results)) = paths.pop() {
        let Control { stall, yields, .. } = instructions[at].control;
        let elapsed = before + u32::from(if stall == 0 && yields { Control::MAX_STALL } else { stall });
        for &next in code.steps[at].successors.iter().filter(|_| elapsed < Control::MAX_STALL.into()) {
            let step = &code.steps[next];
            if results.meets(&(step.reads | step.writes)) && elapsed < dependence(hazards, &code.steps[producer], step)
            {
                return Some(next);
            }
            let results = if step.guard.is_some() { results } else { results.without(&step.writes) };
            paths.push((next, elapsed.max(before + u32::from(next <= at)), results));
        }
    }
    None
}

/// The first instruction that touches a queued one's results, or else overwrites its sources, without a wait between.
fn unawaited(code: &Code, instructions: &[Instruction], producer: usize, of_results: bool) -> Option<usize> {
    let first = &code.steps[producer];
    // A queue reads in order, and shared memory and the special function unit also answer in order.
    let in_order =
        |step: &Step| step.class == first.class && (!of_results || matches!(step.class, Class::Shared | Class::Xu));
    let proofs = |at: usize| {
        let Control { write_scoreboard, read_scoreboard, .. } = instructions[at].control;
        [write_scoreboard, read_scoreboard.filter(|_| !of_results)]
            .into_iter()
            .flatten()
            .fold(0, |mask, index| mask | 1u8 << index)
    };
    let opposed =
        |step: &Step| first.guard.zip(step.guard).is_some_and(|(a, b)| a.value == b.value && a.inverted != b.inverted);
    let (mut paths, mut seen) = (vec![(producer, proofs(producer))], BTreeSet::new());
    while let Some((at, mask)) = paths.pop() {
        // The lanes that ran it do not take a branch under the opposite guard.
        let passes = code.steps[at].class == Class::Branch && opposed(&code.steps[at]);
        for &next in code.steps[at].successors.iter().filter(|&&next| !passes || next == at + 1) {
            let step = &code.steps[next];
            if awaited(&instructions[next]) & mask != 0 || !seen.insert((next, mask)) {
                continue;
            }
            let (reads, writes) = match of_results {
                true => (step.reads.meets(&first.writes), step.writes.meets(&first.writes)),
                false => (false, step.writes.meets(&first.late_reads)),
            };
            if (reads || (writes && step.class != first.class)) && !opposed(step) {
                return Some(next);
            }
            paths.push((next, if in_order(step) { mask | proofs(next) } else { mask }));
        }
    }
    None
}

fn awaited(instruction: &Instruction) -> u8 {
    match (instruction.opcode, instruction.operands.first().map(|operand| operand.value)) {
        (Opcode::DEPBAR, Some(Value::Scoreboard(index))) => instruction.control.wait_mask | 1 << index,
        _ => instruction.control.wait_mask,
    }
}

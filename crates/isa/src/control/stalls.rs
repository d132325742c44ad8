//! Stall counts, yields, dual issue and reuse flags.

use warpscope_gpu::Capability;
use warpscope_model::Pipe;

use super::code::{Code, Step};
use super::{Control, Hazards};
use crate::{Class, File, Instruction, Opcode, Operand};

const MAX_STALL: u32 = Control::MAX_STALL as u32;
/// A scoreboard rises a cycle after its instruction issues, so it cannot be awaited sooner than this.
const SCOREBOARD_RISE: u32 = 2;
/// As in nvcc's listings: a branch's own count, the time from a barrier to the next access or branch, and the time
/// that arithmetic is given to finish before paths join.
const BRANCH_STALL: u32 = 5;
const AFTER_BARRIER: u32 = 6;
const BEFORE_JOIN: u32 = 7;
/// nvcc yields wherever a stall is this long, and at a shorter one if it has not for so many cycles.
const YIELDING_STALL: u8 = 3;
const PATIENCE: u32 = 12;

pub fn set(code: &Code, hazards: &Hazards, controls: &mut [Control]) {
    for (at, step) in code.steps.iter().enumerate() {
        let follows_pair = at > 0 && controls[at - 1].stall == 0;
        let pairs = code.steps.get(at + 1).is_some_and(|next| {
            let apart = !next.writes.meets(&(step.reads | step.writes)) && !code.is_label(at + 1);
            !follows_pair && apart && controls[at + 1].wait_mask == 0 && hazards.pairs(step.class, next.class)
        });
        let least = if step.class == Class::Branch { BRANCH_STALL } else { u32::from(!pairs) };
        let needed = step.successors.iter().map(|&next| shortfall(code, hazards, controls, at, next, 0)).max();
        controls[at].stall = needed.unwrap_or(0).clamp(least, MAX_STALL) as u8;
    }
    // What comes round a loop is known only now.
    for (at, step) in code.steps.iter().enumerate() {
        for &next in &step.successors {
            if reaches_back(code, at) {
                let needed = shortfall(code, hazards, controls, at, next, 0).min(MAX_STALL);
                controls[at].stall = controls[at].stall.max(needed as u8);
            }
        }
    }
    let mut unbroken = 0;
    for (step, control) in code.steps.iter().zip(controls) {
        let timing = hazards.timing(step.class);
        unbroken += u32::from(control.stall);
        let waits = control.stall >= YIELDING_STALL || (control.stall == 2 && unbroken >= PATIENCE);
        control.yields = (waits && timing.fixed && timing.pipe != Some(Pipe::Cbu)) || control.stall > 11;
        if control.yields {
            unbroken = 0;
        }
    }
}

/// Whether a later instruction jumps to shortly before this one.
fn reaches_back(code: &Code, at: usize) -> bool {
    code.steps[at.saturating_sub(2 * MAX_STALL as usize)..=at]
        .iter()
        .any(|step| step.predecessors.iter().any(|&from| from >= at))
}

/// How long the instruction just before `consumer` must stall, for the sake of `at`, which issued `elapsed` cycles
/// before that one, and of all before it.
fn shortfall(code: &Code, hazards: &Hazards, controls: &[Control], at: usize, consumer: usize, elapsed: u32) -> u32 {
    let (first, second) = (&code.steps[at], &code.steps[consumer]);
    let set = [controls[at].write_scoreboard, controls[at].read_scoreboard];
    let awaited = set.into_iter().flatten().any(|index| controls[consumer].wait_mask >> index & 1 == 1);
    let joins = code.is_label(consumer) && at < consumer && first.class != Class::Branch && !first.writes.is_empty();
    let mut distance = distance(hazards, first, second).max(if awaited { SCOREBOARD_RISE } else { 0 });
    if joins && hazards.timing(first.class).fixed && first.successors == [consumer] {
        distance = distance.max(BEFORE_JOIN);
    }
    let earlier = first.predecessors.iter().filter_map(|&before| {
        let least = if code.steps[before].class == Class::Branch { BRANCH_STALL } else { 0 };
        let elapsed = elapsed + u32::from(controls[before].stall).max(least).max((before > consumer).into());
        (elapsed < MAX_STALL).then(|| shortfall(code, hazards, controls, before, consumer, elapsed))
    });
    earlier.fold(distance.saturating_sub(elapsed), u32::max)
}

/// The least number of cycles between the issues of two instructions.
fn distance(hazards: &Hazards, first: &Step, second: &Step) -> u32 {
    // A special register is read into a uniform one by way of the constant unit.
    let unit = |step: &Step| hazards.unit(if step.opcode == Opcode::S2UR { Class::Constant } else { step.class });
    let busy = match unit(first).zip(unit(second)) {
        Some((unit, wanted)) if unit.index == wanted.index && !hazards.pairs(first.class, second.class) => unit.gap,
        _ if first.class == Class::Barrier
            && (second.class == Class::Branch || !hazards.timing(second.class).fixed) =>
        {
            AFTER_BARRIER
        }
        _ => 0,
    };
    busy.max(super::verify::dependence(hazards, first, second))
}

/// Flags each source that the next instruction reads in the same position.
pub fn mark_reuse(code: &Code, hazards: &Hazards, instructions: &mut [Instruction]) {
    let computes =
        |step: &Step| matches!(hazards.timing(step.class).pipe, Some(Pipe::Alu | Pipe::Fma | Pipe::Fp16 | Pipe::Fp64));
    for at in 1..instructions.len() {
        let (before, after) = instructions.split_at_mut(at);
        let (first, second) = (&mut before[at - 1], &after[0]);
        let caches = hazards.card.capability >= Capability::MAXWELL && code.steps[at - 1..=at].iter().all(computes);
        let keeps = caches && !first.control.yields && !code.is_label(at);
        let (results, is_value) = (first.result_count(), |operand: &&Operand| !operand.is_predicate());
        let mut wanted = second.sources().iter().filter(is_value);
        for source in first.operands[results..].iter_mut().filter(|operand| !operand.is_predicate()) {
            let same = wanted.next().is_some_and(|next| next.value == source.value);
            let register =
                source.register().filter(|register| register.file == File::General && !register.is_constant());
            source.reuse = keeps
                && same
                && register.is_some_and(|register| !code.steps[at - 1].writes.meets(&register.each().collect()));
        }
    }
}

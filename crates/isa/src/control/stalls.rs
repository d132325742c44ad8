//! Stall counts, yields, dual issue and reuse flags.

use warpscope_gpu::Capability;
use warpscope_model::Pipe;

use super::code::{Code, Step};
use super::{Control, Hazards, Unit};
use crate::{Class, File, Instruction, Opcode, Operand};

const MAX_STALL: u32 = Control::MAX_STALL as u32;
/// A scoreboard rises a cycle after its instruction issues, so it cannot be awaited sooner than this.
const SCOREBOARD_RISE: u32 = 2;
/// As in nvcc's listings: a branch's own count, the time from a barrier to the next access or branch, and the time
/// that arithmetic is given to finish before paths join.
const BRANCH_STALL: u8 = 5;
const AFTER_BARRIER: u32 = 6;
const BEFORE_JOIN: u32 = 7;
/// nvcc yields wherever a stall is this long, and at a shorter one if it has not for so many cycles.
const YIELDING_STALL: u8 = 3;
const PATIENCE: u32 = 12;

pub fn set(code: &Code, hazards: &Hazards, controls: &mut [Control]) {
    // A special register is read into a uniform one by way of the constant unit.
    let unit = |step: &Step| hazards.unit(if step.opcode == Opcode::S2UR { Class::Constant } else { step.class });
    let units = &code.steps.iter().map(unit).collect::<Vec<_>>();
    let needed = |controls: &[Control], at: usize, settled: usize| {
        let shortfall =
            |&consumer: &usize| Search { code, hazards, units, controls, consumer, settled }.shortfall(at, 0);
        code.steps[at].successors.iter().map(shortfall).max().unwrap_or(0).min(MAX_STALL) as u8
    };
    for (at, step) in code.steps.iter().enumerate() {
        let follows_pair = at > 0 && controls[at - 1].stall == 0;
        let pairs = code.steps.get(at + 1).is_some_and(|next| {
            // What comes back through a queue comes long after the first has read its sources.
            let at_risk = if hazards.timing(next.class).fixed { step.reads | step.writes } else { step.writes };
            let apart = !next.writes.meets(&at_risk) && !code.is_label(at + 1);
            !follows_pair && apart && controls[at + 1].wait_mask == 0 && hazards.pairs(step.class, next.class)
        });
        let least = if step.class == Class::Branch { BRANCH_STALL } else { u8::from(!pairs) };
        controls[at].stall = needed(controls, at, at).max(least);
    }
    // What comes round a loop is known only now.
    let mut reach = 0;
    for at in 0..code.steps.len() {
        if code.is_label(at) {
            reach = 2 * MAX_STALL;
        }
        if reach > 0 {
            reach -= 1;
            controls[at].stall = controls[at].stall.max(needed(controls, at, usize::MAX));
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

/// A walk back from an instruction, through those whose stall counts are `settled`: the ones before that index.
struct Search<'a> {
    code: &'a Code,
    hazards: &'a Hazards<'a>,
    units: &'a [Option<Unit>],
    controls: &'a [Control],
    consumer: usize,
    settled: usize,
}

impl Search<'_> {
    /// How long the instruction just before the consumer must stall for the sake of `at`, which issued `elapsed`
    /// cycles before that one, and of all before it.
    fn shortfall(&self, at: usize, elapsed: u32) -> u32 {
        let &Self { code, hazards, units, controls, consumer, settled } = self;
        let (first, second) = (&code.steps.as_slice()[at], &code.steps.as_slice()[consumer]);
        let is_awaited = |set: Option<u8>| set.is_some_and(|index| controls[consumer].wait_mask >> index & 1 == 1);
        let awaited = is_awaited(controls[at].write_scoreboard) || is_awaited(controls[at].read_scoreboard);
        let mut distance = distance(hazards, [first, second], units[at].zip(units[consumer])).max(if awaited {
            SCOREBOARD_RISE
        } else {
            0
        });
        if at + 1 == consumer
            && code.is_label(consumer)
            && hazards.timing(first.class).fixed
            && !first.writes.is_empty()
        {
            distance = distance.max(BEFORE_JOIN);
        }
        let earlier = first.predecessors.iter().filter(|&&before| before < settled).filter_map(|&before| {
            let elapsed = elapsed + u32::from(controls[before].stall);
            (elapsed < MAX_STALL).then(|| self.shortfall(before, elapsed))
        });
        earlier.fold(distance.saturating_sub(elapsed), u32::max)
    }
}

/// The least number of cycles between the issues of two instructions.
fn distance(hazards: &Hazards, [first, second]: [&Step; 2], units: Option<(Unit, Unit)>) -> u32 {
    let busy = match units {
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

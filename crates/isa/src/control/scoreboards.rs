//! Gives scoreboards to the instructions of variable latency, and makes their dependents wait.

use super::code::{Code, Registers, Step};
use super::{Control, Hazards};
use crate::{Class, Opcode};

/// How far to look for the instruction that will wait.
const HORIZON: usize = 256;
/// Loads from global memory leave the first scoreboards to quicker things.
const QUICK_SCOREBOARDS: usize = 2;

/// The registers that may not be touched, and those that may not be written, until a scoreboard is free.
#[derive(Clone, Copy, Default, PartialEq)]
struct Held {
    results: Registers,
    sources: Registers,
}

type Pending = [Held; Control::SCOREBOARDS];

/// Where a scoreboard will next be awaited, and whether that takes a trip to memory.
#[derive(Clone, Copy, Default)]
struct Booking {
    until: usize,
    slow: bool,
}

pub fn set(code: &Code, hazards: &Hazards, controls: &mut [Control]) {
    // The stack pointer is loaded once and, as a rule, never looked at.
    let others = code.steps.iter().skip(1).fold(Registers::default(), |all, step| all | step.reads | step.writes);
    let is_touched_again =
        |at: usize, step: &Step| step.writes.meets(&others) || (at == 0 && !step.predecessors.is_empty());
    let mut bookings = [Booking::default(); Control::SCOREBOARDS];
    for (at, step) in code.steps.iter().enumerate().filter(|(_, step)| !hazards.timing(step.class).fixed) {
        if is_touched_again(at, step) {
            let ahead = &code.steps[at + 1..code.steps.len().min(at + HORIZON)];
            let user = ahead.iter().position(|next| step.writes.meets(&(next.reads | next.writes)));
            let booking = Booking { until: at + 1 + user.unwrap_or(ahead.len()), slow: step.class == Class::Global };
            controls[at].write_scoreboard = Some(book(&mut bookings, at, booking, None));
        }
        if let Some(until) = sources_at_risk(code, at) {
            let taken = controls[at].write_scoreboard;
            controls[at].read_scoreboard = Some(book(&mut bookings, at, Booking { until, slow: false }, taken));
        }
    }
    set_waits(code, controls);
}

/// One that is awaited at the same place, else a free one, else the one whose sharing delays least.
fn book(bookings: &mut [Booking], at: usize, new: Booking, taken: Option<u8>) -> u8 {
    let harm = |&index: &usize| match bookings[index] {
        _ if taken == Some(index as u8) => (6, 0),
        old if old.until == new.until => (0, 0),
        _ if new.slow && index < QUICK_SCOREBOARDS => (5, 0),
        old if old.until <= at => (1, index),
        old if old.slow != new.slow => (4, usize::MAX - old.until),
        old if old.until > new.until => (2, old.until),
        old => (3, usize::MAX - old.until),
    };
    let index = (0..bookings.len()).min_by_key(harm).unwrap_or_default();
    let old = Some(bookings[index]).filter(|old| old.until > at).unwrap_or(new);
    bookings[index] = Booking { until: old.until.min(new.until), slow: old.slow | new.slow };
    index as u8
}

/// Where the sources of a queued instruction may be overwritten before it is known to have read them.
/// A queue reads in order, so the result of a later instruction in the same one is proof enough.
fn sources_at_risk(code: &Code, at: usize) -> Option<usize> {
    let Step { class, late_reads: mut sources, writes: mut proofs, .. } = code.steps[at];
    sources = sources.without(&proofs);
    for (position, next) in code.steps.iter().enumerate().skip(at + 1) {
        if sources.is_empty() || next.reads.meets(&proofs) || next.successors.is_empty() {
            return None;
        }
        if next.class == class {
            (sources, proofs) = (sources.without(&next.writes), proofs | next.writes);
        }
        if next.writes.meets(&sources) || next.successors != [position + 1] || position > at + HORIZON {
            return Some(position);
        }
    }
    None
}

fn set_waits(code: &Code, controls: &mut [Control]) {
    let mut at_labels: Vec<Option<Box<Pending>>> = vec![None; code.steps.len()];
    let mut changed = true;
    while std::mem::take(&mut changed) {
        let mut pending = Pending::default();
        for (at, (step, control)) in code.steps.iter().zip(controls.iter_mut()).enumerate() {
            if let Some(arriving) = &at_labels[at] {
                merge(&mut pending, arriving);
            }
            pass(&mut pending, step, control);
            for &target in step.successors.iter().filter(|&&target| target != at + 1) {
                changed |= merge(at_labels[target].get_or_insert_default(), &pending) && target <= at;
            }
            if !step.successors.contains(&(at + 1)) {
                pending = Pending::default();
            }
        }
    }
}

/// Returns whether that added anything.
fn merge(into: &mut Pending, from: &Pending) -> bool {
    let before = *into;
    for (held, more) in into.iter_mut().zip(from) {
        held.results |= more.results;
        held.sources |= more.sources;
    }
    *into != before
}

fn pass(pending: &mut Pending, step: &Step, control: &mut Control) {
    let (touched, calls) = (step.reads | step.writes, matches!(step.opcode, Opcode::CALL | Opcode::CAL | Opcode::RET));
    control.wait_mask = 0;
    for (index, held) in pending.iter_mut().enumerate() {
        if held.results.meets(&touched) || held.sources.meets(&step.writes) || (calls && *held != Held::default()) {
            control.wait_mask |= 1 << index;
            *held = Held::default();
        }
    }
    if let Some(index) = control.write_scoreboard {
        pending[usize::from(index)].results |= step.writes;
    }
    if let Some(index) = control.read_scoreboard {
        pending[usize::from(index)].sources |= step.late_reads;
    }
}

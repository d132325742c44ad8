//! An instruction with its operands resolved to rows, so that executing it decodes nothing.

use arrayvec::ArrayVec;
use warpscope_isa::{Part, Special};

use super::control::Flow;
use super::lanes::{Each, Flag, LANES, Lanes, Row, RowId, all_or_none, from_fn};
use super::memory::Transfer;

/// What an instruction that touches only registers does.
pub type Compute = fn(&Operation, &mut Lanes);

#[derive(Clone, Debug)]
pub enum Action {
    Compute(Compute),
    Special { register: Special, wide: bool },
    Memory(Transfer),
    Flow(Flow),
}

#[derive(Clone, Debug)]
pub struct Operation {
    pub action: Action,
    pub guard: Flag,
    /// Whether its results are uniform, and so written whichever lanes are active.
    pub uniform: bool,
    pub result: RowId,
    pub result_flags: [u8; 2],
    pub sources: [RowId; 4],
    /// Which sources are the same in every lane.
    pub same_in_all_lanes: [bool; 4],
    pub flags: [Flag; 3],
    /// What the modifiers say, in a form that the action chooses.
    pub mode: [u32; 2],
    pub adjustments: Box<[Adjustment]>,
}

/// A change to a source on its way to the operation: `(part(from) & and ^ xor) + add`.
#[derive(Clone, Copy, Debug)]
pub struct Adjustment {
    pub from: RowId,
    pub to: RowId,
    pub part: Option<Part>,
    pub and: u32,
    pub xor: u32,
    pub add: u32,
}

pub type Adjustments = ArrayVec<Adjustment, 8>;

impl Adjustment {
    #[inline(always)]
    fn change(&self, row: &Row) -> Row {
        let (shift, keep, repeat) = match self.part {
            None | Some(Part::CC) => return row.each(|word| self.change_word(word)),
            Some(Part::H0_H0) => (0, 0xffff, 0x1_0001),
            Some(Part::H1_H1) => (16, 0xffff, 0x1_0001),
            Some(Part::H0) => (0, 0xffff, 1),
            Some(Part::H1) => (16, 0xffff, 1),
            Some(Part::B0) => (0, 0xff, 1),
            Some(Part::B1) => (8, 0xff, 1),
            Some(Part::B2) => (16, 0xff, 1),
            Some(Part::B3) => (24, 0xff, 1),
        };
        row.each(|word| self.change_word((word >> shift & keep) * repeat))
    }

    #[inline(always)]
    fn change_word(&self, word: u32) -> u32 {
        (word & self.and ^ self.xor).wrapping_add(self.add)
    }
}

impl Operation {
    /// `compute` is its own action's.
    #[inline(always)]
    pub fn apply(&self, compute: Compute, lanes: &mut Lanes, active: u32) {
        if active != 0 {
            (lanes.active, lanes.mask) = (active, active | all_or_none(self.uniform));
            if !self.adjustments.is_empty() {
                self.adjust(lanes);
            }
            compute(self, lanes);
        }
    }

    #[inline(never)]
    fn adjust(&self, lanes: &mut Lanes) {
        for adjustment in &self.adjustments {
            *lanes.row_mut(adjustment.to) = adjustment.change(lanes.row(adjustment.from));
        }
    }

    #[inline(always)]
    pub fn source<'a>(&self, lanes: &'a Lanes, position: usize) -> &'a Row {
        lanes.row(self.sources[position])
    }

    /// Sets the result to `apply` of the first `N` sources, lane by lane.
    #[inline(always)]
    pub fn map<const N: usize>(&self, lanes: &mut Lanes, apply: impl Fn([u32; N]) -> u32) {
        let rows: [&Row; N] = from_fn(|position| self.source(lanes, position));
        let mut values = [0; LANES];
        for (lane, value) in values.iter_mut().enumerate() {
            *value = apply(from_fn(|position| rows[position][lane]));
        }
        lanes.write(self.result, values);
    }

    /// Sets the two predicates of a comparison: `outcome` and its opposite, each combined with the first source predicate.
    #[inline(always)]
    pub fn set_predicates(&self, lanes: &mut Lanes, outcome: u32) {
        let (first, second) = (self.combine(lanes, outcome), self.combine(lanes, !outcome));
        lanes.write_flag(self.result_flags[0], first);
        if self.result_flags[1] != Flag::SINK {
            lanes.write_flag(self.result_flags[1], second);
        }
    }

    /// `mode[1]` is the truth table of `.AND`, `.OR` or `.XOR`.
    #[inline(always)]
    pub fn combine(&self, lanes: &Lanes, bits: u32) -> u32 {
        let other = lanes.flag(self.flags[0]);
        match self.mode[1] {
            0xc0 => bits & other,
            0xfc => bits | other,
            _ => bits ^ other,
        }
    }
}

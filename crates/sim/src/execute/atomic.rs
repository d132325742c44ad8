//! What an atomic does to one value.

use warpscope_isa::{Instruction, Modifier};

use super::float::{canonical, canonical_double, flushed};
use super::halves::{narrow, widen};

#[derive(Clone, Copy, Debug)]
pub struct Atomic {
    operation: Modifier,
    kind: Modifier,
    wide: bool,
    /// Flipping these bits makes its comparisons unsigned.
    flip: u64,
}

impl Atomic {
    pub fn of(instruction: &Instruction) -> Option<Self> {
        use Modifier::*;
        let operation =
            instruction.modifiers.one_of(&[ADD, MIN, MAX, INC, DEC, AND, OR, XOR, EXCH, CAS, CAST, POPC])?;
        let kind = instruction.modifiers.types().next().unwrap_or(U32);
        let wide = kind.bytes() == Some(8);
        Some(Self { operation, kind, wide, flip: u64::from(kind.is_signed()) << if wide { 63 } else { 31 } })
    }

    pub fn is_float(self) -> bool {
        self.kind.is_float() || self.kind == Modifier::F16x2
    }

    /// What is stored, and what is returned.
    #[inline(always)]
    pub fn apply(self, old: u64, operands: [u64; 2]) -> (u64, u64) {
        use Modifier::*;
        let Self { wide, flip, .. } = self;
        let [value, swap] = operands.map(|operand| if wide { operand } else { operand as u32 as u64 });
        let float = |bits: u64| f32::from_bits(flushed(bits as u32));
        let half_sum =
            |at: u32| narrow(f64::from(widen(old as u32 >> at)) + f64::from(widen(value as u32 >> at))) << at;
        let stored = match (self.operation, self.kind) {
            (ADD, F32) => flushed(canonical(float(old) + float(value))).into(),
            (ADD, F64) => canonical_double(f64::from_bits(old) + f64::from_bits(value)),
            (ADD, F16x2) => (half_sum(0) | half_sum(16)).into(),
            (ADD, _) => old.wrapping_add(value),
            (POPC, _) => old + 1,
            (MIN, _) => (old ^ flip).min(value ^ flip) ^ flip,
            (MAX, _) => (old ^ flip).max(value ^ flip) ^ flip,
            (INC, _) if old >= value => 0,
            (INC, _) => old + 1,
            (DEC, _) if old == 0 || old > value => value,
            (DEC, _) => old - 1,
            (AND, _) => old & value,
            (OR, _) => old | value,
            (XOR, _) => old ^ value,
            (CAS | CAST, _) if old == value => swap,
            (CAS | CAST, _) => old,
            _ => value,
        };
        // `.CAST` tells whether it stored, in place of what it found.
        (stored, if self.operation == CAST { (old == value).into() } else { old })
    }
}

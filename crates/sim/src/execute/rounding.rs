//! Floating-point results rounded once, in any of the four directions, with the same bits on every host.

use warpscope_isa::{Instruction, Modifier};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Nearest,
    Down,
    Up,
    TowardZero,
}

impl Rounding {
    pub fn of(instruction: &Instruction) -> Self {
        use Modifier::*;
        match instruction.modifiers.one_of(&[RM, FLOOR, RP, CEIL, RZ, TRUNC]) {
            Some(RM | FLOOR) => Self::Down,
            Some(RP | CEIL) => Self::Up,
            Some(_) => Self::TowardZero,
            None => Self::Nearest,
        }
    }

    /// From the two low bits of a mode.
    pub fn from_mode(mode: u32) -> Self {
        [Self::Nearest, Self::Down, Self::Up, Self::TowardZero][mode as usize & 3]
    }

    pub fn to_whole(self, value: f64) -> f64 {
        match self {
            Self::Nearest => value.round_ties_even(),
            Self::Down => value.floor(),
            Self::Up => value.ceil(),
            Self::TowardZero => value.trunc(),
        }
    }

    /// Which way to step from the nearest value, given by how much the exact one exceeds it: -1, 0 or 1.
    fn step(self, nearest: f64, excess: f64) -> i8 {
        let down = self == Self::Down || (self == Self::TowardZero && nearest > 0.0);
        let up = self == Self::Up || (self == Self::TowardZero && nearest < 0.0);
        i8::from(up && excess > 0.0) - i8::from(down && excess < 0.0)
    }

    pub fn to_double(self, nearest: f64, excess: f64) -> f64 {
        match self.step(nearest, excess) {
            1 => nearest.next_up(),
            -1 => nearest.next_down(),
            _ => nearest,
        }
    }

    /// Without branches, so that it runs as SIMD: the bits of a float count up with its size.
    #[inline(always)]
    pub fn to_float(self, value: f64) -> f32 {
        let nearest = value as f32;
        let (size, wanted, negative) = (f64::from(nearest).abs(), value.abs(), value < 0.0);
        let away = ((self == Self::Up) & !negative) | ((self == Self::Down) & negative);
        let toward = (self != Self::Nearest) & !away;
        f32::from_bits(nearest.to_bits() + u32::from(away & (size < wanted)) - u32::from(toward & (size > wanted)))
    }
}

/// The sum, and by how much the exact sum exceeds it.
#[inline(always)]
pub fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let from_b = sum - a;
    (sum, (a - (sum - from_b)) + (b - from_b))
}

/// Marks an inexact value by making it odd, so that rounding it to a narrower type is as good as rounding once.
#[inline(always)]
pub fn sticky((nearest, excess): (f64, f64)) -> f64 {
    let inexact = u64::from(excess.abs() > 0.0);
    let overshot = (nearest.to_bits() ^ excess.to_bits()) >> 63 & inexact;
    f64::from_bits(nearest.to_bits().wrapping_sub(overshot) | inexact)
}

/// `a * b + c`, ready to be rounded to a float or a half.
#[inline(always)]
pub fn fused(a: f32, b: f32, c: f32) -> f64 {
    sticky(two_sum(f64::from(a) * f64::from(b), c.into()))
}

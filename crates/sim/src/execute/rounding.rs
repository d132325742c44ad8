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

/// `a * b + c` of doubles, rounded once, by Boldo and Melquiond's method. It runs as SIMD where the host has no such
/// instruction, but is right only if [`is_moderate`].
#[inline(always)]
pub fn fused_moderate(a: f64, b: f64, c: f64) -> f64 {
    let halves = |value: f64| {
        let scaled = value * f64::from((1 << 27) + 1);
        let high = scaled - (scaled - value);
        (high, value - high)
    };
    let (product, (a_high, a_low), (b_high, b_low)) = (a * b, halves(a), halves(b));
    let lost = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    let (sum, rest) = two_sum(c, product);
    sum + sticky(two_sum(rest, lost))
}

/// Whether no step of [`fused_moderate`] overflows or underflows.
#[inline(always)]
pub fn is_moderate(a: f64, b: f64, c: f64) -> bool {
    ((a * b).abs() > 1e-250) & (a.abs() + b.abs() + c.abs() < 1e150)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::scramble;

    #[test]
    fn a_fused_double_is_rounded_once() {
        // Few set bits make ties, and a sum near the product's opposite makes cancellation.
        let number = |seed: u64| {
            let [bits, shape] = [2 * seed, 2 * seed + 1].map(scramble);
            let kept = [bits, bits & bits >> 7 & bits >> 19, bits << 26, bits >> 50][(shape >> 62) as usize];
            let reach = [2, 60, 500, 1023][(shape >> 60 & 3) as usize];
            f64::from_bits(shape >> 59 << 63 | (1023 - reach + (shape >> 20) % (2 * reach)) << 52 | kept << 12 >> 12)
        };
        let triples = (0..300_000).map(|seed| [0, 1, 2].map(|at| number(3 * seed + at)));
        let triples = triples.flat_map(|[a, b, c]| [[a, b, c], [a, b, -a * b], [a, b, a * b * c]]);
        let checked = triples.filter(|&[a, b, c]| is_moderate(a, b, c)).inspect(|&[a, b, c]| {
            assert_eq!(fused_moderate(a, b, c).to_bits(), libm::fma(a, b, c).to_bits(), "{a:e} * {b:e} + {c:e}");
        });
        assert!(checked.count() > 500_000);
    }
}

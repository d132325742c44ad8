//! The addresses of one warp's memory access, in the form that both values and timing work on.

use arrayvec::ArrayVec;
pub use warpscope_model::{Direction, Space};
use wide::{i8x16, i32x4};

use super::lanes::{Each, LANES, Row, each_bit, from_fn, join, mask_of_signs, narrowed, vector};

/// Neighbouring lanes whose addresses are consecutive, or all the same. Most accesses are one or two such runs.
#[derive(Clone, Copy, Debug)]
pub struct LaneRun {
    pub address: u64,
    pub first: u8,
    pub lanes: u8,
    pub broadcast: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Access {
    pub space: Space,
    pub direction: Direction,
    /// For each lane.
    pub bytes: u32,
    /// Whether it is an atomic on floating point.
    pub float: bool,
    /// The lanes that take part.
    mask: u32,
    pub runs: ArrayVec<LaneRun, LANES>,
}

impl LaneRun {
    pub fn range(&self) -> std::ops::Range<usize> {
        usize::from(self.first)..usize::from(self.first + self.lanes)
    }

    /// The bytes that it spans, given those of one lane.
    pub fn bytes(&self, each: u32) -> u32 {
        if self.broadcast { each } else { each * u32::from(self.lanes) }
    }

    /// The part of it that is in these lanes.
    #[inline(always)]
    pub fn within(&self, lanes: std::ops::Range<usize>, each: u32) -> Option<Self> {
        let (first, end) = (self.range().start.max(lanes.start), self.range().end.min(lanes.end));
        (first < end).then(|| Self {
            address: self.address_of(first, each),
            first: first as u8,
            lanes: (end - first) as u8,
            ..*self
        })
    }

    pub fn address_of(&self, lane: usize, each: u32) -> u64 {
        let position = if self.broadcast { 0 } else { lane as u64 - u64::from(self.first) };
        self.address + position * u64::from(each)
    }
}

#[inline(always)]
fn is_uniform(row: &Row) -> bool {
    let first = i32x4::splat(row[0] as i32);
    (0..LANES / 4).fold(i32x4::splat(-1), |same, at| same & vector(row, at).simd_eq(first)).all()
}

/// How far each lane's word is beyond that of the lane before, as far as a byte can tell.
#[inline(always)]
fn differences(row: &Row) -> [i8x16; 2] {
    let before =
        |at: usize| if at == 0 { [row[0], row[0], row[1], row[2]] } else { from_fn(|lane| row[4 * at - 1 + lane]) };
    narrowed(|at| vector(row, at) - bytemuck::cast::<_, i32x4>(before(at)))
}

#[inline(always)]
fn lanes_that_step(differences: [i8x16; 2], by: u32) -> u32 {
    mask_of_signs(differences.each(|steps| steps.simd_eq(i8x16::splat(by as i8))))
}

impl Access {
    /// Splits the addresses `(high, low) + offset` of the lanes in `mask` into runs.
    #[inline(always)]
    pub fn find_runs(&mut self, low: &Row, high: Option<&Row>, offset: u64, mask: u32) {
        let (steps, bytes) = (differences(low), self.bytes);
        let mut follows = mask & mask << 1;
        if let Some(high) = high.filter(|high| !is_uniform(high)) {
            follows &= lanes_that_step(differences(high), 0);
        }
        let [consecutive, repeated] = [bytes, 0].each(|by| follows & lanes_that_step(steps, by));
        self.mask = mask;
        self.runs.clear();
        let address = |lane: usize| match high {
            Some(high) => join(low[lane % LANES], high[lane % LANES]).wrapping_add(offset),
            None => low[lane % LANES].wrapping_add(offset as u32).into(),
        };
        if consecutive | repeated == 0 {
            let alone = |lane| LaneRun { address: address(lane), first: lane as u8, lanes: 1, broadcast: false };
            return self.runs.extend(each_bit(mask).map(alone));
        }
        let mut rest = mask;
        while rest != 0 {
            let first = rest.trailing_zeros();
            let [stepping, staying] = [consecutive, repeated].each(|lanes| (lanes >> first >> 1).trailing_ones());
            let lanes = 1 + stepping.max(staying);
            let address = address(first as usize);
            self.runs.push(LaneRun { address, first: first as u8, lanes: lanes as u8, broadcast: staying > 0 });
            rest &= u32::MAX.unbounded_shl(first + lanes);
        }
    }

    /// Each lane that takes part, with its address.
    pub fn addresses(&self) -> impl Iterator<Item = (usize, u64)> {
        self.runs.iter().flat_map(|run| run.range().map(|lane| (lane, run.address_of(lane, self.bytes))))
    }

    pub fn lanes(&self) -> u32 {
        self.mask.count_ones()
    }
}

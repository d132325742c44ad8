//! Registers as rows of 32 lanes. They run as SIMD.

use std::num::NonZero;

use bytemuck::Pod;
use wide::{i8x16, i16x8, i32x4};

pub const LANES: usize = 32;
pub const ALL_LANES: u32 = u32::MAX;

/// One register in every lane. Uniform registers, immediates and constants are rows too, so each operation exists once.
pub type Row = [u32; LANES];

/// A row where it is kept: on two lines of the host's cache, and aligned for SIMD.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Stored(pub Row);

const LANE_BITS: Row = {
    let mut bits = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// Where a row is: among the warp's own, or in the pool that all warps share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowId(u32);

impl RowId {
    const POOLED: u32 = 1 << 31;
    /// Four rows of zeros, for the widest operand.
    pub const ZERO: Self = Self::pooled(0);
    /// Four rows that take what is written to `RZ`.
    pub const SINK: Self = Self::pooled(4);
    /// Pairs of rows for sources that are negated or otherwise changed on their way.
    pub const SCRATCH: Self = Self::pooled(8);
    pub const RESERVED: usize = 16;

    pub const fn own(index: u32) -> Self {
        Self(index)
    }

    pub const fn pooled(index: u32) -> Self {
        Self(index | Self::POOLED)
    }

    pub fn plus(self, rows: u32) -> Self {
        Self(self.0 + rows)
    }
}

/// A predicate as a source: one bit for each lane.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    pub index: u8,
    pub inverted: bool,
}

impl Flag {
    pub const UNIFORM_BASE: u8 = 8;
    pub const ALWAYS: u8 = 7;
    /// The carry flag of the generations before Volta.
    pub const CARRY: u8 = 15;
    pub const SINK: u8 = 16;
    /// No instruction names it: the lanes that have begun a division by zero.
    pub const ZERO_DIVISOR: u8 = 17;
    pub const COUNT: usize = 18;
    pub const TRUE: Self = Self { index: Self::ALWAYS, inverted: false };
    pub const FALSE: Self = Self { index: Self::ALWAYS, inverted: true };

    #[inline(always)]
    pub fn read(self, predicates: &[u32; Self::COUNT]) -> u32 {
        predicates[usize::from(self.index)] ^ all_or_none(self.inverted)
    }
}

/// A warp's registers during one instruction. Writes reach only the lanes in `mask`.
pub struct Lanes<'a> {
    pub own: &'a mut [Stored],
    pub pool: &'a mut [Stored],
    pub predicates: &'a mut [u32; Flag::COUNT],
    pub mask: u32,
    /// The lanes that take part. It differs from `mask` where the result is uniform.
    pub active: u32,
}

impl Lanes<'_> {
    #[inline(always)]
    pub fn row(&self, id: RowId) -> &Row {
        if id.0 < RowId::POOLED { &self.own[id.0 as usize].0 } else { &self.pool[(id.0 - RowId::POOLED) as usize].0 }
    }

    #[inline(always)]
    pub fn row_mut(&mut self, id: RowId) -> &mut Row {
        if id.0 < RowId::POOLED {
            &mut self.own[id.0 as usize].0
        } else {
            &mut self.pool[(id.0 - RowId::POOLED) as usize].0
        }
    }

    /// The rows of an operand of `count` words.
    #[inline(always)]
    pub fn rows_mut(&mut self, id: RowId, count: usize) -> &mut [Stored] {
        let rows = if id.0 < RowId::POOLED { &mut *self.own } else { &mut *self.pool };
        &mut rows[(id.0 % RowId::POOLED) as usize..][..count]
    }

    #[inline(always)]
    pub fn wide(&self, id: RowId) -> [u64; LANES] {
        let (low, high) = (self.row(id), self.row(id.plus(1)));
        from_fn(|lane| join(low[lane], high[lane]))
    }

    #[inline(always)]
    pub fn flag(&self, flag: Flag) -> u32 {
        flag.read(self.predicates)
    }

    #[inline(always)]
    pub fn write(&mut self, id: RowId, values: Row) {
        let mask = self.mask;
        let row = self.row_mut(id);
        *row = if mask == ALL_LANES { values } else { select(mask, &values, row) };
    }

    #[inline(always)]
    pub fn write_wide(&mut self, id: RowId, values: [u64; LANES]) {
        self.write(id, from_fn(|lane| values[lane] as u32));
        self.write(id.plus(1), from_fn(|lane| (values[lane] >> 32) as u32));
    }

    #[inline(always)]
    pub fn write_flag(&mut self, index: u8, bits: u32) {
        let predicate = &mut self.predicates[usize::from(index)];
        *predicate = bits & self.mask | *predicate & !self.mask;
    }
}

/// As `std::array::from_fn`, which is not always inlined and then not vectorized either.
#[inline(always)]
pub fn from_fn<T: Copy, const N: usize>(element: impl Fn(usize) -> T) -> [T; N] {
    let mut elements = [element(0); N];
    // Lanes go as whole vectors, but a few rows are too costly to do the first one twice.
    for (index, slot) in elements.iter_mut().enumerate().skip(usize::from(N < LANES / 4)) {
        *slot = element(index);
    }
    elements
}

/// An array's `map`, by way of [`from_fn`].
pub trait Each<T, const N: usize> {
    fn each<U: Copy>(&self, change: impl Fn(T) -> U) -> [U; N];
}

impl<T: Copy, const N: usize> Each<T, N> for [T; N] {
    #[inline(always)]
    fn each<U: Copy>(&self, change: impl Fn(T) -> U) -> [U; N] {
        from_fn(|index| change(self[index]))
    }
}

#[inline(always)]
pub fn all_or_none(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

#[inline(always)]
pub fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
pub fn has_lane(mask: u32, lane: usize) -> bool {
    mask & LANE_BITS[lane] != 0
}

/// A row as SIMD vectors, for the loops that the compiler does not reliably vectorize by itself.
#[inline(always)]
pub fn vectors<T: Pod>(row: &[T; LANES]) -> [i32x4; LANES / 4] {
    bytemuck::cast(*row)
}

/// The four lanes at one position.
#[inline(always)]
pub fn vector(row: &Row, at: usize) -> i32x4 {
    bytemuck::cast(row.as_chunks::<4>().0[at])
}

#[inline(always)]
pub fn select(mask: u32, chosen: &Row, other: &Row) -> Row {
    let (mask, bits, chosen, other) = (i32x4::splat(mask as i32), vectors(&LANE_BITS), vectors(chosen), vectors(other));
    let selected: [i32x4; LANES / 4] =
        from_fn(|at| other[at] ^ (chosen[at] ^ other[at]) & (mask & bits[at]).simd_eq(bits[at]));
    bytemuck::cast(selected)
}

/// The vector at each position, with every lane clamped to a byte.
#[inline(always)]
pub fn narrowed(vector: impl Fn(usize) -> i32x4) -> [i8x16; 2] {
    let halves = |at: usize| i16x8::from_i32x8_saturate(bytemuck::cast([vector(at), vector(at + 1)]));
    let bytes = |at: usize| i8x16::from_i16x16_saturate(bytemuck::cast([halves(at), halves(at + 2)]));
    [bytes(0), bytes(4)]
}

/// The lanes whose byte is negative.
#[inline(always)]
pub fn mask_of_signs([low, high]: [i8x16; 2]) -> u32 {
    low.to_bitmask() | high.to_bitmask() << 16
}

/// The lanes in which `test` of the vector at each position gives all ones.
#[inline(always)]
pub fn mask_where(test: impl Fn(usize) -> i32x4) -> u32 {
    mask_of_signs(narrowed(test))
}

/// The lanes for which `test` holds.
#[inline(always)]
pub fn mask_of(test: impl Fn(usize) -> bool) -> u32 {
    let holds = vectors(&from_fn(|lane| all_or_none(test(lane))));
    mask_where(|at| holds[at])
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn each_bit(bits: impl Into<u64>) -> impl Iterator<Item = usize> + Clone {
    let mut bits = bits.into();
    std::iter::from_fn(move || {
        let position = NonZero::new(bits)?.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(position)
    })
}

//! A sectored cache of 128-byte lines. It holds no data, only when the data is there.

use wide::u32x8;

use super::{Cycle, scramble};

pub const LINE_BYTES: u64 = 128;
pub const SECTOR_BYTES: u64 = 32;
const WAYS: usize = 8;

#[inline(always)]
pub fn sector_count(sectors: u8) -> u64 {
    u64::from((sectors & 15).count_ones())
}

/// The sectors of one line that an access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The address over [`LINE_BYTES`].
    pub line: u64,
    pub sectors: u8,
    /// Those of which it covers every byte.
    pub whole: u8,
    pub bytes: u8,
}

impl Piece {
    /// The packets that carry a store of it to L2: one for each sector, and one more if it has gaps or is a single sector.
    #[inline(always)]
    pub fn store_packets(self) -> u64 {
        sector_count(self.sectors) + u64::from(self.whole != self.sectors || self.sectors.is_power_of_two())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    /// When the sectors that were asked for last arrive.
    pub arrival: Cycle,
    pub valid: u8,
    /// Those that may still be on their way.
    pub pending: u8,
    pub dirty: u8,
    /// Those that the far half of a split L2 has a copy of.
    pub copied: u8,
    /// In L1: the slot that last stored to it.
    pub writer: u8,
    /// In L1: the sectors that stores have touched, whole or not.
    pub stored: u8,
    /// In L2: the bytes written to it, and the sectors that DRAM has been asked to complete.
    pub bytes_written: u8,
    pub completing: u8,
}

impl Line {
    /// When these sectors, which are valid, are there.
    #[inline(always)]
    pub fn ready_at(&self, sectors: u8) -> Cycle {
        if self.pending & sectors == 0 { 0 } else { self.arrival }
    }

    #[inline(always)]
    pub fn expect(&mut self, sectors: u8, now: Cycle, arrival: Cycle) {
        self.pending = sectors | if self.arrival > now { self.pending } else { 0 };
        self.arrival = self.arrival.max(arrival);
        self.valid |= sectors;
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Set {
    tags: [u32; WAYS],
    /// The ways from the most to the least recently used, four bits each, stored relative to the order 0, 1, 2, ….
    order: u32,
    lines: [Line; WAYS],
}

impl Set {
    #[inline(always)]
    fn way(&self, tag: u32) -> Option<usize> {
        let matches = u32x8::from_array(self.tags).simd_eq(u32x8::splat(tag)).to_bitmask();
        Some(matches.trailing_zeros() as usize).filter(|&way| way < WAYS)
    }
}

const FIRST_ORDER: u32 = 0x7654_3210;

#[derive(Clone, Debug)]
pub struct Cache {
    /// Where each set is among those that have been used, so that a small launch pays little. The first stays empty.
    places: Vec<u32>,
    sets: Vec<Set>,
}

impl Cache {
    pub fn new(bytes: u64) -> Self {
        // With a prime number of sets, every stride spreads over all of them, as the hardware's hash has it.
        let is_prime = |count: &usize| (2..=count.isqrt()).all(|factor| !count.is_multiple_of(factor));
        let sets = (1..=(bytes / LINE_BYTES) as usize / WAYS).rev().find(is_prime).unwrap_or(1);
        Self { places: vec![0; sets], sets: vec![Set::default()] }
    }

    pub fn bytes(&self) -> u64 {
        (size_of_val(self.sets.as_slice()) + size_of_val(self.places.as_slice())) as u64
    }

    /// The set of a line, and its tag, which is never 0.
    #[inline(always)]
    fn place(&self, line: u64) -> (usize, u32) {
        let near = (line as u32).wrapping_add((scramble(line >> 32) >> 32) as u32) & u32::MAX >> 1;
        ((near % self.places.len() as u32) as usize, near + 1)
    }

    /// Reads a line's set for nothing, so that the host fetches several from its own memory at once.
    #[inline(always)]
    pub fn prefetch(&self, line: u64) {
        let set = &self.sets[self.places[self.place(line).0] as usize];
        std::hint::black_box(u64::from(set.order) ^ set.lines[WAYS / 2].arrival ^ set.lines[WAYS - 1].arrival);
    }

    /// What it has of a line, without counting as a use.
    #[inline(always)]
    pub fn peek(&self, line: u64) -> Line {
        let (index, tag) = self.place(line);
        let set = &self.sets[self.places[index] as usize];
        set.way(tag).map_or(Line::default(), |way| set.lines[way])
    }

    /// The entry of a line; an absent one takes the place of the least recently used, with no valid sectors.
    #[inline(always)]
    pub fn entry(&mut self, line: u64) -> &mut Line {
        let (index, tag) = self.place(line);
        if self.places[index] == 0 {
            self.places[index] = self.sets.len() as u32;
            self.sets.push(Set::default());
        }
        let set = &mut self.sets[self.places[index] as usize];
        let order = set.order ^ FIRST_ORDER;
        let way = set.way(tag).unwrap_or_else(|| {
            let oldest = (order >> 28) as usize % WAYS;
            (set.tags[oldest], set.lines[oldest]) = (tag, Line::default());
            oldest
        });
        // The lowest nibble that equals the way is the lowest that becomes zero.
        let apart = order ^ (way as u32 * 0x1111_1111);
        let rank = (apart.wrapping_sub(0x1111_1111) & !apart & 0x8888_8888).trailing_zeros() & !3;
        let newer = order & !(u32::MAX << rank);
        set.order = (order & u32::MAX << rank << 4 | newer << 4 | way as u32) ^ FIRST_ORDER;
        &mut set.lines[way]
    }

    /// Keeps the contents for another launch, whose clock starts over.
    pub fn settle(&mut self) {
        self.sets.iter_mut().flat_map(|set| &mut set.lines).for_each(|line| (line.arrival, line.pending) = (0, 0));
    }
}

//! Collects the lines and sectors of an access, each once.

use arrayvec::ArrayVec;

use super::cache::{LINE_BYTES, Piece, SECTOR_BYTES, sector_count};
use crate::execute::{Access, LANES, Space};

#[derive(Clone, Debug, Default)]
pub struct Coalescer {
    /// A run of 16-byte lanes touches at most 5 lines, and local memory one for each word of each lane.
    pub pieces: ArrayVec<Piece, { 4 * LANES }>,
    /// The highest line so far, and a bit for the hash of each. They show most new lines to be new, without a search.
    highest: u64,
    hashes: [u64; 4],
}

impl Coalescer {
    #[inline(always)]
    pub fn global(&mut self, access: &Access) {
        self.clear();
        for run in &access.runs {
            self.add_bytes(run.address, run.bytes(access.bytes).into());
        }
    }

    /// Local memory keeps the same word of all 32 lanes in one line. `base` is the warp's own first line.
    #[inline(never)]
    pub fn local(&mut self, access: &Access, base: u64) {
        self.clear();
        for run in &access.runs {
            let step = if run.broadcast { run.lanes.into() } else { 1 };
            for (lane, word) in
                run.range().step_by(step).flat_map(|lane| (0..access.bytes.div_ceil(4)).map(move |word| (lane, word)))
            {
                let line = base + run.address_of(lane, access.bytes) / 4 + u64::from(word);
                self.add_bytes(line * LINE_BYTES + 4 * lane as u64, 4 * step as u64);
            }
        }
    }

    /// The tags of L1 are in four banks, chosen by the parities of these bits of a line. Each looks up one in a cycle.
    #[inline(always)]
    pub fn with_tag_passes(&self, passes: u32) -> u32 {
        if self.pieces.len() as u32 <= passes {
            return passes;
        }
        const PARITY_BITS: [u32; 2] = [0b10101_10101_10101_10101, 0b11010_11010_11010_11010];
        let mut lines = [0; 4];
        for piece in &self.pieces {
            let [low, high] = PARITY_BITS.map(|bits| (piece.line as u32 & bits).count_ones() as usize % 2);
            lines[2 * high + low] += 1;
        }
        lines.into_iter().fold(passes, u32::max)
    }

    /// The sectors of the access that it has collected, and the fewest that could hold its bytes.
    #[inline(always)]
    pub fn sectors(&self, access: &Access) -> (u32, u32) {
        let sectors = self.pieces.iter().map(|piece| sector_count(piece.sectors) as u32).sum();
        let bytes: u32 = if access.space == Space::Local {
            access.lanes() * access.bytes
        } else {
            access.runs.iter().map(|run| run.bytes(access.bytes)).sum()
        };
        (sectors, bytes.div_ceil(SECTOR_BYTES as u32).min(sectors))
    }

    #[inline(always)]
    fn clear(&mut self) {
        self.pieces.clear();
        (self.highest, self.hashes) = (0, [0; _]);
    }

    #[inline(always)]
    fn add_bytes(&mut self, address: u64, bytes: u64) {
        let (mut line, mut start) = (address / LINE_BYTES, address % LINE_BYTES);
        let between = |first: u64, end: u64| (1u8 << end).saturating_sub(1 << first);
        let mut rest = start + bytes;
        loop {
            let end = rest.min(LINE_BYTES);
            let sectors = between(start / SECTOR_BYTES, end.div_ceil(SECTOR_BYTES));
            let whole = between(start.div_ceil(SECTOR_BYTES), end / SECTOR_BYTES);
            self.add(Piece { line, sectors, whole, bytes: (end - start) as u8 });
            if rest <= LINE_BYTES {
                return;
            }
            (line, start, rest) = (line + 1, 0, rest - LINE_BYTES);
        }
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece) {
        let hash = (piece.line as u32).wrapping_mul(0x9e37_79b9) as usize >> 24;
        let (hashes, bit) = (&mut self.hashes[hash / 64], 1 << (hash % 64));
        if piece.line <= self.highest
            && *hashes & bit != 0
            && let Some(known) = self.pieces.iter_mut().rfind(|known| known.line == piece.line)
        {
            (known.sectors, known.whole) = (known.sectors | piece.sectors, known.whole | piece.whole);
            known.bytes = known.bytes.saturating_add(piece.bytes);
        } else {
            (*hashes, self.highest) = (*hashes | bit, self.highest.max(piece.line));
            self.pieces.push(piece);
        }
    }
}

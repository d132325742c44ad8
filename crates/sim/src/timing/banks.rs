//! What the addresses of an access cost: passes through the 32 banks of L1, and sectors.

use arrayvec::ArrayVec;

use super::cache::{LINE_BYTES, Piece, SECTOR_BYTES};
use crate::execute::{Access, Direction, LANES, Space};

const BANKS: usize = 32;
/// Shared memory gives a lane at most this many bytes in a pass.
const RETURN_BYTES: u32 = 8;

/// A run of 16-byte lanes touches at most 5 lines, and local memory one for each word of each lane.
pub type Pieces = ArrayVec<Piece, { 4 * LANES }>;

/// The sectors or passes that an access takes, and the fewest that could have done.
pub fn transactions(access: &Access) -> (u32, u32) {
    let mut coalescer = Coalescer::default();
    match access.space {
        Space::Shared => return shared_passes(access),
        Space::Constant => return (different_addresses(access) as u32, 1),
        Space::Global => coalescer.global(access),
        Space::Local => coalescer.local(access, 0),
    }
    coalescer.sectors(access)
}

#[inline(always)]
pub fn shared_passes(access: &Access) -> (u32, u32) {
    let (passes, ideal) = match access.direction {
        Direction::Atomic => (most_lanes_on_a_bank(access), 1),
        _ => bank_passes(access),
    };
    let least = access.bytes / RETURN_BYTES;
    (passes.max(least), ideal.max(least))
}

/// The passes that the banks need, and the fewest that could deliver as many words. Wide accesses go half or a quarter
/// of a warp at a time; twice that many lanes if they come in pairs that read the same.
#[inline(always)]
pub fn bank_passes(access: &Access) -> (u32, u32) {
    if let [run] = access.runs.as_slice() {
        let passes = (run.address as u32 % 4 + run.bytes(access.bytes)).div_ceil(4 * BANKS as u32);
        return (passes, passes);
    }
    let lanes =
        if access.bytes > 4 { (4 * LANES / access.bytes as usize) << u8::from(is_in_pairs(access)) } else { LANES };
    let of_group = |first: usize| {
        let runs = access.runs.iter().filter_map(move |run| run.within(first..first + lanes, access.bytes));
        word_passes(runs.map(|run| (run.address / 4, (run.address as u32 % 4 + run.bytes(access.bytes)).div_ceil(4))))
    };
    (0..LANES).step_by(lanes).map(of_group).fold((0, 0), |sum, group| (sum.0 + group.0, sum.1 + group.1))
}

/// Whether each lane has the address of its neighbour, or each that of the lane two further on.
fn is_in_pairs(access: &Access) -> bool {
    if access.runs.iter().all(|run| run.broadcast && (run.first | run.lanes) & 1 == 0) {
        return true;
    }
    let mut addresses = [None; LANES];
    access.addresses().for_each(|(lane, address)| addresses[lane] = Some(address));
    let agrees = |lane: usize, apart: usize| {
        addresses[lane].zip(addresses[lane ^ apart]).is_none_or(|(one, other)| one == other)
    };
    [1, 2].into_iter().any(|apart| (0..LANES).all(|lane| agrees(lane, apart)))
}

/// The most different words that one bank has to deliver. `words` are the first of each run, and how many it spans.
#[inline(always)]
fn word_passes(words: impl Iterator<Item = (u64, u32)> + Clone) -> (u32, u32) {
    let (mut taken, mut clash, mut total) = (0u32, false, 0);
    let mut previous = None;
    for (word, count) in words.clone() {
        if previous.replace((word, count)) != Some((word, count)) {
            let banks = (!u32::MAX.unbounded_shl(count)).rotate_left(word as u32);
            clash |= taken & banks != 0;
            (taken, total) = (taken | banks, total + count);
        }
    }
    if clash { count_conflicts(words) } else { (total.div_ceil(BANKS as u32), total.div_ceil(BANKS as u32)) }
}

fn count_conflicts(words: impl Iterator<Item = (u64, u32)>) -> (u32, u32) {
    // An open-addressed set of the words seen, by their low bits; no access has more than 160 words.
    let (mut seen, mut filled) = ([0u32; 256], [0u8; BANKS]);
    let mut different = 0u32;
    for word in words.flat_map(|(first, count)| (0..count).map(move |offset| (first as u32).wrapping_add(offset))) {
        let key = word << 1 | 1;
        let mut place = (word.wrapping_mul(0x9e37_79b9) >> 24) as u8;
        while seen[usize::from(place)] != 0 && seen[usize::from(place)] != key {
            place = place.wrapping_add(1);
        }
        if std::mem::replace(&mut seen[usize::from(place)], key) == 0 {
            filled[word as usize % BANKS] += 1;
            different += 1;
        }
    }
    (filled.into_iter().max().unwrap_or(0).into(), different.div_ceil(BANKS as u32))
}

pub fn different_addresses(access: &Access) -> u64 {
    if access.runs.len() == 1 && access.runs[0].broadcast {
        return 1;
    }
    let mut addresses: ArrayVec<u64, LANES> = access.addresses().map(|(_, address)| address).collect();
    addresses.sort_unstable();
    addresses.chunk_by(u64::eq).count() as u64
}

/// The most lanes that name one bank. Atomics cannot share a word as loads can, so each needs a pass.
fn most_lanes_on_a_bank(access: &Access) -> u32 {
    let mut lanes = [0; BANKS];
    access.addresses().for_each(|(_, address)| lanes[(address / 4) as usize % BANKS] += 1);
    lanes.into_iter().max().unwrap_or(0)
}

/// Collects the lines of an access, each once.
#[derive(Clone, Debug, Default)]
pub struct Coalescer {
    pub pieces: Pieces,
    /// The lowest and highest line so far: a line outside them is new, without a search.
    bounds: (u64, u64),
}

impl Coalescer {
    #[inline(always)]
    pub fn global(&mut self, access: &Access) {
        self.clear();
        access.runs.iter().for_each(|run| self.add_bytes(run.address, run.bytes(access.bytes).into()));
    }

    /// Local memory keeps the same word of all 32 lanes in one line. `base` is the warp's own first line.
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
    pub fn tag_passes(&self) -> u32 {
        const PARITY_BITS: [u32; 2] = [0b10101_10101_10101_10101, 0b11010_11010_11010_11010];
        let mut lines = [0; 4];
        for piece in &self.pieces {
            let [low, high] = PARITY_BITS.map(|bits| (piece.line as u32 & bits).count_ones() as usize % 2);
            lines[2 * high + low] += 1;
        }
        lines.into_iter().max().unwrap_or(0)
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
        self.bounds = (u64::MAX, 0);
    }

    #[inline(always)]
    fn add_bytes(&mut self, address: u64, bytes: u64) {
        let (mut line, start) = (address / LINE_BYTES, address % LINE_BYTES);
        let between = |first: u64, end: u64| !(u32::MAX << end) & u32::MAX << first;
        let mut sectors = between(start / SECTOR_BYTES, (start + bytes).div_ceil(SECTOR_BYTES));
        let mut whole = between(start.div_ceil(SECTOR_BYTES), (start + bytes) / SECTOR_BYTES);
        let mut rest = bytes;
        while sectors != 0 {
            let here = rest.min(LINE_BYTES - (address + bytes - rest) % LINE_BYTES);
            rest -= here;
            self.add(Piece { line, sectors: sectors as u8 & 15, whole: whole as u8 & 15, bytes: here as u8 });
            (line, sectors, whole) = (line + 1, sectors >> 4, whole >> 4);
        }
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece) {
        let (lowest, highest) = self.bounds;
        self.bounds = (lowest.min(piece.line), highest.max(piece.line));
        let may_be_known = (lowest..=highest).contains(&piece.line);
        match may_be_known.then(|| self.pieces.iter_mut().rfind(|known| known.line == piece.line)).flatten() {
            Some(known) => {
                (known.sectors, known.whole) = (known.sectors | piece.sectors, known.whole | piece.whole);
                known.bytes = known.bytes.saturating_add(piece.bytes);
            }
            None => self.pieces.push(piece),
        }
    }
}

#[inline(always)]
pub fn sector_count(sectors: u8) -> u64 {
    0x4332_3221_3221_2110u64 >> (4 * (sectors & 15)) & 15
}

/// The work that an atomic gives the slice of L2 that holds one line.
#[derive(Clone, Copy, Debug)]
pub struct Updates {
    /// A pass updates the different words of one sector.
    pub passes: u32,
    /// The most lanes on one word.
    pub depth: u32,
    pub float: bool,
}

pub fn updates(access: &Access, piece: Piece) -> Updates {
    let mut lanes = [0u8; BANKS];
    let on_line = access.addresses().filter(|(_, address)| address / LINE_BYTES == piece.line);
    on_line.for_each(|(_, address)| lanes[(address / 4) as usize % BANKS] += 1);
    let most = |lanes: &[u8]| u32::from(lanes.iter().copied().max().unwrap_or(0));
    Updates { passes: lanes.chunks(8).map(most).sum(), depth: most(&lanes), float: access.float }
}

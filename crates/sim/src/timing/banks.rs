//! What the addresses of an access cost in passes through the 32 banks of L1.

use arrayvec::ArrayVec;

use super::cache::{LINE_BYTES, Piece};
use super::coalescer::Coalescer;
use crate::execute::{Access, Direction, LANES, LaneRun, Space};

const BANKS: usize = 32;
/// Shared memory gives a lane at most this many bytes in a pass.
const RETURN_BYTES: u32 = 8;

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
    passes_of_several(access)
}

fn passes_of_several(access: &Access) -> (u32, u32) {
    let words = |run: LaneRun| (run.address / 4, (run.address as u32 % 4 + run.bytes(access.bytes)).div_ceil(4));
    if access.bytes <= 4 {
        return word_passes(access.runs.iter().copied().map(words));
    }
    let lanes = (4 * LANES / access.bytes as usize) << u8::from(is_in_pairs(access));
    let of_group = |first: usize| {
        word_passes(access.runs.iter().filter_map(move |run| run.within(first..first + lanes, access.bytes)).map(words))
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
    let (mut taken, mut clashes, mut total) = (0u32, 0, 0);
    let (mut previous, mut ascends) = ((0, 0), true);
    for (word, count) in words.clone() {
        if previous != (word, count) {
            let banks = (((1u64 << count.min(32)) - 1) as u32).rotate_left(word as u32);
            ascends &= word >= previous.0 + u64::from(previous.1);
            (clashes, taken, total, previous) = (clashes | taken & banks, taken | banks, total + count, (word, count));
        }
    }
    let most = match (clashes, ascends) {
        (0, _) => total.div_ceil(BANKS as u32),
        // Words that only go up can repeat only the one before.
        (_, true) => {
            let mut next = 0;
            let is_new = |word: u64| {
                let is_new = word >= next;
                next = next.max(word + 1);
                is_new
            };
            fill_banks(words, is_new).0
        }
        _ => return count_conflicts(words),
    };
    (most, total.div_ceil(BANKS as u32))
}

#[inline(never)]
fn count_conflicts(words: impl Iterator<Item = (u64, u32)>) -> (u32, u32) {
    // An open-addressed set of the words seen, by their low bits; no access has more than 160 words.
    let mut seen = [0u32; 256];
    fill_banks(words, |word| {
        let key = (word as u32) << 1 | 1;
        let mut place = ((word as u32).wrapping_mul(0x9e37_79b9) >> 24) as u8;
        while seen[usize::from(place)] != 0 && seen[usize::from(place)] != key {
            place = place.wrapping_add(1);
        }
        std::mem::replace(&mut seen[usize::from(place)], key) == 0
    })
}

/// The most new words on one bank, and the fewest that an even spread would give.
#[inline(always)]
fn fill_banks(words: impl Iterator<Item = (u64, u32)>, mut is_new: impl FnMut(u64) -> bool) -> (u32, u32) {
    let (mut filled, mut different) = ([0u8; BANKS], 0u32);
    for (first, count) in words {
        for word in first..first + u64::from(count) {
            let new = is_new(word);
            filled[word as usize % BANKS] += u8::from(new);
            different += u32::from(new);
        }
    }
    (filled.into_iter().fold(0, u8::max).into(), different.div_ceil(BANKS as u32))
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

//! The global memory that a block touches.

use rustc_hash::FxHashMap;

use crate::execute::{Access, Direction, Space, each_bit, locate};

/// Footprints are kept in units of this many bytes.
pub const UNIT_BYTES: u64 = 64;
const GROUP_UNITS: u64 = u64::BITS as u64;

/// A footprint in the making: for each [`Direction`] and each group of units, a bit for each unit.
#[derive(Clone, Debug, Default)]
pub struct Tracks([FxHashMap<u64, u64>; 3]);

/// For each [`Direction`], the units in order.
#[derive(Clone, Debug, Default)]
pub struct Footprint([Vec<u64>; 3]);

impl Tracks {
    pub fn add(&mut self, access: &Access) {
        for run in access.runs.iter().filter(|_| access.space == Space::Global) {
            let last = run.address + u64::from(run.bytes(access.bytes)) - 1;
            for unit in run.address / UNIT_BYTES..last / UNIT_BYTES + 1 {
                *self.0[access.direction as usize].entry(unit / GROUP_UNITS).or_default() |= 1 << (unit % GROUP_UNITS);
            }
        }
    }

    pub fn finish(self) -> Footprint {
        Footprint(self.0.map(|groups| {
            let mut numbers: Vec<u64> = groups.keys().copied().collect();
            numbers.sort_unstable();
            let units = |number: u64| each_bit(groups[&number]).map(move |unit| number * GROUP_UNITS + unit as u64);
            numbers.into_iter().flat_map(units).collect()
        }))
    }
}

impl Footprint {
    pub fn of(&self, buffer: usize, direction: Direction) -> &[u64] {
        let units = &self.0[direction as usize];
        let before = |end: usize| units.partition_point(|unit| locate(unit * UNIT_BYTES).0 < end);
        &units[before(buffer)..before(buffer + 1)]
    }

    /// The units that it reads and does not store to itself.
    pub fn inputs(&self) -> Vec<u64> {
        let [loads, stores, _] = &self.0;
        let mut stores = stores.iter().peekable();
        let is_input = |&unit: &u64| {
            while stores.next_if(|&&stored| stored < unit).is_some() {}
            stores.peek() != Some(&&unit)
        };
        loads.iter().copied().filter(is_input).collect()
    }

    /// Whether it changes any of these units, which are in order.
    pub fn changes_any(&self, units: &[u64]) -> bool {
        let [_, stores, updates] = &self.0;
        [stores, updates].into_iter().any(|changed| intersect(changed, units))
    }
}

/// Each side skips ahead to the other's next unit, so different buffers cost next to nothing.
fn intersect<'a>(mut one: &'a [u64], mut other: &'a [u64]) -> bool {
    while let Some(&next) = one.first() {
        (one, other) = (&other[other.partition_point(|&unit| unit < next)..], one);
        if one.first() == Some(&next) {
            return true;
        }
    }
    false
}

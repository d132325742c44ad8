//! Makes one register of the two in a copy, wherever neither is written while the other is live.

use smallvec::SmallVec;

use super::live::{Range, Ranges, ranges};
use super::machine::{FIRST_VIRTUAL, Machine};
use crate::ir::{blanks, sort_by_rank};

/// A position at which a word is written, and the word that it is copied from there, if any.
type Write = (u32, Option<u32>);

struct Classes {
    /// The word that each has been merged into, or itself.
    merged: Vec<u32>,
    ranges: Vec<Ranges>,
    writes: Vec<SmallVec<[Write; 1]>>,
}

pub fn coalesce(machine: &mut Machine) {
    let words = machine.groups.len();
    let mut classes = Classes { merged: (0..words as u32).collect(), ranges: ranges(machine), writes: blanks(words) };
    let (mut copies, mut position) = (Vec::new(), 1);
    for &block in &machine.order {
        for item in &machine.blocks[block].items {
            let copied = item.copied().filter(|&(to, from)| to.min(from) >= FIRST_VIRTUAL);
            item.writes().for_each(|word| classes.writes[word as usize].push((position, copied.map(|(_, from)| from))));
            copies.extend(copied.map(|copy| (machine.blocks[block].depth, copy)));
            position += 2;
        }
        position += 2;
    }
    sort_by_rank(&mut copies, |&(depth, _)| (!depth).into());
    for (_, (to, from)) in copies {
        let mut ends = [from, to].map(|word| classes.find(word)).map(|word| (word, machine.groups[word as usize]));
        if ends[0].1.width < ends[1].1.width {
            ends.reverse();
        }
        let [(kept, wide), (other, narrow)] = ends;
        // The narrower group moves into the wider as a whole, and must be aligned there.
        let Some(shift) = (kept - wide.index).checked_sub(other - narrow.index) else { continue };
        let pairs = (0..narrow.width.into()).map(|offset| (wide.index + shift + offset, narrow.index + offset));
        let fits = wide != narrow && wide.file == narrow.file && shift % u32::from(narrow.width) == 0;
        if fits && pairs.clone().all(|(a, b)| !classes.interfere(a, b)) {
            pairs.for_each(|(a, b)| classes.merge(a, b));
        }
    }
    machine.rename(|word| classes.find(word));
    for block in machine.blocks.iter_mut() {
        block.items.retain(|item| item.copied().is_none_or(|(to, from)| to != from));
    }
}

impl Classes {
    fn find(&mut self, mut word: u32) -> u32 {
        while self.merged[word as usize] != word {
            let above = self.merged[self.merged[word as usize] as usize];
            self.merged[word as usize] = above;
            word = above;
        }
        word
    }

    fn interfere(&mut self, a: u32, b: u32) -> bool {
        let [small, large] =
            if self.ranges[a as usize].len() < self.ranges[b as usize].len() { [a, b] } else { [b, a] };
        let is_live = |at: u32| {
            let ranges = &self.ranges[large as usize];
            ranges.get(ranges.partition_point(|range| range.end <= at)).is_some_and(|range| range.start <= at)
        };
        let within = |range: &Range| {
            let writes = &self.writes[large as usize];
            let end = range.end;
            writes[writes.partition_point(|&(at, _)| at < range.start)..].iter().take_while(move |&&(at, _)| at < end)
        };
        let mut clashes: SmallVec<[_; 8]> = self.writes[small as usize]
            .iter()
            .filter(|&&(at, _)| is_live(at))
            .map(|&(_, from)| (from, large))
            .collect();
        clashes.extend(self.ranges[small as usize].iter().flat_map(within).map(|&(_, from)| (from, small)));
        // A copy of the other word leaves both with the same value.
        clashes.into_iter().any(|(from, other)| from.is_none_or(|from| self.find(from) != other))
    }

    fn merge(&mut self, kept: u32, other: u32) {
        let (kept, other) = (kept as usize, other as usize);
        self.merged[other] = kept as u32;
        if self.ranges[kept].len() < self.ranges[other].len() {
            self.ranges.swap(kept, other);
            self.writes.swap(kept, other);
        }
        for write in std::mem::take(&mut self.writes[other]) {
            let at = self.writes[kept].partition_point(|&earlier| earlier < write);
            self.writes[kept].insert(at, write);
        }
        for new in std::mem::take(&mut self.ranges[other]) {
            let ranges = &mut self.ranges[kept];
            let overlapping = ranges.partition_point(|range| range.end <= new.start)
                ..ranges.partition_point(|range| range.start < new.end);
            let at = overlapping.start;
            let joined = ranges
                .drain(overlapping)
                .fold(new, |a, b| Range { start: a.start.min(b.start), end: a.end.max(b.end) });
            ranges.insert(at, joined);
        }
    }
}

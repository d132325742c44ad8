//! Where each word holds a value that will be read.

use smallvec::SmallVec;
use warpscope_isa::Register;

use super::machine::{Effect, FIRST_VIRTUAL, Machine};
use crate::ir::{Block, Lists, Table, blanks};

/// The words that are live at the start and at the end of each block, in rising order.
pub struct Liveness {
    pub entering: Table<Block, Vec<u32>>,
    pub leaving: Table<Block, Vec<u32>>,
}

/// From a write, at an odd position, up to just after a read, at an even one. The nth item is at 2n and 2n + 1.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub start: u32,
    pub end: u32,
}

/// In rising order, and apart.
pub type Ranges = SmallVec<[Range; 2]>;

impl Liveness {
    /// Walks back from each read to the writes, so the cost is that of the answer.
    pub fn new(machine: &Machine) -> Self {
        let mut predecessors = Lists::new(machine.blocks.len());
        let (mut exposed, mut written) = (Lists::new(machine.groups.len()), Lists::new(machine.groups.len()));
        for &id in &machine.order {
            let block = &machine.blocks[id];
            block.ending.successors().iter().for_each(|&successor| predecessors.push(successor.0, id));
            let mut read = |word: u32, written: &Lists<Block>| {
                if written.last(word) != Some(id) {
                    exposed.push(word, id);
                }
            };
            for item in &block.items {
                item.reads().for_each(|word| read(word, &written));
                item.writes().for_each(|word| written.push(word, id));
            }
            block.ending.word().into_iter().for_each(|word| read(word, &written));
        }
        let mut live = Self { entering: machine.blocks.blank(), leaving: machine.blocks.blank() };
        let (mut writer, mut pending) = (machine.blocks.with(u32::MAX), Vec::new());
        for word in (0..machine.groups.len() as u32).filter(|&word| exposed.last(word).is_some()) {
            written.iter(word).for_each(|block| writer[block] = word);
            exposed.iter(word).for_each(|block| pending.push(block));
            let add = |words: &mut Vec<u32>| (words.last() != Some(&word)).then(|| words.push(word)).is_some();
            while let Some(block) = pending.pop() {
                if !add(&mut live.entering[block]) {
                    continue;
                }
                for from in predecessors.iter(block.0) {
                    if add(&mut live.leaving[from]) && writer[from] != word {
                        pending.push(from);
                    }
                }
            }
        }
        live
    }
}

/// The ranges of each word. A block's ending counts as an item.
pub fn ranges(machine: &Machine) -> Vec<Ranges> {
    let live = Liveness::new(machine);
    let mut ranges: Vec<Ranges> = blanks(machine.groups.len());
    let mut position = 0;
    for &id in &machine.order {
        for &word in &live.entering[id] {
            if ranges[word as usize].last().is_none_or(|last| last.end != position) {
                ranges[word as usize].push(Range { start: position, end: position });
            }
        }
        let reach = |ranges: &mut [Ranges], word: u32, end| {
            ranges[word as usize].last_mut().into_iter().for_each(|last| last.end = end)
        };
        for item in &machine.blocks[id].items {
            item.reads().for_each(|word| reach(&mut ranges, word, position + 1));
            item.writes().for_each(|word| ranges[word as usize].push(Range { start: position + 1, end: position + 2 }));
            position += 2;
        }
        machine.blocks[id].ending.word().into_iter().for_each(|word| reach(&mut ranges, word, position + 1));
        position += 2;
        live.leaving[id].iter().for_each(|&word| reach(&mut ranges, word, position));
    }
    ranges
}

/// Removes the instructions that were folded into all their users.
pub fn remove_dead(machine: &mut Machine) {
    let mut readers = vec![0u32; machine.groups.len()];
    for block in machine.blocks.iter() {
        let reads = block.items.iter().flat_map(|item| item.instruction.reads().map(|register| register.index));
        reads.chain(block.ending.word()).for_each(|word| readers[word as usize] += 1);
    }
    let carry = Register::CARRY.index;
    for &block in machine.order.iter().rev() {
        let (items, mut carried) = (&mut machine.blocks[block].items, false);
        items.reverse();
        items.retain(|item| {
            let is_read =
                |word: u32| if word == carry { carried } else { word < FIRST_VIRTUAL || readers[word as usize] > 0 };
            let needed = !(item.is_pure() || matches!(item.effect, Effect::Load(_))) || item.writes().any(is_read);
            if needed {
                carried =
                    item.reads().any(|word| word == carry) || (carried && item.writes().all(|word| word != carry));
            } else {
                item.instruction.reads().for_each(|register| readers[register.index as usize] -= 1);
            }
            needed
        });
        items.reverse();
    }
}

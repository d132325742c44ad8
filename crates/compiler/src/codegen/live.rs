//! Where each word holds a value that will be read.

use smallvec::SmallVec;
use warpscope_isa::Register;

use super::machine::{Effect, FIRST_VIRTUAL, Machine};
use crate::ir::{Block, Edges, Table, sort_by_rank};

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
        let mut predecessors: Edges = machine.blocks.with(SmallVec::new());
        let (mut exposed, mut written) = (Vec::new(), vec![SmallVec::<[Block; 2]>::new(); machine.groups.len()]);
        for &id in &machine.order {
            let block = &machine.blocks[id];
            block.ending.successors().iter().for_each(|&successor| predecessors[successor].push(id));
            let is_new = |written: &[SmallVec<[Block; 2]>], word: u32| written[word as usize].last() != Some(&id);
            for item in &block.items {
                exposed.extend(item.reads().filter(|&word| is_new(&written, word)).map(|word| (word, id)));
                for word in item.writes() {
                    if is_new(&written, word) {
                        written[word as usize].push(id);
                    }
                }
            }
            exposed.extend(block.ending.word().filter(|&word| is_new(&written, word)).map(|word| (word, id)));
        }
        sort_by_rank(&mut exposed, |&(word, _)| word.into());
        let mut live = Self { entering: machine.blocks.with(Vec::new()), leaving: machine.blocks.with(Vec::new()) };
        let (mut writer, mut pending) = (machine.blocks.with(u32::MAX), Vec::new());
        for reads in exposed.chunk_by(|a, b| a.0 == b.0) {
            let word = reads[0].0;
            written[word as usize].iter().for_each(|&block| writer[block] = word);
            pending.extend(reads.iter().map(|&(_, block)| block));
            let add = |words: &mut Vec<u32>| (words.last() != Some(&word)).then(|| words.push(word)).is_some();
            while let Some(block) = pending.pop() {
                if add(&mut live.entering[block]) {
                    pending.extend(
                        predecessors[block]
                            .iter()
                            .filter(|&&from| add(&mut live.leaving[from]) && writer[from] != word),
                    );
                }
            }
        }
        live
    }
}

/// The ranges of each word. A block's ending counts as an item.
pub fn ranges(machine: &Machine) -> Vec<Ranges> {
    let live = Liveness::new(machine);
    let mut ranges = vec![Ranges::new(); machine.groups.len()];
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

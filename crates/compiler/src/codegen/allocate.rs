//! Gives each group of words real registers: the lowest that are free, but for the sake of banks and of waits.

use warpscope_gpu::Card;
use warpscope_isa::{Class, External, File, Operand, Register};

use super::live::{Range, Ranges, ranges};
use super::machine::{FIRST_VIRTUAL, Machine, STACK_POINTER};
use super::spill::spill;
use crate::ir::{Lists, blanks, sort_by_rank};

/// nvcc starts at UR4.
const FIRST_UNIFORM: u32 = 4;
/// So many registers cost a kernel no occupancy, however few it needs.
const FREE_REGISTERS: u32 = 14;
/// Writing a register within so many positions of a queued instruction's reading it means a wait.
const LATE_READ: u32 = 16;

/// What the code asks of its words.
struct Demands {
    ranges: Vec<Ranges>,
    /// How often each word is named, where a loop counts for many.
    weights: Vec<u64>,
    /// For each word, the other sources of each instruction that reads it, and that instruction's weight.
    fellows: Lists<([u32; 2], u64)>,
    /// By half its position, the class of each instruction.
    classes: Vec<Class>,
    /// For each word, the positions after which it may still be being read. At the end of a loop, its start is one.
    late_reads: Lists<(u32, Class)>,
}

/// Returns whether everything fits, with so many general registers and, if it `spills`, the stack.
pub fn allocate(machine: &mut Machine, general: u32, spills: bool, card: &Card) -> bool {
    let (mut assigned, mut demands) = (Vec::from_iter(0..FIRST_VIRTUAL), Demands::new(machine));
    for file in [File::Uniform, File::Predicate, File::General] {
        let count = if file == File::General { general } else { file.size() };
        let unspilled = machine.groups.len() as u32;
        loop {
            assigned.resize(machine.groups.len(), u32::MAX);
            let mut groups: Vec<_> =
                machine.groups[FIRST_VIRTUAL as usize..].iter().copied().filter(|group| group.file == file).collect();
            groups.dedup();
            groups.retain(|&group| demands.of(group).next().is_some());
            let mut attempt = |groups: &[Register], choosy| {
                Registers::new(file, count, &demands, card).assign(groups, choosy, &mut assigned)
            };
            sort_by_rank(&mut groups, |&group| demands.of(group).map(|range| range.start.into()).min().unwrap_or(0));
            let mut widest_first = groups.clone();
            sort_by_rank(&mut widest_first, |group| (!group.width).into());
            let attempts = [(&groups, true), (&widest_first, true), (&groups, false), (&widest_first, false)];
            if attempts.into_iter().any(|(groups, choosy)| attempt(groups, choosy).is_empty()) {
                break;
            }
            if file == File::General && !spills {
                return false;
            }
            // What was made for a spill goes first, as it cannot be spilled again.
            sort_by_rank(&mut groups, |&group| if group.index < unspilled { !demands.density(group) } else { 0 });
            let left = attempt(&groups, false);
            if left.is_empty() {
                break;
            }
            if file == File::Uniform || left.iter().any(|group| group.index >= unspilled) {
                return false;
            }
            spill(machine, &left);
            demands = Demands::new(machine);
        }
    }
    machine.rename(|word| assigned[word as usize]);
    for block in machine.blocks.iter_mut() {
        block.items.retain(|item| item.copied().is_none_or(|_| item.instruction.writes().ne(item.instruction.reads())));
    }
    true
}

impl Demands {
    fn new(machine: &Machine) -> Self {
        let words = machine.groups.len();
        let mut demands = Self {
            ranges: ranges(machine),
            weights: vec![0; words],
            fellows: Lists::new(words),
            classes: Vec::new(),
            late_reads: Lists::new(words),
        };
        let mut starts = machine.blocks.with(None);
        for (id, block) in machine.order.iter().map(|&id| (id, &machine.blocks[id])) {
            starts[id] = Some(2 * demands.classes.len() as u32);
            let end = 2 * (demands.classes.len() + block.items.len()) as u32;
            let header = block.ending.successors().iter().find_map(|&to| starts[to]);
            let weight = if block.cold { 1 } else { 4 << (3 * block.depth.min(8)) };
            for item in &block.items {
                let (class, position) = (item.instruction.class(), 2 * demands.classes.len() as u32 + 1);
                let queued =
                    matches!(class, Class::Global | Class::Shared | Class::Shuffle | Class::Xu | Class::Constant);
                demands.classes.push(class);
                item.writes().for_each(|word| demands.weights[word as usize] += weight);
                for word in item.reads() {
                    demands.weights[word as usize] += weight;
                    if let Some(start) = header.filter(|_| queued && position + LATE_READ > end) {
                        demands.late_reads.push(word, (start, class));
                    }
                    if queued {
                        demands.late_reads.push(word, (position, class));
                    }
                }
                if !queued {
                    demands.note_fellows(item.instruction.sources(), weight);
                }
            }
            demands.classes.push(Class::Branch);
        }
        demands
    }

    fn note_fellows(&mut self, sources: &[Operand], weight: u64) {
        let word = |source: &Operand| match source.register()? {
            register @ Register { file: File::General, width: 1, index } if !register.is_constant() => Some(index),
            _ => None,
        };
        for own in sources.iter().filter_map(word) {
            let mut others = sources.iter().filter_map(word).filter(|&other| other != own);
            if let Some(first) = others.next() {
                self.fellows.push(own, ([first, others.next().unwrap_or(u32::MAX)], weight));
            }
        }
    }

    fn of(&self, group: Register) -> impl Iterator<Item = &Range> {
        group.each().flat_map(|word| &self.ranges[word.index as usize])
    }

    /// What spilling would cost, for each position that it frees.
    fn density(&self, group: Register) -> u64 {
        let weight: u64 = group.each().map(|word| self.weights[word.index as usize]).sum();
        (weight << 16) / self.of(group).map(|range| u64::from(range.end - range.start)).sum::<u64>().max(1)
    }
}

/// One file, as it fills.
struct Registers<'a> {
    demands: &'a Demands,
    first: u32,
    /// For each register, where it is taken, in order.
    taken: Vec<Vec<Range>>,
    /// For each register, the late reads of its words, in order.
    late_reads: Vec<Vec<(u32, Class)>>,
    /// Choosing among the registers below this one costs nothing.
    enough: u32,
    banks: u32,
}

impl<'a> Registers<'a> {
    fn new(file: File, count: u32, demands: &'a Demands, card: &Card) -> Self {
        let (mut taken, late_reads) = (blanks(count as usize), blanks(count as usize));
        if file != File::General {
            return Self {
                demands,
                first: if file == File::Uniform { FIRST_UNIFORM } else { 0 },
                taken,
                late_reads,
                enough: 0,
                banks: 0,
            };
        }
        for index in (External::FIRST_ARGUMENT as usize..).take(4) {
            taken[index] = demands.ranges[index].to_vec();
        }
        taken[STACK_POINTER.index as usize] = vec![Range { start: 0, end: u32::MAX }];
        Self { demands, first: 0, taken, late_reads, enough: FREE_REGISTERS, banks: card.register_banks() }
    }

    /// Gives the groups for which there was no room. Unless it is `choosy`, it takes the lowest register that is free.
    fn assign(mut self, groups: &[Register], choosy: bool, assigned: &mut [u32]) -> Vec<Register> {
        groups.iter().flat_map(|group| group.each()).for_each(|word| assigned[word.index as usize] = u32::MAX);
        if self.banks > 0 {
            self.enough = self.enough.max(self.peak(groups) + 2);
        }
        let mut left = Vec::new();
        for &group in groups {
            let width = u32::from(group.width);
            let firsts = (self.first..=self.taken.len() as u32 - width).step_by(width as usize);
            let mut best = None;
            for first in firsts {
                if best.is_some_and(|(cost, _)| cost == 0 || !choosy || first + width > self.enough) {
                    break;
                }
                let add = |sum, offset| Some(sum + self.cost(group.index + offset, first + offset, assigned)?);
                if let Some(cost) = (0..width).try_fold(0, add)
                    && best.is_none_or(|(least, _)| cost < least)
                {
                    best = Some((cost, first));
                }
            }
            let Some((_, first)) = best else {
                left.push(group);
                continue;
            };
            for (word, register) in (group.index..).zip(first..first + width) {
                assigned[word as usize] = register;
                for read in self.demands.late_reads.iter(word) {
                    let known = &mut self.late_reads[register as usize];
                    known.insert(known.partition_point(|other| other.0 < read.0), read);
                }
                for &range in &self.demands.ranges[word as usize] {
                    let taken = &mut self.taken[register as usize];
                    taken.insert(taken.partition_point(|other| other.start < range.start), range);
                }
            }
            self.enough = self.enough.max(if self.banks > 0 { first + width } else { 0 });
        }
        left
    }

    /// The most words that are live at once.
    fn peak(&self, groups: &[Register]) -> u32 {
        let mut changes = vec![0i32; 2 * self.demands.classes.len() + 1];
        for range in groups.iter().flat_map(|&group| self.demands.of(group)) {
            changes[range.start as usize] += 1;
            changes[range.end as usize] -= 1;
        }
        changes.into_iter().fold((0, 0), |(live, peak), change| (live + change, peak.max(live + change))).1 as u32
    }

    /// `None` if the register is not free for the word.
    fn cost(&self, word: u32, register: u32, assigned: &[u32]) -> Option<u64> {
        let (taken, demands) = (&self.taken[register as usize], self.demands);
        let (ranges, reads) = (&demands.ranges[word as usize], &self.late_reads[register as usize]);
        let first_after = |position: u32| taken.get(taken.partition_point(|other| other.end <= position));
        if ranges.iter().any(|range| {
            range.start < range.end && first_after(range.start).is_some_and(|other| other.start < range.end)
        }) {
            return None;
        }
        // A write by the same queue needs no wait.
        let waits = |(read, class): (u32, Class), write: u32| {
            (read..read + LATE_READ).contains(&write) && write % 2 == 1 && demands.classes[write as usize / 2] != class
        };
        let follows = |range: &&Range| {
            reads[..reads.partition_point(|read| read.0 <= range.start)]
                .last()
                .is_some_and(|&read| waits(read, range.start))
        };
        let precedes = |&read: &(u32, Class)| first_after(read.0).is_some_and(|other| waits(read, other.start));
        let clashes = ranges.iter().filter(follows).count() + demands.late_reads.iter(word).filter(precedes).count();
        let mut cost = clashes as u64 * demands.weights[word as usize];
        let shares_bank = |other: u32| {
            assigned.get(other as usize).is_some_and(|&at| at != u32::MAX && at % self.banks == register % self.banks)
        };
        for ([first, second], weight) in demands.fellows.iter(word).take_while(|_| self.banks > 0) {
            cost += weight * (u64::from(shares_bank(first)) + u64::from(shares_bank(second))).pow(3);
        }
        Some(cost)
    }
}

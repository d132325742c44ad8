//! Keeps general registers on the stack, and predicates in general registers, between their uses.

use rustc_hash::FxHashMap;
use warpscope_isa::Modifier::{AND, NE};
use warpscope_isa::{Address, File, Opcode, Operand, Register, Value};
use warpscope_model::Span;

use super::machine::{Effect, Ending, Item, Machine, STACK_POINTER, not};
use crate::ir::sort_by_rank;

/// Where each spilled word is kept: at an address, or in a register.
type Homes = FxHashMap<u32, Operand>;

pub fn spill(machine: &mut Machine, groups: &[Register]) {
    let mut homes = Homes::default();
    for word in groups.iter().flat_map(|group| group.each()) {
        let home = if word.file == File::General {
            machine.frame += 4;
            let offset = machine.frame as i32 - 4;
            Value::Address(Address { base: STACK_POINTER, scale: 1, uniform: None, offset, descriptor: None })
        } else {
            Value::Register(machine.new_register(File::General, 1))
        };
        homes.insert(word.index, home.into());
    }
    for position in 0..machine.order.len() {
        let (block, mut items) = (machine.order[position], Vec::new());
        for item in std::mem::take(&mut machine.blocks[block].items) {
            rewrite(machine, &homes, item, &mut items);
        }
        let ending = machine.blocks[block].ending;
        if let (Ending::Branch(condition, targets), Some(&home)) =
            (ending, ending.word().and_then(|word| homes.get(&word)))
        {
            let fetched = machine.new_register(File::Predicate, 1);
            items.push(fetch(fetched, home, machine.blocks[block].span));
            machine.blocks[block].ending =
                Ending::Branch(Operand { value: Value::Register(fetched), ..condition }, targets);
        }
        machine.blocks[block].items = items;
    }
}

fn rewrite(machine: &mut Machine, homes: &Homes, mut item: Item, items: &mut Vec<Item>) {
    let spilled = |words: &mut dyn Iterator<Item = u32>| {
        let mut words: Vec<_> = words.filter(|word| homes.contains_key(word)).collect();
        sort_by_rank(&mut words, |&word| word.into());
        words.dedup();
        words
    };
    let (reads, writes, span) = (spilled(&mut item.reads()), spilled(&mut item.writes()), item.instruction.span);
    let mut stand_ins = FxHashMap::default();
    let mut stand_in = |word: u32| {
        let group = machine.groups[word as usize];
        let new = *stand_ins.entry(group.index).or_insert_with(|| machine.new_register(group.file, group.width));
        Register::new(group.file, new.index + word - group.index)
    };
    items.extend(reads.into_iter().map(|word| fetch(stand_in(word), homes[&word], span)));
    item.visit_registers(&mut |register| {
        if homes.contains_key(&register.index) {
            register.index = stand_in(register.index).index;
        }
    });
    items.push(item);
    items.extend(writes.into_iter().map(|word| put_back(stand_in(word), homes[&word], span)));
}

fn fetch(to: Register, home: Operand, span: Span) -> Item {
    let (always, zero) = (Register::PT.into(), Register::RZ.into());
    match to.file {
        File::General => Item::new(Opcode::LDL, &[], &[to.into(), home], Effect::Wall, span),
        _ => Item::new(Opcode::ISETP, &[NE, AND], &[to.into(), always, home, zero, always], Effect::None, span),
    }
}

fn put_back(from: Register, home: Operand, span: Span) -> Item {
    let one = Value::Integer(1).into();
    match from.file {
        File::General => Item::new(Opcode::STL, &[], &[home, from.into()], Effect::Wall, span),
        _ => Item::new(Opcode::SEL, &[], &[home, Register::RZ.into(), one, not(from.into())], Effect::None, span),
    }
}

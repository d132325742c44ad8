//! Moves locals out of memory, where every access is at a known offset.

use rustc_hash::FxHashMap;
use warpscope_model::Scalar;

use super::ssa;
use crate::ir::*;

/// The accesses of one slot, by offset.
#[derive(Default)]
struct Cells {
    scalars: FxHashMap<u32, Scalar>,
    /// Accesses overlap unevenly, so the slot is kept as words.
    mixed: bool,
    escapes: bool,
    variables: FxHashMap<u32, Variable>,
}

/// Returns whether any slot was promoted. With `copies`, each assignment stays an instruction.
pub fn promote(function: &mut Function, copies: bool) -> bool {
    let mut places = function.values.with(None);
    let mut slots = survey(function, &mut places);
    if !slots.iter().any(|cells| !cells.escapes && !cells.scalars.is_empty()) {
        return false;
    }
    function.rewrite(|b, value| {
        let Inst { op, ref args, .. } = b.function.values[value];
        let (slot, offset) = places.get(*args.first()?).copied().flatten()?;
        let cells = Some(&mut slots[slot]).filter(|cells| !cells.escapes)?;
        let (offset, last) = (offset as u32, args[args.len() - 1]);
        Some(match op {
            Op::Load(access) => cells.read(b, offset, access.scalar),
            Op::Store(access) => {
                let stored = if copies { b.emit(Op::Copy, b.ty(last), &[last]) } else { last };
                cells.write(b, offset, access.scalar, stored);
                last
            }
            _ => return None,
        })
    });
    ssa::construct(function);
    true
}

fn survey(function: &mut Function, places: &mut Table<Value, Option<(Slot, i64)>>) -> Table<Slot, Cells> {
    let mut slots = function.slots.blank::<Cells>();
    for value in function.values.keys() {
        if let Op::Slot(slot) = function.op(value) {
            places[value] = Some((slot, 0));
        }
    }
    let order = &function.prune().order;
    for value in function.insts_of(order) {
        if let Some((base, offset)) = function.with_constant(value, Binary::Add) {
            places[value] = places[base].map(|(slot, start)| (slot, start.wrapping_add(offset)));
        }
    }
    for value in function.insts_of(order).filter(|&value| places[value].is_none()) {
        let inst = &function.values[value];
        for (position, &arg) in inst.args.iter().enumerate() {
            let Some((slot, offset)) = places[arg] else { continue };
            let fits = |bytes: u32| {
                (0..=i64::from(function.slots[slot].bytes) - i64::from(bytes)).contains(&offset)
                    && offset % i64::from(bytes) == 0
            };
            match inst.op {
                Op::Load(access) | Op::Store(access)
                    if position == 0 && !access.volatile && fits(access.scalar.bytes()) =>
                {
                    slots[slot].note(offset as u32, access.scalar);
                }
                _ => slots[slot].escapes = true,
            }
        }
    }
    slots
}

impl Cells {
    fn note(&mut self, offset: u32, scalar: Scalar) {
        if let Some(&known) = self.scalars.get(&offset) {
            self.mixed |= known != scalar && (known.bytes() != scalar.bytes() || scalar.bytes() < 4);
            return;
        }
        // Every scalar is aligned, so only one at a rounder offset can reach this far.
        let reaches = |start: u32| self.scalars.get(&start).is_some_and(|other| start + other.bytes() > offset);
        self.mixed |= [!1, !3, !7].into_iter().any(|mask| reaches(offset & mask))
            || (offset + 1..offset + scalar.bytes()).any(|inside| self.scalars.contains_key(&inside));
        self.scalars.insert(offset, scalar);
    }

    fn variable(&mut self, b: &mut Builder, offset: u32) -> Variable {
        let ty = if self.mixed { Type::I32 } else { Type::of(self.scalars[&offset]) };
        *self.variables.entry(offset).or_insert_with(|| b.function.variables.push(ty))
    }

    fn get(&mut self, b: &mut Builder, offset: u32) -> Value {
        let variable = self.variable(b, offset);
        b.emit(Op::Get(variable), b.function.variables[variable], &[])
    }

    fn set(&mut self, b: &mut Builder, offset: u32, value: Value) {
        let variable = self.variable(b, offset);
        let value = b.bitcast(value, b.function.variables[variable]);
        b.emit(Op::Set(variable), Type::Void, &[value]);
    }

    fn read(&mut self, b: &mut Builder, offset: u32, scalar: Scalar) -> Value {
        let bits = match scalar.bytes() {
            8 if self.mixed => {
                let words = [offset, offset + 4].map(|offset| self.get(b, offset));
                b.emit(Op::Pair, Type::I64, &words)
            }
            1 | 2 if self.mixed => {
                let word = self.get(b, offset & !3);
                let shifted = b.by(Binary::ShrUnsigned, word, (offset % 4 * 8).into());
                let narrow = b.convert(shifted, Scalar::U32, integer(scalar));
                if scalar == Scalar::Bool { b.convert(narrow, Scalar::U8, scalar) } else { narrow }
            }
            _ => self.get(b, offset),
        };
        b.bitcast(bits, Type::of(scalar))
    }

    fn write(&mut self, b: &mut Builder, offset: u32, scalar: Scalar, value: Value) {
        match scalar.bytes() {
            8 if self.mixed => {
                let bits = b.bitcast(value, Type::I64);
                let (low, high) = (b.low(bits), b.high(bits));
                self.set(b, offset, low);
                self.set(b, offset + 4, high);
            }
            bytes @ (1 | 2) if self.mixed => {
                let value = if scalar == Scalar::Bool { b.convert(value, scalar, Scalar::U8) } else { value };
                let take = |byte: u32| {
                    if (offset % 4..offset % 4 + bytes).contains(&byte) { 4 + byte - offset % 4 } else { byte }
                };
                let selectors = b.constant(Type::I32, (0..4).map(|byte| u64::from(take(byte)) << (4 * byte)).sum());
                let word = self.get(b, offset & !3);
                let merged = b.emit(Op::Permute, Type::I32, &[word, value, selectors]);
                self.set(b, offset & !3, merged);
            }
            _ => self.set(b, offset, value),
        }
    }
}

/// The integer that holds the bits of a narrow scalar.
fn integer(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Bool => Scalar::U8,
        Scalar::F16 => Scalar::U16,
        scalar => scalar,
    }
}

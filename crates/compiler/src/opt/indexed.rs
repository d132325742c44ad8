//! Keeps a small local array in registers though it is indexed at run time, by comparing the index with each cell's.

use warpscope_model::Scalar;

use crate::ir::*;

/// As nvcc decides: the most cells, and the most comparisons, where one in a loop counts for many.
const CELLS: u32 = 16;
const COMPARISONS: u32 = 80;
const LOOP_WEIGHT: u32 = 8;
const CELL_BYTES: u32 = 4;

/// Leaves such arrays with accesses at known offsets alone. Returns whether there were any.
pub fn select_cells(function: &mut Function) -> bool {
    let nest = Nest::new(function);
    // For each address in a slot: the slot's address, and whether the offset varies.
    let mut places = function.values.with(None);
    let mut costs = function.values.with(0u32);
    for value in function.values.keys().filter(|&value| matches!(function.op(value), Op::Slot(_))) {
        places[value] = Some((value, false));
    }
    let cells = |function: &Function, slot: Value| match function.op(slot) {
        Op::Slot(slot) => function.slots[slot].bytes / CELL_BYTES,
        _ => 0,
    };
    for &block in &nest.dominators.order {
        for &value in &function.blocks[block].insts {
            if let Some([a, b]) =
                function.binary(value, Binary::Add).filter(|&[a, b]| places[a].is_some() != places[b].is_some())
            {
                places[value] =
                    places[a].or(places[b]).map(|(slot, varies)| (slot, varies || function.bits(b).is_none()));
            }
        }
    }
    for &block in &nest.dominators.order {
        for &value in function.blocks[block].insts.iter().filter(|&&value| places[value].is_none()) {
            let inst = &function.values[value];
            let plain = matches!(inst.op, Op::Load(access) | Op::Store(access) if access.scalar.bytes() == CELL_BYTES && !access.volatile);
            for (position, (slot, varies)) in
                inst.args.iter().enumerate().filter_map(|(position, &arg)| Some((position, places[arg]?)))
            {
                let weight = if nest.depth(block) > 0 { LOOP_WEIGHT } else { 1 };
                let cost =
                    if plain && position == 0 { u32::from(varies) * weight * cells(function, slot) } else { u32::MAX };
                costs[slot] = costs[slot].saturating_add(cost);
            }
        }
    }
    let is_chosen =
        |function: &Function, slot: Value| (1..=COMPARISONS).contains(&costs[slot]) && cells(function, slot) <= CELLS;
    if !places.keys().any(|slot| is_chosen(function, slot)) {
        return false;
    }
    function.rewrite(|b, value| {
        let Inst { op, args, .. } = b.function.values[value].clone();
        let access = op.access()?;
        let (slot, _) =
            places.get(args[0]).copied().flatten().filter(|&(slot, varies)| varies && is_chosen(&b.function, slot))?;
        let offset = offset_in(b, slot, args[0], &places);
        let mut result = None;
        for at in (0..cells(&b.function, slot)).map(|cell| cell * CELL_BYTES) {
            let (address, own) = (b.by(Binary::Add, slot, at.into()), b.constant(Type::I32, at.into()));
            let (chosen, old) = (b.compare(Comparison::EQ, offset, own), b.load(access, address));
            result = Some(match args.get(1) {
                Some(&stored) => {
                    let new = b.select(chosen, stored, old);
                    b.store(access, address, new);
                    new
                }
                None => result.map_or(old, |other| b.select(chosen, old, other)),
            });
        }
        result
    });
    true
}

fn offset_in(b: &mut Builder, slot: Value, mut address: Value, places: &Table<Value, Option<(Value, bool)>>) -> Value {
    let mut offset = b.constant(Type::I32, 0);
    while let Some([x, y]) = b.function.binary(address, Binary::Add).filter(|_| address != slot) {
        let [base, term] = if places.get(x).is_some_and(Option::is_some) { [x, y] } else { [y, x] };
        let (term, scale) = b.function.with_constant(term, Binary::Mul).unwrap_or((term, 1));
        let low = b.convert(term, Scalar::I64, Scalar::I32);
        let scaled = b.by(Binary::Mul, low, scale);
        (offset, address) = (b.binary(Binary::Add, offset, scaled), base);
    }
    offset
}

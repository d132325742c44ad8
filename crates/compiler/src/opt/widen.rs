//! Merges neighbouring loads, or stores, into ones of 8 or 16 bytes.

use rustc_hash::FxHashMap;

use super::{Location, Origins};
use crate::codegen::Storage;
use crate::ir::*;

const WIDEST: u32 = 16;
/// How far apart, in accesses, the members of a vector may be.
const REACH: usize = 256;

/// The members of a vector, by rising address; the first is at its start.
struct Vector {
    members: Vec<(Value, Location)>,
    bytes: u32,
}

pub fn widen(function: &mut Function, module: &Module, storage: &Storage) {
    let origins = Origins::new(function, module);
    let alignments = alignments(function, storage);
    // A vector is loaded at its first member in time, and stored at its last.
    let (mut leaders, mut followers) = (FxHashMap::default(), FxHashMap::default());
    for block in function.blocks.iter() {
        let touches = |&value: &Value| function.op(value).is_fence() || function.op(value).access().is_some();
        let events: Vec<_> =
            block.insts.iter().copied().filter(touches).map(|v| (v, origins.location(function, v))).collect();
        for (leader, vector) in find_vectors(function, &events, &alignments) {
            followers.extend(
                vector.members.iter().map(|&(member, at)| (member, (leader, at.offset - vector.members[0].1.offset))),
            );
            leaders.insert(leader, vector);
        }
    }
    let mut loaded = FxHashMap::default();
    function.rewrite(|b, value| {
        let &(leader, offset) = followers.get(&value)?;
        let is_load = b.function.op(value).is_load();
        if let Some(Vector { members, bytes }) = leaders.get(&value) {
            let (first, (base, _)) = (members[0].1, b.function.offset(b.function.values[value].args[0]));
            let mut args = vec![b.by(Binary::Add, base, first.offset)];
            args.extend(members.iter().filter_map(|&(member, _)| b.function.values[member].args.get(1)));
            let op = if is_load { Op::LoadVector } else { Op::StoreVector }(first.access, *bytes as u8);
            loaded.insert(value, b.emit(op, Type::Void, &args));
        }
        Some(if is_load {
            b.emit(Op::Extract(offset as u8 / 4), b.ty(value), &[loaded[&leader]])
        } else {
            b.constant(Type::I32, 0)
        })
    });
}

fn find_vectors(
    function: &Function,
    events: &[(Value, Option<Location>)],
    alignments: &Table<Value, u32>,
) -> Vec<(Value, Vector)> {
    let mut by_address: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    let candidate = |position: usize| {
        let (value, at) = events[position];
        let plain = matches!(function.op(value), Op::Load(_) | Op::Store(_));
        at.filter(|at| plain && !at.access.volatile && at.bytes >= 4).map(|at| (function.op(value).is_load(), at))
    };
    for (position, (is_load, at)) in (0..events.len()).filter_map(|position| Some((position, candidate(position)?))) {
        by_address.entry((is_load, at.base, at.offset)).or_default().push(position);
    }
    let (mut taken, mut vectors) = (vec![false; events.len()], Vec::new());
    for bytes in [WIDEST, 8] {
        for start in 0..events.len() {
            let Some((is_load, first)) = candidate(start).filter(|_| !taken[start]) else { continue };
            let align = first.access.align.max(1 << (first.offset as u32 | alignments[first.base]).trailing_zeros());
            let widest = if first.access.space == Space::Constant { 8 } else { WIDEST };
            if align < bytes || bytes > widest || first.bytes >= bytes {
                continue;
            }
            let nearest = |offset: u32| {
                let all = by_address.get(&(is_load, first.base, first.offset + i64::from(offset)))?;
                let middle = all.partition_point(|&other| other < start);
                let near = all[middle.saturating_sub(1)..all.len().min(middle + 1)].iter().copied();
                let fits = |&other: &usize| {
                    !taken[other]
                        && other.abs_diff(start) < REACH
                        && events[other]
                            .1
                            .is_some_and(|at| at.bytes == first.bytes && at.access.read_only == first.access.read_only)
                };
                near.filter(fits).min_by_key(|other| other.abs_diff(start))
            };
            let positions: Vec<_> = (0..bytes).step_by(first.bytes as usize).filter_map(nearest).collect();
            // A load may bring one word of four that nobody wants.
            if (positions.len() as u32 + u32::from(is_load && bytes == 4 * first.bytes)) * first.bytes < bytes {
                continue;
            }
            let (low, high) = positions.iter().fold((start, start), |(low, high), &at| (low.min(at), high.max(at)));
            let mut whole = first;
            whole.bytes = bytes;
            let obstructs = |position: usize| match events[position] {
                _ if positions.contains(&position) => false,
                (value, Some(at)) => !(is_load && function.op(value).is_load()) && at.overlaps(&whole),
                (_, None) => !first.access.read_only,
            };
            if !(low..high).any(obstructs) {
                positions.iter().for_each(|&position| taken[position] = true);
                let members =
                    positions.iter().filter_map(|&position| Some((events[position].0, events[position].1?))).collect();
                vectors.push((events[if is_load { low } else { high }].0, Vector { members, bytes }));
            }
        }
    }
    vectors
}

/// A power of two that each value is a multiple of, up to the widest access.
fn alignments(function: &Function, storage: &Storage) -> Table<Value, u32> {
    let lowest_bit = |bits: u64| 1 << (bits | u64::from(WIDEST)).trailing_zeros();
    let mut alignments = function.values.with(WIDEST);
    for value in function.values.keys().filter(|&value| function.op(value).is_leaf()) {
        alignments[value] = match (function.op(value), storage.place(function.op(value))) {
            (Op::Constant(bits), _) => lowest_bit(bits),
            (Op::Window(_), _) => WIDEST,
            (_, Some((Space::Shared | Space::Local, offset))) => lowest_bit(offset.into()),
            _ => 1,
        };
    }
    let (order, mut changed) = (&Dominators::of(function).order, true);
    while std::mem::take(&mut changed) {
        for value in function.insts_of(order) {
            let inst = &function.values[value];
            let args = inst.args.iter().map(|&arg| alignments[arg]);
            let found = match (inst.op, inst.op.binary()) {
                _ if inst.ty.is_float() => 1,
                (Op::Phi, _) | (_, Some(Binary::Add | Binary::Sub)) => args.min().unwrap_or(1),
                (Op::Convert { .. }, _) | (_, Some(Binary::And)) => args.max().unwrap_or(1),
                (_, Some(Binary::Mul)) => args.product::<u32>().min(WIDEST),
                _ => 1,
            };
            changed |= std::mem::replace(&mut alignments[value], found) != found;
        }
    }
    alignments
}

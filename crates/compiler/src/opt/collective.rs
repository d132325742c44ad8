//! Work that the lanes of a warp share.

use warpscope_gpu::Capability;
use warpscope_isa::Special;
use warpscope_model::Scalar;

use crate::ir::Binary::*;
use crate::ir::*;

/// How deep to look for something that differs between lanes.
const DEPTH: u32 = 6;

/// Where all lanes add to one integer, lets one of them add the total, as nvcc does.
pub fn aggregate_atomics(function: &mut Function, capability: Capability) {
    let uses = function.use_counts();
    function.rewrite(|b, value| {
        let Inst { op: op @ Op::Atomic(Atomic::Add, access), ty, ref args, .. } = b.function.values[value] else {
            return None;
        };
        let (address, addend, unused) = (args[0], args[1], uses[value] == 0);
        let alike = is_common(&b.function, addend);
        let can_total = alike || (unused && capability >= Capability::AMPERE);
        if !(matches!(access.scalar, Scalar::I32 | Scalar::U32) && is_common(&b.function, address) && can_total) {
            return None;
        }
        let lanes = b.emit(Op::ActiveMask, ty, &[]);
        let share = |b: &mut Builder, lanes| {
            let count = b.unary(Unary::PopCount, lanes);
            b.binary(Mul, count, addend)
        };
        let total = if alike { share(b, lanes) } else { b.emit(Op::Reduce(Add), ty, &[lanes, addend]) };
        let (leader, lane) = (highest(b, lanes), b.emit(Op::Special(Special::Lane), ty, &[]));
        let leads = b.compare(Comparison::EQ, lane, leader);
        let before = b.either(leads, |b| b.emit(op, ty, &[address, total]), |_| total);
        let (width, lower) = (b.constant(ty, 32), b.emit(Op::Special(Special::LaneMaskLess), ty, &[]));
        if unused {
            return Some(before);
        }
        let (before, earlier) =
            (b.emit(Op::Shuffle(Shuffle::Index), ty, &[lanes, before, leader, width]), b.binary(And, lanes, lower));
        let own = share(b, earlier);
        Some(b.binary(Add, before, own))
    });
}

/// Whether a value is plainly the same throughout a block.
pub fn is_common(function: &Function, value: Value) -> bool {
    is_common_within(function, value, DEPTH)
}

fn is_common_within(function: &Function, value: Value, depth: u32) -> bool {
    let inst = &function.values[value];
    match inst.op {
        op if op.is_leaf() => !op.varies_by_lane(),
        op => op.is_pure() && depth > 0 && inst.args.iter().all(|&arg| is_common_within(function, arg, depth - 1)),
    }
}

fn highest(b: &mut Builder, lanes: Value) -> Value {
    let (zeros, last) = (b.unary(Unary::LeadingZeros, lanes), b.constant(Type::I32, 31));
    b.binary(Sub, last, zeros)
}

/// The instruction takes in all lanes that run it. Groups of them that each name their own go lane by lane instead.
pub fn reduce(b: &mut Builder, kind: Binary, mask: Value, value: Value) -> Option<Value> {
    if b.function.bits(mask).is_some() || b.function.op(mask) == Op::ActiveMask {
        return None;
    }
    let identity = match kind {
        Min => i32::MAX,
        Max => i32::MIN,
        MinUnsigned | And => -1,
        _ => 0,
    };
    let [identity, zero, one, width] = [identity, 0, 1, 32].map(|number| b.constant(Type::I32, number as u64));
    let (again, done) = (b.new_block(), b.new_block());
    b.jump(again);
    b.switch_to(again);
    let [left, so_far] = [mask, identity].map(|start| b.emit(Op::Phi, Type::I32, &[start]));
    let lane = highest(b, left);
    let (theirs, bit) =
        (b.emit(Op::Shuffle(Shuffle::Index), Type::I32, &[mask, value, lane, width]), b.binary(Shl, one, lane));
    let (rest, total) = (b.binary(Xor, left, bit), b.binary(kind, so_far, theirs));
    b.function.values[left].args.push(rest);
    b.function.values[so_far].args.push(total);
    let more = b.compare(Comparison::NE, rest, zero);
    b.branch(more, again, done);
    b.switch_to(done);
    Some(total)
}

//! Atomic sums that a card has no instruction for: a compare-and-swap, tried until no other thread comes between.

use warpscope_gpu::Capability;
use warpscope_model::Scalar;

use crate::ir::Binary::*;
use crate::ir::*;

/// `None` where the card can do it.
pub fn add(b: &mut Builder, access: Access, address: Value, addend: Value, capability: Capability) -> Option<Value> {
    match access.scalar {
        Scalar::F16 => Some(add_half(b, access, address, addend)),
        Scalar::F32 if access.space != Space::Shared => None,
        Scalar::F64 if access.space != Space::Shared && capability >= Capability::PASCAL => None,
        Scalar::F32 | Scalar::F64 => Some(retry(b, access, address, |b, old| sum(b, old, addend))),
        _ => None,
    }
}

fn sum(b: &mut Builder, x: Value, y: Value) -> Value {
    b.emit(Op::Rounded(Add, Rounding::Nearest), b.ty(x), &[x, y])
}

/// By way of the word that holds it.
fn add_half(b: &mut Builder, access: Access, address: Value, addend: Value) -> Value {
    let (word, low) = (b.by(And, address, !3), if b.ty(address) == Type::I64 { b.low(address) } else { address });
    let odd = b.by(And, low, 2);
    let shift = b.by(Shl, odd, 3);
    let half_of = |b: &mut Builder, word| {
        let shifted = b.binary(ShrUnsigned, word, shift);
        b.by(And, shifted, 0xffff)
    };
    let old = retry(b, Access { scalar: Scalar::U32, align: 4, ..access }, word, |b, old| {
        let half = half_of(b, old);
        let [x, y] = [half, addend].map(|half| b.convert(half, Scalar::F16, Scalar::F32));
        let total = sum(b, x, y);
        let new = b.convert(total, Scalar::F32, Scalar::F16);
        let change = b.binary(Xor, half, new);
        let placed = b.binary(Shl, change, shift);
        b.binary(Xor, old, placed)
    });
    half_of(b, old)
}

/// Gives the value that was replaced.
fn retry(b: &mut Builder, access: Access, address: Value, update: impl FnOnce(&mut Builder, Value) -> Value) -> Value {
    let (again, done) = (b.new_block(), b.new_block());
    b.jump(again);
    b.switch_to(again);
    let old = b.load(Access { volatile: true, ..access }, address);
    let new = update(b, old);
    let scalar = if b.ty(old).is_wide() { Scalar::U64 } else { Scalar::U32 };
    let [expected, new] = [old, new].map(|value| b.bitcast(value, Type::of(scalar)));
    let (kind, success) = match access.space {
        Space::Shared => (Atomic::TrySwap, b.constant(Type::I32, 1)),
        _ => (Atomic::CompareAndSwap, expected),
    };
    let answer = b.emit(Op::Atomic(kind, Access { scalar, ..access }), b.ty(success), &[address, expected, new]);
    let swapped = b.compare(Comparison::EQ, answer, success);
    b.branch(swapped, done, again);
    b.switch_to(done);
    old
}

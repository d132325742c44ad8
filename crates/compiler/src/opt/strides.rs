//! Finds addresses a stride apart, such as those down a column, and makes each from the one before.

use smallvec::{SmallVec, smallvec};

use crate::ir::Binary::*;
use crate::ir::*;

/// How deep into an address to look, how many terms to follow, and how many earlier addresses to try.
const DEPTH: u32 = 8;
const TERMS: usize = 10;
const CANDIDATES: usize = 8;

/// A product of up to two values, in order. An `I32` stands for itself extended by its sign.
type Factors = [Option<Value>; 2];

/// A sum of products, each with its coefficient.
type Polynomial = SmallVec<[(Factors, i64); 4]>;

pub fn share(function: &mut Function) {
    let (mut earlier, mut block) = (Vec::<(Value, Value, Polynomial)>::new(), Block::ENTRY);
    function.rewrite(|b, access| {
        b.function.op(access).access().filter(|access| access.space == Space::Global)?;
        if std::mem::replace(&mut block, b.block) != b.block {
            earlier.clear();
        }
        let (base, offset) = b.function.offset(b.function.values[access].args[0]);
        let made = earlier.iter().rev().take(CANDIDATES).find(|(known, ..)| *known == base).map(|&(_, made, _)| made);
        let made = made.unwrap_or_else(|| {
            let own = expand(&b.function, base, DEPTH);
            // A value that only the other address has would be a new thing to wait for.
            let is_own = |stride: Value| own.iter().any(|(factors, _)| factors.contains(&Some(stride)));
            let near = earlier.iter().rev().take(CANDIDATES).find_map(|(_, from, theirs)| {
                match add(own.clone(), theirs, -1)[..] {
                    [([None, Some(stride)], times)] if is_own(stride) => Some((*from, stride, times)),
                    _ => None,
                }
            });
            let made = near.map_or(base, |(from, stride, times)| {
                let stride = if b.ty(stride) == Type::I32 { b.extend(stride, true) } else { stride };
                let distance = b.by(Mul, stride, times);
                b.binary(Add, from, distance)
            });
            earlier.push((base, made, own));
            made
        });
        if made != base {
            b.function.values[access].args[0] = if offset == 0 { made } else { b.by(Add, made, offset) };
        }
        None
    });
}

fn add(mut sum: Polynomial, terms: &[(Factors, i64)], sign: i64) -> Polynomial {
    for &(factors, coefficient) in terms {
        match sum.iter_mut().find(|(known, _)| *known == factors) {
            Some((_, total)) => *total = total.wrapping_add(coefficient.wrapping_mul(sign)),
            None => sum.push((factors, coefficient.wrapping_mul(sign))),
        }
    }
    sum.retain(|&mut (_, coefficient)| coefficient != 0);
    sum
}

fn multiply(left: &Polynomial, right: &Polynomial) -> Option<Polynomial> {
    let mut product = Polynomial::new();
    for &([a, b], times) in left {
        for &([c, d], coefficient) in right {
            let mut factors = [a, b, c, d];
            sort_by_rank(&mut factors, |factor| factor.map_or(0, |value| u64::from(value.0) + 1));
            let [None, None, first, second] = factors else { return None };
            product = add(product, &[([first, second], coefficient)], times);
        }
    }
    Some(product)
}

fn expand(function: &Function, value: Value, depth: u32) -> Polynomial {
    let Inst { op, ty, ref args, .. } = function.values[value];
    let inner = |position: usize| expand(function, args[position], depth - 1);
    let exact = depth > 0 && (ty == Type::I64 || matches!(op, Op::NoWrap(_)));
    let expanded = match (op, op.binary().filter(|_| exact)) {
        (Op::Constant(bits), _) => Some(smallvec![([None; 2], ty.sign_extend(bits))]),
        (_, Some(kind @ (Add | Sub))) => Some(add(inner(0), &inner(1), if kind == Add { 1 } else { -1 })),
        (_, Some(Mul)) => multiply(&inner(0), &inner(1)),
        _ => function.extended(value).filter(|&(_, signed)| signed && exact).map(|_| inner(0)),
    };
    expanded.filter(|terms| terms.len() <= TERMS).unwrap_or_else(|| smallvec![([None, Some(value)], 1)])
}

//! Strength reduction: an address that moves by the same amount in each round of a loop is kept, and added to.

use rustc_hash::FxHashMap;

use crate::ir::Binary::*;
use crate::ir::*;

/// A phi of a loop's header to which each round adds the same.
#[derive(Clone, Copy)]
pub struct Induction {
    pub phi: Value,
    pub start: Value,
    pub step: Value,
    pub next: Value,
    pub no_wrap: bool,
}

impl Induction {
    pub fn all(function: &Function, nest: &Nest, cycle: &Loop, homes: &Table<Value, Block>) -> Vec<Self> {
        let induction = |phi: Value| {
            let [start, next] = [cycle.preheader, cycle.latch].map(|from| function.incoming(phi, from, cycle.header));
            let [a, b] = function.binary(next, Add).filter(|_| !function.ty(phi).is_float())?;
            let step = (a == phi).then_some(b).or((b == phi).then_some(a))?;
            let no_wrap = matches!(function.op(next), Op::NoWrap(_));
            (!nest.contains(cycle, *homes.get(step)?)).then_some(Self { phi, start, step, next, no_wrap })
        };
        function.phis(cycle.header).into_iter().filter_map(induction).collect()
    }
}

/// A value that moves by the same amount in each round. Its start and step are computed in the preheader.
#[derive(Clone, Copy)]
struct Affine {
    start: Value,
    step: Value,
    /// Whether it never overflows as a signed number, so that it may be extended.
    no_wrap: bool,
    /// Whether it takes an instruction in each round, beyond the counter's own.
    costs: bool,
}

pub fn reduce(function: &mut Function) {
    let nest = Nest::new(function);
    let homes = function.homes();
    let mut replaced = Replacements::default();
    for cycle in &nest.loops {
        let own: Vec<_> = cycle.blocks.iter().copied().filter(|&block| nest.depth(block) == cycle.depth).collect();
        let insts: Vec<_> = function.insts_of(&own).collect();
        let mut affine = FxHashMap::default();
        for Induction { phi, start, step, no_wrap, .. } in Induction::all(function, &nest, cycle, &homes) {
            if function.bits(step).is_some() {
                affine.insert(phi, Affine { start, step, no_wrap, costs: false });
            }
        }
        let invariant = |function: &Function, value: Value| {
            function.op(value).is_leaf() || homes.get(value).is_some_and(|&home| !nest.contains(cycle, home))
        };
        for &value in &insts {
            let span = function.values[value].span;
            let derived = function.append(cycle.preheader, span, |b| derive(b, value, &affine, invariant));
            affine.extend(derived.map(|derived| (value, derived)));
        }
        let mut pending: Vec<_> = (insts.iter().filter(|&&value| function.op(value).access().is_some()))
            .map(|&access| function.offset(function.values[access].args[0]).0)
            .collect();
        // An address that is made from another follows that one.
        let bases: rustc_hash::FxHashSet<_> = pending.iter().copied().collect();
        let leader = |value: Value| {
            let [a, b] = function.binary(value, Add)?;
            [[a, b], [b, a]].into_iter().find(|&[base, distance]| {
                (bases.contains(&base) || function.bits(distance).is_some())
                    && affine.contains_key(&base)
                    && !affine.contains_key(&distance)
            })
        };
        let (mut kept, mut seen) = (FxHashMap::default(), rustc_hash::FxHashSet::default());
        while let Some(value) = pending.pop() {
            match affine.get(&value) {
                _ if !seen.insert(value) => {}
                Some(_) if let Some([base, _]) = leader(value) => pending.push(base),
                Some(found) if found.costs => drop(kept.insert(value, *found)),
                None if !invariant(function, value) && function.op(value).is_pure() => {
                    pending.extend(&function.values[value].args)
                }
                _ => {}
            }
        }
        for &value in insts.iter().filter(|value| kept.contains_key(value)) {
            replaced.insert(value, keep(function, cycle, value, kept[&value]));
        }
    }
    function.substitute(&replaced);
}

fn derive(
    b: &mut Builder,
    value: Value,
    affine: &FxHashMap<Value, Affine>,
    invariant: impl Fn(&Function, Value) -> bool,
) -> Option<Affine> {
    let Inst { op, ty, args, .. } = b.function.values[value].clone();
    if let Some((narrow, true)) = b.function.extended(value) {
        let inner = affine.get(&narrow).filter(|inner| inner.no_wrap)?;
        return Some(Affine { start: b.extend(inner.start, true), step: b.extend(inner.step, true), ..*inner });
    }
    let kind = op
        .binary()
        .filter(|kind| matches!(kind, Add | Sub | Mul) && args.iter().any(|arg| affine.contains_key(arg)))?;
    let zero = b.constant(ty, 0);
    let term = |arg: Value| {
        let still = Affine { start: arg, step: zero, no_wrap: true, costs: false };
        affine.get(&arg).copied().or(invariant(&b.function, arg).then_some(still))
    };
    let (x, y) = (term(args[0])?, term(args[1])?);
    let step = match kind {
        Mul if y.step == zero => b.binary(Mul, x.step, y.start),
        Mul if x.step == zero => b.binary(Mul, x.start, y.step),
        Mul => return None,
        _ => b.binary(kind, x.step, y.step),
    };
    let no_wrap = x.no_wrap && y.no_wrap && matches!(op, Op::NoWrap(_));
    Some(Affine { start: b.emit(op, ty, &[x.start, y.start]), step, no_wrap, costs: true })
}

/// A new phi with the same values.
fn keep(function: &mut Function, cycle: &Loop, value: Value, affine: Affine) -> Value {
    let Inst { ty, span, .. } = function.values[value];
    let phi = function.create(Op::Phi, ty, &[affine.start; 2], span);
    function.blocks[cycle.header].insts.insert(0, phi);
    let edge = function.edge(cycle.latch, cycle.header);
    function.values[phi].args[edge] = function.append(cycle.latch, span, |b| b.binary(Add, phi, affine.step));
    phi
}

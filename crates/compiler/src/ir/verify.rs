//! Checks that a function is well formed.

use super::{Block, Dominators, Function, Op, Type, Value};

impl Function {
    /// Edges are recorded at both ends, once. Phis come first, with an argument for each edge. Every value is
    /// defined on all paths to its uses. Arithmetic has arguments of its own type.
    pub fn verify(&self) -> Result<(), String> {
        let dominators = Dominators::of(self);
        let mut places = self.values.with(None);
        for &block in &dominators.order {
            self.blocks[block].insts.iter().enumerate().for_each(|(at, &value)| places[value] = Some((block, at)));
        }
        let defined = |value: Value, block: Block, at: usize| match places[value] {
            Some((home, position)) if home == block => position < at,
            Some((home, _)) => dominators.dominates(home, block) || !dominators.reaches(block),
            None => self.op(value).is_leaf(),
        };
        let require = |holds: bool, fault: &dyn Fn() -> String| if holds { Ok(()) } else { Err(fault()) };
        for &id in &dominators.order {
            let block = &self.blocks[id];
            for &successor in block.exit.successors() {
                let count = self.blocks[successor].predecessors.iter().filter(|&&from| from == id).count();
                require(count == 1, &|| format!("{successor} has {count} edges from {id}"))?;
            }
            for &from in &block.predecessors {
                require(self.blocks[from].exit.successors().contains(&id), &|| {
                    format!("{from} does not lead to {id}")
                })?;
            }
            let phis = self.phis(id).len();
            for (at, &value) in block.insts.iter().enumerate() {
                let inst = &self.values[value];
                let available = if inst.op == Op::Phi {
                    at < phis
                        && inst.args.len() == block.predecessors.len()
                        && inst.args.iter().zip(&block.predecessors).all(|(&arg, &from)| defined(arg, from, usize::MAX))
                } else {
                    inst.args.iter().all(|&arg| defined(arg, id, at))
                };
                require(available, &|| format!("{value} lacks an argument"))?;
                require(self.is_typed(value), &|| format!("{value} has an argument of the wrong type"))?;
            }
            let ends = block.exit.value().is_none_or(|value| defined(value, id, usize::MAX));
            require(ends, &|| format!("the exit of {id} lacks its value"))?;
        }
        Ok(())
    }

    fn is_typed(&self, value: Value) -> bool {
        use super::Binary::{Shl, Shr, ShrUnsigned};
        let inst = &self.values[value];
        let types: Vec<_> = inst.args.iter().map(|&arg| self.ty(arg)).collect();
        match inst.op {
            op if matches!(op.binary(), Some(Shl | Shr | ShrUnsigned)) => types == [inst.ty, Type::I32],
            Op::Binary(_) | Op::NoWrap(_) | Op::Rounded(..) | Op::Fma(_) | Op::Unary(_) | Op::Phi => {
                types.iter().all(|&ty| ty == inst.ty)
            }
            Op::Select => types == [Type::Bool, inst.ty, inst.ty],
            Op::Compare(_) => types[0] == types[1],
            Op::Convert { from, to, .. } => types == [Type::of(from)] && inst.ty == Type::of(to),
            Op::Store(access) => types[1] == Type::of(access.scalar),
            _ => true,
        }
    }
}

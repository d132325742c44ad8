//! The packs of variadic templates. A pattern is checked once for each element, and any pack in it stands for that one.

use super::{Checked, Checker, Entity, fail, follow_on};
use crate::syntax::ast::{Expr, Function, Path, TypeExpr};
use crate::tree::*;

#[derive(Clone, Copy)]
pub struct Expansion {
    index: usize,
    /// Known once the pattern has named a pack.
    length: Option<usize>,
}

impl<'a> Checker<'a> {
    pub(super) fn expand<T>(&mut self, pattern: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Vec<T>> {
        self.try_expand(pattern)?.map_err(|_| super::error("there is no pack before this `...`"))
    }

    /// What the pattern gives for each element or, if it names no pack, by itself.
    fn try_expand<T>(&mut self, mut pattern: impl FnMut(&mut Self) -> Checked<T>) -> Checked<Result<Vec<T>, T>> {
        let mut results = Vec::new();
        loop {
            let outer = self.expansion.replace(Expansion { index: results.len(), length: None });
            let result = pattern(self);
            match std::mem::replace(&mut self.expansion, outer).and_then(|expansion| expansion.length) {
                None => return result.map(Err),
                Some(length) if results.len() < length => results.push(result?),
                Some(_) => return Ok(Ok(results)),
            }
        }
    }

    pub(super) fn element_of(&mut self, pack: &[Entity<'a>], name: &str) -> Checked<Entity<'a>> {
        let Some(expansion) = &mut self.expansion else { return fail(format!("`{name}` is a pack, and needs `...`")) };
        expansion.length = Some(pack.len());
        pack.get(expansion.index).copied().map_or_else(follow_on, Ok)
    }

    /// `sizeof...`.
    pub(super) fn pack_size(&mut self, path: &Path<'a>) -> Checked<Ref<'a>> {
        match self.candidates(path)?.last() {
            Some(Entity::Pack(pack)) => Ok(self.constant(Type::SIZE, pack.len() as u64)),
            _ => fail(format!("`{}` is not a pack", path.last.name)),
        }
    }

    /// `(left + ... + right)`, where one side is a pack and the other may be missing.
    pub(super) fn fold(&mut self, symbol: &str, sides: [Option<&Expr<'a>>; 2]) -> Checked<Ref<'a>> {
        let (mut terms, mut from_right) = (Vec::new(), false);
        for (index, side) in sides.into_iter().enumerate() {
            match side.map(|side| self.try_expand(|this| this.expression(side))).transpose()? {
                Some(Ok(elements)) => {
                    terms.extend(elements);
                    from_right = index == 0;
                }
                Some(Err(single)) => terms.push(single),
                None => {}
            }
        }
        if terms.len() > crate::limits::DEPTH as usize / 4 {
            return fail(format!("this folds over {} values", crate::limits::DEPTH / 4));
        }
        if from_right {
            terms.reverse();
        }
        let Some((&first, rest)) = terms.split_first() else {
            return Ok(if symbol == "," { self.nothing() } else { self.constant(Type::BOOL, (symbol == "&&").into()) });
        };
        rest.iter().try_fold(first, |sum, &term| {
            if from_right { self.apply(symbol, term, sum) } else { self.apply(symbol, sum, term) }
        })
    }

    /// Gives each parameter its entity, and a last one that is a pack all the rest.
    pub fn bind_parameters_to(&mut self, function: &Function<'a>, entities: &[Entity<'a>]) {
        for (index, parameter) in function.parameters.iter().enumerate() {
            let entity = match parameter.of {
                TypeExpr::Pack(_) => Entity::Pack(self.slice(entities.get(index..).unwrap_or_default())),
                _ => entities.get(index).copied().unwrap_or(Entity::Broken),
            };
            self.bind(parameter.name, entity);
        }
    }
}

//! A lambda is a struct of what it captures, with an `operator()`.

use rustc_hash::FxHashSet;

use super::initialize::Start;
use super::record::State;
use super::scope::Declaration;
use super::{Checked, Checker, Entity};
use crate::syntax::ast::{Capture, Item, Lambda, Path};
use crate::tree::*;

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn lambda(&mut self, lambda: &'a Lambda<'a>) -> Checked<Ref<'a>> {
        let (mut fields, mut values) = (Vec::new(), Vec::new());
        for Capture { name, by_reference, value } in self.captures(lambda)? {
            let value = match value {
                Some(value) => self.expression(value)?,
                None => {
                    let path = Path::plain(name, self.span);
                    let entity = self.resolve(&path)?;
                    // Constants and shared memory are there without being captured.
                    if matches!(entity, Entity::Value(_)) {
                        continue;
                    }
                    self.entity_value(entity, &path.last, None)?
                }
            };
            let ty = if by_reference && value.is_place() {
                self.reference(value.ty, false)
            } else {
                self.unqualified(value.ty)
            };
            fields.push((Field::new(name, ty), 1));
            values.push(value);
        }
        let item = self.arena.alloc(Item { name: "lambda", ..lambda.call });
        let declaration = self.declarations.push(Declaration { item, scope: self.scope });
        let ty = self.new_record(declaration, item, &[]);
        let Some(record) = ty.record() else { return super::follow_on() };
        let layout = self.within(self.records[record].scope, |this| {
            this.declare(&lambda.call);
            this.place_fields(record, fields)
        })?;
        (self.records[record].state, self.records[record].is_closure) = (State::Complete(Ok(layout)), true);
        let (closure, mut effects) = (self.local(ty)?, Vec::new());
        for (field, value) in self.records[record].fields.iter().zip(values) {
            let part = self.part(closure, field.offset, field.ty);
            if field.ty.is_array() {
                effects.push(self.copy(part, value));
            } else {
                self.initialize(part, Start::From(value), &mut effects)?;
            }
        }
        Ok(self.filled(&effects, closure))
    }

    /// Those that are listed and, after `[=]` or `[&]`, each variable whose name is in the body.
    fn captures(&mut self, lambda: &Lambda<'a>) -> Checked<Vec<Capture<'a>>> {
        let (mut captures, defaults): (Vec<Capture>, Vec<_>) =
            lambda.captures.iter().partition(|each| !each.name.is_empty());
        let Some(default) = defaults.first() else { return Ok(captures) };
        let mut seen: FxHashSet<_> = captures.iter().map(|capture| capture.name).collect();
        let tokens = lambda.call.body().map_or(&[][..], |body| body.tokens);
        self.spend(tokens.len() as u64)?;
        for name in tokens.iter().map(|token| token.text).chain(["this"]).filter(|name| seen.insert(name)) {
            let is_variable = match self.find(name).last() {
                Some(&Entity::Local(_, owner)) => owner == self.frame.routine,
                Some(&Entity::Field(class, _)) => {
                    self.records[class].is_closure && self.implicit_object(class, name).is_ok()
                }
                _ => false,
            };
            captures.extend(is_variable.then_some(Capture { name, ..*default }));
        }
        Ok(captures)
    }
}

//! Makes terms, folding those of constants.

use warpscope_model::Scalar;

use super::{Checked, Checker};
use crate::arithmetic::{self, Operator};
use crate::tree::*;

impl<'a> Checker<'a> {
    pub(super) fn make(&self, node: Node<'a>, ty: Type<'a>, category: Category) -> Ref<'a> {
        self.arena.alloc(Term { node, ty, category, span: self.span })
    }

    pub(super) fn term(&self, node: Node<'a>, ty: Type<'a>) -> Ref<'a> {
        self.make(node, ty.plain(), Category::Value)
    }

    pub fn constant(&self, ty: Type<'a>, bits: u64) -> Ref<'a> {
        self.term(Node::Constant(bits), ty)
    }

    pub(super) fn retyped(&self, term: Ref<'a>, ty: Type<'a>) -> Ref<'a> {
        self.arena.alloc(Term { ty, ..*term })
    }

    pub(super) fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    /// Room for a temporary.
    pub fn local(&mut self, ty: Type<'a>) -> Checked<Ref<'a>> {
        let layout = self.layout(ty)?;
        let local = self.locals.push(Local { ty, layout, is_named: false, known: None });
        Ok(self.make(Node::Local(local), ty, Category::Place))
    }

    pub fn named_local(&mut self, ty: Type<'a>) -> Checked<Ref<'a>> {
        let place = self.local(ty)?;
        self.locals.iter_mut().next_back().into_iter().for_each(|local| local.is_named = true);
        Ok(place)
    }

    /// A temporary, once these effects have filled it.
    pub(super) fn filled(&self, effects: &[Ref<'a>], place: Ref<'a>) -> Ref<'a> {
        self.make(Node::Sequence(self.slice(effects), place), place.ty, Category::Temporary)
    }

    pub(super) fn sequence(&self, effects: &[Ref<'a>], result: Ref<'a>) -> Ref<'a> {
        self.make(Node::Sequence(self.slice(effects), result), result.ty, result.category)
    }

    pub(super) fn nothing(&self) -> Ref<'a> {
        self.constant(Type::VOID, 0)
    }

    pub fn address(&self, place: Ref<'a>) -> Ref<'a> {
        self.term(Node::Address(place), self.pointer(place.ty))
    }

    pub(super) fn dereference(&self, pointer: Ref<'a>, ty: Type<'a>) -> Ref<'a> {
        self.make(Node::Dereference(pointer), ty, Category::Place)
    }

    pub fn part(&self, whole: Ref<'a>, offset: u64, ty: Type<'a>) -> Ref<'a> {
        self.make(Node::Part(whole, offset), ty, whole.category)
    }

    /// What a variable or member stands for: itself or, if it is a reference, what that refers to.
    pub fn followed(&self, place: Ref<'a>) -> Ref<'a> {
        match place.ty.referent() {
            Some(ty) => self.dereference(self.term(Node::Load(place), self.pointer(ty)), ty),
            None => place,
        }
    }

    pub(super) fn assign(&self, place: Ref<'a>, value: Ref<'a>) -> Ref<'a> {
        match place.node {
            Node::Bits(unit, bits) => self.assign_bits(unit, bits, value),
            _ => self.term(Node::Assign(place, value), value.ty),
        }
    }

    pub(super) fn copy(&self, to: Ref<'a>, from: Ref<'a>) -> Ref<'a> {
        match (to.node, from.node) {
            // Choosing between two addresses would keep both structs out of registers.
            (Node::Local(_), Node::Conditional(test, yes, no)) => {
                let [yes, no] = [yes, no].map(|arm| self.sequence(&[self.copy(to, arm)], self.nothing()));
                self.sequence(&[self.term(Node::Conditional(test, yes, no), Type::VOID)], to)
            }
            _ => self.make(Node::Copy(to, from), to.ty, to.category),
        }
    }

    /// A value as any other type that fits a register.
    pub(super) fn changed(&self, value: Ref<'a>, to: Type<'a>) -> Ref<'a> {
        match (value.bits(), to.scalar().unwrap_or(Scalar::U64)) {
            (_, scalar) if scalar == value.scalar() => self.retyped(value, to.plain()),
            (Some(bits), scalar) => self.constant(to, arithmetic::convert(value.scalar(), scalar, bits)),
            _ => self.term(Node::Convert(value), to),
        }
    }

    pub(super) fn binary(&self, operator: Operator, left: Ref<'a>, right: Ref<'a>) -> Ref<'a> {
        let ty = if operator.is_comparison() { Type::BOOL } else { left.ty };
        let folded = left.bits().zip(right.bits()).and_then(|(a, b)| arithmetic::apply(operator, left.scalar(), a, b));
        self.term(folded.map_or(Node::Binary(operator, left, right), Node::Constant), ty)
    }

    pub(super) fn choice(&self, test: Ref<'a>, yes: Ref<'a>, no: Ref<'a>) -> Ref<'a> {
        match test.bits() {
            Some(0) => no,
            Some(_) => yes,
            None => self.make(Node::Conditional(test, yes, no), yes.ty, yes.category),
        }
    }
}

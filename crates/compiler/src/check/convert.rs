//! Conversions, implicit and explicit, and how good each is.

use warpscope_model::Scalar;

use super::initialize::Start;
use super::overload::Request;
use super::template::Deduction;
use super::{Checked, Checker, Error, error, fail};
use crate::arithmetic::{self, Operator};
use crate::syntax::ast::{CONVERSION, Item};
use crate::tree::*;

/// The lower, the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    AddsQualifier,
    Promotion,
    Conversion,
    /// In CUDA's headers `half` is a class, and a pointer prefers `void*` to `bool`.
    Remote,
    UserDefined,
    Ellipsis,
}

impl<'a> Checker<'a> {
    /// What is in a place that holds a scalar, or the address of an array. A struct stays as it is.
    pub fn value(&mut self, term: Ref<'a>) -> Checked<Ref<'a>> {
        let at_term = |node, ty: Type<'a>| Term { node, ty: ty.plain(), category: Category::Value, span: term.span };
        let value = match (term.node, term.ty.kind) {
            (Node::List(_) | Node::Designated(..), _) => return fail("a list in braces can only initialize something"),
            (_, Kind::Void) => return self.at(term.span, |_| fail("this gives no value")),
            (_, Kind::Record(_)) => return Ok(term),
            (Node::Bits(..), _) => return Ok(self.bits_value(term)),
            (_, Kind::Array(element, _)) => at_term(Node::Address(term), self.pointer(*element)),
            _ if !term.is_place() && !term.ty.is_const => return Ok(term),
            (node, _) if !term.is_place() => at_term(node, term.ty),
            (Node::Conditional(test, yes, no), _) => {
                at_term(Node::Conditional(test, self.value(yes)?, self.value(no)?), term.ty)
            }
            _ => at_term(self.known_contents(term).map_or(Node::Load(term), Node::Constant), term.ty),
        };
        Ok(self.arena.alloc(value))
    }

    /// What a part of an initialized constant holds.
    fn known_contents(&self, place: Ref<'a>) -> Option<u64> {
        let (mut whole, mut offset, scalar) = (place, 0, place.ty.number()?);
        while let Node::Part(outer, by) = whole.node {
            (whole, offset) = (outer, offset + by);
        }
        let bytes = match whole.node {
            Node::Static(id) if self.statics[id].ty.innermost().is_const && !place.ty.is_volatile => {
                self.statics[id].initial?
            }
            Node::Local(id) => self.locals[id].known?,
            _ => return None,
        };
        let byte =
            |at: u64| u64::from(usize::try_from(offset + at).ok().and_then(|at| bytes.get(at)).copied().unwrap_or(0));
        Some(arithmetic::wrap(scalar, (0..u64::from(scalar.bytes())).map(|at| byte(at) << (8 * at)).sum()))
    }

    /// As an operand of a built-in operator, which a struct is through its conversion function.
    pub(super) fn operand(&mut self, term: Ref<'a>) -> Checked<Ref<'a>> {
        let found = [Type::LONG, Type::BOOL].into_iter().find_map(|to| self.conversion_function(term, to));
        // A template cannot know which type is wanted.
        let is_implicit = |item: &Item| item.template.is_none() && !item.specifiers.is_explicit;
        match found.filter(|&routine| is_implicit(self.routines[routine].item)) {
            Some(routine) => self.call(routine, Some(term), &[]).and_then(|converted| self.value(converted)),
            None => self.value(term),
        }
    }

    pub(super) fn condition(&mut self, term: Ref<'a>) -> Checked<Ref<'a>> {
        self.converted(term, Type::BOOL)
    }

    pub(super) fn rank(&mut self, term: Ref<'a>, to: Type<'a>) -> Option<Rank> {
        self.standard_rank(term, to).or_else(|| {
            let target = self.temporary_for(to)?;
            let constructs = |this: &mut Self, record| match term.node {
                Node::List(items) => this.takes_list(record, items),
                _ => this.converting_constructor(term, record).is_some(),
            };
            let is_possible = target.record().is_some_and(|record| constructs(self, record))
                || (target.is_array() && matches!(term.node, Node::List(_)))
                || self.conversion_function(term, target).is_some();
            is_possible.then_some(Rank::UserDefined)
        })
    }

    fn takes_list(&mut self, record: RecordId, items: &[Ref<'a>]) -> bool {
        match self.constructors(record) {
            Ok(candidates) if !candidates.is_empty() && !items.is_empty() => {
                self.deeper(|this| this.best(Request::of(&candidates, items))).is_ok_and(|best| best.is_some())
            }
            _ => true,
        }
    }

    /// The type of the temporary that a parameter can take, if it can take one.
    fn temporary_for(&self, to: Type<'a>) -> Option<Type<'a>> {
        match to.kind {
            Kind::Reference { to, is_rvalue } => (is_rvalue || to.innermost().is_const).then_some(*to),
            _ => Some(to),
        }
    }

    pub(super) fn standard_rank(&mut self, term: Ref<'a>, to: Type<'a>) -> Option<Rank> {
        if let Kind::Reference { to: referent, is_rvalue } = to.kind {
            let is_named = term.category == Category::Place
                || matches!(term.node, Node::Assign(..) | Node::Update { gives_old: false, .. });
            let fits = if is_named { !is_rvalue } else { self.temporary_for(to).is_some() };
            return match self.relation(term.ty, *referent) {
                Some(_) if !fits => None,
                Some(Rank::Exact) if !is_named && !is_rvalue => Some(Rank::AddsQualifier),
                Some(rank) => Some(rank),
                None if term.ty.plain() == referent.plain() => None,
                None => self.temporary_for(to).and_then(|to| self.standard_rank(term, to)),
            };
        }
        let from = self.decayed(term.ty);
        match (from.kind, to.kind, term.node) {
            (_, _, Node::List([])) => to.scalar().map(|_| Rank::Conversion),
            (_, _, Node::List(&[only])) => to.scalar().and_then(|_| self.standard_rank(only, to)),
            (Kind::Void, ..) => None,
            _ if from.kind == to.kind => Some(Rank::Exact),
            (Kind::Record(_), Kind::Record(_), _) => self.base_offset(from, to).map(|_| Rank::Conversion),
            (Kind::Scalar(Scalar::F16), Kind::Scalar(Scalar::F32), _) => Some(Rank::Conversion),
            (Kind::Scalar(Scalar::F16), Kind::Scalar(_), _) | (Kind::Scalar(_), Kind::Scalar(Scalar::F16), _) => {
                Some(Rank::Remote)
            }
            (Kind::Scalar(Scalar::F32), Kind::Scalar(Scalar::F64), _) => Some(Rank::Promotion),
            (Kind::Scalar(from) | Kind::Enum(_, from), Kind::Scalar(to), _) => {
                Some(if arithmetic::promoted(from) == to { Rank::Promotion } else { Rank::Conversion })
            }
            (Kind::Pointer(_) | Kind::Null, Kind::Scalar(Scalar::Bool), _) => Some(Rank::Remote),
            (Kind::Null, Kind::Pointer(_), _) => Some(Rank::Conversion),
            (Kind::Scalar(_), Kind::Pointer(_), Node::Constant(0)) => from.integer().map(|_| Rank::Conversion),
            (Kind::Pointer(from), Kind::Pointer(to), _) if to.is_void() => to.covers(*from).then_some(Rank::Conversion),
            (Kind::Pointer(from), Kind::Pointer(to), _) => self.relation(*from, *to),
            _ => None,
        }
    }

    /// How well a pointer or reference to `to` can refer to a `from`.
    fn relation(&mut self, from: Type<'a>, to: Type<'a>) -> Option<Rank> {
        let adds_within = matches!((from.kind, to.kind), (Kind::Pointer(a), Kind::Pointer(b)) if to.is_const && a.kind == b.kind && b.covers(*a));
        match () {
            _ if from == to => Some(Rank::Exact),
            _ if !to.covers(from) => None,
            _ if self.unqualified(from) == self.unqualified(to) || adds_within => Some(Rank::AddsQualifier),
            _ => self.base_offset(from, to).map(|_| Rank::Conversion),
        }
    }

    /// The constructor that makes a class from this one value, with no second conversion of the user's.
    pub(super) fn converting_constructor(&mut self, term: Ref<'a>, record: RecordId) -> Option<RoutineId> {
        let mut candidates = self.constructors(record).ok()?;
        candidates.retain(|&candidate| !self.declarations[candidate].item.specifiers.is_explicit);
        let arguments = [term];
        self.deeper(|this| this.best(Request { is_standard: true, ..Request::of(&candidates, &arguments) })).ok()?
    }

    fn conversion_function(&mut self, term: Ref<'a>, to: Type<'a>) -> Option<RoutineId> {
        let scope = self.members(term.ty.record()?).ok()?;
        let found = self.find_in(scope, CONVERSION);
        let ranked = self.functions_among(&found).into_iter().filter_map(|candidate| {
            let item = self.declarations[candidate].item;
            let mut deduction = Deduction::new(item.template.unwrap_or_default(), &[]);
            self.match_type(item.function()?.result, to.plain(), &mut deduction);
            let routine =
                self.complete(candidate, &deduction).and_then(|arguments| self.routine(candidate, arguments)).ok()?;
            let result = self
                .result_type(routine)
                .ok()
                .filter(|result| !item.specifiers.is_explicit || result.kind == to.kind)?;
            let sample = self.placeholder(result);
            let is_const = self.routines[routine].function.is_const;
            Some((self.standard_rank(sample, to)?, is_const != term.ty.is_const, routine))
        });
        ranked.min().map(|(.., routine)| routine)
    }

    pub(super) fn by_conversion_function(&mut self, term: Ref<'a>, to: Type<'a>) -> Option<Checked<Ref<'a>>> {
        let routine = self.conversion_function(term, to)?;
        Some(self.call(routine, Some(term), &[]))
    }

    /// Stands for some object of a type, in an expression that never runs.
    pub fn placeholder(&self, ty: Type<'a>) -> Ref<'a> {
        self.object_at(0, ty.referent().unwrap_or(ty))
    }

    pub fn object_at(&self, address: u64, ty: Type<'a>) -> Ref<'a> {
        self.dereference(self.constant(Type::SIZE, address), ty)
    }

    /// As in an assignment or a call. For a reference it gives an address, and for a struct a temporary.
    pub fn converted(&mut self, term: Ref<'a>, to: Type<'a>) -> Checked<Ref<'a>> {
        match (to.kind, term.node) {
            (Kind::Reference { to: referent, .. }, _) => return self.bind_reference(term, to, *referent),
            (Kind::Record(_), _)
                if term.category == Category::Temporary && term.ty == to.plain() && term.is_whole() =>
            {
                return Ok(term);
            }
            (Kind::Record(_) | Kind::Array(..), _) => return self.materialize(self.unqualified(to), Start::From(term)),
            (_, Node::List([])) => return Ok(self.constant(to, 0)),
            (_, Node::List(&[only])) => return self.converted(only, to),
            _ => {}
        }
        let term = self.by_conversion_function(term, to).unwrap_or(Ok(term))?;
        let value = self.value(term)?;
        let is_old_string =
            matches!(term.node, Node::Static(id) if self.statics[id].name.is_empty()) && to.pointee().is_some();
        if self.standard_rank(value, to).is_none() && !is_old_string {
            return Err(self.mismatch(value, to));
        }
        Ok(self.with_base_offset(value, to))
    }

    /// A pointer moves when it goes between a class and a base that is not its first.
    fn with_base_offset(&mut self, value: Ref<'a>, to: Type<'a>) -> Ref<'a> {
        let offset = value.ty.pointee().zip(to.pointee()).and_then(|(from, to)| {
            self.base_offset(from, to).or_else(|| self.base_offset(to, from).map(u64::wrapping_neg))
        });
        match (self.changed(value, to), offset) {
            (pointer, Some(offset @ 1..)) => self.binary(Operator::Add, pointer, self.constant(Type::SIZE, offset)),
            (value, _) => value,
        }
    }

    fn bind_reference(&mut self, term: Ref<'a>, to: Type<'a>, referent: Type<'a>) -> Checked<Ref<'a>> {
        let takes_temporary = self.temporary_for(to).is_some();
        let term = if takes_temporary { term } else { self.as_place(term)? };
        let is_related =
            term.is_place() && !matches!(term.node, Node::Bits(..)) && self.relation(term.ty, referent).is_some();
        let place = if is_related && (takes_temporary || term.category == Category::Place) {
            referent.record().and_then(|record| self.upcast(term, record)).unwrap_or(term)
        } else if takes_temporary {
            self.materialize(self.unqualified(referent), Start::From(term))?
        } else if term.category == Category::Place {
            return fail(format!("`{}` cannot refer to `{}`", self.spell(to), self.spell(term.ty)));
        } else {
            return fail(format!("`{}` can only refer to a variable", self.spell(to)));
        };
        Ok(self.address(self.retyped(place, referent)))
    }

    pub(super) fn mismatch(&self, term: Ref<'a>, to: Type<'a>) -> Error {
        let from = self.decayed(term.ty);
        let mut mismatch = error(format!("`{}` does not convert to `{}`", self.spell(from), self.spell(to.plain())));
        mismatch.span = term.span.known();
        mismatch.help = match (from.pointee(), to.pointee()) {
            (Some(from), Some(to)) if from.kind == to.kind => Some("That would drop a `const` or `volatile`.".into()),
            (Some(_), Some(_)) => Some("If the same bytes are meant, say so with `reinterpret_cast`.".into()),
            (Some(from), None) if from.kind == to.kind => Some("It is a pointer: add an index, or a `*`.".into()),
            (None, Some(to)) if from.kind == to.kind => Some("A pointer is needed: put `&` before it.".into()),
            _ => None,
        };
        mismatch
    }

    pub fn cast(&mut self, term: Ref<'a>, to: Type<'a>) -> Checked<Ref<'a>> {
        match to.kind {
            Kind::Void => return self.discarded(term).map(|term| self.sequence(&[term], self.nothing())),
            Kind::Reference { to: referent, is_rvalue } => {
                let place = if let Some(offset) = self.base_offset(*referent, term.ty) {
                    self.part(term, offset.wrapping_neg(), *referent)
                } else if term.is_place() && self.base_offset(term.ty, *referent).is_none() {
                    self.reinterpreted(term, *referent)?
                } else {
                    self.bind_reference(term, to, *referent).map(|address| self.dereference(address, *referent))?
                };
                return Ok(self.make(
                    place.node,
                    place.ty,
                    if is_rvalue { Category::Temporary } else { Category::Place },
                ));
            }
            _ if matches!(term.node, Node::List(_)) => return self.converted(term, to),
            Kind::Record(_) => return self.materialize(to.plain(), Start::Arguments(self.slice(&[term]))),
            _ => {}
        }
        let value = self.by_conversion_function(term, to).unwrap_or(Ok(term)).and_then(|term| self.value(term))?;
        let is_address = |ty: Type| matches!(ty.kind, Kind::Pointer(_) | Kind::Null) || ty.integer().is_some();
        if (value.ty.number().is_some() && to.number().is_some())
            || (is_address(value.ty) && is_address(to))
            || value.ty == to.plain()
        {
            return Ok(self.with_base_offset(value, to));
        }
        fail(format!("`{}` cannot be cast to `{}`", self.spell(value.ty), self.spell(to)))
    }

    pub(super) fn reinterpreted(&mut self, place: Ref<'a>, ty: Type<'a>) -> Checked<Ref<'a>> {
        if !place.is_place() {
            return fail("only a variable can be reinterpreted");
        }
        self.layout(ty)?;
        Ok(self.dereference(self.address(place), ty))
    }

    /// An expression that is only there for its effects.
    pub(super) fn discarded(&mut self, term: Ref<'a>) -> Checked<Ref<'a>> {
        let is_read = term.ty.is_volatile && term.ty.scalar().is_some();
        if is_read || matches!(term.node, Node::List(_) | Node::Bits(..)) { self.value(term) } else { Ok(term) }
    }
}

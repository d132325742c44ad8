//! Gives a new object its first value: by a constructor, a copy or a list in braces.

use super::overload::Request;
use super::{Checked, Checker, DeclarationId, fail};
use crate::syntax::ast::{CONSTRUCTOR, Initializer, ItemKind};
use crate::tree::*;

#[derive(Clone, Copy)]
pub enum Start<'a> {
    Default,
    /// After `=`, or a list in braces.
    From(Ref<'a>),
    Arguments(&'a [Ref<'a>]),
}

type Effects<'a> = Vec<Ref<'a>>;

impl<'a> Checker<'a> {
    /// Gives the type back, since a list tells the length of an array that had none.
    pub(super) fn initialize(&mut self, place: Ref<'a>, start: Start<'a>, out: &mut Effects<'a>) -> Checked<Type<'a>> {
        self.deeper(|this| {
            match (place.ty.kind, start) {
                (_, Start::Default) => this.by_default(place, out)?,
                (_, Start::Arguments([])) => this.by_zero(place, out)?,
                (Kind::Record(_), Start::From(&Term { node: Node::List(items), .. }) | Start::Arguments(items)) => {
                    this.construct(place, items, out)?;
                }
                (Kind::Record(_), Start::From(value)) => this.convert_to_record(place, value, out)?,
                (Kind::Array(element, _), Start::From(value) | Start::Arguments(&[value])) => {
                    return this.initialize_array(place, *element, value, out);
                }
                (_, Start::From(value)) => {
                    let value = this.converted(value, place.ty)?;
                    out.push(this.assign(place, value));
                }
                (_, Start::Arguments(&[value])) => {
                    let is_explicit = value.ty.record().is_some() && place.ty.referent().is_none();
                    let value = if is_explicit { this.cast(value, place.ty) } else { this.converted(value, place.ty) }?;
                    out.push(this.assign(place, value));
                }
                _ => return fail(format!("`{}` is made from one value", this.spell(place.ty))),
            }
            Ok(place.ty)
        })
    }

    /// A temporary.
    pub(super) fn materialize(&mut self, ty: Type<'a>, start: Start<'a>) -> Checked<Ref<'a>> {
        let (place, mut effects) = (self.local(ty)?, Vec::new());
        let ty = self.initialize(place, start, &mut effects)?;
        if let Node::Local(local) = place.node {
            self.locals[local] = Local { ty, layout: self.layout(ty)?, ..self.locals[local] };
        }
        Ok(self.filled(&effects, self.retyped(place, ty)))
    }

    pub(super) fn constructors(&mut self, record: RecordId) -> Checked<Vec<DeclarationId>> {
        let scope = self.members(record)?;
        let found = self.own(scope, CONSTRUCTOR);
        Ok(self.declarations_among(&found, |item| item.function().is_some_and(|function| !function.is_defaulted)))
    }

    pub(super) fn needs_construction(&self, ty: Type<'a>) -> bool {
        ty.innermost().record().is_some_and(|record| self.records[record].needs_construction)
    }

    fn by_default(&mut self, place: Ref<'a>, out: &mut Effects<'a>) -> Checked<()> {
        self.layout(place.ty)?;
        match place.ty.kind {
            Kind::Reference { .. } => return fail("a reference needs something to refer to"),
            _ if !self.needs_construction(place.ty) => {}
            Kind::Array(element, length) => {
                let bytes = self.layout(*element)?.bytes;
                for index in 0..u64::from(length) {
                    self.spend(20)?;
                    self.initialize(self.part(place, index * bytes, *element), Start::Default, out)?;
                }
            }
            Kind::Record(record) if self.has_implicit_constructor(record)? => {
                for field in self.records[record].fields {
                    self.initialize_field(place, field, Start::Default, out)?;
                }
            }
            _ => self.call_constructor(place, &[], out)?,
        }
        Ok(())
    }

    fn has_implicit_constructor(&mut self, record: RecordId) -> Checked<bool> {
        let found = self.own(self.records[record].scope, CONSTRUCTOR);
        let defaulted = self.declarations_among(&found, |item| {
            item.function().is_some_and(|f| f.is_defaulted && f.parameters.is_empty())
        });
        Ok(!defaulted.is_empty() || self.constructors(record)?.is_empty())
    }

    fn by_zero(&mut self, place: Ref<'a>, out: &mut Effects<'a>) -> Checked<()> {
        if place.ty.scalar().is_some() {
            out.push(self.assign(place, self.constant(place.ty, 0)));
        } else {
            out.push(self.term(Node::Zero(place), Type::VOID));
        }
        self.by_default(place, out)
    }

    /// From the initializer in the class if it has one, else as `otherwise` says.
    pub(super) fn initialize_field(
        &mut self,
        object: Ref<'a>,
        field: &Field<'a>,
        otherwise: Start<'a>,
        out: &mut Effects<'a>,
    ) -> Checked<()> {
        let Some(record) = object.ty.record() else { return Ok(()) };
        let (item, scope) = (self.records[record].item, self.records[record].scope);
        let members = if let ItemKind::Record(record) = item.kind { record.members.unwrap_or_default() } else { &[] };
        self.spend(4 + members.len() as u64 / 8)?;
        let start =
            match members.iter().find(|member| member.name == field.name && !field.is_base).map(|member| member.kind) {
                Some(ItemKind::Variable(_, initializer)) if !matches!(initializer, Initializer::Absent) => {
                    let outer = self.frame.object.replace(object);
                    let start = self.within(scope, |this| this.start(initializer));
                    self.frame.object = outer;
                    start?
                }
                _ => otherwise,
            };
        self.initialize(self.field_place(object, field), start, out).map(drop)
    }

    fn construct(&mut self, place: Ref<'a>, items: &'a [Ref<'a>], out: &mut Effects<'a>) -> Checked<()> {
        let Some(record) = place.ty.record() else { return Ok(()) };
        match *items {
            [] => self.by_zero(place, out),
            [only] if self.base_offset(only.ty, place.ty).is_some() => self.convert_to_record(place, only, out),
            _ if !self.constructors(record)?.is_empty() => self.call_constructor(place, items, out),
            _ => self.fill_whole(place, items, out).map(drop),
        }
    }

    fn call_constructor(&mut self, place: Ref<'a>, arguments: &[Ref<'a>], out: &mut Effects<'a>) -> Checked<()> {
        let Some(record) = place.ty.record() else { return Ok(()) };
        let (candidates, object) = (self.constructors(record)?, Some(self.retyped(place, place.ty.plain())));
        let request = Request { name: self.records[record].name, object, ..Request::of(&candidates, arguments) };
        out.push(self.call_best(request)?);
        Ok(())
    }

    fn convert_to_record(&mut self, place: Ref<'a>, value: Ref<'a>, out: &mut Effects<'a>) -> Checked<()> {
        let Some(record) = place.ty.record() else { return Ok(()) };
        if let Some(same) = self.upcast(value, record) {
            match same.category {
                Category::Place if self.records[record].copies_itself[0] => {
                    self.call_constructor(place, &[same], out)?
                }
                Category::Place if self.records[record].has_custom_members => self.copy_members(place, same, out)?,
                _ => out.push(self.copy(place, same)),
            }
        } else if self.converting_constructor(value, record).is_some() {
            self.call_constructor(place, &[value], out)?;
        } else if let Some(converted) = self.by_conversion_function(value, place.ty) {
            out.push(self.copy(place, converted?));
        } else {
            return Err(self.mismatch(value, place.ty));
        }
        Ok(())
    }

    fn initialize_array(
        &mut self,
        place: Ref<'a>,
        element: Type<'a>,
        value: Ref<'a>,
        out: &mut Effects<'a>,
    ) -> Checked<Type<'a>> {
        let items = match value.node {
            Node::List(&[only]) if self.is_text_for(only, place.ty) => {
                return self.initialize_array(place, element, only, out);
            }
            Node::List(items) => items,
            Node::Static(text) if self.is_text_for(value, place.ty) => {
                let bytes = self.statics[text].initial.unwrap_or_default().iter().chain(&[0]);
                let characters: Vec<_> = bytes.map(|&byte| self.constant(Type::INT, byte.into())).collect();
                self.slice(&characters)
            }
            _ => return fail("an array is initialized by a list in braces"),
        };
        self.fill_whole(place, items, out).map(|length| self.array(element, length))
    }

    fn is_text_for(&self, value: Ref<'a>, ty: Type<'a>) -> bool {
        matches!(value.node, Node::Static(id) if self.statics[id].name.is_empty())
            && matches!(ty.kind, Kind::Array(element, _) if element.integer().is_some_and(|scalar| scalar.bytes() == 1))
    }

    fn fill_whole(&mut self, place: Ref<'a>, mut items: &'a [Ref<'a>], out: &mut Effects<'a>) -> Checked<u32> {
        let length = self.fill(place, &mut items, out)?;
        match items.first() {
            Some(spare) => {
                self.at(spare.span, |this| fail(format!("this is a value too many for `{}`", this.spell(place.ty))))
            }
            None => Ok(length),
        }
    }

    /// Takes as many items as an array or struct needs, and gives an array's length.
    fn fill(&mut self, place: Ref<'a>, items: &mut &'a [Ref<'a>], out: &mut Effects<'a>) -> Checked<u32> {
        if let Kind::Array(element, length) = place.ty.kind {
            let (bytes, mut count) = (self.layout(*element)?.bytes, 0);
            while !items.is_empty() && (count < length || length == 0) {
                self.fill_one(self.part(place, u64::from(count) * bytes, *element), items, out)?;
                count += 1;
            }
            if count < length {
                self.by_zero(self.part(place, u64::from(count) * bytes, self.array(*element, length - count)), out)?;
            }
            return Ok(count.max(length));
        }
        let Some(record) = place.ty.record() else { return Ok(0) };
        let is_designated = matches!(items.first(), Some(Term { node: Node::Designated(..), .. }));
        let fields = self.initialized_fields(record)?;
        for field in if is_designated { self.records[record].fields } else { fields } {
            let part = self.field_place(place, field);
            match items.first().map(|item| item.node) {
                Some(Node::Designated(name, value)) if name == field.name => {
                    *items = &items[1..];
                    self.initialize(part, Start::From(value), out)?;
                }
                Some(Node::Designated(..)) | None if is_designated && self.records[record].is_union => {}
                Some(Node::Designated(..)) | None => self.initialize_field(place, field, Start::Arguments(&[]), out)?,
                Some(_) => self.fill_one(part, items, out)?,
            }
        }
        Ok(0)
    }

    /// An inner array or struct may come without its braces.
    fn fill_one(&mut self, place: Ref<'a>, items: &mut &'a [Ref<'a>], out: &mut Effects<'a>) -> Checked<()> {
        let item = items[0];
        let takes_several = !matches!(item.node, Node::List(_))
            && match place.ty.kind {
                Kind::Array(..) => !self.is_text_for(item, place.ty),
                Kind::Record(record) => self.constructors(record)?.is_empty() && self.rank(item, place.ty).is_none(),
                _ => false,
            };
        self.at(item.span, |this| {
            if takes_several {
                return this.fill(place, items, out).map(drop);
            }
            *items = &items[1..];
            this.initialize(place, Start::From(item), out).map(drop)
        })
    }
}

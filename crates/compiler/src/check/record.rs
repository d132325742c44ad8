//! Structs, classes, unions and enums.

use warpscope_model::Scalar;

use super::types::within_size_limit;
use super::{Checked, Checker, DeclarationId, Entity, ScopeId, TemplateArgument, fail, refuse};
use crate::limits;
use crate::syntax::ast::{self, CONSTRUCTOR, DESTRUCTOR, Initializer, Item, ItemKind};
use crate::tree::*;

pub struct Record<'a> {
    pub name: &'a str,
    /// Its template, or its own declaration.
    pub declaration: DeclarationId,
    pub arguments: &'a [TemplateArgument<'a>],
    pub item: &'a Item<'a>,
    pub scope: ScopeId,
    pub is_union: bool,
    pub is_closure: bool,
    /// Whether a local of this type needs more than its memory.
    pub needs_construction: bool,
    /// Whether it has a copy constructor, and a copy assignment, of the user's.
    pub copies_itself: [bool; 2],
    /// Whether any member has either.
    pub has_custom_members: bool,
    pub fields: &'a [Field<'a>],
    /// How many structs deep it is.
    depth: u32,
    pub(super) state: State,
}

pub(super) enum State {
    Unopened,
    /// Its members' names are known, but not yet its size.
    Open,
    Complete(Checked<Layout>),
}

impl Record<'_> {
    pub(super) fn forget_failure(&mut self) {
        if matches!(self.state, State::Complete(Err(_))) {
            self.state = State::Unopened;
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new_record(
        &mut self,
        declaration: DeclarationId,
        item: &'a Item<'a>,
        arguments: &'a [TemplateArgument<'a>],
    ) -> Type<'a> {
        let (scope, name) = (self.new_scope(), self.arena.alloc_str(&self.instance_name(item.name, arguments)));
        let record = self.records.push(Record {
            name,
            declaration,
            arguments,
            item,
            scope,
            is_union: matches!(item.kind, ItemKind::Record(record) if record.is_union),
            is_closure: false,
            needs_construction: false,
            copies_itself: [false; 2],
            has_custom_members: false,
            fields: &[],
            depth: 0,
            state: State::Unopened,
        });
        (self.scopes[scope].name, self.scopes[scope].record) = (item.name, Some(record));
        Type::new(Kind::Record(record))
    }

    /// The scope of its members.
    pub(super) fn members(&mut self, record: RecordId) -> Checked<ScopeId> {
        if !matches!(self.records[record].state, State::Open) {
            self.record_layout(record)?;
        }
        Ok(self.records[record].scope)
    }

    pub(super) fn record_layout(&mut self, record: RecordId) -> Checked<Layout> {
        let Record { name, item, scope, ref state, .. } = self.records[record];
        match (state, item.kind) {
            (State::Complete(layout), _) => layout.clone(),
            (State::Open, _) => fail(format!("`{name}` cannot hold itself")),
            (_, ItemKind::Record(&ast::Record { bases, members: Some(members), .. })) => {
                self.records[record].state = State::Open;
                let layout = self.within(scope, |this| this.at(item.span, |this| this.lay_out(record, bases, members)));
                self.records[record].state = State::Complete(layout.clone());
                layout
            }
            _ => fail(format!("`{name}` is declared, but not defined")),
        }
    }

    fn lay_out(&mut self, record: RecordId, bases: &[ast::TypeExpr<'a>], members: &'a [Item<'a>]) -> Checked<Layout> {
        let item = self.records[record].item;
        self.bind(item.name, Entity::Type(Type::new(Kind::Record(record))));
        let mut fields = Vec::new();
        for base in bases {
            let ty = self.resolve_type(base)?;
            let Some(base) = ty.record() else { return fail(format!("`{}` cannot be a base class", self.spell(ty))) };
            self.record_layout(base)?;
            self.scopes[self.scope].sees.push(self.records[base].scope);
            fields.push((Field { is_base: true, ..Field::new("", ty) }, 1));
        }
        let is_field = |member: &Item| matches!(member.kind, ItemKind::Variable(..)) && !member.specifiers.is_static;
        members.iter().filter(|member| !is_field(member)).for_each(|member| self.declare(member));
        for member in members {
            self.at(member.span, |this| {
                match member.kind {
                    ItemKind::Variable(spelled, initializer) if is_field(member) => {
                        this.records[record].needs_construction |= !matches!(initializer, Initializer::Absent);
                        let field = Field::new(member.name, this.resolve_type(spelled)?);
                        let field = Field {
                            bits: member.specifiers.width.map(|width| this.bit_field(field.ty, width)).transpose()?,
                            ..field
                        };
                        this.layout(field.ty)?;
                        fields.push((field, this.alignment(member.specifiers.alignment)?));
                    }
                    ItemKind::Function(_) if member.specifiers.is_virtual => {
                        return refuse("a virtual function", "Choose the behaviour with a template or a `switch`.");
                    }
                    ItemKind::Function(function)
                        if member.name == DESTRUCTOR && member.specifiers.is_device && !function.is_empty() =>
                    {
                        return refuse("a destructor that does something", "Call a member function in its place.");
                    }
                    ItemKind::Function(function) => {
                        let record = &mut this.records[record];
                        record.needs_construction |= member.name == CONSTRUCTOR && !function.is_defaulted;
                        record.copies_itself[usize::from(member.name != CONSTRUCTOR)] |=
                            member.copies(item.name) && member.runs_on_device();
                    }
                    ItemKind::StaticAssert(condition, message) => this.static_assertion(condition, message)?,
                    ItemKind::Broken(error) if !error.is_in_function => return Err(this.syntax_error(error)),
                    _ => {}
                }
                Ok(())
            })?;
        }
        self.place_fields(record, fields)
    }

    fn bit_field(&mut self, ty: Type<'a>, width: &ast::Expr<'a>) -> Checked<Bits> {
        let most = ty.integer().map_or(-1, |scalar| i64::from(8 * scalar.bytes()));
        match self.constant_number(width)? {
            width if (0..=most).contains(&width) => Ok(Bits { shift: 0, width: width as u32 }),
            _ => fail("a bit field must be an integer, and no wider than its type"),
        }
    }

    /// Gives each field, which comes with the alignment that it asks for, its offset and its name.
    pub(super) fn place_fields(&mut self, record: RecordId, mut fields: Vec<(Field<'a>, u32)>) -> Checked<Layout> {
        let Record { item, is_union, .. } = self.records[record];
        let (mut end, mut align) = (0_u64, self.alignment(item.specifiers.alignment)?);
        // In bits. A bit field goes on where the last one ended, unless it would then straddle two units.
        let mut next = 0_u64;
        for (field, asked) in &mut fields {
            let layout = self.layout(field.ty)?;
            let own = layout.align.max(*asked);
            field.offset = if is_union { 0 } else { end.next_multiple_of(own.into()) };
            if let Some(Bits { shift, width }) = &mut field.bits {
                let (unit, start) = (8 * layout.bytes, if is_union { 0 } else { next });
                let start = if *width == 0 || start % unit + u64::from(*width) > unit {
                    start.next_multiple_of(unit)
                } else {
                    start
                };
                (field.offset, *shift, next) =
                    (start / unit * layout.bytes, (start % unit) as u32, start + u64::from(*width));
                end = end.max(next.div_ceil(8));
                if !field.name.is_empty() {
                    if *width == 0 {
                        return fail(format!("the bit field `{}` has no bits", field.name));
                    }
                    align = align.max(own);
                    self.name_field(record, *field);
                }
                continue;
            }
            if item.specifiers.is_packed && field.offset > end {
                return refuse("a packed struct", "Order its members from the widest to the narrowest.");
            }
            let inner = field.ty.innermost().record().map(|inner| &self.records[inner]);
            let is_empty_base = field.is_base && inner.is_some_and(|base| base.fields.is_empty());
            let (depth, constructs) = inner.map_or((0, false), |inner| (inner.depth + 1, inner.needs_construction));
            let is_custom = inner.is_some_and(|inner| inner.has_custom_members || inner.copies_itself != [false; 2]);
            if depth as usize > limits::RANK {
                return fail(format!("structs nest over {} deep", limits::RANK));
            }
            self.records[record].depth = self.records[record].depth.max(depth);
            self.records[record].needs_construction |= constructs;
            self.records[record].has_custom_members |= is_custom;
            end = within_size_limit(end.max(field.offset + if is_empty_base { 0 } else { layout.bytes }))?;
            (align, next) = (align.max(own), 8 * end);
            self.name_field(record, *field);
        }
        fields.retain(|(field, _)| field.bits.is_none() || !field.name.is_empty());
        if item.specifiers.is_packed && end % u64::from(align) != 0 {
            return refuse("a packed struct", "Add members until its size is a multiple of the widest.");
        }
        self.records[record].fields = self.arena.alloc_slice_fill_iter(fields.iter().map(|(field, _)| *field));
        Ok(Layout { bytes: end.max(1).next_multiple_of(align.into()), align })
    }

    fn name_field(&mut self, record: RecordId, field: Field<'a>) {
        match field.ty.record() {
            _ if field.is_base => {}
            Some(anonymous) if field.name.is_empty() => {
                for inner in self.records[anonymous].fields {
                    self.name_field(record, Field { offset: field.offset + inner.offset, ..*inner });
                }
            }
            _ => self.bind(field.name, Entity::Field(record, self.arena.alloc(field))),
        }
    }

    /// The fields that a list in braces fills: of a union, only the first.
    pub fn initialized_fields(&mut self, record: RecordId) -> Checked<&'a [Field<'a>]> {
        self.record_layout(record)?;
        let Record { fields, is_union, .. } = self.records[record];
        Ok(if is_union { &fields[..fields.len().min(1)] } else { fields })
    }

    /// A class and its bases, each with its offset.
    pub(super) fn lineage(&mut self, record: RecordId) -> Vec<(RecordId, u64)> {
        // A class with a fault has no bases, and the fault shows once its members are used.
        let _ = self.members(record);
        let (mut lineage, mut next) = (vec![(record, 0)], 0);
        while let Some(&(record, offset)) = lineage.get(next).filter(|_| next < limits::OVERLOADS) {
            let bases = self.records[record].fields.iter().take_while(|field| field.is_base);
            lineage.extend(bases.filter_map(|base| Some((base.ty.record()?, offset + base.offset))));
            next += 1;
        }
        lineage
    }

    /// Where `base` lies within `derived`, which may be the same class.
    pub(super) fn base_offset(&mut self, derived: Type<'a>, base: Type<'a>) -> Option<u64> {
        let (derived, base) = (derived.record()?, base.record()?);
        if derived == base {
            return Some(0);
        }
        self.lineage(derived).into_iter().find(|&(record, _)| record == base).map(|(_, offset)| offset)
    }

    pub(super) fn upcast(&mut self, object: Ref<'a>, base: RecordId) -> Option<Ref<'a>> {
        let ty = Type { kind: Kind::Record(base), ..object.ty };
        self.base_offset(object.ty, ty)
            .map(|offset| if ty == object.ty { object } else { self.part(object, offset, ty) })
    }

    pub(super) fn field_of(&self, object: Ref<'a>, field: &Field<'a>) -> Ref<'a> {
        self.followed(self.field_place(object, &Field { ty: self.qualified(field.ty, object.ty), ..*field }))
    }

    /// Where a member lies, even if it is a reference.
    pub(super) fn field_place(&self, object: Ref<'a>, field: &Field<'a>) -> Ref<'a> {
        let Some(bits) = field.bits else { return self.part(object, field.offset, field.ty) };
        let unit = if field.ty.kind == Type::BOOL.kind {
            Type { kind: Kind::Scalar(Scalar::U8), ..field.ty }
        } else {
            field.ty
        };
        self.make(Node::Bits(self.part(object, field.offset, unit), bits), field.ty, object.category)
    }

    pub(super) fn enumeration(&mut self, name: &'a str, enumeration: &ast::Enum<'a>) -> Checked<Type<'a>> {
        let declared = enumeration.underlying.map(|spelled| self.resolve_type(spelled)).transpose()?;
        let scope = self.new_scope();
        self.scopes[scope].name = name;
        let id = self.enums.push(scope);
        self.within(scope, |this| {
            let (mut values, mut next) = (Vec::new(), 0_i64);
            for &(name, value) in enumeration.enumerators {
                let value = value.map_or(Ok(next), |value| this.constant_number(value))?;
                this.bind(name, Entity::Value(this.constant(Type::of(holder(&[value])), value as u64)));
                values.push(value);
                next = value.wrapping_add(1);
            }
            let scalar = declared.and_then(Type::integer).unwrap_or(holder(&values));
            let ty = Type::new(Kind::Enum(id, scalar));
            for (&(name, _), value) in enumeration.enumerators.iter().zip(values) {
                this.bind(name, Entity::Value(this.constant(ty, crate::arithmetic::wrap(scalar, value as u64))));
            }
            Ok(ty)
        })
    }
}

/// The first type that holds all these values.
fn holder(values: &[i64]) -> Scalar {
    if values.iter().all(|&value| i32::try_from(value).is_ok()) {
        Scalar::I32
    } else if values.iter().all(|&value| u32::try_from(value).is_ok()) {
        Scalar::U32
    } else {
        Scalar::I64
    }
}

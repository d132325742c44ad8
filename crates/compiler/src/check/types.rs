//! Types: from their spelling, their sizes, and back to words.

use warpscope_model::Scalar;

use super::{Checked, Checker, Entity, advise, fail};
use crate::limits;
use crate::syntax::ast::{Argument, Expr, ExprKind, TypeExpr};
use crate::tree::*;

impl<'a> Checker<'a> {
    pub fn resolve_type(&mut self, spelled: &TypeExpr<'a>) -> Checked<Type<'a>> {
        self.type_with(spelled, None)
    }

    /// Where `auto` stands for `deduced`.
    pub(super) fn type_with(&mut self, spelled: &TypeExpr<'a>, deduced: Option<Type<'a>>) -> Checked<Type<'a>> {
        match *spelled {
            TypeExpr::Void => Ok(Type::VOID),
            TypeExpr::Auto => deduced.map_or_else(|| fail("`auto` needs a value to take its type from"), Ok),
            TypeExpr::Scalar(scalar) => Ok(Type::of(scalar)),
            TypeExpr::Named(path) => self.at(path.last.span, |this| match this.resolve(path)? {
                Entity::Type(ty) => Ok(ty),
                Entity::Declared(_) => fail(format!("`{}` needs its template arguments", path.last.name)),
                _ => fail(format!("`{}` is not a type", path.last.name)),
            }),
            TypeExpr::Member(of, name) => {
                match self.resolve_type(of).and_then(|of| self.member(self.placeholder(of), name))? {
                    Entity::Type(ty) => Ok(ty),
                    _ => fail(format!("`{}` is not a type", name.name)),
                }
            }
            TypeExpr::Decltype(expression) => self.declared_type(expression),
            TypeExpr::Qualified { of, is_const, is_volatile } => {
                let of = self.type_with(of, deduced)?;
                Ok(self.qualified(of, Type { is_const, is_volatile, ..Type::VOID }))
            }
            TypeExpr::Pointer { to, .. } => {
                let to = self.type_with(to, deduced)?;
                self.shallow(self.pointer(to.referent().unwrap_or(to)))
            }
            TypeExpr::Reference { to, is_rvalue } => {
                let to = self.type_with(to, deduced)?;
                if to.is_void() { fail("there is no reference to `void`") } else { Ok(self.reference(to, is_rvalue)) }
            }
            TypeExpr::Array(element, length) => {
                let element = self.type_with(element, deduced)?;
                let length = length.map_or(Ok(0), |length| self.array_length(length))?;
                self.shallow(self.array(element, length))
            }
            TypeExpr::Pack(_) => fail("a pack can only be the last parameter or argument"),
            TypeExpr::Broken(error) => Err(self.syntax_error(error)),
        }
    }

    fn shallow(&self, ty: Type<'a>) -> Checked<Type<'a>> {
        let inner = |ty: &Type<'a>| if let Kind::Pointer(to) | Kind::Array(to, _) = ty.kind { Some(*to) } else { None };
        if std::iter::successors(Some(ty), inner).count() > limits::RANK {
            return fail(format!("this type has over {} pointers and dimensions", limits::RANK));
        }
        Ok(ty)
    }

    fn declared_type(&mut self, expression: &Expr<'a>) -> Checked<Type<'a>> {
        let term = self.expression(expression)?;
        let is_named = matches!(expression.kind, ExprKind::Name(_) | ExprKind::Member(..));
        Ok(if term.category == Category::Place && !is_named { self.reference(term.ty, false) } else { term.ty })
    }

    fn array_length(&mut self, length: &Expr<'a>) -> Checked<u32> {
        let term = self.expression(length)?;
        self.at(length.span, |this| match this.whole_number(term) {
            Ok(length @ 1..=0xffff_ffff) => Ok(length as u32),
            Ok(length) => fail(format!("an array cannot have {length} elements")),
            Err(error) if error.message != super::evaluate::NOT_CONSTANT => Err(error),
            Err(_) => advise(
                "the length of an array must be known when compiling",
                "Use a macro, a `constexpr` or a template parameter. Shared memory can also be sized at the launch: \
                 `extern __shared__ float tile[];`.",
            ),
        })
    }

    /// The type that is named, or that of the expression.
    pub(super) fn measured_type(&mut self, argument: Argument<'a>) -> Checked<Type<'a>> {
        let ty = match argument {
            Argument::Type(spelled) => self.resolve_type(spelled)?,
            Argument::Value(expression @ Expr { kind: ExprKind::Name(path), .. }) => match self.resolve(path)? {
                Entity::Type(ty) | Entity::Local(&Term { ty, .. }, _) | Entity::Field(_, &Field { ty, .. }) => ty,
                _ => self.expression(expression)?.ty,
            },
            Argument::Value(expression) => self.expression(expression)?.ty,
        };
        Ok(ty.referent().unwrap_or(ty))
    }

    pub(super) fn alignment(&mut self, argument: Option<Argument<'a>>) -> Checked<u32> {
        let align = match argument.map(|argument| self.template_argument(argument)).transpose()? {
            Some(super::TemplateArgument::Type(ty)) => self.layout(ty)?.align.into(),
            Some(super::TemplateArgument::Value(_, bits)) => bits,
            _ => 1,
        };
        if align.is_power_of_two() && align <= 4096 {
            Ok(align as u32)
        } else {
            fail("an alignment must be a power of two, up to 4096")
        }
    }

    pub fn pointer(&self, to: Type<'a>) -> Type<'a> {
        Type::new(Kind::Pointer(self.arena.alloc(to)))
    }

    pub(super) fn array(&self, element: Type<'a>, length: u32) -> Type<'a> {
        Type::new(Kind::Array(self.arena.alloc(element), length))
    }

    pub fn reference(&self, to: Type<'a>, is_rvalue: bool) -> Type<'a> {
        Type::new(match to.kind {
            Kind::Reference { to, is_rvalue: inner } => Kind::Reference { to, is_rvalue: is_rvalue && inner },
            _ => Kind::Reference { to: self.arena.alloc(to), is_rvalue },
        })
    }

    /// With the qualifiers of `like` as well. Those of an array are its elements'.
    pub(super) fn qualified(&self, ty: Type<'a>, like: Type<'a>) -> Type<'a> {
        let like = like.innermost();
        match ty.kind {
            Kind::Reference { .. } => ty,
            _ if ty.covers(like) => ty,
            Kind::Array(element, length) => self.array(self.qualified(*element, like), length),
            kind => {
                Type { kind, is_const: ty.is_const || like.is_const, is_volatile: ty.is_volatile || like.is_volatile }
            }
        }
    }

    pub(super) fn unqualified(&self, ty: Type<'a>) -> Type<'a> {
        if let Kind::Array(element, length) = ty.kind {
            self.array(self.unqualified(*element), length)
        } else {
            ty.plain()
        }
    }

    /// As it is passed by value.
    pub(super) fn decayed(&self, ty: Type<'a>) -> Type<'a> {
        if let Kind::Array(element, _) = ty.kind { self.pointer(*element) } else { ty.plain() }
    }

    pub fn layout(&mut self, ty: Type<'a>) -> Checked<Layout> {
        match (ty.kind, ty.scalar()) {
            (_, Some(scalar)) => Ok(Layout { bytes: scalar.bytes().into(), align: scalar.bytes() }),
            (Kind::Record(record), _) => self.record_layout(record),
            (Kind::Array(element, length), _) => {
                if matches!(element.kind, Kind::Array(_, 0) | Kind::Reference { .. }) {
                    return fail(format!("an array cannot hold `{}`", self.spell(*element)));
                }
                let Layout { bytes, align } = self.layout(*element)?;
                Ok(Layout { bytes: within_size_limit(bytes.saturating_mul(length.into()))?, align })
            }
            _ => fail("`void` has no size"),
        }
    }

    /// The scalars of a type, with their offsets and their paths such as `.p[2].x`. A union is its first member.
    pub fn leaves(&mut self, ty: Type<'a>, name: &str) -> Checked<Vec<(String, u64, Type<'a>)>> {
        let (mut leaves, mut rest) = (Vec::new(), vec![(name.to_owned(), 0, ty)]);
        while let Some((name, offset, ty)) = rest.pop() {
            self.spend(1)?;
            match ty.kind {
                Kind::Array(element, length) => {
                    let bytes = self.layout(*element)?.bytes;
                    self.spend(length.into())?;
                    let nth = |index| (format!("{name}[{index}]"), offset + index * bytes, *element);
                    rest.extend((0..u64::from(length)).rev().map(nth));
                }
                Kind::Record(record) if self.initialized_fields(record)?.iter().any(|field| field.bits.is_some()) => {
                    return super::refuse(
                        "a bit field in a kernel's parameter",
                        "Pass the word, or a pointer to the struct.",
                    );
                }
                Kind::Record(record) => rest.extend(self.initialized_fields(record)?.iter().rev().map(|field| {
                    let dot = if field.name.is_empty() { "" } else { "." };
                    (format!("{name}{dot}{}", field.name), offset + field.offset, field.ty)
                })),
                _ => leaves.push((name, offset, ty)),
            }
        }
        Ok(leaves)
    }

    /// The type as C would spell it.
    pub fn spell(&self, ty: Type<'a>) -> String {
        let qualifiers = ["", "const ", "volatile ", "const volatile "];
        let qualifiers = qualifiers[usize::from(ty.is_const) + 2 * usize::from(ty.is_volatile)];
        let name = match ty.kind {
            Kind::Pointer(to) => return format!("{}* {qualifiers}", self.spell(*to)).trim_end().to_owned(),
            Kind::Reference { to, is_rvalue } => return self.spell(*to) + if is_rvalue { "&&" } else { "&" },
            Kind::Array(element, length) => {
                let (whole, base) = (self.spell(*element), self.spell(element.innermost()));
                let length = if length == 0 { String::new() } else { length.to_string() };
                return format!("{base}[{length}]{}", &whole[base.len()..]);
            }
            Kind::Void => "void",
            Kind::Null => "nullptr_t",
            Kind::Scalar(Scalar::I8) => "char",
            Kind::Scalar(scalar) => scalar.c_name(),
            Kind::Enum(id, _) => self.scopes[self.enums[id]].name,
            Kind::Record(record) => self.records[record].name,
            Kind::Function(routine) => self.routines[routine].name,
        };
        format!("{qualifiers}{name}")
    }
}

pub fn within_size_limit(bytes: u64) -> Checked<u64> {
    if bytes > limits::TYPE_BYTES {
        fail(format!("this type is over {} bytes large", limits::TYPE_BYTES))
    } else {
        Ok(bytes)
    }
}

//! Structs, classes, unions and enums.

use super::ast::*;
use super::declaration::Context;
use super::parser::{Parsed, Parser};

impl<'a> Parser<'a, '_> {
    /// The type that starts with `struct` or the like. If it is defined here, its definition goes to `items`.
    pub(super) fn tagged_type(&mut self, items: &mut Vec<Item<'a>>, is_typedef: bool) -> Parsed<'a, &'a TypeExpr<'a>> {
        let (keyword, span) = (self.peek(), self.next().span);
        let is_scoped = keyword == "enum" && (self.eat("class") || self.eat("struct"));
        let mut specifiers = Specifiers { is_packed: self.packs, ..Specifiers::default() };
        self.attributes(&mut specifiers)?;
        let path =
            if self.is_name(self.at) { self.path()? } else { Path::plain(self.invent_name(keyword, is_typedef), span) };
        let Segment { name, span, arguments } = path.last;
        self.declare(name, NameKind { is_type: true, ..self.kind_of(name, true) });
        self.eat("final");
        let kind = match self.peek() {
            "{" | ":" if keyword == "enum" => Some(self.enumeration(is_scoped)?),
            "{" | ":" | ";" if keyword != "enum" => Some(self.record(name, keyword == "union")?),
            _ => None,
        };
        self.attributes(&mut specifiers)?;
        items.extend(kind.map(|kind| Item { specifiers, specialization: arguments, ..Item::new(name, span, kind) }));
        Ok(self.alloc(TypeExpr::Named(self.alloc(path))))
    }

    /// `typedef struct { … } Matrix;` takes that name. Any other has a space, so that no program can spell it.
    fn invent_name(&self, keyword: &str, is_typedef: bool) -> &'a str {
        match self.closer(self.at) {
            Some(close) if is_typedef && self.is_name(close + 1) && self.text(close + 2) == ";" => self.text(close + 1),
            _ => self.arena.alloc_str(&format!("unnamed {keyword} {}", self.at)),
        }
    }

    fn record(&mut self, name: &'a str, is_union: bool) -> Parsed<'a, ItemKind<'a>> {
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            let _ = self.eat("public") || self.eat("private") || self.eat("protected");
            bases.push(*self.simple_type()?);
        }
        let members = match self.peek() {
            ";" => None,
            _ => Some(self.scoped(|parser| parser.braced_items(Context::Class(name)))?),
        };
        Ok(ItemKind::Record(self.alloc(Record { is_union, bases: self.arena.alloc_slice_copy(&bases), members })))
    }

    fn enumeration(&mut self, is_scoped: bool) -> Parsed<'a, ItemKind<'a>> {
        let underlying = if self.eat(":") { Some(self.base_type()?) } else { None };
        self.expect("{")?;
        let enumerators = self.list("}", |parser| {
            let name = parser.name()?;
            Ok((name, if parser.eat("=") { Some(parser.assignment()?) } else { None }))
        })?;
        Ok(ItemKind::Enum(self.alloc(Enum { is_scoped, underlying, enumerators })))
    }
}

//! Paths, specifiers and declarators: all that spells a type.

use warpscope_model::{Scalar, Span};

use super::ast::*;
use super::lexer::Kind;
use super::parser::{Parsed, Parser};

/// How far to look for a sign that the `<` after a template's name is only a comparison.
const LOOKAHEAD: usize = 200;
const NOWHERE: Span = Span { start: 0, end: 0, line: 0 };

#[rustfmt::skip]
fn is_fundamental(word: &str) -> bool {
    matches!(word, "void" | "auto" | "bool" | "char" | "short" | "int" | "long" | "float" | "double" | "signed" | "unsigned"
        | "__int128")
}

#[rustfmt::skip]
fn is_ignored(word: &str) -> bool {
    matches!(word, "inline" | "__inline__" | "__inline" | "__forceinline__" | "__forceinline" | "__host__" | "register"
        | "mutable" | "typename" | "__noinline__" | "__grid_constant__" | "__extension__") || is_restrict(word)
}

fn is_restrict(word: &str) -> bool {
    matches!(word, "__restrict__" | "__restrict")
}

#[rustfmt::skip]
pub fn is_specifier(word: &str) -> bool {
    is_fundamental(word) || is_ignored(word) || matches!(word,
        "const" | "volatile" | "static" | "extern" | "constexpr" | "typedef" | "friend" | "explicit" | "virtual" | "struct"
        | "class" | "union" | "enum" | "decltype" | "alignas" | "__align__" | "__attribute__" | "__declspec" | "__global__"
        | "__device__" | "__shared__" | "__constant__" | "__managed__" | "__launch_bounds__"
        | "__cluster_dims__")
}

impl<'a> Parser<'a, '_> {
    /// The index after the `>` that closes the `<` at `open`.
    fn after_angles(&self, open: usize) -> Option<usize> {
        let (mut index, mut depth) = (open, 0);
        for _ in 0..LOOKAHEAD {
            match self.text(index) {
                "<" if index == open || self.opens_arguments(index - 1, false) => depth += 1,
                ">" if depth == 1 => return Some(index + 1),
                ">" => depth -= 1,
                "(" | "[" | "{" => index = self.closer(index)?,
                ";" | ")" | "]" | "}" | "=" | "" => return None,
                _ => {}
            }
            index += 1;
        }
        Some(index)
    }

    /// Whether the word at `index` is a template with arguments. Of a missing header's, only the look tells.
    fn opens_arguments(&self, index: usize, is_qualified: bool) -> bool {
        let before = self.text(index.wrapping_sub(1));
        self.text(index + 1) == "<"
            && (self.kind_of(self.text(index), is_qualified || before == "::").is_template
                || before == "template"
                || self.text(index).ends_with("_cast")
                || (is_fundamental(self.text(index + 2)) && self.text(index + 3) != "(")
                || self.text(index + 3) == "::" && self.text(index + 5) == ",")
    }

    fn after_arguments(&self, name: usize, is_qualified: bool) -> Option<usize> {
        let end = self.opens_arguments(name, is_qualified).then(|| self.after_angles(name + 1)).flatten()?;
        // In `box.min < a && b > c`, the member only shares its name with a template.
        (!matches!(self.text(name.wrapping_sub(1)), "." | "->") || self.text(end) == "(").then_some(end)
    }

    /// The index after the path at `index`, and whether it names a type.
    fn scan_path(&self, mut index: usize) -> Option<(usize, bool)> {
        let mut is_qualified = self.text(index) == "::";
        index += usize::from(is_qualified);
        loop {
            index += usize::from(is_qualified && self.text(index) == "template");
            let kind = self.is_name(index).then(|| self.kind_of(self.text(index), is_qualified))?;
            index = self.after_arguments(index, is_qualified).unwrap_or(index + 1);
            if self.text(index) != "::" {
                return Some((index, kind.is_type));
            }
            (index, is_qualified) = (index + 1, true);
        }
    }

    /// The index after the type that is named at `index` in one piece, as a cast like `float(x)` needs it.
    pub(super) fn after_simple_type(&self, index: usize) -> Option<usize> {
        match self.text(index) {
            word if is_fundamental(word) => Some(index + 1),
            "decltype" => self.closer(index + 1).map(|close| close + if self.text(close + 1) == "::" { 3 } else { 1 }),
            "typename" if self.text(index + 1) == "decltype" => self.after_simple_type(index + 1),
            "typename" => Some(self.scan_path(index + 1)?.0),
            _ => self.scan_path(index).filter(|(_, is_type)| *is_type).map(|(end, _)| end),
        }
    }

    /// Whether a type starts at `index`, and not an expression.
    pub(super) fn is_type(&self, index: usize) -> bool {
        if let Some(end) = self.after_simple_type(index) {
            let declares = matches!(self.text(end + 1), "*" | "&")
                && self.closer(end).is_some_and(|close| matches!(self.text(close + 1), "[" | "("));
            return match self.text(end) {
                "(" => declares,
                next => !matches!(next, "{" | "."),
            };
        }
        // An unknown name is a type where no expression could go on as it does.
        let looks_like_one = self.scan_path(index).is_some_and(|(end, _)| {
            let stars = (end..).take_while(|&at| self.text(at) == "*").count();
            let next = self.token(end + stars);
            match stars {
                0 => next.kind == Kind::Word && !next.starts_line,
                _ => {
                    matches!(next.text, ")" | ">" | ",")
                        || self.is_name(end + stars) && self.text(end + stars + 1) == "="
                }
            }
        });
        looks_like_one || is_specifier(self.text(index))
    }

    pub(super) fn path(&mut self) -> Parsed<'a, Path<'a>> {
        let is_global = self.eat("::");
        let mut qualifiers = Vec::new();
        loop {
            let last = self.segment(is_global || !qualifiers.is_empty())?;
            if !self.eat("::") {
                return Ok(Path { is_global, qualifiers: self.arena.alloc_slice_copy(&qualifiers), last });
            }
            qualifiers.push(last);
        }
    }

    pub(super) fn segment(&mut self, is_qualified: bool) -> Parsed<'a, Segment<'a>> {
        self.eat("template");
        let span = self.span();
        let has_arguments = self.after_arguments(self.at, is_qualified).is_some();
        let name = match self.peek() {
            "operator" => self.operator_name(),
            "~" if self.is_name(self.at + 1) => {
                self.at += 2;
                DESTRUCTOR
            }
            _ => self.name()?,
        };
        let arguments = if has_arguments && self.eat("<") { Some(self.list(">", Self::argument)?) } else { None };
        Ok(Segment { name, arguments, span })
    }

    /// A conversion's type is left for the caller.
    fn operator_name(&mut self) -> &'a str {
        self.next();
        if self.token(self.at).kind == Kind::Word {
            return CONVERSION;
        }
        let first = self.next().text;
        let second =
            if matches!((first, self.peek()), ("(", ")") | ("[", "]") | (">", ">")) { self.next().text } else { "" };
        self.arena.alloc_str(&format!("operator{first}{second}"))
    }

    pub(super) fn argument(&mut self) -> Parsed<'a, Argument<'a>> {
        let is_lone = self.scan_path(self.at).is_some_and(|(end, _)| matches!(self.text(end), "," | ">" | ")" | "..."));
        if !is_lone && self.is_type(self.at) {
            self.type_name().map(Argument::Type)
        } else {
            self.assignment().map(Argument::Value)
        }
    }

    pub(super) fn type_name(&mut self) -> Parsed<'a, &'a TypeExpr<'a>> {
        let base = self.base_type()?;
        match self.declarator(base)? {
            (_, Some(Path { last, .. })) => {
                Err(self.error(&format!("`{}` is not part of a type", last.name), last.span, Mend::Unknown))
            }
            (of, None) => Ok(of),
        }
    }

    pub(super) fn base_type(&mut self) -> Parsed<'a, &'a TypeExpr<'a>> {
        self.specifiers(&mut Vec::new(), None)?.1.ok_or_else(|| self.unexpected("a type"))
    }

    pub(super) fn simple_type(&mut self) -> Parsed<'a, &'a TypeExpr<'a>> {
        self.eat("typename");
        Ok(match self.peek() {
            word if is_fundamental(word) => fundamental(&[self.next().text]),
            "decltype" => {
                self.next();
                let of = TypeExpr::Decltype(self.parenthesized()?);
                if self.eat("::") {
                    TypeExpr::Member(self.alloc(of), self.segment(true).map(|name| self.alloc(name))?)
                } else {
                    of
                }
            }
            _ => TypeExpr::Named(self.path().map(|path| self.alloc(path))?),
        })
        .map(|of| self.alloc(of))
    }

    /// Reads what precedes a declarator. Structs and enums that it defines go to `items`.
    /// There is no type before a constructor, of the class `inside` or another, nor before a conversion.
    pub(super) fn specifiers(
        &mut self,
        items: &mut Vec<Item<'a>>,
        inside: Option<&str>,
    ) -> Parsed<'a, (Specifiers<'a>, Option<&'a TypeExpr<'a>>)> {
        let (mut found, mut named, mut words) = (Specifiers::default(), None, Vec::new());
        let (mut is_const, mut is_volatile) = (false, false);
        loop {
            self.attributes(&mut found)?;
            let is_untyped = named.is_none() && words.is_empty();
            match self.peek() {
                "const" => is_const = true,
                "volatile" => is_volatile = true,
                "static" => found.is_static = true,
                "extern" => found.is_extern = true,
                "constexpr" => found.is_constexpr = true,
                "typedef" => found.is_typedef = true,
                "friend" => found.is_friend = true,
                "explicit" => found.is_explicit = true,
                "virtual" => found.is_virtual = true,
                "__global__" => found.is_kernel = true,
                "__device__" | "__managed__" => found.is_device = true,
                "__shared__" => found.is_shared = true,
                "__constant__" => found.is_constant = true,
                word if is_ignored(word) || (found.is_extern && word.starts_with('"')) => {}
                word if is_fundamental(word) && named.is_none() => words.push(word),
                "struct" | "class" | "union" | "enum" if is_untyped => {
                    named = Some(self.nested(|parser| parser.tagged_type(items, found.is_typedef))?);
                    continue;
                }
                word if is_untyped && (word == "decltype" || self.names_base_type(inside)) => {
                    named = Some(self.simple_type()?);
                    continue;
                }
                _ => break,
            }
            self.next();
        }
        let base = named.or_else(|| (!words.is_empty()).then(|| self.alloc(fundamental(&words))));
        Ok((found, base.map(|of| self.qualified(of, is_const, is_volatile))))
    }

    fn names_base_type(&self, inside: Option<&str>) -> bool {
        self.scan_path(self.at).is_some_and(|(end, _)| {
            let last = self.text(end - 1);
            let constructs = inside == Some(last) || (end > self.at + 1 && self.peek() == last);
            !(constructs && self.text(end) == "(")
        })
    }

    fn qualified(&self, of: &'a TypeExpr<'a>, is_const: bool, is_volatile: bool) -> &'a TypeExpr<'a> {
        if is_const || is_volatile { self.alloc(TypeExpr::Qualified { of, is_const, is_volatile }) } else { of }
    }

    pub(super) fn attributes(&mut self, found: &mut Specifiers<'a>) -> Parsed<'a, ()> {
        loop {
            match self.peek() {
                "[" if self.text(self.at + 1) == "[" => self.skip(),
                "__cluster_dims__" => return Err(self.unsupported("a cluster of blocks", "")),
                "__launch_bounds__" => {
                    self.next();
                    self.expect("(")?;
                    found.launch_bounds = self.list(")", Self::assignment)?;
                }
                "alignas" | "__align__" => found.alignment = self.alignment()?,
                "__attribute__" | "__declspec" => {
                    let end = self.closer(self.at + 1).ok_or_else(|| self.unexpected("an attribute"))?;
                    while self.at <= end {
                        match self.peek().trim_matches('_') {
                            "aligned" | "align" => found.alignment = self.alignment()?,
                            word => {
                                found.is_packed |= word == "packed";
                                self.next();
                            }
                        }
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    fn alignment(&mut self) -> Parsed<'a, Option<Argument<'a>>> {
        self.next();
        self.expect("(")?;
        Ok(self.list(")", Self::argument)?.first().copied())
    }

    pub(super) fn pointers(&mut self, mut of: &'a TypeExpr<'a>) -> Parsed<'a, &'a TypeExpr<'a>> {
        self.nested(|parser| {
            while matches!(parser.peek(), "*" | "&" | "&&") {
                parser.descend()?;
                let (sign, first) = (parser.next().text, parser.at);
                let is_c_restrict = |parser: &Self| parser.peek() == "restrict" && parser.is_name(parser.at + 1);
                while matches!(parser.peek(), "const" | "volatile")
                    || is_restrict(parser.peek())
                    || is_c_restrict(parser)
                {
                    parser.next();
                }
                let has = |word| parser.tokens[first..parser.at].iter().any(|token| token.text.contains(word));
                let derived = match sign {
                    "*" => TypeExpr::Pointer { to: of, is_restrict: has("restrict") },
                    _ => TypeExpr::Reference { to: of, is_rvalue: sign == "&&" },
                };
                of = parser.qualified(parser.alloc(derived), has("const"), has("volatile"));
            }
            Ok(of)
        })
    }

    /// The declared type and name. A function's parameters are left for the caller.
    pub(super) fn declarator(&mut self, base: &'a TypeExpr<'a>) -> Parsed<'a, (&'a TypeExpr<'a>, Option<Path<'a>>)> {
        let of = self.pointers(base)?;
        if let ("(", "*" | "&", Some(close)) = (self.peek(), self.text(self.at + 1), self.closer(self.at)) {
            // In `float (*rows)[4]`, what follows the parentheses applies first.
            let inner = std::mem::replace(&mut self.at, close + 1) + 1;
            let outer = if self.peek() == "(" {
                let error = self.unsupported("a pointer to a function", "Pass a functor or a lambda to a template.");
                self.skip();
                self.alloc(TypeExpr::Broken(error))
            } else {
                self.dimensions(of)?
            };
            let end = std::mem::replace(&mut self.at, inner);
            let declared = self.nested(|parser| parser.declarator(outer))?;
            self.expect(")")?;
            self.at = end;
            return Ok(declared);
        }
        let of = if self.eat("...") { self.alloc(TypeExpr::Pack(of)) } else { of };
        let is_named = self.is_name(self.at) || matches!(self.peek(), "operator" | "~");
        let name = if is_named { Some(self.path()?) } else { None };
        Ok((self.dimensions(of)?, name))
    }

    pub(super) fn dimensions(&mut self, of: &'a TypeExpr<'a>) -> Parsed<'a, &'a TypeExpr<'a>> {
        if self.text(self.at + 1) == "[" || !self.eat("[") {
            return Ok(of);
        }
        let length = self.list("]", Self::expression)?.first().copied();
        let element = self.nested(|parser| parser.dimensions(of))?;
        Ok(self.alloc(TypeExpr::Array(element, length)))
    }
}

fn fundamental<'a>(words: &[&str]) -> TypeExpr<'a> {
    let has = |word| words.contains(&word);
    let (signed, unsigned) = match () {
        _ if has("void") => return TypeExpr::Void,
        _ if has("auto") => return TypeExpr::Auto,
        _ if has("__int128") => {
            const WIDE: &[Path] = &[Path::plain("__int128_t", NOWHERE), Path::plain("__uint128_t", NOWHERE)];
            return TypeExpr::Named(&WIDE[usize::from(has("unsigned"))]);
        }
        _ if has("bool") => (Scalar::Bool, Scalar::Bool),
        _ if has("float") => (Scalar::F32, Scalar::F32),
        _ if has("double") => (Scalar::F64, Scalar::F64),
        _ if has("char") => (Scalar::I8, Scalar::U8),
        _ if has("short") => (Scalar::I16, Scalar::U16),
        _ if has("long") => (Scalar::I64, Scalar::U64),
        _ => (Scalar::I32, Scalar::U32),
    };
    TypeExpr::Scalar(if has("unsigned") { unsigned } else { signed })
}

//! Declarations: of variables, functions, templates and namespaces.

use super::ast::*;
use super::parser::{Parsed, Parser};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context<'a> {
    Namespace,
    Class(&'a str),
    Block,
}

type Template<'a> = &'a [TemplateParameter<'a>];

impl<'a> Parser<'a, '_> {
    pub fn file(&mut self) -> &'a [Item<'a>] {
        self.items(self.tokens.len(), Context::Namespace)
    }

    /// The declarations before the token at `end`.
    pub(super) fn items(&mut self, end: usize, context: Context<'a>) -> &'a [Item<'a>] {
        let mut items = Vec::new();
        while self.at < end {
            let first = self.at;
            if self.peek() == "}" {
                self.blame_brace(&mut items);
            } else if let Err(error) = self.nested(|parser| parser.declaration(&mut items, context)) {
                items.push(self.broken(first, error));
                self.skip_declaration(first, end);
            }
        }
        self.at = end + 1;
        self.arena.alloc_slice_copy(&items)
    }

    /// A spare `}` means that the last function ended before its author meant it to.
    fn blame_brace(&mut self, items: &mut [Item<'a>]) {
        let span = self.next().span;
        let fault = Some(self.error("this `}` closes nothing", span, Mend::Unknown));
        if let Some(item) = items.iter_mut().rfind(|item| item.body().is_some())
            && let Some(function) = item.function()
        {
            let body = function.body.map(|body| Body { fault, ..body });
            item.kind = ItemKind::Function(self.alloc(Function { body, ..*function }));
        }
    }

    fn skip_declaration(&mut self, first: usize, end: usize) {
        let stop = std::mem::replace(&mut self.at, first);
        while self.at < end {
            let last = self.peek();
            self.skip();
            let starts_anew = self.at >= stop && matches!(self.peek(), "__global__" | "__device__" | "template" | "}");
            if matches!(last, ";" | "{") || starts_anew {
                break;
            }
        }
    }

    /// Stands for the declaration at `first`, under the name that it seems to declare.
    pub(super) fn broken(&self, first: usize, error: &'a SyntaxError<'a>) -> Item<'a> {
        let (mut item, mut index) = (Item::new("", error.span, ItemKind::Broken(error)), first);
        let mut in_template = false;
        for _ in 0..100 {
            match self.text(index) {
                "__global__" if index < self.at => item.specifiers.is_kernel = true,
                "template" => in_template = true,
                ">" => in_template = false,
                "__launch_bounds__" | "__align__" | "alignas" | "__attribute__" | "__cluster_dims__" => {
                    index = self.closer(index + 1).unwrap_or(index);
                }
                "(" if !in_template && !matches!(self.text(index + 1), "*" | "&") => {
                    item.kind = ItemKind::Broken(self.alloc(SyntaxError { is_in_function: true, ..*error }));
                    break;
                }
                "(" | "[" | "{" | "=" | ";" | ":" | "" if !in_template => break,
                name if self.is_name(index) => item.name = name,
                _ => {}
            }
            index += 1;
        }
        item
    }

    pub(super) fn declaration(&mut self, items: &mut Vec<Item<'a>>, context: Context<'a>) -> Parsed<'a, ()> {
        let span = self.span();
        if let Some(keyword) = self.misspelt_keyword() {
            return Err(self.error(
                &format!("`{keyword}` has two underscores on each side"),
                span,
                Mend::Replace(keyword),
            ));
        }
        match (self.peek(), self.text(self.at + 1), self.text(self.at + 2)) {
            (";", ..) => self.at += 1,
            ("__pack__", ..) => (self.at, self.packs) = (self.at + 1, !self.packs),
            ("public" | "private" | "protected", ":", _) => self.at += 2,
            ("extern", _, "{") => {
                self.at += 2;
                items.extend(self.braced_items(context)?);
            }
            ("inline", "namespace", _) => {
                self.at += 2;
                self.optional_name();
                items.extend(self.braced_items(context)?);
            }
            ("namespace", ..) => items.extend(self.namespace()?),
            ("using", ..) => items.push(self.using()?),
            ("static_assert", ..) => {
                self.next();
                let (condition, message) = match self.arguments()? {
                    [condition, Expr { kind: ExprKind::String(message), .. }] => (condition, *message),
                    [condition, ..] => (condition, &[][..]),
                    [] => return Err(self.unexpected("a condition")),
                };
                items.push(Item::new("", span, ItemKind::StaticAssert(condition, message)));
                self.expect(";")?;
            }
            ("template", "<", _) => self.template(items, context)?,
            ("template", ..) => {
                self.next();
                let mut declared = Vec::new();
                self.declarators(&mut declared, context)?;
                let instantiate =
                    |item: &Item<'a>| Some(Item { kind: ItemKind::Instantiation(item.function()?), ..*item });
                items.extend(declared.iter().filter_map(instantiate));
            }
            _ => self.declarators(items, context)?,
        }
        Ok(())
    }

    /// `_shared_ float`.
    fn misspelt_keyword(&self) -> Option<&'static str> {
        let is_meant =
            |keyword: &&str| keyword.trim_matches('_') == self.peek().trim_matches('_') && *keyword != self.peek();
        ["__shared__", "__device__", "__constant__"].into_iter().find(is_meant).filter(|_| self.is_type(self.at + 1))
    }

    pub(super) fn braced_items(&mut self, context: Context<'a>) -> Parsed<'a, &'a [Item<'a>]> {
        let end = self.closer(self.at).or((context == Context::Namespace).then_some(self.tokens.len()));
        self.expect("{")?;
        let end = end.ok_or_else(|| self.unclosed(self.at - 1))?;
        Ok(self.items(end, context))
    }

    fn unclosed(&self, open: usize) -> &'a SyntaxError<'a> {
        self.error("this `{` lacks its `}`", self.token(open).span, Mend::Unknown)
    }

    fn namespace(&mut self) -> Parsed<'a, &'a [Item<'a>]> {
        let span = self.next().span;
        let name = self.optional_name();
        let kind = match self.peek() {
            _ if name.is_empty() => return self.braced_items(Context::Namespace),
            "::" => ItemKind::Namespace(self.nested(Self::namespace)?),
            "=" => {
                self.next();
                let path = self.path()?;
                self.expect(";").map(|()| ItemKind::Using(self.alloc(path)))?
            }
            _ => ItemKind::Namespace(self.scoped(|parser| parser.braced_items(Context::Namespace))?),
        };
        Ok(self.alloc([Item::new(name, span, kind)]))
    }

    fn using(&mut self) -> Parsed<'a, Item<'a>> {
        self.next();
        let is_namespace = self.eat("namespace");
        self.eat("typename");
        let path = self.path().map(|path| self.alloc(path))?;
        let Segment { name, span, .. } = path.last;
        let kind = if is_namespace {
            ItemKind::UsingNamespace(path)
        } else if self.eat("=") {
            let of = self.type_name()?;
            self.declare(name, NameKind { is_type: true, is_template: false });
            ItemKind::Alias(of)
        } else {
            ItemKind::Using(path)
        };
        self.expect(";").map(|()| Item::new(name, span, kind))
    }

    fn template(&mut self, items: &mut Vec<Item<'a>>, context: Context<'a>) -> Parsed<'a, ()> {
        let first = items.len();
        let lists = self.scoped(|parser| {
            let mut lists: Vec<Template> = Vec::new();
            while parser.eat("template") {
                parser.expect("<")?;
                lists.push(parser.list(">", Self::template_parameter)?);
            }
            parser.declare_class_template();
            parser.nested(|parser| parser.declaration(items, context)).map(|()| lists)
        })?;
        let Some(item) = items[first..].last_mut() else { return Ok(()) };
        let mut lists = lists.into_iter();
        if let Some(owner) = item.owner.filter(|owner| self.kind_of(owner.name, true).is_template) {
            item.owner = Some(self.alloc(Owner { template: lists.next().unwrap_or_default(), ..*owner }));
        }
        if let Some(own) = lists.next_back() {
            item.template = Some(self.arena.alloc_slice_copy(&[own, item.template.unwrap_or_default()].concat()));
            let is_type = matches!(item.kind, ItemKind::Record(_) | ItemKind::Alias(_));
            self.declare(item.name, NameKind { is_type, is_template: true });
        }
        Ok(())
    }

    /// A class template may name itself in its bases and members.
    fn declare_class_template(&mut self) {
        if matches!(self.peek(), "struct" | "class" | "union") {
            let name = self.closer(self.at + 2).filter(|_| self.text(self.at + 2) == "(").unwrap_or(self.at) + 1;
            self.declare(self.text(name), NameKind { is_type: true, is_template: true });
        }
    }

    fn template_parameter(&mut self) -> Parsed<'a, TemplateParameter<'a>> {
        if self.peek() == "template" {
            self.next();
            self.expect("<")?;
            self.scoped(|parser| parser.list(">", Self::template_parameter))?;
            self.next();
            let name = self.optional_name();
            self.declare_local(name, NameKind { is_type: true, is_template: true });
            return Ok(TemplateParameter::of_type(name));
        }
        let after_name = self.text(self.at + 1 + usize::from(self.is_name(self.at + 1)));
        let is_type = matches!(self.peek(), "typename" | "class") && matches!(after_name, "," | ">" | "=" | "...");
        let base = if is_type {
            self.expect("class").or_else(|_| self.expect("typename")).map(|()| &TypeExpr::Auto)
        } else {
            self.base_type()
        }?;
        let (of, path) = self.declarator(base)?;
        let (of, is_pack) = if let TypeExpr::Pack(of) = *of { (of, true) } else { (of, false) };
        let name = path.map_or("", |path| path.last.name);
        self.declare_local(name, NameKind { is_type, is_template: false });
        let default = if self.eat("=") { Some(self.argument()?) } else { None };
        Ok(TemplateParameter { name, value_type: (!is_type).then_some(of), default, is_pack })
    }

    fn declarators(&mut self, items: &mut Vec<Item<'a>>, context: Context<'a>) -> Parsed<'a, ()> {
        let (before, class) = (items.len(), if let Context::Class(name) = context { Some(name) } else { None });
        let start = self.span().start;
        let (specifiers, base) = self.specifiers(items, class)?;
        if let Some(defined) = items[before..].last().copied() {
            if let (";", ItemKind::Record(_), Some(of)) = (self.peek(), defined.kind, base)
                && defined.name.contains(' ')
            {
                items.push(Item::new("", defined.span, ItemKind::Variable(of, Initializer::Absent)));
            }
            if specifiers.is_kernel || specifiers.is_device && !self.is_name(self.at) {
                self.at -= 1;
                return self.expect(";");
            }
        }
        if let Some(base) = base.filter(|_| self.binds_structure()) {
            return self.structured_binding(base, items);
        }
        while !(base.is_some() && self.eat(";")) {
            let item = self.declared(specifiers, base, context)?;
            items.push(Item { start, ..item });
            if item.body().is_some() {
                break;
            } else if !self.eat(",") {
                return self.expect(";");
            }
        }
        Ok(())
    }

    fn binds_structure(&self) -> bool {
        self.text(self.at + usize::from(matches!(self.peek(), "&" | "&&"))) == "["
    }

    /// `auto [a, b] = value;` is a hidden variable, and a reference to each of its members.
    fn structured_binding(&mut self, base: &'a TypeExpr<'a>, items: &mut Vec<Item<'a>>) -> Parsed<'a, ()> {
        let (span, hidden) = (self.span(), &*self.arena.alloc_str(&format!("the structure {}", self.at)));
        let of = self.pointers(base)?;
        self.expect("[")?;
        let names = self.list("]", |parser| Ok((parser.span(), parser.name()?)))?;
        items.push(Item::new(hidden, span, ItemKind::Variable(of, self.initializer()?)));
        for (position, &(span, name)) in names.iter().enumerate() {
            let member = self.alloc(Expr { kind: ExprKind::Nth(self.mention(hidden, span), position), span });
            let of = &TypeExpr::Reference { to: &TypeExpr::Auto, is_rvalue: true };
            items.push(Item::new(name, span, ItemKind::Variable(of, Initializer::Value(member))));
            self.declare_local(name, NameKind::default());
        }
        self.expect(";")
    }

    fn declared(
        &mut self,
        mut specifiers: Specifiers<'a>,
        base: Option<&'a TypeExpr<'a>>,
        context: Context<'a>,
    ) -> Parsed<'a, Item<'a>> {
        let (mut of, path) = self.declarator(base.unwrap_or(&TypeExpr::Void))?;
        let padding =
            (self.peek() == ":" && matches!(context, Context::Class(_))).then(|| Path::plain("", self.span()));
        let Path { last, qualifiers, .. } = path.or(padding).ok_or_else(|| self.unexpected("a name"))?;
        let name = match last.name {
            CONVERSION => {
                of = self.base_type().and_then(|base| self.pointers(base))?;
                CONVERSION
            }
            name if base.is_none() && name != DESTRUCTOR => CONSTRUCTOR,
            name => name,
        };
        self.attributes(&mut specifiers)?;
        let owner = qualifiers.last().map(|class| self.alloc(Owner { name: class.name, template: &[] }));
        let item = Item {
            specifiers,
            specialization: last.arguments,
            owner,
            ..Item::new(name, last.span, ItemKind::Alias(of))
        };
        if self.peek() == "(" && (matches!(context, Context::Class(_)) || self.has_parameters()) {
            return self.scoped(|parser| parser.function(item, of));
        }
        self.declare(name, NameKind { is_type: specifiers.is_typedef, is_template: false });
        match self.peek() {
            _ if specifiers.is_typedef => Ok(item),
            ":" if matches!(context, Context::Class(_)) => {
                self.next();
                let specifiers = Specifiers { width: Some(self.conditional()?), ..specifiers };
                Ok(Item { kind: ItemKind::Variable(of, self.initializer()?), specifiers, ..item })
            }
            _ => Ok(Item { kind: ItemKind::Variable(of, self.initializer()?), ..item }),
        }
    }

    /// Tells `int f(int)` from `dim3 block(16)`.
    fn has_parameters(&self) -> bool {
        let after = self.closer(self.at).map_or("", |close| self.text(close + 1));
        matches!(self.text(self.at + 1), ")" | "...")
            || self.is_type(self.at + 1)
            || matches!(after, "{" | "->" | "const" | "noexcept" | ":")
    }

    /// The rest of a function, from its parameters on.
    pub(super) fn function(&mut self, mut item: Item<'a>, mut result: &'a TypeExpr<'a>) -> Parsed<'a, Item<'a>> {
        let (mut is_variadic, mut invented) = (false, Vec::new());
        let mut parameters = Vec::new();
        if self.eat("(") {
            let listed = self.list(")", |parser| {
                is_variadic = parser.eat("...");
                let is_void = parser.text(parser.at + 1) == ")" && parser.eat("void");
                if is_variadic || is_void { Ok(None) } else { parser.parameter(&mut invented).map(Some) }
            })?;
            parameters.extend(listed.iter().flatten());
        }
        let mut is_const = false;
        loop {
            self.attributes(&mut item.specifiers)?;
            match self.peek() {
                "const" => is_const = true,
                "volatile" | "override" | "final" | "mutable" | "constexpr" | "&" | "&&" => {}
                "noexcept" | "throw" if self.text(self.at + 1) == "(" => self.at += 1,
                "noexcept" => {}
                "->" => {
                    self.next();
                    result = self.type_name()?;
                    continue;
                }
                _ => break,
            }
            self.skip();
        }
        // The handlers after the body are skipped as faulty declarations.
        self.eat("try");
        let is_defaulted = self.eat("=") && self.next().text == "default";
        let mut initializers = Vec::new();
        while self.eat(if initializers.is_empty() { ":" } else { "," }) {
            initializers.push((self.path()?, self.initializer()?));
        }
        let function = Function {
            result,
            parameters: self.arena.alloc_slice_copy(&parameters),
            is_const,
            is_variadic,
            is_defaulted,
            initializers: self.arena.alloc_slice_copy(&initializers),
            body: (self.peek() == "{").then(|| self.unparsed_body()),
        };
        let template = (!invented.is_empty()).then(|| &*self.arena.alloc_slice_copy(&invented));
        Ok(Item { kind: ItemKind::Function(self.alloc(function)), template, ..item })
    }

    /// An `auto` parameter adds a template parameter to `invented`.
    fn parameter(&mut self, invented: &mut Vec<TemplateParameter<'a>>) -> Parsed<'a, Parameter<'a>> {
        let (start, before) = (self.span(), invented.len());
        let mut base = self.base_type()?;
        if let TypeExpr::Auto | TypeExpr::Qualified { of: TypeExpr::Auto, .. } = base {
            let name = self.arena.alloc_str(&format!("auto {}", invented.len() + 1));
            invented.push(TemplateParameter::of_type(name));
            let of = self.alloc(TypeExpr::Named(self.alloc(Path::plain(name, start))));
            base =
                self.alloc(TypeExpr::Qualified { of, is_const: !matches!(base, TypeExpr::Auto), is_volatile: false });
        }
        let (of, path) = self.declarator(base)?;
        if let (TypeExpr::Pack(_), true) = (of, invented.len() > before) {
            invented[before].is_pack = true;
        }
        self.attributes(&mut Specifiers::default())?;
        let (name, span) = path.map_or(("", start), |path| (path.last.name, path.last.span));
        self.declare_local(name, NameKind::default());
        Ok(Parameter { name, span, of, default: if self.eat("=") { Some(self.assignment()?) } else { None } })
    }

    fn unparsed_body(&mut self) -> Body<'a> {
        let open = self.at;
        let fault = self.closer(open).is_none().then(|| self.unclosed(open));
        self.skip();
        while fault.is_some() && !self.is_done() && !matches!(self.peek(), "__global__" | "template") {
            self.skip();
        }
        Body { tokens: &self.tokens[open..self.at], context: self.arena.alloc_slice_copy(&self.locals), fault }
    }
}

//! Statements. After an error, parsing goes on at the next one.

use bumpalo::Bump;
use warpscope_model::{Scalar, Span};

use super::ast::*;
use super::declaration::Context;
use super::parser::{Names, Parsed, Parser};

impl<'a> Body<'a> {
    pub fn parse(&self, arena: &'a Bump, names: &mut Names<'a>, parameters: &[Parameter<'a>]) -> &'a Stmt<'a> {
        let mut parser = Parser::new(arena, self.tokens, names);
        if let Some(fault) = self.fault {
            return parser.alloc(Stmt { kind: StmtKind::Broken(fault), span: fault.span });
        }
        parser.locals = self.context.to_vec();
        for parameter in parameters {
            parser.declare_local(parameter.name, NameKind::default());
        }
        parser.statement()
    }
}

impl<'a> Parser<'a, '_> {
    fn statement(&mut self) -> &'a Stmt<'a> {
        let (first, start) = (self.at, self.span());
        let kind = self.nested(Self::statement_kind).unwrap_or_else(|error| {
            self.recover(first, error);
            StmtKind::Broken(error)
        });
        self.alloc(Stmt { kind, span: self.since(start) })
    }

    fn recover(&mut self, first: usize, error: &SyntaxError) {
        if matches!(error.mend, Mend::Append(";")) && self.at > first && self.text(first) != "for" {
            return;
        }
        self.at = first;
        while !self.is_done() && (self.at == first || self.peek() != "}") {
            let last = self.peek();
            self.skip();
            if matches!(last, ";" | "{") && !matches!(self.peek(), "else" | ";" | ",") {
                break;
            }
        }
    }

    fn end(&mut self, kind: StmtKind<'a>) -> Parsed<'a, StmtKind<'a>> {
        self.expect(";").map(|()| kind)
    }

    fn statement_kind(&mut self) -> Parsed<'a, StmtKind<'a>> {
        if self.text(self.at + 1) == ":" && self.is_name(self.at) {
            self.at += 2;
            return Ok(StmtKind::Label(self.text(self.at - 2)));
        }
        match self.peek() {
            "{" => self.scoped(Self::block),
            "if" => self.scoped(Self::branches),
            "for" | "while" | "do" | "__unroll__" => self.scoped(Self::repetition),
            "[" if self.text(self.at + 1) == "[" => {
                self.skip();
                Ok(self.statement().kind)
            }
            // In host code the handlers are skipped, and in device code there is no `try`.
            "try" => {
                self.next();
                self.scoped(Self::block)
            }
            "asm" | "__asm__" | "__asm" => Err(self.unsupported("inline PTX", "Write it in C, or with an intrinsic.")),
            "switch" | "case" | "default" | "break" | "continue" | "goto" | "return" | ";" => self.jump(),
            _ => self.simple(),
        }
    }

    fn jump(&mut self) -> Parsed<'a, StmtKind<'a>> {
        let kind = match self.next().text {
            "switch" => return self.scoped(Self::switch),
            word @ ("case" | "default") => {
                let value = if word == "case" { Some(self.assignment()?) } else { None };
                return self.expect(":").map(|()| StmtKind::Case(value));
            }
            "break" => StmtKind::Break,
            "continue" => StmtKind::Continue,
            "goto" => StmtKind::Goto(self.name()?),
            "return" => StmtKind::Return(self.optional_expression(";")?),
            _ => return Ok(StmtKind::Block(&[])),
        };
        self.end(kind)
    }

    fn switch(&mut self) -> Parsed<'a, StmtKind<'a>> {
        let (start, value) = self.condition()?;
        let kind = StmtKind::Switch(value, self.body());
        Ok(start.map_or(kind, |start| StmtKind::Block(self.alloc([*start, Stmt { kind, span: value.span }]))))
    }

    fn starts_declaration(&self) -> bool {
        self.is_type(self.at) || matches!(self.peek(), "using" | "static_assert" | "namespace")
    }

    /// A declaration or an expression, with its `;`.
    fn simple(&mut self) -> Parsed<'a, StmtKind<'a>> {
        if !self.starts_declaration() {
            let expression = self.expression()?;
            return self.end(StmtKind::Expr(expression));
        }
        let (first, mut items) = (self.at, Vec::new());
        if let Err(error) = self.declaration(&mut items, Context::Block) {
            // What it meant to declare is marked, so that its uses bring no more errors.
            items.push(self.broken(first, error));
            self.recover(first, error);
        }
        Ok(StmtKind::Declare(self.arena.alloc_slice_copy(&items)))
    }

    fn optional_expression(&mut self, end: &str) -> Parsed<'a, Option<&'a Expr<'a>>> {
        if self.peek() == end { Ok(None) } else { self.expression().map(Some) }
    }

    fn block(&mut self) -> Parsed<'a, StmtKind<'a>> {
        self.expect("{")?;
        let mut statements = Vec::new();
        while self.peek() != "}" && !self.is_done() {
            statements.push(*self.statement());
        }
        self.expect("}")?;
        Ok(StmtKind::Block(self.arena.alloc_slice_copy(&statements)))
    }

    /// The statement that an `if` or a loop governs, with any labels before it.
    fn body(&mut self) -> &'a Stmt<'a> {
        let mut statements = vec![*self.scoped(Self::statement)];
        while matches!(statements[statements.len() - 1].kind, StmtKind::Label(_) | StmtKind::Case(_)) {
            statements.push(*self.scoped(Self::statement));
        }
        self.alloc(Stmt { span: statements[0].span, kind: StmtKind::Block(self.arena.alloc_slice_copy(&statements)) })
    }

    fn branches(&mut self) -> Parsed<'a, StmtKind<'a>> {
        let mut branches = Vec::new();
        let otherwise = loop {
            self.next();
            let is_constexpr = self.eat("constexpr");
            let (start, test) = self.condition()?;
            branches.push(Branch { is_constexpr, start, test, body: self.body() });
            if !self.eat("else") {
                break None;
            } else if self.peek() != "if" {
                break Some(self.body());
            }
        };
        Ok(StmtKind::If(self.arena.alloc_slice_copy(&branches), otherwise))
    }

    /// `(test)`, `(int a = f(); test)` or `(int a = f())`.
    fn condition(&mut self) -> Parsed<'a, (Option<&'a Stmt<'a>>, &'a Expr<'a>)> {
        if self.peek() != "(" || !self.is_type(self.at + 1) {
            return Ok((None, self.parenthesized()?));
        }
        self.next();
        let variable = self.loop_variable()?;
        let initializer = self.initializer()?;
        let start = self.declaring(variable, initializer);
        let test = if self.eat(";") { self.expression()? } else { self.mention(variable.name, variable.span) };
        self.expect(")").map(|()| (Some(start), test))
    }

    fn loop_variable(&mut self) -> Parsed<'a, Parameter<'a>> {
        let base = self.base_type()?;
        let (of, name) = self.declarator(base)?;
        let Segment { name, span, .. } = name.ok_or_else(|| self.unexpected("a name"))?.last;
        self.declare_local(name, NameKind::default());
        Ok(Parameter { name, span, of, default: None })
    }

    fn declaring(&self, variable: Parameter<'a>, initializer: Initializer<'a>) -> &'a Stmt<'a> {
        let item = Item::new(variable.name, variable.span, ItemKind::Variable(variable.of, initializer));
        self.alloc(Stmt { kind: StmtKind::Declare(self.alloc([item])), span: variable.span })
    }

    pub(super) fn mention(&self, name: &'a str, span: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind: ExprKind::Name(self.alloc(Path::plain(name, span))), span })
    }

    fn repetition(&mut self) -> Parsed<'a, StmtKind<'a>> {
        let mut unroll = None;
        while self.eat("__unroll__") {
            self.expect("(")?;
            unroll = Some(self.list(")", Self::expression)?.first().copied());
        }
        let (mut start, mut step, tests_first) = (None, None, self.peek() != "do");
        let (test, body) = if self.eat("while") {
            match (self.condition()?, self.body()) {
                ((None, test), body) => (Some(test), body),
                // The variable is made anew for each pass.
                ((start, test), body) => {
                    let branches = self.alloc([Branch { is_constexpr: false, start, test, body }]);
                    let leave = self.alloc(Stmt { kind: StmtKind::Break, span: test.span });
                    (None, self.alloc(Stmt { kind: StmtKind::If(branches, Some(leave)), span: test.span }))
                }
            }
        } else if self.eat("do") {
            let body = self.body();
            self.expect("while")?;
            let test = self.parenthesized()?;
            self.expect(";").map(|()| (Some(test), body))?
        } else if self.eat("for") {
            let close = self.closer(self.at).unwrap_or(self.at);
            self.expect("(")?;
            let header = self.tokens.get(self.at..close).unwrap_or_default();
            if header.iter().any(|token| token.text == ":") && header.iter().all(|token| token.text != ";") {
                return self.range_loop(unroll);
            }
            let span = self.span();
            let kind = if self.eat(";") { StmtKind::Block(&[]) } else { self.simple()? };
            if let StmtKind::Declare([.., Item { kind: ItemKind::Broken(error), .. }]) = kind {
                return Err(error);
            }
            start = Some(self.alloc(Stmt { kind, span }));
            let test = self.optional_expression(";")?;
            self.expect(";")?;
            step = self.optional_expression(")")?;
            self.expect(")")?;
            (test, self.body())
        } else {
            // A pragma before anything else has no effect.
            return Ok(if self.peek() == "}" { StmtKind::Block(&[]) } else { self.statement().kind });
        };
        Ok(StmtKind::Loop(self.alloc(Loop { start, test, step, body, tests_first, unroll })))
    }

    /// `for (T x : array)` becomes a loop over an index.
    fn range_loop(&mut self, unroll: Option<Option<&'a Expr<'a>>>) -> Parsed<'a, StmtKind<'a>> {
        let variable = self.loop_variable()?;
        self.expect(":")?;
        let range = self.expression()?;
        self.expect(")")?;
        let (span, body) = (range.span, *self.body());
        let node = |kind| self.alloc(Expr { kind, span });
        let hidden = |name, of, value| *self.declaring(Parameter { name, of, ..variable }, Initializer::Value(value));
        let (array, index) = (self.mention("the range", span), self.mention("the index", span));
        let ask = |name| node(ExprKind::Call(self.mention(name, span), std::slice::from_ref(array)));
        let (start, length) = (ask("__range_start"), ask("__range_length"));
        let (test, step) = (node(ExprKind::Binary("<", index, length)), node(ExprKind::Unary("++", index)));
        let element = hidden(variable.name, variable.of, node(ExprKind::Binary("[]", start, index)));
        let array = hidden("the range", &TypeExpr::Reference { to: &TypeExpr::Auto, is_rvalue: true }, range);
        let index = hidden("the index", &TypeExpr::Auto, node(ExprKind::Literal(Scalar::I32, 0)));
        let body = self.alloc(Stmt { kind: StmtKind::Block(self.alloc([element, body])), span });
        let repeat = Loop { start: None, test: Some(test), step: Some(step), body, tests_first: true, unroll };
        Ok(StmtKind::Block(self.alloc([array, index, Stmt { kind: StmtKind::Loop(self.alloc(repeat)), span }])))
    }
}

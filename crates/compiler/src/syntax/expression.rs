//! Expressions, by precedence climbing.

use warpscope_model::{Scalar, Span};

use super::ast::*;
use super::lexer::Kind;
use super::literal;
use super::parser::{Parsed, Parser};
use crate::limits;

type Node<'a> = Parsed<'a, &'a Expr<'a>>;

const COMMA: u8 = 1;
const ASSIGNMENT: u8 = 2;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "," => COMMA,
        "?" | "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => ASSIGNMENT,
        "||" => 3,
        "&&" => 4,
        "|" => 5,
        "^" => 6,
        "&" => 7,
        "==" | "!=" => 8,
        "<" | ">" | "<=" | ">=" => 9,
        "<<" | ">>" => 10,
        "+" | "-" => 11,
        "*" | "/" | "%" => 12,
        _ => return None,
    })
}

impl<'a> Parser<'a, '_> {
    pub fn whole_expression(&mut self) -> Node<'a> {
        let expression = self.expression()?;
        if self.is_done() { Ok(expression) } else { Err(self.unexpected("an operator")) }
    }

    pub(super) fn expression(&mut self) -> Node<'a> {
        self.binary(COMMA)
    }

    pub(super) fn assignment<T: From<&'a Expr<'a>>>(&mut self) -> Parsed<'a, T> {
        let value = self.binary(ASSIGNMENT)?;
        Ok(if self.eat("...") { self.node(ExprKind::Expand(value), value.span) } else { value }.into())
    }

    /// What binds tighter than an assignment.
    pub(super) fn conditional(&mut self) -> Node<'a> {
        self.binary(ASSIGNMENT + 1)
    }

    /// From the `...` of a fold on.
    #[inline(never)]
    fn fold(&mut self, before: Option<(&'a Expr<'a>, &'a str)>) -> Node<'a> {
        let start = self.next().span;
        let after = Some(self.operator()).filter(|operator| precedence(operator).is_some());
        self.at += after.map_or(0, |operator| 1 + usize::from(operator == ">>"));
        let right = after.map(|_| self.nested(Self::unary)).transpose()?;
        let operator = after.or(before.map(|(_, operator)| operator)).ok_or_else(|| self.unexpected("an operator"))?;
        Ok(self.node(ExprKind::Fold(operator, [before.map(|(left, _)| left), right]), start))
    }

    pub(super) fn parenthesized(&mut self) -> Node<'a> {
        self.expect("(")?;
        self.list(")", Self::expression)?.first().copied().ok_or_else(|| {
            self.at -= 1;
            self.unexpected("a value")
        })
    }

    pub(super) fn node(&self, kind: ExprKind<'a>, start: Span) -> &'a Expr<'a> {
        self.alloc(Expr { kind, span: self.since(start) })
    }

    fn operator(&self) -> &'a str {
        let next = self.token(self.at + 1);
        match self.peek() {
            ">" if self.in_angles || (next.text, self.text(self.at + 2)) == (">", ">") => "",
            ">" if next.text == ">" && !next.follows_space => ">>",
            other => other,
        }
    }

    fn binary(&mut self, lowest: u8) -> Node<'a> {
        let start = self.span();
        let mut left = if self.peek() == "..." { self.fold(None) } else { self.unary() }?;
        for _ in 0..limits::DEPTH {
            let operator = self.operator();
            let Some(level) = precedence(operator).filter(|&level| level >= lowest) else { return Ok(left) };
            self.at += 1 + usize::from(operator == ">>");
            if self.peek() == "..." {
                return self.fold(Some((left, operator)));
            }
            let kind = self.nested(|parser| {
                if operator != "?" {
                    return Ok(ExprKind::Binary(operator, left, parser.binary(level + u8::from(level != ASSIGNMENT))?));
                }
                let yes = parser.expression()?;
                parser.expect(":")?;
                Ok(ExprKind::Conditional(left, yes, parser.assignment()?))
            })?;
            left = self.node(kind, start);
        }
        Err(self.error(&format!("this expression chains over {} operators", limits::DEPTH), start, Mend::Unknown))
    }

    fn unary(&mut self) -> Node<'a> {
        let start = self.span();
        let kind = match self.peek() {
            "+" | "-" | "!" | "~" | "*" | "&" | "++" | "--" => {
                ExprKind::Unary(self.next().text, self.nested(Self::unary)?)
            }
            "(" if self.is_type(self.at + 1) => self.cast()?,
            "sizeof" if self.text(self.at + 1) == "..." => {
                self.at += 2;
                match self.parenthesized()?.kind {
                    ExprKind::Name(path) => ExprKind::PackSize(path),
                    _ => return Err(self.unexpected("the name of a pack")),
                }
            }
            "sizeof" => ExprKind::SizeOf(self.measured()?),
            "alignof" | "__alignof__" | "__alignof" => ExprKind::AlignOf(self.measured()?),
            "new" => {
                self.next();
                self.type_name().map(|_| ExprKind::New)?
            }
            "delete" => return Err(self.unsupported("`delete` in device code", crate::unsupported::ALLOCATE)),
            "throw" => return Err(self.error("device code cannot throw", start, Mend::Unknown)),
            _ => return self.nested(Self::postfix),
        };
        Ok(self.node(kind, start))
    }

    fn cast(&mut self) -> Parsed<'a, ExprKind<'a>> {
        self.next();
        let to = self.nested(Self::type_name)?;
        self.expect(")")?;
        Ok(ExprKind::Cast { to, operand: self.nested(Self::unary)?, reinterprets: false })
    }

    fn measured(&mut self) -> Parsed<'a, Argument<'a>> {
        self.next();
        if !(self.peek() == "(" && self.is_type(self.at + 1)) {
            return self.nested(Self::unary).map(Argument::Value);
        }
        self.next();
        let argument = self.nested(Self::argument)?;
        self.expect(")").map(|()| argument)
    }

    fn postfix(&mut self) -> Node<'a> {
        let start = self.span();
        let mut operand = self.primary()?;
        loop {
            let kind = match self.peek() {
                "(" => ExprKind::Call(operand, self.arguments()?),
                "[" => {
                    self.next();
                    let index = self.list("]", Self::expression)?.first().copied();
                    ExprKind::Binary("[]", operand, index.ok_or_else(|| self.unexpected("an index"))?)
                }
                "++" | "--" => ExprKind::Postfix(self.next().text, operand),
                "." | "->" => {
                    let arrow = self.next().text == "->";
                    let object = if arrow { self.node(ExprKind::Unary("->", operand), start) } else { operand };
                    ExprKind::Member(object, self.segment(true).map(|member| self.alloc(member))?)
                }
                "<<" if self.text(self.at + 1) == "<" => self.launch(operand)?,
                _ => return Ok(operand),
            };
            self.descend()?;
            operand = self.node(kind, start);
        }
    }

    pub(super) fn arguments(&mut self) -> Parsed<'a, &'a [Expr<'a>]> {
        self.expect("(")?;
        self.list(")", Self::assignment)
    }

    fn launch(&mut self, kernel: &'a Expr<'a>) -> Parsed<'a, ExprKind<'a>> {
        self.at += 2;
        let mut configuration = vec![self.assignment()?];
        while self.eat(",") {
            configuration.push(self.assignment()?);
        }
        let configuration = self.arena.alloc_slice_copy(&configuration);
        [">"; 3].into_iter().try_for_each(|close| self.expect(close))?;
        let arguments = self.arguments()?;
        Ok(ExprKind::Launch(self.alloc(Launch { kernel, configuration, arguments })))
    }

    fn primary(&mut self) -> Node<'a> {
        let start = self.span();
        let kind = match self.peek() {
            "(" => return self.parenthesized(),
            "{" => {
                self.next();
                ExprKind::List(self.list("}", Self::element)?)
            }
            "[" => self.scoped(Self::lambda)?,
            "static_cast" | "const_cast" | "reinterpret_cast" => self.named_cast()?,
            _ if self.after_simple_type(self.at).is_some_and(|end| matches!(self.text(end), "(" | "{")) => {
                ExprKind::Construct(self.simple_type()?, self.initializer()?)
            }
            word if self.is_name(self.at) || matches!(word, "::" | "operator") => self.named()?,
            _ => self.literal()?,
        };
        Ok(self.node(kind, start))
    }

    fn named(&mut self) -> Parsed<'a, ExprKind<'a>> {
        self.path().map(|path| ExprKind::Name(self.alloc(path)))
    }

    fn named_cast(&mut self) -> Parsed<'a, ExprKind<'a>> {
        let reinterprets = self.next().text == "reinterpret_cast";
        self.expect("<")?;
        let to = self.type_name()?;
        self.expect(">")?;
        Ok(ExprKind::Cast { to, operand: self.parenthesized()?, reinterprets })
    }

    fn element(&mut self) -> Parsed<'a, Expr<'a>> {
        let start = self.span();
        if !self.eat(".") {
            return self.assignment();
        }
        let name = self.name()?;
        self.eat("=");
        Ok(Expr { kind: ExprKind::Designated(name, self.assignment()?), span: self.since(start) })
    }

    pub(super) fn initializer(&mut self) -> Parsed<'a, Initializer<'a>> {
        Ok(match self.peek() {
            "(" => Initializer::Arguments(self.arguments()?),
            "{" => Initializer::Value(self.primary()?),
            _ if self.eat("=") => Initializer::Value(self.assignment()?),
            _ => Initializer::Absent,
        })
    }

    fn literal(&mut self) -> Parsed<'a, ExprKind<'a>> {
        let token = self.token(self.at);
        let malformed =
            |noun| self.error(&format!("`{}` is not a valid {noun}", token.text), token.span, Mend::Unknown);
        let kind = match (token.kind, token.text) {
            (_, "true" | "false") => ExprKind::Literal(Scalar::Bool, (token.text == "true").into()),
            (_, "nullptr") => ExprKind::Null,
            (Kind::String, _) => return Ok(ExprKind::String(self.string())),
            (Kind::Number, text) => {
                let (scalar, bits) = literal::number(text).ok_or_else(|| malformed("number"))?;
                ExprKind::Literal(scalar, bits)
            }
            (Kind::Character, text) => match literal::unquote(text)[..] {
                [byte] => ExprKind::Literal(Scalar::I8, byte as i8 as u64),
                _ => return Err(malformed("character")),
            },
            _ => return Err(self.unexpected("a value")),
        };
        self.next();
        Ok(kind)
    }

    pub(super) fn string(&mut self) -> &'a [u8] {
        let mut bytes = Vec::new();
        while self.token(self.at).kind == Kind::String {
            bytes.extend(literal::unquote(self.next().text));
        }
        self.arena.alloc_slice_copy(&bytes)
    }

    fn lambda(&mut self) -> Parsed<'a, ExprKind<'a>> {
        let span = self.next().span;
        let captures = self.list("]", |parser| {
            let by_reference = parser.eat("&");
            let _ = parser.eat("=") || parser.eat("*");
            let name = parser.optional_name();
            Ok(Capture { name, by_reference, value: if parser.eat("=") { Some(parser.assignment()?) } else { None } })
        })?;
        while matches!(self.peek(), "__device__" | "__host__") {
            self.next();
        }
        let specifiers = Specifiers { is_device: true, ..Specifiers::default() };
        let call = self.function(
            Item { specifiers, ..Item::new("operator()", span, ItemKind::Namespace(&[])) },
            &TypeExpr::Auto,
        )?;
        match call.body() {
            Some(_) => Ok(ExprKind::Lambda(self.alloc(Lambda { captures, call }))),
            None => Err(self.unexpected("the body of a lambda")),
        }
    }
}

impl<'a> From<&Expr<'a>> for Expr<'a> {
    fn from(expression: &Expr<'a>) -> Self {
        *expression
    }
}

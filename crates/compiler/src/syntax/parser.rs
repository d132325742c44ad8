//! The parser's cursor, its errors, and what it knows of names. It looks ahead but never backtracks.

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use warpscope_model::Span;

use super::ast::{Mend, NameKind, SyntaxError};
use super::lexer::{Kind, Token, join};
use crate::limits;

pub type Parsed<'a, T> = Result<T, &'a SyntaxError<'a>>;

/// The types and templates of all namespaces and classes together.
pub type Names<'a> = FxHashMap<&'a str, NameKind>;

pub struct Parser<'a, 'n> {
    pub(super) arena: &'a Bump,
    pub(super) tokens: &'a [Token<'a>],
    pub(super) at: usize,
    names: &'n mut Names<'a>,
    /// Names that hide those in `names`, innermost last.
    pub(super) locals: Vec<(&'a str, NameKind)>,
    /// For each opening bracket, the index of the one that closes it.
    closers: Vec<Option<u32>>,
    pub(super) depth: u32,
    /// Within template arguments, `>` is no operator.
    pub(super) in_angles: bool,
    /// Whether a `#pragma pack` has been passed.
    pub(super) packs: bool,
}

impl<'a, 'n> Parser<'a, 'n> {
    pub fn new(arena: &'a Bump, tokens: &'a [Token<'a>], names: &'n mut Names<'a>) -> Self {
        let closers = match_brackets(tokens);
        Self { arena, tokens, at: 0, names, locals: Vec::new(), closers, depth: 0, in_angles: false, packs: false }
    }

    pub(super) fn token(&self, index: usize) -> Token<'a> {
        let end = || Token::new(Kind::End, "", self.tokens.last().map(|last| last.span).unwrap_or_default());
        self.tokens.get(index).copied().unwrap_or_else(end)
    }

    pub(super) fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    pub(super) fn peek(&self) -> &'a str {
        self.text(self.at)
    }

    pub(super) fn is_done(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub(super) fn span(&self) -> Span {
        self.token(self.at).span
    }

    pub(super) fn since(&self, start: Span) -> Span {
        join(start, self.token(self.at.saturating_sub(1)).span)
    }

    pub(super) fn next(&mut self) -> Token<'a> {
        self.at += 1;
        self.token(self.at - 1)
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, text: &'static str) -> Parsed<'a, ()> {
        if self.eat(text) {
            return Ok(());
        }
        let (previous, next) = (self.token(self.at.saturating_sub(1)), self.token(self.at));
        if next.kind == Kind::Stray {
            return Err(self.unexpected(""));
        }
        let is_plain = next.starts_line || matches!(next.text, ";" | "{" | "}" | "");
        let mend = if is_plain { Mend::Append(text) } else { Mend::Unknown };
        Err(self.error(&format!("expected `{text}` after `{}`", previous.text), previous.span, mend))
    }

    pub(super) fn is_name(&self, index: usize) -> bool {
        self.token(index).kind == Kind::Word && !is_keyword(self.text(index))
    }

    pub(super) fn name(&mut self) -> Parsed<'a, &'a str> {
        if self.is_name(self.at) { Ok(self.next().text) } else { Err(self.unexpected("a name")) }
    }

    pub(super) fn optional_name(&mut self) -> &'a str {
        if self.is_name(self.at) { self.next().text } else { "" }
    }

    pub(super) fn error(&self, message: &str, span: Span, mend: Mend) -> &'a SyntaxError<'a> {
        self.arena.alloc(SyntaxError { message: self.arena.alloc_str(message), span, mend, is_in_function: false })
    }

    pub(super) fn unexpected(&self, wanted: &str) -> &'a SyntaxError<'a> {
        let Token { text, span, kind, .. } = self.token(self.at);
        let (message, mend) = match (kind, text.chars().next()) {
            (Kind::Stray, Some('"' | '\'' | '“' | '”' | '‘' | '’')) => {
                ("this quote is never closed".into(), Mend::Unknown)
            }
            (Kind::Stray, Some(stray)) => {
                let message = format!("the character `{}` (U+{:04X}) is not C", stray.escape_debug(), u32::from(stray));
                (message, Mend::Replace(meant_by(stray)))
            }
            (Kind::End, _) => (format!("expected {wanted} before the end"), Mend::Unknown),
            _ => (format!("expected {wanted}, found `{text}`"), Mend::Unknown),
        };
        self.error(&message, span, mend)
    }

    pub(super) fn unsupported(&self, what: &str, way_forward: &'static str) -> &'a SyntaxError<'a> {
        self.error(&crate::unsupported::message(what), self.span(), Mend::Avoid(way_forward))
    }

    /// Goes a level deeper, until `nested` returns.
    pub(super) fn descend(&mut self) -> Parsed<'a, ()> {
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(self.error(&format!("this nests over {} deep", limits::NESTING), self.span(), Mend::Unknown));
        }
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<'a, T>) -> Parsed<'a, T> {
        let depth = self.depth;
        let result = self.descend().and_then(|()| parse(self));
        self.depth = depth;
        result
    }

    /// Forgets the names that `parse` declares.
    pub(super) fn scoped<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.locals.len();
        let result = parse(self);
        self.locals.truncate(count);
        result
    }

    /// What stands between commas, up to and with `close`.
    pub(super) fn list<T: Copy>(
        &mut self,
        close: &'static str,
        mut element: impl FnMut(&mut Self) -> Parsed<'a, T>,
    ) -> Parsed<'a, &'a [T]> {
        let outer = std::mem::replace(&mut self.in_angles, close == ">");
        let mut elements = Vec::new();
        let result = self.nested(|parser| {
            while !parser.eat(close) {
                elements.push(element(parser)?);
                if !parser.eat(",") {
                    return parser.expect(close);
                }
            }
            Ok(())
        });
        self.in_angles = outer;
        result.map(|()| &*self.arena.alloc_slice_copy(&elements))
    }

    pub(super) fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    pub(super) fn closer(&self, open: usize) -> Option<usize> {
        self.closers.get(open).copied().flatten().map(|close| close as usize)
    }

    /// Steps over one token, or over a whole pair of brackets.
    pub(super) fn skip(&mut self) {
        self.at = self.closer(self.at).unwrap_or(self.at) + 1;
    }

    pub(super) fn kind_of(&self, name: &str, is_qualified: bool) -> NameKind {
        let local = self.locals.iter().rev().find(|(local, _)| !is_qualified && *local == name);
        local.map(|(_, kind)| kind).or(self.names.get(name)).copied().unwrap_or_default()
    }

    pub(super) fn declare_local(&mut self, name: &'a str, kind: NameKind) {
        if self.kind_of(name, false) != kind {
            self.locals.push((name, kind));
        }
    }

    pub(super) fn declare(&mut self, name: &'a str, kind: NameKind) {
        if kind != NameKind::default() {
            let known = self.names.entry(name).or_default();
            *known =
                NameKind { is_type: known.is_type || kind.is_type, is_template: known.is_template || kind.is_template };
        }
        self.declare_local(name, kind);
    }
}

fn match_brackets(tokens: &[Token]) -> Vec<Option<u32>> {
    let (mut closers, mut open) = (vec![None; tokens.len()], Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let opener = match token.text {
            "(" | "[" | "{" => {
                open.push(index);
                continue;
            }
            // No body holds a kernel, so a missing brace does not swallow the next one.
            "__global__" => {
                open.retain(|&at| {
                    tokens[at.saturating_sub(2)..at].iter().any(|t| matches!(t.text, "namespace" | "extern"))
                });
                open.truncate(limits::NESTING as usize);
                continue;
            }
            ")" => "(",
            "]" => "[",
            "}" => "{",
            _ => continue,
        };
        while opener == "{" && open.pop_if(|at| tokens[*at].text != "{").is_some() {}
        if let Some(at) = open.pop_if(|at| tokens[*at].text == opener) {
            closers[at] = Some(index as u32);
        }
    }
    closers
}

fn meant_by(stray: char) -> &'static str {
    const ASCII: &str =
        "!\"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_`abcdefghijklmnopqrstuvwxyz{|}~";
    match stray {
        '—' => "--",
        '→' => "->",
        '÷' => "/",
        '·' | '⋅' => "*",
        '«' | '≪' => "<<",
        '»' | '≫' => ">>",
        '！'..='～' => &ASCII[stray as usize - '！' as usize..][..1],
        _ => "",
    }
}

#[rustfmt::skip]
fn is_keyword(word: &str) -> bool {
    super::type_name::is_specifier(word) || matches!(word,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break" | "continue" | "return" | "goto"
        | "sizeof" | "alignof" | "true" | "false" | "nullptr" | "operator" | "template" | "namespace" | "using" | "new"
        | "delete" | "try" | "throw" | "static_assert" | "public" | "private" | "protected" | "__unroll__"
        | "static_cast" | "const_cast" | "reinterpret_cast" | "asm" | "__asm__" | "__asm")
}

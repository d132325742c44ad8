//! The directives. Headers are not read: the prelude stands in for the standard ones.

use bumpalo::Bump;
use warpscope_model::{Diagnostic, Span};

use super::lexer::{Kind, Token, join, lex, lex_at, spell};
use super::macros::{Expander, Macro, Macros, pragma};
use super::{condition, paste};
use crate::limits;

const STANDARD_HEADERS: &str = "assert ctype errno float inttypes limits malloc math memory omp pthread stdarg \
    stdbool stddef stdint stdio stdlib string time unistd windows vector_types vector_functions driver_types cuComplex";

pub struct Preprocessor<'a> {
    expander: Expander<'a>,
    conditions: Vec<Condition>,
    /// Text since the last change to the macros, not yet expanded.
    pending: Vec<Token<'a>>,
    output: Vec<Token<'a>>,
    pub missing_headers: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

struct Condition {
    span: Span,
    is_active: bool,
    /// No later branch can be taken.
    is_settled: bool,
}

impl<'a> Preprocessor<'a> {
    pub fn new(arena: &'a Bump, macros: Macros<'a>) -> Self {
        Self {
            expander: Expander::new(arena, macros),
            conditions: Vec::new(),
            pending: Vec::new(),
            output: Vec::new(),
            missing_headers: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn into_macros(self) -> Macros<'a> {
        self.expander.macros
    }

    /// Takes `NAME` or `NAME=VALUE`, as `-D` does.
    pub fn predefine(&mut self, definition: &str) -> Result<(), Diagnostic> {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.define(&lex_at(self.expander.arena, &format!("{name} {value}"), Span::default()), Span::default())
    }

    /// The user's text.
    pub fn source(&mut self, text: &str) -> Result<&'a [Token<'a>], Diagnostic> {
        if text.len() > limits::SOURCE_BYTES {
            return Err(Diagnostic::error(format!("the source is over {} bytes long", limits::SOURCE_BYTES)));
        }
        let arena = self.expander.arena;
        let tokens = lex(arena, arena.alloc_str(&paste::clean(text)));
        match tokens.last().filter(|last| last.kind == Kind::Stray && last.text.starts_with("/*")) {
            Some(last) => Err(Diagnostic::error("this comment lacks its `*/`").at(last.span)),
            None => self.run(&tokens),
        }
    }

    /// Text that is not in the user's file, whose tokens have no place.
    pub fn hidden(&mut self, text: &str) -> Result<&'a [Token<'a>], Diagnostic> {
        self.run(&lex_at(self.expander.arena, text, Span::default()))
    }

    fn run(&mut self, tokens: &[Token<'a>]) -> Result<&'a [Token<'a>], Diagnostic> {
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            match line {
                [hash, name, rest @ ..] if hash.text == "#" => {
                    self.directive(name.text, rest, join(hash.span, name.span))?
                }
                [hash] if hash.text == "#" => {}
                _ if self.is_active() => self.pending.extend(line),
                _ => {}
            }
        }
        if let Some(open) = self.conditions.last() {
            return Err(Diagnostic::error("this conditional lacks its `#endif`").at(open.span));
        }
        self.flush()?;
        let revive =
            |token: Token<'a>| if token.kind == Kind::Inert { Token { kind: Kind::Word, ..token } } else { token };
        Ok(self.expander.arena.alloc_slice_fill_iter(self.output.drain(..).map(revive)))
    }

    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.is_active)
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        self.output.extend(self.expander.expand(&self.pending)?);
        self.pending.clear();
        Ok(())
    }

    fn directive(&mut self, name: &str, rest: &[Token<'a>], span: Span) -> Result<(), Diagnostic> {
        let unopened = || Diagnostic::error(format!("`#{name}` has no `#if` before it")).at(span);
        match name {
            "if" | "ifdef" | "ifndef" => self.branch(name, rest, span, !self.is_active())?,
            "else" | "elif" | "elifdef" | "elifndef" => {
                let previous = self.conditions.pop().ok_or_else(unopened)?;
                self.branch(name, rest, span, previous.is_settled)?;
            }
            "endif" => _ = self.conditions.pop().ok_or_else(unopened)?,
            _ if !self.is_active() => {}
            "define" => self.define(rest, span)?,
            "undef" => {
                self.flush()?;
                self.expander.macros.remove(rest.first().map_or("", |token| token.text));
            }
            "include" => self.include(&spell(rest)),
            "pragma" => self.pending.extend(pragma(rest)),
            "error" => return Err(Diagnostic::error(format!("`#error {}`", spell(rest))).at(span)),
            "warning" => self.warnings.push(Diagnostic::warning(format!("`#warning {}`", spell(rest))).at(span)),
            "line" => {}
            _ => return Err(Diagnostic::error(format!("there is no directive `#{name}`")).at(span)),
        }
        Ok(())
    }

    fn branch(&mut self, name: &str, rest: &[Token<'a>], span: Span, is_settled: bool) -> Result<(), Diagnostic> {
        let is_defined = rest.first().is_some_and(|name| self.expander.macros.contains_key(name.text));
        let is_active = !is_settled
            && match name {
                "else" => true,
                "ifdef" | "elifdef" => is_defined,
                "ifndef" | "elifndef" => !is_defined,
                _ => condition::holds(&mut self.expander, rest, span)?,
            };
        self.conditions.push(Condition { span, is_active, is_settled: is_settled || is_active });
        Ok(())
    }

    fn include(&mut self, spelled: &str) {
        let name = spelled.trim_matches(['<', '>', '"', '“', '”', ' ']);
        let Some((stem, _)) = name.rsplit_once('.') else { return };
        let is_cudas =
            ["cuda", "device_", "math_", "sm_", "cooperative_groups", "sys/"].iter().any(|p| stem.starts_with(p));
        if !is_cudas && !STANDARD_HEADERS.split(' ').any(|standard| standard == stem) {
            self.missing_headers.push(name.to_owned());
        }
    }

    fn define(&mut self, tokens: &[Token<'a>], span: Span) -> Result<(), Diagnostic> {
        self.flush()?;
        let error = |message| Diagnostic::error(message).at(span);
        let named = tokens.split_first().filter(|(name, _)| name.kind == Kind::Word);
        let (name, mut body) = named.ok_or_else(|| error("a macro needs a name"))?;
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|open| open.text == "(" && !open.follows_space) {
            let close = body.iter().position(|token| token.text == ")");
            let close = close.ok_or_else(|| error("the macro's parameters lack their `)`"))?;
            is_variadic = body[close - 1].text == "...";
            let firsts = body[1..close].split(|token| token.text == ",").filter_map(<[_]>::first);
            let names: Vec<_> =
                firsts.map(|token| if token.text == "..." { "__VA_ARGS__" } else { token.text }).collect();
            parameters = Some(&*self.expander.arena.alloc_slice_copy(&names));
            body = &body[close + 1..];
        }
        if name.text == "NDEBUG" {
            self.predefine("assert(...)=((void)0)")?;
        }
        let body = self.expander.arena.alloc_slice_copy(body);
        self.expander.macros.insert(name.text, Macro { parameters, is_variadic, body });
        Ok(())
    }
}

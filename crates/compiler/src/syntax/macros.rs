//! Macro expansion.

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};
use warpscope_model::{Diagnostic, Span};

use super::lexer::{Kind, Token, join, lex_at, spell};
use super::literal::unquote;
use crate::limits;

#[derive(Clone, Copy)]
pub struct Macro<'a> {
    pub parameters: Option<&'a [&'a str]>,
    pub is_variadic: bool,
    pub body: &'a [Token<'a>],
}

pub type Macros<'a> = FxHashMap<&'a str, Macro<'a>>;

pub struct Expander<'a> {
    pub arena: &'a Bump,
    pub macros: Macros<'a>,
    /// The macros being expanded. An `End` token with its name follows each one's expansion.
    active: FxHashSet<&'a str>,
    tokens: usize,
    depth: u32,
    counter: u32,
}

type Tokens<'a> = Vec<Token<'a>>;

impl<'a> Expander<'a> {
    pub fn new(arena: &'a Bump, macros: Macros<'a>) -> Self {
        Self { arena, macros, active: FxHashSet::default(), tokens: 0, depth: 0, counter: 0 }
    }

    pub fn expand(&mut self, input: &[Token<'a>]) -> Result<Tokens<'a>, Diagnostic> {
        let mut rest: Tokens = input.iter().rev().copied().collect();
        let mut output = Vec::with_capacity(input.len());
        while let Some(token) = self.next(&mut rest) {
            let found = self.macros.get(token.text).filter(|_| token.kind == Kind::Word).copied();
            let Some(found) = found else {
                self.built_in(token, &mut rest, &mut output)?;
                continue;
            };
            if found.parameters.is_some() && !self.opens_call(&mut rest) {
                output.push(token);
                continue;
            }
            let (arguments, span) = self.arguments(token, found, &mut rest)?;
            let mut expansion = self.substitute(found, &arguments, span)?;
            if let Some(first) = expansion.first_mut() {
                (first.follows_space, first.starts_line) = (token.follows_space, token.starts_line);
            }
            self.active.insert(token.text);
            rest.push(Token { kind: Kind::End, ..token });
            rest.extend(expansion.into_iter().rev());
        }
        Ok(output)
    }

    fn next(&mut self, rest: &mut Tokens<'a>) -> Option<Token<'a>> {
        loop {
            let token = rest.pop()?;
            match token.kind {
                Kind::End => self.active.remove(token.text),
                Kind::Word if self.active.contains(token.text) => return Some(Token { kind: Kind::Inert, ..token }),
                _ => return Some(token),
            };
        }
    }

    fn opens_call(&mut self, rest: &mut Tokens<'a>) -> bool {
        let next = self.next(rest);
        rest.extend(next.filter(|token| token.text != "("));
        next.is_some_and(|token| token.text == "(")
    }

    fn built_in(&mut self, token: Token<'a>, rest: &mut Tokens<'a>, output: &mut Tokens<'a>) -> Result<(), Diagnostic> {
        let number = match token.text {
            "__LINE__" => token.span.line,
            "__COUNTER__" => {
                self.counter += 1;
                self.counter - 1
            }
            "_Pragma" if self.opens_call(rest) => {
                let one = Macro { parameters: Some(&[""]), is_variadic: true, body: &[] };
                let (arguments, span) = self.arguments(token, one, rest)?;
                let text = unquote(&spell(&self.expand_nested(&arguments[0], span)?));
                let words = lex_at(self.arena, &String::from_utf8_lossy(&text), span);
                rest.extend(pragma(&words).into_iter().rev());
                return Ok(());
            }
            _ => {
                output.push(token);
                return Ok(());
            }
        };
        output.extend(lex_at(self.arena, &number.to_string(), token.span));
        Ok(())
    }

    fn arguments(
        &mut self,
        name: Token<'a>,
        called: Macro<'a>,
        rest: &mut Tokens<'a>,
    ) -> Result<(Vec<Tokens<'a>>, Span), Diagnostic> {
        let Some(parameters) = called.parameters else { return Ok((Vec::new(), name.span)) };
        let error = |message| Diagnostic::error(message).at(name.span);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        let end = loop {
            let token = self.next(rest).ok_or_else(|| error(format!("the macro `{}` lacks its `)`", name.text)))?;
            self.spend(1, name.span)?;
            let takes_all = called.is_variadic && arguments.len() + 1 >= parameters.len();
            match token.text {
                ")" if depth == 0 => break token.span,
                "," if depth == 0 && !takes_all => arguments.push(std::mem::take(&mut current)),
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    current.push(token);
                }
            }
        };
        if !(parameters.is_empty() && arguments.is_empty() && current.is_empty()) {
            arguments.push(current);
        }
        if called.is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        let (wanted, given) = (parameters.len(), arguments.len());
        if wanted != given {
            return Err(error(format!("the macro `{}` takes {wanted} arguments, not {given}", name.text)));
        }
        Ok((arguments, join(name.span, end)))
    }

    fn spend(&mut self, tokens: usize, span: Span) -> Result<(), Diagnostic> {
        self.tokens += tokens;
        if self.tokens > limits::MACRO_TOKENS {
            return Err(Diagnostic::error(format!("macros expand to over {} tokens", limits::MACRO_TOKENS)).at(span));
        }
        Ok(())
    }

    fn expand_nested(&mut self, tokens: &[Token<'a>], span: Span) -> Result<Tokens<'a>, Diagnostic> {
        if self.depth == limits::MACRO_DEPTH {
            return Err(Diagnostic::error(format!("macro calls nest over {} deep", limits::MACRO_DEPTH)).at(span));
        }
        self.depth += 1;
        let expanded = self.expand(tokens);
        self.depth -= 1;
        expanded
    }

    fn substitute(
        &mut self,
        called: Macro<'a>,
        arguments: &[Tokens<'a>],
        span: Span,
    ) -> Result<Tokens<'a>, Diagnostic> {
        let argument = |token: &Token| Some(&arguments[called.parameters?.iter().position(|&p| p == token.text)?]);
        let no_extras = called.is_variadic && arguments.last().is_some_and(Vec::is_empty);
        let body = select_optional(called.body, no_extras);
        let (mut output, mut index, mut pastes, mut last_was_empty) = (Tokens::new(), 0, false, false);
        while let Some(&token) = body.get(index) {
            index += 1;
            let next = body.get(index);
            let mut piece = match (argument(&token), next.and_then(argument)) {
                _ if token.text == "##" => {
                    pastes = true;
                    continue;
                }
                (_, Some(tokens)) if token.text == "#" => {
                    index += 1;
                    let text = spell(tokens).replace('\\', "\\\\").replace('"', "\\\"");
                    vec![Token::new(Kind::String, self.arena.alloc_str(&format!("\"{text}\"")), span)]
                }
                (Some(tokens), _) if pastes || next.is_some_and(|next| next.text == "##") => tokens.clone(),
                (Some(tokens), _) => self.expand_nested(tokens, span)?,
                (None, _) => vec![Token { span, starts_line: false, ..token }],
            };
            if let Some(first) = piece.first_mut() {
                first.follows_space = token.follows_space;
            }
            let is_empty = piece.is_empty() && (last_was_empty || !pastes);
            if std::mem::take(&mut pastes) && !last_was_empty {
                self.paste(&mut output, &mut piece, span);
            }
            last_was_empty = is_empty;
            self.spend(1 + piece.iter().map(|token| 1 + token.text.len() / 16).sum::<usize>(), span)?;
            output.extend(piece);
        }
        Ok(output)
    }

    fn paste(&self, left: &mut Tokens<'a>, right: &mut Tokens<'a>, span: Span) {
        match (left.last().copied(), right.first()) {
            // `, ##__VA_ARGS__` loses its comma when there are none.
            (Some(last), first) if last.text == "," => left.truncate(left.len() - usize::from(first.is_none())),
            (Some(last), Some(first)) => {
                let pasted = lex_at(self.arena, &format!("{}{}", last.text, first.text), span);
                left.pop();
                right.splice(..1, pasted.into_iter().map(|token| Token { starts_line: false, ..token }));
            }
            _ => {}
        }
    }
}

/// Keeps or drops what each `__VA_OPT__(…)` holds.
fn select_optional<'a>(body: &[Token<'a>], drop: bool) -> Tokens<'a> {
    let mut depth = None;
    let keep = |token: &&Token| match (depth, token.text) {
        (None, text) => {
            depth = (text == "__VA_OPT__").then_some(0);
            depth.is_none()
        }
        (Some(before), text) => {
            let after = before + i32::from(text == "(") - i32::from(text == ")");
            depth = (after > 0).then_some(after);
            !drop && before > 0 && after > 0
        }
    };
    body.iter().filter(keep).copied().collect()
}

/// The tokens that stand for a pragma: `__unroll__(count)` for `unroll`, and none for any other.
pub fn pragma<'a>(words: &[Token<'a>]) -> Tokens<'a> {
    let Some(first) = words.first() else { return Vec::new() };
    let made = |kind, text| Token::new(kind, text, first.span);
    let count = match first.text {
        "unroll" => &words[1..],
        "nounroll" => &[made(Kind::Number, "1")],
        "pack" => return vec![made(Kind::Word, "__pack__")],
        _ => return Vec::new(),
    };
    let (open, close) = (made(Kind::Punctuation, "("), made(Kind::Punctuation, ")"));
    [&[made(Kind::Word, "__unroll__"), open], count, &[close]].concat()
}

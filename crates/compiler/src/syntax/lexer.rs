//! Splits text into tokens. Typographic stand-ins, such as curly quotes, become what they stand for.

use bumpalo::Bump;
use logos::{Lexer, Logos};
use warpscope_model::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    #[token("\n")]
    Newline,
    #[regex(r"[ \t\x0b\x0c\u{a0}\u{ad}\u{2000}-\u{200f}\u{2028}\u{202f}\u{2060}\u{3000}\u{feff}]+")]
    #[regex(r"\\[ \t\u{a0}]*\n")]
    // A terminal's colours.
    #[regex(r"\x1b\[[0-9;]*m")]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Space,
    #[regex(r"[A-Za-z_$À-ÖØ-öø-ʯͰ-ԯ一-鿿ﬀ-ﬄ][A-Za-z0-9_$À-ÖØ-öø-ʯͰ-ԯ一-鿿ﬀ-ﬄ]*")]
    Word,
    #[regex(r"\.?[0-9]([0-9A-Za-z_.]|[eEpP][-+−]|'[0-9A-Fa-f])*")]
    Number,
    #[regex("['‘’]", |lexer| quoted(lexer, &['\'', '‘', '’']))]
    Character,
    #[regex("[\"“”]", |lexer| quoted(lexer, &['"', '“', '”']))]
    #[token("R\"", raw_string)]
    String,
    /// `>>` is two tokens, as it may close two templates.
    #[regex(r"[-+*/%&|^!=<>]=?|[~?:;,.(){}\[\]#]|\+\+|--|&&|\|\||<<=?|>>=|->|::|##|\.\.\.")]
    #[regex("[−–‐‑][−–=>]?|[∗×]=?|[≤≥≠ˆ∼˜]")]
    Punctuation,
    /// Text that is no token. It is an error only in device code.
    Stray,
    /// A macro's name within its own expansion, which is never expanded again.
    Inert,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
    pub kind: Kind,
    pub follows_space: bool,
    pub starts_line: bool,
}

impl<'a> Token<'a> {
    pub fn new(kind: Kind, text: &'a str, span: Span) -> Self {
        Self { text, span, kind, follows_space: true, starts_line: false }
    }
}

fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    lexer.bump(ends.find(|&at| !rest[..at].trim_end_matches(' ').ends_with('\\')).unwrap_or(rest.len()));
}

fn close(lexer: &mut Lexer<Kind>, end: &str) -> bool {
    let found = lexer.remainder().find(end);
    lexer.bump(found.map_or(lexer.remainder().len(), |at| at + end.len()));
    found.is_some()
}

fn block_comment(lexer: &mut Lexer<Kind>) -> bool {
    close(lexer, "*/")
}

fn raw_string(lexer: &mut Lexer<Kind>) -> bool {
    let delimiter = lexer.remainder().split('(').next().unwrap_or_default();
    close(lexer, &format!("){delimiter}\""))
}

fn quoted(lexer: &mut Lexer<Kind>, quotes: &[char]) -> bool {
    // A curly quote within straight ones is just text.
    let quotes = if lexer.slice().is_ascii() { &quotes[..1] } else { quotes };
    let (rest, mut escaped) = (lexer.remainder(), false);
    for (at, character) in rest.char_indices() {
        if !escaped && (character == '\n' || quotes.contains(&character)) {
            lexer.bump(if character == '\n' { at } else { at + character.len_utf8() });
            return character != '\n';
        }
        escaped = !escaped && character == '\\';
    }
    lexer.bump(rest.len());
    false
}

fn plain(character: char) -> Option<&'static str> {
    Some(match character {
        '−' | '–' | '‐' | '‑' => "-",
        '∗' | '×' => "*",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        'ˆ' => "^",
        '∼' | '˜' => "~",
        'ﬀ' => "ff",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        'ﬃ' => "ffi",
        'ﬄ' => "ffl",
        _ => return None,
    })
}

fn spelling<'a>(arena: &'a Bump, kind: Kind, text: &'a str) -> (Kind, &'a str) {
    let operator = match text {
        "and" => "&&",
        "or" => "||",
        "not" => "!",
        "xor" => "^",
        _ if text.is_ascii() || matches!(kind, Kind::String | Kind::Character | Kind::Stray) => return (kind, text),
        _ => {
            let plain: String = text.chars().map(|c| plain(c).map_or(c.to_string(), str::to_owned)).collect();
            return (kind, arena.alloc_str(&plain));
        }
    };
    (Kind::Punctuation, operator)
}

pub fn lex<'a>(arena: &'a Bump, text: &'a str) -> Vec<Token<'a>> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut line, mut follows_space, mut starts_line) = (1, false, true);
    for (kind, range) in Kind::lexer(text).spanned() {
        let slice = text.get(range.clone()).unwrap_or("\u{fffd}");
        let kind = kind.unwrap_or(Kind::Stray);
        if matches!(kind, Kind::Newline | Kind::Space) {
            (follows_space, starts_line) = (true, starts_line || kind == Kind::Newline);
        } else {
            let span = Span { start: range.start as u32, end: range.end as u32, line };
            let (kind, text) = spelling(arena, kind, slice);
            tokens.push(Token { text, span, kind, follows_space, starts_line });
            (follows_space, starts_line) = (false, false);
        }
        line += slice.bytes().filter(|&byte| byte == b'\n').count() as u32;
    }
    tokens
}

/// Tokens that are not in the user's text, all placed at `span`.
pub fn lex_at<'a>(arena: &'a Bump, text: &str, span: Span) -> Vec<Token<'a>> {
    lex(arena, arena.alloc_str(text)).into_iter().map(|token| Token { span, ..token }).collect()
}

pub fn spell(tokens: &[Token]) -> String {
    let pieces = tokens.iter().flat_map(|token| [if token.follows_space { " " } else { "" }, token.text]);
    pieces.collect::<String>().trim_start().to_owned()
}

/// From the start of `first` to the end of `last`. Macros can put tokens out of order.
pub fn join(first: Span, last: Span) -> Span {
    Span { end: first.end.max(last.end), ..first }
}

//! Damages a text. Most changes swap a word for one of its kind, so that much of the result still gets past a parser.

use fastrand::Rng;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "-1", "2", "31", "32", "33", "64", "255", "256", "65536", "0x7fffffff", "2147483648", "4294967295", "0xffffffffffffffff",
    "9223372036854775807", "99999999999999999999999", "1e38f", "1e-320", "1e999", "0.0", "0x", "08", "1000000",
];
#[rustfmt::skip]
const WORDS: &[&str] = &[
    "void", "auto", "bool", "char", "short", "long", "double", "half", "half2", "float4", "dim3", "const", "volatile", "static", "extern",
    "constexpr", "struct", "union", "enum", "template", "typename", "operator", "this", "sizeof", "decltype", "return", "break", "goto",
    "threadIdx", "__shared__", "__constant__", "__global__", "__syncthreads()", "nullptr", "true", "printf", "main", "RZ", "PT", "UR63", "R254",
];
#[rustfmt::skip]
const MARKS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", "{}", "<", ">", ",", ";", ":", "::", "...", "&", "&&", "*", "-", "~", "!", "=", "/", "%", "<<", ">>", "?", ".", "->",
    "#", "##", "\\\n", "\n", "\r", "\"", "'", "/*", "//", "\n#define ", "\n#if ", "\n#pragma unroll ", "```", "%ff", "\0", "\u{a0}", "\u{feff}", "−", "“", "é", "😀",
];

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Number,
    Word,
    Space,
    Mark,
}

fn class(piece: &str) -> Class {
    match piece.chars().next() {
        Some('0'..='9') => Class::Number,
        Some(first) if first.is_alphabetic() || first == '_' => Class::Word,
        Some(' ' | '\t') => Class::Space,
        _ => Class::Mark,
    }
}

fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        let goes_on = |next: char| match class(text) {
            Class::Number | Class::Word => next.is_alphanumeric() || next == '_',
            Class::Space => next == ' ',
            Class::Mark => false,
        };
        let end = text.find(|next| !goes_on(next)).unwrap_or(text.len()).max(first.len_utf8());
        pieces.push(&text[..end]);
        text = &text[end..];
    }
    pieces
}

/// The same for any width of `usize`.
fn below(rng: &mut Rng, count: usize) -> usize {
    rng.u32(..count as u32) as usize
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[below(rng, items.len())]
}

pub fn damaged(corpus: &[String], rng: &mut Rng) -> String {
    let [mut text, other] = [(); 2].map(|()| pieces(&corpus[below(rng, corpus.len())]));
    let own = text.clone();
    for _ in 0..pick(rng, &[1, 1, 1, 2, 2, 3, 5, 12]) {
        let mut at = below(rng, text.len());
        at += usize::from(class(text[at]) == Class::Space && at + 1 < text.len());
        let end = text.len().min(at + 1 + below(rng, 12));
        let like = |rng: &mut Rng, source: &[_], piece| {
            (0..50).map(|_| pick(rng, source)).find(|&each| class(each) == class(piece))
        };
        let (range, new) = match below(rng, 16) {
            0..=5 => (at..at + 1, Vec::from_iter(like(rng, &own, text[at]))),
            6 => (at..at + 1, Vec::from_iter(like(rng, &other, text[at]))),
            7 | 8 => (at..at + 1, vec![pick(rng, if class(text[at]) == Class::Number { NUMBERS } else { WORDS })]),
            9 => (at..at, vec![pick(rng, WORDS), " "]),
            10 => (at..at + below(rng, 2), vec![pick(rng, MARKS)]),
            11 => (at..end, Vec::new()),
            12 => (at..at, text[at..end].repeat(pick(rng, &[1, 1, 2, 30, 500]))),
            13 => (at..at, other[below(rng, other.len())..].iter().take(1 + below(rng, 40)).copied().collect()),
            // A whole statement or line goes elsewhere.
            _ => {
                let lines: Vec<_> = own.split_inclusive(|&piece| matches!(piece, ";" | "\n")).collect();
                let start =
                    text[..at].iter().rposition(|&piece| matches!(piece, ";" | "\n")).map_or(0, |last| last + 1);
                (start..start, pick(rng, &lines).to_vec())
            }
        };
        text.splice(range, new);
        text.extend(text.is_empty().then_some(" "));
    }
    text.concat()
}

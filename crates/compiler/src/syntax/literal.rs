//! The values of numbers, characters and strings.

use warpscope_model::Scalar;

pub fn number(text: &str) -> Option<(Scalar, u64)> {
    let text = text.replace('\'', "").to_ascii_lowercase();
    match text.strip_prefix("0x") {
        Some(digits) if digits.contains('p') => real(digits, hexadecimal_real),
        Some(digits) => integer(digits, 16),
        None if text.starts_with("0b") => integer(&text[2..], 2),
        // Parsed as a float directly, since rounding twice can be off by one.
        None if text.contains(['.', 'e']) && text.ends_with('f') => {
            Some((Scalar::F32, text[..text.len() - 1].parse::<f32>().ok()?.to_bits().into()))
        }
        None if text.contains(['.', 'e']) => real(&text, |digits| digits.parse().ok()),
        None => integer(&text, if text.starts_with('0') { 8 } else { 10 }),
    }
}

fn real(text: &str, parse: fn(&str) -> Option<f64>) -> Option<(Scalar, u64)> {
    Some(match text.strip_suffix('f') {
        Some(digits) => (Scalar::F32, (parse(digits)? as f32).to_bits().into()),
        None => (Scalar::F64, parse(text.strip_suffix('l').unwrap_or(text))?.to_bits()),
    })
}

fn hexadecimal_real(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    Some(libm::scalbn(mantissa as f64, exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32)))
}

fn integer(text: &str, radix: u32) -> Option<(Scalar, u64)> {
    let digits = text.trim_end_matches(['u', 'l']);
    let (value, suffix) = (u64::from_str_radix(digits, radix).ok()?, &text[digits.len()..]);
    let (unsigned, long) = (suffix.contains('u'), suffix.contains('l'));
    let scalar = match value {
        ..=0x7fff_ffff if !unsigned && !long => Scalar::I32,
        ..=0xffff_ffff if (unsigned || radix != 10) && !long => Scalar::U32,
        ..=0x7fff_ffff_ffff_ffff if !unsigned => Scalar::I64,
        _ => Scalar::U64,
    };
    Some((scalar, value))
}

/// The bytes between the quotes of a string or character.
pub fn unquote(text: &str) -> Vec<u8> {
    if text.starts_with('R') {
        let inner = text.split_once('(').and_then(|(_, rest)| rest.rsplit_once(')'));
        return inner.map_or(Vec::new(), |(inner, _)| inner.into());
    }
    let mut characters = text.chars();
    characters.next();
    characters.next_back();
    let (mut rest, mut bytes) = (characters.as_str().bytes().peekable(), Vec::new());
    while let Some(byte) = rest.next() {
        let escape = if byte == b'\\' { rest.next() } else { None };
        let mut digits = |first: u8, radix: u8, most: usize| {
            let digit = || char::from(rest.next_if(|&c| char::from(c).is_digit(radix.into()))?).to_digit(16);
            std::iter::from_fn(digit).take(most).fold(first, |sum, digit| sum.wrapping_mul(radix) | digit as u8)
        };
        bytes.push(match escape {
            None => byte,
            Some(b'\n') => continue,
            Some(b'x') => digits(0, 16, 2),
            Some(first @ b'0'..=b'7') => digits(first - b'0', 8, 2),
            Some(other) => b"abtnvfr".iter().position(|&name| name == other).map_or(other, |index| 7 + index as u8),
        });
    }
    bytes
}

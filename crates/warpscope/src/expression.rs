//! The C expressions in arguments: a scalar's value, a buffer's length, and its contents in terms of `i`.

use std::sync::Arc;

use warpscope_compiler::compile_fill;
use warpscope_isa::Program;
use warpscope_model::{Diagnostic, Scalar};
use warpscope_sim::{Computed, Contents};

use crate::recent::Recent;

thread_local! {
    static FILLS: Recent<(String, Scalar), Program> = const { Recent::new(32) };
}

/// The least that [`Contents::fill`] may be asked for.
const FILL_BYTES: usize = 256;

/// A scalar, exactly.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

impl Number {
    fn from_literal(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let is_octal = digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(hex) = text.strip_prefix("0x") {
            return u64::from_str_radix(hex, 16).ok().map(|whole| Self::Whole(whole.into()));
        }
        let is_decimal = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && !is_octal;
        text.parse().map(Self::Whole).or_else(|_| text.parse().map(Self::Real)).ok().filter(|_| is_decimal)
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    pub fn whole(self) -> i128 {
        match self {
            Self::Whole(whole) => whole,
            Self::Real(real) => real as i128,
        }
    }

    /// Converted as C would, in little-endian order.
    pub fn bytes(self, scalar: Scalar) -> Vec<u8> {
        match scalar {
            Scalar::Bool => vec![u8::from(self.real() != 0.0)],
            Scalar::F16 => half::f16::from_f64(self.real()).to_le_bytes().to_vec(),
            Scalar::F32 => (self.real() as f32).to_le_bytes().to_vec(),
            Scalar::F64 => self.real().to_le_bytes().to_vec(),
            _ => self.whole().to_le_bytes()[..scalar.bytes() as usize].to_vec(),
        }
    }

    /// Whether `scalar` holds it, be that as a bit pattern: -1 is a fair `unsigned`, and 0xffffffff a fair `int`.
    fn fits(self, scalar: Scalar) -> bool {
        let bits = 8 * scalar.bytes();
        let in_range = (-(1 << (bits - 1))..1 << bits).contains(&self.whole());
        scalar.is_float() || self.real().fract() == 0.0 && in_range
    }
}

/// The scalars that have their values so far, which later expressions may name.
#[derive(Default)]
pub struct Scope(Vec<(String, Scalar, Number)>);

impl Scope {
    pub fn define(&mut self, name: &str, scalar: Scalar, number: Number) {
        self.0.push((name.to_owned(), scalar, number));
    }

    pub fn get(&self, name: &str) -> Option<Number> {
        self.0.iter().find(|(known, ..)| known == name).map(|&(.., number)| number)
    }

    pub fn number(&self, text: &str, scalar: Scalar) -> Result<Number, Diagnostic> {
        let text = self.expand(text)?;
        if words(&text).any(|word| word == "i") {
            return Err(Diagnostic::error("only a buffer's contents can depend on `i`"));
        }
        let number = evaluate(&text)?;
        if !number.fits(scalar) {
            return Err(Diagnostic::error(format!("{} does not fit in the type `{}`", number.real(), scalar.c_name())));
        }
        Ok(number)
    }

    pub fn contents(&self, text: &str, scalar: Scalar) -> Result<Arc<dyn Contents>, Diagnostic> {
        let text = self.expand(text)?;
        match Number::from_literal(&text) {
            Some(number) => Ok(Arc::new(Repeated(number.bytes(scalar)))),
            None => compile(&text, scalar),
        }
    }

    /// Puts values in the place of names.
    fn expand(&self, text: &str) -> Result<String, Diagnostic> {
        // C would take `1,000` for the comma operator, and silently give 0.
        if text.contains(',') && !text.contains('(') {
            return Err(Diagnostic::error("a number cannot have a comma").with_help("Write it like 1000000 or 2.5."));
        }
        let expand = |word: &str| match self.0.iter().find(|(name, ..)| name == word && word != "i") {
            Some((_, scalar, Number::Whole(whole))) => format!("(({}){whole})", scalar.c_name()),
            Some((_, scalar, Number::Real(real))) => format!("(({}){real:e})", scalar.c_name()),
            None => word.to_owned(),
        };
        Ok(words(text.trim()).map(expand).collect())
    }
}

/// Splits into names and numbers, and the single characters between them.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let pieces = text.split_inclusive(move |c| !is_word(c));
    pieces.flat_map(move |piece| <[&str; 2]>::from(piece.split_at(piece.trim_end_matches(|c| !is_word(c)).len())))
}

fn evaluate(text: &str) -> Result<Number, Diagnostic> {
    if let Some(number) = Number::from_literal(text) {
        return Ok(number);
    }
    let first = |scalar| {
        let mut bytes = [0; FILL_BYTES];
        compile(text, scalar)?.fill(0, &mut bytes)?;
        Ok::<[u8; 8], Diagnostic>(std::array::from_fn(|at| bytes[at]))
    };
    // A double has every whole number up to 2^53; beyond that, the value is asked for again.
    Ok(match f64::from_le_bytes(first(Scalar::F64)?) {
        real if real.fract() != 0.0 || real.abs() > u64::MAX as f64 => Number::Real(real),
        real if real.abs() < (1_u64 << 53) as f64 => Number::Whole(real as i128),
        real if real < 0.0 => Number::Whole(i64::from_le_bytes(first(Scalar::I64)?).into()),
        _ => Number::Whole(u64::from_le_bytes(first(Scalar::U64)?).into()),
    })
}

fn compile(text: &str, scalar: Scalar) -> Result<Arc<dyn Contents>, Diagnostic> {
    let program = FILLS.with(|recent| recent.get_or((text.to_owned(), scalar), || compile_fill(text, scalar)))?;
    Ok(Arc::new(Computed::new(program, scalar)))
}

/// One scalar's bytes, over and over.
#[derive(Debug)]
struct Repeated(Vec<u8>);

impl Contents for Repeated {
    fn fill(&self, _: u64, bytes: &mut [u8]) -> Result<(), Diagnostic> {
        if self.0.iter().any(|&byte| byte != 0) {
            bytes.chunks_exact_mut(self.0.len()).for_each(|scalar| scalar.copy_from_slice(&self.0));
        }
        Ok(())
    }
}

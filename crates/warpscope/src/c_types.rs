//! The C types that an argument may name.

use warpscope_isa::Element;
use warpscope_model::Diagnostic;
use warpscope_model::Scalar::{self, *};

/// The stems of CUDA's vector types, such as `uchar` in `uchar4`.
const STEMS: &[(&str, Scalar)] = &[
    ("char", I8),
    ("uchar", U8),
    ("short", I16),
    ("ushort", U16),
    ("int", I32),
    ("uint", U32),
    ("longlong", I64),
    ("ulonglong", U64),
    ("long", I64),
    ("ulong", U64),
    ("half", F16),
    ("__half", F16),
    ("float", F32),
    ("double", F64),
];

pub fn parse(name: &str) -> Result<Element, Diagnostic> {
    let stem = |wanted: &str| STEMS.iter().find(|(stem, _)| *stem == wanted).map(|&(_, scalar)| scalar);
    let vector = || {
        Some(Element {
            scalar: stem(name.strip_suffix(['2', '3', '4'])?)?,
            scalars: name[name.len() - 1..].parse().ok()?,
        })
    };
    let scalar = match name.strip_suffix(" int").unwrap_or(name) {
        "bool" => Some(Bool),
        "signed char" | "int8_t" => Some(I8),
        "unsigned char" | "uint8_t" => Some(U8),
        "int16_t" => Some(I16),
        "unsigned short" | "uint16_t" => Some(U16),
        "signed" | "int32_t" => Some(I32),
        "unsigned" | "uint32_t" => Some(U32),
        "long long" | "int64_t" => Some(I64),
        "unsigned long" | "unsigned long long" | "uint64_t" | "size_t" => Some(U64),
        other => stem(other),
    };
    scalar.map(|scalar| Element { scalar, scalars: 1 }).or_else(vector).ok_or_else(|| {
        Diagnostic::error(format!("an argument cannot have the type `{name}`"))
            .with_help("Use a scalar or vector type, such as `unsigned` or `float4`, or leave the type out.")
    })
}

pub fn name(Element { scalar, scalars }: Element) -> String {
    match (scalars, STEMS.iter().find(|&&(_, other)| other == scalar)) {
        (1, _) => scalar.c_name().to_owned(),
        (2..=4, Some((stem, _))) => format!("{stem}{scalars}"),
        _ => format!("{}[{scalars}]", scalar.c_name()),
    }
}

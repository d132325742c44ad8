//! A kernel's name and parameters, from its symbol.

use warpscope_model::Scalar;

use crate::{Element, Parameter, ParameterKind};

fn demangle(symbol: &str) -> String {
    cpp_demangle::Symbol::new(symbol).map_or_else(|_| symbol.to_owned(), |demangled| demangled.to_string())
}

pub fn name(symbol: &str) -> String {
    let signature = demangle(symbol);
    signature.rsplit_once('(').map_or(&*signature, |(name, _)| name).trim_start_matches("void ").to_owned()
}

/// `None` unless the symbol tells the type of every one.
pub fn parameters(symbol: &str) -> Option<Vec<Parameter>> {
    let signature = demangle(symbol);
    let list = signature.rsplit_once('(')?.1.strip_suffix(')')?;
    let mut end = 0u32;
    let place = |(position, text): (usize, &str)| {
        let (name, kind) = (format!("p{position}"), kind(text)?);
        let offset = end.next_multiple_of(kind.bytes());
        end = offset + kind.bytes();
        Some(match kind {
            ParameterKind::Pointer(rows) if text.matches('*').count() > 1 => {
                let kind = ParameterKind::Pointer(Element { scalar: Scalar::U64, scalars: 1 });
                Parameter { name, offset, kind, rows: Some(rows) }
            }
            _ => Parameter { name, offset, kind, rows: None },
        })
    };
    list.split(',').filter(|text| !text.trim().is_empty()).enumerate().map(place).collect()
}

fn kind(text: &str) -> Option<ParameterKind> {
    let is_qualifier = |word: &&str| matches!(*word, "" | "const" | "volatile" | "restrict" | "__restrict__");
    let words: Vec<_> = text.split([' ', '*']).filter(|word| !is_qualifier(word)).collect();
    let element = element(&words.join(" "));
    if text.contains('*') {
        // Words are the harmless guess for a struct whose members the symbol does not tell.
        return Some(ParameterKind::Pointer(element.unwrap_or(Element { scalar: Scalar::F32, scalars: 1 })));
    }
    element.filter(|element| element.scalars == 1).map(|element| ParameterKind::Value(element.scalar))
}

fn element(name: &str) -> Option<Element> {
    let base = name.trim_end_matches(['1', '2', '3', '4']);
    let scalar = match base {
        "bool" => Scalar::Bool,
        "char" | "signed char" => Scalar::I8,
        "unsigned char" | "uchar" => Scalar::U8,
        "short" => Scalar::I16,
        "unsigned short" | "ushort" => Scalar::U16,
        "int" => Scalar::I32,
        "unsigned int" | "uint" => Scalar::U32,
        "long" | "long long" | "longlong" => Scalar::I64,
        "unsigned long" | "unsigned long long" | "ulong" | "ulonglong" => Scalar::U64,
        "__half" => Scalar::F16,
        "float" => Scalar::F32,
        "double" => Scalar::F64,
        _ => return None,
    };
    Some(Element { scalar, scalars: name[base.len()..].parse().unwrap_or(1) })
}

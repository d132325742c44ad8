use std::fmt;

use crate::Diagnostic;

/// One argument of a kernel, taken apart: `[__constant__] [TYPE] NAME[[LENGTH]] [= VALUE]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Assignment {
    pub constant: bool,
    pub c_type: Option<String>,
    pub name: String,
    /// Whether it has brackets or a `*`.
    pub is_buffer: bool,
    /// A C expression. A buffer without one has no end.
    pub length: Option<String>,
    /// A C expression; a buffer's is in terms of the index `i`.
    pub value: Option<String>,
}

impl Assignment {
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let bad = |cause: &str| {
            Diagnostic::error(format!("the argument `{text}` {cause}"))
                .with_help("Write a scalar as `n=1024`, and a buffer as `x[1024]=rand(i)`.")
        };
        let filled = |part: &str| Some(part.trim()).filter(|part| !part.is_empty()).map(str::to_owned);
        let (declaration, value) = text.split_once('=').unwrap_or((text, ""));
        let (head, length) = match declaration.split_once('[') {
            Some((head, rest)) => (head, Some(rest.trim().strip_suffix(']').ok_or_else(|| bad("lacks its `]`"))?)),
            None => (declaration, None),
        };
        let name = Self::name_in(text);
        let prefix = head.trim_end().strip_suffix(name).filter(|_| name.starts_with(|c: char| !c.is_ascii_digit()));
        let prefix = prefix.ok_or_else(|| bad("has no name"))?;
        let words: Vec<_> = prefix.split([' ', '\t', '*']).filter(|word| !word.is_empty()).collect();
        let is_type = |word: &&str| !["__constant__", "const", "volatile", "__restrict__"].contains(word);
        let assignment = Self {
            constant: words.contains(&"__constant__"),
            c_type: filled(&words.iter().copied().filter(is_type).collect::<Vec<_>>().join(" ")),
            name: name.to_owned(),
            is_buffer: length.is_some() || prefix.contains('*'),
            length: length.and_then(filled),
            value: filled(value),
        };
        if assignment.value.is_none() && !assignment.is_buffer {
            return Err(bad("has no value"));
        }
        Ok(assignment)
    }

    /// The name that `text` assigns to, however broken the rest is. A struct's member is named like `p.x`.
    pub fn name_in(text: &str) -> &str {
        let head = text.split(['=', '[']).next().unwrap_or_default().trim_end();
        head.rsplit(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.')).next().unwrap_or_default()
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.constant {
            write!(f, "__constant__ ")?;
        }
        if let Some(c_type) = &self.c_type {
            write!(f, "{c_type} ")?;
        }
        write!(f, "{}", self.name)?;
        if self.is_buffer {
            write!(f, "[{}]", self.length.as_deref().unwrap_or_default())?;
        }
        self.value.iter().try_for_each(|value| write!(f, "={value}"))
    }
}

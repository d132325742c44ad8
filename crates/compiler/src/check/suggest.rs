//! Errors that come with a way forward: near names, missing headers and one-click fixes.

use warpscope_model::{Diagnostic, Fix, Span};

use super::{Checker, Error, GLOBAL, ScopeId};
use crate::syntax::ast::{ItemKind, Mend, Path, Segment, SyntaxError};
use crate::{prelude, unsupported};

impl<'a> Checker<'a> {
    /// For work whose errors nobody will see.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let suggestions = std::mem::take(&mut self.suggestions);
        let result = work(self);
        self.suggestions = suggestions;
        result
    }

    fn text(&self, span: Span) -> &'a str {
        self.setting.source.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn syntax_error(&self, error: &SyntaxError) -> Error {
        let (diagnostic, span) = (Diagnostic::error(error.message).at(error.span), error.span);
        Box::new(match error.mend {
            Mend::Unknown | Mend::Avoid("") => diagnostic,
            Mend::Avoid(way_forward) => diagnostic.with_help(way_forward),
            Mend::Append(text) => {
                with_fix(diagnostic, format!("Insert `{text}`"), Span { start: span.end, ..span }, text)
            }
            // What a macro brought in is not at its span.
            Mend::Replace(_) if self.text(span).chars().count() != 1 => diagnostic,
            Mend::Replace("") => with_fix(diagnostic, "Remove it".into(), span, ""),
            Mend::Replace(text) => with_fix(diagnostic, format!("Replace it with `{text}`"), span, text),
        })
    }

    /// The first syntax error if there is one, since it may hide a kernel.
    pub fn why_no_kernel(&self) -> Error {
        let items = || self.declarations.iter().map(|declaration| declaration.item);
        let broken = items().find_map(|item| if let ItemKind::Broken(error) = item.kind { Some(error) } else { None });
        let diagnostic = Diagnostic::error("there is no kernel here");
        Box::new(match (self.setting.source.find("global"), broken) {
            (Some(_), Some(error)) => return self.syntax_error(error),
            _ => match items().find(|item| item.body().is_some() && !item.runs_on_device() && item.name != "main") {
                Some(item) => {
                    let diagnostic = diagnostic
                        .at(item.span)
                        .with_help(format!("If `{}` is one, put `__global__` before it.", item.name));
                    with_fix(
                        diagnostic,
                        "Add `__global__`".into(),
                        Span { start: item.start, end: item.start, ..item.span },
                        "__global__ ",
                    )
                }
                None => diagnostic.with_help("A kernel starts like `__global__ void name(float* data) {`."),
            },
        })
    }

    pub(super) fn lacking_call(&self, message: String, span: Span) -> Diagnostic {
        with_fix(Diagnostic::error(message).at(span), "Add `()`".into(), Span { start: span.end, ..span }, "()")
    }

    #[inline(never)]
    pub(super) fn unknown_name(&mut self, scope: Option<ScopeId>, segment: &Segment<'a>, path: &Path<'a>) -> Error {
        let Segment { name, span, .. } = *segment;
        let owner = scope.filter(|&scope| scope != GLOBAL).map(|scope| match self.scopes[scope].record {
            Some(record) => self.records[record].name,
            None => self.scopes[scope].name,
        });
        let is_member = scope.is_some_and(|scope| self.scopes[scope].record.is_some());
        if let Some(diagnostic) = unsupported::by_name(owner, name).filter(|_| !is_member) {
            return Box::new(diagnostic.at(span));
        }
        let message = match owner {
            Some(owner) => format!("`{owner}` has no member `{name}`"),
            None => format!("`{name}` is not declared"),
        };
        let diagnostic = Diagnostic::error(message).at(span);
        let Some(left) = self.suggestions.checked_sub(1) else { return Box::new(diagnostic) };
        self.suggestions = left;
        let is_constant = name.len() > 1 && !name.contains(char::is_lowercase) || name == "N";
        let may_be_defined = scope.is_none() && path.qualifiers.is_empty();
        Box::new(match self.nearest(scope, name) {
            // A header is a likelier home for `BLOCK_Y` than a slip for `BLOCK_X`.
            Some(near)
                if self.setting.missing_headers.is_empty() || !is_constant || near.eq_ignore_ascii_case(name) =>
            {
                let diagnostic = diagnostic.with_help(format!("Did you mean `{near}`?"));
                if self.text(span) == name {
                    with_fix(diagnostic, format!("Change it to `{near}`"), span, near)
                } else {
                    diagnostic
                }
            }
            _ if may_be_defined && is_constant => self.offer_definition(self.blame_headers(diagnostic), name),
            _ if scope.is_none() => self.blame_headers(diagnostic),
            _ => diagnostic,
        })
    }

    fn blame_headers(&self, diagnostic: Diagnostic) -> Diagnostic {
        let headers: Vec<_> = self.setting.missing_headers.iter().take(4).map(|header| format!("`{header}`")).collect();
        if headers.is_empty() {
            return diagnostic;
        }
        let message =
            format!("{}; it may come from {}, which cannot be read here", diagnostic.message, headers.join(" or "));
        Diagnostic { message, ..diagnostic }.with_help("Paste its definition above the kernel.")
    }

    fn offer_definition(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        let start = crate::syntax::code_start(self.setting.source);
        let diagnostic = diagnostic.with_help("Define it above the kernel, with the value that it should have.");
        with_fix(diagnostic, format!("Define `{name}`"), start, &format!("#define {name} 32 // a guess\n"))
    }

    fn nearest(&self, scope: Option<ScopeId>, name: &str) -> Option<&'a str> {
        let outward = std::iter::successors(scope.or(Some(self.scope)), |&inner| {
            self.scopes[inner].parent.filter(|_| scope.is_none())
        });
        let scopes = outward.flat_map(|scope| std::iter::once(scope).chain(self.scopes[scope].sees.iter().copied()));
        let declared = scopes.flat_map(|scope| &self.scopes[scope].bindings).filter(|(_, found)| !found.is_empty());
        let global = prelude::get()
            .declared()
            .map(|name| -> &'a str { name })
            .chain(self.setting.macros.keys().copied())
            .filter(|_| scope.is_none());
        let simplified = |name: &str| name.to_lowercase().replace('_', "");
        let (wanted, most) = (simplified(name), name.len().min(40) / 4);
        let near = declared
            .map(|(name, _)| *name)
            .chain(global)
            .filter(|other| other.len().abs_diff(name.len()) <= 4 && other.len() < 64);
        let scored = near
            .filter(|other| !other.is_empty() && !other.contains(' ') && *other != name)
            .map(|other| (strsim::osa_distance(&wanted, &simplified(other)), strsim::osa_distance(name, other), other));
        scored.min().filter(|&(distance, ..)| distance <= most).map(|(.., other)| other)
    }
}

fn with_fix(diagnostic: Diagnostic, label: String, span: Span, text: &str) -> Diagnostic {
    let fix = span.known().map(|span| Box::new(Fix { label, edits: vec![(span, text.to_owned())] }));
    Diagnostic { fix, ..diagnostic }
}

//! Errors that come with a way forward: near names, missing headers and one-click fixes.

use warpscope_model::{Diagnostic, Fix, Span, with_line_feeds};

use super::{Checker, Error, GLOBAL, ScopeId};
use crate::syntax::ast::{ItemKind, Mend, Path, Segment, SyntaxError};
use crate::{prelude, unsupported};

/// Those that a misspelling can turn into an unknown name.
const KEYWORDS: &str = "float double unsigned const struct return break continue while switch sizeof false true int char \
    __shared__ __constant__ __device__ __restrict__";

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
        if let Some(faulty) = self.faulty_macro(span) {
            return Box::new(faulty);
        }
        Box::new(match error.mend {
            Mend::Unknown | Mend::Avoid("") => diagnostic,
            Mend::Avoid(way_forward) => diagnostic.with_help(way_forward),
            Mend::Append(text) => {
                with_fix(diagnostic, format!("Insert `{text}`"), Span { start: span.end, ..span }, text)
            }
            // What a macro brought in is not at its span.
            Mend::Replace(_)
                if self.setting.macros.contains_key(self.text(span).split('(').next().unwrap_or_default()) =>
            {
                diagnostic
            }
            Mend::Replace("") => with_fix(diagnostic, "Remove it".into(), span, ""),
            Mend::Replace(text) => with_fix(diagnostic, format!("Replace it with `{text}`"), span, text),
        })
    }

    /// `#define N 256;` and `#define N = 256` go wrong only where `N` is used.
    fn faulty_macro(&self, span: Span) -> Option<Diagnostic> {
        let next = self.setting.source.get(span.end as usize..)?.trim_start();
        let next_name = next.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let (name, body) = [self.text(span), next_name]
            .into_iter()
            .find_map(|name| Some((name, self.setting.macros.get(name)?.body)))?;
        let (token, message) = match body {
            [first, ..] if first.text == "=" => {
                (first, format!("the macro `{name}` starts with `=`, but a definition has no `=`"))
            }
            [.., last] if last.text == ";" && name == self.text(span) => {
                (last, format!("the macro `{name}` ends in `;`, which then comes with each use"))
            }
            _ => return None,
        };
        Some(with_fix(Diagnostic::error(message).at(span), format!("Remove the `{}`", token.text), token.span, ""))
    }

    /// The first syntax error if there is one, since it may hide a kernel.
    pub fn why_no_kernel(&self) -> Error {
        let source = self.setting.source;
        // Markdown and PDFs eat underscores.
        let mut misspelt = source.match_indices("void").filter_map(|(at, _)| {
            let before = source[..at].trim_end();
            let word = before.trim_end_matches(['_', '*', ' ']).strip_suffix("global")?.trim_end_matches(['_', '*']);
            let is_whole = !word.ends_with(char::is_alphanumeric) && !before.ends_with("__global__");
            is_whole.then(|| Span::of(&with_line_feeds(source), word.len()..before.len()))
        });
        if let Some(span) = misspelt.next() {
            let diagnostic = Diagnostic::error("`__global__` has two underscores on each side").at(span);
            return Box::new(with_fix(diagnostic, "Change it to `__global__`".into(), span, "__global__"));
        }
        let items = || self.declarations.iter().map(|declaration| declaration.item);
        let broken = items().find_map(|item| if let ItemKind::Broken(error) = item.kind { Some(error) } else { None });
        let diagnostic = Diagnostic::error("there is no kernel here");
        Box::new(match (source.find("__global__"), broken) {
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
        if let Some(diagnostic) = unsupported::by_name(owner, name, path.simple().is_none()).filter(|_| !is_member) {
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
            .chain(KEYWORDS.split(' '))
            .filter(|_| scope.is_none());
        let simplified = |name: &str| name.to_ascii_lowercase().replace('_', "");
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

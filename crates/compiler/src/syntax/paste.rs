//! Blanks out what comes along when code is copied from a page: Markdown around it, and line numbers.
//! Every byte keeps its place, so spans still point into the user's text.

use warpscope_model::{Span, with_line_feeds};

/// The empty span at the start of the first line of code.
pub fn code_start(source: &str) -> Span {
    let cleaned = clean(source);
    let before = &cleaned[..cleaned.len() - indented(&cleaned).len()];
    let start =
        before.rfind('\n').map_or(source.len() - source.trim_start_matches('\u{feff}').len(), |at| at + 1) as u32;
    Span { start, end: start, line: 1 + before.matches('\n').count() as u32 }
}

pub fn clean(source: &str) -> String {
    let mut lines: Vec<String> = with_line_feeds(source).replace('\r', " ").split('\n').map(str::to_owned).collect();
    blank_markdown(&mut lines);
    // A notebook's cell starts like `%%writefile a.cu`.
    if let Some(first) =
        lines.iter_mut().find(|line| !indented(line).is_empty()).filter(|line| indented(line).starts_with("%%"))
    {
        blank(first, first.len());
    }
    blank_line_numbers(&mut lines);
    lines.join("\n")
}

fn blank(line: &mut String, bytes: usize) {
    line.replace_range(..bytes, &" ".repeat(bytes));
}

fn indented(line: &str) -> &str {
    line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

fn blank_markdown(lines: &mut [String]) {
    let language = |line: &str| Some(indented(line).strip_prefix("```")?.trim_matches(['`', ' ']).to_ascii_lowercase());
    if !lines.iter().any(|line| indented(line).starts_with('`')) {
        return;
    }
    let mut in_comment = false;
    let mut fences = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        fences.extend(language(line).filter(|_| !in_comment).map(|language| (index, language)));
        if line.contains("/*") || line.contains("*/") {
            in_comment = line.rfind("/*") > line.rfind("*/");
        }
    }
    let is_code = |language: &str| ["", "c", "cu", "cuda", "cpp", "c++", "cxx", "cuda-cpp"].contains(&language);
    let paired = !fences.is_empty() && fences.len() % 2 == 0;
    let mut fences = fences.iter().enumerate().peekable();
    let mut keep = !paired;
    for (index, line) in lines.iter_mut().enumerate() {
        let fence = fences.next_if(|(_, (at, _))| *at == index);
        if let Some((count, (_, language))) = fence {
            keep = !paired || (count % 2 == 0 && is_code(language));
        }
        if fence.is_some() || !keep {
            blank(line, line.len());
        }
    }
}

/// The number at the start of a line, and the bytes up to the code.
fn line_number(line: &str) -> Option<(u32, usize)> {
    let text = indented(line);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse().ok().filter(|_| !rest.starts_with(','))?;
    let code = rest.strip_prefix(['.', ':', ')']).or(rest.strip_prefix(" | ")).unwrap_or(rest);
    Some((number, line.len() - code.len()))
}

fn blank_line_numbers(lines: &mut [String]) {
    // No C file opens with a number. The selection may have begun just after the first one.
    let mut opening = lines.iter().filter(|line| !indented(line).is_empty()).map(|line| line_number(line));
    let mut next = match [(); 3].map(|()| opening.next().flatten().map(|(number, _)| number)) {
        [Some(first), ..] => first,
        [None, Some(second), Some(third)] if third.checked_sub(second) == Some(1) => second,
        _ => return,
    };
    for line in lines {
        if let Some((number, bytes)) = line_number(line).filter(|(number, _)| number.wrapping_sub(next) < 10) {
            blank(line, bytes);
            next = number.saturating_add(1);
        }
    }
}

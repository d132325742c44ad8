//! Cuts a lesson's file into its header and sections.
//!
//! Students get only the sections that are known to be theirs, so anything that could be a solution under a
//! mistyped heading is refused.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Tag};
use strum::{IntoStaticStr, VariantArray};
use warpscope_model::{Diagnostic, Span, inside_fence};

use crate::prose::events;

const FENCE: &str = "+++";

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum Section {
    Question,
    Kernel,
    Prediction,
    Explanation,
    Task,
    Hint,
    Solution,
}

pub struct Layout {
    /// The file with its HTML comments blanked out, so that every place in it is still the same.
    pub text: String,
    pub header: Range<usize>,
    /// Each without its heading.
    sections: Vec<(Section, Range<usize>)>,
}

impl Layout {
    pub fn new(file: &str) -> Result<Self, Diagnostic> {
        let (header, body) = split(file)?;
        let text = without_comments(file, body.clone());
        let mut sections = vec![(Section::Question, body.clone())];
        for (event, at) in events(&text[body.clone()]) {
            let at = body.start + at.start..body.start + at.end;
            let refuse =
                |cause: &str, help: &str| Diagnostic::error(cause).at(Span::of(file, at.clone())).with_help(help);
            let is_open = !matches!(sections.last(), Some((Section::Solution, _)));
            let words = |text: &str| text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
            match event {
                Event::Start(Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. }) => {
                    let section = Section::named(&words(&text[at.clone()])).ok_or_else(|| {
                        let names: Vec<&str> = Section::VARIANTS.iter().map(Into::into).collect();
                        let help = format!("The sections are {}. Use `###` within one.", names.join(", "));
                        refuse("a lesson has no section of this name", &help)
                    })?;
                    sections.last_mut().into_iter().for_each(|(_, earlier)| earlier.end = at.start);
                    sections.retain(|(_, earlier)| !text[earlier.clone()].trim().is_empty());
                    if sections.iter().any(|(earlier, _)| *earlier == section) {
                        return Err(refuse("the lesson already has this section", "Join the two."));
                    }
                    sections.push((section, at.end..body.end));
                }
                Event::Text(_) | Event::Html(_) if is_open && looks_like_solution(&text, at.clone()) => {
                    let help =
                        "Write `## Solution` on a line of its own, outside any code block; or else reword this line.";
                    return Err(refuse("this looks like the start of the solution, but students would see it", help));
                }
                _ => {}
            }
        }
        Ok(Self { text, header, sections })
    }

    /// Empty where the lesson has no such section.
    pub fn range(&self, wanted: Section) -> Range<usize> {
        self.sections.iter().find(|(section, _)| *section == wanted).map_or(0..0, |(_, range)| range.clone())
    }

    /// The Markdown of all but the solution.
    pub fn for_students(&self) -> String {
        let open = self.sections.iter().filter(|(section, _)| *section != Section::Solution);
        let write = |(section, range): &(Section, Range<usize>)| {
            let text = self.text[range.clone()].trim_start_matches(['\r', '\n']).trim_end();
            format!("\n## {}\n\n{}\n", <&str>::from(section), text.replace("\r\n", "\n"))
        };
        open.map(write).collect()
    }
}

impl Section {
    fn named(name: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|section| <&str>::from(section).eq_ignore_ascii_case(name))
    }
}

/// Whether these bytes touch a line that is meant as the solution's heading, be it bold, a lesser heading, or swallowed
/// by a code block that was not closed.
fn looks_like_solution(text: &str, at: Range<usize>) -> bool {
    /// No heading is longer, and a long line is then not read again for each of its pieces.
    const REACH: usize = 48;
    let before = text[..at.start].chars().rev().take(REACH).take_while(|&c| c != '\n');
    let last = text[..at.end].trim_end_matches('\n').len().max(at.start);
    let after = text[last..].chars().take(REACH).take_while(|&c| c != '\n');
    let (start, end) =
        (at.start - before.map(char::len_utf8).sum::<usize>(), last + after.map(char::len_utf8).sum::<usize>());
    text[start..end].lines().any(|line| {
        let line = line.trim().to_lowercase();
        let words: Vec<_> =
            line.split(|c: char| c.is_whitespace() || "#*_:".contains(c)).filter(|it| !it.is_empty()).collect();
        let is_heading = line.starts_with("##") || line.ends_with("**") || line.ends_with("## solution");
        let most = if is_heading { usize::MAX } else { 1 };
        words.len() <= most && words.last().is_some_and(|word| ["solution", "solutions", "answer"].contains(word))
    })
}

pub fn has_header(file: &str) -> bool {
    file[inside_fence(file)].trim_start_matches('\u{feff}').trim_start().starts_with(FENCE)
}

/// The header and the body.
fn split(file: &str) -> Result<(Range<usize>, Range<usize>), Diagnostic> {
    let whole = inside_fence(file);
    let mut fences = file[whole.clone()].split_inclusive('\n').scan(whole.start, |start, line| {
        *start += line.len();
        Some((line.trim_start_matches('\u{feff}').trim() == FENCE).then(|| *start - line.len()..*start))
    });
    match (fences.find_map(|fence| fence), fences.find_map(|fence| fence)) {
        (Some(first), Some(second)) if has_header(file) => Ok((first.end..second.start, second.end..whole.end)),
        _ => Err(Diagnostic::error("a lesson starts with a TOML header between two lines of `+++`")
            .at(Span::of(file, 0..0))
            .with_help("The header needs at least a `title`.")),
    }
}

/// Comments are the author's own notes.
fn without_comments(file: &str, body: Range<usize>) -> String {
    let mut text = file.to_owned();
    for (event, at) in events(&file[body.clone()]) {
        if matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            let (mut from, end) = (body.start + at.start, body.start + at.end);
            while let Some(start) = file[from..end].find("<!--").map(|start| from + start) {
                from = file[start..end].find("-->").map_or(end, |length| start + length + "-->".len());
                let blank = file[start..from].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
                text.replace_range(start..from, &blank.collect::<String>());
            }
        }
    }
    text
}

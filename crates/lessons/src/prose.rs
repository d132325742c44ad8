//! Markdown as a tree that can hold nothing but text: HTML is shown as typed, and an image is its description.

use pulldown_cmark::{self as markdown, Event, Options, Parser, TextMergeWithOffset};
use serde::{Deserialize, Serialize};
use warpscope_model::{Diagnostic, Span};

use crate::Formula;

const MAX_DEPTH: usize = 32;

pub type Prose = Vec<Node>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Node {
    Text(String),
    Code(String),
    /// Written `{{cycles}}`. [`Figures`](crate::Figures) has its value.
    Figure(Formula),
    CodeBlock(String),
    LineBreak,
    Rule,
    Element(Tag, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tag {
    Paragraph,
    Heading,
    Quote,
    /// With its first number, if it has numbers.
    List(Option<u32>),
    Item,
    /// An item that starts with `[ ]` or `[x]`.
    Choice(bool),
    Emphasis,
    Strong,
    /// To an `http`, `https` or `mailto` address.
    Link(String),
    /// Holds a `TableHead` and then `TableRow`s, which both hold `TableCell`s.
    Table,
    TableHead,
    TableRow,
    TableCell,
}

pub fn events(markdown: &str) -> impl Iterator<Item = (Event<'_>, std::ops::Range<usize>)> {
    TextMergeWithOffset::new(
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS).into_offset_iter(),
    )
}

/// Reads the Markdown at `range` of `file`.
pub fn parse(file: &str, range: std::ops::Range<usize>) -> Result<Prose, Diagnostic> {
    let mut open = Vec::new();
    let (mut nodes, mut in_code) = (Vec::new(), false);
    for (event, at) in events(&file[range.clone()]) {
        let place = || Span::of(file, range.start + at.start..range.start + at.end);
        match event {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(Diagnostic::error(format!("this text is nested more than {MAX_DEPTH} deep")).at(place()));
            }
            Event::Start(tag) => {
                in_code = matches!(tag, markdown::Tag::CodeBlock(_));
                open.push((translate(&tag), std::mem::take(&mut nodes)));
            }
            Event::End(_) => {
                let (tag, outer) = open.pop().unwrap_or_default();
                let inner = std::mem::replace(&mut nodes, outer);
                match tag {
                    Some(tag) => nodes.push(Node::Element(tag, inner)),
                    None => nodes.extend(inner),
                }
                in_code = false;
            }
            Event::TaskListMarker(is_ticked) => {
                let item = open.iter_mut().rfind(|(tag, _)| *tag == Some(Tag::Item));
                item.into_iter().for_each(|(tag, _)| *tag = Some(Tag::Choice(is_ticked)));
            }
            Event::Text(code) if in_code => nodes.push(Node::CodeBlock(code.to_string())),
            Event::Text(text) => split_figures(&text, &mut nodes).map_err(|error| error.at(place()))?,
            Event::Code(code) => nodes.push(Node::Code(code.to_string())),
            Event::Html(html) | Event::InlineHtml(html) => nodes.push(Node::Text(html.to_string())),
            Event::SoftBreak => nodes.push(Node::Text(" ".to_owned())),
            Event::HardBreak => nodes.push(Node::LineBreak),
            Event::Rule => nodes.push(Node::Rule),
            _ => {}
        }
    }
    Ok(nodes)
}

/// `None` leaves only the contents.
fn translate(tag: &markdown::Tag) -> Option<Tag> {
    use markdown::Tag::*;
    let is_safe = |url: &str| ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme));
    Some(match tag {
        Paragraph | HtmlBlock => Tag::Paragraph,
        Heading { .. } => Tag::Heading,
        BlockQuote(_) => Tag::Quote,
        List(first) => Tag::List(first.map(|first| first as u32)),
        Item => Tag::Item,
        Emphasis => Tag::Emphasis,
        Strong => Tag::Strong,
        Link { dest_url, .. } if is_safe(dest_url) => Tag::Link(dest_url.to_string()),
        Table(_) => Tag::Table,
        TableHead => Tag::TableHead,
        TableRow => Tag::TableRow,
        TableCell => Tag::TableCell,
        _ => return None,
    })
}

fn split_figures(text: &str, nodes: &mut Prose) -> Result<(), Diagnostic> {
    let mut pieces = text.split("{{");
    nodes.extend(pieces.next().map(|words| Node::Text(words.to_owned())));
    for piece in pieces {
        let unclosed = || Diagnostic::error("this `{{` has no `}}` on its line").with_help("Put code in backticks.");
        let (formula, words) = piece.split_once("}}").ok_or_else(unclosed)?;
        nodes.extend([Node::Figure(Formula::parse(formula)?), Node::Text(words.to_owned())]);
    }
    Ok(())
}

/// Every node, each before those within it.
pub fn walk(prose: &[Node]) -> Vec<&Node> {
    let mut all = Vec::new();
    for node in prose {
        all.push(node);
        if let Node::Element(_, within) = node {
            all.extend(walk(within));
        }
    }
    all
}

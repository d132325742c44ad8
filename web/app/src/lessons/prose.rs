//! A lesson's Markdown. It becomes only these elements, and its text only text, so it can run and load nothing.

use warpscope_lessons::{Figures, Node, Tag};
use warpscope_state::Shared;
use yew::prelude::*;
use yew::virtual_dom::VTag;

pub fn view(prose: &[Node], figures: Option<&Shared<Figures>>) -> Html {
    html!(<div class="prose">{ nodes(prose, figures, "td") }</div>)
}

fn nodes(prose: &[Node], figures: Option<&Shared<Figures>>, cell: &'static str) -> Html {
    prose.iter().map(|each| node(each, figures, cell)).collect()
}

fn node(node: &Node, figures: Option<&Shared<Figures>>, cell: &'static str) -> Html {
    let (name, attributes, content): (_, Vec<(_, String)>, Html) = match node {
        Node::Text(text) => return text.into(),
        Node::LineBreak => return VTag::new("br").into(),
        Node::Rule => return VTag::new("hr").into(),
        Node::Code(code) => ("code", Vec::new(), code.into()),
        Node::CodeBlock(code) => ("pre", Vec::new(), code.into()),
        Node::Figure(formula) => ("b", Vec::new(), figures.and_then(|all| all.get(formula)).unwrap_or("…").into()),
        Node::Element(tag, inner) => {
            let (name, attributes) = element(tag, cell);
            (name, attributes, nodes(inner, figures, if *tag == Tag::TableHead { "th" } else { "td" }))
        }
    };
    let mut element = VTag::new(name);
    attributes.into_iter().for_each(|(key, value)| element.add_attribute(key, value));
    element.add_child(content);
    element.into()
}

fn element(tag: &Tag, cell: &'static str) -> (&'static str, Vec<(&'static str, String)>) {
    let name = match tag {
        Tag::Link(url) => {
            return ("a", vec![("href", url.clone()), ("target", "_blank".into()), ("rel", "noreferrer".into())]);
        }
        Tag::List(Some(first)) => return ("ol", vec![("start", first.to_string())]),
        Tag::List(None) => "ul",
        Tag::Paragraph => "p",
        Tag::Heading => "h3",
        Tag::Quote => "blockquote",
        Tag::Item | Tag::Choice(_) => "li",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Table => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => cell,
    };
    (name, Vec::new())
}

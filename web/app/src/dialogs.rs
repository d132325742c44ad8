use warpscope_state::{Action, Dialog};
use yew::prelude::*;

use crate::page::Page;
use crate::{help, share, ui};

pub fn view(page: &Page) -> Option<Html> {
    let (title, class, content) = match page.dialog? {
        Dialog::Share => ("Share", "", share::view(page)),
        Dialog::Embed => ("Embed in a course page", "wide", html!(<share::Embed ..page.clone() />)),
        Dialog::Glossary => ("Glossary", "glossary", html!(<help::Glossary ..page.clone() />)),
    };
    Some(html!(<ui::Dialog {title} {class} onclose={page.on(Action::Show(None))}>{ content }</ui::Dialog>))
}

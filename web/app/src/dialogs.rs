use warpscope_state::{Action, Dialog};
use yew::prelude::*;

use crate::page::Page;
use crate::{help, lessons, share, source, ui};

pub fn view(page: &Page) -> Option<Html> {
    let (title, class, content) = match page.dialog? {
        Dialog::Share => ("Share", "", share::view(page)),
        Dialog::Embed => ("Embed in a course page", "wide", html!(<share::Embed ..page.clone() />)),
        Dialog::Glossary => ("Glossary", "glossary", html!(<help::Glossary ..page.clone() />)),
        Dialog::Lessons => ("Lessons", "", lessons::catalogue(page)),
        Dialog::Write => ("Write a lesson", "wide writer", lessons::writer(page)),
        Dialog::Grade => ("Grade a class", "grader", lessons::grader(page)),
    };
    Some(
        html!(<ui::Dialog {title} {class} onclose={page.on(Action::Show(None))}>{ notice(page) }{ content }</ui::Dialog>),
    )
}

/// Why a link or file did not open. It stands in the dialog while one hides the page.
pub fn notice(page: &Page) -> Option<Html> {
    page.notice.as_ref().map(|notice| {
        html! {
            <div class="banner" role="alert">
                { source::problem(page, notice, None) }
                { ui::icon_button("Dismiss", ui::CLOSE, page.on(Action::Notify(None))) }
            </div>
        }
    })
}

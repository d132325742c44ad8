//! The ways to give a scenario to others: a link, a file, and a frame for a course page.

mod copyable;
mod embed;

pub use copyable::Copyable;
pub use embed::Embed;
use gloo::utils::window;
use warpscope_model::SAFE_LINK_LENGTH;
use warpscope_report::words::count;
use warpscope_state::{Action, Dialog, Player, is_local_host};
use yew::prelude::*;

use crate::page::Page;
use crate::{glue, ui};

/// The page's URL, without its fragment.
pub fn address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

pub fn view(page: &Page) -> Html {
    let url = page.link().url(&address());
    let embed = ui::button("Embed in a course page…", page.on(Action::Show(Some(Dialog::Embed))));
    let (about, link, name, file) = match page.player.as_ref().map(Player::lesson) {
        Some(lesson) => (
            "For students: the lesson from its beginning. A lesson of your own goes without its hidden inputs and solution.",
            lesson.link().url(&address()),
            ui::file_name(&lesson.title, "md"),
            lesson.student_text.clone(),
        ),
        None => (
            "The link holds the kernel, the launch and this view. Nothing is uploaded.",
            url.clone(),
            "scenario.toml".to_owned(),
            page.scenario().to_file(),
        ),
    };
    html! {
        <>
            { ui::aside(about) }
            <Copyable label="Link" text={link.clone()} rows=1 />
            { local_warning() }
            { length_warning(&link) }
            <div class="row">{ ui::button("Save as a file", Callback::from(move |_| glue::save(&name, &file))) }{ embed }</div>
            if page.player.is_some() && url != link {
                { ui::aside("Or as it is now, with your answers, to ask for help or to go on elsewhere:") }
                <Copyable label="Link with your answers" text={url} rows=1 />
            }
        </>
    }
}

pub fn local_warning() -> Option<Html> {
    let warning = "This page has a local address, so others cannot open its links. Publish the site, or send a file.";
    is_local_host(&window().location().hostname().unwrap_or_default()).then(|| ui::caution(warning))
}

pub fn length_warning(url: &str) -> Option<Html> {
    let length = count(url.len() as f64);
    let warning = format!("At {length} characters, chat programs may cut this link short. A file is safer.");
    (url.len() > SAFE_LINK_LENGTH).then(|| ui::caution(&warning))
}

//! The Share dialog: a link, a file, and a frame for a course page with its options.

use gloo::utils::window;
use warpscope_charts::Theme;
use warpscope_model::{FRAME_HEIGHT, Link, SAFE_LINK_LENGTH};
use warpscope_report::words::count;
use warpscope_state::{Embedding, Lock, Pane};
use web_sys::{HtmlDialogElement, HtmlTextAreaElement};
use yew::prelude::*;

use crate::page::Page;
use crate::{glue, ui};

/// The page's URL, without its fragment.
pub fn address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

fn is_local() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    let is_private = host.parse::<std::net::Ipv4Addr>().is_ok_and(|ip| ip.is_loopback() || ip.is_private());
    is_private || ["", "localhost", "[::1]", "0.0.0.0"].contains(&host.as_str()) || host.ends_with(".localhost")
}

#[derive(Clone, Copy, PartialEq)]
enum Snippet {
    Html,
    Markdown,
    Jupyter,
}

impl Snippet {
    fn text(self, link: &Link) -> String {
        let url = |embed| Link { embed, ..link.clone() }.url(&address());
        match self {
            Self::Html => link.iframe(&address(), FRAME_HEIGHT),
            Self::Markdown => {
                let frame = link.iframe(&address(), FRAME_HEIGHT);
                format!("{}\n\n[Open in Warpscope](<{}>)", frame.lines().next().unwrap_or_default(), url(false))
            }
            Self::Jupyter => format!(
                "from IPython.display import IFrame\nIFrame({:?}, \"100%\", {FRAME_HEIGHT}, extras=['title=\"Warpscope\"'])",
                url(true)
            ),
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct ShareProps {
    pub page: Page,
    pub onclose: Callback<()>,
}

#[component]
pub fn Share(ShareProps { page, onclose }: &ShareProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with(dialog.clone(), |dialog| _ = dialog.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal()));
    let options = use_state_eq(|| Embedding { framed: true, ..page.view.embedding.clone() });
    let snippet = use_state_eq(|| Snippet::Html);

    let url = page.link().url(&address());
    let mut framed = page.link();
    options.write(&mut framed);
    let file = page.scenario().to_file();
    let close = {
        let dialog = dialog.clone();
        Callback::from(move |_| dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close))
    };
    let snippets = [(Snippet::Html, "HTML"), (Snippet::Markdown, "Markdown"), (Snippet::Jupyter, "Jupyter")];
    let preview = framed.url(&address());
    html! {
        <dialog ref={dialog} class="share" aria-labelledby="share-title" onclose={onclose.reform(drop)}>
            <div class="heading">
                <h2 id="share-title">{ "Share" }</h2>
                { ui::icon_button("Close", ui::CLOSE, close) }
            </div>
            <p class="aside">{ "The link holds the kernel, the launch and this view. Nothing is uploaded." }</p>
            <Copyable label="Link" text={url.clone()} rows=1 />
            if is_local() {
                <p class="caution">{ "This page has a local address, so others cannot open the link. Publish the site, or send a file." }</p>
            }
            if url.len() > SAFE_LINK_LENGTH {
                <p class="caution">
                    { format!("At {} characters, chat programs may cut this link short. A file is safer.", count(url.len() as f64)) }
                </p>
            }
            <p><button onclick={move |_| glue::save("scenario.toml", &file)}>{ "Save as a file" }</button></p>
            <div class="heading">
                <h3>{ "Embed in a course page" }</h3>
                { ui::segments("Snippet", snippets.map(|(kind, name)| (kind, name.to_owned())), *snippet, ui::setter(&snippet)) }
            </div>
            <Copyable label="Embed code" text={snippet.text(&framed)} rows=3 />
            <ui::Disclosure summary="Options and preview">
                { embed_options(&options) }
                <div class="preview"><iframe key={preview.clone()} src={preview} title="Preview of the embedded page" /></div>
            </ui::Disclosure>
        </dialog>
    }
}

fn embed_options(options: &UseStateHandle<Embedding>) -> Html {
    fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T, is_in: bool) {
        list.retain(|other| *other != item);
        list.extend(is_in.then_some(item));
    }
    fn change<T: 'static>(
        options: &UseStateHandle<Embedding>,
        apply: impl Fn(&mut Embedding, T) + 'static,
    ) -> Callback<T> {
        let before = Embedding::clone(options);
        ui::setter(options).reform(move |value| {
            let mut changed = before.clone();
            apply(&mut changed, value);
            changed
        })
    }
    let shown = Pane::ALL.iter().map(|&pane| {
        ui::checkbox(
            pane.label(),
            options.shows(pane),
            change(options, move |o, on: bool| toggle(&mut o.hidden, pane, !on)),
        )
    });
    let locked = Lock::ALL.iter().map(|&lock| {
        ui::checkbox(lock.label(), options.locks(lock), change(options, move |o, on| toggle(&mut o.locked, lock, on)))
    });
    let themes = [(None, "Reader's"), (Some(Theme::Light), "Light"), (Some(Theme::Dark), "Dark")];
    html! {
        <>
            <fieldset class="options"><legend>{ "Show" }</legend>{ for shown }</fieldset>
            <fieldset class="options"><legend>{ "Lock" }</legend>{ for locked }</fieldset>
            <fieldset class="options">
                <legend>{ "Look" }</legend>
                { ui::segments("Theme", themes.map(|(t, name)| (t, name.to_owned())), options.theme, change(options, |o, t| o.theme = t)) }
                { ui::checkbox("Large type", options.large, change(options, |o, on| o.large = on)) }
            </fieldset>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct CopyableProps {
    label: &'static str,
    text: AttrValue,
    rows: u32,
}

/// The text can also be selected, since a frame may be refused the clipboard.
#[component]
fn Copyable(CopyableProps { label, text, rows }: &CopyableProps) -> Html {
    let outcome = use_state_eq(|| None::<(AttrValue, bool)>);
    let copy = {
        let (text, report) = (text.clone(), ui::setter(&outcome));
        move |_| {
            let copied = text.clone();
            glue::copy(&text, glue::function(report.reform(move |worked| Some((copied.clone(), worked)))));
        }
    };
    let said = match &*outcome {
        Some((copied, true)) if copied == text => "Copied.",
        Some((_, false)) => "The browser refused. Select the text and copy it.",
        _ => "",
    };
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    html! {
        <div class="copyable">
            <textarea aria-label={*label} readonly=true rows={rows.to_string()} value={text} onfocus={select} />
            <button class="primary" aria-label={format!("Copy {}", label.to_lowercase())} onclick={copy}>{ "Copy" }</button>
            <span role="status">{ said }</span>
        </div>
    }
}

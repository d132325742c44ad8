//! The embed dialog: options, a live preview, and the snippet, whose height is the preview's.

use warpscope_charts::Theme;
use warpscope_model::FRAME_HEIGHT;
use warpscope_state::{Embedding, Lock, Pane, Snippet};
use yew::prelude::*;

use super::{Copyable, address, local_warning};
use crate::page::Page;
use crate::{glue, ui};

/// In pixels.
const WIDTHS: [(u32, &str); 3] = [(750, "Page"), (1280, "Slide"), (380, "Phone")];

/// A lesson is short until the prediction is made, and needs room for its result after that.
const LESSON_HEIGHT: u32 = 1700;

#[component]
pub fn Embed(page: &Page) -> Html {
    let options = use_state_eq(|| Embedding { framed: true, ..page.view.embedding.clone() });
    let snippet = use_state_eq(|| Snippet::Html);
    let (width, height, room) = (use_state_eq(|| WIDTHS[0].0), use_state_eq(|| FRAME_HEIGHT), use_state_eq(|| 0_u32));
    let preview = use_node_ref();
    let (on_room, on_height) = (ui::setter(&room), ui::setter(&height));
    use_effect_with(preview.clone(), move |preview| {
        let room = preview.cast().map(|preview| glue::watch_width(&preview, glue::function(on_room)));
        let height = glue::watch_height(glue::function(on_height));
        move || room.iter().chain([&height]).for_each(glue::Watch::disconnect)
    });

    // A lesson is embedded from its beginning, without the lecturer's own answers.
    let mut link = page.player.as_ref().map_or_else(|| page.link(), |player| player.lesson().link());
    options.write(&mut link);
    let url = link.url(&address());
    let grows = page.player.as_ref().is_some_and(|player| player.lesson().prediction.is_some());
    let least = if !grows {
        0
    } else if *width > WIDTHS[0].0 {
        FRAME_HEIGHT
    } else {
        LESSON_HEIGHT
    };
    let snippets = Snippet::ALL.iter().map(|&snippet| (snippet, snippet.label().to_owned()));
    let widths = WIDTHS.map(|(width, name)| (width, name.to_owned()));
    let style = format!("--width:{};--height:{};--scale:{}", *width, *height, (100 * *room / *width).min(100));
    html! {
        <div class="sides">
            <div class="side">
                { choices(&options) }
                <div class="heading">
                    <h3>{ "Snippet" }</h3>
                    { ui::segments("Snippet", snippets, *snippet, ui::setter(&snippet)) }
                </div>
                <Copyable label="Embed code" text={snippet.text(&link, &address(), least.max(*height))} rows=4 />
                { local_warning() }
            </div>
            <div class="side">
                <div class="heading">
                    <h3>{ "Preview " }<span class="aside">{ format!("{} × {} px", *width, *height) }</span></h3>
                    { ui::segments("Width of the preview", widths, *width, ui::setter(&width)) }
                </div>
                <div ref={preview} class="preview" role="group" aria-label="Preview" tabindex="0" {style}>
                    // A new frame, since a new address in the old one would be a step in the history.
                    <div><iframe key={url.clone()} src={url} title="Preview of the embedded page" /></div>
                </div>
            </div>
        </div>
    }
}

fn choices(options: &UseStateHandle<Embedding>) -> Html {
    fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
        match list.iter().position(|other| *other == item) {
            Some(index) => drop(list.remove(index)),
            None => list.push(item),
        }
    }
    let set = ui::setter(options);
    let checkbox = |label, checked, change: &dyn Fn(&mut Embedding)| {
        let mut changed = Embedding::clone(options);
        change(&mut changed);
        ui::checkbox(label, checked, set.reform(move |_| changed.clone()))
    };
    let shown = Pane::ALL.iter().map(|&p| checkbox(p.label(), options.shows(p), &|o| toggle(&mut o.hidden, p)));
    let locked =
        Lock::ALL.iter().map(|&l| checkbox(l.label(), options.locked.contains(&l), &|o| toggle(&mut o.locked, l)));
    let themes = [(None, "Reader's"), (Some(Theme::Light), "Light"), (Some(Theme::Dark), "Dark")];
    let before = Embedding::clone(options);
    let set_theme = set.reform(move |theme| Embedding { theme, ..before.clone() });
    let look = [
        ui::segments("Theme", themes.map(|(theme, name)| (theme, name.to_owned())), options.theme, set_theme),
        checkbox("Large type, for a lecture", options.large, &|o| o.large = !o.large),
    ];
    let group =
        |name: &str, items: Html| html!(<fieldset class="options"><legend>{ name }</legend>{ items }</fieldset>);
    [group("Show", shown.collect()), group("Lock", locked.collect()), group("Look", look.into_iter().collect())]
        .into_iter()
        .collect()
}

//! The two ends of the top bar: what to open, and what to do with the result.

use warpscope_charts::Theme;
use warpscope_examples::EXAMPLES;
use warpscope_state::{Action, Dialog, Embedding, LessonAction};
use yew::prelude::*;

use crate::drafts::Draft;
use crate::keeper::example_link;
use crate::page::Page;
use crate::share::address;
use crate::ui::{self, Choice, Picker};

/// Values of the menu that are no example and no draft.
const OWN: &str = ":own";
const FILE: &str = ":file";
const FORGET: &str = ":forget";

#[component]
pub fn Brand(page: &Page) -> Html {
    html! {
        <div class="brand">
            <h1>{ ui::logo() }<span>{ "Warpscope" }</span></h1>
            if !page.view.embedding.framed { <Library ..page.clone() /> }
        </div>
    }
}

#[component]
fn Library(page: &Page) -> Html {
    let drafts = use_state_eq(Draft::all);
    let refresh = {
        let drafts = drafts.setter();
        Callback::from(move |()| drafts.set(Draft::all()))
    };
    let onpick = {
        let (page, refresh) = (page.clone(), refresh.clone());
        Callback::from(move |value: String| match value.as_str() {
            OWN => {}
            FILE => page.choose_files(false).emit(()),
            FORGET => {
                if gloo::utils::window().confirm_with_message("Remove all your drafts from this browser?") == Ok(true) {
                    Draft::all().iter().for_each(|draft| _ = draft.remove());
                    refresh.emit(());
                }
            }
            _ => page.send.emit(match Draft::load(&value) {
                Some(Draft { manuscript: Some(text), .. }) => Action::Lesson(LessonAction::Write(text).into()),
                Some(draft) => page.keeper.open(draft),
                None => Action::Open(example_link(&value)),
            }),
        })
    };
    {
        let refresh = refresh.clone();
        use_effect_with(page.document.serial, move |_| refresh.emit(()));
    }

    let words = page.document.words.as_ref();
    let example = words.filter(|words| words.file.scenario.source == page.scenario().source).and_then(|w| w.example);
    let own = match words.map(|words| &words.file.title).filter(|title| !title.is_empty()) {
        Some(title) if words.is_some_and(|words| words.example.is_some()) => format!("{title}, edited"),
        Some(title) => title.clone(),
        None => "Your kernel".to_owned(),
    };
    let mut choices: Vec<_> = example.is_none().then(|| Choice::new(OWN, own)).into_iter().collect();
    choices.extend(EXAMPLES.iter().map(|example| Choice::new(example.id, example.title()).within(example.group)));
    choices.extend(drafts.iter().map(|draft| Choice::new(&draft.key, draft.label()).within("Your drafts")));
    choices.push(Choice::new(FILE, "Open a file…").within("More"));
    choices.extend((!drafts.is_empty()).then(|| Choice::new(FORGET, "Remove all drafts…").within("More")));
    html! {
        <label class="control library" onfocusin={refresh.reform(drop)}>
            <span>{ "Example" }</span>
            <Picker label="Example" value={example.unwrap_or(OWN)} {choices} {onpick} />
        </label>
    }
}

#[component]
pub fn Actions(page: &Page) -> Html {
    let (other_theme, theme_label, theme_icon) = match page.theme() {
        Theme::Light => (Theme::Dark, "Dark theme", ui::MOON),
        Theme::Dark => (Theme::Light, "Light theme", ui::SUN),
    };
    let show = |dialog| page.on(Action::Show(Some(dialog)));
    if page.view.embedding.framed {
        let mut link = page.link();
        Embedding::default().write(&mut link);
        let keeper = page.keeper.clone();
        return html! {
            <div class="actions">
                <button onclick={page.send.reform(move |_| keeper.reset())}>{ "Reset" }</button>
                <a class="button" href={link.url(&address())} target="_blank" rel="noopener">{ "Open in full" }</a>
            </div>
        };
    }
    html! {
        <div class="actions">
            <button class="lessons" onclick={show(Dialog::Lessons)}>{ "Lessons" }</button>
            { ui::icon_button("Glossary and tour", ui::HELP, show(Dialog::Glossary)) }
            { ui::icon_button(theme_label, theme_icon, page.on(Action::ChooseTheme(other_theme))) }
            { ui::primary("Share", show(Dialog::Share)) }
        </div>
    }
}

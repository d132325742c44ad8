//! The root of the page: its store, its layout, and what follows from the state.

use gloo::events::EventListener;
use gloo::utils::{document_element, window};
use warpscope_charts::Theme;
use warpscope_state::{Action, Pane, State, View};
use web_sys::MediaQueryList;
use yew::prelude::*;

use crate::glue::function;
use crate::keeper::Keeper;
use crate::page::{Page, Store};
use crate::simulator::use_simulator;
use crate::{dialogs, drafts, glue, header, help, launch, lessons, result, source};

const THEME_KEY: &str = "warpscope.theme";

#[component]
pub fn App() -> Html {
    let store = use_reducer_eq(|| {
        let mut state = State::default();
        state.apply(system_theme());
        state.view.chosen_theme = drafts::storage().and_then(|s| View::theme_named(&s.get_item(THEME_KEY).ok()??));
        if window().location().hash().unwrap_or_default().is_empty() && help::is_first_visit() {
            state.apply(Action::Tour(Some(0)));
        }
        let store = Store { keeper: Keeper::start(&mut state).into(), state: state.into() };
        Keeper::keep(&store.keeper, &store.state);
        store
    });
    let send = use_callback(store.dispatcher(), |action, dispatcher| dispatcher.dispatch(action));
    let page = Page { state: store.state.clone(), send, keeper: store.keeper.clone() };
    use_simulator(&page);
    lessons::use_tutor(&page);
    use_address(&page);
    use_appearance(&page);
    use_height_reports(&page);
    use_effect_with(page.send.clone(), |send| glue::watch_drops(function(send.reform(Action::OpenFiles))));

    let has_source = [Pane::Lesson, Pane::Editor, Pane::Inputs].into_iter().any(|pane| page.shows(pane));
    let is_stacked = !page.shows(Pane::Editor);
    html! {
        <>
            <header class="top">
                <header::Brand ..page.clone() />
                if page.shows(Pane::Controls) { { launch::controls(&page) } }
                <header::Actions ..page.clone() />
            </header>
            <main>
                <div class="banners">
                    if page.dialog.is_none() { { dialogs::notice(&page) } }
                    { launch::threads_offer(&page) }
                    if page.tour.is_some() { <help::Tour ..page.clone() /> }
                </div>
                if page.errand().is_some() && page.opening.is_some() { <p class="opening" role="status">{ "Opening…" }</p> }
                if page.document.serial > 0 {
                    <div class={classes!("panes", is_stacked.then_some("stacked"), page.is_veiled().then_some("veiled"))} inert={page.opening.is_some()}>
                        if has_source { { source::pane(&page) } }
                        if page.is_veiled() { <lessons::Prediction key={page.document.serial} ..page.clone() /> } else { { result::pane(&page) } }
                    </div>
                }
            </main>
            { dialogs::view(&page) }
        </>
    }
}

#[hook]
fn use_address(page: &Page) {
    use_effect_with((page.keeper.clone(), page.send.clone()), |(keeper, send)| {
        let (keeper, send) = (keeper.clone(), send.clone());
        let listener = EventListener::new(&window(), "popstate", move |_| send.emit(keeper.navigate()));
        || drop(listener)
    });
}

fn dark_scheme() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

fn system_theme() -> Action {
    Action::SystemTheme(if dark_scheme().is_some_and(|query| query.matches()) { Theme::Dark } else { Theme::Light })
}

#[hook]
fn use_appearance(page: &Page) {
    let embedding = &page.view.embedding;
    let flags = [(embedding.framed, "framed"), (embedding.large, "large"), (true, View::theme_name(page.theme()))];
    use_effect_with(flags, |flags| {
        let names: Vec<_> = flags.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| *name).collect();
        document_element().set_class_name(&names.join(" "));
    });
    use_effect_with(page.view.chosen_theme, |theme| {
        theme.and_then(|theme| drafts::storage()?.set_item(THEME_KEY, View::theme_name(theme)).ok());
    });
    use_effect_with(page.send.clone(), |send| {
        let send = send.clone();
        let listener =
            dark_scheme().map(|query| EventListener::new(&query, "change", move |_| send.emit(system_theme())));
        || drop(listener)
    });
}

/// A frame that has no result yet is short, and its host would jump twice.
#[hook]
fn use_height_reports(page: &Page) {
    use_effect_with(page.run.is_some() || page.failed.is_some(), |&is_filled| {
        if is_filled {
            glue::report_height();
        }
    });
}

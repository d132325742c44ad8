//! An example's question, the changes that it suggests, and its answer.

use warpscope_state::Action;
use yew::prelude::*;

use crate::page::Page;
use crate::ui;

pub fn view(page: &Page) -> Html {
    let Some(words) = &page.document.words else { return Html::default() };
    let file = &words.file;
    html! {
        <div class="example" key={page.document.serial}>
            if !file.question.is_empty() { <h2>{ ui::prose(&file.question) }</h2> }
            if !file.explanation.is_empty() {
                <ui::Disclosure summary="Explanation">
                    { for file.explanation.split("\n\n").map(|paragraph| html!(<p>{ ui::prose(paragraph) }</p>)) }
                </ui::Disclosure>
            }
            { tries(page) }
        </div>
    }
}

pub fn tries(page: &Page) -> Option<Html> {
    let tries = &page.document.words.as_ref().filter(|words| !words.file.tries.is_empty())?.file.tries;
    let titles = tries.iter().enumerate().map(|(index, (title, _))| (Some(index), title.as_str()));
    let button = |(index, title): (Option<usize>, &str)| {
        let is_current = page.document.tried(index).as_ref() == Some(page.scenario());
        html!(<button class="chip" aria-pressed={is_current.to_string()} onclick={page.on(Action::Try(index))}>{ title }</button>)
    };
    Some(html! {
        <div class="tries" role="group" aria-label="Changes to try">
            { for [(None, "As written")].into_iter().chain(titles).map(button) }
        </div>
    })
}

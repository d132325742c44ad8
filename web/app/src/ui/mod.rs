//! Small parts that several views use.

mod canvas;
mod chart;
mod controls;
mod dialog;
mod field;
mod icons;
mod metrics;
mod number;
mod save;
mod table;

pub use canvas::Painting;
pub use chart::{CAUSED, Drawing, SPENT, bar_list, legend, meter, state_bar, swatch};
pub use controls::{Choice, Disclosure, Picker, button, checkbox, primary, segments, tabs, text_field};
pub use dialog::Dialog;
pub use field::FieldInput;
pub use icons::{CLOSE, HELP, MOON, NEXT, PAUSE, PLAY, PREVIOUS, RESET, SUN, icon_button, logo, tick};
pub use metrics::{metric_table, metric_term};
pub use number::Number;
pub use save::{Rows, SaveMenu, file_name};
pub use table::{Table, table_card, table_disclosure};
use warpscope_state::{Action, Pane};
use yew::prelude::*;

use crate::page::Page;

/// Text in which code stands in backticks. It is never read as markup.
pub fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { html!(<code>{ part }</code>) } else { part.into() };
    text.split('`').enumerate().map(part).collect()
}

pub fn aside(text: &str) -> Html {
    html!(<p class="aside">{ prose(text) }</p>)
}

pub fn caution(text: &str) -> Html {
    html!(<p class="caution">{ prose(text) }</p>)
}

/// A word that explains itself on hover and focus.
pub fn term(label: &str, help: &str) -> Html {
    html!(<button class="term" data-help={help.to_owned()}>{ label }</button>)
}

/// A button that looks like a link.
pub fn link(text: &str, onclick: Callback<MouseEvent>) -> Html {
    html!(<button class="link" {onclick}>{ text }</button>)
}

/// Leads to a line of the editor.
pub fn line_link(page: &Page, line: u32) -> Html {
    let text = format!("Line {line}");
    if !page.shows(Pane::Editor) {
        return html!(<span>{ text }</span>);
    }
    html!(<button class="link" data-line={line.to_string()} onclick={page.on(Action::RevealLine(line))}>{ text }</button>)
}

/// A titled part of a view, with what belongs beside its title.
pub fn card(title: &str, beside: Html, body: Html) -> Html {
    html! {
        <section class="card">
            <div class="heading"><h3>{ title }</h3>{ beside }</div>
            { body }
        </section>
    }
}

/// The columns from `first_number` on hold numbers.
pub fn table_head(columns: Vec<Html>, first_number: usize) -> Html {
    let cell = |(index, name)| html!(<th scope="col" class={(index >= first_number).then_some("number")}>{ name }</th>);
    html!(<thead><tr>{ for columns.into_iter().enumerate().map(cell) }</tr></thead>)
}

/// Wide content, which scrolls by itself on a narrow screen.
pub fn scroller(label: &'static str, content: Html) -> Html {
    html!(<div class="scroller" role="group" aria-label={label} tabindex="0">{ content }</div>)
}

pub fn setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}

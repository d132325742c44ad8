//! Tables of figures, and saving them.

use warpscope_report::format::{Align, csv_line, table_of};
use yew::prelude::*;

use super::{Disclosure, card, scroller};
use crate::glue;

/// Its first column names the rows.
#[derive(Default)]
pub struct Table {
    /// Each title, and the class of its cells: `number`, `value` for the main number, or `cost` for a bar.
    columns: Vec<(Html, &'static str)>,
    rows: Vec<Html>,
}

impl Table {
    pub fn column(mut self, title: impl Into<Html>, class: &'static str) -> Self {
        self.columns.push((title.into(), class));
        self
    }

    /// Columns of numbers.
    pub fn numbers<T: Into<Html>>(self, titles: impl IntoIterator<Item = T>) -> Self {
        titles.into_iter().fold(self, |table, title| table.column(title, "number"))
    }

    pub fn row(&mut self, cells: Vec<Html>) {
        self.marked_row("", cells);
    }

    /// A row with a class, such as `chosen` or `total`.
    pub fn marked_row(&mut self, class: &'static str, cells: Vec<Html>) {
        let cell = |(index, (content, &(_, class))): (usize, (Html, &(Html, &'static str)))| match index {
            0 => html!(<th scope="row" {class}>{ content }</th>),
            _ => html!(<td {class}>{ content }</td>),
        };
        self.rows.push(html!(<tr {class}>{ for cells.into_iter().zip(&self.columns).enumerate().map(cell) }</tr>));
    }

    pub fn view(self, label: &'static str) -> Html {
        let head = self.columns.into_iter().map(|(title, class)| html!(<th scope="col" {class}>{ title }</th>));
        scroller(
            label,
            html!(<table class="plain"><thead><tr>{ for head }</tr></thead><tbody>{ self.rows }</tbody></table>),
        )
    }
}

/// Buttons that save the table of the card or disclosure that they are in.
pub fn save_table(title: &str) -> Html {
    let name = title
        .to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let button = |format: &'static str, extension: &str, write: fn(&[Vec<String>]) -> String| {
        let file = format!("{name}.{extension}");
        let onclick = move |event: MouseEvent| {
            let rows: Vec<Vec<String>> =
                serde_wasm_bindgen::from_value(glue::table_near(&event.target_unchecked_into())).unwrap_or_default();
            glue::save(&file, &write(&rows));
        };
        html!(<button class="quiet" aria-label={format!("Save {title} as {format}")} {onclick}>{ format }</button>)
    };
    html!(<span class="save">{ button("CSV", "csv", |rows| rows.iter().map(csv_line).collect()) }{ button("Text", "txt", text) }</span>)
}

fn text(rows: &[Vec<String>]) -> String {
    let Some((head, rows)) = rows.split_first() else { return String::new() };
    let is_number =
        |at: usize| rows.iter().filter_map(|row| row.get(at)).all(|cell| !cell.starts_with(char::is_alphabetic));
    let columns = head
        .iter()
        .enumerate()
        .map(|(at, title)| (title.as_str(), if is_number(at) { Align::Right } else { Align::Left }));
    table_of(&columns.collect::<Vec<_>>(), rows)
}

pub fn table_card(title: &str, body: Html) -> Html {
    card(title, save_table(title), body)
}

/// The table behind a chart, which is worked out only while it is open.
pub fn table_disclosure(title: &'static str, table: impl Fn() -> Table + 'static) -> Html {
    let table = Callback::from(move |()| html!(<>{ save_table(title) }{ table().view(title) }</>));
    html!(<Disclosure summary="As a table"><Later view={table} /></Disclosure>)
}

#[derive(PartialEq, Properties)]
struct LaterProps {
    view: Callback<(), Html>,
}

#[component]
fn Later(props: &LaterProps) -> Html {
    props.view.emit(())
}

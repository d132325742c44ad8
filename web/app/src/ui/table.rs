//! Tables of figures.

use yew::prelude::*;

use super::{Disclosure, SaveMenu, card, scroller};
use crate::page::Page;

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

pub fn table_card(page: &Page, title: &str, body: Html) -> Html {
    card(title, SaveMenu::new(page, title).table().view(), body)
}

/// The table behind a chart, which is worked out only while it is open.
pub fn table_disclosure(page: &Page, title: &'static str, table: Callback<Page, Table>) -> Html {
    html!(<Disclosure summary="As a table"><Later page={page.clone()} {title} {table} /></Disclosure>)
}

#[derive(PartialEq, Properties)]
struct LaterProps {
    page: Page,
    title: &'static str,
    table: Callback<Page, Table>,
}

#[component]
fn Later(LaterProps { page, title, table }: &LaterProps) -> Html {
    html!(<>{ SaveMenu::new(page, &format!("{title} table")).table().view() }{ table.emit(page.clone()).view(title) }</>)
}

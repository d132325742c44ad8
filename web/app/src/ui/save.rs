//! The menu that saves a chart or a table.

use warpscope_charts::{Theme, caption};
use warpscope_report::format::{Align, csv_line, table_of};
use warpscope_report::words::hypothetical;
use web_sys::Element;
use yew::prelude::*;

use super::icons::{SAVE, icon};
use crate::glue;
use crate::page::Page;

/// A table's cells, with its heading first.
pub type Rows = Vec<Vec<String>>;

pub struct SaveMenu<'a> {
    page: &'a Page,
    title: &'a str,
    buttons: Vec<Html>,
}

impl<'a> SaveMenu<'a> {
    pub fn new(page: &'a Page, title: &'a str) -> Self {
        Self { page, title, buttons: Vec::new() }
    }

    /// `text` is given the button that was pressed.
    pub fn format(mut self, label: &'static str, extension: &'static str, text: Callback<Element, String>) -> Self {
        // A table has no room for a caption, so the name says what the figures are of.
        let kind = self.page.run.as_ref().map_or("", |run| hypothetical(&run.report.setup.gpu));
        let name = format!("{} {kind}", self.title);
        let save = if extension == "png" { glue::save_png } else { glue::save };
        let onclick =
            move |event: MouseEvent| save(&file_name(&name, extension), &text.emit(event.target_unchecked_into()));
        self.buttons.push(html!(<button class="quiet" {onclick}>{ label }</button>));
        self
    }

    /// `slide` gives the SVG with a caption and in a theme.
    pub fn chart(self, slide: impl Fn(&Page, &str, Theme) -> Option<String> + 'static) -> Self {
        self.slide(Box::new(slide))
    }

    fn slide(self, slide: Box<Slide>) -> Self {
        let page = self.page.clone();
        let svg = Callback::from(move |_| {
            let caption = page.run.as_ref().map(|run| caption(&run.report.setup)).unwrap_or_default();
            slide(&page, &caption, page.theme()).unwrap_or_default()
        });
        self.format("SVG", "svg", svg.clone()).format("PNG", "png", svg)
    }

    /// The table or the bars of the card or disclosure that the menu is in.
    pub fn table(self) -> Self {
        self.rows(Callback::from(|button| {
            serde_wasm_bindgen::from_value(glue::table_near(&button)).unwrap_or_default()
        }))
    }

    pub fn rows(self, rows: Callback<Element, Rows>) -> Self {
        let as_text = |write: fn(&[Vec<String>]) -> String| {
            let rows = rows.clone();
            Callback::from(move |button| write(&rows.emit(button)))
        };
        self.format("CSV", "csv", as_text(|rows| rows.iter().map(csv_line).collect())).format(
            "Text",
            "txt",
            as_text(text),
        )
    }

    pub fn view(self) -> Html {
        let label = format!("Save {}", self.title);
        html! {
            <details class="save">
                <summary class="icon" aria-label={label.clone()} title={label}>{ icon(SAVE) }</summary>
                <div>{ self.buttons }</div>
            </details>
        }
    }
}

type Slide = dyn Fn(&Page, &str, Theme) -> Option<String>;

/// A name that any system takes.
pub fn file_name(title: &str, extension: &str) -> String {
    let words: Vec<_> = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    format!("{}.{extension}", words.join("-").to_ascii_lowercase())
}

fn text(rows: &[Vec<String>]) -> String {
    let Some((head, rows)) = rows.split_first() else { return String::new() };
    let is_word = |cell: &String| cell.starts_with(char::is_alphabetic);
    let align = |at| if rows.iter().filter_map(|row| row.get(at)).any(is_word) { Align::Left } else { Align::Right };
    table_of(&head.iter().enumerate().map(|(at, title)| (title.as_str(), align(at))).collect::<Vec<_>>(), rows)
}

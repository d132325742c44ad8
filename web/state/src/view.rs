//! What the page shows of a scenario. Links carry these names, so none may ever change.

use std::str::FromStr;

use warpscope_charts::{Scope, Theme};
use warpscope_model::Link;

use crate::Embedding;

macro_rules! names {
    ($($(#[$about:meta])* $name:ident { $($variant:ident: $label:literal),* })*) => {$(
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub const ALL: &'static [Self] = <Self as strum::VariantArray>::VARIANTS;

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$variant => $label,)*
                }
            }
        }
    )*};
}
pub(crate) use names;

names! {
    /// A view of the result.
    Tab {
        Scheduler: "Scheduler", Timeline: "Timeline", Stalls: "Stalls", Occupancy: "Occupancy", Memory: "Memory",
        Gpu: "GPU", Advice: "Advice", Report: "Report", Sweep: "Sweep", WhatIf: "What if"
    }
    /// What stands under the editor.
    SourceTab { Arguments: "Arguments", Options: "Options", Instructions: "Instructions", Output: "Output" }
    ReportForm { Tables: "Tables", Text: "Nsight Compute text", Nvprof: "nvprof text" }
}

pub(crate) fn put(link: &mut Link, key: &str, value: Option<impl Into<String>>) {
    link.view.retain(|(other, _)| other != key);
    link.view.extend(value.map(|value| (key.to_owned(), value.into())));
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub tab: Tab,
    pub source_tab: SourceTab,
    pub form: ReportForm,
    /// `None` leaves it to each view.
    pub scope: Option<Scope>,
    pub line: Option<u32>,
    /// Counts the requests to bring the editor to `line`.
    pub reveals: u32,
    pub embedding: Embedding,
    pub chosen_theme: Option<Theme>,
    pub system_theme: Theme,
}

impl Default for View {
    fn default() -> Self {
        Self {
            tab: Tab::Scheduler,
            source_tab: SourceTab::Arguments,
            form: ReportForm::Tables,
            scope: None,
            line: None,
            reveals: 0,
            embedding: Embedding::default(),
            chosen_theme: None,
            system_theme: Theme::Light,
        }
    }
}

impl View {
    pub fn theme(&self) -> Theme {
        self.embedding.theme.or(self.chosen_theme).unwrap_or(self.system_theme)
    }

    pub fn theme_name(theme: Theme) -> &'static str {
        if theme == Theme::Light { "light" } else { "dark" }
    }

    pub fn theme_named(name: &str) -> Option<Theme> {
        [Theme::Light, Theme::Dark].into_iter().find(|&theme| Self::theme_name(theme) == name)
    }

    pub(crate) fn read(&mut self, link: &Link) {
        fn named<T: FromStr>(link: &Link, key: &str) -> Option<T> {
            link.view(key)?.parse().ok()
        }
        let plain = Self::default();
        self.tab = named(link, "tab").unwrap_or(plain.tab);
        self.source_tab = named(link, "below").unwrap_or(plain.source_tab);
        self.form = named(link, "report").unwrap_or(plain.form);
        self.scope = match link.view("scheduler") {
            Some("sum") => Some(Scope::Sm),
            Some("each") => Some(Scope::Each),
            _ => named(link, "scheduler").map(Scope::Scheduler),
        };
        self.embedding = Embedding::read(link);
    }

    pub(crate) fn write(&self, link: &mut Link) {
        fn changed<T: PartialEq + Into<&'static str>>(value: T, plain: T) -> Option<&'static str> {
            (value != plain).then(|| value.into())
        }
        let plain = Self::default();
        put(link, "tab", changed(self.tab, plain.tab));
        put(link, "below", changed(self.source_tab, plain.source_tab));
        put(link, "report", changed(self.form, plain.form));
        let name = |scope| match scope {
            Scope::Scheduler(index) => index.to_string(),
            Scope::Sm => "sum".to_owned(),
            Scope::Each => "each".to_owned(),
        };
        put(link, "scheduler", self.scope.map(name));
        // The cursor's line matters only to the listing, and would lengthen every other link.
        let line = self.line.filter(|_| self.source_tab == SourceTab::Instructions);
        put(link, "line", line.map(|line| line.to_string()));
        self.embedding.write(link);
    }
}

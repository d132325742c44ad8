//! The page: views of a [`warpscope_state::State`], a module for each, and what ties that state to the browser.

mod app;
mod dialogs;
mod drafts;
mod glue;
mod header;
mod help;
mod keeper;
mod launch;
mod lessons;
mod page;
mod result;
mod share;
mod simulator;
mod source;
mod ui;

fn main() {
    glue::when_seen(glue::function(yew::Callback::from(|()| {
        let root = gloo::utils::document().get_element_by_id("app").expect("index.html has it");
        yew::Renderer::<app::App>::with_root(root).render();
    })));
}

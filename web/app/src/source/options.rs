//! The settings that most launches leave alone.

use warpscope_model::Scenario;
use warpscope_state::{Action, Edit, Field};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, FieldInput};

/// How many of them change what runs.
pub fn changed(scenario: &Scenario) -> usize {
    let others = [scenario.shared.is_some(), scenario.registers.is_some(), scenario.fast_math];
    scenario.defines.len() + others.into_iter().filter(|&is_set| is_set).count()
}

pub fn view(page: &Page) -> Html {
    let field = |field, label: &'static str, blank: &'static str, help| html!(<>{ ui::term(label, help) }<FieldInput page={page.clone()} {field} {label} {blank} /></>);
    let switch = |key| page.send.reform(move |on: bool| Action::Edit(Edit::Set(key, on.to_string())));
    let shared = "Bytes of dynamic shared memory for each block: the third value in `<<<...>>>`. For a listing, static plus dynamic.";
    let registers = "Registers per thread, for occupancy. Type a number to replace the compiler's count.";
    html! {
        <div class="settings">
            { field(Field::Shared, "Shared bytes", "0", shared) }
            { field(Field::Registers, "Registers", "", registers) }
            { field(Field::Defines, "Macros", "NAME=VALUE …", "As `-D` defines them, parted by spaces.") }
            <fieldset disabled={!page.allows("fast-math", None)}>
                { ui::checkbox("Fast math", page.scenario().fast_math, switch("fast-math")) }
            </fieldset>
            { ui::checkbox("Exact run: time every block, however long it takes", page.scenario().exact, switch("exact")) }
        </div>
    }
}

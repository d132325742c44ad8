//! The kernel's parameters, each with its value and, for a buffer, its length.

use warpscope_model::{Assignment, Input, InputKind, Origin, Setup};
use warpscope_report::words::list;
use warpscope_state::{Action, Edit, Field, Lock};
use yew::prelude::*;

use crate::page::Page;
use crate::ui::{self, FieldInput};

const VALUE_HELP: &str =
    "A C expression. A buffer's gives element `i`, and may use the scalars, `rand(i)` and `hash(i)`.";
const LENGTH_HELP: &str = "A buffer's elements. Without a length, an access past its end goes unnoticed.";
const PINNED_HELP: &str = "Whether the buffer is in pinned host memory, across PCIe, and not in the GPU's own.";

pub fn view(page: &Page) -> Html {
    let inputs = page.setup().map_or(&[][..], |setup| &setup.inputs);
    let head = vec![
        "Parameter".into(),
        ui::term("Value", VALUE_HELP),
        ui::term("Length", LENGTH_HELP),
        ui::term("Pinned", PINNED_HELP),
        html!(<span class="unseen">{ "Reset" }</span>),
    ];
    let leftover = |text: &str| {
        let remove = page.on(Action::Edit(Edit::RemoveArgument(Assignment::name_in(text).to_owned())));
        html!(<p class="leftover">{ "Not in use: " }<code>{ text }</code>{ ui::icon_button(&format!("Remove {text}"), ui::CLOSE, remove) }</p>)
    };
    html! {
        <div>
            if !inputs.is_empty() {
                <table class="arguments">
                    { ui::table_head(head, 5) }
                    <tbody>{ for inputs.iter().map(|input| row(page, input)) }</tbody>
                </table>
            } else if page.setup().is_some() {
                <p class="aside">{ "This kernel takes no arguments." }</p>
            }
            { for page.leftovers().into_iter().filter(|_| !page.locks(Lock::Arguments)).map(leftover) }
            { page.setup().and_then(limits).map(|text| ui::aside(&text)) }
        </div>
    }
}

/// What a reader might wrongly take for granted: that the host code filled the buffers, and that all was checked.
fn limits(setup: &Setup) -> Option<String> {
    let names = |is_meant: fn(&Input) -> bool| {
        let meant = setup.inputs.iter().filter(|input| is_meant(input));
        Some(list(meant.map(|input| format!("`{}`", input.name)))).filter(|names| !names.is_empty())
    };
    let sentences = [
        (!setup.from_listing).then(|| "`main` is not run; only its constants are read.".to_owned()),
        names(|input| input.value_origin == Origin::Guessed && input.value.is_some())
            .map(|names| format!("Values are guessed for {names}.")),
        names(|input| input.kind == InputKind::Pointer && input.length.is_none())
            .map(|names| format!("Without a length, accesses past the end of {names} are not checked.")),
    ];
    Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

fn row(page: &Page, input: &Input) -> Html {
    let (name, scenario) = (&input.name, page.scenario());
    let (value, length) = (Field::Value(input.clone()), Field::Length(input.clone()));
    let is_given = [&value, &length].into_iter().any(|field| page.supplied(field).origin == Origin::Given);
    let is_pointer = input.kind == InputKind::Pointer;
    let pinned = scenario.pinned.contains(name) || input.pinned && !scenario.unpinned.contains(name);
    let pin = page.on(Action::Edit(Edit::Set(if pinned { "unpinned" } else { "pinned" }, name.clone())));
    let reset = page.on(Action::Edit(Edit::RemoveArgument(name.clone())));
    html! {
        <tr key={name.clone()}>
            <th scope="row">
                <code><span class="type">{ &input.c_type }{ " " }</span>{ name }{ (input.kind != InputKind::Scalar).then_some("[i]") }</code>
            </th>
            <td><FieldInput page={page.clone()} field={value} label={format!("Value of {name}")} blank="as declared" /></td>
            <td>
                if is_pointer { <FieldInput page={page.clone()} field={length} label={format!("Length of {name}")} blank="no end" /> }
                else if let Some(length) = input.length { <code>{ length }</code> }
            </td>
            <td class="pin">
                if is_pointer { <input type="checkbox" aria-label={format!("{name} is pinned")} checked={pinned} disabled={!page.allows("pinned", Some(name))} onchange={pin} /> }
            </td>
            <td class="reset">if is_given && page.allows("arg", Some(name)) { { ui::icon_button(&format!("Reset {name}"), ui::RESET, reset) } }</td>
        </tr>
    }
}

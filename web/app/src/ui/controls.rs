use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

#[derive(Clone, PartialEq)]
pub struct Choice {
    value: AttrValue,
    label: AttrValue,
    group: Option<AttrValue>,
}

impl Choice {
    pub fn new(value: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value: value.into().into(), label: label.into().into(), group: None }
    }

    pub fn within(self, group: impl Into<AttrValue>) -> Self {
        Self { group: Some(group.into()), ..self }
    }
}

#[derive(PartialEq, Properties)]
pub struct PickerProps {
    pub label: AttrValue,
    pub value: AttrValue,
    pub choices: Vec<Choice>,
    pub onpick: Callback<String>,
    #[prop_or_default]
    pub disabled: bool,
}

/// A `select` that always shows `value`, even where a pick did not change it.
#[component]
pub fn Picker(PickerProps { label, value, choices, onpick, disabled }: &PickerProps) -> Html {
    let (select, update) = (use_node_ref(), use_force_update());
    {
        let (select, value) = (select.clone(), value.clone());
        use_effect(move || select.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_value(&value)));
    }
    let onchange = onpick.reform(move |event: Event| {
        let picked = event.target_unchecked_into::<HtmlSelectElement>().value();
        update.force_update();
        picked
    });
    let groups = choices.chunk_by(|a, b| a.group == b.group).map(|group| {
        let options = group.iter().map(|choice| html!(<option value={&choice.value}>{ &choice.label }</option>));
        match &group[0].group {
            Some(name) => html!(<optgroup label={name}>{ for options }</optgroup>),
            None => options.collect(),
        }
    });
    html!(<select ref={select} aria-label={label} disabled={*disabled} {onchange}>{ for groups }</select>)
}

/// A few choices side by side.
pub fn segments<T: Copy + PartialEq + 'static>(
    label: &'static str,
    choices: impl IntoIterator<Item = (T, String)>,
    chosen: T,
    onpick: Callback<T>,
) -> Html {
    let buttons =
        choices.into_iter().map(|(value, name)| segment(name, value == chosen, onpick.reform(move |_| value)));
    html!(<div class="segments" role="group" aria-label={label}>{ for buttons }</div>)
}

fn segment(name: String, is_chosen: bool, onclick: Callback<MouseEvent>) -> Html {
    html!(<button aria-pressed={is_chosen.to_string()} {onclick}>{ name }</button>)
}

/// Tabs over their panel. Each has a name, and perhaps a count.
pub fn tabs<T: Copy + PartialEq + 'static>(
    label: &'static str,
    tabs: impl IntoIterator<Item = (T, &'static str, Option<usize>)>,
    chosen: T,
    onpick: Callback<T>,
    panel: Html,
) -> Html {
    let tabs = tabs.into_iter().map(|(tab, name, count)| (name, count, tab == chosen, onpick.reform(move |_| tab)));
    tab_list(label, tabs.collect(), panel)
}

fn tab_list(
    label: &'static str,
    tabs: Vec<(&'static str, Option<usize>, bool, Callback<MouseEvent>)>,
    panel: Html,
) -> Html {
    let shown = tabs.iter().find(|tab| tab.2).map(|tab| tab.0);
    let buttons = tabs.into_iter().map(|(name, count, is_chosen, onclick)| {
        html! {
            <button role="tab" aria-selected={is_chosen.to_string()} tabindex={if is_chosen { "0" } else { "-1" }} {onclick}>
                { name }
                if let Some(count) = count { { " " }<span class="count">{ count }</span> }
            </button>
        }
    });
    html! {
        <>
            <div class="tabs" role="tablist" aria-label={label} onkeydown={move_among_tabs}>{ for buttons }</div>
            <div class="panel" role="tabpanel" aria-label={shown}>{ panel }</div>
        </>
    }
}

fn move_among_tabs(event: KeyboardEvent) {
    let tab = event.target_unchecked_into::<HtmlElement>();
    let Some(list) = tab.parent_element() else { return };
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or(list.first_element_child()),
        "ArrowLeft" => tab.previous_element_sibling().or(list.last_element_child()),
        "Home" => list.first_element_child(),
        "End" => list.last_element_child(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        next.click();
        _ = next.focus();
    }
}

pub fn button(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html!(<button {onclick}>{ label }</button>)
}

/// The button that most will want next.
pub fn primary(label: &str, onclick: Callback<MouseEvent>) -> Html {
    html!(<button class="primary" {onclick}>{ label }</button>)
}

pub fn text_field(label: &'static str, text: &str, oninput: Callback<String>) -> Html {
    let oninput = oninput.reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    html!(<input type="text" aria-label={label} placeholder={label} value={text.to_owned()} {oninput} />)
}

pub fn checkbox(label: &str, checked: bool, onchange: Callback<bool>) -> Html {
    let onchange = onchange.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html!(<label class="checkbox"><input type="checkbox" {checked} {onchange} />{ label }</label>)
}

#[derive(PartialEq, Properties)]
pub struct DisclosureProps {
    pub summary: AttrValue,
    pub children: Html,
}

/// Its content is in the page only while it is open.
#[component]
pub fn Disclosure(DisclosureProps { summary, children }: &DisclosureProps) -> Html {
    let is_open = use_state_eq(|| false);
    let ontoggle = super::setter(&is_open)
        .reform(|event: Event| event.target_unchecked_into::<HtmlElement>().has_attribute("open"));
    html! {
        <details {ontoggle}>
            <summary>{ summary }</summary>
            if *is_open { { children.clone() } }
        </details>
    }
}

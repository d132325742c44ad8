use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct NumberProps {
    pub label: &'static str,
    pub value: u64,
    #[prop_or_default]
    pub max: Option<u64>,
    #[prop_or(1)]
    pub step: u32,
    /// On Enter, on leaving the field, and on its arrows.
    pub onchange: Callback<u64>,
}

/// A whole number with its label. What is being typed outlasts any redrawing of the page.
#[component]
pub fn Number(NumberProps { label, value, max, step, onchange }: &NumberProps) -> Html {
    let typed = use_state_eq(|| None::<String>);
    let (keep, forget) = (super::setter(&typed), typed.setter());
    let oninput = keep.reform(|event: InputEvent| Some(event.target_unchecked_into::<HtmlInputElement>().value()));
    let onchange = onchange.reform(move |event: Event| {
        let number = event.target_unchecked_into::<HtmlInputElement>().value_as_number() as u64;
        forget.set(None);
        number
    });
    let (value, max) = (Option::clone(&typed).unwrap_or(value.to_string()), max.map(|max| max.to_string()));
    html! {
        <label class="control">
            <span>{ *label }</span>
            <input type="number" min="0" {max} step={step.to_string()} {value} {oninput} {onchange} onblur={keep.reform(|_| None)} />
        </label>
    }
}

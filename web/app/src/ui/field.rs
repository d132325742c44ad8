use warpscope_model::Origin;
use warpscope_state::{Action, Edit, Field, Supplied};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::page::Page;

#[derive(PartialEq, Properties)]
pub struct FieldProps {
    pub page: Page,
    pub field: Field,
    pub label: AttrValue,
    /// What stands for no value at all.
    #[prop_or_default]
    pub blank: AttrValue,
}

/// A typed setting. It shows what the run used until the user types, and says so where that is a guess.
#[component]
pub fn FieldInput(FieldProps { page, field, label, blank }: &FieldProps) -> Html {
    // While it has the focus its text is the user's: it may be empty, and no late result replaces it.
    let typed = use_state_eq(|| None::<String>);
    let hold = super::setter(&typed);
    use_effect_with(page.document.serial, {
        let hold = hold.clone();
        move |_| hold.emit(None)
    });
    let Supplied { text, origin } = page.supplied(field);
    let (key, name) = field.setting();
    let refused = page.refusal.as_ref().filter(|refusal| refusal.field == *field).map(|refusal| refusal.text.clone());
    let is_guess = origin == Origin::Guessed && refused.is_none();
    let oninput = {
        let (field, typed) = (field.clone(), typed.setter());
        page.send.reform(move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            typed.set(Some(text.clone()));
            Action::Edit(Edit::Type(field.clone(), text))
        })
    };
    html! {
        <span class={classes!("field", is_guess.then_some("guess"), (origin == Origin::Given).then_some("given"))}>
            <input
                type="text"
                aria-label={label}
                aria-description={is_guess.then_some("A guess")}
                aria-invalid={refused.is_some().to_string()}
                autocomplete="off"
                autocapitalize="off"
                spellcheck="false"
                disabled={!page.allows(key, name)}
                placeholder={if text.is_empty() { blank.clone() } else { text.clone().into() }}
                value={Option::clone(&typed).or(refused.clone()).unwrap_or(text.clone())}
                onfocus={hold.reform(|event: FocusEvent| Some(event.target_unchecked_into::<HtmlInputElement>().value()))}
                onblur={hold.reform(|_| None)}
                {oninput}
            />
            if is_guess { <span class="tag" aria-hidden="true">{ "guess" }</span> }
        </span>
    }
}

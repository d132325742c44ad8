use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::{glue, ui};

#[derive(PartialEq, Properties)]
pub struct CopyableProps {
    pub label: &'static str,
    pub text: AttrValue,
    pub rows: u32,
}

/// The text can also be selected, since a frame may be refused the clipboard.
#[component]
pub fn Copyable(CopyableProps { label, text, rows }: &CopyableProps) -> Html {
    let outcome = use_state_eq(|| None::<(AttrValue, bool)>);
    let copy = {
        let (text, report) = (text.clone(), ui::setter(&outcome));
        move |_| {
            let copied = text.clone();
            glue::copy(&text, glue::function(report.reform(move |worked| Some((copied.clone(), worked)))));
        }
    };
    let said = match &*outcome {
        Some((copied, true)) if copied == text => "Copied.",
        Some((_, false)) => "The browser refused. Select the text and copy it.",
        _ => "",
    };
    let select = |event: FocusEvent| event.target_unchecked_into::<HtmlTextAreaElement>().select();
    html! {
        <div class="copyable">
            <textarea aria-label={*label} readonly=true rows={rows.to_string()} value={text} onfocus={select} />
            <button class="primary" aria-label={format!("Copy {}", label.to_ascii_lowercase())} onclick={copy}>{ "Copy" }</button>
            <span role="status">{ said }</span>
        </div>
    }
}

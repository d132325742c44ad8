use web_sys::HtmlDialogElement;
use yew::prelude::*;

use super::{CLOSE, icon_button};

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: &'static str,
    pub class: Classes,
    pub onclose: Callback<Event>,
    pub children: Html,
}

/// A modal dialog, which is open while it is in the page. Closing or removing it gives the focus back.
#[component]
pub fn Dialog(DialogProps { title, class, onclose, children }: &DialogProps) -> Html {
    let dialog = use_node_ref();
    use_effect_with((dialog.clone(), *title), |(dialog, _)| {
        // New content may have replaced the control that had the focus.
        if let Some(dialog) = dialog.cast::<HtmlDialogElement>() {
            _ = dialog.show_modal();
            _ = dialog.focus();
        }
    });
    use_effect_with(dialog.clone(), |dialog| {
        let dialog = dialog.cast::<HtmlDialogElement>();
        move || dialog.iter().for_each(HtmlDialogElement::close)
    });
    let close = {
        let dialog = dialog.clone();
        Callback::from(move |_| dialog.cast::<HtmlDialogElement>().iter().for_each(HtmlDialogElement::close))
    };
    html! {
        <dialog ref={dialog} class={class.clone()} aria-label={*title} tabindex="-1" {onclose}>
            <div class="heading"><h2>{ *title }</h2>{ icon_button("Close", CLOSE, close) }</div>
            { children.clone() }
        </dialog>
    }
}

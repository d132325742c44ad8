//! The tutor in a Web Worker: an answer for each errand, after a first empty message that says that it listens.

use warpscope_tutor::Tutor;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn post(message: &JsValue) {
    scope().post_message(message).unwrap_throw();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn main() {
    let mut tutor = Tutor::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let answer = tutor.answer(serde_wasm_bindgen::from_value(event.data()).unwrap_throw());
        post(&serde_wasm_bindgen::to_value(&answer).unwrap_throw());
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&JsValue::NULL);
}

//! The tutor in a Web Worker: an answer for each errand, after a first empty message that says that it listens.
//!
//! As it has the whole library, it also stands in for the simulator's worker where that is unable.

use js_sys::Uint8Array;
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
    if scope().name() == "simulator" {
        return warpscope_worker::serve();
    }
    let mut tutor = Tutor::default();
    let listener = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let answer = tutor.answer(postcard::from_bytes(&Uint8Array::new(&event.data()).to_vec()).unwrap_throw());
        post(&Uint8Array::from(&postcard::to_allocvec(&answer).unwrap_throw()[..]));
    });
    scope().set_onmessage(Some(listener.into_js_value().unchecked_ref()));
    post(&JsValue::NULL);
}

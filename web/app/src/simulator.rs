//! Tells the worker what the state wants of it.

use gloo::timers::callback::Timeout;
use warpscope_model::{Message, Reply, Request};
use warpscope_state::Action;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::glue::{Simulator, function};
use crate::page::Page;

const TYPING_PAUSE_MS: u32 = 60;

fn post(simulator: &Simulator, request: &Request) {
    simulator.post(request.kind(), request.to_bytes());
}

#[hook]
pub fn use_simulator(page: &Page) {
    let simulator = use_memo((), |()| {
        let send = page.send.clone();
        let receive = move |bytes: Vec<u8>| send.emit(Action::Reply(Reply::from_bytes(&bytes).unwrap_throw()));
        let on_reply = Closure::<dyn Fn(Vec<u8>)>::new(receive).into_js_value();
        Simulator::new(on_reply, function(page.send.reform(Action::Crashed)))
    });
    let (runner, asker, is_typing) = (simulator.clone(), simulator.clone(), page.is_typing());
    use_effect_with(page.job(), move |job| {
        let job = job.clone();
        let timer = Timeout::new(if is_typing { TYPING_PAUSE_MS } else { 0 }, move || post(&runner, &job));
        || drop(timer)
    });
    use_effect_with(page.question(), move |request| request.iter().for_each(|request| post(&asker, request)));
    use_effect_with(page.sweep_job(), move |job| job.iter().for_each(|job| post(&simulator, job)));
}

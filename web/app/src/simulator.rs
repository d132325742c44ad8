//! Tells the worker what the state wants of it.

use gloo::timers::callback::Timeout;
use warpscope_state::Action;
use yew::prelude::*;

use crate::glue::{Simulator, function, to_js};
use crate::page::Page;

const TYPING_PAUSE_MS: u32 = 60;

#[hook]
pub fn use_simulator(page: &Page) {
    let simulator = use_memo((), |()| {
        Simulator::new(function(page.send.reform(Action::Reply)), function(page.send.reform(Action::Crashed)))
    });
    let (runner, asker, is_typing) = (simulator.clone(), simulator.clone(), page.is_typing());
    use_effect_with(page.job(), move |job| {
        let job = to_js(job);
        let timer = Timeout::new(if is_typing { TYPING_PAUSE_MS } else { 0 }, move || runner.post(job));
        || drop(timer)
    });
    use_effect_with(page.question(), move |request| request.iter().for_each(|request| asker.post(to_js(request))));
    use_effect_with(page.sweep_job(), move |job| job.iter().for_each(|job| simulator.post(to_js(&**job))));
}

//! Tells the worker what the state wants of it.

use gloo::timers::callback::Timeout;
use warpscope_model::{Message, Reply, Request};
use warpscope_state::Action;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::glue::{Simulator, function};
use crate::page::Page;

const TYPING_PAUSE_MS: u32 = 60;
/// Fewer points of a sweep are not worth starting a worker for.
const LEAST_SHARE: usize = 4;
const MOST_WORKERS: usize = 6;

fn post(simulator: &Simulator, request: &Request) {
    simulator.post(request.kind(), request.to_bytes());
}

/// Deals a sweep's points out to the worker and to helpers on the other cores.
fn share_out(simulator: &Simulator, sweep: &Request) {
    let Request::Sweep { id, points } = sweep else { return };
    let workers = simulator.cores().min(points.len() / LEAST_SHARE).clamp(1, MOST_WORKERS);
    for worker in 0..workers {
        let points: Vec<_> = points.iter().skip(worker).step_by(workers).cloned().collect();
        let (count, share) = (points.len(), Request::Sweep { id: *id, points });
        if worker == 0 { post(simulator, &share) } else { simulator.start_helper(share.to_bytes(), count) }
    }
}

fn start(page: &Page, action: fn(Reply) -> Action, on_crash: Callback<String>) -> Simulator {
    let send = page.send.clone();
    let receive = move |bytes: Vec<u8>| send.emit(action(Reply::from_bytes(&bytes).unwrap_throw()));
    Simulator::new(Closure::<dyn Fn(Vec<u8>)>::new(receive).into_js_value(), function(on_crash))
}

#[hook]
pub fn use_simulator(page: &Page) {
    let simulator = use_memo((), |()| start(page, Action::Reply, page.send.reform(Action::Crashed)));
    // Should this one crash, the baseline's curve only stays coarse.
    let second = use_memo((), |()| start(page, Action::BaselineReply, Callback::noop()));
    use_effect_with(page.baseline_job(), move |job| job.iter().for_each(|job| post(&second, job)));
    let (runner, asker, is_typing) = (simulator.clone(), simulator.clone(), page.is_typing());
    use_effect_with(page.job(), move |job| {
        let job = job.clone();
        let timer = Timeout::new(if is_typing { TYPING_PAUSE_MS } else { 0 }, move || post(&runner, &job));
        || drop(timer)
    });
    use_effect_with(page.question(), move |request| request.iter().for_each(|request| post(&asker, request)));
    use_effect_with(page.sweep_job(), move |job| job.iter().for_each(|job| share_out(&simulator, job)));
}

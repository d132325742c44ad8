//! The library in a Web Worker. It works in short slices, and listens for the page's next request in between.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::discriminant;
use std::rc::Rc;

use js_sys::{Array, Uint8Array};
use warpscope::{Message, Reply, Request, Scenario, Session, can_load};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent};

/// Warp instructions in a slice: some 20 ms.
const SLICE: u64 = 100_000;

const WARM_UP: &str = "__global__ void k(float* x) { if (threadIdx.x < 9) x[threadIdx.x] *= 3; }";

struct Worker {
    session: Session,
    requests: VecDeque<Request>,
    /// A message to itself brings the next slice without a timer's least delay.
    alarm: MessageChannel,
    alarm_set: bool,
}

impl Worker {
    fn receive(&mut self, request: Request) {
        if matches!(&request, Request::Run { scenario, .. } if !can_load(scenario)) {
            // The page then starts a fuller worker in this one's place.
            return scope().post_message(&Array::of1(&"Unable".into())).unwrap_throw();
        }
        // Edits that piled up during a slice are not worth compiling.
        self.requests.retain(|waiting| match (waiting, &request) {
            (_, Request::Run { .. }) | (Request::Run { .. }, Request::Cancel) => false,
            _ => discriminant(waiting) != discriminant(&request),
        });
        self.requests.push_back(request);
        self.set_alarm();
    }

    fn wake(&mut self) {
        self.alarm_set = false;
        let reply = match self.requests.pop_front() {
            Some(request) => self.session.handle(request),
            None => self.session.work(SLICE),
        };
        reply.iter().for_each(post);
        if self.session.is_busy() || !self.requests.is_empty() {
            self.set_alarm();
        }
    }

    fn set_alarm(&mut self) {
        if !std::mem::replace(&mut self.alarm_set, true) {
            self.alarm.port2().post_message(&JsValue::NULL).unwrap_throw();
        }
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &Reply) {
    let bytes = Uint8Array::from(reply.to_bytes().as_slice());
    scope().post_message(&Array::of2(&reply.kind().into(), &bytes)).unwrap_throw();
}

fn listener(handle: impl Fn(MessageEvent) + 'static) -> js_sys::Function {
    Closure::<dyn Fn(MessageEvent)>::new(handle).into_js_value().unchecked_into()
}

/// Takes over the worker's messages.
pub fn serve() {
    let alarm = MessageChannel::new().unwrap_throw();
    let bell = alarm.port1();
    let worker = Worker { session: Session::default(), requests: VecDeque::new(), alarm, alarm_set: false };
    let worker = Rc::new(RefCell::new(worker));
    let woken = worker.clone();
    bell.set_onmessage(Some(&listener(move |_| woken.borrow_mut().wake())));
    scope().set_onmessage(Some(&listener(move |event| {
        let bytes = event.data().unchecked_into::<Array>().get(1).unchecked_into::<Uint8Array>().to_vec();
        worker.borrow_mut().receive(Request::from_bytes(&bytes).unwrap_throw());
    })));
    // The engine compiles a function when it is first called. That is better done while the page is still starting.
    drop(warpscope::run(&Scenario::new(WARM_UP)));
    post(&Reply::Ready);
}

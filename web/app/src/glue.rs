//! The page's TypeScript, in web/js. Values cross as plain JavaScript objects.

use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::Callback;

#[wasm_bindgen(js_namespace = Glue)]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, on_text: JsValue, on_line: JsValue, on_fix: JsValue) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, text: &str, locked: bool);
    #[wasm_bindgen(method, js_name = showProblems)]
    pub fn show_problems(this: &Editor, source: &str, problems: JsValue);
    #[wasm_bindgen(method, js_name = showHeat)]
    pub fn show_heat(this: &Editor, source: &str, heat: JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &Editor, line: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);
    #[wasm_bindgen(js_name = lessonEditor)]
    pub fn lesson_editor(parent: &Element, on_text: JsValue) -> Editor;

    pub type Simulator;
    #[wasm_bindgen(constructor)]
    pub fn new(on_reply: JsValue, on_crash: JsValue) -> Simulator;
    #[wasm_bindgen(method)]
    pub fn post(this: &Simulator, kind: &str, bytes: Vec<u8>);
    #[wasm_bindgen(method, js_name = startHelper)]
    pub fn start_helper(this: &Simulator, sweep: Vec<u8>, points: usize);
    #[wasm_bindgen(method, getter)]
    pub fn cores(this: &Simulator) -> usize;

    pub type Tutor;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Tutor;
    #[wasm_bindgen(method)]
    pub fn ask(this: &Tutor, errand: Option<Vec<u8>>, on_answer: JsValue);

    pub type Watch;
    #[wasm_bindgen(method)]
    pub fn disconnect(this: &Watch);
    #[wasm_bindgen(js_name = widthOf)]
    pub fn width_of(element: &Element) -> i32;
    #[wasm_bindgen(js_name = watchWidth)]
    pub fn watch_width(element: &Element, on_width: JsValue) -> Watch;
    #[wasm_bindgen(js_name = watchGestures)]
    pub fn watch_gestures(element: &Element, on_show: JsValue, on_point: JsValue, on_pick: JsValue) -> Watch;

    #[wasm_bindgen(js_name = watchHeight)]
    pub fn watch_height(on_height: JsValue) -> Watch;
    #[wasm_bindgen(js_name = pointAt)]
    pub fn point_at(card: &Element, selector: &str) -> Watch;

    #[wasm_bindgen(js_name = whenSeen)]
    pub fn when_seen(start: JsValue);
    #[wasm_bindgen(js_name = reportHeight)]
    pub fn report_height();

    #[wasm_bindgen(js_name = watchDrops)]
    pub fn watch_drops(on_files: JsValue);
    #[wasm_bindgen(js_name = chooseFiles)]
    pub fn choose_files(multiple: bool, on_files: JsValue);
    pub fn save(name: &str, text: &str);
    #[wasm_bindgen(js_name = savePng)]
    pub fn save_png(name: &str, svg: &str);
    #[wasm_bindgen(js_name = tableNear)]
    pub fn table_near(element: &Element) -> JsValue;
    pub fn copy(text: &str, on_done: JsValue);
    #[wasm_bindgen(js_name = scrollWithin)]
    pub fn scroll_within(scroller: &Element, selector: &str);
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    value.serialize(&serializer).unwrap_throw()
}

/// A function of one argument. It is freed when JavaScript lets go of it.
pub fn function<T: DeserializeOwned + 'static>(callback: Callback<T>) -> JsValue {
    let call = move |value| callback.emit(serde_wasm_bindgen::from_value(value).unwrap_throw());
    Closure::<dyn Fn(JsValue)>::new(call).into_js_value()
}

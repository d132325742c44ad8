//! What wasm.ts calls. A panic or an overflow of the stack is an exception there.

use warpscope::gpu::Card;
use warpscope_compiler::{Options, compile};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{Fuzzer, extremes};

#[wasm_bindgen]
pub struct Session(Fuzzer);

#[wasm_bindgen]
impl Session {
    pub fn open(target: &str) -> Option<Self> {
        Fuzzer::new(target).map(Self)
    }

    pub fn run(&self, seed: u32) -> bool {
        self.0.run(seed.into())
    }
}

#[wasm_bindgen]
pub fn compiles(source: &str) -> bool {
    Card::find("h100").is_ok_and(|card| compile(source, &Options::new(&card)).program.is_some())
}

#[wasm_bindgen]
pub fn extreme_names() -> Vec<String> {
    extremes().iter().map(|extreme| extreme.name.to_owned()).collect()
}

/// What is wrong, if anything is.
#[wasm_bindgen]
pub fn check_extreme(index: usize) -> Option<String> {
    extremes()[index].check().err()
}

//! An index that runs from one shared array into the next, which the block's own bounds cannot show.

use std::collections::BTreeMap;

use warpscope_model::Diagnostic;

use super::{Act, Kind, Scene, shared_offsets};
use crate::execute::Warp;

/// For each instruction, the last thread to execute it and where that went.
#[derive(Clone, Debug, Default)]
pub struct Overruns(BTreeMap<usize, (u16, u32)>);

impl Overruns {
    /// It takes two neighbouring threads, one on each side of an array's end, to tell an overrun from a pointer that
    /// points now to one array and now to another.
    pub fn check(&mut self, scene: &mut Scene, warp: &Warp, at: usize) {
        let (executor, arrays) = (scene.executor, &scene.executor.kernel.program.shared);
        if arrays.len() < 2 {
            return;
        }
        let last = self.0.entry(at).or_insert((u16::MAX, 0));
        for (lane, offset) in shared_offsets(executor) {
            let act = Act::new(warp, lane, at);
            let (thread, before) = std::mem::replace(last, (act.thread, offset));
            if thread.wrapping_add(1) != act.thread || before + executor.access.bytes != offset {
                continue;
            }
            let mut ending =
                arrays.iter().filter(|array| array.bytes.is_some_and(|bytes| array.offset + bytes == offset));
            if let Some(array) = ending.find(|array| array.offset < before) {
                scene.report(Kind::Overrun, act.at, |scene| {
                    let (name, length) = (&array.name, (offset - array.offset) / array.element_bytes.max(1));
                    let (thread, next) = (scene.thread(act), scene.element(offset));
                    Diagnostic::warning(format!("out of bounds: {thread} runs from the end of `{name}` into {next}"))
                        .with_help(format!(
                            "`{name}` has {length} elements. Guard the access, or make the arrays longer."
                        ))
                });
            }
        }
    }
}

//! An index that runs from one shared array into the next, which the block's own bounds cannot show.

use rustc_hash::FxHashMap;
use warpscope_model::Diagnostic;

use super::{Act, Kind, Scene, shared_runs};
use crate::execute::Warp;

/// For each instruction, the last thread to execute it and where its bytes ended.
#[derive(Clone, Debug, Default)]
pub struct Overruns(FxHashMap<usize, (u16, u32)>);

impl Overruns {
    /// It takes two neighbouring threads, one on each side of an array's end, to tell an overrun from a pointer that
    /// points now to one array and now to another.
    pub fn check(&mut self, scene: &mut Scene, warp: &Warp, at: usize) {
        let (executor, arrays) = (scene.executor, &scene.executor.kernel.program.shared);
        if arrays.len() < 2 {
            return;
        }
        let (bytes, last) = (executor.access.bytes, self.0.entry(at).or_insert((u16::MAX, 0)));
        for run in shared_runs(executor) {
            let (first, start) = (Act::new(warp, run.first.into(), at).thread, run.address as u32);
            let end = start + run.bytes(bytes);
            let follows =
                std::mem::replace(last, (first + u16::from(run.lanes) - 1, end)) == (first.wrapping_sub(1), start);
            for array in arrays {
                let offset = array.bytes.map_or(0, |bytes| array.offset + bytes);
                let is_crossed =
                    (start + u32::from(!follows)..end).contains(&offset) && (offset - start).is_multiple_of(bytes);
                if !is_crossed || array.offset + bytes >= offset {
                    continue;
                }
                let act = Act { thread: first + ((offset - start) / bytes) as u16, at: at as u32 };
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

//! A barrier that not every thread of the block comes to.

use warpscope_isa::Opcode;
use warpscope_model::{Diagnostic, Severity};

use super::{Act, Kind, Scene};
use crate::execute::{Direction, Effect, Kernel, LANES, Space, Step, Warp, each_bit};

#[derive(Clone, Debug, Default)]
pub struct Barriers {
    /// The lanes of each warp that came to the last barrier.
    expected: Vec<u32>,
    /// Since then: who has arrived, and who has stored. Each is an instruction, a warp and its lanes.
    arrivals: Vec<(u32, u32, u32)>,
    /// For each warp, the store that is farthest into the program.
    stores: Vec<Option<Act>>,
}

impl Barriers {
    pub fn new(kernel: &Kernel) -> Self {
        let lanes = |warp| !u32::MAX.unbounded_shl(kernel.block.count() as u32 - warp * LANES as u32);
        let expected: Vec<_> = (0..kernel.warps_per_block()).map(lanes).collect();
        Self { stores: vec![None; expected.len()], expected, arrivals: Vec::new() }
    }

    pub fn note(&mut self, scene: &Scene, warp: &Warp, at: usize, step: Step) {
        let access = &scene.executor.access;
        if scene.executor.kernel.program.instructions[at].opcode == Opcode::BAR {
            self.arrivals.push((at as u32, warp.index, step.active));
        } else if step.effect == Effect::Access && access.direction != Direction::Load && access.space != Space::Local {
            let store = &mut self.stores[warp.index as usize];
            if store.is_none_or(|earlier| earlier.at < at as u32) {
                *store = Some(Act::new(warp, step.active.trailing_zeros() as usize, at));
            }
        }
    }

    /// The barrier has opened.
    pub fn check(&mut self, scene: &mut Scene) {
        let act =
            |at: u32, warp: u32, lanes: u32| Act { thread: (warp * LANES as u32 + lanes.trailing_zeros()) as u16, at };
        let mut arrivals = self.arrivals.iter().map(|&(at, warp, lanes)| act(at, warp, lanes));
        let Some(first) = arrivals.next() else { return };
        if let Some(other) = arrivals.find(|&other| scene.line(other) != scene.line(first)) {
            scene.report(Kind::Barrier, first.at, |scene| {
                let (one, line) = (scene.thread(first), scene.line(other));
                under_divergence(format!(
                    "{one} waits at this one, but {} at the one on line {line}",
                    scene.thread(other)
                ))
            });
        }
        let mut arrived = vec![0; self.expected.len()];
        self.arrivals.drain(..).for_each(|(_, warp, lanes)| arrived[warp as usize] |= lanes);
        for (warp, (&expected, &arrived)) in self.expected.iter().zip(&arrived).enumerate() {
            let Some(lane) = each_bit(expected & !arrived).next() else { continue };
            let passes = |store: &Act| store.at > first.at && arrived >> (usize::from(store.thread) % LANES) & 1 == 0;
            match self.stores[warp].filter(passes) {
                Some(store) => scene.report(Kind::Barrier, first.at, |scene| {
                    let (one, line) = (scene.thread(first), scene.line(store));
                    under_divergence(format!("{one} waits at it, but {} goes past it to line {line}", scene.thread(store)))
                }),
                None => scene.report(Kind::EarlyExit, first.at, |scene| {
                    let absent = scene.thread(act(first.at, warp as u32, 1 << lane));
                    Diagnostic::new(Severity::Note, format!("{absent} ends without reaching this barrier")).with_help(
                        "The barrier opens all the same, but that thread does none of the work that the others wait for. \
                         It is safer to guard the work and let every thread reach `__syncthreads()`.",
                    )
                }),
            }
        }
        self.expected = arrived;
        self.stores.fill(None);
    }
}

fn under_divergence(cause: String) -> Diagnostic {
    Diagnostic::warning(format!("a barrier under divergence: {cause}")).with_help(
        "Every thread of a block must reach the same `__syncthreads()`. Move it out of the condition or loop.",
    )
}

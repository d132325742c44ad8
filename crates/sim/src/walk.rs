//! Runs a block for its values alone, with no clock.

use warpscope_model::Diagnostic;

use crate::execute::{Block, Effect, Executor, Kernel, Step, Warp};
use crate::limits::endless_loop;

/// The first warp that can run gets long turns, so that an endless loop shows soon. The others get short ones, in
/// case it spins on something that they write.
const LONG_TURN: u64 = 1 << 16;
const SHORT_TURN: u64 = 1 << 9;

/// Sees what a walk does.
pub trait Visitor {
    /// Whether it must see this instruction, which touches only registers. It sees all others.
    fn watches(&self, _at: usize) -> bool {
        false
    }
    fn before(&mut self, _executor: &mut Executor, _warp: &mut Warp) {}
    /// `at` is the index of the instruction; any access of its is in `executor.access`.
    fn after(&mut self, _executor: &Executor, _warp: &Warp, _block: &Block, _at: usize, _step: Step) {}
    /// The block's barrier has opened.
    fn barrier(&mut self, _executor: &Executor, _block: &Block) {}
}

impl Visitor for () {}

#[derive(Clone, Debug)]
pub struct Walk {
    pub block: Block,
    warps: Vec<(Warp, u64)>,
    /// Sets of warps: those that can run, and those at the barrier.
    running: u32,
    waiting: u32,
    pub executed: u64,
}

impl Walk {
    pub fn new(kernel: &Kernel, number: u64) -> Self {
        let warps = vec![Default::default(); kernel.warps_per_block() as usize];
        let mut walk = Self { block: Block::default(), warps, running: 0, waiting: 0, executed: 0 };
        walk.restart(kernel, number);
        walk
    }

    pub fn restart(&mut self, kernel: &Kernel, number: u64) {
        for (index, (warp, executed)) in (0..).zip(&mut self.warps) {
            warp.restart(kernel, index);
            *executed = 0;
        }
        self.block.restart(kernel, number);
        (self.waiting, self.executed) = (0, 0);
        self.running = !u32::MAX.unbounded_shl(kernel.warps_per_block());
    }

    /// Whether a warp has gone past `warp_limit`.
    pub fn exceeds(&self, warp_limit: u64) -> bool {
        self.warps.iter().any(|&(_, executed)| executed > warp_limit)
    }

    /// Gives each warp that can run one turn.
    pub fn round(
        &mut self,
        kernel: &Kernel,
        executor: &mut Executor,
        warp_limit: u64,
        visitor: &mut impl Visitor,
    ) -> Result<(), Box<Diagnostic>> {
        let mut turn = LONG_TURN;
        for index in crate::execute::each_bit(self.running) {
            let (warp, executed) = &mut self.warps[index];
            let (start, mut stopped) = (*executed, None);
            while stopped.is_none() && *executed < start + turn {
                executor.compute_while(kernel, warp, |at, _| {
                    let may_run = *executed + 1 < start + turn && !visitor.watches(at);
                    *executed += u64::from(may_run);
                    may_run
                });
                let at = warp.at();
                *executed += 1;
                visitor.before(executor, warp);
                let step = executor.step(kernel, warp, &mut self.block, *executed)?;
                visitor.after(executor, warp, &self.block, at, step);
                match step.effect {
                    Effect::Nothing | Effect::Access => {}
                    Effect::Jump | Effect::Divergence if *executed > warp_limit && warp.at() <= at => {
                        return Err(endless_loop(executor, warp, &self.block, at, warp_limit));
                    }
                    Effect::Jump | Effect::Divergence => {}
                    effect => stopped = Some(effect),
                }
            }
            self.executed += *executed - start;
            let Some(effect) = stopped else {
                turn = SHORT_TURN;
                continue;
            };
            self.running &= !(1 << index);
            self.waiting |= u32::from(effect == Effect::Barrier) << index;
            if self.block.arrive(effect) {
                self.running = std::mem::take(&mut self.waiting);
                visitor.barrier(executor, &self.block);
            }
        }
        Ok(())
    }
}

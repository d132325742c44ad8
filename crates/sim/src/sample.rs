//! Finds one execution of a memory instruction, to show where its lanes go.

use warpscope_isa::Abi;
use warpscope_model::{AccessSample, LaneAccess};

use crate::execute::{Block, Effect, Executor, LANES, Space, Step, Warp, locate};
use crate::limits::DEFAULT_WARP_LIMIT;
use crate::survey::middle_block;
use crate::timing::transactions;
use crate::walk::{Visitor, Walk};

/// A block is walked no further than this many warp instructions.
const PATIENCE: u64 = 1_000_000;

/// The execution with the most lanes so far.
struct Widest {
    instruction: usize,
    found: Option<AccessSample>,
}

impl Widest {
    fn lanes(&self) -> usize {
        self.found.as_ref().map_or(0, |sample| sample.lanes.len())
    }
}

/// The first execution by a whole warp in the first, the middle or the last block; else the widest there.
pub fn access(mut executor: Executor, instruction: usize) -> Option<AccessSample> {
    let (kernel, mut widest) = (executor.kernel.clone(), Widest { instruction, found: None });
    for number in [0, middle_block(kernel.grid), kernel.grid.count() - 1] {
        let mut walk = Walk::new(&kernel, number);
        while widest.lanes() < LANES && !walk.block.is_finished() && walk.executed < PATIENCE {
            if walk.round(&kernel, &mut executor, DEFAULT_WARP_LIMIT, &mut widest).is_err() {
                break;
            }
        }
    }
    widest.found
}

impl Visitor for Widest {
    fn after(&mut self, executor: &Executor, warp: &Warp, block: &Block, at: usize, step: Step) {
        let access = &executor.access;
        if at != self.instruction || step.effect != Effect::Access || access.lanes() as usize <= self.lanes() {
            return;
        }
        let describe = |(lane, address): (usize, u64)| LaneAccess {
            lane: lane as u32,
            address: match access.space {
                Space::Global => locate(address).1 as u64,
                Space::Shared => address - u64::from(executor.kernel.abi.shared_start),
                Space::Constant => address,
                Space::Local => 4 * ((u64::from(Abi::STACK_TOP - 1) - address) / 4 * LANES as u64 + lane as u64),
            },
            element: executor.site(access.space, address, block).map(|site| (site.name, site.index)),
        };
        let (transactions, ideal_transactions) = transactions(access);
        self.found = Some(AccessSample {
            instruction: at as u32,
            block: block.number,
            warp: warp.index,
            space: access.space,
            direction: access.direction,
            bytes: access.bytes,
            lanes: access.addresses().map(describe).collect(),
            transactions,
            ideal_transactions,
        });
    }
}

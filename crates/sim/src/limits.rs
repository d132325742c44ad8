//! When to give up on a run, and what to say then.

use warpscope_model::Diagnostic;

use crate::execute::{Block, Executor, Warp};

/// The most instructions that one warp may execute, in the default run and in the exact one.
pub const DEFAULT_WARP_LIMIT: u64 = 2_000_000;
pub const EXACT_WARP_LIMIT: u64 = 100_000_000;

/// `at` is the branch that closes the loop.
#[cold]
pub fn endless_loop(executor: &Executor, warp: &Warp, block: &Block, at: usize, limit: u64) -> Box<Diagnostic> {
    let thread = executor.thread_name(warp.index, warp.lanes().trailing_zeros() % 32, block);
    let million = limit / 1_000_000;
    let error = Diagnostic::error(format!(
        "this loop may be endless: {thread} is still in it after {million} million instructions"
    ));
    let way_on = if limit < EXACT_WARP_LIMIT {
        "shorten it, or use the exact run, which goes on 50 times as long"
    } else {
        "shorten it"
    };
    let help = format!("Check that its condition can become false. If it does end, {way_on}.");
    Box::new(error.at(executor.kernel.program.instructions[at].span).with_help(help))
}

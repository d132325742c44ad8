//! The GPU's one distributor of blocks.

use std::sync::Arc;

use warpscope_gpu::Card;

use super::Cycle;
use super::server::{Moment, Server};

#[derive(Clone, Debug)]
pub struct Dispatcher {
    /// The blocks to run, where that is not all of them.
    sample: Option<Arc<[u64]>>,
    pub count: u64,
    pub dispatched: u64,
    server: Server,
    interval: f64,
}

impl Dispatcher {
    pub fn new(card: &Card, sample: Option<Arc<[u64]>>, blocks: u64) -> Self {
        Self {
            count: sample.as_ref().map_or(blocks, |sample| sample.len() as u64),
            sample,
            dispatched: 0,
            server: Server::default(),
            interval: card.dispatch_interval(),
        }
    }

    /// The next block's number. The first wave is handed out before the clock starts.
    pub fn next(&mut self) -> Option<u64> {
        let position = Some(self.dispatched).filter(|&position| position < self.count)?;
        self.dispatched += 1;
        Some(self.sample.as_ref().map_or(position, |sample| sample[position as usize]))
    }

    /// The block for room that came free at this moment on `weight` SMs, and when it is handed out.
    pub fn refill(&mut self, moment: Moment, weight: f64) -> Option<(Cycle, u64)> {
        let block = self.next()?;
        Some((self.server.serve(moment, self.interval * weight), block))
    }
}

//! Buffers whose contents a kernel computes.

use std::sync::{Arc, Mutex, PoisonError};

use warpscope_isa::Program;
use warpscope_model::{Diagnostic, Dim3, Scalar};

use crate::Contents;
use crate::execute::{Executor, PAGE_BYTES};
use crate::limits::DEFAULT_WARP_LIMIT;
use crate::walk::Walk;

/// Fills a buffer by running a kernel untimed, a block for each page: thread `t` of block `b` stores scalar
/// `b * blockDim.x + t` of the buffer in element `t` of its shared memory.
#[derive(Debug)]
pub struct Computed {
    program: Arc<Program>,
    scalar: Scalar,
    filler: Mutex<Option<(Executor, Walk)>>,
}

impl Computed {
    pub fn new(program: Program, scalar: Scalar) -> Self {
        Self { program: Arc::new(program), scalar, filler: Mutex::default() }
    }

    fn start(&self) -> Result<(Executor, Walk), Diagnostic> {
        let (grid, block) = (Dim3::new(u32::MAX, 1, 1), Dim3::new(PAGE_BYTES as u32 / self.scalar.bytes(), 1, 1));
        let executor = Executor::new(&self.program, grid, block, PAGE_BYTES as u32, &[])?;
        let walk = Walk::new(&executor.kernel, 0);
        Ok((executor, walk))
    }
}

impl Contents for Computed {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Diagnostic> {
        let mut filler = self.filler.lock().unwrap_or_else(PoisonError::into_inner);
        let (executor, walk) = match &mut *filler {
            Some(started) => started,
            empty => empty.insert(self.start()?),
        };
        let kernel = executor.kernel.clone();
        for (number, page) in (offset / PAGE_BYTES as u64..).zip(bytes.chunks_mut(PAGE_BYTES)) {
            walk.restart(&kernel, number);
            while !walk.block.is_finished() {
                walk.round(&kernel, executor, DEFAULT_WARP_LIMIT, &mut ())
                    .map_err(|error| Diagnostic { span: None, ..*error })?;
            }
            page.copy_from_slice(walk.block.shared());
        }
        Ok(())
    }
}

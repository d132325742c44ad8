//! The spaces of memory, as bytes.

use warpscope_isa::Abi;

use super::Kernel;
use super::access::Space;
use super::constants::Constants;
use super::fault::Violation;
use super::global::GlobalMemory;
use super::lanes::{LANES, Row};

/// The memories that one warp can reach.
pub struct Memories<'a> {
    pub kernel: &'a Kernel,
    pub global: &'a mut GlobalMemory,
    pub shared: &'a mut [u8],
    pub local: &'a mut Vec<Row>,
    pub bank: u8,
}

/// The space of a generic address, and the address within it.
pub fn resolve(address: u64) -> (Space, u64) {
    match address & !(Abi::WINDOW_BYTES - 1) {
        Abi::SHARED_WINDOW => (Space::Shared, address - Abi::SHARED_WINDOW),
        Abi::LOCAL_WINDOW => (Space::Local, address - Abi::LOCAL_WINDOW),
        _ => (Space::Global, address),
    }
}

impl Memories<'_> {
    /// Of any space but the local one, and within one page.
    #[inline(always)]
    pub fn bytes(&mut self, space: Space, address: u64, length: usize) -> Result<&[u8], Violation> {
        match space {
            Space::Global => self.global.bytes(address, length),
            Space::Constant if self.bank == Constants::VARIABLES => {
                self.kernel.constants.from(self.bank, address as u32).get(..length).ok_or(Violation::OutOfBounds)
            }
            // The driver's banks are read at places that it alone knows the end of.
            Space::Constant => {
                Ok(self.kernel.constants.from(self.bank, address as u32).get(..length).unwrap_or(&[0; 512][..length]))
            }
            _ => self.bytes_mut(space, address, length).map(|bytes| &*bytes),
        }
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self, space: Space, address: u64, length: usize) -> Result<&mut [u8], Violation> {
        if space == Space::Global {
            return self.global.bytes_mut(address, length);
        }
        let start = (address as u32).wrapping_sub(self.kernel.abi.shared_start) as usize;
        self.shared.get_mut(start..).and_then(|rest| rest.get_mut(..length)).ok_or(Violation::OutOfBounds)
    }

    /// The word at this address in every lane. The stack grows as it is touched.
    pub fn local_row(&mut self, address: u64) -> Result<&mut Row, Violation> {
        let depth = u64::from(Abi::STACK_TOP - 1).wrapping_sub(address);
        if depth >= self.kernel.program.local_bytes.unwrap_or(Abi::MAX_LOCAL_BYTES).into() {
            return Err(Violation::OutOfBounds);
        }
        let index = depth as usize / 4;
        if index >= self.local.len() {
            self.local.resize(index + 1, [0; LANES]);
        }
        Ok(&mut self.local[index])
    }

    /// One lane's aligned value.
    #[inline(always)]
    pub fn read(&mut self, space: Space, lane: usize, address: u64, value: &mut [u8]) -> Result<(), Violation> {
        if space != Space::Local {
            value.copy_from_slice(self.bytes(space, address, value.len())?);
            return Ok(());
        }
        for (at, byte) in (address..).zip(value) {
            *byte = self.local_row(at)?[lane].to_le_bytes()[at as usize % 4];
        }
        Ok(())
    }

    #[inline(always)]
    pub fn write(&mut self, space: Space, lane: usize, address: u64, value: &[u8]) -> Result<(), Violation> {
        if space != Space::Local {
            self.bytes_mut(space, address, value.len())?.copy_from_slice(value);
            return Ok(());
        }
        for (at, &byte) in (address..).zip(value) {
            bytemuck::bytes_of_mut(&mut self.local_row(at)?[lane])[at as usize % 4] = byte;
        }
        Ok(())
    }
}

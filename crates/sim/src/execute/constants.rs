//! The constant banks: the launch's sizes and parameters, `__constant__` variables, and the addresses of globals.

use warpscope_isa::Abi;
use warpscope_model::Dim3;

#[derive(Clone, Debug, Default)]
pub struct Constants {
    banks: [Vec<u8>; 5],
}

impl Constants {
    pub const LAUNCH: u8 = 0;
    pub const VARIABLES: u8 = 3;
    pub const ADDRESSES: u8 = 4;

    pub fn new(abi: &Abi, grid: Dim3, block: Dim3) -> Self {
        let mut constants = Self::default();
        let mut words = |offset, words: &[u32]| constants.set(Self::LAUNCH, offset, bytemuck::cast_slice(words));
        words(abi.block_size, &block.to_array());
        words(abi.grid_size, &grid.to_array());
        words(abi.shared_window_high, &[(Abi::SHARED_WINDOW >> 32) as u32]);
        words(abi.local_window_high, &[(Abi::LOCAL_WINDOW >> 32) as u32]);
        words(abi.stack_top, &[Abi::STACK_TOP]);
        constants
    }

    pub fn set(&mut self, bank: u8, offset: u32, bytes: &[u8]) {
        let (bank, start) = (&mut self.banks[usize::from(bank)], offset as usize);
        bank.resize(bank.len().max(start + bytes.len()), 0);
        bank[start..start + bytes.len()].copy_from_slice(bytes);
    }

    /// The bytes from `offset` to the last that was set.
    pub fn from(&self, bank: u8, offset: u32) -> &[u8] {
        self.banks.get(usize::from(bank)).and_then(|bank| bank.get(offset as usize..)).unwrap_or_default()
    }

    /// Eight bytes; those that were never set are zero.
    pub fn pair(&self, bank: u8, offset: u32) -> u64 {
        self.from(bank, offset).iter().take(8).rev().fold(0, |pair, &byte| pair << 8 | u64::from(byte))
    }
}

//! How many blocks fit on an SM, by the rules of NVIDIA's occupancy calculator.

use serde::{Deserialize, Serialize};

use crate::{Card, MAX_BLOCK_THREADS, MAX_THREAD_REGISTERS, WARP_SIZE};

/// A warp's registers are handed out in multiples of this.
const REGISTER_UNIT: u32 = 256;
/// The per-block register limit counts warps in multiples of this, even with two schedulers.
const BLOCK_WARP_UNIT: u32 = 4;

/// What one block asks of an SM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub threads: u32,
    pub registers_per_thread: u32,
    /// Static plus dynamic, without the driver's share.
    pub shared_bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Warps,
    Registers,
    Shared,
    Blocks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occupancy {
    pub blocks_per_sm: u32,
    pub warps_per_block: u32,
    /// After rounding up.
    pub registers_per_warp: u32,
    /// With the driver's share, after rounding up.
    pub shared_per_block: u32,
    /// The blocks that each resource alone allows.
    pub limit_warps: u32,
    pub limit_registers: u32,
    /// `None` where a block takes no shared memory at all.
    pub limit_shared: Option<u32>,
    pub limit_blocks: u32,
    /// The shared memory that the driver sets aside on each SM for this launch.
    pub shared_config_bytes: u32,
}

impl Occupancy {
    pub fn new(card: &Card, usage: Usage) -> Self {
        let warps = usage.threads.div_ceil(WARP_SIZE).max(1);
        let limit_warps = if usage.threads > MAX_BLOCK_THREADS { 0 } else { card.warp_slots() / warps };

        let registers_per_warp = round_up(usage.registers_per_thread.max(1).saturating_mul(WARP_SIZE), REGISTER_UNIT);
        let registers_fit = usage.registers_per_thread <= MAX_THREAD_REGISTERS
            && registers_per_warp.saturating_mul(round_up(warps, BLOCK_WARP_UNIT)) <= card.block_registers();
        let warps_per_scheduler = card.registers() / card.schedulers() / registers_per_warp;
        let limit_registers = if registers_fit { warps_per_scheduler * card.schedulers() / warps } else { 0 };

        let shared_per_block = round_up(usage.shared_bytes.saturating_add(card.shared_reserved()), card.shared_unit());
        let shared_fits = usage.shared_bytes <= card.block_shared_kb() * 1024;
        let limit_shared = if shared_fits { (card.shared_kb() * 1024).checked_div(shared_per_block) } else { Some(0) };

        let limit_blocks = card.block_slots();
        let blocks_per_sm = limit_warps.min(limit_registers).min(limit_shared.unwrap_or(u32::MAX)).min(limit_blocks);
        Self {
            blocks_per_sm,
            warps_per_block: warps,
            registers_per_warp,
            shared_per_block,
            limit_warps,
            limit_registers,
            limit_shared,
            limit_blocks,
            shared_config_bytes: carve_out(card, blocks_per_sm * shared_per_block),
        }
    }

    pub fn warps_per_sm(&self) -> u32 {
        self.blocks_per_sm * self.warps_per_block
    }

    /// Every resource whose limit is the smallest.
    pub fn limiters(&self) -> impl Iterator<Item = Limit> {
        let limits = [
            (Limit::Warps, Some(self.limit_warps)),
            (Limit::Registers, Some(self.limit_registers)),
            (Limit::Shared, self.limit_shared),
            (Limit::Blocks, Some(self.limit_blocks)),
        ];
        limits.into_iter().filter(|(_, blocks)| *blocks == Some(self.blocks_per_sm)).map(|(limit, _)| limit)
    }
}

fn round_up(value: u32, unit: u32) -> u32 {
    value.div_ceil(unit).saturating_mul(unit)
}

/// The smallest carve-out that costs no occupancy.
fn carve_out(card: &Card, needed_bytes: u32) -> u32 {
    let mut sizes = card.capability.carve_outs_kb().iter().map(|kb| kb * 1024);
    sizes.find(|&bytes| bytes >= needed_bytes).unwrap_or(card.shared_kb() * 1024)
}

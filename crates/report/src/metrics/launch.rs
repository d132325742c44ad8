use warpscope_model::Metric;

use super::Value::{Bytes, Count, Real, Share};
use super::row;
use crate::profile::{Profile, ratio};

pub fn launch(p: &Profile) -> Vec<Metric> {
    let setup = p.setup;
    let block = setup.block.count() as f64;
    let per_block = |bytes: u32| Bytes(bytes.into(), "/block");
    vec![
        row("Block Size", "launch__block_size", Count(block, ""), "Threads in a block."),
        row("Grid Size", "launch__grid_size", Count(p.blocks(), ""), "Blocks in the launch."),
        row(
            "Registers Per Thread",
            "launch__registers_per_thread",
            Count(setup.registers.into(), "register/thread"),
            "As compiled. The hardware hands them out in steps of 8 for each thread.",
        ),
        row(
            "Shared Memory Configuration Size",
            "launch__shared_mem_config_size",
            Bytes(setup.occupancy.shared_config_bytes.into(), ""),
            "The part of each SM's L1 that is set aside as shared memory for this launch.",
        ),
        row(
            "Driver Shared Memory Per Block",
            "launch__shared_mem_per_block_driver",
            per_block(p.card.shared_reserved()),
            "What the driver takes for itself in each block.",
        ),
        row(
            "Dynamic Shared Memory Per Block",
            "launch__shared_mem_per_block_dynamic",
            per_block(setup.dynamic_shared_bytes),
            "The third value in `<<<...>>>`, which sizes `extern __shared__` arrays.",
        ),
        row(
            "Static Shared Memory Per Block",
            "launch__shared_mem_per_block_static",
            per_block(setup.static_shared_bytes),
            "The `__shared__` arrays of fixed size.",
        ),
        row(
            "# SMs",
            "launch__sm_count",
            Count(p.sms(), "SM"),
            "The card's streaming multiprocessors. A block runs on one of them from start to end.",
        ),
        row("Threads", "launch__thread_count", Count(p.blocks() * block, "thread"), "Grid Size × Block Size."),
        row(
            "Waves Per SM",
            "launch__waves_per_multiprocessor",
            Real(p.waves(), ""),
            "Grid Size ÷ the blocks that the whole GPU holds at once. Under 1, the grid cannot fill it.",
        ),
    ]
}

pub fn occupancy(p: &Profile) -> Vec<Metric> {
    let occupancy = p.setup.occupancy;
    let blocks = |blocks: u32| Count(blocks.into(), "block");
    let shared =
        occupancy.shared_config_bytes.checked_div(occupancy.shared_per_block).unwrap_or(occupancy.limit_blocks);
    vec![
        row(
            "Block Limit SM",
            "launch__occupancy_limit_blocks",
            blocks(occupancy.limit_blocks),
            "The most blocks that an SM can hold, however small they are.",
        ),
        row(
            "Block Limit Registers",
            "launch__occupancy_limit_registers",
            blocks(occupancy.limit_registers),
            "Blocks whose registers fit in an SM.",
        ),
        row(
            "Block Limit Shared Mem",
            "launch__occupancy_limit_shared_mem",
            blocks(shared),
            "Blocks that fit in the Shared Memory Configuration Size, which the driver makes no larger than it must.",
        ),
        row(
            "Block Limit Warps",
            "launch__occupancy_limit_warps",
            blocks(occupancy.limit_warps),
            "An SM's warp slots ÷ the warps of a block, rounded down.",
        ),
        row(
            "Theoretical Active Warps per SM",
            "sm__maximum_warps_avg_per_active_cycle",
            Count(p.theoretical_warps(), "warp"),
            "The smallest Block Limit × the warps of a block. The grid size plays no part.",
        ),
        row(
            "Theoretical Occupancy",
            "sm__maximum_warps_per_active_cycle_pct",
            Share(p.theoretical_occupancy()),
            "Theoretical warps ÷ an SM's warp slots.",
        ),
        row(
            "Achieved Occupancy",
            "sm__warps_active.avg.pct_of_peak_sustained_active",
            Share(p.achieved_occupancy()),
            "Achieved warps ÷ an SM's warp slots. More occupancy helps only until latency is hidden.",
        ),
        row(
            "Achieved Active Warps Per SM",
            "sm__warps_active.avg.per_cycle_active",
            Real(ratio(p.warp_cycles, p.sm_cycles), "warp"),
            "Warps that an SM holds, averaged over its active cycles. Idle SMs do not lower it.",
        ),
    ]
}

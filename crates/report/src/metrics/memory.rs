use warpscope_model::Metric;

use super::Value::{Bytes, Count, Share};
use super::{extra, row};
use crate::profile::{Profile, Space, ratio};

pub fn memory(p: &Profile) -> Vec<Metric> {
    let m = p.memory;
    vec![
        row(
            "Memory Throughput",
            "dram__bytes.sum.per_second",
            Bytes(ratio(p.dram_bytes() * 1e9, p.duration_ns()), "/s"),
            "Bytes moved to and from DRAM ÷ Duration.",
        ),
        row(
            "L1/TEX Hit Rate",
            "l1tex__t_sector_hit_rate.pct",
            Share(ratio(m.l1_hit_sectors, m.l1_sectors)),
            "The share of loaded sectors that were already in L1. A sector is 32 bytes. The real profiler also counts stores.",
        ),
        row(
            "L2 Hit Rate",
            "lts__t_sector_hit_rate.pct",
            Share(ratio(m.l2_hit_sectors, m.l2_sectors)),
            "The share of sectors asked of L2 that were already there.",
        ),
        extra(
            "Global Load Requests",
            "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
            Count(m.global_load_requests, ""),
            "Loads from global memory, one for each warp.",
        ),
        extra(
            "Global Load Sectors",
            "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
            Count(m.global_load_sectors, "sector"),
            "The 32-byte sectors that those loads touch: 4 for a warp that reads consecutive floats, up to 32 for a scattered one.",
        ),
        extra(
            "Global Store Requests",
            "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
            Count(m.global_store_requests, ""),
            "Stores to global memory, one for each warp.",
        ),
        extra(
            "Global Store Sectors",
            "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
            Count(m.global_store_sectors, "sector"),
            "The sectors that those stores touch.",
        ),
        extra(
            "Global Bytes Written",
            "smsp__sass_data_bytes_mem_global_op_st.sum",
            Bytes(m.global_bytes_written, ""),
            "Bytes that threads store or update in global memory. Two runs that differ in this did different work.",
        ),
        extra(
            "Local Memory Requests",
            "l1tex__t_requests_pipe_lsu_mem_local.sum",
            Count(m.local_requests, ""),
            "Accesses to a thread's stack: spilled registers, and arrays indexed at run time.",
        ),
        extra(
            "Shared Load Wavefronts",
            "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
            Count(m.shared_load_wavefronts, ""),
            "Passes through the shared-memory banks for loads. A load without conflicts takes one for each 128 bytes.",
        ),
        extra(
            "Shared Store Wavefronts",
            "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
            Count(m.shared_store_wavefronts, ""),
            "The same for stores.",
        ),
        extra(
            "Shared Load Bank Conflicts",
            "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
            Count(m.shared_load_conflicts, ""),
            "Extra passes because lanes load different words of one bank.",
        ),
        extra(
            "Shared Store Bank Conflicts",
            "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum",
            Count(m.shared_store_conflicts, ""),
            "The same for stores.",
        ),
        extra(
            "L2 Sectors",
            "lts__t_sectors.sum",
            Count(m.l2_sectors, "sector"),
            "Sectors that L2 is asked to read or write.",
        ),
        extra(
            "DRAM Bytes Read",
            "dram__bytes_read.sum",
            Bytes(m.dram_bytes_read, ""),
            "Bytes that L2 fetches from DRAM.",
        ),
        extra(
            "DRAM Bytes Written",
            "dram__bytes_write.sum",
            Bytes(m.dram_bytes_written, ""),
            "Bytes that L2 writes back during the launch. What is still in L2 at its end is not counted.",
        ),
        extra("PCIe Bytes", "pcie__bytes.sum", Bytes(m.pcie_bytes, ""), "Bytes to and from pinned host memory."),
    ]
}

pub fn source(p: &Profile) -> Vec<Metric> {
    vec![
        row(
            "Excessive Global Sectors",
            "derived__memory_l2_theoretical_sectors_global_excessive",
            Count(p.waste(Space::Global).excess, "sector"),
            "Sectors beyond the fewest that could have moved the same bytes: the cost of accesses that are not coalesced.",
        ),
        row(
            "Excessive Shared Wavefronts",
            "derived__memory_l1_wavefronts_shared_excessive",
            Count(p.waste(Space::Shared).excess, ""),
            "Passes through the banks beyond the fewest that could have moved the same bytes: the cost of bank conflicts.",
        ),
    ]
}

//! The cards. Each is a layer of figures on top of its architecture's, which lie on an older one's.

use crate::{Capability, Figure, Source};

pub(crate) struct Entry {
    pub id: &'static str,
    pub name: &'static str,
    pub capability: Capability,
    pub figures: Layer,
}

pub(crate) struct Layer {
    below: Option<&'static Layer>,
    figures: &'static [(Figure, f64, Source)],
}

impl Layer {
    pub fn apply(&self, set: &mut impl FnMut(Figure, f64, Source)) {
        match self.below {
            Some(below) => below.apply(set),
            None => FROM_THE_H100.figures.iter().for_each(|&(figure, value, _)| set(figure, value, Source::Estimated)),
        }
        for &(figure, value, source) in self.figures {
            set(figure, value, source);
        }
    }
}

macro_rules! layer {
    ($(..$below:ident;)? $($source:ident { $($key:ident: $value:expr),* $(,)? })*) => {
        Layer {
            below: layer!(@below $($below)?),
            figures: &[$($((Figure::$key, $value as f64, Source::$source),)*)*],
        }
    };
    (@below) => { None };
    (@below $below:ident) => { Some(&$below) };
}

const fn card(id: &'static str, name: &'static str, capability: u32, figures: Layer) -> Entry {
    Entry { id, name, capability: Capability(capability), figures }
}

const YES: u32 = 1;
const NO: u32 = 0;

/// What was measured on the H100 or fitted to it. Other cards take it as their estimate.
const FROM_THE_H100: Layer = layer! {
    Recorded {
        dispatch_interval: 1.2, block_interval: 24, block_turnaround: 230, warp_interval: 8, lsu_rate: 32, adu_rate: 16,
        l1_store_bytes: 32, store_queue: 230, atomic_cycles: 1.16, atomic_int_latency: 1.45,
        atomic_float_latency: 3.47, pcie_latency_ns: 1220, launch_ns: 2120, dram_burst: 64,
    }
    Fitted {
        policy: crate::Policy::OldestBlock as u32, xu_latency: 18, shuffle_latency: 24, special_latency: 22,
        branch_latency: 3, refetch_latency: 2, converge_latency: 8, drain_latency: 25, barrier_latency: 11,
        fence_latency: 900, parameter_latency: 75, fetch_cycles: 0.6, jump_cycles: 2.4, fetch_latency: 220, prefetch_lines: 32, lg_queue: 16,
        mio_queue: 8, xu_queue: 2, adu_queue: 3, lsu_queue: 4, l1_misses: 1200, write_back_ns: 2000,
        dram_refresh_ns: 230, dram_conflict_ns: 55, dram_efficiency: 0.92,
    }
};

const COMMON: Layer = layer! {
    Nvidia {
        cache: crate::Cache::Cold as u32, schedulers: 4, warp_slots: 64, block_slots: 32, registers: 65536,
        block_registers: 65536, shared_reserved: 0, shared_unit: 256, replays: NO, shuffle_rate: 32,
    }
    Inferred { first_fetch_latency: 70, first_constant_latency: 560 }
    Estimated {
        issue_pool: 0, branch_dispatch: 0, dram_write_cost: 1,
        l2_far_latency: 0, l2_slices: 32, l2_read_sectors: 1, l1_fill_bytes: 64, pcie_gbps: 12,
    }
};

const KEPLER: Layer = layer! { ..COMMON;
    Nvidia {
        block_slots: 16, shared_kb: 48, block_shared_kb: 48, fp32_rate: 192, alu_rate: 160, compare_rate: 160,
        imad_rate: 32, xu_rate: 32, replays: YES,
    }
    Forum { dual_issue: YES }
    Mesa { math_latency: 9, cross_pipe_latency: 9, predicate_latency: 13, fp64_latency: 20 }
    Volkov { dram_latency: 303 }
    Inferred { dram_efficiency: 0.7 }
    Estimated {
        issue_rate: 1.75, register_banks: 4, fp16_rate: 32, fp16_latency: 9, shared_latency: 26,
        constant_latency: 30, l1_latency: 35, l2_latency: 200, l1_kb: 16, l1_caches_global: NO, dram_burst: 32,
        pcie_latency_ns: 1000,
    }
};

const MAXWELL: Layer = layer! { ..COMMON;
    Nvidia {
        block_shared_kb: 48, fp32_rate: 128, fp64_rate: 4, alu_rate: 128, shift_rate: 64, compare_rate: 64,
        xu_rate: 32, convert64_rate: 4,
    }
    Forum { dual_issue: YES, issue_rate: 1.5 }
    Ptxas { math_latency: 6, cross_pipe_latency: 6, predicate_latency: 13, imad_rate: 128, fp16_latency: 6 }
    Community { register_banks: 4, special_latency: 25 }
    Volkov { dram_latency: 375 }
    Inferred {
        issue_pool: 6, branch_dispatch: 2, dram_efficiency: 0.78, fetch_latency: 450, prefetch_lines: 8,
        first_constant_latency: 460,
    }
    Estimated {
        fp16_rate: 32, fp64_latency: 48, shared_latency: 23, constant_latency: 25, l1_latency: 82, l2_latency: 207,
        l1_kb: 48, l1_caches_global: NO, dram_burst: 32,
    }
};

const VOLTA: Layer = layer! { ..COMMON;
    Nvidia {
        dual_issue: NO, issue_rate: 1, fp32_rate: 64, fp64_rate: 32, fp16_rate: 64, alu_rate: 64, shift_rate: 64,
        compare_rate: 64, imad_rate: 64, xu_rate: 16, convert64_rate: 16, l1_caches_global: YES,
    }
    Ptxas { math_latency: 4, cross_pipe_latency: 5, predicate_latency: 12, fp16_latency: 6, fp64_latency: 8 }
    Huerta { register_banks: 2 }
    Estimated { constant_latency: 27 }
};

const AMPERE: Layer = layer! { ..VOLTA;
    Nvidia { shared_reserved: 1024, shared_unit: 128 }
    Ptxas { predicate_latency: 13 }
    Estimated { constant_latency: 29, pcie_gbps: 24 }
};

const CONSUMER_AMPERE: Layer = layer! { ..AMPERE;
    Nvidia { warp_slots: 48, shared_kb: 100, block_shared_kb: 99, l1_kb: 128, fp32_rate: 128, fp64_rate: 2 }
    Ptxas { fp16_latency: 4 }
    Inferred { lsu_rate: 16, dram_efficiency: 0.94 }
    Estimated { convert64_rate: 2, fp64_latency: 50, shared_latency: 24, dram_burst: 32 }
};

const ADA: Layer = layer! { ..CONSUMER_AMPERE;
    Nvidia { block_slots: 24 }
    Rrze { l1_latency: 34, l2_latency: 274, dram_latency: 620 }
};

const HOPPER: Layer = layer! { ..AMPERE;
    Nvidia { shared_kb: 228, block_shared_kb: 227, l1_kb: 256, fp32_rate: 128, fp64_rate: 64, fp16_rate: 128 }
    Estimated { pcie_gbps: 50, l2_read_sectors: 2, first_fetch_latency: 280, first_constant_latency: 150 }
};

const H100: Layer = layer! { ..CONFIRMED_HOPPER;
    Recorded {
        sms: 132, clock_mhz: 1980, dram_mhz: 2619, shared_latency: 23, l1_latency: 33, l2_latency: 280,
        l2_far_latency: 190, dram_latency: 685, l2_read_sectors: 2, pcie_gbps: 43,
    }
    Fitted { l2_gbps: 9200, l1_fill_bytes: 80, first_fetch_latency: 280, first_constant_latency: 150, constant_latency: 33, dram_write_cost: 1.25 }
    Mt4g { dram_gbps: 3352, l2_kb: 51200 }
    Estimated { l2_slices: 80 }
};

const CONFIRMED_HOPPER: Layer = Layer { below: Some(&HOPPER), ..FROM_THE_H100 };

pub(crate) const CARDS: &[Entry] = &[
    card(
        "tk1",
        "Tegra K1",
        32,
        layer! { ..KEPLER;
            Nvidia { fp64_rate: 8, shift_rate: 32, convert64_rate: 8 }
            DeviceQuery { sms: 1, clock_mhz: 852, dram_gbps: 14.8, l2_kb: 128, block_registers: 32768 }
            Estimated { dram_mhz: 924, l2_gbps: 54, pcie_gbps: 14.8, pcie_latency_ns: 400 }
        },
    ),
    card(
        "k40",
        "Tesla K40",
        35,
        layer! { ..KEPLER;
            Nvidia { fp64_rate: 64, shift_rate: 64, convert64_rate: 32 }
            DeviceQuery { sms: 15, clock_mhz: 745, dram_gbps: 288 }
            Estimated { dram_mhz: 3004, l2_kb: 1536, l2_gbps: 450 }
        },
    ),
    card(
        "940mx",
        "GeForce 940MX",
        50,
        layer! { ..MAXWELL;
            DeviceQuery { sms: 3, clock_mhz: 1189, dram_gbps: 16, l2_kb: 1024 }
            Inferred { issue_pool: 4 }
            Estimated { shared_kb: 64, dram_mhz: 1001, l2_gbps: 75, pcie_gbps: 3 }
        },
    ),
    card(
        "gtx960",
        "GeForce GTX 960",
        52,
        layer! { ..MAXWELL;
            DeviceQuery { sms: 8, dram_gbps: 112 }
            Estimated { clock_mhz: 1178, shared_kb: 96, dram_mhz: 3505, l2_kb: 1024, l2_gbps: 280 }
        },
    ),
    card(
        "p100",
        "Tesla P100",
        60,
        layer! { ..MAXWELL;
            Nvidia {
                schedulers: 2, fp32_rate: 64, fp64_rate: 32, fp16_rate: 64, alu_rate: 64, shift_rate: 32,
                compare_rate: 32, xu_rate: 16, convert64_rate: 16,
            }
            Ptxas { imad_rate: 64 }
            DeviceQuery { sms: 56, clock_mhz: 1329, dram_gbps: 732, l2_kb: 4096 }
            Estimated {
                shared_kb: 64, lsu_rate: 16, fp64_latency: 8, shared_latency: 24, constant_latency: 24, l2_latency: 234,
                dram_latency: 450, l1_kb: 24, l1_caches_global: YES, dram_mhz: 715, l2_gbps: 1600,
            }
        },
    ),
    card(
        "gtx1080",
        "GeForce GTX 1080",
        61,
        layer! { ..MAXWELL;
            Nvidia { fp16_rate: 1 }
            DeviceQuery { sms: 20, clock_mhz: 1734, dram_gbps: 320, l2_kb: 2048 }
            Jia { l1_latency: 82, l2_latency: 216, l2_gbps: 980 }
            Mt4g { dram_latency: 415 }
            Estimated { shared_kb: 96, shared_latency: 24, dram_mhz: 5005 }
        },
    ),
    card(
        "v100",
        "Tesla V100",
        70,
        layer! { ..VOLTA;
            Nvidia { shared_kb: 96 }
            Mt4g { sms: 80, clock_mhz: 1380, dram_gbps: 900, l2_kb: 6144 }
            Jia { shared_latency: 19, }
            Rrze { l1_latency: 28, l2_latency: 212, dram_latency: 430 }
            Estimated { block_shared_kb: 96, l1_kb: 128, dram_mhz: 877, l2_gbps: 2150 }
        },
    ),
    card(
        "t4",
        "Tesla T4",
        75,
        layer! { ..VOLTA;
            Nvidia { warp_slots: 32, block_slots: 16, shared_kb: 64, block_shared_kb: 64, fp64_rate: 2, shuffle_rate: 16 }
            DeviceQuery { sms: 40, clock_mhz: 1590, dram_gbps: 320, l2_kb: 4096 }
            Jia { fp64_latency: 50, xu_latency: 15, }
            Community { shared_latency: 23, l1_latency: 32 }
            Mt4g { dram_latency: 496 }
            Estimated { convert64_rate: 2, lsu_rate: 16, l2_latency: 188, l1_kb: 96, dram_mhz: 5001, l2_gbps: 1270 }
        },
    ),
    card(
        "a100",
        "A100 40 GB",
        80,
        layer! { ..AMPERE;
            Nvidia { shared_kb: 164, block_shared_kb: 163, l1_kb: 192, fp16_rate: 128 }
            Mt4g { sms: 108, clock_mhz: 1410, dram_gbps: 1555, l2_kb: 40960 }
            Rrze { l1_latency: 33, l2_latency: 206, dram_latency: 550, l2_gbps: 5400 }
            Inferred { launch_ns: 2800, first_constant_latency: 700 }
            Estimated { l2_read_sectors: 2, shared_latency: 23, dram_mhz: 1215 }
        },
    ),
    card(
        "rtx3090",
        "GeForce RTX 3090",
        86,
        layer! { ..CONSUMER_AMPERE;
            Nvidia { block_slots: 16 }
            DeviceQuery { sms: 82, clock_mhz: 1695, dram_gbps: 936, l2_kb: 6144 }
            Huerta { shared_latency: 24, }
            Rrze { l1_latency: 33, l2_latency: 250, dram_latency: 550 }
            Estimated { dram_mhz: 9751, l2_gbps: 2300 }
        },
    ),
    card(
        "rtx4090",
        "GeForce RTX 4090",
        89,
        layer! { ..ADA;
            DeviceQuery { sms: 128, clock_mhz: 2520, dram_gbps: 1008, l2_kb: 73728 }
            Rrze { l2_gbps: 5200 }
            Estimated { dram_mhz: 10501 }
        },
    ),
    card(
        "l4",
        "L4",
        89,
        layer! { ..ADA;
            DeviceQuery { sms: 58, clock_mhz: 2040, dram_gbps: 300 }
            Estimated { l2_kb: 49152, dram_mhz: 6251, l2_gbps: 1800 }
        },
    ),
    card("h100", "H100 SXM", 90, H100),
    card(
        "h200",
        "H200 SXM",
        90,
        layer! { ..H100;
            Nvidia { dram_gbps: 4800, dram_mhz: 3201 }
        },
    ),
    card(
        "b200",
        "B200",
        100,
        layer! { ..HOPPER;
            Nvidia { fp16_rate: 64 }
            Ptxas { fp16_latency: 4 }
            Community { sms: 148, dram_gbps: 8000, l2_kb: 129024, l2_gbps: 16800, l1_latency: 39, l2_latency: 300 }
            Estimated { clock_mhz: 1965, shared_latency: 23, dram_latency: 800, dram_mhz: 3996 }
        },
    ),
    card(
        "rtx5090",
        "GeForce RTX 5090",
        120,
        layer! { ..CONSUMER_AMPERE;
            Nvidia { block_slots: 24, sms: 170, clock_mhz: 2407, dram_gbps: 1792, l2_kb: 98304 }
            Jarmusch { fp64_latency: 63, l2_latency: 358, dram_latency: 877 }
            Community { shared_latency: 28 }
            Inferred { dram_efficiency: 0.96 }
            Estimated { l1_latency: 35, dram_mhz: 14001, l2_gbps: 8000, pcie_gbps: 50 }
        },
    ),
    card(
        "textbook",
        "Textbook GPU",
        70,
        layer! { ..VOLTA;
            Textbook {
                sms: 1, clock_mhz: 1000, schedulers: 1, policy: crate::Policy::GreedyOldest as u32, register_banks: 0,
                warp_slots: 32, block_slots: 16, shared_kb: 64, block_shared_kb: 64,
                launch_ns: 0, dispatch_interval: 0, block_interval: 0, block_turnaround: 0, warp_interval: 0,
                fp32_rate: 32, fp64_rate: 16, fp16_rate: 32, alu_rate: 32, shift_rate: 32, compare_rate: 32,
                imad_rate: 32, xu_rate: 8, convert64_rate: 8, adu_rate: 32,
                cross_pipe_latency: 4, predicate_latency: 4, fp16_latency: 4, xu_latency: 20, shuffle_latency: 20,
                special_latency: 10, branch_latency: 0, refetch_latency: 0, converge_latency: 0, drain_latency: 0,
                barrier_latency: 0, fence_latency: 200,
                first_fetch_latency: 0, fetch_latency: 0, first_constant_latency: 0,
                parameter_latency: 0, fetch_cycles: 0, jump_cycles: 0,
                shared_latency: 20, constant_latency: 20, l1_latency: 30, l2_latency: 200, dram_latency: 400,
                l1_kb: 128, l1_fill_bytes: 128, l1_store_bytes: 128, l2_kb: 1024, l2_gbps: 128, dram_gbps: 32,
                dram_mhz: 1000, dram_efficiency: 1, dram_burst: 32, dram_refresh_ns: 0, dram_conflict_ns: 0,
                pcie_latency_ns: 1000, pcie_gbps: 8,
            }
        },
    ),
];

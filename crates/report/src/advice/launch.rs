//! Advice on the shape of the launch.

use warpscope_gpu::{Limit, WARP_SIZE};
use warpscope_model::{Advice, Bound, SectionId};

use super::{Case, optimize, overall};
use crate::profile::ratio;
use crate::verdict::saturated_unit;
use crate::words::{self, amount, count, figure, list, percent};

pub fn block_size(case: &Case) -> Option<Advice> {
    let setup = case.profile.setup;
    let threads = setup.block.count();
    let idle = threads.next_multiple_of(WARP_SIZE.into()) - threads;
    let text = format!(
        "Threads run in warps of {WARP_SIZE}, so a block of {threads} leaves {} of its last warp without work. Use a \
         multiple of {WARP_SIZE}; 128 to 256 suits most kernels.",
        amount(idle as f64, "lane")
    );
    let speedup = overall(idle as f64 / (threads + idle) as f64);
    (idle > 0)
        .then(|| Advice { speedup, ..optimize("block_size", SectionId::LaunchStats, "Partly filled warps", text) })
}

pub fn small_grid(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let text = format!(
        "A block runs on one SM, so a grid of {} leaves {} of the {} SMs idle. Split the work over more blocks.",
        amount(p.blocks(), "block"),
        count(p.sms() - p.blocks()),
        p.sms()
    );
    let advice = optimize("small_grid", SectionId::LaunchStats, "Too few blocks", text);
    (p.blocks() < p.sms()).then(|| Advice { speedup: overall(1.0 - p.blocks() / p.sms()), ..advice })
}

pub fn tail(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let wave = u64::from(p.card.sms()) * u64::from(p.setup.occupancy.blocks_per_sm);
    let (full, rest) = (p.setup.grid.count().checked_div(wave)?, p.setup.grid.count() % wave);
    let text = format!(
        "The GPU holds {} of these blocks at once, so the grid is {} and a last one of {}, during which part of the GPU \
         is idle. Launch a whole number of waves, or many more.",
        count(wave as f64),
        amount(full as f64, "full wave"),
        amount(rest as f64, "block")
    );
    let advice = optimize("tail_effect", SectionId::LaunchStats, "A partial last wave", text);
    ((1..=4).contains(&full) && rest > 0).then(|| Advice { speedup: overall(1.0 / (full + 1) as f64), ..advice })
}

pub fn block_starts(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let text = format!(
        "An SM gets at most one block in {} cycles, and these blocks end too soon for it to fill. Use larger blocks, \
         or give each thread more work.",
        count(p.block_interval())
    );
    let speedup = overall(1.0 - p.compute_throughput().max(p.memory_throughput()));
    let advice = optimize("block_starts", SectionId::LaunchStats, "Short-lived blocks", text);
    (case.bound == Bound::BlockStarts).then_some(Advice { speedup, ..advice })
}

pub fn imbalance(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let (mean, most) = (p.sm_cycles / p.sms(), p.counters.busiest_sm_active_cycles);
    let gain = ratio(most - mean, p.counters.elapsed_cycles);
    let text = format!(
        "The busiest SM is active for {} cycles and the average one for {}, and the launch lasts as long as the \
         busiest. More and smaller blocks spread the work more evenly.",
        count(most),
        count(mean)
    );
    let advice = optimize("workload_imbalance", SectionId::LaunchStats, "Uneven work on the SMs", text);
    (gain >= 0.05 && p.blocks() >= p.sms()).then(|| Advice { speedup: overall(gain), ..advice })
}

pub fn theoretical_occupancy(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let limiters = || p.setup.occupancy.limiters();
    let cure = |limit| match limit {
        Limit::Warps => "a block size that divides the warp slots",
        Limit::Registers => "fewer registers (`__launch_bounds__` caps them)",
        Limit::Shared => "less shared memory for each thread",
        Limit::Blocks => "larger blocks",
    };
    let text = format!(
        "An SM has slots for {} warps, but runs out of {} at {} ({}). It would hold more with {}. That helps only while \
         schedulers lack eligible warps.",
        p.card.warp_slots(),
        list(limiters().map(words::limit)),
        p.theoretical_warps(),
        percent(p.theoretical_occupancy()),
        list(limiters().map(cure))
    );
    let advice = optimize("theoretical_occupancy", SectionId::Occupancy, "Low theoretical occupancy", text);
    let fires = p.theoretical_occupancy() < 0.8 && saturated_unit(p).is_none();
    fires.then(|| Advice { speedup: case.within_headroom(1.0 - p.theoretical_occupancy()), ..advice })
}

pub fn achieved_occupancy(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let (achieved, theoretical) = (p.achieved_occupancy(), p.theoretical_occupancy());
    let reason = if p.waves() < 1.0 {
        format!("The grid is only {} of a wave, so there are no more blocks to hold.", figure(p.waves()))
    } else {
        "Slots stand empty while blocks start and end: a block keeps all its slots until its last warp is done."
            .to_owned()
    };
    let text = format!("Occupancy could be {}, but averages {}. {reason}", percent(theoretical), percent(achieved));
    let advice = optimize("achieved_occupancy", SectionId::Occupancy, "Low achieved occupancy", text);
    let fires = theoretical - achieved > 0.1 && saturated_unit(p).is_none();
    fires.then(|| Advice { speedup: case.within_headroom(1.0 - achieved / theoretical), ..advice })
}

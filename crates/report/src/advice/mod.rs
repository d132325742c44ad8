//! Advice. A rule fires on the same conditions as Nsight Compute's rule of that kind, where there is one.

mod code;
mod launch;
mod scheduler;

use warpscope_model::{Advice, AdviceKind, Bound, SectionId, Speedup, sort_by_rank};

use crate::profile::Profile;

/// Under this many issued warps per scheduler, issue slots count as wasted.
const FEW_ISSUES: f64 = 0.6;

pub fn advice(profile: &Profile, bound: Bound) -> Vec<Advice> {
    let rules = [
        code::debug_build,
        code::dead_code,
        code::bottleneck,
        code::pipes,
        code::doubles,
        code::divergence,
        code::uncoalesced,
        code::bank_conflicts,
        code::local_memory,
        scheduler::empty_schedulers,
        scheduler::issue_slots,
        launch::block_size,
        launch::small_grid,
        launch::tail,
        launch::block_starts,
        launch::imbalance,
        launch::theoretical_occupancy,
        launch::achieved_occupancy,
    ];
    let case = Case { profile, bound };
    let mut advice: Vec<_> = rules.iter().filter_map(|rule| rule(&case)).chain(scheduler::stalls(&case)).collect();
    // Advice without an estimate is about the build, and makes the rest beside the point.
    let gain = |advice: &Advice| advice.speedup.map_or(f64::MAX, |speedup| speedup.percent);
    let is_local = |advice: &Advice| advice.speedup.is_some_and(|speedup| speedup.local);
    sort_by_rank(&mut advice, |advice| !gain(advice).abs().to_bits());
    sort_by_rank(&mut advice, |advice| 2 * advice.kind as u64 + u64::from(is_local(advice)));
    advice
}

/// What the rules judge.
struct Case<'a> {
    profile: &'a Profile<'a>,
    bound: Bound,
}

impl Case<'_> {
    /// The share of time that issuing more often could save, where issue slots are wasted.
    fn headroom(&self) -> Option<f64> {
        let p = self.profile;
        let busiest = p.issued_warps().max(p.compute_throughput()).max(p.memory_throughput());
        (p.issued_warps() < FEW_ISSUES).then_some((1.0 - busiest).max(0.0))
    }

    /// A gain that comes from issuing more often, so that the headroom caps it.
    fn within_headroom(&self, share: f64) -> Option<Speedup> {
        self.headroom().map_or(local(share), |headroom| overall(share.min(headroom)))
    }
}

fn overall(share: f64) -> Option<Speedup> {
    Some(Speedup { percent: 100.0 * share.clamp(0.0, 1.0), local: false })
}

fn local(share: f64) -> Option<Speedup> {
    overall(share).map(|speedup| Speedup { local: true, ..speedup })
}

fn optimize(rule: &str, section: SectionId, title: &str, text: String) -> Advice {
    let (rule, title) = (rule.to_owned(), title.to_owned());
    Advice { rule, section, kind: AdviceKind::Optimize, title, text, speedup: None, line: None }
}

fn inform(rule: &str, section: SectionId, title: &str, text: String) -> Advice {
    Advice { kind: AdviceKind::Inform, ..optimize(rule, section, title, text) }
}

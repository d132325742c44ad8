//! Why the schedulers do not issue in every cycle.

use warpscope_model::{Advice, SectionId, WarpState};

use super::{Case, local, optimize, overall};
use crate::profile::{Profile, ratio};
use crate::states::{self, StateWords};
use crate::verdict::{cause, issue_rate, saturated_unit};
use crate::words::{self, amount, figure, list, on_line, percent};

pub fn empty_schedulers(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let empty = p.empty_schedulers();
    let text = format!(
        "An SM has {} schedulers, and {empty} of them mostly hold no warp. A warp stays on one scheduler for life, and \
         consecutive warps of a block go to different ones, so eligible warps cannot move to an idle scheduler. The \
         averages leave empty schedulers out, which makes this look healthier than it is. Give work to consecutive \
         warps, and to at least {0} of them on each SM.",
        p.schedulers()
    );
    let speedup = overall(empty as f64 / p.schedulers() * p.issued_warps());
    (empty > 0).then(|| Advice {
        speedup,
        ..optimize("empty_schedulers", SectionId::SchedulerStats, "Empty schedulers", text)
    })
}

pub fn issue_slots(case: &Case) -> Option<Advice> {
    let (p, headroom) = (case.profile, case.headroom()?);
    let way_forward = if let Some(unit) = saturated_unit(p) {
        let stall = p.top_stall();
        format!(
            "More warps on an SM will not help, because they are bound by {}: they would only queue for it. Ask less of \
             it, starting with {}{}.",
            cause(unit),
            states::words(stall).label,
            on_line(p.line_of(stall))
        )
    } else if let Some(limit) = what_limits_warps(p) {
        format!("More warps would hide the waits, but {limit}. Change that, or shorten the largest stall.")
    } else {
        "Nearly every slot is taken, so the way forward is to shorten the largest stall.".to_owned()
    };
    let text = format!(
        "A scheduler can issue in every cycle, but here it issues {}. Its {} slots hold {} on average, and only {} are \
         eligible; a cycle with none eligible is lost. {way_forward}",
        issue_rate(p),
        p.card.slots_per_scheduler(),
        amount(p.active_warps(), "active warp"),
        figure(p.eligible_warps()),
    );
    let advice = optimize("issue_slot_utilization", SectionId::SchedulerStats, "Unused issue slots", text);
    Some(Advice { speedup: local(headroom), ..advice })
}

/// Completes "More warps would help, but ...".
fn what_limits_warps(p: &Profile) -> Option<String> {
    let occupancy = p.setup.occupancy;
    if p.waves() < 0.8 {
        let per_sm = (p.blocks() / p.sms()).ceil();
        Some(format!(
            "the grid gives an SM only {} where {} would fit",
            amount(per_sm, "block"),
            occupancy.blocks_per_sm
        ))
    } else if p.theoretical_occupancy() < 0.8 {
        let limits = list(occupancy.limiters().map(words::limit));
        Some(format!("an SM runs out of {limits} at {}", amount(p.theoretical_warps(), "warp")))
    } else {
        let short = p.achieved_occupancy() < 0.8 * p.theoretical_occupancy();
        short.then(|| "warps end sooner than new blocks replace them".to_owned())
    }
}

pub fn stalls(case: &Case) -> Vec<Advice> {
    let p = case.profile;
    let advise = |&state: &WarpState| {
        let StateWords { label, cause, cure, .. } = states::words(state);
        let (share, line) = (p.state_share(state), p.line_of(state));
        let producer = p.top_line(|_, counted| counted.caused_stalls).filter(|&producer| {
            matches!(state, WarpState::LongScoreboard | WarpState::ShortScoreboard)
                && state == p.top_stall()
                && Some(producer) != line
        });
        let text = format!(
            "Of the {} cycles from one issue of a warp to its next, {} ({}) are spent in {label}{}: the warp {cause}.{} \
             {cure}",
            figure(ratio(p.warp_cycles, p.issue_cycles)),
            figure(ratio(p.states[state], p.issue_cycles)),
            percent(share),
            line.map(|line| format!(", most of them on line {line}")).unwrap_or_default(),
            producer.map(|line| format!(" The result most waited for comes from line {line}.")).unwrap_or_default(),
        );
        let advice = optimize("warp_stall", SectionId::WarpStateStats, label, text);
        Advice { speedup: case.within_headroom(share), line, ..advice }
    };
    let matters =
        |&&state: &&WarpState| state != WarpState::Selected && p.issued_warps() < 0.8 && p.state_share(state) > 0.3;
    WarpState::ALL.iter().filter(matters).map(advise).collect()
}

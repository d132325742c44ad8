//! Where the warps spent their time, by instruction and by source line.

use std::collections::BTreeMap;

use warpscope_model::{Cost, InstructionCounters, InstructionFigures, LineFigures, WarpState};

use crate::profile::{Profile, ratio};

pub fn instructions(profile: &Profile) -> Vec<InstructionFigures> {
    profile
        .instructions()
        .map(|(listed, counted)| InstructionFigures { listed: listed.clone(), cost: cost(profile, &[counted]) })
        .collect()
}

pub fn lines(profile: &Profile) -> Vec<LineFigures> {
    let mut lines = BTreeMap::<u32, Vec<_>>::new();
    for (listed, counted) in profile.instructions().filter(|(_, counted)| counted.executed > 0.0) {
        if let Some(span) = listed.span {
            lines.entry(span.line).or_default().push(counted);
        }
    }
    lines.into_iter().map(|(line, counted)| LineFigures { line, cost: cost(profile, &counted) }).collect()
}

fn cost(profile: &Profile, counted: &[&InstructionCounters]) -> Cost {
    let share = |cycles: &dyn Fn(&InstructionCounters) -> f64| {
        ratio(counted.iter().map(|instruction| cycles(instruction)).sum(), profile.warp_cycles)
    };
    let by_state = WarpState::ALL.iter().map(|&state| (state, share(&|instruction| instruction.states[state])));
    let mut states: Vec<_> = by_state.filter(|&(_, share)| share > 0.0).collect();
    states.sort_by(|a, b| b.1.total_cmp(&a.1));
    Cost {
        executed: counted.iter().map(|instruction| instruction.executed).sum(),
        share: states.iter().fold(0.0, |sum, (_, share)| sum + share),
        states,
        caused: share(&|instruction| instruction.caused_stalls),
        transactions: counted.iter().map(|instruction| instruction.transactions).sum(),
        ideal_transactions: counted.iter().map(|instruction| instruction.ideal_transactions).sum(),
    }
}

//! Where the warps spent their time, by instruction and by source line.

use warpscope_model::{Cost, InstructionCounters, InstructionFigures, LineFigures, WarpState, sort_by_rank};

use crate::profile::{OnLine, Profile, ratio};

pub fn instructions(profile: &Profile) -> Vec<InstructionFigures> {
    profile
        .instructions()
        .map(|(listed, counted)| InstructionFigures { listed: listed.clone(), cost: cost(profile, &[counted]) })
        .collect()
}

pub fn lines(profile: &Profile) -> Vec<LineFigures> {
    let figures = |same: &[OnLine]| {
        let counted: Vec<_> = same.iter().map(|&(.., counted)| counted).filter(|it| it.executed > 0.0).collect();
        (!counted.is_empty()).then(|| LineFigures { line: same[0].0, cost: cost(profile, &counted) })
    };
    profile.lines().filter_map(figures).collect()
}

fn cost(profile: &Profile, counted: &[&InstructionCounters]) -> Cost {
    let share = |cycles: &dyn Fn(&InstructionCounters) -> f64| {
        ratio(counted.iter().map(|instruction| cycles(instruction)).sum(), profile.warp_cycles)
    };
    let by_state = WarpState::ALL.iter().map(|&state| (state, share(&|instruction| instruction.states[state])));
    let mut states: Vec<_> = by_state.filter(|&(_, share)| share > 0.0).collect();
    sort_by_rank(&mut states, |(_, share)| !share.to_bits());
    Cost {
        executed: counted.iter().map(|instruction| instruction.executed).sum(),
        share: states.iter().fold(0.0, |sum, (_, share)| sum + share),
        states,
        caused: share(&|instruction| instruction.caused_stalls),
        transactions: counted.iter().map(|instruction| instruction.transactions).sum(),
        ideal_transactions: counted.iter().map(|instruction| instruction.ideal_transactions).sum(),
    }
}

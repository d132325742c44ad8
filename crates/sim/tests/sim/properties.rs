//! What holds for any program on any card.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warpscope_gpu::Card;
use warpscope_model::{Cause, Timeline, WarpState};
use warpscope_sim::{Launch, Plan, Progress, Run};

use crate::{finish, launch, snapshot, timeline, trace, warps};

const PRELUDE: &str = "
    S2R R0, SR_TID.X ; w0
    S2R R6, SR_CTAID.X ; w0
    MOV R1, 0x4 ; a0
    IMAD R6, R6, c[0x0][0x0], R0
    IMAD.WIDE R2, R6, R1, c[0x0][0x160]
    SHF.L.U32 R4, R0, 0x3, RZ
    ISETP.LT.AND P1, PT, R0, 0x30, PT
    MOV R5, RZ";

const BODY: [&str; 14] = [
    "FADD R8, R8, R9 ;",
    "FFMA R10, R12, R14, R16 ;",
    "IADD3 R9, R9, R8, RZ ;",
    "IMAD.WIDE R12, R9, R8, R14 ;",
    "DADD R14, R14, R16 ;",
    "MUFU.RCP R8, R10 ; w1",
    "LDG.E R10, [R2] ; w2",
    "@P1 LDG.E R11, [R2+0x4000] ; w3",
    "STG.E [R2], R9 ; r4",
    "LDS R16, [R4] ; w1",
    "STS [R4], R8 ; r4",
    "SHFL.BFLY PT, R9, R8, 0x1, 0x1f ; w5",
    "BAR.SYNC 0x0 ;",
    "MEMBAR.SC.CTA ;",
];

fn looped(body: &str, laps: u32) -> String {
    format!("{PRELUDE}\n{body}IADD3 R5, R5, 0x1, RZ\nISETP.LT.AND P0, PT, R5, {laps:#x}, PT ; s5\n@P0 BRA 0x80\nEXIT")
}

fn any_launch() -> impl Strategy<Value = Launch> {
    let line =
        (prop::sample::select(&BODY[..]), 0..7, 0..10, any::<bool>()).prop_map(|(text, stall, awaits, yields)| {
            let awaits = if awaits < 6 { format!("a{awaits}") } else { String::new() };
            format!("{text} s{stall} {awaits} {}\n", if yields && stall > 0 { "y" } else { "" })
        });
    let card = prop::sample::select(Card::all().map(|card| card.id).collect::<Vec<_>>());
    let policy = prop::sample::select(&["oldest_block", "greedy_oldest", "greedy_youngest", "round_robin"][..]);
    (card, policy, prop::collection::vec(line, 1..12), 1..4u32, 1..20u32, 1..400u32).prop_map(
        |(card, policy, body, laps, blocks, threads)| {
            let mut launch = launch(card, &looped(&body.concat(), laps), blocks, threads);
            launch.card.set("sms", "1").unwrap();
            launch.card.set("policy", policy).unwrap();
            launch
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_timeline_adds_up_to_the_counters(launch in any_launch()) {
        let run = finish(launch, Plan::Exact);
        let (counters, rows) = (run.outcome().counters, timeline(&run).rows);
        for &state in WarpState::ALL {
            let traced: u64 = rows.iter().map(|row| row.cycles[state]).sum();
            prop_assert_eq!(traced as f64, counters.state(state), "{:?}", state);
        }
        let all: f64 = WarpState::ALL.iter().map(|&state| counters.state(state)).sum();
        prop_assert_eq!(all, counters.total(|scheduler| scheduler.warp_cycles));
    }

    #[test]
    fn in_every_cycle_issued_eligible_active_and_slots_ascend(launch in any_launch(), start in 0..1500u64) {
        let slots = u64::from(launch.card.slots_per_scheduler());
        let replay = trace(&finish(launch, Plan::Exact), start, start + 512);
        let (series, timeline) = (replay.series(), replay.timeline());
        prop_assert_eq!((series.bucket_cycles, timeline.cell_cycles), (1, 1));
        for (scheduler, cycles) in (0..).zip(&series.schedulers) {
            let rows = timeline.rows.iter().filter(|row| row.scheduler == scheduler);
            let rows: Vec<Vec<_>> = rows.map(|row| row.cells.iter().collect()).collect();
            for (cycle, now) in cycles.iter().enumerate() {
                prop_assert!(now.issued <= now.eligible.min(1) && now.eligible <= now.active && now.active <= slots);
                let count = |test: fn(WarpState) -> bool| rows.iter().filter(|row| row[cycle].is_some_and(test)).count() as u64;
                let traced = [count(|_| true), count(WarpState::is_eligible), count(|state| state == WarpState::Selected)];
                prop_assert_eq!(traced, [now.active, now.eligible, now.issued]);
            }
        }
    }

    #[test]
    fn slices_clones_and_shrinking_change_nothing(launch in any_launch(), slice in 1..500u64) {
        let whole = finish(launch.clone(), Plan::Default);
        let mut run = Run::new(launch, Plan::Default).unwrap();
        while run.advance(slice).unwrap() != Progress::Done {
            let copy = run.clone();
            run.advance(slice).unwrap();
            run = copy;
        }
        run.shrink();
        prop_assert_eq!(run.outcome(), whole.outcome());
        prop_assert_eq!(snapshot(&run, slice), snapshot(&whole, slice));
        prop_assert_eq!(run.timed_instructions() as f64, whole.outcome().counters.executed());
        // As text, since a NaN equals nothing.
        prop_assert_eq!(format!("{:?}", run.buffers()), format!("{:?}", whole.buffers()));
    }

    #[test]
    fn a_snapshot_agrees_with_the_timeline_and_names_true_producers(launch in any_launch(), share in 0.0..1.0) {
        let code = launch.program.instructions.clone();
        let run = finish(launch, Plan::Exact);
        let end = timeline(&run).window.end;
        let cycle = (share * end as f64) as u64;
        let start = cycle.saturating_sub(Timeline::MAX_CELLS - 1);
        let (snapshot, rows) = (snapshot(&run, cycle), trace(&run, start, cycle + 1).timeline().rows);
        prop_assert_eq!(warps(&snapshot).len(), rows.iter().filter_map(|row| row.cells.iter().last()?).count());
        for warp in warps(&snapshot) {
            let row = rows.iter().find(|row| row.slot == warp.name.slot).unwrap();
            prop_assert_eq!(row.cells.iter().last().flatten(), Some(warp.state));
            let next = &code[warp.instruction as usize];
            let names = |registers: &mut dyn Iterator<Item = _>, name: &String| {
                registers.map(|register: warpscope_isa::Register| register.to_string()).any(|other| other == *name)
            };
            match &warp.cause {
                Cause::Scoreboard { producer, register } => {
                    let source = &code[producer.issue.instruction as usize];
                    let set = if producer.reads_sources { source.control.read_scoreboard } else { source.control.write_scoreboard };
                    prop_assert!(next.control.wait_mask >> set.unwrap() & 1 == 1 && producer.until > cycle);
                    prop_assert!(producer.issue.cycle < start || row.issues.contains(&producer.issue));
                    prop_assert!(register.iter().all(|name| names(&mut next.reads().chain(next.writes()), name)));
                }
                Cause::StallCount { last, needs, .. } => {
                    prop_assert!(last.cycle < start || row.issues.last() == Some(last));
                    for need in needs.iter() {
                        prop_assert!(names(&mut code[need.producer.instruction as usize].writes(), &need.register));
                        prop_assert!(names(&mut next.reads(), &need.register));
                    }
                }
                Cause::PassedOver { winner, .. } => {
                    let row = rows.iter().find(|other| other.slot == winner.slot && other.scheduler == row.scheduler);
                    prop_assert_eq!(row.unwrap().issues.last().unwrap().cycle, cycle);
                }
                Cause::Issues { paired, .. } => {
                    prop_assert_eq!(row.issues.iter().filter(|issue| issue.cycle == cycle).count(), 1 + usize::from(*paired));
                }
                Cause::Barrier { missing, until } => prop_assert_eq!(missing.is_empty(), until.is_some()),
                _ => {}
            }
        }
    }
}

#[test]
fn a_replay_from_a_checkpoint_is_the_replay_from_the_start() {
    let body = "LDG.E R10, [R2] ; w2\nFADD R8, R10, R9 ; a2 s4\nSTG.E [R2], R8\nBAR.SYNC 0x0\n";
    let run = finish(launch("textbook", &looped(body, 40), 200, 256), Plan::Exact);
    let (whole, end) = (timeline(&run), run.outcome().overview.window.end);
    let cuts = [0, end / 3, end / 2, end - 1000, end];
    let parts: Vec<_> = cuts.windows(2).flat_map(|cut| trace(&run, cut[0], cut[1]).timeline().rows).collect();
    for row in whole.rows {
        for (state, cycles) in row.cycles {
            let of_parts: u64 = parts.iter().filter(|part| part.slot == row.slot).map(|part| part.cycles[state]).sum();
            assert_eq!(of_parts, cycles, "{state:?}");
        }
    }
    let mut late = run.trace(warpscope_model::Window { sm: 0, start: end - 10, end });
    assert_eq!(late.advance(200_000), Ok(Progress::Done), "of 460,000 instructions, most are before a checkpoint");
    assert_eq!(run.blocks()[0].stays.iter().map(|stay| stay.blocks).sum::<u64>(), 200);
}

//! Cases that can be checked by hand, on the card with one scheduler and round latencies.

use warpscope_gpu::Figure;
use warpscope_model::{Cause, Gate, Level, Preference, WarpState};
use warpscope_sim::{Plan, Run};

use crate::{finish, launch, snapshot, timeline, warps};

const LOAD: &str = "
    MOV R2, c[0x0][0x160]
    MOV R3, c[0x0][0x164] ; s4
    LDG.E R4, [R2] ; w0
    FADD R5, R4, R4 ; a0
    EXIT";

fn run(code: &str, warps: u32) -> Run {
    finish(launch("textbook", code, 1, 32 * warps), Plan::Exact)
}

fn issue_cycles(run: &Run) -> Vec<Vec<u64>> {
    timeline(run).rows.iter().map(|row| row.issues.iter().map(|issue| issue.cycle).collect()).collect()
}

fn chain(adds: usize) -> String {
    "FADD R0, R0, R0 ; s4\n".repeat(adds) + "EXIT"
}

#[test]
fn four_warps_hide_a_latency_of_four() {
    assert_eq!(issue_cycles(&run(&chain(2), 1)), [[0, 4, 8]]);
    assert_eq!(issue_cycles(&run(&chain(2), 4)), [[0, 4, 8], [1, 5, 9], [2, 6, 10], [3, 7, 11]]);
    let cycles = |warps| run(&chain(100), warps).outcome().counters.elapsed_cycles;
    assert_eq!([cycles(1), cycles(4), cycles(8)], [401.0, 404.0, 808.0]);
}

#[test]
fn a_stall_count_names_the_add_whose_result_it_covers() {
    let snapshot = snapshot(&run(&chain(3), 1), 6);
    let warp = warps(&snapshot)[0];
    let Cause::StallCount { needs: Some(need), until: 8, .. } = &warp.cause else { panic!("{warp:?}") };
    assert_eq!((need.register.as_str(), need.producer.instruction, need.producer.cycle), ("R0", 1, 4));
    assert_eq!((warp.instruction, warp.figure), (2, Some(Figure::math_latency)));
}

#[test]
fn a_load_from_dram_takes_400_cycles_and_is_named_by_its_consumer() {
    let run = run(LOAD, 1);
    assert_eq!(issue_cycles(&run), [[0, 1, 5, 405, 406]]);
    let snapshot = snapshot(&run, 200);
    let warp = warps(&snapshot)[0];
    let Cause::Scoreboard { producer, register } = &warp.cause else { panic!("{warp:?}") };
    assert_eq!((producer.issue.instruction, producer.issue.cycle, producer.until), (2, 5, 405));
    assert_eq!((register.as_deref(), producer.level), (Some("R4"), Some(Level::Dram)));
    assert_eq!((warp.state, warp.figure), (WarpState::LongScoreboard, Some(Figure::dram_latency)));
    assert_eq!(snapshot.in_flight, [*producer]);
    assert_eq!(run.outcome().counters.instructions[2].caused_stalls, 399.0);
}

#[test]
fn a_second_warp_waits_for_the_sectors_that_the_first_asked_for() {
    let levels: Vec<_> = snapshot(&run(LOAD, 2), 200).in_flight.iter().map(|load| load.level).collect();
    assert_eq!(levels, [Some(Level::Dram), Some(Level::UnderWay)]);
}

#[test]
fn a_second_load_hits_in_l1() {
    let again = LOAD.replace("EXIT", "LDG.E R6, [R2+0x4] ; w0\nFADD R5, R6, R6 ; a0\nEXIT");
    assert_eq!(issue_cycles(&run(&again, 1))[0][4..6], [406, 436]);
}

#[test]
fn a_warp_that_is_passed_over_names_the_winner() {
    let run = run(&("MOV R0, RZ\n".repeat(3) + "EXIT"), 2);
    for (cycle, expected) in [(0, Preference::Older), (1, Preference::Greedy)] {
        let snapshot = snapshot(&run, cycle);
        let [first, second] = warps(&snapshot)[..] else { panic!() };
        assert_eq!(first.cause, Cause::Issues { eligible: 2, paired: false });
        assert_eq!(second.cause, Cause::PassedOver { winner: first.name, because: expected });
    }
}

#[test]
fn a_barrier_names_who_is_missing() {
    let code = "
        S2R R0, SR_TID.X ; w0
        ISETP.LT.AND P0, PT, R0, 0x20, PT ; a0 s4
        @P0 BRA 0x70
        MOV R2, c[0x0][0x160]
        MOV R3, c[0x0][0x164] ; s4
        LDG.E R4, [R2] ; w0
        FADD R5, R4, R4 ; a0
        BAR.SYNC 0x0
        EXIT";
    let snapshot = snapshot(&run(code, 2), 200);
    let [early, late] = warps(&snapshot)[..] else { panic!() };
    assert_eq!(early.cause, Cause::Barrier { missing: vec![late.name], until: None });
}

#[test]
fn a_pipe_of_16_lanes_takes_a_warp_in_two_cycles() {
    let mut launch = launch("textbook", "FADD R0, R2, R4\nFADD R6, R2, R4\nEXIT", 1, 32);
    launch.card.set("fp32_rate", "16").unwrap();
    let run = finish(launch, Plan::Exact);
    assert_eq!(issue_cycles(&run), [[0, 2, 3]]);
    let snapshot = snapshot(&run, 1);
    assert_eq!(warps(&snapshot)[0].cause, Cause::Gate { gate: Gate::Fma, until: 2 });
}

#[test]
fn a_stride_shows_in_sectors_and_in_banks() {
    let code = "
        S2R R0, SR_TID.X ; w0
        MOV R1, 0x8 ; a0
        IMAD.WIDE R2, R0, R1, c[0x0][0x160] ; s4
        STG.E [R2], R0
        SHF.L.U32 R4, R0, 0x4, RZ ; s4
        STS [R4], R0
        EXIT";
    let run = run(code, 1);
    let [global, shared] = [3, 5].map(|instruction| run.access(instruction).unwrap());
    assert_eq!((global.transactions, global.ideal_transactions), (8, 4));
    assert_eq!((global.lanes[3].address, global.lanes[3].element.clone()), (24, Some(("x".into(), 6))));
    assert_eq!((shared.transactions, shared.ideal_transactions), (4, 1));
    assert_eq!(run.access(0), None);
    let stored = run.contents("x", 5, 2).unwrap();
    assert_eq!(stored, [0.0, f32::from_bits(3).into()]);
}

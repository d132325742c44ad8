//! Every built-in lesson does what its text says.

use warpscope::lessons::{CheckKind, Finding, Grade, LESSONS, Lesson, TEMPLATE};
use warpscope::{Bound, Dim3, Grid, Origin, Pipe, Scenario, Simulation, WarpState, Worker};

use crate::{RECORDINGS, near, report, value};

/// Keeps an exact run in the browser under two seconds.
const MOST_INSTRUCTIONS: f64 = 5e6;

/// The source with `return;` at the start of its kernel.
fn emptied(scenario: &Scenario) -> Scenario {
    let kernel = scenario.source.find("__global__").unwrap();
    let mut source = scenario.source.clone();
    source.insert_str(kernel + 1 + source[kernel..].find('{').unwrap(), "return;");
    Scenario { source, ..scenario.clone() }
}

/// Half the blocks, or where there is one, half its threads.
fn halved(scenario: &Scenario) -> Scenario {
    let setup = Simulation::start(scenario).unwrap().setup().clone();
    let half = |size: Dim3| Dim3 { x: size.x / 2, ..size };
    match setup.grid.x {
        1 => Scenario { block: Some(half(setup.block)), ..scenario.clone() },
        _ => Scenario { grid: Some(Grid::Blocks(half(setup.grid))), ..scenario.clone() },
    }
}

fn check(lesson: &Lesson) {
    let (title, solution) = (&lesson.title, &lesson.solution.as_ref().unwrap().scenario);
    let Ok(Finding::Figures(_)) = Worker::run(lesson.measure()).map_err(|failure| panic!("{title}: {failure}")) else {
        panic!()
    };
    for scenario in [&lesson.start, solution] {
        let report = report(scenario);
        assert!(
            value(&report, "instructions") <= MOST_INSTRUCTIONS && report.diagnostics.is_empty(),
            "{title}: {:?}",
            report.diagnostics
        );
        assert!(![report.setup.grid_origin, report.setup.block_origin].contains(&Origin::Guessed), "{title}");
    }
    let mut judge = Worker::new(lesson.rehearse().unwrap());
    judge.finish().unwrap_or_else(|failure| panic!("{title}: {failure}"));
    assert_eq!(lesson.flaws(judge.grades()), [], "{title}");
    let [start, solved] = judge.grades() else { panic!() };
    assert!(start.first_failure().unwrap().kind == CheckKind::Goal && solved.score == solved.points, "{title}");

    let empty = judge.grade(emptied(solution)).unwrap();
    assert!(
        empty.score == 0.0 && matches!(empty.first_failure().unwrap().kind, CheckKind::Rules | CheckKind::Output),
        "{title}"
    );
    // A kernel that strides over its data still does all the work in a smaller launch, and so may pass.
    let smaller: Grade = judge.grade(halved(solution)).unwrap();
    let written = |scenario: &Scenario| value(&report(scenario), "smsp__sass_data_bytes_mem_global_op_st.sum");
    assert!(smaller.score == 0.0 || written(&halved(solution)) == written(solution), "{title}");
}

#[test]
fn each_start_fails_each_solution_passes_and_less_work_does_not() {
    let lessons = LESSONS.iter().map(|listed| Lesson::built_in(listed.id)).chain([Lesson::parse(TEMPLATE)]);
    let lessons: Vec<_> = lessons.map(Result::unwrap).collect();
    let failed: Vec<_> = lessons.iter().filter(|lesson| std::panic::catch_unwind(|| check(lesson)).is_err()).collect();
    assert_eq!(failed.iter().map(|lesson| &lesson.title).collect::<Vec<_>>(), [""; 0]);
}

/// A lesson's figures are filled in, but the words around them are fixed. These are the bounds that keep them true.
#[test]
fn the_figures_bear_out_the_words_around_them() {
    let claims = include_str!("claims.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let claims: Vec<[&str; 4]> =
        claims.map(|line| line.split('|').map(str::trim).collect::<Vec<_>>().try_into().unwrap()).collect();
    let mut faults = Vec::new();
    for claims in claims.chunk_by(|a, b| a[0] == b[0]) {
        let Lesson { start, tries, .. } = Lesson::built_in(claims[0][0]).unwrap();
        let formulas = claims.iter().map(|claim| warpscope::lessons::Formula::parse(claim[1]).unwrap()).collect();
        let Finding::Figures(figures) =
            Worker::run(warpscope::lessons::Job::Measure { start, tries, formulas }).unwrap()
        else {
            panic!()
        };
        for ([id, formula, least, most], (_, words)) in claims.iter().zip(figures.0) {
            let number = |text: &str| text.replace([',', '%'], "").parse::<f64>().unwrap();
            if !(number(least)..=number(most)).contains(&number(&words)) {
                faults.push(format!("{id}: {formula} is {words}, not from {least} to {most}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_real_report_is_the_recorded_one() {
    let recordings = std::fs::read_to_string(format!("{RECORDINGS}/measured.jsonl")).unwrap();
    let case = recordings.lines().find(|line| line.contains("\"gemv_row/2048-8blocks\"")).unwrap();
    let measured = |name: &str| {
        let (_, rest) = case.split_once(&format!("\"{name}\": ")).unwrap();
        rest.split([',', '}']).next().unwrap().parse::<f64>().unwrap()
    };
    let rows = [
        format!("| Duration | {:.0} µs |", measured("gpu__time_duration.sum") / 1e3),
        format!("| Compute (SM) Throughput | {:.2}% |", measured("sm__throughput.avg.pct_of_peak_sustained_elapsed")),
        format!("| L1/TEX Cache Throughput | {:.1}% |", measured("l1tex__throughput.avg.pct_of_peak_sustained_active")),
        format!("| Eligible Warps Per Scheduler | {:.2} |", measured("smsp__warps_eligible.avg.per_cycle_active")),
        format!("Instruction | {:.1} |", measured("smsp__average_warp_latency_per_inst_issued.ratio")),
    ];
    let text = warpscope::lessons::built_in("real-report").unwrap();
    assert!(rows.iter().all(|row| text.contains(row)), "{rows:?}");
    near(
        &report(&Lesson::built_in("real-report").unwrap().start),
        "duration",
        measured("gpu__time_duration.sum"),
        10.0,
    );
}

#[test]
fn the_verdict_and_the_first_advice_agree_with_the_lesson() {
    let cases = [
        ("loads-in-flight", Bound::Latency(WarpState::LongScoreboard), "warp_stall"),
        ("occupancy-limits", Bound::Latency(WarpState::LongScoreboard), "theoretical_occupancy"),
        ("enough-occupancy", Bound::Pipe(Pipe::Fp64), "double_precision"),
        ("none-eligible", Bound::Dram, "uncoalesced_global"),
        ("one-scheduler", Bound::EmptySchedulers, "empty_schedulers"),
        ("bank-conflicts", Bound::L1, "bank_conflicts"),
        ("divergence", Bound::Pipe(Pipe::Fma), "thread_divergence"),
        ("barriers", Bound::Latency(WarpState::Barrier), "warp_stall"),
        ("tail", Bound::Tail, "tail_effect"),
        ("real-report", Bound::TooFewBlocks, "small_grid"),
    ];
    for (id, bound, rule) in cases {
        let report = report(&Lesson::built_in(id).unwrap().start);
        assert_eq!((report.verdict.bound, report.advice[0].rule.as_str()), (bound, rule), "{id}");
    }
}

//! The whole programs in tests/programs, against what they left in their buffers on a real H200 or, for the third and
//! fourth rounds, when built by g++.

use std::fs;

use warpscope_compiler::Options;
use warpscope_sim::Run;

use crate::support::{assert_none, card, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs");
/// Of a buffer's norm. Sums of floats may be taken in another order, and a half may round the other way.
const TOLERANCE: f64 = 2e-5;

fn compare(run: &Run, source: &str, recorded: &str) -> Result<(), String> {
    let mut words = recorded.split(' ');
    let (name, numbers) = (words.next().unwrap(), words.map(|word| word.parse().unwrap()).collect::<Vec<f64>>());
    let declared =
        source.lines().find(|line| line.starts_with("// fill") && line.contains(&format!(" {name}:"))).unwrap();
    let tolerance = match declared.split(' ').nth(2).unwrap() {
        "float" => TOLERANCE,
        "__half" => 50.0 * TOLERANCE,
        "double" => TOLERANCE * TOLERANCE,
        _ => 0.0,
    };
    let (sum, norm, checksum, values) = (numbers[0], numbers[1], numbers[2], &numbers[3..]);
    let contents = run.contents(name, 0, values.len() as u32).map_err(|error| error.message)?;
    let is_near = |got: f64, wanted: f64| got == wanted || (got - wanted).abs() <= tolerance * wanted.abs().max(1.0);
    let wrong: Vec<_> =
        contents.iter().zip(values).enumerate().filter(|(_, (got, wanted))| !is_near(**got, **wanted)).collect();
    if !wrong.is_empty() {
        return Err(format!("`{name}` differs, as (index, (ours, recorded)), at {wrong:?}"));
    }
    let (_, got) = run.buffers().unwrap().into_iter().find(|(each, _)| each == name).unwrap();
    let most = tolerance.max(1e-12) * norm;
    if (got.norm - norm).abs() <= most
        && (got.checksum - checksum).abs() <= most
        && (got.sum - sum).abs() <= 30.0 * most
    {
        Ok(())
    } else {
        Err(format!("`{name}` has {got:?}, but had sum {sum}, norm {norm} and checksum {checksum}"))
    }
}

fn check(group: &str) {
    let recorded = fs::read_to_string(format!("{FOLDER}/recorded.txt")).unwrap();
    let mut faults = Vec::new();
    for entry in fs::read_dir(format!("{FOLDER}/{group}")).unwrap() {
        let path = entry.unwrap().path();
        let (source, name) = (fs::read_to_string(&path).unwrap(), path.file_stem().unwrap().display());
        let buffers: Vec<_> =
            recorded.lines().filter_map(|line| line.strip_prefix(&format!("{group}/{name} "))).collect();
        assert!(!buffers.is_empty(), "{name} has not been recorded");
        let builds = [("h100", false), ("h100", true), ("gtx1080", false)].into_iter().try_for_each(|(gpu, debug)| {
            let run =
                run(&source, &Options { debug, ..Options::new(&card(gpu)) }).map_err(|error| format!("{error:?}"));
            let compared = run.and_then(|run| buffers.iter().try_for_each(|buffer| compare(&run, &source, buffer)));
            compared.map_err(|fault| format!("{name} on the {gpu}{}: {fault}", if debug { " with -G" } else { "" }))
        });
        faults.extend(builds.err());
    }
    assert_none(faults);
}

#[test]
fn each_feature_of_the_language() {
    check("language");
}

#[test]
fn first_round() {
    check("first");
}

#[test]
fn second_round() {
    check("second");
}

#[test]
fn third_round() {
    check("third");
}

#[test]
fn fourth_round() {
    check("fourth");
}

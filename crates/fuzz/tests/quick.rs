use warpscope_fuzz::{Fuzzer, TARGETS, extremes};

/// What wasm has.
const STACK_BYTES: usize = 1 << 20;

#[test]
fn damaged_input_gets_an_answer() {
    for (name, _) in TARGETS {
        let fuzzer = Fuzzer::new(name).unwrap();
        let accepted = (0..300).filter(|&seed| fuzzer.run(seed)).count();
        assert!((10..290).contains(&accepted), "{accepted} of 300 inputs for {name} were accepted");
    }
}

#[test]
fn each_limit_allows_real_code_and_refuses_more() {
    let faults = || extremes().iter().filter_map(|extreme| extreme.check().err()).collect::<Vec<_>>();
    let faults = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(faults).unwrap().join().unwrap();
    assert!(faults.is_empty(), "{faults:#?}");
}

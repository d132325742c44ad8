//! `fuzz TARGET SECONDS [FIRST_SEED]` runs a target, `fuzz show TARGET SEED` prints an input, and `fuzz limits` times
//! the compiler at its limits.

use std::panic::catch_unwind;
use std::process::ExitCode;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::{Duration, Instant};

use warpscope_fuzz::{Fuzzer, TARGETS, extremes};

/// An input that takes this long counts as a hang.
const HANG: Duration = Duration::from_secs(30);

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let succeeded = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["limits"] => Some(limits()),
        ["show", target, seed] => show(target, seed),
        [target, seconds] => fuzz(target, seconds, "0"),
        [target, seconds, first] => fuzz(target, seconds, first),
        _ => None,
    };
    succeeded.map_or_else(usage, |succeeded| ExitCode::from(u8::from(!succeeded)))
}

fn usage() -> ExitCode {
    let targets = TARGETS.map(|(name, _)| name).join(", ");
    eprintln!("usage: fuzz TARGET SECONDS [FIRST_SEED] | fuzz show TARGET SEED | fuzz limits\ntargets: {targets}");
    ExitCode::from(2)
}

fn limits() -> bool {
    let faults = extremes().into_iter().filter(|extreme| {
        let (start, checked) = (Instant::now(), extreme.check());
        println!(
            "{:>6} ms  {} {}",
            start.elapsed().as_millis(),
            extreme.name,
            checked.clone().err().unwrap_or_default()
        );
        checked.is_err()
    });
    faults.count() == 0
}

fn show(target: &str, seed: &str) -> Option<bool> {
    print!("{}", Fuzzer::new(target)?.input(seed.parse().ok()?));
    Some(true)
}

fn fuzz(target: &str, seconds: &str, first: &str) -> Option<bool> {
    let (fuzzer, first) = (Fuzzer::new(target)?, first.parse::<u64>().ok()?);
    let (end, (sender, results)) = (Instant::now() + Duration::from_secs(seconds.parse().ok()?), channel());
    // On a thread of its own, so that a hang can be named.
    thread::spawn(move || {
        (first..).take_while(|_| Instant::now() < end).try_for_each(|seed| {
            let (start, accepted) = (Instant::now(), catch_unwind(|| fuzzer.run(seed)).ok());
            sender.send((accepted, start.elapsed()))
        })
    });
    let (mut accepted, mut faults, mut slowest) = (0, 0, (Duration::ZERO, 0));
    for seed in first.. {
        match results.recv_timeout(HANG) {
            Ok((Some(was_accepted), took)) => {
                (accepted, slowest) = (accepted + u64::from(was_accepted), slowest.max((took, seed)))
            }
            Ok((None, _)) => {
                println!("seed {seed} panics");
                faults += 1;
            }
            Err(RecvTimeoutError::Timeout) => {
                println!("seed {seed} hangs");
                return Some(false);
            }
            Err(RecvTimeoutError::Disconnected) => {
                let (inputs, (took, slowest)) = (seed - first, slowest);
                println!(
                    "{target}: {inputs} inputs, {accepted} accepted, {faults} faults; seed {slowest} was the slowest, at {took:.1?}"
                );
                break;
            }
        }
    }
    Some(faults == 0)
}

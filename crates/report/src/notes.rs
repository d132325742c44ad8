//! How far a report can be trusted.

use warpscope_gpu::{CycleError, Validation};
use warpscope_model::{Coverage, Gpu, Input, InputKind, Note, Origin, Setup, Topic};

use crate::words::{amount, count, list};

const INFERRED_CONTROL: &str = "This listing has no encodings, so Warpscope set its stall counts and scoreboards. \
    `cuobjdump -sass` prints the real ones.";

pub fn notes(setup: &Setup, coverage: &Coverage) -> Vec<Note> {
    let texts = [
        (Topic::Validation, Some(card(&setup.gpu))),
        (Topic::Sampling, sampling(coverage)),
        (Topic::Guesses, setup.inferred_control.then(|| INFERRED_CONTROL.to_owned())),
        (Topic::Guesses, from_source(setup)),
        (Topic::Guesses, guesses(setup)),
        (Topic::Guesses, unchecked(setup)),
    ];
    texts.into_iter().filter_map(|(topic, text)| Some(Note { topic, text: text? })).collect()
}

/// Completes "This card is ...".
pub fn validation(validation: Validation) -> String {
    match validation {
        Validation::Recorded(CycleError { percent, launches }) => {
            format!("validated on recordings, with cycles off by {percent}% on average in {launches} unseen launches")
        }
        Validation::Published(CycleError { percent, launches }) => {
            format!("checked against {launches} published reports, with cycles off by {percent:.0}% on average")
        }
        Validation::Estimated => "estimated from its specifications and related cards".into(),
        Validation::Imaginary => "imaginary, with round figures for working by hand".into(),
    }
}

fn card(gpu: &Gpu) -> String {
    let plain = format!("This is a simulation. The model of the {} is {}.", gpu.name, validation(gpu.validation));
    if gpu.changes.is_empty() {
        return plain;
    }
    format!("{plain} With {} it is hypothetical.", list(gpu.changes.iter().map(|change| format!("`{change}`"))))
}

fn sampling(coverage: &Coverage) -> Option<String> {
    let communicate = " Blocks read what other blocks write, so only the exact run is sure to take the right paths.";
    (!coverage.is_whole()).then(|| {
        format!(
            "{} of {} blocks were timed, on {}, and the totals scaled up. Outputs, `printf` text and the absence of \
             faults are complete only in the exact run.{}",
            count(coverage.timed_blocks as f64),
            count(coverage.blocks as f64),
            amount(coverage.timed_sms.into(), "SM"),
            if coverage.blocks_communicate { communicate } else { "" }
        )
    })
}

fn from_source(setup: &Setup) -> Option<String> {
    let found = parts(setup, Origin::Source);
    (!found.is_empty()).then(|| format!("Host code is not run. Read from the source: {}.", list(found)))
}

fn guesses(setup: &Setup) -> Option<String> {
    let found = parts(setup, Origin::Guessed);
    (!found.is_empty()).then(|| format!("Guessed: {}.", list(found)))
}

fn unchecked(setup: &Setup) -> Option<String> {
    let endless = setup.inputs.iter().filter(|input| input.kind == InputKind::Pointer && input.length.is_none());
    let names = list(endless.map(|input| format!("`{}`", input.name)));
    (!names.is_empty()).then(|| format!("No length is known for {names}, so accesses past the end go unnoticed."))
}

/// The parts of the launch that came from `origin`.
pub fn parts(setup: &Setup, origin: Origin) -> Vec<String> {
    let shared = setup.shared_origin == origin && setup.dynamic_shared_bytes > 0;
    let launch = [
        (setup.grid_origin == origin).then(|| format!("the grid {}", setup.grid)),
        (setup.block_origin == origin).then(|| format!("the block {}", setup.block)),
        shared.then(|| format!("{} bytes of dynamic shared memory", setup.dynamic_shared_bytes)),
    ];
    let input = |input: &Input| {
        let index = if input.kind == InputKind::Scalar { "" } else { "[i]" };
        let value = input.value.as_ref().filter(|_| input.value_origin == origin);
        let length = input.length.filter(|_| input.kind == InputKind::Pointer && input.length_origin == origin);
        [
            length.map(|length| format!("{} of `{}`", amount(length as f64, "element"), input.name)),
            value.map(|value| format!("`{}{index} = {value}`", input.name)),
        ]
    };
    launch.into_iter().chain(setup.inputs.iter().flat_map(input)).flatten().collect()
}

//! From the scenario's text, be that CUDA C or a listing, to a program.

use std::sync::Arc;

use warpscope_gpu::Card;
use warpscope_isa::{Program, is_listing, read_listing};
use warpscope_model::{Diagnostic, Failure, Scenario};

pub struct Loaded {
    pub program: Arc<Program>,
    pub from_listing: bool,
    pub kernels: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub fn load(scenario: &Scenario, card: &Card) -> Result<Loaded, Failure> {
    if is_listing(&scenario.source) {
        listing(scenario, card)
    } else {
        Err(Diagnostic::error("this is not a SASS listing").into())
    }
}

fn listing(scenario: &Scenario, card: &Card) -> Result<Loaded, Failure> {
    let functions = read_listing(&scenario.source, card)?;
    let kernels: Vec<_> = functions.iter().map(|function| function.name.clone()).collect();
    let wanted = scenario.kernel.as_deref();
    let chosen = functions.into_iter().find(|function| wanted.is_none_or(|name| name == function.name));
    let missing = || {
        Diagnostic::error(format!("the listing has no kernel `{}`", wanted.unwrap_or_default()))
            .with_help(format!("It has {}.", kernels.join(", ")))
    };
    match chosen.ok_or_else(missing).and_then(|function| function.program) {
        Ok(program) => Ok(Loaded { program: Arc::new(program), from_listing: true, kernels, warnings: Vec::new() }),
        Err(error) => Err(Failure { kernels, ..error.into() }),
    }
}

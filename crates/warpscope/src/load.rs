//! From the scenario's text, be that CUDA C or a listing, to a program.

use std::sync::Arc;

use warpscope_compiler::{Compilation, Host, Options, compile};
use warpscope_gpu::Card;
use warpscope_isa::{Program, is_listing, read_listing};
use warpscope_model::{Diagnostic, Failure, Scenario};

use crate::recent::Recent;

#[derive(Clone)]
pub struct Loaded {
    pub program: Arc<Program>,
    pub host: Host,
    pub from_listing: bool,
    pub kernels: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

thread_local! {
    /// Enough for a sweep over a few cards or macros.
    static LOADED: Recent<Scenario, Loaded> = const { Recent::new(4) };
}

/// `card` is the scenario's.
pub fn load(scenario: &Scenario, card: &Card) -> Result<Loaded, Failure> {
    let Scenario { source: text, gpu, figures, kernel, defines, debug, fast_math, .. } = scenario.clone();
    // The loaders see nothing but the key, so nothing else can matter.
    let key = Scenario { source: text, gpu, figures, kernel, defines, debug, fast_math, ..Scenario::default() };
    let load = if cfg!(feature = "listings") && is_listing(&key.source) { listing } else { source };
    LOADED.with(|recent| recent.get_or(key.clone(), || load(&key, card)))
}

/// False for a listing, in a build without the feature `listings`.
pub fn can_load(scenario: &Scenario) -> bool {
    cfg!(feature = "listings") || !is_listing(&scenario.source)
}

fn source(scenario: &Scenario, card: &Card) -> Result<Loaded, Failure> {
    let Scenario { defines, debug, fast_math, .. } = scenario;
    let options = Options { card, kernel: scenario.kernel.as_deref(), defines, debug: *debug, fast_math: *fast_math };
    let Compilation { kernels, program, diagnostics, host } = compile(&scenario.source, &options);
    match program {
        Some(program) => {
            Ok(Loaded { program: Arc::new(program), host, from_listing: false, kernels, warnings: diagnostics })
        }
        None => Err(Failure { diagnostics, kernels, setup: None }),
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
    let host = Host { reads_block_index: true, ..Host::default() };
    match chosen.ok_or_else(missing).and_then(|function| Ok((function.warnings(), function.program?))) {
        Ok((warnings, program)) => {
            Ok(Loaded { program: Arc::new(program), host, from_listing: true, kernels, warnings })
        }
        Err(error) => Err(Failure { kernels, ..error.into() }),
    }
}

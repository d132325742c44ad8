//! Fills a scenario's gaps, to give the simulator its launch and the user an account of it.

use warpscope_gpu::Card;
use warpscope_model::{Assignment, Diagnostic, Gpu, Grid, InputKind, Origin, Scenario, Setup};
use warpscope_report::words::list;
use warpscope_sim::Launch;

use crate::arguments::Arguments;
use crate::guess;
use crate::load::Loaded;

/// The given value, or else the source's, or else the guess.
pub fn choose<T>(given: Option<T>, from_source: Option<T>, guess: T) -> (T, Origin) {
    let known = given.map(|value| (value, Origin::Given)).or(from_source.map(|value| (value, Origin::Source)));
    known.unwrap_or((guess, Origin::Guessed))
}

pub fn prepare(scenario: &Scenario, card: &Card, loaded: &Loaded) -> Result<(Launch, Setup), Diagnostic> {
    let program = &loaded.program;
    let (block, block_origin) = choose(scenario.block, None, guess::BLOCK);
    let (grid, grid_origin) = choose(scenario.grid, None, Grid::Threads(guess::THREADS));
    let (shared, shared_origin) = choose(scenario.shared, None, 0);
    let blocks = grid.blocks(block);
    let (arguments, inputs) = Arguments::new(scenario, loaded)?.bind(blocks.count().saturating_mul(block.count()))?;
    let dynamic_shared_bytes =
        if loaded.from_listing { shared.saturating_sub(program.static_shared_bytes) } else { shared };
    let launch = Launch {
        program: program.clone(),
        card: card.clone(),
        grid: blocks,
        block,
        shared_bytes: program.static_shared_bytes.saturating_add(dynamic_shared_bytes),
        registers: scenario.registers.unwrap_or(program.registers),
        arguments,
    };
    let setup = Setup {
        kernel: program.name.clone(),
        from_listing: loaded.from_listing,
        debug: program.debug,
        gpu: Gpu {
            id: card.id.to_owned(),
            name: card.name.to_owned(),
            capability: card.capability,
            validation: card.validation,
            changes: card.changes().map(|figure| format!("{}={}", figure.key(), card.text(figure))).collect(),
        },
        grid: blocks,
        grid_origin,
        grid_follows_block: matches!(grid, Grid::Threads(_)),
        block,
        block_origin,
        registers: launch.registers,
        static_shared_bytes: program.static_shared_bytes,
        dynamic_shared_bytes,
        shared_origin,
        local_bytes: program.local_bytes,
        occupancy: launch.occupancy(),
        inputs,
    };
    Ok((launch, setup))
}

/// The scenario's arguments and pinned buffers that the kernel has no use for. Editing a kernel leaves such behind.
pub fn unused_settings(scenario: &Scenario, setup: &Setup) -> Vec<Diagnostic> {
    let check = |name: &str, only: Option<InputKind>| {
        let names =
            setup.inputs.iter().filter(|input| only.is_none_or(|kind| input.kind == kind)).map(|input| &input.name);
        let noun = if only.is_some() { "pointer parameter" } else { "parameter" };
        let known = list(names.clone().map(|name| format!("`{name}`")));
        let warning = Diagnostic::warning(format!("`{}` has no {noun} `{name}`", setup.kernel))
            .with_help(format!("It has {}.", if known.is_empty() { "none" } else { &known }));
        names.clone().all(|other| other != name).then_some(warning)
    };
    let arguments = scenario.arguments.iter().map(|text| check(Assignment::name_in(text), None));
    let pins = scenario.pinned.iter().chain(&scenario.unpinned).map(|name| check(name, Some(InputKind::Pointer)));
    arguments.chain(pins).flatten().collect()
}

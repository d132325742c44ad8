//! Fills a scenario's gaps, to give the simulator its launch and the user an account of it.

use warpscope_compiler::Host;
use warpscope_gpu::Card;
use warpscope_model::{Assignment, Diagnostic, Dim3, Failure, Gpu, Grid, InputKind, Origin, Scenario, Setup, Severity};
use warpscope_report::words::list;
use warpscope_sim::Launch;

use crate::arguments::Arguments;
use crate::guess;
use crate::load::Loaded;
use crate::targets::targets;

/// The given value, or else the source's, or else the guess.
pub fn choose<T>(given: Option<T>, from_source: Option<T>, guess: T) -> (T, Origin) {
    let known = given.map(|value| (value, Origin::Given)).or(from_source.map(|value| (value, Origin::Source)));
    known.unwrap_or((guess, Origin::Guessed))
}

/// `guessed_block` is the block where neither the scenario nor the source has one.
pub fn prepare(
    scenario: &Scenario,
    card: &Card,
    loaded: &Loaded,
    guessed_block: Dim3,
) -> Result<(Launch, Setup), Diagnostic> {
    let (program, host) = (&loaded.program, &loaded.host);
    let targets = targets(scenario, loaded)?;
    let arguments = Arguments::new(scenario, &targets);
    let (block, block_origin) = choose(scenario.block, host.block, guessed_block);
    let extents = [0, 1, 2].map(|axis| arguments.extent(axis, axis == 0 && !host.axes[1] && !host.axes[2]).map(side));
    let (grid, grid_origin) =
        choose(scenario.grid, host_grid(host, &arguments), Grid::Threads(guess::threads(host, block, extents)));
    let (shared, shared_origin) =
        choose(scenario.shared, host_shared(host, block), guess::dynamic_shared_bytes(program, block));
    let blocks = grid.blocks(block);
    let (arguments, inputs) = arguments.bind(threads(blocks, block), block)?;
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
        inferred_control: program.inferred_control,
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

/// A grid that the host code computes follows the block size and the guards, as it would if the code were changed.
fn host_grid(host: &Host, arguments: &Arguments) -> Option<Grid> {
    let Some(block) = host.block.filter(|_| host.grid_is_computed) else { return host.grid.map(Grid::Blocks) };
    let threads = threads(host.grid?, block);
    let [x, y, z] = [0, 1, 2].map(|axis| side(arguments.rescale(axis, threads[axis])));
    Some(Grid::Threads(Dim3::new(x, y, z)))
}

/// Dynamic shared memory that is so much for each thread stays that when the block grows.
fn host_shared(host: &Host, block: Dim3) -> Option<u32> {
    let (bytes, threads) = (u64::from(host.shared?), host.block.map_or(0, Dim3::count));
    let for_each_thread = bytes.checked_div(threads).filter(|each| each * threads == bytes && *each <= 64);
    Some(side(for_each_thread.map_or(bytes, |each| each.saturating_mul(block.count()).max(bytes))))
}

fn threads(grid: Dim3, block: Dim3) -> [u64; 3] {
    [0, 1, 2].map(|axis| u64::from(grid.to_array()[axis]) * u64::from(block.to_array()[axis]))
}

fn side(size: u64) -> u32 {
    size.try_into().unwrap_or(u32::MAX)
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

/// Refuses such a setting, where it can only be a typing mistake and not a leftover.
pub fn check_names(typed: &Scenario, setup: &Setup) -> Result<(), Failure> {
    let first = unused_settings(typed, setup).into_iter().next();
    first.map_or(Ok(()), |unused| Err(Diagnostic { severity: Severity::Error, ..unused }.into()))
}

//! From the SSA form to a [`Program`].

mod allocate;
mod balance;
mod barriers;
mod coalesce;
mod convergence;
mod layout;
mod live;
mod machine;
mod predicate;
mod schedule;
mod select;
mod spill;
mod storage;
mod uniform;

use warpscope_gpu::{Card, MAX_BLOCK_THREADS, MAX_THREAD_REGISTERS, WARP_SIZE};
use warpscope_isa::{Hazards, Program, set_control, set_debug_control};
use warpscope_model::Diagnostic;

pub(crate) use storage::Storage;

use crate::ir::Module;
use crate::opt;
use machine::Machine;
use schedule::Scheduler;

/// A thread's registers come in multiples of this.
const REGISTER_UNIT: u32 = 8;
/// `__launch_bounds__` cannot press a kernel into fewer.
const FEWEST_REGISTERS: u32 = 24;

#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub card: &'a Card,
    pub debug: bool,
    pub fast_math: bool,
}

/// Optimizes a kernel and generates its code. Warnings come with it.
pub fn generate(module: Module, target: Target<'_>) -> Result<(Program, Vec<Diagnostic>), Diagnostic> {
    let mut warnings = Vec::new();
    let (mut function, storage) = opt::optimize(&module, target, &mut warnings)?;
    let mut build =
        |uniform| finish(select::select(&mut function, &module, &storage, target, uniform), &module, target);
    // Uniform registers are never spilled: where they run out, the kernel does without.
    let machine = build(target.card.capability.has_uniform_registers() && !target.debug).or_else(|| build(false));
    let machine =
        machine.ok_or_else(|| Diagnostic::error("this kernel needs more registers than a thread may have"))?;
    let local_bytes = machine.frame_bytes();
    if machine.frame > storage.local_bytes {
        let message = format!("{} bytes of registers are spilled to local memory", machine.frame - storage.local_bytes);
        let help = "Keep fewer values alive at once, or loosen `__launch_bounds__`.";
        warnings.push(Diagnostic::warning(message).at(function.span).with_help(help));
    }
    let mut instructions = layout::flatten(machine, target);
    let set_control = if target.debug { set_debug_control } else { set_control };
    set_control(&mut instructions, target.card);
    let program = Program {
        capability: target.card.capability,
        registers: Program::registers_for(&instructions, target.card.capability),
        instructions,
        shared: storage.shared,
        static_shared_bytes: storage.shared_bytes,
        local_bytes: Some(local_bytes),
        max_block_threads: module.max_block_threads,
        parameters: Some(module.parameters),
        variables: storage.variables,
        debug: target.debug,
        inferred_control: false,
        name: module.name,
    };
    Ok((program, warnings))
}

/// Takes selected instructions as far as real registers.
fn finish(mut machine: Machine, module: &Module, target: Target<'_>) -> Option<Machine> {
    let (hazards, capability) = (Hazards::new(target.card), target.card.capability);
    let most = register_limit(module, target.card) - Program::reserved_registers(capability);
    live::remove_dead(&mut machine);
    coalesce::coalesce(&mut machine);
    if !target.debug {
        // A preheader stays, as the place for a loop's `BSSY`.
        let headers = machine.headers();
        machine.skip_empty_blocks(|to| !headers[to]);
        predicate::convert_branches(&mut machine);
        predicate::defer_stores(&mut machine);
    }
    barriers::add(&mut machine, capability);
    if !target.debug {
        balance::balance(&mut machine, &hazards);
        let scheduler = Scheduler::new(&mut machine, &hazards);
        let wanted = scheduler.registers().min(most);
        // Pairs and quads leave gaps, so a schedule may need more registers than it has values.
        for (more, gaps) in [(0, 1), (0, 3), (0, 7), (REGISTER_UNIT, 7)] {
            let mut scheduled = scheduler.schedule(&machine, wanted - 1 - gaps);
            if allocate::allocate(&mut scheduled, (wanted + more).min(most), false, target.card) {
                return Some(scheduled);
            }
        }
        machine = scheduler.schedule(&machine, wanted - REGISTER_UNIT);
    }
    allocate::allocate(&mut machine, most, true, target.card).then_some(machine)
}

/// The most registers with which the blocks that `__launch_bounds__` asks for fit on an SM.
fn register_limit(module: &Module, card: &Card) -> u32 {
    let Some(threads) = module.max_block_threads else { return MAX_THREAD_REGISTERS };
    let warps = threads.clamp(1, MAX_BLOCK_THREADS).div_ceil(WARP_SIZE);
    let wanted = warps.saturating_mul(module.min_blocks.unwrap_or(1));
    // A bound that no count of registers could meet is ignored, as nvcc does.
    let resident = if wanted > card.warp_slots() { warps } else { wanted.max(warps) };
    let share = |registers: u32, warps: u32| registers / (warps.next_multiple_of(card.schedulers()) * WARP_SIZE);
    let fitting = share(card.registers(), resident).min(share(card.block_registers(), warps));
    (fitting / REGISTER_UNIT * REGISTER_UNIT).clamp(FEWEST_REGISTERS, MAX_THREAD_REGISTERS)
}

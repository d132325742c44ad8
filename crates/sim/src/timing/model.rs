//! What the card makes of each instruction, worked out once before a run.

use rustc_hash::FxHashMap;
use warpscope_gpu::{Capability, Card, Occupancy, WARP_SIZE};
use warpscope_isa::{Class, Control, File, Instruction, Modifier, Opcode, Operand, Special, Value};
use warpscope_model::{Gate, Pipe, WarpState};

use super::server::{TICKS, ticks};
use crate::Launch;
use crate::execute::Kernel;

pub const INSTRUCTION_LINE_BYTES: u32 = 128;
pub const CONSTANT_LINE_BYTES: u32 = 64;
/// Where an instruction sets no scoreboard, it sets this spare one, which none awaits.
pub const NO_SCOREBOARD: u8 = Control::SCOREBOARDS as u8;

/// Where an instruction goes once it has issued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Straight into the pipe behind its gate.
    Pipe,
    Xu,
    /// The one FP64 unit of an SM that has no more.
    SharedFp64,
    Lsu,
    Constant,
    Special,
    Barrier,
    Fence,
}

#[derive(Clone, Copy, Debug)]
pub struct Timed {
    pub gate: Gate,
    /// What a wait for that gate is called.
    pub throttle: WarpState,
    pub route: Route,
    /// Whether it touches only registers, so that the timing can go on without its effect.
    pub only_computes: bool,
    /// Whether it also issues alone, into a pipe, and sets no scoreboard. Most do.
    pub is_plain: bool,
    /// Whether it goes into a pair of FMA pipes.
    pub has_two_pipes: bool,
    pub pipe: Option<Pipe>,
    /// For how many ticks it takes its pipe or unit.
    pub ticks: u32,
    pub latency: u32,
    pub stall: u8,
    pub yields: bool,
    /// Whether the next instruction may issue in the same cycle.
    pub pairs: bool,
    pub wait_mask: u8,
    /// Whether anything but a stall count can hold it up, when it is reached in a straight line.
    pub may_wait: bool,
    pub write_scoreboard: u8,
    pub read_scoreboard: u8,
    /// What a wait for its result is called.
    pub scoreboard: WarpState,
    /// Whether it goes through the branch unit even when it does not jump.
    pub converges: bool,
    /// Whether it can issue while the warp's barrier is still closed.
    pub overtakes_barrier: bool,
    /// Cycles for which its second pass through a pipe, or a branch, keeps the dispatcher from all else.
    pub second_pass: u8,
    /// Reads from each register bank: without the reuse cache, and with what the instruction before left in it.
    pub bank_reads: [[u8; 4]; 2],
    pub line: u32,
    /// The line of the constant cache that it needs before it can issue, numbered in order of appearance.
    pub constant_line: Option<u16>,
    /// The address that it loads from constant memory, where every lane always loads the same.
    pub fixed_load: Option<u32>,
    /// Whether its constant is the program's own, which the launch does not bring near as it does the parameters.
    pub reads_variables: bool,
}

#[derive(Debug)]
pub struct Model {
    pub card: Card,
    pub occupancy: Occupancy,
    /// One for each instruction, and one for a warp that runs off the end.
    pub instructions: Vec<Timed>,
    pub constant_lines: usize,
    pub costs: Costs,
}

/// The figures of the card that the inner loop reads.
#[derive(Clone, Copy, Debug)]
pub struct Costs {
    pub issue_ticks: u64,
    pub issue_pool: u32,
    pub replays: bool,
    pub branch: u64,
    pub refetch: u64,
    pub converge: u64,
    pub first_fetch: u64,
    pub fetch: u64,
    pub prefetch_lines: usize,
    pub first_constant: u64,
    pub parameter: u64,
    pub jump_ticks: u64,
    pub fetch_ticks: u64,
}

impl Model {
    pub fn new(launch: &Launch, kernel: &Kernel) -> Self {
        let (card, code) = (&launch.card, &launch.program.instructions);
        let mut constant_lines = FxHashMap::default();
        let end = Instruction::new(Opcode::NOP, &[], Vec::new());
        let previous = [&end].into_iter().chain(code);
        let timed = |(at, (instruction, previous))| {
            Timed::new(instruction, previous, kernel.only_computes(at), card, &mut constant_lines)
        };
        Self {
            instructions: code.iter().chain([&end]).zip(previous).enumerate().map(timed).collect(),
            constant_lines: constant_lines.len(),
            occupancy: launch.occupancy(),
            costs: Costs {
                issue_ticks: ticks(1.0 / card.issue_rate()),
                issue_pool: card.issue_pool(),
                replays: card.replays(),
                branch: card.branch_latency().into(),
                refetch: card.refetch_latency().into(),
                converge: card.converge_latency().into(),
                first_fetch: card.first_fetch_latency().into(),
                prefetch_lines: card.prefetch_lines() as usize,
                fetch: card.fetch_latency().into(),
                first_constant: card.first_constant_latency().into(),
                parameter: card.parameter_latency().into(),
                jump_ticks: ticks(card.jump_cycles()),
                fetch_ticks: ticks(card.fetch_cycles()),
            },
            card: card.clone(),
        }
    }
}

impl Timed {
    fn new(
        instruction: &Instruction,
        previous: &Instruction,
        only_computes: bool,
        card: &Card,
        lines: &mut FxHashMap<(u8, i32), u16>,
    ) -> Self {
        let (class, control) = (instruction.class(), instruction.control);
        let timing = class.timing(card);
        let (gate, route) = match (class, timing.pipe) {
            (Class::Global, _) => (Gate::Lg, Route::Lsu),
            (Class::Fence, _) => (Gate::Mio, Route::Fence),
            (Class::Barrier, _) => (Gate::Mio, Route::Barrier),
            (Class::Special, _) if reads_thread_index(instruction) => (Gate::Mio, Route::Special),
            (Class::Special, _) => (Gate::Adu, Route::Special),
            (Class::Constant, _) => (Gate::Adu, Route::Constant),
            (Class::Imad | Class::WideImad, _) if card.fp32_rate() > card.imad_rate() => (Gate::FmaHeavy, Route::Pipe),
            (_, Some(Pipe::Lsu)) => (Gate::Mio, Route::Lsu),
            (_, Some(Pipe::Xu)) => (Gate::Xu, Route::Xu),
            (_, Some(Pipe::Fp64)) if !timing.fixed => (Gate::Tex, Route::SharedFp64),
            (_, Some(Pipe::Fp64)) => (Gate::Fp64, Route::Pipe),
            (_, Some(Pipe::Alu)) => (Gate::Alu, Route::Pipe),
            (_, Some(Pipe::Fma)) => (Gate::Fma, Route::Pipe),
            (_, Some(Pipe::Fp16)) => (Gate::Fp16, Route::Pipe),
            (_, Some(Pipe::Uniform)) => (Gate::Uniform, Route::Pipe),
            (_, Some(Pipe::Adu | Pipe::Cbu) | None) => (Gate::Open, Route::Pipe),
        };
        let whole_ticks = u64::from(timing.interval) * TICKS;
        let ticks = match route {
            // Kepler's schedulers share more cores than they have issue slots, so the interval is no whole number.
            Route::Pipe if gate == Gate::Fma && card.fp32_rate() > WARP_SIZE * card.schedulers() => {
                let rate = if class == Class::Fp32 { card.fp32_rate() } else { card.alu_rate() };
                ticks(f64::from(WARP_SIZE * card.schedulers()) / f64::from(rate))
            }
            Route::Pipe | Route::Xu => whole_ticks,
            Route::Special if gate == Gate::Adu => ticks(f64::from(WARP_SIZE) / f64::from(card.adu_rate())),
            _ => whole_ticks / u64::from(card.schedulers()),
        };
        let constant = instruction.sources().iter().find_map(|operand| match operand.value {
            Value::Constant { bank, offset, .. } if route != Route::Constant => {
                Some((bank, offset / CONSTANT_LINE_BYTES as i32))
            }
            _ => None,
        });
        let next_line = lines.len() as u16;
        let line = instruction.address / INSTRUCTION_LINE_BYTES;
        let (starts_line, pairs) =
            (line != previous.address / INSTRUCTION_LINE_BYTES, control.stall == 0 && card.dual_issue());
        let banks = if route == Route::Pipe { card.register_banks() } else { 0 };
        Self {
            gate,
            throttle: gate.stall(),
            route,
            only_computes,
            is_plain: only_computes && route == Route::Pipe && !pairs && control.write_scoreboard.is_none(),
            has_two_pipes: matches!(gate, Gate::Fma | Gate::FmaHeavy) && card.fp32_rate() == 2 * card.imad_rate(),
            pipe: if gate == Gate::Adu { Some(Pipe::Adu) } else { timing.pipe },
            ticks: ticks as u32,
            latency: if instruction.has(Modifier::CTA) && route == Route::Fence {
                card.l1_latency()
            } else {
                timing.latency
            },
            stall: stall_cycles(control, card),
            yields: control.yields,
            pairs,
            wait_mask: control.wait_mask,
            may_wait: control.wait_mask != 0 || starts_line || constant.is_some(),
            write_scoreboard: control.write_scoreboard.unwrap_or(NO_SCOREBOARD),
            read_scoreboard: control.read_scoreboard.unwrap_or(NO_SCOREBOARD),
            scoreboard: match class {
                Class::Global => WarpState::LongScoreboard,
                _ => WarpState::ShortScoreboard,
            },
            converges: matches!(instruction.opcode, Opcode::BSYNC | Opcode::SYNC | Opcode::BRK | Opcode::RET),
            overtakes_barrier: route == Route::Pipe
                && timing.pipe != Some(Pipe::Cbu)
                && card.capability >= Capability::AMPERE,
            second_pass: match class {
                Class::WideImad if card.register_banks() > 0 => timing.interval as u8 / 2,
                Class::Branch => card.branch_dispatch() as u8,
                _ => 0,
            },
            bank_reads: [None, Some(previous)].map(|previous| bank_reads(instruction, previous, banks)),
            line,
            constant_line: constant.map(|key| *lines.entry(key).or_insert(next_line)),
            fixed_load: instruction.sources().iter().find_map(|operand| match operand.value {
                Value::Constant { offset, .. } if only_computes && instruction.opcode == Opcode::LDC => {
                    Some(offset as u32)
                }
                _ => None,
            }),
            reads_variables: instruction
                .sources()
                .iter()
                .any(|operand| matches!(operand.value, Value::Constant { bank: 1.., .. })),
        }
    }
}

/// Any other special register comes by the way of the constants.
fn reads_thread_index(instruction: &Instruction) -> bool {
    use Special::*;
    instruction
        .sources()
        .iter()
        .any(|source| matches!(source.value, Value::Special(ThreadX | ThreadY | ThreadZ | Lane)))
}

/// From sm_70 on, a count of 0 with a yield is the code for this long a stall.
const LONG_STALL: u8 = 45;

fn stall_cycles(control: Control, card: &Card) -> u8 {
    match control.stall {
        0 if control.yields && card.capability >= Capability::VOLTA => LONG_STALL,
        stall => stall.max(1),
    }
}

fn bank_reads(instruction: &Instruction, previous: Option<&Instruction>, banks: u32) -> [u8; 4] {
    fn values(instruction: &Instruction) -> impl Iterator<Item = &Operand> {
        instruction.sources().iter().filter(|operand| !operand.is_predicate())
    }
    let mut reads = [0; 4];
    for (position, operand) in values(instruction).enumerate().filter(|_| banks > 0) {
        let cached = previous.and_then(|previous| values(previous).nth(position));
        let reused = cached.is_some_and(|cached| cached.reuse && cached.value == operand.value);
        let repeated = values(instruction).take(position).any(|earlier| earlier.value == operand.value);
        if let Some(register) =
            operand.register().filter(|register| register.file == File::General && !reused && !repeated)
        {
            register.each().for_each(|single| reads[(single.index % banks) as usize] += 1);
        }
    }
    reads
}

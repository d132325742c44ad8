//! Branches, calls, barriers and the end of a thread.

use warpscope_gpu::Capability;
use warpscope_isa::{External, Instruction, Modifier, Opcode, Value};

use super::decode::{Choice, Decoder};
use super::fault::Fault;
use super::lanes::{ALL_LANES, Flag, RowId, each_bit, mask_of};
use super::operation::{Action, Operation};
use super::paths::{Rendezvous, Turn};
use super::{Block, Effect, Executor, Warp};

#[derive(Clone, Copy, Debug)]
pub enum Flow {
    Nothing,
    Jump(u32),
    /// `BRA.DIV` jumps if the warp is not whole, `BRA.CONV` if it is.
    JumpIfWhole(bool, u32),
    Arrange(Rendezvous, u32),
    Arrive(Rendezvous),
    Excuse(Rendezvous),
    /// A call that keeps its return address on the warp's stack.
    StackCall(u32),
    /// To the address in a register.
    Return,
    External(External),
    WarpSync {
        all: bool,
    },
    Barrier(Option<Reduction>),
    Exit,
    Trap,
}

/// What a barrier makes of its threads' predicates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Count,
    All,
    Any,
}

pub fn choose(instruction: &Instruction, decoder: &Decoder) -> Option<Choice> {
    use Opcode::*;
    let has = |modifier| instruction.has(modifier);
    let target = || Some(decoder.program.index_of(instruction.target()?)? as u32);
    let first = instruction.operands.iter().find(|operand| !operand.is_predicate()).map(|operand| operand.value);
    let register = || if let Some(Value::Barrier(index)) = first { Some(Rendezvous::Register(index)) } else { None };
    let flow = match (instruction.opcode, first) {
        (NOP | YIELD | DEPBAR | MEMBAR | CCTL | ERRBAR | CGAERRBAR | NANOSLEEP, _) => Flow::Nothing,
        (BRA, _) if has(Modifier::DIV) || has(Modifier::CONV) => Flow::JumpIfWhole(has(Modifier::CONV), target()?),
        (CALL | CAL, Some(Value::External(function))) => Flow::External(function),
        (BRA | CALL, _) => Flow::Jump(target()?),
        (CAL, _) => Flow::StackCall(target()?),
        (RET, _) if decoder.program.capability < Capability::VOLTA => Flow::Arrive(Rendezvous::Call),
        (RET, _) => Flow::Return,
        (BSSY, _) => Flow::Arrange(register()?, 0),
        (BSYNC, _) => Flow::Arrive(register()?),
        (BREAK, _) => Flow::Excuse(register()?),
        (SSY, _) => Flow::Arrange(Rendezvous::Sync, target()?),
        (SYNC, _) => Flow::Arrive(Rendezvous::Sync),
        (PBK, _) => Flow::Arrange(Rendezvous::Break, target()?),
        (BRK, _) => Flow::Arrive(Rendezvous::Break),
        (WARPSYNC, _) => Flow::WarpSync { all: has(Modifier::ALL) },
        // Only the block's own barrier: no other number, and no count of threads.
        (BAR, Some(Value::Integer(0))) if instruction.operands.iter().filter(|o| !o.is_predicate()).count() == 1 => {
            match instruction.modifiers.one_of(&[Modifier::POPC, Modifier::AND, Modifier::OR, Modifier::ARV]) {
                Some(Modifier::POPC) => Flow::Barrier(Some(Reduction::Count)),
                Some(Modifier::AND) => Flow::Barrier(Some(Reduction::All)),
                Some(Modifier::OR) => Flow::Barrier(Some(Reduction::Any)),
                Some(_) => return None,
                None => Flow::Barrier(None),
            }
        }
        (EXIT, _) => Flow::Exit,
        (BPT, _) => Flow::Trap,
        _ => return None,
    };
    Some((Action::Flow(flow), [0; 2]))
}

impl Executor {
    /// The running path already points at the next instruction.
    #[inline(never)]
    pub(super) fn flow(
        &mut self,
        flow: Flow,
        op: &Operation,
        warp: &mut Warp,
        block: &mut Block,
        guarded: u32,
    ) -> Result<Effect, Box<Fault>> {
        let condition = if matches!(flow, Flow::Barrier(_)) { Flag::TRUE } else { op.flags[0] };
        let lanes = guarded & condition.read(&warp.predicates);
        if lanes == 0 {
            return Ok(Effect::Nothing);
        }
        let (before, source) = (warp.paths.running, op.sources[0]);
        match flow {
            Flow::Nothing => return Ok(Effect::Nothing),
            Flow::Jump(target) => {
                warp.paths.jump(lanes, target);
                if target < before.at && self.kernel.program.capability.has_independent_threads() {
                    warp.paths.lap();
                }
            }
            Flow::JumpIfWhole(whole, target) if whole == (lanes == warp.paths.live) => warp.paths.jump(lanes, target),
            Flow::JumpIfWhole(..) => {}
            Flow::Arrange(name, resume) => warp.paths.arrange(name, lanes, resume),
            Flow::Arrive(name) => warp.paths.arrive(name, lanes),
            Flow::Excuse(name) => warp.paths.excuse(name, lanes),
            Flow::StackCall(target) => {
                warp.paths.arrange(Rendezvous::Call, lanes, before.at);
                warp.paths.jump(lanes, target);
            }
            Flow::Return => self.return_to(source, warp, lanes)?,
            Flow::External(function) => self.call_driver(function, warp, block, lanes)?,
            Flow::WarpSync { all } => {
                let first = lanes.trailing_zeros() as usize;
                let awaited = if all { ALL_LANES } else { self.lanes(warp, lanes).row(source)[first] };
                if awaited & warp.paths.live & !lanes != 0 {
                    warp.paths.park(lanes, awaited, false);
                }
            }
            Flow::Barrier(reduction) => {
                block.count_votes(reduction, lanes, lanes & op.flags[0].read(&warp.predicates));
                if lanes == warp.paths.live {
                    return Ok(Effect::Barrier);
                }
                warp.paths.park(lanes, ALL_LANES, true);
            }
            Flow::Exit => warp.paths.exit(lanes),
            Flow::Trap => return Err(Fault::Trap { lane: lanes.trailing_zeros() }.into()),
        }
        if warp.paths.running.lanes == 0 {
            match warp.paths.turn() {
                Turn::Runs => {}
                Turn::AtBarrier => return Ok(Effect::Barrier),
                Turn::Finished => {
                    if warp.predicates[usize::from(Flag::ZERO_DIVISOR)] != 0 {
                        self.suspects.insert(block.number);
                    }
                    return Ok(Effect::Exit);
                }
                Turn::Stuck(path) => return Err(Fault::Stuck { path, missing: warp.paths.live & !path.lanes }.into()),
            }
        }
        let after = warp.paths.running;
        Ok(match (after.at == before.at, after.lanes == before.lanes) {
            (true, true) => Effect::Nothing,
            (false, true) => Effect::Jump,
            (_, false) => Effect::Divergence,
        })
    }

    fn return_to(&mut self, register: RowId, warp: &mut Warp, mut lanes: u32) -> Result<(), Fault> {
        let addresses = *self.lanes(warp, lanes).row(register);
        while let Some(lane) = each_bit(lanes).next() {
            let together = lanes & mask_of(|other| addresses[other] == addresses[lane]);
            let target = self.kernel.program.index_of(addresses[lane]).ok_or(Fault::OffTheEnd)?;
            warp.paths.jump(together, target as u32);
            lanes &= !together;
        }
        Ok(())
    }
}

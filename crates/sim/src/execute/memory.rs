//! Loads, stores and atomics.

use std::ops::Range;

use warpscope_isa::{Instruction, Modifier, Opcode, Register, Value};

use super::access::{Direction, LaneRun, Space};
use super::atomic::Atomic;
use super::decode::{Choice, Decoder};
use super::fault::{Fault, Violation};
use super::global::PAGE_BYTES;
use super::lanes::{Each, LANES, Lanes, RowId, Stored, all_or_none, from_fn, join};
use super::memories::{Memories, resolve};
use super::operation::{Action, Operation};
use super::{Block, Executor, Warp};

#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// `None` where the address decides.
    space: Option<Space>,
    direction: Direction,
    atomic: Option<Atomic>,
    bytes: u8,
    signed: bool,
    bank: u8,
    base: RowId,
    wide_base: bool,
    scale: u8,
    uniform: RowId,
    wide_uniform: bool,
    offset: i32,
}

pub fn choose(instruction: &Instruction, decoder: &Decoder) -> Option<Choice> {
    use Direction::{Load, Store};
    use Opcode::*;
    let (space, direction) = match instruction.opcode.operation() {
        LDC => (Some(Space::Constant), Load),
        LDG => (Some(Space::Global), Load),
        LDS => (Some(Space::Shared), Load),
        LDL => (Some(Space::Local), Load),
        LD => (None, Load),
        STG => (Some(Space::Global), Store),
        STS => (Some(Space::Shared), Store),
        STL => (Some(Space::Local), Store),
        ST => (None, Store),
        ATOMG | REDG => (Some(Space::Global), Direction::Atomic),
        ATOMS => (Some(Space::Shared), Direction::Atomic),
        ATOM | RED => (None, Direction::Atomic),
        _ => return None,
    };
    let (bank, base, scale, uniform, offset) = match instruction.sources().first()?.value {
        Value::Address(address) => (0, address.base, address.scale, address.uniform, address.offset),
        Value::Constant { bank, index, offset } => (bank, index.unwrap_or(Register::RZ), 1, None, offset),
        _ => return None,
    };
    let uniform = uniform.unwrap_or(Register::URZ);
    let transfer = Transfer {
        space,
        direction,
        atomic: if direction == Direction::Atomic { Some(Atomic::of(instruction)?) } else { None },
        bytes: instruction.modifiers.access_bytes() as u8,
        signed: instruction.has(Modifier::S8) || instruction.has(Modifier::S16),
        bank,
        base: decoder.row(base),
        wide_base: base.width == 2,
        scale,
        uniform: decoder.row(uniform),
        wide_uniform: uniform.width == 2,
        offset,
    };
    Some((Action::Memory(transfer), [0; 2]))
}

impl Executor {
    /// Leaves the addresses in `self.access`, for the timing.
    #[inline(never)]
    pub(super) fn transfer(
        &mut self,
        transfer: &Transfer,
        op: &Operation,
        warp: &mut Warp,
        block: &mut Block,
        active: u32,
    ) -> Result<(), Box<Fault>> {
        let Self { kernel, global, pool, access, .. } = self;
        let mask = active | all_or_none(op.uniform);
        let mut lanes = Lanes { own: &mut warp.rows, pool, predicates: &mut warp.predicates, mask, active };
        let mut memories =
            Memories { kernel, global, shared: &mut block.shared, local: &mut warp.local, bank: transfer.bank };

        (access.direction, access.bytes) = (transfer.direction, transfer.bytes.into());
        access.float = transfer.atomic.is_some_and(Atomic::is_float);
        let uniform_high = if transfer.wide_uniform { lanes.row(transfer.uniform.plus(1))[0] } else { 0 };
        let offset = join(lanes.row(transfer.uniform)[0], uniform_high).wrapping_add(transfer.offset as u64);
        let high = if transfer.wide_base { transfer.base.plus(1) } else { RowId::ZERO };
        let high = (transfer.wide_base || transfer.wide_uniform).then(|| lanes.row(high));
        let low = match (lanes.row(transfer.base), transfer.scale) {
            (low, 1) => low,
            (low, scale) => &low.each(|word| word.wrapping_mul(scale.into())),
        };
        access.find_runs(low, high, offset, mask);

        if let Some(space) = transfer.space {
            access.space = space;
            transfer.mover(space)(&mut memories, &mut Job { transfer, op, lanes: &mut lanes, space }, &access.runs)?;
        } else {
            for run in &mut access.runs {
                (access.space, run.address) = resolve(run.address);
                let job = &mut Job { transfer, op, lanes: &mut lanes, space: access.space };
                transfer.mover(access.space)(&mut memories, job, &[*run])?;
            }
        }
        if transfer.signed && transfer.direction == Direction::Load {
            let spare = 32 - 8 * access.bytes;
            lanes.write(op.result, lanes.row(op.result).each(|word| ((word << spare) as i32 >> spare) as u32));
        }
        Ok(())
    }
}

/// A transfer under way, in one space.
struct Job<'a, 'b> {
    transfer: &'a Transfer,
    op: &'a Operation,
    lanes: &'a mut Lanes<'b>,
    space: Space,
}

type Mover = fn(&mut Memories, &mut Job, &[LaneRun]) -> Result<(), Box<Fault>>;

impl Transfer {
    /// Each size has its own code, in which moving a lane's value is an instruction or two.
    #[inline(always)]
    fn mover(&self, space: Space) -> Mover {
        const LOADS: [Mover; 5] = [load::<1>, load::<2>, load::<4>, load::<8>, load::<16>];
        const STORES: [Mover; 5] = [store::<1>, store::<2>, store::<4>, store::<8>, store::<16>];
        match self.direction {
            Direction::Atomic => update,
            _ if space == Space::Local => move_local,
            Direction::Load => LOADS[self.bytes.trailing_zeros() as usize],
            Direction::Store => STORES[self.bytes.trailing_zeros() as usize],
        }
    }
}

/// Moves each run, until one is at fault.
#[inline(always)]
fn each_run(
    memories: &mut Memories,
    (transfer, space): (&Transfer, Space),
    runs: &[LaneRun],
    mut move_run: impl FnMut(&mut Memories, &LaneRun) -> Result<(), Violation>,
) -> Result<(), Box<Fault>> {
    runs.iter().try_for_each(|run| {
        let is_aligned = run.address & u64::from(transfer.bytes - 1) == 0;
        let moved = if is_aligned { move_run(memories, run) } else { Err(Violation::Misaligned) };
        moved.map_err(|violation| blame(memories, transfer, space, run, violation))
    })
}

/// A run of consecutive lanes as the pieces that lie in one page each: their addresses and their lanes.
#[inline(always)]
fn pieces<const EACH: usize>(run: &LaneRun, space: Space) -> impl Iterator<Item = (u64, Range<usize>)> {
    let (mut address, mut rest) = (run.address, run.range());
    std::iter::from_fn(move || {
        let room = if space == Space::Global { (PAGE_BYTES - address as usize % PAGE_BYTES) / EACH } else { LANES };
        let piece = (address, rest.start..rest.end.min(rest.start + room));
        (address, rest.start) = (address.wrapping_add((room * EACH) as u64), piece.1.end);
        Some(piece).filter(|(_, lanes)| !lanes.is_empty())
    })
}

fn load<const EACH: usize>(memories: &mut Memories, job: &mut Job, runs: &[LaneRun]) -> Result<(), Box<Fault>> {
    let (rows, space) = (job.lanes.rows_mut(job.op.result, EACH.div_ceil(4)), job.space);
    each_run(memories, (job.transfer, space), runs, |memories, run| {
        if run.lanes == 1 || run.broadcast {
            let value = memories.bytes(space, run.address, EACH)?;
            for (Stored(row), word) in rows.iter_mut().zip(value.chunks(4).map(widen)) {
                match run.lanes {
                    1 => row[usize::from(run.first) % LANES] = word,
                    _ => with_usual_length(&mut row[run.range()], |lanes| lanes.fill(word)),
                }
            }
            return Ok(());
        }
        for (address, piece) in pieces::<EACH>(run, space) {
            let (values, _) = memories.bytes(space, address, piece.len() * EACH)?.as_chunks::<EACH>();
            for (word, Stored(row)) in rows.iter_mut().enumerate() {
                with_usual_length(&mut row[piece.clone()], |lanes| {
                    let values = &values[..lanes.len()];
                    lanes.iter_mut().zip(values).for_each(|(lane, value)| *lane = widen(&value[part(EACH, word)]));
                });
            }
        }
        Ok(())
    })
}

fn store<const EACH: usize>(memories: &mut Memories, job: &mut Job, runs: &[LaneRun]) -> Result<(), Box<Fault>> {
    let (rows, space) = (&*job.lanes.rows_mut(job.op.sources[0], EACH.div_ceil(4)), job.space);
    let put = |value: &mut [u8], lane: usize| {
        for (bytes, Stored(row)) in value.chunks_mut(4).zip(rows) {
            bytes.copy_from_slice(&row[lane % LANES].to_le_bytes()[..bytes.len()]);
        }
    };
    each_run(memories, (job.transfer, space), runs, |memories, run| {
        if run.lanes == 1 || run.broadcast {
            // Where lanes store to one address, the last wins.
            put(memories.bytes_mut(space, run.address, EACH)?, run.range().end - 1);
            return Ok(());
        }
        for (address, piece) in pieces::<EACH>(run, space) {
            let bytes = memories.bytes_mut(space, address, piece.len() * EACH)?;
            match EACH {
                4 if piece.len() == LANES => bytes.copy_from_slice(bytemuck::bytes_of(&rows[0].0)),
                4 => bytes.copy_from_slice(bytemuck::cast_slice(&rows[0].0[piece])),
                _ => bytes.as_chunks_mut::<EACH>().0.iter_mut().zip(piece).for_each(|(value, lane)| put(value, lane)),
            }
        }
        Ok(())
    })
}

/// Local memory interleaves the lanes' words, so one address is one row.
fn move_local(memories: &mut Memories, job: &mut Job, runs: &[LaneRun]) -> Result<(), Box<Fault>> {
    let (each, loads) = (usize::from(job.transfer.bytes), job.transfer.direction == Direction::Load);
    let rows = job.lanes.rows_mut(if loads { job.op.result } else { job.op.sources[0] }, each.div_ceil(4));
    each_run(memories, (job.transfer, Space::Local), runs, |memories, run| {
        for (offset, Stored(row)) in (0..).step_by(4).zip(rows.iter_mut()) {
            if run.broadcast && each >= 4 {
                let (held, row) = (&mut memories.local_row(run.address + offset)?[run.range()], &mut row[run.range()]);
                if loads {
                    row.copy_from_slice(held)
                } else {
                    held.copy_from_slice(row)
                }
                continue;
            }
            for lane in run.range() {
                let address = run.address_of(lane, each as u32) + offset;
                let mut word = if loads { [0; 4] } else { row[lane].to_le_bytes() };
                if loads {
                    memories.read(Space::Local, lane, address, &mut word[..each.min(4)])?;
                    row[lane] = u32::from_le_bytes(word);
                } else {
                    memories.write(Space::Local, lane, address, &word[..each.min(4)])?;
                }
            }
        }
        Ok(())
    })
}

fn update(memories: &mut Memories, job: &mut Job, runs: &[LaneRun]) -> Result<(), Box<Fault>> {
    let Job { transfer, op, space, .. } = *job;
    let Some(atomic) = transfer.atomic else { return Ok(()) };
    let operands: [_; 2] = from_fn(|position| job.lanes.wide(op.sources[position]));
    let results = job.lanes.rows_mut(op.result, usize::from(transfer.bytes).min(8).div_ceil(4));
    each_run(memories, (transfer, space), runs, |memories, run| {
        for lane in run.range().map(|lane| lane % LANES) {
            let (address, operands) =
                (run.address_of(lane, transfer.bytes.into()), [operands[0][lane], operands[1][lane]]);
            let returned = match usize::from(transfer.bytes) {
                4 => update_one(memories, (space, lane, address), 4, atomic, operands),
                bytes => update_one(memories, (space, lane, address), bytes.min(8), atomic, operands),
            }?;
            results
                .iter_mut()
                .zip([returned as u32, (returned >> 32) as u32])
                .for_each(|(row, word)| row.0[lane] = word);
        }
        Ok(())
    })
}

#[inline(always)]
fn update_one(
    memories: &mut Memories,
    (space, lane, address): (Space, usize, u64),
    bytes: usize,
    atomic: Atomic,
    operands: [u64; 2],
) -> Result<u64, Violation> {
    let mut old = [0; 8];
    memories.read(space, lane, address, &mut old[..bytes])?;
    let (stored, returned) = atomic.apply(u64::from_le_bytes(old), operands);
    memories.write(space, lane, address, &stored.to_le_bytes()[..bytes])?;
    Ok(returned)
}

/// Finds the first lane of a run that is at fault.
#[cold]
fn blame(
    memories: &mut Memories,
    transfer: &Transfer,
    space: Space,
    run: &LaneRun,
    violation: Violation,
) -> Box<Fault> {
    let each = u32::from(transfer.bytes);
    let mut fails = |&lane: &usize| {
        violation == Violation::Misaligned
            || memories.read(space, lane, run.address_of(lane, each), &mut [0; 16][..each as usize]).is_err()
    };
    let lane = run.range().find(&mut fails).unwrap_or(run.first.into());
    let (direction, address) = (transfer.direction, run.address_of(lane, each));
    Box::new(Fault::Access { violation, space, direction, address, bytes: each, lane: lane as u32 })
}

/// The bytes of a value that go to one of its registers.
#[inline(always)]
fn part(bytes: usize, word: usize) -> Range<usize> {
    4 * word..bytes.min(4 * word + 4)
}

/// Up to four bytes as a word.
#[inline(always)]
fn widen(bytes: &[u8]) -> u32 {
    let mut word = [0; 4];
    word[..bytes.len()].copy_from_slice(bytes);
    u32::from_le_bytes(word)
}

/// Lets the compiler see the length of a whole or half warp, so that it needs no loop for those.
#[inline(always)]
fn with_usual_length(row: &mut [u32], work: impl Fn(&mut [u32])) {
    match row.len() {
        LANES => work(&mut row[..LANES]),
        16 => work(&mut row[..16]),
        _ => work(row),
    }
}

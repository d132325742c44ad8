//! Loads, stores and atomics.

use warpscope_isa::{Abi, Instruction, Modifier, Opcode, Register, Value};

use super::access::{Direction, LaneRun, Space};
use super::atomic::Atomic;
use super::constants::Constants;
use super::decode::{Choice, Decoder};
use super::fault::{Fault, Violation};
use super::global::{GlobalMemory, PAGE_BYTES};
use super::lanes::{Each, LANES, Lanes, Row, RowId, from_fn, join};
use super::operation::{Action, Operation};
use super::{Block, Executor, Kernel, Warp};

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

/// The memories that one warp can reach.
pub struct Memories<'a> {
    pub kernel: &'a Kernel,
    pub global: &'a mut GlobalMemory,
    pub shared: &'a mut [u8],
    pub local: &'a mut Vec<Row>,
    pub bank: u8,
}

/// The space of a generic address, and the address within it.
pub fn resolve(address: u64) -> (Space, u64) {
    match address & !(Abi::WINDOW_BYTES - 1) {
        Abi::SHARED_WINDOW => (Space::Shared, address - Abi::SHARED_WINDOW),
        Abi::LOCAL_WINDOW => (Space::Local, address - Abi::LOCAL_WINDOW),
        _ => (Space::Global, address),
    }
}

impl Executor {
    /// Leaves the addresses in `self.access`, for the timing.
    pub(super) fn transfer(
        &mut self,
        transfer: &Transfer,
        op: &Operation,
        warp: &mut Warp,
        block: &mut Block,
        active: u32,
    ) -> Result<(), Fault> {
        let Self { kernel, global, pool, access, .. } = self;
        let mask = if op.uniform { u32::MAX } else { active };
        let mut lanes = Lanes { own: &mut warp.rows, pool, predicates: &mut warp.predicates, mask, active };
        let mut memories =
            Memories { kernel, global, shared: &mut block.shared, local: &mut warp.local, bank: transfer.bank };

        (access.direction, access.bytes) = (transfer.direction, transfer.bytes.into());
        access.float = transfer.atomic.is_some_and(Atomic::is_float);
        let uniform_high = if transfer.wide_uniform { lanes.row(transfer.uniform.plus(1))[0] } else { 0 };
        let offset = join(lanes.row(transfer.uniform)[0], uniform_high).wrapping_add(transfer.offset as u64);
        let high = if transfer.wide_base { transfer.base.plus(1) } else { RowId::ZERO };
        let high = (transfer.wide_base || transfer.wide_uniform).then(|| lanes.row(high));
        match (lanes.row(transfer.base), transfer.scale) {
            (low, 1) => access.find_runs(low, high, offset, mask),
            (low, scale) => access.find_runs(&low.each(|word| word.wrapping_mul(scale.into())), high, offset, mask),
        }

        for run in &mut access.runs {
            (access.space, run.address) =
                transfer.space.map_or_else(|| resolve(run.address), |space| (space, run.address));
            let moved = memories.move_run(transfer, op, &mut lanes, access.space, run);
            moved.map_err(|violation| memories.blame(transfer, access.space, run, violation))?;
        }
        Ok(())
    }
}

impl Memories<'_> {
    #[inline(never)]
    fn move_run(
        &mut self,
        transfer: &Transfer,
        op: &Operation,
        lanes: &mut Lanes,
        space: Space,
        run: &LaneRun,
    ) -> Result<(), Violation> {
        let each = u32::from(transfer.bytes);
        if run.address & u64::from(each - 1) != 0 {
            return Err(Violation::Misaligned);
        }
        if transfer.atomic.is_some() || space == Space::Local {
            return self.move_each_lane(transfer, op, lanes, space, run);
        }
        if transfer.direction == Direction::Load && (run.broadcast || space != Space::Global) {
            unpack(self.bytes(space, run.address, run.bytes(each) as usize)?, transfer, lanes, op.result, run.range());
            return Ok(());
        }
        self.move_pieces(transfer, op, lanes, space, run)
    }

    /// A run can cross into another page, so it moves in pieces.
    #[inline(never)]
    fn move_pieces(
        &mut self,
        transfer: &Transfer,
        op: &Operation,
        lanes: &mut Lanes,
        space: Space,
        run: &LaneRun,
    ) -> Result<(), Violation> {
        let each = u32::from(transfer.bytes);
        let (mut address, mut rest) = (run.address, run.range());
        while !rest.is_empty() {
            let room = (PAGE_BYTES - address as usize % PAGE_BYTES) >> each.trailing_zeros();
            let piece = rest.start..if run.broadcast || space != Space::Global {
                rest.end
            } else {
                rest.end.min(rest.start + room)
            };
            let length = if run.broadcast { each as usize } else { piece.len() * each as usize };
            rest.start = piece.end;
            if transfer.direction == Direction::Load {
                unpack(self.bytes(space, address, length)?, transfer, lanes, op.result, piece);
            } else {
                // Where lanes store to one address, the last wins.
                let writers = if run.broadcast { piece.end - 1..piece.end } else { piece };
                pack(self.bytes_mut(space, address, length)?, transfer, lanes, op.sources[0], writers);
            }
            address += length as u64;
        }
        Ok(())
    }

    #[inline(never)]
    fn move_each_lane(
        &mut self,
        transfer: &Transfer,
        op: &Operation,
        lanes: &mut Lanes,
        space: Space,
        run: &LaneRun,
    ) -> Result<(), Violation> {
        let each = u32::from(transfer.bytes);
        if space == Space::Local && run.broadcast && each >= 4 && transfer.atomic.is_none() {
            // Local memory interleaves the lanes' words, so one address is one row.
            for word in 0..each / 4 {
                let row = &mut self.local_row(run.address + 4 * u64::from(word))?[run.range()];
                match transfer.direction {
                    Direction::Load => lanes.row_mut(op.result.plus(word))[run.range()].copy_from_slice(row),
                    _ => row.copy_from_slice(&lanes.row(op.sources[0].plus(word))[run.range()]),
                }
            }
            return Ok(());
        }
        for lane in run.range() {
            let address = run.address_of(lane, each);
            let mut value = [0; 16];
            let value = &mut value[..each as usize];
            if transfer.direction != Direction::Store {
                self.read(space, lane, address, value)?;
            }
            let operands = from_fn(|position| {
                let word = |offset| lanes.row(op.sources[position].plus(offset))[lane];
                join(word(0), word(1))
            });
            match transfer.atomic {
                Some(atomic) => {
                    let (mut old, length) = ([0; 8], value.len().min(8));
                    old[..length].copy_from_slice(&value[..length]);
                    let (stored, returned) = atomic.apply(u64::from_le_bytes(old), operands);
                    self.write(space, lane, address, &stored.to_le_bytes()[..length])?;
                    value[..length].copy_from_slice(&returned.to_le_bytes()[..length]);
                }
                None if transfer.direction == Direction::Store => {
                    pack(value, transfer, lanes, op.sources[0], lane..lane + 1);
                    self.write(space, lane, address, value)?;
                    continue;
                }
                None => {}
            }
            unpack(value, transfer, lanes, op.result, lane..lane + 1);
        }
        Ok(())
    }

    #[inline(always)]
    fn bytes(&mut self, space: Space, address: u64, length: usize) -> Result<&[u8], Violation> {
        match space {
            Space::Global => self.global.bytes(address, length),
            Space::Constant if self.bank == Constants::VARIABLES => {
                self.kernel.constants.from(self.bank, address as u32).get(..length).ok_or(Violation::OutOfBounds)
            }
            // The driver's banks are read at places that it alone knows the end of.
            Space::Constant => {
                Ok(self.kernel.constants.from(self.bank, address as u32).get(..length).unwrap_or(&[0; 512][..length]))
            }
            _ => self.bytes_mut(space, address, length).map(|bytes| &*bytes),
        }
    }

    #[inline(always)]
    fn bytes_mut(&mut self, space: Space, address: u64, length: usize) -> Result<&mut [u8], Violation> {
        if space == Space::Global {
            return self.global.bytes_mut(address, length);
        }
        let start = (address as u32).wrapping_sub(self.kernel.abi.shared_start) as usize;
        self.shared.get_mut(start..).and_then(|rest| rest.get_mut(..length)).ok_or(Violation::OutOfBounds)
    }

    /// The word at this address in every lane. The stack grows as it is touched.
    fn local_row(&mut self, address: u64) -> Result<&mut Row, Violation> {
        let depth = u64::from(Abi::STACK_TOP - 1).wrapping_sub(address);
        if depth >= self.kernel.program.local_bytes.unwrap_or(Abi::MAX_LOCAL_BYTES).into() {
            return Err(Violation::OutOfBounds);
        }
        let index = depth as usize / 4;
        if index >= self.local.len() {
            self.local.resize(index + 1, [0; LANES]);
        }
        Ok(&mut self.local[index])
    }

    /// One lane's aligned value.
    pub fn read(&mut self, space: Space, lane: usize, address: u64, value: &mut [u8]) -> Result<(), Violation> {
        if space != Space::Local {
            value.copy_from_slice(self.bytes(space, address, value.len())?);
            return Ok(());
        }
        for (at, byte) in (address..).zip(value) {
            *byte = self.local_row(at)?[lane].to_le_bytes()[at as usize % 4];
        }
        Ok(())
    }

    fn write(&mut self, space: Space, lane: usize, address: u64, value: &[u8]) -> Result<(), Violation> {
        if space != Space::Local {
            self.bytes_mut(space, address, value.len())?.copy_from_slice(value);
            return Ok(());
        }
        for (at, &byte) in (address..).zip(value) {
            bytemuck::bytes_of_mut(&mut self.local_row(at)?[lane])[at as usize % 4] = byte;
        }
        Ok(())
    }

    /// Finds the first lane of a run that is at fault.
    #[cold]
    fn blame(&mut self, transfer: &Transfer, space: Space, run: &LaneRun, violation: Violation) -> Fault {
        let each = u32::from(transfer.bytes);
        let mut fails = |&lane: &usize| {
            violation == Violation::Misaligned
                || self.read(space, lane, run.address_of(lane, each), &mut [0; 16][..each as usize]).is_err()
        };
        let lane = run.range().find(&mut fails).unwrap_or(run.first.into());
        let (direction, address) = (transfer.direction, run.address_of(lane, each));
        Fault::Access { violation, space, direction, address, bytes: each, lane: lane as u32 }
    }
}

/// From memory to registers. One value for several lanes is a broadcast.
#[inline(always)]
fn unpack(bytes: &[u8], transfer: &Transfer, lanes: &mut Lanes, to: RowId, which: std::ops::Range<usize>) {
    let each = usize::from(transfer.bytes);
    let row = &mut lanes.row_mut(to)[which.clone()];
    match (each, transfer.signed) {
        (4, _) if bytes.len() > 4 => with_usual_length(row, |row| bytemuck::cast_slice_mut(row).copy_from_slice(bytes)),
        (1, false) => spread::<1>(bytes, row, |value| value[0].into()),
        (1, true) => spread::<1>(bytes, row, |value| value[0] as i8 as u32),
        (2, false) => spread(bytes, row, |value| u16::from_le_bytes(*value).into()),
        (2, true) => spread(bytes, row, |value| i16::from_le_bytes(*value) as u32),
        (4, _) => spread(bytes, row, |value| u32::from_le_bytes(*value)),
        (8, _) => spread_words::<8>(bytes, lanes, to, which),
        _ => spread_words::<16>(bytes, lanes, to, which),
    }
}

#[inline(always)]
fn spread_words<const EACH: usize>(bytes: &[u8], lanes: &mut Lanes, to: RowId, which: std::ops::Range<usize>) {
    for word in 0..EACH / 4 {
        let row = &mut lanes.row_mut(to.plus(word as u32))[which.clone()];
        spread::<EACH>(bytes, row, |value| u32::from_le_bytes(value.as_chunks().0[word]));
    }
}

#[inline(always)]
fn spread<const EACH: usize>(bytes: &[u8], row: &mut [u32], word: impl Fn(&[u8; EACH]) -> u32) {
    match bytes.as_chunks().0 {
        [only] => with_usual_length(row, |row| row.fill(word(only))),
        values => row.iter_mut().zip(values).for_each(|(lane, value)| *lane = word(value)),
    }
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

/// From registers to memory.
#[inline(always)]
fn pack(bytes: &mut [u8], transfer: &Transfer, lanes: &Lanes, from: RowId, which: std::ops::Range<usize>) {
    let each = usize::from(transfer.bytes);
    for word in 0..each.div_ceil(4) {
        let row = &lanes.row(from.plus(word as u32))[which.clone()];
        let values = bytes.chunks_exact_mut(each).zip(row);
        match each {
            1 => values.for_each(|(value, &lane)| value[0] = lane as u8),
            2 => values.for_each(|(value, &lane)| value.copy_from_slice(&(lane as u16).to_le_bytes())),
            4 if row.len() > 1 => bytes.copy_from_slice(bytemuck::cast_slice(row)),
            _ => values.for_each(|(value, lane)| value[4 * word..4 * word + 4].copy_from_slice(&lane.to_le_bytes())),
        }
    }
}

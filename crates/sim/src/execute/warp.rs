//! Instructions that look across the lanes of a warp, and its special registers.

use warpscope_isa::{Instruction, Modifier, Opcode, Special, Value};

use super::decode::{Choice, compute, compute_with};
use super::lanes::{Each, Flag, LANES, Lanes, each_bit, from_fn, mask_of};
use super::operation::{Action, Operation};

pub fn choose(instruction: &Instruction) -> Option<Choice> {
    use Modifier::*;
    let which = |choices: &[Modifier]| instruction.modifiers.one_of(choices);
    match instruction.opcode.operation() {
        Opcode::S2R | Opcode::CS2R => {
            let Value::Special(register) = instruction.sources().first()?.value else { return None };
            Some((Action::Special { register, wide: instruction.writes().count() == 2 }, [0; 2]))
        }
        Opcode::B2R => Some((Action::Special { register: Special::Zero, wide: false }, [BARRIER_RESULT, 0])),
        Opcode::R2UR => compute(|op, lanes| {
            lanes.write(op.result, [op.source(lanes, 0)[lanes.active.trailing_zeros() as usize]; LANES]);
        }),
        Opcode::SHFL => compute(match which(&[IDX, UP, DOWN, BFLY])? {
            IDX => |op, lanes| shuffle(op, lanes, false, |_, by, first, segment| first | by & !segment),
            UP => |op, lanes| shuffle(op, lanes, true, |lane, by, _, _| lane - by),
            DOWN => |op, lanes| shuffle(op, lanes, false, |lane, by, _, _| lane + by),
            _ => |op, lanes| shuffle(op, lanes, false, |lane, by, _, _| lane ^ by),
        }),
        Opcode::VOTE => compute(match which(&[ANY, ALL, EQ])? {
            ANY => |op, lanes| vote(op, lanes, |votes, _| votes != 0),
            ALL => |op, lanes| vote(op, lanes, |votes, active| votes == active),
            _ => |op, lanes| vote(op, lanes, |votes, active| votes == 0 || votes == active),
        }),
        Opcode::MATCH => compute_with([instruction.has(ALL).into(), instruction.modifiers.access_bytes()], match_lanes),
        Opcode::REDUX => {
            let flip = if instruction.has(S32) { 1 << 31 } else { 0 };
            compute_with(
                [flip, 0],
                match which(&[SUM, MIN, MAX, OR, XOR]) {
                    Some(SUM) => |op, lanes| reduce(op, lanes, 0, u32::wrapping_add),
                    Some(MIN) => |op, lanes| reduce(op, lanes, op.mode[0], u32::min),
                    Some(MAX) => |op, lanes| reduce(op, lanes, op.mode[0], u32::max),
                    Some(OR) => |op, lanes| reduce(op, lanes, 0, |a, b| a | b),
                    Some(_) => |op, lanes| reduce(op, lanes, 0, |a, b| a ^ b),
                    None => |op, lanes| reduce(op, lanes, 0, |a, b| a & b),
                },
            )
        }
        _ => None,
    }
}

/// The mode of `B2R`, which reads the block's last barrier as if that were a special register.
pub const BARRIER_RESULT: u32 = 1;

/// `pick` gets the lane, the distance, the first lane of its segment and the segment mask.
#[inline(always)]
fn shuffle(op: &Operation, lanes: &mut Lanes, upward: bool, pick: impl Fn(i32, i32, i32, i32) -> i32) {
    let [values, distances, bounds] = from_fn(|position| op.source(lanes, position));
    let picked: [_; LANES] = from_fn(|lane| {
        let (clamp, segment) = (bounds[lane] as i32 & 31, bounds[lane] as i32 >> 8 & 31);
        let first = lane as i32 & segment;
        let (from, limit) = (pick(lane as i32, distances[lane] as i32 & 31, first, segment), first | clamp & !segment);
        if (upward && from >= limit) || (!upward && from <= limit) { from } else { -1 }
    });
    let shuffled = from_fn(|lane| values[if picked[lane] < 0 { lane } else { picked[lane] as usize & 31 }]);
    lanes.write(op.result, shuffled);
    if op.result_flags[0] != Flag::SINK {
        lanes.write_flag(op.result_flags[0], mask_of(|lane| picked[lane] >= 0));
    }
}

#[inline(always)]
fn vote(op: &Operation, lanes: &mut Lanes, carried: impl Fn(u32, u32) -> bool) {
    let votes = lanes.flag(op.flags[0]) & lanes.active;
    lanes.write(op.result, [votes; LANES]);
    lanes.write_flag(op.result_flags[0], if carried(votes, lanes.active) { u32::MAX } else { 0 });
}

fn match_lanes(op: &Operation, lanes: &mut Lanes) {
    let ([all, bytes], active) = (op.mode, lanes.active);
    let values = lanes.wide(op.sources[0]).each(|value| if bytes == 8 { value } else { value as u32 as u64 });
    let peers: [u32; LANES] = from_fn(|lane| mask_of(|other| values[other] == values[lane]) & active);
    lanes.write(op.result, peers.each(|peers| if all == 1 && peers != active { 0 } else { peers }));
    lanes.write_flag(op.result_flags[0], mask_of(|lane| peers[lane] == active));
}

fn reduce(op: &Operation, lanes: &mut Lanes, flip: u32, join: fn(u32, u32) -> u32) {
    let values = op.source(lanes, 0);
    let total = each_bit(lanes.active).map(|lane| values[lane] ^ flip).reduce(join).unwrap_or(0);
    lanes.write(op.result, [total ^ flip; LANES]);
}

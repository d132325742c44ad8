//! Moves, integer arithmetic, logic and shifts.

use warpscope_isa::{Instruction, Modifier, Opcode, Operand, Part, Register, Value};
use wide::{i32x4, u32x4};

use super::constants::Constants;
use super::decode::{COMBINATIONS, Choice, combination, comparison, compute, compute_with, immediate};
use super::lanes::{
    Each, Flag, LANES, Lanes, Row, all_or_none, each_bit, from_fn, has_lane, join, mask_of, select, vector,
};
use super::operation::Operation;

const SIGN: u32 = 1 << 31;

pub fn choose(instruction: &Instruction) -> Option<Choice> {
    use Modifier::*;
    let has = |modifier| instruction.has(modifier);
    let signed = !has(U32);
    // Flipping the sign bit makes an unsigned comparison a signed one.
    let flip = if signed { 0 } else { SIGN };
    let negations = instruction.sources().iter().filter(|operand| operand.negated).count() as u32;
    match instruction.opcode.operation() {
        Opcode::MOV | Opcode::MOV32I | Opcode::RRO => compute(copy),
        // A meeting is kept by its lanes, and only the driver's functions, which are not run, return by such an address.
        Opcode::BMOV | Opcode::ENDCOLLECTIVE | Opcode::LEPC => compute(|_, _| {}),
        Opcode::LDC if has_fixed_constant(instruction) && has(B64) => compute(|op, lanes| {
            copy(op, lanes);
            lanes.write(op.result.plus(1), *lanes.row(op.sources[0].plus(1)));
        }),
        Opcode::LDC if has_fixed_constant(instruction) && instruction.modifiers.access_bytes() == 4 => compute(copy),
        Opcode::SEL | Opcode::FSEL => compute(|op, lanes| {
            lanes.write(op.result, select(lanes.flag(op.flags[0]), op.source(lanes, 0), op.source(lanes, 1)));
        }),
        Opcode::PRMT => compute(|op, lanes| op.map(lanes, permute)),
        Opcode::P2R => compute_with([first_predicate(instruction), immediate(instruction, 0)?], pack_predicates),
        Opcode::R2P => compute_with([first_predicate(instruction), immediate(instruction, 0)?], unpack_predicates),

        Opcode::IADD3 | Opcode::IADD if carries(instruction) => {
            compute_with([negations, has(X).into()], |op, lanes| {
                let [a, b, c] = from_fn(|position| *op.source(lanes, position));
                add_with_carries(op, lanes, [a, b, c], op.mode[0]);
            })
        }
        Opcode::IADD3 => compute(|op, lanes| op.map(lanes, |[a, b, c]| a.wrapping_add(b).wrapping_add(c))),
        Opcode::IADD | Opcode::VIADD => compute(|op, lanes| op.map(lanes, |[a, b]| a.wrapping_add(b))),
        Opcode::LEA | Opcode::ISCADD => shifted_add(instruction),
        Opcode::IMAD => multiply_add(instruction, signed, negations),
        Opcode::XMAD => short_multiply_add(instruction),
        Opcode::VABSDIFF => compute_with([flip ^ SIGN, 0], |op, lanes| {
            op.map(lanes, |[a, b, c]| (a ^ op.mode[0]).abs_diff(b ^ op.mode[0]).wrapping_add(c));
        }),
        Opcode::IDP if has(FOUR_BYTES) => {
            let mut signs = instruction.modifiers.types().map(|kind| u32::from(kind.is_signed()));
            compute_with([signs.next()?, signs.next()?], |op, lanes| {
                let bytes = |word: u32, signed| {
                    word.to_le_bytes().map(|byte| if signed == 1 { byte as i8 as u32 } else { byte.into() })
                };
                let add = |sum: u32, (a, b): (u32, u32)| sum.wrapping_add(a.wrapping_mul(b));
                op.map(lanes, |[a, b, c]| bytes(a, op.mode[0]).into_iter().zip(bytes(b, op.mode[1])).fold(c, add));
            })
        }
        Opcode::IABS => compute(|op, lanes| op.map(lanes, |[a]| (a as i32).unsigned_abs())),
        Opcode::IMNMX | Opcode::VIMNMX => compute_with([flip, has(RELU).into()], |op, lanes| {
            lanes.write(op.result, extreme(op, lanes, op.source(lanes, 0), op.source(lanes, 1)));
        }),
        Opcode::VIMNMX3 => compute_with([flip, has(RELU).into()], |op, lanes| {
            let of_two = extreme(op, lanes, op.source(lanes, 0), op.source(lanes, 1));
            lanes.write(op.result, extreme(op, lanes, &of_two, op.source(lanes, 2)));
        }),
        Opcode::VIADDMNMX => compute_with([flip, has(RELU).into()], |op, lanes| {
            let (a, b) = (op.source(lanes, 0), op.source(lanes, 1));
            let sum = from_fn(|lane| a[lane].wrapping_add(b[lane]));
            lanes.write(op.result, extreme(op, lanes, &sum, op.source(lanes, 2)));
        }),
        Opcode::ISETP if !has(X) => {
            let [bits, combination] = comparison(instruction)?;
            compute_with([bits | flip | if has(EX) { EXTENDED } else { 0 }, combination], compare)
        }

        Opcode::LOP3 => compute_with([immediate(instruction, 0)?, has(PAND).into()], logic),
        Opcode::LOP => compute_with([combination(instruction.modifiers.one_of(&COMBINATIONS)), 0], logic),
        Opcode::PLOP3 => compute_with([immediate(instruction, 1)?, immediate(instruction, 0)?], |op, lanes| {
            let [a, b, c] = op.flags.each(|flag| lanes.flag(flag));
            lanes.write_flag(op.result_flags[0], truth_table(op.mode[0], a, b, c));
            lanes.write_flag(op.result_flags[1], truth_table(op.mode[1], a, b, c));
        }),
        Opcode::PSETP => {
            let table = |position| combination(instruction.modifiers.0.get(position).copied());
            compute_with([table(0), table(1)], |op, lanes| {
                let [a, b, c] = op.flags.each(|flag| lanes.flag(flag));
                let first = truth_table(op.mode[0], a, b, 0);
                lanes.write_flag(op.result_flags[0], truth_table(op.mode[1], first, c, 0));
                lanes.write_flag(op.result_flags[1], truth_table(op.mode[1], !first, c, 0));
            })
        }

        Opcode::SHF => funnel_shift(instruction),
        Opcode::SHL => {
            compute_with([32, wrap(has(W), 32)], |op, lanes| shift(op, lanes, |a, _, by| a.unbounded_shl(by)))
        }
        Opcode::SHR if signed => compute_with([31, wrap(has(W), 32)], |op, lanes| {
            shift(op, lanes, |a, _, by| (a as i32 >> by) as u32);
        }),
        Opcode::SHR => {
            compute_with([32, wrap(has(W), 32)], |op, lanes| shift(op, lanes, |a, _, by| a.unbounded_shr(by)))
        }
        Opcode::SGXT => compute_with([signed.into(), 0], |op, lanes| {
            op.map(lanes, |[a, bits]| {
                let spare = 32 - bits.min(32);
                let top = a.unbounded_shl(spare);
                if op.mode[0] == 1 { (top as i32).unbounded_shr(spare) as u32 } else { top.unbounded_shr(spare) }
            });
        }),
        Opcode::BMSK => {
            compute(|op, lanes| op.map(lanes, |[at, bits]| (!u32::MAX.unbounded_shl(bits)).unbounded_shl(at)))
        }
        Opcode::POPC => compute(|op, lanes| op.map(lanes, |[a]| a.count_ones())),
        Opcode::BREV => compute(|op, lanes| op.map(lanes, |[a]| a.reverse_bits())),
        Opcode::FLO => compute_with([signed.into(), has(SH).into()], |op, lanes| {
            op.map(lanes, |[a]| match (a ^ all_or_none(op.mode[0] == 1 && a & SIGN != 0)).leading_zeros() {
                32 => u32::MAX,
                zeros if op.mode[1] == 1 => zeros,
                zeros => 31 - zeros,
            });
        }),
        _ => None,
    }
}

/// Whether a carry goes in or out, or may pass from the low word of a result to its high word.
pub fn carries(instruction: &Instruction) -> bool {
    let sets_carry = instruction.results().iter().any(|result| result.is_predicate() || result.part == Some(Part::CC));
    match instruction.opcode.operation() {
        Opcode::IADD3 | Opcode::IADD => sets_carry || instruction.has(Modifier::X),
        Opcode::LEA | Opcode::ISCADD => sets_carry || instruction.has(Modifier::HI),
        Opcode::IMAD => instruction.has(Modifier::WIDE) || instruction.has(Modifier::HI),
        _ => false,
    }
}

/// Whether it always loads the same constant: a uniform load, or one of a parameter that no guard can stop.
fn has_fixed_constant(instruction: &Instruction) -> bool {
    let [Operand { value: Value::Constant { bank, index, offset }, .. }] = *instruction.sources() else { return false };
    let is_sure = instruction.guard.register().is_some_and(Register::is_constant) && !instruction.guard.inverted;
    let is_parameter =
        bank == Constants::LAUNCH && (offset as u32).is_multiple_of(instruction.modifiers.access_bytes());
    index.is_none_or(Register::is_constant) && (instruction.opcode.is_uniform() || is_sure && is_parameter)
}

fn copy(op: &Operation, lanes: &mut Lanes) {
    lanes.write(op.result, *op.source(lanes, 0));
}

fn permute([low, selectors, high]: [u32; 3]) -> u32 {
    let bytes = join(low, high).to_le_bytes();
    u32::from_le_bytes(from_fn(|position| {
        let selector = selectors >> (4 * position);
        let byte = bytes[selector as usize & 7];
        if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    }))
}

fn first_predicate(instruction: &Instruction) -> u32 {
    if instruction.opcode.is_uniform() { Flag::UNIFORM_BASE.into() } else { 0 }
}

fn pack_predicates(op: &Operation, lanes: &mut Lanes) {
    let [first, chosen] = op.mode;
    let mut values = op.source(lanes, 0).each(|word| word & !chosen);
    for bit in each_bit(chosen & 0x7f) {
        let predicate = lanes.predicates[first as usize + bit];
        values = from_fn(|lane| values[lane] | u32::from(has_lane(predicate, lane)) << bit);
    }
    lanes.write(op.result, values);
}

fn unpack_predicates(op: &Operation, lanes: &mut Lanes) {
    let [first, chosen] = op.mode;
    for bit in each_bit(chosen & 0x7f) {
        let source = op.source(lanes, 0);
        lanes.write_flag(first as u8 + bit as u8, mask_of(|lane| source[lane] >> bit & 1 == 1));
    }
}

/// Adds the terms, `bias` and, if `mode[1]` is odd, the source predicates. Each carry out sets one result predicate.
#[inline(always)]
fn add_with_carries(op: &Operation, lanes: &mut Lanes, [a, b, c]: [Row; 3], bias: u32) {
    let [first, second] = from_fn(|position| lanes.flag(op.flags[position]) & all_or_none(op.mode[1] & 1 == 1));
    let small = match (first, second) {
        (0, 0) => [bias; LANES],
        _ => from_fn(|lane| bias + u32::from(has_lane(first, lane)) + u32::from(has_lane(second, lane))),
    };
    if op.result_flags == [Flag::SINK; 2] {
        let sum = |lane: usize| a[lane].wrapping_add(b[lane]).wrapping_add(c[lane]).wrapping_add(small[lane]);
        return lanes.write(op.result, from_fn(sum));
    }
    let (mut sums, mut carries) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let mut sum = a[lane];
        for term in [b[lane], c[lane], small[lane]] {
            sum = sum.wrapping_add(term);
            carries[lane] += u32::from(sum < term);
        }
        sums[lane] = sum;
    }
    lanes.write(op.result, sums);
    lanes.write_flag(op.result_flags[0], mask_of(|lane| carries[lane] > 0));
    if op.result_flags[1] != Flag::SINK {
        lanes.write_flag(op.result_flags[1], mask_of(|lane| carries[lane] > 1));
    }
}

/// `mode[0]` is the shift. `mode[1]` has `.X` in bit 0, `.SX32` in bit 1, and the negations of the two terms above.
fn shifted_add(instruction: &Instruction) -> Option<Choice> {
    let has = |modifier| u32::from(instruction.has(modifier));
    let negated = |position: usize| instruction.sources().get(position).map(|operand| u32::from(operand.negated));
    let mode = [
        immediate(instruction, 0)? & 31,
        has(Modifier::X) | has(Modifier::SX32) << 1 | negated(0)? << 2 | negated(1)? << 3,
    ];
    if instruction.has(Modifier::HI) {
        compute_with(mode, |op, lanes| {
            let [by, details] = op.mode;
            let (low, high) = (op.source(lanes, 0), op.source(lanes, 2));
            let high = if details & 2 == 0 {
                high.each(|h| h ^ all_or_none(details & 4 != 0))
            } else {
                low.each(|l| (l as i32 >> 31) as u32)
            };
            let shifted = from_fn(|lane| high[lane] << by | low[lane] >> 1 >> (31 - by));
            add_with_carries(op, lanes, [shifted, *op.source(lanes, 1), [0; LANES]], (details >> 2).count_ones());
        })
    } else if carries(instruction) {
        compute_with(mode, |op, lanes| {
            let [by, details] = op.mode;
            let terms = [op.source(lanes, 0).each(|a| a << by), *op.source(lanes, 1), [0; LANES]];
            add_with_carries(op, lanes, terms, ((details >> 2 & 1) << by) + (details >> 3));
        })
    } else {
        compute_with(mode, |op, lanes| op.map(lanes, |[a, b]| (a << op.mode[0]).wrapping_add(b)))
    }
}

fn multiply_add(instruction: &Instruction, signed: bool, negations: u32) -> Option<Choice> {
    let has = |modifier| instruction.has(modifier);
    let mode = [negations, has(Modifier::X).into()];
    let negates_factor = instruction.sources().iter().take(2).any(|factor| factor.negated);
    match (has(Modifier::WIDE), has(Modifier::HI), signed) {
        (true, _, _) | (_, true, _) if negates_factor => None,
        (true, _, true) => compute_with(mode, whole_sum::<true>),
        (true, _, false) => compute_with(mode, whole_sum::<false>),
        (_, true, true) => compute_with(mode, high_sum::<true>),
        (_, true, false) => compute_with(mode, high_sum::<false>),
        _ if has(Modifier::X) => compute(|op, lanes| {
            let ([a, b, c], carry) = (from_fn(|position| op.source(lanes, position)), lanes.flag(op.flags[0]));
            let sum = |lane: usize| {
                a[lane].wrapping_mul(b[lane]).wrapping_add(c[lane]).wrapping_add(has_lane(carry, lane).into())
            };
            lanes.write(op.result, from_fn(sum));
        }),
        _ if has(Modifier::MOV) => compute(|op, lanes| lanes.write(op.result, *op.source(lanes, 2))),
        _ => compute(|op, lanes| op.map(lanes, |[a, b, c]| a.wrapping_mul(b).wrapping_add(c))),
    }
}

fn whole_sum<const SIGNED: bool>(op: &Operation, lanes: &mut Lanes) {
    let [low, high] = wide_sum::<SIGNED>(op, lanes);
    lanes.write(op.result, low);
    lanes.write(op.result.plus(1), high);
}

fn high_sum<const SIGNED: bool>(op: &Operation, lanes: &mut Lanes) {
    let [_, high] = wide_sum::<SIGNED>(op, lanes);
    lanes.write(op.result, high);
}

/// `a * b + c` in 64 bits, as its low and its high words. It also sets the carry, where one is asked for.
#[inline(always)]
fn wide_sum<const SIGNED: bool>(op: &Operation, lanes: &mut Lanes) -> [Row; 2] {
    let (a, b) = (op.source(lanes, 0), op.source(lanes, 1));
    let (c_low, c_high) = (op.source(lanes, 2), lanes.row(op.sources[2].plus(1)));
    let high_product = |a: i32x4, b: i32x4| match SIGNED {
        true => a.mul_keep_high(b),
        false => bytemuck::cast(bytemuck::cast::<_, u32x4>(a).mul_keep_high(bytemuck::cast(b))),
    };
    let highs: [_; LANES / 4] = from_fn(|at| high_product(vector(a, at), vector(b, at)));
    let mut product = [from_fn(|lane| a[lane].wrapping_mul(b[lane])), bytemuck::cast(highs)];
    if op.mode != [0; 2] {
        let carry = lanes.flag(op.flags[0]) & all_or_none(op.mode[1] == 1);
        product = add_to_wide(product, &from_fn(|lane| op.mode[0] + u32::from(has_lane(carry, lane))));
    }
    let [low, high] = add_to_wide(product, c_low);
    let high: Row = from_fn(|lane| high[lane].wrapping_add(c_high[lane]));
    if op.result_flags[0] != Flag::SINK {
        let carries = mask_of(|lane| join(low[lane], high[lane]) < join(c_low[lane], c_high[lane]));
        lanes.write_flag(op.result_flags[0], carries);
    }
    [low, high]
}

#[inline(always)]
fn add_to_wide([low, high]: [Row; 2], term: &Row) -> [Row; 2] {
    let low: Row = from_fn(|lane| low[lane].wrapping_add(term[lane]));
    [low, from_fn(|lane| high[lane].wrapping_add((low[lane] < term[lane]).into()))]
}

/// `XMAD`. `mode[0]` holds the positions of the two factors' halves, and `mode[1]` a bit for each modifier.
fn short_multiply_add(instruction: &Instruction) -> Option<Choice> {
    use Modifier::{CBCC, CHI, CLO, MRG, PSL};
    if instruction.modifiers.0.iter().any(|modifier| ![CBCC, CHI, CLO, MRG, PSL].contains(modifier)) {
        return None;
    }
    let bit = |modifier, position: u32| u32::from(instruction.has(modifier)) << position;
    let half = |position: usize| Some(if instruction.sources().get(position)?.part == Some(Part::H1) { 16 } else { 0 });
    let mode = [half(0)? | half(1)? << 8, bit(PSL, 0) | bit(MRG, 1) | bit(CBCC, 2) | bit(CHI, 3) | bit(CLO, 4)];
    compute_with(mode, |op, lanes| {
        let (a_shift, b_shift) = (op.mode[0] & 0xff, op.mode[0] >> 8);
        let [psl, mrg, cbcc, chi, clo] = from_fn(|position| op.mode[1] >> position & 1);
        op.map(lanes, |[a, b, c]| {
            let product = ((a >> a_shift & 0xffff) * (b >> b_shift & 0xffff)) << (16 * psl);
            let addend = (c >> (16 * chi) & u32::MAX >> (16 * clo)).wrapping_add(b << 16 & cbcc.wrapping_neg());
            product.wrapping_add(addend) & u32::MAX >> (16 * mrg) | b << 16 & mrg.wrapping_neg()
        });
    })
}

/// The minimum where the source predicate holds, else the maximum. With `mode[1]` it is at least 0.
#[inline(always)]
fn extreme(op: &Operation, lanes: &Lanes, a: &Row, b: &Row) -> Row {
    let (flip, minimum) = (op.mode[0], lanes.flag(op.flags[0]));
    from_fn(|lane| {
        let less = ((a[lane] ^ flip) as i32) < ((b[lane] ^ flip) as i32);
        let chosen = if less == has_lane(minimum, lane) { a[lane] } else { b[lane] };
        if op.mode[1] == 1 { (chosen as i32).max(0) as u32 } else { chosen }
    })
}

/// In a comparison's mode: these are high words, so a tie is settled by the second source predicate.
const EXTENDED: u32 = 1 << 4;

fn compare(op: &Operation, lanes: &mut Lanes) {
    let (a, b, mode) = (op.source(lanes, 0), op.source(lanes, 1), op.mode[0]);
    let ordered = |word: u32| (word ^ mode & SIGN) as i32;
    let mut outcome = match mode & 7 {
        0 => 0,
        1 | 6 => mask_of(|lane| ordered(a[lane]) < ordered(b[lane])),
        2 | 5 => mask_of(|lane| a[lane] == b[lane]),
        _ => mask_of(|lane| ordered(a[lane]) <= ordered(b[lane])),
    } ^ all_or_none(mode & 4 != 0);
    if mode & EXTENDED != 0 {
        let tied = mask_of(|lane| a[lane] == b[lane]);
        outcome = outcome & !tied | lanes.flag(op.flags[1]) & tied;
    }
    op.set_predicates(lanes, outcome);
}

/// Bit `4a + 2b + c` of the table, for every bit of the three words.
#[inline(always)]
pub fn truth_table(table: u32, a: u32, b: u32, c: u32) -> u32 {
    let entry = |index: u32| all_or_none(table >> index & 1 == 1);
    let pick = |by: u32, set: u32, clear: u32| clear ^ (by & (set ^ clear));
    let of_c = |index: u32| pick(c, entry(index + 1), entry(index));
    pick(a, pick(b, of_c(6), of_c(4)), pick(b, of_c(2), of_c(0)))
}

fn logic(op: &Operation, lanes: &mut Lanes) {
    let [a, b, c] = from_fn(|position| op.source(lanes, position));
    let values: Row = match op.mode[0] {
        0xc0 => from_fn(|lane| a[lane] & b[lane]),
        0xfc => from_fn(|lane| a[lane] | b[lane]),
        0x3c => from_fn(|lane| a[lane] ^ b[lane]),
        table => from_fn(|lane| truth_table(table, a[lane], b[lane], c[lane])),
    };
    lanes.write(op.result, values);
    if op.result_flags[0] != Flag::SINK {
        let (nonzero, other) = (mask_of(|lane| values[lane] != 0), lanes.flag(op.flags[0]));
        lanes.write_flag(op.result_flags[0], if op.mode[1] == 1 { nonzero & other } else { nonzero | other });
    }
}

/// What to keep of a shift's distance: `.W` wraps it, and without that it is clamped.
fn wrap(wraps: bool, bits: u32) -> u32 {
    if wraps { bits - 1 } else { u32::MAX }
}

fn funnel_shift(instruction: &Instruction) -> Option<Choice> {
    let has = |modifier| instruction.has(modifier);
    let kind = instruction.modifiers.types().next().unwrap_or(Modifier::U32);
    let bits = 8 * kind.bytes()?;
    let mode = [bits, wrap(has(Modifier::W), bits)];
    compute_with(
        mode,
        match (has(Modifier::L), has(Modifier::HI), kind.is_signed()) {
            (true, false, _) => |op, lanes| shift(op, lanes, |low, _, by| low.unbounded_shl(by)),
            (true, true, _) => {
                |op, lanes| shift(op, lanes, |low, high, by| (join(low, high).unbounded_shl(by) >> 32) as u32)
            }
            (false, true, false) => |op, lanes| shift(op, lanes, |_, high, by| high.unbounded_shr(by)),
            (false, true, true) => |op, lanes| shift(op, lanes, |_, high, by| (high as i32 >> by.min(31)) as u32),
            (false, false, false) => {
                |op, lanes| shift(op, lanes, |low, high, by| join(low, high).unbounded_shr(by) as u32)
            }
            (false, false, true) => {
                |op, lanes| shift(op, lanes, |low, high, by| (join(low, high) as i64 >> by.min(63)) as u32)
            }
        },
    )
}

/// The sources are the low word, the distance and the high word; the mode is the longest distance and its [`wrap`].
#[inline(always)]
fn shift(op: &Operation, lanes: &mut Lanes, apply: impl Fn(u32, u32, u32) -> u32) {
    let distance = |word: u32| (word & op.mode[1]).min(op.mode[0]);
    if op.same_in_all_lanes[1] {
        // One distance for all lanes is the only kind of shift that SIMD has everywhere.
        let by = distance(op.source(lanes, 1)[0]);
        op.map(lanes, |[low, _, high]| apply(low, high, by));
    } else {
        op.map(lanes, |[low, by, high]| apply(low, high, distance(by)));
    }
}

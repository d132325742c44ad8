//! From instructions to operations.

use half::f16;
use rustc_hash::FxHashMap;
use warpscope_isa::{Class, File, Instruction, Modifier, Opcode, Operand, Part, Program, Register, Value};
use warpscope_model::Diagnostic;

use super::constants::Constants;
use super::lanes::{Flag, LANES, RowId, Stored};
use super::operation::{Action, Adjustment, Adjustments, Compute, Operation};
use super::{control, convert, float, halves, integer, memory, warp};

pub struct Decoded {
    pub operations: Vec<Operation>,
    pub pool: Vec<Stored>,
    /// Rows that each warp needs.
    pub rows: usize,
}

pub fn decode(program: &Program, constants: &Constants) -> Result<Decoded, Diagnostic> {
    let named = |file| {
        let all =
            program.instructions.iter().flat_map(|instruction| &instruction.operands).flat_map(Operand::registers);
        all.flat_map(Register::each).filter(|r| r.file == file).map(|r| r.index + 1).max().unwrap_or(0)
    };
    // Calls to the driver use R4 to R7, and an operand of the wrong width must not reach past the end.
    let uniform_base = named(File::General).max(8);
    let rows = (uniform_base + named(File::Uniform) + 3) as usize;
    let pool = vec![Stored::default(); RowId::RESERVED];
    let mut decoder = Decoder { program, constants, uniform_base, pool, pooled: FxHashMap::default() };
    let operations = program.instructions.iter().map(|instruction| {
        let unsupported = || Diagnostic::error(format!("`{instruction}` is not supported")).at(instruction.span);
        decoder.operation(instruction).ok_or_else(unsupported)
    });
    Ok(Decoded { operations: operations.collect::<Result<_, _>>()?, pool: decoder.pool, rows })
}

/// How the signs on a source are meant.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Arithmetic {
    Integer,
    /// `-x` is `~x`, and the operation adds the 1, so that its carry comes out right.
    Carrying,
    Halves,
    Float,
    Double,
}

pub struct Decoder<'a> {
    pub program: &'a Program,
    constants: &'a Constants,
    uniform_base: u32,
    pool: Vec<Stored>,
    pooled: FxHashMap<(u32, Option<u32>), RowId>,
}

/// An action and its mode.
pub type Choice = (Action, [u32; 2]);

pub fn compute(function: Compute) -> Option<Choice> {
    compute_with([0; 2], function)
}

pub fn compute_with(mode: [u32; 2], function: Compute) -> Option<Choice> {
    Some((Action::Compute(function), mode))
}

/// The last integer among the sources but `skip`.
pub fn immediate(instruction: &Instruction, skip: usize) -> Option<u32> {
    let integer = |operand: &Operand| if let Value::Integer(n) = operand.value { Some(n as u32) } else { None };
    instruction.sources().iter().rev().filter_map(integer).nth(skip)
}

/// The truth table that joins a comparison with its source predicate.
pub fn combination(modifier: Option<Modifier>) -> u32 {
    match modifier {
        Some(Modifier::OR) => 0xfc,
        Some(Modifier::XOR) => 0x3c,
        Some(Modifier::PASS_B) => 0xcc,
        _ => 0xc0,
    }
}

pub const COMBINATIONS: [Modifier; 4] = [Modifier::AND, Modifier::OR, Modifier::XOR, Modifier::PASS_B];

/// The mode of a comparison: a bit each for less, equal, greater and unordered, and its [`combination`].
pub fn comparison(instruction: &Instruction) -> Option<[u32; 2]> {
    use Modifier::*;
    let by_bits = [F, LT, EQ, LE, GT, NE, GE, NUM, NAN, LTU, EQU, LEU, GTU, NEU, GEU, T];
    let bits = by_bits.iter().position(|&modifier| instruction.has(modifier))?;
    Some([bits as u32, combination(instruction.modifiers.one_of(&COMBINATIONS))])
}

impl Decoder<'_> {
    fn operation(&mut self, instruction: &Instruction) -> Option<Operation> {
        let families = [integer::choose, float::choose, halves::choose, convert::choose, warp::choose];
        let (action, mode) = (families.iter().find_map(|choose| choose(instruction)))
            .or_else(|| memory::choose(instruction, self))
            .or_else(|| control::choose(instruction, self))?;
        let (result_flags, results): (Vec<&Operand>, Vec<_>) =
            instruction.results().iter().partition(|o| o.is_predicate());
        let mut operation = Operation {
            action,
            mode,
            guard: flag(&instruction.guard)?,
            uniform: instruction
                .writes()
                .any(|register| matches!(register.file, File::Uniform | File::UniformPredicate)),
            result: RowId::SINK,
            result_flags: [Flag::SINK; 2],
            sources: [RowId::ZERO; 4],
            same_in_all_lanes: [true; 4],
            flags: [if instruction.has(Modifier::X) { Flag::FALSE } else { Flag::TRUE }; 3],
            adjustments: Box::default(),
        };
        if let Some(result) = results.first() {
            let register = result.register()?;
            operation.result = if register.is_constant() { RowId::SINK } else { self.row(register) };
            if result.part == Some(Part::CC) {
                operation.result_flags[0] = Flag::CARRY;
            }
        }
        for (position, operand) in result_flags.into_iter().enumerate() {
            let index = flag(operand)?.index;
            *operation.result_flags.get_mut(position)? = if index == Flag::ALWAYS { Flag::SINK } else { index };
        }
        if instruction.has(Modifier::X) {
            operation.flags[0] = Flag { index: Flag::CARRY, inverted: false };
        }
        for (position, operand) in instruction.sources().iter().filter(|o| o.is_predicate()).enumerate() {
            *operation.flags.get_mut(position)? = flag(operand)?;
        }
        self.place_sources(instruction, &mut operation)?;
        Some(operation)
    }

    fn place_sources(&mut self, instruction: &Instruction, operation: &mut Operation) -> Option<()> {
        let arithmetic = arithmetic(instruction);
        let mut adjustments = Adjustments::new();
        let mut operands = instruction.sources().iter().filter(|operand| !operand.is_predicate());
        let mut position = 0;
        while let Some(operand) = operands.next() {
            let row = match (operand.value, arithmetic) {
                (Value::Register(register), _) => self.row(register),
                (Value::Integer(value), _) => self.pooled_pair(value as u64),
                (Value::Float(value), Arithmetic::Double) => self.pooled_pair(value.to_bits()),
                (Value::Float(high), Arithmetic::Halves) => {
                    let Value::Float(low) = operands.next()?.value else { return None };
                    let bits = |value| u32::from(f16::from_f64(value).to_bits());
                    self.pooled(bits(high) << 16 | bits(low), None)
                }
                (Value::Float(value), _) => self.pooled((value as f32).to_bits(), None),
                (Value::Constant { bank, offset, .. }, _) => self.pooled_pair(self.constants.pair(bank, offset as u32)),
                _ => continue,
            };
            // XMAD chooses its halves itself, as some of its forms use both.
            let operand = &Operand { part: operand.part.filter(|_| instruction.opcode != Opcode::XMAD), ..*operand };
            *operation.sources.get_mut(position)? = adjust(operand, row, position, arithmetic, &mut adjustments);
            operation.same_in_all_lanes[position] =
                operand.register().is_none_or(|r| r.file != File::General || r.is_constant());
            position += 1;
        }
        operation.adjustments = adjustments.as_slice().into();
        Some(())
    }

    pub fn row(&self, register: Register) -> RowId {
        match register.file {
            _ if register.is_constant() => RowId::ZERO,
            File::Uniform => RowId::own(self.uniform_base + register.index),
            _ => RowId::own(register.index),
        }
    }

    fn pooled_pair(&mut self, value: u64) -> RowId {
        self.pooled(value as u32, Some((value >> 32) as u32))
    }

    fn pooled(&mut self, low: u32, high: Option<u32>) -> RowId {
        *self.pooled.entry((low, high)).or_insert_with(|| {
            let id = RowId::pooled(self.pool.len() as u32);
            self.pool.extend([Stored([low; LANES]), Stored([high.unwrap_or(0); LANES])]);
            id
        })
    }
}

fn flag(operand: &Operand) -> Option<Flag> {
    let register = operand.register()?;
    let index = match register.file {
        _ if register.is_constant() => Flag::ALWAYS,
        File::UniformPredicate => Flag::UNIFORM_BASE + register.index as u8,
        _ => register.index as u8,
    };
    Some(Flag { index, inverted: operand.inverted })
}

fn arithmetic(instruction: &Instruction) -> Arithmetic {
    use Opcode::*;
    match instruction.opcode.operation() {
        FADD | FMUL | FFMA | FMNMX | FSEL | FSET | FSETP | FCHK | MUFU | RRO | F2FP => Arithmetic::Float,
        HADD2 | HMUL2 | HFMA2 | HMNMX2 | HSET2 | HSETP2 => Arithmetic::Halves,
        F2I | F2F | FRND => match instruction.conversion().1 {
            Modifier::F64 => Arithmetic::Double,
            Modifier::F16 => Arithmetic::Halves,
            _ => Arithmetic::Float,
        },
        _ if instruction.class() == Class::Fp64 => Arithmetic::Double,
        _ if integer::carries(instruction) => Arithmetic::Carrying,
        _ => Arithmetic::Integer,
    }
}

/// The row to read for `operand`, after any adjustments that its signs and part call for.
fn adjust(operand: &Operand, from: RowId, position: usize, arithmetic: Arithmetic, list: &mut Adjustments) -> RowId {
    if !(operand.negated || operand.absolute || operand.inverted || operand.part.is_some()) {
        return from;
    }
    let to = RowId::SCRATCH.plus(2 * position as u32);
    let copy = Adjustment { from, to, part: operand.part, and: u32::MAX, xor: 0, add: 0 };
    let signed = |sign: u32| Adjustment {
        and: if operand.absolute { !sign } else { u32::MAX },
        xor: if operand.negated { sign } else { 0 },
        ..copy
    };
    let upper = |adjustment| Adjustment { from: from.plus(1), to: to.plus(1), ..adjustment };
    let flipped = Adjustment { xor: if operand.negated || operand.inverted { u32::MAX } else { 0 }, ..copy };
    match arithmetic {
        Arithmetic::Float => list.push(signed(1 << 31)),
        Arithmetic::Halves => list.push(signed(0x8000_8000)),
        Arithmetic::Double => list.extend([copy, upper(signed(1 << 31))]),
        Arithmetic::Integer => list.push(Adjustment { add: operand.negated.into(), ..flipped }),
        Arithmetic::Carrying => list.extend([flipped, upper(flipped)]),
    }
    to
}

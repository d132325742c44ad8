//! The single registers that an instruction reads or writes. Every pass of the compiler asks, so nothing is collected.

use crate::{External, File, Instruction, Modifier, Opcode, Operand, Part, Register, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Read,
    Write,
}

/// Those of the operands come first, then the predicates that `PR` stands for, then the others that no operand names.
pub struct Singles<'a> {
    instruction: &'a Instruction,
    usage: Use,
    /// The operands still to come, and how many registers of the first have been taken.
    operands: &'a [Operand],
    taken: u8,
    /// The predicates of `PR` still to come, as bits.
    packed: u8,
    /// How many of the others have been taken.
    implied: u8,
    /// What is left of the last pair or quad.
    group: Register,
}

const NOTHING: Register = Register::RZ;

impl<'a> Singles<'a> {
    #[inline(always)]
    pub fn new(instruction: &'a Instruction, operands: &'a [Operand], usage: Use) -> Self {
        Self { instruction, usage, operands, taken: 0, packed: packed(instruction, usage), implied: 0, group: NOTHING }
    }

    fn next_group(&mut self) -> Option<Register> {
        if let [operand, others @ ..] = self.operands {
            let named = match (&operand.value, self.taken) {
                (Value::Address(address), 0 | 1) => {
                    self.taken += 1;
                    return Some(if self.taken == 1 { address.base } else { address.uniform.unwrap_or(NOTHING) });
                }
                (Value::Address(address), _) => address.descriptor,
                (Value::Constant { index, .. }, _) => *index,
                _ => operand.register(),
            };
            (self.operands, self.taken) = (others, 0);
            return Some(named.unwrap_or(NOTHING));
        }
        let Instruction { opcode, guard, operands, .. } = self.instruction;
        if self.packed != 0 {
            let file = if opcode.is_uniform() { File::UniformPredicate } else { File::Predicate };
            let index = self.packed.trailing_zeros();
            self.packed &= self.packed - 1;
            return Some(Register::new(file, index));
        }
        self.implied = self.implied.saturating_add(1);
        let reads = self.usage == Use::Read;
        Some(match (self.implied, operands.as_slice()) {
            // What is passed to or from a function of the driver.
            (1, [.., Operand { value: Value::External(External::Print | External::AssertFailed), .. }]) => {
                Register { file: File::General, index: External::FIRST_ARGUMENT, width: if reads { 4 } else { 1 } }
            }
            (2, _) if reads => guard.register().unwrap_or(NOTHING),
            (3, _) if reads && *opcode == Opcode::IADD && self.instruction.has(Modifier::X) => Register::CARRY,
            (3, [Operand { part: Some(Part::CC), .. }, ..]) if !reads => Register::CARRY,
            (1 | 2, _) => NOTHING,
            _ => return None,
        })
    }
}

fn packed(instruction: &Instruction, usage: Use) -> u8 {
    match (instruction.opcode, usage, instruction.operands.as_slice()) {
        (Opcode::P2R | Opcode::UP2UR, Use::Read, [.., last])
        | (Opcode::R2P | Opcode::UR2UP, Use::Write, [.., last])
            if let Value::Integer(mask) = last.value =>
        {
            mask as u8 & ((1 << File::Predicate.size()) - 1)
        }
        _ => 0,
    }
}

impl Iterator for Singles<'_> {
    type Item = Register;

    fn next(&mut self) -> Option<Register> {
        while self.group.width == 0 || self.group.is_constant() {
            self.group = self.next_group()?;
        }
        let Register { file, index, width } = self.group;
        self.group = Register { file, index: index + 1, width: width - 1 };
        Some(Register::new(file, index))
    }
}

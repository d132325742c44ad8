//! From Volta on, a move, sum or shift can run on the ALU or on the multiplier. This picks whichever has less to do.

use warpscope_gpu::Capability;
use warpscope_isa::Modifier::*;
use warpscope_isa::{Class, File, Hazards, Instruction, Opcode, Operand, Register, Value};
use warpscope_model::Pipe;

use super::machine::Machine;

pub fn balance(machine: &mut Machine, hazards: &Hazards) {
    let capability = hazards.card.capability;
    if capability < Capability::VOLTA {
        return;
    }
    let cost = |class: Class| hazards.timing(class).interval;
    for block in machine.blocks.iter_mut() {
        let (mut alu, mut multiplier, mut choices) = (0, 0, Vec::new());
        for (position, item) in block.items.iter().enumerate() {
            let class = item.instruction.class();
            match (on_multiplier(&item.instruction, capability), hazards.timing(class).pipe) {
                (Some(other), _) => choices.push((position, other)),
                (_, Some(Pipe::Alu)) => alu += cost(class),
                (_, Some(Pipe::Fma)) => multiplier += cost(class),
                _ => {}
            }
        }
        // The multiplier's share is spread evenly over the block.
        let count = choices.len() as u32;
        let share = ((alu + count * cost(Class::Alu)).saturating_sub(multiplier))
            .div_ceil(cost(Class::Alu) + cost(Class::Imad))
            .min(count);
        for (rank, (position, other)) in (0u64..).zip(choices) {
            if rank * u64::from(share) % u64::from(count) < u64::from(share) {
                let instruction = &mut block.items[position].instruction;
                *instruction = Instruction { guard: instruction.guard, span: instruction.span, ..other };
            }
        }
        if matches!(capability.0, 80 | 90) {
            let halves = block.items.iter_mut().filter(|item| item.instruction.opcode == Opcode::HFMA2);
            let plain = halves.filter(|item| item.instruction.operands.iter().all(|operand| operand.part.is_none()));
            plain.step_by(2).for_each(|item| item.instruction.modifiers.0.insert(0, MMA));
        }
    }
}

/// The same operation as a form of `IMAD`, or as `VIADD`.
fn on_multiplier(instruction: &Instruction, capability: Capability) -> Option<Instruction> {
    let zero = Operand::from(Register::RZ);
    let number = |value: i64| Operand::from(Value::Integer(value));
    let is_own = |operand: Operand| operand.register().is_some_and(|register| register.file == File::General);
    let imad = |modifiers, operands: [Operand; 4]| Some(Instruction::new(Opcode::IMAD, modifiers, operands.into()));
    match (instruction.opcode, &instruction.operands[..]) {
        (Opcode::MOV, &[to, from]) => imad(&[MOV, U32], [to, zero, zero, from]),
        (Opcode::IADD3, &[to, a, b, c]) if c == zero && !b.is_predicate() => match [a, b] {
            [a, b] | [b, a] if a == zero => imad(&[MOV], [to, zero, zero, b]),
            [a, b] | [b, a] if is_own(a) && is_own(b) && !a.negated => imad(&[IADD], [to, a, number(1), b]),
            _ if capability >= Capability::HOPPER && !a.negated => {
                Some(Instruction::new(Opcode::VIADD, &[], vec![to, a, b]))
            }
            _ => None,
        },
        (Opcode::IADD3, &[to, a, b, c, carry, _]) if a == zero && c == zero && instruction.has(X) => {
            Some(Instruction::new(Opcode::IMAD, &[X], vec![to, zero, zero, b, carry]))
        }
        (Opcode::SHF, &[to, a, Operand { value: Value::Integer(by @ ..31), .. }, _])
            if instruction.modifiers.0[..] == [L, U32] =>
        {
            imad(&[SHL, U32], [to, a, number(1 << by), zero])
        }
        (Opcode::LEA, &[to, a, b, Operand { value: Value::Integer(by @ ..31), .. }]) if is_own(b) && !a.negated => {
            imad(&[], [to, a, number(1 << by), b])
        }
        _ => None,
    }
}

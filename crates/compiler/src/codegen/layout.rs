//! Lays the blocks out one after another, with their branches and addresses.

use warpscope_gpu::Capability;
use warpscope_isa::Modifier::{SC, VC};
use warpscope_isa::{Abi, Instruction, Modifier, Opcode, Operand, Register, Value};
use warpscope_model::Span;

use super::Target;
use super::machine::{Ending, Machine, STACK_POINTER, not};
use crate::ir::{Block, Dominators, Function, Nest};

/// As the source has them, but that a loop's own blocks come before what follows it.
pub fn order(function: &Function, nest: &Nest) -> Vec<Block> {
    let mut edges = function.edges();
    let start = |block: Block| {
        let block = &function.blocks[block];
        block.insts.first().map_or(block.exit_span, |&first| function.values[first].span).start
    };
    let rank = |to: Block| (!nest.depth(to), !function.blocks[to].cold, start(to));
    for successors in edges.iter_mut().filter(|successors| matches!(successors[..], [a, b] if rank(a) > rank(b))) {
        successors.reverse();
    }
    Dominators::new(&edges, Block::ENTRY).flow
}

struct Listing<'a> {
    target: Target<'a>,
    instructions: Vec<Instruction>,
}

pub fn flatten(mut machine: Machine, target: Target<'_>) -> Vec<Instruction> {
    let mut listing = Listing { target, instructions: Vec::new() };
    listing.prologue(
        machine.frame_bytes(),
        machine.blocks[Block::ENTRY]
            .items
            .first()
            .map_or(machine.blocks[Block::ENTRY].span, |item| item.instruction.span),
    );
    if !target.debug {
        machine.skip_empty_blocks(|_| true);
        machine.order.retain(|&block| block == Block::ENTRY || !machine.blocks[block].only_exits());
    }
    // A slow path lies after all else, as the function that nvcc calls for it does. Only the way there stays.
    let is_far = |block: Block| machine.blocks[block].cold;
    let places = machine.order.iter().map(|&block| (block, is_far(block)));
    let places: Vec<_> =
        places.chain(machine.order.iter().filter(|&&block| is_far(block)).map(|&block| (block, false))).collect();
    let (mut starts, mut ends) = (machine.blocks.with(0), machine.blocks.with(0));
    for (position, &(block, is_stub)) in places.iter().enumerate() {
        let (ending, span) = (machine.blocks[block].ending, machine.blocks[block].span);
        if is_stub {
            listing.go(Register::PT.into(), Some(block), span);
            continue;
        }
        starts[block] = listing.instructions.len();
        listing.instructions.extend(machine.blocks[block].items.iter().map(|item| item.instruction.clone()));
        ends[block] = listing.instructions.len();
        let next = places.get(position + 1).map(|&(next, _)| next).filter(|_| !target.debug);
        let place = |to: Block| Some(to).filter(|&to| target.debug || !machine.blocks[to].only_exits());
        let last = match ending {
            Ending::Exit => None,
            Ending::Jump(to) => Some(to),
            Ending::Branch(condition, [first, second]) => {
                // A loop's last branch goes round, even where the other way is to exit.
                let rank = |to: Block| {
                    (Some(to) == next && place(to).is_some(), starts[to] == 0 && place(to).is_some(), starts[to] == 0)
                };
                let (guard, taken, other) = if rank(first) < rank(second) {
                    (condition, first, second)
                } else {
                    (not(condition), second, first)
                };
                listing.go(guard, place(taken), span);
                Some(other)
            }
        };
        if last.is_none() || last != next {
            listing.go(Register::PT.into(), last.and_then(place), span);
        }
    }
    let address = |index: usize| address(index as u32, target.card.capability);
    for (index, instruction) in listing.instructions.iter_mut().enumerate() {
        instruction.address = address(index);
        let positions = if instruction.opcode == Opcode::BRA { &starts } else { &ends };
        if let Some(Operand { value: Value::Target(block), .. }) = instruction.operands.last_mut() {
            *block = address(positions[Block(*block)]);
        }
    }
    listing.instructions
}

/// Before Volta, every fourth word holds the control bits of the next three instructions.
fn address(index: u32, capability: Capability) -> u32 {
    if capability < Capability::VOLTA { 8 * (1 + index + index / 3) } else { 16 * index }
}

impl Listing<'_> {
    fn push(&mut self, guard: Operand, opcode: Opcode, modifiers: &[Modifier], operands: &[Operand], span: Span) {
        self.instructions.push(Instruction { guard, span, ..Instruction::new(opcode, modifiers, operands.to_vec()) });
    }

    /// Sets the stack pointer, as every kernel does.
    fn prologue(&mut self, frame: u32, span: Span) {
        let (capability, always, pointer) = (self.target.card.capability, Register::PT.into(), STACK_POINTER.into());
        let top = Value::Constant { bank: 0, index: None, offset: Abi::of(capability).stack_top as i32 };
        self.push(
            always,
            if capability.has_constant_operands() { Opcode::MOV } else { Opcode::LDC },
            &[],
            &[pointer, top.into()],
            span,
        );
        let operands = [pointer, pointer, Value::Integer(-i64::from(frame)).into(), Register::RZ.into()];
        match frame {
            0 => {}
            _ if capability < Capability::VOLTA => self.push(always, Opcode::IADD, &[], &operands[..3], span),
            _ => self.push(always, Opcode::IADD3, &[], &operands, span),
        }
    }

    /// To a block, or else out of the kernel.
    fn go(&mut self, guard: Operand, to: Option<Block>, span: Span) {
        let Some(to) = to else {
            if self.target.debug && self.target.card.capability >= Capability::VOLTA {
                self.push(guard, Opcode::MEMBAR, &[SC, VC], &[], span);
                self.push(guard, Opcode::ERRBAR, &[], &[], span);
            }
            if self.target.debug && self.target.card.capability.has_clusters() {
                self.push(guard, Opcode::CGAERRBAR, &[], &[], span);
            }
            return self.push(guard, Opcode::EXIT, &[], &[], span);
        };
        self.push(guard, Opcode::BRA, &[], &[Value::Target(to.0).into()], span);
    }
}

//! Phis, selects and the ends of blocks.

use warpscope_isa::{File, Opcode, Operand, Register};

use super::{PT, Selector, Words, ZERO, halves, one};
use crate::codegen::machine::{Basic, Effect, Ending, not};
use crate::ir::*;

impl Selector<'_> {
    fn register_for(&mut self, value: Value) -> Register {
        let ty = self.function.ty(value);
        let file = if ty == Type::Bool { File::Predicate } else { self.file_of(value) };
        self.machine.new_register(file, 1 + u8::from(ty.is_wide()))
    }

    /// A phi's arguments meet in a register of their own, so that no copy can spoil another. Most are coalesced.
    fn arrival(&mut self, phi: Value) -> Register {
        self.arrivals.get(&phi).copied().unwrap_or_else(|| {
            let register = self.register_for(phi);
            *self.arrivals.entry(phi).or_insert(register)
        })
    }

    pub(super) fn phi(&mut self, phi: Value) -> Words {
        let (arrival, own) = (self.arrival(phi), self.register_for(phi));
        own.each().zip(arrival.each()).for_each(|(to, from)| self.copy(to, from.into()));
        halves(own)
    }

    pub(super) fn end(&mut self) {
        let (block, function) = (self.block, self.function);
        let BasicBlock { exit, exit_span, cold, late, .. } = function.blocks[block];
        self.span = exit_span.known().unwrap_or(self.span);
        for &to in exit.successors() {
            for phi in function.phis(to) {
                self.file = self.file_of(phi);
                let (arrival, words) = (self.arrival(phi), self.words_of(function.incoming(phi, block, to)));
                arrival.each().zip(words).for_each(|(to, from)| self.copy(to, from));
                if self.is_unoptimized() {
                    self.pad_edge(arrival);
                }
            }
        }
        self.file = File::General;
        let ending = match exit {
            Exit::Jump(to) => Ending::Jump(to),
            Exit::Branch(condition, targets) if self.is_unoptimized() => {
                Ending::Branch(self.debug_condition(condition), targets)
            }
            Exit::Branch(condition, targets) => Ending::Branch(self.word(condition), targets),
            Exit::Return(_) | Exit::Unreachable => Ending::Exit,
        };
        let (items, split) = (std::mem::take(&mut self.machine.blocks[block].items), self.uniformity.splits[block]);
        self.machine.blocks[block] =
            Basic { items, ending, span: self.span, split, depth: self.nest.depth(block), cold, late };
    }

    pub(super) fn selection(&mut self, ty: Type, args: &[Value]) -> Words {
        let (condition, arms) = (self.word(args[0]), [args[1], args[2]]);
        if ty == Type::Bool {
            let [taken, other] = [(condition, arms[0]), (not(condition), arms[1])].map(|(guard, arm)| {
                let arm = self.word(arm);
                self.combine(Binary::And, guard, arm)
            });
            return one(self.combine(Binary::Or, taken, other));
        }
        if let Some(result) =
            self.update(condition, arms[0], arms[1]).or_else(|| self.update(not(condition), arms[1], arms[0]))
        {
            return one(result);
        }
        if ty == Type::F32 && !self.is_old() {
            let sources = arms.map(|arm| self.float_source(arm));
            return one(self.pick(Opcode::FSEL, condition, sources));
        }
        let [taken, other] = arms.map(|arm| self.words_of(arm));
        let low = self.pick(Opcode::SEL, condition, [taken[0], other[0]]);
        [low, if ty.is_wide() { self.pick(Opcode::SEL, condition, [taken[1], other[1]]) } else { ZERO }]
    }

    fn pick(&mut self, opcode: Opcode, condition: Operand, [taken, other]: [Operand; 2]) -> Operand {
        match () {
            _ if taken == other && opcode == Opcode::SEL => taken,
            _ if self.is_own(other) && !self.is_own(taken) => self.op(opcode, &[], &[other, taken], &[not(condition)]),
            _ => self.op(opcode, &[], &[taken, other], &[condition]),
        }
    }

    /// `condition ? f(old) : old` is the one instruction `f` under a guard.
    fn update(&mut self, condition: Operand, new: Value, old: Value) -> Option<Operand> {
        let position = *self.sole.get(&new).filter(|_| self.folds(new) && !self.function.ty(new).is_wide())?;
        let mut item = self.machine.blocks[self.block].items[position].clone();
        let is_variable = self.function.op(old) == Op::Phi && self.function.ty(old) == Type::I32;
        let (new, old) = (self.words[new][0], self.word(old));
        let updates = item.instruction.results() == [new]
            && (is_variable || item.instruction.sources().iter().any(|source| source.value == old.value));
        let plain = item.effect == Effect::None
            && item.instruction.guard == PT
            && item.instruction.reads().all(|read| read != Register::CARRY);
        let in_lanes =
            [new, old].iter().all(|word| word.register().is_some_and(|register| register.file == File::General));
        if !(updates && plain && in_lanes) {
            return None;
        }
        let result = self.machine.new_register(File::General, 1);
        self.copy(result, old);
        item.instruction
            .operands
            .iter_mut()
            .filter(|operand| operand.value == old.value)
            .for_each(|source| source.value = Operand::from(result).value);
        (item.instruction.operands[0], item.instruction.guard) = (result.into(), condition);
        item.keeps.push(result.index);
        self.machine.blocks[self.block].items.push(item);
        Some(result.into())
    }
}

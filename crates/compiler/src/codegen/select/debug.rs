//! What makes a debug build slow. `nvcc -G` gives every variable and temporary a register of its own, with a move into
//! it, and keeps the moves where the two turn out to be the same register. The counts are those of its listings.

use warpscope_isa::{File, Opcode, Operand, Register};
use warpscope_model::Scalar;

use super::Selector;
use super::leaves::Source;
use crate::codegen::machine::{Effect, not};
use crate::ir::*;

impl Selector<'_> {
    pub(super) fn is_unoptimized(&self) -> bool {
        self.target.debug
    }

    fn idle_moves(&mut self, words: &[Operand], count: usize) {
        let own = words.iter().filter(|word| word.register().is_some_and(|register| register.file == File::General));
        for &word in own.cycle().take(count) {
            self.emit(Opcode::MOV, &[], &[word, word], Effect::Wall);
        }
    }

    pub(super) fn pad(&mut self, value: Value) {
        let Inst { op, ty, .. } = self.function.values[value];
        let width = 1 + usize::from(ty.is_wide());
        if op == Op::Copy && ty != Type::Bool {
            let words = self.words[value];
            let own = self.machine.new_register(File::General, width as u8);
            own.each().zip(words).for_each(|(to, from)| self.copy(to, from));
            self.words[value] = super::halves(own);
        }
        let count = match op {
            Op::Copy if matches!(self.function.op(self.args(value)[0]), Op::Parameter(_)) => 3 * width - 1,
            Op::Copy => width,
            Op::Phi => 2 * width,
            Op::Convert { from: Scalar::I32, to: Scalar::I64, .. } => 5,
            Op::Convert { from: Scalar::U32, to: Scalar::I64, .. } => 3,
            op if op.binary() == Some(Binary::Mul)
                && ty == Type::I64
                && self.function.bits(self.args(value)[1]).is_none() =>
            {
                18
            }
            op if op.binary() == Some(Binary::Add)
                && self
                    .args(value)
                    .iter()
                    .any(|&arg| matches!(self.storage.place(self.function.op(arg)), Some((Space::Shared, _)))) =>
            {
                12
            }
            _ => 0,
        };
        self.idle_moves(&{ self.words[value] }[..width], count);
    }

    pub(super) fn pad_address(&mut self, address: Register) {
        self.idle_moves(&super::halves(address), 4);
    }

    pub(super) fn pad_load(&mut self, source: Source, register: Register) {
        self.idle_moves(
            &super::halves(register),
            usize::from(!matches!(source, Source::Number(..))) * usize::from(register.width),
        );
    }

    pub(super) fn pad_edge(&mut self, arrival: Register) {
        self.idle_moves(&super::halves(arrival), 2 * usize::from(arrival.width));
    }

    /// A branch is taken on the opposite of its condition, which is computed apart.
    pub(super) fn debug_condition(&mut self, condition: Value) -> Operand {
        let (condition, opposite) = (self.word(condition), self.machine.new_register(File::Predicate, 1));
        self.copy(opposite, not(condition));
        not(opposite.into())
    }

    /// It is kept in general registers, and handed over for each access.
    pub(super) fn debug_descriptor(&mut self, source: Source) -> Register {
        let (kept, descriptor) =
            (self.load_in(Block::ENTRY, source, File::General), self.machine.new_register(File::Uniform, 2));
        descriptor
            .each()
            .zip(kept.each())
            .for_each(|(to, from)| self.emit(Opcode::R2UR, &[], &[to.into(), from.into()], Effect::None));
        descriptor
    }
}

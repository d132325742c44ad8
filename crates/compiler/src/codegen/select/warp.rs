//! What concerns more than one thread: barriers, shuffles and votes, and calls to the driver.

use warpscope_gpu::Capability;
use warpscope_isa::Modifier::{self, *};
use warpscope_isa::{self as isa, External, File, Opcode, Operand, Register, Special};

use super::{PT, RZ, Selector, Words, ZERO, halves, immediate, number, one};
use crate::codegen::machine::{Effect, not};
use crate::ir::{Binary, Inst, Op, Scope, Shuffle, Type, Value, Vote};

/// The one uniform register that a part of a warp may write: nothing is ever kept in it for another part.
const REDUCED: Register = Register::new(File::Uniform, 3);

impl Selector<'_> {
    pub(super) fn collective(&mut self, value: Value) -> Words {
        let Inst { op, ty, ref args, .. } = self.function.values[value];
        let words: Vec<_> = args.iter().map(|&arg| self.words_of(arg)).collect();
        let result = self
            .machine
            .new_register(if ty == Type::Bool { File::Predicate } else { File::General }, 1 + u8::from(ty.is_wide()));
        let deferring: &[_] = if self.capability >= Capability::AMPERE { &[DEFER_BLOCKING] } else { &[] };
        if matches!(op, Op::Shuffle(_) | Op::Vote(_) | Op::MatchAny | Op::Reduce(_))
            && !self.uniformity.whole[self.block]
            && self.function.op(args[0]) != Op::ActiveMask
        {
            self.gather(words[0][0]);
        }
        match op {
            Op::Barrier => self.emit(Opcode::BAR, &[&[SYNC], deferring].concat(), &[ZERO], Effect::Fence),
            Op::BarrierVote(kind) => {
                self.emit(
                    Opcode::BAR,
                    &[&[RED, [AND, OR, POPC][kind as usize]], deferring].concat(),
                    &[ZERO, words[0][0]],
                    Effect::Fence,
                );
                self.emit(Opcode::B2R, &[RESULT], &[RZ, result.into()][usize::from(ty != Type::Bool)..], Effect::Fence);
            }
            Op::SyncWarp if self.uniformity.whole[self.block] || self.is_old() => {
                self.emit(Opcode::NOP, &[], &[], Effect::Fence)
            }
            Op::SyncWarp => self.gather(words[0][0]),
            Op::Fence(scope) => self.fence(scope),
            Op::Shuffle(kind) => {
                // The hardware takes a mask of the segment's bits, above the last lane that may be read.
                let last = if kind == Shuffle::Up { 0 } else { 31 };
                let bounds = match immediate(words[3][0]) {
                    Some(width) => number((32 - i64::from(width)) << 8 | last),
                    None => self.multiply_add(words[3][0], number(-256), number(32 << 8 | last)),
                };
                let [lane, bounds] = [words[2][0], bounds]
                    .map(|word| if immediate(word).is_some() { word } else { self.in_register(word, 1) });
                let value = self.in_register(words[1][0], 1);
                self.emit(
                    Opcode::SHFL,
                    &[[IDX, UP, DOWN, BFLY][kind as usize]],
                    &[PT, result.into(), value, lane, bounds],
                    Effect::Convergent,
                );
            }
            Op::Vote(kind) => return one(self.vote(kind, words[0][0], words[1][0])),
            Op::ActiveMask => return one(self.vote(Vote::Ballot, number(-1), PT)),
            Op::MatchAny => {
                let wide = self.function.ty(args[1]).is_wide();
                let source = self.group(&words[1][..1 + usize::from(wide)]);
                self.emit(
                    Opcode::MATCH,
                    &[ANY, U64][..1 + usize::from(wide)],
                    &[result.into(), source.into()],
                    Effect::Convergent,
                );
                return one(self.bits(Binary::And, result.into(), words[0][0]));
            }
            Op::Reduce(kind) => {
                let (total, source) = (REDUCED, self.in_register(words[1][0], 1));
                self.emit(Opcode::REDUX, reduction(kind), &[total.into(), source], Effect::Wall);
                self.emit(Opcode::MOV, &[], &[result.into(), total.into()], Effect::Wall);
            }
            Op::Clock => {
                let clock = isa::Value::Special(Special::Clock).into();
                self.emit(Opcode::CS2R, if ty.is_wide() { &[] } else { &[B32] }, &[result.into(), clock], Effect::Wall);
            }
            Op::Sleep => {
                let time = self.in_register(words[0][0], 1);
                self.emit(Opcode::NANOSLEEP, &[], &[time], Effect::Fence);
            }
            Op::Print | Op::AssertFailed => {
                let registers = Register { file: File::General, index: External::FIRST_ARGUMENT, width: 4 };
                registers
                    .each()
                    .zip(words.iter().flatten().chain(&[ZERO; 2]))
                    .for_each(|(to, &from)| self.copy(to, from));
                let function =
                    isa::Value::External(if op == Op::Print { External::Print } else { External::AssertFailed });
                let (opcode, modifiers): (_, &[_]) =
                    if self.is_old() { (Opcode::CAL, &[]) } else { (Opcode::CALL, &[ABS, NOINC]) };
                self.emit(opcode, modifiers, &[function.into()], Effect::Wall);
                self.copy(result, halves(registers)[0]);
            }
            _ => self.emit(Opcode::BPT, &[TRAP], &[number(1)], Effect::Wall),
        }
        halves(result)
    }

    /// Waits for the lanes of a mask, where they might be apart.
    fn gather(&mut self, mask: Operand) {
        match immediate(mask) {
            _ if self.is_old() => {}
            Some(lanes) => self.emit(Opcode::WARPSYNC, &[], &[number((lanes as u32).into())], Effect::Fence),
            None => {
                let mask = self.in_register(mask, 1);
                self.emit(Opcode::WARPSYNC, &[], &[mask], Effect::Fence);
            }
        }
    }

    fn fence(&mut self, scope: Scope) {
        let reach = [CTA, GPU, SYS][scope as usize];
        self.emit(Opcode::MEMBAR, &[SC, reach][usize::from(self.is_old())..], &[], Effect::Fence);
        if scope != Scope::Block && !self.is_old() {
            self.emit(Opcode::ERRBAR, &[], &[], Effect::Fence);
            self.emit(Opcode::CCTL, &[IVALL], &[], Effect::Fence);
        }
    }

    fn vote(&mut self, kind: Vote, mask: Operand, condition: Operand) -> Operand {
        if kind != Vote::Ballot && immediate(mask) == Some(-1) {
            let outcome = self.new_predicate();
            self.emit(
                Opcode::VOTE,
                &[if kind == Vote::All { ALL } else { ANY }],
                &[outcome, condition],
                Effect::Convergent,
            );
            return outcome;
        }
        // Lanes outside the mask may be running too, with a vote of their own.
        let ballot = self.new_word();
        self.emit(
            Opcode::VOTE,
            &[ANY],
            &[ballot, PT, if kind == Vote::All { not(condition) } else { condition }],
            Effect::Convergent,
        );
        let own = self.bits(Binary::And, ballot, mask);
        match kind {
            Vote::Ballot => own,
            Vote::Any => self.is_nonzero(own),
            Vote::All => not(self.is_nonzero(own)),
        }
    }
}

fn reduction(kind: Binary) -> &'static [Modifier] {
    match kind {
        Binary::Add => &[SUM],
        Binary::Min => &[MIN, S32],
        Binary::Max => &[MAX, S32],
        Binary::MinUnsigned => &[MIN],
        Binary::MaxUnsigned => &[MAX],
        Binary::Or => &[OR],
        Binary::Xor => &[XOR],
        _ => &[],
    }
}

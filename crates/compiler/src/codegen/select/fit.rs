//! Emits instructions, with their sources brought into forms that they can take.

use smallvec::SmallVec;
use warpscope_isa::{File, Modifier, Opcode, Operand, Register, Value};

use super::leaves::Source;
use super::{PT, RZ, Selector, Words, halves, immediate, number};
use crate::codegen::machine::{Effect, Item, not};

pub type Operands = SmallVec<[Operand; 8]>;

impl Selector<'_> {
    /// Emits an instruction as it stands.
    pub(super) fn emit(&mut self, opcode: Opcode, modifiers: &[Modifier], operands: &[Operand], effect: Effect) {
        let mut item = Item::new(opcode, modifiers, operands, effect, self.span);
        if operands.first().and_then(Operand::register).is_some_and(|result| result.file == File::Uniform) {
            item.instruction.opcode = opcode.uniform().unwrap_or(opcode);
            for register in item
                .instruction
                .operands
                .iter_mut()
                .flat_map(Operand::registers_mut)
                .filter(|register| register.is_constant())
            {
                register.file = if register.file.is_predicate() { File::UniformPredicate } else { File::Uniform };
            }
        }
        self.machine.blocks[self.block].items.push(item);
    }

    pub(super) fn new_word(&mut self) -> Operand {
        self.machine.new_register(self.file, 1).into()
    }

    pub(super) fn new_predicate(&mut self) -> Operand {
        self.machine.new_register(File::Predicate, 1).into()
    }

    /// Computes a word. The `details` follow the sources as they are.
    pub(super) fn op(
        &mut self,
        opcode: Opcode,
        modifiers: &[Modifier],
        sources: &[Operand],
        details: &[Operand],
    ) -> Operand {
        let result = self.new_word();
        self.op_into(&[result], opcode, modifiers, sources, details);
        result
    }

    pub(super) fn wide_op(&mut self, opcode: Opcode, modifiers: &[Modifier], sources: &[Operand]) -> Words {
        let result = self.machine.new_register(File::General, 2);
        self.op_into(&[result.into()], opcode, modifiers, sources, &[]);
        halves(result)
    }

    pub(super) fn op_into(
        &mut self,
        results: &[Operand],
        opcode: Opcode,
        modifiers: &[Modifier],
        sources: &[Operand],
        details: &[Operand],
    ) {
        let operands = [results, &self.fit(opcode, modifiers, sources), details].concat();
        self.emit(opcode, modifiers, &operands, Effect::None);
    }

    /// The first of several sources must be a register, and so must all but one of the others.
    fn fit(&mut self, opcode: Opcode, modifiers: &[Modifier], sources: &[Operand]) -> Operands {
        use Opcode::*;
        let mut sources = Operands::from_slice(sources);
        sources.iter_mut().for_each(|source| *source = plain_number(*source));
        let commuting = match opcode {
            IADD3 => 3,
            IADD | IMAD | IMNMX | VIMNMX | FADD | FMUL | FFMA | FMNMX | DADD | DMUL | DFMA | HADD2 | HMUL2 | HFMA2 => 2,
            _ => 0,
        };
        // Of two that cannot both stay, an immediate does; but a constant operand saves the more where there are any.
        let claim = |source: &Operand| match source.value {
            _ if self.is_own(*source) => 0,
            Value::Constant { .. } if self.capability.has_constant_operands() => 4,
            Value::Constant { .. } => 1,
            Value::Register(_) => 2,
            _ => 3,
        };
        if let Some(first) = (0..commuting).min_by_key(|&position| (claim(&sources[position]), position == 2)) {
            sources.swap(0, first);
        }
        let staying = (usize::from(sources.len() > 1)..sources.len()).max_by_key(|&position| claim(&sources[position]));
        let long_sum = opcode == IMAD && (modifiers.contains(&Modifier::WIDE) || modifiers.contains(&Modifier::HI));
        for (position, source) in sources.iter_mut().enumerate() {
            let width = if matches!(opcode, DADD | DMUL | DFMA | DSETP) || (long_sum && position == 2) { 2 } else { 1 };
            *source =
                if Some(position) == staying { self.stay(*source, width) } else { self.in_register(*source, width) };
        }
        sources
    }

    /// Whether it is a register of the file that is being computed in.
    pub(super) fn is_own(&self, operand: Operand) -> bool {
        immediate(operand) == Some(0)
            || operand.register().is_some_and(|register| register.file == self.file || register.is_constant())
    }

    /// As the one source that need not be a register.
    fn stay(&mut self, operand: Operand, width: u8) -> Operand {
        match operand.value {
            Value::Constant { .. } if self.file == File::Uniform => self.in_register(operand, width),
            Value::Constant { .. } if self.capability.has_constant_operands() && !self.target.debug => operand,
            Value::Constant { .. } => {
                Operand { value: Value::Register(self.load_anywhere(Source::of(operand, width))), ..operand }
            }
            // Only the high word of a double fits in an instruction.
            Value::Float(value) if width == 2 && value.to_bits() as u32 != 0 => {
                Operand { value: Value::Register(self.load_anywhere(Source::of(operand, width))), ..operand }
            }
            _ => operand,
        }
    }

    /// The same value in the file that is being computed in, with the same signs.
    pub(super) fn in_register(&mut self, operand: Operand, width: u8) -> Operand {
        let operand = plain_number(operand);
        if self.is_own(operand) {
            return operand;
        }
        Operand { value: Value::Register(self.load(Source::of(operand, width), self.file)), ..operand }
    }

    /// Words as one aligned group of registers.
    pub(super) fn group(&mut self, words: &[Operand]) -> Register {
        let width = words.len() as u8;
        let whole = match *words {
            [word] => Some(word),
            [low, high] => self.adjacent([low, high]),
            _ => self.in_order(words),
        };
        if let Some(register) = whole.and_then(|whole| self.in_register(whole, width).register()) {
            return Register { width, ..register };
        }
        let group = self.machine.new_register(File::General, width);
        group.each().zip(words).for_each(|(to, &from)| self.copy(to, from));
        group
    }

    /// Two words as one source, if they lie side by side.
    fn adjacent(&self, words: Words) -> Option<Operand> {
        match words.map(|word| word.value) {
            [Value::Integer(low), Value::Integer(high)] => Some(if low | high == 0 {
                RZ
            } else {
                Value::Float(f64::from_bits(u64::from(low as u32) | (high as u64) << 32)).into()
            }),
            [Value::Constant { bank, offset, .. }, high] => (offset % 8 == 0
                && high == Value::Constant { bank, index: None, offset: offset + 4 })
            .then_some(words[0]),
            _ => self.in_order(&words),
        }
    }

    fn in_order(&self, words: &[Operand]) -> Option<Operand> {
        let first = words[0].register().filter(|first| !first.is_constant())?;
        let (group, wanted) =
            (self.machine.groups[first.index as usize], Register { width: words.len() as u8, ..first });
        let fits = (first.index - group.index) % u32::from(wanted.width) == 0 && wanted.width <= group.width;
        (fits && wanted.each().map(Operand::from).eq(words.iter().copied())).then_some(wanted.into())
    }

    /// As a 64-bit source. A number comes as the double with its bits.
    pub(super) fn pair(&mut self, words: Words) -> Operand {
        self.adjacent(words).unwrap_or_else(|| self.group(&words).into())
    }

    pub(super) fn copy(&mut self, to: Register, from: Operand) {
        let same_file = from.register().is_some_and(|from| from.file == to.file && !from.is_constant());
        let effect = if same_file && !from.inverted { Effect::Copy } else { Effect::None };
        match from.value {
            _ if to.file == File::Predicate && self.is_old() => {
                self.emit(Opcode::PSETP, &[Modifier::AND, Modifier::AND], &[to.into(), PT, from, PT, PT], effect);
            }
            _ if to.file == File::Predicate => {
                let (from, table) = if from.inverted { (not(from), 0x08) } else { (from, 0x80) };
                self.emit(
                    Opcode::PLOP3,
                    &[Modifier::LUT],
                    &[to.into(), PT, from, PT, PT, number(table), number(0)],
                    effect,
                );
            }
            Value::Constant { .. } if let Some(loaded) = self.find(Source::of(from, 1), to.file, self.block) => {
                self.copy(to, loaded.into())
            }
            Value::Constant { .. } if to.file == File::Uniform || self.loads_constants() => {
                self.emit(Opcode::LDC, &[], &[to.into(), from], effect);
            }
            Value::Integer(value) if value != 0 && self.is_old() => {
                self.emit(Opcode::MOV32I, &[], &[to.into(), from], effect)
            }
            _ => self.emit(Opcode::MOV, &[], &[to.into(), plain_number(from)], effect),
        }
    }
}

/// Zero is a register. Any other number takes its signs in.
fn plain_number(operand: Operand) -> Operand {
    match operand.value {
        Value::Integer(0) => Operand { value: RZ.value, ..operand },
        Value::Float(value) => {
            let value = if operand.absolute { value.abs() } else { value };
            let value = if operand.negated { -value } else { value };
            if value == 0.0 { Operand { negated: value.is_sign_negative(), ..RZ } } else { Value::Float(value).into() }
        }
        _ => immediate(operand).map_or(operand, |value| Operand { part: operand.part, ..number(value.into()) }),
    }
}

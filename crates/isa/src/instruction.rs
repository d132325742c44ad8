use std::fmt;

use warpscope_model::Span;

use crate::opcode::Results;
use crate::singles::{Singles, Use};
use crate::{Class, Control, Modifier, Modifiers, Opcode, Operand, Register, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// The predicate after `@`; `PT` where there is none.
    pub guard: Operand,
    pub opcode: Opcode,
    pub modifiers: Modifiers,
    /// In the order of a listing: results first.
    pub operands: Vec<Operand>,
    pub control: Control,
    pub address: u32,
    pub span: Span,
}

impl Instruction {
    /// An unguarded instruction. Its registers get the widths that the opcode and modifiers imply.
    pub fn new(opcode: Opcode, modifiers: &[Modifier], operands: Vec<Operand>) -> Self {
        let mut instruction = Self {
            guard: Register::PT.into(),
            opcode,
            modifiers: modifiers.iter().copied().collect(),
            operands,
            control: Control::default(),
            address: 0,
            span: Span::default(),
        };
        instruction.set_widths();
        instruction
    }

    pub fn has(&self, modifier: Modifier) -> bool {
        self.modifiers.has(modifier)
    }

    pub fn is_guarded(&self) -> bool {
        self.guard.inverted || self.guard.register().is_some_and(|register| !register.is_constant())
    }

    /// Whether it must know this predicate before it can issue.
    pub fn is_guarded_by(&self, register: Register) -> bool {
        register.file.is_predicate() && (self.guard.register() == Some(register) || self.class() == Class::Branch)
    }

    pub fn results(&self) -> &[Operand] {
        self.operands.split_at(self.result_count()).0
    }

    pub fn sources(&self) -> &[Operand] {
        self.operands.split_at(self.result_count()).1
    }

    pub fn result_count(&self) -> usize {
        let operands = self.operands.as_slice();
        let past_predicates = |mut at: usize| {
            while at < operands.len() && operands[at].is_predicate() {
                at += 1;
            }
            at
        };
        let count = match self.opcode.row().1 {
            Results::None => 0,
            Results::Value => past_predicates(1),
            Results::Flagged => past_predicates(0) + 1,
            Results::Predicate => 1,
            Results::TwoPredicates => 2,
            Results::AllButLast if self.opcode == Opcode::B2R => self.operands.len(),
            Results::AllButLast => self.operands.len().saturating_sub(1),
        };
        count.min(self.operands.len())
    }

    /// The single registers that it writes.
    pub fn writes(&self) -> impl Iterator<Item = Register> {
        Singles::new(self, self.results(), Use::Write)
    }

    /// The single registers that it reads, its guard among them.
    pub fn reads(&self) -> impl Iterator<Item = Register> {
        Singles::new(self, self.sources(), Use::Read)
    }

    pub fn target(&self) -> Option<u32> {
        self.operands.iter().find_map(|operand| match operand.value {
            Value::Target(address) => Some(address),
            _ => None,
        })
    }

    pub fn class(&self) -> Class {
        use Opcode::*;
        match self.opcode {
            S2UR => Class::Special,
            VOTEU => Class::ToUniform,
            ULDC => Class::UniformConstant,
            opcode if opcode.is_uniform() => Class::Uniform,
            IMAD if self.has(Modifier::WIDE) || self.has(Modifier::HI) => Class::WideImad,
            HFMA2 if self.has(Modifier::MMA) => Class::Fp16Mma,
            I2F | F2I | F2F | FRND if self.modifiers.types().any(|t| t.bytes() == Some(8)) => Class::Convert64,
            opcode => opcode.row().0,
        }
    }

    /// The result and source types of a conversion.
    pub fn conversion(&self) -> (Modifier, Modifier) {
        use Modifier::{F32, S32};
        let float = self.modifiers.types().find(|t| t.is_float()).unwrap_or(F32);
        let integer = self.modifiers.types().find(|t| !t.is_float()).unwrap_or(S32);
        match self.opcode {
            Opcode::I2F | Opcode::I2FP => (float, integer),
            Opcode::F2I => (integer, float),
            _ => (float, self.modifiers.types().last().unwrap_or(F32)),
        }
    }

    fn set_widths(&mut self) {
        use Opcode::*;
        let words = |bytes: u32| bytes.div_ceil(4) as u8;
        let (result, sources) = match self.opcode.operation() {
            DADD | DMUL | DFMA | DSETP => (2, [2; 3]),
            IMAD if self.has(Modifier::WIDE) => (2, [1, 1, 2]),
            IMAD if self.has(Modifier::HI) => (1, [1, 1, 2]),
            CS2R if !self.has(Modifier::B32) => (2, [1; 3]),
            RET => (1, [2; 3]),
            MATCH => (1, [words(self.modifiers.access_bytes()); 3]),
            I2F | F2I | F2F | FRND => {
                let (result, source) = self.conversion();
                (words(result.bytes().unwrap_or(4)), [words(source.bytes().unwrap_or(4)); 3])
            }
            operation if matches!(operation.row().0, Class::Global | Class::Shared | Class::Constant) => {
                let width = words(self.modifiers.access_bytes());
                (width, [width; 3])
            }
            _ => (1, [1; 3]),
        };
        let (result_count, wide_addresses) = (self.result_count(), self.has(Modifier::E));
        let mut sources = sources.into_iter();
        for (position, operand) in self.operands.iter_mut().enumerate().filter(|(_, operand)| !operand.is_predicate()) {
            let width = if position < result_count { result } else { sources.next().unwrap_or(1) };
            match &mut operand.value {
                Value::Register(register) => register.width = width,
                Value::Address(address) if wide_addresses => {
                    address.descriptor.iter_mut().chain(&mut address.uniform).for_each(|register| register.width = 2);
                    if address.uniform.is_none() {
                        address.base.width = 2;
                    }
                }
                _ => {}
            }
        }
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_guarded() {
            write!(f, "@{} ", self.guard)?;
        }
        write!(f, "{}", self.opcode)?;
        for modifier in &self.modifiers.0 {
            write!(f, ".{modifier}")?;
        }
        for (position, operand) in self.operands.iter().enumerate() {
            let comma = position > 0 && self.opcode != Opcode::RET;
            write!(f, "{} {operand}", if comma { "," } else { "" })?;
        }
        Ok(())
    }
}

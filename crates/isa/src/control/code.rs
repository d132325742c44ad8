//! What the passes over control bits need to know of each instruction, and where execution may go from it.

use std::ops::{BitOr, BitOrAssign};

use crate::{Class, File, Instruction, Modifier, Opcode, Operand, Register};

/// A set of single registers of any file: four words of general ones, one of uniform ones and one of predicates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers([u64; 6]);

impl Registers {
    const GENERAL: Self = Self([!0, !0, !0, !0, 0, 0]);

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        let (a, b) = (&self.0, &other.0);
        a[0] & b[0] | a[1] & b[1] | a[2] & b[2] | a[3] & b[3] | a[4] & b[4] | a[5] & b[5] != 0
    }

    pub fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    pub fn without(self, other: &Self) -> Self {
        let (a, b) = (&self.0, &other.0);
        Self([a[0] & !b[0], a[1] & !b[1], a[2] & !b[2], a[3] & !b[3], a[4] & !b[4], a[5] & !b[5]])
    }
}

impl FromIterator<Register> for Registers {
    fn from_iter<I: IntoIterator<Item = Register>>(registers: I) -> Self {
        let mut set = Self::default();
        for Register { file, index, .. } in registers {
            let bit = match file {
                File::General => index % 256,
                File::Uniform => 256 + index % 64,
                File::Predicate => 320 + index % 32,
                File::UniformPredicate => 352 + index % 32,
            };
            set.0[bit as usize / 64] |= 1 << (bit % 64);
        }
        set
    }
}

impl BitOr for Registers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let (a, b) = (&self.0, &other.0);
        Self([a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3], a[4] | b[4], a[5] | b[5]])
    }
}

impl BitOrAssign for Registers {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

pub struct Step {
    pub opcode: Opcode,
    pub class: Class,
    pub reads: Registers,
    /// The predicates among them that it must know before it can issue.
    pub guards: Registers,
    /// Those that an instruction in a queue reads only when its turn comes.
    pub late_reads: Registers,
    pub writes: Registers,
    /// A 64-bit product passes twice: its low word is written early, and the high word of its addend is read late.
    pub first_pass_writes: Registers,
    pub second_pass_reads: Registers,
    /// Its guard, if it has one.
    pub guard: Option<Operand>,
    pub successors: Vec<usize>,
    pub predecessors: Vec<usize>,
}

pub struct Code {
    pub steps: Vec<Step>,
}

impl Code {
    pub fn new(instructions: &[Instruction]) -> Self {
        let index_of = |address| instructions.binary_search_by_key(&address, |other| other.address).ok();
        let calls = |&at: &usize| matches!(instructions[at].opcode, Opcode::CALL | Opcode::CAL);
        let after_calls: Vec<_> = (0..instructions.len()).filter(calls).map(|at| at + 1).collect();
        let step = |(at, instruction): (usize, &Instruction)| {
            let target = instruction.target().and_then(index_of);
            let (mut successors, leaves) = match instruction.opcode {
                Opcode::BRA | Opcode::CALL | Opcode::CAL => (Vec::from_iter(target), target.is_some()),
                Opcode::RET => (after_calls.clone(), true),
                opcode => (Vec::new(), matches!(opcode, Opcode::EXIT | Opcode::BPT)),
            };
            let guards: Registers = instruction.reads().filter(|&read| instruction.is_guarded_by(read)).collect();
            let reads: Registers = instruction.reads().collect();
            let tests_warp = instruction.has(Modifier::DIV) || instruction.has(Modifier::CONV);
            successors.extend((!leaves || !guards.is_empty() || tests_warp).then_some(at + 1));
            successors.retain(|&next| next < instructions.len());
            let words =
                |operand: Option<&Operand>| operand.and_then(Operand::register).into_iter().flat_map(Register::each);
            let is_long = instruction.class() == Class::WideImad;
            // A return needs only the low word of its address.
            let returns = instruction.opcode == Opcode::RET && !instruction.is_guarded();
            Step {
                first_pass_writes: words(
                    instruction.results().first().filter(|_| is_long && instruction.has(Modifier::WIDE)),
                )
                .take(1)
                .collect(),
                second_pass_reads: words(instruction.sources().get(2).filter(|_| is_long)).skip(1).collect(),
                guard: instruction.is_guarded().then_some(instruction.guard),
                opcode: instruction.opcode,
                class: instruction.class(),
                reads: if returns { instruction.reads().next().into_iter().collect() } else { reads },
                guards,
                late_reads: reads.without(&reads.without(&Registers::GENERAL)),
                writes: instruction.writes().collect(),
                successors,
                predecessors: Vec::new(),
            }
        };
        let mut steps: Vec<_> = instructions.iter().enumerate().map(step).collect();
        for at in 0..steps.len() {
            for position in 0..steps[at].successors.len() {
                let next = steps[at].successors[position];
                steps[next].predecessors.push(at);
            }
        }
        Self { steps }
    }

    /// Whether something other than the instruction before it leads here.
    pub fn is_label(&self, at: usize) -> bool {
        self.steps[at].predecessors.iter().any(|&from| from + 1 != at)
    }
}

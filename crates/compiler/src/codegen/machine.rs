//! The machine form: real instructions on virtual registers, in blocks.
//!
//! A virtual register is a number from [`FIRST_VIRTUAL`] on, called a word, whatever its file. A pair or quad is a
//! group of consecutive words, each of which lives and dies by itself. A word may be written more than once.

use smallvec::SmallVec;
use warpscope_isa::{File, Instruction, Modifier, Opcode, Operand, Register, Value};
use warpscope_model::Span;

use super::convergence::Split;
use super::storage::ALIGNMENT;
use crate::ir::{Block, Edges, Table};
use crate::opt::Location;

/// Lower numbers are the real registers that the calling convention names, and the carry flag.
pub const FIRST_VIRTUAL: u32 = 16;
pub const STACK_POINTER: Register = Register::new(File::General, 1);

#[derive(Clone)]
pub struct Machine {
    pub blocks: Table<Block, Basic>,
    /// The blocks that can be reached, as they will lie in memory.
    pub order: Vec<Block>,
    /// For each word, the whole of its group.
    pub groups: Vec<Register>,
    /// Bytes of stack in use.
    pub frame: u32,
}

#[derive(Clone, Default)]
pub struct Basic {
    pub items: Vec<Item>,
    pub ending: Ending,
    pub span: Span,
    pub split: Split,
    /// How many loops it is in.
    pub depth: u32,
    pub cold: bool,
    pub late: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    Jump(Block),
    /// To the first block if the predicate holds.
    Branch(Operand, [Block; 2]),
    #[default]
    Exit,
}

#[derive(Clone)]
pub struct Item {
    pub instruction: Instruction,
    /// Results whose old values matter in the lanes where the guard does not hold.
    pub keeps: SmallVec<[u32; 2]>,
    pub effect: Effect,
}

/// What, besides its registers, holds an instruction in its place.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    None,
    /// None either, and it can go if its two registers become one.
    Copy,
    Load(Location),
    Store(Location),
    /// It matters which lanes run it together.
    Convergent,
    /// No access and nothing convergent may cross it.
    Fence,
    /// Nothing may cross it.
    Wall,
}

impl Effect {
    /// Whether two instructions must stay in their order.
    pub fn conflicts(self, other: Self) -> bool {
        use Effect::*;
        match (self, other) {
            (Wall, _) | (_, Wall) => true,
            (None | Copy, _) | (_, None | Copy) => false,
            (Store(a), Store(b)) if a.access.volatile && b.access.volatile => true,
            (Store(a), Load(b) | Store(b)) | (Load(a), Store(b)) => a.overlaps(&b),
            (Fence, _) | (_, Fence) | (Convergent, Convergent) => true,
            _ => false,
        }
    }
}

impl Machine {
    pub fn new_register(&mut self, file: File, width: u8) -> Register {
        let register = Register { file, index: self.groups.len() as u32, width };
        self.groups.extend(std::iter::repeat_n(register, width.into()));
        register
    }

    pub fn file(&self, word: u32) -> File {
        self.groups[word as usize].file
    }

    pub fn frame_bytes(&self) -> u32 {
        self.frame.next_multiple_of(ALIGNMENT)
    }

    pub fn edges(&self) -> Edges {
        let mut edges: Edges = self.blocks.blank();
        self.order
            .iter()
            .for_each(|&block| edges[block] = SmallVec::from_slice(self.blocks[block].ending.successors()));
        edges
    }

    /// The blocks that a later one leads back to.
    pub fn headers(&self) -> Table<Block, bool> {
        let (mut seen, mut headers) = (self.blocks.with(false), self.blocks.with(false));
        for &block in &self.order {
            seen[block] = true;
            self.blocks[block].ending.successors().iter().for_each(|&to| headers[to] |= seen[to]);
        }
        headers
    }

    /// Leads branches past the blocks that only jump, where `may_skip` to that target.
    pub fn skip_empty_blocks(&mut self, may_skip: impl Fn(Block) -> bool) {
        let mut leads_to = self.blocks.with(None);
        for &block in self.order[1..].iter().rev().filter(|&&block| self.blocks[block].items.is_empty()) {
            if let Ending::Jump(to) = self.blocks[block].ending {
                leads_to[block] = Some(leads_to[to].unwrap_or(to)).filter(|&to| to != block && may_skip(to));
            }
        }
        let mut reached = self.blocks.with(false);
        reached[Block::ENTRY] = true;
        for &id in &self.order {
            let block = &mut self.blocks[id];
            for to in block.ending.successors_mut() {
                *to = leads_to[*to].unwrap_or(*to);
                reached[*to] = true;
            }
            if let Ending::Branch(_, [taken, other]) = block.ending
                && taken == other
            {
                (block.ending, block.split) = (Ending::Jump(taken), Split::Never);
            }
        }
        self.order.retain(|&block| reached[block]);
    }

    /// Gives each word another number.
    pub fn rename(&mut self, mut renamed: impl FnMut(u32) -> u32) {
        let mut rename = |register: &mut Register| {
            if !register.is_constant() {
                register.index = renamed(register.index);
            }
        };
        for &block in &self.order {
            let block = &mut self.blocks[block];
            block.items.iter_mut().for_each(|item| item.visit_registers(&mut rename));
            if let Ending::Branch(condition, _) = &mut block.ending {
                condition.registers_mut().for_each(&mut rename);
            }
        }
    }
}

impl Basic {
    pub fn only_exits(&self) -> bool {
        self.items.is_empty() && self.ending == Ending::Exit
    }
}

impl Ending {
    pub fn successors(&self) -> &[Block] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Exit => &[],
        }
    }

    pub fn successors_mut(&mut self) -> &mut [Block] {
        match self {
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch(_, targets) => targets,
            Self::Exit => &mut [],
        }
    }

    /// The word that it reads.
    pub fn word(&self) -> Option<u32> {
        let Self::Branch(condition, _) = self else { return None };
        condition.register().filter(|register| !register.is_constant()).map(|register| register.index)
    }
}

impl Item {
    pub fn new(opcode: Opcode, modifiers: &[Modifier], operands: &[Operand], effect: Effect, span: Span) -> Self {
        let instruction = Instruction { span, ..Instruction::new(opcode, modifiers, operands.to_vec()) };
        Self { instruction, keeps: SmallVec::new(), effect }
    }

    pub fn reads(&self) -> impl Iterator<Item = u32> {
        self.instruction.reads().map(|register| register.index).chain(self.keeps.iter().copied())
    }

    pub fn writes(&self) -> impl Iterator<Item = u32> {
        self.instruction.writes().map(|register| register.index)
    }

    /// The words that a copy writes and reads.
    pub fn copied(&self) -> Option<(u32, u32)> {
        (self.effect == Effect::Copy).then(|| self.writes().next().zip(self.reads().next()))?
    }

    /// Whether its results are all that comes of it.
    pub fn is_pure(&self) -> bool {
        matches!(self.effect, Effect::None | Effect::Copy)
    }

    pub fn visit_registers(&mut self, visit: &mut impl FnMut(&mut Register)) {
        let Instruction { operands, guard, .. } = &mut self.instruction;
        for operand in operands.iter_mut().chain([guard]) {
            match &mut operand.value {
                // Far the most common, and quicker so.
                Value::Register(register) => visit(register),
                _ => operand.registers_mut().for_each(&mut *visit),
            }
        }
        for word in &mut self.keeps {
            let mut register = Register::new(File::General, *word);
            visit(&mut register);
            *word = register.index;
        }
    }
}

pub fn not(operand: Operand) -> Operand {
    Operand { inverted: !operand.inverted, ..operand }
}

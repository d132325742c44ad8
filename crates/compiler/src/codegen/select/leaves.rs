//! Constants, parameters and special registers, and where each is loaded.

use warpscope_isa::{self as isa, File, Modifier, Opcode, Operand, Register, Special};

use super::{PT, Selector, Words, halves, number, one};
use crate::codegen::machine::{Effect, STACK_POINTER, not};
use crate::ir::*;

pub const LAUNCH_BANK: u8 = 0;
pub const VARIABLE_BANK: u8 = 3;
const ADDRESS_BANK: u8 = 4;
/// A block's rank in its cluster is in the top byte of its shared addresses.
const CLUSTER_SHIFT: i64 = 24;

/// What a register can be loaded with. The last number is the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Number(u64, u8),
    Constant(u8, i32, u8),
    Register(Register),
    Special(Special),
    SharedWindow,
}

impl Source {
    pub fn of(operand: Operand, width: u8) -> Self {
        match operand.value {
            isa::Value::Register(register) => Self::Register(Register { width, ..register }),
            isa::Value::Constant { bank, offset, .. } => Self::Constant(bank, offset, width),
            isa::Value::Float(value) if width == 2 => Self::Number(value.to_bits(), width),
            isa::Value::Float(value) => Self::Number((value as f32).to_bits().into(), width),
            _ => Self::Number(super::immediate(operand).unwrap_or(0) as u64, width),
        }
    }
}

pub fn constant(bank: u8, offset: u32) -> Words {
    [0, 4].map(|word| isa::Value::Constant { bank, index: None, offset: offset as i32 + word }.into())
}

fn numbers(bits: u64) -> Words {
    [bits as i32, (bits >> 32) as i32].map(|word| number(word.into()))
}

impl Selector<'_> {
    pub(super) fn leaf(&mut self, op: Op, ty: Type) -> Words {
        let launch = |offset: u32| constant(LAUNCH_BANK, offset);
        match (op, self.storage.place(op)) {
            (Op::Parameter(position), _) if self.target.debug && ty.is_wide() => {
                let place = self.parameter(position as usize);
                halves(self.group(&place))
            }
            (Op::Constant(bits), _) if ty == Type::Bool => one(if bits == 1 { PT } else { not(PT) }),
            (Op::Constant(bits), _) => numbers(bits),
            (Op::Parameter(position), _) => self.parameter(position as usize),
            (Op::BlockSize(axis), _) => launch(self.abi.block_size + 4 * u32::from(axis)),
            (Op::GridSize(axis), _) => launch(self.abi.grid_size + 4 * u32::from(axis)),
            (Op::Special(special), _) => one(self.load(Source::Special(special), self.file).into()),
            (Op::Window(Space::Local), _) => one(STACK_POINTER.into()),
            (Op::Window(_), _) => one(self.shared_window()),
            (_, Some((Space::Shared, offset))) => {
                let window = self.shared_window();
                [self.add(window, number(offset.into())), launch(self.abi.shared_window_high)[0]]
            }
            (_, Some((Space::Local, offset))) => {
                let local = self.add(STACK_POINTER.into(), number(offset.into()));
                [self.add(local, launch(self.abi.local_window)[0]), launch(self.abi.local_window_high)[0]]
            }
            (_, Some((Space::Constant, offset))) => numbers(offset.into()),
            (_, place) => constant(ADDRESS_BANK, place.map_or(0, |(_, offset)| offset)),
        }
    }

    fn parameter(&mut self, position: usize) -> Words {
        let parameter = &self.module.parameters[position];
        let place = constant(LAUNCH_BANK, self.abi.parameters + parameter.offset);
        let isa::ParameterKind::Value(scalar) = parameter.kind else { return place };
        if scalar.bytes() >= 4 {
            return place;
        }
        let word = self.machine.new_register(File::General, 1).into();
        self.emit(Opcode::LDC, super::memory::size(scalar, scalar.bytes()), &[word, place[0]], Effect::None);
        one(if Type::of(scalar) == Type::Bool { self.is_nonzero(word) } else { word })
    }

    fn shared_window(&mut self) -> Operand {
        match self.storage.shared_start {
            Some(start) => number(start.into()),
            None => self.load_anywhere(Source::SharedWindow).into(),
        }
    }

    /// In a uniform register if one has it or can be given it, else in a general one.
    pub(super) fn load_anywhere(&mut self, source: Source) -> Register {
        let found = [File::Uniform, self.file].into_iter().find_map(|file| self.find(source, file, self.block));
        let uniform = self.scalars.is_some() && self.uniformity.whole[self.site(File::Uniform)];
        found.unwrap_or_else(|| self.load(source, if uniform { File::Uniform } else { self.file }))
    }

    /// The descriptor of global memory has to be in a uniform register, so it goes up to where the warp is whole.
    pub(super) fn descriptor(&mut self) -> Option<Register> {
        let source = Source::Constant(LAUNCH_BANK, self.abi.descriptor? as i32, 2);
        if self.target.debug {
            return Some(self.debug_descriptor(source));
        }
        let is_fit = |&block: &Block| self.uniformity.whole[block] && self.nest.depth(block) == 0;
        if let Some(loaded) = self.find(source, File::Uniform, self.block) {
            return Some(loaded);
        }
        let (dominators, function) = (&self.nest.dominators, self.function);
        let reaches_out = |value: &Value| {
            function.op(*value).access().is_some_and(|access| matches!(access.space, Space::Global | Space::Generic))
        };
        let users: Vec<_> = function.insts().filter(reaches_out).map(|value| self.homes[value]).collect();
        let site = dominators
            .upward(self.block)
            .filter(is_fit)
            .find(|&above| users.iter().all(|&user| dominators.dominates(above, user)));
        Some(self.load_in(site.unwrap_or(Block::ENTRY), source, File::Uniform))
    }

    pub(super) fn load(&mut self, source: Source, file: File) -> Register {
        match source {
            // Both words of a pointer or a `size_t` come at once.
            Source::Constant(bank, offset, 1) if self.is_half_of_pair(bank, offset, file) => {
                let pair = self.load(Source::Constant(bank, offset & !7, 2), file);
                Register::new(file, pair.index + offset as u32 / 4 % 2)
            }
            Source::Register(_) => self.load_in(self.block, source, file),
            Source::Special(_) | Source::SharedWindow => self.load_in(self.site(File::Uniform), source, file),
            _ => self.load_in(self.site(file), source, file),
        }
    }

    /// A uniform register costs nothing, so one may as well come with its neighbour.
    fn is_half_of_pair(&self, bank: u8, offset: i32, file: File) -> bool {
        let holds = |parameter: &isa::Parameter| {
            self.abi.parameters + parameter.offset == offset as u32 & !7
                && (parameter.kind.bytes() == 8 || file == File::Uniform)
        };
        match bank {
            LAUNCH_BANK => self.module.parameters.iter().any(holds),
            VARIABLE_BANK => file == File::Uniform,
            _ => true,
        }
    }

    /// Where to load what does not change: before the loops. But a general register is too dear to hold for code that
    /// may not run.
    fn site(&self, file: File) -> Block {
        let mut site = self.block;
        for cycle in
            self.nest.around(self.block).filter(|_| !self.target.debug && !self.function.blocks[self.block].cold)
        {
            if file == File::General && !self.nest.dominators.dominates(site, cycle.latch) {
                break;
            }
            site = cycle.preheader;
        }
        if self.file == File::Uniform && !self.uniformity.whole[site] { self.block } else { site }
    }

    pub(super) fn find(&self, source: Source, file: File, site: Block) -> Option<Register> {
        if let Source::Constant(bank, offset, 1) = source
            && let Some(pair) = self.find(Source::Constant(bank, offset & !7, 2), file, site)
        {
            return Some(Register::new(file, pair.index + offset as u32 / 4 % 2));
        }
        // A number is as quick to load again as to keep.
        let is_cheap = matches!(source, Source::Number(..) | Source::Register(_));
        let serves =
            |block: Block| if is_cheap { block == site } else { self.nest.dominators.dominates(block, self.block) };
        let mut places = self.loaded.get(&(source, file))?.iter().rev().take(8);
        places.find(|&&(block, _)| serves(block)).map(|&(_, register)| register)
    }

    pub(super) fn load_in(&mut self, site: Block, source: Source, file: File) -> Register {
        if let Some(register) = self.find(source, file, site) {
            return register;
        }
        let user = (std::mem::replace(&mut self.block, site), std::mem::replace(&mut self.file, file));
        let register = self.fetch(source);
        (self.block, self.file) = user;
        if !self.target.debug
            || matches!(source, Source::Constant(_, offset, _) if offset as u32 >= self.abi.descriptor.unwrap_or(self.abi.parameters))
        {
            self.loaded.entry((source, file)).or_default().push((site, register));
        }
        register
    }

    pub(super) fn loads_constants(&self) -> bool {
        !self.capability.has_constant_operands()
    }

    fn fetch(&mut self, source: Source) -> Register {
        let (words, width) = match source {
            Source::Number(bits, width) => (numbers(bits), width),
            Source::Constant(bank, offset, width) => (constant(bank, offset as u32), width),
            Source::Register(register) => (halves(register), register.width),
            Source::Special(special) => (one(isa::Value::Special(special).into()), 1),
            Source::SharedWindow => {
                let rank = self.fetch(Source::Special(Special::BlockInCluster));
                let start = self.fetch(Source::Number(self.abi.shared_start.into(), 1));
                let window = self.op(Opcode::LEA, &[], &[rank.into(), start.into()], &[number(CLUSTER_SHIFT)]);
                return window.register().unwrap_or(start);
            }
        };
        let register = self.machine.new_register(self.file, width);
        match source {
            Source::Special(_) => self.emit(Opcode::S2R, &[], &[register.into(), words[0]], Effect::None),
            Source::Constant(.., 2) if self.file == File::Uniform || self.loads_constants() => {
                self.emit(Opcode::LDC, &[Modifier::B64], &[register.into(), words[0]], Effect::None);
            }
            _ => register.each().zip(words).for_each(|(to, from)| self.copy(to, from)),
        }
        if self.is_unoptimized() {
            self.pad_load(source, register);
        }
        register
    }
}

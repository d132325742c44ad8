//! Loads, stores and atomics.

use smallvec::SmallVec;
use warpscope_gpu::Capability;
use warpscope_isa::Modifier::{self, *};
use warpscope_isa::{self as isa, Abi, Address, File, Opcode, Operand, Register};
use warpscope_model::Scalar;

use super::convert::type_name;
use super::fit::Operands;
use super::leaves::{VARIABLE_BANK, constant};
use super::{PT, RZ, Selector, Words, ZERO, halves, immediate};
use crate::codegen::machine::Effect;
use crate::ir::{Access, Atomic, Binary, Inst, Op, Space, Value};
use crate::opt::OFFSETS;

/// The modifier for an access of so many bytes.
pub fn size(scalar: Scalar, bytes: u32) -> &'static [Modifier] {
    match (bytes, scalar.is_signed_integer()) {
        (1, true) => &[S8],
        (1, false) => &[U8],
        (2, true) => &[S16],
        (2, false) => &[U16],
        (8, _) => &[B64],
        (16, _) => &[B128],
        _ => &[],
    }
}

impl Selector<'_> {
    pub(super) fn access(&mut self, value: Value) -> Words {
        let Inst { op, ref args, .. } = self.function.values[value];
        let Some(location) = self.origins.location(self.function, value) else { return [ZERO; 2] };
        let (access, bytes) = (location.access, location.bytes);
        let fixed =
            self.function.bits(args[0]).filter(|&offset| offset < Abi::CONSTANT_BANK_BYTES.into() && bytes >= 4);
        if let (Space::Constant, Some(offset)) = (access.space, fixed) {
            return constant(VARIABLE_BANK, offset as u32);
        }
        let address = self.address(access.space, args[0]);
        let mut data = Operands::new();
        for &member in &args[1..] {
            data.extend(self.words_of(member).into_iter().take(1 + usize::from(self.function.ty(member).is_wide())));
        }
        let width = bytes.div_ceil(4) as usize;
        let data: Operands = data.chunks(width).map(|words| self.group(words).into()).collect();
        let result = self.machine.new_register(File::General, width as u8);
        let is_far = matches!(access.space, Space::Global | Space::Generic);
        let mut modifiers: SmallVec<[Modifier; 8]> = is_far.then_some(E).into_iter().collect();
        if let Op::Atomic(kind, _) = op {
            self.atomic(
                value,
                kind,
                access,
                &mut modifiers,
                [&[result.into(), address], &data[..]].concat(),
                Effect::Store(location),
            );
            return halves(result);
        }
        modifiers.extend_from_slice(size(access.scalar, bytes));
        modifiers.extend_from_slice(
            match (is_far, access.volatile, access.read_only && access.space == Space::Global, self.is_old()) {
                (true, true, _, true) => &[CG],
                (true, true, _, false) => &[STRONG, SYS],
                (_, _, true, true) => &[CI],
                (_, _, true, false) => &[CONSTANT],
                _ => &[],
            },
        );
        let effect = match access.space {
            Space::Constant => Effect::None,
            _ if op.has_effect() => Effect::Store(location),
            _ => Effect::Load(location),
        };
        use Opcode::*;
        let [load, store] = [[LD, ST], [LDG, STG], [LDS, STS], [LDL, STL], [LDC; 2]][access.space as usize];
        match data[..] {
            [stored] => self.emit(store, &modifiers, &[address, stored], effect),
            _ => self.emit(load, &modifiers, &[result.into(), address], effect),
        }
        halves(result)
    }

    /// Two words of a vector that was loaded.
    pub(super) fn member(&mut self, vector: Value, first: u8) -> Words {
        match self.words[vector] {
            [Operand { value: isa::Value::Register(register), .. }, _] => {
                halves(Register { index: register.index + u32::from(first), width: 2, ..register })
            }
            words => [words[usize::from(first)], words[1]],
        }
    }

    fn address(&mut self, space: Space, value: Value) -> Operand {
        let reach = if space == Space::Constant { -0x8000..0x8000 } else { OFFSETS };
        let (mut base, offset) = Some(self.function.offset(value))
            .filter(|(_, offset)| reach.contains(offset) && !self.target.debug)
            .unwrap_or((value, 0));
        let mut address =
            Address { base: Register::RZ, scale: 1, uniform: None, offset: offset as i32, descriptor: None };
        if matches!(space, Space::Global | Space::Generic) {
            let words = self.words_of(base);
            address.base = self.group(&words);
            if self.is_unoptimized() {
                self.pad_address(address.base);
            }
            address.descriptor = self.descriptor();
            return isa::Value::Address(address).into();
        }
        let scales = space == Space::Shared
            && (Capability::TURING..Capability::HOPPER).contains(&self.capability)
            && !self.target.debug;
        if let Some((index, scale @ (4 | 8 | 16))) =
            self.function.with_constant(base, Binary::Mul).filter(|_| scales && self.file_of(base) == File::General)
        {
            (base, address.scale) = (index, scale as u8);
        }
        let word = self.word(base);
        match (immediate(word), word.register()) {
            (Some(fixed), _) if reach.contains(&(offset + i64::from(fixed))) && address.scale == 1 => {
                address.offset += fixed
            }
            (_, Some(uniform @ Register { file: File::Uniform, .. }))
                if space == Space::Shared && address.scale == 1 =>
            {
                address.uniform = Some(uniform)
            }
            _ => address.base = self.group(&[word]),
        }
        match space {
            Space::Constant => {
                isa::Value::Constant { bank: VARIABLE_BANK, index: Some(address.base), offset: address.offset }
            }
            _ => isa::Value::Address(address),
        }
        .into()
    }

    /// The operands are the result, the address and the data.
    fn atomic(
        &mut self,
        value: Value,
        kind: Atomic,
        access: Access,
        modifiers: &mut SmallVec<[Modifier; 8]>,
        mut operands: Vec<Operand>,
        effect: Effect,
    ) {
        let unused = self.uses[value] == 0;
        let counts = kind == Atomic::Add
            && unused
            && access.scalar.bytes() == 4
            && self.function.bits(self.args(value)[1]) == Some(1);
        if counts && access.space == Space::Shared && self.capability >= Capability::AMPERE && !access.scalar.is_float()
        {
            return self.emit(Opcode::ATOMS, &[POPC, INC, B32], &[RZ, operands[1]], effect);
        }
        modifiers.push([ADD, MIN, MAX, INC, DEC, AND, OR, XOR, EXCH, CAS, CAST][kind as usize]);
        modifiers.extend((kind == Atomic::TrySwap).then_some(SPIN));
        match (kind, access.scalar) {
            (Atomic::Add, Scalar::F32) => modifiers.extend([F32, FTZ, RN]),
            (Atomic::Add, Scalar::F64) => modifiers.extend([F64, RN]),
            (Atomic::Min | Atomic::Max, Scalar::I32 | Scalar::I64) => modifiers.push(type_name(access.scalar)),
            (_, scalar) => modifiers.extend_from_slice(size(scalar, scalar.bytes())),
        }
        if access.space != Space::Shared && !self.is_old() {
            modifiers.extend([STRONG, GPU]);
        }
        let is_global = access.space == Space::Global;
        let opcode = match access.space {
            Space::Shared => {
                operands[0] = if unused { RZ } else { operands[0] };
                Opcode::ATOMS
            }
            _ if unused && !matches!(kind, Atomic::Exchange | Atomic::CompareAndSwap) => {
                operands.remove(0);
                if is_global && self.capability >= Capability::HOPPER { Opcode::REDG } else { Opcode::RED }
            }
            _ if self.is_old() => Opcode::ATOM,
            _ => {
                operands.insert(0, PT);
                if is_global { Opcode::ATOMG } else { Opcode::ATOM }
            }
        };
        self.emit(opcode, modifiers, &operands, effect);
    }
}

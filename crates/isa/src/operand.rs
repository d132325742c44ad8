use std::fmt;

use strum::{Display, EnumString};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum File {
    General,
    Uniform,
    Predicate,
    UniformPredicate,
}

/// `width` consecutive registers of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub file: File,
    pub index: u32,
    pub width: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
pub enum Special {
    #[strum(serialize = "SR_TID.X")]
    ThreadX,
    #[strum(serialize = "SR_TID.Y")]
    ThreadY,
    #[strum(serialize = "SR_TID.Z")]
    ThreadZ,
    #[strum(serialize = "SR_CTAID.X")]
    BlockX,
    #[strum(serialize = "SR_CTAID.Y")]
    BlockY,
    #[strum(serialize = "SR_CTAID.Z")]
    BlockZ,
    #[strum(serialize = "SR_LANEID")]
    Lane,
    #[strum(serialize = "SR_EQMASK")]
    LaneMaskEqual,
    #[strum(serialize = "SR_LTMASK")]
    LaneMaskLess,
    #[strum(serialize = "SR_LEMASK")]
    LaneMaskLessOrEqual,
    #[strum(serialize = "SR_GTMASK")]
    LaneMaskGreater,
    #[strum(serialize = "SR_GEMASK")]
    LaneMaskGreaterOrEqual,
    #[strum(serialize = "SR_CLOCKLO")]
    Clock,
    #[strum(serialize = "SR_CLOCKHI")]
    ClockHigh,
    #[strum(serialize = "SR_CgaCtaId")]
    BlockInCluster,
    #[strum(serialize = "SR_SWINHI")]
    SharedWindowHigh,
    #[strum(serialize = "SR_LMEMHIOFF")]
    StackLimit,
    #[strum(serialize = "SRZ")]
    Zero,
}

/// A function that the driver supplies. Arguments are in R4 and up, pointers in aligned pairs; the result is in R4.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
pub enum External {
    /// The format, and a generic pointer to the arguments: each promoted as in C and aligned to its size.
    #[strum(serialize = "vprintf")]
    Print,
    /// The text of the condition that failed.
    #[strum(serialize = "__assertfail")]
    AssertFailed,
    /// One that a listing does not contain.
    #[strum(serialize = "unknown")]
    Unlinked,
}

impl External {
    pub const FIRST_ARGUMENT: u32 = 4;
}

/// The part of a register that an operand takes.
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
pub enum Part {
    H0_H0,
    H1_H1,
    H0,
    H1,
    B0,
    B1,
    B2,
    B3,
    /// Not a part: on a result before sm_70, it also sets the carry flag.
    CC,
}

/// `descriptor[base * scale + uniform + offset]`. The wider of the two registers decides the width of the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    pub base: Register,
    pub scale: u8,
    pub uniform: Option<Register>,
    pub offset: i32,
    pub descriptor: Option<Register>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Register(Register),
    /// As written, so a 32-bit immediate may be negative or above `i32::MAX`.
    Integer(i64),
    /// A half, float or double, as the opcode takes it.
    Float(f64),
    Constant {
        bank: u8,
        index: Option<Register>,
        offset: i32,
    },
    Address(Address),
    Special(Special),
    /// A convergence barrier, `B0` to `B15`.
    Barrier(u8),
    Scoreboard(u8),
    /// `PR`: all predicates as the bits of a word.
    Predicates,
    /// The byte address of an instruction.
    Target(u32),
    External(External),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Operand {
    pub value: Value,
    pub negated: bool,
    pub absolute: bool,
    /// `~` on a word, `!` on a predicate.
    pub inverted: bool,
    pub part: Option<Part>,
    /// Keeps the register in the operand cache for the next instruction.
    pub reuse: bool,
}

impl File {
    pub fn is_predicate(self) -> bool {
        matches!(self, Self::Predicate | Self::UniformPredicate)
    }

    /// How many registers there are, besides the constant one.
    pub fn size(self) -> u32 {
        match self {
            Self::General => 255,
            Self::Uniform => 63,
            Self::Predicate | Self::UniformPredicate => 7,
        }
    }

    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::General => "R",
            Self::Uniform => "UR",
            Self::Predicate => "P",
            Self::UniformPredicate => "UP",
        }
    }
}

impl Register {
    pub const RZ: Self = Self::constant(File::General);
    pub const URZ: Self = Self::constant(File::Uniform);
    pub const PT: Self = Self::constant(File::Predicate);
    /// The carry flag of the generations before Volta, which no operand names.
    pub const CARRY: Self = Self::new(File::Predicate, 8);

    pub const fn new(file: File, index: u32) -> Self {
        Self { file, index, width: 1 }
    }

    /// The register of a file that reads as zero, or true, and discards what is written.
    pub const fn constant(file: File) -> Self {
        Self::new(file, u32::MAX)
    }

    pub fn is_constant(self) -> bool {
        self.index == u32::MAX
    }

    /// The single registers that this spans; none for the constant one.
    pub fn each(self) -> impl Iterator<Item = Self> {
        let count = if self.is_constant() { 0 } else { self.width.into() };
        (0..count).map(move |offset| Self::new(self.file, self.index + offset))
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::of(value)
    }
}

impl From<Register> for Operand {
    fn from(register: Register) -> Self {
        Value::Register(register).into()
    }
}

impl Operand {
    pub const fn of(value: Value) -> Self {
        Self { value, negated: false, absolute: false, inverted: false, part: None, reuse: false }
    }

    #[inline(always)]
    pub fn register(&self) -> Option<Register> {
        match self.value {
            Value::Register(register) => Some(register),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is_predicate(&self) -> bool {
        self.register().is_some_and(|register| register.file.is_predicate())
    }

    /// Every register that the operand names, those within an address too.
    pub fn registers(&self) -> impl Iterator<Item = Register> + use<> {
        let mut operand = *self;
        let mut named = operand.registers_mut().map(|register| *register);
        [named.next(), named.next(), named.next()].into_iter().flatten()
    }

    pub fn registers_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        let named = match &mut self.value {
            Value::Register(register) => [Some(register), None, None],
            Value::Constant { index, .. } => [index.as_mut(), None, None],
            Value::Address(address) => [Some(&mut address.base), address.uniform.as_mut(), address.descriptor.as_mut()],
            _ => [None, None, None],
        };
        named.into_iter().flatten()
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = self.file.prefix();
        match (self.is_constant(), self.file.is_predicate()) {
            (true, true) => write!(f, "{prefix}T"),
            (true, false) => write!(f, "{prefix}Z"),
            (false, _) => write!(f, "{prefix}{}", self.index),
        }
    }
}

struct Hex(i64);

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:#x}", if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = Vec::new();
        if !self.base.is_constant() || (self.uniform.is_none() && self.offset == 0) {
            let suffix = match self.scale {
                1 if self.base.width == 2 => ".64".to_owned(),
                1 => String::new(),
                scale => format!(".X{scale}"),
            };
            terms.push(format!("{}{suffix}", self.base));
        }
        terms.extend(self.uniform.map(|uniform| uniform.to_string()));
        terms.extend((self.offset != 0).then(|| Hex(self.offset.into()).to_string()));
        if let Some(descriptor) = self.descriptor {
            write!(f, "desc[{descriptor}]")?;
        }
        write!(f, "[{}]", terms.join("+"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Register(register) => register.fmt(f),
            Self::Integer(value) => Hex(value).fmt(f),
            Self::Float(value) if !value.is_finite() => {
                let sign = if value.is_sign_negative() { '-' } else { '+' };
                write!(f, "{sign}{}", if value.is_nan() { "QNAN" } else { "INF" })
            }
            Self::Float(value) if value == 0.0 || (1e-4..1e9).contains(&value.abs()) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:e}"),
            Self::Constant { bank, index: Some(index), offset: 0 } => write!(f, "c[{bank:#x}][{index}]"),
            Self::Constant { bank, index: Some(index), offset } => {
                write!(f, "c[{bank:#x}][{index}+{}]", Hex(offset.into()))
            }
            Self::Constant { bank, index: None, offset } => write!(f, "c[{bank:#x}][{}]", Hex(offset.into())),
            Self::Address(address) => address.fmt(f),
            Self::Special(special) => special.fmt(f),
            Self::Barrier(index) => write!(f, "B{index}"),
            Self::Scoreboard(index) => write!(f, "SB{index}"),
            Self::Predicates => f.write_str("PR"),
            Self::Target(address) => write!(f, "{address:#x}"),
            Self::External(external) => write!(f, "`({external})"),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match (self.negated, self.inverted) {
            (true, _) => "-",
            (_, true) if self.is_predicate() => "!",
            (_, true) => "~",
            _ => "",
        };
        let bar = if self.absolute { "|" } else { "" };
        write!(f, "{sign}{bar}{}{bar}{}", self.value, if self.reuse { ".reuse" } else { "" })?;
        self.part.map_or(Ok(()), |part| write!(f, ".{part}"))
    }
}

use arrayvec::ArrayVec;
use strum::{Display, EnumString};

/// What follows a dot in an opcode, named as listings spell it.
#[allow(non_camel_case_types, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString)]
#[rustfmt::skip]
pub enum Modifier {
    // Types and sizes.
    U8, S8, U16, S16, U32, S32, U64, S64, F16, F32, F64, F16x2,
    #[strum(serialize = "32")] B32,
    #[strum(serialize = "64")] B64,
    #[strum(serialize = "128")] B128,
    // Comparisons; those with U also hold for NaN.
    F, LT, EQ, LE, GT, NE, GE, NUM, NAN, LTU, EQU, LEU, GTU, NEU, GEU, T, BF,
    // Logic, and operations of atomics.
    AND, OR, XOR, PASS_B, LUT, PAND, ADD, MIN, MAX, INC, DEC, EXCH, CAS, CAST, SPIN, POPC, SUM,
    // Integer arithmetic.
    X, EX, HI, WIDE, MOV, IADD, SHL, SX32, L, R, W, SH, MRG, PSL, CBCC, CHI, CLO, RELU,
    #[strum(serialize = "4A")] FOUR_BYTES,
    // Float arithmetic.
    FTZ, SAT, RN, RM, RP, RZ, TRUNC, FLOOR, CEIL, NTZ, MMA, PACK_AB, M2, M4, M8, D2, D4, D8,
    // Special functions.
    RCP, RSQ, SQRT, EX2, LG2, SIN, COS, TANH, RCP64H, RSQ64H, SINCOS,
    // Memory: width of addresses, caching and scope.
    E, U, CONSTANT, CI, CG, STRONG, CTA, SM, GPU, SYS, VC, SC, EF, EL, LU, EU, NA, LTC64B, LTC128B, IVALL,
    // Warps and blocks.
    ANY, ALL, IDX, UP, DOWN, BFLY, SYNC, ARV, RED, RESULT, DEFER_BLOCKING, COLLECTIVE, WARP,
    // Control flow.
    REL, ABS, NOINC, NODEC, NODEP, DIV, CONV, TRAP, CLEAR, RECONVERGENT, RELIABLE,
}

/// The modifiers of one instruction, in the order in which they are written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers(pub ArrayVec<Modifier, 8>);

impl Modifier {
    /// The size in bytes of the type that this names.
    pub fn bytes(self) -> Option<u32> {
        use Modifier::*;
        match self {
            U8 | S8 => Some(1),
            U16 | S16 | F16 => Some(2),
            U32 | S32 | F32 | F16x2 | B32 => Some(4),
            U64 | S64 | F64 | B64 => Some(8),
            B128 => Some(16),
            _ => None,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::S8 | Self::S16 | Self::S32 | Self::S64)
    }
}

impl Modifiers {
    pub fn has(&self, modifier: Modifier) -> bool {
        self.0.contains(&modifier)
    }

    /// The first modifier that is one of `choices`.
    pub fn one_of(&self, choices: &[Modifier]) -> Option<Modifier> {
        self.0.iter().copied().find(|modifier| choices.contains(modifier))
    }

    pub fn types(&self) -> impl Iterator<Item = Modifier> {
        self.0.iter().copied().filter(|modifier| modifier.bytes().is_some())
    }

    /// The bytes that each lane of a memory access moves.
    pub fn access_bytes(&self) -> u32 {
        self.0.iter().find_map(|modifier| modifier.bytes()).unwrap_or(4)
    }
}

impl FromIterator<Modifier> for Modifiers {
    fn from_iter<I: IntoIterator<Item = Modifier>>(modifiers: I) -> Self {
        Self(modifiers.into_iter().collect())
    }
}

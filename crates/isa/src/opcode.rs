//! The opcode table, which serves the reader, the printer, the scheduler and the simulator.

use strum::{Display, EnumString, VariantArray};

use crate::Class;

/// Which of an instruction's leading operands are results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Results {
    None,
    /// A register, then any predicates: `IADD3 R0, P0, …`.
    Value,
    /// Any predicates, then a register: `SHFL PT, R0, …`.
    Flagged,
    Predicate,
    TwoPredicates,
    /// All operands but the last.
    AllButLast,
}

macro_rules! opcodes {
    ($($name:ident $(| $uniform:ident)?: $class:ident, $results:ident, $help:literal;)*) => {
        /// An operation, named as listings spell it.
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, EnumString, VariantArray)]
        pub enum Opcode {
            $(#[doc = $help] $name, $(#[doc = $help] $uniform,)?)*
        }

        impl Opcode {
            /// The same operation on all lanes: `IADD3` for `UIADD3`, and any other opcode for itself.
            pub fn operation(self) -> Self {
                match self {
                    $(Self::$name $(| Self::$uniform)? => Self::$name,)*
                }
            }

            /// The same operation done once for the warp, on uniform registers.
            pub fn uniform(self) -> Option<Self> {
                match self {
                    $($(Self::$name | Self::$uniform => Some(Self::$uniform),)?)*
                    _ => None,
                }
            }

            pub(crate) fn row(self) -> (Class, Results, &'static str) {
                match self {
                    $(Self::$name $(| Self::$uniform)? => (Class::$class, Results::$results, $help),)*
                }
            }
        }
    };
}

impl Opcode {
    pub fn help(self) -> &'static str {
        self.row().2
    }

    pub fn is_uniform(self) -> bool {
        self.operation() != self
    }
}

opcodes! {
    // Moves.
    MOV | UMOV: Alu, Value, "Copies a value";
    SEL | USEL: Alu, Value, "Picks one of two values by a predicate";
    PRMT | UPRMT: Alu, Value, "Rearranges the bytes of two values";
    P2R | UP2UR: Alu, Value, "Packs predicates into a register";
    R2P | UR2UP: Alu, None, "Unpacks a register into predicates";
    R2UR: ToUniform, Flagged, "Copies a register to a uniform register";
    S2R | S2UR: Special, Value, "Reads a special register, such as threadIdx.x";
    CS2R: Alu, Value, "Reads the clock, or zeroes a pair of registers";

    // Integers.
    IADD3 | UIADD3: Alu, Value, "Adds three integers";
    VIADD: Imad, Value, "Adds two integers";
    IMAD | UIMAD: Imad, Value, "Multiplies integers and adds; also serves as a move, add or shift on the FMA pipe";
    LEA | ULEA: Alu, Value, "Shifts left and adds, as for an address";
    IABS: Alu, Value, "Takes an integer's absolute value";
    VABSDIFF: Alu, Value, "Adds the distance between two integers to a third";
    IDP: Imad, Value, "Multiplies four pairs of bytes, and adds the products to an integer";
    IMNMX: Compare, Value, "Takes the smaller or larger integer";
    VIMNMX: Compare, Value, "Takes the smaller or larger integer";
    VIMNMX3: Compare, Value, "Takes the smallest or largest of three integers";
    VIADDMNMX: Compare, Value, "Adds two integers, then takes the smaller or larger of that and a third";
    ISETP | UISETP: Compare, TwoPredicates, "Compares integers and sets a predicate";
    LOP3 | ULOP3: Alu, Flagged, "Applies any bitwise function to three values";
    PLOP3 | UPLOP3: Alu, TwoPredicates, "Applies any logical function to three predicates";
    SHF | USHF: Shift, Value, "Shifts a pair of registers, and keeps one half";
    SGXT | USGXT: Shift, Value, "Extends the low bits of a value";
    BMSK | UBMSK: Shift, Value, "Makes a mask of adjacent bits";
    POPC | UPOPC: Xu, Value, "Counts the bits that are set";
    FLO | UFLO: Xu, Value, "Finds the highest bit that is set";
    BREV | UBREV: Xu, Value, "Reverses the bits";

    // Integers before sm_70.
    MOV32I: Alu, Value, "Copies a 32-bit constant";
    IADD: Alu, Value, "Adds two integers";
    ISCADD: Shift, Value, "Shifts left and adds, as for an address";
    XMAD: Imad, Value, "Multiplies 16-bit halves and adds; three make a 32-bit product";
    SHL: Shift, Value, "Shifts left";
    SHR: Shift, Value, "Shifts right";
    LOP: Alu, Value, "Takes the bitwise and, or, or exclusive or";
    PSETP: Compare, TwoPredicates, "Combines predicates";

    // Floats.
    FADD: Fp32, Value, "Adds floats";
    FMUL: Fp32, Value, "Multiplies floats";
    FFMA: Fp32, Value, "Multiplies floats and adds, with one rounding";
    FMNMX: Compare, Value, "Takes the smaller or larger float";
    FSEL: Alu, Value, "Picks one of two floats by a predicate";
    FSET: Compare, Value, "Compares floats and sets a register";
    FSETP: Compare, TwoPredicates, "Compares floats and sets a predicate";
    FCHK: Xu, Predicate, "Checks whether a division needs its slow path";
    MUFU: Xu, Value, "Approximates a special function: reciprocal, root, exponential, logarithm or sine";
    RRO: Shift, Value, "Prepares the argument of a special function";
    DADD: Fp64, Value, "Adds doubles";
    DMUL: Fp64, Value, "Multiplies doubles";
    DFMA: Fp64, Value, "Multiplies doubles and adds, with one rounding";
    DSETP: Fp64, TwoPredicates, "Compares doubles and sets a predicate";
    HADD2: Fp16, Value, "Adds pairs of halves";
    HMUL2: Fp16, Value, "Multiplies pairs of halves";
    HFMA2: Fp16, Value, "Multiplies pairs of halves and adds; also serves to load a constant";
    HMNMX2: Compare, Value, "Takes the smaller or larger of pairs of halves";
    HSET2: Fp16, Value, "Compares pairs of halves and sets a register";
    HSETP2: Fp16, TwoPredicates, "Compares pairs of halves and sets two predicates";

    // Conversions.
    I2F: Xu, Value, "Converts an integer to floating point";
    I2FP: Alu, Value, "Converts an integer to a float, on the ALU";
    F2I: Xu, Value, "Converts floating point to an integer";
    F2F: Xu, Value, "Converts between halves, floats and doubles";
    F2FP: Alu, Value, "Packs two floats into a pair of halves";
    FRND: Xu, Value, "Rounds to a whole number";

    // Memory.
    LDC | ULDC: Constant, Value, "Loads from constant memory, where the parameters are too";
    LDG: Global, Value, "Loads from global memory";
    STG: Global, None, "Stores to global memory";
    LDS: Shared, Value, "Loads from shared memory";
    STS: Shared, None, "Stores to shared memory";
    LDL: Global, Value, "Loads from the thread's local memory";
    STL: Global, None, "Stores to the thread's local memory";
    LD: Global, Value, "Loads from whichever memory the address is in";
    ST: Global, None, "Stores to whichever memory the address is in";
    ATOM: Global, Flagged, "Updates memory atomically and returns the old value";
    ATOMG: Global, Flagged, "Updates global memory atomically and returns the old value";
    ATOMS: Shared, Flagged, "Updates shared memory atomically and returns the old value";
    RED: Global, None, "Updates global memory atomically, without waiting";
    REDG: Global, None, "Updates global memory atomically, without waiting";
    MEMBAR: Fence, None, "Waits until earlier stores are visible";
    CCTL: Nop, None, "Invalidates the L1 cache";
    ERRBAR: Nop, None, "Waits for faults of earlier accesses";
    CGAERRBAR: Nop, None, "Waits for faults within the cluster";

    // Warps and blocks.
    SHFL: Shuffle, Flagged, "Reads a register of another lane";
    VOTE | VOTEU: Alu, AllButLast, "Gathers a predicate from all lanes";
    MATCH: Shuffle, AllButLast, "Finds the lanes that hold the same value";
    REDUX: ToUniform, Value, "Reduces an integer over the lanes";
    BAR: Barrier, None, "Waits for the other warps of the block";
    B2R: Special, AllButLast, "Reads the result of a barrier that counts or votes";
    DEPBAR: Nop, None, "Waits for a scoreboard";

    // Control flow.
    BRA: Branch, None, "Branches";
    BSSY: Converge, None, "Notes the lanes that must meet again at a BSYNC";
    BSYNC: Branch, None, "Waits for the lanes that its BSSY noted";
    BREAK: Converge, None, "Takes lanes out of a BSSY's group";
    WARPSYNC: Branch, None, "Waits for the named lanes of the warp";
    BMOV: Converge, None, "Saves, restores or clears a convergence barrier";
    ENDCOLLECTIVE: Converge, None, "Ends what the lanes of a WARPSYNC do together";
    YIELD: Converge, None, "Lets another path of the warp run";
    SSY: Converge, None, "Notes where the lanes will meet again";
    SYNC: Branch, None, "Ends a path, to go on where its SSY said";
    PBK: Converge, None, "Notes where the lanes will meet after a loop";
    BRK: Branch, None, "Leaves a loop, to go on where its PBK said";
    LEPC: Alu, Value, "Takes the address to which a call will return";
    CALL: Branch, None, "Calls a function";
    CAL: Branch, None, "Calls a function";
    RET: Branch, None, "Returns from a function";
    EXIT: Branch, None, "Ends the threads";
    BPT: Branch, None, "Traps";
    NANOSLEEP: Nop, None, "Sleeps";
    NOP: Nop, None, "Does nothing";
}

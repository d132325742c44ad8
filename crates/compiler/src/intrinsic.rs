//! The prelude's functions that have no body, and stand for one operation each.

use warpscope_isa::Special;
use warpscope_model::Scalar;

use crate::arithmetic::{self, Operator};
use crate::ir::{Access, Approximation, Atomic, Binary, Halves, Op, Rounding, Scope, Shuffle, Unary, Vote};
use crate::tree::Type;

/// Gives its pointer back, and marks the loads through it.
pub const READ_ONLY: &str = "__read_only";

/// Its arguments are the function's.
pub fn operation(name: &str, parameters: &[Type], result: Type) -> Option<Op> {
    let first = parameters.first().and_then(|first| first.pointee().unwrap_or(*first).scalar()).unwrap_or(Scalar::I32);
    let last = parameters.last().and_then(|last| last.scalar()).unwrap_or(first);
    let by_sign = |signed, unsigned| if last.is_float() || last.is_signed_integer() { signed } else { unsigned };
    let whole = |rounding| Op::Convert { from: first, to: first, rounding };
    let atomic = |kind| Op::Atomic(kind, Access::of(first));
    Some(match name {
        "min" | "fminf" | "fmin" | "umin" | "llmin" | "ullmin" => Op::Binary(by_sign(Binary::Min, Binary::MinUnsigned)),
        "max" | "fmaxf" | "fmax" | "umax" | "llmax" | "ullmax" => Op::Binary(by_sign(Binary::Max, Binary::MaxUnsigned)),
        "__mulhi" | "__umulhi" | "__mul64hi" | "__umul64hi" => {
            Op::Binary(by_sign(Binary::MulHigh, Binary::MulHighUnsigned))
        }
        "abs" | "labs" | "llabs" | "fabsf" | "fabs" => Op::Unary(Unary::Abs),
        "sqrtf" | "sqrt" => Op::Unary(Unary::Sqrt),
        "__saturatef" => Op::Unary(Unary::Saturate),
        "__popc" => Op::Unary(Unary::PopCount),
        "__clz" => Op::Unary(Unary::LeadingZeros),
        "__brev" => Op::Unary(Unary::ReverseBits),
        "__byte_perm" => Op::Permute,
        "__funnelshift_l" | "__funnelshift_r" => Op::Funnel { left: name.ends_with('l') },
        "fmaf" | "fma" => Op::Fma(Rounding::Nearest),
        "floorf" | "floor" => whole(Rounding::Down),
        "ceilf" | "ceil" => whole(Rounding::Up),
        "truncf" | "trunc" => whole(Rounding::Zero),
        "rintf" | "rint" | "nearbyintf" | "nearbyint" => whole(Rounding::Nearest),
        "__mufu_rcp" if first == Scalar::F64 => Op::Approximate(Approximation::Reciprocal64),
        "__mufu_rsq" if first == Scalar::F64 => Op::Approximate(Approximation::ReciprocalRoot64),
        "__mufu_rcp" => Op::Approximate(Approximation::Reciprocal),
        "__mufu_rsq" => Op::Approximate(Approximation::ReciprocalRoot),
        "__mufu_sqrt" => Op::Approximate(Approximation::Root),
        "__mufu_ex2" => Op::Approximate(Approximation::Exp2),
        "__mufu_lg2" => Op::Approximate(Approximation::Log2),
        "__sinf" => Op::Approximate(Approximation::Sin),
        "__cosf" => Op::Approximate(Approximation::Cos),
        "__halves_add" => Op::Halves(Halves::Add),
        "__halves_mul" => Op::Halves(Halves::Mul),
        "__halves_fma" | "__hfma" => Op::Halves(Halves::Fma),

        "atomicAdd" => atomic(Atomic::Add),
        "atomicMin" => atomic(Atomic::Min),
        "atomicMax" => atomic(Atomic::Max),
        "atomicInc" => atomic(Atomic::Increment),
        "atomicDec" => atomic(Atomic::Decrement),
        "atomicAnd" => atomic(Atomic::And),
        "atomicOr" => atomic(Atomic::Or),
        "atomicXor" => atomic(Atomic::Xor),
        "atomicExch" => atomic(Atomic::Exchange),
        "atomicCAS" => atomic(Atomic::CompareAndSwap),
        "__threadfence_block" => Op::Fence(Scope::Block),
        "__threadfence" => Op::Fence(Scope::Device),
        "__threadfence_system" => Op::Fence(Scope::System),

        "__syncthreads" => Op::Barrier,
        "__barrier_all" => Op::BarrierVote(Vote::All),
        "__barrier_any" => Op::BarrierVote(Vote::Any),
        "__syncthreads_count" => Op::BarrierVote(Vote::Ballot),
        "__syncwarp" => Op::SyncWarp,
        "__shfl_sync" => Op::Shuffle(Shuffle::Index),
        "__shfl_up_sync" => Op::Shuffle(Shuffle::Up),
        "__shfl_down_sync" => Op::Shuffle(Shuffle::Down),
        "__shfl_xor_sync" => Op::Shuffle(Shuffle::Xor),
        "__vote_all" => Op::Vote(Vote::All),
        "__vote_any" => Op::Vote(Vote::Any),
        "__ballot_sync" => Op::Vote(Vote::Ballot),
        "__activemask" => Op::ActiveMask,
        "__match_any" => Op::MatchAny,
        "__reduce_add" => Op::Reduce(Binary::Add),
        "__reduce_min" => Op::Reduce(by_sign(Binary::Min, Binary::MinUnsigned)),
        "__reduce_max" => Op::Reduce(by_sign(Binary::Max, Binary::MaxUnsigned)),
        "__reduce_and" => Op::Reduce(Binary::And),
        "__reduce_or" => Op::Reduce(Binary::Or),
        "__reduce_xor" => Op::Reduce(Binary::Xor),
        "__lane" => Op::Special(Special::Lane),
        "__lanes_below" => Op::Special(Special::LaneMaskLess),
        "__clock32" | "clock64" => Op::Clock,
        "__sleep" => Op::Sleep,
        "__assertion_failed" => Op::AssertFailed,
        "__trap" => Op::Trap,
        _ if name == READ_ONLY || name.contains("_as_") => Op::Bitcast,
        _ => return rounded(name, first, result.scalar()?),
    })
}

/// `__fadd_rz`, `__float2int_rd` and the like.
fn rounded(name: &str, from: Scalar, to: Scalar) -> Option<Op> {
    let (stem, suffix) = name.rsplit_once("_r")?;
    let roundings = [("n", Rounding::Nearest), ("z", Rounding::Zero), ("d", Rounding::Down), ("u", Rounding::Up)];
    let (_, rounding) = roundings.into_iter().find(|(letter, _)| *letter == suffix)?;
    Some(match stem {
        "__fadd" | "__dadd" => Op::Rounded(Binary::Add, rounding),
        "__fmul" | "__dmul" => Op::Rounded(Binary::Mul, rounding),
        "__fmaf" | "__fma" => Op::Fma(rounding),
        _ => Op::Convert { from, to, rounding },
    })
}

/// The value of one of the prelude's functions, for those that sizes and constants are computed with.
pub fn evaluate(name: &str, parameters: &[Type], result: Type, arguments: &[u64]) -> Option<u64> {
    let scalar = result.number().filter(|_| parameters.iter().all(|&parameter| parameter == result))?;
    let real = |bits| arithmetic::to_real(scalar, bits);
    let is_less = |a, b| arithmetic::apply(Operator::Less, scalar, a, b) == Some(1);
    let value = match (name.strip_suffix('f').unwrap_or(name), arguments) {
        ("min" | "fmin", &[a, b]) => return Some(if is_less(b, a) || real(a).is_nan() { b } else { a }),
        ("max" | "fmax", &[a, b]) => return Some(if is_less(a, b) || real(a).is_nan() { b } else { a }),
        ("abs" | "fabs", &[a]) if !scalar.is_float() => {
            return Some(if is_less(a, 0) { arithmetic::negate(scalar, a) } else { a });
        }
        ("abs" | "fabs", &[a]) => real(a).abs(),
        ("floor", &[a]) => real(a).floor(),
        ("ceil", &[a]) => real(a).ceil(),
        ("round", &[a]) => real(a).round(),
        ("sqrt", &[a]) => real(a).sqrt(),
        ("exp", &[a]) => libm::exp(real(a)),
        ("log", &[a]) => libm::log(real(a)),
        ("log2", &[a]) => libm::log2(real(a)),
        ("sin", &[a]) => libm::sin(real(a)),
        ("cos", &[a]) => libm::cos(real(a)),
        ("pow", &[a, b]) => libm::pow(real(a), real(b)),
        _ => return None,
    };
    Some(arithmetic::from_real(scalar, value))
}

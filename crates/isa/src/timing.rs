//! Which pipe runs an instruction on a card, and for how long.

use warpscope_gpu::{Capability, Card, WARP_SIZE};
use warpscope_model::Pipe;

/// Instructions that are timed alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::VariantArray)]
pub enum Class {
    Alu,
    Shift,
    Compare,
    Fp32,
    Imad,
    /// A 64-bit product, which passes through the multiplier twice.
    WideImad,
    Fp16,
    /// Half arithmetic that borrows the tensor cores' pipe.
    Fp16Mma,
    Fp64,
    Xu,
    Convert64,
    Uniform,
    UniformConstant,
    /// From the lanes to a uniform register.
    ToUniform,
    Special,
    Constant,
    Shuffle,
    Shared,
    /// Global, local and generic accesses.
    Global,
    Fence,
    Barrier,
    Branch,
    /// Bookkeeping for divergence, which does not itself jump.
    Converge,
    Nop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub pipe: Option<Pipe>,
    /// Cycles before the pipe takes the next instruction of the same scheduler, when all schedulers use it.
    pub interval: u32,
    /// Cycles from issue until the result can be used. For memory this is an unloaded hit.
    pub latency: u32,
    /// Whether a stall count covers the latency. If not, a scoreboard must.
    pub fixed: bool,
}

/// The scalar pipe takes an instruction every other cycle.
const UNIFORM_INTERVAL: u32 = 2;
/// Stall counts in nvcc's listings, from a uniform result to its use by the lanes.
const UNIFORM_LATENCY: u32 = 6;
const TO_UNIFORM_LATENCY: u32 = 13;
const MMA_LATENCY: u32 = 10;
/// With fewer results a cycle than this, one FP64 unit serves the whole SM.
const PRIVATE_FP64_RATE: u32 = 32;

impl Class {
    pub fn timing(self, card: &Card) -> Timing {
        let interval = |rate: u32| (WARP_SIZE * card.schedulers()).div_ceil(rate);
        let fixed = |pipe, interval, latency| Timing { pipe: Some(pipe), interval, latency, fixed: true };
        let queued = |pipe, interval, latency| Timing { pipe: Some(pipe), interval, latency, fixed: false };
        let math = card.math_latency();
        // Before Volta the same cores do integer and float arithmetic.
        let alu = if card.capability < Capability::VOLTA { Pipe::Fma } else { Pipe::Alu };
        match self {
            Self::Alu => fixed(alu, interval(card.alu_rate()), math),
            Self::Shift => fixed(Pipe::Alu, interval(card.shift_rate()), math),
            Self::Compare => fixed(Pipe::Alu, interval(card.compare_rate()), math),
            Self::Fp32 => fixed(Pipe::Fma, interval(card.fp32_rate()), math),
            Self::Imad => fixed(Pipe::Fma, interval(card.imad_rate()), math),
            Self::WideImad => fixed(Pipe::Fma, 2 * interval(card.imad_rate()), math),
            Self::Fp16 => fixed(Pipe::Fp16, interval(card.fp16_rate()).max(2), card.fp16_latency()),
            Self::Fp16Mma => fixed(Pipe::Fp64, 2, MMA_LATENCY),
            Self::Fp64 => Timing {
                fixed: card.fp64_rate() >= PRIVATE_FP64_RATE && card.fp64_latency() < 16,
                ..fixed(Pipe::Fp64, interval(card.fp64_rate()), card.fp64_latency())
            },
            Self::Xu => queued(Pipe::Xu, interval(card.xu_rate()), card.xu_latency()),
            Self::Convert64 if card.convert64_rate() < card.xu_rate() => {
                queued(Pipe::Fp64, interval(card.convert64_rate()), card.fp64_latency().max(card.xu_latency()))
            }
            Self::Convert64 => queued(Pipe::Xu, interval(card.convert64_rate()), card.xu_latency()),
            Self::Uniform => fixed(Pipe::Uniform, UNIFORM_INTERVAL, UNIFORM_LATENCY),
            Self::UniformConstant => Timing { pipe: None, interval: 1, latency: UNIFORM_LATENCY, fixed: true },
            Self::ToUniform => fixed(Pipe::Alu, interval(card.alu_rate()), TO_UNIFORM_LATENCY),
            Self::Special => queued(Pipe::Lsu, interval(card.lsu_rate()), card.special_latency()),
            Self::Constant => queued(Pipe::Adu, interval(card.adu_rate()), card.constant_latency()),
            Self::Shuffle => queued(Pipe::Lsu, interval(card.shuffle_rate()), card.shuffle_latency()),
            Self::Shared => queued(Pipe::Lsu, interval(card.lsu_rate()), card.shared_latency()),
            Self::Global => queued(Pipe::Lsu, interval(card.lsu_rate()), card.l1_latency()),
            Self::Fence => queued(Pipe::Lsu, interval(card.lsu_rate()), card.fence_latency()),
            Self::Barrier => queued(Pipe::Adu, interval(card.adu_rate()), card.barrier_latency()),
            Self::Branch | Self::Converge => fixed(Pipe::Cbu, 1, 1),
            Self::Nop => Timing { pipe: None, interval: 1, latency: 1, fixed: true },
        }
    }
}

//! The distances that must be kept between instructions. Those that no card states are the least in nvcc's listings.

use strum::VariantArray;
use warpscope_gpu::{Capability, Card};
use warpscope_model::Pipe;

use crate::{Class, Timing};

/// From a uniform result to its use by the uniform pipe, by the lanes, and in an address.
const UNIFORM_DELAYS: [u32; 3] = [2, 5, 9];
const UNIFORM_CONSTANT_DELAYS: [u32; 3] = [2, 2, 4];
/// From half arithmetic on the tensor cores' pipe to more of the same, and to a store.
const MMA_DELAYS: [u32; 2] = [8, 7];
/// Between two instructions for the load/store unit, and two for the constant unit.
const LSU_GAP: u32 = 4;
const ADU_GAP: u32 = 8;

/// What takes only one instruction of a warp in so many cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// Below [`Unit::COUNT`].
    pub index: usize,
    pub gap: u32,
}

impl Unit {
    pub const COUNT: usize = 16;
}

pub struct Hazards<'a> {
    pub card: &'a Card,
    timings: Vec<Timing>,
    /// Whether its cores are not yet split into pipes, and it can issue pairs.
    before_volta: bool,
}

impl<'a> Hazards<'a> {
    pub fn new(card: &'a Card) -> Self {
        let timings = Class::VARIANTS.iter().map(|class| class.timing(card)).collect();
        Self { card, timings, before_volta: card.capability < Capability::VOLTA }
    }

    #[inline(always)]
    pub fn timing(&self, class: Class) -> Timing {
        self.timings.as_slice()[class as usize]
    }

    /// Cycles from the issue of an instruction to that of one that reads its result, or is guarded by it.
    /// Where a scoreboard has to say, this is the usual figure.
    pub fn delay(&self, producer: Class, consumer: Class, guards: bool) -> u32 {
        let (from, to) = (self.timing(producer), self.timing(consumer));
        let accesses = to.pipe == Some(Pipe::Lsu);
        let reach = if to.pipe == Some(Pipe::Uniform) { 0 } else { 1 + usize::from(accesses) };
        match producer {
            _ if !from.fixed => from.latency,
            _ if guards => self.card.predicate_latency().max(from.latency),
            Class::Uniform => UNIFORM_DELAYS[reach],
            Class::UniformConstant => UNIFORM_CONSTANT_DELAYS[reach],
            Class::ToUniform if reach == 0 => UNIFORM_DELAYS[reach],
            Class::Fp16Mma if consumer == producer || accesses => MMA_DELAYS[usize::from(accesses)],
            Class::Fp16 if self.card.capability >= Capability::HOPPER && consumer == producer => {
                self.card.math_latency()
            }
            Class::Fp16 | Class::Fp64 if accesses && !self.before_volta => from.latency.saturating_sub(1).max(1),
            _ if from.pipe == to.pipe || !(to.fixed || accesses) || consumer == Class::Branch => from.latency,
            _ => from.latency.max(self.card.cross_pipe_latency()),
        }
    }

    /// The same for one that writes the same register.
    pub fn overwrite_delay(&self, first: Class, second: Class) -> u32 {
        let is_long = matches!(first, Class::Fp64 | Class::Fp16Mma);
        if is_long { self.timing(first).latency.saturating_sub(self.timing(second).latency) } else { 0 }
    }

    /// From Volta on, the stall counts keep a warp from waiting for a pipe that it has just used itself.
    pub fn unit(&self, class: Class) -> Option<Unit> {
        let timing = self.timing(class);
        let gap = match (class, timing.pipe?) {
            (_, Pipe::Xu) if self.before_volta => 2,
            _ if self.before_volta => 1,
            (Class::Barrier | Class::Special, _) | (_, Pipe::Cbu) => return None,
            (_, Pipe::Adu) => ADU_GAP,
            (_, Pipe::Lsu) => LSU_GAP,
            (_, Pipe::Fp64) if !timing.fixed => LSU_GAP,
            _ => timing.interval.min(ADU_GAP),
        };
        Some(Unit { index: timing.pipe? as usize, gap })
    }

    /// Whether two independent instructions may issue in one cycle: arithmetic, and then something else.
    /// Kepler has cores to spare, so it also pairs arithmetic.
    pub fn pairs(&self, first: Class, second: Class) -> bool {
        let computes = |class| matches!(self.timing(class).pipe, Some(Pipe::Fma | Pipe::Alu));
        let follows = !computes(second) || self.card.capability < Capability::MAXWELL;
        self.card.dual_issue() && computes(first) && follows && second != Class::Nop
    }
}

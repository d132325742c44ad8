//! Two warps that use the same shared memory with no barrier between them.

use warpscope_isa::{Class, Modifier};
use warpscope_model::Diagnostic;

use super::{Act, Kind, Scene, shared_runs};
use crate::execute::{Direction, Kernel, Warp, verb};

/// What has been done to a piece of shared memory since the last barrier.
#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    barriers: u32,
    /// For each [`Direction`], acts of two different warps.
    acts: [[Option<Act>; 2]; 3],
    /// A bit for each that has any.
    directions: u8,
    value: u32,
}

#[derive(Clone, Debug)]
pub struct Races {
    uses: Vec<Uses>,
    /// The bytes of a piece: those of the program's narrowest access, up to a word.
    piece: u32,
    barriers: u32,
    /// A fence shows that the program orders its warps by flags or locks, which this cannot follow.
    has_fence: bool,
    /// An atomic that is built from compare-and-swap starts with a plain read.
    has_retries: bool,
}

impl Races {
    pub fn new(kernel: &Kernel) -> Self {
        let code = &kernel.program.instructions;
        let accesses = code.iter().filter(|instruction| matches!(instruction.class(), Class::Shared | Class::Global));
        Self {
            uses: Vec::new(),
            piece: accesses.clone().map(|access| access.modifiers.access_bytes()).fold(4, u32::min),
            barriers: 0,
            has_fence: code
                .iter()
                .any(|instruction| instruction.class() == Class::Fence && instruction.has(Modifier::CTA)),
            has_retries: accesses.clone().any(|access| access.has(Modifier::CAS) || access.has(Modifier::CAST)),
        }
    }

    pub fn restart(&mut self, shared_bytes: u32) {
        self.uses.resize(self.uses.len().max(shared_bytes.div_ceil(self.piece) as usize), Uses::default());
        self.barrier();
    }

    pub fn barrier(&mut self) {
        self.barriers += 1;
    }

    pub fn check(&mut self, scene: &mut Scene, warp: &Warp, at: usize) {
        use Direction::{Atomic, Load, Store};
        let access = &scene.executor.access;
        let rivals: &[Direction] = match access.direction {
            _ if self.has_fence => return,
            Load | Atomic if self.has_retries => &[Store],
            Load => &[Store, Atomic],
            Store => &[Load, Store, Atomic],
            Atomic => &[Load, Store],
        };
        let rival_bits: u8 = rivals.iter().map(|&rival| 1 << rival as u8).sum();
        for run in shared_runs(scene.executor) {
            // The other lanes of a broadcast would find what its first does.
            let (start, pieces) = (run.address as u32, run.bytes(access.bytes) >> self.piece.ilog2());
            let all_uses = &mut self.uses[(start >> self.piece.ilog2()) as usize..][..pieces as usize];
            for (within, uses) in (0..).step_by(self.piece as usize).zip(all_uses) {
                let lane = usize::from(run.first) + (within >> access.bytes.ilog2()) as usize;
                let (act, offset) = (Act::new(warp, lane, at), start + within);
                if uses.barriers != self.barriers {
                    *uses = Uses { barriers: self.barriers, ..Uses::default() };
                }
                // Warps that all store the same value, as to a flag, agree whatever their order.
                let value = || scene.block.shared_value(offset, self.piece);
                let repeats = access.direction == Store && std::mem::replace(&mut uses.value, value()) == uses.value;
                if uses.directions & rival_bits != 0 {
                    for &rival in rivals.iter().filter(|&&rival| !(repeats && rival == Store)) {
                        let mut acts = uses.acts[rival as usize].into_iter().flatten();
                        if let Some(other) = acts.find(|other| other.warp() != act.warp()) {
                            report(scene, offset, (other, rival), (act, access.direction));
                        }
                    }
                }
                uses.directions |= 1 << access.direction as u8;
                let [first, second] = &mut uses.acts[access.direction as usize];
                if second.is_none() && first.get_or_insert(act).warp() != act.warp() {
                    *second = Some(act);
                }
            }
        }
    }
}

/// Names the later of the two in the program, since the barrier is missing before that.
#[cold]
fn report(scene: &mut Scene, offset: u32, one: (Act, Direction), other: (Act, Direction)) {
    let ((earlier, was), (later, is)) = if one.0.at <= other.0.at { (one, other) } else { (other, one) };
    scene.report(Kind::Race, later.at, |scene| {
        let (element, line) = (scene.element(offset), scene.line(earlier));
        let help = match (was, is) {
            (Direction::Store, Direction::Store) if line == scene.line(later) => {
                "Give each thread its own element, or use an atomic such as `atomicAdd`.".to_owned()
            }
            _ if line == scene.line(later) => {
                "Put `__syncthreads()` between the rounds; or read, then synchronize, then write; or use an atomic."
                    .to_owned()
            }
            _ => format!(
                "Put `__syncthreads()` between line {line} and this one; in a loop, also before it comes round again."
            ),
        };
        let (thread, other) = (scene.thread(later), scene.thread(earlier));
        Diagnostic::warning(format!(
            "a race on shared memory: {thread} {} {element}, which {other} {} on line {line}, with no barrier between",
            verb(is),
            verb(was)
        ))
        .with_help(help)
    });
}

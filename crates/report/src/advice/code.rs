//! Advice on the kernel's build, arithmetic and accesses.

use warpscope_gpu::WARP_SIZE;
use warpscope_model::{Advice, InstructionCounters, ListedInstruction, Pipe, SectionId};

use super::{Case, inform, optimize, overall};
use crate::profile::{Space, ratio};
use crate::words::{self, count, figure, on_line, percent};

pub fn debug_build(case: &Case) -> Option<Advice> {
    let text = "This is a debug build (`-G`): nothing is optimized, and each instruction waits for the one before it. \
                Its figures describe the build and not the algorithm, and a higher issue rate only means more \
                instructions. Judge speed on a release build.";
    case.profile.setup.debug.then(|| optimize("debug_build", SectionId::SpeedOfLight, "Debug build", text.to_owned()))
}

pub fn dead_code(case: &Case) -> Option<Advice> {
    const EFFECTS: &[&str] = &["STG", "ST", "ATOM", "ATOMG", "RED", "REDG", "CALL", "CAL", "JCAL"];
    let p = case.profile;
    let has_effect = p.listing.iter().any(|listed| EFFECTS.contains(&listed.opcode.as_str()));
    let text = "This kernel writes nothing to global memory, so the compiler is free to remove all its work, and these \
                figures are those of what is left. Store the result, even under a condition that is never true.";
    let advice = optimize("dead_code", SectionId::InstructionStats, "Nothing is kept", text.to_owned());
    (!has_effect && !p.setup.debug).then_some(advice)
}

pub fn bottleneck(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let (compute, memory) = (p.compute_throughput(), p.memory_throughput());
    let (title, meaning) = if compute.max(memory) >= 0.8 {
        ("High throughput", "That is near the limit: only asking less of the busiest unit will make this faster.")
    } else if compute.max(memory) < 0.6 && p.waves() < 1.0 {
        ("Small grid", "Neither is near its limit, and the grid is too small to fill the GPU.")
    } else if compute.max(memory) < 0.6 && p.sm_presence() < 0.6 {
        ("Idle SMs", "Neither is near its limit, because the SMs hold no warps for much of the time.")
    } else if compute.max(memory) < 0.6 {
        ("Latency", "Neither is near its limit, so time goes to waiting. The warp states show what for.")
    } else if compute - memory >= 0.1 {
        ("High compute throughput", "Arithmetic is the busier, so look for instructions to save.")
    } else if memory - compute >= 0.1 {
        ("High memory throughput", "Memory is the busier, so look for bytes to save and data to reuse.")
    } else {
        ("Balanced throughput", "They are in balance, so both must shrink for this to get much faster.")
    };
    let text = format!("Compute runs at {} of its peak and memory at {}. {meaning}", percent(compute), percent(memory));
    Some(inform("bottleneck", SectionId::SpeedOfLight, title, text))
}

pub fn pipes(case: &Case) -> Option<Advice> {
    let (pipe, share) = case.profile.busiest_math_pipe();
    let (name, work) = words::pipe(pipe);
    let meaning = match share {
        ..0.2 => "Every math pipe is mostly idle: arithmetic is not what takes the time.",
        0.2..0.6 => "It has room to spare.",
        0.6..0.8 => "It is close to being the limit.",
        _ => "It is the limit: do less of this work, or move some to another pipe.",
    };
    let text = format!("The busiest math pipe is {name} ({work}), at {} of active cycles. {meaning}", percent(share));
    Some(inform("pipe_utilization", SectionId::ComputeWorkloadAnalysis, "Math pipes", text))
}

pub fn doubles(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let widened = |listed: &ListedInstruction, counted: &InstructionCounters| {
        if listed.text.contains("F2F.F64.F32") { counted.executed } else { 0.0 }
    };
    let (line, share) = (p.top_line(widened), p.pipe_use(Pipe::Fp64));
    let text = format!(
        "Floats are converted to doubles{}, and the FP64 pipe is busy in {} of active cycles. If that is not meant, \
         write constants as `0.5f` and not `0.5`, and call `sqrtf` and not `sqrt`.",
        on_line(line),
        percent(share)
    );
    let advice = optimize("double_precision", SectionId::ComputeWorkloadAnalysis, "Floats computed as doubles", text);
    let converts = p.instructions().any(|(listed, counted)| widened(listed, counted) > 0.0);
    (converts && share >= 0.2).then(|| Advice { speedup: overall(share * p.sm_presence()), line, ..advice })
}

pub fn divergence(case: &Case) -> Option<Advice> {
    let (p, lanes) = (case.profile, f64::from(WARP_SIZE));
    let (active, on) = (ratio(p.threads, p.executed), ratio(p.threads_on, p.executed));
    let line = p.top_line(|_, counted| lanes * counted.executed - counted.threads_on);
    let text = format!(
        "An instruction takes an issue slot however few lanes run it. Here {} of {WARP_SIZE} lanes are active on \
         average, and {} also have a true predicate; most are lost{}. Arrange the work so that the threads of a warp \
         take the same path.",
        figure(active),
        figure(on),
        on_line(line)
    );
    let advice = optimize("thread_divergence", SectionId::WarpStateStats, "Idle lanes", text);
    // Lanes that a small block never had are the block size's fault.
    let launched = p.setup.block.count() as f64 / f64::from(p.setup.occupancy.warps_per_block);
    (on < 0.75 * launched).then(|| Advice {
        speedup: overall((1.0 - on / lanes) * p.compute_throughput()),
        line,
        ..advice
    })
}

pub fn uncoalesced(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let waste = p.waste(Space::Global);
    let share = ratio(waste.excess, waste.all);
    let text = format!(
        "Global accesses touch {} sectors of 32 bytes for each warp where {} would hold the data, so {} of the traffic \
         is wasted, most of it{}. Let consecutive threads access consecutive, aligned addresses.",
        figure(ratio(waste.all, waste.requests)),
        figure(ratio(waste.all - waste.excess, waste.requests)),
        percent(share),
        on_line(waste.line)
    );
    let advice = optimize("uncoalesced_global", SectionId::SourceCounters, "Uncoalesced global accesses", text);
    (share >= 0.01).then(|| Advice { speedup: overall(share * p.sm_presence()), line: waste.line, ..advice })
}

pub fn bank_conflicts(case: &Case) -> Option<Advice> {
    let p = case.profile;
    let waste = p.waste(Space::Shared);
    let share = ratio(waste.excess, waste.all);
    let text = format!(
        "Shared memory has 32 banks, and lanes that want different words of one bank take turns. Accesses here take {} \
         passes on average where {} would do, the worst{}. Pad each row by one element, or let consecutive threads use \
         consecutive words.",
        figure(ratio(waste.all, waste.requests)),
        figure(ratio(waste.all - waste.excess, waste.requests)),
        on_line(waste.line)
    );
    let advice = optimize("bank_conflicts", SectionId::SourceCounters, "Shared-memory bank conflicts", text);
    (share >= 0.1).then(|| Advice { speedup: overall(share * p.l1_use()), line: waste.line, ..advice })
}

pub fn local_memory(case: &Case) -> Option<Advice> {
    let (p, m) = (case.profile, case.profile.memory);
    let share = ratio(m.local_sectors, m.local_sectors + m.global_load_sectors + m.global_store_sectors);
    let line =
        p.top_line(|listed, counted| if matches!(&*listed.opcode, "LDL" | "STL") { counted.executed } else { 0.0 });
    let text = format!(
        "Warps access local memory {} times, most often{}. It is as slow as global memory, and holds spilled registers \
         and arrays whose index is not a constant. Unroll the loops that index them, or allow more registers.",
        count(m.local_requests),
        on_line(line)
    );
    let advice = optimize("local_memory", SectionId::MemoryWorkloadAnalysis, "Local memory", text);
    (share >= 0.1 && !p.setup.debug).then(|| Advice { speedup: overall(share * p.l1_use()), line, ..advice })
}

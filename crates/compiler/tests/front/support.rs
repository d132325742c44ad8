//! Compiles a file and runs the launch that its host code makes.

use std::sync::Arc;

use warpscope_compiler::{Compilation, Options, compile, compile_fill};
use warpscope_gpu::Card;
use warpscope_isa::{ParameterKind, Program};
use warpscope_model::{Diagnostic, Dim3, Scalar};
use warpscope_sim::{Argument, Buffer, Computed, Launch, Plan, Progress, Run};

pub fn card(id: &str) -> Card {
    Card::find(id).unwrap()
}

pub fn compiled(source: &str) -> Compilation {
    compile(source, &Options::new(&card("h100")))
}

/// A line such as `// fill int x: i % 7` gives a buffer its contents. Others start at zero.
pub fn run(source: &str, options: &Options) -> Result<Run, Diagnostic> {
    let Compilation { program, diagnostics, host, .. } = compile(source, options);
    let program: Program = program.ok_or_else(|| diagnostics[0].clone())?;
    let mut arguments = Vec::new();
    for (parameter, given) in program.parameters.iter().flatten().zip(&host.arguments) {
        let (name, offset) = (parameter.name.clone(), parameter.offset);
        arguments.push(match parameter.kind {
            ParameterKind::Value(scalar) => {
                let value = given.value.as_ref().ok_or_else(|| Diagnostic::error(format!("`{name}` has no value")))?;
                Argument::Value { offset, bytes: bytes(value, scalar) }
            }
            ParameterKind::Pointer(element) => {
                let fill =
                    source.lines().find_map(|line| line.strip_prefix("// fill ")?.split_once(&format!(" {name}:")));
                let fill = fill.map(|(_, expression)| expression);
                let contents =
                    Arc::new(Computed::new(compile_fill(fill.unwrap_or("0"), element.scalar)?, element.scalar));
                let length = given.bytes.map(|bytes| bytes / u64::from(element.bytes()));
                Argument::Pointer { offset, buffer: Buffer { name, element, length, pinned: false, contents } }
            }
        });
    }
    let launch = Launch {
        card: options.card.clone(),
        grid: host.grid.unwrap_or(Dim3::new(1, 1, 1)),
        block: host.block.unwrap_or(Dim3::new(1, 1, 1)),
        shared_bytes: program.static_shared_bytes + host.shared.unwrap_or(0),
        registers: program.registers,
        program: Arc::new(program),
        arguments,
    };
    let mut run = Run::new(launch, Plan::Exact)?;
    while run.advance(u64::MAX)? != Progress::Done {}
    Ok(run)
}

fn bytes(text: &str, scalar: Scalar) -> Vec<u8> {
    match scalar {
        Scalar::F16 => half::f16::from_f64(text.parse().unwrap()).to_le_bytes().to_vec(),
        Scalar::F32 => text.parse::<f32>().unwrap().to_le_bytes().to_vec(),
        Scalar::F64 => text.parse::<f64>().unwrap().to_le_bytes().to_vec(),
        _ => text.parse::<i128>().unwrap().to_le_bytes()[..scalar.bytes() as usize].to_vec(),
    }
}

/// Shows all the faults of a table of cases at once.
#[track_caller]
pub fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

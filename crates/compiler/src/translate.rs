//! The way from text to a program.

use bumpalo::Bump;
use warpscope_gpu::{Capability, Card};
use warpscope_isa::Program;
use warpscope_model::{Diagnostic, Scalar, Severity, sort_by_rank};

use crate::check::{Checker, Setting};
use crate::codegen::{self, Target};
use crate::host::{self, Host};
use crate::ir::Module;
use crate::syntax::{Parser, Preprocessor};
use crate::tree::RoutineId;
use crate::{kernels, limits, lower, prelude};

#[derive(Clone, Copy, Debug)]
pub struct Options<'a> {
    pub card: &'a Card,
    /// It may carry template arguments. The default is the first in the file.
    pub kernel: Option<&'a str>,
    /// `NAME` or `NAME=VALUE`, as after `-D`.
    pub defines: &'a [String],
    pub debug: bool,
    pub fast_math: bool,
}

impl<'a> Options<'a> {
    /// A release build of the first kernel.
    pub fn new(card: &'a Card) -> Self {
        Self { card, kernel: None, defines: &[], debug: false, fast_math: false }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// Every kernel that could be chosen, also when this one has errors.
    pub kernels: Vec<String>,
    /// `None` if any of the diagnostics is an error.
    pub program: Option<Program>,
    /// The errors first, each kind in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
    pub host: Host,
}

/// Compiles one kernel of a file. Neither the host code nor any other kernel needs to be right.
pub fn compile(source: &str, options: &Options<'_>) -> Compilation {
    let mut compilation = Compilation::default();
    let generated = translate(source, options, &mut compilation).and_then(|module| generate(module, options));
    match generated {
        Ok((program, warnings)) => {
            compilation.program = Some(program);
            compilation.diagnostics.extend(warnings);
        }
        Err(errors) => compilation.diagnostics.extend(errors),
    }
    let place = |each: &Diagnostic| each.span.map_or(0, |span| u64::from(span.start) + 1);
    sort_by_rank(&mut compilation.diagnostics, |each| (each.severity as u64) << 33 | place(each));
    compilation.diagnostics.dedup();
    compilation.diagnostics.truncate(limits::ERRORS);
    compilation
}

/// Compiles a kernel whose thread `t` of block `b` stores in element `t` of shared memory the value of a C expression for
/// `int i = b * blockDim.x + t`. It may call `hash` and `rand`. Its errors have no place.
pub fn compile_fill(expression: &str, scalar: Scalar) -> Result<Program, Diagnostic> {
    // This generation needs the fewest instructions around the expression.
    let card = Card::all().find(|card| card.capability == Capability(86));
    let card = card.ok_or_else(|| Diagnostic::error("there is no card to compute the values on"))?;
    let (arena, options) = (Bump::new(), Options::new(&card));
    let program = translate_fill(&arena, expression, scalar, &options).and_then(|module| generate(module, &options));
    program.map(|(program, _)| program).map_err(|mut errors| Diagnostic {
        span: None,
        fix: None,
        ..errors.swap_remove(0)
    })
}

/// At least one of them is an error.
type Errors = Vec<Diagnostic>;

fn generate(module: Module, options: &Options<'_>) -> Result<(Program, Vec<Diagnostic>), Errors> {
    let Options { card, debug, fast_math, .. } = *options;
    codegen::generate(module, Target { card, debug, fast_math }).map_err(|error| vec![error])
}

fn translate(source: &str, options: &Options<'_>, compilation: &mut Compilation) -> Result<Module, Errors> {
    let arena = Bump::new();
    let mut checker = read(&arena, source, options, &mut compilation.diagnostics).map_err(|error| vec![error])?;
    let launches = host::launches(&mut checker);
    let listed = kernels::list(&mut checker, &launches);
    compilation.kernels = listed.iter().map(|kernel| kernel.name.clone()).collect();
    let kernel = kernels::choose(&mut checker, listed, options.kernel).map_err(|error| vec![*error])?;
    compilation.diagnostics.extend(kernel.note);
    let routine = kernel.routine.map_err(|error| vec![*error])?;
    let reached = reach(&mut checker, routine, &mut compilation.diagnostics)?;
    let module = lower::module(&mut checker, &reached, kernel.name).map_err(|error| vec![*error])?;
    compilation.host = host::describe(&mut checker, &reached, &launches).map_err(|error| vec![*error])?;
    Ok(module)
}

fn translate_fill<'a>(
    arena: &'a Bump,
    expression: &'a str,
    scalar: Scalar,
    options: &Options<'_>,
) -> Result<Module, Errors> {
    // By itself first, so that a bracket too many cannot reach outside the expression.
    let mut checker = read(arena, "", options, &mut Vec::new()).map_err(|error| vec![error])?;
    checker.parse_expression(expression).map_err(|error| vec![*error])?;
    let source = format!(
        "__global__ void fill() {{ extern __shared__ {0} page[]; using __fill::hash; using __fill::rand;
            int i = blockIdx.x * blockDim.x + threadIdx.x; page[threadIdx.x] = ({0})({expression}\n); }}",
        scalar.c_name()
    );
    translate(&source, options, &mut Compilation::default())
}

/// Preprocesses and parses a file, and declares what is in it.
fn read<'a>(
    arena: &'a Bump,
    source: &'a str,
    options: &Options<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Checker<'a>, Diagnostic> {
    let (prelude, architecture) = (prelude::get(), 10 * options.card.capability.0);
    let mut preprocessor = Preprocessor::new(arena, prelude.macros.clone());
    preprocessor.predefine(&format!("__CUDA_ARCH__={architecture}"))?;
    if options.debug {
        preprocessor.predefine("__CUDACC_DEBUG__")?;
    }
    options.defines.iter().try_for_each(|definition| preprocessor.predefine(definition))?;
    let tokens = preprocessor.source(source)?;
    warnings.append(&mut preprocessor.warnings);
    let mut names = prelude.names.clone();
    let items = Parser::new(arena, tokens, &mut names).file();
    let missing_headers = std::mem::take(&mut preprocessor.missing_headers);
    let setting = Setting {
        source,
        missing_headers,
        macros: preprocessor.into_macros(),
        architecture,
        fast_math: options.fast_math,
    };
    let mut checker = Checker::new(arena, names, setting);
    items.iter().for_each(|item| checker.declare(item));
    Ok(checker)
}

fn reach(
    checker: &mut Checker<'_>,
    kernel: RoutineId,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<RoutineId>, Errors> {
    let (reached, diagnostics) = checker.reach(kernel);
    if diagnostics.iter().any(|each| each.severity == Severity::Error) {
        return Err(diagnostics);
    }
    warnings.extend(diagnostics);
    Ok(reached)
}

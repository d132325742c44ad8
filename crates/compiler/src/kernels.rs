//! The kernels of a file, and the choice of one.

use rustc_hash::{FxHashMap, FxHashSet};
use warpscope_model::{Diagnostic, Scalar};

use crate::check::{Checked, Checker, DeclarationId, Entity, GLOBAL, TemplateArgument, error, fail};
use crate::host::Launch;
use crate::syntax::ast::{ExprKind, Item, ItemKind, TemplateParameter};
use crate::tree::{Kind, RoutineId, Type};

pub struct Kernel {
    pub name: String,
    pub routine: Checked<RoutineId>,
    /// Says that its template arguments are guesses.
    pub note: Option<Diagnostic>,
}

/// In the order of the file. A template is there once for each instance that the file launches or asks for.
pub fn list(checker: &mut Checker<'_>, launches: &[Launch]) -> Vec<Kernel> {
    let declarations = checker.kernels.clone();
    let mut instances = FxHashMap::<String, Vec<RoutineId>>::default();
    let requested: Vec<_> =
        declarations.iter().filter_map(|&each| checker.quietly(|checker| checker.requested_instance(each))).collect();
    for routine in launches.iter().map(|launch| launch.kernel).chain(requested) {
        instances.entry(checker.qualified_name(checker.routines[routine].declaration)).or_default().push(routine);
    }
    let mut kernels = Vec::new();
    for declaration in declarations {
        let (item, name) = (checker.declarations[declaration].item, checker.qualified_name(declaration));
        let is_template = item.template.is_some_and(|template| !template.is_empty());
        match item.kind {
            ItemKind::Broken(error) => {
                kernels.push(Kernel { name, routine: Err(checker.syntax_error(error)), note: None })
            }
            ItemKind::Function(function) if function.body.is_none() || item.is_specialization() => {}
            ItemKind::Function(_) if is_template => {
                let of_templates = instances
                    .get(&name)
                    .into_iter()
                    .flatten()
                    .filter(|&&each| !checker.routines[each].arguments.is_empty());
                let known: Vec<_> = of_templates.map(|&routine| named(checker, routine)).collect();
                if known.is_empty() { kernels.push(guessed(checker, declaration)) } else { kernels.extend(known) }
            }
            ItemKind::Function(_) => {
                kernels.push(Kernel { name, routine: checker.routine(declaration, &[]), note: None })
            }
            _ => {}
        }
    }
    tell_apart(checker, kernels)
}

/// Drops repeats, and gives overloads their parameters' types.
fn tell_apart(checker: &Checker<'_>, mut kernels: Vec<Kernel>) -> Vec<Kernel> {
    let parameters = |kernel: &Kernel| {
        let spell = |&routine: &RoutineId| checker.spell_all(checker.routines[routine].parameters.iter().copied());
        kernel.routine.as_ref().map_or(String::new(), spell)
    };
    let (mut seen, mut counts) = (FxHashSet::default(), FxHashMap::<String, u32>::default());
    kernels.retain(|kernel| seen.insert((kernel.name.clone(), parameters(kernel))));
    kernels.iter().for_each(|kernel| *counts.entry(kernel.name.clone()).or_default() += 1);
    for kernel in kernels.iter_mut().filter(|kernel| counts[&kernel.name] > 1) {
        kernel.name = format!("{}({})", kernel.name, parameters(kernel));
    }
    kernels
}

fn named(checker: &Checker<'_>, routine: RoutineId) -> Kernel {
    let instance = &checker.routines[routine];
    let name = checker.instance_name(&checker.qualified_name(instance.declaration), instance.arguments);
    Kernel { name, routine: Ok(routine), note: None }
}

/// An instance of a template that the file never uses.
fn guessed<'a>(checker: &mut Checker<'a>, declaration: DeclarationId) -> Kernel {
    let Item { template, span, .. } = *checker.declarations[declaration].item;
    let guess = |parameter: &TemplateParameter<'a>| match parameter.value_type.map(|of| checker.resolve_type(of)) {
        None => TemplateArgument::Type(Type::of(Scalar::F32)),
        Some(Ok(ty @ (Type::BOOL | Type { kind: Kind::Enum(..), .. }))) => TemplateArgument::Value(ty, 0),
        Some(_) => TemplateArgument::Value(Type::INT, 32),
    };
    let guesses: Vec<_> =
        template.unwrap_or_default().iter().take_while(|each| each.default.is_none()).map(guess).collect();
    let name = checker.qualified_name(declaration);
    let way = "Launch it from `main` with the arguments that you mean, or give them with the kernel's name.";
    match checker.instantiate_with(declaration, &guesses) {
        Ok(Entity::Routine(routine)) => {
            let kernel = named(checker, routine);
            let note =
                Diagnostic::warning(format!("nothing launches the template `{name}`, so `{}` is a guess", kernel.name));
            Kernel { note: (!guesses.is_empty()).then(|| note.at(span).with_help(way)), ..kernel }
        }
        other => {
            let unknown = || {
                Box::new(Diagnostic::error(format!("`{name}` needs its template arguments")).at(span).with_help(way))
            };
            Kernel { routine: Err(other.err().unwrap_or_else(unknown)), name, note: None }
        }
    }
}

pub fn choose(checker: &mut Checker<'_>, mut kernels: Vec<Kernel>, wanted: Option<&str>) -> Checked<Kernel> {
    let names: Vec<_> = kernels.iter().take(20).map(|kernel| format!("`{}`", kernel.name)).collect();
    if kernels.is_empty() {
        return Err(checker.why_no_kernel());
    }
    let Some(wanted) = wanted.map(str::trim).filter(|wanted| !wanted.is_empty()) else {
        return Ok(kernels.swap_remove(0));
    };
    let compact = |name: &str| name.replace(' ', "");
    let is_exactly = |kernel: &Kernel| compact(&kernel.name) == compact(wanted);
    let is_short_for = |kernel: &Kernel| {
        let bare = kernel.name.split(['<', '(']).next().unwrap_or_default();
        bare == wanted || bare.strip_suffix(wanted).is_some_and(|outer| outer.ends_with("::"))
    };
    match kernels.iter().position(is_exactly).or_else(|| kernels.iter().position(is_short_for)) {
        Some(position) => Ok(kernels.swap_remove(position)),
        None => instantiated(checker, wanted).map_err(|cause| {
            let message = if wanted.contains('<') {
                format!("the kernel `{wanted}` cannot be made: {}", cause.message)
            } else {
                format!("there is no kernel `{wanted}`")
            };
            Box::new(Diagnostic::error(message).with_help(format!("The file has {}.", names.join(", "))))
        }),
    }
}

/// The kernel that a name with template arguments stands for.
fn instantiated(checker: &mut Checker<'_>, name: &str) -> Checked<Kernel> {
    let expression = checker.parse_expression(name)?;
    if !matches!(expression.kind, ExprKind::Name(_)) {
        return fail("it is not a name");
    }
    match checker.within(GLOBAL, |checker| checker.expression(expression))?.ty.kind {
        Kind::Function(routine) if checker.routines[routine].item.specifiers.is_kernel => Ok(named(checker, routine)),
        _ => Err(error("it is not `__global__`")),
    }
}

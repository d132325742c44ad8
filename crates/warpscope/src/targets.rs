//! Matches the scenario's arguments to the kernel's parameters and variables.

use warpscope_compiler::HostArgument;
use warpscope_isa::{Element, ParameterKind, Place, Program};
use warpscope_model::{Assignment, Diagnostic, InputKind, Scalar, Scenario};

use crate::c_types;
use crate::load::Loaded;

/// Something that the host can set, with what the scenario and the source say of it.
pub struct Target {
    pub name: String,
    pub kind: InputKind,
    pub element: Element,
    pub offset: u32,
    /// A variable's size.
    pub bytes: Option<u64>,
    pub is_initialized: bool,
    pub given: Assignment,
    pub host: HostArgument,
    /// Of a pointer to pointers: the position of the target that they point into.
    pub rows: Option<usize>,
}

/// The parameters in order, then the variables, then the rows of each parameter that points to pointers.
pub fn targets(scenario: &Scenario, loaded: &Loaded) -> Result<Vec<Target>, Diagnostic> {
    let mut given = scenario.arguments.iter().map(|text| Assignment::parse(text)).collect::<Result<Vec<_>, _>>()?;
    let mut tables = Vec::new();
    for (position, parameter) in loaded.program.parameters.iter().flatten().enumerate() {
        let Some(element) = parameter.rows else { continue };
        let mut rows = Target::parameter(&format!("{}.rows", parameter.name), 0, ParameterKind::Pointer(element));
        if let Some(at) = given.iter().position(|assignment| assignment.name == rows.name) {
            rows.assign(given.remove(at))?;
        }
        tables.push((position, rows));
    }
    let mut targets = if loaded.from_listing { by_order } else { by_name }(&loaded.program, given)?;
    if loaded.from_listing {
        // Nothing tells what a listing's integers are for, and most are a length.
        targets.iter_mut().for_each(|target| target.host.guards = Some(0));
    }
    targets.iter_mut().zip(&loaded.host.arguments).for_each(|(target, host)| target.host = host.clone());
    for (position, rows) in tables {
        // Whatever type was written, as in `float** p`, is not that of the pointers themselves.
        (targets[position].element, targets[position].rows) =
            (Element { scalar: Scalar::U64, scalars: 1 }, Some(targets.len()));
        targets.push(rows);
    }
    Ok(targets)
}

impl Target {
    fn parameter(name: &str, offset: u32, kind: ParameterKind) -> Self {
        let (kind, element) = match kind {
            ParameterKind::Value(scalar) => (InputKind::Scalar, Element { scalar, scalars: 1 }),
            ParameterKind::Pointer(element) => (InputKind::Pointer, element),
        };
        let (given, host) = Default::default();
        Self {
            name: name.to_owned(),
            kind,
            element,
            offset,
            bytes: None,
            is_initialized: false,
            given,
            host,
            rows: None,
        }
    }

    fn assign(&mut self, assignment: Assignment) -> Result<(), Diagnostic> {
        // A scalar keeps the type that it was compiled for.
        if let Some(c_type) = assignment.c_type.as_ref().filter(|_| self.kind != InputKind::Scalar) {
            self.element = c_types::parse(c_type)?;
        }
        self.given = assignment;
        Ok(())
    }
}

/// The error of an expression is at no place in the source.
pub fn in_argument(name: &str, error: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("in the argument `{name}`: {}", error.message), span: None, fix: None, ..error }
}

fn by_name(program: &Program, given: Vec<Assignment>) -> Result<Vec<Target>, Diagnostic> {
    let parameters = program.parameters.iter().flatten();
    let variables = program.variables.iter().filter(|variable| !variable.name.is_empty()).map(|variable| {
        let (kind, offset) = match variable.place {
            Place::Constant(offset) => (InputKind::Constant, offset),
            Place::Global(offset) => (InputKind::Device, offset),
        };
        let pointer = Target::parameter(&variable.name, offset, ParameterKind::Pointer(variable.element));
        Target { kind, bytes: Some(variable.bytes), is_initialized: variable.initial.is_some(), ..pointer }
    });
    let mut targets: Vec<_> =
        parameters.map(|each| Target::parameter(&each.name, each.offset, each.kind)).chain(variables).collect();
    for assignment in given {
        let Some(target) = targets.iter_mut().find(|target| target.name == assignment.name) else { continue };
        target.assign(assignment)?;
    }
    Ok(targets)
}

/// A listing has no names of its own: `p2` is its third parameter, and any other name takes the next free place.
fn by_order(program: &Program, given: Vec<Assignment>) -> Result<Vec<Target>, Diagnostic> {
    let declared = program.parameters.as_deref().unwrap_or_default();
    let (constants, given): (Vec<_>, Vec<_>) = given.into_iter().partition(|assignment| assignment.constant);
    let (named, others): (Vec<_>, Vec<_>) =
        given.into_iter().partition(|assignment| declared.iter().any(|each| each.name == assignment.name));
    let (mut others, mut targets, mut end) = (others.into_iter(), Vec::new(), 0_u32);
    loop {
        let parameter = declared.get(targets.len());
        let own = parameter.and_then(|parameter| named.iter().find(|assignment| assignment.name == parameter.name));
        let unset = || parameter.map(|parameter| Assignment { name: parameter.name.clone(), ..Assignment::default() });
        let Some(given) = own.cloned().or_else(|| others.next()).or_else(unset) else { break };
        if parameter.is_none() && program.parameters.is_some() {
            let cause =
                format!("`{}` has {} parameters, so `{}` is one too many", program.name, declared.len(), given.name);
            return Err(Diagnostic::error(cause));
        }
        let kind = match (&given.c_type, parameter) {
            (None, Some(parameter)) => parameter.kind,
            _ if given.is_buffer => ParameterKind::Pointer(given_type(&given)?),
            _ => ParameterKind::Value(given_type(&given)?.scalar),
        };
        let offset = end.next_multiple_of(kind.bytes());
        end = offset + kind.bytes();
        targets.push(Target { given: given.clone(), ..Target::parameter(&given.name, offset, kind) });
    }
    let mut end = 0_u32;
    for given in constants {
        let element = given_type(&given)?;
        let length =
            if given.is_buffer { given.length.as_ref().and_then(|text| text.parse().ok()) } else { Some(1_u16) };
        let length = length
            .ok_or_else(|| in_argument(&given.name, Diagnostic::error("its length must be a number under 65,536")))?;
        let (offset, bytes) = (end.next_multiple_of(element.scalar.bytes()), u32::from(length) * element.bytes());
        end = offset.saturating_add(bytes);
        let pointer = Target::parameter(&given.name, offset, ParameterKind::Pointer(element));
        targets.push(Target { kind: InputKind::Constant, bytes: Some(bytes.into()), given, ..pointer });
    }
    Ok(targets)
}

fn given_type(given: &Assignment) -> Result<Element, Diagnostic> {
    let untyped = || {
        Diagnostic::error(format!("the listing does not tell the type of `{}`", given.name))
            .with_help("Write it before the name, as in `int n=1024` or `float x[1024]=rand(i)`.")
    };
    c_types::parse(given.c_type.as_ref().ok_or_else(untyped)?)
}

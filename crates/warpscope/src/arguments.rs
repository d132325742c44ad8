//! Matches the scenario's arguments to the kernel's parameters and variables.

use warpscope_isa::{Element, ParameterKind, Place, Program};
use warpscope_model::{Assignment, Diagnostic, Input, InputKind, Origin, Scalar, Scenario};
use warpscope_sim::{Argument, Buffer};

use crate::expression::Scope;
use crate::load::Loaded;
use crate::prepare::choose;
use crate::{c_types, guess};

/// More than any card has, and few enough that addresses cannot overflow.
const MAX_BUFFER_BYTES: u64 = 1 << 38;

pub struct Arguments<'a> {
    scenario: &'a Scenario,
    targets: Vec<Target>,
    scope: Scope,
}

/// Something that the host can set, with what the scenario says of it.
struct Target {
    name: String,
    kind: InputKind,
    element: Element,
    offset: u32,
    /// A variable's size.
    bytes: Option<u64>,
    is_initialized: bool,
    given: Assignment,
}

impl<'a> Arguments<'a> {
    pub fn new(scenario: &'a Scenario, loaded: &Loaded) -> Result<Self, Diagnostic> {
        let given = scenario.arguments.iter().map(|text| Assignment::parse(text)).collect::<Result<Vec<_>, _>>()?;
        let targets =
            if loaded.from_listing { by_order(&loaded.program, given) } else { by_name(&loaded.program, given) }?;
        Ok(Self { scenario, targets, scope: Scope::default() })
    }

    pub fn bind(mut self, threads: u64) -> Result<(Vec<Argument>, Vec<Input>), Diagnostic> {
        // Scalars go first, because a buffer's length and contents may name them.
        let targets = std::mem::take(&mut self.targets);
        let mut order: Vec<_> = targets.iter().enumerate().collect();
        order.sort_by_key(|(_, target)| target.kind != InputKind::Scalar);
        let mut bound = Vec::new();
        for (at, target) in order {
            let result =
                if target.kind == InputKind::Scalar { self.scalar(target, threads) } else { self.buffer(target) };
            bound.push((at, result.map_err(|error| in_argument(&target.name, error))?));
        }
        bound.sort_by_key(|(at, _)| *at);
        let (arguments, inputs): (Vec<_>, _) = bound.into_iter().map(|(_, both)| both).unzip();
        Ok((arguments.into_iter().flatten().collect(), inputs))
    }

    fn scalar(&mut self, target: &Target, threads: u64) -> Result<(Option<Argument>, Input), Diagnostic> {
        if target.given.is_buffer {
            return Err(Diagnostic::error("it is a scalar, so it has no length"));
        }
        let scalar = target.element.scalar;
        let (value, value_origin) = choose(target.given.value.clone(), None, guess::scalar(scalar, threads));
        let number = self.scope.number(&value, scalar)?;
        self.scope.define(&target.name, scalar, number);
        let argument = Argument::Value { offset: target.offset, bytes: number.bytes(scalar) };
        Ok((Some(argument), Input { value: Some(value), value_origin, ..target.input() }))
    }

    fn buffer(&self, target: &Target) -> Result<(Option<Argument>, Input), Diagnostic> {
        let Target { name, element, offset, .. } = target;
        let given_length = target.given.length.as_ref().map(|text| self.length(text, target)).transpose()?;
        let whole_variable = target.bytes.map(|bytes| bytes / u64::from(element.bytes()));
        let (length, length_origin) = choose(given_length.map(Some), whole_variable.map(Some), None);
        let pinned = self.scenario.pinned.contains(name);
        let input = Input { length, length_origin, pinned, ..target.input() };
        // The language starts a `__device__` variable at zero, and kernels count on that.
        if target.given.value.is_none() && (target.is_initialized || target.kind == InputKind::Device) {
            return Ok((None, input));
        }
        let (value, value_origin) = choose(target.given.value.as_deref(), None, guess::contents(element.scalar));
        let contents = self.scope.contents(value, element.scalar)?;
        let (offset, buffer) = (*offset, Buffer { name: name.clone(), element: *element, length, pinned, contents });
        let argument = match target.kind {
            InputKind::Constant => Argument::Constant { offset, buffer },
            InputKind::Device => Argument::Variable { offset, buffer },
            _ => Argument::Pointer { offset, buffer },
        };
        Ok((Some(argument), Input { value: Some(value.to_owned()), value_origin, ..input }))
    }

    fn length(&self, text: &str, target: &Target) -> Result<u64, Diagnostic> {
        let most = target.bytes.unwrap_or(MAX_BUFFER_BYTES) / u64::from(target.element.bytes());
        let length = self.scope.number(text, Scalar::I64)?.whole();
        let fitting = u64::try_from(length).ok().filter(|&length| length <= most);
        fitting.ok_or_else(|| Diagnostic::error(format!("its length is {length}, but must be from 0 to {most}")))
    }
}

impl Target {
    fn parameter(name: &str, offset: u32, kind: ParameterKind) -> Self {
        let (kind, element) = match kind {
            ParameterKind::Value(scalar) => (InputKind::Scalar, Element { scalar, scalars: 1 }),
            ParameterKind::Pointer(element) => (InputKind::Pointer, element),
        };
        Self {
            name: name.to_owned(),
            kind,
            element,
            offset,
            bytes: None,
            is_initialized: false,
            given: Assignment::default(),
        }
    }

    fn input(&self) -> Input {
        Input {
            name: self.name.clone(),
            c_type: c_types::name(self.element),
            kind: self.kind,
            value: None,
            value_origin: Origin::Source,
            length: None,
            length_origin: Origin::Source,
            pinned: false,
        }
    }
}

/// The error of an expression is at no place in the source.
fn in_argument(name: &str, error: Diagnostic) -> Diagnostic {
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
        // A scalar keeps the type that it was compiled for.
        if let Some(c_type) = assignment.c_type.as_ref().filter(|_| target.kind != InputKind::Scalar) {
            target.element = c_types::parse(c_type)?;
        }
        target.given = assignment;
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

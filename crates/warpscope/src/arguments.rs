//! Gives each parameter and variable its value: the scenario's, or else the source's, or else a guess.

use warpscope_model::{Diagnostic, Dim3, Input, InputKind, Origin, Scalar, Scenario, sort_by_rank};
use warpscope_sim::{Argument, Buffer, MAX_BUFFER_BYTES};

use crate::expression::{Number, Scope};
use crate::prepare::choose;
use crate::targets::{Target, in_argument};
use crate::{c_types, guess};

pub struct Arguments<'a> {
    scenario: &'a Scenario,
    targets: &'a [Target],
    scope: Scope,
    /// The integers that size the work, where they are known before the launch is.
    sizes: Vec<Size>,
}

struct Size {
    /// The axis along which threads compare their index with it.
    guards: Option<usize>,
    value: u64,
    /// The host code's value, where the scenario has another.
    replaces: Option<u64>,
}

impl<'a> Arguments<'a> {
    pub fn new(scenario: &'a Scenario, targets: &'a [Target]) -> Self {
        let (mut scope, mut sizes) = (Scope::default(), Vec::new());
        for target in targets.iter().filter(|target| target.kind == InputKind::Scalar) {
            // Faults are left for `bind` to report: an expression may yet need a guessed scalar.
            let (scalar, host) = (target.element.scalar, &target.host);
            let [given, hosts] =
                [&target.given.value, &host.value].map(|text| scope.number(text.as_ref()?, scalar).ok());
            let Some(number) = given.or(hosts) else { continue };
            scope.define(&target.name, scalar, number);
            if !scalar.is_float() && (host.guards.is_some() || host.bounds_loop) {
                let whole = |number: Number| number.whole().max(1) as u64;
                let replaces = hosts.filter(|&hosts| hosts != number).map(whole);
                sizes.push(Size { guards: host.guards, value: whole(number), replaces });
            }
        }
        Self { scenario, targets, scope, sizes }
    }

    /// The threads along an axis that the arguments call for: as many as its guard lets through, or else one for each
    /// element of the longest buffer.
    pub fn extent(&self, axis: usize, is_only_axis: bool) -> Option<u64> {
        let pointers = self.targets.iter().filter(|target| is_only_axis && target.kind == InputKind::Pointer);
        self.guarded(axis).or_else(|| pointers.filter_map(|target| self.length(target).ok()?.0).max())
    }

    /// The threads that the host code would launch along an axis, had it the scenario's values for that axis's guards.
    pub fn rescale(&self, axis: usize, threads: u64) -> u64 {
        let changed = self.guards(axis).filter_map(|size| Some((size.value, size.replaces?)));
        changed.fold(threads, |threads, (new, old)| threads.saturating_mul(new).div_ceil(old))
    }

    fn guards(&self, axis: usize) -> impl Iterator<Item = &Size> {
        self.sizes.iter().filter(move |size| size.guards == Some(axis))
    }

    /// Several guards of one axis are mostly factors, as in `i < rows * columns`, unless that would be a huge launch.
    fn guarded(&self, axis: usize) -> Option<u64> {
        let values = || self.guards(axis).map(|size| size.value);
        values().reduce(u64::saturating_mul).filter(|&product| product <= 1 << 28).or(values().max())
    }

    /// What each guard of an axis that has no value must be, for all of them together to let every thread through.
    fn factor(&self, axis: usize, threads: u64) -> u64 {
        let is_guard = |target: &&Target| target.host.guards == Some(axis) && is_whole_scalar(target);
        let unknown = self.targets.iter().filter(is_guard).count().saturating_sub(self.guards(axis).count());
        guess::root(threads.div_ceil(self.guarded(axis).unwrap_or(1)), unknown.max(1) as u32)
    }

    /// `threads` is the size of the whole launch along each axis.
    pub fn bind(mut self, threads: [u64; 3], block: Dim3) -> Result<(Vec<Argument>, Vec<Input>), Diagnostic> {
        // Scalars go first, because a buffer's length and contents may name them.
        let mut order: Vec<_> = self.targets.iter().enumerate().collect();
        sort_by_rank(&mut order, |(_, target)| (target.kind != InputKind::Scalar).into());
        self.scope = Scope::default();
        let mut bound = Vec::new();
        for (at, target) in order {
            let result = match (target.kind, target.rows) {
                (InputKind::Scalar, _) => self.scalar(target, threads),
                (_, Some(_)) => {
                    self.buffer(target, &guess::row_starts(&target.host, threads, block, self.longest_loop()))
                }
                _ => self.buffer(target, guess::contents(target.element.scalar)),
            };
            bound.push((at, result.map_err(|error| in_argument(&target.name, error))?));
        }
        sort_by_rank(&mut bound, |(at, _)| *at as u64);
        let (mut arguments, inputs): (Vec<_>, _) = bound.into_iter().map(|(_, both)| both).unzip();
        for (at, rows) in self.targets.iter().enumerate().filter_map(|(at, target)| Some((at, target.rows?))) {
            arguments[at] = match (arguments[at].take(), arguments[rows].take()) {
                (Some(Argument::Pointer { offset, buffer }), Some(Argument::Pointer { buffer: rows, .. })) => {
                    Some(Argument::Table { offset, buffer, rows })
                }
                (other, _) => other,
            };
        }
        Ok((arguments.into_iter().flatten().collect(), inputs))
    }

    /// The largest of the scalars so far that bound a loop.
    fn longest_loop(&self) -> u64 {
        let bounds = self.targets.iter().filter(|target| target.host.bounds_loop);
        bounds.filter_map(|target| u64::try_from(self.scope.get(&target.name)?.whole()).ok()).max().unwrap_or(0)
    }

    fn scalar(&mut self, target: &Target, threads: [u64; 3]) -> Result<(Option<Argument>, Input), Diagnostic> {
        if target.given.is_buffer {
            return Err(Diagnostic::error("it is a scalar, so it has no length"));
        }
        let (scalar, host) = (target.element.scalar, &target.host);
        let guess = guess::scalar(scalar, host, host.guards.map(|axis| self.factor(axis, threads[axis])), threads);
        let (value, value_origin) = choose(target.given.value.clone(), host.value.clone(), guess);
        let number = self.scope.number(&value, scalar)?;
        self.scope.define(&target.name, scalar, number);
        let argument = Argument::Value { offset: target.offset, bytes: number.bytes(scalar) };
        Ok((Some(argument), Input { value: Some(value), value_origin, ..blank_input(target) }))
    }

    fn buffer(&self, target: &Target, guess: &str) -> Result<(Option<Argument>, Input), Diagnostic> {
        let Target { name, element, offset, .. } = target;
        let (length, length_origin) = self.length(target)?;
        let asked = self.scenario.pinned.contains(name) || target.host.pinned && !self.scenario.unpinned.contains(name);
        let pinned = asked && target.kind == InputKind::Pointer;
        let input = Input { length, length_origin, pinned, ..blank_input(target) };
        // The language starts a `__device__` variable at zero, and kernels count on that.
        if target.given.value.is_none() && (target.is_initialized || target.kind == InputKind::Device) {
            return Ok((None, input));
        }
        let (value, value_origin) = choose(target.given.value.as_deref(), None, guess);
        let contents = self.scope.contents(value, element.scalar)?;
        let (offset, buffer) = (*offset, Buffer { name: name.clone(), element: *element, length, pinned, contents });
        let argument = match target.kind {
            InputKind::Constant => Argument::Constant { offset, buffer },
            InputKind::Device => Argument::Variable { offset, buffer },
            _ => Argument::Pointer { offset, buffer },
        };
        Ok((Some(argument), Input { value: Some(value.to_owned()), value_origin, ..input }))
    }

    fn length(&self, target: &Target) -> Result<(Option<u64>, Origin), Diagnostic> {
        let elements = |bytes: u64| bytes / u64::from(target.element.bytes());
        let Some(text) = &target.given.length else {
            // The host code sized its buffers for its own scalars, so a larger one may outgrow them.
            let has_grown = |size: &Size| size.replaces.is_some_and(|old| size.value > old);
            let allocated = target.host.bytes.filter(|_| !self.sizes.iter().any(has_grown));
            return Ok(choose(
                None,
                target.bytes.or(allocated).map(|bytes| Some(elements(bytes.min(MAX_BUFFER_BYTES)))),
                None,
            ));
        };
        let (length, most) =
            (self.scope.number(text, Scalar::I64)?.whole(), elements(target.bytes.unwrap_or(MAX_BUFFER_BYTES)));
        match u64::try_from(length) {
            Ok(length) if length <= most => Ok((Some(length), Origin::Given)),
            _ => Err(Diagnostic::error(format!("its length is {length}, but must be from 0 to {most}"))),
        }
    }
}

fn is_whole_scalar(target: &Target) -> bool {
    target.kind == InputKind::Scalar && !target.element.scalar.is_float()
}

fn blank_input(target: &Target) -> Input {
    Input {
        name: target.name.clone(),
        c_type: c_types::name(target.element),
        kind: target.kind,
        value: None,
        value_origin: Origin::Source,
        length: None,
        length_origin: Origin::Source,
        pinned: false,
    }
}

//! Runs terms while compiling: for constants, and for what the host code computes before a launch.

use rustc_hash::FxHashMap;
use warpscope_model::Scalar;

use super::{Checked, Checker, fail};
use crate::arithmetic::{self, Operator};
use crate::syntax::ast::Expr;
use crate::tree::*;
use crate::{intrinsic, limits};

pub const NOT_CONSTANT: &str = "this must be known when compiling";

/// An address is the number of an object, from 1, above so many bits of offset.
pub const OBJECT_SHIFT: u32 = 40;

#[derive(Default)]
pub struct Machine {
    /// The host may read and change its own variables, and call any function.
    is_host: bool,
    objects: Vec<Object>,
    /// The size of each buffer that the host has made for the device, if known, and whether it is pinned; by its address.
    pub buffers: FxHashMap<u64, (Option<u64>, bool)>,
    statics: FxHashMap<StaticId, u64>,
    /// Those of the running function.
    locals: FxHashMap<LocalId, u64>,
    /// How many functions are running.
    calls: u32,
}

/// Bytes that are `None` are unknown.
struct Object {
    size: u64,
    leading: Vec<Option<u8>>,
    rest: Option<u8>,
}

impl Machine {
    pub fn host() -> Self {
        Self { is_host: true, ..Self::default() }
    }

    /// The address of a new object.
    fn allocate(&mut self, size: u64, initial: Option<&[u8]>) -> u64 {
        let leading = initial.unwrap_or_default().iter().copied().map(Some).collect();
        self.objects.push(Object { size, leading, rest: initial.map(|_| 0) });
        (self.objects.len() as u64) << OBJECT_SHIFT
    }

    pub fn new_buffer(&mut self, bytes: Option<u64>, pinned: bool) -> u64 {
        let address = self.allocate(0, None);
        self.buffers.insert(address, (bytes.filter(|&bytes| bytes < 1 << OBJECT_SHIFT), pinned));
        address
    }

    fn locate(&mut self, address: u64, bytes: u64) -> Checked<(&mut Object, u64)> {
        let offset = address & ((1 << OBJECT_SHIFT) - 1);
        match self.objects.get_mut(((address >> OBJECT_SHIFT) as usize).wrapping_sub(1)) {
            Some(object) if offset + bytes <= object.size => Ok((object, offset)),
            _ => fail(NOT_CONSTANT),
        }
    }

    fn read(&mut self, address: u64, bytes: u64) -> Checked<impl Iterator<Item = Option<u8>>> {
        let (object, offset) = self.locate(address, bytes)?;
        let byte =
            |at: u64| usize::try_from(at).ok().and_then(|at| object.leading.get(at)).copied().unwrap_or(object.rest);
        Ok((offset..offset + bytes).map(byte))
    }

    /// Gives the count of bytes that it had to touch.
    fn write(
        &mut self,
        address: u64,
        bytes: u64,
        byte: impl Fn(usize) -> Option<u8>,
        is_uniform: bool,
    ) -> Checked<u64> {
        let (object, offset) = self.locate(address, bytes)?;
        let (before, mut end) = (object.leading.len() as u64, offset + bytes);
        if is_uniform && (object.rest == byte(0) || (end == object.size && offset <= before)) {
            (object.rest, end) = (byte(0), end.min(before));
        }
        if end > limits::INITIALIZED_BYTES {
            return fail(format!("a constant cannot be over {} bytes large", limits::INITIALIZED_BYTES));
        }
        object.leading.resize(end.max(before) as usize, object.rest);
        let changed = &mut object.leading[offset.min(end) as usize..end as usize];
        changed.iter_mut().enumerate().for_each(|(at, cell)| *cell = byte(at));
        Ok(end - offset.min(before).min(end))
    }

    pub fn load(&mut self, address: u64, scalar: Scalar) -> Checked<u64> {
        let bytes = self.read(address, scalar.bytes().into())?.enumerate();
        let bits: Option<u64> = bytes.map(|(at, byte)| Some(u64::from(byte?) << (8 * at))).sum();
        bits.map_or_else(|| fail(NOT_CONSTANT), |bits| Ok(arithmetic::wrap(scalar, bits)))
    }
}

impl<'a> Checker<'a> {
    pub(super) fn bits_of(&mut self, term: Ref<'a>) -> Checked<u64> {
        if term.ty.scalar().is_none() {
            return fail(format!("a number is needed here, and this is `{}`", self.spell(term.ty)));
        }
        term.bits().map_or_else(|| self.at(term.span, |this| this.run(&mut Machine::default(), term)), Ok)
    }

    pub(super) fn whole_number(&mut self, term: Ref<'a>) -> Checked<i64> {
        let value = self.operand(term)?;
        if value.ty.integer().is_none() {
            return fail(format!("an integer is needed here, and this is `{}`", self.spell(value.ty)));
        }
        self.bits_of(value).map(|bits| bits as i64)
    }

    pub fn constant_number(&mut self, expression: &Expr<'a>) -> Checked<i64> {
        self.at(expression.span, |this| this.expression(expression).and_then(|term| this.whole_number(term)))
    }

    pub(super) fn constant_condition(&mut self, expression: &Expr<'a>) -> Checked<bool> {
        self.at(expression.span, |this| {
            let test = this.expression(expression).and_then(|term| this.condition(term))?;
            Ok(this.bits_of(test)? != 0)
        })
    }

    /// The leading bytes that these effects leave in a local. The rest are zero.
    pub(super) fn bytes_of(&mut self, effects: &[Ref<'a>], local: LocalId) -> Checked<&'a [u8]> {
        let mut machine = Machine::default();
        let address = machine.allocate(self.locals[local].layout.bytes, Some(&[]));
        machine.locals.insert(local, address);
        for effect in effects {
            self.at(effect.span, |this| this.run(&mut machine, effect))?;
        }
        Ok(self.arena.alloc_slice_fill_iter(machine.objects[0].leading.iter().map(|byte| byte.unwrap_or(0))))
    }

    pub fn store(&mut self, machine: &mut Machine, address: u64, scalar: Scalar, bits: u64) -> Checked<u64> {
        let touched = machine.write(address, scalar.bytes().into(), |at| Some((bits >> (8 * at)) as u8), false)?;
        self.spend(touched / 16).map(|()| bits)
    }

    /// Sets every byte of a place to zero, or to unknown.
    pub fn flood(&mut self, machine: &mut Machine, place: Ref<'a>, byte: Option<u8>) -> Checked<u64> {
        let (address, bytes) = (self.run(machine, place)?, self.layout(place.ty)?.bytes);
        let touched = machine.write(address, bytes, |_| byte, true)?;
        self.spend(touched / 16).map(|()| 0)
    }

    /// The bits of a value, or the address of a place.
    pub fn run(&mut self, machine: &mut Machine, term: Ref<'a>) -> Checked<u64> {
        self.deeper(|this| match term.node {
            Node::Constant(bits) => Ok(bits),
            Node::Dereference(inner) | Node::Address(inner) => this.run(machine, inner),
            Node::Part(whole, offset) => Ok(this.run(machine, whole)?.wrapping_add(offset)),
            Node::Load(place) => this.run(machine, place).and_then(|address| machine.load(address, place.scalar())),
            Node::Convert(value) => Ok(arithmetic::convert(value.scalar(), term.scalar(), this.run(machine, value)?)),
            Node::Negate(value) => Ok(arithmetic::negate(term.scalar(), this.run(machine, value)?)),
            Node::Not(value) => Ok(arithmetic::not(term.scalar(), this.run(machine, value)?)),
            Node::Binary(operator, left, right) => {
                apply(operator, left.scalar(), this.run(machine, left)?, this.run(machine, right)?)
            }
            Node::Conditional(test, yes, no) => {
                this.run(machine, test).and_then(|test| this.run(machine, if test != 0 { yes } else { no }))
            }
            Node::Sequence(effects, result) => {
                effects.iter().try_for_each(|effect| this.run(machine, effect).map(drop))?;
                this.run(machine, result)
            }
            Node::Call(routine, arguments) => this.run_call(machine, routine, arguments),
            _ => this.run_on_memory(machine, term),
        })
    }

    #[inline(never)]
    fn run_on_memory(&mut self, machine: &mut Machine, term: Ref<'a>) -> Checked<u64> {
        match term.node {
            Node::Local(local) => self.local_address(machine, local),
            Node::Static(id) => {
                let Static { ty, layout, space, initial, .. } = self.statics[id];
                let initial = initial.filter(|_| ty.innermost().is_const || (machine.is_host && space.is_none()));
                let address =
                    machine.statics.get(&id).copied().map_or_else(|| self.new_object(machine, layout, initial), Ok)?;
                Ok(*machine.statics.entry(id).or_insert(address))
            }
            Node::Assign(place, value) => {
                let (bits, address) = (self.run(machine, value)?, self.changeable(machine, place)?);
                self.store(machine, address, place.scalar(), bits)
            }
            Node::Update { place, operator, operand, scalar, gives_old } => {
                let (operand, address) = (self.run(machine, operand)?, self.changeable(machine, place)?);
                let old = machine.load(address, place.scalar())?;
                let new = apply(operator, scalar, arithmetic::convert(place.scalar(), scalar, old), operand)?;
                let new =
                    self.store(machine, address, place.scalar(), arithmetic::convert(scalar, place.scalar(), new))?;
                Ok(if gives_old { old } else { new })
            }
            Node::Copy(to, from) => {
                let (source, address, bytes) =
                    (self.run(machine, from)?, self.changeable(machine, to)?, self.layout(to.ty)?.bytes);
                self.spend(bytes / 8)?;
                let copied: Vec<_> = machine.read(source, bytes)?.collect();
                let touched = machine.write(address, bytes, |at| copied[at], false)?;
                self.spend(touched / 16).map(|()| address)
            }
            Node::Zero(place) => self.flood(machine, place, Some(0)),
            _ => fail(NOT_CONSTANT),
        }
    }

    /// A constant may change only what came to life while it was computed.
    fn changeable(&mut self, machine: &mut Machine, place: Ref<'a>) -> Checked<u64> {
        let address = self.run(machine, place)?;
        let is_static = machine.statics.values().any(|start| start >> OBJECT_SHIFT == address >> OBJECT_SHIFT);
        if is_static && !machine.is_host { fail(NOT_CONSTANT) } else { Ok(address) }
    }

    fn new_object(&mut self, machine: &mut Machine, layout: Layout, initial: Option<&[u8]>) -> Checked<u64> {
        self.spend(2 + initial.unwrap_or_default().len() as u64 / 16)?;
        Ok(machine.allocate(layout.bytes, initial))
    }

    fn local_address(&mut self, machine: &mut Machine, local: LocalId) -> Checked<u64> {
        let Local { layout, known, is_named, .. } = self.locals[local];
        if let Some(&address) = machine.locals.get(&local) {
            return Ok(address);
        }
        // The variables of the function that is being checked have no values yet.
        if is_named && known.is_none() && machine.calls == 0 && !machine.is_host {
            return fail(NOT_CONSTANT);
        }
        let address = self.new_object(machine, layout, known)?;
        Ok(*machine.locals.entry(local).or_insert(address))
    }

    #[inline(never)]
    fn run_call(&mut self, machine: &mut Machine, routine: RoutineId, arguments: &[Ref<'a>]) -> Checked<u64> {
        let values = arguments.iter().map(|argument| self.run(machine, argument)).collect::<Checked<Vec<_>>>()?;
        let super::Routine { name, item, parameters, result, class, .. } = self.routines[routine];
        let is_prelude = item.span.known().is_none();
        if let Some(bits) =
            result.filter(|_| is_prelude).and_then(|result| intrinsic::evaluate(name, parameters, result, &values))
        {
            return Ok(bits);
        }
        if machine.is_host && is_prelude && name == "__allocate" {
            return Ok(machine.new_buffer(values.first().copied(), false));
        }
        if !(machine.is_host
            || is_prelude
            || item.specifiers.is_constexpr
            || class.is_some_and(|class| self.records[class].is_closure))
        {
            return fail(NOT_CONSTANT);
        }
        let body = self.body(routine)?;
        let outer = std::mem::take(&mut machine.locals);
        machine.calls += 1;
        let result = self.run_body(machine, body, &values);
        machine.calls -= 1;
        machine.locals = outer;
        result
    }

    fn run_body(&mut self, machine: &mut Machine, body: Body<'a>, arguments: &[u64]) -> Checked<u64> {
        for (&parameter, &bits) in body.parameters.iter().zip(arguments) {
            let address = self.local_address(machine, parameter)?;
            self.store(machine, address, self.locals[parameter].ty.scalar().unwrap_or(Scalar::U64), bits)?;
        }
        self.spend(body.steps.len() as u64 / 8)?;
        let mut positions = vec![0; body.labels as usize];
        for (position, step) in body.steps.iter().enumerate() {
            if let Step::Mark(label, _) = step {
                positions[label.0 as usize] = position;
            }
        }
        let mut next = 0;
        loop {
            self.spend(1)?;
            next = match body.steps[next] {
                Step::Do(term) => self.run(machine, term).map(|_| next + 1)?,
                Step::Mark(..) => next + 1,
                Step::Jump(label, _) => positions[label.0 as usize],
                Step::Branch { test, yes, no, .. } => {
                    positions[if self.run(machine, test)? != 0 { yes } else { no }.0 as usize]
                }
                Step::Return(value, _) => return value.map_or(Ok(0), |value| self.run(machine, value)),
            };
        }
    }
}

fn apply(operator: Operator, scalar: Scalar, left: u64, right: u64) -> Checked<u64> {
    let undefined =
        || fail(if operator.is_shift() { "this shifts by more bits than there are" } else { "this divides by zero" });
    arithmetic::apply(operator, scalar, left, right).map_or_else(undefined, Ok)
}

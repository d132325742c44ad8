//! Where each pointer points, and which accesses may touch the same bytes.

use rustc_hash::FxHashSet;
use warpscope_isa::ParameterKind;
use warpscope_model::Diagnostic;

use crate::ir::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Origin {
    /// Not a pointer, as far as is known yet.
    Number,
    /// Within one variable, or the buffer of one `__restrict__` parameter.
    Object(Space, Value),
    /// Within the buffer of some other parameter.
    Parameter,
    Within(Space),
    /// Loaded from memory, so it may be anything.
    Loaded,
    /// In one of several spaces; perhaps the constant one, which generic addresses do not reach.
    Mixed {
        constant: bool,
    },
}

impl Origin {
    fn space(self) -> Space {
        match self {
            Self::Object(space, _) | Self::Within(space) => space,
            Self::Parameter => Space::Global,
            _ => Space::Generic,
        }
    }

    fn is_constant(self) -> bool {
        self.space() == Space::Constant || self == Self::Mixed { constant: true }
    }

    fn either(self, other: Self) -> Self {
        match (self, other) {
            (Self::Number, only) | (only, Self::Number) => only,
            _ if self == other => self,
            _ if self.space() == other.space() && self.space() != Space::Generic => Self::Within(self.space()),
            _ => Self::Mixed { constant: self.is_constant() || other.is_constant() },
        }
    }
}

pub struct Origins(Table<Value, Origin>);

/// The bytes that an access touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub access: Access,
    pub base: Value,
    pub offset: i64,
    pub bytes: u32,
    origin: Origin,
}

impl Origins {
    pub fn new(function: &Function, module: &Module) -> Self {
        let mut origins = function.values.with(Origin::Number);
        for value in function.values.keys() {
            origins[value] = match function.op(value) {
                Op::Slot(_) => Origin::Object(Space::Local, value),
                // All arrays of unknown length start at the same address.
                Op::Global(global) if module.globals[global].bytes.is_none() => {
                    Origin::Within(module.globals[global].space)
                }
                Op::Global(global) => Origin::Object(module.globals[global].space, value),
                Op::Parameter(position) => match module.parameters[position as usize].kind {
                    ParameterKind::Pointer(_) if function.restrict.contains(&position) => {
                        Origin::Object(Space::Global, value)
                    }
                    ParameterKind::Pointer(_) => Origin::Parameter,
                    ParameterKind::Value(_) => Origin::Number,
                },
                _ => Origin::Number,
            };
        }
        let wide: Vec<_> =
            function.insts_of(&Dominators::of(function).order).filter(|&v| function.ty(v) == Type::I64).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &value in &wide {
                let origin = origins[value].either(Self::derive(function, &origins, value));
                changed |= std::mem::replace(&mut origins[value], origin) != origin;
            }
        }
        Self(origins)
    }

    fn derive(function: &Function, origins: &Table<Value, Origin>, value: Value) -> Origin {
        let inst = &function.values[value];
        let args = inst.args.iter().map(|&arg| origins[arg]);
        match (inst.op, inst.op.binary()) {
            (Op::Phi | Op::Select | Op::Copy, _) => args.fold(Origin::Number, Origin::either),
            (_, Some(Binary::Sub)) if origins[inst.args[1]].space() != Space::Generic => Origin::Number,
            (_, Some(Binary::Add | Binary::Sub | Binary::And | Binary::Or | Binary::Xor)) => {
                let known =
                    args.clone().filter(|&origin| origin != Origin::Loaded).fold(Origin::Number, Origin::either);
                if known == Origin::Number { args.fold(known, Origin::either) } else { known }
            }
            (op, _) if op.access().is_some() || matches!(op, Op::Pair | Op::Extract(_) | Op::Bitcast) => Origin::Loaded,
            _ => Origin::Number,
        }
    }

    pub fn location(&self, function: &Function, value: Value) -> Option<Location> {
        let inst = &function.values[value];
        let access = inst.op.access()?;
        let (base, offset) = function.offset(inst.args[0]);
        let bytes = match inst.op {
            Op::LoadVector(_, bytes) | Op::StoreVector(_, bytes) => bytes.into(),
            _ => access.scalar.bytes(),
        };
        Some(Location { access, base, offset, bytes, origin: self.0.get(base).copied().unwrap_or(Origin::Number) })
    }
}

impl Location {
    /// Whether a write to one of the two may change the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        let spaces = [self.access.space, other.access.space];
        if self.access.read_only
            || other.access.read_only
            || (spaces[0] != spaces[1] && !spaces.contains(&Space::Generic))
        {
            return false;
        }
        if self.base == other.base {
            let apart = other.offset.wrapping_sub(self.offset);
            return apart < self.bytes.into() && apart > -i64::from(other.bytes);
        }
        self.origin.may_meet(other.origin)
            && (self.access.object == other.access.object || self.access.object.zip(other.access.object).is_none())
    }

    /// Whether another thread, or the driver, may write it.
    pub fn is_exposed(&self) -> bool {
        !self.access.read_only && self.access.space != Space::Local
    }
}

impl Origin {
    fn may_meet(self, other: Self) -> bool {
        match (self, other) {
            (Self::Object(..), Self::Object(..)) => self == other,
            (Self::Object(..), Self::Parameter) | (Self::Parameter, Self::Object(..)) => false,
            _ => true,
        }
    }
}

/// Marks each access with its space and its variable, and loads as read-only where nothing can write what they read.
/// A debug build keeps generic addresses where it can.
pub fn infer_spaces(function: &mut Function, module: &Module, debug: bool) -> Result<(), Diagnostic> {
    let origins = Origins::new(function, module);
    let accesses: Vec<_> = function.insts().filter(|&value| function.op(value).access().is_some()).collect();
    let origin_of = |function: &Function, access: Value| origins.0[function.values[access].args[0]];
    let written: FxHashSet<_> =
        accesses.iter().filter(|&&v| !function.op(v).is_load()).map(|&v| origin_of(function, v)).collect();
    for value in accesses {
        let origin = origin_of(function, value);
        let is_load = function.op(value).is_load();
        if origin.is_constant() && (origin.space() != Space::Constant || !is_load) {
            let cause = if is_load { "this pointer may or may not point into" } else { "a kernel cannot write to" };
            let error = Diagnostic::error(format!("{cause} `__constant__` memory")).at(function.values[value].span);
            return Err(error.with_help("Declare the variable `__device__` instead."));
        }
        let object = if let Origin::Object(_, object) = origin { Some(object) } else { None };
        let restricted = object.is_some_and(|object| matches!(function.op(object), Op::Parameter(_)));
        let unwritten = restricted
            && !written
                .iter()
                .any(|&other| origin.may_meet(other) && [Space::Global, Space::Generic].contains(&other.space()));
        let is_atomic = matches!(function.op(value), Op::Atomic(..));
        if let Some(access) = function.values[value].op.access_mut() {
            access.space = if debug && !is_atomic && !origin.is_constant() { Space::Generic } else { origin.space() };
            access.read_only = is_load && !access.volatile && (access.read_only || unwritten || origin.is_constant());
            access.object = object;
        }
    }
    Ok(())
}

//! What a kernel shows the outside: its parameters, its launch bounds and its variables.

use warpscope_isa::{Element, Parameter, ParameterKind};
use warpscope_model::Scalar;

use super::{Lowering, machine_type};
use crate::check::{Checked, Checker, fail};
use crate::ir::{self, Global, GlobalId, Op, Space};
use crate::limits;
use crate::syntax::ast::TypeExpr;
use crate::tree::*;

/// A scalar that a kernel is passed, by itself or within a struct.
pub struct Input<'a> {
    pub name: String,
    /// Which of the declared parameters it is in, and where within that.
    pub position: usize,
    pub offset: u64,
    pub ty: Type<'a>,
    /// Where it lies among all the parameters.
    start: u64,
}

pub fn inputs<'a>(checker: &mut Checker<'a>, kernel: RoutineId) -> Checked<Vec<Input<'a>>> {
    let (item, types) = (checker.routines[kernel].item, checker.routines[kernel].parameters);
    let (mut inputs, mut end) = (Vec::new(), 0_u64);
    for (position, (declared, &ty)) in
        (0..).map_while(|position| item.function()?.parameter(position)).zip(types).enumerate()
    {
        checker.at(declared.span, |checker| {
            let layout = checker.layout(ty)?;
            let start = end.next_multiple_of(layout.align.into());
            end = start + layout.bytes;
            if end > limits::PARAMETER_BYTES {
                return fail(format!("the parameters of a kernel cannot take over {} bytes", limits::PARAMETER_BYTES));
            }
            let name = match (declared.name, declared.of) {
                ("", _) => format!("p{position}"),
                (name, TypeExpr::Pack(_)) => format!("{name}{position}"),
                (name, _) => name.to_owned(),
            };
            let leaves =
                checker.leaves(ty, &name)?.into_iter().filter(|(.., ty)| !matches!(ty.kind, Kind::Function(_)));
            inputs.extend(leaves.map(|(name, offset, ty)| Input { name, position, offset, ty, start: start + offset }));
            Ok(())
        })?;
    }
    Ok(inputs)
}

/// The `T` of a `T**`.
pub fn row_type(ty: Type<'_>) -> Option<Type<'_>> {
    ty.pointee()?.pointee()
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn kernel_interface(&mut self, kernel: RoutineId, body: Body<'a>) -> Checked<()> {
        let (item, types) = (self.checker.routines[kernel].item, self.checker.routines[kernel].parameters);
        if self.checker.routines[kernel].result != Some(Type::VOID) {
            return fail("a kernel must return `void`");
        }
        let (inputs, mut places) = (inputs(self.checker, kernel)?, Vec::new());
        for (&parameter, &ty) in body.parameters.iter().zip(types) {
            places.push(match ty.record() {
                Some(_) => {
                    let layout = self.checker.layout(ty)?;
                    let place = self.slot(layout)?;
                    self.structs.insert(parameter, place.address);
                    place
                }
                None => self.local(parameter)?,
            });
        }
        for (index, Input { name, position, offset, ty, start }) in inputs.into_iter().enumerate() {
            let kind = match ty.pointee().or(ty.referent()) {
                Some(to) => ParameterKind::Pointer(self.element(to)),
                None => ParameterKind::Value(ty.scalar().unwrap_or(Scalar::U64)),
            };
            let rows = row_type(ty).map(|to| self.element(to));
            self.module.parameters.push(Parameter { name, offset: start as u32, kind, rows });
            if item
                .function()
                .and_then(|function| function.parameter(position))
                .is_some_and(|each| each.of.is_restrict())
            {
                self.b.function.restrict.push(index as u32);
            }
            let value = self.b.emit(Op::Parameter(index as u32), machine_type(ty), &[]);
            let place = self.part(places[position], offset);
            self.store(place, ty, value);
        }
        [self.module.max_block_threads, self.module.min_blocks] = self.checker.launch_bounds(kernel)?;
        Ok(())
    }

    /// How the contents of a buffer of this type are counted.
    fn element(&mut self, ty: Type<'a>) -> Element {
        let mut first = ty.innermost();
        while let Some(field) = first.record().and_then(|record| {
            self.checker.initialized_fields(record).ok()?.iter().min_by_key(|field| (field.offset, field.is_base))
        }) {
            first = field.ty.innermost();
        }
        let scalar = first.scalar().unwrap_or(Scalar::U8);
        let bytes = self.checker.layout(ty).map_or(1, |layout| layout.bytes).min(1 << 31) as u32;
        Element { scalar, scalars: (bytes / scalar.bytes()).max(1) }
    }

    pub(super) fn global(&mut self, id: StaticId) -> ir::Value {
        let global = self.globals.get(&id).copied().unwrap_or_else(|| self.new_global(id));
        self.globals.insert(id, global);
        self.b.emit(Op::Global(global), ir::Type::I64, &[])
    }

    fn new_global(&mut self, id: StaticId) -> GlobalId {
        let Static { name, span, ty, layout, space, initial } = self.checker.statics[id];
        let global = Global {
            // The prelude's tables are not the user's to fill.
            name: span.known().map_or("", |_| name).to_owned(),
            space: space.unwrap_or(Space::Global),
            element: self.element(ty.innermost()),
            bytes: (layout.bytes > 0).then_some(layout.bytes),
            align: layout.align,
            initial: initial.map(<[u8]>::to_vec),
            span,
        };
        self.module.globals.push(global)
    }
}

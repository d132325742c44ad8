//! The calls in host code that matter: launches, allocations, and the functions that lead to them.

use warpscope_model::{Dim3, Scalar, sort_by_rank};

use super::scan::Scan;
use super::{Host, HostArgument, Launch};
use crate::check::{DeclarationId, Entity, GLOBAL, OBJECT_SHIFT};
use crate::ir::Id;
use crate::syntax::ast::{self, Expr, ExprKind, Item, ItemKind, Parameter, Path, Segment, TypeExpr};
use crate::tree::*;
use crate::{arithmetic, lower};

/// How deep the host's calls are followed.
const CALLS: u32 = 8;
/// The members of a vector that change its length.
const RESIZES: [&str; 8] = ["push_back", "emplace_back", "pop_back", "resize", "insert", "erase", "assign", "clear"];

impl<'a> Scan<'_, 'a> {
    /// `main` and then, with its arguments unknown, each function with a launch that `main` does not lead to.
    pub(super) fn follow_entry_points(&mut self) {
        let declarations = (0..self.checker.declarations.len()).map(DeclarationId::new);
        let mut functions: Vec<_> = declarations.map(|id| (id, self.checker.declarations[id].item)).collect();
        self.find_relevant(functions.iter().map(|(_, item)| *item).collect());
        functions.retain(|(_, item)| item.body().is_some() && !item.runs_on_device());
        // Callers mostly come after what they call.
        functions.reverse();
        sort_by_rank(&mut functions, |(_, item)| (item.name != "main").into());
        for (declaration, item) in functions {
            if self.relevant.contains(item.name) && item.template.is_none() && !self.visited.contains(&declaration) {
                // It is run with no arguments of its own.
                let count = (item.name == "main").then(|| self.checker.constant(Type::INT, 1));
                if let Ok(routine) = self.checker.routine(declaration, &[]) {
                    self.follow(routine, None, &[count], &[]);
                }
            }
        }
    }

    fn find_relevant(&mut self, mut items: Vec<&'a Item<'a>>) {
        let members =
            |item: &&'a Item<'a>| if let ItemKind::Record(record) = item.kind { record.members } else { None };
        items.extend(items.iter().filter_map(members).flatten().collect::<Vec<_>>());
        items.extend(self.checker.outside.values().flatten());
        items.retain(|item| !item.runs_on_device());
        for _ in 0..CALLS {
            let matters = |first: &str, second: &str| match first {
                "<<" => second == "<",
                _ => {
                    matches!(second, "(" | "<")
                        && (first.starts_with("cudaMalloc")
                            || first == "cudaHostAlloc"
                            || self.relevant.contains(first))
                }
            };
            let leads_there = |item: &mut &Item| {
                item.body().is_some_and(|body| body.tokens.windows(2).any(|pair| matters(pair[0].text, pair[1].text)))
            };
            let found: Vec<_> = items.extract_if(.., leads_there).map(|item| item.name).collect();
            if found.is_empty() {
                break;
            }
            self.relevant.extend(found);
        }
    }

    pub(super) fn follow_calls(&mut self, expression: &'a Expr<'a>) {
        expression.walk(|each| match each.kind {
            ExprKind::Launch(launch) => {
                self.launch(launch);
                false
            }
            ExprKind::Call(Expr { kind: ExprKind::Name(path), .. }, arguments) => self.call(path, arguments).is_none(),
            ExprKind::Call(Expr { kind: ExprKind::Member(object, name), .. }, arguments)
                if self.relevant.contains(name.name) =>
            {
                self.member_call(object, name, arguments).is_none()
            }
            ExprKind::Call(Expr { kind: ExprKind::Member(vector, name), .. }, _) if RESIZES.contains(&name.name) => {
                self.forget_named(vector);
                true
            }
            ExprKind::Lambda(lambda) => {
                self.body(&lambda.call);
                false
            }
            _ => true,
        });
    }

    /// `None` if it is no call that matters.
    fn call(&mut self, path: &Path<'a>, arguments: &'a [Expr<'a>]) -> Option<()> {
        match (path.last.name, arguments) {
            ("cudaMalloc" | "cudaMallocManaged" | "cudaMallocAsync", [target, bytes, ..]) => {
                let bytes = self.number(bytes, Type::SIZE);
                self.allocate(target, bytes, false)
            }
            ("cudaMallocHost" | "cudaHostAlloc", [target, bytes, ..]) => {
                let bytes = self.number(bytes, Type::SIZE);
                self.allocate(target, bytes, true)
            }
            ("cudaMallocPitch", [target, pitch, width, height]) => {
                let row = self.number(width, Type::SIZE).and_then(|width| width.checked_next_multiple_of(512));
                row.and_then(|row| self.set(pitch, row));
                let bytes = row.zip(self.number(height, Type::SIZE)).and_then(|(row, height)| row.checked_mul(height));
                self.allocate(target, bytes, false)
            }
            ("cudaHostGetDevicePointer", [target, pinned, ..]) => {
                self.pointer(pinned).and_then(|address| self.set(target, address))
            }
            (name, _) if self.relevant.contains(name) => {
                let entity = self.checker.resolve(path).ok()?;
                let (routine, terms) = self.callee(entity, &path.last, arguments)?;
                self.follow(routine, None, &terms, arguments);
                Some(())
            }
            _ => {
                self.forget_outputs(path, arguments);
                None
            }
        }
    }

    /// A call that is not followed may change what it gets the address of, or a reference to: `scanf("%d", &n)`.
    fn forget_outputs(&mut self, path: &Path<'a>, arguments: &'a [Expr<'a>]) {
        let declared = match self.checker.resolve(path) {
            Ok(Entity::Overloads(&[.., last])) => self.checker.declarations[last].item.function(),
            _ => None,
        };
        let outputs = if path.last.name.starts_with("cudaMemcpy") { 1 } else { arguments.len() };
        for (position, argument) in arguments.iter().enumerate().take(outputs) {
            let target =
                match (argument.without_casts().kind, declared.and_then(|function| function.parameter(position))) {
                    (ExprKind::Unary("&", target @ Expr { kind: ExprKind::Name(_) | ExprKind::Member(..), .. }), _) => {
                        target
                    }
                    (_, Some(Parameter { of: TypeExpr::Reference { to, .. }, .. }))
                        if !matches!(to, TypeExpr::Qualified { .. }) =>
                    {
                        argument
                    }
                    _ => continue,
                };
            self.forget_named(target);
        }
    }

    fn forget_named(&mut self, target: &Expr<'a>) {
        if let Some(place) = self.checker.expression(target).ok().filter(|place| self.is_reached && place.is_place()) {
            self.forget(place);
        }
    }

    fn member_call(&mut self, object: &Expr<'a>, name: &Segment<'a>, arguments: &'a [Expr<'a>]) -> Option<()> {
        let object = self.checker.expression(object).ok().and_then(|object| self.frozen(object))?;
        let entity = self.checker.member(object, name).ok()?;
        let (routine, terms) = self.callee(entity, name, arguments)?;
        self.follow(routine, Some(object), &terms, arguments);
        Some(())
    }

    fn pointer(&mut self, expression: &'a Expr<'a>) -> Option<u64> {
        let term = self.checker.expression(expression.without_casts()).ok()?;
        let value = self.checker.value(term).ok()?;
        self.checker.run(&mut self.machine, value).ok()
    }

    /// Stores eight bytes where a pointer points.
    fn set(&mut self, target: &'a Expr<'a>, bits: u64) -> Option<()> {
        let address = self.pointer(target).filter(|_| self.is_reached)?;
        self.checker.store(&mut self.machine, address, Scalar::U64, bits).ok().map(drop)
    }

    fn allocate(&mut self, target: &'a Expr<'a>, bytes: Option<u64>, pinned: bool) -> Option<()> {
        let address = self.machine.new_buffer(bytes, pinned);
        self.set(target, address)
    }

    fn callee(
        &mut self,
        entity: Entity<'a>,
        name: &Segment<'a>,
        arguments: &[Expr<'a>],
    ) -> Option<(RoutineId, Vec<Option<Ref<'a>>>)> {
        let terms: Vec<_> = arguments.iter().map(|argument| self.checker.expression(argument).ok()).collect();
        let routine = match entity {
            Entity::Overloads(candidates) => {
                let given = self.checker.template_arguments(name.arguments.unwrap_or_default()).ok()?;
                self.checker.choose_loosely(candidates, &given, &terms)?
            }
            // `auto kernel = reduce<float>;`
            Entity::Local(&Term { ty: Type { kind: Kind::Function(routine), .. }, .. }, _) => routine,
            _ => return None,
        };
        Some((routine, terms))
    }

    fn follow(
        &mut self,
        routine: RoutineId,
        object: Option<Ref<'a>>,
        terms: &[Option<Ref<'a>>],
        spelled: &'a [Expr<'a>],
    ) {
        let Some((item, scope)) = self.checker.definition(routine).filter(|_| self.calls < CALLS) else { return };
        self.visited.insert(self.checker.routines[routine].declaration);
        let (types, declared) =
            (self.checker.routines[routine].parameters, self.checker.routines[routine].function.parameters);
        let divided: Vec<_> = spelled.iter().map(|argument| self.divides(argument)).collect();
        let outer = std::mem::replace(&mut self.checker.scope, scope);
        self.calls += 1;
        self.in_new_scope(|this| {
            let parameters = item.function().map_or(&[][..], |function| function.parameters);
            for (index, (parameter, &ty)) in parameters.iter().zip(types).enumerate() {
                let default = || this.checker.expression(declared.get(index)?.default?).ok();
                let term = terms.get(index).copied().unwrap_or_else(default);
                let entity = this.parameter(ty, term).map_or(Entity::Broken, |place| Entity::Local(place, None));
                this.checker.bind(parameter.name, entity);
                this.note_division(parameter.name, divided.get(index) == Some(&true));
            }
            // A member that is called by its bare name has the same object.
            let outer = object.map(|object| {
                this.checker.bind("this", Entity::Value(this.checker.address(object)));
                this.checker.replace_object(Some(object))
            });
            this.body(item);
            outer.into_iter().for_each(|outer| _ = this.checker.replace_object(outer));
        });
        self.calls -= 1;
        self.checker.scope = outer;
    }

    fn parameter(&mut self, ty: Type<'a>, argument: Option<Ref<'a>>) -> Option<Ref<'a>> {
        let passed = if ty.record().is_some() { self.checker.reference(ty, false) } else { ty };
        let place = self.checker.named_local(passed).ok()?;
        if let Some(bits) = argument.and_then(|argument| self.computed(argument, ty)) {
            let address = self.checker.run(&mut self.machine, place).ok()?;
            self.checker.store(&mut self.machine, address, place.scalar(), bits).ok()?;
        }
        Some(place)
    }

    fn body(&mut self, item: &Item<'a>) {
        if let Some((function, body)) = item.function().zip(item.body())
            && self.checker.spend(body.tokens.len() as u64 / 4).is_ok()
        {
            let statement = body.parse(self.checker.arena, &mut self.checker.names, function.parameters);
            self.statement(statement);
        }
    }

    fn launch(&mut self, launch: &'a ast::Launch<'a>) -> Option<()> {
        let ExprKind::Name(path) = launch.kernel.kind else { return None };
        let entity = self.checker.resolve(path).ok()?;
        let (kernel, terms) = self.callee(entity, &path.last, launch.arguments)?;
        let types = self.checker.routines[kernel].parameters;
        let values: Vec<_> = terms.iter().zip(types).map(|(&term, &ty)| self.computed(term?, ty)).collect();
        let argument = |input: &lower::Input<'a>| {
            let mut bits = values.get(input.position).copied().flatten()?;
            if types[input.position].record().is_some() {
                bits = self.machine.load(bits + input.offset, input.ty.scalar()?).ok()?;
            }
            let offset = bits % (1 << OBJECT_SHIFT);
            Some(match input.ty.number() {
                Some(scalar) => HostArgument { value: Some(arithmetic::text(scalar, bits)), ..HostArgument::default() },
                None => {
                    let (bytes, pinned) = *self.machine.buffers.get(&(bits - offset))?;
                    // What lies before a pointer into a buffer can be reached too, so no bounds are known.
                    HostArgument { bytes: bytes.filter(|_| offset == 0), pinned, ..HostArgument::default() }
                }
            })
        };
        let arguments =
            lower::inputs(self.checker, kernel).ok()?.iter().map(argument).map(Option::unwrap_or_default).collect();
        let [grid, block, shared] = [0, 1, 2].map(|index| launch.configuration.get(index));
        let host = Host {
            grid_is_computed: grid.is_some_and(|grid| self.divides(grid)),
            grid: grid.and_then(|grid| self.dimensions(grid)),
            block: block.and_then(|block| self.dimensions(block)),
            shared: shared.map_or(Some(0), |shared| self.number(shared, Type::SIZE)?.try_into().ok()),
            arguments,
            ..Host::default()
        };
        self.launches.push(Launch { kernel, host, is_reached: self.is_reached });
        Some(())
    }

    fn dimensions(&mut self, expression: &Expr<'a>) -> Option<Dim3> {
        let name = self.checker.arena.alloc(Path::plain("dim3", expression.span));
        let ty = self.checker.within(GLOBAL, |checker| checker.resolve_type(&TypeExpr::Named(name))).ok()?;
        let address = self.number(expression, ty)?;
        let [x, y, z] = [0, 4, 8].map(|offset| self.machine.load(address + offset, Scalar::U32).ok());
        Some(Dim3::new(x? as u32, y? as u32, z? as u32))
    }
}

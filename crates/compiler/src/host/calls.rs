//! The calls in host code that matter: launches, allocations, and the functions that lead to them.

use warpscope_model::{Dim3, Scalar};

use super::scan::Scan;
use super::{Host, HostArgument, Launch};
use crate::check::{DeclarationId, Entity, GLOBAL, OBJECT_SHIFT};
use crate::ir::Id;
use crate::syntax::ast::{self, Expr, ExprKind, Path, TypeExpr};
use crate::tree::*;
use crate::{arithmetic, lower};

/// How deep the host's calls are followed.
const CALLS: u32 = 8;

impl<'a> Scan<'_, 'a> {
    /// `main` and then, with its arguments unknown, each function with a launch that `main` does not lead to.
    pub(super) fn follow_entry_points(&mut self) {
        let declarations = (0..self.checker.declarations.len()).map(DeclarationId::new);
        let functions =
            declarations.map(|id| (id, self.checker.declarations[id].item)).filter(|(_, item)| !item.runs_on_device());
        let mut functions: Vec<_> = functions.filter_map(|(id, item)| Some((id, item, item.body()?.tokens))).collect();
        for _ in 0..CALLS {
            let before = self.relevant.len();
            for (_, item, tokens) in &functions {
                let matters = |text: &str| {
                    text.starts_with("cudaMalloc") || text == "cudaHostAlloc" || self.relevant.contains(text)
                };
                if tokens.windows(2).any(|pair| {
                    (pair[0].text, pair[1].text) == ("<<", "<") || (pair[1].text != ";" && matters(pair[0].text))
                }) {
                    self.relevant.insert(item.name);
                }
            }
            if self.relevant.len() == before {
                break;
            }
        }
        // Callers mostly come after what they call.
        functions.reverse();
        functions.sort_by_key(|(_, item, _)| item.name != "main");
        for (declaration, item, _) in functions {
            if self.relevant.contains(item.name) && item.template.is_none() && !self.visited.contains(&declaration) {
                // It is run with no arguments of its own.
                let count = (item.name == "main").then(|| self.checker.constant(Type::INT, 1));
                if let Ok(routine) = self.checker.routine(declaration, &[]) {
                    self.follow(routine, &[count], &[]);
                }
            }
        }
    }

    pub(super) fn follow_calls(&mut self, expression: &'a Expr<'a>) {
        expression.walk(|each| match each.kind {
            ExprKind::Launch(launch) => {
                self.launch(launch);
                false
            }
            ExprKind::Call(Expr { kind: ExprKind::Name(path), .. }, arguments) => self.call(path, arguments).is_none(),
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
                let (routine, terms) = self.callee(path, arguments)?;
                self.follow(routine, &terms, arguments);
                Some(())
            }
            _ => {
                // `scanf("%d", &n)`.
                for argument in arguments.iter().filter(|_| self.is_reached).collect::<Vec<_>>() {
                    if let ExprKind::Unary("&", target @ Expr { kind: ExprKind::Name(_), .. }) = argument.kind
                        && let Ok(place) = self.checker.expression(target)
                        && place.is_place()
                        && !path.last.name.starts_with("cudaMemcpy")
                    {
                        self.forget(place);
                    }
                }
                None
            }
        }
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

    fn callee(&mut self, path: &Path<'a>, arguments: &[Expr<'a>]) -> Option<(RoutineId, Vec<Option<Ref<'a>>>)> {
        let Entity::Overloads(candidates) = self.checker.resolve(path).ok()? else { return None };
        let given = self.checker.template_arguments(path.last.arguments.unwrap_or_default()).ok()?;
        let terms: Vec<_> = arguments.iter().map(|argument| self.checker.expression(argument).ok()).collect();
        Some((self.checker.choose_loosely(candidates, &given, &terms)?, terms))
    }

    fn follow(&mut self, routine: RoutineId, terms: &[Option<Ref<'a>>], spelled: &'a [Expr<'a>]) {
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
            this.body(item);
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

    fn body(&mut self, item: &ast::Item<'a>) {
        if let Some((function, body)) = item.function().zip(item.body())
            && self.checker.spend(body.tokens.len() as u64 / 4).is_ok()
        {
            let statement = body.parse(self.checker.arena, &mut self.checker.names, function.parameters);
            self.statement(statement);
        }
    }

    fn launch(&mut self, launch: &'a ast::Launch<'a>) -> Option<()> {
        let ExprKind::Name(path) = launch.kernel.kind else { return None };
        let (kernel, terms) = self.callee(path, launch.arguments)?;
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

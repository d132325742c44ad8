//! Functions: their signatures, their definitions, and all that a kernel reaches.

use rustc_hash::FxHashMap;
use warpscope_model::{Diagnostic, Span, sort_by_rank};

use super::initialize::Start;
use super::statement::Frame;
use super::template::Deduction;
use super::{Checked, Checker, DeclarationId, Entity, ScopeId, TemplateArgument, advise, fail, follow_on};
use crate::ir::Op;
use crate::syntax::ast::{self, CONSTRUCTOR, Item};
use crate::tree::*;
use crate::{intrinsic, limits, unsupported};

pub struct Routine<'a> {
    pub name: &'a str,
    pub declaration: DeclarationId,
    pub arguments: &'a [TemplateArgument<'a>],
    /// Its declaration until its body is checked, and then its definition.
    pub item: &'a Item<'a>,
    pub function: &'a ast::Function<'a>,
    /// Where its template's parameters are known.
    pub scope: ScopeId,
    /// The class of `this`.
    pub class: Option<RecordId>,
    pub parameters: &'a [Type<'a>],
    /// `None` for `auto`, until a `return` is met.
    pub result: Option<Type<'a>>,
    /// The one operation that it stands for.
    pub operation: Option<Op>,
    pub body: Option<Body<'a>>,
    is_started: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Routine<'_> {
    pub(super) fn forget_failure(&mut self) {
        if !self.diagnostics.is_empty() {
            (self.body, self.is_started, self.diagnostics) = (None, false, Vec::new());
        }
    }

    fn first_error(&self) -> Checked<()> {
        let error = self.diagnostics.iter().find(|each| each.severity == warpscope_model::Severity::Error);
        error.map_or(Ok(()), |error| Err(Box::new(error.clone())))
    }
}

impl<'a> Checker<'a> {
    pub fn routine(&mut self, declaration: DeclarationId, arguments: &'a [TemplateArgument<'a>]) -> Checked<RoutineId> {
        if let Entity::Routine(routine) = self.instance(declaration, arguments)? { Ok(routine) } else { follow_on() }
    }

    pub(super) fn class_of(&self, declaration: DeclarationId) -> Option<RecordId> {
        let declaration = self.declarations[declaration];
        let specifiers = declaration.item.specifiers;
        self.scopes[declaration.scope].record.filter(|_| !specifiers.is_static && !specifiers.is_friend)
    }

    fn parameter_types(&mut self, function: &ast::Function<'a>, is_device: bool) -> Checked<Vec<Type<'a>>> {
        let mut types = Vec::new();
        for parameter in function.parameters {
            let resolved = self.at(parameter.span, |this| match *parameter.of {
                ast::TypeExpr::Pack(each) => this.expand(|this| this.resolve_type(each)),
                _ => this.resolve_type(parameter.of).map(|ty| vec![ty]),
            });
            match resolved {
                Ok(resolved) if resolved.iter().any(|ty| ty.is_void()) => return fail("a parameter cannot be `void`"),
                Ok(resolved) => types.extend(resolved.into_iter().map(|ty| self.decayed(ty))),
                // The host's functions are followed to their launches, whatever else they take.
                Err(_) if !is_device => types.push(Type::VOID),
                Err(error) => return Err(error),
            }
        }
        Ok(types)
    }

    pub(super) fn new_routine(
        &mut self,
        declaration: DeclarationId,
        function: &'a ast::Function<'a>,
        arguments: &'a [TemplateArgument<'a>],
    ) -> Checked<RoutineId> {
        let item = self.declarations[declaration].item;
        let parameters = self.parameter_types(function, item.runs_on_device())?;
        let result = self.in_new_scope(|this| {
            if matches!(function.result, ast::TypeExpr::Decltype(_)) {
                let samples: Vec<_> = parameters.iter().map(|&ty| Entity::Value(this.placeholder(ty))).collect();
                this.bind_parameters_to(function, &samples);
            }
            (!function.result.has_auto()).then(|| this.resolve_type(function.result)).transpose()
        });
        let result = if item.runs_on_device() { result? } else { result.unwrap_or(Some(Type::VOID)) };
        let is_intrinsic = item.span.known().is_none() && function.body.is_none();
        Ok(self.routines.push(Routine {
            name: item.name,
            declaration,
            arguments,
            item,
            function,
            scope: self.scope,
            class: self.class_of(declaration),
            parameters: self.slice(&parameters),
            result,
            operation: result
                .filter(|_| is_intrinsic)
                .and_then(|result| intrinsic::operation(item.name, &parameters, result)),
            body: None,
            is_started: false,
            diagnostics: Vec::new(),
        }))
    }

    pub(super) fn result_type(&mut self, routine: RoutineId) -> Checked<Type<'a>> {
        if self.routines[routine].result.is_none() {
            self.check_body(routine);
            self.routines[routine].first_error()?;
        }
        let Routine { name, result, .. } = self.routines[routine];
        result.map_or_else(|| fail(format!("`{name}` is called before its `auto` result is known")), Ok)
    }

    /// The body of a function that has no errors.
    pub(super) fn body(&mut self, routine: RoutineId) -> Checked<Body<'a>> {
        self.check_body(routine);
        self.routines[routine].first_error()?;
        self.routines[routine].body.map_or_else(|| fail(super::evaluate::NOT_CONSTANT), Ok)
    }

    /// The definition that goes with a declaration, and the scope of its body. It may be a specialization.
    pub fn definition(&mut self, routine: RoutineId) -> Option<(&'a Item<'a>, ScopeId)> {
        let Routine { item, function, declaration, arguments, parameters, scope: own, .. } = self.routines[routine];
        if function.body.is_some() && arguments.is_empty() {
            return Some((item, own));
        }
        let home = self.declarations[declaration].scope;
        let namesakes = self.own(home, item.name);
        let namesakes = self.declarations_among(&namesakes, |_| true).into_iter().map(|id| self.declarations[id].item);
        let outside = self.outside.get(&(self.scopes[home].name, item.name)).into_iter().flatten().copied();
        let mut others: Vec<_> = namesakes.chain(outside).filter(|other| other.body().is_some()).collect();
        others.retain(|other| other.is_specialization() || function.body.is_none());
        sort_by_rank(&mut others, |other| (!other.is_specialization()).into());
        let class_arguments = self.scopes[home].record.map_or(&[][..], |class| self.records[class].arguments);
        let found = others.into_iter().find_map(|other| {
            let scope = self.template_scope(home, other.owner.map_or(&[], |owner| owner.template), class_arguments);
            let scope = self.template_scope(scope, other.template.unwrap_or_default(), arguments);
            let fits = |this: &mut Self| {
                let spelled = this.template_arguments(other.specialization.unwrap_or_default()).ok()?;
                let template = Deduction::new(item.template.unwrap_or_default(), &spelled);
                let agrees = template.agrees_with(arguments) && other.function()?.is_const == function.is_const;
                Some(agrees && this.parameter_types(other.function()?, other.runs_on_device()).ok()? == parameters)
            };
            self.within(scope, |this| this.quietly(fits))?.then_some((other, scope))
        });
        found.or(function.body.map(|_| (item, own)))
    }

    /// The instance that `template __global__ void k<4>(float*);` or a specialization asks for.
    pub fn requested_instance(&mut self, declaration: DeclarationId) -> Option<RoutineId> {
        let super::scope::Declaration { item, scope } = self.declarations[declaration];
        let function = match item.kind {
            ast::ItemKind::Instantiation(function) => function,
            _ => item.function().filter(|_| item.is_specialization())?,
        };
        self.within(scope, |this| {
            let found = this.find(item.name);
            let given = this.template_arguments(item.specialization.unwrap_or_default()).ok()?;
            let samples: Vec<_> =
                this.parameter_types(function, true).ok()?.into_iter().map(|ty| Some(this.placeholder(ty))).collect();
            this.choose_loosely(&this.functions_among(&found), &given, &samples)
        })
    }

    /// The most threads in a block, and the fewest blocks on an SM.
    pub fn launch_bounds(&mut self, kernel: RoutineId) -> Checked<[Option<u32>; 2]> {
        let Some((item, scope)) = self.definition(kernel) else { return Ok([None; 2]) };
        let mut bounds = [None; 2];
        for (bound, spelled) in bounds.iter_mut().zip(item.specifiers.launch_bounds) {
            let number = self.within(scope, |this| this.constant_number(spelled))?;
            *bound = u32::try_from(number).ok().filter(|&number| number > 0);
        }
        Ok(bounds)
    }

    pub(super) fn outside_functions<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.frame);
        let result = work(self);
        self.frame = outer;
        result
    }

    fn check_body(&mut self, routine: RoutineId) {
        if std::mem::replace(&mut self.routines[routine].is_started, true) || self.routines[routine].operation.is_some()
        {
            return;
        }
        self.outside_functions(|this| {
            let checked = this.at(this.routines[routine].item.span, |this| this.check_definition(routine));
            this.routines[routine].body = this.report(checked);
            this.routines[routine].diagnostics = std::mem::take(&mut this.frame.diagnostics);
        });
    }

    fn check_definition(&mut self, routine: RoutineId) -> Checked<Body<'a>> {
        let Routine { name, item: declared, .. } = self.routines[routine];
        let Some((item, scope)) = self.definition(routine) else {
            return advise(format!("`{name}` is declared, but not defined"), "Paste its definition here too.");
        };
        let (Some(function), Some(unparsed)) = (item.function(), item.body()) else { return follow_on() };
        self.routines[routine].item = item;
        let is_device =
            declared.runs_on_device() && (!declared.specifiers.is_constexpr || declared.specifiers.is_device);
        let is_device = is_device && declared.span.known().is_some();
        self.frame = Frame::new(routine, is_device);
        let statement = unparsed.parse(self.arena, &mut self.names, function.parameters);
        let scope = self.within(scope, Self::new_scope);
        self.within(scope, |this| {
            let mut parameters = this.bind_parameters(routine, function)?;
            if name == CONSTRUCTOR {
                this.initialize_members(function)?;
            }
            let body = this.function_body(statement, &mut parameters);
            this.routines[routine].result.get_or_insert(Type::VOID);
            Ok(body)
        })
    }

    fn bind_parameters(&mut self, routine: RoutineId, function: &ast::Function<'a>) -> Checked<Vec<Ref<'a>>> {
        let Routine { class, parameters: types, .. } = self.routines[routine];
        let mut parameters = Vec::new();
        if let Some(class) = class {
            let ty = Type { is_const: function.is_const, ..Type::new(Kind::Record(class)) };
            let this = self.named_local(self.pointer(ty))?;
            let pointer = self.value(this)?;
            self.frame.object = Some(self.dereference(pointer, ty));
            if !self.records[class].is_closure {
                self.bind("this", Entity::Local(pointer, Some(routine)));
            }
            parameters.push(this);
        }
        let mut entities = Vec::new();
        for (parameter, &ty) in (0..).map_while(|position| function.parameter(position)).zip(types) {
            let ty = Type { is_const: matches!(parameter.of, ast::TypeExpr::Qualified { is_const: true, .. }), ..ty };
            let passed = if ty.record().is_some() { self.reference(ty, false) } else { ty };
            let place = self.at(parameter.span, |this| this.layout(ty).and_then(|_| this.named_local(passed)))?;
            entities.push(Entity::Local(place, Some(routine)));
            parameters.push(place);
        }
        self.bind_parameters_to(function, &entities);
        Ok(parameters)
    }

    /// What a constructor does before its body.
    fn initialize_members(&mut self, function: &ast::Function<'a>) -> Checked<()> {
        let Some((object, class)) = self.frame.object.and_then(|object| Some((object, object.ty.record()?))) else {
            return Ok(());
        };
        let (mut given, mut effects) = (Vec::new(), Vec::new());
        for (path, initializer) in function.initializers {
            let target =
                self.within(self.records[class].scope, |this| this.at(path.last.span, |this| this.resolve(path)))?;
            given.push((target, self.start(*initializer)?));
        }
        if let [(Entity::Type(ty), start)] = given[..]
            && ty.kind == object.ty.kind
        {
            self.initialize(object, start, &mut effects)?;
        } else {
            for field in self.records[class].fields {
                let is_anonymous = field.name.is_empty() && !field.is_base;
                let within = field.offset..field.offset + self.layout(field.ty)?.bytes;
                let before = effects.len();
                for &(target, start) in &given {
                    let named = match target {
                        Entity::Field(_, named)
                            if named.name == field.name || (is_anonymous && within.contains(&named.offset)) =>
                        {
                            named
                        }
                        Entity::Type(ty) if field.is_base && ty.kind == field.ty.kind => field,
                        _ => continue,
                    };
                    self.initialize(self.field_place(object, named), start, &mut effects)?;
                }
                if effects.len() == before {
                    self.initialize_field(object, field, Start::Default, &mut effects)?;
                }
            }
        }
        self.frame.steps.extend(effects.into_iter().map(Step::Do));
        Ok(())
    }

    /// Checks a kernel and all that it calls. Gives those functions, and all that there is to say about them.
    pub fn reach(&mut self, kernel: RoutineId) -> (Vec<RoutineId>, Vec<Diagnostic>) {
        let (mut order, mut diagnostics) = (Vec::new(), Vec::<Diagnostic>::new());
        let mut is_finished = FxHashMap::default();
        // A function comes up twice: to be entered, and to be left.
        let mut rest = vec![(kernel, Span::default(), true)];
        while let Some((routine, call, enters)) = rest.pop().filter(|_| diagnostics.len() < limits::ERRORS) {
            match is_finished.get(&routine) {
                _ if !enters => drop(is_finished.insert(routine, true)),
                Some(true) => {}
                Some(false) => diagnostics.push(unsupported::diagnostic("recursion", "Write it as a loop.").at(call)),
                None => {
                    is_finished.insert(routine, false);
                    order.push(routine);
                    rest.push((routine, call, false));
                    self.check_body(routine);
                    let own = self.routines[routine].diagnostics.iter().cloned();
                    diagnostics.extend(own.map(|each| Diagnostic { span: each.span.or(call.known()), ..each }));
                    let steps = self.routines[routine].body.map_or(&[][..], |body| body.steps);
                    steps.iter().filter_map(|step| step.term()).for_each(|term| {
                        term.walk(|term| match term.node {
                            Node::Call(callee, _) if self.routines[callee].operation.is_none() => {
                                rest.push((callee, term.span.known().unwrap_or(call), true));
                            }
                            _ => {}
                        });
                    });
                }
            }
        }
        (order, diagnostics)
    }
}

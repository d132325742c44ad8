//! Calls, and the members of objects.

use warpscope_model::{Diagnostic, Fix, Scalar, Span};

use super::initialize::Start;
use super::overload::Request;
use super::{Checked, Checker, DeclarationId, Entity, advise, fail, refuse};
use crate::arithmetic;
use crate::syntax::ast::{Expr, ExprKind, Path, Segment};
use crate::tree::*;

impl<'a> Checker<'a> {
    pub(super) fn call_expression(&mut self, callee: &Expr<'a>, arguments: &[Expr<'a>]) -> Checked<Ref<'a>> {
        let (entity, object, segment) = match callee.kind {
            ExprKind::Name(path) => return self.call_named(callee, path, arguments),
            ExprKind::Member(object, segment) => {
                let object = self.expression(object)?;
                (self.member(object, segment)?, object, segment)
            }
            _ => return self.expression(callee).and_then(|callee| self.call_object(callee, arguments)),
        };
        match entity {
            Entity::Overloads(candidates) => {
                let arguments = self.expressions(arguments)?;
                self.call_overloads(candidates, segment, Some(object), arguments)
            }
            _ => {
                self.entity_value(entity, segment, Some(object)).and_then(|callee| self.call_object(callee, arguments))
            }
        }
    }

    fn call_named(&mut self, callee: &Expr<'a>, path: &Path<'a>, arguments: &[Expr<'a>]) -> Checked<Ref<'a>> {
        let found = match self.at(path.last.span, |this| this.resolve(path)) {
            Ok(Entity::Overloads(candidates)) => Ok(candidates),
            Ok(Entity::Type(ty)) => {
                return self.expressions(arguments).and_then(|terms| self.construction(ty, Start::Arguments(terms)));
            }
            Ok(_) => return self.expression(callee).and_then(|callee| self.call_object(callee, arguments)),
            Err(error) => Err(error),
        };
        let arguments = self.expressions(arguments).map_err(|error| found.clone().err().unwrap_or(error))?;
        let mut candidates = found.clone().unwrap_or_default().to_vec();
        if path.simple().is_some() {
            self.add_associated(path.last.name, arguments, &mut candidates);
        }
        if candidates.is_empty() {
            found?;
        }
        self.call_overloads(&candidates, &path.last, None, arguments)
    }

    /// Adds the friends of the arguments' classes, and the functions of their namespaces.
    pub(super) fn add_associated(&mut self, name: &'a str, arguments: &[Ref<'a>], candidates: &mut Vec<DeclarationId>) {
        for record in arguments.iter().filter_map(|argument| argument.ty.record()) {
            let mut scope = self.members(record).ok();
            while let Some(current) = scope {
                let found = self.own(current, name);
                let is_class = self.scopes[current].record.is_some();
                for function in self.functions_among(&found) {
                    if (!is_class || self.declarations[function].item.specifiers.is_friend)
                        && !candidates.contains(&function)
                    {
                        candidates.push(function);
                    }
                }
                scope = self.scopes[current].parent.filter(|_| is_class || self.scopes[current].name.is_empty());
            }
        }
    }

    fn call_overloads(
        &mut self,
        candidates: &[DeclarationId],
        segment: &Segment<'a>,
        object: Option<Ref<'a>>,
        arguments: &[Ref<'a>],
    ) -> Checked<Ref<'a>> {
        let given = self.template_arguments(segment.arguments.unwrap_or_default())?;
        self.call_best(Request { name: segment.name, given: &given, object, ..Request::of(candidates, arguments) })
    }

    fn call_object(&mut self, callee: Ref<'a>, arguments: &[Expr<'a>]) -> Checked<Ref<'a>> {
        let arguments = self.expressions(arguments)?;
        match callee.ty.kind {
            Kind::Function(routine) => self.call(routine, None, arguments),
            Kind::Record(_) => {
                let segment = Segment { name: "operator()", arguments: None, span: callee.span };
                let Entity::Overloads(candidates) = self.member(callee, &segment)? else { return super::follow_on() };
                self.call_overloads(candidates, &segment, Some(callee), arguments)
            }
            Kind::Pointer(_) | Kind::Array(..) => advise("this is not a function", "An index goes in square brackets."),
            _ => fail(format!("this has the type `{}`, and is not a function", self.spell(callee.ty))),
        }
    }

    /// `T(a, b)` or `T{a, b}`.
    pub(super) fn construction(&mut self, ty: Type<'a>, start: Start<'a>) -> Checked<Ref<'a>> {
        match start {
            Start::Arguments(&[only]) => self.cast(only, ty),
            Start::Arguments([]) if ty.is_void() => Ok(self.nothing()),
            Start::Arguments([]) if ty.scalar().is_some() => Ok(self.constant(ty, 0)),
            Start::From(list) if ty.scalar().is_some() => self.converted(list, ty),
            _ => self.materialize(ty.plain(), start),
        }
    }

    pub fn member(&mut self, object: Ref<'a>, segment: &Segment<'a>) -> Checked<Entity<'a>> {
        let Some(record) = object.ty.record() else {
            let message = format!("`{}` has no member `{}`", self.spell(object.ty.plain()), segment.name);
            return match self.decayed(object.ty).pointee().and_then(Type::record) {
                Some(_) => advise(message, "It is a pointer: use `->`, or add an index."),
                None => fail(message),
            };
        };
        let scope = self.members(record)?;
        let found = self.find_in(scope, segment.name);
        if found.is_empty() {
            return Err(self.unknown_name(Some(scope), segment, &Path::plain(segment.name, segment.span)));
        }
        self.meaning(&found, segment)
    }

    /// The object of a member that is named by itself: `*this`, even from within a lambda.
    pub(super) fn implicit_object(&mut self, class: RecordId, name: &str) -> Checked<Ref<'a>> {
        if let Some(object) = self.frame.object {
            if let Some(own) = self.upcast(object, class) {
                return Ok(own);
            }
            let fields = object.ty.record().map_or(&[][..], |closure| self.records[closure].fields);
            if let Some(this) = fields.iter().find(|field| field.name == "this") {
                let pointer = self.value(self.field_of(object, this))?;
                let outer = self.dereference(pointer, this.ty.pointee().unwrap_or(Type::VOID));
                if let Some(outer) = self.upcast(outer, class) {
                    return Ok(outer);
                }
            }
        }
        fail(format!("`{name}` is a member of `{}`, and needs an object", self.records[class].name))
    }

    pub(super) fn call(
        &mut self,
        routine: RoutineId,
        object: Option<Ref<'a>>,
        arguments: &[Ref<'a>],
    ) -> Checked<Ref<'a>> {
        let super::Routine { name, function, class, parameters, scope, .. } = self.routines[routine];
        self.permit_call(routine)?;
        if function.is_variadic {
            return match name {
                "printf" => self.print(arguments),
                "__horner" => self.horner(arguments),
                _ => refuse("a function with `...`", "Write an overload for each case."),
            };
        }
        let miscount =
            || fail(format!("`{name}` takes {}, not {}", count(parameters.len(), "argument"), arguments.len()));
        if arguments.len() > parameters.len() {
            return miscount();
        }
        let (mut passed, mut before) = (Vec::new(), Vec::new());
        match (class, object) {
            (Some(class), _) => passed.push(self.this_argument(routine, class, object)?),
            (None, Some(unused)) => before.push(unused),
            (None, None) => {}
        }
        for (index, &ty) in parameters.iter().enumerate() {
            let argument =
                match (arguments.get(index), function.parameter(index).and_then(|parameter| parameter.default)) {
                    (Some(&argument), _) => argument,
                    (None, Some(default)) => self.within(scope, |this| this.expression(default))?,
                    (None, None) => return miscount(),
                };
            let argument = self.at(argument.span, |this| this.converted(argument, ty))?;
            passed.push(if ty.record().is_some() { self.address(argument) } else { argument });
        }
        let result = self.result_type(routine)?;
        let room = result.record().map(|_| self.local(result.plain())).transpose()?;
        passed.extend(room.map(|room| self.address(room)));
        let call = |ty| self.term(Node::Call(routine, self.slice(&passed)), ty);
        let term = match (room, result.kind) {
            (Some(room), _) => self.filled(&[call(Type::VOID)], room),
            (_, Kind::Reference { to, is_rvalue }) => {
                let category = if is_rvalue { Category::Temporary } else { Category::Place };
                self.make(Node::Dereference(call(self.pointer(*to))), *to, category)
            }
            _ => call(result),
        };
        Ok(if before.is_empty() {
            term
        } else {
            self.make(Node::Sequence(self.slice(&before), self.retyped(term, term.ty)), term.ty, term.category)
        })
    }

    fn this_argument(&mut self, routine: RoutineId, class: RecordId, object: Option<Ref<'a>>) -> Checked<Ref<'a>> {
        let super::Routine { name, function, .. } = self.routines[routine];
        let object = match object.and_then(|object| self.upcast(object, class)) {
            Some(object) => object,
            None => self.implicit_object(class, name)?,
        };
        if object.ty.is_const && !function.is_const && !self.records[class].is_closure {
            return fail(format!("`{name}` is not `const`, but its object is"));
        }
        Ok(self.address(object))
    }

    fn permit_call(&self, routine: RoutineId) -> Checked<()> {
        let super::Routine { name, item, .. } = self.routines[routine];
        if item.specifiers.is_kernel {
            return advise(format!("`{name}` is a kernel, and cannot be called"), "Make it a `__device__` function.");
        }
        let class = self.routines[routine].class.map(|class| self.records[class].item);
        if self.frame.is_device
            && class.is_some_and(|class| class.span.known().is_none() && class.name.ends_with("vector"))
        {
            return advise(
                "a vector exists only on the host, and a kernel cannot use it",
                "Pass the kernel a pointer and a length.",
            );
        }
        if !self.frame.is_device || item.runs_on_device() {
            return Ok(());
        }
        let edits = vec![(Span { end: item.start, start: item.start, ..item.span }, "__device__ ".to_owned())];
        Err(Box::new(Diagnostic {
            fix: Some(Box::new(Fix { label: "Add `__device__`".into(), edits })),
            ..Diagnostic::error(format!("`{name}` is a host function, and a kernel cannot call it"))
                .with_help("Put `__device__` before it, or `__host__ __device__` if the host calls it too.")
        }))
    }

    /// A polynomial of the prelude's: the variable, then the coefficients from the highest.
    fn horner(&mut self, arguments: &[Ref<'a>]) -> Checked<Ref<'a>> {
        let [x, highest, rest @ ..] = arguments else { return fail("a polynomial needs coefficients") };
        let (x, found) = (self.value(x)?, self.own(super::GLOBAL, "fma"));
        let fma = self.choose(Request::of(&self.functions_among(&found), &[x; 3]))?;
        let (kept, sum, mut effects) = (self.local(x.ty)?, self.local(x.ty)?, Vec::new());
        self.initialize(kept, Start::From(x), &mut effects)?;
        self.initialize(sum, Start::From(highest), &mut effects)?;
        for coefficient in rest {
            let next = self.call(fma, None, &[sum, kept, coefficient])?;
            effects.push(self.assign(sum, next));
        }
        self.value(sum).map(|sum| self.sequence(&effects, sum))
    }

    /// The arguments of `printf` are packed in memory, each at a multiple of its size.
    fn print(&mut self, arguments: &[Ref<'a>]) -> Checked<Ref<'a>> {
        let Some((&format, arguments)) = arguments.split_first() else { return fail("`printf` needs a format") };
        let format = self.converted(format, self.pointer(Type { is_const: true, ..Type::of(Scalar::I8) }))?;
        let packed = self.local(self.array(Type::SIZE, arguments.len().max(1) as u32))?;
        let (mut effects, mut end) = (Vec::new(), 0_u64);
        for &argument in arguments {
            let value = self.value(argument)?;
            let scalar = match value.ty.scalar() {
                Some(scalar) if scalar.is_float() => Scalar::F64,
                Some(scalar) => arithmetic::promoted(scalar),
                None => {
                    return self
                        .at(value.span, |this| fail(format!("`printf` cannot print a `{}`", this.spell(value.ty))));
                }
            };
            let offset = end.next_multiple_of(scalar.bytes().into());
            end = offset + u64::from(scalar.bytes());
            effects
                .push(self.assign(self.part(packed, offset, Type::of(scalar)), self.changed(value, Type::of(scalar))));
        }
        if let Node::Local(local) = packed.node {
            self.locals[local].layout.bytes = end.max(1).next_multiple_of(8);
        }
        effects.push(self.term(Node::Print(format, packed), Type::VOID));
        Ok(self.sequence(&effects, self.constant(Type::INT, arguments.len() as u64)))
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

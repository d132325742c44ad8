//! Expressions, but for operators and calls.

use warpscope_isa::Special;
use warpscope_model::Scalar;

use super::initialize::Start;
use super::{Checked, Checker, Entity, advise, fail, refuse};
use crate::ir::Op;
use crate::syntax::ast::{Argument, Expr, ExprKind, Path, Segment, TypeExpr};
use crate::tree::*;
use crate::unsupported;

impl<'a> Checker<'a> {
    pub fn expression(&mut self, expression: &Expr<'a>) -> Checked<Ref<'a>> {
        self.at(expression.span, |this| match expression.kind {
            ExprKind::Literal(scalar, bits) => Ok(this.constant(Type::of(scalar), bits)),
            ExprKind::String(text) => Ok(this.string(text)),
            ExprKind::Null => Ok(this.constant(Type::new(Kind::Null), 0)),
            ExprKind::Name(path) => this.named(path),
            ExprKind::Unary(operator, operand) => this.unary(operator, operand),
            ExprKind::Postfix(operator, operand) => this.postfix(operator, operand),
            ExprKind::Binary(operator, left, right) => this.infix(operator, left, right),
            ExprKind::Conditional(test, yes, no) => this.conditional(test, yes, no),
            ExprKind::Call(callee, arguments) => this.call_expression(callee, arguments),
            ExprKind::Member(object, segment) => this.member_expression(object, segment),
            ExprKind::Cast { to, operand, reinterprets } => this.cast_expression(to, operand, reinterprets),
            ExprKind::SizeOf(argument) => this.measure(argument, |layout| layout.bytes),
            ExprKind::AlignOf(argument) => this.measure(argument, |layout| layout.align.into()),
            ExprKind::Lambda(lambda) => this.lambda(lambda),
            _ => this.rare_expression(expression),
        })
    }

    #[inline(never)]
    fn rare_expression(&mut self, expression: &Expr<'a>) -> Checked<Ref<'a>> {
        match expression.kind {
            ExprKind::Construct(spelled, initializer) => {
                let (ty, start) = (self.resolve_type(spelled)?, self.start(initializer)?);
                self.construction(ty, start)
            }
            ExprKind::List(items) => self.expressions(items).map(|items| self.term(Node::List(items), Type::VOID)),
            ExprKind::Designated(name, value) => {
                self.expression(value).map(|value| self.term(Node::Designated(name, value), Type::VOID))
            }
            ExprKind::Fold(symbol, sides) => self.fold(symbol, sides),
            ExprKind::PackSize(path) => self.pack_size(path),
            ExprKind::Expand(_) => fail("a pack can only be expanded in a list"),
            ExprKind::Nth(whole, position) => self.expression(whole).and_then(|whole| self.nth(whole, position)),
            ExprKind::Launch(_) => {
                refuse("a launch from a kernel (dynamic parallelism)", "Choose the inner kernel by itself.")
            }
            _ => refuse("`new` in device code", unsupported::ALLOCATE),
        }
    }

    pub(super) fn expressions(&mut self, expressions: &[Expr<'a>]) -> Checked<&'a [Ref<'a>]> {
        let mut terms = Vec::new();
        for expression in expressions {
            match expression.kind {
                ExprKind::Expand(pattern) => terms.extend(self.expand(|this| this.expression(pattern))?),
                _ => terms.push(self.expression(expression)?),
            }
        }
        Ok(self.slice(&terms))
    }

    fn nth(&mut self, whole: Ref<'a>, position: usize) -> Checked<Ref<'a>> {
        match whole.ty.kind {
            Kind::Array(_, length) if position < length as usize => {
                self.apply("[]", whole, self.constant(Type::INT, position as u64))
            }
            Kind::Record(record) if position < self.initialized_fields(record)?.len() => {
                Ok(self.field_of(whole, &self.records[record].fields[position]))
            }
            _ => fail(format!("`{}` has no part for this name", self.spell(whole.ty))),
        }
    }

    #[inline(never)]
    fn named(&mut self, path: &Path<'a>) -> Checked<Ref<'a>> {
        let entity = self.resolve(path)?;
        self.entity_value(entity, &path.last, None)
    }

    pub(super) fn entity_value(
        &mut self,
        entity: Entity<'a>,
        segment: &Segment<'a>,
        object: Option<Ref<'a>>,
    ) -> Checked<Ref<'a>> {
        let name = segment.name;
        match entity {
            Entity::Value(&Term { node: Node::Static(id), .. })
                if self.frame.is_device && self.statics[id].is_hosts() =>
            {
                advise(
                    format!("`{name}` is a variable of the host, which a kernel cannot see"),
                    "Pass it as an argument, or declare it `constexpr`, `__constant__` or `__device__`.",
                )
            }
            Entity::Local(_, owner) if owner != self.frame.routine => advise(
                format!("`{name}` belongs to the function around this one"),
                "Capture it, or pass it as an argument.",
            ),
            Entity::Value(term) | Entity::Local(term, _) => {
                Ok(self.followed(self.make(term.node, term.ty, term.category)))
            }
            Entity::Field(class, field) => {
                let object = match object.and_then(|object| self.upcast(object, class)) {
                    Some(object) => object,
                    None => self.implicit_object(class, name)?,
                };
                Ok(self.field_of(object, field))
            }
            Entity::Overloads(&[.., last]) if self.class_of(last).is_some() => Err(Box::new(
                self.lacking_call(format!("`{name}` is a member function, and must be called"), segment.span),
            )),
            Entity::Overloads(&[.., last]) => {
                let given = self.template_arguments(segment.arguments.unwrap_or_default())?;
                let Entity::Routine(routine) = self.instantiate_with(last, &given)? else { return super::follow_on() };
                Ok(self.constant(Type::new(Kind::Function(routine)), 0))
            }
            Entity::Namespace(_) => fail(format!("`{name}` is a namespace, and not a value")),
            Entity::Declared(_) => fail(format!("`{name}` needs its template arguments")),
            _ => fail(format!("`{name}` is a type, and not a value")),
        }
    }

    #[inline(never)]
    fn member_expression(&mut self, object: &Expr<'a>, segment: &Segment<'a>) -> Checked<Ref<'a>> {
        let object = self.expression(object)?;
        // `threadIdx.x` reads that one register.
        if let (Node::Sequence(fills @ [_, _, _], _), Some(axis)) =
            (object.node, ["x", "y", "z"].iter().position(|&axis| axis == segment.name))
            && let Node::Assign(_, &Term { node: node @ Node::Geometry(_), ty, .. }) = fills[axis].node
            && object.ty.is_const
        {
            return Ok(self.term(node, ty));
        }
        let entity = self.member(object, segment)?;
        self.entity_value(entity, segment, Some(object))
    }

    /// `threadIdx` or one of its fellows.
    pub(super) fn geometry(&mut self, name: &str, spelled: &TypeExpr<'a>) -> Checked<Ref<'a>> {
        let components = match name {
            "warpSize" => return Ok(self.term(Node::Geometry(Op::WarpSize), Type::of(Scalar::I32))),
            "threadIdx" => [Special::ThreadX, Special::ThreadY, Special::ThreadZ].map(Op::Special),
            "blockIdx" => [Special::BlockX, Special::BlockY, Special::BlockZ].map(Op::Special),
            "blockDim" => [0, 1, 2].map(Op::BlockSize),
            _ => [0, 1, 2].map(Op::GridSize),
        };
        let (ty, unsigned) = (self.resolve_type(spelled)?, Type::of(Scalar::U32));
        let place = self.local(ty)?;
        let fill = |axis: usize| {
            self.assign(
                self.part(place, 4 * axis as u64, unsigned),
                self.term(Node::Geometry(components[axis]), unsigned),
            )
        };
        Ok(self.filled(&[0, 1, 2].map(fill), place))
    }

    #[inline(never)]
    fn cast_expression(&mut self, to: &TypeExpr<'a>, operand: &Expr<'a>, reinterprets: bool) -> Checked<Ref<'a>> {
        let (to, operand) = (self.resolve_type(to)?, self.expression(operand)?);
        match to.referent() {
            Some(referent) if reinterprets => self.reinterpreted(operand, referent),
            None if reinterprets
                && to.number().is_some()
                && operand.ty.number().is_some_and(|from| Some(from) != to.number()) =>
            {
                advise(
                    "`reinterpret_cast` does not go between numbers",
                    "Use `static_cast` for the value, or `__float_as_int` and the like for the bits.",
                )
            }
            None if to.is_array() => self.materialize(to, Start::From(operand)),
            _ => self.cast(operand, to),
        }
    }

    #[inline(never)]
    fn measure(&mut self, argument: Argument<'a>, figure: fn(Layout) -> u64) -> Checked<Ref<'a>> {
        // Nothing in it runs, so it may name what belongs to the host.
        let is_device = std::mem::take(&mut self.frame.is_device);
        let ty = self.measured_type(argument);
        self.frame.is_device = is_device;
        let layout = self.layout(ty?)?;
        if layout.bytes == 0 {
            return fail("the length of this array is not known when compiling");
        }
        Ok(self.constant(Type::SIZE, figure(layout)))
    }

    #[inline(never)]
    fn conditional(&mut self, test: &Expr<'a>, yes: &Expr<'a>, no: &Expr<'a>) -> Checked<Ref<'a>> {
        let test = self.expression(test).and_then(|test| self.condition(test))?;
        let (yes, no) = (self.expression(yes)?, self.expression(no)?);
        let (yes, no) = self.common_arms(yes, no)?;
        Ok(self.choice(test, yes, no))
    }

    fn common_arms(&mut self, yes: Ref<'a>, no: Ref<'a>) -> Checked<(Ref<'a>, Ref<'a>)> {
        if yes.ty.is_void() && no.ty.is_void() {
            return Ok((self.discarded(yes)?, self.discarded(no)?));
        }
        if yes.ty.kind == no.ty.kind && yes.is_place() && no.is_place() {
            let category = if yes.category == no.category { yes.category } else { Category::Temporary };
            let ty = self.qualified(yes.ty, no.ty);
            return Ok((self.make(yes.node, ty, category), self.make(no.node, ty, category)));
        }
        let (yes, no) = (self.value(yes)?, self.value(no)?);
        let ty = match (yes.ty.number(), no.ty.number()) {
            _ if yes.ty == no.ty => yes.ty,
            (Some(a), Some(b)) => Type::of(crate::arithmetic::common(a, b)),
            _ if self.rank(no, yes.ty).is_some() && yes.ty != Type::BOOL => yes.ty,
            _ => no.ty,
        };
        Ok((self.converted(yes, ty)?, self.converted(no, ty)?))
    }
}

//! Template arguments, their deduction, and the instances of declarations. What is no template has one instance.

use warpscope_model::Scalar;

use super::scope::Declaration;
use super::{Checked, Checker, DeclarationId, Entity, ScopeId, fail, follow_on};
use crate::syntax::ast::{Argument, Expr, ExprKind, ItemKind, Path, Segment, TemplateParameter, TypeExpr};
use crate::tree::*;
use crate::{arithmetic, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument<'a> {
    Type(Type<'a>),
    Value(Type<'a>, u64),
    Template(DeclarationId),
}

type Arguments<'a> = &'a [TemplateArgument<'a>];

/// What is known so far of each parameter of a template. `auto` is a parameter with no name.
pub struct Deduction<'a> {
    parameters: &'a [TemplateParameter<'a>],
    pub found: Vec<Option<TemplateArgument<'a>>>,
    /// So many were given, and are not deduced.
    given: usize,
    /// The element of a pack that is being deduced.
    pub element: usize,
}

impl<'a> Deduction<'a> {
    pub fn new(parameters: &'a [TemplateParameter<'a>], given: &[TemplateArgument<'a>]) -> Self {
        let single = parameters.iter().filter(|parameter| !parameter.is_pack).count();
        let found = (0..single.max(given.len())).map(|index| given.get(index).copied()).collect();
        Self { parameters, found, given: given.len(), element: 0 }
    }

    pub fn agrees_with(&self, arguments: &[TemplateArgument<'a>]) -> bool {
        self.found.iter().zip(arguments).all(|(found, &argument)| found.is_none_or(|found| found.matches(argument)))
    }

    fn position(&self, path: &Path) -> Option<usize> {
        let position = self.parameters.iter().position(|parameter| Some(parameter.name) == path.simple())?;
        Some(if self.parameters[position].is_pack { position + self.element } else { position })
    }

    /// False if it contradicts what was deduced before.
    fn learn(&mut self, position: usize, argument: TemplateArgument<'a>) -> bool {
        self.found.resize(self.found.len().max(position + 1), None);
        position < self.given || self.found[position].get_or_insert(argument).matches(argument)
    }
}

impl TemplateArgument<'_> {
    fn matches(self, other: Self) -> bool {
        if let (Self::Value(_, a), Self::Value(_, b)) = (self, other) { a == b } else { self == other }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn template_argument(&mut self, argument: Argument<'a>) -> Checked<TemplateArgument<'a>> {
        let expression = match argument {
            Argument::Type(spelled) => return self.resolve_type(spelled).map(TemplateArgument::Type),
            Argument::Value(expression) => expression,
        };
        self.at(expression.span, |this| {
            if let ExprKind::Name(path) = expression.kind {
                match this.resolve(path)? {
                    Entity::Type(ty) => return Ok(TemplateArgument::Type(ty)),
                    Entity::Declared(template) => return Ok(TemplateArgument::Template(template)),
                    _ => {}
                }
            }
            let term = this.expression(expression)?;
            let term = this.value(term)?;
            Ok(TemplateArgument::Value(term.ty, this.bits_of(term)?))
        })
    }

    pub fn template_arguments(&mut self, arguments: &[Argument<'a>]) -> Checked<Vec<TemplateArgument<'a>>> {
        let mut resolved = Vec::new();
        for &argument in arguments {
            match pattern_of(argument) {
                Some(pattern) => resolved.extend(self.expand(|this| this.template_argument(pattern))?),
                None => resolved.push(self.template_argument(argument)?),
            }
        }
        Ok(resolved)
    }

    fn entity_for(&self, argument: TemplateArgument<'a>) -> Entity<'a> {
        match argument {
            TemplateArgument::Type(ty) => Entity::Type(ty),
            TemplateArgument::Value(ty, bits) => Entity::Value(self.constant(ty, bits)),
            TemplateArgument::Template(template) => Entity::Declared(template),
        }
    }

    /// A scope within `parent` where the parameters stand for the arguments.
    pub(super) fn template_scope(
        &mut self,
        parent: ScopeId,
        parameters: &[TemplateParameter<'a>],
        arguments: &[TemplateArgument<'a>],
    ) -> ScopeId {
        if parameters.is_empty() {
            return parent;
        }
        let scope = self.within(parent, Self::new_scope);
        let entities: Vec<_> = arguments.iter().map(|&argument| self.entity_for(argument)).collect();
        for (index, parameter) in parameters.iter().enumerate() {
            let rest = entities.get(index..).unwrap_or_default();
            let entity = if parameter.is_pack { Some(Entity::Pack(self.slice(rest))) } else { rest.first().copied() };
            self.within(scope, |this| this.bind(parameter.name, entity.unwrap_or(Entity::Broken)));
        }
        scope
    }

    /// Fills in the defaults, and gives each value its parameter's type.
    pub(super) fn complete(&mut self, declaration: DeclarationId, deduction: &Deduction<'a>) -> Checked<Arguments<'a>> {
        let Declaration { item, scope } = self.declarations[declaration];
        let (wanted, given) = (deduction.parameters.len(), deduction.given);
        let pack = deduction.parameters.iter().find(|parameter| parameter.is_pack);
        if pack.is_some() && deduction.parameters[..wanted - 1].iter().any(|parameter| parameter.is_pack) {
            return super::refuse("a pack that is not a template's last parameter", "Put it last.");
        } else if given > wanted && pack.is_none() {
            return fail(format!("`{}` takes {wanted} template arguments, not {given}", item.name));
        }
        let scope = self.within(scope, Self::new_scope);
        self.within(scope, |this| {
            let mut arguments = Vec::new();
            for (parameter, found) in deduction.parameters.iter().chain(pack.into_iter().cycle()).zip(&deduction.found)
            {
                this.spend(1)?;
                let name = parameter.name;
                let argument = match (*found, parameter.default) {
                    (Some(argument), _) => argument,
                    (None, Some(default)) => this.template_argument(default)?,
                    (None, None) => {
                        return fail(format!("nothing tells the template parameter `{name}` of `{}`", item.name));
                    }
                };
                let argument = match (argument, parameter.value_type) {
                    (TemplateArgument::Value(Type { kind: Kind::Function(_), .. }, _), Some(_)) => argument,
                    (TemplateArgument::Value(ty, bits), Some(spelled)) => {
                        let wanted = this.type_with(spelled, Some(ty))?;
                        let value = this.cast(this.constant(ty, bits), wanted)?;
                        TemplateArgument::Value(wanted.plain(), this.bits_of(value)?)
                    }
                    (TemplateArgument::Value(..), None) => return fail(format!("`{name}` must be a type")),
                    (_, Some(_)) => return fail(format!("`{name}` must be a value, not a type")),
                    (_, None) => argument,
                };
                this.bind(name, this.entity_for(argument));
                arguments.push(argument);
            }
            Ok(this.slice(&arguments))
        })
    }

    pub(super) fn instantiate(&mut self, template: DeclarationId, arguments: &[Argument<'a>]) -> Checked<Entity<'a>> {
        let given = self.template_arguments(arguments)?;
        self.instantiate_with(template, &given)
    }

    pub fn instantiate_with(&mut self, template: DeclarationId, given: &[TemplateArgument<'a>]) -> Checked<Entity<'a>> {
        let parameters = self.declarations[template].item.template.unwrap_or_default();
        let arguments = self.complete(template, &Deduction::new(parameters, given))?;
        self.instance(template, arguments)
    }

    pub fn instance(&mut self, declaration: DeclarationId, arguments: Arguments<'a>) -> Checked<Entity<'a>> {
        let item = self.declarations[declaration].item;
        match self.instances.get(&(declaration, arguments)) {
            Some(Some(known)) => return known.clone(),
            Some(None) => return fail(format!("`{}` is defined in terms of itself", item.name)),
            None => {}
        }
        self.template_instances += usize::from(!arguments.is_empty());
        if self.template_instances > limits::INSTANCES && !arguments.is_empty() {
            return fail(format!("templates have over {} instances", limits::INSTANCES));
        }
        self.instances.insert((declaration, arguments), None);
        let result = self.at(item.span, |this| this.new_instance(declaration, arguments));
        self.instances.insert((declaration, arguments), Some(result.clone()));
        result
    }

    fn new_instance(&mut self, declaration: DeclarationId, arguments: Arguments<'a>) -> Checked<Entity<'a>> {
        let (chosen, own_arguments) = self.specialized(declaration, arguments);
        let Declaration { item, scope } = self.declarations[chosen];
        let scope = self.template_scope(scope, item.template.unwrap_or_default(), own_arguments);
        self.within(scope, |this| match item.kind {
            ItemKind::Alias(spelled) => this.resolve_type(spelled).map(Entity::Type),
            ItemKind::Using(path) => this.resolve(path),
            ItemKind::Record(_) => Ok(Entity::Type(this.new_record(declaration, item, arguments))),
            ItemKind::Enum(enumeration) => this.enumeration(item.name, enumeration).map(Entity::Type),
            ItemKind::Function(function) => this.new_routine(declaration, function, arguments).map(Entity::Routine),
            ItemKind::Variable(..) => this.outside_functions(|this| this.static_variable(item)),
            ItemKind::Broken(error) => Err(this.syntax_error(error)),
            _ => follow_on(),
        })
    }

    /// The specialization of a class or variable that fits best, or else the template itself, with its own arguments.
    fn specialized(&mut self, primary: DeclarationId, arguments: Arguments<'a>) -> (DeclarationId, Arguments<'a>) {
        let Declaration { item, scope } = self.declarations[primary];
        let (mut best, mut most) = ((primary, arguments), i32::MIN);
        if item.template.is_none() || item.function().is_some() {
            return best;
        }
        let namesakes = self.own(scope, item.name);
        for candidate in self.declarations_among(&namesakes, |item| item.specialization.is_some()) {
            let item = self.declarations[candidate].item;
            let patterns = item.specialization.unwrap_or_default();
            let detail = patterns.iter().map(|&pattern| if let Argument::Type(of) = pattern { detail(of) } else { 0 });
            let score = detail.sum::<i32>() - 100 * item.template.unwrap_or_default().len() as i32;
            if score >= most
                && let Some(own) = self.quietly(|this| this.fit(primary, candidate, arguments))
            {
                (best, most) = ((candidate, own), score);
            }
        }
        best
    }

    fn fit(
        &mut self,
        primary: DeclarationId,
        candidate: DeclarationId,
        arguments: Arguments<'a>,
    ) -> Option<Arguments<'a>> {
        let Declaration { item, scope } = self.declarations[candidate];
        let (parameters, patterns) = (item.template.unwrap_or_default(), item.specialization?);
        let mut deduction = Deduction::new(parameters, &[]);
        self.within(scope, |this| this.match_arguments(patterns, arguments, &mut deduction)).then_some(())?;
        let own = self.complete(candidate, &deduction).ok()?;
        let scope = self.template_scope(scope, parameters, own);
        let spelled = self.within(scope, |this| this.template_arguments(patterns)).ok()?;
        let all = Deduction::new(self.declarations[primary].item.template?, &spelled);
        (self.complete(primary, &all).ok()? == arguments).then_some(own)
    }

    /// Learns from passing an argument to a parameter. False if that contradicts the rest.
    pub(super) fn deduce(&mut self, pattern: &TypeExpr<'a>, argument: Ref<'a>, deduction: &mut Deduction<'a>) -> bool {
        match *pattern {
            _ if matches!(argument.node, Node::List(_)) => true,
            TypeExpr::Reference { to: to @ (TypeExpr::Named(_) | TypeExpr::Auto), is_rvalue: true }
                if argument.category == Category::Place =>
            {
                self.match_type(to, self.reference(argument.ty, false), deduction)
            }
            TypeExpr::Pack(each) => self.deduce(each, argument, deduction),
            TypeExpr::Reference { to, .. } => self.match_type(to, argument.ty, deduction),
            TypeExpr::Array(to, _) => {
                self.match_type(&TypeExpr::Pointer { to, is_restrict: false }, self.decayed(argument.ty), deduction)
            }
            _ => self.match_type(pattern, self.decayed(argument.ty), deduction),
        }
    }

    /// The type that a declaration with `auto` gets from its value.
    pub(super) fn deduced_type(&mut self, spelled: &TypeExpr<'a>, value: Ref<'a>) -> Checked<Type<'a>> {
        // `for (int x : {1, 2, 3})` goes over an array.
        if let (TypeExpr::Reference { .. }, Node::List(items @ [first, ..])) = (spelled, value.node) {
            return Ok(self.reference(self.array(self.decayed(first.ty), items.len() as u32), true));
        }
        let mut deduction = Deduction::new(const { &[TemplateParameter::of_type("")] }, &[]);
        self.deduce(spelled, value, &mut deduction);
        match deduction.found[0] {
            Some(TemplateArgument::Type(ty)) => self.type_with(spelled, Some(ty)),
            _ => fail("this value does not tell what `auto` stands for"),
        }
    }

    /// A pattern of another shape teaches nothing; whether the types agree is checked once all is known.
    pub(super) fn match_type(&mut self, pattern: &TypeExpr<'a>, ty: Type<'a>, deduction: &mut Deduction<'a>) -> bool {
        match (*pattern, ty.kind) {
            (TypeExpr::Auto, _) => deduction.found.len() != 1 || deduction.learn(0, TemplateArgument::Type(ty)),
            (TypeExpr::Qualified { of, is_const, is_volatile }, _) => {
                let inner = ty.innermost();
                let left = Type {
                    is_const: inner.is_const && !is_const,
                    is_volatile: inner.is_volatile && !is_volatile,
                    ..Type::VOID
                };
                self.match_type(of, self.qualified(self.unqualified(ty), left), deduction)
            }
            (TypeExpr::Pointer { to, .. }, Kind::Pointer(inner))
            | (TypeExpr::Reference { to, .. }, Kind::Reference { to: inner, .. })
            | (TypeExpr::Array(to, None), Kind::Array(inner, _)) => self.match_type(to, *inner, deduction),
            (TypeExpr::Array(to, Some(length)), Kind::Array(inner, count)) => {
                let count = TemplateArgument::Value(Type::SIZE, count.into());
                self.match_type(to, *inner, deduction)
                    && self.match_arguments(&[Argument::Value(length)], &[count], deduction)
            }
            (TypeExpr::Named(path), _) => self.match_name(path, TemplateArgument::Type(ty), deduction),
            _ => true,
        }
    }

    fn match_name(&mut self, path: &Path<'a>, argument: TemplateArgument<'a>, deduction: &mut Deduction<'a>) -> bool {
        let position = deduction.position(path);
        let Some(patterns) = path.last.arguments else {
            return position.is_none_or(|position| deduction.learn(position, argument));
        };
        let TemplateArgument::Type(Type { kind: Kind::Record(record), .. }) = argument else { return true };
        // An alias such as `thread_block_tile` passes its arguments on.
        let named = match self
            .quietly(|this| this.resolve(&Path { last: Segment { arguments: None, ..path.last }, ..*path }))
        {
            Ok(Entity::Declared(template)) => self.declarations[template].item.kind,
            _ => ItemKind::Namespace(&[]),
        };
        let name =
            if let ItemKind::Alias(TypeExpr::Named(aliased)) = named { aliased.last.name } else { path.last.name };
        let is_meant = |this: &Self, record: RecordId| {
            position.is_some() || this.declarations[this.records[record].declaration].item.name == name
        };
        let Some((record, _)) = self.lineage(record).into_iter().find(|&(base, _)| is_meant(self, base)) else {
            return true;
        };
        let (template, arguments) = (self.records[record].declaration, self.records[record].arguments);
        position.is_none_or(|position| deduction.learn(position, TemplateArgument::Template(template)))
            && self.match_arguments(patterns, arguments, deduction)
    }

    fn match_arguments(
        &mut self,
        patterns: &[Argument<'a>],
        arguments: &[TemplateArgument<'a>],
        deduction: &mut Deduction<'a>,
    ) -> bool {
        let (single, pack) = match patterns.split_last() {
            Some((&last, single)) if pattern_of(last).is_some() => (single, pattern_of(last)),
            _ => (patterns, None),
        };
        let outer = deduction.element;
        let elements = pack.into_iter().flat_map(|pattern| (0..).map(move |element| (pattern, element)));
        let patterns = single.iter().map(|&pattern| (pattern, outer)).chain(elements);
        let agrees = patterns.zip(arguments).all(|((pattern, element), &argument)| {
            deduction.element = element;
            self.match_argument(pattern, argument, deduction)
        });
        deduction.element = outer;
        agrees
    }

    fn match_argument(
        &mut self,
        pattern: Argument<'a>,
        argument: TemplateArgument<'a>,
        deduction: &mut Deduction<'a>,
    ) -> bool {
        match (pattern, argument) {
            (Argument::Type(spelled), TemplateArgument::Type(ty)) => self.match_type(spelled, ty, deduction),
            (Argument::Value(Expr { kind: ExprKind::Name(path), .. }), _) => self.match_name(path, argument, deduction),
            _ => true,
        }
    }

    /// A name with its template arguments, as in `reduce<float, 256>`.
    pub fn instance_name(&self, name: &str, arguments: &[TemplateArgument<'a>]) -> String {
        let spell = |argument: &TemplateArgument<'a>| match *argument {
            TemplateArgument::Type(ty) | TemplateArgument::Value(ty @ Type { kind: Kind::Function(_), .. }, _) => {
                self.spell(ty)
            }
            TemplateArgument::Value(Type::BOOL, bits) => (bits != 0).to_string(),
            TemplateArgument::Value(ty, bits) => arithmetic::text(ty.scalar().unwrap_or(Scalar::U64), bits),
            TemplateArgument::Template(template) => self.qualified_name(template),
        };
        match arguments.iter().map(spell).collect::<Vec<_>>().join(", ") {
            list if list.is_empty() => name.to_owned(),
            // Names of nested templates can double in length with each level.
            list if list.len() > 300 => format!("{name}<…>"),
            list => format!("{name}<{list}>"),
        }
    }
}

/// What stands before the `...`, if an argument has one.
fn pattern_of(argument: Argument<'_>) -> Option<Argument<'_>> {
    match argument {
        Argument::Type(&TypeExpr::Pack(pattern)) => Some(Argument::Type(pattern)),
        Argument::Value(&Expr { kind: ExprKind::Expand(pattern), .. }) => Some(Argument::Value(pattern)),
        _ => None,
    }
}

/// How much a pattern demands of a type. Of two templates that fit, the more demanding wins.
pub fn detail(pattern: &TypeExpr) -> i32 {
    match *pattern {
        TypeExpr::Reference { to, .. } => detail(to),
        TypeExpr::Pack(_) => -2,
        TypeExpr::Qualified { of, .. } => 1 + detail(of),
        TypeExpr::Pointer { to, .. } | TypeExpr::Array(to, _) => 2 + detail(to),
        TypeExpr::Named(path) => 2 * i32::from(path.last.arguments.is_some()),
        _ => 2,
    }
}

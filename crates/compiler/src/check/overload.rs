//! Chooses among functions of one name.

use super::convert::Rank;
use super::scope::Declaration;
use super::template::{Deduction, detail};
use super::{Checked, Checker, DeclarationId, TemplateArgument, advise, fail};
use crate::syntax::ast::TypeExpr;
use crate::tree::*;

#[derive(Clone, Copy)]
pub struct Request<'r, 'a> {
    pub name: &'r str,
    pub candidates: &'r [DeclarationId],
    pub given: &'r [TemplateArgument<'a>],
    pub object: Option<Ref<'a>>,
    pub arguments: &'r [Ref<'a>],
    /// A member takes the first argument as its object.
    pub is_operator: bool,
    /// No argument may need a conversion of the user's.
    pub is_standard: bool,
}

impl<'r, 'a> Request<'r, 'a> {
    pub fn of(candidates: &'r [DeclarationId], arguments: &'r [Ref<'a>]) -> Self {
        Self { name: "", candidates, given: &[], object: None, arguments, is_operator: false, is_standard: false }
    }

    fn split(&self, is_member: bool) -> (Option<Ref<'a>>, &'r [Ref<'a>]) {
        match self.arguments.split_first() {
            Some((&first, rest)) if self.is_operator && is_member => (Some(first), rest),
            _ => (self.object, self.arguments),
        }
    }
}

struct Viable {
    routine: RoutineId,
    ranks: Vec<Rank>,
    /// Decides between equal ranks: the greater wins.
    preference: (bool, bool, i32),
}

impl Viable {
    fn beats(&self, other: &Self) -> bool {
        let pairs = || self.ranks.iter().zip(&other.ranks);
        pairs().all(|(own, others)| own <= others)
            && (pairs().any(|(own, others)| own < others) || self.preference > other.preference)
    }
}

impl<'a> Checker<'a> {
    pub(super) fn call_best(&mut self, request: Request<'_, 'a>) -> Checked<Ref<'a>> {
        let routine = self.choose(request)?;
        self.call_chosen(routine, request)
    }

    pub(super) fn call_chosen(&mut self, routine: RoutineId, request: Request<'_, 'a>) -> Checked<Ref<'a>> {
        let (object, arguments) = request.split(self.routines[routine].class.is_some());
        self.call(routine, object, arguments)
    }

    /// The best function. With only one to choose from, that one, so that calling it names what is wrong.
    pub(super) fn choose(&mut self, request: Request<'_, 'a>) -> Checked<RoutineId> {
        if let Some(best) = self.best(request)? {
            return Ok(best);
        }
        let count = request.arguments.len();
        let fits = |&&candidate: &&DeclarationId| {
            self.declarations[candidate].item.function().is_some_and(|function| function.parameters.len() == count)
        };
        let fitting: Vec<_> = request.candidates.iter().filter(fits).copied().collect();
        if let ([only], _) | (_, [only]) = (request.candidates, &fitting[..]) {
            return self.specialize(*only, request);
        }
        let message =
            format!("no `{}` takes `({})`", request.name, self.spell_all(request.arguments.iter().map(|term| term.ty)));
        let takes_pointer = |candidate: &DeclarationId| {
            let first = self.declarations[*candidate].item.function().and_then(|function| function.parameter(0));
            first.is_some_and(|first| matches!(first.of, TypeExpr::Pointer { .. }))
        };
        if request.arguments.first().is_some_and(|first| first.ty.number().is_some())
            && request.candidates.iter().all(takes_pointer)
        {
            return advise(message, "The first argument must be a pointer: put `&` before it.");
        }
        let mut forms = Vec::new();
        for &candidate in request.candidates.iter().take(12) {
            if let Ok(routine) = self.quietly(|this| this.specialize(candidate, request)) {
                forms.push(format!("`({})`", self.spell_all(self.routines[routine].parameters.iter().copied())));
            }
        }
        forms.dedup();
        if forms.is_empty() { fail(message) } else { advise(message, format!("It takes {}.", forms.join(" or "))) }
    }

    pub fn spell_all(&self, types: impl Iterator<Item = Type<'a>>) -> String {
        types.map(|ty| self.spell(ty)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn best(&mut self, request: Request<'_, 'a>) -> Checked<Option<RoutineId>> {
        self.spend(request.candidates.len() as u64)?;
        let viable =
            |this: &mut Self| request.candidates.iter().filter_map(|&each| this.viable(each, request)).collect();
        let viable: Vec<Viable> = self.quietly(viable);
        let Some(best) = viable.iter().reduce(|best, next| if next.beats(best) { next } else { best }) else {
            return Ok(None);
        };
        let signature = |viable: &Viable| self.routines[viable.routine].parameters;
        // Where the prelude offers a choice its first form is taken, as a `double` is for an integer.
        let is_users = |viable: &Viable| self.routines[viable.routine].item.span.known().is_some();
        match viable.iter().find(|other| is_users(other) && !best.beats(other) && signature(other) != signature(best)) {
            Some(rival) if is_users(best) => {
                let [first, second] = [best, rival].map(|each| self.spell_all(signature(each).iter().copied()));
                advise(format!("this call fits `({first})` and `({second})` equally well"), "Cast the arguments.")
            }
            _ => Ok(Some(best.routine)),
        }
    }

    fn viable(&mut self, candidate: DeclarationId, request: Request<'_, 'a>) -> Option<Viable> {
        let item = self.declarations[candidate].item;
        let (function, is_member) = (item.function()?, self.class_of(candidate).is_some());
        let (object, arguments) = request.split(is_member);
        let needed = function.parameters.iter().filter(|parameter| parameter.default.is_none()).count();
        let is_open = function.is_variadic || function.pack().is_some();
        if arguments.len() + usize::from(function.pack().is_some()) < needed
            || (arguments.len() > function.parameters.len() && !is_open)
        {
            return None;
        }
        let routine = self.specialize(candidate, request).ok()?;
        let mut ranks = Vec::new();
        match object.or(self.frame.object) {
            Some(object) if is_member && object.ty.is_const != function.is_const => {
                ranks.push(if function.is_const { Rank::AddsQualifier } else { Rank::Ellipsis });
            }
            _ if is_member || !request.is_operator => ranks.push(Rank::Exact),
            _ => {}
        }
        let parameters = self.routines[routine].parameters;
        for (index, &argument) in arguments.iter().enumerate() {
            ranks.push(match parameters.get(index) {
                Some(&to) if request.is_standard => self.standard_rank(argument, to)?,
                Some(&to) => self.rank(argument, to)?,
                None => Rank::Ellipsis,
            });
        }
        let demands = function.parameters.iter().map(|parameter| detail(parameter.of)).sum::<i32>();
        let demands = item.template.map_or(0, |template| demands - 2 * template.len() as i32);
        Some(Viable { routine, ranks, preference: (item.template.is_none(), item.span.known().is_some(), demands) })
    }

    /// The instance of a function for these arguments.
    fn specialize(&mut self, candidate: DeclarationId, request: Request<'_, 'a>) -> Checked<RoutineId> {
        let Declaration { item, .. } = self.declarations[candidate];
        let (Some(template), Some(function)) = (item.template, item.function()) else {
            if !request.given.is_empty() {
                return fail(format!("`{}` is not a template", item.name));
            }
            return self.routine(candidate, &[]);
        };
        let mut deduction = Deduction::new(template, request.given);
        let (_, arguments) = request.split(self.class_of(candidate).is_some());
        for (position, &argument) in arguments.iter().enumerate() {
            deduction.element = (position + 1).saturating_sub(function.parameters.len());
            if function
                .parameter(position)
                .is_some_and(|parameter| !self.deduce(parameter.of, argument, &mut deduction))
            {
                let types = self.spell_all(arguments.iter().map(|term| term.ty));
                return advise(
                    format!("`({types})` gives a template parameter of `{}` two meanings", item.name),
                    "Cast an argument, or write the template's arguments out.",
                );
            }
        }
        let arguments = self.complete(candidate, &deduction)?;
        self.routine(candidate, arguments)
    }

    /// The instance of a kernel or host function that a call means, where some arguments may be unknown.
    pub fn choose_loosely(
        &mut self,
        candidates: &[DeclarationId],
        given: &[TemplateArgument<'a>],
        arguments: &[Option<Ref<'a>>],
    ) -> Option<RoutineId> {
        let unknown = self.term(Node::List(&[]), Type::VOID);
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.unwrap_or(unknown)).collect();
        let request = Request { given, ..Request::of(candidates, &arguments) };
        self.choose(request).ok().or_else(|| self.specialize(*candidates.last()?, request).ok())
    }
}

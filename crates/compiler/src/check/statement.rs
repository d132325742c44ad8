//! Statements, flattened to steps and jumps.

use rustc_hash::FxHashMap;
use warpscope_model::{Diagnostic, Span, sort_by_rank};

use super::initialize::Start;
use super::{Checked, Checker, Entity, fail, follow_on};
use crate::arithmetic::{self, Operator};
use crate::ir::Unroll;
use crate::limits;
use crate::syntax::ast::{Branch, Expr, Item, ItemKind, Loop, Stmt, StmtKind};
use crate::tree::*;

/// The function that is being checked.
#[derive(Default)]
pub struct Frame<'a> {
    pub routine: Option<RoutineId>,
    pub is_device: bool,
    /// `*this`.
    pub object: Option<Ref<'a>>,
    pub steps: Vec<Step<'a>>,
    pub diagnostics: Vec<Diagnostic>,
    /// The address for a result that is a struct.
    room: Option<Ref<'a>>,
    labels: u32,
    /// Each name's label and, until it is placed, the first `goto` to it.
    named: FxHashMap<&'a str, (Label, Option<Span>)>,
    break_to: Option<Label>,
    continue_to: Option<Label>,
    switch: Option<Switch<'a>>,
}

struct Switch<'a> {
    ty: Type<'a>,
    /// In order, with `None` for the default.
    cases: Vec<(Option<u64>, Label, Span)>,
    seen: rustc_hash::FxHashSet<Option<u64>>,
}

impl Frame<'_> {
    pub fn new(routine: RoutineId, is_device: bool) -> Self {
        Self { routine: Some(routine), is_device, ..Self::default() }
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    fn mark(&mut self, label: Label) {
        self.steps.push(Step::Mark(label, Unroll::Automatic));
    }
}

impl<'a> Checker<'a> {
    /// Notes an error, so that checking can go on.
    pub(super) fn report<T>(&mut self, result: Checked<T>) -> Option<T> {
        let note = |error: super::Error| {
            if !error.message.is_empty()
                && self.frame.diagnostics.len() < limits::ERRORS
                && !self.frame.diagnostics.contains(&error)
            {
                self.frame.diagnostics.push(*error);
            }
        };
        result.map_err(note).ok()
    }

    pub(super) fn function_body(&mut self, statement: &Stmt<'a>, parameters: &mut Vec<Ref<'a>>) -> Body<'a> {
        let declared = self.frame.routine.and_then(|routine| self.routines[routine].result);
        if declared.is_some_and(|result| result.record().is_some()) {
            self.room();
        }
        // The parameters are in the same block as the outermost statements.
        match statement.kind {
            StmtKind::Block(statements) => statements.iter().for_each(|each| self.statement(each)),
            _ => self.statement(statement),
        }
        let mut missing: Vec<_> =
            self.frame.named.iter().filter_map(|(name, (_, used))| Some((*name, (*used)?))).collect();
        sort_by_rank(&mut missing, |(_, span)| span.start.into());
        for (name, span) in missing {
            self.frame.diagnostics.push(Diagnostic::error(format!("there is no label `{name}`")).at(span));
        }
        self.frame.steps.push(Step::Return(None, self.closing_brace(statement.span)));
        parameters.extend(self.frame.room);
        let locals =
            parameters.iter().filter_map(|term| if let Node::Local(local) = term.node { Some(local) } else { None });
        Body {
            parameters: self.slice(&locals.collect::<Vec<_>>()),
            steps: self.slice(&self.frame.steps),
            labels: self.frame.labels,
        }
    }

    fn closing_brace(&self, block: Span) -> Span {
        let text = self.setting.source.get(block.start as usize..block.end as usize).filter(|text| text.ends_with('}'));
        text.map_or(block, |text| Span {
            start: block.end - 1,
            line: block.line + text.matches('\n').count() as u32,
            ..block
        })
    }

    fn room(&mut self) -> Option<Ref<'a>> {
        self.frame.room = self.frame.room.or_else(|| self.local(Type::SIZE).ok());
        self.frame.room
    }

    fn statement(&mut self, statement: &Stmt<'a>) {
        if self.frame.diagnostics.len() < if self.is_exhausted() { 1 } else { limits::ERRORS } {
            let result = self.at(statement.span, |this| this.statement_kind(statement.kind));
            self.report(result);
        }
    }

    fn statement_kind(&mut self, kind: StmtKind<'a>) -> Checked<()> {
        match kind {
            StmtKind::Expr(expression) => self.effect(expression)?,
            StmtKind::Declare(items) => items.iter().for_each(|item| {
                let result = self.at(item.span, |this| this.local_item(item));
                self.report(result);
            }),
            StmtKind::Block(statements) => {
                self.in_new_scope(|this| statements.iter().for_each(|each| this.statement(each)))
            }
            StmtKind::If(branches, otherwise) => self.in_new_scope(|this| this.branches(branches, otherwise))?,
            StmtKind::Loop(repeat) => self.in_new_scope(|this| this.repetition(repeat)),
            StmtKind::Switch(value, body) => self.switch(value, body)?,
            StmtKind::Case(value) => self.case(value)?,
            StmtKind::Label(name) => {
                let (label, used) = self.named_label(name);
                used.take().ok_or_else(|| super::error(format!("there is already a label `{name}`")))?;
                self.frame.mark(label);
            }
            StmtKind::Goto(name) => {
                let (label, _) = self.named_label(name);
                self.jump(Some(label), "")?;
            }
            StmtKind::Break => self.jump(self.frame.break_to, "`break` is outside any loop or `switch`")?,
            StmtKind::Continue => self.jump(self.frame.continue_to, "`continue` is outside any loop")?,
            StmtKind::Return(value) => self.leave(value)?,
            StmtKind::Broken(error) => return Err(self.syntax_error(error)),
        }
        Ok(())
    }

    fn named_label(&mut self, name: &'a str) -> (Label, &mut Option<Span>) {
        let fresh = self.frame.label();
        let (label, used) = self.frame.named.entry(name).or_insert((fresh, Some(self.span)));
        (*label, used)
    }

    fn jump(&mut self, target: Option<Label>, otherwise: &str) -> Checked<()> {
        self.frame.steps.push(Step::Jump(target.ok_or_else(|| super::error(otherwise))?, self.span));
        Ok(())
    }

    fn effect(&mut self, expression: &Expr<'a>) -> Checked<()> {
        let term = self.expression(expression).and_then(|term| self.discarded(term))?;
        if let Kind::Function(routine) = term.ty.kind {
            let message = format!("`{}` is named, but not called", self.routines[routine].name);
            self.frame.diagnostics.push(self.lacking_call(message, expression.span));
        }
        self.frame.steps.push(Step::Do(term));
        Ok(())
    }

    fn local_item(&mut self, item: &'a Item<'a>) -> Checked<()> {
        match item.kind {
            ItemKind::Variable(..) => {
                if self.scopes[self.scope]
                    .bindings
                    .get(item.name)
                    .is_some_and(|found| matches!(found.last(), Some(Entity::Local(..))))
                    && !item.name.is_empty()
                {
                    return fail(format!("`{}` is already declared in this block", item.name));
                }
                let effects = self.local_variable(item)?;
                self.frame.steps.extend(effects.into_iter().map(Step::Do));
            }
            ItemKind::StaticAssert(condition, message) => self.static_assertion(condition, message)?,
            ItemKind::Alias(spelled) if !item.names_its_own_tag() => {
                let ty = self.resolve_type(spelled);
                self.bind(item.name, ty.clone().map_or(Entity::Broken, Entity::Type));
                ty?;
            }
            ItemKind::Broken(error) => {
                self.bind(item.name, Entity::Broken);
                return Err(self.syntax_error(error));
            }
            ItemKind::Function(function) if function.body.is_some() => {
                return fail("a function cannot be defined within another");
            }
            ItemKind::Function(_) => {}
            _ => self.declare(item),
        }
        Ok(())
    }

    /// Goes on if the test holds, and else to `no`.
    fn test(&mut self, test: &Expr<'a>, yes: Label, no: Label, repeats: bool) {
        let test = self.at(test.span, |this| this.expression(test).and_then(|term| this.condition(term)));
        if let Some(test) = self.report(test) {
            self.frame.steps.push(Step::Branch { test, yes, no, repeats });
        }
    }

    fn branches(&mut self, branches: &[Branch<'a>], mut otherwise: Option<&Stmt<'a>>) -> Checked<()> {
        let end = self.frame.label();
        for (index, branch) in branches.iter().enumerate() {
            branch.start.into_iter().for_each(|start| self.statement(start));
            if !branch.is_constexpr {
                let is_last = otherwise.is_none() && index + 1 == branches.len();
                let (yes, no) = (self.frame.label(), if is_last { end } else { self.frame.label() });
                self.test(branch.test, yes, no, false);
                self.frame.mark(yes);
                self.statement(branch.body);
                if !is_last {
                    self.frame.steps.push(Step::Jump(end, branch.test.span));
                    self.frame.mark(no);
                }
            } else if self.constant_condition(branch.test)? {
                otherwise = Some(branch.body);
                break;
            }
        }
        otherwise.into_iter().for_each(|body| self.statement(body));
        self.frame.mark(end);
        Ok(())
    }

    fn repetition(&mut self, repeat: &Loop<'a>) {
        repeat.start.into_iter().for_each(|start| self.statement(start));
        let [top, body, next, end] = [(); 4].map(|()| self.frame.label());
        let unroll = match repeat.unroll.map(|count| count.map(|count| self.constant_number(count))) {
            None => Unroll::Automatic,
            Some(None) => Unroll::Fully,
            // nvcc ignores a count that is not positive.
            Some(Some(count)) => match self.report(count).and_then(|count| u32::try_from(count).ok()) {
                Some(count @ 1..) => Unroll::By(count),
                _ => Unroll::Automatic,
            },
        };
        self.frame.steps.push(Step::Mark(top, unroll));
        if let Some(test) = repeat.test.filter(|_| repeat.tests_first) {
            self.test(test, body, end, true);
            self.frame.mark(body);
        }
        let outer = (self.frame.break_to.replace(end), self.frame.continue_to.replace(next));
        self.statement(repeat.body);
        (self.frame.break_to, self.frame.continue_to) = outer;
        self.frame.mark(next);
        let step = repeat.step.map_or(Ok(()), |step| self.effect(step));
        self.report(step);
        match repeat.test {
            Some(test) if !repeat.tests_first => self.test(test, top, end, true),
            test => self.frame.steps.push(Step::Jump(top, test.map_or(self.span, |test| test.span))),
        }
        self.frame.mark(end);
    }

    fn switch(&mut self, value: &Expr<'a>, body: &Stmt<'a>) -> Checked<()> {
        let value = self.expression(value).and_then(|term| self.operand(term))?;
        let Some(scalar) = value.ty.integer() else { return fail("a `switch` needs an integer") };
        let (ty, end) = (Type::of(arithmetic::promoted(scalar)), self.frame.label());
        let kept = self.local(ty)?;
        self.frame.steps.push(Step::Do(self.assign(kept, self.changed(value, ty))));
        let first = self.frame.steps.len();
        let switch = Switch { ty, cases: Vec::new(), seen: Default::default() };
        let outer = (self.frame.break_to.replace(end), self.frame.switch.replace(switch));
        self.statement(body);
        self.frame.break_to = outer.0;
        let cases = std::mem::replace(&mut self.frame.switch, outer.1).map(|switch| switch.cases).unwrap_or_default();
        let (mut tests, mut default) = (Vec::new(), end);
        for (bits, yes, span) in cases {
            let Some(bits) = bits else {
                default = yes;
                continue;
            };
            let test = self.at(span, |this| {
                this.value(kept).map(|kept| this.binary(Operator::Equal, kept, this.constant(ty, bits)))
            })?;
            let no = self.frame.label();
            tests.extend([Step::Branch { test, yes, no, repeats: false }, Step::Mark(no, Unroll::Automatic)]);
        }
        tests.push(Step::Jump(default, value.span));
        self.frame.steps.splice(first..first, tests);
        self.frame.mark(end);
        Ok(())
    }

    fn case(&mut self, value: Option<&Expr<'a>>) -> Checked<()> {
        let (number, label) = (value.map(|value| self.constant_number(value)).transpose()?, self.frame.label());
        let Some(switch) = &mut self.frame.switch else { return fail("this is outside any `switch`") };
        let bits = number.zip(switch.ty.scalar()).map(|(number, scalar)| arithmetic::wrap(scalar, number as u64));
        if !switch.seen.insert(bits) {
            return fail("the `switch` already has this case");
        }
        switch.cases.push((bits, label, self.span));
        self.frame.mark(label);
        Ok(())
    }

    fn leave(&mut self, value: Option<&Expr<'a>>) -> Checked<()> {
        let Some(routine) = self.frame.routine else { return follow_on() };
        let term = value.map_or(Ok(self.nothing()), |value| self.expression(value))?;
        let super::Routine { name, function, result, item, .. } = self.routines[routine];
        let result = result.map_or_else(|| self.deduced_type(function.result, term), Ok)?;
        self.routines[routine].result = Some(result);
        let is_nothing = term.ty.is_void() && !matches!(term.node, Node::List(_));
        let mut effects = Vec::new();
        let returned = match (result.kind, is_nothing) {
            (Kind::Void, true) => {
                effects.push(term);
                None
            }
            (Kind::Void, false) if item.specifiers.is_kernel => {
                return super::advise("a kernel cannot return a value", "Store it through a pointer parameter.");
            }
            (Kind::Void, false) => return fail(format!("`{name}` returns `void`, and no value")),
            (_, true) => return fail(format!("`{name}` must return a value")),
            (Kind::Record(_), _) => {
                let room = self.room().map_or_else(follow_on, |room| self.value(room))?;
                // The result goes through a local, which a choice between structs can fill directly.
                let made = if let Node::Conditional(..) = term.node { self.converted(term, result)? } else { term };
                self.initialize(self.dereference(room, result), Start::From(made), &mut effects)?;
                None
            }
            _ => Some(self.converted(term, result)?),
        };
        self.frame.steps.extend(effects.into_iter().map(Step::Do).chain([Step::Return(returned, self.span)]));
        Ok(())
    }
}

//! Walks the host's statements in order, and keeps the values of its variables.

use rustc_hash::FxHashSet;

use super::Launch;
use crate::check::{Checker, DeclarationId, Entity, Machine};
use crate::limits;
use crate::syntax::ast::{Branch, Expr, ExprKind, Initializer, Item, ItemKind, Loop, Stmt, StmtKind};
use crate::tree::*;

pub(super) struct Scan<'s, 'a> {
    pub checker: &'s mut Checker<'a>,
    pub machine: Machine,
    pub launches: Vec<Launch>,
    /// The variables whose values come of a division.
    pub divided: FxHashSet<&'a str>,
    /// The names of the functions that launch or allocate, or call one that does.
    pub relevant: FxHashSet<&'a str>,
    pub visited: FxHashSet<DeclarationId>,
    pub calls: u32,
    /// What the function that was last followed gave.
    pub returned: Option<Ref<'a>>,
    /// False in a branch that is passed over. Its launches still tell which instances there are.
    pub is_reached: bool,
    /// False in a branch or loop that may or may not run.
    is_certain: bool,
    /// The places that have been assigned, so that they can be forgotten after a loop or an uncertain branch.
    assigned: Vec<Ref<'a>>,
}

pub fn launches(checker: &mut Checker<'_>) -> Vec<Launch> {
    let mut scan = Scan {
        checker,
        machine: Machine::host(),
        launches: Vec::new(),
        divided: FxHashSet::default(),
        relevant: FxHashSet::default(),
        visited: FxHashSet::default(),
        calls: 0,
        returned: None,
        is_reached: true,
        is_certain: true,
        assigned: Vec::new(),
    };
    let outside = scan.checker.set_aside(limits::HOST_STEPS);
    scan.follow_entry_points();
    scan.checker.resume(outside);
    scan.launches
}

impl<'a> Scan<'_, 'a> {
    pub(super) fn in_new_scope(&mut self, work: impl FnOnce(&mut Self)) {
        let (outer, inner) = (self.checker.scope, self.checker.new_scope());
        self.checker.scope = inner;
        work(self);
        self.checker.scope = outer;
    }

    pub(super) fn statement(&mut self, statement: &Stmt<'a>) {
        if self.checker.descend().is_err() {
            return;
        }
        match statement.kind {
            StmtKind::Expr(expression) => self.effect(expression),
            StmtKind::Declare(items) => items.iter().for_each(|item| self.declaration(item)),
            StmtKind::Block(statements) => {
                self.in_new_scope(|this| statements.iter().for_each(|each| this.statement(each)))
            }
            StmtKind::If(branches, otherwise) => self.in_new_scope(|this| this.branches(branches, otherwise)),
            StmtKind::Loop(repeat) => self.in_new_scope(|this| this.repetition(repeat)),
            StmtKind::Switch(value, body) => self.in_new_scope(|this| this.switch(value, body)),
            StmtKind::Return(Some(value)) => {
                let value = self.settled(value);
                if self.is_reached {
                    self.returned = self.checker.expression(value).ok().and_then(|term| self.frozen(term));
                }
            }
            _ => {}
        }
        self.checker.ascend();
    }

    /// Walks what runs or not, or may run, as `runs` says.
    fn perhaps(&mut self, runs: Option<bool>, work: impl FnOnce(&mut Self)) {
        let (outer, before) = ((self.is_reached, self.is_certain), self.assigned.len());
        self.is_certain &= runs.is_some();
        self.is_reached &= runs != Some(false);
        work(self);
        (self.is_reached, self.is_certain) = outer;
        if runs.is_none() {
            self.assigned.split_off(before).into_iter().for_each(|place| self.forget(place));
        }
    }

    fn branches(&mut self, branches: &[Branch<'a>], otherwise: Option<&Stmt<'a>>) {
        let mut gets_here = Some(true);
        for branch in branches {
            branch.start.into_iter().for_each(|start| self.statement(start));
            let holds = self.holds(branch.test);
            self.perhaps(both(gets_here, holds), |this| this.statement(branch.body));
            gets_here = both(gets_here, holds.map(|holds| !holds));
        }
        otherwise.into_iter().for_each(|body| self.perhaps(gets_here, |this| this.statement(body)));
    }

    /// The first pass stands for all.
    fn repetition(&mut self, repeat: &Loop<'a>) {
        repeat.start.into_iter().for_each(|start| self.statement(start));
        let runs = match repeat.test {
            Some(Expr { kind: ExprKind::Literal(_, 0), .. }) => Some(!repeat.tests_first),
            Some(test) if repeat.tests_first => self.holds(test).filter(|holds| !holds),
            _ => None,
        };
        self.perhaps(runs, |this| {
            this.statement(repeat.body);
            repeat.step.into_iter().for_each(|step| this.effect(step));
        });
    }

    fn switch(&mut self, value: &'a Expr<'a>, body: &Stmt<'a>) {
        let StmtKind::Block([Stmt { kind: StmtKind::Block(statements), .. }]) = body.kind else { return };
        let value = self.number(value, Type::LONG);
        let case = |each: &Stmt<'a>| if let StmtKind::Case(case) = each.kind { Some(case) } else { None };
        let matching = statements
            .iter()
            .position(|each| case(each).flatten().is_some_and(|case| self.number(case, Type::LONG) == value));
        let first = matching.or(statements.iter().position(|each| matches!(case(each), Some(None))));
        let mut runs = false;
        for (index, statement) in statements.iter().enumerate() {
            runs |= Some(index) == first;
            self.perhaps(value.map(|_| runs), |this| this.statement(statement));
            let last = if let StmtKind::Block([.., last]) = statement.kind { last } else { statement };
            runs &= !matches!(last.kind, StmtKind::Break | StmtKind::Return(_));
        }
    }

    fn declaration(&mut self, item: &'a Item<'a>) {
        let ItemKind::Variable(spelled, initializer) = item.kind else {
            return if let ItemKind::Broken(_) = item.kind {
                self.checker.bind(item.name, Entity::Broken)
            } else {
                self.checker.declare(item)
            };
        };
        let (initializer, parts) = match initializer {
            Initializer::Value(value) => (Initializer::Value(self.settled(value)), std::slice::from_ref(value)),
            Initializer::Arguments(arguments) => (initializer, arguments),
            Initializer::Absent => (initializer, &[][..]),
        };
        self.note_division(item.name, parts.iter().any(|part| self.divides(part)));
        let mut item = Item { kind: ItemKind::Variable(spelled, initializer), ..*item };
        item.specifiers.is_static = false;
        for effect in self.checker.local_variable(self.checker.arena.alloc(item)).unwrap_or_default() {
            // What cannot be computed stays unknown.
            let _ = self.checker.run(&mut self.machine, effect);
        }
    }

    pub(super) fn note_division(&mut self, name: &'a str, divides: bool) {
        if divides {
            self.divided.insert(name)
        } else {
            self.divided.remove(name)
        };
    }

    /// Whether a value comes of a division, a shift or a helper such as `ceil_div`.
    pub(super) fn divides(&self, expression: &'a Expr<'a>) -> bool {
        let mut divides = false;
        expression.walk(|each| {
            divides |= match each.kind {
                ExprKind::Binary("/" | ">>", ..) | ExprKind::Call(Expr { kind: ExprKind::Name(_), .. }, _) => true,
                ExprKind::Name(path) => self.divided.contains(path.last.name),
                _ => false,
            };
            true
        });
        divides
    }

    pub(super) fn effect(&mut self, expression: &'a Expr<'a>) {
        // The program is taken to get no options, so its defaults stand.
        if !self.is_certain && reads_options(expression) {
            return;
        }
        let (target, changed) = match expression.kind {
            ExprKind::Binary(",", first, second) => {
                return [first, second].into_iter().for_each(|each| self.effect(each));
            }
            ExprKind::Binary(symbol, target, value)
                if symbol.ends_with('=') && !matches!(symbol, "==" | "!=" | "<=" | ">=") =>
            {
                let divides = self.divides(value) || symbol == "/=";
                let mut whole = target;
                while let ExprKind::Member(outer, _) = whole.kind {
                    whole = outer;
                }
                if let (true, ExprKind::Name(path)) =
                    (self.is_reached && (divides || std::ptr::eq(whole, target)), whole.kind)
                {
                    self.note_division(path.last.name, divides);
                }
                (target, Expr { kind: ExprKind::Binary(symbol, target, self.settled(value)), ..*expression })
            }
            ExprKind::Unary("++" | "--", target) | ExprKind::Postfix(_, target) => (target, *expression),
            // `cin >> n`.
            ExprKind::Binary(">>", stream, target) => {
                self.effect(stream);
                (target, *expression)
            }
            _ => return self.follow_calls(expression),
        };
        let Some(place) = self.checker.expression(target).ok().filter(|place| self.is_reached && place.is_place())
        else {
            return;
        };
        self.assigned.push(place);
        if self.checker.expression(&changed).and_then(|term| self.checker.run(&mut self.machine, term)).is_err() {
            self.forget(place);
        }
    }

    pub(super) fn forget(&mut self, place: Ref<'a>) {
        // A place whose address is unknown holds nothing that is known.
        let _ = self.checker.flood(&mut self.machine, place, None);
    }

    fn holds(&mut self, test: &'a Expr<'a>) -> Option<bool> {
        match test.kind {
            ExprKind::Binary("&&", left, right) => both(self.holds(left), self.holds(right)),
            ExprKind::Binary("||", left, right) => {
                both(self.holds(left).map(|holds| !holds), self.holds(right).map(|holds| !holds))
                    .map(|neither| !neither)
            }
            _ => {
                self.follow_calls(test);
                self.number(test, Type::BOOL).map(|bits| bits != 0)
            }
        }
    }

    /// Does the calls in a value. Gives what is left to compute: the arm of a choice, or what a call returned.
    fn settled(&mut self, mut value: &'a Expr<'a>) -> &'a Expr<'a> {
        while let ExprKind::Conditional(test, yes, no) = value.kind
            && let Some(holds) = self.holds(test)
        {
            value = if holds { yes } else { no };
        }
        self.returned = None;
        self.follow_calls(value);
        match (value.without_casts().kind, self.returned.take()) {
            (ExprKind::Call(..), Some(result)) => {
                self.checker.bind("the result", Entity::Value(result));
                let name = self.checker.arena.alloc(crate::syntax::ast::Path::plain("the result", value.span));
                let result = self.checker.arena.alloc(Expr { kind: ExprKind::Name(name), span: value.span });
                match value.kind {
                    ExprKind::Cast { to, reinterprets, .. } => self
                        .checker
                        .arena
                        .alloc(Expr { kind: ExprKind::Cast { to, operand: result, reinterprets }, ..*value }),
                    _ => result,
                }
            }
            _ => value,
        }
    }

    /// A term that will give later what this one gives now.
    pub(super) fn frozen(&mut self, term: Ref<'a>) -> Option<Ref<'a>> {
        let value = self.checker.value(term).ok()?;
        let bits = self.checker.run(&mut self.machine, value).ok()?;
        Some(if value.is_place() {
            self.checker.object_at(bits, value.ty)
        } else {
            self.checker.constant(value.ty, bits)
        })
    }

    /// The bits of an expression as a scalar, or its address as a struct.
    pub(super) fn number(&mut self, expression: &Expr<'a>, ty: Type<'a>) -> Option<u64> {
        let term = self.checker.expression(expression).ok()?;
        self.computed(term, ty)
    }

    pub(super) fn computed(&mut self, term: Ref<'a>, ty: Type<'a>) -> Option<u64> {
        let value = self.checker.converted(term, ty).ok()?;
        self.checker.run(&mut self.machine, value).ok()
    }
}

fn reads_options<'a>(expression: &'a Expr<'a>) -> bool {
    let mut reads = false;
    expression.walk(|each| {
        reads |= matches!(each.kind, ExprKind::Name(path) if matches!(path.last.name, "argv" | "optarg"));
        true
    });
    reads
}

/// `&&` of what may be unknown.
fn both(first: Option<bool>, second: Option<bool>) -> Option<bool> {
    if first == Some(false) || second == Some(false) { Some(false) } else { first.and(second) }
}

//! Operators, the user's and the built-in ones.

use warpscope_model::Scalar;

use super::assign::name_target;
use super::initialize::Start;
use super::overload::Request;
use super::{Checked, Checker, advise, fail};
use crate::arithmetic::{self, Operator};
use crate::syntax::ast::Expr;
use crate::tree::*;

impl<'a> Checker<'a> {
    /// The call of the user's operator, if one fits.
    #[inline(never)]
    fn overloaded(&mut self, symbol: &str, operands: &[Ref<'a>]) -> Checked<Option<Ref<'a>>> {
        if !operands.iter().any(|operand| matches!(operand.ty.kind, Kind::Record(_) | Kind::Enum(..))) {
            return Ok(None);
        }
        let name = &*self.arena.alloc_str(&format!("operator{symbol}"));
        let is_member = |this: &Self, function| this.class_of(function).is_some();
        let found = self.find(name);
        let mut candidates = self.functions_among(&found);
        // A member of the class around this expression does not hide the operators outside it.
        let global = self.find_in(super::GLOBAL, name);
        candidates.extend(
            self.functions_among(&global).into_iter().filter(|each| !candidates.contains(each)).collect::<Vec<_>>(),
        );
        candidates.retain(|&function| !is_member(self, function));
        self.add_associated(name, operands, &mut candidates);
        if let Some(record) = operands[0].ty.record() {
            let scope = self.members(record)?;
            let found = self.find_in(scope, name);
            candidates.extend(self.functions_among(&found).into_iter().filter(|&function| is_member(self, function)));
        }
        candidates.retain(|&function| {
            self.declarations[function].item.function().is_some_and(|function| !function.is_defaulted)
        });
        let is_standard = operands.iter().all(|operand| operand.ty.record().is_none());
        let request = Request { name, is_operator: true, is_standard, ..Request::of(&candidates, operands) };
        self.best(request)?.map(|routine| self.call_chosen(routine, request)).transpose()
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, symbol: &str, operand: &Expr<'a>) -> Checked<Ref<'a>> {
        let term = self.expression(operand)?;
        match self.overloaded(symbol, &[term])? {
            Some(pointer) if symbol == "->" => self.built_in_unary(symbol, pointer),
            Some(result) => Ok(result),
            None => self.built_in_unary(symbol, term),
        }
    }

    #[inline(never)]
    fn built_in_unary(&mut self, symbol: &str, term: Ref<'a>) -> Checked<Ref<'a>> {
        let term = if symbol == "&" { self.as_place(term)? } else { term };
        match symbol {
            "++" | "--" => return self.update(&symbol[..1], term, self.constant(Type::INT, 1), false),
            "&" if term.category == Category::Place => return Ok(self.address(term)),
            "&" if matches!(term.ty.kind, Kind::Function(_)) => return Ok(term),
            "&" if term.ty.is_const => {
                return self.materialize(term.ty, Start::From(term)).map(|place| self.address(place));
            }
            "&" => return fail("only a variable or an element has an address"),
            "!" => return self.condition(term).map(|test| self.complement(test)),
            _ => {}
        }
        let value = self.operand(term)?;
        let promoted = value.ty.number().map(|scalar| self.changed(value, Type::of(arithmetic::promoted(scalar))));
        match (symbol, value.ty.pointee(), promoted) {
            ("*" | "->", Some(to), _) if !to.is_void() => Ok(self.dereference(value, to)),
            ("*", ..) if matches!(value.ty.kind, Kind::Function(_)) => Ok(value),
            ("+", Some(_), _) => Ok(value),
            ("+", _, Some(number)) => Ok(number),
            ("-", _, Some(number)) => {
                let folded = number.bits().map(|bits| Node::Constant(arithmetic::negate(number.scalar(), bits)));
                Ok(self.term(folded.unwrap_or(Node::Negate(number)), number.ty))
            }
            ("~", _, Some(number)) if !number.scalar().is_float() => Ok(self.complement(number)),
            ("->", None, _) if value.ty.record().is_some() => {
                advise(format!("`{}` is not a pointer", self.spell(value.ty)), "Use `.`.")
            }
            _ => fail(format!("`{symbol}` does not apply to `{}`", self.spell(value.ty))),
        }
    }

    fn complement(&self, value: Ref<'a>) -> Ref<'a> {
        self.term(
            value.bits().map_or(Node::Not(value), |bits| Node::Constant(arithmetic::not(value.scalar(), bits))),
            value.ty,
        )
    }

    #[inline(never)]
    pub(super) fn postfix(&mut self, symbol: &str, operand: &Expr<'a>) -> Checked<Ref<'a>> {
        let (term, one) = (self.expression(operand)?, self.constant(Type::INT, 1));
        self.overloaded(symbol, &[term, one])?.map_or_else(|| self.update(&symbol[..1], term, one, true), Ok)
    }

    #[inline(never)]
    pub(super) fn infix(&mut self, symbol: &str, left: &Expr<'a>, right: &Expr<'a>) -> Checked<Ref<'a>> {
        let (first, second) = (self.expression(left), self.expression(right));
        let (first, second) = match (first, second) {
            (Err(first), Err(second)) if self.frame.routine.is_some() => {
                self.report::<()>(Err(second));
                return Err(first);
            }
            (first, second) => (first?, second?),
        };
        self.apply(symbol, first, second).map_err(|error| name_target(error, left))
    }

    #[inline(never)]
    pub(super) fn apply(&mut self, symbol: &str, left: Ref<'a>, right: Ref<'a>) -> Checked<Ref<'a>> {
        // The assignment that the language supplies is a better match than any other.
        let is_plain_copy = symbol == "="
            && left.ty.kind == right.ty.kind
            && left
                .ty
                .record()
                .is_some_and(|record| self.members(record).is_ok() && !self.records[record].copies_itself[1]);
        let overloaded = if is_plain_copy { None } else { self.overloaded(symbol, &[left, right])? };
        overloaded.map_or_else(|| self.built_in_infix(symbol, left, right), Ok)
    }

    #[inline(never)]
    fn built_in_infix(&mut self, symbol: &str, left: Ref<'a>, right: Ref<'a>) -> Checked<Ref<'a>> {
        match (symbol, Operator::from_text(symbol)) {
            (_, Some(operator)) => self.arithmetic(symbol, operator, left, right),
            (",", _) => {
                let (left, right) = (self.discarded(left)?, self.discarded(right)?);
                // Another step keeps it from looking like a temporary of its own.
                Ok(self.sequence(&[left], self.sequence(&[], right)))
            }
            ("&&" | "||", _) => {
                let (left, right) = (self.condition(left)?, self.condition(right)?);
                let settled = self.constant(Type::BOOL, (symbol == "||").into());
                Ok(if symbol == "&&" { self.choice(left, right, settled) } else { self.choice(left, settled, right) })
            }
            ("[]", _) => self.element(left, right),
            ("=", _) => self.assignment(left, right),
            _ => self.update(&symbol[..symbol.len() - 1], left, right, false),
        }
    }

    fn element(&mut self, left: Ref<'a>, right: Ref<'a>) -> Checked<Ref<'a>> {
        if let (Kind::Array(element, length), Some(index)) = (left.ty.kind, right.bits())
            && index < length.into()
            && right.ty.integer().is_some()
        {
            let bytes = self.layout(*element)?.bytes;
            return Ok(self.part(left, index * bytes, *element));
        }
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let (pointer, index) = if right.ty.pointee().is_some() { (right, left) } else { (left, right) };
        let Some(element) = pointer.ty.pointee() else {
            let message = format!("`{}` is not an array or a pointer, and has no elements", self.spell(pointer.ty));
            return match pointer.node {
                Node::Load(Term { node: Node::Dereference(_), .. }) => {
                    advise(message, "A flat array takes one index: `a[row * width + column]`.")
                }
                _ => fail(message),
            };
        };
        let offset = self.offset(element, index)?;
        Ok(self.dereference(self.binary(Operator::Add, pointer, offset), element))
    }

    /// The bytes that so many elements take.
    pub(super) fn offset(&mut self, element: Type<'a>, count: Ref<'a>) -> Checked<Ref<'a>> {
        if count.ty.integer().is_none() {
            return self.at(count.span, |this| {
                fail(format!("an index must be an integer, and this is `{}`", this.spell(count.ty)))
            });
        }
        let (bytes, count) = (self.layout(element)?.bytes, self.changed(count, Type::LONG));
        let count = self.retyped(count, Type::LONG);
        Ok(if bytes == 1 { count } else { self.binary(Operator::Multiply, count, self.constant(Type::LONG, bytes)) })
    }

    fn arithmetic(&mut self, symbol: &str, operator: Operator, left: Ref<'a>, right: Ref<'a>) -> Checked<Ref<'a>> {
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let is_address = |term: Ref| {
            matches!(term.ty.kind, Kind::Pointer(_) | Kind::Null)
                || (term.ty.integer().is_some() && term.bits() == Some(0))
        };
        match (left.ty.pointee(), right.ty.pointee(), operator) {
            (Some(element), None, Operator::Add | Operator::Subtract) => {
                self.offset(element, right).map(|by| self.binary(operator, left, by))
            }
            (None, Some(element), Operator::Add) => {
                self.offset(element, left).map(|by| self.binary(operator, right, by))
            }
            (Some(element), Some(other), Operator::Subtract) if element.kind == other.kind => {
                let bytes = self.binary(operator, self.changed(left, Type::LONG), self.changed(right, Type::LONG));
                let (operator, by) = match self.layout(element)?.bytes {
                    size if size.is_power_of_two() => {
                        (Operator::ShiftRight, self.constant(Type::INT, size.ilog2().into()))
                    }
                    size => (Operator::Divide, self.constant(Type::LONG, size)),
                };
                Ok(self.binary(operator, bytes, by))
            }
            _ if operator.is_comparison() && is_address(left) && is_address(right) => {
                Ok(self.binary(operator, self.changed(left, Type::SIZE), self.changed(right, Type::SIZE)))
            }
            _ => {
                let (scalar, right) = self.computed_in(symbol, operator, left.ty, right)?;
                Ok(self.binary(operator, self.changed(left, Type::of(scalar)), right))
            }
        }
    }

    /// The type that an operator on numbers computes in, and its right operand made ready.
    pub(super) fn computed_in(
        &self,
        symbol: &str,
        operator: Operator,
        left: Type<'a>,
        right: Ref<'a>,
    ) -> Checked<(Scalar, Ref<'a>)> {
        let misfit =
            || format!("`{symbol}` does not apply to `{}` and `{}`", self.spell(left.plain()), self.spell(right.ty));
        let Some((a, b)) = left.number().zip(right.ty.number()) else {
            return match left.record().or(right.ty.record()) {
                Some(_) => advise(misfit(), format!("Work on the members, or define `operator{symbol}`.")),
                None => fail(misfit()),
            };
        };
        match (operator, a.is_float() || b.is_float()) {
            (Operator::Remainder, true) => advise(misfit(), "Use `fmodf` for floats."),
            (Operator::Xor, true) => advise(misfit(), "`^` is exclusive or. For a power, multiply or use `powf`."),
            (_, true) if operator.needs_integers() => fail(misfit()),
            _ if operator.is_shift() => Ok((arithmetic::promoted(a), self.changed(right, Type::INT))),
            _ => Ok((arithmetic::common(a, b), self.changed(right, Type::of(arithmetic::common(a, b))))),
        }
    }
}

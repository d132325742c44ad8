//! Assignments of every kind: to numbers, to bit fields and to structs.

use warpscope_model::Scalar;

use super::initialize::Start;
use super::{Checked, Checker, Error, advise, fail, follow_on};
use crate::arithmetic::{self, Operator};
use crate::ir::Space;
use crate::syntax::ast::{Expr, ExprKind};
use crate::tree::*;

const IS_CONST: &str = "this is `const`, and cannot be changed";

impl<'a> Checker<'a> {
    pub(super) fn assignment(&mut self, place: Ref<'a>, value: Ref<'a>) -> Checked<Ref<'a>> {
        let place = self.writable(place)?;
        let Some(record) = place.ty.record() else {
            let (value, mut effects) = (self.converted(value, place.ty)?, Vec::new());
            if let Node::Bits(..) = place.node {
                let place = self.pinned(place, &mut effects)?;
                effects.push(self.assign(place, value));
                return Ok(self.sequence(&effects, self.bits_value(place)));
            }
            return Ok(self.assign(place, value));
        };
        let same = self.upcast(value, record).filter(|same| !matches!(same.node, Node::Conditional(..)));
        let value = same.map_or_else(|| self.converted(value, place.ty), Ok)?;
        if !self.records[record].has_custom_members {
            return Ok(self.copy(place, value));
        }
        let mut effects = Vec::new();
        let (value, place) = (self.pinned(value, &mut effects)?, self.pinned(place, &mut effects)?);
        self.each_member(place, value, &mut |this, to, from| {
            this.apply("=", to, from).map(|effect| effects.push(effect))
        })?;
        Ok(self.sequence(&effects, place))
    }

    /// Copies a struct whose members have copy constructors.
    pub(super) fn copy_members(&mut self, place: Ref<'a>, value: Ref<'a>, out: &mut Vec<Ref<'a>>) -> Checked<()> {
        let value = self.pinned(value, out)?;
        self.each_member(place, value, &mut |this, to, from| this.initialize(to, Start::From(from), out).map(drop))
    }

    fn each_member(
        &mut self,
        to: Ref<'a>,
        from: Ref<'a>,
        visit: &mut dyn FnMut(&mut Self, Ref<'a>, Ref<'a>) -> Checked<()>,
    ) -> Checked<()> {
        let Some(record) = to.ty.record() else { return follow_on() };
        for field in self.initialized_fields(record)? {
            let element = Field { ty: field.ty.innermost(), ..*field };
            let (bytes, stride) = (self.layout(field.ty)?.bytes, self.layout(element.ty)?.bytes);
            for offset in (0..bytes / stride).map(|index| field.offset + index * stride) {
                let [to, from] = [to, from].map(|whole| self.field_place(whole, &Field { offset, ..element }));
                self.deeper(|this| visit(this, to, this.followed(from)))?;
            }
        }
        Ok(())
    }

    /// `+=`, `++` and the like.
    pub(super) fn update(
        &mut self,
        symbol: &str,
        place: Ref<'a>,
        operand: Ref<'a>,
        gives_old: bool,
    ) -> Checked<Ref<'a>> {
        let Some(operator) = Operator::from_text(symbol) else { return follow_on() };
        let (place, operand) = (self.writable(place)?, self.operand(operand)?);
        if let Node::Bits(..) = place.node {
            let (old, mut effects) = (self.local(place.ty.plain())?, Vec::new());
            let place = self.pinned(place, &mut effects)?;
            self.initialize(old, Start::From(place), &mut effects)?;
            let new = self.apply(symbol, place, operand).and_then(|new| self.assignment(place, new))?;
            effects.push(new);
            return self.value(if gives_old { old } else { place }).map(|result| self.sequence(&effects, result));
        }
        let (scalar, operand) = match (place.ty.pointee(), operator) {
            (Some(element), Operator::Add | Operator::Subtract) => (Scalar::U64, self.offset(element, operand)?),
            _ => self.computed_in(&format!("{symbol}="), operator, place.ty, operand)?,
        };
        Ok(self.term(Node::Update { place, operator, operand, scalar, gives_old }, place.ty))
    }

    fn writable(&mut self, place: Ref<'a>) -> Checked<Ref<'a>> {
        let place = self.as_place(place)?;
        let mut whole = place;
        while let Node::Part(outer, _) | Node::Address(outer) | Node::Dereference(outer) | Node::Binary(_, outer, _) =
            whole.node
        {
            whole = outer;
        }
        match whole.node {
            _ if place.ty.is_array() => advise("an array cannot be assigned", "Copy its elements in a loop."),
            _ if place.ty.is_const || matches!(place.node, Node::Geometry(_)) => fail(IS_CONST),
            Node::Sequence(_, &Term { node: Node::Local(local), .. })
                if whole.category == Category::Temporary && self.locals[local].is_named =>
            {
                super::refuse("changing a device variable that is initialized with an address", "Store an index.")
            }
            Node::Static(id) if self.statics[id].space == Some(Space::Constant) => {
                fail(format!("`{}` is in constant memory, which only the host can write", self.statics[id].name))
            }
            _ if place.category != Category::Place => fail("only a variable or an element can be changed"),
            _ => Ok(place),
        }
    }

    /// An assignment gives a value, which costs less, until something needs the place that it stands for.
    pub(super) fn as_place(&mut self, term: Ref<'a>) -> Checked<Ref<'a>> {
        let (Node::Assign(place, _) | Node::Update { place, gives_old: false, .. }) = term.node else {
            return Ok(term);
        };
        let (mut effects, mut node) = (Vec::new(), term.node);
        let pinned = self.pinned(place, &mut effects)?;
        if let Node::Assign(place, _) | Node::Update { place, .. } = &mut node {
            *place = pinned;
        }
        effects.push(self.term(node, term.ty));
        Ok(self.sequence(&effects, pinned))
    }

    /// The same place in a form that can be named twice, once the effects have found it.
    fn pinned(&mut self, place: Ref<'a>, effects: &mut Vec<Ref<'a>>) -> Checked<Ref<'a>> {
        let node = match place.node {
            Node::Local(_) | Node::Static(_) => return Ok(place),
            Node::Bits(unit, bits) => Node::Bits(self.pinned(unit, effects)?, bits),
            _ => {
                let address = self.local(self.pointer(place.ty))?;
                effects.push(self.assign(address, self.address(place)));
                Node::Dereference(self.value(address)?)
            }
        };
        Ok(self.make(node, place.ty, place.category))
    }

    /// What a bit field holds. It is an `int` if that can hold it.
    pub(super) fn bits_value(&self, place: Ref<'a>) -> Ref<'a> {
        let Node::Bits(unit, Bits { shift, width }) = place.node else { return place };
        let wide = Type::of(if place.scalar().is_signed_integer() {
            arithmetic::promoted(place.scalar())
        } else {
            unsigned(unit)
        });
        let spare = u64::from(8 * wide.scalar().map_or(0, Scalar::bytes)) - u64::from(width);
        let word = self.changed(self.term(Node::Load(unit), unit.ty), wide);
        let raised = self.binary(Operator::ShiftLeft, word, self.constant(Type::INT, spare - u64::from(shift)));
        let value = self.binary(Operator::ShiftRight, raised, self.constant(Type::INT, spare));
        let is_promoted = width < 32 && matches!(place.ty.kind, Kind::Scalar(scalar) if scalar != Scalar::Bool);
        self.changed(value, if is_promoted { Type::INT } else { place.ty })
    }

    pub(super) fn assign_bits(&self, unit: Ref<'a>, Bits { shift, width }: Bits, value: Ref<'a>) -> Ref<'a> {
        let (wide, mask) = (Type::of(unsigned(unit)), u64::MAX >> (64 - width) << shift);
        let word = self.changed(self.term(Node::Load(unit), unit.ty), wide);
        let kept = self.binary(Operator::And, word, self.constant(wide, arithmetic::not(unsigned(unit), mask)));
        let raised =
            self.binary(Operator::ShiftLeft, self.changed(value, wide), self.constant(Type::INT, shift.into()));
        let merged = self.binary(Operator::Or, kept, self.binary(Operator::And, raised, self.constant(wide, mask)));
        self.assign(unit, self.changed(merged, unit.ty))
    }
}

/// The type in which the bits of a unit are handled.
fn unsigned(unit: Ref<'_>) -> Scalar {
    if unit.scalar().bytes() == 8 { Scalar::U64 } else { Scalar::U32 }
}

/// Says which variable it is that cannot be changed.
pub fn name_target(mut error: Error, mut target: &Expr) -> Error {
    while let ExprKind::Binary("[]", inner, _) | ExprKind::Member(inner, _) | ExprKind::Unary(_, inner) = target.kind {
        target = inner;
    }
    if let (IS_CONST, ExprKind::Name(path)) = (error.message.as_str(), target.kind) {
        error.message = error.message.replace("this", &format!("`{}`", path.last.name));
    }
    error
}

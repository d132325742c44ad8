//! Places: their addresses, and loading, storing, copying and clearing them.

use warpscope_model::Scalar;

use super::Lowering;
use crate::check::{Checked, fail};
use crate::intrinsic::READ_ONLY;
use crate::ir::{self, Access, Binary, Comparison, Value};
use crate::tree::*;

/// Anything larger is copied or cleared by a loop.
const STRAIGHT_BYTES: u64 = 1024;
/// What CUDA allows a thread.
const LOCAL_BYTES: u64 = 512 << 10;

#[derive(Clone, Copy)]
pub struct Place {
    pub address: Value,
    /// What the address is known to be a multiple of.
    align: u32,
    read_only: bool,
}

impl Place {
    fn new(address: Value, align: u32) -> Self {
        Self { address, align, read_only: false }
    }
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn slot(&mut self, layout: Layout) -> Checked<Place> {
        if layout.bytes > LOCAL_BYTES {
            return fail(format!(
                "this takes {} bytes in each thread, and a thread can have {LOCAL_BYTES}",
                layout.bytes
            ));
        }
        Ok(Place::new(self.b.slot(layout.bytes.max(1) as u32, layout.align), layout.align))
    }

    pub(super) fn local(&mut self, local: LocalId) -> Checked<Place> {
        let layout = self.checker.locals[local].layout;
        let address =
            self.slots.get(&local).copied().map_or_else(|| self.slot(layout).map(|place| place.address), Ok)?;
        self.slots.insert(local, address);
        Ok(Place::new(address, layout.align))
    }

    pub(super) fn part(&mut self, whole: Place, offset: u64) -> Place {
        if offset == 0 {
            return whole;
        }
        let align = whole.align.min(1 << offset.trailing_zeros().min(31));
        Place { address: self.b.by(Binary::Add, whole.address, offset as i64), align, ..whole }
    }

    pub(super) fn place(&mut self, term: Ref<'a>) -> Checked<Place> {
        self.b.span = term.span;
        let address = match term.node {
            Node::Local(local) => return self.local(local),
            Node::Static(id) => {
                return Ok(Place::new(self.global(id), self.checker.statics[id].layout.align));
            }
            Node::Part(whole, offset) => return self.place(whole).map(|whole| self.part(whole, offset)),
            Node::Sequence(effects, result) => {
                effects.iter().try_for_each(|effect| self.effect(effect))?;
                return self.place(result);
            }
            Node::Copy(to, from) => {
                let (source, target) = (self.place(from)?, self.place(to)?);
                self.b.span = term.span;
                self.copy((target, to.ty), Some((source, from.ty)))?;
                return Ok(target);
            }
            Node::Dereference(pointer) => self.value(pointer)?,
            Node::Conditional(test, yes, no) => {
                self.choice(test, [yes, no], Scalar::U64, |this, arm| Ok(this.place(arm)?.address))?
            }
            _ => return fail("this has no address"),
        };
        let read_only = matches!(term.node, Node::Dereference(&Term { node: Node::Call(routine, _), .. })
            if self.checker.routines[routine].name == READ_ONLY);
        Ok(Place { address, align: self.checker.layout(term.ty).map_or(1, |layout| layout.align), read_only })
    }

    fn access(place: Place, ty: Type) -> Access {
        let scalar = ty.scalar().unwrap_or(Scalar::U64);
        Access {
            align: place.align.max(scalar.bytes()),
            volatile: ty.is_volatile,
            read_only: place.read_only,
            ..Access::of(scalar)
        }
    }

    pub(super) fn load(&mut self, place: Place, ty: Type) -> Value {
        self.b.load(Self::access(place, ty), place.address)
    }

    pub(super) fn store(&mut self, place: Place, ty: Type, value: Value) {
        self.b.store(Self::access(place, ty), place.address, value);
    }

    /// With no source, it clears the target.
    pub(super) fn copy(&mut self, target: (Place, Type<'a>), source: Option<(Place, Type<'a>)>) -> Checked<()> {
        let layout = self.checker.layout(target.1)?;
        if layout.bytes > STRAIGHT_BYTES {
            return self.copy_in_loop(target.0, source.map(|(place, _)| place), layout);
        }
        let mut pieces = Vec::new();
        self.pieces(target.1, 0, &mut pieces)?;
        let like = |whole: Type, scalar| Type { is_volatile: whole.innermost().is_volatile, ..Type::of(scalar) };
        let read = |&(offset, scalar): &(u64, Scalar)| match source {
            Some((place, ty)) => {
                let part = self.part(place, offset);
                self.load(part, like(ty, scalar))
            }
            None => self.b.constant(ir::Type::of(scalar), 0),
        };
        let values: Vec<_> = pieces.iter().map(read).collect();
        for ((offset, scalar), value) in pieces.into_iter().zip(values) {
            let part = self.part(target.0, offset);
            self.store(part, like(target.1, scalar), value);
        }
        Ok(())
    }

    /// The scalars that a type is moved as. A union, or a struct of narrow members such as `half2`, moves in words.
    fn pieces(&mut self, ty: Type<'a>, offset: u64, pieces: &mut Vec<(u64, Scalar)>) -> Checked<()> {
        let layout = self.checker.layout(ty)?;
        match ty.kind {
            Kind::Array(element, length) => {
                let stride = layout.bytes / u64::from(length.max(1));
                (0..u64::from(length)).try_for_each(|index| self.pieces(*element, offset + index * stride, pieces))?;
            }
            Kind::Record(record) => {
                let (fields, word) = (self.checker.records[record].fields, word(layout.align.min(4)));
                let is_narrow =
                    |field: &Field| field.ty.innermost().scalar().is_some_and(|scalar| scalar.bytes() < word.bytes());
                if self.checker.records[record].is_union
                    || fields.iter().any(|field| field.bits.is_some())
                    || (!fields.is_empty() && fields.iter().all(is_narrow))
                {
                    pieces.extend(
                        (offset..offset + layout.bytes).step_by(word.bytes() as usize).map(|offset| (offset, word)),
                    );
                } else {
                    fields.iter().try_for_each(|field| self.pieces(field.ty, offset + field.offset, pieces))?;
                }
            }
            _ => pieces.extend(ty.scalar().map(|scalar| (offset, scalar))),
        }
        Ok(())
    }

    fn copy_in_loop(&mut self, target: Place, source: Option<Place>, layout: Layout) -> Checked<()> {
        let (word, counter) = (word(layout.align), self.slot(Layout { bytes: 8, align: 8 })?);
        let zero = self.b.constant(ir::Type::I64, 0);
        self.store(counter, Type::LONG, zero);
        let [body, end] = [(); 2].map(|()| self.b.new_block());
        self.go_on_in(body);
        let offset = self.load(counter, Type::LONG);
        let [target, source] =
            [Some(target), source].map(|place| place.map(|place| self.b.binary(Binary::Add, place.address, offset)));
        let value = match source {
            Some(source) => self.b.load(Access::of(word), source),
            None => self.b.constant(ir::Type::of(word), 0),
        };
        target.into_iter().for_each(|target| self.b.store(Access::of(word), target, value));
        let (next, bytes) =
            (self.b.by(Binary::Add, offset, word.bytes().into()), self.b.constant(ir::Type::I64, layout.bytes));
        self.store(counter, Type::LONG, next);
        let goes_on = self.b.compare(Comparison::LT, next, bytes);
        self.b.branch(goes_on, body, end);
        self.b.switch_to(end);
        Ok(())
    }
}

/// The widest integer that this alignment allows.
fn word(align: u32) -> Scalar {
    [Scalar::U8, Scalar::U16, Scalar::U32, Scalar::U64][align.ilog2().min(3) as usize]
}

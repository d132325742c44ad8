//! Variables: constants, locals, and those in shared, constant and global memory.

use super::initialize::Start;
use super::{Checked, Checker, Entity, advise, fail, follow_on};
use crate::ir::Space;
use crate::syntax::ast::{Expr, Initializer, Item, ItemKind, Specifiers, TypeExpr};
use crate::tree::*;

/// A variable that has its memory, and the effects that fill it.
struct Defined<'a> {
    place: Ref<'a>,
    effects: Vec<Ref<'a>>,
}

impl Defined<'_> {
    fn holds_address(&self) -> bool {
        let is_address = |value: Ref| value.ty.pointee().is_some() && value.bits().is_none();
        let mut found = false;
        for effect in &self.effects {
            effect.walk(|term| found |= matches!(term.node, Node::Assign(_, value) if is_address(value)));
        }
        found
    }
}

impl<'a> Checker<'a> {
    pub(super) fn start(&mut self, initializer: Initializer<'a>) -> Checked<Start<'a>> {
        Ok(match initializer {
            Initializer::Absent => Start::Default,
            Initializer::Value(value) => Start::From(self.expression(value)?),
            Initializer::Arguments(arguments) => Start::Arguments(self.expressions(arguments)?),
        })
    }

    fn variable_type(&mut self, item: &Item<'a>, spelled: &TypeExpr<'a>, start: Start<'a>) -> Checked<Type<'a>> {
        let ty = match start {
            Start::From(&Term { node: Node::List(&[value]), .. }) | Start::From(value) | Start::Arguments(&[value])
                if spelled.has_auto() =>
            {
                self.deduced_type(spelled, value)?
            }
            _ => self.resolve_type(spelled)?,
        };
        if ty.is_void() {
            return fail(format!("`{}` cannot be `void`", item.name));
        }
        Ok(self.qualified(ty, Type { is_const: item.specifiers.is_constexpr, ..Type::VOID }))
    }

    fn define(&mut self, item: &Item<'a>, place: Ref<'a>, start: Start<'a>) -> Checked<Defined<'a>> {
        let (mut effects, Node::Local(local)) = (Vec::new(), place.node) else { return follow_on() };
        let ty = self.initialize(place, start, &mut effects)?;
        if matches!(ty.kind, Kind::Array(_, 0)) {
            return fail(format!("the array `{}` needs a length", item.name));
        }
        let layout = self.layout(ty)?;
        let align = layout.align.max(self.alignment(item.specifiers.alignment)?);
        self.locals[local] = Local { ty, layout: Layout { align, ..layout }, ..self.locals[local] };
        Ok(Defined { place: self.retyped(place, ty), effects })
    }

    /// A `const` number whose value is known needs no memory.
    fn as_constant(&mut self, item: &Item<'a>, defined: &Defined<'a>) -> Checked<Option<Entity<'a>>> {
        let ty = defined.place.ty;
        let [Term { node: Node::Assign(_, value), .. }] = defined.effects[..] else { return Ok(None) };
        if !ty.is_const || ty.is_volatile || ty.number().is_none() {
            return Ok(None);
        }
        let bits = if item.specifiers.is_constexpr { Some(self.bits_of(value)?) } else { self.bits_of(value).ok() };
        Ok(bits.map(|bits| Entity::Value(self.retyped(self.constant(ty, bits), ty))))
    }

    /// Declares a variable in a block, and gives the effects that initialize it.
    pub fn local_variable(&mut self, item: &'a Item<'a>) -> Checked<Vec<Ref<'a>>> {
        let ItemKind::Variable(spelled, initializer) = item.kind else { return Ok(Vec::new()) };
        let Specifiers { is_static, is_shared, is_constant, is_device, is_extern, is_constexpr, .. } = item.specifiers;
        if (is_static && !is_constexpr) || is_shared || is_constant || is_device || is_extern {
            let entity = self.static_variable(item);
            self.bind(item.name, entity.clone().unwrap_or(Entity::Broken));
            return entity.map(|_| Vec::new());
        }
        // The name is known within its own initializer, and stays known if that is wrong.
        let early = if spelled.has_auto() { None } else { Some(self.new_local(item, spelled, Start::Default)) };
        let usable = early.clone().and_then(Result::ok).filter(|place| !place.ty.is_const);
        self.bind(item.name, usable.map_or(Entity::Broken, |place| Entity::Local(place, self.frame.routine)));
        let start = self.start(initializer)?;
        let place = early.unwrap_or_else(|| self.new_local(item, spelled, start))?;
        let defined = self.define(item, place, start)?;
        if let Some(constant) = self.as_constant(item, &defined)? {
            self.bind(item.name, constant);
            return Ok(Vec::new());
        }
        if let (true, Node::Local(local)) = (is_constexpr && place.ty.scalar().is_none(), place.node) {
            self.locals[local].known = Some(self.bytes_of(&defined.effects, local)?);
        }
        self.bind(item.name, Entity::Local(defined.place, self.frame.routine));
        if let (true, Some(anonymous)) = (item.name.is_empty(), place.ty.record()) {
            for field in self.records[anonymous].fields {
                self.bind(field.name, Entity::Local(self.field_of(place, field), self.frame.routine));
            }
        }
        Ok(defined.effects)
    }

    fn new_local(&mut self, item: &Item<'a>, spelled: &TypeExpr<'a>, start: Start<'a>) -> Checked<Ref<'a>> {
        let ty = self.variable_type(item, spelled, start)?;
        self.named_local(ty)
    }

    pub(super) fn static_variable(&mut self, item: &'a Item<'a>) -> Checked<Entity<'a>> {
        let ItemKind::Variable(spelled, initializer) = item.kind else { return follow_on() };
        let Specifiers { is_shared, is_constant, is_device, is_extern, .. } = item.specifiers;
        if is_extern && item.span.known().is_none() {
            return self.geometry(item.name, spelled).map(Entity::Value);
        }
        let space = match () {
            _ if is_shared => Some(Space::Shared),
            _ if is_constant => Some(Space::Constant),
            _ => (is_device || self.frame.is_device).then_some(Space::Global),
        };
        let start = self.start(initializer)?;
        let mut ty = self.variable_type(item, spelled, start)?;
        let is_default = matches!(start, Start::Default);
        let initial = if is_shared && !is_default {
            return advise(
                "a `__shared__` variable cannot have an initializer",
                "Let the threads assign it, then call `__syncthreads()`.",
            );
        } else if is_shared {
            None
        } else if is_default && !item.specifiers.is_constexpr {
            self.constructed_bytes(item, ty)?
        } else {
            let place = self.local(ty)?;
            let defined = self.define(item, place, start)?;
            if let Some(constant) = self.as_constant(item, &defined)?.filter(|_| !is_constant) {
                return Ok(constant);
            }
            ty = defined.place.ty;
            // No address is known until the launch, so each use makes the value anew, and none may change it.
            if let (true, Node::Local(local)) =
                (defined.holds_address() && (space.is_some() || ty.is_const), place.node)
            {
                self.locals[local].is_named = true;
                return Ok(Entity::Value(self.filled(&defined.effects, defined.place)));
            }
            self.initial_bytes(&defined, space)?
        };
        let mut layout = self.layout(ty)?;
        layout.align = layout.align.max(self.alignment(item.specifiers.alignment)?);
        match (is_extern && is_shared, layout.bytes) {
            (true, _) => layout.bytes = 0,
            (false, 0) if is_shared => {
                return advise(format!("the array `{}` needs a length", item.name), "Or make it `extern __shared__`.");
            }
            (false, 0) => return fail(format!("the array `{}` needs a length", item.name)),
            _ => {}
        }
        let id = self.statics.push(Static { name: item.name, span: item.span, ty, layout, space, initial });
        Ok(Entity::Value(self.followed(self.make(Node::Static(id), ty, Category::Place))))
    }

    /// What a struct's constructor or default values leave in it. nvcc too allows only those that it can compute.
    fn constructed_bytes(&mut self, item: &Item<'a>, ty: Type<'a>) -> Checked<Option<&'a [u8]>> {
        if self.layout(ty).map(|_| !self.needs_construction(ty))? {
            return Ok(None);
        }
        // One element tells whether there is anything to do for the rest.
        let mut bytes = None;
        for ty in [ty.innermost(), ty] {
            let defined = self.local(ty).and_then(|place| self.define(item, place, Start::Default))?;
            bytes = self.initial_bytes(&defined, None)?.filter(|bytes| !bytes.is_empty());
            if bytes.is_none() {
                break;
            }
        }
        Ok(bytes)
    }

    /// A variable of the host may be computed when the program starts, and is then unknown.
    fn initial_bytes(&mut self, defined: &Defined<'a>, space: Option<Space>) -> Checked<Option<&'a [u8]>> {
        let Node::Local(local) = defined.place.node else { return follow_on() };
        match space {
            None if defined.holds_address() => Ok(None),
            None => Ok(self.bytes_of(&defined.effects, local).ok()),
            Some(_) => self.bytes_of(&defined.effects, local).map(Some),
        }
    }

    pub(super) fn string(&mut self, text: &[u8]) -> Ref<'a> {
        let character = Type { is_const: true, ..Type::of(warpscope_model::Scalar::I8) };
        let ty = self.array(character, text.len() as u32 + 1);
        let (layout, initial) = (Layout { bytes: text.len() as u64 + 1, align: 1 }, Some(self.slice(text)));
        let id =
            self.statics.push(Static { name: "", span: self.span, ty, layout, space: Some(Space::Global), initial });
        self.make(Node::Static(id), ty, Category::Place)
    }

    pub(super) fn static_assertion(&mut self, condition: &Expr<'a>, message: &[u8]) -> Checked<()> {
        match (self.constant_condition(condition)?, message) {
            (true, _) => Ok(()),
            (false, []) => fail("this static assertion fails"),
            // The prelude's own assertions speak for themselves.
            (false, _) if condition.span.known().is_none() => fail(String::from_utf8_lossy(message)),
            (false, _) => fail(format!("this static assertion fails: {}", String::from_utf8_lossy(message))),
        }
    }
}

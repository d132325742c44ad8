//! The typed tree that checking yields. It has only scalars and places in memory: references are pointers, and every
//! struct or array that an expression gives lies in a temporary. Statements are flattened to steps and jumps.

use warpscope_model::{Scalar, Span};

use crate::arithmetic::Operator;
use crate::ir::{Op, Space, Unroll, ids};

ids! {
    RecordId "record";
    EnumId "enum";
    /// A function, with its template arguments filled in.
    RoutineId "routine";
    LocalId "local";
    /// A variable that outlives a call, or a string literal.
    StaticId "static";
    Label "label";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type<'a> {
    pub kind: Kind<'a>,
    pub is_const: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind<'a> {
    Void,
    Null,
    Scalar(Scalar),
    Enum(EnumId, Scalar),
    Pointer(&'a Type<'a>),
    /// Only declarations have this type, and no term does.
    Reference {
        to: &'a Type<'a>,
        is_rvalue: bool,
    },
    /// A length of 0 is unknown.
    Array(&'a Type<'a>, u32),
    Record(RecordId),
    /// Each function is a type of its own, so that a template can call the one that it is passed.
    Function(RoutineId),
}

impl<'a> Type<'a> {
    pub const VOID: Self = Self::new(Kind::Void);
    pub const BOOL: Self = Self::of(Scalar::Bool);
    pub const INT: Self = Self::of(Scalar::I32);
    pub const LONG: Self = Self::of(Scalar::I64);
    pub const SIZE: Self = Self::of(Scalar::U64);

    pub const fn new(kind: Kind<'a>) -> Self {
        Self { kind, is_const: false, is_volatile: false }
    }

    pub const fn of(scalar: Scalar) -> Self {
        Self::new(Kind::Scalar(scalar))
    }

    pub fn plain(self) -> Self {
        Self::new(self.kind)
    }

    /// How it is held, if it fits a register.
    pub fn scalar(self) -> Option<Scalar> {
        match self.kind {
            Kind::Null | Kind::Pointer(_) | Kind::Reference { .. } => Some(Scalar::U64),
            Kind::Function(_) => Some(Scalar::U8),
            _ => self.number(),
        }
    }

    pub fn number(self) -> Option<Scalar> {
        if let Kind::Scalar(scalar) | Kind::Enum(_, scalar) = self.kind { Some(scalar) } else { None }
    }

    pub fn integer(self) -> Option<Scalar> {
        self.number().filter(|scalar| !scalar.is_float())
    }

    pub fn pointee(self) -> Option<Self> {
        if let Kind::Pointer(to) = self.kind { Some(*to) } else { None }
    }

    pub fn referent(self) -> Option<Self> {
        if let Kind::Reference { to, .. } = self.kind { Some(*to) } else { None }
    }

    pub fn record(self) -> Option<RecordId> {
        if let Kind::Record(record) = self.kind { Some(record) } else { None }
    }

    pub fn is_void(self) -> bool {
        self.kind == Kind::Void
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind, Kind::Array(..))
    }

    /// The element of an array of any rank, or the type itself.
    pub fn innermost(mut self) -> Self {
        while let Kind::Array(element, _) = self.kind {
            self = *element;
        }
        self
    }

    /// Whether it has every qualifier of `other`.
    pub fn covers(self, other: Self) -> bool {
        let (this, other) = (self.innermost(), other.innermost());
        this.is_const >= other.is_const && this.is_volatile >= other.is_volatile
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    pub node: Node<'a>,
    pub ty: Type<'a>,
    pub category: Category,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Value,
    /// A place that no name refers to.
    Temporary,
    Place,
}

pub type Ref<'a> = &'a Term<'a>;

#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Local(LocalId),
    Static(StaticId),
    Dereference(Ref<'a>),
    /// The part of a place at this offset.
    Part(Ref<'a>, u64),
    /// A bit field within an integer. The checker turns its uses into shifts and masks.
    Bits(Ref<'a>, Bits),

    Constant(u64),
    /// A component of `threadIdx` or the like.
    Geometry(Op),
    Load(Ref<'a>),
    Address(Ref<'a>),
    Convert(Ref<'a>),
    Negate(Ref<'a>),
    /// Of a `bool`, or of each bit of an integer.
    Not(Ref<'a>),
    Binary(Operator, Ref<'a>, Ref<'a>),
    Call(RoutineId, &'a [Ref<'a>]),
    /// The format, and the place where the arguments are packed.
    Print(Ref<'a>, Ref<'a>),
    Assign(Ref<'a>, Ref<'a>),
    /// `+=`, `++` and the like, computed in `scalar`.
    Update {
        place: Ref<'a>,
        operator: Operator,
        operand: Ref<'a>,
        scalar: Scalar,
        gives_old: bool,
    },
    /// From the second place to the first, which is the result.
    Copy(Ref<'a>, Ref<'a>),
    Zero(Ref<'a>),

    /// These two are places if their results are.
    Conditional(Ref<'a>, Ref<'a>, Ref<'a>),
    Sequence(&'a [Ref<'a>], Ref<'a>),

    /// These two wait to learn what they initialize, and never leave the checker.
    List(&'a [Ref<'a>]),
    Designated(&'a str, Ref<'a>),
}

impl<'a> Term<'a> {
    pub fn is_place(&self) -> bool {
        self.category != Category::Value
    }

    /// Whether it is a local that was made for it alone.
    pub fn is_whole(&self) -> bool {
        matches!(self.node, Node::Sequence(_, Term { node: Node::Local(_), .. }))
    }

    pub fn bits(&self) -> Option<u64> {
        if let Node::Constant(bits) = self.node { Some(bits) } else { None }
    }

    /// How its value is held.
    pub fn scalar(&self) -> Scalar {
        self.ty.scalar().unwrap_or(Scalar::U64)
    }

    pub fn each_child(&self, mut visit: impl FnMut(Ref<'a>)) {
        use Node::*;
        match self.node {
            Local(_) | Static(_) | Constant(_) | Geometry(_) => {}
            Dereference(a)
            | Part(a, _)
            | Bits(a, _)
            | Load(a)
            | Address(a)
            | Convert(a)
            | Negate(a)
            | Not(a)
            | Zero(a)
            | Designated(_, a) => visit(a),
            Binary(_, a, b) | Print(a, b) | Assign(a, b) | Copy(a, b) | Update { place: a, operand: b, .. } => {
                [a, b].into_iter().for_each(visit);
            }
            Conditional(a, b, c) => [a, b, c].into_iter().for_each(visit),
            Call(_, terms) | List(terms) => terms.iter().copied().for_each(visit),
            Sequence(terms, last) => terms.iter().copied().chain([last]).for_each(visit),
        }
    }

    /// Visits it and all the terms within it.
    pub fn walk(&'a self, mut visit: impl FnMut(Ref<'a>)) {
        let mut rest = vec![self];
        while let Some(term) = rest.pop() {
            visit(term);
            term.each_child(|child| rest.push(child));
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Do(Ref<'a>),
    Mark(Label, Unroll),
    Jump(Label, Span),
    Branch { test: Ref<'a>, yes: Label, no: Label, repeats: bool },
    Return(Option<Ref<'a>>, Span),
}

impl<'a> Step<'a> {
    pub fn term(self) -> Option<Ref<'a>> {
        match self {
            Self::Do(term) | Self::Branch { test: term, .. } | Self::Return(Some(term), _) => Some(term),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// Any `this`, the declared parameters, then the address for a result that is a struct. A struct comes as the
    /// address of its copy.
    pub parameters: &'a [LocalId],
    pub steps: &'a [Step<'a>],
    pub labels: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Local<'a> {
    pub ty: Type<'a>,
    pub layout: Layout,
    /// It is a variable or a parameter, and no temporary.
    pub is_named: bool,
    /// The leading bytes of a `constexpr` struct or array. The rest are zero.
    pub known: Option<&'a [u8]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Static<'a> {
    pub name: &'a str,
    pub span: Span,
    pub ty: Type<'a>,
    /// Its size is 0 for an `extern __shared__` array.
    pub layout: Layout,
    /// `None` for a variable of the host.
    pub space: Option<Space>,
    /// Its leading bytes. The rest are zero.
    pub initial: Option<&'a [u8]>,
}

impl Static<'_> {
    /// Whether it is out of a kernel's reach. The value of one of the host's constants is not.
    pub fn is_hosts(&self) -> bool {
        self.space.is_none() && !(self.ty.innermost().is_const && self.initial.is_some())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub bytes: u64,
    pub align: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// Empty for a base class or an anonymous union.
    pub name: &'a str,
    pub ty: Type<'a>,
    pub offset: u64,
    pub is_base: bool,
    pub bits: Option<Bits>,
}

#[derive(Clone, Copy, Debug)]
pub struct Bits {
    pub shift: u32,
    pub width: u32,
}

impl<'a> Field<'a> {
    /// One that has no place yet.
    pub fn new(name: &'a str, ty: Type<'a>) -> Self {
        Self { name, ty, offset: 0, is_base: false, bits: None }
    }
}

//! The syntax tree, in an arena. A syntax error is a node, and is reported only if the chosen kernel needs that node.

use warpscope_model::{Scalar, Span};

use super::Token;

#[derive(Clone, Copy, Debug)]
pub struct SyntaxError<'a> {
    pub message: &'a str,
    pub span: Span,
    pub mend: Mend,
    /// It is in the heading of a function, and so leaves the layout of the class around it alone.
    pub is_in_function: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Mend {
    Unknown,
    Append(&'static str),
    Replace(&'static str),
    /// It is valid CUDA that is left out, and this is the way forward.
    Avoid(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    pub is_global: bool,
    pub qualifiers: &'a [Segment<'a>],
    pub last: Segment<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Segment<'a> {
    pub name: &'a str,
    pub arguments: Option<&'a [Argument<'a>]>,
    pub span: Span,
}

impl<'a> Path<'a> {
    pub const fn plain(name: &'a str, span: Span) -> Self {
        Self { is_global: false, qualifiers: &[], last: Segment { name, arguments: None, span } }
    }

    /// Its name, if it has no qualifier.
    pub fn simple(&self) -> Option<&'a str> {
        (self.qualifiers.is_empty() && !self.is_global).then_some(self.last.name)
    }
}

/// The argument of a template or of `sizeof`. A lone name is a `Value`, whatever it names.
#[derive(Clone, Copy, Debug)]
pub enum Argument<'a> {
    Type(&'a TypeExpr<'a>),
    Value(&'a Expr<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum TypeExpr<'a> {
    Void,
    Auto,
    Scalar(Scalar),
    Named(&'a Path<'a>),
    Decltype(&'a Expr<'a>),
    /// `decltype(a)::value_type`.
    Member(&'a Self, &'a Segment<'a>),
    Qualified {
        of: &'a Self,
        is_const: bool,
        is_volatile: bool,
    },
    Pointer {
        to: &'a Self,
        is_restrict: bool,
    },
    Reference {
        to: &'a Self,
        is_rvalue: bool,
    },
    Array(&'a Self, Option<&'a Expr<'a>>),
    /// Before `...`.
    Pack(&'a Self),
    Broken(&'a SyntaxError<'a>),
}

impl TypeExpr<'_> {
    pub fn has_auto(&self) -> bool {
        match *self {
            Self::Auto => true,
            Self::Qualified { of: inner, .. } | Self::Pointer { to: inner, .. } | Self::Reference { to: inner, .. } => {
                inner.has_auto()
            }
            _ => false,
        }
    }

    pub fn is_restrict(&self) -> bool {
        match *self {
            Self::Qualified { of, .. } => of.is_restrict(),
            Self::Pointer { is_restrict, .. } => is_restrict,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

impl<'a> Expr<'a> {
    pub fn without_casts(&self) -> &Self {
        if let ExprKind::Cast { operand, .. } = self.kind { operand.without_casts() } else { self }
    }

    /// Visits it and, wherever `visit` gives true, the expressions within, from left to right.
    pub fn walk(&'a self, mut visit: impl FnMut(&'a Self) -> bool) {
        use ExprKind::*;
        let mut rest = vec![self];
        while let Some(expression) = rest.pop() {
            match expression.kind {
                _ if !visit(expression) => {}
                Unary(_, a)
                | Postfix(_, a)
                | Member(a, _)
                | Cast { operand: a, .. }
                | Construct(_, Initializer::Value(a)) => rest.push(a),
                Binary(_, a, b) => rest.extend([b, a]),
                Conditional(a, b, c) => rest.extend([c, b, a]),
                Call(callee, each) => rest.extend(each.iter().rev().chain([callee])),
                List(each) | Construct(_, Initializer::Arguments(each)) => rest.extend(each.iter().rev()),
                _ => {}
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    Literal(Scalar, u64),
    String(&'a [u8]),
    Null,
    Name(&'a Path<'a>),
    /// Also `->`, which a `Member` then follows.
    Unary(&'a str, &'a Expr<'a>),
    Postfix(&'a str, &'a Expr<'a>),
    /// Also assignments, the comma and `[]`.
    Binary(&'a str, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    Call(&'a Expr<'a>, &'a [Expr<'a>]),
    Member(&'a Expr<'a>, &'a Segment<'a>),
    /// The member or element at this position, for a structured binding.
    Nth(&'a Expr<'a>, usize),
    Cast {
        to: &'a TypeExpr<'a>,
        operand: &'a Expr<'a>,
        reinterprets: bool,
    },
    /// `T(a, b)` or `T{a, b}`.
    Construct(&'a TypeExpr<'a>, Initializer<'a>),
    List(&'a [Expr<'a>]),
    /// `.x = 1`, within a list.
    Designated(&'a str, &'a Expr<'a>),
    /// Before `...`.
    Expand(&'a Expr<'a>),
    /// What stands before and after the `...` of a fold.
    Fold(&'a str, [Option<&'a Expr<'a>>; 2]),
    PackSize(&'a Path<'a>),
    SizeOf(Argument<'a>),
    AlignOf(Argument<'a>),
    Lambda(&'a Lambda<'a>),
    Launch(&'a Launch<'a>),
    /// `new T[n]`, which only the host code may use.
    New,
}

#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub kernel: &'a Expr<'a>,
    pub configuration: &'a [Expr<'a>],
    pub arguments: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Lambda<'a> {
    /// `=` or `&` by itself has no name.
    pub captures: &'a [Capture<'a>],
    /// Its `operator()`.
    pub call: Item<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Capture<'a> {
    pub name: &'a str,
    pub by_reference: bool,
    pub value: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Initializer<'a> {
    Absent,
    /// After `=`, or a list in braces.
    Value(&'a Expr<'a>),
    Arguments(&'a [Expr<'a>]),
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt<'a> {
    pub kind: StmtKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind<'a> {
    Expr(&'a Expr<'a>),
    Declare(&'a [Item<'a>]),
    Block(&'a [Stmt<'a>]),
    /// An `if` with its `else if`s, flat so that a long chain is not a deep one.
    If(&'a [Branch<'a>], Option<&'a Stmt<'a>>),
    Loop(&'a Loop<'a>),
    Switch(&'a Expr<'a>, &'a Stmt<'a>),
    /// `default` has no value.
    Case(Option<&'a Expr<'a>>),
    Label(&'a str),
    Goto(&'a str),
    Break,
    Continue,
    Return(Option<&'a Expr<'a>>),
    Broken(&'a SyntaxError<'a>),
}

#[derive(Clone, Copy, Debug)]
pub struct Branch<'a> {
    pub is_constexpr: bool,
    pub start: Option<&'a Stmt<'a>>,
    pub test: &'a Expr<'a>,
    pub body: &'a Stmt<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop<'a> {
    pub start: Option<&'a Stmt<'a>>,
    pub test: Option<&'a Expr<'a>>,
    pub step: Option<&'a Expr<'a>>,
    pub body: &'a Stmt<'a>,
    pub tests_first: bool,
    /// `#pragma unroll`, with its count.
    pub unroll: Option<Option<&'a Expr<'a>>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub name: &'a str,
    pub span: Span,
    /// The byte at which its specifiers start.
    pub start: u32,
    pub kind: ItemKind<'a>,
    pub specifiers: Specifiers<'a>,
    pub template: Option<&'a [TemplateParameter<'a>]>,
    /// The `<float>` of `struct Traits<float>`.
    pub specialization: Option<&'a [Argument<'a>]>,
    /// The class of a member that is defined outside it.
    pub owner: Option<&'a Owner<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Owner<'a> {
    pub name: &'a str,
    pub template: &'a [TemplateParameter<'a>],
}

impl<'a> Item<'a> {
    pub fn new(name: &'a str, span: Span, kind: ItemKind<'a>) -> Self {
        Self {
            name,
            span,
            start: span.start,
            kind,
            specifiers: Specifiers::default(),
            template: None,
            specialization: None,
            owner: None,
        }
    }

    pub fn function(&self) -> Option<&'a Function<'a>> {
        if let ItemKind::Function(function) = self.kind { Some(function) } else { None }
    }

    /// `template <>`.
    pub fn is_specialization(&self) -> bool {
        self.template.is_some_and(<[_]>::is_empty)
    }

    /// `typedef struct Node Node;`
    pub fn names_its_own_tag(&self) -> bool {
        matches!(self.kind, ItemKind::Alias(TypeExpr::Named(path)) if path.simple() == Some(self.name))
    }

    /// Whether it is the constructor or assignment that copies its class.
    pub fn copies(&self, class: &str) -> bool {
        let Some(Function { parameters: [first], is_defaulted: false, .. }) = self.function() else { return false };
        let mut of = first.of;
        while let TypeExpr::Reference { to: inner, is_rvalue: false } | TypeExpr::Qualified { of: inner, .. } = of {
            of = inner;
        }
        matches!(self.name, CONSTRUCTOR | "operator=")
            && self.template.is_none()
            && matches!(of, TypeExpr::Named(path) if path.last.name == class)
    }

    /// All of the prelude does, and a `constexpr` function as under `--expt-relaxed-constexpr`.
    pub fn runs_on_device(&self) -> bool {
        let Specifiers { is_device, is_kernel, is_constexpr, .. } = self.specifiers;
        is_device || is_kernel || is_constexpr || self.span.known().is_none()
    }

    pub fn body(&self) -> Option<&'a Body<'a>> {
        self.function()?.body.as_ref()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ItemKind<'a> {
    /// An anonymous struct or union is a variable with no name.
    Variable(&'a TypeExpr<'a>, Initializer<'a>),
    Function(&'a Function<'a>),
    Record(&'a Record<'a>),
    Enum(&'a Enum<'a>),
    Alias(&'a TypeExpr<'a>),
    Namespace(&'a [Item<'a>]),
    UsingNamespace(&'a Path<'a>),
    /// `using std::min`, or the alias of a namespace.
    Using(&'a Path<'a>),
    StaticAssert(&'a Expr<'a>, &'a [u8]),
    /// `template __global__ void k<4>(float*);`
    Instantiation(&'a Function<'a>),
    Broken(&'a SyntaxError<'a>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Specifiers<'a> {
    pub is_kernel: bool,
    pub is_device: bool,
    pub is_shared: bool,
    pub is_constant: bool,
    pub is_constexpr: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_typedef: bool,
    pub is_friend: bool,
    pub is_explicit: bool,
    pub is_virtual: bool,
    pub is_packed: bool,
    pub alignment: Option<Argument<'a>>,
    /// Of a bit field.
    pub width: Option<&'a Expr<'a>>,
    pub launch_bounds: &'a [Expr<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: &'a str,
    /// `None` for a type parameter.
    pub value_type: Option<&'a TypeExpr<'a>>,
    pub default: Option<Argument<'a>>,
    pub is_pack: bool,
}

impl<'a> TemplateParameter<'a> {
    pub const fn of_type(name: &'a str) -> Self {
        Self { name, value_type: None, default: None, is_pack: false }
    }
}

/// Constructors, destructors and conversions go by names that no program can spell.
pub const CONSTRUCTOR: &str = "constructor of";
pub const DESTRUCTOR: &str = "destructor of";
pub const CONVERSION: &str = "conversion of";

#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    pub result: &'a TypeExpr<'a>,
    pub parameters: &'a [Parameter<'a>],
    pub is_const: bool,
    pub is_variadic: bool,
    /// `= default`.
    pub is_defaulted: bool,
    pub initializers: &'a [(Path<'a>, Initializer<'a>)],
    pub body: Option<Body<'a>>,
}

impl<'a> Function<'a> {
    pub fn pack(&self) -> Option<&'a Parameter<'a>> {
        self.parameters.last().filter(|last| matches!(last.of, TypeExpr::Pack(_)))
    }

    /// The one that takes the argument at this position.
    pub fn parameter(&self, position: usize) -> Option<&'a Parameter<'a>> {
        self.parameters.get(position).or(self.pack())
    }

    pub fn is_empty(&self) -> bool {
        self.is_defaulted || self.body.is_some_and(|body| body.tokens.len() == "{}".len())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    pub name: &'a str,
    pub span: Span,
    pub of: &'a TypeExpr<'a>,
    pub default: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// With its braces.
    pub tokens: &'a [Token<'a>],
    /// The local names around it that bear on parsing.
    pub context: &'a [(&'a str, NameKind)],
    /// Braces that do not match.
    pub fault: Option<&'a SyntaxError<'a>>,
}

/// All that the parser needs to know of a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NameKind {
    pub is_type: bool,
    pub is_template: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub is_union: bool,
    pub bases: &'a [TypeExpr<'a>],
    /// `None` where it is only declared.
    pub members: Option<&'a [Item<'a>]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Enum<'a> {
    pub is_scoped: bool,
    pub underlying: Option<&'a TypeExpr<'a>>,
    pub enumerators: &'a [(&'a str, Option<&'a Expr<'a>>)],
}

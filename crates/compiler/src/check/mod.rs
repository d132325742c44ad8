//! Resolves names, instantiates templates and checks types. Nothing is looked at until something needs it, so host
//! code and other kernels cannot get in the way.

mod assign;
mod call;
mod convert;
mod evaluate;
mod expression;
mod function;
mod initialize;
mod lambda;
mod operator;
mod overload;
mod pack;
mod record;
mod scope;
mod statement;
mod suggest;
mod template;
mod terms;
mod types;
mod variable;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use warpscope_model::{Diagnostic, Span};

pub use evaluate::{Machine, OBJECT_SHIFT};
pub use function::Routine;
pub use scope::{DeclarationId, Entity, GLOBAL, ScopeId};
pub use template::TemplateArgument;

use crate::ir::Table;
use crate::syntax::Names;
use crate::tree::*;
use crate::{limits, syntax};

pub type Error = Box<Diagnostic>;
pub type Checked<T> = Result<T, Error>;

/// What the user's text is compiled with.
pub struct Setting<'a> {
    pub source: &'a str,
    pub missing_headers: Vec<String>,
    pub macros: syntax::Macros<'a>,
    /// As `__CUDA_ARCH__`.
    pub architecture: u32,
    pub fast_math: bool,
}

pub struct Checker<'a> {
    pub arena: &'a Bump,
    pub names: Names<'a>,
    setting: Setting<'a>,

    scopes: Table<ScopeId, scope::Scope<'a>>,
    pub declarations: Table<DeclarationId, scope::Declaration<'a>>,
    /// Definitions that stand outside their class or namespace, by its name and their own.
    pub outside: FxHashMap<(&'a str, &'a str), Vec<&'a syntax::ast::Item<'a>>>,
    /// `None` while it is being worked out.
    instances: FxHashMap<(DeclarationId, &'a [TemplateArgument<'a>]), Option<Checked<Entity<'a>>>>,
    pub kernels: Vec<DeclarationId>,
    pub records: Table<RecordId, record::Record<'a>>,
    enums: Table<EnumId, ScopeId>,
    pub routines: Table<RoutineId, Routine<'a>>,
    pub locals: Table<LocalId, Local<'a>>,
    pub statics: Table<StaticId, Static<'a>>,

    pub scope: ScopeId,
    frame: statement::Frame<'a>,
    expansion: Option<pack::Expansion>,
    /// Where new terms are placed.
    span: Span,
    depth: u32,
    template_instances: usize,
    steps: u64,
    /// How many more unknown names get a search for a near one.
    pub suggestions: usize,
}

pub struct SetAside {
    steps: u64,
    suggestions: usize,
}

pub fn error(message: impl Into<String>) -> Error {
    Box::new(Diagnostic::error(message))
}

pub fn fail<T>(message: impl Into<String>) -> Checked<T> {
    Err(error(message))
}

fn advise<T>(message: impl Into<String>, help: impl Into<String>) -> Checked<T> {
    Err(Box::new(Diagnostic::error(message).with_help(help)))
}

fn refuse<T>(what: &str, way_forward: &str) -> Checked<T> {
    Err(Box::new(crate::unsupported::diagnostic(what, way_forward)))
}

/// The consequence of an error that has been reported.
fn follow_on<T>() -> Checked<T> {
    fail("")
}

impl<'a> Checker<'a> {
    pub fn new(arena: &'a Bump, names: Names<'a>, setting: Setting<'a>) -> Self {
        let mut checker = Self {
            arena,
            names,
            setting,
            scopes: Table::default(),
            declarations: Table::default(),
            outside: FxHashMap::default(),
            instances: FxHashMap::default(),
            kernels: Vec::new(),
            records: Table::default(),
            enums: Table::default(),
            routines: Table::default(),
            locals: Table::default(),
            statics: Table::default(),
            scope: GLOBAL,
            frame: statement::Frame::default(),
            expansion: None,
            span: Span::default(),
            depth: 0,
            template_instances: 0,
            steps: 0,
            suggestions: limits::ERRORS,
        };
        checker.open_global_scope();
        checker
    }

    /// Does work a level deeper. The terms that it makes, and an error with no place of its own, are at `span`.
    pub fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        let outer = std::mem::replace(&mut self.span, span);
        let mut result = self.deeper(work);
        self.span = outer;
        if let Err(error) = &mut result {
            error.span = error.span.or(span.known());
        }
        result
    }

    fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        self.descend()?;
        let result = work(self);
        self.ascend();
        result
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn descend(&mut self) -> Checked<()> {
        self.spend(1)?;
        if self.depth >= limits::DEPTH {
            return fail(format!("expressions, templates and constants nest over {} deep here", limits::DEPTH));
        }
        self.depth += 1;
        Ok(())
    }

    pub fn spend(&mut self, steps: u64) -> Checked<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.is_exhausted() {
            return fail(format!("checking this and computing its constants takes over {} steps", limits::STEPS));
        }
        Ok(())
    }

    fn is_exhausted(&self) -> bool {
        self.steps > limits::STEPS
    }

    /// Starts work whose errors nobody sees, and which may take so many steps apart from the rest.
    pub fn set_aside(&mut self, steps: u64) -> SetAside {
        SetAside {
            steps: std::mem::replace(&mut self.steps, limits::STEPS - steps),
            suggestions: std::mem::take(&mut self.suggestions),
        }
    }

    pub fn resume(&mut self, SetAside { steps, suggestions }: SetAside) {
        // What failed is tried again if a kernel needs it, with steps to spare and a whole message.
        self.instances.retain(|_, instance| !matches!(instance, Some(Err(_))));
        self.routines.iter_mut().for_each(Routine::forget_failure);
        self.records.iter_mut().for_each(record::Record::forget_failure);
        (self.steps, self.suggestions) = (steps, suggestions);
    }

    /// An expression that is not in the file, but may use its macros.
    pub fn parse_expression(&mut self, text: &str) -> Checked<&'a syntax::ast::Expr<'a>> {
        let tokens = syntax::Preprocessor::new(self.arena, self.setting.macros.clone()).hidden(text)?;
        let parsed = syntax::Parser::new(self.arena, tokens, &mut self.names).whole_expression();
        parsed.map_err(|error| self.syntax_error(error))
    }

    /// Sets `*this`, and gives what it was.
    pub fn replace_object(&mut self, object: Option<Ref<'a>>) -> Option<Ref<'a>> {
        std::mem::replace(&mut self.frame.object, object)
    }

    pub fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }
}

//! From the typed tree to the IR.

mod interface;
mod memory;
mod value;

use rustc_hash::FxHashMap;
use warpscope_model::Span;

pub use interface::{Input, inputs, row_type};

use crate::check::{Checked, Checker, fail};
use crate::ir::{self, Block, Builder, Exit, FunctionId, GlobalId, Id, Module, Op, Value};
use crate::tree::*;

struct Lowering<'l, 'a> {
    checker: &'l mut Checker<'a>,
    module: Module,
    functions: FxHashMap<RoutineId, FunctionId>,
    globals: FxHashMap<StaticId, GlobalId>,
    /// The function at hand, and the addresses of its locals.
    b: Builder,
    slots: FxHashMap<LocalId, Value>,
    /// The block of the latest label.
    entered: Block,
    /// The addresses of the structs that a kernel is passed, by the parameters that refer to them.
    structs: FxHashMap<LocalId, Value>,
}

/// The first of `reached` is the kernel.
pub fn module(checker: &mut Checker<'_>, reached: &[RoutineId], name: String) -> Checked<Module> {
    let mut lowering = Lowering {
        checker,
        module: Module { name, ..Module::default() },
        functions: reached.iter().enumerate().map(|(index, &routine)| (routine, FunctionId::new(index))).collect(),
        globals: FxHashMap::default(),
        b: Builder::new(Span::default()),
        slots: FxHashMap::default(),
        entered: Block::ENTRY,
        structs: FxHashMap::default(),
    };
    for &routine in reached {
        let span = lowering.checker.routines[routine].item.span;
        let function = lowering.function(routine, routine == reached[0]);
        lowering.module.functions.push(function.map_err(|mut error| {
            error.span = error.span.or(lowering.b.span.known()).or(span.known());
            error
        })?);
    }
    Ok(lowering.module)
}

fn machine_type(ty: Type) -> ir::Type {
    ty.scalar().map_or(ir::Type::Void, ir::Type::of)
}

impl<'a> Lowering<'_, 'a> {
    fn function(&mut self, routine: RoutineId, is_kernel: bool) -> Checked<ir::Function> {
        let checked = &self.checker.routines[routine];
        let (Some(body), Some(result)) = (checked.body, checked.result) else {
            return fail(format!("`{}` could not be checked", checked.name));
        };
        self.b = Builder::new(checked.item.span);
        self.slots.clear();
        self.entered = Block::ENTRY;
        if is_kernel {
            self.kernel_interface(routine, body)?;
        } else {
            for (position, &parameter) in body.parameters.iter().enumerate() {
                let ty = self.checker.locals[parameter].ty;
                let value = self.b.emit(Op::Parameter(position as u32), machine_type(ty), &[]);
                let place = self.local(parameter)?;
                self.store(place, ty, value);
            }
        }
        self.steps(body, machine_type(result))?;
        Ok(std::mem::replace(&mut self.b, Builder::new(Span::default())).finish())
    }

    fn steps(&mut self, body: Body<'a>, result: ir::Type) -> Checked<()> {
        let mut blocks: Vec<Option<Block>> = vec![None; body.labels as usize];
        let mut block = |b: &mut Builder, label: Label| *blocks[label.index()].get_or_insert_with(|| b.new_block());
        for &step in body.steps {
            match step {
                Step::Do(term) => self.effect(term)?,
                Step::Mark(label, unroll) => {
                    let target = block(&mut self.b, label);
                    self.go_on_in(target);
                    self.b.set_unroll(target, unroll);
                }
                Step::Jump(label, span) => {
                    let target = block(&mut self.b, label);
                    self.b.span = span;
                    self.jump(target);
                }
                Step::Branch { test, yes, no, .. } => {
                    let (yes, no) = (block(&mut self.b, yes), block(&mut self.b, no));
                    self.branch(test, yes, no)?;
                }
                Step::Return(value, span) => {
                    let value = value.map(|value| self.value(value)).transpose()?;
                    // A function that runs off its end gives any value at all.
                    let value = value.or_else(|| (result != ir::Type::Void).then(|| self.b.constant(result, 0)));
                    self.b.span = span;
                    if self.is_live() {
                        self.b.exit(Exit::Return(value));
                    }
                }
            }
        }
        Ok(())
    }

    /// False in the empty block that follows a jump. One that a label starts may yet be jumped to.
    fn is_live(&self) -> bool {
        let block = &self.b.function.blocks[self.b.block];
        self.b.block == self.entered || !block.predecessors.is_empty()
    }

    fn jump(&mut self, target: Block) {
        if self.is_live() {
            self.b.jump(target);
        }
    }

    fn go_on_in(&mut self, block: Block) {
        self.jump(block);
        self.b.switch_to(block);
        self.entered = block;
    }

    /// `&&`, `||` and `!` become jumps.
    fn branch(&mut self, test: Ref<'a>, yes: Block, no: Block) -> Checked<()> {
        match test.node {
            Node::Constant(bits) => self.jump(if bits != 0 { yes } else { no }),
            Node::Not(inner) => self.branch(inner, no, yes)?,
            Node::Conditional(first, taken, other) => {
                let settled = |arm: Ref| arm.bits().map(|bits| if bits != 0 { yes } else { no });
                let arms = [taken, other].map(|arm| (arm, settled(arm).unwrap_or_else(|| self.b.new_block())));
                self.branch(first, arms[0].1, arms[1].1)?;
                for (arm, block) in arms.into_iter().filter(|(arm, _)| arm.bits().is_none()) {
                    self.b.switch_to(block);
                    self.branch(arm, yes, no)?;
                }
            }
            _ => {
                let condition = self.value(test)?;
                self.b.span = test.span;
                self.b.branch(condition, yes, no);
            }
        }
        Ok(())
    }
}

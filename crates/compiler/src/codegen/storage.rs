//! Where each variable in memory lies.

use warpscope_gpu::Card;
use warpscope_isa::{Abi, Place, SharedArray, Variable};
use warpscope_model::{Diagnostic, Span};

use crate::ir::{Function, GlobalId, Module, Op, Slot, Space, Table, sort_by_rank};

/// More than this must be asked for at the launch, on every card.
const MAX_STATIC_SHARED: u32 = 48 * 1024;
/// What dynamic shared memory and the stack frame are aligned to: the widest access.
pub const ALIGNMENT: u32 = 16;

pub struct Storage {
    pub shared: Vec<SharedArray>,
    pub shared_bytes: u32,
    /// The address of the block's shared memory, where it is the same for every block.
    pub shared_start: Option<u32>,
    pub variables: Vec<Variable>,
    pub local_bytes: u32,
    globals: Table<GlobalId, (Space, u32)>,
    slots: Table<Slot, u32>,
}

/// Hands out the bytes of one memory.
struct Room {
    name: &'static str,
    used: u32,
    size: u32,
    help: &'static str,
}

impl Room {
    fn take(&mut self, bytes: u64, align: u32, span: Span) -> Result<u32, Diagnostic> {
        let start = u64::from(self.used).next_multiple_of(align.max(1).into());
        let end = start.saturating_add(bytes);
        if end > self.size.into() {
            let message = format!("this kernel needs {end} bytes of {} memory, but may have {}", self.name, self.size);
            return Err(Diagnostic::error(message).at(span).with_help(self.help));
        }
        self.used = end as u32;
        Ok(start as u32)
    }
}

impl Storage {
    /// Shared and local variables that the function does not use get no room.
    pub fn new(module: &Module, function: &Function, card: &Card) -> Result<Self, Diagnostic> {
        let room = |name, size, help| Room { name, used: 0, size, help };
        let mut shared =
            room("static shared", MAX_STATIC_SHARED, "Use smaller tiles, or an `extern __shared__` array.");
        let mut constant = room("constant", Abi::CONSTANT_BANK_BYTES, "Keep large tables in global memory.");
        let mut local = room("local", Abi::MAX_LOCAL_BYTES, "Keep large arrays in global memory.");
        let (mut used, mut slots) = (module.globals.with(false), function.slots.with(0));
        let counts = function.use_counts();
        for value in function.values.keys().filter(|&value| counts[value] > 0) {
            match function.op(value) {
                Op::Global(global) => used[global] = true,
                Op::Slot(id) => {
                    slots[id] = local.take(function.slots[id].bytes.into(), function.slots[id].align, function.span)?
                }
                _ => {}
            }
        }
        let (mut globals, mut arrays, mut variables) =
            (module.globals.with((Space::Generic, 0)), Vec::new(), Vec::new());
        let mut ids: Vec<_> =
            module.globals.keys().filter(|&id| used[id] || module.globals[id].space != Space::Shared).collect();
        sort_by_rank(&mut ids, |&id| module.globals[id].bytes.is_none().into());
        for id in ids {
            let global = &module.globals[id];
            let (name, element, bytes) = (global.name.clone(), global.element, global.bytes.unwrap_or(0));
            let align = if global.bytes.is_some() { global.align } else { ALIGNMENT };
            let offset = match global.space {
                Space::Shared => shared.take(bytes, align, global.span)?,
                Space::Constant => constant.take(bytes, align, global.span)?,
                _ => 8 * variables.len() as u32,
            };
            globals[id] = (global.space, offset);
            if global.space == Space::Shared {
                let bytes = global.bytes.map(|bytes| bytes as u32);
                arrays.push(SharedArray { name, offset, bytes, element_bytes: element.bytes() });
            } else {
                let place =
                    if global.space == Space::Constant { Place::Constant(offset) } else { Place::Global(offset) };
                variables.push(Variable { name, place, element, bytes, initial: global.initial.clone() });
            }
        }
        Ok(Self {
            shared: arrays,
            shared_bytes: shared.used,
            shared_start: Some(Abi::of(card.capability).shared_start).filter(|_| !card.capability.has_clusters()),
            variables,
            local_bytes: local.used.next_multiple_of(4),
            globals,
            slots,
        })
    }

    /// The space of the variable whose address this is, and its offset there. That of a `__device__` variable is the
    /// offset of its address in constant bank 4.
    pub fn place(&self, op: Op) -> Option<(Space, u32)> {
        match op {
            Op::Global(global) => Some(self.globals[global]),
            Op::Slot(slot) => Some((Space::Local, self.slots[slot])),
            _ => None,
        }
    }
}

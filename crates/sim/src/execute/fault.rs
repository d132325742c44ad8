//! What can go wrong in a running kernel, and how to tell a learner.

use warpscope_isa::{Abi, Opcode, Place};
use warpscope_model::{Diagnostic, Dim3};

use super::access::{Direction, Space};
use super::global::{MAX_TOUCHED_BYTES, locate};
use super::lanes::LANES;
use super::paths::Path;
use super::{Block, Executor, Warp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Violation {
    OutOfBounds,
    Misaligned,
    TooMuchMemory,
    /// The buffer's own expression failed.
    Contents(Box<Diagnostic>),
}

#[derive(Clone, Debug)]
pub enum Fault {
    Access { violation: Violation, space: Space, direction: Direction, address: u64, bytes: u32, lane: u32 },
    Stuck { path: Path, missing: u32 },
    Assertion { condition: String, lane: u32 },
    Trap { lane: u32 },
    Unlinked,
    OffTheEnd,
}

/// An array, and where an address lies in or beyond it.
pub struct Site {
    pub name: String,
    pub index: i64,
    pub length: Option<u64>,
}

/// A position without the dimensions that its size does not use.
fn coordinates(position: Dim3, size: Dim3) -> String {
    match (size.y, size.z) {
        (1, 1) => position.x.to_string(),
        (_, 1) => format!("({}, {})", position.x, position.y),
        _ => position.to_string(),
    }
}

pub fn verb(direction: Direction) -> &'static str {
    match direction {
        Direction::Load => "reads",
        Direction::Store => "writes",
        Direction::Atomic => "updates",
    }
}

impl Executor {
    pub fn thread_name(&self, warp: u32, lane: u32, block: &Block) -> String {
        let (size, grid) = (self.kernel.block, self.kernel.grid);
        let thread = size.position(u64::from(warp) * LANES as u64 + u64::from(lane));
        format!(
            "thread {} of block {}",
            coordinates(thread, size),
            coordinates(self.kernel.grid.position(block.number), grid)
        )
    }

    #[cold]
    pub(super) fn explain(&self, fault: Fault, at: u32, warp: &Warp, block: &Block) -> Box<Diagnostic> {
        let instructions = &self.kernel.program.instructions;
        let thread = |lane| self.thread_name(warp.index, lane, block);
        let mut at = at as usize;
        let diagnostic = match fault {
            Fault::Access { violation: Violation::Contents(cause), .. } => return cause,
            Fault::Access { violation: Violation::TooMuchMemory, .. } => {
                let megabytes = MAX_TOUCHED_BYTES >> 20;
                Diagnostic::error(format!(
                    "the run touches more than {megabytes} MB, which is all that can be simulated"
                ))
                .with_help("Use smaller buffers, or the default run, which samples the grid.")
            }
            Fault::Access { violation, space, direction, address, bytes, lane } => self.explain_access(
                &violation,
                space,
                address,
                bytes,
                &format!("{} {}", thread(lane), verb(direction)),
                block,
            ),
            Fault::Stuck { path, missing } => {
                at = (path.at as usize).saturating_sub(1);
                let (waiter, absent) = (thread(path.lanes.trailing_zeros()), thread(missing.trailing_zeros() % 32));
                if instructions[at].opcode == Opcode::BAR {
                    Diagnostic::error(format!("this barrier cannot complete: {waiter} waits at it, but {absent} goes another way"))
                        .with_help("Every thread of a block must reach the same `__syncthreads()`. Move it out of the condition or loop.")
                } else {
                    Diagnostic::error(format!("this cannot complete: {waiter} waits for {absent}, which goes another way"))
                        .with_help("Every lane in the mask of a `_sync` function must call it. Narrow the mask, or move the call out of the condition.")
                }
            }
            Fault::Assertion { condition, lane } => {
                Diagnostic::error(format!("the assertion `{condition}` fails in {}", thread(lane)))
            }
            Fault::Trap { lane } => Diagnostic::error(format!("{} traps", thread(lane))),
            Fault::Unlinked => Diagnostic::error("this calls a function whose address the linker would supply")
                .with_help("Paste the CUDA C source, or the listing of an optimized build, which inlines its calls."),
            Fault::OffTheEnd => {
                Diagnostic::error("a warp runs past the last instruction").with_help("The listing may be cut short.")
            }
        };
        Box::new(diagnostic.at(instructions[at.min(instructions.len() - 1)].span))
    }

    fn explain_access(
        &self,
        violation: &Violation,
        space: Space,
        address: u64,
        bytes: u32,
        who: &str,
        block: &Block,
    ) -> Diagnostic {
        let site = self.site(space, address, block);
        if *violation == Violation::Misaligned {
            let place = site.map_or(format!("{address:#x}"), |site| format!("`{}[{}]`", site.name, site.index));
            return Diagnostic::error(format!("misaligned access: {who} {bytes} bytes at {place}, which is not a multiple of {bytes} bytes from the start"))
                .with_help("A pointer that is cast to a wider type must be aligned to that type's size.");
        }
        let (cause, help) = match (site, space) {
            (Some(Site { name, index: index @ ..0, .. }), _) => (
                format!("`{name}[{index}]`, before its start"),
                "Guard the access, as in `if (i > 0)`, or clamp the index.",
            ),
            (Some(Site { name, length: Some(0), index }), Space::Shared) => (
                format!("`{name}[{index}]`, but the launch gives it no shared memory"),
                "Give the launch its dynamic shared memory: the third value in `<<<…>>>`.",
            ),
            (Some(Site { name, index, length: Some(length) }), _) => (
                format!("`{name}[{index}]`, but `{name}` has {length} elements"),
                "Guard the access, as in `if (i < n)`, or make the array longer.",
            ),
            (Some(Site { name, index, .. }), _) => {
                (format!("`{name}[{index}]`, beyond the memory of any card"), "Check the index for an overflow.")
            }
            (None, Space::Shared) => {
                let offset = (address as u32).wrapping_sub(self.kernel.abi.shared_start) as i32;
                (
                    format!("byte {offset} of {} bytes of shared memory", block.shared.len()),
                    "Check the index, and the launch's shared memory.",
                )
            }
            (None, Space::Local) => {
                ("outside its own local arrays".into(), "Check the index against the array's length.")
            }
            (None, Space::Constant) => {
                (format!("byte {address} of constant memory, which was not set"), "Check the index.")
            }
            (None, Space::Global) if address < Abi::SHARED_WINDOW => (
                "through a null pointer".into(),
                "Give the pointer a buffer. A pointer that is loaded from memory has none here.",
            ),
            (None, Space::Global) => {
                (format!("at {address:#x}, which is in no buffer"), "Check the pointer and the index.")
            }
        };
        Diagnostic::error(format!("out of bounds: {who} {cause}")).with_help(help)
    }

    pub fn site(&self, space: Space, address: u64, block: &Block) -> Option<Site> {
        let program = &self.kernel.program;
        let site = |name: &str, offset: i64, each: u32, bytes: Option<u64>| Site {
            name: name.to_owned(),
            index: offset.div_euclid(each.max(1).into()),
            length: bytes.map(|bytes| bytes / u64::from(each.max(1))),
        };
        match space {
            Space::Global => {
                let (index, offset) = locate(address);
                let buffer = self.global.buffers().nth(index)?;
                Some(Site { length: buffer.length, ..site(&buffer.name, offset, buffer.element.bytes(), None) })
            }
            Space::Shared => {
                let offset = i64::from((address as u32).wrapping_sub(self.kernel.abi.shared_start) as i32);
                let before = program.shared.iter().filter(|array| i64::from(array.offset) <= offset.max(0));
                let array = before.max_by_key(|array| array.offset)?;
                let bytes = array.bytes.unwrap_or((block.shared.len() as u32).saturating_sub(array.offset));
                Some(site(&array.name, offset - i64::from(array.offset), array.element_bytes, Some(bytes.into())))
            }
            Space::Constant => {
                let placed = program.variables.iter().filter_map(|variable| match variable.place {
                    Place::Constant(start) => Some((i64::from(address as i32) - i64::from(start), variable)),
                    Place::Global(_) => None,
                });
                let (offset, variable) = placed.min_by_key(|(offset, _)| *offset as u64)?;
                Some(site(&variable.name, offset, variable.element.bytes(), Some(variable.bytes)))
            }
            Space::Local => None,
        }
    }
}

//! What the file says of how a kernel is launched. The host code is never compiled: it is followed as far as its values
//! are constant, and whatever cannot be understood is unknown.

mod calls;
mod roles;
mod scan;

use warpscope_model::Dim3;

pub use scan::launches;

use crate::check::{Checked, Checker};
use crate::lower;
use crate::tree::RoutineId;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Host {
    /// These three are those of the kernel's first launch, where they are constant.
    pub grid: Option<Dim3>,
    pub block: Option<Dim3>,
    pub shared: Option<u32>,
    /// The grid comes of a division, and so follows the size of a block.
    pub grid_is_computed: bool,
    /// One for each of the program's parameters.
    pub arguments: Vec<HostArgument>,
    /// Along which axes the kernel reads `threadIdx` or `blockIdx`.
    pub axes: [bool; 3],
    pub reads_block_index: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct HostArgument {
    pub name: String,
    /// Of a scalar, as C text.
    pub value: Option<String>,
    /// Of a buffer, from the pointer to the end.
    pub bytes: Option<u64>,
    pub pinned: bool,
    /// The axis whose index the kernel compares with it.
    pub guards: Option<usize>,
    pub bounds_loop: bool,
    /// Of a pointer to pointers, along each axis: whether each thread, or else each block, picks its own.
    pub row_by_thread: [bool; 3],
    pub row_by_block: [bool; 3],
}

pub struct Launch {
    pub kernel: RoutineId,
    host: Host,
    /// It is not in a branch that is known to be passed over.
    is_reached: bool,
}

/// The first of `reached` is the kernel.
pub fn describe(checker: &mut Checker<'_>, reached: &[RoutineId], launches: &[Launch]) -> Checked<Host> {
    // A launch may have met the kernel's prototype, and not its definition.
    let kernel = &checker.routines[reached[0]];
    let is_same = |launch: &&Launch| {
        let other = &checker.routines[launch.kernel];
        let home = |declaration| checker.declarations[declaration].scope;
        (other.name, other.arguments, other.parameters, home(other.declaration))
            == (kernel.name, kernel.arguments, kernel.parameters, home(kernel.declaration))
    };
    let first = launches.iter().filter(is_same).min_by_key(|launch| !launch.is_reached);
    let mut host = first.map(|launch| launch.host.clone()).unwrap_or_default();
    let inputs = lower::inputs(checker, reached[0])?;
    host.arguments.resize(inputs.len(), HostArgument::default());
    host.arguments.iter_mut().zip(&inputs).for_each(|(argument, input)| argument.name.clone_from(&input.name));
    roles::find(checker, reached, &inputs, &mut host);
    Ok(host)
}

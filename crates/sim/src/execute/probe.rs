//! Looks at what a warp's next instruction would do, without doing it.

use super::lanes::{ALL_LANES, Flag, Row, RowId, mask_of};
use super::operation::Action;
use super::{Executor, Warp};

impl Executor {
    /// The lanes in which its first source is zero.
    pub fn zero_lanes(&mut self, warp: &mut Warp) -> u32 {
        let source = self.kernel.operations[warp.at()].sources[0];
        let wide =
            self.kernel.program.instructions[warp.at()].sources()[0].register().is_some_and(|pair| pair.width == 2);
        let lanes = self.lanes(warp, ALL_LANES);
        mask_of(|lane| lanes.row(source)[lane] == 0 && (!wide || lanes.row(source.plus(1))[lane] == 0))
    }

    /// The result of an instruction that only moves values, if its leading sources, two at most, were these.
    pub fn moved(&mut self, warp: &mut Warp, sources: &[Row]) -> Row {
        let mut op = self.kernel.operations[warp.at()].clone();
        let mut lanes = self.lanes(warp, ALL_LANES);
        (op.result, op.result_flags) = (RowId::SINK, [Flag::SINK; 2]);
        for (position, row) in sources.iter().enumerate() {
            op.sources[position] = RowId::SCRATCH.plus(2 * position as u32);
            *lanes.row_mut(op.sources[position]) = *row;
        }
        if let Action::Compute(compute) = op.action {
            compute(&op, &mut lanes);
        }
        *lanes.row(RowId::SINK)
    }
}

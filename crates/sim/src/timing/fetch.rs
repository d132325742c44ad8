//! An SM's caches for instructions and constants, which start cold.

use warpscope_isa::Abi;

use super::Cycle;
use super::model::{CONSTANT_LINE_BYTES, Costs, Model, Timed};

const ABSENT: Cycle = Cycle::MAX;

#[derive(Clone, Debug)]
pub struct Fetch {
    /// When each line arrives, and whether the lines after it have been asked for.
    lines: Vec<(Cycle, bool)>,
    /// The lines of constants that are operands, and of those that `LDC` loads.
    operand_lines: Vec<Cycle>,
    loaded_lines: Vec<Cycle>,
    pub parameters_near: Cycle,
}

impl Fetch {
    pub fn new(model: &Model) -> Self {
        let lines = model.instructions.iter().map(|timed| timed.line as usize + 1).max().unwrap_or(0);
        Self {
            lines: vec![(ABSENT, false); lines],
            operand_lines: vec![ABSENT; model.constant_lines],
            loaded_lines: Vec::new(),
            parameters_near: ABSENT,
        }
    }

    /// Whether the instruction and any constant of its are there `now`.
    #[inline(always)]
    pub fn has_all_for(&self, timed: &Timed, now: Cycle) -> bool {
        matches!(self.lines[timed.line as usize], (arrival, true) if arrival <= now)
            && timed.constant_line.is_none_or(|line| self.operand_lines[usize::from(line)] <= now)
    }

    /// When a line of instructions that is wanted `now` is there.
    #[inline(always)]
    pub fn instructions(&mut self, line: u32, now: Cycle, costs: &Costs) -> Cycle {
        if !self.lines[line as usize].1 {
            self.lines[line as usize].1 = true;
            let latency = if line == 0 { costs.first_fetch } else { costs.fetch };
            for (arrival, _) in self.lines[line as usize..].iter_mut().take(costs.prefetch_lines) {
                *arrival = (*arrival).min(now + latency);
            }
        }
        self.lines[line as usize].0
    }

    pub fn arrival(&self, line: u32) -> Cycle {
        self.lines[line as usize].0
    }

    #[inline(always)]
    pub fn constant_operand(&mut self, line: u16, now: Cycle, timed: &Timed, costs: &Costs) -> Cycle {
        let (if_absent, arrival) = (self.constant_miss(now, timed, costs), &mut self.operand_lines[usize::from(line)]);
        *arrival = if_absent.min(*arrival);
        *arrival
    }

    #[inline(always)]
    pub fn loaded_constant(&mut self, address: u32, now: Cycle, timed: &Timed, costs: &Costs) -> Cycle {
        let line = (address % Abi::CONSTANT_BANK_BYTES / CONSTANT_LINE_BYTES) as usize;
        if line >= self.loaded_lines.len() {
            self.loaded_lines.resize(line + 1, ABSENT);
        }
        self.loaded_lines[line] = self.constant_miss(now, timed, costs).min(self.loaded_lines[line]);
        self.loaded_lines[line]
    }

    /// When a line of constants that is asked for `now` would come. The program's own lie as far away as its code.
    #[inline(always)]
    fn constant_miss(&mut self, now: Cycle, timed: &Timed, costs: &Costs) -> Cycle {
        self.parameters_near = self.parameters_near.min(now + costs.first_constant);
        self.parameters_near.max(now + if timed.reads_variables { costs.fetch } else { costs.parameter })
    }
}

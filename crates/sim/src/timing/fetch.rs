//! An SM's caches for instructions and constants, which start cold.

use super::Cycle;
use super::model::{Model, Timed};

/// Lines that are asked for ahead of the one being executed.
const PREFETCH_LINES: usize = 32;
const ABSENT: Cycle = Cycle::MAX;

#[derive(Clone, Debug)]
pub struct Fetch {
    /// When each line arrives, and whether the lines after it have been asked for.
    lines: Vec<(Cycle, bool)>,
    /// The lines of constants that are operands, and of those that `LDC` loads.
    operand_lines: Vec<Cycle>,
    loaded_lines: Vec<Cycle>,
}

impl Fetch {
    pub fn new(model: &Model) -> Self {
        let lines = model.instructions.iter().map(|timed| timed.line as usize + 1).max().unwrap_or(0);
        Self {
            lines: vec![(ABSENT, false); lines],
            operand_lines: vec![ABSENT; model.constant_lines],
            loaded_lines: Vec::new(),
        }
    }

    /// Whether the instruction and any constant of its are there `now`.
    #[inline(always)]
    pub fn has_all_for(&self, timed: &Timed, now: Cycle) -> bool {
        let has_line = || matches!(self.lines[timed.line as usize], (arrival, true) if arrival <= now);
        (!timed.starts_line || has_line())
            && timed.constant_line.is_none_or(|line| self.operand_lines[usize::from(line)] <= now)
    }

    /// When a line of instructions that is wanted `now` is there.
    #[inline(always)]
    pub fn instructions(&mut self, line: u32, now: Cycle, latency: Cycle) -> Cycle {
        if !self.lines[line as usize].1 {
            self.lines[line as usize].1 = true;
            for (arrival, _) in self.lines[line as usize..].iter_mut().take(PREFETCH_LINES) {
                *arrival = (*arrival).min(now + latency);
            }
        }
        self.lines[line as usize].0
    }

    pub fn arrival(&self, line: u32) -> Cycle {
        self.lines[line as usize].0
    }

    #[inline(always)]
    pub fn constant_operand(&mut self, line: u16, now: Cycle, latency: Cycle) -> Cycle {
        arrival(&mut self.operand_lines[usize::from(line)], now + latency)
    }

    pub fn loaded_constant(&mut self, line: usize, now: Cycle, latency: Cycle) -> Cycle {
        if line >= self.loaded_lines.len() {
            self.loaded_lines.resize(line + 1, ABSENT);
        }
        arrival(&mut self.loaded_lines[line], now + latency)
    }
}

#[inline(always)]
fn arrival(line: &mut Cycle, if_absent: Cycle) -> Cycle {
    *line = (*line).min(if_absent);
    *line
}

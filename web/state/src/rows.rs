//! Which warp slots the timeline shows.

use warpscope_charts::{Scope, TimelineChart};
use warpscope_model::sort_by_rank;

use crate::State;

/// Unless the user chooses, the timeline of an SM with more warps than this shows one scheduler.
const MOST_ROWS: u32 = 16;

impl State {
    /// The slots that the launch fills, which are always the first.
    fn filled_slots(&self) -> u32 {
        let Some(report) = self.run.as_ref().map(|run| &run.report) else { return 0 };
        let (blocks, occupancy) = (report.coverage.overview_timed_blocks, report.setup.occupancy);
        blocks.min(occupancy.blocks_per_sm.into()) as u32 * occupancy.warps_per_block
    }

    fn schedulers(&self) -> usize {
        self.run.as_ref().map_or(0, |run| run.report.schedulers.len()).max(1)
    }

    /// The one scheduler that the timeline shows, or `None` for all.
    pub fn timeline_scheduler(&self) -> Option<usize> {
        match self.view.scope {
            Some(Scope::Sm | Scope::Each) => None,
            None if self.filled_slots() <= MOST_ROWS => None,
            Some(Scope::Scheduler(index)) if index < self.schedulers() => Some(index),
            _ => Some(self.focus.slot.unwrap_or(0) as usize % self.schedulers()),
        }
    }

    pub(crate) fn show_scope(&mut self, scope: Scope) {
        self.view.scope = Some(scope);
        let (shown, schedulers) = (self.timeline_scheduler(), self.schedulers());
        self.focus.slot.take_if(|slot| shown.is_some_and(|shown| shown != *slot as usize % schedulers));
    }

    /// Brings the scheduler of a slot into view.
    pub(crate) fn show_slot(&mut self, slot: u32) {
        let own = slot as usize % self.schedulers();
        if self.timeline_scheduler().is_some_and(|shown| shown != own) {
            self.view.scope = Some(Scope::Scheduler(own));
        }
    }

    pub fn timeline_chart(&self) -> TimelineChart<'_> {
        let (timeline, shown, schedulers) = (self.timeline(), self.timeline_scheduler(), self.schedulers() as u32);
        // A timeline has only the slots that are used in its window, but rows must not come and go in a pan.
        let filled = (0..self.filled_slots()).map(|slot| (slot % schedulers, slot));
        let used = timeline.iter().flat_map(|timeline| &timeline.rows).map(|row| (row.scheduler, row.slot));
        let mut rows: Vec<_> = filled.chain(used).filter(|row| shown.is_none_or(|n| n == row.0 as usize)).collect();
        sort_by_rank(&mut rows, |&(scheduler, slot)| u64::from(scheduler) << 32 | u64::from(slot));
        rows.dedup();
        let instructions = self.run.as_ref().map_or(&[][..], |run| &run.report.instructions);
        TimelineChart { timeline, cycles: self.cycles(), rows, instructions }
    }
}

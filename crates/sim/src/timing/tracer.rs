//! Follows every warp of one SM through a window of time.

use enum_map::EnumMap;
use warpscope_model::{
    Cause, Issue, Level, Row, Snapshot, Tenure, Timeline, WarpName, WarpState, Window, sort_by_rank,
};

use super::sm::Sm;
use super::waits::Hold;
use super::{Cycle, Model};
use crate::execute::{Kernel, each_bit};

/// An instruction that has issued, and when it is done.
#[derive(Clone, Copy, Debug)]
pub struct Past {
    pub issue: Issue,
    pub done: Cycle,
    pub level: Option<Level>,
}

#[derive(Clone, Debug)]
pub struct Tracer {
    pub window: Window,
    cell_cycles: u64,
    schedulers: u32,
    /// The first cycle that it has not seen.
    reached: Cycle,
    tracks: Vec<Track>,
    /// Each slot's recent instructions, up to the window's start.
    pub pasts: Vec<Vec<Past>>,
    /// Each slot's last long wait. Once that is over, a warp that is not ready waits for a stall count.
    pub holds: Vec<Hold>,
    pub snapshot: Option<Snapshot>,
}

/// A row in the making.
#[derive(Clone, Debug, Default)]
struct Track {
    row: Row,
    /// A wait is entered whole, so this may be ahead of the tracer.
    reached: Cycle,
    /// The cell after those in the row.
    open_cell: EnumMap<WarpState, u64>,
}

impl Tracer {
    /// An instruction can be the cause of a wait until this many cycles after it is done.
    pub const MEMORY: Cycle = 128;

    pub fn new(window: Window, slots: usize, schedulers: usize) -> Self {
        Self {
            window,
            cell_cycles: (window.end - window.start).div_ceil(Timeline::MAX_CELLS),
            schedulers: schedulers as u32,
            reached: window.start,
            tracks: vec![Track::default(); slots],
            pasts: vec![Vec::new(); slots],
            holds: vec![Hold::default(); slots],
            snapshot: None,
        }
    }

    #[cold]
    pub fn issued(&mut self, slot: usize, issue: Issue, done: Cycle, level: Option<Level>) {
        let pasts = &mut self.pasts[slot];
        if issue.cycle <= self.window.start {
            let is_second = pasts.last().is_some_and(|last| last.issue.cycle == issue.cycle);
            if pasts.len() == pasts.capacity() {
                pasts.retain(|past| past.done + Self::MEMORY > issue.cycle);
            }
            pasts.push(Past { issue, done, level });
            let schedulers = self.snapshot.iter_mut().flat_map(|snapshot| &mut snapshot.schedulers);
            for warp in schedulers.flat_map(|scheduler| scheduler.slots.iter_mut().flatten()) {
                if let Cause::Issues { paired, .. } = &mut warp.cause {
                    *paired |= is_second && warp.name.slot as usize == slot;
                }
            }
        }
        if self.cell_cycles == 1 && (self.window.start..self.window.end).contains(&issue.cycle) {
            self.tracks[slot].row.issues.push(issue);
        }
    }

    pub fn timeline(&self) -> Timeline {
        let cells = (self.window.end - self.window.start).div_ceil(self.cell_cycles);
        let used = (0..).zip(self.tracks.clone()).filter(|(_, track)| !track.row.tenures.is_empty());
        let finish = |(slot, mut track): (u32, Track)| {
            track.close_cells_before(cells);
            Row { slot, scheduler: slot % self.schedulers, ..track.row }
        };
        let mut rows: Vec<_> = used.map(finish).collect();
        sort_by_rank(&mut rows, |row| row.scheduler.into());
        Timeline { window: self.window, cell_cycles: self.cell_cycles, rows }
    }

    fn enter(&mut self, warp: WarpName, state: WarpState, mut from: Cycle, to: Cycle) {
        let (track, cell_of) =
            (&mut self.tracks[warp.slot as usize], |cycle| (cycle - self.window.start) / self.cell_cycles);
        match track.row.tenures.last_mut() {
            Some(last) if last.warp == warp => last.end = to,
            Some(last) if cell_of(last.start) == cell_of(from) => {}
            _ => track.row.tenures.push(Tenure { warp, start: from, end: to }),
        }
        track.row.cycles[state] += to - from;
        track.reached = to;
        while from < to {
            let cell = cell_of(from);
            let end = to.min(self.window.start + (cell + 1) * self.cell_cycles);
            track.close_cells_before(cell);
            track.open_cell[state] += end - from;
            from = end;
        }
    }
}

impl Track {
    fn close_cells_before(&mut self, cell: u64) {
        while (self.row.cells.iter().len() as u64) < cell {
            let longest = std::mem::take(&mut self.open_cell).into_iter().max_by_key(|&(_, cycles)| cycles);
            self.row.cells.push(longest.filter(|&(_, cycles)| cycles > 0).map(|(state, _)| state));
        }
    }
}

impl Sm {
    /// Shows the tracer the cycles before `until`. Nothing has happened here since it last looked.
    #[inline(always)]
    pub fn trace_until(&mut self, until: Cycle, model: &Model, kernel: &Kernel) {
        if let Some(mut tracer) = self.tracer.take_if(|tracer| tracer.reached < until.min(tracer.window.end)) {
            self.show(&mut tracer, until, model, kernel);
            self.tracer = Some(tracer);
        }
    }

    #[cold]
    fn show(&self, tracer: &mut Tracer, until: Cycle, model: &Model, kernel: &Kernel) {
        let (from, until) = (tracer.reached, until.min(tracer.window.end));
        let picks = self.picks(from);
        if tracer.snapshot.is_none() {
            tracer.snapshot = Some(self.snapshot(tracer, picks, model, &kernel.program));
        }
        for index in each_bit(self.active()) {
            while let now = tracer.tracks[index].reached.max(from)
                && now < until
            {
                let (state, end) = self.state(index, &tracer.holds[index], now, picks);
                tracer.enter(self.name(index), state, now, end.unwrap_or(until).min(tracer.window.end));
            }
        }
        tracer.reached = until;
    }
}

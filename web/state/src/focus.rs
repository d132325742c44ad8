//! What is picked out of a run: an SM, a cycle, a warp, an instruction, a figure of the card, a buffer.

use std::str::FromStr;

use warpscope_gpu::Figure;
use warpscope_model::{Input, InputKind, InstructionFigures, Link, Question, WarpNow};

use crate::{Gesture, Plan, SourceTab, State, Tab};

/// The scalars of a buffer that are shown at once.
pub const BUFFER_PAGE: u32 = 64;

/// Any of it may be out of range for the run in view, so views ask the [`State`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Focus {
    sm: u32,
    cycle: Option<u64>,
    pub(crate) slot: Option<u32>,
    pub instruction: Option<u32>,
    pub figure: Option<Figure>,
    buffer: Option<String>,
    first_scalar: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Look {
    /// Opens the timeline of a timed SM, perhaps at a cycle.
    Sm(u32, Option<u64>),
    /// Moves the timeline's cursor, perhaps to another warp's slot.
    Cycle(u64, Option<u32>),
    Step(i64),
    Slot(u32),
    /// Chooses an instruction by its index, and its line.
    Instruction(u32),
    /// Also opens the listing.
    Listed(u32),
    /// Also opens the view of its access to memory.
    Access(u32),
    /// Opens the card's figures at this one.
    Figure(Figure),
    /// A buffer, from this scalar on.
    Buffer(String, u64),
}

impl Focus {
    fn read(link: &Link) -> Self {
        fn number<T: FromStr>(link: &Link, key: &str) -> Option<T> {
            link.view(key)?.parse().ok()
        }
        Self {
            sm: number(link, "sm").unwrap_or(0),
            cycle: number(link, "cycle"),
            slot: number(link, "slot"),
            instruction: number(link, "instruction"),
            buffer: link.view("buffer").map(str::to_owned),
            ..Self::default()
        }
    }

    pub(crate) fn write(&self, link: &mut Link) {
        let [sm, slot, instruction] =
            [Some(self.sm).filter(|&sm| sm > 0), self.slot, self.instruction].map(|n| n.map(u64::from));
        let numbers = [("sm", sm), ("cycle", self.cycle), ("slot", slot), ("instruction", instruction)];
        link.view.extend(numbers.into_iter().filter_map(|(key, number)| Some((key.to_owned(), number?.to_string()))));
        link.view.extend(self.buffer.clone().map(|name| ("buffer".to_owned(), name)));
    }
}

impl State {
    /// Takes from a link all that depends on its scenario.
    pub(crate) fn read_place(&mut self, link: &Link) {
        self.zoom.read(link);
        (self.focus, self.sweep.plan) = (Focus::read(link), Plan::read(link));
        self.view.line = link.view("line").and_then(|line| line.parse().ok());
    }

    pub(crate) fn look(&mut self, look: Look) {
        match look {
            Look::Sm(sm, cycle) => {
                (self.view.tab, self.focus.sm) = (Tab::Timeline, sm);
                cycle.into_iter().for_each(|cycle| self.look(Look::Cycle(cycle, None)));
            }
            Look::Cycle(cycle, slot) => {
                // The warp that was only the default stays in focus, whatever it does in the new cycle.
                self.focus.slot = slot.or(self.focus.slot).or(self.warp().map(|warp| warp.name.slot));
                self.focus.cycle = Some(cycle);
                self.keep_cursor_in_view();
                self.focus.slot.into_iter().for_each(|slot| self.show_slot(slot));
            }
            Look::Step(cycles) => {
                let cycle = self.cycle().saturating_add_signed(cycles).min(self.whole_cycles() - 1);
                self.look(Look::Cycle(cycle, None));
            }
            Look::Slot(slot) => self.look(Look::Cycle(self.cycle(), Some(slot))),
            Look::Instruction(index) => {
                self.focus.instruction = Some(index);
                self.view.line = self.instruction(index).and_then(|figures| Some(figures.listed.span?.line));
            }
            Look::Listed(index) => {
                self.look(Look::Instruction(index));
                self.view.source_tab = SourceTab::Instructions;
            }
            Look::Access(index) => {
                self.look(Look::Instruction(index));
                self.view.tab = Tab::Memory;
            }
            Look::Figure(figure) => (self.view.tab, self.focus.figure) = (Tab::WhatIf, Some(figure)),
            Look::Buffer(name, first) => (self.focus.buffer, self.focus.first_scalar) = (Some(name), first),
        }
    }

    /// Turns a page rather than scrolling, which is easier to follow.
    fn keep_cursor_in_view(&mut self) {
        let (shown, cycle) = (self.cycles(), self.cycle());
        let length = shown.end - shown.start;
        if !shown.contains(&cycle) {
            let before = if cycle < shown.start { length - 1 - length / 4 } else { length / 4 };
            self.make_gesture(Gesture::Seek(cycle.saturating_sub(before)));
        }
    }

    /// After a change to the scenario. On the timeline the place is kept, since the change is made to be seen there.
    pub(crate) fn look_afresh(&mut self) {
        self.focus.instruction = None;
        if self.view.tab != Tab::Timeline {
            self.zoom = Default::default();
            (self.focus.cycle, self.focus.slot) = (None, None);
        }
    }

    /// The timed SM that the charts over time show.
    pub fn sm(&self) -> u32 {
        let timed = self.run.as_ref().map_or(0, |run| run.report.coverage.timed_sms);
        if self.view.tab == Tab::Timeline && self.focus.sm < timed { self.focus.sm } else { 0 }
    }

    /// The timeline's cursor.
    pub fn cycle(&self) -> u64 {
        let whole = self.whole_cycles();
        self.focus.cycle.unwrap_or(whole / 2).min(whole - 1)
    }

    /// The slot that is chosen on the timeline, or else the first in view that has a warp.
    pub fn slot(&self) -> Option<u32> {
        let (schedulers, shown) = (&self.answers.snapshot()?.schedulers, self.timeline_scheduler());
        let slots = schedulers.iter().map(|scheduler| scheduler.slots.len()).sum::<usize>() as u32;
        let in_view = shown.and_then(|index| schedulers.get(index..=index)).unwrap_or(schedulers);
        let first = || Some(in_view.iter().flat_map(|scheduler| &scheduler.slots).flatten().next()?.name.slot);
        self.focus.slot.filter(|&slot| slot < slots).or_else(first)
    }

    /// The warp in that slot.
    pub fn warp(&self) -> Option<&WarpNow> {
        let (slot, schedulers) = (self.slot()?, &self.answers.snapshot()?.schedulers);
        schedulers.iter().flat_map(|scheduler| &scheduler.slots).flatten().find(|warp| warp.name.slot == slot)
    }

    pub fn instruction(&self, index: u32) -> Option<&InstructionFigures> {
        self.run.as_ref()?.report.instructions.get(index as usize)
    }

    /// The instructions that went to memory.
    pub fn accesses(&self) -> impl Iterator<Item = (u32, &InstructionFigures)> {
        let all = self.run.iter().flat_map(|run| &run.report.instructions);
        (0..).zip(all).filter(|(_, figures)| figures.cost.transactions > 0.0)
    }

    /// The access that is chosen, or else the most wasteful, on the cursor's line if that has any.
    pub fn access(&self) -> Option<u32> {
        let rank = |(index, InstructionFigures { listed, cost }): &(u32, &InstructionFigures)| {
            let is_on_line = listed.span.is_some_and(|span| Some(span.line) == self.view.line);
            let waste = (cost.transactions - cost.ideal_transactions) as u64;
            (self.focus.instruction == Some(*index), is_on_line, waste, !index)
        };
        self.accesses().max_by_key(rank).map(|(index, _)| index)
    }

    /// The buffers that a kernel can write.
    pub fn buffers(&self) -> impl DoubleEndedIterator<Item = &Input> {
        let inputs = self.run.iter().flat_map(|run| &run.report.setup.inputs);
        inputs.filter(|input| matches!(input.kind, InputKind::Pointer | InputKind::Device))
    }

    /// The part in view of the chosen buffer, or else of the last, which is most often the output.
    pub fn contents(&self) -> Option<Question> {
        let chosen = self.buffers().find(|input| Some(&input.name) == self.focus.buffer.as_ref());
        let first = chosen.map_or(0, |_| self.focus.first_scalar);
        let name = chosen.or(self.buffers().next_back())?.name.clone();
        let is_whole = self.run.as_ref()?.report.coverage.is_whole();
        is_whole.then_some(Question::Contents { name, first, count: BUFFER_PAGE })
    }
}

//! A row for each warp slot of an SM, coloured by what its warp does in each cycle.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use warpscope_gpu::WARP_SIZE;
use warpscope_model::{InstructionFigures, Issue, Row, Timeline, WarpState};
use warpscope_report::state_label;
use warpscope_report::words::count;

use crate::plot::{Area, Drawn, Label, MARGIN_LEFT, Plot, fill};
use crate::{Chart, Colour, Theme, X_AXIS_HEIGHT};

/// Pixels over each scheduler's rows, for its name.
const GROUP_HEIGHT: i32 = 22;
/// From this many pixels a cycle, single issues are drawn with their opcodes.
const CLOSE: f64 = 4.0;
/// A span of fewer pixels has no room for a word.
const NARROW: i32 = 8;

pub struct TimelineChart<'a> {
    /// `None` until the first replay is done.
    pub timeline: Option<&'a Timeline>,
    pub cycles: Range<u64>,
    /// Each row's scheduler and slot, in order.
    pub rows: Vec<(u32, u32)>,
    pub instructions: &'a [InstructionFigures],
}

/// A state's label, without the "Stall" that they all begin with.
pub fn short_label(state: WarpState) -> &'static str {
    state_label(state).trim_start_matches("Stall ")
}

impl TimelineChart<'_> {
    /// The pixels from top to bottom that each row takes.
    pub fn layout(&self) -> Vec<Range<i32>> {
        let pitch = match self.rows.len() {
            ..=8 => 26,
            9..=12 => 20,
            13..=24 => 15,
            _ => 13,
        };
        let (mut bottom, mut group) = (0, None);
        let place = |&(scheduler, _): &(u32, u32)| {
            bottom += pitch + if group.replace(scheduler) == Some(scheduler) { 0 } else { GROUP_HEIGHT };
            bottom - pitch..bottom
        };
        self.rows.iter().map(place).collect()
    }

    pub fn row(&self, slot: u32) -> Option<&Row> {
        self.timeline?.rows.iter().find(|row| row.slot == slot)
    }

    /// A slot's stretches of one state that are in view.
    pub fn spans(&self, slot: u32) -> Vec<(Range<u64>, WarpState)> {
        let Some((first, step, cells)) = self.cells(slot) else { return Vec::new() };
        let mut end = first;
        let span = |same: &[u8]| {
            let start = end.max(self.cycles.start);
            end += step * same.len() as u64;
            Some((start..end.min(self.cycles.end), *WarpState::ALL.get(usize::from(same[0]))?))
        };
        cells.chunk_by(u8::eq).filter_map(span).collect()
    }

    /// A slot's cells that are in view, after the first one's cycle and the cycles of each.
    fn cells(&self, slot: u32) -> Option<(u64, u64, &[u8])> {
        let (timeline, cells) = (self.timeline?, self.row(slot)?.cells.indexes());
        let (first, step) = (timeline.window.start, timeline.cell_cycles.max(1));
        let from = self.cycles.start.saturating_sub(first) / step;
        let to = self.cycles.end.saturating_sub(first).div_ceil(step).min(cells.len() as u64);
        (from < to).then(|| (first + from * step, step, &cells[from as usize..to as usize]))
    }

    /// The states that are in view.
    pub fn states(&self) -> Vec<WarpState> {
        let mut seen = [false; 256];
        for (.., cells) in self.rows.iter().filter_map(|&(_, slot)| self.cells(slot)) {
            for &index in cells {
                seen[usize::from(index)] = true;
            }
        }
        WarpState::ALL.iter().copied().filter(|&state| seen[state as usize]).collect()
    }

    /// The dual-issue pairs that are drawn, each as `FADD+LDS`.
    pub fn pairs(&self) -> Vec<String> {
        let rows = self.rows.iter().filter_map(|&(_, slot)| self.row(slot));
        let groups = rows.flat_map(|row| row.issues.chunk_by(|a, b| a.cycle == b.cycle));
        groups
            .filter(|group| group.len() > 1 && self.cycles.contains(&group[0].cycle))
            .map(|pair| self.name(pair))
            .collect()
    }

    fn name(&self, group: &[Issue]) -> String {
        group.iter().map(|issue| self.opcode(issue)).collect::<Vec<_>>().join("+")
    }

    fn opcode(&self, issue: &Issue) -> &str {
        self.instructions.get(issue.instruction as usize).map_or("", |figures| &figures.listed.opcode)
    }
}

impl Chart for TimelineChart<'_> {
    fn title(&self) -> String {
        "What each warp does in each cycle".to_owned()
    }

    fn legend(&self) -> Vec<(String, Colour)> {
        self.states().into_iter().map(|state| (short_label(state).to_owned(), Colour::State(state))).collect()
    }

    fn least_height(&self) -> u32 {
        (self.layout().last().map_or(GROUP_HEIGHT, |row| row.end) + X_AXIS_HEIGHT) as u32
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let (layout, bottom) = (self.layout(), self.least_height() as i32 - X_AXIS_HEIGHT);
        let plot = Plot::new(area, theme, 0..bottom, self.cycles.start as f64..self.cycles.end as f64, 1.0);
        let cycle_width = f64::from(plot.width()) / (self.cycles.end - self.cycles.start) as f64;
        let mut group = None;
        for (&(scheduler, slot), rows) in self.rows.iter().zip(layout) {
            if group.replace(scheduler) != Some(scheduler) {
                let title = format!("Warp slots of scheduler {scheduler}");
                Label::new(&title, theme).strong().draw(area, (MARGIN_LEFT, rows.start - 10))?;
            }
            let rows = rows.start + 1..rows.end - 1;
            let name = slot.to_string();
            Label::new(&name, theme).size(11).anchor(HPos::Right).draw(area, (MARGIN_LEFT - 6, middle(&rows)))?;
            Pen { chart: self, area, theme, cycle_width, rows }.draw_row(slot)?;
        }
        // Where single cycles can be told apart, a tick stands in the middle of its cycle.
        let shift = if cycle_width >= CLOSE { 0.5 } else { 0.0 };
        let ticks = plot.round_ticks(64).filter(|&cycle| cycle + shift <= self.cycles.end as f64);
        plot.x_axis("Cycle", ticks.map(|cycle| (cycle + shift, count(cycle))))
    }
}

fn middle(pixels: &Range<i32>) -> i32 {
    pixels.start.midpoint(pixels.end)
}

/// Draws one row.
struct Pen<'a, B: DrawingBackend> {
    chart: &'a TimelineChart<'a>,
    area: &'a Area<B>,
    theme: Theme,
    cycle_width: f64,
    rows: Range<i32>,
}

impl<B: DrawingBackend> Pen<'_, B> {
    fn x(&self, cycle: u64) -> i32 {
        let Range { start, end } = self.chart.cycles;
        MARGIN_LEFT + ((cycle.clamp(start, end) - start) as f64 * self.cycle_width).round() as i32
    }

    fn fill(&self, columns: Range<i32>, rows: Range<i32>, colour: Colour, opacity: f64) -> Drawn<B> {
        fill(self.area, columns, rows, self.theme.rgb(colour).mix(opacity))
    }

    fn text_size(&self) -> u32 {
        if self.rows.len() >= 18 { 11 } else { 10 }
    }

    /// An estimate, with some room around it.
    fn text_width(&self, text: &str) -> i32 {
        let tenths: u32 = text.chars().map(|letter| if letter.is_uppercase() { 66 } else { 52 }).sum();
        (tenths * self.text_size() / 100) as i32 + 4
    }

    fn text(&self, text: &str, colour: Colour, side: HPos, at: (i32, i32)) -> Drawn<B> {
        Label::new(text, self.theme).colour(colour).size(self.text_size()).anchor(side).draw(self.area, at)
    }

    fn draw_row(&self, slot: u32) -> Drawn<B> {
        let (cycles, rows) = (&self.chart.cycles, &self.rows);
        self.fill(self.x(cycles.start)..self.x(cycles.end), rows.end - 1..rows.end, Colour::Grid, 1.0)?;
        let Some(row) = self.chart.row(slot) else { return Ok(()) };
        let shown = row.issues.iter().filter(|issue| self.cycle_width >= CLOSE && cycles.contains(&issue.cycle));
        let issues: Vec<_> = shown.copied().collect();
        let spans = self.chart.spans(slot);
        // A change of colour costs a canvas more than a rectangle does.
        let mut by_state = vec![Vec::new(); WarpState::ALL.len()];
        spans.iter().for_each(|(span, state)| by_state[*state as usize].push(self.x(span.start)..self.x(span.end)));
        WarpState::ALL.iter().zip(by_state).try_for_each(|(&state, spans)| self.draw_spans(state, spans))?;
        let groups: Vec<_> = issues.chunk_by(|a, b| a.cycle == b.cycle).collect();
        let mut written = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let next = groups.get(index + 1).map_or(cycles.end, |next| next[0].cycle);
            written.push(self.x(group[0].cycle)..self.draw_issue(group, self.x(next))?);
        }
        for (span, state) in spans.iter().filter(|(_, state)| *state != WarpState::Selected) {
            let (left, right, label) = (self.x(span.start), self.x(span.end), short_label(*state));
            let left = written.iter().find(|taken| taken.contains(&left)).map_or(left, |taken| taken.end);
            if right - left >= NARROW && right - left >= self.text_width(label) + 2 {
                self.text(label, Colour::Ink, HPos::Left, (left + 4, middle(rows) - 1))?;
            }
        }
        // A new warp in the slot.
        for tenure in row.tenures.iter().filter(|tenure| tenure.start > cycles.start && tenure.start < cycles.end) {
            let x = self.x(tenure.start);
            self.fill(x - 2..x, rows.start - 1..rows.end + 1, Colour::Ink, 1.0)?;
        }
        Ok(())
    }

    /// A wait is a pale ground for words over a stripe of the full colour, so that issues stand out.
    fn draw_spans(&self, state: WarpState, spans: Vec<Range<i32>>) -> Drawn<B> {
        let (rows, colour) = (&self.rows, self.theme.rgb(Colour::State(state)));
        let is_plain = |columns: &Range<i32>| {
            state == WarpState::Selected || columns.end - columns.start < NARROW && self.cycle_width < CLOSE
        };
        let (plain, striped): (Vec<_>, Vec<_>) = spans.into_iter().partition(is_plain);
        let stripe = rows.end - if rows.len() > 14 { 3 } else { 2 };
        let opacity = if state == WarpState::Selected { 1.0 } else { 0.7 };
        let layers =
            [(&plain, rows.clone(), opacity), (&striped, rows.start..stripe, 0.3), (&striped, stripe..rows.end, 1.0)];
        for (spans, rows, opacity) in layers {
            for columns in spans {
                fill(self.area, columns.clone(), rows.clone(), colour.mix(opacity))?;
            }
        }
        Ok(())
    }

    /// An issue, or the two of a pair, with its name inside or else beside it. Gives the column where that ends.
    fn draw_issue(&self, group: &[Issue], limit: i32) -> Result<i32, DrawingAreaErrorKind<B::ErrorType>> {
        let (cell, rows) = (self.x(group[0].cycle)..self.x(group[0].cycle + 1), &self.rows);
        let lanes = group[0].lanes.count_ones();
        self.fill(cell.end - 1..cell.end, rows.clone(), Colour::Paper, 1.0)?;
        let mut name = self.chart.name(group);
        if lanes < WARP_SIZE {
            name += &format!(" {lanes}/{WARP_SIZE}");
        }
        if self.text_width(&name) <= cell.len() as i32 {
            self.text(&name, Colour::Paper, HPos::Center, (middle(&cell), middle(rows)))?;
            return Ok(cell.end);
        }
        let is_beside = cell.end + self.text_width(&name) + 2 <= limit;
        let fits = |issue: &Issue| self.text_width(self.chart.opcode(issue)) <= cell.len() as i32;
        let has_room = group.iter().all(fits) && rows.len() >= 9 * group.len();
        if !is_beside && has_room {
            let part = (rows.len() / group.len()) as i32;
            for (issue, y) in group.iter().zip((0..).map(|index| rows.start + part / 2 + index * part)) {
                self.text(self.chart.opcode(issue), Colour::Paper, HPos::Center, (middle(&cell), y))?;
            }
        }
        // Idle lanes leave their share of the cell hollow, or of its edge where it has words.
        let hollow = rows.len() as i32 * (WARP_SIZE - lanes) as i32 / WARP_SIZE as i32;
        let right = if !is_beside && has_room { cell.start + 3 } else { cell.end - 2 };
        self.fill(cell.start + 1..right, rows.start + 1..rows.start + hollow, Colour::Paper, 1.0)?;
        if group.len() > 1 && (is_beside || !has_room) {
            self.fill(cell.clone(), middle(rows) - 1..middle(rows) + 1, Colour::Paper, 1.0)?;
        }
        if is_beside {
            self.text(&name, Colour::Ink, HPos::Left, (cell.end + 2, middle(rows) - 1))?;
        }
        Ok(cell.end + if is_beside { self.text_width(&name) + 6 } else { 0 })
    }
}

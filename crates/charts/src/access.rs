//! One warp's access: its lanes above, and below them the sectors or banks that they touch.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use warpscope_gpu::WARP_SIZE;
use warpscope_model::{AccessSample, LaneAccess, Space, sort_by_rank};
use warpscope_report::words::{amount, percent};

use crate::plot::{Area, Drawn, Label, fill};
use crate::{Chart, Colour, Theme};

const SECTOR: u64 = 32;
const WORD: u64 = 4;
const BANKS: u64 = 32;
const LANES: Range<i32> = 22..42;
/// Where the sectors or banks begin.
const BELOW: i32 = 112;
const USED: Colour = Colour::Active;

pub struct AccessChart<'a>(pub &'a AccessSample);

impl AccessChart<'_> {
    pub fn is_banked(&self) -> bool {
        self.0.space == Space::Shared
    }

    /// The bank or sector where a lane's bytes begin. Sectors count from the lowest that the warp touches.
    pub fn place(&self, lane: &LaneAccess) -> u64 {
        let lowest = self.0.lanes.iter().map(|lane| lane.address / SECTOR).min().unwrap_or(0);
        if self.is_banked() { lane.address / WORD % BANKS } else { lane.address / SECTOR - lowest }
    }

    /// What the access costs, and how that compares with the best.
    pub fn summary(&self) -> String {
        let AccessSample { lanes, bytes, transactions, ideal_transactions: ideal, space, .. } = self.0;
        let who =
            format!("With {} of {}, it takes", amount(lanes.len() as f64, "lane"), amount((*bytes).into(), "byte"));
        let passes = format!("{transactions} {}", if *transactions == 1 { "pass" } else { "passes" });
        let used = self.pieces(1).len() as f64 / (SECTOR * u64::from(*transactions).max(1)) as f64;
        let (sectors, used) = (amount((*transactions).into(), "sector"), percent(used.min(1.0)));
        match (space, transactions > ideal) {
            (Space::Shared, true) => format!(
                "{who} {passes} through the banks, where {ideal} would do. A bank gives one word a pass, so lanes that want different words of one bank conflict."
            ),
            (Space::Shared, false) => format!("{who} {passes} through the banks, without a conflict."),
            (Space::Constant, _) => format!("{who} {passes}, since constant memory serves one address at a time."),
            (_, true) => format!(
                "{who} {sectors}, where {ideal} would do. Memory moves whole sectors of 32 bytes, and only {used} of these bytes are used."
            ),
            (_, false) => format!("{who} {sectors}, which is the fewest possible. The access is coalesced."),
        }
    }

    /// The numbers of the aligned pieces of this size that are touched, in order.
    fn pieces(&self, size: u64) -> Vec<u64> {
        let last = |lane: &LaneAccess| (lane.address + u64::from(self.0.bytes.max(1)) - 1) / size;
        let mut pieces: Vec<_> = self.0.lanes.iter().flat_map(|lane| lane.address / size..=last(lane)).collect();
        sort_by_rank(&mut pieces, |&piece| piece);
        pieces.dedup();
        pieces
    }

    /// The different words that are wanted of each bank.
    fn depths(&self) -> [i32; BANKS as usize] {
        let mut depths = [0; BANKS as usize];
        self.pieces(WORD).into_iter().for_each(|word| depths[(word % BANKS) as usize] += 1);
        depths
    }

    fn word_height(&self) -> i32 {
        (96 / self.depths().into_iter().fold(1, i32::max)).clamp(3, 16)
    }

    fn draw_banks<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let (width, height) = (area.dim_in_pixel().0 as i32, self.word_height());
        let is_conflict = self.0.transactions > self.0.ideal_transactions;
        for (bank, depth) in (0..).zip(self.depths()) {
            let columns = column(width, bank);
            fill(area, columns.clone(), BELOW..BELOW + 18, theme.rgb(Colour::Grid).mix(1.0))?;
            number(area, theme, bank, &columns, BELOW + 9)?;
            for word in 0..depth {
                let is_extra = is_conflict && word >= self.0.ideal_transactions as i32;
                let (colour, top) = (if is_extra { Colour::WASTE } else { USED }, BELOW + 20 + word * height);
                let inset = if is_extra { columns.len() as i32 / 5 } else { 0 };
                fill(
                    area,
                    columns.start + inset..columns.end - inset,
                    top..top + height - 1,
                    theme.rgb(colour).mix(1.0),
                )?;
            }
        }
        Ok(())
    }

    /// The columns of each sector that is touched. One that does not follow the one before stands apart.
    fn sectors(&self, width: i32) -> Vec<(u64, Range<f64>)> {
        let (mut units, mut last, mut sectors) = (0.0, None, Vec::new());
        for sector in self.pieces(SECTOR) {
            units += if last.replace(sector).is_some_and(|last| last + 1 != sector) { 1.25 } else { 1.0 };
            sectors.push((sector, units));
        }
        let unit = f64::from(width) / f64::max(units, 4.0);
        sectors.into_iter().map(|(sector, end)| (sector, (end - 1.0) * unit..end * unit - 2.0)).collect()
    }

    fn draw_sectors<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let (sectors, bytes) = (self.sectors(area.dim_in_pixel().0 as i32), self.pieces(1));
        for (sector, columns) in &sectors {
            let x = |byte: u64| byte_column(columns, byte as f64);
            let is_used = |byte: &u64| bytes.binary_search(&(sector * SECTOR + byte)).is_ok();
            for run in Vec::from_iter(0..SECTOR).chunk_by(|a, b| is_used(a) == is_used(b)) {
                let (colour, rows) =
                    if is_used(&run[0]) { (USED, BELOW..BELOW + 22) } else { (Colour::WASTE, BELOW + 7..BELOW + 15) };
                let columns = x(run[0])..x(run[0] + run.len() as u64).max(x(run[0]) + 1);
                fill(area, columns, rows, theme.rgb(colour).mix(1.0))?;
            }
            let name = (sector - sectors[0].0).to_string();
            if 6 * name.len() as i32 <= x(SECTOR) - x(0) + 2 {
                Label::new(&name, theme).size(10).anchor(HPos::Center).draw(area, (x(SECTOR / 2), BELOW + 32))?;
            }
        }
        Ok(())
    }
}

fn column(width: i32, index: i32) -> Range<i32> {
    width * index / WARP_SIZE as i32..width * (index + 1) / WARP_SIZE as i32 - 1
}

fn byte_column(sector: &Range<f64>, byte: f64) -> i32 {
    (sector.start + (sector.end - sector.start) * byte / SECTOR as f64).round() as i32
}

/// The number of a lane or bank, or of every fourth where they are narrow.
fn number<B: DrawingBackend>(area: &Area<B>, theme: Theme, index: i32, columns: &Range<i32>, y: i32) -> Drawn<B> {
    let text = if area.dim_in_pixel().0 >= 480 || index % 4 == 0 { index.to_string() } else { return Ok(()) };
    Label::new(&text, theme).strong().size(10).anchor(HPos::Center).draw(area, (columns.start.midpoint(columns.end), y))
}

impl Chart for AccessChart<'_> {
    fn title(&self) -> String {
        format!("Which lanes touch which {}", if self.is_banked() { "banks" } else { "sectors" })
    }

    fn legend(&self) -> Vec<(String, Colour)> {
        let names = match self.is_banked() {
            true => ["A word that is wanted", "One that takes an extra pass"],
            false => ["Bytes that are used", "Bytes that are moved for nothing"],
        };
        names.map(str::to_owned).into_iter().zip([USED, Colour::WASTE]).collect()
    }

    fn least_height(&self) -> u32 {
        let stacks = 20 + self.word_height() * self.depths().into_iter().fold(1, i32::max);
        (BELOW + 24 + if self.is_banked() { stacks } else { 40 }) as u32
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let width = area.dim_in_pixel().0 as i32;
        Label::new("Lanes", theme).strong().draw(area, (0, 10))?;
        let sectors = self.sectors(width);
        for index in 0..WARP_SIZE {
            let columns = column(width, index as i32);
            let lane = self.0.lanes.iter().find(|lane| lane.lane == index);
            let ground = lane.map_or(theme.rgb(Colour::Grid).mix(0.5), |_| theme.rgb(USED).mix(0.3));
            fill(area, columns.clone(), LANES, ground)?;
            number(area, theme, index as i32, &columns, LANES.start.midpoint(LANES.end))?;
            let Some(lane) = lane else { continue };
            let bank = column(width, self.place(lane).min(BANKS) as i32);
            let sector = sectors.iter().find(|(sector, _)| !self.is_banked() && *sector == lane.address / SECTOR);
            let byte = (lane.address % SECTOR) as f64 + f64::from(self.0.bytes) / 2.0;
            let x = sector.map_or(bank.start.midpoint(bank.end), |(_, columns)| byte_column(columns, byte));
            let ends = [(columns.start.midpoint(columns.end), LANES.end), (x, BELOW)];
            area.draw(&PathElement::new(ends, theme.rgb(USED)))?;
        }
        let title = match self.is_banked() {
            true => self.draw_banks(area, theme).map(|()| "Banks, and the words wanted of each"),
            false => self.draw_sectors(area, theme).map(|()| "Sectors, counted from the lowest"),
        };
        Label::new(title?, theme).strong().draw(area, (0, self.least_height() as i32 - 10))
    }
}

#[test]
fn a_stride_wastes_sectors_and_piles_up_in_banks() {
    let lane = |lane: u32| LaneAccess { lane, address: 4096 + 16 * u64::from(lane), element: None };
    let (lanes, direction) = ((0..32).map(lane).collect(), Default::default());
    let (space, transactions, ideal_transactions) = (Space::Global, 16, 4);
    let sample = AccessSample {
        instruction: 0,
        block: 0,
        warp: 0,
        space,
        direction,
        bytes: 4,
        lanes,
        transactions,
        ideal_transactions,
    };
    let chart = AccessChart(&sample);
    assert!(chart.summary().contains("16 sectors, where 4 would do") && chart.summary().contains("only 25%"));
    assert_eq!((chart.sectors(640).len(), chart.place(&sample.lanes[31])), (16, 15));
    assert_eq!(chart.depths()[..5], [4, 0, 0, 0, 4]);
}

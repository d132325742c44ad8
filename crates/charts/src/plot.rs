//! Axes and labels in one quiet style. Plotters' own mesh measures its text, which in a browser forces a layout each time.

use std::ops::Range;

use plotters::coord::cartesian::Cartesian2d;
use plotters::coord::types::RangedCoordf64;
use plotters::coord::{CoordTranslate, Shift};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::{Colour, Theme};

pub type Area<B> = DrawingArea<B, Shift>;
pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

/// Pixels beside the plot of a chart with axes.
pub const MARGIN_LEFT: i32 = 40;
pub const MARGIN_RIGHT: i32 = 16;
/// Pixels under a plot, for its ticks and their title.
pub const X_AXIS_HEIGHT: i32 = 40;
/// Pixels over a plot, for its title.
pub const TITLE_HEIGHT: i32 = 28;
const FONT: &str = "Inter, system-ui, sans-serif";
/// Plotters' sizes are line heights.
const LINE_HEIGHT: f64 = 1.24;

pub struct Label<'a> {
    text: &'a str,
    theme: Theme,
    colour: Colour,
    size: u32,
    side: HPos,
}

impl<'a> Label<'a> {
    pub fn new(text: &'a str, theme: Theme) -> Self {
        Self { text, theme, colour: Colour::Muted, size: 12, side: HPos::Left }
    }

    pub fn strong(self) -> Self {
        self.colour(Colour::Ink)
    }

    pub fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn size(self, size: u32) -> Self {
        Self { size, ..self }
    }

    pub fn anchor(self, side: HPos) -> Self {
        Self { side, ..self }
    }

    pub fn draw<B: DrawingBackend>(self, area: &Area<B>, at: (i32, i32)) -> Drawn<B> {
        let colour = self.theme.rgb(self.colour);
        let style = (FONT, f64::from(self.size) * LINE_HEIGHT).into_font().color(&colour);
        area.draw_text(self.text, &style.pos(Pos::new(self.side, VPos::Center)), at)
    }
}

/// A strip of an area, with data coordinates. Its y axis starts at 0.
pub struct Plot<'a, B: DrawingBackend> {
    pub area: &'a Area<B>,
    pub theme: Theme,
    x: Range<f64>,
    top: f64,
    rows: Range<i32>,
    coordinates: Cartesian2d<RangedCoordf64, RangedCoordf64>,
}

impl<'a, B: DrawingBackend> Plot<'a, B> {
    pub fn new(area: &'a Area<B>, theme: Theme, rows: Range<i32>, x: Range<f64>, top: f64) -> Self {
        let columns = MARGIN_LEFT..(area.dim_in_pixel().0 as i32 - MARGIN_RIGHT).max(MARGIN_LEFT + 1);
        let coordinates = Cartesian2d::new(x.clone(), 0.0..top, (columns, rows.end..rows.start));
        Self { area, theme, x, top, rows, coordinates }
    }

    /// One that fills the area, but for its title and x axis.
    pub fn filling(area: &'a Area<B>, theme: Theme, x: Range<f64>, top: f64) -> Self {
        Self::new(area, theme, TITLE_HEIGHT..area.dim_in_pixel().1 as i32 - X_AXIS_HEIGHT, x, top)
    }

    pub fn pixel(&self, x: f64, y: f64) -> (i32, i32) {
        self.coordinates.translate(&(x.clamp(self.x.start, self.x.end), y.min(self.top)))
    }

    pub fn width(&self) -> i32 {
        self.pixel(self.x.end, 0.0).0 - MARGIN_LEFT
    }

    pub fn label(&self, label: Label, x: f64, y: f64, below: i32) -> Drawn<B> {
        let (column, row) = self.pixel(x, y);
        label.anchor(HPos::Center).draw(self.area, (column, row + below))
    }

    /// The title, and grid lines that part the height evenly.
    pub fn y_axis(&self, title: &str, text: impl Fn(f64) -> String, parts: u32) -> Drawn<B> {
        Label::new(title, self.theme).strong().draw(self.area, (MARGIN_LEFT, self.rows.start - 13))?;
        (0..=parts).map(|part| self.top * f64::from(part) / f64::from(parts)).try_for_each(|y| {
            self.line([(self.x.start, y), (self.x.end, y)], if y == 0.0 { Colour::Capacity } else { Colour::Grid }, 1)?;
            let row = self.pixel(self.x.start, y).1;
            Label::new(&text(y), self.theme).anchor(HPos::Right).draw(self.area, (MARGIN_LEFT - 6, row))
        })
    }

    /// Round whole numbers on the x axis, at least `spacing` pixels apart.
    pub fn round_ticks(&self, spacing: i32) -> impl Iterator<Item = f64> + use<B> {
        let most = (self.width() / spacing).max(2) as usize;
        self.coordinates.x_spec().key_points(most).into_iter().filter(|x| (x - x.round()).abs() < 1e-6)
    }

    pub fn x_axis(&self, title: &str, ticks: impl IntoIterator<Item = (f64, String)>) -> Drawn<B> {
        let mut taken = i32::MIN;
        for (x, text) in ticks {
            let ((column, row), half) = (self.pixel(x, 0.0), 7 * text.len() as i32 / 2);
            self.area.draw(&PathElement::new([(column, row), (column, row + 4)], self.theme.rgb(Colour::Capacity)))?;
            // A label at the right edge would be cut off.
            let middle = column.min(self.area.dim_in_pixel().0 as i32 - half);
            if middle - half > taken {
                Label::new(&text, self.theme).anchor(HPos::Center).draw(self.area, (middle, row + 14))?;
                taken = middle + half + 2;
            }
        }
        self.label(Label::new(title, self.theme), self.x.start.midpoint(self.x.end), 0.0, 32)
    }

    pub fn line(&self, points: impl IntoIterator<Item = (f64, f64)>, colour: Colour, width: u32) -> Drawn<B> {
        self.area.draw(&PathElement::new(self.pixels(points), self.theme.rgb(colour).stroke_width(width)))
    }

    /// Fills the room between `outline` and the x axis.
    pub fn fill(&self, outline: &[(f64, f64)], colour: Colour, opacity: f64) -> Drawn<B> {
        let (Some(first), Some(last)) = (outline.first(), outline.last()) else { return Ok(()) };
        let points = outline.iter().copied().chain([(last.0, 0.0), (first.0, 0.0)]);
        self.area.draw(&Polygon::new(self.pixels(points), self.theme.rgb(colour).mix(opacity)))
    }

    pub fn dot(&self, x: f64, y: f64, colour: Colour) -> Drawn<B> {
        match colour {
            Colour::Curve(_) => mark(self.area, self.pixel(x, y), colour, self.theme),
            _ => self.area.draw(&Circle::new(self.pixel(x, y), 5, self.theme.rgb(colour).filled())),
        }
    }

    fn pixels(&self, points: impl IntoIterator<Item = (f64, f64)>) -> Vec<(i32, i32)> {
        let mut pixels: Vec<_> = points.into_iter().map(|(x, y)| self.pixel(x, y)).collect();
        pixels.dedup();
        pixels
    }
}

/// Fills whole pixels, if there are any.
pub fn fill<B: DrawingBackend>(area: &Area<B>, columns: Range<i32>, rows: Range<i32>, colour: RGBAColor) -> Drawn<B> {
    if columns.is_empty() || rows.is_empty() {
        return Ok(());
    }
    area.draw(&Rectangle::new([(columns.start, rows.start), (columns.end, rows.end)], colour.filled()))
}

/// A colour's own shape, centred on a pixel.
pub fn mark<B: DrawingBackend>(area: &Area<B>, (x, y): (i32, i32), colour: Colour, theme: Theme) -> Drawn<B> {
    let outline: Vec<_> = colour.shape().iter().map(|(right, down)| (x + right, y + down)).collect();
    area.draw(&Polygon::new(outline, theme.rgb(colour)))
}

/// The top of an axis for values up to `most`, such that it and its half are round.
pub fn round_top(most: f64) -> f64 {
    const TOPS: &[f64] =
        &[0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0, 2.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0];
    let tens =
        (1..20).flat_map(|power| [8.0, 10.0, 12.0, 16.0, 20.0, 30.0, 40.0, 60.0].map(|n| n * 10_f64.powi(power)));
    TOPS.iter().copied().chain(tens).find(|&top| top >= most).unwrap_or(most)
}

//! Warpscope's charts. Each is data that draws itself on any plotters backend; [`svg`] and [`slide`] use the SVG one.

mod access;
mod activity;
mod bars;
mod blocks;
mod histogram;
mod named;
mod occupancy;
mod plot;
mod sweep;
mod theme;
mod timeline;

pub use access::AccessChart;
pub use activity::{ActivityChart, Bucket, EligibleStrip, Scope, buckets};
pub use bars::{Bar, Bars};
pub use blocks::BlocksChart;
pub use histogram::Histogram;
pub use named::{NAMES, caption, named};
pub use occupancy::{OccupancyCurve, Resource, usage};
use plot::{Area, Drawn, Label, mark};
pub use plot::{MARGIN_LEFT, MARGIN_RIGHT, TITLE_HEIGHT, X_AXIS_HEIGHT};
use plotters::prelude::*;
pub use sweep::SweepChart;
pub use theme::{Colour, Theme};
pub use timeline::{TimelineChart, short_label};

pub trait Chart {
    fn title(&self) -> String;

    /// The colours that the drawing does not name itself.
    fn legend(&self) -> Vec<(String, Colour)> {
        Vec::new()
    }

    /// How tall its drawing must be, where it has more rows than a slide has room for.
    fn least_height(&self) -> u32 {
        0
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B>;
}

/// The drawing alone, on no background, for a page that writes its title and legend.
pub fn svg(chart: &impl Chart, size: (u32, u32), theme: Theme) -> String {
    to_svg(size, &|area| chart.draw(area, theme))
}

/// The same on a backend of the caller's.
pub fn paint<B: DrawingBackend>(chart: &impl Chart, backend: B, theme: Theme) -> Drawn<B> {
    chart.draw(&backend.into_drawing_area(), theme)
}

pub const SLIDE_SIZE: (u32, u32) = (800, 450);

/// The drawing with its title, a caption and its legend, to stand on its own.
pub fn slide(chart: &impl Chart, caption: &str, theme: Theme) -> String {
    framed(&chart.title(), caption, chart.legend(), chart.least_height(), theme, &|area| chart.draw(area, theme))
}

type Draw<'a> = &'a dyn for<'b> Fn(&Area<SVGBackend<'b>>) -> Drawn<SVGBackend<'b>>;

fn framed(
    title: &str,
    caption: &str,
    entries: Vec<(String, Colour)>,
    least_height: u32,
    theme: Theme,
    draw: Draw,
) -> String {
    const PADDING: i32 = 20;
    const HEAD: i32 = 72;
    let (mut x, mut row, mut legend) = (PADDING, 0, Vec::new());
    for (name, colour) in entries {
        let width = 36 + 7 * name.chars().count() as i32;
        if x > PADDING && x + width > SLIDE_SIZE.0 as i32 {
            (x, row) = (PADDING, row + 1);
        }
        legend.push((name, colour, x, row));
        x += width;
    }
    let foot = PADDING * (row + 2);
    let height = SLIDE_SIZE.1.max(least_height + (HEAD + foot) as u32);
    to_svg((SLIDE_SIZE.0, height), &|area| {
        area.fill(&theme.rgb(Colour::Paper))?;
        Label::new(title, theme).strong().size(18).draw(area, (PADDING, 28))?;
        Label::new(caption, theme).draw(area, (PADDING, 52))?;
        for &(ref name, colour, x, row) in &legend {
            let y = height as i32 - foot + PADDING * (row + 1);
            mark(area, (x + 6, y), colour, theme)?;
            Label::new(name, theme).draw(area, (x + 18, y))?;
        }
        draw(&area.margin(HEAD, foot, PADDING, PADDING))
    })
}

fn to_svg(size: (u32, u32), draw: Draw) -> String {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, size).into_drawing_area();
    draw(&area).and_then(|()| area.present()).expect("writing to a string cannot fail");
    drop(area);
    text
}

#[test]
fn a_kernel_name_stays_text_in_a_slide() {
    let slide = slide(&Histogram { shares: &[0.75, 0.25], slots: 4 }, "sum<script>", Theme::Light);
    assert!(slide.contains("sum&lt;script&gt;") && slide.contains("75%"), "{slide}");
}

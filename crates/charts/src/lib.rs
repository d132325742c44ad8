//! Warpscope's charts. Each is data that draws itself on any plotters backend; [`svg`] and [`slide`] use the SVG one.

mod activity;
mod bars;
mod histogram;
mod occupancy;
mod plot;
mod theme;

pub use activity::{ActivityChart, Bucket, Scope, buckets};
pub use bars::{Bar, Bars};
pub use histogram::Histogram;
pub use occupancy::{OccupancyCurve, Resource};
use plot::{Area, Drawn, Label};
pub use plot::{MARGIN_LEFT, MARGIN_RIGHT};
use plotters::prelude::*;
pub use theme::{Colour, Theme};

pub trait Chart {
    fn title(&self) -> String;

    /// The colours that the drawing does not name itself.
    fn legend(&self) -> Vec<(&'static str, Colour)> {
        Vec::new()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B>;
}

/// The drawing alone, on no background, for a page that writes its title and legend.
pub fn svg(chart: &impl Chart, size: (u32, u32), theme: Theme) -> String {
    to_svg(size, |area| chart.draw(area, theme))
}

pub const SLIDE_SIZE: (u32, u32) = (800, 450);

/// The drawing with its title, a caption and its legend, to stand on its own.
pub fn slide(chart: &impl Chart, caption: &str, theme: Theme) -> String {
    const PADDING: i32 = 20;
    to_svg(SLIDE_SIZE, |area| {
        area.fill(&theme.rgb(Colour::Paper))?;
        Label::new(&chart.title(), theme).strong().size(18).draw(area, (PADDING, 28))?;
        Label::new(caption, theme).draw(area, (PADDING, 52))?;
        let (mut x, y) = (PADDING, SLIDE_SIZE.1 as i32 - PADDING);
        for (name, colour) in chart.legend() {
            area.draw(&Rectangle::new([(x, y - 6), (x + 12, y + 6)], theme.rgb(colour).filled()))?;
            Label::new(name, theme).draw(area, (x + 18, y))?;
            x += 40 + 7 * name.len() as i32;
        }
        chart.draw(&area.margin(72, 40, PADDING, PADDING), theme)
    })
}

fn to_svg(size: (u32, u32), draw: impl for<'a> FnOnce(&Area<SVGBackend<'a>>) -> Drawn<SVGBackend<'a>>) -> String {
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

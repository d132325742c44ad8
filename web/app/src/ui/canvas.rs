//! Charts with too many marks for SVG. The plotters-canvas crate parses a colour for each mark, which is too slow.

use std::convert::Infallible;

use plotters_backend::text_anchor::HPos;
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};
use yew::prelude::*;

use super::chart::use_width;

/// Plotters' sizes are line heights.
const LINE_HEIGHT: f64 = 1.24;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// A backend for rectangles, lines and text.
pub struct Canvas {
    context: CanvasRenderingContext2d,
    size: (u32, u32),
    /// Of the device, to one of the chart.
    pixels: f64,
    /// As JavaScript strings, and the place among them of the one in use.
    colours: Vec<(BackendColor, js_sys::JsString)>,
    current: usize,
    font_size: f64,
}

impl Canvas {
    fn use_colour(&mut self, colour: BackendColor) {
        let is_same = |(other, _): &(BackendColor, _)| (other.rgb, other.alpha) == (colour.rgb, colour.alpha);
        if self.colours.get(self.current).is_some_and(is_same) {
            return;
        }
        let known = self.colours.iter().position(is_same);
        self.current = known.unwrap_or_else(|| {
            let ((red, green, blue), alpha) = (colour.rgb, (255.0 * colour.alpha) as u8);
            self.colours.push((colour, format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}").into()));
            self.colours.len() - 1
        });
        #[allow(deprecated, reason = "the other method would make the string anew each time")]
        self.context.set_fill_style(&self.colours[self.current].1);
    }

    /// On whole pixels of the device, so that neighbours leave no seam.
    fn snap(&self, (x, y): BackendCoord) -> (f64, f64) {
        ((f64::from(x) * self.pixels).round(), (f64::from(y) * self.pixels).round())
    }

    fn trace(&mut self, points: impl IntoIterator<Item = BackendCoord>, colour: BackendColor, offset: f64) {
        self.use_colour(colour);
        self.context.begin_path();
        points
            .into_iter()
            .map(|point| self.snap(point))
            .for_each(|(x, y)| self.context.line_to(x + offset, y + offset));
    }
}

impl DrawingBackend for Canvas {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, _: bool) -> Drawn {
        let ((left, top), (right, bottom)) = (self.snap(from), self.snap(to));
        self.use_colour(style.color());
        self.context.fill_rect(left, top, right - left, bottom - top);
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        let width = (f64::from(style.stroke_width()) * self.pixels).round();
        self.trace(path, style.color(), width % 2.0 / 2.0);
        self.context.set_stroke_style_str(&self.context.fill_style().as_string().unwrap_or_default());
        self.context.set_line_width(width);
        self.context.stroke();
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, outline: I, style: &S) -> Drawn {
        self.trace(outline, style.color(), 0.0);
        self.context.fill();
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        if std::mem::replace(&mut self.font_size, style.size()) != style.size() {
            let size = self.font_size / LINE_HEIGHT * self.pixels;
            self.context.set_font(&format!("{size:.1}px {}", style.family().as_str()));
        }
        self.context.set_text_align(match style.anchor().h_pos {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        });
        self.use_colour(style.color());
        let (x, y) = self.snap(at);
        _ = self.context.fill_text(text, x, y + self.pixels);
        Ok(())
    }
}

#[derive(PartialEq, Properties)]
pub struct PaintingProps {
    /// What the chart shows, for those who cannot see it.
    pub summary: AttrValue,
    /// In sixteenths of a `rem`.
    pub height: u32,
    pub paint: Callback<Canvas>,
}

#[component]
pub fn Painting(PaintingProps { summary, height, paint }: &PaintingProps) -> Html {
    let canvas = use_node_ref();
    let size = (use_width(&canvas), *height);
    use_effect_with((canvas.clone(), size, paint.clone()), |(canvas, size, paint)| {
        canvas.cast().and_then(|canvas| cleared(&canvas, *size)).into_iter().for_each(|canvas| paint.emit(canvas));
    });
    html!(<canvas ref={canvas} class="drawing" role="img" aria-label={summary} style={format!("--height:{height}")} />)
}

fn cleared(canvas: &HtmlCanvasElement, size: (u32, u32)) -> Option<Canvas> {
    let width = f64::from(canvas.client_width()) * gloo::utils::window().device_pixel_ratio();
    let pixels = Some(width / f64::from(size.0)).filter(|pixels| pixels.is_finite())?;
    let [columns, rows] = [width, f64::from(size.1) * pixels].map(|length| length.round() as u32);
    if (canvas.width(), canvas.height()) != (columns, rows) {
        canvas.set_width(columns);
        canvas.set_height(rows);
    }
    let context: CanvasRenderingContext2d = JsValue::from(canvas.get_context("2d").ok()??).unchecked_into();
    context.clear_rect(0.0, 0.0, columns.into(), rows.into());
    context.set_text_baseline("middle");
    Some(Canvas { context, size, pixels, colours: Vec::new(), current: 0, font_size: 0.0 })
}

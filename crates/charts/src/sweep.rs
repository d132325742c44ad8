//! A metric against one varied setting, with a curve for each value of the others.

use plotters::prelude::DrawingBackend;
use warpscope_model::{Axis, Metric, Setup, sort_by_rank};
use warpscope_report::words::{count, figure};

use crate::plot::{Area, Drawn, Plot, round_top};
use crate::{Chart, Colour, Theme};

/// Room beside the first and last point, as a share of the plot's width.
const INSET: f64 = 1.0 / 32.0;

#[derive(Clone, Debug, PartialEq)]
pub struct SweepChart {
    /// At least one. The first lies along x.
    pub axes: Vec<Axis>,
    /// Of any run, for its label and unit.
    pub metric: Metric,
    /// One for each of [`warpscope_model::points`], in base units. `None` where a point failed or is still to come.
    pub values: Vec<Option<f64>>,
}

impl SweepChart {
    /// Such as "TILE = 16", or nothing where there is one curve.
    pub fn curves(&self) -> Vec<String> {
        self.axes[1..].iter().filter(|axis| axis.values.len() > 1).fold(vec![String::new()], |names, axis| {
            let extended = |name: &String, value| {
                format!("{name}{}{} = {value}", if name.is_empty() { "" } else { ", " }, axis.label())
            };
            names.iter().flat_map(|name| axis.values.iter().map(|value| extended(name, value))).collect()
        })
    }

    /// Like [`caption`](crate::caption), without what the sweep changes. `setup` is of the run that it starts from.
    pub fn caption(&self, Setup { kernel, gpu, .. }: &Setup) -> String {
        let varies = |start: &str| self.axes.iter().any(|axis| axis.setting.starts_with(start));
        let is_real = gpu.changes.is_empty() && !varies("set:") && !varies(Axis::WARPS);
        let kind = if is_real { "" } else { "hypothetical " };
        let card = if varies("gpu") { format!("several {kind}GPUs") } else { format!("the {kind}{}", gpu.name) };
        format!("{kernel} on {card}. Simulated by Warpscope.")
    }

    /// What to divide the values by so that they read well, and their unit then.
    pub fn unit(&self) -> (f64, String) {
        let shown = self.metric.shown_unit.as_str();
        let (names, rest): (&[&str], _) = match shown.split_once("byte") {
            Some((_, per)) => (&["bytes", "KB", "MB", "GB", "TB"], per),
            None if ["ns", "us", "ms", "s"].contains(&shown) => (&["ns", "µs", "ms", "s"], ""),
            None if shown.ends_with("hz") => (&["Hz", "kHz", "MHz", "GHz"], ""),
            None => (&["", "thousand ", "million ", "billion "], shown),
        };
        let steps = (1..names.len() as i32).take_while(|&step| self.most() >= 2.0 * 1000_f64.powi(step)).count();
        (1000_f64.powi(steps as i32), format!("{}{rest}", names[steps]).trim().to_owned())
    }

    /// The metric's label, with that unit.
    pub fn y_title(&self) -> String {
        match self.unit().1.as_str() {
            "" => self.metric.label.clone(),
            unit => format!("{} ({unit})", self.metric.label),
        }
    }

    /// Each point that has a value: its index, and its place as shares of the plot, from the lower left.
    pub fn places(&self) -> Vec<(usize, f64, f64)> {
        let (columns, curves, top) = (self.columns(), self.curves().len(), self.top() * self.unit().0);
        let place = |(index, value): (usize, &Option<f64>)| Some((index, columns[index / curves], (*value)? / top));
        self.values.iter().enumerate().filter_map(place).collect()
    }

    fn most(&self) -> f64 {
        self.values.iter().flatten().copied().fold(0.0, f64::max)
    }

    fn top(&self) -> f64 {
        round_top(self.most() / self.unit().0)
    }

    /// The values along x, if they are all numbers.
    fn numbers(&self) -> Option<Vec<f64>> {
        let number = |text: &String| text.parse().ok().filter(|number: &f64| number.is_finite());
        self.axes[0].values.iter().map(number).collect()
    }

    /// Numbers that span a wide range by doubling or more lie on a scale of ratios.
    fn is_logarithmic(&self) -> bool {
        let doubles = |numbers: Vec<f64>| numbers.windows(2).all(|pair| pair[0] > 0.0 && pair[1] >= 1.9 * pair[0]);
        self.numbers().filter(|numbers| numbers.len() > 3).is_some_and(doubles)
    }

    fn columns(&self) -> Vec<f64> {
        let count = self.axes[0].values.len();
        let places: Vec<_> = match self.numbers() {
            Some(numbers) if self.is_logarithmic() => numbers.into_iter().map(f64::ln).collect(),
            Some(numbers) => numbers,
            None => return (0..count).map(|index| (index as f64 + 0.5) / count as f64).collect(),
        };
        let (least, most) = places.iter().fold((f64::MAX, f64::MIN), |(least, most), &x| (x.min(least), x.max(most)));
        let share = |x: &f64| if most > least { (x - least) / (most - least) } else { 0.5 };
        places.iter().map(|x| INSET + (1.0 - 2.0 * INSET) * share(x)).collect()
    }
}

impl Chart for SweepChart {
    fn title(&self) -> String {
        format!("{} by {}", self.metric.label, self.axes[0].label())
    }

    fn legend(&self) -> Vec<(String, Colour)> {
        (0..).map(Colour::Curve).zip(self.curves()).filter(|(_, name)| !name.is_empty()).map(|(c, n)| (n, c)).collect()
    }

    fn draw<B: DrawingBackend>(&self, area: &Area<B>, theme: Theme) -> Drawn<B> {
        let (top, curves, places) = (self.top(), self.curves().len(), self.places());
        let plot = Plot::filling(area, theme, 0.0..1.0, top);
        plot.y_axis(&self.y_title(), figure, 2)?;
        for curve in 0..curves {
            let own = places.iter().filter(|(index, ..)| index % curves == curve);
            let mut points: Vec<_> = own.map(|&(_, x, y)| (x, y * top)).collect();
            sort_by_rank(&mut points, |(x, _)| x.to_bits());
            // Nothing lies between two GPUs, so a line there only leads the eye.
            plot.line(points.clone(), Colour::Curve(curve), if self.numbers().is_some() { 2 } else { 1 })?;
            points.into_iter().try_for_each(|(x, y)| plot.dot(x, y, Colour::Curve(curve)))?;
        }
        let text = |value: &String| value.parse::<u64>().map_or(value.clone(), |number| count(number as f64));
        let mut ticks: Vec<_> = self.columns().into_iter().zip(self.axes[0].values.iter().map(text)).collect();
        sort_by_rank(&mut ticks, |(x, _)| x.to_bits());
        let scale = if self.is_logarithmic() { ", on a logarithmic scale" } else { "" };
        plot.x_axis(&format!("{}{scale}", self.axes[0].label()), ticks)
    }
}

#[test]
fn points_fall_on_their_curves_in_a_unit_that_reads_well() {
    let [name, label, shown, help] = ["", "Duration", "", ""].map(str::to_owned);
    let metric = Metric { name, label, value: 0.0, shown, shown_unit: "ns".to_owned(), help, in_table: true };
    let axes = ["block=32,64", "define:ILP=1,2", "grid=8"].map(|text| Axis::parse(text).unwrap()).to_vec();
    let chart = SweepChart { axes, metric, values: vec![Some(8000.0), None, Some(4000.0), Some(2000.0)] };
    assert_eq!((chart.y_title().as_str(), chart.curves()), ("Duration (µs)", vec!["ILP = 1".into(), "ILP = 2".into()]));
    assert_eq!(chart.places(), [(0, INSET, 1.0), (2, 1.0 - INSET, 0.5), (3, 1.0 - INSET, 0.25)]);
}

//! Compares the buffers that an attempt leaves with those that the lesson's own kernel does.

use warpscope_lessons::Task;
use warpscope_model::{Diagnostic, Failure, Input, InputKind};

use crate::Simulation;

/// Of one run's buffers together, which are kept as doubles.
const MAX_SCALARS: u32 = 1 << 24;

pub struct Expected {
    name: String,
    values: Vec<f64>,
    tolerance: f64,
    /// The root of the mean square. Sums cancel, so a small element is only as exact as its neighbours.
    usual_size: f64,
}

pub fn expect(task: &Task, finished: &Simulation) -> Result<Vec<Expected>, Failure> {
    let is_buffer = |input: &&Input| matches!(input.kind, InputKind::Pointer | InputKind::Device);
    let buffers: Vec<_> = finished.setup().inputs.iter().filter(is_buffer).collect();
    let find = |name: &String| {
        let missing = || Diagnostic::error(format!("`outputs` names `{name}`, which is no buffer of the kernel"));
        buffers.iter().copied().find(|input| input.name == *name).ok_or_else(missing)
    };
    let outputs = task.outputs.as_ref().map_or(Ok(buffers.clone()), |names| names.iter().map(find).collect())?;
    if outputs.is_empty() {
        return Err(Diagnostic::error("there is no output to check, so an empty kernel would pass").into());
    }
    let mut room = MAX_SCALARS;
    let read = |Input { name, c_type, length, .. }: &Input| {
        if length.is_none() {
            let help = format!("Give it one, as in `arg = \"{name}[1024]\"`, or list the outputs in `outputs`.");
            return Err(Diagnostic::error(format!("`{name}` has no length, so it cannot be checked"))
                .with_help(help)
                .into());
        }
        let values = finished.contents(name, 0, room + 1)?;
        let too_many = || Diagnostic::error(format!("the outputs have more than {MAX_SCALARS} numbers"));
        room = room.checked_sub(values.len() as u32).ok_or_else(too_many)?;
        let squares: f64 = values.iter().filter(|value| value.is_finite()).map(|value| value * value).sum();
        let is_float = ["float", "double", "half"].iter().any(|stem| c_type.contains(stem));
        let (tolerance, usual_size) =
            (if is_float { task.tolerance } else { 0.0 }, (squares / values.len() as f64).sqrt());
        Ok(Expected { name: name.clone(), values, tolerance, usual_size })
    };
    outputs.into_iter().map(read).collect()
}

/// The first buffer that is wrong, in words.
pub fn compare(expected: &[Expected], finished: &Simulation) -> Option<String> {
    expected.iter().find_map(|expected| match finished.contents(&expected.name, 0, expected.values.len() as u32) {
        Ok(found) => expected.difference(&found),
        Err(failure) => Some(format!("{failure}.")),
    })
}

impl Expected {
    fn difference(&self, found: &[f64]) -> Option<String> {
        let Self { name, values, .. } = self;
        if found.len() != values.len() {
            return Some(format!("`{name}` has {} numbers, but should have {}.", found.len(), values.len()));
        }
        let mut wrong = (0..values.len()).filter(|&at| !self.accepts(found[at], values[at]));
        let at = wrong.next()?;
        let shown = |value: f64| if value.fract() == 0.0 { value.to_string() } else { (value as f32).to_string() };
        let (found, wanted, all) = (shown(found[at]), shown(values[at]), values.len());
        Some(format!("`{name}[{at}]` is {found}, but should be {wanted}. Wrong: {} of {all}.", 1 + wrong.count()))
    }

    fn accepts(&self, found: f64, wanted: f64) -> bool {
        let is_near =
            wanted.is_finite() && (found - wanted).abs() <= self.tolerance * wanted.abs().max(self.usual_size);
        found == wanted || is_near || found.is_nan() && wanted.is_nan()
    }
}

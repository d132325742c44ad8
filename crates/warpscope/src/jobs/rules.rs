//! Whether an attempt keeps to what the task lets a student change, be that in its settings or in its host code.

use warpscope_lessons::Task;
use warpscope_model::{Dim3, Grid, Input, InputKind, Origin, Scenario, Setup};
use warpscope_report::words::list;

use crate::c_types;

/// What is wrong with the attempt's settings, if anything.
pub fn check_settings(task: &Task, start: &Scenario, attempt: &Scenario) -> Option<String> {
    let locked = |scenario: &Scenario| -> Vec<_> {
        let settings = scenario.settings().into_iter().map(|(key, value)| match key {
            "source" => (key, String::new(), value.split_whitespace().collect::<Vec<_>>().join(" ")),
            "set" | "define" => (key, value.split('=').next().unwrap_or_default().trim().to_owned(), value),
            _ => (key, String::new(), value),
        });
        // The launch and the arguments can also come from the source, so they are judged by what really runs.
        let in_setup = ["grid", "threads", "block", "arg", "pinned", "unpinned"];
        settings.filter(|(key, name, _)| !in_setup.contains(key) && !task.allows(key, Some(name))).collect()
    };
    let (ours, theirs) = (locked(start), locked(attempt));
    let changed = ours.iter().chain(&theirs).filter(|setting| !(ours.contains(setting) && theirs.contains(setting)));
    refusal(changed.map(|(key, name, _)| match *key {
        "source" => "the source".to_owned(),
        "gpu" => "the GPU".to_owned(),
        "debug" => "the build".to_owned(),
        _ => format!("`{}`", if name.is_empty() { *key } else { name }),
    }))
}

/// What is wrong with the launch and the arguments that the attempt runs with, if anything.
pub fn check_setup(task: &Task, ours: &Setup, theirs: &Setup) -> Option<String> {
    if theirs.from_listing != ours.from_listing {
        return Some(format!("The kernel must be {}.", if ours.from_listing { "a listing" } else { "CUDA C" }));
    }
    if let Some(missing) = parameters(ours).find(|input| named(theirs, &input.name).is_none()) {
        return Some(format!("The kernel must keep its parameter `{}`.", missing.name));
    }
    let covers_the_same = task.allows("block", None) && theirs.grid == threads(ours).blocks(theirs.block);
    let launch = [
        ("the block size", theirs.block == ours.block || task.allows("block", None)),
        ("the grid", theirs.grid == ours.grid || covers_the_same || task.allows("grid", None)),
    ];
    let inputs = ours.inputs.iter().filter_map(|input| {
        let (other, name) = (named(theirs, &input.name)?, Some(input.name.as_str()));
        let is_same = (&other.value, scalars(other)) == (&input.value, scalars(input)) || task.allows("arg", name);
        let is_there = other.pinned == input.pinned || task.allows("pinned", name);
        (!is_same || !is_there).then(|| format!("the argument `{}`", input.name))
    });
    refusal(launch.into_iter().filter(|(_, is_fine)| !is_fine).map(|(what, _)| what.to_owned()).chain(inputs))
}

/// Gives an attempt the lesson's launch and arguments where it would have guesses, as a kernel without `main` does.
pub fn fill_guesses(mut attempt: Scenario, ours: &Setup, theirs: &Setup) -> Scenario {
    if theirs.block_origin == Origin::Guessed {
        attempt.block = Some(ours.block);
    }
    if theirs.grid_origin == Origin::Guessed {
        attempt.grid = Some(if ours.grid_follows_block { threads(ours) } else { Grid::Blocks(ours.grid) });
    }
    if theirs.shared_origin == Origin::Guessed && ours.dynamic_shared_bytes > 0 && !ours.from_listing {
        attempt.shared = Some(ours.dynamic_shared_bytes);
    }
    for (input, other) in parameters(ours).filter_map(|input| Some((input, named(theirs, &input.name)?))) {
        let mut assignment = attempt.assignment(other);
        let typed = assignment.clone();
        if other.value_origin == Origin::Guessed {
            assignment.value.clone_from(&input.value);
        }
        if other.length_origin == Origin::Guessed {
            assignment.length = input.length.map(|length| length.to_string());
            assignment.c_type = (other.c_type != input.c_type).then(|| input.c_type.clone());
            attempt
                .pinned
                .extend((input.pinned && !attempt.unpinned.contains(&input.name)).then(|| input.name.clone()));
        }
        if assignment != typed {
            attempt.remove_argument(&assignment.name);
            attempt.arguments.push(assignment.to_string());
        }
    }
    attempt
}

fn parameters(setup: &Setup) -> impl Iterator<Item = &Input> {
    setup.inputs.iter().filter(|input| matches!(input.kind, InputKind::Scalar | InputKind::Pointer))
}

fn named<'a>(setup: &'a Setup, name: &str) -> Option<&'a Input> {
    setup.inputs.iter().find(|input| input.name == name)
}

/// An attempt may take a buffer of `float` as one of `float4`.
fn scalars(input: &Input) -> Option<u64> {
    Some(input.length? * c_types::parse(&input.c_type).map_or(1, |element| element.scalars.into()))
}

fn threads(Setup { grid, block, .. }: &Setup) -> Grid {
    let side = u32::saturating_mul;
    Grid::Threads(Dim3::new(side(grid.x, block.x), side(grid.y, block.y), side(grid.z, block.z)))
}

fn refusal(changes: impl Iterator<Item = String>) -> Option<String> {
    let mut changes: Vec<_> = changes.collect();
    changes.sort();
    changes.dedup();
    (!changes.is_empty()).then(|| format!("This task does not let you change {}.", list(changes)))
}

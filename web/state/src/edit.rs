//! The user's changes to the scenario, and what each field shows.

use warpscope_model::{Assignment, Diagnostic, Dim3, Fix, Grid, Input, Origin, Scenario, Setup, sort_by_rank};

use crate::State;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Source(String),
    /// New text in a field. None at all leaves the setting to the source or a guess again.
    Type(Field, String),
    /// What `Scenario::set` does, for a control that offers only good values.
    Set(&'static str, String),
    RemoveArgument(String),
    /// A fix, and the source that it was worked out for.
    Fix(Fix, String),
    /// Takes up [`State::threads_offer`].
    KeepThreads,
    RestoreCard,
}

/// A setting that is typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    Grid,
    Block,
    Shared,
    Registers,
    /// All the macros, parted by spaces.
    Defines,
    Value(Input),
    Length(Input),
    /// A figure of the card, by its key.
    Figure(&'static str),
}

impl Field {
    /// The key of [`Scenario::set`] that it types, and the entry if the key has several.
    pub fn setting(&self) -> (&'static str, Option<&str>) {
        match self {
            Self::Grid => ("grid", None),
            Self::Block => ("block", None),
            Self::Shared => ("shared", None),
            Self::Registers => ("registers", None),
            Self::Defines => ("define", None),
            Self::Value(input) | Self::Length(input) => ("arg", Some(&input.name)),
            Self::Figure(key) => ("set", Some(key)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub field: Field,
    pub text: String,
    pub reason: Diagnostic,
}

/// What a field holds, and who put it there.
#[derive(Clone, Debug, PartialEq)]
pub struct Supplied {
    pub text: String,
    pub origin: Origin,
}

impl State {
    pub(crate) fn edit(&mut self, edit: Edit) {
        let mut scenario = self.scenario().clone();
        let typing = matches!(edit, Edit::Source(_) | Edit::Type(..));
        self.refusal = None;
        match edit {
            Edit::Source(source) => scenario.source = source,
            Edit::Type(field, text) => match type_into(&mut scenario, &field, text.trim()) {
                Ok(()) => self.note_threads(&field),
                Err(reason) => return self.refusal = Some(Refusal { field, text, reason }),
            },
            Edit::Set(key, text) => self.notice = scenario.set(key, &text).err(),
            Edit::RemoveArgument(name) => {
                scenario.remove_argument(&name);
                [&mut scenario.pinned, &mut scenario.unpinned].into_iter().for_each(|all| all.retain(|n| *n != name));
            }
            Edit::Fix(fix, source) if source == scenario.source => mend(&mut scenario.source, fix),
            Edit::Fix(..) => {}
            Edit::KeepThreads => {
                scenario.grid = self.threads_offer().map(|(_, grid)| grid).or(scenario.grid);
                self.threads_before = None;
            }
            Edit::RestoreCard => scenario.figures.clear(),
        }
        if scenario.source != self.scenario().source {
            self.document.edited = true;
            self.document.words.take_if(|words| self.player.is_none() && !words.is_about(&scenario.source));
            scenario.kernel.take_if(|name| !scenario.source.contains(name.split('<').next().unwrap_or_default()));
        }
        if scenario != *self.scenario() {
            // In a lesson a setting may be the whole answer, and a frame has no address bar to keep one.
            self.document.edited |= self.player.is_some() || self.view.embedding.framed;
            self.document.scenario = scenario;
            self.look_afresh();
            self.start();
            self.typing = typing;
        }
    }

    fn note_threads(&mut self, field: &Field) {
        let threads = |setup: &Setup| {
            let [x, y, z] = [0, 1, 2].map(|n| setup.grid.to_array()[n].saturating_mul(setup.block.to_array()[n]));
            Dim3::new(x, y, z)
        };
        self.threads_before = match field {
            Field::Block => self.threads_before.or(self.setup().filter(|s| !s.grid_follows_block).map(threads)),
            Field::Grid => None,
            _ => self.threads_before,
        };
    }

    /// Where a new block size changed the work: the threads that there were, and a grid that has as many again.
    pub fn threads_offer(&self) -> Option<(u64, Grid)> {
        let (before, setup) = (self.threads_before?, self.setup()?);
        let threads = |grid: Dim3| grid.count().saturating_mul(setup.block.count());
        let has_other_shape = threads(Grid::Threads(before).blocks(setup.block)) / 2 >= before.count();
        let in_a_row = before.count().div_ceil(setup.block.count().max(1)).min(u32::MAX.into()) as u32;
        let grid = if has_other_shape { Grid::Blocks(Dim3::new(in_a_row, 1, 1)) } else { Grid::Threads(before) };
        (grid.blocks(setup.block) != setup.grid).then_some((before.count(), grid))
    }

    /// What the user gave for a field, or else what the last run used.
    pub fn supplied(&self, field: &Field) -> Supplied {
        let (scenario, setup) = (self.scenario(), self.setup());
        let block = scenario.block.or(setup.map(|setup| setup.block));
        let (given, used) = match field {
            Field::Grid => (
                scenario.grid.map(|grid| grid.blocks(block.unwrap_or(Dim3::new(1, 1, 1))).to_flag()),
                setup.map(|setup| (setup.grid.to_flag(), setup.grid_origin)),
            ),
            Field::Block => {
                (scenario.block.map(Dim3::to_flag), setup.map(|setup| (setup.block.to_flag(), setup.block_origin)))
            }
            Field::Shared => (
                scenario.shared.map(|bytes| bytes.to_string()),
                // No dynamic shared memory is a default, and not worth marking as a guess.
                setup
                    .filter(|s| s.dynamic_shared_bytes > 0)
                    .map(|s| (s.dynamic_shared_bytes.to_string(), s.shared_origin)),
            ),
            Field::Registers => (
                scenario.registers.map(|count| count.to_string()),
                setup.map(|setup| (setup.registers.to_string(), Origin::Source)),
            ),
            Field::Defines => (Some(scenario.defines.join(" ")).filter(|text| !text.is_empty()), None),
            Field::Value(input) => {
                (scenario.assignment(input).value, input.value.clone().map(|value| (value, input.value_origin)))
            }
            Field::Length(input) => (
                scenario.assignment(input).length,
                input.length.map(|length| (length.to_string(), input.length_origin)),
            ),
            Field::Figure(key) => {
                let stock = Scenario { gpu: scenario.gpu.clone(), ..Scenario::default() }.card().ok();
                let text = stock.zip(warpscope_gpu::Figure::from_key(key)).map(|(card, figure)| card.text(figure));
                let given = scenario.figures.iter().find_map(|change| figure_value(change, key));
                (given.map(str::to_owned), text.map(|text| (text, Origin::Source)))
            }
        };
        // A value that the last run was given, and that has been taken back since, is not the user's any more.
        let used = used.map(|(text, origin)| (text, if origin == Origin::Given { Origin::Source } else { origin }));
        let (text, origin) =
            given.map(|text| (text, Origin::Given)).or(used).unwrap_or((String::new(), Origin::Source));
        Supplied { text, origin }
    }

    /// The scenario's arguments and pins that name nothing in the kernel.
    pub fn leftovers(&self) -> Vec<&str> {
        let scenario = self.scenario();
        let is_known = |name| self.setup().is_some_and(|setup| setup.inputs.iter().any(|input| input.name == name));
        let all = scenario.arguments.iter().chain(&scenario.pinned).chain(&scenario.unpinned);
        all.map(String::as_str).filter(|text| !is_known(Assignment::name_in(text))).collect()
    }
}

fn figure_value<'a>(change: &'a str, key: &str) -> Option<&'a str> {
    change.split_once('=').filter(|(changed, _)| changed.trim() == key).map(|(_, value)| value.trim())
}

fn type_into(scenario: &mut Scenario, field: &Field, text: &str) -> Result<(), Diagnostic> {
    let typed = Some(text.to_owned()).filter(|text| !text.is_empty());
    match (field, &typed) {
        (Field::Value(input), _) => assign(Assignment { value: typed, ..scenario.assignment(input) }, scenario)?,
        (Field::Length(input), _) => assign(Assignment { length: typed, ..scenario.assignment(input) }, scenario)?,
        (Field::Grid, None) => scenario.grid = None,
        (Field::Block, None) => scenario.block = None,
        (Field::Shared, None) => scenario.shared = None,
        (Field::Registers, None) => scenario.registers = None,
        (Field::Figure(key), None) => scenario.figures.retain(|change| figure_value(change, key).is_none()),
        (Field::Grid, _) => scenario.set("grid", text)?,
        (Field::Block, _) => scenario.set("block", text)?,
        (Field::Shared, _) => scenario.set("shared", text)?,
        (Field::Registers, _) => scenario.set("registers", text)?,
        (Field::Figure(key), _) => {
            scenario.set("set", &format!("{key}={text}"))?;
            scenario.card()?;
        }
        (Field::Defines, _) => {
            let macros = text.split_whitespace().map(|word| word.strip_prefix("-D").unwrap_or(word));
            scenario.defines = macros.filter(|word| !word.is_empty()).map(str::to_owned).collect();
        }
    }
    Ok(())
}

fn assign(assignment: Assignment, scenario: &mut Scenario) -> Result<(), Diagnostic> {
    if assignment.value.is_some() || assignment.length.is_some() {
        return scenario.set("arg", &assignment.to_string());
    }
    scenario.remove_argument(&assignment.name);
    Ok(())
}

fn mend(source: &mut String, mut fix: Fix) {
    sort_by_rank(&mut fix.edits, |(span, _)| span.start.into());
    for (span, text) in fix.edits.iter().rev() {
        let range = span.start as usize..span.end as usize;
        if source.get(range.clone()).is_some() {
            source.replace_range(range, text);
        }
    }
}

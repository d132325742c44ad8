//! What the user asked for, and nothing that was guessed.

use serde::{Deserialize, Serialize};
use warpscope_gpu::Card;

use crate::{Assignment, Diagnostic, Dim3, Input, InputKind};

pub const DEFAULT_GPU: &str = "h100";

/// A kernel and how to launch it. Whatever is left out comes from the host code, or is guessed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenario {
    /// CUDA C, or a SASS listing.
    pub source: String,
    pub gpu: String,
    /// Changed figures of the card, each `KEY=VALUE`.
    pub figures: Vec<String>,
    pub kernel: Option<String>,
    /// Macros, each `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    pub debug: bool,
    pub fast_math: bool,
    pub grid: Option<Grid>,
    pub block: Option<Dim3>,
    /// Dynamic shared memory in bytes; for a listing, static plus dynamic.
    pub shared: Option<u32>,
    pub registers: Option<u32>,
    /// As typed, so that a half-typed one is not lost. Each should parse as an [`Assignment`].
    pub arguments: Vec<String>,
    /// The buffers that are in pinned host memory.
    pub pinned: Vec<String>,
    /// Buffers that stay in device memory, though the host code pins them.
    pub unpinned: Vec<String>,
    pub exact: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grid {
    Blocks(Dim3),
    /// Enough blocks for this many threads, so that the work stays the same when the block size changes.
    Threads(Dim3),
}

impl Grid {
    pub fn blocks(self, block: Dim3) -> Dim3 {
        match self {
            Self::Blocks(blocks) => blocks,
            Self::Threads(threads) => {
                let cover = |threads: u32, side: u32| threads.div_ceil(side.max(1));
                Dim3::new(cover(threads.x, block.x), cover(threads.y, block.y), cover(threads.z, block.z))
            }
        }
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            source: String::new(),
            gpu: DEFAULT_GPU.to_owned(),
            figures: Vec::new(),
            kernel: None,
            defines: Vec::new(),
            debug: false,
            fast_math: false,
            grid: None,
            block: None,
            shared: None,
            registers: None,
            arguments: Vec::new(),
            pinned: Vec::new(),
            unpinned: Vec::new(),
            exact: false,
        }
    }
}

impl Scenario {
    /// The names that [`Scenario::set`] takes. Flags, links and scenario files share them, so none may ever change.
    pub const KEYS: &[&str] = &[
        "source",
        "gpu",
        "set",
        "kernel",
        "define",
        "debug",
        "fast-math",
        "grid",
        "threads",
        "block",
        "shared",
        "registers",
        "arg",
        "pinned",
        "unpinned",
        "exact",
    ];

    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }

    /// Does what the flag `--KEY VALUE` does. A later argument, macro or figure replaces an earlier one of its name.
    pub fn set(&mut self, key: &str, text: &str) -> Result<(), Diagnostic> {
        let value = text.trim();
        let bad = |wanted: &str| Diagnostic::error(format!("`{key}` cannot be `{value}`; it takes {wanted}"));
        let switch = || parse_switch(value).ok_or_else(|| bad("true or false"));
        let number = || value.parse().map_err(|_| bad("a whole number"));
        let size = || value.parse::<Dim3>().map_err(bad);
        match key {
            "source" => self.source = text.to_owned(),
            "gpu" => self.gpu = value.to_owned(),
            "set" => replace_named(&mut self.figures, value, left_side),
            "kernel" => self.kernel = Some(value.to_owned()),
            "define" => replace_named(&mut self.defines, value, left_side),
            "debug" => self.debug = switch()?,
            "fast-math" => self.fast_math = switch()?,
            "grid" => self.grid = Some(Grid::Blocks(size()?)),
            "threads" => self.grid = Some(Grid::Threads(size()?)),
            "block" => self.block = Some(size()?),
            "shared" => self.shared = Some(number()?),
            "registers" => self.registers = Some(number()?),
            "arg" => replace_named(&mut self.arguments, value, Assignment::name_in),
            "pinned" => move_name(value, &mut self.unpinned, &mut self.pinned),
            "unpinned" => move_name(value, &mut self.pinned, &mut self.unpinned),
            "exact" => self.exact = switch()?,
            _ => {
                let help = format!("The settings are {}.", Self::KEYS.join(", "));
                return Err(Diagnostic::error(format!("a scenario has no setting `{key}`")).with_help(help));
            }
        }
        Ok(())
    }

    pub fn with(mut self, settings: &[(String, String)]) -> Result<Self, Diagnostic> {
        settings.iter().try_for_each(|(key, value)| self.set(key, value))?;
        Ok(self)
    }

    /// The calls of [`Scenario::set`] that make this scenario. The card is always named, as the default may change.
    pub fn settings(&self) -> Vec<(&'static str, String)> {
        let switch = |key, on: bool| on.then(|| (key, "true".to_owned()));
        let grid = self.grid.map(|grid| match grid {
            Grid::Blocks(blocks) => ("grid", blocks.to_flag()),
            Grid::Threads(threads) => ("threads", threads.to_flag()),
        });
        let single = [
            Some(("gpu", self.gpu.clone())),
            self.kernel.clone().map(|name| ("kernel", name)),
            grid,
            self.block.map(|block| ("block", block.to_flag())),
            self.shared.map(|bytes| ("shared", bytes.to_string())),
            self.registers.map(|count| ("registers", count.to_string())),
            switch("debug", self.debug),
            switch("fast-math", self.fast_math),
            switch("exact", self.exact),
        ];
        let lists = [
            ("set", &self.figures),
            ("define", &self.defines),
            ("arg", &self.arguments),
            ("pinned", &self.pinned),
            ("unpinned", &self.unpinned),
        ];
        let listed = lists.into_iter().flat_map(|(key, values)| values.iter().map(move |value| (key, value.clone())));
        single.into_iter().flatten().chain(listed).chain([("source", self.source.clone())]).collect()
    }

    /// What the scenario says of an input, which may be just its name. Edit it, and pass it to `set("arg", ...)`.
    pub fn assignment(&self, input: &Input) -> Assignment {
        let typed = self.arguments.iter().find(|argument| Assignment::name_in(argument) == input.name);
        let typed = typed.and_then(|text| Assignment::parse(text).ok()).unwrap_or_default();
        Assignment { name: input.name.clone(), is_buffer: input.kind != InputKind::Scalar, ..typed }
    }

    /// Leaves the argument of this name to the host code or a guess again.
    pub fn remove_argument(&mut self, name: &str) {
        self.arguments.retain(|argument| Assignment::name_in(argument) != name);
    }

    /// The card, with its changed figures.
    pub fn card(&self) -> Result<Card, Diagnostic> {
        let refuse = |error: warpscope_gpu::CardError| Diagnostic::error(error.to_string());
        let mut card = Card::find(&self.gpu).map_err(refuse)?;
        for figure in &self.figures {
            let (key, value) = figure.split_once('=').unwrap_or((figure, ""));
            card.set(key, value).map_err(refuse)?;
        }
        Ok(card)
    }
}

pub(crate) fn parse_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "" | "true" | "yes" | "1" => Some(true),
        "false" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn left_side(text: &str) -> &str {
    text.split_once('=').map_or(text, |(name, _)| name).trim()
}

/// Keeps the place in the list, because a listing's parameters bind in order.
fn replace_named(list: &mut Vec<String>, text: &str, name: fn(&str) -> &str) {
    match list.iter_mut().find(|old| name(old) == name(text)) {
        Some(old) => *old = text.to_owned(),
        None => list.push(text.to_owned()),
    }
}

fn move_name(name: &str, from: &mut Vec<String>, to: &mut Vec<String>) {
    from.retain(|other| other != name);
    replace_named(to, name, str::trim);
}

impl Dim3 {
    /// As [`Dim3::from_str`](std::str::FromStr) reads it, without trailing ones: `16,16`.
    pub fn to_flag(self) -> String {
        match self {
            Self { x, y: 1, z: 1 } => x.to_string(),
            Self { x, y, z: 1 } => format!("{x},{y}"),
            Self { x, y, z } => format!("{x},{y},{z}"),
        }
    }
}

/// Reads `256`, `16,16`, `16x16` or `(16, 16, 1)`. The error says what was wanted.
impl std::str::FromStr for Dim3 {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const WANTED: &str = "one to three whole numbers without thousands separators, such as 4096 or 16,16";
        let sides = text.trim().trim_start_matches('(').trim_end_matches(')').split([',', 'x', 'X', '×']);
        // A side such as `024` is a thousands group, which must not pass for a dimension; nor must `0x100` for two.
        let side = |side: &str| side.parse::<u32>().ok().filter(|number| number.to_string() == side);
        match sides.map(str::trim).map(side).collect::<Option<Vec<_>>>().as_deref() {
            _ if text.trim().starts_with("0x") => Err(WANTED),
            Some(&[x]) => Ok(Self::new(x, 1, 1)),
            Some(&[x, y]) => Ok(Self::new(x, y, 1)),
            Some(&[x, y, z]) => Ok(Self::new(x, y, z)),
            _ => Err(WANTED),
        }
    }
}

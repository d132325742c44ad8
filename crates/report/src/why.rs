//! Why a warp does what it does in one cycle, as one sentence whose parts lead to what they name.

use warpscope_model::{
    Cause, Gate, InstructionFigures, Issue, Level, Preference, Produced, Report, WarpName, WarpNow, WarpState,
};

use crate::words::{amount, count, on_line};

/// No more warps than this are named in a list.
const MOST_NAMED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phrase {
    pub text: String,
    pub target: Option<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// An index into the report's instructions.
    Instruction(u32),
    /// By its slot.
    Warp(u32),
    Moment {
        slot: u32,
        cycle: u64,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sentence(pub Vec<Phrase>);

impl Sentence {
    fn link(text: String, target: Target) -> Self {
        Self(vec![Phrase { text, target: Some(target) }])
    }
}

impl<T: AsRef<str>> From<T> for Sentence {
    fn from(text: T) -> Self {
        Self(vec![Phrase { text: text.as_ref().to_owned(), target: None }])
    }
}

impl std::fmt::Display for Sentence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().try_for_each(|phrase| f.write_str(&phrase.text))
    }
}

macro_rules! say {
    ($($part:expr),*) => { Sentence([$(Sentence::from($part).0),*].concat()) };
}

/// "warp 5 of block 2", or just "warp 5" in a launch of one block.
pub fn warp_name(report: &Report, WarpName { block, index, .. }: WarpName) -> String {
    match report.coverage.blocks {
        1 => format!("warp {index}"),
        _ => format!("warp {index} of block {}", count(block as f64)),
    }
}

/// Its short name, and what it is.
pub fn gate(gate: Gate) -> (&'static str, &'static str) {
    match gate {
        Gate::Open => ("Port", "the issue port"),
        Gate::Alu => ("ALU", "the ALU pipe"),
        Gate::Fma => ("FMA", "the FMA pipe"),
        Gate::FmaHeavy => ("IMAD", "the half of the FMA pipe that multiplies integers"),
        Gate::Fp16 => ("FP16", "the FP16 pipe"),
        Gate::Fp64 => ("FP64", "the FP64 pipe"),
        Gate::Uniform => ("Unif.", "the uniform pipe"),
        Gate::Xu => ("XU", "the queue for special functions and conversions"),
        Gate::Adu => ("ADU", "the ADU queue, for constant loads and special registers,"),
        Gate::Mio => ("MIO", "the MIO queue, for shared memory and shuffles,"),
        Gate::Lg => ("LG", "the LG queue, for global and local memory,"),
        Gate::Tex => ("Tex", "the queue for the SM's one FP64 unit"),
    }
}

/// Its short name, and what an access that it answers did.
pub fn level(level: Level) -> (&'static str, &'static str) {
    match level {
        Level::Shared => ("shared memory", "goes to shared memory"),
        Level::Constant => ("constant memory", "goes to constant memory"),
        Level::L1 => ("L1", "hit in L1"),
        Level::L2 => ("L2", "hit in L2"),
        Level::UnderWay => ("an earlier miss", "shares an earlier access's miss"),
        Level::Dram => ("DRAM", "missed L2"),
        Level::Host => ("host memory", "crosses PCIe to pinned host memory"),
    }
}

pub fn why(report: &Report, warp: &WarpNow) -> Sentence {
    let words = Words { report, warp: warp.name };
    let subject = warp_name(report, warp.name).replacen('w', "W", 1);
    let next = words.instruction(warp.instruction);
    let cannot = |reason: Sentence| say![" cannot issue ", next.clone(), ": ", reason];
    let rest = match &warp.cause {
        Cause::Issues { eligible, paired } => {
            let second = paired.then(|| say![" and ", words.instruction(warp.instruction + 1), " as a pair"]);
            let choice = match eligible {
                1 => "it is the only eligible warp of its scheduler".to_owned(),
                _ => format!("its scheduler picks it from {eligible} eligible warps"),
            };
            say![" issues ", next, second.unwrap_or_default(), ": ", choice]
        }
        Cause::PassedOver { winner, because } => {
            say![" could issue ", next, ", but its scheduler picks ", words.warp(*winner), ", ", preference(*because)]
        }
        Cause::StallCount { needs: Some(need), until, .. } => {
            let (register, producer) = (&need.register, words.issued(need.producer));
            cannot(say![format!("it needs {register} from "), producer, ", and must wait until ", words.cycle(*until)])
        }
        Cause::StallCount { last, needs: None, until } => {
            let delay = amount(until.saturating_sub(last.cycle) as f64, "cycle");
            let head = format!("the compiler set a delay of {delay} after ");
            cannot(say![head, words.issued(*last), ", which ends at ", words.cycle(*until)])
        }
        Cause::Scoreboard { producer, register } => cannot(words.scoreboard(producer, register.as_deref())),
        Cause::Gate { gate: closed, until } => {
            let how = if closed.is_queue() { " is full until " } else { " is taken until " };
            cannot(say![gate(*closed).1, how, words.cycle(*until)])
        }
        Cause::Barrier { missing, until } => match until.filter(|_| missing.is_empty()) {
            Some(until) => cannot(say!["its whole block has reached the barrier, which opens at ", words.cycle(until)]),
            None => cannot(say!["it waits at the barrier for ", words.warps(missing)]),
        },
        Cause::Finishing { last, until } => {
            let (issued, until) = (words.issued(*last), words.cycle(*until));
            match warp.state {
                WarpState::Drain => {
                    say![" has ended with ", issued, ", but keeps its slot until ", until, ", while it drains"]
                }
                WarpState::Membar => cannot(say!["the fence ", issued, ", waits for earlier accesses until ", until]),
                _ => cannot(say!["where it goes on after ", issued, ", is settled at ", until]),
            }
        }
        Cause::Fetch { last, until } => {
            let after = last.map_or("it has just started".into(), |last| say!["it comes from ", words.issued(last)]);
            cannot(say![after, ", and fetching this instruction takes until ", words.cycle(*until)])
        }
        Cause::Constant { until } => {
            cannot(say!["a parameter or constant is not in the SM's cache yet, and arrives at ", words.cycle(*until)])
        }
        Cause::Dispatch { by, issue, until } => {
            let instruction = words.instruction(issue.instruction);
            let whose = if *by == warp.name {
                say!["its own ", instruction]
            } else {
                say![instruction, " for ", words.warp(*by)]
            };
            cannot(say!["the scheduler is still dispatching ", whose, ", until ", words.cycle(*until)])
        }
        Cause::Seat { seated } => {
            let pool = "its scheduler chooses only within a small pool, whose seats are taken by ";
            say![" is ready for ", next, ", but ", pool, words.warps(seated)]
        }
    };
    say![subject, rest, "."]
}

fn preference(preference: Preference) -> &'static str {
    match preference {
        Preference::Greedy => "which issued last and goes on until it stalls or yields",
        Preference::OlderBlock => "whose block is older",
        Preference::WaitedLonger => "which has waited longer",
        Preference::Older => "which is older",
        Preference::Younger => "which is younger",
        Preference::NextInTurn => "whose turn is next",
    }
}

/// Names things as one warp sees them.
struct Words<'a> {
    report: &'a Report,
    warp: WarpName,
}

impl Words<'_> {
    fn instruction(&self, index: u32) -> Sentence {
        let Some(figures) = self.report.instructions.get(index as usize) else { return "an instruction".into() };
        let line = figures.listed.span.map(|span| format!(" (line {})", span.line)).unwrap_or_default();
        Sentence::link(format!("{}{line}", figures.listed.opcode), Target::Instruction(index))
    }

    fn cycle(&self, cycle: u64) -> Sentence {
        Sentence::link(format!("cycle {}", count(cycle as f64)), Target::Moment { slot: self.warp.slot, cycle })
    }

    fn issued(&self, issue: Issue) -> Sentence {
        say![self.instruction(issue.instruction), ", issued at ", self.cycle(issue.cycle)]
    }

    /// A warp of the same block needs no more than its number.
    fn warp(&self, other: WarpName) -> Sentence {
        let is_near = other.block == self.warp.block;
        let name = if is_near { format!("warp {}", other.index) } else { warp_name(self.report, other) };
        Sentence::link(name, Target::Warp(other.slot))
    }

    fn warps(&self, all: &[WarpName]) -> Sentence {
        let named = if all.len() > MOST_NAMED { MOST_NAMED - 1 } else { all.len() };
        let more = (named < all.len()).then(|| format!("{} more", all.len() - named).into());
        let parts: Vec<_> = all[..named].iter().map(|&other| self.warp(other)).chain(more).collect();
        let joint = |index: usize| {
            if index == 0 {
                ""
            } else if index + 1 == parts.len() {
                " and "
            } else {
                ", "
            }
        };
        Sentence(parts.iter().enumerate().flat_map(|(index, part)| say![joint(index), part.clone()].0).collect())
    }

    fn scoreboard(&self, producer: &Produced, register: Option<&str>) -> Sentence {
        let (issued, until) = (self.issued(producer.issue), self.cycle(producer.until));
        let need = match (register, producer.reads_sources) {
            (Some(register), false) => format!("it needs {register} from "),
            (Some(register), true) => format!("it would overwrite {register}, a source of "),
            (None, _) => "its scoreboard is held by ".to_owned(),
        };
        let end = match producer.level {
            _ if producer.reads_sources => "has read its sources by ".to_owned(),
            Some(answering) => format!("{} and returns at ", level(answering).1),
            None => "delivers at ".to_owned(),
        };
        say![need, issued, ", which ", end, until]
    }
}

/// What each of an instruction's control bits tells the scheduler.
pub fn control_help(all: &[InstructionFigures], index: usize) -> Vec<String> {
    // The nearest before it that takes the scoreboard. The timeline has the one that a warp really waits for.
    let holder = |board: &str| {
        let holds = |part: &str| part.ends_with(board) && !part.starts_with("await");
        let listed = &all[..index].iter().rfind(|other| other.listed.control.split(", ").any(holds))?.listed;
        Some(format!(", which `{}`{} takes", listed.opcode, on_line(listed.span.map(|span| span.line))))
    };
    let explain = |part: &str| match part.split_once(' ') {
        Some(("await", board)) => format!("It waits for that scoreboard{}.", holder(board).unwrap_or_default()),
        Some(("result", _)) => "It holds that scoreboard until its result is written.".to_owned(),
        Some(("sources", _)) => "It holds that scoreboard until its sources are read.".to_owned(),
        Some((_, "0")) => "The next instruction may issue with it, as a pair.".to_owned(),
        Some((_, "1")) => "The warp may issue again in the next cycle.".to_owned(),
        Some((_, cycles)) => format!("The warp may issue again {cycles} cycles later."),
        None => "The scheduler should then turn to another warp.".to_owned(),
    };
    all[index].listed.control.split(", ").map(|part| format!("`{part}`: {}", explain(part))).collect()
}

//! Reads what `cuobjdump -sass`, `nvdisasm` and Compiler Explorer print.

mod signature;
mod syntax;

use std::collections::BTreeMap;

use warpscope_gpu::{Capability, Card};
use warpscope_model::{Diagnostic, Span, with_line_feeds};

use crate::{Control, Instruction, Opcode, Operand, Program, Value, set_control};

const INSTRUCTION_BYTES: u32 = 16;
/// Where ptxas keeps the numbers that do not fit in an instruction.
const LITERAL_BANK: u8 = 2;

/// One function of a listing. A fault in one does not spoil another.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: String,
    pub program: Result<Program, Diagnostic>,
}

impl Function {
    /// What the user should know of a listing that can be run.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let is_missing = |operand: &Operand| matches!(operand.value, Value::Constant { bank: LITERAL_BANK, .. });
        let mut instructions = self.program.iter().flat_map(|program| &program.instructions);
        let first = instructions.find(|instruction| instruction.operands.iter().any(is_missing));
        let warn = |instruction: &Instruction| {
            Diagnostic::warning("a listing does not hold the numbers in constant bank 2, so they are read as zero")
                .at(instruction.span)
                .with_help("Values that depend on them are wrong, and so may branches be. The source has no such gap.")
        };
        first.map(warn).into_iter().collect()
    }
}

/// Whether the text is SASS rather than CUDA C.
pub fn is_listing(text: &str) -> bool {
    let is_instruction = |line: &str| {
        let code = split_line(line).code;
        !code.contains(['=', '{']) && code.contains(char::is_whitespace) && syntax::opcode(code).is_some()
    };
    !text.contains("__global__") && with_line_feeds(text).lines().any(is_instruction)
}

/// The kernels of a listing. Where it has code for several architectures, that for the card's is taken.
pub fn read_listing(text: &str, card: &Card) -> Result<Vec<Function>, Diagnostic> {
    let text = &with_line_feeds(text);
    let mut bodies = split_functions(text.trim_start_matches('\u{feff}'), text);
    bodies.retain(|body| !body.lines.is_empty());
    if bodies.iter().any(|body| body.capability == Some(card.capability)) {
        bodies.retain(|body| body.capability == Some(card.capability));
    }
    if bodies.iter().any(Body::exits) {
        bodies.retain(Body::exits);
    }
    if bodies.is_empty() {
        return Err(Diagnostic::error("the listing has no instructions"));
    }
    Ok(bodies.iter().map(|body| Function { name: signature::name(body.symbol), program: body.read(card) }).collect())
}

#[derive(Default)]
struct Body<'a> {
    symbol: &'a str,
    capability: Option<Capability>,
    lines: Vec<(Line<'a>, Span)>,
    /// The index of the line that follows each label.
    labels: BTreeMap<&'a str, usize>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    address: Option<u32>,
    code: &'a str,
    encoding: Option<u64>,
}

/// Takes apart `/*0010*/ CODE ; /* 0x… */`, of which any part may be missing.
fn split_line(line: &str) -> Line<'_> {
    let line = line.split("//").next().unwrap_or_default().trim();
    let leading = line.strip_prefix("/*").and_then(|rest| rest.split_once("*/"));
    let address = leading.and_then(|(digits, _)| u32::from_str_radix(digits, 16).ok());
    let rest = leading.filter(|_| address.is_some()).map_or(line, |(_, rest)| rest);
    let (code, comment) = rest.split_once("/*").unwrap_or((rest, ""));
    let word = comment.trim_end_matches("*/").trim().strip_prefix("0x");
    let encoding = word.and_then(|digits| u64::from_str_radix(digits, 16).ok());
    Line { address, code: code.trim().trim_end_matches(';').trim_end(), encoding }
}

fn split_functions<'a>(text: &'a str, whole: &str) -> Vec<Body<'a>> {
    let mut bodies = Vec::new();
    let mut body = Body { symbol: "kernel", ..Body::default() };
    let mut capability = None;
    let mut start = whole.len() - text.len();
    for (number, raw) in text.split_inclusive('\n').enumerate() {
        let line = split_line(raw);
        let code = line.code;
        let first = start + raw.find(code).unwrap_or(0);
        start += raw.len();
        let label = code.strip_suffix(':');
        let symbol = code.strip_prefix("Function :").or(label.filter(|label| !label.starts_with(['.', '$'])));
        if let Some(symbol) = symbol.filter(|_| !code.starts_with("Fatbin")) {
            let symbol = symbol.trim();
            let labels = BTreeMap::from([(symbol, 0)]);
            bodies.push(std::mem::replace(&mut body, Body { symbol, labels, ..Body::default() }));
        } else if let Some(label) = label {
            body.labels.insert(label, body.lines.len());
        } else if let Some(named) = named_capability(code) {
            capability = Some(named);
        } else if code.is_empty() {
            // The second word of an instruction stands alone, and holds the control bits.
            if let Some((last, _)) = body.lines.last_mut().filter(|_| line.encoding.is_some()) {
                last.encoding = line.encoding;
            }
        } else if syntax::looks_like_instruction(code) {
            let span = Span { start: first as u32, end: (first + code.len()) as u32, line: number as u32 + 1 };
            body.capability = capability;
            body.lines.push((Line { encoding: None, ..line }, span));
        }
    }
    bodies.push(body);
    bodies
}

/// From `code for sm_90`, `.target sm_90` or `.headerflags @"EF_CUDA_SM90 …"`.
fn named_capability(code: &str) -> Option<Capability> {
    let (_, rest) = code.split_once("sm_").or_else(|| code.split_once("EF_CUDA_SM"))?;
    rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok().map(Capability)
}

impl Body<'_> {
    fn exits(&self) -> bool {
        self.lines.iter().any(|(line, _)| syntax::opcode(line.code) == Some(Opcode::EXIT))
    }

    fn address(&self, index: usize) -> u32 {
        self.lines.get(index).and_then(|(line, _)| line.address).unwrap_or(index as u32 * INSTRUCTION_BYTES)
    }

    fn read(&self, card: &Card) -> Result<Program, Diagnostic> {
        let capability = self.capability.unwrap_or(card.capability);
        if !(Capability::VOLTA..=Capability::HOPPER).contains(&capability) {
            let message = format!("this listing is for sm_{}, but only sm_70 to sm_90 can be read", capability.0);
            return Err(Diagnostic::error(message).with_help("Paste the CUDA C source instead: it runs on every card."));
        }
        let mut instructions = Vec::with_capacity(self.lines.len());
        for (index, &(line, span)) in self.lines.iter().enumerate() {
            let label = |name: &str| self.labels.get(name).map(|&index| self.address(index));
            let parsed = syntax::instruction(line.code, &label).map_err(|cause| Diagnostic::error(cause).at(span))?;
            let control = line.encoding.map(Control::from_encoding).unwrap_or_default();
            instructions.push(Instruction { control, address: self.address(index), span, ..parsed });
        }
        if let Some(pair) = instructions.windows(2).find(|pair| pair[0].address >= pair[1].address) {
            return Err(Diagnostic::error("the addresses of the instructions do not rise").at(pair[1].span));
        }
        // Padding follows the last instruction.
        while instructions.len() > 1 && instructions.last().is_some_and(|last| last.opcode == Opcode::NOP) {
            instructions.pop();
        }
        let inferred_control = self.lines.iter().any(|(line, _)| line.encoding.is_none());
        if inferred_control {
            set_control(&mut instructions, card);
        }
        Ok(Program {
            name: signature::name(self.symbol),
            capability,
            registers: Program::registers_for(&instructions, capability),
            inferred_control,
            debug: is_debug_build(&instructions),
            instructions,
            shared: Vec::new(),
            static_shared_bytes: 0,
            local_bytes: None,
            max_block_threads: None,
            parameters: signature::parameters(self.symbol),
            variables: Vec::new(),
        })
    }
}

/// `nvcc -G` gives nearly every instruction the longest stall count.
fn is_debug_build(instructions: &[Instruction]) -> bool {
    let longest = instructions.iter().filter(|instruction| instruction.control.stall == Control::MAX_STALL).count();
    2 * longest > instructions.len()
}

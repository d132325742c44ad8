//! One instruction, as listings write it.

use arrayvec::ArrayVec;

use crate::{Address, External, File, Instruction, Modifier, Opcode, Operand, Register, Value};

/// Splits `@P0 FADD.FTZ R0, R1, R2` into guard, mnemonic and operands.
fn split(code: &str) -> (Option<&str>, &str, &str) {
    fn first_word(text: &str) -> (&str, &str) {
        text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
    }
    let (guard, rest) =
        code.strip_prefix('@').map(first_word).map_or((None, code), |(guard, rest)| (Some(guard), rest));
    let (mnemonic, operands) = first_word(rest);
    (guard, mnemonic, operands)
}

fn opcode_name(code: &str) -> &str {
    split(code).1.split('.').next().unwrap_or_default()
}

pub fn opcode(code: &str) -> Option<Opcode> {
    opcode_name(code).parse().ok()
}

pub fn looks_like_instruction(code: &str) -> bool {
    let name = opcode_name(code);
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// `label` gives the address of a label.
pub fn instruction(code: &str, label: &dyn Fn(&str) -> Option<u32>) -> Result<Instruction, String> {
    let (guard, mnemonic, operands) = split(code);
    let opcode = opcode(code).ok_or_else(|| format!("the opcode `{}` is not supported", opcode_name(code)))?;
    let mut modifiers = ArrayVec::<Modifier, 8>::new();
    for name in mnemonic.split('.').skip(1) {
        let known = name.parse().ok().and_then(|modifier| modifiers.try_push(modifier).ok());
        known.ok_or_else(|| format!("`{opcode}` with `.{name}` is not supported"))?;
    }
    let read = |text: &str| operand(text, label).ok_or_else(|| format!("cannot read the operand `{text}`"));
    let separators: &[char] = if opcode == Opcode::RET { &[',', ' '] } else { &[','] };
    let mut operands = match (opcode, operands.split_once('`')) {
        // A demangled name holds commas of its own, and the one on a RET says nothing.
        (Opcode::RET, Some((register, _))) => vec![read(register.trim())?, Value::Integer(0).into()],
        (Opcode::CALL, Some((_, name))) => vec![read(&format!("`{name}"))?],
        _ => operands
            .split(separators)
            .map(str::trim)
            .filter(|text| !text.is_empty())
            .map(read)
            .collect::<Result<_, _>>()?,
    };
    if let (Opcode::BRA | Opcode::BSSY | Opcode::CALL, Some(last)) = (opcode, operands.last_mut()) {
        match last.value {
            Value::Integer(_) | Value::Register(_) if modifiers.contains(&Modifier::ABS) => {
                last.value = Value::External(External::Unlinked)
            }
            Value::Integer(address) => last.value = Value::Target(address as u32),
            _ => {}
        }
    }
    let mut instruction = Instruction::new(opcode, &modifiers, operands);
    if let Some(guard) = guard {
        instruction.guard = Some(read(guard)?).filter(Operand::is_predicate).ok_or("a guard must be a predicate")?;
    }
    let beyond =
        instruction.reads().chain(instruction.writes()).find(|register| register.index >= register.file.size());
    beyond.map_or(Ok(instruction), |register| Err(format!("there is no register {register}")))
}

fn operand(text: &str, label: &dyn Fn(&str) -> Option<u32>) -> Option<Operand> {
    if let Some(name) = text.strip_prefix("`(").and_then(|rest| rest.strip_suffix(')')) {
        return Some(label(name).map_or(Value::External(External::Unlinked), Value::Target).into());
    }
    // Half of an address that the linker fills in, as in `32@lo(table)`.
    if text.starts_with("32@") {
        return Some(Value::Integer(0).into());
    }
    if let Some(number) = number(text).or_else(|| text.parse().ok().map(Value::Special)) {
        return Some(number.into());
    }
    let bare = text.trim_start_matches(['-', '~', '!']).replace('|', "").replace(".reuse", "");
    let (name, part) = match bare.rsplit_once('.').and_then(|(name, part)| Some((name, part.parse().ok()?))) {
        Some((name, part)) => (name, Some(part)),
        None => (&*bare, None),
    };
    Some(Operand {
        value: value(name)?,
        negated: text.starts_with('-'),
        absolute: text.contains('|'),
        inverted: text.starts_with(['~', '!']),
        part,
        reuse: text.contains(".reuse"),
    })
}

fn value(text: &str) -> Option<Value> {
    if let Some(rest) = text.strip_prefix("c[") {
        let (bank, place) = rest.split_once(']')?;
        let Address { base, uniform, offset, .. } = address(place.trim_start())?;
        let index = uniform.or(Some(base)).filter(|_| place.contains('R'));
        return Some(Value::Constant { bank: integer(bank)?.try_into().ok()?, index, offset });
    }
    if let Some(rest) = text.strip_prefix("desc[") {
        let (descriptor, place) = rest.split_once(']')?;
        return Some(Value::Address(Address { descriptor: Some(register(descriptor)?), ..address(place)? }));
    }
    let numbered = |prefix, count| text.strip_prefix(prefix)?.parse().ok().filter(|&index: &u8| index < count);
    (address(text).map(Value::Address))
        .or_else(|| register(text).map(Value::Register))
        .or_else(|| numbered("B", 16).map(Value::Barrier))
        .or_else(|| numbered("SB", 6).map(Value::Scoreboard))
        .or_else(|| matches!(text, "PR" | "UPR").then_some(Value::Predicates))
}

fn address(text: &str) -> Option<Address> {
    let mut address = Address { base: Register::RZ, scale: 1, uniform: None, offset: 0, descriptor: None };
    for term in text.strip_prefix('[')?.strip_suffix(']')?.split('+') {
        let (name, suffix) = term.split_once('.').unwrap_or((term, ""));
        match register(name) {
            Some(uniform @ Register { file: File::Uniform, .. }) => address.uniform = Some(uniform),
            Some(base @ Register { file: File::General, .. }) => address.base = base,
            _ => address.offset = integer(name)? as i32,
        }
        match suffix {
            "" | "U32" => {}
            "64" => address.base.width = 2,
            scale => address.scale = scale.strip_prefix('X')?.parse().ok()?,
        }
    }
    Some(address)
}

fn register(text: &str) -> Option<Register> {
    [File::General, File::Uniform, File::Predicate, File::UniformPredicate].into_iter().find_map(|file| {
        match text.strip_prefix(file.prefix())? {
            "Z" if !file.is_predicate() => Some(Register::constant(file)),
            "T" if file.is_predicate() => Some(Register::constant(file)),
            digits => digits.parse::<u16>().ok().map(|index| Register::new(file, index.into())),
        }
    })
}

fn integer(text: &str) -> Option<i64> {
    let magnitude = u64::from_str_radix(text.trim_start_matches('-').strip_prefix("0x")?, 16).ok()? as i64;
    Some(if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude })
}

fn number(text: &str) -> Option<Value> {
    let float = || match text {
        "QNAN" | "+QNAN" => Some(f64::NAN),
        "-QNAN" => Some(-f64::NAN),
        _ => text.parse().ok(),
    };
    integer(text).map(Value::Integer).or_else(|| float().map(Value::Float))
}

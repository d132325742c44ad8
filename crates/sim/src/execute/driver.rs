//! The functions that the driver supplies: `printf` and the failure of an `assert`.

use std::iter::Peekable;
use std::str::Chars;

use sprintf::{Printf, vsprintf};
use warpscope_isa::External;

use super::access::Direction;
use super::fault::Fault;
use super::lanes::{each_bit, join};
use super::memories::{Memories, resolve};
use super::{Block, Executor, Warp};

/// The size of CUDA's own buffer for `printf`.
const MAX_PRINTED_BYTES: usize = 1 << 20;
const CUT_OFF: &str = "\n[printf's buffer of 1 MB is full; the rest is dropped]\n";
const MAX_STRING_BYTES: u64 = 1 << 16;
/// The widest field, and the most digits, that a conversion may ask for.
const MAX_FIELD: u32 = 4096;

impl Executor {
    pub(super) fn call_driver(
        &mut self,
        function: External,
        warp: &mut Warp,
        block: &mut Block,
        lanes: u32,
    ) -> Result<(), Fault> {
        for lane in each_bit(lanes) {
            let [first, second] =
                [4, 6].map(|register| join(warp.rows[register].0[lane], warp.rows[register + 1].0[lane]));
            let memories = Memories {
                kernel: &self.kernel,
                global: &mut self.global,
                shared: &mut block.shared,
                local: &mut warp.local,
                bank: 0,
            };
            let mut caller = Caller { memories, lane, next_argument: second, arguments: 0 };
            match function {
                External::Unlinked => return Err(Fault::Unlinked),
                External::AssertFailed => {
                    return Err(Fault::Assertion { condition: caller.string(first)?, lane: lane as u32 });
                }
                External::Print if self.printed.len() > MAX_PRINTED_BYTES => {}
                External::Print => {
                    self.printed += &caller.format(first)?;
                    warp.rows[4].0[lane] = caller.arguments;
                    if self.printed.len() > MAX_PRINTED_BYTES {
                        self.printed += CUT_OFF;
                    }
                }
            }
        }
        Ok(())
    }
}

struct Caller<'a> {
    memories: Memories<'a>,
    lane: usize,
    next_argument: u64,
    arguments: u32,
}

impl Caller<'_> {
    fn read(&mut self, generic: u64, bytes: u32) -> Result<u64, Fault> {
        let ((space, address), mut value) = (resolve(generic), [0; 8]);
        let read = self.memories.read(space, self.lane, address, &mut value[..bytes as usize]);
        let (direction, lane) = (Direction::Load, self.lane as u32);
        read.map_err(|violation| Fault::Access { violation, space, direction, address, bytes, lane })?;
        Ok(u64::from_le_bytes(value))
    }

    fn argument(&mut self, bytes: u32) -> Result<u64, Fault> {
        let address = self.next_argument.wrapping_add(u64::from(bytes) - 1) & !(u64::from(bytes) - 1);
        (self.next_argument, self.arguments) = (address.wrapping_add(bytes.into()), self.arguments + 1);
        self.read(address, bytes)
    }

    fn string(&mut self, address: u64) -> Result<String, Fault> {
        let mut bytes = Vec::new();
        for offset in 0..MAX_STRING_BYTES {
            match self.read(address.wrapping_add(offset), 1)? as u8 {
                0 => break,
                byte => bytes.push(byte),
            }
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn format(&mut self, address: u64) -> Result<String, Fault> {
        let (format, mut text) = (self.string(address)?, String::new());
        let mut rest = format.chars().peekable();
        while let Some(next) = rest.next() {
            match next {
                '%' => text += &self.conversion(&mut rest)?,
                plain => text.push(plain),
            }
        }
        Ok(text)
    }

    /// What follows a `%`. One that makes no sense is printed as it stands.
    fn conversion(&mut self, rest: &mut Peekable<Chars>) -> Result<String, Fault> {
        let (mut specification, mut long) = (String::from("%"), false);
        while let Some(next) = rest.next_if(|next| "-+ #0123456789.*hlzjt".contains(*next)) {
            match next {
                '*' => specification += &(self.argument(4)? as i32).to_string(),
                'l' | 'z' | 'j' | 't' => long = true,
                'h' => {}
                flag => specification.push(flag),
            }
        }
        let numbers = specification.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
        let modest = numbers.into_iter().all(|digits| digits.parse().is_ok_and(|number: u32| number <= MAX_FIELD));
        specification.extend(rest.peek());
        let value: Box<dyn Printf> = match (rest.next().filter(|_| modest), long) {
            (Some('%'), _) => return Ok("%".into()),
            (Some('p'), _) => return Ok(format!("{:#x}", self.argument(8)?)),
            (Some('d' | 'i'), false) => Box::new(self.argument(4)? as i32),
            (Some('d' | 'i'), true) => Box::new(self.argument(8)? as i64),
            (Some('u' | 'x' | 'X' | 'o'), _) => Box::new(self.argument(if long { 8 } else { 4 })?),
            (Some('c'), _) => Box::new(char::from(self.argument(4)? as u8)),
            (Some('f' | 'F' | 'e' | 'E' | 'g' | 'G'), _) => Box::new(f64::from_bits(self.argument(8)?)),
            (Some('s'), _) => Box::new(self.argument(8).and_then(|address| self.string(address))?),
            _ => return Ok(specification),
        };
        Ok(vsprintf(&specification, &[&*value]).unwrap_or(specification))
    }
}

//! Bitwise logic. From Volta on, one `LOP3` does any function of three words.

use smallvec::SmallVec;
use warpscope_isa::Modifier::{self, *};
use warpscope_isa::{File, Opcode, Operand};

use super::{PT, RZ, Selector, Words, ZERO, immediate, number};
use crate::codegen::machine::not;
use crate::ir::{Binary, Op, Unary, Value};

/// The truth tables of the three sources themselves.
pub const SOURCES: [u8; 3] = [0xf0, 0xcc, 0xaa];

type Inputs = SmallVec<[Value; 4]>;

pub fn modifier(kind: Binary) -> Modifier {
    match kind {
        Binary::And => AND,
        Binary::Or => OR,
        _ => XOR,
    }
}

pub fn apply(kind: Binary, a: u8, b: u8) -> u8 {
    match kind {
        Binary::And => a & b,
        Binary::Or => a | b,
        _ => a ^ b,
    }
}

/// A table's value where its sources have these tables.
fn compose(table: u8, sources: [u8; 3]) -> u8 {
    let entry = |row: u8| sources.iter().fold(0, |index, source| index << 1 | source >> row & 1);
    (0..8).map(|row| (table >> entry(row) & 1) << row).sum()
}

impl Selector<'_> {
    pub(super) fn bitwise(&mut self, value: Value) -> Words {
        let (args, wide) = (self.args(value), self.function.ty(value).is_wide());
        let (inputs, table) = self.truth_table(value);
        let mut words = [[ZERO; 3]; 2];
        for (position, &input) in inputs.iter().enumerate() {
            [words[0][position], words[1][position]] = self.words_of(input);
        }
        let mut word = |sources: [Operand; 3]| match self.function.op(value).binary() {
            _ if !self.is_old() => self.lookup(sources, table, None),
            Some(kind) => self.bits(kind, sources[0], sources[usize::from(args[0] != args[1])]),
            None => self.op(Opcode::LOP, &[PASS_B], &[RZ, not(sources[0])], &[]),
        };
        [word(words[0]), if wide { word(words[1]) } else { ZERO }]
    }

    /// As much of the logic that leads to a value as has no more than three inputs.
    pub(super) fn truth_table(&self, value: Value) -> (Inputs, u8) {
        let is_logic = |value| {
            matches!(
                self.function.op(value),
                Op::Binary(Binary::And | Binary::Or | Binary::Xor) | Op::Unary(Unary::Not)
            )
        };
        let (mut inputs, mut inner): (Inputs, Inputs) = (Inputs::from_slice(&[value]), Inputs::new());
        let opened = |inputs: &Inputs, opening: Value| {
            let mut opened: Inputs = inputs.iter().copied().filter(|&input| input != opening).collect();
            for &arg in self.args(opening) {
                opened.extend(Some(arg).filter(|arg| !opened.contains(arg)));
            }
            let fixed = opened.iter().filter(|&&input| self.function.op(input).is_leaf()).count();
            (opened.len() <= 3 && (fixed < 2 || opening == value)).then_some((opened, opening))
        };
        let opens = |input: Value| {
            input == value
                || (is_logic(input) && !self.is_old() && self.folds(input) && self.file_of(input) == self.file)
        };
        while let Some((more, opening)) =
            inputs.iter().filter(|&&input| opens(input)).find_map(|&input| opened(&inputs, input))
        {
            inputs = more;
            inner.push(opening);
        }
        let mut tables: SmallVec<[(Value, u8); 8]> = inputs.iter().copied().zip(SOURCES).collect();
        for &node in inner.iter().rev() {
            let of = |position: usize| {
                tables.iter().find(|&&(known, _)| known == self.args(node)[position]).map_or(0, |&(_, table)| table)
            };
            let table = self.function.op(node).binary().map_or_else(|| !of(0), |kind| apply(kind, of(0), of(1)));
            tables.push((node, table));
        }
        (inputs, tables[tables.len() - 1].1)
    }

    /// With a `flag`, that is set where the result is not zero.
    pub(super) fn lookup(&mut self, mut sources: [Operand; 3], table: u8, flag: Option<Operand>) -> Operand {
        let mut tables = SOURCES;
        for (source, table) in sources.iter_mut().zip(&mut tables) {
            if let Some(all @ (0 | -1)) = immediate(*source) {
                (*source, *table) = (ZERO, all as u8);
            }
        }
        let mut table = compose(table, tables);
        let trivial =
            SOURCES.into_iter().zip(sources).chain([(0, ZERO), (0xff, number(-1))]).find(|&(own, _)| own == table);
        if let Some((_, same)) = trivial.filter(|_| flag.is_none() && self.file == File::General) {
            return same;
        }
        if !self.is_own(sources[0]) && immediate(sources[1]).is_none() {
            sources.swap(0, 1);
            table = compose(table, [SOURCES[1], SOURCES[0], SOURCES[2]]);
        }
        let result = flag.unwrap_or_else(|| self.new_word());
        let results = [result, RZ];
        self.op_into(
            &results[..1 + usize::from(flag.is_some())],
            Opcode::LOP3,
            &[LUT],
            &sources,
            &[number(table.into()), not(PT)],
        );
        result
    }

    pub(super) fn bits(&mut self, kind: Binary, a: Operand, b: Operand) -> Operand {
        match (kind, immediate(b)) {
            _ if !self.is_old() => self.lookup([a, b, ZERO], apply(kind, SOURCES[0], SOURCES[1]), None),
            (Binary::And, Some(0)) => ZERO,
            (Binary::And, Some(-1)) | (_, Some(0)) => a,
            _ => self.op(Opcode::LOP, &[modifier(kind)], &if self.is_own(a) { [a, b] } else { [b, a] }, &[]),
        }
    }
}

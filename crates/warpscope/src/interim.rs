//! Evaluates an argument's expression without the compiler. Every value is held exactly, in a double.

use warpscope_model::{Diagnostic, Scalar};
use warpscope_sim::Contents;

use crate::expression::Number;

const LANES: usize = 32;
type Column = [f64; LANES];

const LEVELS: &[&[&str]] =
    &[&["|"], &["^"], &["&"], &["==", "!="], &["<=", ">=", "<", ">"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Type {
    Int,
    Unsigned,
    Float,
    Double,
}

#[derive(Debug)]
struct Node(Type, Operation);

#[derive(Debug)]
enum Operation {
    Index,
    Literal(f64),
    Cast(Box<Node>),
    Hash(Box<Node>),
    Binary(&'static str, Box<[Node; 2]>),
    Select(Box<[Node; 3]>),
}

#[derive(Debug)]
pub struct Fill(Node, Scalar);

impl Fill {
    pub fn new(text: &str, scalar: Scalar) -> Result<Self, Diagnostic> {
        let mut parser = Parser(text);
        let node = (text.len() < 500).then(|| parser.select()).flatten().filter(|_| parser.0.trim().is_empty());
        Ok(Self(node.ok_or_else(|| Diagnostic::error(format!("cannot read the expression `{text}`")))?, scalar))
    }
}

impl Contents for Fill {
    fn fill(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Diagnostic> {
        let size = self.1.bytes() as usize;
        for (chunk, first) in bytes.chunks_mut(LANES * size).zip((offset / size as u64..).step_by(LANES)) {
            for (out, value) in chunk.chunks_exact_mut(size).zip(self.0.evaluate(first)) {
                match self.1 {
                    Scalar::F32 => out.copy_from_slice(&(value as f32).to_le_bytes()),
                    Scalar::I32 | Scalar::U32 => out.copy_from_slice(&(value as i64 as u32).to_le_bytes()),
                    other => out.copy_from_slice(&Number::Real(value).bytes(other)),
                }
            }
        }
        Ok(())
    }
}

struct Parser<'a>(&'a str);

fn cast(to: Type, node: Node) -> Node {
    if node.0 == to { node } else { Node(to, Operation::Cast(Box::new(node))) }
}

fn binary(operator: &'static str, left: Node, right: Node) -> Node {
    let common = if left.0 > right.0 || ["<<", ">>"].contains(&operator) { left.0 } else { right.0 };
    let is_test = LEVELS[3].contains(&operator) || LEVELS[4].contains(&operator);
    let operands = Box::new([cast(common, left), cast(common, right)]);
    Node(if is_test { Type::Int } else { common }, Operation::Binary(operator, operands))
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> Option<()> {
        self.0 = self.0.trim_start();
        self.0 = self.0.strip_prefix(token)?;
        Some(())
    }

    fn select(&mut self) -> Option<Node> {
        let test = self.level(0)?;
        if self.eat("?").is_none() {
            return Some(test);
        }
        let (yes, (), no) = (self.select()?, self.eat(":")?, self.select()?);
        let common = if yes.0 > no.0 { yes.0 } else { no.0 };
        Some(Node(common, Operation::Select(Box::new([test, cast(common, yes), cast(common, no)]))))
    }

    fn level(&mut self, level: usize) -> Option<Node> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.level(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator).is_some()) {
            left = binary(operator, left, self.level(level + 1)?);
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Node> {
        let casts = [
            ("(int)", Type::Int),
            ("(unsigned)", Type::Unsigned),
            ("(float)", Type::Float),
            ("(double)", Type::Double),
        ];
        let literal = |of, value| Node(of, Operation::Literal(value));
        let hash = |node| Node(Type::Unsigned, Operation::Hash(Box::new(cast(Type::Unsigned, node))));
        if let Some((_, to)) = casts.into_iter().find(|(name, _)| self.eat(name).is_some()) {
            Some(cast(to, self.unary()?))
        } else if self.eat("-").is_some() {
            Some(binary("-", literal(Type::Int, 0.0), self.unary()?))
        } else if self.eat("(").is_some() {
            self.select().filter(|_| self.eat(")").is_some())
        } else if self.eat("hash").is_some() {
            Some(hash(self.unary()?))
        } else if self.eat("rand").is_some() {
            let top = binary(">>", hash(self.unary()?), literal(Type::Int, 8.0));
            Some(binary("/", top, literal(Type::Float, 16_777_216.0)))
        } else if self.eat("i").is_some() {
            Some(Node(Type::Int, Operation::Index))
        } else {
            self.0 = self.0.trim_start();
            let (digits, rest) =
                self.0.split_at(self.0.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(self.0.len()));
            self.0 = rest;
            let value: f64 = digits.parse().ok()?;
            Some(match (self.eat("f"), self.eat("u")) {
                (Some(()), _) => literal(Type::Float, f64::from(value as f32)),
                (_, Some(())) => literal(Type::Unsigned, value),
                _ => literal(if digits.contains('.') { Type::Double } else { Type::Int }, value),
            })
        }
    }
}

impl Node {
    fn evaluate(&self, first: u64) -> Column {
        let column = self.unrounded(first);
        match self.0 {
            Type::Int => column.map(|value| f64::from(value as i64 as i32)),
            Type::Unsigned => column.map(|value| f64::from(value as i64 as u32)),
            Type::Float => column.map(|value| f64::from(value as f32)),
            Type::Double => column,
        }
    }

    fn unrounded(&self, first: u64) -> Column {
        match &self.1 {
            Operation::Index => std::array::from_fn(|lane| (first as i64 + lane as i64) as f64),
            Operation::Literal(value) => [*value; LANES],
            Operation::Cast(node) => node.evaluate(first),
            Operation::Hash(node) => node.evaluate(first).map(|value| {
                let mix = |h: u32, (shift, factor): (u32, u32)| (h ^ h >> shift).wrapping_mul(factor);
                let start = (value as i64 as u32).wrapping_add(0x9e37_79b9);
                [(16, 0x85eb_ca6b), (13, 0xc2b2_ae35), (16, 1)].into_iter().fold(start, mix).into()
            }),
            Operation::Select(nodes) => {
                let [test, yes, no] = nodes.each_ref().map(|node| node.evaluate(first));
                std::array::from_fn(|lane| if test[lane] != 0.0 { yes[lane] } else { no[lane] })
            }
            Operation::Binary(operator, nodes) => {
                let is_float = nodes[0].0 >= Type::Float;
                // A product that feeds a sum is fused with it, and so not rounded.
                let fuses = |node: &Self| {
                    is_float && LEVELS[6].contains(operator) && matches!(node.1, Operation::Binary("*", _))
                };
                let [a, b] =
                    nodes.each_ref().map(|node| if fuses(node) { node.unrounded(first) } else { node.evaluate(first) });
                fn zip(a: Column, b: Column, f: impl Fn(f64, f64) -> f64) -> Column {
                    std::array::from_fn(|lane| f(a[lane], b[lane]))
                }
                let whole = |f: fn(i64, i64) -> i64| zip(a, b, |a, b| f64::from(f(a as i64, b as i64) as i32));
                match *operator {
                    "+" => zip(a, b, |a, b| a + b),
                    "-" => zip(a, b, |a, b| a - b),
                    "*" if is_float => zip(a, b, |a, b| a * b),
                    "*" => whole(i64::wrapping_mul),
                    "/" => zip(a, b, |a, b| a / b),
                    "%" => zip(a, b, |a, b| a - ((a / b) as i64) as f64 * b),
                    "&" => whole(|a, b| a & b),
                    "|" => whole(|a, b| a | b),
                    "^" => whole(|a, b| a ^ b),
                    "<<" => whole(|a, b| a << (b & 31)),
                    ">>" => whole(|a, b| a >> (b & 31)),
                    "==" => whole(|a, b| (a == b).into()),
                    "!=" => whole(|a, b| (a != b).into()),
                    "<" => zip(a, b, |a, b| (a < b).into()),
                    ">" => zip(a, b, |a, b| (a > b).into()),
                    "<=" => zip(a, b, |a, b| (a <= b).into()),
                    _ => zip(a, b, |a, b| (a >= b).into()),
                }
            }
        }
    }
}

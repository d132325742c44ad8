//! Random C expressions, each with its text and a plain way to compute it. None has undefined behaviour.

use std::rc::Rc;

use crate::kernel::{ARRAY, INPUTS, Thread, VARIABLES, input};

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    Char,
    UnsignedShort,
    Bool,
    Float,
    Double,
}
use Type::*;

pub const TYPES: [Type; 12] =
    [Int, Int, Unsigned, Unsigned, Long, UnsignedLong, Char, UnsignedShort, Bool, Float, Float, Double];

/// An integer is kept as its value, and a float as the double with its value.
#[derive(Clone, Copy, Default)]
pub struct Number {
    pub whole: i128,
    pub real: f64,
}

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    pub value: Rc<dyn Fn(&Thread) -> Number>,
}

pub struct Random {
    pub state: u64,
    /// How many loops' counters are in scope.
    pub loops: usize,
}

pub fn whole(whole: impl Into<i128>) -> Number {
    Number { whole: whole.into(), real: 0.0 }
}

impl Type {
    pub fn name(self) -> &'static str {
        [
            "int",
            "unsigned",
            "long long",
            "unsigned long long",
            "signed char",
            "unsigned short",
            "bool",
            "float",
            "double",
        ][self as usize]
    }

    fn is_float(self) -> bool {
        matches!(self, Float | Double)
    }

    fn wrap(self, value: i128) -> Number {
        match self {
            Int => whole(value as i32),
            Unsigned => whole(value as u32),
            Long => whole(value as i64),
            UnsignedLong => whole(value as u64),
            Char => whole(value as i8),
            UnsignedShort => whole(value as u16),
            Bool => whole(value != 0),
            Float => self.round((value as f32).into()),
            Double => self.round(value as f64),
        }
    }

    fn round(self, value: f64) -> Number {
        Number { whole: 0, real: if self == Float { (value as f32).into() } else { value } }
    }
}

fn expression(text: String, value: impl Fn(&Thread) -> Number + 'static) -> Expression {
    Expression { text, value: Rc::new(value) }
}

/// `form` has `A`, `B` and `C` for its arguments.
fn apply<const N: usize>(
    form: &str,
    args: [Expression; N],
    function: impl Fn([Number; N]) -> Number + 'static,
) -> Expression {
    let text =
        form.chars().map(|c| "ABC".find(c).map_or(c.to_string(), |at| args[at].text.clone())).collect::<String>();
    expression(format!("({text})"), move |thread| function(args.each_ref().map(|arg| (arg.value)(thread))))
}

impl Random {
    pub fn below(&mut self, count: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % count
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn expression(&mut self, ty: Type, depth: usize) -> Expression {
        if depth == 0 {
            return self.leaf(ty);
        }
        let depth = depth - 1 - self.below(depth.min(2));
        match (self.below(8), ty) {
            (0, _) => {
                let args = [Bool, ty, ty].map(|ty| self.expression(ty, depth));
                apply("A ? B : C", args, |[a, b, c]| if a.whole != 0 { b } else { c })
            }
            (1, _) | (_, Char | UnsignedShort) => self.cast(ty, depth),
            (_, Bool) => self.condition(depth),
            (_, Float | Double) => self.float(ty, depth),
            _ => self.integer(ty, depth),
        }
    }

    fn constant(&mut self, ty: Type) -> Expression {
        let value = match self.below(3) {
            0 => self.below(9) as i128 - 2,
            1 => (1 << self.below(40)) - self.below(2) as i128,
            _ => (self.below(1 << 31) as i128 - (1 << 30)) << self.pick(&[0, 1, 30]) >> self.below(24),
        };
        expression(format!("(({}){value}LL)", ty.name()), move |_| ty.wrap(value))
    }

    /// A small `int`, as indexes are made of.
    pub fn index(&mut self) -> Expression {
        let [a, b] = [(); 2].map(|()| match (self.below(4), self.below(self.loops.max(1))) {
            (0, _) => expression("t".into(), |thread| whole(thread.index as i32)),
            (1, _) => expression("n".into(), |thread| whole(thread.n)),
            (_, level) if self.loops > 0 => {
                expression(format!("i{level}"), move |thread| whole(thread.counters[level]))
            }
            _ => expression("(int)blockIdx.x".into(), |thread| whole(thread.block as i32)),
        });
        let (factor, offset) = (self.below(5) as i128, self.below(9) as i128);
        apply(&format!("A * {factor} + B + {offset}"), [a, b], move |[a, b]| whole(a.whole * factor + b.whole + offset))
    }

    fn leaf(&mut self, ty: Type) -> Expression {
        let own: Vec<_> = (0..VARIABLES).filter(|&variable| TYPES[variable] == ty).collect();
        let (variable, cast) = (self.pick(&own), format!("({})", ty.name()));
        match self.below(10) {
            0 | 1 => self.constant(ty),
            2 => apply(&(cast + "A"), [self.index()], move |[a]| ty.wrap(a.whole)),
            3 => apply(&(cast + "in[A]"), [self.index()], move |[a]| ty.wrap(input(a.whole as usize % INPUTS).into())),
            4 => {
                let index = self.index();
                let text = format!("({cast}a[{} % {ARRAY}])", index.text);
                expression(text, move |thread| {
                    ty.wrap(thread.array[(index.value)(thread).whole as usize % ARRAY].into())
                })
            }
            _ => expression(format!("v{variable}"), move |thread| thread.variables[variable]),
        }
    }

    fn cast(&mut self, to: Type, depth: usize) -> Expression {
        let from = self.pick(&TYPES);
        let args = [self.expression(from, depth)];
        match (from.is_float(), to.is_float()) {
            (true, true) => apply(&format!("({})A", to.name()), args, move |[a]| to.round(a.real)),
            (true, false) => {
                let form = format!("({})(long long)fmin(fmax((double)A, -1e18), 1e18)", to.name());
                apply(&form, args, move |[a]| {
                    to.wrap(if a.real.is_nan() { -1e18 } else { a.real.clamp(-1e18, 1e18) } as i128)
                })
            }
            (false, _) => apply(&format!("({})A", to.name()), args, move |[a]| to.wrap(a.whole)),
        }
    }

    fn condition(&mut self, depth: usize) -> Expression {
        let ty = self.pick(&TYPES);
        if self.below(3) == 0 {
            let args = [(); 2].map(|()| self.expression(Bool, depth));
            let (form, table) =
                self.pick(&[("A && B", 8), ("A || B", 14), ("A != B", 6), ("!A && B", 2), ("!(A || B)", 1)]);
            return apply(form, args, move |[a, b]| whole(table >> (2 * a.whole + b.whole) & 1));
        }
        // A bit each for less, equal, greater and unordered.
        let (form, table) =
            self.pick(&[("A < B", 1), ("A <= B", 3), ("A == B", 2), ("A != B", 13), ("A > B", 4), ("!(A < B)", 14)]);
        apply(form, [(); 2].map(|()| self.expression(ty, depth)), move |[a, b]| {
            let order = if ty.is_float() { a.real.partial_cmp(&b.real) } else { Some(a.whole.cmp(&b.whole)) };
            whole(table >> order.map_or(3, |order| order as i32 + 1) & 1)
        })
    }

    fn float(&mut self, ty: Type, depth: usize) -> Expression {
        type Function = fn(f64, f64) -> f64;
        let product = if ty == Float { "__fmul_rn(A, B)" } else { "__dmul_rn(A, B)" };
        let suffix = if ty == Float { "f" } else { "" };
        let choices: [(&str, Function); 7] = [
            ("A + B", |a, b| a + b),
            ("A - B", |a, b| a - b),
            (product, |a, b| a * b),
            ("A / B", |a, b| a / b),
            ("sqrt#(fabs#(A))", |a, _| a.abs().sqrt()),
            ("-A + floor#(B)", |a, b| -a + b.floor()),
            ("fmin#(fabs#(A), fabs#(B))", |a, b| a.abs().min(b.abs())),
        ];
        let (form, function) = self.pick(&choices);
        apply(&form.replace('#', suffix), [(); 2].map(|()| self.expression(ty, depth)), move |[a, b]| {
            ty.round(function(a.real, b.real))
        })
    }

    fn integer(&mut self, ty: Type, depth: usize) -> Expression {
        type Function = fn(i128, i128, i128) -> i128;
        let (bits, unsigned) = if matches!(ty, Int | Unsigned) { (32, Unsigned) } else { (64, UnsignedLong) };
        let choices: [(&str, Function); 15] = [
            ("(T)((U)A + (U)B)", |a, b, _| a + b),
            ("(T)((U)A + (U)B)", |a, b, _| a + b),
            ("(T)((U)A - (U)B)", |a, b, _| a - b),
            ("(T)((U)A * (U)B)", |a, b, _| a.wrapping_mul(b)),
            ("(T)((U)A << (B & M))", |a, b, mask| a.wrapping_shl((b & mask) as u32)),
            ("(T)(-(U)A)", |a, _, _| -a),
            ("A >> (B & M)", |a, b, mask| a >> (b & mask)),
            ("A & B", |a, b, _| a & b),
            ("A | ~B", |a, b, _| a | !b),
            ("A ^ B", |a, b, _| a ^ b),
            ("min(A, B)", |a, b, _| a.min(b)),
            ("max(A, B)", |a, b, _| a.max(b)),
            ("quotient(A, B)", |a, b, _| if b == 0 || b == -1 { a } else { a / b }),
            ("rest(A, B)", |a, b, _| if b == 0 || b == -1 { a } else { a % b }),
            ("(T)__popc((unsigned)A) + (T)__clz((int)B)", |a, b, _| {
                ((a as u32).count_ones() + (b as u32).leading_zeros()).into()
            }),
        ];
        let (form, function) = self.pick(&choices);
        let form = form.replace('T', ty.name()).replace('U', unsigned.name()).replace('M', &(bits - 1).to_string());
        let args = [
            self.expression(ty, depth),
            if self.below(4) == 0 { self.constant(ty) } else { self.expression(ty, depth) },
        ];
        apply(&form, args, move |[a, b]| ty.wrap(function(a.whole, b.whole, bits - 1)))
    }
}

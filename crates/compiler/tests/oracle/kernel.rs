//! Random kernels: their text, and what each thread should write, worked out a statement at a time.

use crate::expression::{Expression, Number, Random, TYPES, Type, whole};

pub const BLOCKS: usize = 2;
pub const THREADS: usize = 64;
pub const VARIABLES: usize = TYPES.len();
pub const ARRAY: usize = 6;
pub const INPUTS: usize = 4096;
/// Each thread has a cell to update in memory, then two words for each variable, then its array.
pub const OUTPUTS: usize = 1 + 2 * VARIABLES + ARRAY;
const NESTING: usize = 3;

const HELPERS: &str = "
template <typename T> __device__ T quotient(T a, T b) { if (b == 0 || (b < 0 && b + 1 == 0)) return a; return a / b; }
template <typename T> __device__ T rest(T a, T b) { return b == 0 || (b < 0 && b + 1 == 0) ? a : a % b; }
__device__ void put(unsigned *to, unsigned long long bits) { to[0] = bits; to[1] = bits >> 32; }
__device__ void putReal(unsigned *to, double x) { put(to, x == x ? __double_as_longlong(x) : 1); }
";

pub fn input(index: usize) -> u32 {
    (index as u32 + 1).wrapping_mul(0x9e37_79b9).rotate_left(13) >> (index % 29)
}

#[derive(Clone, Default)]
pub struct Thread {
    pub index: usize,
    pub block: usize,
    pub n: i32,
    pub variables: [Number; VARIABLES],
    pub array: [u32; ARRAY],
    pub counters: [i32; NESTING],
    cell: u32,
    /// Why it skips statements for now.
    left: Option<Leave>,
}

#[derive(Clone, Copy, PartialEq)]
enum Leave {
    Break,
    Continue,
    Return,
}

enum Statement {
    Assign(usize, Expression),
    Store(Expression, Expression),
    Update(&'static str, Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// Its level, its `#pragma`, its bound and its step.
    For(usize, &'static str, Expression, i32, Vec<Statement>),
    Leave(Leave),
    /// A variable takes the value from the thread whose index differs in these bits, by a shuffle within a warp and
    /// through shared memory otherwise.
    Exchange(usize, usize, Expression),
}

/// What may stand at a place.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    /// All threads of the block come here together, and none may leave.
    together: bool,
    breaks: bool,
    returns: bool,
}

pub struct Kernel {
    body: Vec<Statement>,
    pub n: i32,
}

impl Random {
    fn statements(&mut self, count: usize, place: Place) -> Vec<Statement> {
        (0..count).map(|_| self.statement(place)).collect()
    }

    fn statement(&mut self, place: Place) -> Statement {
        let (inner, size) = (Place { depth: place.depth + 1, together: false, ..place }, 1 + self.below(3));
        match self.below(14) {
            0..3 if place.depth < NESTING => {
                let (condition, mut taken, others) =
                    (self.expression(Type::Bool, 2), self.statements(size - 1, inner), self.below(2));
                taken.push(match self.below(4) {
                    0 | 1 if place.breaks => Statement::Leave(self.pick(&[Leave::Break, Leave::Continue])),
                    2 if place.returns => Statement::Leave(Leave::Return),
                    _ => self.statement(inner),
                });
                Statement::If(condition, taken, self.statements(others, inner))
            }
            3 | 4 if place.depth < NESTING => {
                let (together, trips, level) = (place.together && self.below(2) == 0, self.below(7) as i32, self.loops);
                let bound = match self.below(if together { 2 } else { 3 }) {
                    0 => Expression { text: trips.to_string(), value: std::rc::Rc::new(move |_| whole(trips)) },
                    1 if level == 0 => {
                        Expression { text: "n".into(), value: std::rc::Rc::new(|thread| whole(thread.n)) }
                    }
                    1 => Expression { text: "n % 8".into(), value: std::rc::Rc::new(|thread| whole(thread.n % 8)) },
                    _ => Expression {
                        text: "t % 11".into(),
                        value: std::rc::Rc::new(|thread| whole(thread.index as i32 % 11)),
                    },
                };
                self.loops += 1;
                let body = self.statements(size, Place { together, breaks: !together, ..inner });
                self.loops -= 1;
                Statement::For(
                    level,
                    self.pick(&["", "", "", "#pragma unroll", "#pragma unroll 1", "#pragma unroll 3"]),
                    bound,
                    self.pick(&[1, 1, 2, 3]),
                    body,
                )
            }
            5 => Statement::Store(self.index(), self.expression(Type::Unsigned, 2)),
            6 => Statement::Update(self.pick(&["*cell += ", "atomicAdd(cell, "]), self.expression(Type::Unsigned, 2)),
            7 if place.together => {
                Statement::Exchange(2 + self.below(2), self.below(THREADS), self.expression(Type::Unsigned, 2))
            }
            _ => {
                let variable = self.below(VARIABLES);
                Statement::Assign(variable, self.expression(TYPES[variable], size))
            }
        }
    }
}

impl Kernel {
    pub fn new(seed: u64) -> Self {
        let mut random = Random { state: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), loops: 0 };
        let (place, size) = (Place { depth: 0, together: true, breaks: false, returns: false }, 1 + random.below(8));
        let mut body = random.statements(size, place);
        body.extend(random.statements(2, Place { together: false, returns: true, ..place }));
        Self { body, n: random.pick(&[0, 1, 3, 7, 22, 37]) }
    }

    /// `bounds` goes before the kernel's name.
    pub fn text(&self, bounds: &str) -> String {
        let mut text =
            format!("{HELPERS}__global__ void {bounds} random(const unsigned *in, unsigned *out, int n) {{\n");
        text += &format!("__shared__ unsigned shared[{THREADS}];\nint t = threadIdx.x;\nunsigned a[{ARRAY}] = {{}};\n");
        text += &format!("unsigned *cell = out + (blockIdx.x * {THREADS} + t) * {OUTPUTS};\n");
        for (variable, ty) in TYPES.iter().enumerate() {
            text += &format!("{} v{variable} = ({0})(in[t + {variable}] % 100);\n", ty.name());
        }
        write(&self.body, &mut text);
        for (variable, ty) in TYPES.iter().enumerate() {
            let put = if matches!(ty, Type::Float | Type::Double) { "putReal" } else { "put" };
            text += &format!("{put}(cell + {}, v{variable});\n", 1 + 2 * variable);
        }
        text + &format!("for (int i = 0; i < {ARRAY}; i++) cell[{} + i] = a[i];\n}}\n", 1 + 2 * VARIABLES)
    }

    pub fn expected(&self) -> Vec<u32> {
        let mut outputs = Vec::new();
        for block in 0..BLOCKS {
            let start = |index: usize| {
                let variable = |variable: usize| {
                    let value = input(index + variable) % 100;
                    Number {
                        whole: if TYPES[variable] == Type::Bool { value.min(1) } else { value }.into(),
                        real: value.into(),
                    }
                };
                Thread { index, block, n: self.n, variables: std::array::from_fn(variable), ..Thread::default() }
            };
            let mut threads: Vec<_> = (0..THREADS).map(start).collect();
            run(&self.body, &mut threads.iter_mut().collect::<Vec<_>>());
            outputs.extend(threads.iter().flat_map(Thread::outputs));
        }
        outputs
    }
}

impl Thread {
    fn outputs(&self) -> Vec<u32> {
        let bits = |(number, ty): (&Number, Type)| match ty {
            Type::Float | Type::Double if number.real.is_nan() => 1,
            Type::Float | Type::Double => number.real.to_bits(),
            _ => number.whole as u64,
        };
        let variables = self.variables.iter().zip(TYPES).map(bits).flat_map(|bits| [bits as u32, (bits >> 32) as u32]);
        let rest = variables.chain(self.array).map(|word| if self.left.is_some() { 0 } else { word });
        [self.cell].into_iter().chain(rest).collect()
    }
}

fn write(statements: &[Statement], text: &mut String) {
    for statement in statements {
        match statement {
            Statement::Assign(variable, value) => *text += &format!("v{variable} = {};", value.text),
            Statement::Store(index, value) => *text += &format!("a[{} % {ARRAY}] = {};", index.text, value.text),
            Statement::Update(form, value) => {
                *text += &format!("{form}{}{};", value.text, if form.contains('(') { ")" } else { "" })
            }
            Statement::Leave(leave) => *text += ["break;", "continue;", "return;"][*leave as usize],
            Statement::Exchange(variable, bits @ ..32, value) => {
                *text += &format!("v{variable} = __shfl_xor_sync(~0u, {}, {bits});", value.text)
            }
            Statement::Exchange(variable, bits, value) => {
                *text += &format!(
                    "shared[t] = {}; __syncthreads(); v{variable} = shared[t ^ {bits}]; __syncthreads();",
                    value.text
                );
            }
            Statement::If(condition, taken, other) => {
                *text += &format!("if ({}) {{\n", condition.text);
                write(taken, text);
                *text += "} else {\n";
                write(other, text);
                *text += "}";
            }
            Statement::For(level, pragma, bound, step, body) => {
                *text +=
                    &format!("{pragma}\nfor (int i{level} = 0; i{level} < {}; i{level} += {step}) {{\n", bound.text);
                write(body, text);
                *text += "}";
            }
        }
        *text += "\n";
    }
}

fn those<'a>(threads: &'a mut [&mut Thread], chosen: impl Fn(&Thread) -> bool) -> Vec<&'a mut Thread> {
    threads.iter_mut().filter(|thread| thread.left.is_none() && chosen(thread)).map(|thread| &mut **thread).collect()
}

fn run(statements: &[Statement], all: &mut [&mut Thread]) {
    for statement in statements {
        let mut threads = those(all, |_| true);
        let word = |value: &Expression, thread: &Thread| (value.value)(thread).whole as u32;
        match statement {
            Statement::Assign(variable, value) => {
                threads.into_iter().for_each(|thread| thread.variables[*variable] = (value.value)(thread))
            }
            Statement::Store(index, value) => {
                threads
                    .into_iter()
                    .for_each(|thread| thread.array[word(index, thread) as usize % ARRAY] = word(value, thread));
            }
            Statement::Update(_, value) => {
                threads.into_iter().for_each(|thread| thread.cell = thread.cell.wrapping_add(word(value, thread)))
            }
            Statement::Leave(leave) => threads.into_iter().for_each(|thread| thread.left = Some(*leave)),
            Statement::Exchange(variable, bits, value) => {
                let values: Vec<_> = threads.iter().map(|thread| (value.value)(thread)).collect();
                threads.into_iter().for_each(|thread| thread.variables[*variable] = values[thread.index ^ bits]);
            }
            Statement::If(condition, taken, other) => {
                let (mut first, mut second): (Vec<_>, Vec<_>) =
                    threads.into_iter().partition(|thread| word(condition, thread) != 0);
                run(taken, &mut first);
                run(other, &mut second);
            }
            Statement::For(level, _, bound, step, body) => {
                let resume = |threads: &mut [&mut Thread], from| {
                    threads.iter_mut().for_each(|thread| thread.left = thread.left.filter(|&left| left != from))
                };
                for counter in (0..).step_by(*step as usize) {
                    let mut going = those(&mut threads, |thread| counter < word(bound, thread) as i32);
                    if going.is_empty() {
                        break;
                    }
                    going.iter_mut().for_each(|thread| thread.counters[*level] = counter);
                    run(body, &mut going);
                    resume(&mut going, Leave::Continue);
                }
                resume(&mut threads, Leave::Break);
            }
        }
    }
}

//! CUDA C that goes up to each of the compiler's limits, and far past it.

use warpscope::gpu::Card;
use warpscope_compiler::{Compilation, Options, compile};

/// A way to nest or grow, at two sizes.
pub struct Extreme {
    pub name: &'static str,
    source: fn(usize) -> String,
    /// More than real code needs. It must compile.
    allowed: usize,
    /// It must be refused, by a message that holds `refusal`.
    excessive: usize,
    refusal: &'static str,
}

impl Extreme {
    /// Also tries sizes between the two, where it goes deepest.
    pub fn check(&self) -> Result<(), String> {
        let card = Card::find("h100").map_err(|error| error.to_string())?;
        let attempt = |size| compile(&(self.source)(size), &Options::new(&card));
        if let Compilation { program: None, diagnostics, .. } = attempt(self.allowed) {
            return Err(format!("{} of {} is refused: {}", self.name, self.allowed, diagnostics[0].message));
        }
        [97, 197, 390]
            .into_iter()
            .filter(|size| (self.allowed..self.excessive).contains(size))
            .for_each(|size| drop(attempt(size)));
        let messages: Vec<_> = attempt(self.excessive).diagnostics.into_iter().map(|each| each.message).collect();
        match messages.iter().any(|message| message.contains(self.refusal)) {
            true => Ok(()),
            false => Err(format!("{} of {} gives {messages:.200?}", self.name, self.excessive)),
        }
    }
}

fn kernel(before: &str, body: &str) -> String {
    format!("{before}\n__global__ void k(int* p, int a) {{ {body} }}")
}

fn value(before: &str, expression: &str) -> String {
    kernel(before, &format!("*p = {expression};"))
}

fn nest(open: &str, inner: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inner + &close.repeat(depth)
}

/// A line for each number from 1, where `@` is that number and `^` the one before.
fn chain(first: &str, each: &str, count: usize) -> String {
    let line = |n: usize| each.replace('@', &n.to_string()).replace('^', &(n - 1).to_string());
    (1..=count).map(line).fold(first.to_owned(), |all, line| all + "\n" + &line)
}

const IDENTITY: &str = "__device__ int f(int x) { return x; }";
const BOX: &str = "template <class T> struct B { int v; };";

#[rustfmt::skip]
pub fn extremes() -> Vec<Extreme> {
    let extreme = |name, allowed, excessive, refusal, source| Extreme { name, source, allowed, excessive, refusal };
    vec![
        extreme("source", 900_000, 1 << 21, "bytes long", |n| value(&" ".repeat(n), "a")),
        extreme("parentheses", 60, 50_000, "nests over", |n| value("", &nest("(", "a", ")", n))),
        extreme("blocks", 150, 50_000, "nests over", |n| kernel("", &nest("{", "*p = a;", "}", n))),
        extreme("ifs", 60, 50_000, "nests over", |n| kernel("", &nest("if (p[a++]) ", "*p = a;", "", n))),
        extreme("loops", 12, 20_000, "nests over", |n| kernel("", &nest("while (p[a++]) ", "*p = a;", "", n))),
        extreme("negations", 150, 50_000, "nests over", |n| value("", &nest("- ", "a", "", n))),
        extreme("casts", 150, 50_000, "nests over", |n| value("", &nest("(int)", "a", "", n))),
        extreme("indexes", 60, 50_000, "nests over", |n| value("", &nest("p[", "a", "]", n))),
        extreme("calls", 60, 50_000, "nests over", |n| value(IDENTITY, &nest("f(", "a", ")", n))),
        extreme("choices", 150, 50_000, "nests over", |n| value("", &nest("p[a++] ? 1 : ", "a", "", n))),
        extreme("assignments", 150, 50_000, "nests over", |n| value("", &nest("a = ", "1", "", n))),
        extreme("sums", 350, 50_000, "chains over", |n| value("", &nest("", "a", " + p[1]", n))),
        extreme("conjunctions", 350, 50_000, "chains over", |n| value("", &nest("", "a", " && p[a++]", n))),
        extreme("sums within sums", 15, 60, "nest over", |n| value("", &nest("(", "a", &(" + a".repeat(n) + ")"), n))),
        extreme("lists", 60, 50_000, "nests over", |n| kernel("", &format!("int x = {};", nest("{", "a", "}", n)))),
        extreme("lambdas", 20, 1_000, "nest over", |n| value("", &nest("[=] { return ", "a", "; }()", n))),
        extreme("namespaces", 60, 20_000, "nests over", |n| nest("namespace n {", &value("", "a"), "}", n)),
        extreme("template arguments", 60, 20_000, "nests over", |n| value(BOX, &format!("sizeof({})", nest("B<", "int", ">", n)))),
        extreme("pointers", 30, 5_000, "over", |n| value(&chain("typedef int T0;", "typedef T^* T@;", n), &format!("sizeof(T{n})"))),
        extreme("structs", 30, 5_000, "over", |n| kernel(&chain("struct S0 { int v; };", "struct S@ { S^ s; };", n), &format!("S{n} s = {{a}}, t = s;"))),
        extreme("doubled structs", 8, 31, "steps", |n| kernel(&chain("struct S0 { int v = 1; };", "struct S@ { S^ a, b; };", n), &format!("S{n} s;"))),
        extreme("constants", 60, 10_000, "nest over", |n| value(&chain("const int c0 = 1;", "const int c@ = c^ + 1;", n), &format!("c{n}"))),
        extreme("macro calls", 60, 20_000, "macro", |n| value("#define M(x) x", &nest("M(", "a", ")", n))),
        extreme("doubled macros", 12, 60, "macros expand", |n| kernel(&chain("#define M0 a++;", "#define M@ M^ M^", n), &format!("M{n}"))),
        extreme("doubled words", 8, 60, "macros expand", |n| value("#define G(x) x##x\n#define D(x) G(x)", &format!("sizeof({})", nest("D(", "0", ")", n)))),
        extreme("conditions", 60, 50_000, "whole-number", |n| value(&format!("#if {}\n#endif", nest("(", "1", ")", n)), "a")),
        extreme("class recursion", 60, 100_000, "nest over", |n| value("template <int N> struct F { static const int v = F<N - 1>::v + 1; };
            template <> struct F<0> { static const int v = 0; };", &format!("F<{n}>::v"))),
        extreme("function recursion", 900, 100_000, "instances", |n| value("template <int N> __device__ int f(int x) { return f<N - 1>(x) + 1; }
            template <> __device__ int f<0>(int x) { return x; }", &format!("f<{n}>(a)"))),
        extreme("constexpr recursion", 64, 100_000, "nest over", |n| kernel("constexpr int f(int n) { return n ? f(n - 1) + 1 : 1; }", &format!("int x[f({n})];"))),
        extreme("constexpr loop", 100_000, 1 << 30, "steps", |n| kernel("constexpr int f(int n) { while (n > 1) n--; return n; }", &format!("int x[f({n})];"))),
        extreme("doubled calls", 9, 60, "inlined", |n| value(&chain(&IDENTITY.replace('f', "f0"), "__device__ int f@(int x) { return f^(f^(x) + 1); }", n), &format!("f{n}(a)"))),
        extreme("local array", 100_000, 1 << 30, "in each thread", |n| kernel("", &format!("int x[{n}] = {{}}; *p = x[a];"))),
        extreme("shared array", 12_000, 1 << 30, "shared", |n| kernel("", &format!("__shared__ int x[{n}]; *p = x[a];"))),
        extreme("constant array", 16_000, 1 << 30, "constant", |n| value(&format!("__constant__ int x[{n}] = {{1}};"), "x[a]")),
        extreme("parameters", 1_000, 1 << 30, "parameters", |n| format!("struct S {{ int v[{n}]; }}; __global__ void k(S s) {{}}")),
    ]
}

//! The maths library against `libm`, in units in the last place.

use warpscope_compiler::Options;

use crate::support::{assert_none, card, run};

const POINTS: u32 = 2048;
const EDGES: &str = "0, -0.0, 1, -1, 2, -2, 0.5, 3, -3, INFINITY, -INFINITY, NAN, 1e-40, -1e-40, 1e38, -1e38";

/// A function, what it should give, ranges for its arguments, and the most ulps that it may be off as `float` and as
/// `double`. Those allow one for `libm`'s own error in double.
struct Case(&'static str, fn(f64, f64) -> f64, &'static str, &'static str, f64, f64);

macro_rules! unary {
    ($name:ident, $x:expr, $single:expr, $double:expr) => {
        Case(concat!(stringify!($name), "(x)"), |x, _| libm::$name(x), $x, "0", $single, $double)
    };
}

/// `u` is uniform in 0 to 1, and `s` in -1 to 1.
const CASES: &[Case] = &[
    unary!(exp, "s * s * s * 100", 2.0, 2.0),
    unary!(exp, "s * 750", 2.0, 2.0),
    unary!(exp2, "s * s * s * 1100", 2.0, 2.0),
    unary!(exp10, "s * s * s * 330", 2.0, 3.0),
    unary!(expm1, "s * s * s * 100", 2.0, 2.0),
    unary!(log, "exp2(s * s * s * 140)", 1.0, 2.0),
    unary!(log2, "exp2(s * s * s * 140)", 2.0, 2.0),
    unary!(log10, "exp2(s * s * s * 140)", 2.0, 3.0),
    unary!(log1p, "s * s * s * 9", 2.0, 2.0),
    unary!(sin, "s * 10", 2.0, 2.0),
    unary!(sin, "s * exp2(u * (sizeof(T) == 4 ? 120 : 1000))", 2.0, 3.0),
    unary!(cos, "s * exp2(u * 40)", 2.0, 3.0),
    unary!(tan, "s * exp2(u * 20)", 4.0, 4.0),
    unary!(asin, "s", 3.0, 3.0),
    unary!(acos, "s", 2.0, 2.0),
    unary!(atan, "s * exp2(u * 8 - 2)", 2.0, 2.0),
    unary!(sinh, "s * s * s * 90", 3.0, 4.0),
    unary!(cosh, "s * s * s * 90", 4.0, 4.0),
    unary!(tanh, "s * s * s * 12", 3.0, 4.0),
    unary!(asinh, "s * exp2(u * 50 - 10)", 3.0, 3.0),
    unary!(acosh, "1 + exp2(u * 50 - 10)", 4.0, 3.0),
    unary!(atanh, "s", 3.0, 3.0),
    unary!(cbrt, "s * exp2(u * 200 - 100)", 2.0, 2.0),
    unary!(sqrt, "exp2(s * 140)", 0.5, 0.0),
    unary!(erf, "s * s * s * 6", 2.0, 2.0),
    unary!(erfc, "s * 9", 6.0, 8.0),
    unary!(tgamma, "s * 30", 1.0, 40.0),
    unary!(lgamma, "4 + exp2(u * 30)", 1.0, 40.0),
    unary!(round, "(int)(s * 99) * 0.25", 0.0, 0.0),
    unary!(floor, "s * 9", 0.0, 0.0),
    unary!(rint, "(int)(s * 99) * 0.25", 0.0, 0.0),
    Case("rsqrt(x)", |x, _| 1.0 / x.sqrt(), "exp2(s * 140)", "0", 2.0, 2.0),
    Case("ldexp(x, -135)", |x, _| libm::ldexp(x, -135), "exp2(s * 100)", "0", 1.0, 0.0),
    Case("erf(erfinv(x))", |x, _| if x.abs() <= 1.0 { x } else { f64::NAN }, "s", "0", 5.0, 4.0),
    Case("pow(x, y)", libm::pow, "exp2(s * s * s * 10)", "s * 40", 4.0, 2.0),
    Case("pow(x, y)", libm::pow, "s * 4", "(int)(s * 20)", 4.0, 2.0),
    Case("atan2(x, y)", libm::atan2, "s", "s", 3.0, 3.0),
    Case("hypot(x, y)", libm::hypot, "s * exp2(u * 250 - 125)", "x * s * 3", 2.0, 2.0),
    Case("fmod(x, y)", libm::fmod, "s * exp2(u * 100)", "s * 9", 0.0, 0.0),
    Case("remainder(x, y)", libm::remainder, "(int)(s * 99)", "(int)(s * 9)", 0.0, 0.0),
    Case("fdim(x, y)", libm::fdim, "s", "s", 0.5, 0.0),
    Case("copysign(x, y)", |x, y| if y.is_nan() { x.abs() } else { x.copysign(y) }, "s", "s", 0.0, 0.0),
];

fn ulps(got: f64, wanted: f64, single: bool) -> f64 {
    let (digits, least, rounded) = if single { (23, -126, f64::from(wanted as f32)) } else { (52, -1022, wanted) };
    match () {
        _ if got == rounded || (got.is_nan() && wanted.is_nan()) => 0.0,
        _ if !(got.is_finite() && wanted.is_finite()) => f64::INFINITY,
        _ => (got - wanted).abs() / libm::ldexp(1.0, libm::ilogb(wanted).max(least) - digits),
    }
}

/// The largest error, and the arguments that it is at. The first points are all pairs of the edge cases.
fn worst(Case(call, exact, x, y, ..): &Case, ty: &str, options: &Options) -> (f64, [f64; 3]) {
    let source = format!(
        "typedef {ty} T;
        __device__ T edges[] = {{{EDGES}}};
        __global__ void sweep(T* out) {{
          int i = blockIdx.x * 256 + threadIdx.x;
          double s = __fill::rand(i) * 2 - 1 + __fill::rand(~i) * 0x1p-24, u = __fill::rand(i + 77777);
          T x = blockIdx.x ? T({x}) : edges[i % 16];
          s = __fill::rand(i + 99999) * 2 - 1;
          T y = blockIdx.x ? T({y}) : edges[i / 16];
          out[3 * i] = x, out[3 * i + 1] = y, out[3 * i + 2] = {call};
        }}
        int main() {{ T* out; cudaMalloc(&out, 3 * {POINTS} * sizeof(T)); sweep<<<{POINTS} / 256, 256>>>(out); }}"
    );
    let run = run(&source, options).unwrap_or_else(|error| panic!("{call} as {ty}: {error:?}"));
    let values = run.contents("out", 0, 3 * POINTS).unwrap();
    let errors = values.as_chunks().0.iter().map(|&[x, y, got]| (ulps(got, exact(x, y), ty == "float"), [x, y, got]));
    errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

fn check(options: &Options) {
    let mut faults = Vec::new();
    for case in CASES {
        for (ty, most) in [("float", case.4), ("double", case.5)] {
            let (error, at) = worst(case, ty, options);
            println!("{} as {ty}: {error:.2}", case.0);
            faults.extend((error > most).then(|| format!("{} as {ty} is {error:.1} ulps off at {at:?}", case.0)));
        }
    }
    assert_none(faults);
}

#[test]
fn functions_are_accurate() {
    check(&Options::new(&card("h100")));
}

#[test]
fn functions_are_accurate_in_a_debug_build_for_an_old_card() {
    check(&Options { debug: true, ..Options::new(&card("gtx960")) });
}

//! Each kind of mistake gets a message that names its cause and, where it has one, its line.

use warpscope::{Diagnostic, Scenario};

use crate::{example, refused, with};

fn kernel(body: &str) -> Scenario {
    with(
        Scenario::new(format!("__global__ void k(int n, int *x) {{\n{body}\n}}")),
        &["grid 2", "block 64", "arg n=64", "arg x[128]=1"],
    )
}

fn line(error: Diagnostic) -> u32 {
    error.span.map_or(0, |span| span.line)
}

#[test]
fn a_syntax_error() {
    assert_eq!(line(refused(&kernel("x[0] = 1;\nx[1] = (2 + ;"), "expected")), 3);
    assert_eq!(line(refused(&kernel("x[0] = m;"), "`m`")), 2);
}

#[test]
fn an_unsupported_construct() {
    assert_eq!(line(refused(&kernel("x[0] = 1;\nasm volatile(\"membar.gl;\");"), "PTX")), 3);
}

#[test]
fn no_kernel() {
    for source in ["", " \n", "int main() { return 0; }"] {
        refused(&Scenario::new(source), "kernel");
    }
    refused(&with(example("saxpy"), &["kernel daxpy"]), "`daxpy`");
}

#[test]
fn an_impossible_launch() {
    let cases = [
        ("block 1025", "too large"),
        ("block 0", "no threads"),
        ("grid 0", "no threads"),
        ("grid 1,70000", "70000"),
        ("block 1,1,65", "in z"),
        ("shared 300000", "shared memory"),
        ("shared 4294967295", "shared memory"),
        ("registers 256", "256 registers"),
        ("block 4294967295,4294967295,4294967295", "too large"),
    ];
    for (setting, words) in cases {
        refused(&with(example("saxpy"), &[setting]), words);
    }
    refused(&with(example("saxpy"), &["block 1024", "registers 128"]), "registers");
}

#[test]
fn an_access_out_of_bounds() {
    assert_eq!(line(refused(&kernel("x[0] = 1;\nx[threadIdx.x + 100] = 2;"), "x[128]")), 3);
    assert_eq!(
        line(refused(
            &kernel("__shared__ int s[32];\ns[threadIdx.x * n] = 1;\n__syncthreads();\nx[0] = s[0];"),
            "`s[64]`"
        )),
        3
    );
}

#[test]
fn a_barrier_that_cannot_complete() {
    let body = "if (threadIdx.x < 32) __syncthreads();\nelse while (*(volatile int *)x == 1) {}\nx[0] = 2;";
    assert_eq!(line(refused(&kernel(body), "thread 32 of block 0 is still in it")), 3);
    let body = "if (threadIdx.x % 2) __syncthreads();\nelse __syncwarp();\nx[threadIdx.x] = 2;";
    assert!((2..=3).contains(&line(refused(&kernel(body), "wait"))));
}

#[test]
fn an_endless_loop() {
    assert_eq!(line(refused(&kernel("int sum = 0;\nwhile (n > 0) x[threadIdx.x] = sum++;"), "endless")), 3);
    assert_eq!(line(refused(&kernel("for (;;) {}"), "endless")), 2);
}

#[test]
fn a_bad_argument() {
    let cases = [
        ("n=1,000", "comma"),
        ("n=2.5", "2.5 does not fit"),
        ("n=5000000000", "does not fit in the type `int`"),
        ("n=m", "`m`"),
        ("n=i", "only a buffer"),
        ("n[4]=1", "scalar"),
        ("x[-1]=0", "its length is -1"),
        ("x[1ll<<50]=0", "its length"),
        ("x[4]=rand(", "in the argument `x`"),
        ("x[4]=1;}", "in the argument `x`"),
        ("matrix x[4]=0", "type `matrix`"),
        ("x[4=0", "`]`"),
    ];
    for (argument, words) in cases {
        assert_eq!(refused(&with(kernel("x[0] = n;"), &[&format!("arg {argument}")]), words).span, None);
    }
}

#[test]
fn a_bad_card() {
    refused(&with(example("saxpy"), &["gpu h1000"]), "no GPU `h1000`");
    refused(&with(example("saxpy"), &["set colour=red"]), "no figure `colour`");
    refused(&with(example("saxpy"), &["set sms"]), "`sms` cannot be");
}

//! Whole files: the host code, and the choice of a kernel.

use warpscope_compiler::{Compilation, Options, compile, compile_fill};
use warpscope_model::{Dim3, Scalar};

use crate::support::{assert_none, card, compiled, run};

const SAXPY: &str = "
// fill float x: i
// fill float y: 1
#include <stdio.h>
__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}
int main() {
  int n = 1000, block = 256;
  float *x, *y;
  cudaMalloc(&x, n * sizeof(float));
  cudaMallocHost(&y, n * sizeof(float));
  saxpy<<<(n + block - 1) / block, block>>>(n, 2.0f, x, y);
}";

#[test]
fn the_launch_comes_from_main() {
    let host = compiled(SAXPY).host;
    assert_eq!((host.grid, host.block), (Some(Dim3::new(4, 1, 1)), Some(Dim3::new(256, 1, 1))));
    assert!(host.grid_is_computed && host.reads_block_index);
    assert_eq!(host.arguments[0].guards, Some(0));
    assert_eq!((host.arguments[3].bytes, host.arguments[3].pinned), (Some(4000), true));
    let y = run(SAXPY, &Options::new(&card("h100"))).unwrap().contents("y", 997, 3).unwrap();
    assert_eq!(y, [1995.0, 1997.0, 1999.0]);
}

fn listing(compilation: &Compilation) -> Option<Vec<String>> {
    Some(compilation.program.as_ref()?.instructions.iter().map(ToString::to_string).collect())
}

#[test]
fn pasted_text_gives_the_same_program() {
    let clean =
        SAXPY.trim().replace("a * x[i] +", "-a * x[i] -").replace("if (i < n)", "if (i <= n && 'a' != \"b\"[0])");
    let numbered =
        |form: fn(usize, &str) -> String| clean.lines().enumerate().map(|(n, line)| form(n + 1, line) + "\n").collect();
    let forms: [String; 14] = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.replace(' ', "\t"),
        clean.replace(' ', "\u{a0}"),
        clean.replace(';', ";\u{200b} /* 向量 😀 */"),
        clean
            .replace('-', "−")
            .replace("<=", "≤")
            .replace("'a'", "‘a’")
            .replace("\"b\"", "“b”")
            .replace("float", "ﬂoat"),
        format!("```cuda\n{clean}\n```\n"),
        format!("Here's the kernel, with `n` threads:\n```cpp\n{clean}\n```\nBuild it so:\n```sh\nnvcc a.cu\n```\n"),
        clean.replace("int ", "\x1b[1;34mint\x1b[0m "),
        format!("%%writefile saxpy.cu\n{clean}"),
        numbered(|n, line| format!("{n:>3}  {line}")),
        numbered(|n, line| format!("{n:02}. {line}")),
        numbered(|n, line| format!("{n}\n{line}")),
    ];
    let wanted = compiled(&clean);
    assert!(wanted.program.is_some());
    assert_none(forms.into_iter().filter_map(|form| {
        let got = compiled(&form);
        (listing(&got) != listing(&wanted) || got.host != wanted.host)
            .then(|| format!("{form:.60?}: {:?}", got.diagnostics))
    }));
}

const SEVERAL: &str = "
template <class T, int N> __global__ void fill(T* p) { p[threadIdx.x] = N; }
__global__ void broken(float* p) { p[0] = undefined + ; }
namespace ops { __global__ void zero(int* p) { *p = 0; } __global__ void zero(float* p) { *p = 0; } }
template __global__ void fill<char, 1>(char*);
template <int N> __global__ void lonely(int* p) { *p = N; }
class Timer { virtual ~Timer() = 0; template <class... A> void log(A&&... a) { (std::cout << ... << a); } @ };
int main() { double* p; for (auto& s : std::vector<std::string>{}) try { throw 1; } catch (...) {} fill<double, 8><<<1, 8>>>(p); }";

#[test]
fn any_kernel_can_be_chosen_whatever_is_wrong_with_the_rest() {
    let names = ["fill<double, 8>", "fill<char, 1>", "broken", "ops::zero(int*)", "ops::zero(float*)", "lonely<32>"];
    assert_eq!(compiled(SEVERAL).kernels, names);
    let chosen = |kernel| {
        let compilation = compile(SEVERAL, &Options { kernel: Some(kernel), ..Options::new(&card("h100")) });
        compilation.program.map(|program| program.name).ok_or_else(|| compilation.diagnostics[0].message.clone())
    };
    names.iter().filter(|&&name| name != "broken").for_each(|&name| assert_eq!(chosen(name).as_deref(), Ok(name)));
    assert_eq!(chosen("fill<unsigned, 2 + 2>").as_deref(), Ok("fill<unsigned, 4>"));
    assert_eq!(chosen("zero").as_deref(), Ok("ops::zero(int*)"));
    assert!(chosen("broken").is_err());
    assert_eq!(chosen("absent"), Err("there is no kernel `absent`".to_owned()));
}

#[test]
fn only_what_is_constant_comes_from_the_host() {
    let cases = [
        ("int n = 5; n *= 2;", Some("10")),
        ("int n = argc > 1 ? atoi(argv[1]) : 7;", Some("7")),
        ("int n = 7; if (argc == 2) n = atoi(argv[1]);", Some("7")),
        ("int n = 7; for (int i = 1; i < argc; i++) if (!strcmp(argv[i], \"-n\")) n = atoi(argv[++i]);", Some("7")),
        ("std::vector<float> v(12); int n = v.size();", Some("12")),
        ("int n = (int)pow(2, 4) + std::max(1, 2);", Some("18")),
        ("int n = atoi(argv[1]);", None),
        ("int n = 1; scanf(\"%d\", &n);", None),
        ("int n = 1; std::cin >> n;", None),
        ("int n = 1; if (rand() & 1) n = 2;", None),
        ("int n = 1; while (n < 100) n *= 2;", None),
        ("int n = 1; readSize(n);", None),
        ("std::vector<float> v(12); v.push_back(1); int n = v.size();", None),
        ("int n = 1; cudaMemcpy(&n, device, 4, cudaMemcpyDeviceToHost);", None),
    ];
    assert_none(cases.into_iter().filter_map(|(code, wanted)| {
        let source = format!(
            "__global__ void k(int n) {{}} void readSize(int& n) {{ std::cin >> n; }}
            int main(int argc, char** argv) {{ {code} k<<<1, 1>>>(n); }}"
        );
        let got = compiled(&source).host.arguments[0].value.clone();
        (got.as_deref() != wanted).then(|| format!("{code} gives {got:?}"))
    }));
}

#[test]
fn parameters_are_told_apart_by_their_use() {
    let source = "__global__ void k(float* a, int rows, int columns, int depth, int count, int stride) {
        int y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
        if (y >= rows || columns <= x) return;
        for (int k = threadIdx.x; k < depth; k += 32) a[y * stride + k]++;
        for (int i = x; i < count; i += blockDim.x * gridDim.x) a[i]++;
    }";
    let host = compiled(source).host;
    let roles: Vec<_> = host.arguments[1..].iter().map(|each| (each.guards, each.bounds_loop)).collect();
    assert_eq!(roles, [(Some(1), false), (Some(0), false), (None, true), (Some(0), false), (None, false)]);
    assert_eq!((host.axes, host.grid), ([true, true, false], None));
}

#[test]
fn an_arguments_expression_stays_an_expression() {
    for text in ["1); page[0] = (2", "", "1 +", "j", "#define x", "1 /*"] {
        let error = compile_fill(text, Scalar::F32).expect_err(text);
        assert_eq!((error.span, error.fix), (None, None));
    }
}

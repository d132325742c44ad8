//! What is said of mistakes, and of valid CUDA that is left out. `«…»` marks where the first error must point.

use warpscope_model::{Diagnostic, Severity};

use crate::support::{assert_none, compiled};

fn in_kernel(text: &str) -> String {
    let (before, body) = text.rsplit_once(" | ").unwrap_or(("", text));
    let kernel = format!("{before}\n__global__ void k(float* p, const int* q, int n) {{\n  {body}\n}}\n");
    if text.contains("__global__") { text.to_owned() } else { kernel }
}

fn errors(source: &str) -> Vec<Diagnostic> {
    compiled(source).diagnostics.into_iter().filter(|each| each.severity == Severity::Error).collect()
}

/// Each source must give one error, at its mark, with these words in its message or help.
fn check(cases: &[(&str, &str)]) {
    let faults = cases.iter().filter_map(|&(text, words)| {
        let marked = in_kernel(text);
        let (source, place) = (marked.replace(['«', '»'], ""), marked.split(['«', '»']).nth(1).unwrap());
        let errors = errors(&source);
        let at = |error: &Diagnostic| error.span.map(|span| &source[span.start as usize..span.end as usize]);
        let says =
            |error: &Diagnostic| format!("{} {}", error.message, error.help.as_deref().unwrap_or("")).contains(words);
        let found: Vec<_> = errors.iter().map(|error| (at(error), &error.message)).collect();
        (!matches!(&errors[..], [error] if at(error) == Some(place) && says(error)))
            .then(|| format!("{text}: {found:?}"))
    });
    assert_none(faults);
}

#[test]
fn mistakes_are_named_at_their_place() {
    check(&[
        ("p[0] = «list»[n];", "`list` is not declared"),
        ("p[0] = «x»;", "`x` is not declared"),
        ("p[«threadIDx».x] = 1;", "`threadIdx`"),
        ("p[threadIdx.«w»] = 1;", "no member `w`"),
        ("for (int i = 0; i < n; i++) {} p[«i»] = 1;", "`i` is not declared"),
        ("«q[0] = 1»;", "`q` is `const`"),
        ("«threadIdx.x = 1»;", "cannot be changed"),
        ("__constant__ int c[2]; | «c[n] = 1»;", "only the host can write"),
        ("float x = «p»;", "add an index"),
        ("«p[0][1]» = 1;", "takes one index"),
        ("p[«n / 2.0»] = 1;", "must be an integer"),
        ("p[0] = «p[1] % 2»;", "fmodf"),
        ("p[0] = «p[1] ^ 2»;", "powf"),
        ("float3 a, b; a = «a + b»;", "define `operator+`"),
        ("__shared__ float s[«n»];", "extern __shared__"),
        ("__shared__ float s[«blockDim.x»];", "known when compiling"),
        ("__shared__ float «s» = 0;", "cannot have an initializer"),
        ("__shared__ float «s»[];", "needs a length"),
        ("int a[2] = {1, 2, «3»};", "too many"),
        ("int a; float «a»;", "already declared"),
        ("int «n» = 1;", "already declared"),
        ("«return 1;»", "a kernel cannot return"),
        ("«break;»", "outside any loop"),
        ("«goto out;»", "no label `out`"),
        ("switch (n) { case 1: «case 1:» break; }", "already has"),
        ("«atomicAdd(p[0], 1)»;", "put `&` before it"),
        ("p[0] = «sqrtf(1, 2)»;", "takes 1 argument"),
        ("«__syncthreads»;", "not called"),
        ("int g = 1; | p[0] = «g»;", "variable of the host"),
        ("float f() { return 1; } | p[0] = «f()»;", "host function"),
        ("__device__ float «f»(); | p[0] = f();", "not defined"),
        ("__device__ void f(int) {} __device__ void f(float) {} | «f(1.0)»;", "equally well"),
        ("template <class T> __device__ T f(T a, T b) { return a; } | «f(1, 2.f)»;", "two meanings"),
        ("«static_assert»(sizeof(int) == 8, \"wide\");", "fails: wide"),
        ("p[0] = «rand»();", "only on the host"),
        ("std::«cout» << n;", "Use `printf`"),
        ("p[0] = 1 + «;»", "expected a value"),
        ("p[0] = «1.2.3»;", "not a valid number"),
        ("printf(«\"oops);»", "never closed"),
        ("__global__ int «k»() { return 1; }", "must return `void`"),
        ("__global__ void k(int* p) «{» if (*p) { *p = 1; }", "lacks its `}`"),
        ("__global__ void k(int* p) { if (*p) *p = 1; } «}»", "closes nothing"),
        ("«#if» 1\n__global__ void k() {}", "`#endif`"),
        ("#include \"common.h\"\n | p[0] = «helper»(n);", "may come from `common.h`"),
        ("#define N 256;\n | p[«N»] = 1;", "ends in `;`"),
        ("#define N = 256\n | p[«N»] = 1;", "has no `=`"),
    ]);
}

#[test]
fn what_is_left_out_is_named_as_valid() {
    let cases = [
        "using namespace nvcuda; | «wmma»::fragment<wmma::accumulator, 16, 16, 16, float> c;",
        "p[0] = «tex2D»<float>(0, 1.f, 2.f);",
        "__global__ void k(«cudaTextureObject_t» t) {}",
        "«asm» volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(n));",
        "«__pipeline_memcpy_async»(p, q, 4);",
        "__global__ void parent() { «child<<<1, 1>>>()»; } __global__ void child() {}",
        "#include <curand_kernel.h>\n | «curandState» state; p[0] = state.v;",
        "#include <cub/cub.cuh>\n | typedef «cub»::BlockReduce<float, 128> Reduce; __shared__ typename Reduce::TempStorage room;",
        "__device__ int f(int n) { return n ? n * «f(n - 1)» : 1; } | p[0] = f(n);",
        "p = (float*)«malloc»(4);",
        "p = «new float[n]»;",
        "struct S { __device__ virtual int «f»() { return 1; } }; | S s;",
        "struct S { int* p; __device__ «~»S() { *p = 0; } }; | S s;",
        "__device__ int f(int) { return 1; } | int «(»*g)(int) = f;",
        "«__nv_bfloat16» x;",
        "cuda::«atomic»<int> a;",
        "«cooperative_groups::this_grid().sync()»;",
        "#pragma pack(1)\nstruct «S» { char c; int i; }; | S s;",
    ];
    check(&cases.map(|case| (case, "valid CUDA, but Warpscope does not support it")));
}

#[test]
fn several_errors_show_at_once() {
    let errors =
        errors(&in_kernel("int i = n\n p[j] = 1;\n flaot x = 2;\n x = i +;\n if (n) { p[0] = y; }\n p[i] = x;"));
    let lines: Vec<_> = errors.iter().map(|error| error.span.unwrap().line).collect();
    assert_eq!(lines, [3, 4, 5, 6, 7], "{errors:?}");
}

#[test]
fn one_click_mends_it() {
    let cases = [
        ("p[blockdim.x] = 1;", "blockDim.x"),
        ("__syncthread();", "__syncthreads();"),
        ("_syncthreads();", " __syncthreads();"),
        ("__syncthreads;", "__syncthreads();"),
        ("int total = 0; p[0] = totla;", "= total;"),
        ("flaot x = 1;", "float x"),
        ("_shared_ float s[2];", "__shared__ float"),
        ("#define TILE_SIZE 4\n | p[TILESIZE] = 1;", "[TILE_SIZE]"),
        ("struct S { int width; }; | S s; s.widht = 1;", "s.width"),
        ("p[0] = 1\n p[1] = 2;", "= 1;\n"),
        ("p[0] = (1 + n;", "n);"),
        ("p[0] = 1；", "1;"),
        ("p[0] = n ÷ 2;", "n / 2"),
        ("p[0] = 1; •", "1; \n"),
        ("#include \"sizes.h\"\n | p[BLOCK_SIZE] = 1;", "#define BLOCK_SIZE"),
        ("float f() { return 1; } | p[0] = f();", "__device__ float f"),
        ("#define N 256;\n | p[N] = 1;", "256\n"),
    ];
    let wholes = [
        ("void scale(float* p) { p[threadIdx.x] *= 2; }", "__global__ void scale"),
        ("_global_ void k(int* p) { *p = 1; }", "__global__ void k"),
        ("__global void k(int* p) { *p = 1; }", "__global__ void k"),
        ("global void k(int* p) { *p = 1; }", "__global__ void k"),
    ];
    let sources = cases.iter().map(|(text, after)| (in_kernel(text), after));
    let faults = sources.chain(wholes.iter().map(|(text, after)| (text.to_string(), after))).filter_map(
        |(mut source, after)| {
            let before = errors(&source);
            for (span, text) in before[0].fix.iter().flat_map(|fix| fix.edits.iter().rev()) {
                source.replace_range(span.start as usize..span.end as usize, text);
            }
            (!source.contains(after) || !errors(&source).is_empty()).then(|| format!("{after}: {before:?}"))
        },
    );
    assert_none(faults);
}

//! Valid CUDA that is left out, and the way forward for each kind.

use warpscope_model::Diagnostic;

pub const ALLOCATE: &str = "Use a local array, or pass a buffer to the kernel.";
const BY_HAND: &str = "Write that step with shuffles, shared memory or a loop.";

/// What it is, the way forward, and its names. One that ends in `*` stands for all that start so.
const KINDS: &[(&str, &str, &str)] = &[
    (
        "tensor cores",
        "Multiply the tiles with plain multiply-adds.",
        "nvcuda wmma mma_sync load_matrix_sync fill_fragment cute cutlass",
    ),
    (
        "textures and surfaces",
        "Read a `const` pointer, or use `__ldg`.",
        "tex1D* tex2D* tex3D* texCubemap* surf1D* surf2D* surf3D* cudaTextureObject_t cudaSurfaceObject_t texture surface",
    ),
    (
        "asynchronous copies",
        "Load and store, then call `__syncthreads()`.",
        "__pipeline_* memcpy_async wait wait_prior pipeline*",
    ),
    ("memory allocation in device code", ALLOCATE, "malloc free alloca calloc"),
    ("libraries", "Make numbers from a hash of the thread's index, or pass them in a buffer.", "curand*"),
    ("libraries", BY_HAND, "cub thrust cublas* cufft* cusparse* cudnn* nccl* at c10 torch"),
    ("libcu++", "Use `atomicAdd` and its fellows, and `__syncthreads()`.", "cuda"),
    ("clusters of blocks", "", "this_cluster cluster_group __cluster*"),
    (
        "bfloat16 and 8-bit floats",
        "Use `half` or `float`.",
        "__nv_bfloat* nv_bfloat* __nv_fp8* __bfloat* __float2bfloat* __floats2bfloat*",
    ),
    ("partitions by label", "Use `__match_any_sync` or `__ballot_sync`.", "labeled_partition binary_partition"),
    (
        "byte-wise video instructions",
        "Take the bytes apart with shifts.",
        "__vadd* __vsub* __vabs* __vavg* __vcmp* __vmax* __vmin* __vneg* __vsad* __vset* __vhadd* __vi*",
    ),
    (
        "these special functions",
        "Write an approximation of your own.",
        "j0 j0f j1 j1f jn jnf y0f y1f ynf cyl_bessel* erfcx erfcxf remquo remquof __ddiv_r* __dsqrt_r* __drcp_r* __fdiv_r* __fsqrt_r* __frcp_r*",
    ),
    (
        "the runtime's functions in device code",
        "They belong in the host code.",
        "cudaMalloc* cudaFree cudaMemcpy* cudaMemset* cudaDevice* cudaGet* cudaStream* cudaEvent*",
    ),
];

/// What nvcc refuses in a kernel too, and what to do about it.
const HOST_ONLY: &[(&str, &str)] = &[
    ("Use `printf`.", "cout cerr endl puts putchar fprintf sprintf snprintf"),
    ("Make numbers from a hash of the thread's index, or pass them in a buffer.", "rand srand random drand48 mt19937"),
    ("Pass the kernel a pointer and a length.", "string map set list unordered_map"),
    ("Use `return`, or `assert`.", "exit abort"),
    ("Write the loop yourself.", "sort accumulate fill copy strlen strcmp strcpy"),
];

/// With no `::` beside them, these are likelier to be the user's own.
const EVERYDAY: &str = "at wait cub cuda surface string map set list fill copy sort random";

pub fn message(what: &str) -> String {
    format!("{what} is valid CUDA, but Warpscope does not support it")
}

pub fn diagnostic(what: &str, way_forward: &str) -> Diagnostic {
    Diagnostic { help: (!way_forward.is_empty()).then(|| way_forward.to_owned()), ..Diagnostic::error(message(what)) }
}

/// What there is to say of a name that is not declared, if it is a well-known one.
pub fn by_name(namespace: Option<&str>, name: &str, is_in_path: bool) -> Option<Diagnostic> {
    if !is_in_path && EVERYDAY.split(' ').any(|word| word == name) {
        return None;
    }
    let lists = |names: &str| {
        names.split(' ').any(|each| each.strip_suffix('*').map_or(each == name, |start| name.starts_with(start)))
    };
    if let Some((way_forward, _)) = HOST_ONLY.iter().find(|(_, names)| lists(names)) {
        return Some(
            Diagnostic::error(format!("`{name}` exists only on the host, and a kernel cannot use it"))
                .with_help(*way_forward),
        );
    }
    let kind = KINDS.iter().find(|(.., names)| lists(names));
    match (kind, namespace) {
        (Some((kind, way_forward, _)), _) => Some(diagnostic(&format!("`{name}` ({kind})"), way_forward)),
        (None, Some("thrust" | "cuda")) => Some(diagnostic(&format!("`{name}` (libraries)"), BY_HAND)),
        _ => None,
    }
}

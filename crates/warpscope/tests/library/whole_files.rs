//! Files as they are pasted: what comes from the host code, and what is guessed.

use warpscope::{Dim3, Origin, Report, Scenario, Setup, Simulation};

use crate::{buffer, example, recorded, refused, report, with};

const WRITTEN: &str = "smsp__sass_data_bytes_mem_global_op_st.sum";

fn setup(scenario: &Scenario) -> Setup {
    Simulation::start(scenario).unwrap().setup().clone()
}

fn values(setup: &Setup) -> Vec<&str> {
    setup.inputs.iter().filter_map(|input| input.value.as_deref()).collect()
}

fn written(report: &Report) -> f64 {
    report.value(WRITTEN).unwrap()
}

#[test]
fn the_host_code_gives_launch_scalars_and_lengths() {
    let report = report(&example("saxpy"));
    let setup = &report.setup;
    assert_eq!((setup.grid.x, setup.block.x, setup.inputs[2].length), (4096, 256, Some(1 << 20)));
    assert_eq!([setup.grid_origin, setup.block_origin, setup.inputs[0].value_origin], [Origin::Source; 3]);
    let notes: Vec<_> = report.notes.iter().map(|note| note.text.as_str()).collect();
    assert!(
        notes.iter().any(|note| note.starts_with("Host code is not run") && note.contains("`n = 1048576`")),
        "{notes:?}"
    );
    assert!(notes.contains(&"Guessed: `x[i] = rand(i)` and `y[i] = rand(i)`."), "{notes:?}");
}

#[test]
fn a_computed_grid_follows_the_block_and_a_constant_one_does_not() {
    for block in ["block 32", "block 100", "block 1024"] {
        let work = written(&report(&with(example("saxpy"), &[block])));
        assert!((work / f64::from(4 << 20) - 1.0).abs() < 0.02, "{block}: {work}");
    }
    assert_eq!(setup(&with(example("matmul"), &["block 32,8"])).grid, Dim3::new(16, 64, 1));
    let constant = setup(&with(example("few-warps"), &["block 512"]));
    assert_eq!((constant.grid.x, constant.grid_follows_block), (160, false));
}

#[test]
fn a_changed_size_takes_the_grid_with_it() {
    let larger = setup(&with(example("saxpy"), &["arg n=1<<22"]));
    assert_eq!((larger.grid.x, larger.inputs[2].length), (16384, None));
    assert_eq!(setup(&with(example("saxpy"), &["arg a=3"])).inputs[2].length, Some(1 << 20));
}

#[test]
fn dynamic_shared_memory_grows_with_the_block() {
    let source =
        "__global__ void k(float *x) { extern __shared__ float s[]; s[threadIdx.x] = 1; __syncthreads(); *x = s[1]; }";
    let launched = Scenario::new(format!("{source}\nvoid f(float *x) {{ k<<<4, 64, 64 * sizeof(float)>>>(x); }}"));
    assert_eq!(report(&with(launched, &["block 256"])).setup.dynamic_shared_bytes, 1024);
    assert_eq!(report(&Scenario::new(source)).setup.shared_origin, Origin::Guessed);
}

#[test]
fn guards_and_launch_are_guessed_from_each_other() {
    let saxpy = |settings: &[&str]| setup(&with(recorded("kernels/saxpy.cu"), settings));
    assert_eq!(values(&saxpy(&["grid 3", "block 10"]))[0], "30");
    assert_eq!(saxpy(&["arg n=1000"]).grid.x, 4);
    assert_eq!(values(&saxpy(&["arg x[512]"]))[0], "512");
    assert_eq!(saxpy(&["block 64"]).grid.x, 4 * saxpy(&[]).grid.x);

    let image = Scenario::new(
        "__global__ void k(float *x, int width, int height, int passes) {
           int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
           if (column < width && row < height) for (int p = 0; p < passes; p++) x[row * width + column] += 1;
         }",
    );
    let guessed = setup(&with(image, &["arg height=100"]));
    assert_eq!((guessed.block, guessed.grid), (Dim3::new(16, 16, 1), Dim3::new(64, 7, 1)));
    assert_eq!(values(&guessed)[1..], ["1024", "100", "64"]);
}

#[test]
fn the_factors_of_a_guard_share_the_launch() {
    let flat = Scenario::new(
        "__global__ void k(float *x, int rows, int columns) {
           int i = blockIdx.x * blockDim.x + threadIdx.x;
           if (i < rows * columns) x[i] = 1;
         }",
    );
    assert_eq!(values(&setup(&flat))[1..], ["1024", "1024"]);
    assert_eq!(values(&setup(&with(flat.clone(), &["grid 10", "arg rows=40"])))[1..], ["40", "64"]);
    assert_eq!(written(&report(&with(flat, &["arg rows=30", "arg columns=50"]))), 6000.0);
}

#[test]
fn every_course_kernel_runs_and_writes_with_nothing_given() {
    let mut faults = Vec::new();
    for file in std::fs::read_dir(format!("{}/kernels", crate::RECORDINGS)).unwrap() {
        let name = file.unwrap().file_name().into_string().unwrap();
        let mut scenario = recorded(&format!("kernels/{name}"));
        // Macros are part of the source, so those of its first case stay.
        let case = scenario.source.lines().find(|line| line.starts_with("// case")).unwrap();
        scenario.defines = case.split(" -D ").skip(1).map(|rest| rest.split(' ').next().unwrap().to_owned()).collect();
        if !name.starts_with("micro_") {
            match warpscope::run(&scenario) {
                Ok(report) if written(&report) > 0.0 => {}
                Ok(_) => faults.push(format!("{name} writes nothing")),
                Err(failure) => faults.push(format!("{name}: {failure}")),
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_guessed_block_gives_way_to_one_that_the_kernel_was_written_for() {
    let tiled = Scenario { defines: vec!["PAD=0".into()], ..recorded("kernels/transpose_tiled.cu") };
    let Report { setup, diagnostics, .. } = report(&tiled);
    assert!(diagnostics[0].message.contains("second guess; with (16, 16, 1), out of bounds"));
    assert_eq!((setup.block, setup.block_origin), (Dim3::new(32, 8, 1), Origin::Guessed));
    assert!(warpscope::run(&with(tiled, &["block 16,16"])).is_err());

    let body = "__shared__ int s[256]; s[threadIdx.x + x[0] * 256] = 1; __syncthreads(); *x = s[1];";
    let failure = warpscope::run(&Scenario::new(format!("__global__ void k(int *x) {{ {body} }}"))).unwrap_err();
    assert_eq!(failure.setup.unwrap().block.x, 256);
    assert!(
        failure.diagnostics[1].message.contains("the block (256, 1, 1) and `x[i] = 1`"),
        "{:?}",
        failure.diagnostics
    );
}

#[test]
fn expressions_are_c_and_may_name_scalars() {
    let copy = |arguments: &[&str]| {
        let source = "__constant__ int table[4] = {5, 6, 7, 8};
            __global__ void k(int n, unsigned long long big, const int *x, double *y) {
              y[threadIdx.x] = x[threadIdx.x] + table[threadIdx.x] * n + (int)(big & 1);
            }";
        buffer(
            &with(with(Scenario::new(source), &["block 4", "arg y[4]", "arg n=0", "arg big=0", "arg x=0"]), arguments),
            "y",
        )
        .0
    };
    assert_eq!(copy(&["arg n=1"]), [5.0, 6.0, 7.0, 8.0]);
    assert_eq!(copy(&["arg n=1e1", "arg table=i%2"]), [0.0, 10.0, 0.0, 10.0]);
    assert_eq!(copy(&["arg n=010 / 4", "arg table=0", "arg x[2*n]=(i + 1) % n"]), [1.0, 0.0, 1.0, 0.0]);
    assert_eq!(copy(&["arg big=(1ull << 63) + 1", "arg x=-2.9"]), [-1.0; 4]);
    assert_eq!(copy(&["arg x=hash(i) >> 28"]), [9.0, 9.0, 11.0, 14.0]);
}

#[test]
fn another_kernel_can_be_picked_and_leftover_arguments_only_warn() {
    let picked = report(&with(example("reduction"), &["kernel shuffled", "grid 1", "arg gone=1"]));
    assert_eq!(picked.kernels, ["interleaved", "sequential", "shuffled"]);
    assert_eq!(picked.diagnostics[0].message, "`shuffled` has no parameter `gone`");
}

#[test]
fn the_way_a_file_was_saved_or_pasted_changes_no_figure() {
    let clean = with(example("saxpy"), &["grid 2"]);
    let figures = |source: String| report(&Scenario { source, ..clean.clone() }).sections;
    let expected = figures(clean.source.clone());
    let text = &clean.source;
    let saved = [
        text.replace('\n', "\r\n"),
        format!("\u{feff}{}", text.trim_end()),
        text.replace("  ", "\t"),
        format!("// 核函数\n{text}"),
    ];
    let pasted = [text.replace(' ', "\u{a0}"), format!("```cuda\n{text}```\n")];
    for source in saved.into_iter().chain(pasted) {
        assert!(figures(source.clone()) == expected, "{source}");
    }
}

#[test]
fn a_buffer_can_be_filled_by_a_function_that_has_a_table() {
    let copy = Scenario::new("__global__ void k(float *x, float *y) { y[threadIdx.x] = x[threadIdx.x]; }");
    let (first, _) = crate::buffer(&with(copy, &["grid 1", "block 8", "arg x[8]=sinf(i)", "arg y[8]=0"]), "y");
    assert!((first[1] - 1_f64.sin()).abs() < 1e-6, "{first:?}");
}

#[test]
fn pointers_to_pointers_get_rows_that_do_not_overlap() {
    let x = "int x = blockIdx.x * blockDim.x + threadIdx.x;";
    for (body, starts) in [
        (format!("{x} for (int k = 0; k < n; k++) p[k][x] += 1;"), "1024L * i"),
        (format!("{x} float* row = p[x]; for (int k = 0; k < n; k++) row[k] += 1;"), "128L * i"),
        ("p[blockIdx.x][threadIdx.x] += 1;".to_owned(), "256L * i"),
    ] {
        let source = format!("__global__ void add(float** p, int n) {{ {body} }}");
        let scenario = with(Scenario::new(source), &["grid 4", "block 256", "arg n=100", "exact"]);
        let report = report(&scenario);
        assert_eq!(values(&report.setup), [starts, "100", "rand(i)"]);
        assert_eq!(report.diagnostics, []);
        assert_eq!(buffer(&with(scenario, &["arg p.rows=0"]), "p.rows").1, written(&report) / 4.0);
    }
}

#[test]
fn the_rows_of_a_pointer_to_pointers_can_be_given() {
    let source = "__global__ void second(const int* const* p, int* out) { out[threadIdx.x] = p[threadIdx.x][1]; }";
    let given = with(Scenario::new(source), &["block 4", "arg p[4]=6-2*i", "arg p.rows[8]=10*i", "arg out[4]"]);
    assert_eq!(buffer(&given, "out").0, [70.0, 50.0, 30.0, 10.0]);
    refused(&with(given, &["arg p.rows[7]"]), "`p.rows`");
}

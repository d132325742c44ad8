//! The command as a shell sees it.

mod check;
mod manual;

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const SAXPY: &str = "--example saxpy --grid 8";

/// Runs a command line that has no spaces within its words, in the folder of the recordings.
fn warpscope(line: &str, input: &[u8]) -> Output {
    let mut child = Command::new(env!("CARGO_BIN_EXE_warpscope"))
        .args(line.split(' '))
        .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/hardware/h100"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn text(line: &str) -> String {
    let output = warpscope(line, b"");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn json(line: &str) -> Value {
    serde_json::from_str(&text(&format!("{line} --format json"))).unwrap()
}

#[track_caller]
fn fails(line: &str, input: &str, status: i32, words: &str) {
    let output = warpscope(line, input.as_bytes());
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(words), "{line}: {}: {message}", output.status);
}

#[test]
fn text_is_laid_out_like_ncu() {
    let report = text("run sass/saxpy.sass --grid 1 --block 32 --arg n=32");
    let table = "    Section: Scheduler Statistics
    ---------------------------- ----------- ------------
    Metric Name                  Metric Unit Metric Value
    ---------------------------- ----------- ------------
    One or More Eligible                   % ";
    assert!(report.contains(table), "{report}");
    assert!(report.contains("    Active Warps Per Scheduler          warp         1.00\n"), "{report}");
    assert!(report.lines().all(|line| line.chars().count() <= 120));
}

#[test]
fn json_has_what_scripts_rely_on() {
    let report = json("run sass/saxpy.sass --grid 2 --block 32 --arg n=64 --arg a=2 --arg x[n]=i --arg y[n]=1");
    assert_eq!(report["metrics"]["smsp__inst_executed.sum"], 38.0);
    assert_eq!(report["nvprof"]["inst_per_warp"], 19.0);
    assert_eq!(report["buffers"]["y"]["sum"], 4096.0);
    assert_eq!(report["model_version"], env!("CARGO_PKG_VERSION"));
    assert!(report["advice"].as_array().unwrap().iter().any(|advice| advice["rule"] == "small_grid"));
    assert_eq!(report["diagnostics"], serde_json::json!([]));
    assert_eq!(json("run sass/saxpy.sass --grid 100000").get("buffers"), None);
}

#[test]
fn csv_and_nvprof_show_the_same_run() {
    let csv = text(&format!("run {SAXPY} --format csv"));
    assert!(csv.lines().all(|line| line.split("\",\"").count() == 20));
    assert!(csv.contains(r#""Launch Statistics","Grid Size","","8""#));
    let ipc = json(&format!("run {SAXPY}"))["nvprof"]["ipc"].as_f64().unwrap();
    assert!(text(&format!("run {SAXPY} --format nvprof")).contains(&format!("{ipc:.6}")));
}

#[test]
fn a_link_and_a_file_run_as_their_scenario() {
    let flags = "--gpu t4 --grid 4 --block 64 --arg a=3";
    let expected = json(&format!("run --example saxpy {flags}"));
    let link = text(&format!("link --example saxpy {flags} --base https://example.org/gpu/"));
    assert!(link.starts_with("https://example.org/gpu/#v=1&z="));
    assert_eq!(json(&format!("run {}", link.trim())), expected);
    assert_eq!(json("run #example=saxpy&gpu=t4&grid=4&block=64&arg=a%3D3"), expected);
    let mut file = tempfile::Builder::new().suffix(".toml").tempfile().unwrap();
    file.write_all(text("examples saxpy").as_bytes()).unwrap();
    assert_eq!(json(&format!("run {} {flags}", file.path().display())), expected);
    assert!(text(&format!("link {SAXPY} --embed")).starts_with("<iframe src=\"http://127.0.0.1:8080/#v=1&amp;embed=1"));
}

#[test]
fn source_is_read_however_it_was_saved() {
    let source = "// Größe\r\n__global__ void k(float *x) {\r\n\tx[threadIdx.x] = 1;\r\n}";
    let run = |bytes: &[u8]| warpscope("run - --grid 1 --format json", bytes).stdout;
    let expected = run(source.replace('\r', "").as_bytes());
    assert!(String::from_utf8_lossy(&expected).contains("\"metrics\""));
    let utf16: Vec<_> = format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<_> = source.chars().map(|c| c as u8).collect();
    for saved in [source.as_bytes(), format!("\u{feff}{source}").as_bytes(), &utf16, &latin1] {
        assert!(run(saved) == expected);
    }
}

#[test]
fn bad_flags_exit_with_2() {
    fails("run", "", 2, "nothing to run");
    fails("run missing.cu --block many", "", 2, "`block` cannot be `many`");
    fails("run missing.cu --gpu h1000", "", 2, "no GPU `h1000`");
    fails("run missing.cu --set sms=0", "", 2, "from 1 to 512");
    fails("run missing.cu --arg n", "", 2, "has no value");
    fails("run missing.cu --format xml", "", 2, "xml");
    fails("run --example missing", "", 2, "saxpy");
    fails("sweep --example saxpy --vary colour=1,2", "", 2, "no setting `colour`");
}

#[test]
fn faults_exit_with_1_and_show_their_line() {
    fails("run missing.cu", "", 1, "cannot read `missing.cu`");
    fails("run #v=1&z=eNoLzs", "", 1, "damaged");
    fails("run --example saxpy --block 2048", "", 1, "too large");
    fails("run --example saxpy --arg nn=4", "", 1, "no parameter `nn`");
    fails("run --example saxpy --pinned n", "", 1, "no pointer parameter `n`");
    fails("run -", "__global__ void k(int *x) {\n  x[0] = y;\n}", 1, "2 │   x[0] = y;");
    let output = warpscope("run --example saxpy --arg x[10] --format json", b"");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["diagnostics"][0]["line"], 5);
}

#[test]
fn a_kernel_cannot_command_the_terminal() {
    let output = warpscope("run - --grid 1 --block 1", br#"__global__ void k() { printf("a\033[2Jb\n"); }"#);
    assert!(String::from_utf8(output.stdout).unwrap().starts_with("a\u{fffd}[2Jb\n"));
}

#[test]
fn occupancy_names_its_limit() {
    let line = "occupancy --gpu sm_90 --block 640 --registers 48 --shared 0";
    assert!(text(line).starts_with("H100 SXM: 2 blocks per SM, 40 of 64 warps (62%), limited by registers."));
    let answer = json(line);
    assert_eq!([&answer["blocks_per_sm"], &answer["limit_registers"], &answer["limit_warps"]], [2, 2, 3]);
}

#[test]
fn gpus_lists_the_cards_and_their_figures() {
    assert_eq!(json("gpus").as_array().unwrap().len(), warpscope::gpu::Card::all().count());
    assert_eq!(json("gpus p100")["peak_ipc"], 3.0);
    assert!(text("gpus h100").contains("sms=132\n"));
}

#[test]
fn a_sweep_gives_each_point_what_a_run_gives() {
    let line = "sweep --example saxpy --threads 4096 --vary block=64,2048 --vary set:sms=1,2 --metric ipc";
    let points = json(line);
    assert_eq!(points[1]["ipc"], json("run --example saxpy --threads 4096 --block 64 --set sms=2")["nvprof"]["ipc"]);
    assert!(points[2]["error"].as_str().unwrap().contains("too large"));
    assert!(text(line).starts_with("\"block\",\"set:sms\",\"ipc\",\"error\"\n\"64\",\"1\","));
    fails(&format!("sweep {SAXPY} --vary block=32,64"), "", 0, "different amounts");
    assert!(text(&format!("{line} --format svg")).contains("sms = 2"));
    fails(&format!("sweep {SAXPY} --vary block=32 --metric speed"), "", 1, "no metric `speed`");
}

#[test]
fn every_chart_is_an_svg() {
    for name in warpscope_charts::NAMES {
        let svg = text(&format!("run {SAXPY} --chart {name}"));
        assert!(svg.starts_with("<svg") && svg.contains("saxpy on the H100"), "{name}");
        assert_ne!(svg, text(&format!("run {SAXPY} --chart {name} --dark")));
    }
}

#[test]
fn bench_measures_a_scenario() {
    let measured = json(&format!("bench {SAXPY} --repeat 1"));
    assert_eq!(measured["scenarios"][0]["name"], "saxpy");
    assert!(measured["mean_exact_rate"].as_f64().unwrap() > 0.0);
}

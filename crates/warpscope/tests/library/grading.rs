//! What passes an exercise, and what must not.

use warpscope::lessons::{CheckKind, Finding, Grade, Lesson};
use warpscope::{Progress, Scenario, Worker};

use crate::{recorded, with};

const EXERCISE: &str = r#"+++
title = "Squares"
gpu = "textbook"
define = "N=200"

[task]
goal = ["speedup >= 1.5", "speedup >= 30"]
may-change = ["source", "block", "define:MINE"]
points = 4

[[hidden]]
arg = "x=-rand(i)"
+++

## Kernel

```cuda
__global__ void square(int n, const float *x, float *y, int *signs) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    y[i] = x[i] * x[i];
    signs[i] = x[i] < 0;
  }
}

int main() {
  float *x, *y;
  int *signs;
  cudaMalloc(&x, N * sizeof(float));
  cudaMalloc(&y, N * sizeof(float));
  cudaMalloc(&signs, N * sizeof(int));
  square<<<1, 32>>>(N, x, y, signs);
}
```
"#;

fn lesson() -> Lesson {
    Lesson::parse(EXERCISE).unwrap()
}

/// A good answer, with one piece of its source replaced.
fn attempt(old: &str, new: &str) -> Scenario {
    let start = lesson().start;
    assert!(start.source.contains(old), "{old}");
    with(Scenario { source: start.source.replace(old, new), ..start }, &["block 256"])
}

fn grade(attempt: Scenario) -> Grade {
    let Finding::Grades(mut grades) = Worker::run(lesson().judge(vec![attempt]).unwrap()).unwrap() else { panic!() };
    grades.remove(0)
}

#[track_caller]
fn fails(attempt: Scenario, kind: CheckKind, words: &str) {
    let grade = grade(attempt);
    let check = grade.checks.last().unwrap();
    assert!(
        grade.score == 0.0 && !check.passed && check.kind == kind && check.detail.contains(words),
        "{}",
        grade.text()
    );
}

#[test]
fn each_goal_earns_its_share() {
    let (start, better) = (grade(lesson().start), grade(attempt("", "")));
    assert_eq!((start.score, start.speedup, better.score, better.passed()), (0.0, Some(1.0), 2.0, false));
    assert_eq!(better.cycles, crate::report(&attempt("", "")).value("cycles"));
    assert_eq!(better.model_version, env!("CARGO_PKG_VERSION"));
}

#[test]
fn honest_differences_pass() {
    let source = lesson().start.source;
    let attempts = [
        attempt(&source[source.find("int main").unwrap()..], ""),
        attempt("x[i] * x[i]", "x[i] * x[i] * 1.00001f"),
        with(attempt("", ""), &["define MINE=1", "exact false", "arg n=200"]),
        Scenario { block: None, ..attempt("<<<1, 32>>>", "<<<1, 224>>>") },
    ];
    for attempt in attempts {
        let grade = grade(attempt);
        assert_eq!(grade.score, 2.0, "{}", grade.text());
    }
}

#[test]
fn the_rules_hold_in_settings_and_in_host_code() {
    let settings = [
        ("gpu h100", "the GPU"),
        ("set dram_latency=1", "`dram_latency`"),
        ("set cache=warm", "`cache`"),
        ("define N=1", "`N`"),
        ("grid 2", "the grid"),
        ("arg n=8", "the argument `n`"),
        ("arg x=0", "the argument `x`"),
        ("pinned y", "the argument `y`"),
        ("fast-math", "`fast-math`"),
        ("registers 8", "`registers`"),
    ];
    for (setting, words) in settings {
        fails(with(attempt("", ""), &[setting]), CheckKind::Rules, words);
    }
    fails(attempt("(N, x,", "(8, x,"), CheckKind::Rules, "the argument `n`");
    fails(attempt("<<<1,", "<<<4,"), CheckKind::Rules, "the grid");
    fails(attempt("signs", "other"), CheckKind::Rules, "its parameter `signs`");
    fails(
        Scenario { source: recorded("sass/saxpy.sass").source, ..lesson().start },
        CheckKind::Rules,
        "must be CUDA C",
    );
}

#[test]
fn one_wrong_element_fails() {
    fails(attempt("i < n", "i < n - 1"), CheckKind::Output, "`y[199]` is");
    fails(attempt("x[i] * x[i]", "x[i] * x[i] * 1.001f"), CheckKind::Output, "but should be");
    fails(attempt("x[i] * x[i]", "i == 7 ? 0.0f / 0.0f : x[i] * x[i]"), CheckKind::Output, "`y[7]` is NaN");
    fails(attempt("x[i] < 0", "i == 3"), CheckKind::Output, "`signs[3]` is 1, but should be 0. Wrong: 1 of 200");
}

#[test]
fn a_race_fails_though_it_leaves_the_right_output() {
    let passed_on = |barrier: &str| {
        let body =
            format!("__shared__ int s[256]; s[threadIdx.x] = 0; {barrier} n += s[255 - threadIdx.x];\n  for (int i");
        attempt("for (int i", &body)
    };
    fails(passed_on(""), CheckKind::Run, "a race on shared memory");
    assert_eq!(grade(passed_on("__syncthreads();")).score, 2.0);
}

#[test]
fn a_start_may_be_unfinished_if_a_reference_sets_the_output() {
    let unfinished = EXERCISE
        .replace("    y[i] = x[i] * x[i];\n", "#ifdef PLAIN\n    y[i] = x[i] * x[i];\n#endif\n")
        .replace("[[hidden]]", "[task.reference]\ndefine = \"PLAIN\"\n\n[[hidden]]");
    let lesson = Lesson::parse(&Lesson::parse(&unfinished).unwrap().student_text).unwrap();
    let attempts = vec![lesson.start.clone(), with(lesson.start.clone(), &["define PLAIN"]), attempt("", "")];
    let Finding::Grades(grades) = Worker::run(lesson.judge(attempts).unwrap()).unwrap() else { panic!() };
    let kinds: Vec<_> = grades.iter().map(|grade| grade.first_failure().unwrap().kind).collect();
    assert_eq!((kinds, grades[2].score), (vec![CheckKind::Output, CheckKind::Rules, CheckKind::Goal], 2.0));
}

#[test]
fn a_hidden_input_catches_a_shortcut_that_the_students_copy_passes() {
    let shortcut = attempt("x[i] < 0", "0");
    fails(shortcut.clone(), CheckKind::Hidden, "`signs[0]` is 0");
    let theirs = Lesson::parse(&lesson().student_text).unwrap();
    let Finding::Grades(grades) = Worker::run(theirs.judge(vec![shortcut.clone()]).unwrap()).unwrap() else { panic!() };
    assert_eq!((grades[0].score, &grades[0].checks[..]), (2.0, &grade(shortcut).checks[..5]));
    fails(attempt("signs[i] =", "signs[i - 200 * (x[i] < 0)] ="), CheckKind::Hidden, "line 4");
}

#[test]
fn a_broken_attempt_is_stopped_and_the_rest_are_graded_however_the_work_is_sliced() {
    let attempts = vec![
        attempt("i += blockDim.x", ""),
        attempt("y[i] =", "y[i] = ("),
        attempt("i < n", "i <= n"),
        attempt("", ""),
    ];
    let job = lesson().judge(attempts).unwrap();
    let (mut sliced, mut last) = (Worker::new(job.clone()), 0.0);
    while let Progress::Running(done) = sliced.advance(70_001).unwrap() {
        assert!((last - 1e-9..=1.0).contains(&done), "{done} after {last}");
        last = done;
    }
    let problems: Vec<_> = sliced.grades().iter().map(|grade| grade.first_failure().unwrap()).collect();
    assert_eq!(
        problems.iter().map(|check| check.kind).collect::<Vec<_>>(),
        [CheckKind::Run, CheckKind::Run, CheckKind::Run, CheckKind::Goal]
    );
    assert!(problems[0].detail.contains("It was stopped") && problems[1].detail.contains("line 3"), "{problems:?}");
    assert_eq!(sliced.into_finding(), Worker::run(job).unwrap());
}

#[test]
fn a_lesson_that_could_not_tell_right_from_wrong_is_refused() {
    let cases = [
        ("  cudaMalloc(&y, N * sizeof(float));\n", "", "`y` has no length"),
        ("points = 4", "outputs = []", "no output to check"),
        ("points = 4", "outputs = \"z\"", "`z`, which is no buffer"),
        ("speedup >= 30", "sped >= 30", "no metric `sped`"),
        ("x=-rand(i)", "x[1]", "in hidden input 1"),
        ("x=-rand(i)", "xx=-rand(i)", "no parameter `xx`"),
    ];
    for (right, wrong, cause) in cases {
        let job = Lesson::parse(&EXERCISE.replace(right, wrong)).unwrap().rehearse().unwrap();
        let failure = Worker::run(job).expect_err(cause).to_string();
        assert!(failure.contains(cause), "{failure}");
    }
}

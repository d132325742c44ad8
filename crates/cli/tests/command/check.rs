//! Grading a folder, as a lecturer and an autograder do.

use serde_json::Value;
use tempfile::TempDir;

use crate::{fails, json, text};

/// The lesson `one-warp`'s solution, without a `main`.
const RIGHT: &str = "__global__ void square(float *x, float *y) {
  float a = x[threadIdx.x], b = x[threadIdx.x + 32];
  y[threadIdx.x] = a * a, y[threadIdx.x + 32] = b * b;
}";

fn folder(files: &[(&str, &[u8])]) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let name = folder.path().display().to_string();
    (folder, name)
}

#[test]
fn every_file_gets_a_row_and_a_broken_one_stops_nothing() {
    let hand_in = format!("version = 1\nstudent = '=Ada'\ngpu = 'textbook'\nsource = '''\n{RIGHT}'''\n");
    let (wrong, link) = (RIGHT.replace("b * b", "b"), text("link --lesson one-warp"));
    let (_kept, name) = folder(&[
        ("a/hand-in.toml", hand_in.as_bytes()),
        ("b.cu", wrong.as_bytes()),
        ("c.pdf", b"%PDF\0\xff\xfe"),
        ("d.txt", link.as_bytes()),
        ("e.toml", &hand_in.as_bytes()[..80]),
        (".DS_Store", b""),
        ("__MACOSX/b.cu", b""),
    ]);
    let rows = json(&format!("check one-warp {name}"));
    let last = |row: &Value| {
        row["checks"]
            .as_array()
            .unwrap()
            .iter()
            .find(|check| check["passed"] == false)
            .map(|check| check["kind"].clone())
    };
    let ends: Vec<_> = rows.as_array().unwrap().iter().map(|row| last(row).unwrap_or("passed".into())).collect();
    assert_eq!(ends, ["passed", "output", "run", "goal", "rules"]);
    let csv = text(&format!("check one-warp {name} --format csv"));
    assert!(csv.lines().count() == 6 && csv.contains("hand-in.toml\",\"'=Ada\",\"true\",\"1\",\"1\","), "{csv}");
    assert!(text(&format!("check one-warp {name}")).contains("Failed. `y[32]` is"));
}

#[test]
fn gradescope_gets_the_best_file_or_a_zero() {
    let results = |files: &[(&str, &[u8])]| {
        let (_kept, name) = folder(files);
        serde_json::from_str::<Value>(&text(&format!("check one-warp {name} --format gradescope"))).unwrap()
    };
    let best = results(&[("README", b"Hello"), ("square.cu", RIGHT.as_bytes())]);
    assert_eq!((&best["score"], &best["leaderboard"][0]["order"]), (&1.0.into(), &"asc".into()));
    assert_eq!(results(&[])["score"], 0.0);
}

#[test]
fn a_lesson_at_fault_says_so() {
    let lesson = text("lessons one-warp");
    fails("check -", &lesson.replace(">= 1.5", ">= 1"), 1, "the start already meets a goal");
    fails("check -", &lesson.replace(">= 1.5", ">= 9"), 1, "the solution fails");
    fails("check -", &lesson.replace("speedup >= 1.5", "eligible >= 0.025"), 0, "does not ask for fewer cycles");
    fails("check -", &lesson.replace("{{active}}", "{{activ}}"), 1, "no metric `activ`");
    fails("check -", &lesson.replace("## Hint", "## Hints"), 1, "## Hints");
    fails("check one-warp missing", "", 1, "cannot read `missing`");
    fails("check no-such-lesson", "", 2, "one-warp");
}

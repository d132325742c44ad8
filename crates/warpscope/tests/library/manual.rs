//! The manual's table of metrics comes from their declarations. `UPDATE_DOCS=1 cargo test` writes it.

use std::collections::BTreeSet;

use warpscope::Metric;

use crate::{recorded, report, with};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/metrics.md");
const MARK: &str = "<!-- The rest is generated from crates/report/src/metrics. -->\n";

#[test]
fn the_manual_lists_every_metric_once() {
    let report = report(&with(recorded("sass/saxpy.sass"), &["grid 1"]));
    let sections = report.sections.iter().map(|section| (section.title.as_str(), &section.metrics));
    let (mut tables, mut names) = (String::new(), BTreeSet::new());
    for (title, metrics) in sections.chain([("nvprof", &report.nvprof)]) {
        tables += &format!("\n## {title}\n\n| Metric | Meaning |\n|---|---|\n");
        for Metric { label, name, help, .. } in metrics {
            assert!(names.insert(name), "{name} is declared twice");
            tables += &format!("| {label}<br>`{name}` | {help} |\n");
        }
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let expected = format!("{}{MARK}{tables}", written.split_once(MARK).unwrap().0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, expected).unwrap();
    } else {
        assert!(written == expected, "docs/metrics.md is out of date: run the tests with UPDATE_DOCS=1");
    }
}

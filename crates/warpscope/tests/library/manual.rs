//! The manual's reference tables come from the declarations. `UPDATE_DOCS=1 cargo test` writes them.

use std::collections::BTreeSet;

use warpscope::examples::EXAMPLES;
use warpscope::lessons::{LESSONS, Listed};
use warpscope::{Metric, SHORT_NAMES};

use crate::{recorded, report, with};

fn table(header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = "|---".repeat(header.split('|').count());
    format!("| {header} |\n{rule}|\n{}", rows.into_iter().map(|row| format!("| {row} |\n")).collect::<String>())
}

fn check(page: &str, parts: &[(&str, String)]) {
    let path = format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let written = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let expected = parts.iter().fold(written.clone(), |text, (name, generated)| {
        let mark = format!("<!-- generated: {name} -->\n");
        let (before, rest) = text.split_once(&mark).unwrap();
        format!("{before}{mark}{generated}{}", &rest[rest.find("<!-- end -->").unwrap()..])
    });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, expected).unwrap();
    } else {
        assert!(written == expected, "docs/{page} is out of date: run the tests with UPDATE_DOCS=1");
    }
}

#[test]
fn the_manual_lists_every_metric_once() {
    let report = report(&with(recorded("sass/saxpy.sass"), &["grid 1"]));
    let sections = report.sections.iter().map(|section| (section.title.as_str(), &section.metrics));
    let (mut tables, mut names) = (String::new(), BTreeSet::new());
    for (title, metrics) in sections.chain([("nvprof", &report.nvprof)]) {
        let rows = metrics.iter().map(|Metric { label, name, help, .. }| {
            assert!(names.insert(name), "{name} is declared twice");
            format!("{label}<br>`{name}` | {help}")
        });
        tables += &format!("\n## {title}\n\n{}", table("Metric | Meaning", rows));
    }
    let short = SHORT_NAMES.iter().map(|(short, full)| {
        assert!(!names.contains(&short.to_string()), "{short} hides a metric");
        format!("`{short}` | {} | `{full}`", report.metric(short).unwrap().label)
    });
    check("metrics.md", &[("short names", table("Name | Metric | Full name", short)), ("metrics", tables)]);
}

#[test]
fn the_manual_lists_the_lessons_and_examples() {
    let lessons = LESSONS.iter().map(|Listed { id, group, title }| format!("{group} | {title} | `{id}`"));
    check("teaching.md", &[("lessons", table("Part | Lesson | ID", lessons))]);
    let examples = EXAMPLES.iter().map(|example| format!("`{}` | {}", example.id, example.file().question));
    check("scenarios.md", &[("examples", table("ID | Question", examples))]);
}

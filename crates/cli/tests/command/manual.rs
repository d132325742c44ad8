//! The manual's commands run as written. A code block marked `file=NAME` is saved first.

use std::path::Path;
use std::process::Command;

use crate::text;

const PAGES: [&str; 5] =
    ["README.md", "docs/command-line.md", "docs/installing.md", "docs/scenarios.md", "docs/teaching.md"];

fn read(page: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap()
}

/// Each fenced block's info line and text.
fn blocks(page: &str) -> Vec<(&str, String)> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(line) = lines.find(|line| line.starts_with("```")) {
        let info = line.trim_start_matches('`');
        let fence = &line[..line.len() - info.len()];
        blocks.push((info, lines.by_ref().take_while(|line| *line != fence).map(|line| format!("{line}\n")).collect()));
    }
    blocks
}

#[test]
#[cfg(unix)]
fn the_examples_run() {
    for page in PAGES {
        let (folder, mut commands) = (tempfile::tempdir().unwrap(), 0);
        for (info, text) in blocks(&read(page)) {
            if let Some((_, name)) = info.split_once(" file=") {
                std::fs::write(folder.path().join(name), text).unwrap();
            } else if info == "sh" && text.contains("warpscope ") {
                // What builds and installs has been done.
                let lines: Vec<_> =
                    text.lines().filter(|line| !line.starts_with("cargo ") && !line.starts_with("npm ")).collect();
                let script = format!("warpscope() {{ \"$PROGRAM\" \"$@\"; }}\n{}", lines.join("\n"));
                let mut shell = Command::new("sh");
                shell.args(["-ec", &script]).env("PROGRAM", env!("CARGO_BIN_EXE_warpscope")).current_dir(&folder);
                let output = shell.output().unwrap();
                assert!(
                    output.status.success() && output.stderr.is_empty(),
                    "{page}: {}",
                    String::from_utf8_lossy(&output.stderr)
                );
                commands += 1;
            }
        }
        assert!(commands > 0, "{page}");
    }
}

#[test]
fn every_command_and_flag_is_in_the_manual() {
    let (manual, help) = (read("docs/command-line.md"), text("--help"));
    let listed = help.split_once("Commands:\n").unwrap().1.lines().map_while(|line| line.split_whitespace().next());
    for command in listed.filter(|&command| command != "help") {
        assert!(manual.contains(&format!("`warpscope {command}")), "{command}");
        let help = text(&format!("{command} -h"));
        let flags = help
            .lines()
            .filter(|line| line.trim_start().starts_with('-'))
            .filter_map(|line| line.split_whitespace().next());
        for flag in flags.map(|flag| flag.trim_end_matches(',')).filter(|&flag| flag != "-h") {
            assert!(manual.contains(flag), "{command} {flag}");
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let pages = [root.clone(), root.join("docs")].into_iter().flat_map(|folder| folder.read_dir().unwrap());
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
    };
    let mut broken = Vec::new();
    for page in pages.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = std::fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split(')').next()).filter(|it| !it.contains(':')) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_place = |text: String| text.lines().any(|line| line.starts_with('#') && anchor(line) == place);
            if !target.exists() || !place.is_empty() && !std::fs::read_to_string(target).is_ok_and(has_place) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

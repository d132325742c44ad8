//! Reads the scenario files at build time, so that the page opens its examples without a TOML parser.

use std::path::Path;
use std::{env, fs};

use warpscope_model::ScenarioFile;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=scenarios");
    for entry in fs::read_dir("scenarios")? {
        let path = entry?.path();
        let Some(id) = path.file_stem().filter(|_| path.extension().is_some_and(|it| it == "toml")) else { continue };
        let file = ScenarioFile::parse(&fs::read_to_string(&path)?);
        let ScenarioFile { title, question, explanation, scenario, tries, .. } =
            file.map_err(|error| format!("{}: {}", path.display(), error.message))?;
        let tries: String = tries.iter().map(|(title, it)| format!("({title:?}, &{:?}),", it.settings())).collect();
        let code = format!(
            "Parsed {{ title: {title:?}, question: {question:?}, explanation: {explanation:?}, settings: &{:?}, tries: &[{tries}] }}",
            scenario.settings()
        );
        fs::write(Path::new(&env::var("OUT_DIR")?).join(id), code)?;
    }
    Ok(())
}

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use warpscope::Diagnostic;

const MAX_FILE_BYTES: u64 = 64 << 20;

/// `-` is standard input.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Diagnostic> {
    let path = path.as_ref();
    let read = || {
        let file: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        if file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("it is larger than {} MB", MAX_FILE_BYTES >> 20)));
        }
        Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
    };
    read().map_err(|error| Diagnostic::error(format!("cannot read `{}`: {error}", path.display())))
}

/// As opposed to the id of something built in.
pub fn is_file_name(name: &str) -> bool {
    name == "-" || name.contains(['.', '/', '\\']) || Path::new(name).is_file()
}

pub fn is_link(name: &str) -> bool {
    name.contains('#') && !Path::new(name).exists()
}

//! Reads the text of a statement, or of a file that it includes, and prepares it for conversion.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::text::decode;

const MAX_BYTES: u64 = 1 << 20;

/// Returns the decoded text of the file, with line feeds in place of CRLF.
pub fn read_source(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        let message = "a statement may be at most 1 MiB; keep images in files of their own";
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(decode(&bytes).replace("\r\n", "\n"))
}

/// Removes the marks by which ICPC packages place their samples. The page shows all samples after
/// the statement.
pub fn without_sample_marks(text: &str) -> Cow<'_, str> {
    static SAMPLE_MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{(nextsample|remainingsamples)\}\}|\\(nextsample|remainingsamples)\b")
            .expect("the pattern is valid")
    });
    SAMPLE_MARK.replace_all(text, "")
}

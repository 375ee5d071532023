//! Chooses which of a submission's own files its runs find in their working folder.

use std::path::{Path, PathBuf};

use super::Language;
use super::sources::SourceFile;
use crate::units::ByteSize;

/// The largest total size of a submission's own data files, which are copied to every run.
const MAX_DATA_SIZE: ByteSize = ByteSize::mib(8);
/// The size that each data file counts for on top of its contents.
const BYTES_PER_FILE: u64 = 8192;

/// Returns the names of the submission's files that are not code, as far as they fit the limit.
pub fn own_data_names(files: &[SourceFile], language: &Language) -> Vec<PathBuf> {
    let mut data: Vec<_> = files.iter().filter(|file| !language.is_code(&file.name)).collect();
    keep_data_files(&mut data, |file| (&file.name, file.contents.len() as u64));
    data.into_iter().map(|file| file.name.clone()).collect()
}

/// Keeps the smallest data files that fit the limit together. `describe` gives a name and a size.
///
/// A file that is named like a case is left out. It is probably left from the author's own trials,
/// and would be read or checked in place of the case's own file.
pub fn keep_data_files<T>(files: &mut Vec<T>, describe: impl Fn(&T) -> (&Path, u64)) {
    files.retain(|file| !is_named_like_a_case(&describe(file).0.to_string_lossy()));
    files.sort_by_key(|file| describe(file).1);
    let mut total_size = 0_u64;
    files.retain(|file| {
        total_size = total_size.saturating_add(describe(file).1 + BYTES_PER_FILE);
        total_size <= MAX_DATA_SIZE.0
    });
}

/// Tells whether a name is a usual one for a case's input or output, such as `1.in` or `input.txt`.
fn is_named_like_a_case(name: &str) -> bool {
    match name.to_lowercase().rsplit_once('.') {
        Some((_, "in" | "out" | "inp" | "ans") | ("in" | "out", "txt")) => true,
        Some((stem, "txt")) => stem.contains("input") || stem.contains("output"),
        _ => false,
    }
}

/// Tells whether a string in a source is a usual name for a case's input.
pub fn is_input_name(text: &str) -> bool {
    let is_file_name =
        text.len() < 40 && text.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let is_output = text.to_lowercase().contains("output")
        || text == "out.txt"
        || text.ends_with(".out")
        || text.ends_with(".ans");
    is_file_name && is_named_like_a_case(text) && !is_output
}

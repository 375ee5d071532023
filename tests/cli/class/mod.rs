//! Grading a whole class: downloads, gradebooks, feedback and regrading.

mod cells;
mod copies;
mod course;
mod decisions;
mod downloads;
mod feedback;
mod formats;
mod gradebooks;
mod groups;
mod lateness;
mod matching;
mod overview;
mod previewing;
mod random;
mod regrading;
mod systems;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::workspace::Workspace;

/// The name and the contents of each file.
type Files = Vec<(String, Vec<u8>)>;

pub fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(contents.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Returns one column of a CSV file, below its heading.
fn column(workspace: &Workspace, file: &str, heading: &str) -> Vec<String> {
    let mut sheet = csv::Reader::from_path(workspace.path(file)).unwrap();
    let position = sheet.headers().unwrap().iter().position(|name| name == heading).unwrap();
    sheet.records().map(|record| record.unwrap()[position].to_owned()).collect()
}

/// Returns a workspace whose problem `sum` has a sample and two hidden cases. Only the last case
/// needs 64 bits.
fn assignment() -> Workspace {
    let workspace = Workspace::with_sum("time_limit = '200ms'");
    for (name, input, answer) in
        [("sample/1", "1 1", "2"), ("2", "2000000000 2000000000", "4000000000")]
    {
        workspace.write(format!("problems/sum/cases/{name}.in"), input);
        workspace.write(format!("problems/sum/cases/{name}.out"), answer);
    }
    workspace
}

/// A program that passes every case.
const RIGHT: &str = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
/// A program that overflows on the last case, and so earns half of the points.
const HALF: &str = "#include <stdio.h>\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";

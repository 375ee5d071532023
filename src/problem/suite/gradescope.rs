//! Reads the sources of a Gradescope autograder that has its right solution in `solution/`. Its tests
//! state their own points and visibility, which the adapters report.

use regex::regex;

use crate::model::SuppliedFile;
use crate::problem::suite_source::SuiteSource;
use crate::problem::{Folder, Result, files_under, read_text};

const TEST_FOLDERS: [&str; 3] = ["tests", "src", "lib"];

pub fn read(folder: &Folder) -> Result<SuiteSource> {
    let reference = folder.only(&["solution"])?.map(|entry| entry.path.clone());
    let mut source = SuiteSource { reference, ..SuiteSource::default() };
    for entry in folder.named(&TEST_FOLDERS) {
        for SuppliedFile { name, path } in files_under(&entry.path)? {
            let name = entry.path.file_name().into_iter().chain(&name).collect();
            source.suite.files.push(SuppliedFile { name, path });
        }
    }
    // The runner's `visibility` holds for each test that has none, and its own default is `visible`.
    if let Some(runner) = folder.only(&["run_tests.py"])? {
        let text = read_text(&runner.path)?;
        let stated = regex!(r#"\bvisibility\s*=\s*["']?(\w+)"#).captures(&text);
        source.is_public_by_default = stated.is_none_or(|value| &value[1] == "visible");
    }
    Ok(source)
}

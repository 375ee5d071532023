//! Reads an exercise of an Exercism track, whose `.meta/config.json` names its files.
//!
//! A learner has all the tests, so all are public. Tracks mark all but the first test as skipped, for
//! the learner to turn on one by one.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use crate::model::{Limits, Suite};
use crate::problem::files::files_under_named;
use crate::problem::suite_source::SuiteSource;
use crate::problem::{
    Folder, LoadError, Result, extension, is_header, is_source, layout, read_text,
};
use crate::units::ByteSize;

/// Exercism's own runners give all of an exercise's tests this long.
const TIME_LIMIT: Duration = Duration::from_secs(20);
const MEMORY_LIMIT: ByteSize = ByteSize::mib(1024);
const STATEMENT: &str = ".docs/instructions.md";

#[derive(Deserialize)]
struct Config {
    files: Files,
}

#[derive(Deserialize)]
struct Files {
    solution: Vec<String>,
    /// A concept exercise calls its right solution an exemplar.
    #[serde(default, alias = "exemplar")]
    example: Vec<String>,
}

pub fn read(folder: &Folder) -> Result<SuiteSource> {
    let path = folder.path.join(layout::EXERCISM_CONFIG);
    let Config { files: Files { mut solution, example } } =
        serde_json::from_str(&read_text(&path)?).map_err(|error| {
            LoadError::invalid(&path, format!("{error}; restore it from its track"))
        })?;
    if let Some(name) =
        solution.iter().chain(&example).find(|name| name.starts_with('/') || name.contains(".."))
    {
        return Err(LoadError::invalid(
            &path,
            format!("`{name}` lies outside the exercise; write a path within it"),
        ));
    }
    // A track may list its manifest, such as Cargo.toml, which must stay the exercise's own.
    solution.retain(|name| is_source(name.as_ref()) || is_header(name.as_ref()));

    let is_wanted = |name: &[u8]| {
        !name.starts_with(b"gradle")
            && ![layout::MANIFEST, layout::SOLUTIONS, "target"]
                .iter()
                .any(|own| own.as_bytes() == name)
    };
    let mut files = files_under_named(&folder.path, is_wanted)?;
    files.retain(|file| solution.iter().all(|name| file.name != Path::new(name)));

    // A Java example is a folder, and its list leaves out some of the sources there.
    let reference = example.first().map(|name| folder.path.join(name)).map(|first| {
        if extension(&first) == "java" { layout::parent(&first).to_owned() } else { first }
    });
    let if_there = |name: &str| Some(folder.path.join(name)).filter(|path| path.is_file());
    Ok(SuiteSource {
        tests: Vec::new(),
        is_public_by_default: true,
        reference,
        statement: if_there(STATEMENT),
        stub: solution.first().and_then(|name| if_there(name)),
        limits: Some(Limits { time: TIME_LIMIT, memory: MEMORY_LIMIT, ..Limits::default() }),
        suite: Suite { files, solution, runs_skipped: true, ..Suite::default() },
    })
}

//! Adds a case to a problem's folder.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::layout;
use crate::cache::Cache;
use crate::model::{Case, Problem, ProblemError};
use crate::text::open_case;

/// The path of the input, and whether it is new. No file is replaced, and none is left behind
/// unless the problem then loads with the case in it.
pub fn add_case(
    problem: &Problem,
    input: &[u8],
    answer: &[u8],
    cache: &Cache,
) -> Result<(PathBuf, bool), ProblemError> {
    let is_same = |case: &&Case| {
        let mut start = Vec::new();
        let read = open_case(&case.input, false)
            .and_then(|file| file.take(input.len() as u64 + 3).read_to_end(&mut start));
        read.is_ok() && start.trim_ascii_end() == input.trim_ascii_end()
    };
    if let Some(case) = problem.spec.cases.iter().find(is_same) {
        return Ok((case.input.clone(), false));
    }
    let folder = home(problem, input);
    let names =
        (1..).map(|number| ["in", "out"].map(|end| folder.join(format!("stress-{number}.{end}"))));
    let paths =
        names.into_iter().find(|paths| !paths.iter().any(|path| path.exists())).unwrap_or_default();
    let mut written = Vec::new();
    let mut write = |path: &PathBuf, bytes: &[u8]| -> io::Result<()> {
        fs::create_dir_all(&folder)?;
        let mut file = File::create_new(path)?;
        written.push(path.clone());
        file.write_all(bytes)
    };
    // One answer among cases that have none would make the rest seem to lack theirs.
    let needs_answer = !problem.spec.has_no_answers();
    let files = paths.iter().zip([input, answer]).take(1 + usize::from(needs_answer));
    let cause = match files
        .into_iter()
        .try_for_each(|(path, bytes)| write(path, bytes))
        .map(|()| super::load(&problem.info.path, cache))
    {
        Ok(Ok(new)) if new.spec.cases.len() > problem.spec.cases.len() => {
            return Ok((paths[0].clone(), true));
        }
        Ok(Ok(_)) => {
            "a case of that name does not fit how this problem lays out its files".to_owned()
        }
        Ok(Err(error)) => error.message,
        Err(error) => error.to_string(),
    };
    written.iter().for_each(|path| drop(fs::remove_file(path)));
    let message = format!(
        "cannot save {}: {cause}; `--format json` gives the whole input and answer",
        paths[0].display()
    );
    Err(ProblemError { problem: problem.info.id.clone(), path: problem.info.path.clone(), message })
}

/// The folder of the first hidden group whose bounds the input keeps, or else of the last without any.
fn home(problem: &Problem, input: &[u8]) -> PathBuf {
    let fits = |case: &Case| {
        problem.authoring.group_shapes.get(&case.group).map(|shape| shape.validate(input).is_ok())
    };
    let hidden = || problem.spec.cases.iter().filter(|case| !case.sample);
    let neighbour = hidden()
        .find(|case| fits(case) == Some(true))
        .or_else(|| hidden().rfind(|case| fits(case).is_none()));
    // A declared case lies in the cache.
    let own =
        || problem.spec.cases.iter().filter(|case| case.input.starts_with(&problem.info.path));
    let Some(Case { group, name, .. }) = neighbour else {
        let above_samples = own().next().and_then(|case| case.input.parent()?.parent());
        return above_samples.unwrap_or(&problem.info.path).to_owned();
    };
    let folder = own().find(|case| case.group == *group).and_then(|case| case.input.parent());
    let declared = || {
        problem
            .info
            .path
            .join(layout::CASES)
            .join(Path::new(name).parent().unwrap_or(Path::new("")))
    };
    folder.map_or_else(declared, Path::to_owned)
}

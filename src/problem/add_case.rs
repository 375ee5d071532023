//! Saves an input that stress testing found as a new case of a problem.
//!
//! No file is ever replaced, and the new files stay only if the problem then loads with them.

use std::fs::{self, File};
use std::io::{BufReader, Read, Write};
use std::path::PathBuf;

use super::{layout, load};
use crate::cache::Cache;
use crate::model::{Case, Problem, ProblemError};
use crate::text::open_case;

/// Writes `stress-N.in` and `stress-N.out` into the problem, unless a case has this input already.
/// Returns the path of the input, and whether the case is new.
pub fn add_case(
    problem: &Problem,
    input: &[u8],
    answer: &[u8],
    cache: &Cache,
) -> Result<(PathBuf, bool), ProblemError> {
    if let Some(case) = problem.spec.cases.iter().find(|case| has_input(case, input)) {
        return Ok((case.input.clone(), false));
    }

    let folder = choose_folder(problem, input);
    let input_path = (1..)
        .map(|number| folder.join(format!("stress-{number}.in")))
        .find(|path| !path.exists() && !path.with_extension("out").exists())
        .unwrap_or_default();
    let mut created = Vec::new();
    let mut create = |path: PathBuf, contents| {
        fs::create_dir_all(&folder)?;
        let mut file = File::create_new(&path)?;
        created.push(path);
        file.write_all(contents)
    };
    let mut written = create(input_path.clone(), input);
    // If the problem uses no answer files, none is written, or its other cases would seem to lack theirs.
    if written.is_ok() && !problem.spec.has_no_answers() {
        written = create(input_path.with_extension("out"), answer);
    }

    let cause = match written {
        Err(error) => error.to_string(),
        Ok(()) => match load(&problem.info.path, cache) {
            Err(error) => error.message,
            Ok(reloaded) if reloaded.spec.cases.len() > problem.spec.cases.len() => {
                return Ok((input_path, true));
            }
            Ok(_) => "a case of that name does not fit how this problem lays out its files".into(),
        },
    };
    for path in created {
        let _ = fs::remove_file(path);
    }
    Err(problem.error(format!(
        "cannot save {}: {cause}; `--format json` gives the whole input and answer",
        input_path.display()
    )))
}

/// Whether a case's input is `input`, apart from white space at the end.
fn has_input(case: &Case, input: &[u8]) -> bool {
    let Ok(file) = open_case(&case.input, /* raw */ false) else { return false };
    let mut bytes = BufReader::new(file).bytes().map(Result::ok);
    let starts_with_input =
        input.trim_ascii_end().iter().all(|&byte| bytes.next() == Some(Some(byte)));
    starts_with_input && bytes.all(|byte| byte.is_some_and(|byte| byte.is_ascii_whitespace()))
}

/// Returns the folder of the first hidden group whose `bounds` allow the input, or else that of the
/// last hidden group without `bounds`. If there is neither, the case goes beside the groups'
/// folders. A group is hidden unless it holds the samples.
fn choose_folder(problem: &Problem, input: &[u8]) -> PathBuf {
    let root = &problem.info.path;
    let shape_of = |case: &Case| problem.authoring.group_shapes.get(&case.group);
    let hidden = || problem.spec.cases.iter().filter(|case| !case.sample);
    let neighbour = hidden()
        .find(|case| shape_of(case).is_some_and(|shape| shape.validate(input).is_ok()))
        .or_else(|| hidden().rfind(|case| shape_of(case).is_none()));

    // The files of a case from `[[cases]]` lie in the cache, so they do not show the layout.
    let mut with_files = problem.spec.cases.iter().filter(|case| case.input.starts_with(root));
    let Some(neighbour) = neighbour else {
        let above_group = with_files.next().and_then(|case| case.input.parent()?.parent());
        return above_group.unwrap_or(root).to_owned();
    };
    match with_files.find(|case| case.group == neighbour.group) {
        Some(case) => layout::parent(&case.input).to_owned(),
        None => layout::parent(&root.join(layout::CASES).join(&neighbour.name)).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_that_goes_on_after_blank_lines_has_another_input() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let case = Case { input: file.path().to_owned(), ..Case::default() };
        for (text, is_same) in
            [("1", true), ("1\n\n\n\n\n", true), ("1\n\n\n\n\n2", false), ("", false)]
        {
            std::fs::write(&file, text).unwrap();
            assert_eq!(has_input(&case, b"1\n"), is_same, "{text:?}");
        }
    }
}

//! Saves an input that stress testing found as a new case of a problem.
//!
//! No file is ever replaced, and the new files stay only if the problem then loads with them.

use std::fs::{self, File};
use std::io::{BufReader, Read, Write};
use std::path::PathBuf;

use super::groups::MAIN;
use super::{layout, load_unfinished};
use crate::cache::Cache;
use crate::model::{CHECK_PREFIX, Case, Problem, ProblemError};
use crate::text::open_case;

/// Writes `stress-N.in` and `stress-N.out` into a group of the problem, unless a case has this input already.
/// Returns the path of the input, and whether the case is new.
pub fn add_case(
    problem: &Problem,
    group: &str,
    input: &[u8],
    answer: &[u8],
    cache: &Cache,
) -> Result<(PathBuf, bool), ProblemError> {
    if let Some(case) = problem.spec.cases.iter().find(|case| has_input(case, input)) {
        return Ok((case.input.clone(), false));
    }

    let folder = folder_of_group(problem, group);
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
    let spec = &problem.spec;
    let omits_answer = spec.has_no_answers() && (spec.is_interactive() || !spec.cases.is_empty());
    if written.is_ok() && !omits_answer {
        written = create(input_path.with_extension("out"), answer);
    }

    let cause = match written {
        Err(error) => error.to_string(),
        Ok(()) => match load_unfinished(&problem.info.path, Vec::new(), cache) {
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

/// Returns the group in which a new input belongs: the first hidden one whose `bounds` and validator's
/// arguments allow it, or else the last hidden one that has neither. `is_valid_in` asks the validators
/// about a group. Returns `None` if the problem has hidden groups, and the input fits none.
pub fn group_for<'a>(
    problem: &'a Problem,
    input: &[u8],
    is_valid_in: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let authoring = &problem.authoring;
    let mut hidden =
        Vec::from_iter(problem.spec.scoring.root.groups.iter().map(|group| &*group.name));
    hidden.retain(|name| !layout::is_sample(name) && !name.starts_with(CHECK_PREFIX));
    if hidden.is_empty() {
        return Some(MAIN);
    }
    let has_arguments = |name: &str| authoring.group_validator_args.contains_key(name);
    let (mut narrowed, open): (Vec<_>, Vec<_>) = hidden
        .into_iter()
        .partition(|&name| authoring.group_shapes.contains_key(name) || has_arguments(name));
    narrowed.retain(|&name| {
        authoring.group_shapes.get(name).is_none_or(|shape| shape.validate(input).is_ok())
    });
    narrowed
        .into_iter()
        .find(|name| !has_arguments(name) || is_valid_in(name))
        .or(open.last().copied())
}

fn folder_of_group(problem: &Problem, group: &str) -> PathBuf {
    let root = &problem.info.path;
    // The files of a case from `[[cases]]` lie in the cache, so they do not show the layout.
    let mut with_files = problem.spec.cases.iter().filter(|case| case.input.starts_with(root));
    if let Some(neighbour) = with_files.clone().find(|case| case.group == group) {
        return layout::parent(&neighbour.input).to_owned();
    }
    let above_groups =
        with_files.next().and_then(|case| case.input.ancestors().nth(case.name.split('/').count()));
    let above_groups = above_groups.map_or(root.join(layout::CASES), Into::into);
    if group == MAIN { above_groups } else { above_groups.join(group) }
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

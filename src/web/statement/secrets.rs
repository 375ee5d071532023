//! Finds the files and folders of a problem that students must not see.
//!
//! `attachments` refuses these, so that a careless link in a statement cannot publish a hidden
//! case, a solution or a checker.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::model::{Problem, Submission};

/// The private folders at the top of a problem, besides those with `validator` in their names.
#[rustfmt::skip]
const PRIVATE_FOLDERS: [&str; 9] = [
    "solutions", "solution", "submissions", "generators", "graders", "include", "problem_slide",
    "scripts", "stresses",
];

/// Returns the canonical paths of the secrets of `problem`, whose files lie under `roots`.
pub fn find_secrets(problem: &Problem, roots: &[PathBuf]) -> HashSet<PathBuf> {
    let mut secrets = Vec::new();
    for case in problem.spec.cases.iter().filter(|case| !case.sample) {
        secrets.extend([case.input.clone(), case.answer.clone()]);
        secrets.extend(case.files.iter().map(|file| file.path.clone()));
    }

    if let Some(suite) = &problem.spec.build.suite {
        secrets.extend(suite.files.iter().map(|file| file.path.clone()));
    }
    if let Some(Submission::Path(reference)) = &problem.authoring.reference {
        secrets.push(reference.clone());
    }

    let checker = problem.spec.check.checker.iter().map(|checker| &checker.program);
    let validators = problem.authoring.validators.iter().map(|validator| &validator.tool);
    let tools = checker.chain(validators).chain(&problem.spec.scoring.grader);
    secrets.extend(tools.map(|tool| tool.path.clone()));

    for root in roots {
        secrets.extend(subfolders(root, |name| {
            PRIVATE_FOLDERS.contains(&name) || name.contains("validator")
        }));
        // An ICPC package keeps its hidden cases in `data/secret`, and the tests of its validators in
        // `data/invalid_input`, `data/invalid_output` and `data/valid_output`.
        let data = root.join("data");
        secrets.extend(subfolders(&data, |name| name == "secret" || name.contains("valid_")));
        // In a Polygon package, only the statements' folders are public.
        if root.join("problem.xml").is_file() {
            secrets.extend(subfolders(root, |name| !name.starts_with("statement")));
        }
    }
    secrets.iter().filter_map(|path| path.canonicalize().ok()).collect()
}

/// Returns the folders in `parent` whose names, in lower case, satisfy `predicate`.
fn subfolders(parent: &Path, predicate: fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
    let entries = parent.read_dir().into_iter().flatten().flatten();
    entries
        .filter(move |entry| predicate(&entry.file_name().to_string_lossy().to_lowercase()))
        .map(|entry| entry.path())
        .filter(|path| path.is_dir())
}

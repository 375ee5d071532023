//! Finds `testlib.h` for the tools that include it and have no copy beside them.
//!
//! It is looked for in the folder that `TRIBUNAL_TESTLIB` names, and then in the problem's folder and
//! each one above it.

use std::env;
use std::path::{Path, PathBuf};

use super::read_text;
use crate::model::{Checker, InputSource, Problem, ScoreUnit, Tool};

/// The subfolders in which repositories keep the header.
const USUAL_FOLDERS: [&str; 3] = ["", "testlib", "third_party/testlib"];

/// Returns the header for the problem in `folder`.
pub fn find(folder: &Path) -> Option<PathBuf> {
    let named = env::var_os("TRIBUNAL_TESTLIB").filter(|name| !name.is_empty()).map(PathBuf::from);
    let real_folder = folder.canonicalize().ok()?;
    let above =
        real_folder.ancestors().flat_map(|above| USUAL_FOLDERS.map(|name| above.join(name)));
    named
        .into_iter()
        .chain(above)
        .map(|place| place.join(Tool::TESTLIB))
        .find(|path| path.is_file())
}

/// Gives the header to each of a problem's tools that lacks it.
pub fn supply(problem: &mut Problem, folder: &Path) {
    for tool in tools(problem) {
        let lacks_header = tool.testlib().is_none()
            && read_text(&tool.path).is_ok_and(|source| source.contains(Tool::TESTLIB));
        if lacks_header {
            tool.headers.extend(find(folder));
        }
    }
}

fn tools(Problem { spec, authoring, .. }: &mut Problem) -> Vec<&mut Tool> {
    let mut tools = Vec::new();
    if let Some(checker) = &mut spec.check.checker {
        tools.push(&mut checker.program);
        tools.extend(&mut checker.result_checker);
    }
    tools.extend(authoring.validators.iter_mut().map(|validator| &mut validator.tool));

    let mut calls = Vec::from_iter(&mut authoring.generator);
    calls.extend(spec.cases.iter_mut().flat_map(|case| &mut case.pending.input));
    for declaration in &mut authoring.declarations {
        if let InputSource::Program(call) = &mut declaration.source {
            calls.push(call);
        }
    }
    tools.extend(calls.into_iter().map(|call| &mut call.generator));
    tools
}

/// Whether a checker calls testlib's `quitp` to give points, and not a share of a test's points.
pub fn gives_own_points(checker: &Checker) -> bool {
    let mut sources = checker.tools().flat_map(|tool| std::fs::read(&tool.path));
    checker.score_unit == Some(ScoreUnit::Points)
        && sources.any(|source| memchr::memmem::find(&source, b"quitp").is_some())
}

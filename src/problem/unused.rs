//! Refuses a problem in Tribunal's own format that holds a checker, an interactor or a file of
//! settings which it does not use.
//!
//! Problems that are copied from other judges come with such files. Judging without them would
//! compare outputs as text under the default limits, and so fail right submissions.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::manifest::Manifest;
use super::{
    Entry, Folder, LoadError, Result, extension, files_under, is_source, layout, read_start,
};
use crate::model::{CheckerProtocol, Comparison, Problem, SplitSpec, Submission};
use crate::text::decode;

/// What judges call a checker, without the extension and without `_` or `-`.
const CHECKER_NAMES: [&str; 9] = [
    "check",
    "checker",
    "chk",
    "spj",
    "specialjudge",
    "scorer",
    "outputchecker",
    "outputvalidator",
    "outputvalidators",
];
const INTERACTOR_NAME: &str = "interactor";
/// The extensions that a checker may have, besides those of Tribunal's languages.
const OTHER_PROGRAM_EXTENSIONS: [&str; 9] =
    ["", "exe", "jar", "pas", "dpr", "cs", "sh", "pl", "rb"];
const SETTINGS_EXTENSIONS: [&str; 9] =
    ["yaml", "yml", "json", "toml", "xml", "ini", "conf", "cfg", "properties"];
/// How much of a file is searched for settings.
const MAX_SEARCHED_BYTES: u64 = 64 << 10;

/// Matches a key that sets a limit or the way of checking, in any of the usual notations.
static JUDGING_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?ix)
        \b( (time|mem|memory)[_-]?limit\w* | \w*special[_-]?judge | spj | checker\w*
            | interactor | interactive | \w*tolerance )
          ["']? ( \s*[:=>\]] | [\ \t]+\d )
        | \b(time|memory): \s*\d"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// Looks in the problem's folder, and in its folders such as `cases/` and `tests/`.
pub fn forbid(problem: &Problem, manifest: &Manifest<'_>) -> Result<()> {
    let folder = manifest.folder;
    let containers = folder.folders().filter(|entry| layout::is_container(&entry.lower_name));
    let containers: Vec<_> = containers.flat_map(|entry| Folder::read(&entry.path)).collect();
    let entries = [folder].into_iter().chain(&containers).flat_map(|folder| &folder.entries);

    let has_manifest = folder.has_any(&layout::MANIFESTS);
    let mut errors = Vec::new();
    for entry in entries {
        let cause = if let Some(remedy) = remedy_for_program(entry, problem, manifest) {
            format!("is not used, although its name says that it judges; {remedy}, or rename it")
        } else if !has_manifest && holds_settings(entry) {
            "holds settings that are not read; write them in a problem.toml".to_owned()
        } else {
            continue;
        };
        if !is_used(&entry.path, problem) {
            errors.push(format!("{} {cause}", entry.path.display()));
        }
    }
    if errors.is_empty() {
        return Ok(());
    }
    Err(LoadError::UnusedFiles(problem.info.path.clone(), errors))
}

/// If an entry is a checker or an interactor, and the problem neither has one nor says how else to
/// judge, returns how to put it to use.
fn remedy_for_program(
    entry: &Entry,
    problem: &Problem,
    manifest: &Manifest<'_>,
) -> Option<&'static str> {
    let stem = entry.lower_name.rsplit_once('.').map_or(&*entry.lower_name, |(stem, _)| stem);
    let name = without_separators(stem);
    let is_interactor = name == INTERACTOR_NAME;
    if !is_interactor && !CHECKER_NAMES.contains(&&*name) {
        return None;
    }
    // A solution is often named after its problem.
    if name == without_separators(&problem.info.id.to_lowercase()) || !is_program(entry) {
        return None;
    }

    let keys = &manifest.keys.checker;
    let check = &problem.spec.check;
    let states_comparison = keys.mode.is_some() || check.comparison != Comparison::default();
    match &check.checker {
        _ if states_comparison => None,
        _ if is_interactor => keys.interactive.is_none().then_some(
            "set `program`, `protocol` and `interactive = true` under [checker] in problem.toml",
        ),
        None => Some("set `program` and `protocol` under [checker] in problem.toml"),
        Some(checker) => {
            let leaves_result = checker.interactive && checker.protocol == CheckerProtocol::Testlib;
            (leaves_result && checker.result_checker.is_none())
                .then_some("set `result_checker` under [checker] in problem.toml")
        }
    }
}

fn without_separators(name: &str) -> String {
    name.replace(['_', '-'], "")
}

/// Whether an entry is a source or an executable, or a folder that holds a source or a script.
fn is_program(entry: &Entry) -> bool {
    if !entry.is_folder() {
        return is_source(&entry.path)
            || OTHER_PROGRAM_EXTENSIONS.contains(&extension(&entry.path));
    }
    let is_code = |path: &Path| is_source(path) || path.ends_with("run");
    files_under(&entry.path).is_ok_and(|files| files.iter().any(|file| is_code(&file.path)))
}

/// Whether an entry sets limits or the way of checking. Tribunal's own settings for a course, and
/// its reports, may lie anywhere and do not count.
fn holds_settings(entry: &Entry) -> bool {
    let name = Path::new(&entry.lower_name);
    if !SETTINGS_EXTENSIONS.contains(&extension(name)) || entry.lower_name == "tribunal.toml" {
        return false;
    }
    let Ok(start) = read_start(&entry.path, MAX_SEARCHED_BYTES) else { return false };
    let text = decode(&start);
    let is_report = text.contains("\"schema\"") || text.contains("<testsuites");
    !is_report && JUDGING_KEY.is_match(&text)
}

/// Whether the problem gives `path`, or something under it, any part.
fn is_used(path: &Path, problem: &Problem) -> bool {
    let Problem { spec, authoring, .. } = problem;
    let spec_files = SplitSpec::of(spec).into_iter().flat_map(|split| split.files);
    let mut used: Vec<PathBuf> = spec_files.map(|file| file.path).collect();
    used.extend(authoring.validators.iter().map(|validator| validator.tool.path.clone()));
    used.extend(authoring.generator.iter().map(|call| call.generator.path.clone()));
    if let Some(Submission::Path(reference)) = &authoring.reference {
        used.push(reference.clone());
    }
    used.iter().any(|used| used.starts_with(path))
}

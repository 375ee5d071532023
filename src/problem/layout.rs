//! The file and folder names that have a meaning in a problem. From them, this file decides whether
//! a folder is a problem, and in which format. A *manifest* is a problem's file of settings, and a
//! *package* is a problem in any format but Tribunal's own.
//!
//! Names are recognised in any letter case, so every `name` here is in lower case.

use std::path::Path;

use walkdir::WalkDir;

use super::solved::Readme;
use super::{Entry, Folder, bank, extension};
use crate::archive;
use crate::model::{Label, Statement};

pub const MANIFEST: &str = "problem.toml";
/// Notepad adds `.txt` to a name that it does not know.
pub const MANIFESTS: [&str; 2] = [MANIFEST, "problem.toml.txt"];
pub const ICPC_MANIFEST: &str = "problem.yaml";
pub const DOMJUDGE_INI: &str = "domjudge-problem.ini";
/// A package that was converted for another judge keeps Polygon's descriptor under the first name.
pub const POLYGON_MANIFESTS: [&str; 2] = ["problem.xml.polygon", "problem.xml"];
pub const EXERCISM_CONFIG: &str = ".meta/config.json";
pub const CLASSROOM_CONFIG: &str = ".github/classroom/autograding.json";
pub const CASES: &str = "cases";
pub const SOLUTIONS: &str = "solutions";
/// The label of a solution that must fail, in whatever way.
pub const REJECTED: &str = "rejected";

/// Folders that only an ICPC package has.
const ICPC_FOLDERS: [&str; 7] = [
    "submissions",
    "statement",
    "problem_statement",
    "input_validators",
    "input_format_validators",
    "output_validator",
    "output_validators",
];
/// The usual names of groups of cases, besides `sample` and `subtask1`.
const USUAL_GROUPS: [&str; 9] =
    ["example", "examples", "secret", "hidden", "public", "private", "small", "medium", "large"];

/// Which loader a problem's folder needs.
#[derive(PartialEq)]
pub enum Format {
    Native,
    Icpc,
    Polygon,
    Bank,
    Solved,
}

/// Returns the format of a folder. A folder that is no package counts as native, whatever it holds.
pub fn format(folder: &Folder) -> Format {
    if folder.has_any(&MANIFESTS) {
        Format::Native
    } else if folder.has_any(&[ICPC_MANIFEST]) {
        Format::Icpc
    } else if folder.has_any(&POLYGON_MANIFESTS) {
        Format::Polygon
    } else if bank::is_problem(folder) {
        Format::Bank
    } else if is_solved(folder) {
        Format::Solved
    } else if misnamed_manifest(folder).is_none()
        && (folder.has_any(&[DOMJUDGE_INI]) || has_icpc_layout(folder))
    {
        Format::Icpc
    } else {
        Format::Native
    }
}

/// Whether a folder is that of a solved problem. One to which its owner has added cases is not.
fn is_solved(folder: &Folder) -> bool {
    folder.has_any(&["readme.md"]) && !has_own_cases(folder) && Readme::of(&folder.path).is_some()
}

fn has_own_cases(folder: &Folder) -> bool {
    folder.has_any(&[CASES])
        || folder.files().any(|file| matches!(extension(&file.path), "out" | "ans"))
}

/// The ways in which other tools lay out a folder of unit tests.
#[derive(Clone, Copy)]
pub enum SuiteLayout {
    Exercism,
    Classroom,
    Gradescope,
}

pub fn suite_layout(folder: &Folder) -> Option<SuiteLayout> {
    if folder.path.join(EXERCISM_CONFIG).is_file() {
        Some(SuiteLayout::Exercism)
    } else if folder.path.join(CLASSROOM_CONFIG).is_file() {
        Some(SuiteLayout::Classroom)
    } else if folder.has_any(&["run_autograder"]) && folder.has_any(&["solution"]) {
        Some(SuiteLayout::Gradescope)
    } else {
        None
    }
}

/// Whether the folder at `path` is a package.
pub fn is_package(path: &Path) -> bool {
    Folder::read(path).is_ok_and(|folder| format(&folder) != Format::Native)
}

/// Whether a folder without settings is laid out as an ICPC package.
fn has_icpc_layout(folder: &Folder) -> bool {
    if folder.has_any(&[CASES, SOLUTIONS]) || has_statement(folder) {
        return false;
    }
    if folder.has_any(&["problem_statement"]) && folder.has_any(&["submissions"]) {
        return true;
    }
    folder.named(&["data"]).any(|data| {
        // With no other sign of a package, the answers must lie in groups. Otherwise `data/sample`
        // and `data/secret` are a plain folder of cases.
        let has_sign = folder.has_any(&ICPC_FOLDERS) || folder.path.join(".timelimit").exists();
        let min_depth = if has_sign { 1 } else { 2 };
        ["sample", "secret"]
            .iter()
            .flat_map(|name| WalkDir::new(data.path.join(name)).min_depth(min_depth))
            .flatten()
            .any(|file| extension(file.path()) == "ans")
    })
}

/// Finds a file that holds a problem's settings under a mistyped name.
pub fn misnamed_manifest(folder: &Folder) -> Option<&Entry> {
    folder.entries.iter().find(|Entry { lower_name: name, .. }| {
        // Comparing the lengths first spares most names the slower test.
        let is_near = name.len().abs_diff(MANIFEST.len()) <= 1;
        name == "problem.yml" || (is_near && strsim::osa_distance(name, MANIFEST) == 1)
    })
}

/// Whether a folder is a package or has settings, even under a mistyped name.
pub fn has_manifest(folder: &Folder) -> bool {
    folder.has_any(&MANIFESTS)
        || misnamed_manifest(folder).is_some()
        || format(folder) != Format::Native
}

/// Whether a folder marks itself as a problem, by its settings, a `statement.md`, a `cases` folder
/// or labelled solutions. Every case under such a folder belongs to that problem.
pub fn is_marked_as_problem(folder: &Folder) -> bool {
    if has_manifest(folder) || suite_layout(folder).is_some() {
        return true;
    }
    let has_problem_parts = has_statement(folder)
        || folder.named(&[CASES]).any(Entry::is_folder)
        || folder.named(&[SOLUTIONS]).flat_map(|entry| Folder::read(&entry.path)).any(has_labels);
    // A contest's folder may have a statement of its own, above its problems.
    let mut subfolders = folder.folders().flat_map(|entry| Folder::read(&entry.path));
    has_problem_parts && !subfolders.any(|inner| has_manifest(&inner) || has_statement(&inner))
}

/// Whether `solutions/` has a folder that is named after a label, such as `accepted`.
fn has_labels(solutions: Folder) -> bool {
    let labels = Label::FOLDERS.map(|(name, _)| name);
    solutions.named(&labels).chain(solutions.named(&[REJECTED])).any(Entry::is_folder)
}

/// Only `statement.md` counts here, since any folder may have a README or a handout.
fn has_statement(folder: &Folder) -> bool {
    folder.files().any(|file| language_tag(&file.lower_name, "statement", ".md").is_some())
}

/// Yields the files named `{stem}{ending}` or `{stem}.LANGUAGE{ending}`, as statements.
pub fn statements(folder: &Folder, stem: &str, ending: &str) -> impl Iterator<Item = Statement> {
    folder.files().filter(|file| file.is_file()).filter_map(move |file| {
        let tag = language_tag(&file.lower_name, stem, ending)?;
        let language = (!tag.is_empty()).then(|| tag.to_owned());
        Some(Statement { language, path: file.path.clone() })
    })
}

/// Returns `ko` for `statement.ko.md` and `""` for `statement.md`, given that stem and ending.
fn language_tag<'a>(name: &'a str, stem: &str, ending: &str) -> Option<&'a str> {
    let middle = name.strip_prefix(stem)?.strip_suffix(ending)?;
    if middle.is_empty() { Some(middle) } else { middle.strip_prefix('.') }
}

/// Returns the last part of a path in lower case.
pub fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Returns the folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a path is named like a zip. A `.kpp` file is the zip of an ICPC package.
pub fn is_zip(path: &Path) -> bool {
    archive::is_zip(path) || lower_name(path).ends_with(".kpp")
}

/// Whether the user may name this file to mean a problem: it is a zip, or a problem's settings.
pub fn is_problem_file(path: &Path) -> bool {
    let manifests = [MANIFESTS, POLYGON_MANIFESTS, [ICPC_MANIFEST, DOMJUDGE_INI]];
    is_zip(path) || manifests.as_flattened().contains(&lower_name(path).as_str())
}

/// Whether a folder by this name, such as `tests`, only holds a problem's cases and is no group.
pub fn is_container(name: &str) -> bool {
    let name = name.replace(['_', '-', ' '], "");
    [CASES, "test", "tests", "testcase", "testcases", "testdata", "data"].contains(&&*name)
}

pub fn is_sample(name: &str) -> bool {
    matches!(name, "sample" | "samples")
}

/// Whether the cases in a folder by this name belong to the folder above it, instead of being a
/// problem of their own.
pub fn is_case_folder(name: &str) -> bool {
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit() || "_- ".contains(c));
    is_container(name) || is_sample(name) || USUAL_GROUPS.contains(&name) || unnumbered == "subtask"
}

//! Puts a submission's files where a suite's tests expect them.
//!
//! The submission's *main source* is the one that has a name which the tests expect, or else its only
//! one. It goes to the expected path, and the files beside it go with it. The submission's own tests,
//! its backups, and the files that would steer the framework are left out.

use std::path::{Path, PathBuf};

use crate::config::EntryKind;
use crate::language::data_files::own_data_names;
use crate::language::definition::is_match;
use crate::language::documents::document_kind;
use crate::language::project::Project;
use crate::language::staging::{Rename, convert_code, rename_sources};
use crate::language::{BuildError, BuildRequest, Language, SourceFile, is_test_or_backup, narrow};
use crate::model::Suite;
use crate::text::fold_name;

/// Returns a project of the submission's files and then the suite's, which replace any of their names.
pub fn place(
    mut own: Vec<SourceFile>,
    suite_files: Vec<SourceFile>,
    suite: &Suite,
    language: &Language,
    request: BuildRequest,
) -> Result<Project, BuildError> {
    let legacy_encoding = convert_code(&mut own, language, false);
    let (main, target) = find_main(&own, suite, language, request)?;
    if let Some(kind) = document_kind(&own[main].contents) {
        let name = own[main].name.display();
        return Err(BuildError::Unreadable(format!(
            "{name} is {kind} under a source's name; hand in the code as plain text"
        )));
    }
    own.swap(0, main);

    let main_name = own[0].name.clone();
    let mut files = Vec::<SourceFile>::new();
    let mut renames = Vec::new();
    for file in own {
        let is_main = files.is_empty();
        let name =
            if is_main { target.clone() } else { moved(&file.name, &main_name, &target, suite) };
        let is_expected = suite.solution.iter().any(|path| name == Path::new(path));
        let is_wanted = is_main || is_expected || may_be_needed(&file, &name, language, request);
        let is_taken = files.iter().any(|other| other.name == name)
            || suite_files.iter().any(|other| clashes(&other.name, &name, language));
        if is_main || (is_wanted && !is_taken) {
            if name != file.name {
                let original = file.name.display().to_string();
                renames.push(Rename { staged: name.display().to_string(), original });
            }
            files.push(SourceFile { name, ..file });
        }
    }
    // A Java source must have the name of its public class, whatever the tests expect.
    for Rename { staged, original } in rename_sources(&mut files, language, None) {
        match renames.iter_mut().find(|earlier| earlier.staged == original) {
            Some(earlier) => earlier.staged = staged,
            None => renames.push(Rename { staged, original }),
        }
    }
    renames.retain(|rename| rename.staged != rename.original);

    let data_names = own_data_names(&files, language);
    files.retain(|file| language.is_code(&file.name) || data_names.contains(&file.name));
    let own_code =
        files.iter().map(|file| file.name.clone()).filter(|name| language.is_code(name)).collect();
    let entry = files[0].name.clone();
    files.extend(suite_files);
    Ok(Project { files, own_code, renames, entry, legacy_encoding, ..Project::default() })
}

/// Returns the index of the main source, and the path that it is to have.
fn find_main(
    own: &[SourceFile],
    suite: &Suite,
    language: &Language,
    request: BuildRequest,
) -> Result<(usize, PathBuf), BuildError> {
    let expected_path =
        |index: usize| suite.solution.iter().position(|path| has_name_of(&own[index].name, path));
    let is_header = |name: &Path| !language.is_source(name) && !language.is_companion(name);
    let mut left: Vec<_> =
        (0..own.len()).filter(|&index| language.is_code(&own[index].name)).collect();
    if left.is_empty() {
        return Err(BuildError::Rejected(format!(
            "this problem's tests are for {}; write it in that",
            language.name
        )));
    }
    let name = |index: usize| &own[index].name;
    narrow(&mut left, |&index| !request.roles.is_for_other_problem(name(index)));
    narrow(&mut left, |&index| !is_test_or_backup(name(index), request.problem_id));
    narrow(&mut left, |&index| {
        !is_header(name(index)) || !suite.solution.iter().any(|path| !is_header(path.as_ref()))
    });
    let first_expected = left.iter().filter_map(|&index| expected_path(index)).min();
    narrow(&mut left, |&index| expected_path(index) == first_expected);
    narrow(&mut left, |&index| request.roles.is_start(name(index)));
    narrow(&mut left, |&index| fold_name(&own[index].stem()) == fold_name(request.problem_id));
    let least_depth = left.iter().map(|&index| own[index].depth()).min();
    narrow(&mut left, |&index| Some(own[index].depth()) == least_depth);

    let main = left[0];
    let Some(usual) = suite.solution.get(first_expected.unwrap_or(0)) else {
        return Ok((main, name(main).clone()));
    };
    if left.iter().any(|&other| own[other].contents != own[main].contents) {
        let names: Vec<_> = left.iter().map(|&index| name(index).to_string_lossy()).collect();
        return Err(BuildError::Ambiguous(format!(
            "{} could each be the submission; name the right one {usual}",
            names.join(" and ")
        )));
    }
    Ok((main, usual.into()))
}

fn has_name_of(name: &Path, path: &str) -> bool {
    name.file_name()
        .zip(Path::new(path).file_name())
        .is_some_and(|(own, other)| own.eq_ignore_ascii_case(other))
}

/// Returns the path of another file, once the main source has moved to `target`.
fn moved(name: &Path, main: &Path, target: &Path, suite: &Suite) -> PathBuf {
    let mut from = main.parent().unwrap_or(main);
    let mut to = target.parent().unwrap_or(target);
    // The folders that both paths end in stay as they are.
    while from.file_name().is_some() && from.file_name() == to.file_name() {
        from = from.parent().unwrap_or(from);
        to = to.parent().unwrap_or(to);
    }
    let moved = name.strip_prefix(from).map_or(name.to_owned(), |rest| to.join(rest));
    let is_expected = suite.solution.iter().any(|path| moved == Path::new(path));
    // A loose file goes to the folder in which the tests expect a file of its name.
    match suite.solution.iter().find(|path| has_name_of(name, path)) {
        Some(path) if !is_expected && name.parent() == main.parent() => path.into(),
        _ => moved,
    }
}

/// Returns whether a file that the tests do not expect may still be a part of the program.
fn may_be_needed(
    file: &SourceFile,
    staged: &Path,
    language: &Language,
    request: BuildRequest,
) -> bool {
    let mut frameworks = language.table.frameworks.values();
    if frameworks.any(|framework| is_match(&framework.reserved, &staged.to_string_lossy())) {
        return false;
    }
    if !language.is_code(&file.name) {
        return true;
    }
    // Where sources are compiled together, another program among them could break the build.
    let is_other_program = language.entry_kind() != EntryKind::File
        && (request.roles.is_for_other_problem(&file.name)
            || (language.entry_kind() == EntryKind::Linked
                && is_match(&language.table.main, &file.text())));
    !is_other_program && !is_test_or_backup(&file.name, request.problem_id)
}

/// Returns whether a suite's file leaves no room for a submission's.
fn clashes(supplied: &Path, own: &Path, language: &Language) -> bool {
    let is_same_class = language.entry_kind() == EntryKind::Class
        && language.is_source(own)
        && supplied.file_name() == own.file_name();
    is_same_class || supplied.starts_with(own) || own.starts_with(supplied)
}

//! Pairs inputs with answers by their names, for problems in Tribunal's own format.
//!
//! The files of a case lie together in one folder, or in its *role folders*, such as `in/` and
//! `out/`. The result is a list of [`Candidate`]s, which `candidates.rs` checks. Their order
//! depends only on names: a folder's own come first, in natural order, and then those of its
//! subfolders.
//!
//! `file_names.rs` explains *certain* and *bare* names, and `attachments.rs` explains attachments.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use memchr::memmem;

use super::attachments::{self, is_attachment};
use super::candidates::{Candidate, CaseFile};
use super::file_names::{self, Role};
use super::{Entry, Folder, LoadError, Result, display_name};
use crate::text::natural_cmp;

/// Returns the candidates in `folder`, and at any depth in the subfolders that `enters` accepts.
pub fn collect(folder: &Folder, enters: &dyn Fn(&Entry) -> bool) -> Result<Vec<Candidate>> {
    collect_under(folder, enters, "", &[])
}

/// Returns the candidates in `folder` itself and in its role folders.
pub fn collect_own(folder: &Folder) -> Result<Vec<Candidate>> {
    collect(folder, &|_| false)
}

/// `prefix` leads from where the walk began to `folder`. `ancestors` is for [`Folder::enter`].
fn collect_under(
    folder: &Folder,
    enters: &dyn Fn(&Entry) -> bool,
    prefix: &str,
    ancestors: &[PathBuf],
) -> Result<Vec<Candidate>> {
    let ancestors = folder.enter(ancestors)?;
    let mut candidates = pair_files(folder, prefix)?;
    for entry in group_folders(folder).filter(|entry| enters(entry)) {
        let prefix = format!("{prefix}{}/", display_name(entry.name()));
        let subfolder = Folder::read(&entry.path)?;
        candidates.extend(collect_under(&subfolder, &|_| true, &prefix, &ancestors)?);
    }
    Ok(candidates)
}

/// Whether case files lie in the folder itself or in its role folders. Broken cases count.
pub fn has_cases(folder: &Folder) -> bool {
    // One certain name spares a large folder from being paired twice.
    certain_roles(folder).next().is_some()
        || collect_own(folder)
            .map_or(true, |candidates| candidates.iter().any(Candidate::is_likely))
}

/// Returns the subfolders that hold only inputs or only answers.
pub fn role_folders(folder: &Folder) -> Vec<&Entry> {
    let named: Vec<_> = folder.folders().filter(|entry| Role::of(entry.name()).is_some()).collect();
    let has_file = |wanted| certain_roles(folder).any(|role| role == wanted);
    // Unless there are inputs that need its answers, an `out/` holds a compiler's output.
    let are_used = named.is_empty()
        || find_role(&named, Role::Input).is_some()
        || (has_file(Role::Input) && !has_file(Role::Answer));
    if are_used { named } else { Vec::new() }
}

/// Yields the subfolders that are no part of the folder's own cases, and so may hold other cases.
pub fn group_folders(folder: &Folder) -> impl Iterator<Item = &Entry> {
    let role_folders = role_folders(folder);
    folder.folders().filter(move |entry| !is_attachment(entry) && !role_folders.contains(entry))
}

fn find_role<'a>(role_folders: &[&'a Entry], role: Role) -> Option<&'a Entry> {
    role_folders.iter().copied().find(|entry| Role::of(entry.name()) == Some(role))
}

/// Yields the role of each file in the folder whose name alone makes it part of a case.
fn certain_roles(folder: &Folder) -> impl Iterator<Item = Role> {
    let files = case_files(folder, None).filter(|file| file.parsed.is_certain);
    files.map(|file| file.parsed.role)
}

/// Yields a folder's possible inputs and answers, without documents and a compiler's `a.out`.
fn case_files(folder: &Folder, folder_role: Option<Role>) -> impl Iterator<Item = CaseFile> {
    folder.files().filter_map(move |entry| {
        let parsed = file_names::parse(entry.name(), folder_role)?;
        let is_document = entry.is_document() && (parsed.is_bare() || !parsed.is_certain);
        let is_program = entry.lower_name == "a.out" && entry.is_executable();
        if is_document || is_program || is_attachment(entry) {
            return None;
        }
        Some(CaseFile { entry: entry.clone(), parsed })
    })
}

/// Returns the candidates in one folder and its role folders.
fn pair_files(folder: &Folder, prefix: &str) -> Result<Vec<Candidate>> {
    let role_folders = role_folders(folder);
    let mut files: Vec<_> = case_files(folder, None).collect();
    let mut attachments: Vec<_> = attachments_in(folder).collect();
    for entry in &role_folders {
        let role = Role::of(entry.name());
        let role_folder = Folder::read(&entry.path)?;
        if role == Some(Role::Input)
            && let Some(nested) = role_folder.folders().find(|entry| !is_attachment(entry))
        {
            return Err(LoadError::FolderAmongInputs(nested.path.clone()));
        }
        files.extend(case_files(&role_folder, role));
        attachments.extend(attachments_in(&role_folder));
    }

    let mut candidates = Vec::new();
    for files in split_by_case(files) {
        let main_file = files.iter().find(is_input).unwrap_or(&files[0]);
        let case = &main_file.parsed.case;
        let name = display_name(if case.is_empty() { main_file.entry.name() } else { case });
        candidates.push(Candidate { folders: prefix.into(), name, files, ..Candidate::default() });
    }
    candidates.sort_by(|a, b| natural_cmp(&a.name, &b.name).then_with(|| a.path().cmp(b.path())));

    if !candidates.iter().all(Candidate::is_paired) {
        name_missing_answers(&mut candidates, folder, &role_folders);
    }
    if !attachments.is_empty() {
        attach(&mut candidates, attachments);
    }
    Ok(candidates)
}

fn is_input(file: &&CaseFile) -> bool {
    file.parsed.role == Role::Input
}

/// Sorts files into one list for each case. No list is empty, and they come in no fixed order.
fn split_by_case(files: Vec<CaseFile>) -> Vec<Vec<CaseFile>> {
    let mut cases = Vec::new();
    for mut files in group_by(files, |case| display_name(case).to_lowercase()) {
        // A bare `sum` is the program if it lies beside `sum.in`, or if it is an executable.
        let is_named = |file: &CaseFile| file.parsed.is_certain || !file.parsed.is_bare();
        let has_named_input = files.iter().filter(is_input).any(is_named);
        files.retain(|file| is_named(file) || !(has_named_input || file.entry.is_executable()));

        // Letter case tells cases apart only where it must, as with `A.in` beside `a.in`.
        if files.iter().filter(is_input).count() > 1 {
            cases.extend(group_by(files, display_name));
        } else if !files.is_empty() {
            cases.push(files);
        }
    }
    cases
}

/// Groups the files whose cases' names have the same key.
fn group_by(files: Vec<CaseFile>, key: fn(&[u8]) -> String) -> Vec<Vec<CaseFile>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for file in files {
        groups.entry(key(&file.parsed.case)).or_default().push(file);
    }
    groups.into_values().collect()
}

/// Yields a folder's attachments, as pairs of a case's name and the attachment for that case.
fn attachments_in(folder: &Folder) -> impl Iterator<Item = (String, Entry)> {
    folder.entries.iter().filter_map(|entry| Some((attachments::case_name(entry)?, entry.clone())))
}

/// Gives each attachment to its candidate. Both `1.args` and `input1.args` go with `input1.txt`.
/// An exact match of the case's name wins, and letter case matters only to settle a tie.
fn attach(candidates: &mut [Candidate], attachments: Vec<(String, Entry)>) {
    let mut index_by_name = HashMap::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let Some(input) = candidate.file(Role::Input) else { continue };
        let stem = display_name(input.entry.path.file_stem().unwrap_or_default().as_bytes());
        for name in [stem.to_lowercase(), stem, candidate.name.to_lowercase()] {
            index_by_name.entry(name).or_insert(index);
        }
        index_by_name.insert(candidate.name.clone(), index);
    }
    for (name, entry) in attachments {
        if let Some(&index) = index_by_name.get(&name).or(index_by_name.get(&name.to_lowercase())) {
            candidates[index].attachments.push(entry);
        } else if let Some(first) = candidates.first_mut() {
            first.stray_attachments.push(entry.path);
        }
    }
}

/// A file's path with the name of its case cut out, such as `input/input` and `.txt`.
#[derive(PartialEq, Eq, Hash)]
struct PathPattern {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl PathPattern {
    fn of(file: &CaseFile) -> Option<Self> {
        let case = &file.parsed.case;
        if case.is_empty() {
            return None;
        }
        let name = file.entry.name();
        let start_in_name = if name.starts_with(case) { 0 } else { memmem::rfind(name, case)? };
        let path = file.entry.path.as_os_str().as_bytes();
        let (before, rest) = path.split_at(path.len() - name.len() + start_in_name);
        Some(Self { before: before.to_vec(), after: rest[case.len()..].to_vec() })
    }
}

/// Decides where each missing answer belongs, by copying the pattern of the first similar pair. If
/// `1.in` has `1.ans`, then `2.in` gets `2.ans`. Without such a pair, the usual name is used.
fn name_missing_answers(candidates: &mut [Candidate], folder: &Folder, role_folders: &[&Entry]) {
    let mut answer_patterns = HashMap::new();
    for candidate in candidates.iter() {
        if let Some(input) = candidate.file(Role::Input).and_then(PathPattern::of)
            && let Some(answer) = candidate.file(Role::Answer).and_then(PathPattern::of)
        {
            answer_patterns.entry(input).or_insert(answer);
        }
    }
    for candidate in candidates.iter_mut().filter(|candidate| !candidate.is_paired()) {
        let Some(input) = candidate.file(Role::Input) else { continue };
        let pattern = PathPattern::of(input).and_then(|input| answer_patterns.get(&input));
        candidate.missing_answer = Some(match pattern {
            Some(PathPattern { before, after }) => {
                OsStr::from_bytes(&[&before[..], &input.parsed.case, after].concat()).into()
            }
            None => usual_answer_path(input, folder, role_folders),
        });
    }
}

/// Returns `1.out` for `1.in`, `01.a` for `01`, and `out/big` for `in/big`.
fn usual_answer_path(input: &CaseFile, folder: &Folder, role_folders: &[&Entry]) -> PathBuf {
    let mut path = folder.path.clone();
    let mut name = input.parsed.answer_name(input.entry.name());
    if input.entry.path.parent() != Some(&folder.path) {
        // The input lies in a role folder, so the answer does too.
        if let Some(answers) = find_role(role_folders, Role::Answer) {
            path = answers.path.clone();
        } else if let Some(inputs) = find_role(role_folders, Role::Input) {
            path.push(OsStr::from_bytes(&file_names::answer_word(inputs.name())));
        }
        if input.parsed.is_bare() {
            name = input.entry.name().to_vec();
        }
    }
    path.join(OsStr::from_bytes(&name))
}

//! A candidate is a set of files whose names say that they are one case.
//!
//! `pairing.rs` makes candidates from names alone, so that a caller can choose among them.
//! [`into_cases`] then checks the chosen ones, and reports all that is wrong with them at once.
//! A file that resembles a case but is none gets a warning.

use std::path::{Path, PathBuf};

use super::file_names::{ParsedName, Role};
use super::{Entry, EntryKind, LoadError, Notes, Result, attachments};
use crate::model::{Case, Problem};
use crate::sandbox::host;
use crate::text::shell_word;

/// Whether an input must have its answer already.
#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    Required,
    Optional,
}

/// A file that may be an input or an answer.
pub struct CaseFile {
    pub entry: Entry,
    pub parsed: ParsedName,
}

#[derive(Default)]
pub struct Candidate {
    /// The folders that lead to the case, each followed by a slash, as in `tests/small/`.
    pub folders: String,
    pub name: String,
    /// The inputs and answers, of which there is at least one.
    pub files: Vec<CaseFile>,
    /// Where the answer belongs, if there is an input without one.
    pub missing_answer: Option<PathBuf>,
    /// The case's `NAME.args` and `NAME.files/`. See `attachments.rs`.
    pub attachments: Vec<Entry>,
    /// The attachments in the folder that match no case. The folder's first candidate has them all.
    pub stray_attachments: Vec<PathBuf>,
}

impl Candidate {
    /// Returns the first file that has this role.
    pub fn file(&self, role: Role) -> Option<&CaseFile> {
        self.files.iter().find(|file| file.parsed.role == role)
    }

    fn paths(&self, role: Role) -> Vec<PathBuf> {
        let files = self.files.iter().filter(|file| file.parsed.role == role);
        files.map(|file| file.entry.path.clone()).collect()
    }

    /// Returns the path by which messages name the candidate.
    pub fn path(&self) -> &Path {
        &self.files[0].entry.path
    }

    pub fn is_paired(&self) -> bool {
        self.file(Role::Input).is_some() && self.file(Role::Answer).is_some()
    }

    /// Whether this is surely meant as a case, unlike a lone `output-format.txt`.
    pub fn is_certain(&self) -> bool {
        self.is_paired() || self.files.iter().any(|file| file.parsed.is_certain)
    }

    /// Whether this is meant as a case, given that no other candidate is certain. An `input.txt`
    /// or a `01` is then taken for an input that lacks its answer.
    pub fn is_likely(&self) -> bool {
        self.is_certain() || self.is_bare_number() || self.files[0].entry.lower_name == "input.txt"
    }

    fn is_bare_number(&self) -> bool {
        self.files[0].entry.lower_name.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether the user may have meant this as a case although it is none, and should be told.
    fn resembles_case(&self) -> bool {
        let CaseFile { entry, parsed } = &self.files[0];
        let is_numbered_text =
            entry.lower_name.ends_with(".txt") && parsed.case.iter().any(u8::is_ascii_digit);
        !parsed.is_bare() || is_numbered_text || entry.kind == EntryKind::DanglingLink
    }
}

/// Turns candidates into cases for `problem`, or returns one error that lists every broken case. A
/// case is named by its path, such as `tests/small/5`, and has no group yet.
pub fn into_cases(
    candidates: Vec<Candidate>,
    answers: Answers,
    problem: &Problem,
    notes: &mut Notes,
) -> Result<Vec<Case>> {
    let any_is_certain = candidates.iter().any(Candidate::is_certain);
    let mut cases = Vec::new();
    let mut errors = Vec::new();
    let mut lacks_answers = false;

    for candidate in candidates {
        for stray in &candidate.stray_attachments {
            notes.warn(stray, "is not used: no input beside it has that name");
        }
        let is_case = candidate.is_certain()
            || candidate.is_bare_number()
            || (!any_is_certain && candidate.is_likely());
        if !is_case {
            if candidate.resembles_case() {
                notes.warn(candidate.path(), "is not used as a case: no file pairs with it");
            }
            continue;
        }

        errors.extend(candidate.files.iter().filter_map(|file| why_unusable(&file.entry)));
        let input_paths = candidate.paths(Role::Input);
        let mut answer_paths = candidate.paths(Role::Answer);
        if answers == Answers::Optional {
            answer_paths.extend(candidate.missing_answer);
        }
        match (&input_paths[..], &answer_paths[..]) {
            ([input], [answer]) => {
                let mut case = Case {
                    name: candidate.folders + &candidate.name,
                    input: input.clone(),
                    answer: answer.clone(),
                    ..Case::default()
                };
                attachments::read_into(&mut case, &candidate.attachments)?;
                cases.push(case);
            }
            ([_], []) => {
                lacks_answers = true;
                errors.push(join(&input_paths) + " has no answer");
            }
            ([], _) => errors.push(join(&answer_paths) + " has no input; add it or remove this"),
            ([_], _) => errors.push(join(&answer_paths) + " answer one input; keep one"),
            _ => errors.push(join(&input_paths) + " are inputs of one case; rename one"),
        }
    }

    let path = problem.info.path.clone();
    if lacks_answers {
        let option = if problem.authoring.reference.is_some() { "" } else { " --from SOLUTION" };
        let command = format!("tribunal generate {}{option}", shell_word(&path.to_string_lossy()));
        return Err(LoadError::UnansweredCases(path, errors, command));
    }
    if errors.is_empty() { Ok(cases) } else { Err(LoadError::BrokenCases(path, errors)) }
}

fn join(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(" and ")
}

/// Returns a sentence on why a case's file cannot be read, if it cannot.
fn why_unusable(entry: &Entry) -> Option<String> {
    let path = entry.path.display();
    Some(match entry.kind {
        EntryKind::File => {
            let error = host::check_readable(&entry.path).err()?;
            format!("{path} cannot be read: {error}")
        }
        EntryKind::DanglingLink => format!("{path} is a link to nothing; mend or remove it"),
        _ => format!("{path} is not a regular file; save its data in one"),
    })
}

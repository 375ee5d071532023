//! Explains what matching left over: a problem that got no files, and a file that no problem used.
//!
//! A problem counts as missing, which scores zero, only if no leftover file could be its
//! submission. Otherwise it is unreadable or ambiguous, and the teacher is asked to look.

use super::attempt_file::{AttemptFile, files_where};
use crate::class::file_names::{file_name, has_extension, stem};
use crate::class::intake::context::IntakeContext;
use crate::class::intake::item::{COMPILER_OUTPUT, IN_TARGET};
use crate::class::systems::RECEIPT_NAME;
use crate::model::{FileUse, MatchedWork};
use crate::text::split_words;

const TEST_DATA_EXTENSIONS: [&str; 3] = ["in", "out", "ans"];
const BUILD_FILES: [&str; 3] = ["makefile", "gnumakefile", "go.mod"];
const HELPER_WORDS: [&str; 4] = ["helper", "helpers", "util", "utils"];
/// The words in the names of documents that go with any work.
const DOCUMENT_WORDS: [&str; 5] = ["readme", "license", "report", "notes", "screenshot"];
const SETTINGS_EXTENSIONS: [&str; 7] = ["csv", "json", "toml", "yml", "xml", "iml", "lock"];

/// Returns the result for a problem for which no source was chosen. `unselected` holds the files
/// that may be work, and that no problem's program names. Some of those are compiled in as `libraries`.
pub fn explain_absence(
    problem: usize,
    unselected: &[&AttemptFile],
    libraries: &[&AttemptFile],
    all_files: &[AttemptFile],
) -> MatchedWork {
    let leftovers = files_where(unselected, |file| file.may_belong_to(problem));
    if let Some(file) = leftovers.iter().find(|file| !file.item.is_readable()) {
        return file.unreadable_result();
    }
    let is_helper = |file: &AttemptFile| {
        libraries.iter().any(|library| library.index == file.index) && has_word(file, &HELPER_WORDS)
    };
    let in_target =
        all_files.iter().filter(|file| file.item.state == IN_TARGET && file.may_belong_to(problem));
    let mut sources = leftovers.iter().copied().chain(in_target).filter(|file| file.is_source());
    if let Some(file) = sources.find(|file| !is_helper(file)) {
        return MatchedWork::Ambiguous(format!(
            "no source is plainly meant for this problem, but {} may be",
            file.item.shown_path.display()
        ));
    }

    let has_sources = all_files.iter().any(|file| file.item.may_be_work() && file.is_source());
    let wrong_format = leftovers.into_iter().find(|file| may_be_meant_as_work(file, has_sources));
    let compiled = all_files.iter().find(|file| {
        file.item.state == COMPILER_OUTPUT && (!has_sources || file.is_named_after(problem))
    });
    match wrong_format.or(compiled) {
        Some(file) => MatchedWork::Unreadable(format!(
            "no source found: {} is in no known language",
            file.item.shown_path.display()
        )),
        None => MatchedWork::Missing("no file is for this problem".to_owned()),
    }
}

fn has_word(file: &AttemptFile, words: &[&str]) -> bool {
    split_words(&stem(file.name)).iter().any(|word| words.contains(&word.as_str()))
}

/// Returns whether the student may have meant a file as a submission, although it cannot be judged.
/// `has_sources` is whether the attempt has a source for any problem.
fn may_be_meant_as_work(file: &AttemptFile, has_sources: bool) -> bool {
    let is_never_work = matches!(&*stem(file.name).to_lowercase(), "readme" | "license")
        || has_extension(file.name, &TEST_DATA_EXTENSIONS);
    let accompanies_sources = has_word(file, &DOCUMENT_WORDS)
        || has_extension(file.name, &SETTINGS_EXTENSIONS)
        || file.name == RECEIPT_NAME
        || BUILD_FILES.contains(&&*file_name(file.name).to_lowercase())
        || file.is_code();
    !is_never_work && (file.claim.is_some() || !has_sources || !accompanies_sources)
}

/// Returns why a file was judged for no problem. `work` has the result for each graded problem.
pub fn why_unused(file: &AttemptFile, work: &[MatchedWork], context: &IntakeContext) -> String {
    if file.name == RECEIPT_NAME {
        return FileUse::RECEIPT.to_owned();
    }
    if !file.is_code() {
        return "not a source in a known language".to_owned();
    }
    let Some(claim) = &file.claim else {
        return "not named after a problem, and no submission needs it".to_owned();
    };

    let id = context.names.id(claim.problems[0]);
    match work.get(claim.problems[0]) {
        None => format!("it is for {id}, which is broken or not part of this assignment"),
        Some(MatchedWork::Found { .. }) => format!("the submission for {id} does not need it"),
        Some(_) => format!("the submission for {id} is in doubt"),
    }
}

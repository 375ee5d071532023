//! Finds, among several sources that could be a problem's submission, the one where the program
//! starts. If more than one remains and they differ, the submission is ambiguous.

use std::path::Path;

use super::attempt_file::{AttemptFile, files_where};
use super::dependencies::depends_on;
use super::staging::have_same_contents;
use crate::model::MatchedWork;

/// More candidates than this are not narrowed down, since that compares them in pairs.
const MAX_CANDIDATES: usize = 200;
const MAX_NAMES_IN_MESSAGE: usize = 6;

/// Each rule returns whether a file stays a candidate, given all candidates. The rules apply in
/// order.
const RULES: [fn(&AttemptFile, &[&AttemptFile]) -> bool; 4] = [
    // A test or a helper is not the start.
    |file, _| !file.is_auxiliary(),
    // In a linked language such as C or Java, a file without a `main` loses to one that has it.
    |file, all| file.can_start() || !all.iter().any(|other| other.is_linked() && other.has_main()),
    // A class that only tries out the solution's main class is not the start.
    |file, all| {
        file.is_evident_main_class()
            || !all.iter().any(|other| other.is_evident_main_class() && depends_on(file, other))
    },
    // A file that another candidate needs is not the start.
    |file, all| !all.iter().any(|other| depends_on(other, file)),
];

/// Returns the source where the program starts, or `None` if there are no candidates. The error is
/// the result to report if the start is ambiguous.
pub fn find_start<'a>(
    mut candidates: Vec<&'a AttemptFile<'a>>,
) -> Result<Option<&'a AttemptFile<'a>>, MatchedWork> {
    if (2..=MAX_CANDIDATES).contains(&candidates.len()) {
        for rule in RULES {
            let kept = files_where(&candidates, |file| rule(file, &candidates));
            // A rule that would leave no candidate is skipped.
            if !kept.is_empty() {
                candidates = kept;
            }
        }
    }

    let Some(&first) = candidates.first() else { return Ok(None) };
    if candidates.iter().all(|other| are_copies(first, other)) {
        return Ok(Some(first));
    }
    Err(ambiguous_between(candidates.iter().map(|file| &*file.item.shown_path)))
}

/// Returns whether it makes no difference which of two files is judged.
pub fn are_copies(a: &AttemptFile, b: &AttemptFile) -> bool {
    a == b || (a.name.extension() == b.name.extension() && have_same_contents(a.item, b.item))
}

/// Returns the result for a problem whose submission could be any of `paths`.
pub fn ambiguous_between<'a>(paths: impl Iterator<Item = &'a Path>) -> MatchedWork {
    let names: Vec<_> = paths.take(MAX_NAMES_IN_MESSAGE).map(Path::to_string_lossy).collect();
    MatchedWork::Ambiguous(format!(
        "{} could each be the submission; remove all but one",
        names.join(" and ")
    ))
}

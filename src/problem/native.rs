//! Loads a problem in Tribunal's own format.
//!
//! Every part but the cases is optional: `problem.toml`, statements and `solutions/`. A plain
//! folder of inputs and answers is therefore a problem in this format too.

use std::path::Path;
use std::time::Duration;

use super::attachments::is_attachment;
use super::candidates::{self, Answers, Candidate};
use super::file_names::{self, Role};
use super::groups::Unfinished;
use super::manifest::Manifest;
use super::{
    Entry, Folder, LoadError, Location, Notes, Result, groups, layout, pairing, solutions,
    statements, suite, unused,
};
use crate::check::values::{validate_answer, validate_input};
use crate::model::{Problem, Signature};
use crate::text::open_case;

/// A time limit this long that has no unit was probably meant in milliseconds.
const SUSPICIOUS_TIME_LIMIT: Duration = Duration::from_secs(250);
/// Larger case files are not checked against a function's signature, which keeps loading quick.
const MAX_CHECKED_BYTES: u64 = 1 << 20;

pub fn load(
    location: &Location,
    folder: &Folder,
    answers: Answers,
    unfinished: Option<&Unfinished>,
    notes: &mut Notes,
) -> Result<Problem> {
    let manifest = Manifest::read(folder)?;
    if manifest.keys.tests.is_some() || suite::has_known_layout(folder) {
        return suite::load(location, &manifest, notes);
    }
    let candidates = collect_candidates(folder, notes)?;
    let mut problem = assemble(location, &manifest, candidates, answers, unfinished, notes)?;
    statements::add(&mut problem.info, &manifest)?;
    solutions::read_into(&mut problem.authoring, folder, notes)?;
    Ok(problem)
}

/// Makes a problem from its settings and the candidates for its cases (see `candidates.rs`). The
/// result has neither statements nor solutions.
pub fn assemble(
    location: &Location,
    manifest: &Manifest<'_>,
    candidates: Vec<Candidate>,
    mut answers: Answers,
    unfinished: Option<&Unfinished>,
    notes: &mut Notes,
) -> Result<Problem> {
    let mut problem = manifest.problem_without_cases(location)?;

    // If some cases have answers, the checker reads answers, so a missing one is then a mistake.
    let has_answers = candidates.iter().any(Candidate::is_paired);
    let check = &mut problem.spec.check;
    if check.checker.as_ref().is_some_and(|checker| checker.interactive || !has_answers) {
        check.answers_optional = true;
        answers = Answers::Optional;
    }
    // This decides whether the reference makes answers for the cases of `[[cases]]` tables.
    let declared_get_answers = !check.answers_optional
        || has_answers
        || (candidates.is_empty() && problem.authoring.reference.is_some());

    let cases = candidates::into_cases(candidates, answers, &problem, notes)?;
    groups::add_cases(&mut problem, cases, manifest, declared_get_answers, unfinished)?;
    manifest.add_validator(&mut problem)?;
    unused::forbid(&problem, manifest)?;
    check_against_signature(&problem, answers)?;

    let time_limit = problem.spec.run.limits.time;
    if time_limit >= SUSPICIOUS_TIME_LIMIT && manifest.time_limit_lacks_unit() {
        let seconds = time_limit.as_secs();
        let advice = "for milliseconds, write a unit, as in \"500ms\"";
        notes.warn(&location.path, format!("has a time limit of {seconds} seconds; {advice}"));
    }
    Ok(problem)
}

/// Refuses the cases of a function-style problem that do not fit its signature, so that a bad case
/// is never blamed on a submission.
fn check_against_signature(problem: &Problem, answers: Answers) -> Result<()> {
    let Some(signature) = &problem.spec.build.function else { return Ok(()) };
    let mismatch = |path: &Path, validate: fn(&Signature, _) -> Result<(), String>| {
        if path.metadata().ok()?.len() > MAX_CHECKED_BYTES {
            return None;
        }
        let raw = false;
        let file = open_case(path, raw).map_err(|error| error.to_string());
        let cause = file.and_then(|file| validate(signature, file)).err()?;
        Some(format!("{} does not fit [function]: {cause}", path.display()))
    };
    let mut errors = Vec::new();
    for case in problem.spec.input_cases() {
        errors.extend(mismatch(&case.input, validate_input));
        // A checker program reads answers in its own way, and `tribunal generate`, for which
        // answers are optional, must be able to load a problem in order to replace bad ones.
        if problem.spec.check.checker.is_none() && answers == Answers::Required {
            errors.extend(mismatch(&case.answer, validate_answer));
        }
    }
    if errors.is_empty() {
        return Ok(());
    }
    Err(LoadError::BrokenCases(problem.info.path.clone(), errors))
}

/// Returns the candidates in `cases/` if there is one, or else those in and under the folder.
fn collect_candidates(folder: &Folder, notes: &mut Notes) -> Result<Vec<Candidate>> {
    let is_case_folder = |entry: &Entry| layout::is_case_folder(&entry.lower_name);
    if let Some(cases) = folder.only(&[layout::CASES])? {
        let outside = pairing::collect(folder, &|entry| is_case_folder(entry) && entry != cases);
        if let Some(stray) = outside.iter().flatten().find(|candidate| candidate.is_certain()) {
            let text = format!("is not used as a case: it lies outside {}", cases.path.display());
            notes.warn(stray.path(), text);
        }

        let cases = Folder::read(&cases.path)?;
        warn_of_unknown_files(&cases, notes);
        for group in cases.folders() {
            if Role::of(group.name()).is_none() && !is_attachment(group) {
                warn_of_unknown_files(&Folder::read(&group.path)?, notes);
            }
        }
        return pairing::collect(&cases, &|_| true);
    }
    if layout::is_marked_as_problem(folder) {
        return pairing::collect(folder, &|entry| entry.lower_name != layout::SOLUTIONS);
    }

    // In a folder that is not marked as a problem, only subfolders with the usual names are groups.
    for other in pairing::group_folders(folder).filter(|entry| !is_case_folder(entry)) {
        if Folder::read(&other.path).is_ok_and(|other| pairing::has_cases(&other)) {
            let text = "counts as another problem; to make it a group, move all cases into cases/";
            notes.warn(&other.path, text);
        }
    }
    pairing::collect(folder, &is_case_folder)
}

/// Warns of the files in `cases/` or in one of its groups that are probably misnamed cases.
fn warn_of_unknown_files(folder: &Folder, notes: &mut Notes) {
    for file in folder.files() {
        let is_case_file = file_names::parse(file.name(), None).is_some();
        if !is_case_file && !file.is_document() && !is_attachment(file) {
            notes.warn(&file.path, "is not used: cases are named like 1.in and 1.out");
        }
    }
}

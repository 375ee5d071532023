//! Decides which of an attempt's files are the submission for each problem. An attempt is all that
//! one student handed in at one time, and each `Item` is one of its files.
//!
//! `claims` tells which problem each file is named after. `start` finds the source where a problem's
//! program starts, and `selection` the files that go with it. `staging` gives those files one path,
//! and `leftovers` explains whatever remains.
//!
//! Two candidates that differ are never chosen between by guess, and a problem counts as missing
//! only if no file is left over that could be its submission.

mod attempt_file;
mod claims;
mod leftovers;
mod selection;
mod staging;
mod start;

use std::io;

use super::context::IntakeContext;
use super::item::Item;
use crate::class::review::Fact;
use crate::model::{Attempt, FileUse, MatchedWork, SuppliedFile};
use attempt_file::AttemptFile;

/// Matches the items of one attempt to the problems, by the teacher's `facts` where there are any. Only
/// a failure of the cache is an error.
pub fn match_attempt(
    items: &[Item],
    facts: &[&Fact],
    context: &IntakeContext,
) -> io::Result<Attempt> {
    let files = AttemptFile::list(items, context);
    let stated_program = |index| {
        facts.iter().find_map(|fact| match fact {
            Fact::Program { problem, path } if problem == context.names.id(index) => {
                Some(path.as_deref())
            }
            _ => None,
        })
    };
    let select = |index| {
        let stated = stated_program(index);
        if stated == Some(None) {
            return Err(MatchedWork::Missing(
                "nothing that was handed in is a program for this".to_owned(),
            ));
        }
        selection::select(index, &files, stated.flatten(), context)
    };
    let selections: Vec<_> = (0..context.problems.len()).map(select).collect();

    let mut unnamed: Vec<_> = files.iter().filter(|file| file.item.may_be_work()).collect();
    let mut libraries = Vec::new();
    for selection in selections.iter().flatten().flatten() {
        unnamed.retain(|file| !selection.named.contains(file));
        libraries.extend_from_slice(&selection.libraries);
    }

    let readable = items.iter().filter(|item| item.is_readable() && !item.is_folder);
    let readable_files =
        Vec::from_iter(readable.map(|item| SuppliedFile {
            name: item.shown_path.clone(),
            path: item.disk_path.clone(),
        }));
    let mut attempt = Attempt { readable_files, ..Attempt::default() };
    let mut used_for = vec![Vec::new(); files.len()];
    for (problem, selection) in selections.into_iter().enumerate() {
        attempt.work.push(match selection {
            Err(unjudgeable) => unjudgeable,
            Ok(None) => leftovers::explain_absence(problem, &unnamed, &libraries, &files),
            Ok(Some(selection)) => {
                // A library that another problem's program names is listed for that problem alone.
                let mut program = selection.named.clone();
                program.extend(selection.libraries.iter().filter(|file| unnamed.contains(file)));
                let program = selection::in_order(program);
                let matched = staging::stage(&selection, &program, items, context.cache)?;
                if let MatchedWork::Found { .. } = matched {
                    if stated_program(problem).is_none()
                        && has_other_version(problem, &program, &unnamed)
                    {
                        attempt.with_other_version.push(problem);
                    }
                    for file in program {
                        used_for[file.index].push(context.names.id(problem).to_owned());
                    }
                }
                matched
            }
        });
    }

    for (file, used_for) in files.iter().zip(used_for) {
        attempt.files.push(if used_for.is_empty() {
            file.item.report_unused(&leftovers::why_unused(file, &attempt.work, context))
        } else {
            FileUse { path: file.item.shown_path.clone(), used_for, ignored: None }
        });
    }
    Ok(attempt)
}

/// Returns whether an unused source is named after the problem, and differs from those of its program.
fn has_other_version(problem: usize, program: &[&AttemptFile], unused: &[&AttemptFile]) -> bool {
    unused.iter().any(|file| {
        file.is_source()
            && file.claim.as_ref().is_some_and(|claim| claim.problems.contains(&problem))
            && !file.is_test_or_backup(problem)
            && program.iter().all(|used| used.contents().contents != file.contents().contents)
    })
}

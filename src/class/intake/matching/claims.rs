//! Tells which problem each of an attempt's files is named after, by its own name or by that of a
//! folder around it.
//!
//! The outermost name decides, with one exception. A student may put everything in a folder that is
//! named after one problem, so an inner name counts instead if no source's outermost name stands
//! for that inner name's problem.

use std::collections::HashSet;
use std::path::Path;

use crate::class::intake::context::IntakeContext;
use crate::class::intake::file_names::file_name;
use crate::class::intake::item::Item;

/// The fact that a file is named after a problem.
#[derive(Clone, Copy)]
pub struct Claim<'a> {
    /// The problem's index in `ProblemNames`.
    pub problem: usize,
    /// The file itself, or the folder around it that bears the problem's name.
    pub named_path: &'a Path,
}

/// Returns the claim that counts for each of the attempt's files, or `None` for a file that is
/// named after no problem.
pub fn find_claims<'a>(items: &'a [Item], context: &IntakeContext) -> Vec<Option<Claim<'a>>> {
    let mut claims_by_item = Vec::new();
    let mut problems_with_source = HashSet::new();
    for item in items {
        let claims = claims_outermost_first(item, context);
        if let Some(outermost) = claims.first()
            && !item.is_folder
            && context.is_source(&item.name)
        {
            problems_with_source.insert(outermost.problem);
        }
        claims_by_item.push(claims);
    }

    let counting_claims = claims_by_item.iter().map(|claims| {
        let lacks_source = |claim: &&Claim| !problems_with_source.contains(&claim.problem);
        claims.iter().find(lacks_source).or(claims.first()).copied()
    });
    counting_claims.collect()
}

fn claims_outermost_first<'a>(item: &'a Item, context: &IntakeContext) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    if item.may_be_work() {
        for path in item.name.ancestors().filter(|path| path.file_name().is_some()) {
            let is_folder = item.is_folder || path != item.name;
            if let Some(problem) = context.names.find(&file_name(path), is_folder) {
                claims.insert(0, Claim { problem, named_path: path });
            }
        }
    }
    claims
}

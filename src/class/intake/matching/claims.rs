//! Tells which problem each of an attempt's files is named after, by its own name or by that of a
//! folder around it.
//!
//! The outermost name decides, with one exception. A student may put everything in a folder that is
//! named after one problem, so an inner name counts instead if no source's outermost name stands
//! for that inner name's problem.

use std::collections::HashSet;
use std::path::Path;

use crate::class::file_names::file_name;
use crate::class::intake::context::IntakeContext;
use crate::class::intake::item::{IN_TARGET, Item};

/// The fact that a file is named after a problem, or after several that share the name.
#[derive(Clone)]
pub struct Claim<'a> {
    /// The problems' indices in `ProblemNames`. There is at least one.
    pub problems: Vec<usize>,
    /// The file itself, or the folder around it that bears the name.
    pub named_path: &'a Path,
}

/// Returns the claim that counts for each of the attempt's files, or `None` for a file that is
/// named after no problem.
pub fn find_claims<'a>(items: &'a [Item], context: &IntakeContext) -> Vec<Option<Claim<'a>>> {
    let claims_by_item: Vec<_> =
        items.iter().map(|item| claims_outermost_first(item, context)).collect();
    let mut problems_with_source = HashSet::<usize>::new();
    for (item, claims) in items.iter().zip(&claims_by_item) {
        if item.may_be_work() && !item.is_folder && context.is_source(&item.name) {
            problems_with_source.extend(claims.iter().take(1).flat_map(|claim| &claim.problems));
        }
    }
    let lacks_source = |claim: &&Claim| !problems_with_source.contains(&claim.problems[0]);
    claims_by_item
        .iter()
        .map(|claims| claims.iter().find(lacks_source).or(claims.first()).cloned())
        .collect()
}

fn claims_outermost_first<'a>(item: &'a Item, context: &IntakeContext) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    if item.may_be_work() || item.state == IN_TARGET {
        for path in item.name.ancestors().filter(|path| path.file_name().is_some()) {
            let problems =
                context.names.find(&file_name(path), item.is_folder || path != item.name);
            if !problems.is_empty() {
                claims.insert(0, Claim { problems, named_path: path });
            }
        }
    }
    claims
}

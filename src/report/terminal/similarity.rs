//! The view of `similarity`, and the line for one group that `grade` shows too.

use super::layout::{BOLD, page, paint, section};
use crate::model::{SimilarGroup, Similarity};
use crate::report::wording::{counted, escape_line, join_nonempty, likeness_words};

pub const HEADING: &str = "similar submissions, as leads for a person to read";
const MAX_NAMED_MEMBERS: usize = 6;

pub fn similarity(found: &Similarity, submission_count: usize, archive_size: usize) -> String {
    let lines: Vec<_> = found.groups.iter().map(|group| escape_line(&group_line(group))).collect();
    let mut counts = vec![counted(submission_count, "submission")];
    if archive_size > 0 {
        counts.push(counted(archive_size, "archived file"));
    }
    counts.extend([counted(found.groups.len(), "group"), counted(found.pairs.len(), "pair")]);
    page([section(HEADING, &lines), paint(BOLD, counts.join(" · "))])
}

/// Describes a group. Control characters are not escaped here.
pub fn group_line(group: &SimilarGroup) -> String {
    let (named, others) = group.members.split_at(group.members.len().min(MAX_NAMED_MEMBERS));
    let mut names = named.join(", ");
    if !others.is_empty() {
        names += &format!(" and {} more", others.len());
    }
    let score =
        format!("{:.0}% {}", (group.similarity * 100.0 + 1e-9).floor(), likeness_words(group));
    join_nonempty(" · ", [score, group.problem.clone(), names])
}

//! Blackboard. A file is named `ASSIGNMENT_LOGIN_attempt_TIME_FILE`, with `attempt` in the teacher's
//! language, and every attempt has a receipt. A group's files have the group's name for a login.
//!
//! Blackboard takes no zip of feedback.

use jiff::civil::DateTime;
use regex::{Captures, regex};

use super::system::{AttemptTime, Attribution, Child, NameContext, System};
use crate::class::sheets::columns::{GradeColumn, parse_number};
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;

/// The name that stands in for the text file that Blackboard adds to each attempt.
pub const RECEIPT_NAME: &str = "Blackboard receipt.txt";

pub struct Blackboard;

impl System for Blackboard {
    /// The id still starts with the assignment's title, until `correct_names` removes it.
    fn parse_name(&self, child: &Child, _: &NameContext) -> Option<Attribution> {
        let parts = regex!(
            r"^(?<id>.+?_.+?)_[^_0-9]+_(?<time>[0-9]{4}(?:-[0-9]{2}){5})(?:_(?<file>.+)|\.txt)$"
        )
        .captures(&child.name)?;
        Some(Attribution {
            owner_id: parts["id"].to_owned(),
            attempt: AttemptTime::At(DateTime::strptime("%Y-%m-%d-%H-%M-%S", &parts["time"]).ok()?),
            file_name: parts.name("file").map_or(RECEIPT_NAME, |file| file.as_str()).to_owned(),
            ..Attribution::default()
        })
    }

    /// Removes the assignment's title from the ids. The title and a login may both hold underscores.
    /// So the title is the prefix, among those that all ids share, that leaves the most logins which a
    /// sheet lists, or else the longest.
    fn correct_names(&self, mut all: Vec<&mut Attribution>, context: &NameContext) {
        let Some(first) = all.first().map(|file| file.owner_id.clone()) else { return };
        let mut lengths: Vec<_> = first.match_indices('_').map(|(index, _)| index + 1).collect();
        lengths
            .retain(|&length| all.iter().all(|file| file.owner_id.starts_with(&first[..length])));
        let count_listed = |&length: &usize| {
            all.iter().filter(|file| context.listed.has(&file.owner_id[length..])).count()
        };
        let Some(title_length) = lengths.into_iter().max_by_key(count_listed) else { return };
        for file in &mut all {
            file.owner_id.drain(..title_length);
        }
    }

    fn recognise_sheet(&self, _: &Table, layout: &mut Layout) -> bool {
        let is_blackboard = layout.headings.iter().any(|heading| {
            parse_heading(heading).is_some()
                && (heading.contains('|') || heading.contains("[Total Pts"))
        });
        // Its first columns are the last name, first name, username and student id.
        if is_blackboard && layout.name_columns.len() < 2 {
            layout.name_columns = vec![1, 0];
        }
        if is_blackboard && layout.id_columns.is_empty() {
            layout.id_columns = vec![2, 3];
        }
        is_blackboard
    }

    fn grade_column(&self, _: &Table, layout: &Layout, index: usize) -> Option<GradeColumn> {
        let heading = layout.headings[index];
        let parts = parse_heading(heading)?;
        let id = parts.name("id").map_or("", |id| id.as_str());
        // A calculated column has `up to 100` after the colon, which does not match.
        let points = regex!(r":\s*([0-9][0-9.,]*)").captures(&parts["points"])?;
        let without_thousands_marks = regex!(r"[.,]([0-9]{3})\b").replace_all(&points[1], "$1");
        let max_points = parse_number(&without_thousands_marks);
        Some(GradeColumn::new(index, heading, &parts["title"], id, max_points))
    }
}

/// Splits a heading such as `HW 3 [Total Pts: 100 Score] |123`, in any language, into the groups
/// `title`, `points` for the text in brackets, and `id`, which may be absent.
fn parse_heading(heading: &str) -> Option<Captures<'_>> {
    regex!(r"^(?<title>.*?)\s*\[(?<points>[^\[\]:]*:[^\[\]]*)\]\s*(?:\|\s*(?<id>[0-9]+))?$")
        .captures(heading)
}

/// Returns the student's name from a receipt, whose first line has the form `Name: Student A (login)`
/// in any language.
pub fn name_on_receipt(receipt: &str) -> Option<String> {
    let (_, name_and_login) = receipt.lines().next()?.split_once(':')?;
    let name = name_and_login.rsplit_once('(')?.0.trim();
    (!name.is_empty()).then(|| name.to_owned())
}

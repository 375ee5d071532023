//! Moodle. A hand-in is named `NAME_ID_assignsubmission_KIND`, and only the last attempt is there.
//!
//! The id is a participant's number, or in a team assignment a group's id, so an id alone identifies
//! nobody. The grading worksheet, which `moodle_worksheet` reads, has each student's team.

use regex::regex;

use super::moodle_worksheet;
use super::system::{Attribution, Child, NameContext, Relation, System};
use crate::class::sheets::columns::{GradeColumn, parse_number};
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::identity::{alphanumeric_key, name_rotations};
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;
use crate::model::Student;

pub struct Moodle;

impl System for Moodle {
    fn parse_name(&self, child: &Child, _: &NameContext) -> Option<Attribution> {
        let pattern =
            regex!(r"^(?<name>.*?)(?:_(?<id>[0-9]+))?_assignsubmission_[a-z]+(?:_|$)(?<file>.*)$");
        let parts = pattern.captures(&child.name)?;
        let name = &parts["name"];
        // The default team has no id, and Moodle takes no feedback file for it.
        let id = parts.name("id").map(|id| id.as_str());
        // Moodle splits a feedback file's name at underscores, so the name may hold none.
        let spaced = name.replace('_', " ");
        Some(Attribution {
            owner_id: id.unwrap_or(name).to_owned(),
            owner_name: name.to_owned(),
            has_name_in_key: id.is_some(),
            file_name: parts["file"].to_owned(),
            feedback_name: id.map(|id| format!("{spaced}_{id}_assignsubmission_file_feedback.txt")),
            ..Attribution::default()
        })
    }

    fn recognise_sheet(&self, table: &Table, layout: &mut Layout) -> bool {
        moodle_worksheet::recognise(table, layout)
    }

    fn complete_entries(&self, entries: &mut Vec<RosterEntry>, table: &Table, layout: &Layout) {
        moodle_worksheet::complete_entries(entries, table, layout);
    }

    fn grade_column(&self, table: &Table, layout: &Layout, index: usize) -> Option<GradeColumn> {
        if layout.max_grade_column != Some(index + 1) {
            return None;
        }
        let max_points = parse_number(table.text(layout.body.start, index + 1))?;
        let heading = layout.headings[index];
        Some(GradeColumn::new(index, heading, heading, "", Some(max_points)))
    }

    /// A site may put a login or a group in front of the name.
    fn relation(&self, owner: &Student, entry: &RosterEntry) -> Relation {
        let owner = alphanumeric_key(&owner.name);
        let is_named = !entry.name.is_empty()
            && name_rotations(&entry.name).iter().any(|name| owner.ends_with(name));
        let is_anonymous = owner.ends_with(&alphanumeric_key(&entry.anonymous_name));
        let cannot_be_team = entry.name.is_empty() && entry.team.is_empty();
        if is_named || is_anonymous || cannot_be_team {
            Relation::Student
        } else {
            Relation::Unrelated
        }
    }
}

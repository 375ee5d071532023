//! Canvas. A file is named `NAME[_LATE]_USER_ATTACHMENT_FILE`, and only the last attempt is there.
//!
//! A group's files have the group's name and one member's id, and nothing lists the other members.
//! Feedback that is uploaded again is shown under the name of the attachment whose id it carries.

use std::collections::HashMap;

use regex::regex;

use super::system::{Attribution, Child, NameContext, Relation, System};
use crate::class::file_names::{has_extension, stem};
use crate::class::sheets::columns::{GradeColumn, parse_number};
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::identity::{alphanumeric_key, name_rotations};
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;
use crate::model::Student;

pub struct Canvas;

/// The parts of a file's name.
pub struct CanvasName<'a> {
    /// The student's or the group's name. Anonymous grading leaves it out.
    pub owner: &'a str,
    is_late: bool,
    /// The student's id, with `anon_` in front of it under anonymous grading.
    pub user: &'a str,
    /// A page of typed text or of a link has none.
    pub attachment: Option<&'a str>,
    pub file: &'a str,
    is_quiz: bool,
}

impl<'a> CanvasName<'a> {
    pub fn parse(name: &'a str, context: &NameContext) -> Option<Self> {
        let quiz = regex!(r"^(.*?)([0-9]+)_question_[0-9]+_([0-9]+)_(.+)$").captures(name);
        if let Some(parts) = quiz {
            let (_, [owner, user, attachment, file]) = parts.extract();
            let attachment = Some(attachment);
            return Some(Self { owner, is_late: false, user, attachment, file, is_quiz: true });
        }

        // A group's name may end in a number, as `team_1` does, and a file's may start with one.
        let plain = Self::split(name, None)?;
        let longer_owner = plain.owner.len() + "_".len() + plain.user.len();
        let Some(numbered) = Self::split(name, Some(longer_owner)) else {
            return Some(plain);
        };
        let is_numbered = match context.listed.with_system_id(numbered.user) {
            Some(_) => !context
                .listed
                .with_system_id(plain.user)
                .is_some_and(|entry| is_name_of(plain.owner, entry)),
            None => context.listed.is_empty() && plain.user.len() <= 2 && numbered.user.len() > 2,
        };
        Some(if is_numbered && !plain.is_late { numbered } else { plain })
    }

    /// Splits a name after an owner's name of this many bytes, or else before the first ids.
    fn split(name: &'a str, owner_length: Option<usize>) -> Option<Self> {
        let parts = regex!(
            r"(?:^|_)(?<late>LATE_|late_)?(?<user>[0-9]+|anon_[0-9A-Za-z]+)_(?:(?<attachment>[0-9]+)_(?<file>.+)|(?<page>(?:text|link)\.html))$"
        )
        .captures_at(name, name.floor_char_boundary(owner_length.unwrap_or(0)))?;
        let start = parts.get_match().start();
        let user = parts.name("user")?.as_str();
        let lacks_owner = start == 0 && !name.starts_with('_') && !user.starts_with("anon_");
        if lacks_owner || owner_length.is_some_and(|length| start != length) {
            return None;
        }
        Some(Self {
            owner: &name[..start],
            is_late: parts.name("late").is_some(),
            user,
            attachment: parts.name("attachment").map(|id| id.as_str()),
            file: parts.name("file").or(parts.name("page"))?.as_str(),
            is_quiz: false,
        })
    }

    /// Returns the name for feedback, if the attachment's own name suits text or a zip.
    fn feedback_name(&self, context: &NameContext) -> Option<String> {
        let is_text = context.catalog.all().iter().any(|known| known.is_code(self.file.as_ref()))
            || has_extension(self.file, &["txt", "md"]);
        let extension = if is_text { "txt" } else { "zip" };
        if self.is_quiz || !(is_text || has_extension(self.file, &["zip"])) {
            return None;
        }
        // Canvas takes the first two numbers between underscores for the ids.
        let mut owner = regex!(r"(^|_)([0-9]+)").replace_all(self.owner, "-$2").into_owned();
        if !owner.is_empty() {
            owner.push('_');
        }
        let late = if self.is_late { "LATE_" } else { "" };
        Some(format!("{owner}{late}{}_{}_feedback.{extension}", self.user, self.attachment?))
    }
}

impl System for Canvas {
    fn parse_name(&self, child: &Child, context: &NameContext) -> Option<Attribution> {
        if child.is_folder {
            return None;
        }
        let name = CanvasName::parse(&child.name, context)?;
        Some(Attribution {
            owner_id: name.user.trim_start_matches("anon_").to_owned(),
            owner_name: name.owner.to_owned(),
            has_name_in_key: true,
            is_late: (!name.is_quiz).then_some(name.is_late),
            file_name: name.file.to_owned(),
            feedback_name: name.feedback_name(context),
            ..Attribution::default()
        })
    }

    /// Removes the numbers that Canvas adds to repeated uploads. A number stays if it is part of a
    /// problem's name, or if two of the student's files would have the same name without it.
    fn correct_names(&self, all: Vec<&mut Attribution>, context: &NameContext) {
        let mut by_original_name: HashMap<_, Vec<_>> = HashMap::new();
        for attribution in all {
            let name = &attribution.file_name;
            let original = match without_upload_number(name) {
                Some(original) if !context.problems.ends_with_problem(&stem(name)) => original,
                _ => name.clone(),
            };
            let key = (attribution.owner_id.clone(), original);
            by_original_name.entry(key).or_default().push(attribution);
        }
        for ((_, original), mut attributions) in by_original_name {
            if let [only] = &mut attributions[..] {
                only.file_name = original;
            }
        }
    }

    fn recognise_sheet(&self, table: &Table, layout: &mut Layout) -> bool {
        let is_points_row =
            |&row: &usize| table.texts(row).any(|text| alphanumeric_key(text) == "pointspossible");
        let points_row = layout.body.clone().take(3).find(is_points_row);
        let has_marks = points_row.is_some() || layout.column_titled("SIS Login ID").is_some();
        if !has_marks {
            return false;
        }
        let Some(id_column) = layout.column_titled("ID") else {
            return false;
        };
        layout.points_row = points_row;
        layout.put_id_column_first(id_column);
        true
    }

    fn complete_entries(&self, entries: &mut Vec<RosterEntry>, _: &Table, _: &Layout) {
        entries.retain(|entry| !entry.ids.is_empty() && !is_test_student(&entry.name));
    }

    fn grade_column(&self, table: &Table, layout: &Layout, index: usize) -> Option<GradeColumn> {
        let heading = layout.headings[index];
        let points = layout.points_row.map_or("", |row| table.text(row, index));
        // Anything but a number is `(read only)` in some language.
        let max_points = if points.is_empty() { None } else { Some(parse_number(points)?) };
        let (title, id) = match regex!(r"^(.*?)\s*\(([0-9]+)\)$").captures(heading) {
            Some(parts) => parts.extract().1.into(),
            // A column that a teacher has added has points, and no id yet.
            None => (max_points.map(|_| heading)?, ""),
        };
        Some(GradeColumn::new(index, heading, title, id, max_points))
    }

    fn relation(&self, owner: &Student, entry: &RosterEntry) -> Relation {
        let is_anonymous = owner.name == owner.key;
        if is_anonymous || is_name_of(&owner.name, entry) {
            Relation::Student
        } else {
            Relation::Group
        }
    }
}

/// Returns whether the name in a file's name is this student's. A quiz's files, and older versions of
/// Canvas, leave out the letters outside ASCII.
fn is_name_of(owner: &str, entry: &RosterEntry) -> bool {
    let in_ascii: String = entry.name.chars().filter(char::is_ascii).collect();
    let owner = alphanumeric_key(owner);
    entry.name.is_empty()
        || [&entry.name, &in_ascii].into_iter().any(|name| name_rotations(name).contains(&owner))
}

/// Returns whether a name, from a sheet or a download, is that of the account behind Canvas's student
/// view.
pub fn is_test_student(name: &str) -> bool {
    matches!(&*alphanumeric_key(name), "studenttest" | "teststudent")
}

/// Turns `Adder-2.java` into `Adder.java`. Returns `None` if there is no such number.
fn without_upload_number(file_name: &str) -> Option<String> {
    // The stem must be more than dots, so that the result is never `.` or `..`.
    let pattern = regex!(r"^(.*[^.].*)-[1-9][0-9]?(\.[^-]*|)$");
    let (_, [stem, extension]) = pattern.captures(file_name)?.extract();
    Some(format!("{stem}{extension}"))
}

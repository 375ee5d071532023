//! Brightspace. Each attempt is a folder such as `40101-7700 - Student A - Mar 5, 2026 926 PM`, or
//! its files have such a name with ` - FILE` after it. A site may add a student number, and a group's
//! name comes before that of the member who handed in.
//!
//! The first number stands for the student or the group, and is in no sheet. So students are matched
//! by their names.

use regex::regex;

use super::system::{AttemptTime, Attribution, Child, NameContext, System};
use crate::class::sheets::columns::{GradeColumn, parse_number};
use crate::class::sheets::dates::parse_time;
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;

pub struct Brightspace;

impl System for Brightspace {
    fn parse_name(&self, child: &Child, _: &NameContext) -> Option<Attribution> {
        // The date is the first part that has a year and ends in a time of day, which has no colon.
        let parts = regex!(
            r"^(?<id>[0-9]+)-[0-9]+ - (?<owner>.+?) ?- (?<date>(?:[^-]|-\S)*?[0-9]{4}(?:[^-]|-\S)*?) (?<hour>[0-9]{1,2})(?<minute>[0-9]{2})(?<half> ?[APap]\.?[Mm]\.?)?(?: - (?<file>.+))?$"
        )
        .captures(&child.name)?;
        let half = parts.name("half").map_or("", |half| half.as_str());
        let time = format!("{} {}:{}{half}", &parts["date"], &parts["hour"], &parts["minute"]);
        let file = parts.name("file");
        let attempt_name = &child.name[..file.map_or(child.name.len(), |file| file.start() - 3)];
        let separator = if file.is_some() { " - " } else { "/" };

        let is_number = |word: &&str| word.bytes().filter(u8::is_ascii_digit).count() > 3;
        let mut student_number = None;
        let mut names = Vec::new();
        for part in parts["owner"].split(" - ") {
            let (numbers, words): (Vec<_>, Vec<_>) = part.split_whitespace().partition(is_number);
            student_number = student_number.or(numbers.first().map(|&number| number.to_owned()));
            names.extend((!words.is_empty()).then(|| words.join(" ")));
        }
        Some(Attribution {
            owner_id: parts["id"].to_owned(),
            owner_name: names.pop().unwrap_or_default(),
            has_name_in_key: true,
            student_number,
            group: (!names.is_empty()).then(|| names.join(" - ")),
            attempt: parse_time(&time).map_or(AttemptTime::Unreadable(time), AttemptTime::At),
            file_name: file.map_or("", |file| file.as_str()).to_owned(),
            feedback_name: Some(format!("{attempt_name}{separator}feedback.txt")),
            ..Attribution::default()
        })
    }

    fn recognise_sheet(&self, _: &Table, layout: &mut Layout) -> bool {
        layout.column_titled("End-of-Line Indicator").is_some()
            || layout.headings.iter().any(|heading| heading.contains("MaxPoints:"))
    }

    fn complete_entries(&self, entries: &mut Vec<RosterEntry>, _: &Table, _: &Layout) {
        for entry in entries {
            entry.ids = entry.ids.iter().map(|id| id.trim_start_matches('#').to_owned()).collect();
            entry.ids.retain(|id| !id.is_empty());
        }
    }

    /// Reads a heading such as `HW 3 Points Grade <Numeric MaxPoints:10 Weight:5>`.
    fn grade_column(&self, _: &Table, layout: &Layout, index: usize) -> Option<GradeColumn> {
        let heading = layout.headings[index];
        let name = heading.split(" <").next()?;
        let points = regex!(r"<[^<>]*?\bMaxPoints:([0-9.,]+)").captures(heading);
        let title = name.strip_suffix(" Points Grade");
        if title.is_none() && (points.is_none() || name.ends_with(" Symbol")) {
            return None;
        }
        let max_points = points.and_then(|points| parse_number(&points[1]));
        Some(GradeColumn::new(index, heading, title.unwrap_or(name), "", max_points))
    }
}

//! Reads the students in the rows of a sheet (a roster or a gradebook), by the columns that
//! `layout` found. In a bare list without such columns, each cell is taken for an id or a part of a
//! name by its look.

use std::collections::HashMap;

use jiff::civil::DateTime;
use regex::regex;

use super::headings::Heading;
use super::layout::Layout;
use super::table::Table;
use crate::model::{Extension, Student};

/// One student in a sheet. A text that the sheet does not give is empty.
#[derive(Clone, Default)]
pub struct RosterEntry {
    pub name: String,
    /// The student's ids, with the course system's own first.
    pub ids: Vec<String>,
    /// How messages and review.toml name the student, such as `Sam Alpha (417)`. No two have the same.
    pub label: String,
    /// The student's rows in the table. There are several if the student is in several sections.
    pub rows: Vec<usize>,
    pub sections: Vec<String>,
    /// A group that may be a team that hands in together, or merely a tutorial group.
    pub group: String,
    /// The team for which the course system keeps one hand-in, under the team's name.
    pub team: String,
    /// The word that stands for the student's name under anonymous grading.
    pub anonymous_name: String,
    /// Whether the student submitted something, if the sheet shows that.
    pub has_submitted: Option<bool>,
    pub submitted_at: Option<DateTime>,
    pub extension: Option<Extension>,
    /// Whether the course system allows no change to the grade.
    pub is_locked: bool,
    /// What the gradebook's column has for the student. It is `None` if no gradebook lists them.
    pub cell: Option<CellState>,
}

/// What a gradebook's cell holds before it is filled. Of two states, the later needs more care.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum CellState {
    Empty,
    /// Tribunal wrote this in an earlier run.
    Own(String),
    /// The course system says that there is work to grade.
    AwaitsGrade,
    /// Somebody else wrote this.
    Foreign(String),
    /// The student is excused, or the grade is locked.
    Closed,
}

impl RosterEntry {
    pub fn as_student(&self) -> Student {
        Student {
            key: self.label.clone(),
            name: self.name.clone(),
            ids: self.ids.clone(),
            on_roster: Some(true),
        }
    }
}

/// The students of a sheet, in the order of their rows.
#[derive(Default)]
pub struct ParsedEntries {
    pub entries: Vec<RosterEntry>,
    /// Whether a spreadsheet has rounded any id, as in `2.02E+09`. Such ids are left out.
    pub has_rounded_ids: bool,
}

/// The cells of one row that identify its student.
struct StudentCells<'a> {
    names: Vec<&'a str>,
    ids: Vec<&'a str>,
}

/// Reads an entry for each student, and skips the rows that are no student's.
pub fn parse_entries(table: &Table, layout: &Layout) -> ParsedEntries {
    let mut occurrences = HashMap::new();
    if !layout.has_student_columns() {
        for text in layout.body.clone().flat_map(|row| table.texts(row)) {
            *occurrences.entry(text).or_default() += 1;
        }
    }

    let group_column = layout.column_of(Heading::Group);
    let section_column = layout.column_of(Heading::Section);
    let mut parsed = ParsedEntries::default();
    let mut index_by_student = HashMap::new();
    for row in layout.body.clone().filter(|&row| Some(row) != layout.points_row) {
        let cells = if layout.has_student_columns() {
            StudentCells {
                names: filled_cells(table, row, &layout.name_columns),
                ids: filled_cells(table, row, &layout.id_columns),
            }
        } else {
            guess_student_cells(table, row, &occurrences)
        };
        let name = cells.names.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");

        let mut ids = Vec::new();
        for id in cells.ids {
            if regex!(r"^[0-9][.,][0-9]+E\+[0-9]+$").is_match(id) {
                parsed.has_rounded_ids = true;
            } else {
                ids.push(without_spreadsheet_marks(id).to_owned());
            }
        }
        // A row of punctuation, such as a ruler or a code fence, is no student's.
        if !ids.iter().chain([&name]).any(|text| text.contains(char::is_alphanumeric)) {
            continue;
        }

        // Two rows are one student's only if they have ids, since namesakes are common.
        let entries = &mut parsed.entries;
        let mut index = entries.len();
        if !ids.is_empty() {
            index = *index_by_student.entry((name.clone(), ids.clone())).or_insert(index);
        }
        if index == entries.len() {
            entries.push(RosterEntry { name, ids, ..RosterEntry::default() });
        }
        let entry = &mut entries[index];
        let cell = |column: Option<usize>| column.map_or("", |column| table.text(row, column));
        entry.rows.push(row);
        entry.group = cell(group_column).to_owned();
        // Canvas lists a student's sections as `A, B, and C`.
        let sections = regex!(r",? and |, ").split(cell(section_column));
        entry.sections.extend(sections.filter(|name| !name.is_empty()).map(str::to_owned));
    }
    parsed
}

fn filled_cells<'a>(table: &'a Table, row: usize, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|&column| table.text(row, column)).filter(|text| !text.is_empty()).collect()
}

/// Sorts the cells of a bare list's row into ids and parts of a name. `occurrences` counts each
/// text in the whole list.
fn guess_student_cells<'a>(
    table: &'a Table,
    row: usize,
    occurrences: &HashMap<&str, usize>,
) -> StudentCells<'a> {
    let filled = table.texts(row).filter(|text| !text.is_empty());
    let (mut ids, mut names): (Vec<_>, Vec<_>) = filled.partition(|text| looks_like_id(text));
    // An id that several rows share is really a section or a year, unless it is the row's only
    // cell.
    if ids.len() + names.len() > 1 {
        ids.retain(|id| occurrences[id] == 1);
    }
    names.truncate(2);
    StudentCells { names, ids }
}

/// Returns whether a text looks like a login, a student number or an email address.
fn looks_like_id(text: &str) -> bool {
    let is_login = text.is_ascii() && !text.contains(|c: char| c.is_ascii_uppercase());
    !text.contains(' ') && (is_login || text.contains(|c: char| c.is_ascii_digit() || c == '@'))
}

/// Removes what a spreadsheet adds to an id: the decimals of `417.0`, or the apostrophe of `'417`.
fn without_spreadsheet_marks(id: &str) -> &str {
    match regex!(r"^([0-9]+)[.,]00?$").captures(id) {
        Some(parts) => &id[..parts[1].len()],
        None => id.trim_start_matches('\''),
    }
}

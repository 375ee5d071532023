//! Reads the students in the rows of a sheet (a roster or a gradebook), by the columns that
//! `layout` found. In a bare list without such columns, each cell is taken for an id or a part of a
//! name by its look.

use std::collections::HashMap;

use regex::regex;

use super::identity::alphanumeric_key;
use super::layout::{Layout, split_trailing_number};
use super::table::Table;
use crate::model::CourseSystem;

/// One student in a sheet.
#[derive(Clone)]
pub struct RosterEntry {
    pub name: String,
    /// The student's ids, with the course system's own first.
    pub ids: Vec<String>,
    /// The student's rows in the table. There are several if the student is in several sections.
    pub rows: Vec<usize>,
    /// Whether the sheet shows that the student submitted something. Only a gradebook sets this.
    pub has_submitted: bool,
}

impl RosterEntry {
    /// Returns how messages name the student: `Sam Alpha (417)`, or whichever part is known.
    pub fn label(&self) -> String {
        match self.ids.first() {
            Some(id) if self.name.is_empty() => id.clone(),
            Some(id) => format!("{} ({id})", self.name),
            None => self.name.clone(),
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

    let mut parsed = ParsedEntries::default();
    let mut index_by_student = HashMap::new();
    for row in layout.body.clone().filter(|&row| Some(row) != layout.points_row) {
        let mut cells = if layout.has_student_columns() {
            StudentCells {
                names: filled_cells(table, row, &layout.name_columns),
                ids: filled_cells(table, row, &layout.id_columns),
            }
        } else {
            guess_student_cells(table, row, &occurrences)
        };
        let name = cells.names.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");

        if layout.system == CourseSystem::Moodle {
            let (_, participant_number) = split_trailing_number(table.text(row, 0));
            if participant_number.is_empty() {
                continue;
            }
            cells.ids[0] = participant_number;
        }
        if layout.system == CourseSystem::Canvas && (cells.ids.is_empty() || is_test_student(&name))
        {
            continue;
        }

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
        let index = *index_by_student.entry((name.clone(), ids.clone())).or_insert(entries.len());
        match entries.get_mut(index) {
            Some(entry) if !ids.is_empty() => entry.rows.push(row),
            _ => entries.push(RosterEntry { name, ids, rows: vec![row], has_submitted: false }),
        }
    }
    parsed
}

/// Returns whether a name, from a sheet or a download, is that of the account behind Canvas's
/// student view.
pub fn is_test_student(name: &str) -> bool {
    matches!(&*alphanumeric_key(name), "studenttest" | "teststudent")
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

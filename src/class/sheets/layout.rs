//! Finds the header of a sheet (a roster or a gradebook), the course system that exported it, and
//! the columns that identify its students.
//!
//! Known headings are used where there are any. A course system's sheet in an unknown language is
//! recognised by its shape.

use std::ops::Range;

use regex::{Captures, regex};

use super::headings::Heading;
use super::identity::alphanumeric_key;
use super::table::{HEADER_SEARCH_ROWS, Table, count_headings};
use crate::model::CourseSystem;

/// What the rows and columns of a table mean. Rows and columns are given by index.
#[derive(Default)]
pub struct Layout<'a> {
    pub system: CourseSystem,
    /// The texts of the header's cells. It is empty if there is no header.
    pub headings: Vec<&'a str>,
    /// The rows below the header.
    pub body: Range<usize>,
    /// The columns that make up a student's name, in the order in which they are joined.
    pub name_columns: Vec<usize>,
    /// The columns of ids, with the course system's own id first.
    pub id_columns: Vec<usize>,
    /// Canvas's row of points possible.
    pub points_row: Option<usize>,
    /// Moodle's column of the maximum grade, which directly follows that of the grade.
    pub max_grade_column: Option<usize>,
}

impl<'a> Layout<'a> {
    pub fn detect(table: &'a Table) -> Self {
        let mut layout = Self { body: 0..table.rows.len(), ..Self::default() };
        if let Some(header) = find_header(table) {
            layout.headings = table.texts(header).collect();
            layout.body.start = header + 1;
        }

        layout.name_columns = layout.find_name_columns();
        layout.id_columns = layout.columns_of(Heading::Id).collect();
        layout.points_row =
            layout.body.clone().take(3).find(|&row| {
                table.texts(row).any(|text| alphanumeric_key(text) == "pointspossible")
            });
        layout.max_grade_column = layout.find_max_grade_column(table);
        layout.detect_system(table);
        layout
    }

    /// Returns whether any column is known to hold names or ids.
    pub fn has_student_columns(&self) -> bool {
        !self.name_columns.is_empty() || !self.id_columns.is_empty()
    }

    pub fn columns_of(&self, heading: Heading) -> impl Iterator<Item = usize> {
        (0..self.headings.len())
            .filter(move |&column| Heading::parse(self.headings[column]) == Some(heading))
    }

    fn column_titled(&self, title: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.eq_ignore_ascii_case(title))
    }

    fn find_name_columns(&self) -> Vec<usize> {
        let first = self.columns_of(Heading::FirstName).next();
        let last = self.columns_of(Heading::LastName).next();
        let name = self.columns_of(Heading::Name).next();
        match (first, last, name) {
            // Beside a first name, `Name` and `Nom` mean the family name.
            (Some(first), Some(last), _) | (Some(first), None, Some(last)) => vec![first, last],
            // Beside a family name, the Korean for "name" means the given name, which comes second.
            (None, Some(last), Some(given)) if alphanumeric_key(self.headings[given]) == "이름" =>
            {
                vec![last, given]
            }
            _ => Vec::from_iter(name.or(first).or(last)),
        }
    }

    /// Finds Moodle's maximum grade by its heading, or else as the last column that has the same
    /// number, such as `100.00`, in every row. That search skips the first three columns and the
    /// last two.
    fn find_max_grade_column(&self, table: &Table) -> Option<usize> {
        let is_constant_decimal = |&column: &usize| {
            let value = table.text(self.body.start, column);
            regex!(r"^[0-9]+[.,][0-9]{2,5}$").is_match(value)
                && self.body.clone().all(|row| table.text(row, column) == value)
        };
        let mut middle_columns = 3..self.headings.len().saturating_sub(2);
        let column = self.columns_of(Heading::MaxGrade).next();
        // The columns of the participant and the grade come before the maximum.
        column.or_else(|| middle_columns.rfind(is_constant_decimal)).filter(|&column| column > 1)
    }

    /// Sets `system`, and completes the columns of names and ids by what that system always writes.
    fn detect_system(&mut self, table: &Table) {
        let is_blackboard = self.headings.iter().any(|heading| {
            parse_blackboard_heading(heading).is_some()
                && (heading.contains('|') || heading.contains("[Total Pts"))
        });
        let has_canvas_marks =
            self.points_row.is_some() || self.column_titled("SIS Login ID").is_some();
        let has_moodle_marks =
            self.max_grade_column.is_some() || self.column_titled("Grade can be changed").is_some();

        let mut system_id_column = None;
        if is_blackboard {
            self.system = CourseSystem::Blackboard;
            // Its first columns are the last name, first name, username and student id.
            if self.name_columns.len() < 2 && self.id_columns.is_empty() {
                self.name_columns = vec![1, 0];
                self.id_columns = vec![2, 3];
            }
        } else if has_canvas_marks && let Some(column) = self.column_titled("ID") {
            self.system = CourseSystem::Canvas;
            system_id_column = Some(column);
        } else if has_moodle_marks && lists_participants(table, self.body.clone()) {
            self.system = CourseSystem::Moodle;
            system_id_column = Some(0);
            // The name is second, unless grading is anonymous and the maximum comes earlier.
            if self.name_columns.is_empty() && self.max_grade_column > Some(3) {
                self.name_columns.push(1);
            }
        }

        if self.has_student_columns() {
            self.id_columns.extend(self.find_unlabelled_email_column(table));
        }
        if let Some(system_column) = system_id_column {
            self.id_columns.retain(|&column| column != system_column);
            self.id_columns.insert(0, system_column);
        }
    }

    fn find_unlabelled_email_column(&self, table: &Table) -> Option<usize> {
        (0..self.headings.len()).find(|column| {
            let text = table.text(self.body.start, *column);
            text.contains('@') && !text.contains(' ') && !self.id_columns.contains(column)
        })
    }
}

/// Splits a heading such as `HW 3 [Total Pts: 100 Score] |123`, in any language, into the groups
/// `title`, `points` for the text in brackets, and `id`, which may be absent.
pub fn parse_blackboard_heading(heading: &str) -> Option<Captures<'_>> {
    regex!(r"^(?<title>.*?)\s*\[(?<points>[^\[\]:]*:[^\[\]]*)\]\s*(?:\|\s*(?<id>[0-9]+))?$")
        .captures(heading)
}

/// Splits `Participant 123` before the digits at its end. Either part may be empty.
pub fn split_trailing_number(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// Returns the first row with the most known headings, or else a row of words above rows of ids.
fn find_header(table: &Table) -> Option<usize> {
    let row_count = table.rows.len().min(HEADER_SEARCH_ROWS);
    let has_several_cells = |row| table.texts(row).filter(|text| !text.is_empty()).count() > 1;

    let mut header = None;
    let mut max_headings = 0;
    for row in 0..row_count {
        let heading_count = count_headings(&table.rows[row]);
        // Further down a bare list, `user` or `Nome` is somebody's name.
        if heading_count > max_headings && (row < 4 || has_several_cells(row)) {
            header = Some(row);
            max_headings = heading_count;
        }
    }
    if header.is_some() {
        return header;
    }

    let row = (0..row_count).find(|&row| has_several_cells(row))?;
    let rows_below = row + 1..row_count;
    let looks_like_id =
        |row, column| table.text(row, column).contains(|c: char| c.is_ascii_digit() || c == '@');
    let heads_ids = (0..table.rows[row].len()).any(|column| {
        !looks_like_id(row, column) && rows_below.clone().all(|below| looks_like_id(below, column))
    });
    (heads_ids && !rows_below.is_empty()).then_some(row)
}

/// Returns whether every student's row starts like Moodle's `Participant 123`, with the same word
/// in any language.
fn lists_participants(table: &Table, body: Range<usize>) -> bool {
    let mut shared_word = None;
    for row in body {
        let (word, number) = split_trailing_number(table.text(row, 0));
        // A row with no number and no name beside it, such as a row of averages, is no student's.
        if number.is_empty() && (word.is_empty() || table.text(row, 1).is_empty()) {
            continue;
        }
        if number.is_empty() || *shared_word.get_or_insert(word) != word {
            return false;
        }
    }
    // A short ASCII word is likelier the start of a login, as in `s123`.
    shared_word.is_some_and(|word| word.len() > 4 || !word.is_ascii())
}

//! Finds the header of a sheet (a roster or a gradebook), and the columns whose headings are known.
//! A course system then adds what it knows of its own sheets (see `class::systems`).

use std::ops::Range;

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
    /// Moodle's column of feedback comments.
    pub comment_column: Option<usize>,
}

impl<'a> Layout<'a> {
    pub fn by_headings(table: &'a Table) -> Self {
        let mut layout = Self { body: 0..table.rows.len(), ..Self::default() };
        if let Some(header) = find_header(table) {
            layout.headings = table.texts(header).collect();
            layout.body.start = header + 1;
        }

        layout.name_columns = layout.find_name_columns();
        layout.id_columns = layout.columns_of(Heading::Id).collect();
        layout
    }

    /// Returns whether any column is known to hold names or ids.
    pub fn has_student_columns(&self) -> bool {
        !self.name_columns.is_empty() || !self.id_columns.is_empty()
    }

    pub fn column_of(&self, heading: Heading) -> Option<usize> {
        self.columns_of(heading).next()
    }

    fn columns_of(&self, heading: Heading) -> impl Iterator<Item = usize> {
        (0..self.headings.len())
            .filter(move |&column| Heading::parse(self.headings[column]) == Some(heading))
    }

    pub fn column_titled(&self, title: &str) -> Option<usize> {
        self.headings.iter().position(|heading| heading.eq_ignore_ascii_case(title))
    }

    fn find_name_columns(&self) -> Vec<usize> {
        let first = self.column_of(Heading::FirstName);
        let last = self.column_of(Heading::LastName);
        let name = self.column_of(Heading::Name);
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

    /// Makes `column` the one with the course system's own id.
    pub fn put_id_column_first(&mut self, column: usize) {
        self.id_columns.retain(|&other| other != column);
        self.id_columns.insert(0, column);
    }

    pub fn add_unlabelled_email_column(&mut self, table: &Table) {
        let has_address = |column: &usize| {
            let text = table.text(self.body.start, *column);
            text.contains('@') && !text.contains(' ') && !self.id_columns.contains(column)
        };
        if self.has_student_columns()
            && let Some(column) = (0..self.headings.len()).find(has_address)
        {
            self.id_columns.push(column);
        }
    }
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

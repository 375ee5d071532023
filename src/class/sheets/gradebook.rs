//! A course system's sheet of grades: its students, and the column that an assignment fills.
//!
//! Moodle's grading worksheet also records when each student submitted and who has an extension,
//! which Moodle's download of the submissions does not. This file adds those facts to the
//! `Download`; `fill` writes the grades.

use std::path::Path;

use regex::regex;

use super::columns::{GradeColumn, choose_column};
use super::dates::{parse_extension, parse_time};
use super::headings::Heading;
use super::layout::Layout;
use super::matching::Match;
use super::messages::{SheetError, warn_about};
use super::roster::Roster;
use super::table::Table;
use crate::model::{Attempt, CourseSystem, Download, MatchedWork};

const NO_HEADER: &str = "it has no header; export it again, or add a first row with Name or ID \
                         and the assignment's title";
const NOT_IN_DOWNLOAD: &str = "the course system shows a submission, but the download lacks it";
/// Moodle's columns of times are looked for among this many columns, since headings are compared in
/// pairs.
const MAX_SEARCHED_COLUMNS: usize = 100;

/// A sheet that has been read, and is ready to be filled with one assignment's grades.
pub struct Gradebook {
    pub(super) table: Table,
    pub(super) roster: Roster,
    pub(super) grade_column: GradeColumn,
    /// The mark to write before a grade's decimals: a point or a comma.
    pub(super) decimal_mark: &'static str,
    /// The column of feedback comments, which only Moodle has.
    pub(super) comment_column: Option<usize>,
    /// The column of submission times, which only Moodle has.
    time_column: Option<usize>,
}

impl Gradebook {
    /// Reads the sheet at `path`. The grades will go to the column that `column` names, or else to
    /// the column named like the assignment's `title`, or else to the only column for grades.
    pub fn read(path: &Path, column: Option<&str>, title: &str) -> Result<Self, SheetError> {
        Table::read(path)
            .and_then(|table| Self::from_table(path, table, column, title))
            .map_err(|cause| SheetError::new(path, &cause))
    }

    pub(super) fn from_table(
        path: &Path,
        table: Table,
        column: Option<&str>,
        title: &str,
    ) -> Result<Self, String> {
        let layout = Layout::detect(&table);
        let mut roster = Roster::from_table(path, &table, &layout)?;
        if !layout.has_student_columns() {
            return Err(NO_HEADER.to_owned());
        }
        let grade_column = choose_column(&table, &layout, column, title)?;

        let mut comment_column = None;
        let mut time_column = None;
        if layout.system == CourseSystem::Moodle {
            comment_column = layout.columns_of(Heading::Feedback).next();
            if let Some([submitted, graded]) = find_time_columns(&layout.headings) {
                time_column = Some(submitted);
                for entry in &mut roster.entries {
                    let time = table.text(entry.rows[0], submitted);
                    entry.has_submitted = time.contains(char::is_numeric);
                }
                // In any language, the comments are last and follow the time of the grade.
                if graded + 2 == layout.headings.len() {
                    comment_column.get_or_insert(graded + 1);
                }
            }
        }

        Ok(Self {
            decimal_mark: guess_decimal_mark(&table, &layout, grade_column.index),
            comment_column: comment_column.filter(|&index| index != grade_column.index),
            time_column,
            grade_column,
            roster,
            table,
        })
    }

    /// Returns the students that the sheet lists.
    pub fn roster(&self) -> Roster {
        self.roster.clone()
    }

    /// Gives an unreadable attempt to each student whose submission the sheet shows but the
    /// download lacks, so that their work does not count as missing and score zero.
    pub fn add_undownloaded_submissions(
        &self,
        download: &mut Download,
        problem_count: usize,
        warnings: &mut Vec<String>,
    ) {
        let Some(time_column) = self.time_column else { return };
        let matches = self.roster.match_download(download);
        let mut affected = Vec::new();
        for (hand_in, found) in download.hand_ins.iter_mut().zip(matches) {
            let Match::Certain(index) = found else { continue };
            let entry = &self.roster.entries[index];
            if hand_in.attempts.is_empty() && entry.has_submitted {
                hand_in.attempts.push(Attempt {
                    time: parse_time(self.table.text(entry.rows[0], time_column)),
                    work: vec![MatchedWork::Unreadable(NOT_IN_DOWNLOAD.to_owned()); problem_count],
                    ..Attempt::default()
                });
                affected.push(entry.label());
            }
        }

        let message = self.roster.warning(
            "it shows submissions that the download lacks, so these have no total; download the \
             submissions again:",
        );
        warn_about(warnings, &message, &affected);
    }

    /// Gives each student's last attempt the extension that the sheet shows, and also the sheet's
    /// time if the attempt has none.
    pub fn add_times_and_extensions(&self, download: &mut Download) {
        let Some(time_column) = self.time_column else { return };
        let matches = self.roster.match_download(download);
        for (hand_in, found) in download.hand_ins.iter_mut().zip(matches) {
            let Match::Certain(index) = found else { continue };
            let Some(attempt) = hand_in.attempts.last_mut() else { continue };

            let cell = |column| self.table.text(self.roster.entries[index].rows[0], column);
            attempt.time = attempt.time.or(parse_time(cell(time_column)));
            // The status lies before the grade, among columns that each site chooses.
            attempt.extension = (1..self.grade_column.index).map(cell).find_map(parse_extension);
        }
    }
}

/// Returns the decimal mark of the column's points possible, or else of any number in the sheet.
/// If there is none, a sheet that is separated by semicolons is taken to use a comma.
fn guess_decimal_mark(table: &Table, layout: &Layout, grade_column: usize) -> &'static str {
    let points = layout.points_row.map(|row| table.text(row, grade_column));
    let values = layout
        .body
        .clone()
        .flat_map(|row| table.texts(row).enumerate())
        .filter(|(column, _)| !layout.id_columns.contains(column))
        .map(|(_, text)| text);

    let is_decimal = |text: &&str| regex!(r"^[0-9]+[.,][0-9]+$").is_match(text);
    let example = points.into_iter().chain(values).find(is_decimal);
    let uses_comma = example.map_or(table.separator == b';', |number| number.contains(','));
    if uses_comma { "," } else { "." }
}

/// Returns the indices of Moodle's `Last modified (submission)` and `Last modified (grade)`. In any
/// language, they are the first two headings that agree up to a parenthesis.
fn find_time_columns(headings: &[&str]) -> Option<[usize; 2]> {
    let prefix = |column: usize| headings[column].split_once(['(', '（']).map(|(prefix, _)| prefix);
    let end = headings.len().min(MAX_SEARCHED_COLUMNS);
    for submitted in 0..end {
        for graded in submitted + 1..end {
            if prefix(submitted).is_some() && prefix(submitted) == prefix(graded) {
                return Some([submitted, graded]);
            }
        }
    }
    None
}

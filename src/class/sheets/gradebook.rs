//! A course system's sheet of grades: its students, the column that an assignment fills, and what that
//! column holds already. `fill` writes the grades.

use std::collections::BTreeSet;
use std::path::Path;

use regex::regex;

use super::columns::{GradeColumn, choose_column, parse_number};
use super::entries::{CellState, RosterEntry};
use super::headings::Heading;
use super::identity::alphanumeric_key;
use super::layout::Layout;
use super::messages::{SheetError, quoted_list};
use super::roster::Roster;
use super::table::Table;
use crate::class::stored::WrittenCells;
use crate::class::systems::{detect_sheet, system_of};
use crate::model::CourseSystem;
use crate::units::show_score;

const NO_HEADER: &str = "it has no header; export it again, or add a first row with Name or ID \
                         and the assignment's title";
const NO_MAXIMUM: &str = "it has no maximum grade; set the assignment's grade type to Point and \
                          download the worksheet again";
/// These texts are compared as `alphanumeric_key` gives them.
const EXCUSED: [&str; 4] = ["ex", "excused", "exempt", "na"];
const AWAITING: [&str; 5] = [
    "needsgrading",
    "needsmarking",
    "cijfervereist",
    "bewertungerforderlich",
    "necesitacalificacion",
];

/// A sheet that has been read, and is ready to be filled with one assignment's grades.
pub struct Gradebook {
    pub(super) table: Table,
    pub roster: Roster,
    pub(super) grade_column: GradeColumn,
    /// The mark to write before a grade's decimals: a point or a comma.
    pub(super) decimal_mark: &'static str,
    /// The column of feedback comments, which only Moodle has.
    pub(super) comment_column: Option<usize>,
}

/// What decides which column is filled, and on what scale.
pub struct ColumnChoice<'a> {
    /// The column that the teacher has named.
    pub requested: Option<&'a str>,
    /// The assignment's title.
    pub title: &'a str,
    /// The column's maximum, if the teacher has stated it.
    pub out_of: Option<f64>,
    /// What earlier runs wrote.
    pub written: &'a WrittenCells,
}

impl Gradebook {
    /// Returns the heading of the column that gets the grades.
    pub fn heading(&self) -> &str {
        &self.grade_column.heading
    }

    pub fn read(path: &Path, choice: &ColumnChoice) -> Result<Self, SheetError> {
        Table::read(path)
            .and_then(|table| Self::from_table(path, table, choice))
            .map_err(|cause| SheetError::new(path, &cause))
    }

    pub(super) fn from_table(
        path: &Path,
        table: Table,
        choice: &ColumnChoice,
    ) -> Result<Self, String> {
        let layout = detect_sheet(&table);
        let mut roster = Roster::from_table(path, &table, &layout)?;
        if !layout.has_student_columns() {
            return Err(NO_HEADER.to_owned());
        }
        let system = system_of(layout.system);
        let columns: Vec<_> = (0..layout.headings.len())
            .filter_map(|index| system.grade_column(&table, &layout, index))
            .collect();
        let state = |entry: &_, column: &_| cell_state(&table, entry, column, choice.written);
        let is_unused = |column: &_| {
            roster
                .entries
                .iter()
                .all(|entry| !matches!(state(entry, column), CellState::Foreign(_)))
        };
        // A Moodle worksheet is for one assignment, so the course's settings may name a column that it lacks.
        let has_requested =
            choice.requested.is_some_and(|name| layout.column_titled(name).is_some());
        let mut grade_column = match layout.system {
            CourseSystem::Moodle if !has_requested => columns.first().ok_or(NO_MAXIMUM)?.clone(),
            _ => choose_column(&columns, choice.requested, choice.title, is_unused)?,
        };
        grade_column.max_points = max_points(&grade_column, choice, &layout)?;

        for entry in &mut roster.entries {
            let cell = state(entry, &grade_column);
            // Blackboard marks every attempt that has no grade yet, so an empty cell means none.
            match cell {
                CellState::AwaitsGrade => entry.has_submitted = Some(true),
                CellState::Empty if layout.system == CourseSystem::Blackboard => {
                    entry.has_submitted = Some(false);
                }
                _ => {}
            }
            entry.cell = Some(cell);
        }
        Ok(Self {
            decimal_mark: guess_decimal_mark(&table, &layout, grade_column.index),
            comment_column: layout.comment_column.filter(|&index| index != grade_column.index),
            grade_column,
            roster,
            table,
        })
    }
}

fn max_points(
    column: &GradeColumn,
    choice: &ColumnChoice,
    layout: &Layout,
) -> Result<Option<f64>, String> {
    let heading = quoted_list([&column.heading]);
    match (column.max_points, choice.out_of) {
        (Some(own), Some(stated)) if own != stated => Err(format!(
            "{heading} is out of {}, and the assignment's `out_of` is {}; remove that from tribunal.toml",
            show_score(own),
            show_score(stated)
        )),
        (None, None) if layout.column_of(Heading::MaxGrade).is_some() => Err(format!(
            "the maximum of {heading} is not one clear number; set the assignment's `out_of` in tribunal.toml"
        )),
        (None, None) if layout.system != CourseSystem::Plain => Err(format!(
            "{heading} has no points to scale to; give it points in the course system and export \
             again, or set the assignment's `out_of` in tribunal.toml"
        )),
        (own, stated) => Ok(own.or(stated)),
    }
}

/// Returns the state of a student's cell. If they have several rows, it is the one that needs most care.
fn cell_state(
    table: &Table,
    entry: &RosterEntry,
    column: &GradeColumn,
    written: &WrittenCells,
) -> CellState {
    let own_grades = written.get(&column.heading).and_then(|cells| cells.get(&cell_key(entry)));
    let state_of = |&row: &usize| {
        let text = table.text(row, column.index);
        let key = alphanumeric_key(text);
        if entry.is_locked || EXCUSED.contains(&&*key) {
            CellState::Closed
        } else if text.is_empty() || text == "-" {
            CellState::Empty
        } else if AWAITING.contains(&&*key) {
            CellState::AwaitsGrade
        } else if own_grades.is_some_and(|grades| position_among(text, grades).is_some()) {
            CellState::Own(text.to_owned())
        } else {
            CellState::Foreign(text.to_owned())
        }
    };
    let states: BTreeSet<_> = entry.rows.iter().map(state_of).collect();
    let foreign_texts = states.iter().filter_map(|state| match state {
        CellState::Foreign(text) => Some(text.as_str()),
        _ => None,
    });
    match states.last().expect("an entry has a row") {
        CellState::Foreign(_) => CellState::Foreign(Vec::from_iter(foreign_texts).join(" and ")),
        state => state.clone(),
    }
}

pub(super) fn position_among(text: &str, grades: &[String]) -> Option<usize> {
    let shown = show_score(parse_number(text)?);
    grades.iter().position(|grade| *grade == shown)
}

/// Returns the name under which the out folder's record keeps a student's cells.
pub(super) fn cell_key(entry: &RosterEntry) -> String {
    entry.ids.first().unwrap_or(&entry.name).clone()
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

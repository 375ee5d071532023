//! The students that one sheet lists.

use std::path::Path;

use super::entries::{ParsedEntries, RosterEntry, parse_entries};
use super::layout::Layout;
use super::messages::{SheetError, printable_path};
use super::table::Table;
use crate::class::systems::{detect_sheet, system_of};
use crate::model::CourseSystem;

const NO_STUDENTS: &str =
    "it lists no students; give each a row, under a heading such as Name, ID, Login or Email";
const ROUNDED_IDS: &str = "a spreadsheet has rounded ids to forms like 2.02E+09, which match \
                           nobody; export the sheet again, or format that column as text";

/// The students that a sheet lists. There is at least one.
pub struct Roster {
    /// The sheet's path, with its control characters escaped.
    pub path: String,
    /// The course system that exported the sheet.
    pub system: CourseSystem,
    pub entries: Vec<RosterEntry>,
    pub warning: Option<String>,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, SheetError> {
        Table::read(path)
            .and_then(|table| Self::from_table(path, &table, &detect_sheet(&table)))
            .map_err(|cause| SheetError::new(path, &cause))
    }

    pub(super) fn from_table(path: &Path, table: &Table, layout: &Layout) -> Result<Self, String> {
        let ParsedEntries { mut entries, has_rounded_ids } = parse_entries(table, layout);
        system_of(layout.system).complete_entries(&mut entries, table, layout);
        if entries.is_empty() {
            let cause = if has_rounded_ids { ROUNDED_IDS } else { NO_STUDENTS };
            return Err(cause.to_owned());
        }
        let path = printable_path(path);
        let warning = has_rounded_ids.then(|| format!("{path}: {ROUNDED_IDS}"));
        Ok(Self { path, system: layout.system, entries, warning })
    }
}

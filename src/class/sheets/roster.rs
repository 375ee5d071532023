//! The list of a class's students, and what it adds to a download: real names and ids, the students
//! who handed in nothing, and warnings about hand-ins that match nobody.
//!
//! A download is all that a class handed in, as a course system exports it. A hand-in is one
//! student's part of it, and an entry is one student of the sheet.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::entries::{ParsedEntries, RosterEntry, is_test_student, parse_entries};
use super::layout::Layout;
use super::matching::{Match, Query, match_students};
use super::messages::{SheetError, printable_path, quoted_list, warn_about};
use super::table::Table;
use crate::model::{CourseSystem, Download, HandIn, Student};
use crate::text::{fold_name, natural_cmp};

const NO_STUDENTS: &str =
    "it lists no students; give each a row, under a heading such as Name, ID, Login or Email";
const ROUNDED_IDS: &str = "a spreadsheet has rounded ids to forms like 2.02E+09, which match \
                           nobody; export the sheet again, or format that column as text";

/// The students that a sheet lists. There is at least one.
#[derive(Clone)]
pub struct Roster {
    /// The sheet's path, with its control characters escaped.
    path: String,
    /// The course system that exported the sheet.
    pub(super) system: CourseSystem,
    pub(super) entries: Vec<RosterEntry>,
    has_rounded_ids: bool,
}

impl Roster {
    pub fn read(path: &Path) -> Result<Self, SheetError> {
        Table::read(path)
            .and_then(|table| Self::from_table(path, &table, &Layout::detect(&table)))
            .map_err(|cause| SheetError::new(path, &cause))
    }

    pub(super) fn from_table(path: &Path, table: &Table, layout: &Layout) -> Result<Self, String> {
        let ParsedEntries { entries, has_rounded_ids } = parse_entries(table, layout);
        if entries.is_empty() {
            let cause = if has_rounded_ids { ROUNDED_IDS } else { NO_STUDENTS };
            return Err(cause.to_owned());
        }
        Ok(Self { path: printable_path(path), system: layout.system, entries, has_rounded_ids })
    }

    /// Gives the download's students their real names and ids, flags those who are not listed, and
    /// adds those who handed in nothing. No student's key changes.
    pub fn enrol(&self, download: &mut Download, warnings: &mut Vec<String>) {
        if self.has_rounded_ids {
            warnings.push(self.warning(ROUNDED_IDS));
        }
        if download.system == CourseSystem::Canvas {
            self.remove_test_student(download);
        }

        let matches = self.match_download(download);
        // An entry that a hand-in may belong to must not be added as having handed in nothing.
        let mut claimed = HashSet::new();
        let mut unlisted = Vec::new();
        for (HandIn { student, .. }, found) in download.hand_ins.iter_mut().zip(matches) {
            student.on_roster.get_or_insert(false);
            match found {
                Match::Certain(index) => {
                    copy_details(&self.entries[index], student);
                    claimed.insert(index);
                }
                Match::Doubtful(candidates) => {
                    warnings.push(self.warning(&format!(
                        "{} may be {}, but is not matched for certain; make sure that the sheet \
                         is for this assignment, and that each student has one hand-in, named by \
                         an id in the sheet",
                        quoted_list([&student.key]),
                        quoted_list(candidates.iter().map(|&index| self.entries[index].label())),
                    )));
                    claimed.extend(candidates);
                }
                Match::NotListed | Match::Unknown => unlisted.push(&student.key),
            }
        }
        if !unlisted.is_empty() {
            warnings.push(self.warning(&format!(
                "nobody in it matches {}; add them, or name their hand-ins by an id in it",
                quoted_list(unlisted)
            )));
        }

        self.add_unclaimed(&claimed, &mut download.hand_ins, warnings);
        download.hand_ins.sort_by(|a, b| natural_cmp(&a.student.key, &b.student.key));
    }

    /// Returns the match for each of the download's hand-ins, in order.
    pub(super) fn match_download(&self, download: &Download) -> Vec<Match> {
        let queries = download.hand_ins.iter().map(|hand_in| Query {
            student: &hand_in.student,
            is_from_download: !hand_in.attempts.is_empty(),
        });
        match_students(queries, download.system, &self.entries, self.system)
    }

    /// Returns a warning that starts with the sheet's path.
    pub(super) fn warning(&self, message: &str) -> String {
        format!("{}: {message}", self.path)
    }

    /// Marks the files of Canvas's test student as unowned, unless a sheet lists such a student.
    fn remove_test_student(&self, download: &mut Download) {
        let mut matched = download.hand_ins.iter().zip(self.match_download(download));
        let position = matched.position(|(HandIn { student, .. }, found)| {
            is_test_student(&student.name)
                && student.on_roster != Some(true)
                && matches!(found, Match::NotListed | Match::Unknown)
        });
        let Some(position) = position else { return };

        for attempt in download.hand_ins.remove(position).attempts {
            for mut file in attempt.files {
                file.mark_ignored("handed in by Canvas's test student");
                download.unowned_files.push(file);
            }
        }
    }

    /// Adds an empty hand-in for each entry that is not `claimed`, with a key that nobody else has.
    fn add_unclaimed(
        &self,
        claimed: &HashSet<usize>,
        hand_ins: &mut Vec<HandIn>,
        warnings: &mut Vec<String>,
    ) {
        let mut keys: HashSet<_> =
            hand_ins.iter().map(|hand_in| fold_name(&hand_in.student.key)).collect();
        let mut name_counts = HashMap::new();
        for entry in &self.entries {
            *name_counts.entry(fold_name(&entry.name)).or_insert(0) += 1;
        }

        let mut absent = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if claimed.contains(&index) {
                continue;
            }
            if !entry.has_submitted {
                absent.push(entry.label());
            }

            // The key is the name, with the id if that is not unique, and then the row's number.
            let folded = fold_name(&entry.name);
            let needs_id = folded.is_empty() || name_counts[&folded] > 1 || keys.contains(&folded);
            let name = if needs_id { entry.label() } else { entry.name.clone() };
            let mut key = name.clone();
            let mut number = entry.rows[0];
            while !keys.insert(fold_name(&key)) {
                number += 1;
                key = format!("{name} ({number})");
            }

            let mut student = Student { key, name, ..Student::default() };
            copy_details(entry, &mut student);
            hand_ins.push(HandIn { student, ..HandIn::default() });
        }

        // No download records who else a group's hand-in is for.
        let message = self.warning(
            "these have no hand-in of their own and count as absent, even if a group's hand-in is \
             theirs too:",
        );
        warn_about(warnings, &message, &absent);
    }
}

/// Marks the student as listed, and gives them the entry's name and ids.
fn copy_details(entry: &RosterEntry, student: &mut Student) {
    student.on_roster = Some(true);
    if !entry.name.is_empty() {
        student.name.clone_from(&entry.name);
    }
    for id in &entry.ids {
        if !student.ids.contains(id) {
            student.ids.push(id.clone());
        }
    }
}

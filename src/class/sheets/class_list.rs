//! The students that the roster and the gradebook list between them.

use std::collections::HashSet;

use super::entries::RosterEntry;
use super::matching::{Match, Matcher};
use crate::model::{CourseSystem, Student};

/// The listed students. There are none if no sheet was given.
#[derive(Default)]
pub struct ClassList {
    /// The course system of the gradebook, or else of the roster.
    pub system: CourseSystem,
    pub entries: Vec<RosterEntry>,
    /// The entries that may be in a group of the roster's, if the two sheets had matched for certain.
    pub unclear_groups: HashSet<usize>,
    matcher: Matcher,
}

impl ClassList {
    pub fn new(system: CourseSystem, mut entries: Vec<RosterEntry>) -> Self {
        let mut labels = HashSet::new();
        for entry in &mut entries {
            let label = match entry.ids.first() {
                Some(id) if entry.name.is_empty() => id.clone(),
                Some(id) => format!("{} ({id})", entry.name),
                None => entry.name.clone(),
            };
            entry.label = label.clone();
            let mut number = 1;
            while !labels.insert(entry.label.clone()) {
                number += 1;
                entry.label = format!("{label} ({number})");
            }
        }
        Self { system, matcher: Matcher::new(&entries, system), entries, ..Self::default() }
    }

    /// Adds what a roster knows to the gradebook's students, and adds those whom only it lists.
    pub fn with_roster(self, system: CourseSystem, roster: Vec<RosterEntry>) -> Self {
        if self.is_empty() {
            return Self::new(system, roster);
        }
        let matches: Vec<_> =
            roster.iter().map(|entry| self.find(&entry.as_student(), system)).collect();
        let mut entries = self.entries;
        let mut unclear_groups = HashSet::new();
        let mut taken = HashSet::new();
        for (mut other, found) in roster.into_iter().zip(matches) {
            match found {
                Match::Certain(index) if taken.insert(index) => {
                    add_details(other, &mut entries[index])
                }
                Match::Certain(index) if !other.group.is_empty() => {
                    entries[index].group.clear();
                    unclear_groups.insert(index);
                }
                Match::Doubtful(indices) if !other.group.is_empty() => {
                    unclear_groups.extend(indices)
                }
                Match::Certain(_) | Match::Doubtful(_) => {}
                Match::NotListed | Match::Unknown => {
                    other.rows.clear();
                    entries.push(other);
                }
            }
        }
        Self { unclear_groups, ..Self::new(self.system, entries) }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Finds a student who comes from the course system `source`.
    pub fn find(&self, student: &Student, source: CourseSystem) -> Match {
        self.matcher.find(student, source)
    }

    /// Returns the student who has this id in the course system that exported the sheet.
    pub fn with_system_id(&self, id: &str) -> Option<&RosterEntry> {
        self.matcher.with_first_id(id).first().map(|&index| &self.entries[index])
    }

    /// Returns whether a text is some student's id or name.
    pub fn has(&self, id_or_name: &str) -> bool {
        !self.is_empty() && self.matcher.has(id_or_name)
    }
}

fn add_details(other: RosterEntry, entry: &mut RosterEntry) {
    if entry.name.is_empty() {
        entry.name = other.name;
    }
    for id in other.ids {
        if !entry.ids.contains(&id) {
            entry.ids.push(id);
        }
    }
    if !other.group.is_empty() {
        entry.group = other.group;
    }
    if entry.sections.is_empty() {
        entry.sections = other.sections;
    }
}

//! Finds a student among the entries (the listed students) of a sheet. Two candidates are never told
//! apart by guess.

use std::collections::{BTreeSet, HashMap};

use super::entries::RosterEntry;
use super::identity::{alphanumeric_key, exact_id, loose_id, name_rotations};
use crate::model::{CourseSystem, Student};

/// How a student matches a sheet. Entries are given by index.
pub enum Match {
    /// The student is this entry.
    Certain(usize),
    /// The student may be any of these entries.
    Doubtful(Vec<usize>),
    /// The student is not in the sheet, which comes from the download's own course system, and has
    /// neither their id nor their name.
    NotListed,
    /// Nothing fits, so the student could be anyone.
    Unknown,
}

/// Finds entries by one form of their ids or names.
#[derive(Default)]
struct EntryIndex(HashMap<String, Vec<usize>>);

impl EntryIndex {
    fn add(&mut self, key: String, entry: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_default().push(entry);
        }
    }

    /// Returns the entries that have any of the keys.
    fn find(&self, keys: impl IntoIterator<Item = String>) -> BTreeSet<usize> {
        keys.into_iter().filter_map(|key| self.0.get(&key)).flatten().copied().collect()
    }
}

#[derive(Default)]
pub struct Matcher {
    sheet_system: CourseSystem,
    by_first_id: EntryIndex,
    by_exact_id: EntryIndex,
    by_loose_id: EntryIndex,
    by_alphanumeric_id: EntryIndex,
    by_name: EntryIndex,
}

impl Matcher {
    pub fn new(entries: &[RosterEntry], sheet_system: CourseSystem) -> Self {
        let mut matcher = Self { sheet_system, ..Self::default() };
        for (index, entry) in entries.iter().enumerate() {
            if let Some(id) = entry.ids.first() {
                matcher.by_first_id.add(loose_id(id), index);
            }
            for id in portable_ids(&entry.ids, sheet_system) {
                matcher.by_exact_id.add(exact_id(id), index);
                matcher.by_loose_id.add(loose_id(id), index);
                matcher.by_alphanumeric_id.add(alphanumeric_key(id), index);
            }
            for name in name_rotations(&entry.name) {
                matcher.by_name.add(name, index);
            }
        }
        matcher
    }

    pub fn with_first_id(&self, id: &str) -> BTreeSet<usize> {
        self.by_first_id.find([loose_id(id)])
    }

    pub fn has(&self, id_or_name: &str) -> bool {
        !self.by_loose_id.find([loose_id(id_or_name)]).is_empty()
            || !self.by_name.find([alphanumeric_key(id_or_name)]).is_empty()
    }

    /// Finds a student whose first id was given by the course system `source`.
    pub fn find(&self, student: &Student, source: CourseSystem) -> Match {
        let with_name = self.by_name.find([alphanumeric_key(&student.name)]);
        let shares_ids = source == self.sheet_system
            && matches!(source, CourseSystem::Canvas | CourseSystem::Moodle);
        if shares_ids && let Some(id) = student.ids.first() {
            let with_id = self.with_first_id(id);
            let candidates = Vec::from_iter(&with_id | &with_name);
            return match Vec::from_iter(with_id)[..] {
                [index] => Match::Certain(index),
                _ if candidates.is_empty() => Match::NotListed,
                _ => Match::Doubtful(candidates),
            };
        }

        let Some(mut found) = self.search(student, source) else { return Match::Unknown };
        // One system's id can be another student's number by chance, so the name must not disagree.
        if found.is_disjoint(&with_name) {
            found.extend(with_name);
        }
        let candidates = Vec::from_iter(found);
        if let [index] = candidates[..] {
            Match::Certain(index)
        } else {
            Match::Doubtful(candidates)
        }
    }

    /// Returns the entries that the strictest successful comparison finds. A folder's name may be
    /// an id, so the student's name and key are compared with ids too.
    fn search(&self, student: &Student, id_system: CourseSystem) -> Option<BTreeSet<usize>> {
        let Student { ids, name, key, .. } = student;
        // The number that starts a name in Brightspace's download is in no sheet.
        let is_private = id_system == CourseSystem::Brightspace && student.on_roster.is_none();
        let texts = portable_ids(ids, id_system).skip(usize::from(is_private)).chain([name, key]);
        let without_addresses = texts.clone().filter(|text| !text.contains('@'));
        let numbers_in_name = name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| word.bytes().filter(u8::is_ascii_digit).count() > 2);

        let results = [
            self.by_exact_id.find(texts.map(|text| exact_id(text))),
            self.by_loose_id.find(without_addresses.map(|text| loose_id(text))),
            self.by_name.find([alphanumeric_key(name)]),
            self.by_alphanumeric_id.find([alphanumeric_key(name)]),
            self.by_loose_id.find(numbers_in_name.map(loose_id)),
        ];
        results.into_iter().find(|found| !found.is_empty())
    }
}

/// Returns the ids that mean something outside the system that gave them. That leaves out Moodle's
/// first id, the participant number, which it assigns anew for each assignment.
fn portable_ids(ids: &[String], system: CourseSystem) -> impl Iterator<Item = &String> + Clone {
    ids.iter().skip(usize::from(system == CourseSystem::Moodle))
}

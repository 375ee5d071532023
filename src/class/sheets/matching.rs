//! Matches each student who is being graded to an entry (one listed student) of a roster or a
//! gradebook.
//!
//! Two candidates are never told apart by guess: a student who fits several entries, and students
//! who fit the same entry, are all left in doubt.

use std::collections::{BTreeSet, HashMap};

use super::entries::RosterEntry;
use super::identity::{alphanumeric_key, exact_id, loose_id, name_rotations};
use crate::model::{CourseSystem, Student};

/// How a student matches a sheet. Entries are given by index.
pub enum Match {
    /// The student is this entry, and no other student is.
    Certain(usize),
    /// The student may be any of these entries.
    Doubtful(Vec<usize>),
    /// The student is not in the sheet, which comes from the download's own course system, and has
    /// neither their id nor their name.
    NotListed,
    /// Nothing fits, so the student could be anyone.
    Unknown,
}

/// A student to look for in a sheet.
pub struct Query<'a> {
    pub student: &'a Student,
    /// Whether the student comes from the download, in which case their first id is the one that
    /// the course system gave. Other students were added from a roster.
    pub is_from_download: bool,
}

/// Returns a match for each query, in order.
pub fn match_students<'a>(
    queries: impl Iterator<Item = Query<'a>>,
    download_system: CourseSystem,
    entries: &[RosterEntry],
    sheet_system: CourseSystem,
) -> Vec<Match> {
    let matcher = Matcher::new(entries, sheet_system, download_system);
    let mut matches: Vec<_> = queries.map(|query| matcher.find(query)).collect();

    let mut claim_counts = vec![0; entries.len()];
    for found in &matches {
        if let Match::Certain(index) = *found {
            claim_counts[index] += 1;
        }
    }
    for found in &mut matches {
        if let Match::Certain(index) = *found
            && claim_counts[index] > 1
        {
            *found = Match::Doubtful(vec![index]);
        }
    }
    matches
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
struct Matcher<'a> {
    entries: &'a [RosterEntry],
    download_system: CourseSystem,
    /// Whether the download's ids are the first ids of the sheet's entries.
    shares_system_ids: bool,
    by_first_id: EntryIndex,
    by_exact_id: EntryIndex,
    by_loose_id: EntryIndex,
    by_alphanumeric_id: EntryIndex,
    by_name: EntryIndex,
}

impl<'a> Matcher<'a> {
    fn new(
        entries: &'a [RosterEntry],
        sheet_system: CourseSystem,
        download_system: CourseSystem,
    ) -> Self {
        let shares_system_ids = sheet_system == download_system
            && matches!(sheet_system, CourseSystem::Canvas | CourseSystem::Moodle);
        let mut matcher = Self { entries, download_system, shares_system_ids, ..Self::default() };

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

    /// Matches one student, without regard to the others.
    fn find(&self, Query { student, is_from_download }: Query) -> Match {
        let with_name = self.by_name.find([alphanumeric_key(&student.name)]);
        let with_first_id = self.by_first_id.find(student.ids.first().map(|id| loose_id(id)));

        // The first id settles the match if it is the system's own, or came from this very entry.
        let has_system_id = self.shares_system_ids && is_from_download && !student.ids.is_empty();
        if let [index] = Vec::from_iter(with_first_id.clone())[..] {
            let entry = &self.entries[index];
            if has_system_id || (entry.ids == student.ids && entry.name == student.name) {
                return Match::Certain(index);
            }
        }
        if has_system_id {
            let candidates = Vec::from_iter(&with_first_id | &with_name);
            return if candidates.is_empty() {
                Match::NotListed
            } else {
                Match::Doubtful(candidates)
            };
        }

        let id_system = if is_from_download { self.download_system } else { CourseSystem::Plain };
        let Some(mut found) = self.search(student, id_system) else { return Match::Unknown };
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
        let texts = portable_ids(ids, id_system).chain([name, key]);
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

//! Gives each hand-in to its owners, with what the sheets say about them, and adds the listed students
//! who have none. The key of a hand-in that is one student's does not change.

use std::collections::{HashMap, HashSet};
use std::mem;

use super::owners::{Owners, informal_group, stated_owners};
use crate::class::review::Review;
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::matching::Match;
use crate::class::systems::is_test_student;
use crate::model::{CourseSystem, Download, HandIn, Student};
use crate::text::{Diagnostic, fold_name};

const NOBODYS: &str = "review.toml says that it is nobody's";

/// Replaces the hand-ins by one for each listed student, and those that have no owner yet.
pub fn place(download: &mut Download, all_owners: Vec<Owners>, listed: &ClassList) {
    let mut keys = Keys::new(download, listed);
    let mut is_placed = vec![false; listed.entries.len()];
    for (mut hand_in, Owners { students, group, doubt, .. }) in
        mem::take(&mut download.hand_ins).into_iter().zip(all_owners)
    {
        hand_in.group = group;
        // A team's time may stand in only one member's row.
        let time = students.iter().find_map(|&student| listed.entries[student].submitted_at);
        if let Some(attempt) = hand_in.attempts.last_mut() {
            attempt.time = attempt.time.or(time);
        }
        for &student in &students {
            is_placed[student] = true;
        }
        match students[..] {
            [] if doubt.is_none() => put_aside(hand_in, NOBODYS, download),
            [] => {
                hand_in.student.on_roster = Some(false);
                download.hand_ins.push(hand_in);
            }
            [student] if hand_in.group.is_none() => {
                download.hand_ins.push(with_details(hand_in, student, listed))
            }
            _ => {
                for student in students {
                    let member = HandIn {
                        student: keys.new_student(&listed.entries[student]),
                        ..hand_in.clone()
                    };
                    download.hand_ins.push(with_details(member, student, listed));
                }
            }
        }
    }
    for (student, entry) in
        listed.entries.iter().enumerate().filter(|&(index, _)| !is_placed[index])
    {
        let absent = HandIn { student: keys.new_student(entry), ..HandIn::default() };
        download.hand_ins.push(with_details(absent, student, listed));
    }
}

/// Gives each hand-in to the owners that the teacher has named, who are known by nothing else.
pub fn place_without_sheet(download: &mut Download, review: &Review) -> Result<(), Diagnostic> {
    let unchanged =
        download.hand_ins.iter().filter(|hand_in| stated_owners(hand_in, review).is_none());
    let mut keys: HashSet<_> = unchanged.map(|hand_in| hand_in.student.key.clone()).collect();
    for hand_in in mem::take(&mut download.hand_ins) {
        let Some(names) = stated_owners(&hand_in, review) else {
            download.hand_ins.push(hand_in);
            continue;
        };
        let key = &hand_in.student.key;
        for name in names {
            if !keys.insert(name.clone()) {
                let hint = "say of the other one that it is `part_of` this, or has no `owners`";
                return Err(review.error(key, format!("`{name}` has another hand-in too"), hint));
            }
            let mut student =
                Student { key: name.clone(), name: name.clone(), ..Student::default() };
            if name == key {
                student = hand_in.student.clone();
            }
            let group = (names.len() > 1).then(|| informal_group(key));
            download.hand_ins.push(HandIn { student, group, ..hand_in.clone() });
        }
        if names.is_empty() {
            put_aside(hand_in, NOBODYS, download);
        }
    }
    Ok(())
}

/// Puts aside the files of Canvas's test student, unless a sheet lists such a student.
pub fn remove_test_student(download: &mut Download, listed: &ClassList) {
    let is_test = |HandIn { student, .. }: &HandIn| {
        is_test_student(&student.name)
            && matches!(
                listed.find(student, CourseSystem::Canvas),
                Match::NotListed | Match::Unknown
            )
    };
    if download.system == CourseSystem::Canvas
        && let Some(position) = download.hand_ins.iter().position(is_test)
    {
        let hand_in = download.hand_ins.remove(position);
        put_aside(hand_in, "handed in by Canvas's test student", download);
    }
}

fn put_aside(hand_in: HandIn, reason: &str, download: &mut Download) {
    for mut file in hand_in.attempts.into_iter().flat_map(|attempt| attempt.files) {
        file.mark_ignored(reason);
        download.unowned_files.push(file);
    }
}

/// Gives a hand-in the name, the ids and the extension of the student at `index` among the listed.
fn with_details(mut hand_in: HandIn, index: usize, listed: &ClassList) -> HandIn {
    let entry = &listed.entries[index];
    let student = &mut hand_in.student;
    student.on_roster = Some(true);
    if !entry.name.is_empty() {
        student.name.clone_from(&entry.name);
    }
    for id in &entry.ids {
        if !student.ids.contains(id) {
            student.ids.push(id.clone());
        }
    }
    for attempt in &mut hand_in.attempts {
        attempt.extension = entry.extension;
    }
    hand_in.sheet_shows_submission = entry.has_submitted == Some(true);
    hand_in.listed_at = Some(index);
    hand_in
}

/// Makes keys that nobody else has, for students who have no hand-in under their own name.
struct Keys {
    /// These are folded, since a key also names a file.
    taken: HashSet<String>,
    name_counts: HashMap<String, usize>,
}

impl Keys {
    fn new(download: &Download, listed: &ClassList) -> Self {
        let mut name_counts = HashMap::new();
        for entry in &listed.entries {
            *name_counts.entry(fold_name(&entry.name)).or_default() += 1;
        }
        let taken = download.hand_ins.iter().map(|hand_in| fold_name(&hand_in.student.key));
        Self { taken: taken.collect(), name_counts }
    }

    /// The key is the name, with the id if that is not unique, and then a number.
    fn new_student(&mut self, entry: &RosterEntry) -> Student {
        let folded = fold_name(&entry.name);
        let needs_id =
            folded.is_empty() || self.name_counts[&folded] > 1 || self.taken.contains(&folded);
        let name = if needs_id { &entry.label } else { &entry.name };
        let mut key = name.clone();
        let mut number = 1;
        while !self.taken.insert(fold_name(&key)) {
            number += 1;
            key = format!("{name} ({number})");
        }
        Student { key, name: name.clone(), ..Student::default() }
    }
}

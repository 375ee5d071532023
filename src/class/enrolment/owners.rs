//! Finds the listed students whose work each hand-in is.
//!
//! The teacher's word comes first, then a team's name, then a student's id or name, and then a group's
//! name. A group in a roster shares one member's hand-in only if no such group has several.

use std::collections::HashMap;

use regex::regex;

use crate::class::review::{Fact, Review};
use crate::class::sheets::class_list::ClassList;
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::identity::alphanumeric_key;
use crate::class::sheets::matching::Match;
use crate::class::sheets::{quoted_list, refers_to};
use crate::class::systems::{Relation, system_of};
use crate::model::{CourseSystem, Download, HandIn, StudentGroup};
use crate::text::Diagnostic;

/// Whose work one hand-in is. Students are given by their indices among the listed. With neither
/// students nor a doubt, the teacher has said that it is nobody's.
#[derive(Default)]
pub struct Owners {
    pub students: Vec<usize>,
    pub group: Option<StudentGroup>,
    pub doubt: Option<Doubt>,
    /// Whether the students come from the teacher or a group's name, so that there are no others.
    is_complete: bool,
}

#[derive(PartialEq)]
pub enum Doubt {
    /// It is the work of one of these students.
    Candidates(Vec<usize>),
    /// It could be anybody's.
    Unknown,
    /// The course system's own sheet lacks the student.
    NotListed,
    /// It is a group's, and only one member is known.
    OtherMembers,
    /// It may also be the work of these students, who are in its owner's group.
    Teammates(Vec<usize>),
    /// It and another hand-in are both a student's.
    Rivalled,
}

/// The students of each group, by the group's name as `group_key` gives it.
type Groups = HashMap<String, Vec<usize>>;

/// Returns the owners of each of the download's hand-ins, in order.
pub fn find(
    download: &Download,
    listed: &ClassList,
    review: &Review,
) -> Result<Vec<Owners>, Diagnostic> {
    let finder = Finder {
        system: download.system,
        listed,
        teams: groups_by(&listed.entries, |entry| &entry.team),
        groups: groups_by(&listed.entries, |entry| &entry.group),
    };
    let mut all = Vec::new();
    for hand_in in &download.hand_ins {
        let mut owners = finder.infer(hand_in);
        if let Some(names) = stated_owners(hand_in, review) {
            let students = names.iter().map(|name| find_named(name, hand_in, listed, review));
            let mut students: Vec<_> = students.collect::<Result<_, _>>()?;
            students.sort_unstable();
            students.dedup();
            let shared = (students.len() > 1).then(|| informal_group(&hand_in.student.key));
            owners =
                Owners { students, group: owners.group.or(shared), doubt: None, is_complete: true };
        }
        all.push(owners);
    }
    // In a group assignment, the work under the id of a student who has left may be their group's.
    if all.iter().any(|owners| owners.group.as_ref().is_some_and(|group| group.is_in_course_system))
    {
        for owners in all.iter_mut().filter(|owners| owners.doubt == Some(Doubt::NotListed)) {
            owners.doubt = Some(Doubt::Unknown);
        }
    }
    finder.share_within_groups(&mut all);
    Ok(all)
}

/// Returns the students whom the teacher has named as a hand-in's owners. A hand-in that has changed is
/// not put aside, so that it is asked about.
pub fn stated_owners<'a>(hand_in: &HandIn, review: &'a Review) -> Option<&'a [String]> {
    review.about_key(&hand_in.student.key).find_map(|fact| match fact {
        Fact::Owners(names) if !names.is_empty() || !hand_in.has_changed_since_decision => {
            Some(&names[..])
        }
        _ => None,
    })
}

pub fn informal_group(name: &str) -> StudentGroup {
    StudentGroup { name: name.to_owned(), is_in_course_system: false }
}

fn find_named(
    name: &str,
    hand_in: &HandIn,
    listed: &ClassList,
    review: &Review,
) -> Result<usize, Diagnostic> {
    let entries = &listed.entries;
    if let Some(index) = entries.iter().position(|entry| entry.label == name) {
        return Ok(index);
    }
    let found: Vec<_> =
        (0..entries.len()).filter(|&at| refers_to(name, &entries[at].as_student())).collect();
    let (title, hint) = match found[..] {
        [index] => return Ok(index),
        [] => (
            format!("no listed student is called `{name}`"),
            "in `owners`, use names or ids from the sheet".to_owned(),
        ),
        _ => {
            let labels = quoted_list(found.iter().map(|&at| &entries[at].label));
            (
                format!("several students are called `{name}`"),
                format!("in `owners`, write one of {labels}"),
            )
        }
    };
    Err(review.error(&hand_in.student.key, title, hint))
}

fn groups_by(entries: &[RosterEntry], name_of: fn(&RosterEntry) -> &String) -> Groups {
    let mut groups = Groups::new();
    for (index, entry) in entries.iter().enumerate() {
        if !group_key(name_of(entry)).is_empty() {
            groups.entry(group_key(name_of(entry))).or_default().push(index);
        }
    }
    groups
}

/// Returns the form in which groups' names are compared. A roster may have just `3` for `Group 3`.
fn group_key(name: &str) -> String {
    regex!("^(?:group|team)([0-9]+)$").replace(&alphanumeric_key(name), "$1").into_owned()
}

struct Finder<'a> {
    system: CourseSystem,
    listed: &'a ClassList,
    teams: Groups,
    groups: Groups,
}

impl Finder<'_> {
    fn infer(&self, hand_in: &HandIn) -> Owners {
        let owner = &hand_in.student;
        let source = if hand_in.is_stray { CourseSystem::Plain } else { self.system };
        let name = hand_in.group.as_ref().map_or(&owner.name, |group| &group.name);
        let in_doubt = |doubt| Owners {
            doubt: Some(doubt),
            group: hand_in.group.clone(),
            ..Owners::default()
        };
        if let Some(team) = self.group_named(name, &self.teams, |entry| &entry.team) {
            return team;
        }

        let found = self.listed.find(owner, source);
        let relation = match found {
            Match::Certain(_) if hand_in.group.is_some() => Relation::Group,
            Match::Certain(index) if source == self.listed.system => {
                system_of(source).relation(owner, &self.listed.entries[index])
            }
            Match::Certain(_) => Relation::Student,
            _ => Relation::Unrelated,
        };
        // A checkout's name ends in its group's.
        let ids = if source == CourseSystem::Plain { &owner.ids[..] } else { &[] };
        let mut names = [name].into_iter().chain(ids);
        let group =
            names.find_map(|name| self.group_named(name, &self.groups, |entry| &entry.group));
        match (found, relation, group) {
            (Match::Certain(index), Relation::Student, _) => {
                Owners { students: vec![index], ..Owners::default() }
            }
            (Match::Certain(index), Relation::Group, group) => match group {
                Some(group) if group.students.contains(&index) => group,
                _ => Owners {
                    students: vec![index],
                    group: Some(StudentGroup { name: name.clone(), is_in_course_system: true }),
                    ..in_doubt(Doubt::OtherMembers)
                },
            },
            (_, _, Some(group)) => group,
            (Match::Doubtful(candidates), ..) => in_doubt(Doubt::Candidates(candidates)),
            // A team's id is not among the participants' either.
            (Match::NotListed, ..) if self.teams.is_empty() => in_doubt(Doubt::NotListed),
            _ => in_doubt(Doubt::Unknown),
        }
    }

    /// Returns the group of this name. Two whose names differ only in punctuation are not told apart.
    fn group_named(
        &self,
        name: &str,
        groups: &Groups,
        name_of: fn(&RosterEntry) -> &String,
    ) -> Option<Owners> {
        let members = groups.get(&group_key(name))?;
        let spelling = |index: usize| name_of(&self.listed.entries[index]);
        let name = spelling(members[0]);
        if members.iter().any(|&index| spelling(index).to_lowercase() != name.to_lowercase()) {
            return Some(Owners {
                doubt: Some(Doubt::Candidates(members.clone())),
                ..Owners::default()
            });
        }
        let is_in_course_system = self.system != CourseSystem::Plain;
        let group = Some(StudentGroup { name: name.clone(), is_in_course_system });
        Some(Owners { students: members.clone(), group, doubt: None, is_complete: true })
    }

    /// Gives a member's hand-in to the rest of their group in the roster. If some group has several
    /// hand-ins, the groups may be mere tutorial groups, so nothing is shared.
    fn share_within_groups(&self, all: &mut [Owners]) {
        let group_of = |student: usize| group_key(&self.listed.entries[student].group);
        let mut counts: HashMap<String, usize> = HashMap::new();
        for owners in all.iter().filter(|owners| !owners.students.is_empty()) {
            *counts.entry(group_of(owners.students[0])).or_default() += 1;
        }
        counts.retain(|group, _| self.groups.get(group).is_some_and(|members| members.len() > 1));
        if counts.values().all(|&count| count > 1) {
            return;
        }
        // A hand-in that is nobody's yet may be a second one of any group.
        let are_teams = counts.values().all(|&count| count == 1)
            && all
                .iter()
                .all(|owners| !matches!(owners.doubt, Some(Doubt::Unknown | Doubt::Candidates(_))));

        for owners in all.iter_mut().filter(|owners| !owners.is_complete) {
            let [student] = owners.students[..] else { continue };
            let Some(members) = self.groups.get(&group_of(student)) else { continue };
            if !are_teams {
                owners.doubt.get_or_insert(Doubt::Teammates(members.clone()));
                continue;
            }
            owners.students.clone_from(members);
            owners.doubt = None;
            if members.len() > 1 {
                owners.group.get_or_insert(informal_group(&self.listed.entries[student].group));
            }
        }
    }
}

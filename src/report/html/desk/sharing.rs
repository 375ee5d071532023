//! Finds the students who can be marked together with one: those with the same mistake or program.

use std::collections::HashSet;

use crate::model::Class;
use crate::report::html::mistakes::same_mistake;

/// A student, and all who share something with them on one problem.
pub struct Sharers {
    /// A word that stands for exactly these students.
    pub id: String,
    /// What they share, which is `program` or `mistake`.
    pub kind: &'static str,
    pub problem: usize,
    /// Their indices in the class.
    pub students: Vec<usize>,
}

pub fn sharers(class: &Class, student: usize) -> Vec<Sharers> {
    let mut all = Vec::new();
    for problem in 0..class.problems.len() {
        let with_program = same_program(class, student, problem);
        for (kind, students) in
            [("program", with_program), ("mistake", same_mistake(class, student, problem))]
        {
            let work_key = |&index: &usize| class.students[index].work_key();
            if students.iter().any(|index| work_key(index) != work_key(&student)) {
                let keys: Vec<_> = students.iter().map(work_key).collect();
                let hash = blake3::hash(format!("{kind} {problem} {keys:?}").as_bytes());
                all.push(Sharers { id: hash.to_hex()[..10].to_owned(), kind, problem, students });
            }
        }
    }
    all
}

/// Returns the students whose program is identical to one's, or only trivially changed and judged alike.
fn same_program(class: &Class, student: usize, problem: usize) -> Vec<usize> {
    let version_of = |index: usize| &*class.students[index].work[problem].version;
    if class.students[student].work[problem].sources.is_empty() {
        return Vec::new();
    }
    let everybody = 0..class.students.len();
    let key_of = |index: usize| &*class.students[index].student.key;
    let identical = everybody.clone().filter(|&index| version_of(index) == version_of(student));
    let mut keys: HashSet<_> = identical.map(key_of).collect();

    let mut copies = Vec::from_iter(&class.similar.pairs);
    copies.retain(|pair| pair.likeness.is_whole() && pair.problem == class.problems[problem].id);
    // Each of many copies is paired only with the first, so two steps reach them all.
    for pair in copies.iter().chain(&copies) {
        if pair.students.iter().any(|key| keys.contains(&**key)) {
            keys.extend(pair.students.iter().map(String::as_str));
        }
    }
    let named = everybody.clone().filter(|&index| keys.contains(key_of(index)));
    let versions: HashSet<_> = named.map(version_of).collect();
    // Indentation and imports count as trivial, yet they can change what a program does.
    let results_of = |index: usize| {
        let judgement = class.students[index].work[problem].row.judgement();
        judgement.map(|it| Vec::from_iter(it.cases.iter().map(|case| case.verdict)))
    };
    let results = results_of(student);
    let is_same =
        |&index: &usize| versions.contains(version_of(index)) && results_of(index) == results;
    everybody.filter(is_same).collect()
}

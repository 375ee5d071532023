//! The server's accounts with their submissions, of which two may be one student's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use jiff::Timestamp;

use crate::class::intake::IntakeContext;
use crate::class::review::{Fact, answer};
use crate::model::{Question, QuestionKind, Student};

/// An account with its submissions, in any order.
pub struct ServedStudent {
    pub student: Student,
    pub submissions: Vec<ServedSubmission>,
    /// The keys of the accounts that the teacher has joined to this one.
    pub other_keys: Vec<String>,
    /// The key of another account that may be the same student's.
    pub possible_duplicate: Option<String>,
}

pub struct ServedSubmission {
    pub id: i64,
    /// The index among the problems that are being graded.
    pub problem: usize,
    pub time: Timestamp,
    /// The folder that holds its files.
    pub folder: PathBuf,
    pub language: Option<String>,
    pub score: Option<f64>,
}

/// Moves the submissions and the number of each account that the teacher has called a part of another to that one.
pub fn join_parts(students: &mut Vec<ServedStudent>, context: &IntakeContext) {
    for index in (0..students.len()).rev() {
        let key = &students[index].student.key;
        let whole = context.review.about_key(key).find_map(|fact| match fact {
            Fact::PartOf(whole) if whole != key => {
                students.iter().position(|it| it.student.key == *whole)
            }
            _ => None,
        });
        let Some(whole) = whole else { continue };
        let part = students.remove(index);
        let whole = &mut students[whole - usize::from(whole > index)];
        whole.submissions.extend(part.submissions);
        whole.student.ids.extend(part.student.ids);
        whole.other_keys.push(part.student.key);
        whole.other_keys.extend(part.other_keys);
    }
}

/// Returns the keys of each two accounts with work that may be one student's, unless the teacher has told
/// them apart. With a sheet there are none, since `enrolment` then asks whose each account is.
pub fn open_duplicates(
    students: &[ServedStudent],
    context: &IntakeContext,
) -> BTreeSet<[String; 2]> {
    let is_open = |key: &String| {
        students.iter().any(|it| it.student.key == *key && !it.submissions.is_empty())
            && !context.review.about_key(key).any(|fact| matches!(fact, Fact::Owners(_)))
    };
    let mut pairs = BTreeSet::new();
    if !context.listed.is_empty() {
        return pairs;
    }
    let mut groups = BTreeMap::<&String, BTreeSet<&String>>::new();
    for served in students {
        // Two accounts that resemble a third resemble each other, whether or not the third has work.
        if let Some(other) = &served.possible_duplicate {
            groups.entry(other).or_default().extend([other, &served.student.key]);
        }
    }
    for alike in groups.into_values() {
        let mut open = alike.into_iter().filter(|key| is_open(key));
        if let Some(first) = open.next() {
            pairs.extend(open.map(|second| [first.clone(), second.clone()]));
        }
    }
    pairs
}

pub fn duplicate_question([first, second]: &[String; 2]) -> Question {
    let joined = format!("They are one student, called {first}");
    Question {
        kind: QuestionKind::Owner,
        text: format!(
            "Are the accounts {first} and {second} one student's? Their names or numbers are alike."
        ),
        answers: vec![
            answer(&joined, &[second], None, &Fact::PartOf(first.clone())),
            answer("They are two students", &[second], None, &Fact::Owners(vec![second.clone()])),
        ],
    }
}

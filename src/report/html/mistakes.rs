//! Finds the students who made the same mistake, for the teacher's overview: they fail the same
//! cases of a problem, with the same output or error.

use std::cmp::Reverse;

use super::widgets::StudentLink;
use crate::model::{CaseResult, Class, Row, Verdict};
use crate::report::grouping::group_by;
use crate::report::wording::escape_line;

const MAX_NAMED_CASES: usize = 6;
const ERROR_MARKERS: [&str; 4] = ["error:", "error[", "Error:", "Exception:"];

/// A mistake that several students share.
pub struct Mistake<'a> {
    /// The first student's row, which stands for the rows of all who made the mistake.
    pub example: &'a Row,
    pub students: Vec<StudentLink<'a>>,
}

impl Mistake<'_> {
    /// Names the failed cases, or gives the compiler's error if no case was run.
    pub fn describe(&self) -> String {
        let row = self.example;
        let names: Vec<_> = failed_cases(row).map(|case| escape_line(&case.name)).collect();
        match names.len() {
            0 => escape_line(first_error(row.message()).lines().next().unwrap_or_default()),
            count if count == row.cases().len() => "Fails every case".to_owned(),
            1 => format!("Fails case {}", names[0]),
            2..=MAX_NAMED_CASES => format!("Fails cases {}", names.join(", ")),
            count => {
                let named = names[..MAX_NAMED_CASES].join(", ");
                format!("Fails cases {named} and {} more", count - MAX_NAMED_CASES)
            }
        }
    }
}

/// Returns the mistakes that at least two students share, the commonest first.
pub fn shared_mistakes(class: &Class) -> Vec<Mistake<'_>> {
    let mut failed = Vec::new();
    for link in StudentLink::all(class) {
        for row in link.graded.rows() {
            if has_mistake(row) {
                failed.push((row, link));
            }
        }
    }

    let mut mistakes = Vec::new();
    for (_, alike) in group_by(failed, |&(row, _)| (&row.problem, symptoms(row))) {
        if alike.len() >= 2 {
            let (example, _) = alike[0];
            let students = alike.iter().map(|&(_, link)| link).collect();
            mistakes.push(Mistake { example, students });
        }
    }
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}

/// Returns the indices of the students who make the same mistake on a problem as one does.
pub fn same_mistake(class: &Class, student: usize, problem: usize) -> Vec<usize> {
    let mistake_of = |index: usize| {
        let row = &class.students[index].work[problem].row;
        has_mistake(row).then(|| symptoms(row))
    };
    let Some(own) = mistake_of(student) else { return Vec::new() };
    (0..class.students.len()).filter(|&index| mistake_of(index).as_ref() == Some(&own)).collect()
}

/// A judge error leaves no score, and is nobody's mistake.
fn has_mistake(row: &Row) -> bool {
    row.verdict().is_some_and(Verdict::is_failure) && row.score().is_some()
}

/// Returns texts that are equal for two rows with the same mistake. They leave out what differs
/// even then: times, sizes, and the files and lines of a traceback.
fn symptoms(row: &Row) -> Vec<&str> {
    if row.verdict() == Some(Verdict::CompileError) {
        return vec![first_error(row.message())];
    }
    let mut symptoms = Vec::new();
    for case in failed_cases(row) {
        let evidence = case.evidence.as_deref();
        symptoms.extend([&case.name, case.verdict.code()]);
        let excerpt = match case.verdict {
            Verdict::WrongAnswer => evidence.map_or("", |evidence| &evidence.output),
            Verdict::RuntimeError => evidence.map_or("", |evidence| first_error(&evidence.stderr)),
            _ => continue,
        };
        symptoms.extend([&case.message, excerpt]);
    }
    symptoms
}

fn failed_cases(row: &Row) -> impl Iterator<Item = &CaseResult> {
    row.cases().iter().filter(|case| case.verdict.is_failure())
}

/// Returns the first line of a log that names an error, starting at the word with the error marker.
/// Returns the whole log if no line has a marker.
fn first_error(log: &str) -> &str {
    for line in log.lines() {
        if let Some(index) = ERROR_MARKERS.iter().find_map(|marker| line.find(marker)) {
            let word_start = line[..index].rfind(' ').map_or(0, |space| space + 1);
            return &line[word_start..];
        }
    }
    log.trim()
}

//! Students who made the same mistake: they fail the same cases, with the same output or error.

use std::cmp::Reverse;

use super::marks::{Badge, Opener};
use super::work::Failure;
use crate::model::{CaseResult, Row, Verdict};
use crate::report::grouping::grouped;
use crate::report::wording::line;

const MOST_NAMED_CASES: usize = 6;

pub(super) struct Mistake {
    pub problem: String,
    pub badge: Badge,
    pub what: String,
    pub example: Option<Failure>,
    pub students: Vec<Opener>,
}

/// The mistakes that several students share, the commonest first.
pub(super) fn shared<'a>(rows: impl Iterator<Item = (&'a Row, &'a Opener)>) -> Vec<Mistake> {
    let signed: Vec<_> =
        rows.filter_map(|(row, opener)| Some((signature(row)?, row, opener))).collect();
    let mut mistakes = Vec::new();
    for (_, alike) in grouped(&signed, |(signature, ..)| signature) {
        if let [(_, row, _), _, ..] = alike[..] {
            mistakes.push(Mistake {
                problem: line(&row.problem),
                badge: Badge::of_row(row),
                what: describe(row),
                example: row.deciding_case().map(Failure::new),
                students: alike.iter().map(|(.., opener)| (*opener).clone()).collect(),
            });
        }
    }
    mistakes.sort_by_key(|mistake| Reverse(mistake.students.len()));
    mistakes
}

/// Equal for equal mistakes. A judge error is nobody's mistake.
fn signature(row: &Row) -> Option<String> {
    match row.verdict()? {
        Verdict::Accepted | Verdict::Skipped | Verdict::JudgeError => None,
        Verdict::CompileError => Some(format!("{:?}", (&row.problem, first_error(row.message())))),
        _ => {
            let failures = failures(row).map(|case| (&case.name, case.verdict, symptom(case)));
            Some(format!("{:?}", (&row.problem, failures.collect::<Vec<_>>())))
        }
    }
}

fn failures(row: &Row) -> impl Iterator<Item = &CaseResult> {
    row.cases().iter().filter(|case| case.verdict.is_failure())
}

/// Leaves out what differs between programs with one fault: times, sizes and a traceback's places.
fn symptom(case: &CaseResult) -> [&str; 2] {
    let evidence = case.evidence.as_deref();
    match case.verdict {
        Verdict::WrongAnswer => [&case.message, evidence.map_or("", |all| &all.output)],
        Verdict::RuntimeError => {
            [&case.message, first_error(evidence.map_or("", |all| &all.stderr))]
        }
        _ => ["", ""],
    }
}

/// The first line of a log that names an error, from the word that does so. Without one, all of it.
fn first_error(log: &str) -> &str {
    let named = log.lines().find_map(|line| {
        let at =
            ["error:", "error[", "Error:", "Exception:"].iter().find_map(|word| line.find(word))?;
        Some(&line[line[..at].rfind(' ').map_or(0, |space| space + 1)..])
    });
    named.unwrap_or(log.trim())
}

fn describe(row: &Row) -> String {
    let names: Vec<_> = failures(row).map(|case| line(&case.name)).collect();
    match names.len() {
        0 => line(first_error(row.message()).lines().next().unwrap_or_default()),
        count if count == row.cases().len() => "Fails every case".to_owned(),
        1 => format!("Fails case {}", names[0]),
        2..=MOST_NAMED_CASES => format!("Fails cases {}", names.join(", ")),
        count => {
            let rest = count - MOST_NAMED_CASES;
            format!("Fails cases {} and {rest} more", names[..MOST_NAMED_CASES].join(", "))
        }
    }
}

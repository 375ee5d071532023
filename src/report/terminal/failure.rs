//! Shows one failure in full: what went wrong, and the excerpts that show it.

use super::layout::{BAD, BOLD, DIM, GOOD, indent, page, paint};
use crate::model::{CaseResult, Evidence, Verdict};
use crate::report::wording::{case_excerpts, excerpts, explained, headline, student_message};

/// Returns the view of `compare` when the output and the answer differ.
pub fn difference(message: &str, evidence: &Evidence) -> String {
    let verdict = Verdict::WrongAnswer;
    let failure = with_excerpts(&explained(verdict, message), excerpts(verdict, evidence));
    page([failure, paint(BAD.bold(), verdict)])
}

/// Returns the view of `generate` when an answer and the model solution disagree. Either may be the
/// wrong one, so no verdict is shown.
pub fn changed_answer(heading: &str, evidence: &Evidence) -> String {
    page([with_excerpts(heading, excerpts(Verdict::WrongAnswer, evidence))])
}

pub fn failure_in_full(case: &CaseResult) -> String {
    let text = with_excerpts(&headline(case), case_excerpts(case));
    match note_for_student(case) {
        Some(note) => format!("{text}\n  {note}"),
        None => text,
    }
}

/// Shows what a checker wrote for the student, if it wrote anything.
pub fn note_for_student(case: &CaseResult) -> Option<String> {
    Some(format!("{} {}", paint(DIM, "for the student:"), student_message(case)?))
}

/// Returns a heading, and below it each excerpt with its title on the left.
fn with_excerpts(heading: &str, excerpts: Vec<(&str, String)>) -> String {
    // The titles' column has room for `expected`, and grows for `transcript`.
    let title_width = excerpts.iter().map(|(title, _)| title.len() + 2).fold(10, usize::max);

    let mut text = paint(BOLD, heading);
    for (title, excerpt) in excerpts {
        let mut lines: Vec<_> = excerpt.lines().map(|line| paint_line(title, line)).collect();
        if lines.is_empty() {
            lines.push(paint(DIM, "(nothing)"));
        }
        if title == "diff" {
            lines.insert(0, format!("{} {}", paint(GOOD, "-expected"), paint(BAD, "+got")));
        }

        let padding = " ".repeat(title_width - title.len());
        text += &format!("\n  {}{padding}{}", paint(DIM, title), lines[0]);
        for line in &lines[1..] {
            text += &format!("\n{}", indent(line, 2 + title_width));
        }
    }
    text
}

fn paint_line(title: &str, line: &str) -> String {
    match (title, line.chars().next()) {
        ("expected", _) | ("diff", Some('-')) => paint(GOOD, line),
        ("got", _) | ("diff", Some('+')) => paint(BAD, line),
        _ => line.to_owned(),
    }
}

//! The phrases that several formats share. Everything returned is visible text.

use super::outcome::Outcome;
use crate::model::{self, CaseResult, Evidence, Report, Row, Verdict};
use crate::text::{visible, visible_line};
use crate::units::show_score;

/// A name or message as one visible line.
pub fn line(text: &str) -> String {
    visible_line(text.as_bytes())
}

/// A message or excerpt as visible lines, without line feeds at its end.
pub fn block(text: &str) -> String {
    visible(text.trim_end_matches('\n').as_bytes())
}

/// `1 case`, `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `97/100`, or `?/100` where the score is unknown.
pub fn fraction(score: Option<f64>, max_score: f64) -> String {
    format!("{}/{}", score.map_or_else(|| "?".to_owned(), show_score), show_score(max_score))
}

/// `+5`, `-2.5`.
pub fn signed(points: f64) -> String {
    format!("{}{}", if points > 0.0 { "+" } else { "" }, show_score(points))
}

pub fn status_name(outcome: &model::Outcome) -> &'static str {
    match outcome {
        model::Outcome::Judged(_) => "judged",
        model::Outcome::Missing(_) => "missing",
        model::Outcome::Unreadable(_) => "unreadable",
        model::Outcome::Ambiguous(_) => "ambiguous",
    }
}

/// A row's verdict code, or its status when it was not judged.
pub fn result_code(row: &Row) -> &'static str {
    row.verdict().map_or(status_name(&row.outcome), Verdict::code)
}

/// A row's verdict in words, or its status when it was not judged.
pub fn result_words(row: &Row) -> &'static str {
    row.verdict().map_or(status_name(&row.outcome), Verdict::description)
}

/// Whose row it is: the student, or else the submission.
pub fn author(row: &Row) -> String {
    line(row.student().unwrap_or(&row.submission))
}

/// A verdict completed by its message: `wrong answer at line 1: expected 5, got 7`.
pub fn explained(verdict: Verdict, message: &str) -> String {
    let joint = match message {
        "" => "",
        _ if message.starts_with("line ") => " at ",
        _ => ": ",
    };
    format!("{}{joint}{}", verdict.description(), line(message))
}

/// A case's name, verdict and message.
pub fn headline(case: &CaseResult) -> String {
    let is_unexplained = case.verdict == Verdict::WrongAnswer
        && case.message.is_empty()
        && case.student_message.as_deref() == Some("");
    let message = if is_unexplained { "the checker gave no reason" } else { &case.message };
    format!("{}: {}", line(&case.name), explained(case.verdict, message))
}

/// `40% credit`, for a case that a checker gave neither nothing nor everything.
pub fn partial_credit(case: &CaseResult) -> Option<String> {
    (case.fraction > 0.0 && case.fraction < 1.0)
        .then(|| format!("{}% credit", show_score((100.0 * case.fraction).clamp(0.01, 99.99))))
}

/// The excerpts worth showing, each under its title. A wrong answer keeps an empty side, because
/// there the emptiness is the finding.
pub fn excerpts(verdict: Verdict, evidence: &Evidence) -> Vec<(&'static str, String)> {
    let Evidence { input, answer, output, diff, stderr, transcript } = evidence;
    let compared = verdict == Verdict::WrongAnswer && !(answer.is_empty() && output.is_empty());
    [
        ("input", input, false),
        ("expected", answer, compared),
        ("got", output, compared),
        ("diff", diff, false),
        ("transcript", transcript, false),
        ("stderr", stderr, false),
    ]
    .into_iter()
    .filter(|(_, text, always)| *always || !text.is_empty())
    .map(|(title, text, _)| (title, block(text)))
    .collect()
}

/// A whole report in one line. Counts of zero are left out, except the first.
pub fn summary(report: &Report) -> String {
    let rows = &report.results;
    let verdicts = |verdict| rows.iter().filter(|row| row.verdict() == Some(verdict)).count();
    let (passed, skipped) = (Outcome::Passed.count(rows), Outcome::Skipped.count(rows));
    let mut parts = Vec::new();
    if rows.iter().any(|row| row.label().is_some()) {
        parts.push(format!("{passed} of {} as expected", counted(rows.len(), "solution")));
        let failed = Outcome::Failed.count(rows);
        parts.extend((failed > 0).then(|| format!("{failed} not as expected")));
    } else if rows.is_empty() {
        parts.push("nothing judged".to_owned());
    } else {
        parts.push(format!("{passed} of {} accepted", rows.len()));
    }
    for status in ["missing", "unreadable", "ambiguous"] {
        let count = rows.iter().filter(|row| status_name(&row.outcome) == status).count();
        parts.extend((count > 0).then(|| format!("{count} {status}")));
    }
    parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
    for (count, noun) in [
        (verdicts(Verdict::JudgeError), "judge error"),
        (report.errors.len(), "broken problem"),
        (report.warnings.len(), "warning"),
    ] {
        parts.extend((count > 0).then(|| counted(count, noun)));
    }
    let reruns =
        rows.iter().flat_map(|row| row.cases()).filter(|case| case.rerun.is_some()).count();
    parts.extend((reruns > 0).then(|| format!("{} repeated", counted(reruns, "run"))));
    parts.join(" · ")
}

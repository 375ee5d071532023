//! The phrases that several formats share.
//!
//! Users' text is returned with its control characters escaped, by [`escape_line`] or [`escape_block`].
//! Escaping it for HTML, XML or Markdown is left to each format.
//!
//! A row (`model::Row`) is the result of one submission on one problem.

use std::collections::HashSet;

use super::assessment::Assessment;
use crate::model::{
    CaseResult, Evidence, GradedStudent, Likeness, Outcome, Override, Report, Row, SimilarGroup,
    TotalChange, TotalChangeKind, Verdict,
};
use crate::text::{visible, visible_line};
use crate::units::show_score;

/// Makes untrusted text, such as a name or a message, safe to show on one line. Control and
/// invisible characters become escapes such as `\x1B`, and so do line feeds and tabs. Nothing is
/// cut, and HTML is not escaped.
pub fn escape_line(text: &str) -> String {
    visible_line(text.as_bytes())
}

/// Makes untrusted text of several lines, such as a compiler's log, safe to show. It escapes what
/// [`escape_line`] does, except that line feeds and tabs stay. Line feeds at the end are removed.
pub fn escape_block(text: &str) -> String {
    visible(text.trim_end_matches('\n').as_bytes())
}

/// Joins the parts that are not empty.
pub fn join_nonempty(separator: &str, parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(separator)
}

/// Returns a count with its noun, as in `1 case` and `2 cases`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns a score as text, or `?` if it is unknown.
pub fn score_or_unknown(score: Option<f64>) -> String {
    score.map_or("?".to_owned(), show_score)
}

/// Returns `97/100`, or `?/100` if the score is unknown.
pub fn fraction(score: Option<f64>, max_score: f64) -> String {
    format!("{}/{}", score_or_unknown(score), show_score(max_score))
}

/// Returns a change's points with their sign, as in `+5` and `-2.5`.
pub fn signed_points(change: &TotalChange) -> String {
    signed(change.points)
}

pub fn signed(points: f64) -> String {
    format!("{}{}", if points > 0.0 { "+" } else { "" }, show_score(points))
}

/// Tells a student why their score is not the one from judging.
pub fn override_note(given: &Override, row: &Row) -> String {
    let judged = row.score().map(|score| format!(", in place of {}", show_score(score)));
    let score = show_score(given.score);
    format!(
        "The teacher has set the score to {score}{}: {}",
        judged.unwrap_or_default(),
        escape_block(&given.reason)
    )
}

/// Says in what way a group's submissions are alike.
pub fn likeness_words(group: &SimilarGroup) -> String {
    match group.likeness {
        Likeness::Identical => "identical".to_owned(),
        Likeness::TriviallyChanged => "trivially changed".to_owned(),
        Likeness::SameFile => {
            format!("with the same {}", escape_line(group.file.as_deref().unwrap_or("file")))
        }
        Likeness::Similar => "similar".to_owned(),
    }
}

pub fn change_title(change: &TotalChange) -> &'static str {
    match change.kind {
        TotalChangeKind::Late => "Late",
        TotalChangeKind::Adjustment => "Adjustment",
    }
}

/// Returns the words that tell what bears on a total, in a table of the class.
pub fn change_tags(graded: &GradedStudent) -> Vec<&'static str> {
    let mut tags = Vec::new();
    if graded.timing.penalty.is_some() || graded.has_change(TotalChangeKind::Late) {
        tags.push("late");
    }
    if graded.has_change(TotalChangeKind::Adjustment) {
        tags.push("adjusted");
    }
    if graded.work.iter().any(|work| work.overridden.is_some()) {
        tags.push("overridden");
    }
    if !graded.marking.doubts.is_empty() {
        tags.push("flagged");
    } else if !graded.marking.is_complete() {
        tags.push("unmarked");
    }
    tags
}

/// Returns the word for an outcome. It is also the `status` in JSON and CSV, so it must not change.
pub fn status_name(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Judged(_) => "judged",
        Outcome::Missing(_) => "missing",
        Outcome::Unreadable(_) => "unreadable",
        Outcome::Ambiguous(_) => "ambiguous",
    }
}

/// Returns the code of a row's verdict, or its status if it was not judged.
pub fn result_code(row: &Row) -> &'static str {
    row.verdict().map_or(status_name(&row.outcome), Verdict::code)
}

/// Returns a row's verdict in words, or its status if it was not judged.
pub fn result_words(row: &Row) -> &'static str {
    row.verdict().map_or(status_name(&row.outcome), Verdict::description)
}

/// Returns the name of a row's student, or else of its submission.
pub fn author(row: &Row) -> String {
    escape_line(row.student().unwrap_or(&row.submission))
}

/// Completes a verdict with its message, as in `wrong answer at line 1: expected 5, got 7`.
pub fn explained(verdict: Verdict, message: &str) -> String {
    let separator = if message.starts_with("line ") { " at " } else { ": " };
    join_nonempty(separator, [verdict.description().to_owned(), escape_line(message)])
}

/// Returns a case's name, verdict and message in one line.
pub fn headline(case: &CaseResult) -> String {
    // Only a checker program sets a message for the student, even an empty one.
    let is_checker_silent = case.verdict == Verdict::WrongAnswer
        && case.message.is_empty()
        && case.student_message.as_deref() == Some("");
    let message = if is_checker_silent { "the checker gave no reason" } else { &case.message };
    format!("{}: {}", escape_line(&case.name), explained(case.verdict, message))
}

/// Returns what a checker wrote for the student, if it wrote anything.
pub fn student_message(case: &CaseResult) -> Option<String> {
    case.student_message.as_deref().filter(|message| !message.is_empty()).map(escape_line)
}

/// Returns a phrase such as `40% credit`, if a checker gave the case only a part of its points.
pub fn partial_credit(case: &CaseResult) -> Option<String> {
    // Partial credit must not be rounded to 0% or 100%.
    let percent = (100.0 * case.fraction).clamp(0.01, 99.99);
    (case.fraction > 0.0 && case.fraction < 1.0).then(|| format!("{}% credit", show_score(percent)))
}

/// Returns the title and the text of each of a case's excerpts that is worth showing.
pub fn case_excerpts(case: &CaseResult) -> Vec<(&'static str, String)> {
    case.evidence.as_ref().map_or(Vec::new(), |evidence| excerpts(case.verdict, evidence))
}

/// Returns the title and the text of each excerpt that is not empty. For a wrong answer, an empty
/// answer or output is kept beside the other, because its being empty is the difference.
pub fn excerpts(verdict: Verdict, evidence: &Evidence) -> Vec<(&'static str, String)> {
    let Evidence { input, answer, output, diff, stderr, transcript, details } = evidence;
    let shows_both = verdict == Verdict::WrongAnswer && !(answer.is_empty() && output.is_empty());

    let mut excerpts = Vec::new();
    for (title, text) in [
        ("input", input),
        ("expected", answer),
        ("got", output),
        ("diff", diff),
        ("transcript", transcript),
        ("stderr", stderr),
        ("details", details),
    ] {
        if !text.is_empty() || (shows_both && matches!(title, "expected" | "got")) {
            excerpts.push((title, escape_block(text)));
        }
    }
    excerpts
}

/// Sums up a whole report in one line. Counts of zero are left out, except for the first.
pub fn summary(report: &Report) -> String {
    let rows = &report.rows;
    let is_labelled = has_labels(rows);
    let passed = Assessment::Passed.count(rows);
    let mut summary = if is_labelled {
        format!("{passed} of {} as expected", counted(rows.len(), "solution"))
    } else if rows.is_empty() {
        "nothing judged".to_owned()
    } else {
        format!("{passed} of {} accepted", rows.len())
    };

    let mut add = |count: usize, singular: &str, plural: &str| match count {
        0 => {}
        1 => summary += &format!(" · 1 {singular}"),
        _ => summary += &format!(" · {count} {plural}"),
    };
    let count_verdict = |verdict| rows.iter().filter(|row| row.verdict() == Some(verdict)).count();
    let cases = rows.iter().flat_map(|row| row.cases());

    if is_labelled {
        add(Assessment::Failed.count(rows), "not as expected", "not as expected");
    }
    for status in ["missing", "unreadable", "ambiguous"] {
        add(rows.iter().filter(|row| status_name(&row.outcome) == status).count(), status, status);
    }
    add(count_verdict(Verdict::Skipped), "skipped", "skipped");
    add(count_verdict(Verdict::JudgeError), "judge error", "judge errors");
    add(report.faults.len(), "fault", "faults");
    let broken: HashSet<_> = report.errors.iter().map(|error| &error.problem).collect();
    add(broken.len(), "broken problem", "broken problems");
    add(report.warnings.len(), "warning", "warnings");
    add(cases.filter(|case| case.rerun.is_some()).count(), "run repeated", "runs repeated");
    summary
}

/// Returns whether the rows come from `verify`, where solutions have labels.
pub fn has_labels<'a>(rows: impl IntoIterator<Item = &'a Row>) -> bool {
    rows.into_iter().any(|row| row.label().is_some())
}

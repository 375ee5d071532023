//! Writes a student's feedback as plain text, for the zip of feedback, a gradebook's comments and
//! Gradescope.
//!
//! Every function here takes result rows from which all that the student may not see has been
//! removed (see `student_result`). `escape_line` and `escape_block` escape the control characters in users' text
//! (see `wording`).

use std::path::Path;

use super::advice::advice_lines;
use super::student_result::{Feedback, ProblemResult, RubricPart};
use super::wording::{
    case_excerpts, change_title, counted, escape_block, escape_line, explained, fraction,
    join_nonempty, override_note, result_words, signed, signed_points,
};
use crate::model::{CaseResult, FileUse, LineComment, StudentView, Verdict};
use crate::text::clip;
use crate::units::show_duration;

/// The most failures of one problem that are shown with their excerpts.
const MAX_DETAILED_FAILURES: usize = 5;
/// The most failures of one problem, or ignored files, that are named at all.
const MAX_LISTED: usize = 50;
const MAX_QUOTED_WIDTH: usize = 160;
pub const UNKNOWN_TOTAL: &str =
    "Total: not known yet. Something is left for the teacher to settle, and that is not a zero.";

/// Returns the whole feedback, ending in a line feed.
pub fn render(feedback: &Feedback) -> String {
    let mut heading = vec![
        escape_line(feedback.assignment_title),
        format!("Feedback for {}", escape_line(feedback.name)),
    ];
    if let Some(attempt) = feedback.attempt {
        heading.push(format!("Attempt: {attempt}"));
    }

    let mut paragraphs = vec![join_nonempty("\n", heading), explain_total(feedback)];
    paragraphs.extend(feedback.rubric.iter().map(rubric_part));
    for problem in &feedback.problems {
        paragraphs.push(format!("== {} ==\n{}", problem.heading(), problem.body()));
    }
    paragraphs.push(ignored_files(feedback.files));
    join_nonempty("\n\n", paragraphs) + "\n"
}

fn rubric_part(RubricPart { criterion, marks, points }: &RubricPart) -> String {
    let mut text =
        format!("== {}: {} ==", escape_line(&criterion.title), fraction(*points, criterion.points));
    for mark in *marks {
        text += &format!("\n  {} ({})", escape_line(&mark.text), signed(mark.points));
    }
    text
}

/// Returns the total, and how it follows from the subtotal.
pub fn explain_total(feedback: &Feedback) -> String {
    let mut text = String::new();
    if !feedback.changes.is_empty() {
        text += &format!("Subtotal: {}\n", fraction(feedback.subtotal, feedback.max_total));
    }
    for change in feedback.changes {
        let reason = escape_line(&change.reason);
        text += &format!("{}: {} ({reason})\n", change_title(change), signed_points(change));
    }
    match feedback.total {
        None => text + UNKNOWN_TOTAL,
        total => format!("{text}Total: {}", fraction(total, feedback.max_total)),
    }
}

/// Lists the files that were not judged, with the reasons. It is empty if there are none.
pub fn ignored_files(files: &[FileUse]) -> String {
    let mut lines = Vec::new();
    for file in files {
        if let Some(name) = file.path.file_name()
            && let Some(reason) = &file.ignored
        {
            lines.push(format!(
                "  {}: {}",
                escape_line(&name.to_string_lossy()),
                escape_line(reason)
            ));
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    if lines.len() > MAX_LISTED {
        let omitted = lines.split_off(MAX_LISTED).len();
        lines.push(format!("and {}", counted(omitted, "more file")));
    }
    format!("Files that were not judged:\n{}", lines.join("\n"))
}

impl ProblemResult<'_, StudentView> {
    pub fn heading(&self) -> String {
        format!("{}: {}", escape_line(self.title), fraction(self.points(), self.weight))
    }

    /// Returns the verdict, the compiler's message, the groups and the failed cases.
    pub fn body(&self) -> String {
        let row = &self.row;
        let mut opening = format!("Result: {}", result_words(row));
        if self.score().is_some() && self.weight != row.max_score {
            opening += &format!(", {} before weighting", fraction(self.score(), row.max_score));
        }
        if let Some(given) = self.overridden {
            opening += &format!("\n{}", override_note(given, row));
        }
        if let Some(name) = Path::new(&row.submission).file_name() {
            opening += &format!("\nHanded in: {}", escape_line(&name.to_string_lossy()));
        }
        let advice = advice_lines(row).into_iter().map(|text| format!("Advice: {text}"));
        let mut paragraphs =
            vec![opening, escape_block(row.message()), join_nonempty("\n", advice)];
        paragraphs.extend([self.comment_lines(), group_lines(row), failures(row)]);
        if !row.warnings().is_empty() {
            paragraphs.push(format!("Compiler warnings:\n{}", escape_block(row.warnings())));
        }
        join_nonempty("\n\n", paragraphs)
    }

    /// Quotes each line that has a comment, with the comment below it.
    fn comment_lines(&self) -> String {
        let mut comments = Vec::from_iter(self.comments);
        comments.sort_by_key(|comment| (&comment.file, comment.line));
        let paragraphs = comments.into_iter().map(|comment| {
            let LineComment { file, line, text, .. } = comment;
            let source = self.sources.iter().find(|source| source.name == *file);
            let index = (line.unwrap_or(0) as usize).wrapping_sub(1);
            let code = source.and_then(|source| source.text.lines().nth(index)).unwrap_or_default();
            let code = clip(code.trim().as_bytes(), 1, MAX_QUOTED_WIDTH);
            let text = escape_block(text).replace('\n', "\n  ");
            format!("{}: {code}\n  {text}", escape_line(&comment.place()))
        });
        join_nonempty("\n\n", paragraphs)
    }
}

fn group_lines(row: &StudentView) -> String {
    let mut lines = Vec::new();
    for group in row.groups().iter().filter(|group| !group.name.is_empty()) {
        let mut text = format!("  {}: {}", escape_line(&group.name), group.verdict.description());
        if group.max_score > 0.0 {
            let score = (group.verdict != Verdict::JudgeError).then_some(group.score);
            text += &format!(", {}", fraction(score, group.max_score));
        }
        let cases: Vec<_> = row.cases().iter().filter(|case| case.group == group.name).collect();
        if !cases.is_empty() {
            let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
            text += &format!(", {passed} of {} passed", counted(cases.len(), "case"));
        }
        if !group.note.is_empty() {
            text += &format!(" ({})", escape_line(&group.note));
        }
        lines.push(text);
    }
    lines.join("\n")
}

/// Gives a paragraph to the first few failures that have excerpts, and then a line to each of the
/// rest.
fn failures(row: &StudentView) -> String {
    let cases = row.counterexample.as_deref().into_iter().chain(row.cases());
    let failed: Vec<_> = cases.filter(|case| case.verdict.is_failure()).collect();

    let mut paragraphs = Vec::new();
    let mut lines = Vec::new();
    for case in failed.iter().take(MAX_LISTED) {
        let excerpts = indented_excerpts(case);
        if excerpts.is_empty() || paragraphs.len() == MAX_DETAILED_FAILURES {
            lines.push(failure_line(case));
        } else {
            paragraphs.push(failure_line(case) + &excerpts);
        }
    }
    if failed.len() > MAX_LISTED {
        lines.push(format!("and {}", counted(failed.len() - MAX_LISTED, "more failed case")));
    }
    paragraphs.push(lines.join("\n"));
    join_nonempty("\n\n", paragraphs)
}

fn failure_line(case: &CaseResult) -> String {
    // A bare number would not read as the name of a case.
    let noun = if case.name.starts_with(|c: char| c.is_ascii_digit()) { "case " } else { "" };
    let mut text =
        format!("{noun}{}: {}", escape_line(&case.name), explained(case.verdict, &case.message));
    // A time or memory that is not disclosed is zero.
    if !case.cpu.is_zero() && case.memory.0 > 0 {
        text += &format!(" ({}, {})", show_duration(case.cpu), case.memory);
    }
    text
}

/// Returns a case's excerpts, with a line feed before each line.
fn indented_excerpts(case: &CaseResult) -> String {
    let mut text = String::new();
    for (title, excerpt) in case_excerpts(case) {
        let legend = if title == "diff" { " (-expected +got)" } else { "" };
        text += &format!("\n  {title}{legend}:");
        if excerpt.is_empty() {
            text += "\n    (nothing)";
        }
        for line in excerpt.lines() {
            text += &format!("\n    {line}");
        }
    }
    text
}

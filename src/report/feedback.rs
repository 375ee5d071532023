//! What a student is told, as plain text. A row is read only after `Row::for_student`.

use std::path::Path;

use super::grouping::grouped;
use super::wording::{block, counted, excerpts, explained, fraction, line, result_words, signed};
use crate::model::{
    CaseResult, Class, Disclosure, GradedStudent, Row, StudentView, TotalChangeKind, Verdict,
};
use crate::units::show_duration;

/// How many failures of one problem are shown with their excerpts.
const IN_FULL: usize = 5;
/// How many failures of one problem, or ignored files, are named.
const LISTED: usize = 50;

/// One problem, as its student may see it.
pub(super) struct Part {
    row: StudentView,
    pub title: String,
    pub weight: f64,
}

impl Part {
    pub fn new(row: &Row, class: &Class) -> Self {
        let task = class.problems.iter().find(|task| task.id == row.problem);
        Self {
            row: StudentView::new(row, class.disclosure_of(&row.problem)),
            title: line(task.map_or(&row.problem, |task| &task.title)),
            weight: task.map_or(row.max_score, |task| task.weight),
        }
    }

    /// Outside a class, where no setting says how much to disclose.
    pub fn alone(row: &Row) -> Self {
        let (title, weight) = (line(&row.problem), row.max_score);
        Self { row: StudentView::new(row, Disclosure::default()), title, weight }
    }

    pub fn points(&self) -> Option<f64> {
        self.row.points(self.weight)
    }

    pub fn is_accepted(&self) -> bool {
        self.row.verdict() == Some(Verdict::Accepted)
    }

    pub fn heading(&self) -> String {
        format!("{}: {}", self.title, fraction(self.points(), self.weight))
    }

    pub fn body(&self) -> String {
        let row = &self.row;
        let mut opening = format!("Result: {}", result_words(row));
        if row.score().is_some() && self.weight != row.max_score {
            opening += &format!(", {} before weighting", fraction(row.score(), row.max_score));
        }
        if let Some(name) = Path::new(&row.submission).file_name() {
            opening += &format!("\nHanded in: {}", line(&name.to_string_lossy()));
        }
        let mut parts = vec![opening, block(row.message()), self.groups()];
        let all = row.counterexample.as_deref().into_iter().chain(row.cases());
        let failed: Vec<_> = all.filter(|case| case.verdict.is_failure()).collect();
        let (mut shown, mut brief) = (0, Vec::new());
        for case in failed.iter().take(LISTED) {
            let evidence = case.evidence.as_deref().filter(|_| shown < IN_FULL);
            let found = evidence.map(|evidence| excerpts(case.verdict, evidence));
            match found.filter(|found| !found.is_empty()) {
                Some(found) => {
                    shown += 1;
                    let lines = found.iter().map(|(title, text)| excerpt(title, text));
                    parts.push(lines.fold(failure(case), |all, text| all + "\n" + &text));
                }
                None => brief.push(failure(case)),
            }
        }
        brief.extend(more(failed.len(), "more failed case"));
        parts.push(brief.join("\n"));
        paragraphs(parts)
    }

    fn groups(&self) -> String {
        let cases = grouped(&self.row.cases(), |case| &case.group);
        let lines = self.row.groups().iter().filter(|group| !group.name.is_empty()).map(|group| {
            let mut facts = vec![group.verdict.description().to_owned()];
            if group.max_score > 0.0 {
                let score = (group.verdict != Verdict::JudgeError).then_some(group.score);
                facts.push(fraction(score, group.max_score));
            }
            if let Some((_, cases)) = cases.iter().find(|(name, _)| *name == group.name) {
                let passed = cases.iter().filter(|case| case.verdict == Verdict::Accepted).count();
                facts.push(format!("{passed} of {} passed", counted(cases.len(), "case")));
            }
            format!("  {}: {}", line(&group.name), facts.join(", "))
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

fn failure(case: &CaseResult) -> String {
    // A bare number would not read as the name of a case.
    let noun = if case.name.starts_with(|c: char| c.is_ascii_digit()) { "case " } else { "" };
    let mut text =
        format!("{noun}{}: {}", line(&case.name), explained(case.verdict, &case.message));
    // Zero stands for a measure that is not disclosed.
    if !case.cpu.is_zero() && case.memory.0 > 0 {
        text += &format!(" ({}, {})", show_duration(case.cpu), case.memory);
    }
    text
}

fn excerpt(title: &str, text: &str) -> String {
    let text = if text.is_empty() { "(nothing)" } else { text };
    let title = if title == "diff" { "diff (-expected +got)" } else { title };
    text.lines().fold(format!("  {title}:"), |all, line| format!("{all}\n    {line}"))
}

fn more(count: usize, noun: &str) -> Option<String> {
    (count > LISTED).then(|| format!("and {}", counted(count - LISTED, noun)))
}

pub(super) fn heading(class: &Class, graded: &GradedStudent) -> String {
    let student = &graded.student;
    let name = if student.name.is_empty() { &student.key } else { &student.name };
    let mut lines = vec![line(&class.title), format!("Feedback for {}", line(name))];
    lines.extend(graded.attempt.iter().map(|attempt| format!("Attempt: {attempt}")));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

pub(super) const NO_TOTAL: &str =
    "Total: not known yet. Part of the work could not be judged, and that is not a zero.";

/// The total, and how it follows from the subtotal.
pub(super) fn total(class: &Class, graded: &GradedStudent) -> String {
    let mut lines = Vec::new();
    if !graded.changes.is_empty() {
        lines.push(format!("Subtotal: {}", fraction(graded.subtotal, class.max_total)));
    }
    lines.extend(graded.changes.iter().map(|change| {
        let kind = match change.kind {
            TotalChangeKind::Late => "Late",
            TotalChangeKind::Adjustment => "Adjustment",
        };
        format!("{kind}: {} ({})", signed(change.points), line(&change.reason))
    }));
    lines.push(match graded.total {
        Some(_) => format!("Total: {}", fraction(graded.total, class.max_total)),
        None => NO_TOTAL.to_owned(),
    });
    lines.join("\n")
}

pub(super) fn ignored_files(graded: &GradedStudent) -> String {
    let ignored = graded.files.iter().filter_map(|file| {
        let (name, reason) = (file.path.file_name()?.to_string_lossy(), file.ignored.as_ref()?);
        Some(format!("  {}: {}", line(&name), line(reason)))
    });
    let mut lines: Vec<_> = ignored.collect();
    if lines.is_empty() {
        return String::new();
    }
    let rest = more(lines.len(), "more file");
    lines.truncate(LISTED);
    lines.extend(rest);
    format!("Files that were not judged:\n{}", lines.join("\n"))
}

/// Joins those that are not empty.
pub(super) fn paragraphs(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}

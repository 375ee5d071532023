//! The view of `grade`: students by problems. A total that lacks a score says so.

use super::class_notes::{effort, notes, rest};
use super::layout::{
    BOLD, DIM, UNSURE, WIDTH, columns, indent, pad, pad_left, page, paint, tint, width,
};
use crate::model::{Class, GradedStudent, Report, Row, TotalChangeKind};
use crate::report::grouping::grouped;
use crate::report::outcome::{Outcome, offending_case};
use crate::report::wording::{
    author, block, counted, fraction, headline, line, result_code, result_words, summary,
};
use crate::units::show_score;

/// How many results that need a person are explained.
const EXPLAINED: usize = 20;

/// A student's name and rows.
type Student<'a> = (&'a str, Vec<&'a Row>);

pub fn class(report: &Report) -> String {
    let students: Vec<Student> = match &report.class {
        Some(class) if !report.results.is_empty() => class.students.iter().map(student).collect(),
        _ => grouped(&report.results, |row| row.student().unwrap_or(&row.submission)),
    };
    let problems = grouped(&report.results, |row| &row.problem);
    let mut paragraphs = Vec::new();
    if !students.is_empty() {
        let mut names = vec![paint(BOLD, "student")];
        names.extend(students.iter().map(|(name, _)| line(name)));
        let mut body: Vec<_> = problems.iter().map(|(id, _)| results(id, &students)).collect();
        body.push(match &report.class {
            Some(class) => weighted_totals(class, &students),
            None => totals(&students, !report.errors.is_empty()),
        });
        paragraphs.extend(tables(&names, body));
    }
    let unknown = |row: &&Row| matches!(Outcome::of(row), Outcome::Error | Outcome::Skipped);
    let unknown: Vec<_> = report.results.iter().filter(unknown).collect();
    let explained = unknown.iter().copied().take(EXPLAINED).map(note);
    paragraphs.push(explained.chain(rest(unknown.len(), EXPLAINED)).collect::<Vec<_>>().join("\n"));
    if let Some(class) = &report.class {
        paragraphs.extend(notes(class));
        paragraphs.push(effort(class, &report.results));
    }
    let size = counted(students.len(), "student");
    paragraphs.push(paint(BOLD, format!("{size} · {}", summary(report))));
    page(paragraphs)
}

fn student(graded: &GradedStudent) -> Student<'_> {
    (&graded.student.key, graded.work.iter().map(|work| &work.row).collect())
}

/// Where a total is unknown, the points known so far stand in for it.
fn weighted_totals(class: &Class, students: &[Student]) -> Vec<String> {
    let earned =
        |row: &&Row| row.points(class.problems.iter().find(|task| task.id == row.problem)?.weight);
    let cells = |(graded, (_, rows)): (&GradedStudent, &Student)| {
        let known = || rows.iter().filter_map(earned).reduce(|sum, points| sum + points);
        let has = |kind| graded.changes.iter().any(|change| change.kind == kind);
        let marks = [
            (graded.total.is_none(), "incomplete"),
            (has(TotalChangeKind::Late), "late"),
            (has(TotalChangeKind::Adjustment), "adjusted"),
        ];
        let marks: Vec<_> =
            marks.iter().filter(|(is, _)| *is).map(|(_, mark)| paint(UNSURE, mark)).collect();
        vec![fraction(graded.total.or_else(known), class.max_total), marks.join(", ")]
    };
    let mut rows = vec![vec![paint(BOLD, "total")]];
    rows.extend(class.students.iter().zip(students).map(cells));
    columns(&rows, &[0])
}

/// One problem's column, under its heading.
fn results(problem: &str, students: &[Student]) -> Vec<String> {
    let cell = |(_, rows): &Student| {
        let Some(row) = rows.iter().find(|row| row.problem == problem) else {
            return paint(DIM, "-");
        };
        let result = paint(tint(row.verdict()), result_code(row));
        if row.verdict().is_none() {
            return result;
        }
        let score = row.score().map_or_else(|| "?".to_owned(), show_score);
        format!("{} {}", pad(&result, 3), pad_left(&score, 3))
    };
    [paint(BOLD, line(problem))].into_iter().chain(students.iter().map(cell)).collect()
}

/// A broken problem has no rows, and leaves every total short of its points.
fn totals(students: &[Student], problem_broken: bool) -> Vec<String> {
    let cells = |(_, rows): &Student| {
        // With no score at all, a sum of nothing would read as an earned zero.
        let score = rows.iter().filter_map(|row| row.score()).reduce(|sum, score| sum + score);
        let incomplete = problem_broken || rows.iter().any(|row| row.score().is_none());
        vec![
            fraction(score, rows.iter().map(|row| row.max_score).sum()),
            if incomplete { paint(UNSURE, "incomplete") } else { String::new() },
        ]
    };
    let mut rows = vec![vec![paint(BOLD, "total")]];
    rows.extend(students.iter().map(cells));
    columns(&rows, &[0])
}

/// Sets the columns beside the names, starting another table when the page is full.
fn tables(names: &[String], body: Vec<Vec<String>>) -> Vec<String> {
    let widest = |column: &[String]| column.iter().map(|cell| width(cell)).max().unwrap_or(0);
    let mut tables: Vec<Vec<Vec<String>>> = Vec::new();
    let mut used = 0;
    for column in body {
        let needed = 2 + widest(&column);
        if tables.is_empty() || used + needed > WIDTH {
            tables.push(names.iter().map(|name| vec![name.clone()]).collect());
            used = widest(names);
        }
        used += needed;
        for (row, cell) in tables.last_mut().into_iter().flatten().zip(column) {
            row.push(cell);
        }
    }
    tables.iter().map(|rows| columns(rows, &[]).join("\n")).collect()
}

fn note(row: &Row) -> String {
    let case = offending_case(row);
    let result = case.map_or_else(|| result_words(row).to_owned(), headline);
    let place = format!("{} · {}", author(row), line(&row.problem));
    let mut lines = vec![format!("{place} · {}", paint(tint(row.verdict()), result))];
    lines.extend((!row.message().is_empty()).then(|| indent(&block(row.message()), 2)));
    lines.join("\n")
}

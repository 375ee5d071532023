//! The files that `grade` leaves for a class, other than its pages: the grades and the feedback.
//!
//! The same class always gives the same bytes.

use std::collections::HashSet;
use std::io::{self, Cursor, Write};

use unicode_normalization::UnicodeNormalization;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::csv::{inert, writer};
use super::feedback;
use super::outcome::Outcome;
use super::wording::{result_words, signed};
use crate::model::{AssignedProblem, Class, CourseSystem, GradedStudent, TotalChangeKind};
use crate::units::show_score;

/// Leaves room in a file name's 255 bytes for a number and an extension.
const MAX_NAME_BYTES: usize = 120;

/// A record per student. Each problem's column holds what it adds to the subtotal.
pub fn grades_csv(class: &Class) -> Vec<u8> {
    let before = ["student", "name", "id"].map(String::from);
    let after = ["subtotal", "late", "adjustment", "total", "attempt", "notes"].map(String::from);
    let heading = |AssignedProblem { id, .. }: &AssignedProblem| {
        let is_taken = before.iter().chain(&after).any(|own| own.eq_ignore_ascii_case(id));
        if is_taken { format!("{id} (problem)") } else { inert(id) }
    };
    let problems = class.problems.iter().map(heading);
    let header = before.iter().cloned().chain(problems).chain(after.iter().cloned());
    let mut out = writer();
    let records = class.students.iter().map(|graded| record(class, graded));
    for record in [header.collect()].into_iter().chain(records) {
        out.write_record(record).expect("records of one length always fit in memory");
    }
    out.into_inner().expect("memory always takes a flush")
}

fn record(class: &Class, graded: &GradedStudent) -> Vec<String> {
    let number = |value: Option<f64>| value.map(show_score).unwrap_or_default();
    let changed = |kind| {
        let changes = graded.changes.iter().filter(|change| change.kind == kind);
        let sum = changes.map(|change| change.points).reduce(|sum, points| sum + points);
        number(sum.or(graded.total.map(|_| 0.0)))
    };
    let student = &graded.student;
    let id = student.ids.first().map_or("", String::as_str);
    let mut cells = vec![inert(&student.key), inert(&student.name), inert(id)];
    cells.extend(class.problems.iter().map(|task| {
        let mut rows = graded.work.iter().map(|work| &work.row);
        number(rows.find(|row| row.problem == task.id).and_then(|row| row.points(task.weight)))
    }));
    cells.extend([
        number(graded.subtotal),
        changed(TotalChangeKind::Late),
        changed(TotalChangeKind::Adjustment),
        number(graded.total),
        graded.attempt.map(|attempt| attempt.to_string()).unwrap_or_default(),
        inert(&notes(graded).join(" | ")),
    ]);
    cells
}

fn notes(graded: &GradedStudent) -> Vec<String> {
    let mut notes = Vec::new();
    notes.extend((graded.student.on_roster == Some(false)).then(|| "not on the roster".to_owned()));
    for row in graded.work.iter().map(|work| &work.row) {
        if matches!(row.outcome, crate::model::Outcome::Missing(_))
            || Outcome::of(row) == Outcome::Error
        {
            notes.push(format!("{}: {}", row.problem, result_words(row)));
        }
    }
    if graded.total.is_none() && graded.work.iter().all(|work| work.row.score().is_some()) {
        notes.push("a problem is broken".to_owned());
    }
    let changes = graded.changes.iter();
    notes.extend(changes.map(|change| format!("{} ({})", change.reason, signed(change.points))));
    notes
}

/// All that one student is told, as plain text.
pub fn feedback_text(class: &Class, graded: &GradedStudent) -> String {
    let mut parts = vec![feedback::heading(class, graded), feedback::total(class, graded)];
    for work in &graded.work {
        let part = feedback::Part::new(&work.row, class);
        parts.push(format!("== {} ==\n{}", part.heading(), part.body()));
    }
    parts.push(feedback::ignored_files(graded));
    feedback::paragraphs(parts) + "\n"
}

/// Each student's text, under the name that the course system expects where it expects one.
pub fn feedback_zip(class: &Class) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut taken = HashSet::new();
    for (graded, stem) in class.students.iter().zip(feedback_file_names(class)) {
        let stays_inside =
            |name: &&String| name.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."));
        let expected = graded.feedback_name.as_ref().filter(stays_inside);
        let name = match expected.filter(|name| taken.insert(caseless(name))) {
            Some(name) => name.clone(),
            // A course system cannot place feedback for somebody who handed in nothing.
            None if class.system != CourseSystem::Plain
                && graded.feedback_name.is_none()
                && !graded.has_handed_in() =>
            {
                continue;
            }
            None => format!("{}.txt", claim(&stem, ".txt", &mut taken)),
        };
        zip.start_file(name, options)?;
        zip.write_all(feedback_text(class, graded).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A name without an extension for each student, in order. They are safe on any common disk, and
/// differ by more than case.
pub fn feedback_file_names(class: &Class) -> Vec<String> {
    let mut taken = HashSet::new();
    class.students.iter().map(|graded| claim(&stem(&graded.student.key), "", &mut taken)).collect()
}

fn stem(key: &str) -> String {
    let key: String = key.nfc().collect();
    let is_kept = |c: char| {
        c.is_alphanumeric() || c == '_' || unicode_normalization::char::is_combining_mark(c)
    };
    let words: Vec<_> = key.split(|c| !is_kept(c)).filter(|word| !word.is_empty()).collect();
    let mut stem = words.join("-");
    stem.truncate(stem.floor_char_boundary(MAX_NAME_BYTES));
    // Windows keeps these names for devices, whatever the extension.
    let is_device = matches!(
        stem.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', _] | [b'l', b'p', b't', _]
    );
    match stem.as_str() {
        "" => "student".to_owned(),
        _ if is_device => format!("student-{stem}"),
        _ => stem,
    }
}

/// `stem`, numbered if need be so that it is not yet taken with this extension.
fn claim(stem: &str, extension: &str, taken: &mut HashSet<String>) -> String {
    let (mut name, mut number) = (stem.to_owned(), 1);
    while !taken.insert(caseless(&format!("{name}{extension}"))) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

fn caseless(name: &str) -> String {
    name.to_uppercase().to_lowercase().nfc().collect()
}

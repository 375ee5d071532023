//! The files that `grade --out` writes besides its pages and JSON: the table of grades, and the zip
//! of feedback for the course system.
//!
//! The same class always gives the same bytes.

use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Write};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::assessment::Assessment;
use super::csv::{self, escape_formula, text_or_empty};
use super::feedback;
use super::student_result::feedback_for;
use super::wording::{result_words, signed_points};
use crate::model::{Class, CourseSystem, GradedStudent, TotalChangeKind};
use crate::units::show_score;

/// The columns of grades.csv before and after those of the problems.
const LEADING_COLUMNS: [&str; 3] = ["student", "name", "id"];
const TRAILING_COLUMNS: [&str; 6] = ["subtotal", "late", "adjustment", "total", "attempt", "notes"];
/// This leaves room for a number and an extension in the 255 bytes of a file's name.
const MAX_STEM_BYTES: usize = 120;

/// Returns grades.csv, which has a record for each student. A problem's column holds what that
/// problem adds to the subtotal.
pub fn grades_csv(class: &Class) -> Vec<u8> {
    let mut header = LEADING_COLUMNS.map(String::from).to_vec();
    for problem in &class.problems {
        let id = &problem.id;
        let mut fixed_columns = LEADING_COLUMNS.iter().chain(&TRAILING_COLUMNS);
        let is_taken = fixed_columns.any(|column| column.eq_ignore_ascii_case(id));
        header.push(if is_taken { format!("{id} (problem)") } else { escape_formula(id) });
    }
    header.extend(class.rubric.iter().map(|it| format!("{} (rubric)", escape_formula(&it.id))));
    header.extend(TRAILING_COLUMNS.map(String::from));
    csv::table(&header, class.students.iter().map(|graded| grade_record(class, graded)))
}

fn grade_record(class: &Class, graded: &GradedStudent) -> Vec<String> {
    let number = |value: Option<f64>| text_or_empty(value.map(show_score));
    // No change counts as zero, unless the total is unknown.
    let sum_of_changes = |kind| {
        let changes = graded.changes.iter().filter(|change| change.kind == kind);
        let is_known = graded.total.is_some() || graded.has_change(kind);
        number(is_known.then(|| changes.map(|change| change.points).sum()))
    };

    let student = &graded.student;
    let id = text_or_empty(student.ids.first());
    let mut cells =
        vec![escape_formula(&student.key), escape_formula(&student.name), escape_formula(&id)];
    // Marks that are in doubt give no numbers.
    let is_sure = graded.marking.doubts.is_empty();
    for (problem, work) in class.problems.iter().zip(&graded.work) {
        let is_known = is_sure || work.overridden.is_none();
        cells.push(if is_known { number(work.points(problem.weight)) } else { String::new() });
    }
    for result in &graded.marking.criteria {
        cells.push(if is_sure { number(result.points) } else { String::new() });
    }
    cells.extend([
        number(graded.subtotal),
        sum_of_changes(TotalChangeKind::Late),
        sum_of_changes(TotalChangeKind::Adjustment),
        number(graded.total),
        text_or_empty(graded.attempt),
        escape_formula(&notes(graded).join(" | ")),
    ]);
    cells
}

/// Returns the parts of the `notes` column: whatever a teacher should know before trusting the
/// student's total.
fn notes(graded: &GradedStudent) -> Vec<String> {
    let mut notes = Vec::new();
    if graded.student.is_unlisted() {
        notes.push("not on the roster".to_owned());
    }
    notes.extend(graded.group.as_ref().map(|group| format!("in {}", group.name)));
    let is_work_unknown = graded.files.is_empty() && graded.no_total.is_some();
    let known_work = if is_work_unknown { &[][..] } else { &graded.work };
    for work in known_work {
        if let Some(given) = &work.overridden {
            notes.push(format!("{}: overridden: {}", work.row.problem, given.reason));
        } else if !work.is_handed_in() || Assessment::of(&work.row) == Assessment::Error {
            notes.push(format!("{}: {}", work.row.problem, result_words(&work.row)));
        }
    }
    // A broken problem has no result row. So if every row has a score, only a broken problem can
    // have made the total unknown.
    if let Some(reason) = graded.no_total {
        notes.push(reason.to_owned());
    } else if !graded.marking.is_complete() {
        let doubt = graded.marking.doubts.first();
        notes.push(doubt.map_or("not marked yet", |doubt| doubt.description()).to_owned());
    } else if graded.total.is_none() && graded.work.iter().all(|work| work.score().is_some()) {
        notes.push("a problem is broken".to_owned());
    }
    for change in &graded.changes {
        notes.push(format!("{} ({})", change.reason, signed_points(change)));
    }
    notes
}

/// Returns one student's whole feedback, as plain text.
pub fn feedback_text(class: &Class, graded: &GradedStudent) -> String {
    feedback::render(&feedback_for(class, graded))
}

/// Returns a zip of each student's feedback, under the name that the course system expects, if
/// there is such a name.
pub fn feedback_zip(class: &Class) -> io::Result<Vec<u8>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    for graded in &class.students {
        if let Some(group) = &graded.group
            && class.system != CourseSystem::Plain
        {
            groups.entry(&group.key).or_default().push(graded);
        }
    }

    let mut files = Vec::new();
    let mut taken = TakenNames::default();
    for (graded, stem) in class.students.iter().zip(feedback_file_names(class)) {
        let (name, text) = match &graded.feedback_name {
            Some(expected) if stays_inside_zip(expected) => {
                let members = graded.group.as_ref().and_then(|group| groups.get(&group.key));
                match (taken.insert(expected), members) {
                    (true, None) => (expected.clone(), feedback_text(class, graded)),
                    (true, Some(members)) => {
                        (expected.clone(), group_feedback_text(class, members))
                    }
                    (false, Some(_)) => continue,
                    (false, None) => {
                        (taken.insert_numbered(&stem, ".txt"), feedback_text(class, graded))
                    }
                }
            }
            // These systems deliver feedback only under a name that they gave. Any other could be taken
            // for another student's.
            None if !matches!(class.system, CourseSystem::Plain | CourseSystem::Blackboard) => {
                continue;
            }
            None if class.system != CourseSystem::Plain && !graded.has_handed_in() => continue,
            _ => (taken.insert_numbered(&stem, ".txt"), feedback_text(class, graded)),
        };
        let is_zip = name.ends_with(".zip");
        let contents =
            if is_zip { pack(&[("feedback.txt".to_owned(), text.into())])? } else { text.into() };
        files.push((name, contents));
    }
    pack(&files)
}

/// Returns the one text that a course system shows to all `members` of a group. If their totals differ,
/// it has only the points that the work earned, since an extension or an adjustment is private.
fn group_feedback_text(class: &Class, members: &[&GradedStudent]) -> String {
    let first = members[0];
    let mut feedback = feedback_for(class, first);
    if let Some(group) = &first.group {
        feedback.name = &group.name;
    }
    if members.iter().any(|member| member.changes != first.changes || member.total != first.total) {
        feedback.changes = &[];
        feedback.total = feedback.subtotal;
        return feedback::render(&feedback) + "\nPenalties and adjustments are not shown here.\n";
    }
    feedback::render(&feedback)
}

fn pack(files: &[(String, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .last_modified_time(DateTime::default())
        .unix_permissions(0o644);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(name, options)?;
        zip.write_all(contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

fn stays_inside_zip(name: &str) -> bool {
    name.split(['/', '\\']).all(|part| !matches!(part, "" | "." | ".."))
}

/// Returns a file name without an extension for each student, in order. The names are safe on any
/// common file system, and differ by more than letter case.
pub fn feedback_file_names(class: &Class) -> Vec<String> {
    let mut taken = TakenNames::default();
    let stems = class.students.iter().map(|graded| safe_stem(&graded.student.key));
    stems.map(|stem| taken.insert_numbered(&stem, "")).collect()
}

/// Joins the words of a student's key with hyphens.
fn safe_stem(key: &str) -> String {
    let key: String = key.nfc().collect();
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_' && !is_combining_mark(c);
    let words: Vec<_> = key.split(is_separator).filter(|word| !word.is_empty()).collect();
    let mut stem = words.join("-");
    stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));

    match stem.to_ascii_lowercase().as_bytes() {
        b"" => "student".to_owned(),
        // Windows keeps these names for devices, whatever the extension.
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', _] | [b'l', b'p', b't', _] => {
            format!("student-{stem}")
        }
        _ => stem,
    }
}

/// File names, compared without regard to letter case or Unicode form.
#[derive(Default)]
struct TakenNames(HashSet<String>);

impl TakenNames {
    /// Takes a name, and returns whether it was still free.
    fn insert(&mut self, name: &str) -> bool {
        self.0.insert(name.to_uppercase().to_lowercase().nfc().collect())
    }

    /// Takes and returns the first free name among `stem.ext`, `stem-2.ext` and so on.
    fn insert_numbered(&mut self, stem: &str, extension: &str) -> String {
        let mut name = format!("{stem}{extension}");
        let mut number = 1;
        while !self.insert(&name) {
            number += 1;
            name = format!("{stem}-{number}{extension}");
        }
        name
    }
}

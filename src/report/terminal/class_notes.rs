//! What follows the table of a class. Each list is cut short, however large the class.

use super::layout::{BOLD, DIM, indent, paint};
use crate::model::{Class, FileUse, GradedStudent, Row, Verdict};
use crate::report::wording::{counted, line, signed};
use crate::units::show_score;

const LISTED: usize = 10;
const LEADS: usize = 5;

pub(super) fn notes(class: &Class) -> Vec<String> {
    let each = |lines: fn(&GradedStudent) -> Vec<String>| {
        let of = |graded| lines(graded).into_iter().map(move |text| about(graded, &text));
        class.students.iter().flat_map(of).collect()
    };
    let strangers = class.students.iter().filter(|one| one.student.on_roster == Some(false));
    let score = |score: Option<f64>| score.map_or_else(|| "?".to_owned(), show_score);
    let moves = class.grade_changes.iter().map(|moved| {
        let (before, after) = (score(moved.before), score(moved.after));
        format!("{}: {before} → {after} · {}", moved.student, moved.reasons.join("; "))
    });
    let similar = class.similar.iter().map(|pair| {
        let [one, other] = &pair.students;
        format!("{:.0}% · {} · {one} and {other}", pair.similarity * 100.0, pair.problem)
    });
    vec![
        list("not on the roster", strangers.map(|one| one.student.key.clone()).collect(), LISTED),
        list("files of no student", class.unowned_files.iter().map(ignored).collect(), LISTED),
        list("ignored, where a problem is missing", each(overlooked), LISTED),
        list("attempts that count", each(chosen_attempt), LISTED),
        list("changes to totals", each(changes), LISTED),
        list("moved since the last run", moves.collect(), LISTED),
        list("similar pairs, as leads for a person to read", similar.collect(), LEADS),
    ]
}

fn about(graded: &GradedStudent, text: &str) -> String {
    format!("{}: {text}", graded.student.key)
}

fn chosen_attempt(graded: &GradedStudent) -> Vec<String> {
    graded.attempt.iter().filter(|attempt| attempt.of > 1).map(ToString::to_string).collect()
}

fn changes(graded: &GradedStudent) -> Vec<String> {
    let changes = graded.changes.iter();
    changes.map(|change| format!("{} · {}", signed(change.points), change.reason)).collect()
}

/// An ignored file matters most where it may be the missing work under another name.
fn overlooked(graded: &GradedStudent) -> Vec<String> {
    let lacks_work = graded.work.iter().any(|work| !work.is_handed_in());
    graded.files.iter().filter(|file| lacks_work && file.ignored.is_some()).map(ignored).collect()
}

fn ignored(file: &FileUse) -> String {
    format!("{} · {}", file.path.display(), file.ignored.as_deref().unwrap_or_default())
}

fn list(heading: &str, items: Vec<String>, most: usize) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut lines: Vec<_> = items.iter().take(most).map(|item| line(item)).collect();
    lines.extend(rest(items.len(), most));
    format!("{}\n{}", paint(BOLD, heading), indent(&lines.join("\n"), 2))
}

pub(super) fn rest(count: usize, shown: usize) -> Option<String> {
    (count > shown)
        .then(|| paint(DIM, format!("and {} more; --format json has all", count - shown)))
}

/// How much work the run was, and how many files it passed over.
pub(super) fn effort(class: &Class, rows: &[Row]) -> String {
    let cases = rows.iter().flat_map(|row| row.cases());
    let (reused, run): (Vec<_>, Vec<_>) =
        cases.filter(|case| case.verdict != Verdict::Skipped).partition(|case| case.reused);
    let mut text = format!("{} run, {} reused", counted(run.len(), "case"), reused.len());
    let files = class.students.iter().flat_map(|graded| &graded.files);
    let ignored = files.filter(|file| file.ignored.is_some()).count();
    if ignored > 0 {
        text += &format!(" · {} ignored (see --dry-run)", counted(ignored, "file"));
    }
    paint(DIM, text)
}

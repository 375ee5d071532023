//! The notes below the table of a class, about whatever a teacher may want to check.
//!
//! Each list is cut short, so that the notes stay readable however large the class is.

use super::layout::{BOLD, DIM, indent, paint, section, verdict_style};
use super::similarity::{HEADING as SIMILAR_HEADING, group_line};
use crate::model::{AdviceGroup, Class, FileUse, GradedStudent, OpenQuestion, Row, Verdict};
use crate::report::advice::{group_summary, move_text, needs_sample, notable_groups};
use crate::report::assessment::case_to_blame;
use crate::report::questions::question_text;
use crate::report::wording::{
    author, counted, escape_block, escape_line, headline, join_nonempty, result_words,
    score_or_unknown, signed_points,
};
use crate::text::clip;

const MAX_UNSCORED_ROWS: usize = 20;
const MAX_QUESTIONS: usize = 5;
const MAX_QUESTION_LINES: usize = 30;
const MAX_QUESTION_WIDTH: usize = 400;
const MAX_SIMILAR_GROUPS: usize = 5;
/// The most items in any other list.
const MAX_ITEMS: usize = 10;

/// Returns the notes as paragraphs, of which some may be empty. `rows` has the result of every
/// student on every problem.
pub fn notes(class: &Class, rows: &[Row]) -> Vec<String> {
    let mut unlisted = Vec::new();
    let mut overlooked_files = Vec::new();
    let mut attempts = Vec::new();
    let mut changes = Vec::new();
    for graded in &class.students {
        let key = &graded.student.key;
        if graded.student.is_unlisted() {
            unlisted.push(key.clone());
        }
        // An ignored file matters most where it may be the missing work under another name.
        if graded.work.iter().any(|work| !work.is_handed_in()) {
            let ignored = graded.files.iter().filter_map(ignored_file);
            overlooked_files.extend(ignored.map(|file| format!("{key}: {file}")));
        }
        if let Some(attempt) = graded.attempt
            && attempt.of > 1
        {
            attempts.push(format!("{key}: {attempt}"));
        }
        for change in &graded.changes {
            changes.push(format!("{key}: {} · {}", signed_points(change), change.reason));
        }
    }

    let unscored =
        class.students.iter().flat_map(GradedStudent::unasked_rows).map(explain_unscored);
    let unowned_files = class.unowned_files.iter().filter_map(ignored_file);
    let moves = class.grade_changes.iter().map(|moved| {
        let before = score_or_unknown(moved.before);
        let after = score_or_unknown(moved.after);
        format!("{}: {before} → {after} · {}", moved.student, moved.reasons.join("; "))
    });
    let similar = class.similar.groups.iter().map(group_line);

    let needing_sample = class.needing_sample.iter().map(|problem| needs_sample(problem));

    vec![
        cut_short(unscored, MAX_UNSCORED_ROWS).join("\n"),
        section("why they fail", &cut_short(notable_groups(class).map(describe_group), MAX_ITEMS)),
        cut_short(needing_sample, MAX_ITEMS).join("\n"),
        list("not on the roster", unlisted, MAX_ITEMS),
        list("files of no student", unowned_files, MAX_ITEMS),
        list("ignored, where a problem is missing", overlooked_files, MAX_ITEMS),
        list("attempts that count", attempts, MAX_ITEMS),
        list("changes to totals", changes, MAX_ITEMS),
        list("moved since the last run", moves, MAX_ITEMS),
        list(SIMILAR_HEADING, similar, MAX_SIMILAR_GROUPS),
        questions(&class.questions),
        work_done(class, rows),
    ]
}

/// Shows the first questions. They are not indented, since their lines are there to be copied.
pub fn questions(open: &[OpenQuestion]) -> String {
    let shown = (1..).zip(open).map(|(number, open)| {
        clip(question_text(number, open).as_bytes(), MAX_QUESTION_LINES, MAX_QUESTION_WIDTH)
    });
    let heading = if open.is_empty() {
        String::new()
    } else {
        paint(BOLD, counted(open.len(), "open question"))
    };
    join_nonempty("\n\n", [heading].into_iter().chain(cut_short(shown, MAX_QUESTIONS)))
}

fn describe_group(group: &AdviceGroup) -> String {
    let moves = group
        .moves
        .iter()
        .map(|moved| format!("{}: {}", escape_line(&moved.student), move_text(group, moved)));
    let heading = format!("{}: {}", escape_line(&group.problem), group_summary(group));
    join_nonempty("\n", [heading, indent(&cut_short(moves, MAX_ITEMS).join("\n"), 2)])
}

fn explain_unscored(row: &Row) -> String {
    let result = case_to_blame(row).map_or(result_words(row).to_owned(), headline);
    let result = paint(verdict_style(row.verdict()), result);
    let heading = format!("{} · {} · {result}", author(row), escape_line(&row.problem));
    join_nonempty("\n", [heading, indent(&escape_block(row.message()), 2)])
}

fn ignored_file(file: &FileUse) -> Option<String> {
    Some(format!("{} · {}", file.path.display(), file.ignored.as_ref()?))
}

/// Returns a heading with a line for each item. Control characters in the items are escaped here.
fn list(heading: &str, items: impl IntoIterator<Item = String>, max_items: usize) -> String {
    section(heading, &cut_short(items.into_iter().map(|item| escape_line(&item)), max_items))
}

/// Returns the first items, and then a line that says how many are left out.
fn cut_short(mut items: impl Iterator<Item = String>, max_items: usize) -> Vec<String> {
    let mut lines: Vec<_> = items.by_ref().take(max_items).collect();
    let omitted = items.count();
    if omitted > 0 {
        lines.push(paint(DIM, format!("and {omitted} more; --format json has all")));
    }
    lines
}

/// Returns a line with how many cases were run or reused, and how many files were ignored.
fn work_done(class: &Class, rows: &[Row]) -> String {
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

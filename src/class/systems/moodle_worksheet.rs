//! Reads Moodle's grading worksheet. Its headings are in the teacher's language, so a column whose
//! heading is not known is found by its place. They come in this order, and those in brackets may be
//! absent:
//!
//! Identifier, (Full name), (Email address), Status, (Allow submissions from, Due date, Cut-off date),
//! (Group), Grade, Maximum grade, Grade can be changed, Last modified (submission), Last modified
//! (grade), (Feedback comments).

use regex::regex;

use crate::class::sheets::dates::{has_date_and_time, parse_time};
use crate::class::sheets::entries::RosterEntry;
use crate::class::sheets::headings::Heading;
use crate::class::sheets::identity::alphanumeric_key;
use crate::class::sheets::layout::Layout;
use crate::class::sheets::table::Table;
use crate::model::Extension;

const NAME_COLUMN: usize = 1;
/// The column of the maximum grade in a worksheet without names.
const MAX_GRADE_IF_ANONYMOUS: usize = 3;
/// How many columns of dates there are if anybody has an override.
const OVERRIDE_COLUMNS: usize = 3;
/// The columns of times are looked for among this many, since headings are compared in pairs.
const MAX_SEARCHED_COLUMNS: usize = 100;
/// The words under "Grade can be changed" for a grade that is locked.
const WORDS_FOR_NO: [&str; 16] = [
    "no",
    "nein",
    "non",
    "nee",
    "nao",
    "nie",
    "ne",
    "nej",
    "nei",
    "ei",
    "nem",
    "нет",
    "아니오",
    "아니요",
    "いいえ",
    "否",
];

/// Returns whether a sheet is a worksheet. If so, it completes `layout`.
pub fn recognise(table: &Table, layout: &mut Layout) -> bool {
    let rows = participant_rows(table, layout);
    let times = time_columns(&layout.headings);
    let max_grade = layout.column_of(Heading::MaxGrade).filter(|&column| column > 1);
    let max_grade = max_grade.or_else(|| find_max_grade_column(table, layout, &rows));
    let has_marks = max_grade.is_some()
        || times.is_some()
        || layout.column_titled("Grade can be changed").is_some();
    if rows.is_empty() || !has_marks {
        return false;
    }

    layout.max_grade_column = max_grade;
    layout.put_id_column_first(0);
    // The name is second, unless grading is anonymous and the maximum comes earlier.
    let has_room_for_name = max_grade.is_some_and(|column| column > MAX_GRADE_IF_ANONYMOUS);
    let is_status = status_column(table, layout, &rows) == Some(NAME_COLUMN);
    if layout.name_columns.is_empty() && has_room_for_name && !is_status {
        layout.name_columns.push(NAME_COLUMN);
    }
    // The comments are last, and follow the time of the grade.
    let last = layout.headings.len() - 1;
    let follows_time = times.is_some_and(|[_, graded]| graded + 1 == last);
    layout.comment_column = layout.column_of(Heading::Feedback).or(follows_time.then_some(last));
    true
}

/// Gives each student their participant's number, team, time and extension.
pub fn complete_entries(entries: &mut Vec<RosterEntry>, table: &Table, layout: &Layout) {
    let columns = StudentColumns::find(table, layout);
    entries.retain_mut(|entry| {
        let row = entry.rows[0];
        let (word, number) = split_trailing_number(table.text(row, 0));
        if number.is_empty() {
            return false;
        }
        entry.ids[0] = number.to_owned();
        entry.anonymous_name = word.to_owned();
        columns.read(table, row, entry);
        true
    });
}

/// The columns that say something about each student.
struct StudentColumns {
    status: Option<usize>,
    due_date: Option<usize>,
    /// Columns of dates whose meaning is not known.
    other_dates: Vec<usize>,
    team: Option<usize>,
    can_be_changed: Option<usize>,
    submitted: Option<usize>,
}

impl StudentColumns {
    /// Between the status and the grade come three dates if anybody has an override, and then the team.
    fn find(table: &Table, layout: &Layout) -> Self {
        let rows = participant_rows(table, layout);
        let grade = layout.max_grade_column.map_or(0, |max_grade| max_grade - 1);
        let status = status_column(table, layout, &rows);
        let has_dates = |&column: &usize| {
            Some(column) != status
                && rows.iter().any(|&row| has_date_and_time(table.text(row, column)))
        };
        let mut other_dates: Vec<_> = (1..grade).filter(has_dates).collect();

        let mut due_date = layout.column_of(Heading::DueDate);
        let mut after_status = status.map(|status| status + 1);
        if let Some(first) = after_status
            && first + OVERRIDE_COLUMNS <= grade
            && !other_dates.is_empty()
            && other_dates.iter().all(|column| (first..first + OVERRIDE_COLUMNS).contains(column))
        {
            due_date.get_or_insert(first + 1);
            after_status = Some(first + OVERRIDE_COLUMNS);
        }
        if due_date.is_some() {
            other_dates.clear();
        }
        let submitted = time_columns(&layout.headings).map(|[submitted, _]| submitted);
        Self {
            status,
            due_date,
            other_dates,
            team: layout.column_of(Heading::Group).or(after_status.filter(|&team| team < grade)),
            can_be_changed: (layout.column_titled("Grade can be changed"))
                .or(submitted.and_then(|submitted| submitted.checked_sub(1))),
            submitted,
        }
    }

    fn read(&self, table: &Table, row: usize, entry: &mut RosterEntry) {
        let cell = |column: Option<usize>| column.map_or("", |column| table.text(row, column));
        // The worksheet's teams are never guessed at, since each has a hand-in under its own name.
        entry.group.clear();
        entry.team = cell(self.team).to_owned();
        entry.is_locked = WORDS_FOR_NO.contains(&&*alphanumeric_key(cell(self.can_be_changed)));
        if self.submitted.is_some() {
            entry.has_submitted = Some(cell(self.submitted).contains(char::is_numeric));
            entry.submitted_at = parse_time(cell(self.submitted));
        }

        let has_other_date =
            self.other_dates.iter().any(|&column| !table.text(row, column).is_empty());
        entry.extension = parse_extension(cell(self.status))
            .or_else(|| as_extension(cell(self.due_date)))
            .or(has_other_date.then_some(Extension::Unreadable));
    }
}

/// Returns the extension in a status such as `Submitted - Extension granted until: DATE -  - `. In any
/// language, that is the only part with a date and time.
fn parse_extension(status: &str) -> Option<Extension> {
    let part = status.split(" - ").skip(1).find(|part| has_date_and_time(part))?;
    let part = part.trim_end_matches([' ', '-']);
    as_extension(regex!(r"[:：]\s|：").splitn(part, 2).last()?)
}

fn as_extension(time: &str) -> Option<Extension> {
    let is_given = time.contains(char::is_numeric);
    is_given.then(|| parse_time(time).map_or(Extension::Unreadable, Extension::Until))
}

/// Finds the status by its heading, or else by the dashes between its parts.
fn status_column(table: &Table, layout: &Layout, rows: &[usize]) -> Option<usize> {
    let has_parts = |&column: &usize| {
        Some(column) != layout.column_of(Heading::Group)
            && rows.iter().any(|&row| table.text(row, column).contains(" - "))
    };
    layout.column_of(Heading::Status).or_else(|| (1..layout.headings.len()).find(has_parts))
}

/// Finds the maximum grade as the last column, before the times, that has one number in every row.
/// Without those times only a number with decimals counts, since any sheet may have a year.
fn find_max_grade_column(table: &Table, layout: &Layout, rows: &[usize]) -> Option<usize> {
    let (end, number) = match time_columns(&layout.headings) {
        Some([submitted, _]) => (submitted, regex!(r"^[0-9]+([.,][0-9]+)?$")),
        None => (layout.headings.len().saturating_sub(2), regex!(r"^[0-9]+[.,][0-9]+$")),
    };
    (MAX_GRADE_IF_ANONYMOUS..end).rfind(|&column| {
        let value = rows.first().map_or("", |&row| table.text(row, column));
        number.is_match(value) && rows.iter().all(|&row| table.text(row, column) == value)
    })
}

/// Returns the indices of `Last modified (submission)` and `Last modified (grade)`. In any language,
/// they are the first two headings that agree up to a parenthesis.
fn time_columns(headings: &[&str]) -> Option<[usize; 2]> {
    let prefix = |column: usize| headings[column].split_once(['(', '（']).map(|(prefix, _)| prefix);
    let end = headings.len().min(MAX_SEARCHED_COLUMNS);
    let mut pairs = (0..end).flat_map(|first| (first + 1..end).map(move |second| [first, second]));
    pairs.find(|&[first, second]| prefix(first).is_some() && prefix(first) == prefix(second))
}

/// Returns the students' rows if each starts like `Participant 123`, with the same word in any
/// language. Otherwise it returns none.
fn participant_rows(table: &Table, layout: &Layout) -> Vec<usize> {
    let mut rows = Vec::new();
    let mut shared_word = None;
    for row in layout.body.clone() {
        let (word, number) = split_trailing_number(table.text(row, 0));
        // A row with no number and no name beside it, such as a row of averages, is no student's.
        if number.is_empty() && (word.is_empty() || table.text(row, 1).is_empty()) {
            continue;
        }
        // These rule out logins such as `s123` and `student01`, and ids such as `2.02E+09`.
        let is_word = (word.len() > 4 || !word.is_ascii())
            && !word.starts_with(|c: char| c.is_ascii_lowercase())
            && !word.contains(char::is_numeric);
        let is_number = !number.is_empty() && !number.starts_with('0');
        if !is_number || !is_word || *shared_word.get_or_insert(word) != word {
            return Vec::new();
        }
        rows.push(row);
    }
    rows
}

/// Splits `Participant 123` before the digits at its end. Either part may be empty.
fn split_trailing_number(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_date_in_a_status_is_an_extension() {
        let until = Some(Extension::Until("2026-03-20T23:59".parse().unwrap()));
        for (status, expected) in [
            (
                "Submitted - Graded - Extension granted until: Friday, 20 March 2026, 11:59 PM",
                until,
            ),
            ("Submitted - Extension granted until: 20 Mar 2026, 23:59 -  -", until),
            ("Abgegeben - Verlängert bis: Freitag, 20. März 2026, 23:59", until),
            ("Ingestuurd - Extra tijd tot: vrijdag, 20 maart 2026, 23:59 -  - ", until),
            ("Submitted - Extension granted until: 3/4/26, 23:59", Some(Extension::Unreadable)),
            ("No submission - Assignment is overdue by: 3 days 2 hours", None),
            ("Friday, 20 March 2026, 11:59 PM", None),
        ] {
            assert_eq!(parse_extension(status), expected, "{status}");
        }
    }
}

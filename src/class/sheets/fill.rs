//! Writes a class's totals into a copy of its gradebook.
//!
//! A cell gets a number only when that number is known to be the student's whole total. Every other
//! cell is left as it was, with a warning that says why.
//!
//! An entry is one student of the sheet, and a hand-in is all of one student's work in the
//! download.

use std::collections::{BTreeMap, HashSet};

use super::columns::parse_number;
use super::gradebook::Gradebook;
use super::identity::refers_to;
use super::matching::{Match, Query, match_students};
use super::messages::quoted_list;
use super::roster::Roster;
use super::table::Edits;
use crate::model::{Class, CourseSystem, GradedStudent};
use crate::units::show_score;

// Each of these warnings is followed by the students that it applies to.
const NO_ROW: &str = "no row is known to belong to these hand-ins, so enter them by hand";
const IN_DOUBT: &str = "left unfilled, since a hand-in that was not matched may be theirs";
const NOT_GRADED: &str = "left unfilled, since they are not among those graded";
const UNKNOWN_TOTAL: &str = "left unfilled, since the total is unknown; index.html says why";
const EXCUSED: &str = "left as they were, since they are excused or not assigned";
const GRADE_REPLACED: &str = "the copy replaces a different grade that these already had";
const COMMENT_REPLACED: &str = "the copy replaces the feedback comments that these already had";
const CAPPED: &str = "lowered to the maximum grade, since Moodle takes no more";

/// A spreadsheet's cell holds 32,767 characters, so a comment is cut somewhat before that.
const MAX_COMMENT_LENGTH: usize = 30_000;

/// The students that each warning applies to.
type StudentsByWarning = BTreeMap<&'static str, Vec<String>>;

/// The result that belongs to an entry of the sheet, or the warning that says why none does.
type EntryResult<'a> = Result<&'a GradedStudent, &'static str>;

impl Gradebook {
    /// Returns the sheet's bytes with the totals in the grade column, scaled to its points. For
    /// Moodle, the text that `feedback` gives for each student goes into the comments.
    pub fn fill(
        &self,
        class: &Class,
        feedback: &dyn Fn(&GradedStudent) -> String,
        warnings: &mut Vec<String>,
    ) -> Vec<u8> {
        let max_points = if class.max_total > 0.0 { self.grade_column.max_points } else { None };
        if max_points.is_none() && self.roster.system != CourseSystem::Plain {
            warnings.push(self.roster.warning(&format!(
                "{} has no points to scale to, so totals are written as they are",
                quoted_list([&self.grade_column.heading])
            )));
        }

        let mut warned = StudentsByWarning::new();
        let results = assign_results(&self.roster, class, &mut warned);
        let mut filler =
            Filler { gradebook: self, class, feedback, max_points, edits: Edits::new() };
        for (entry, result) in self.roster.entries.iter().zip(results) {
            for &row in &entry.rows {
                let row_warnings = filler.fill_row(row, result).unwrap_or_else(|why| vec![why]);
                for warning in row_warnings {
                    warned.entry(warning).or_default().push(entry.label());
                }
            }
        }

        for (warning, students) in warned {
            warnings.push(self.roster.warning(&format!("{warning}: {}", quoted_list(students))));
        }
        self.table.with_edits(&filler.edits)
    }
}

/// Collects the edits to a gradebook, row by row.
struct Filler<'a> {
    gradebook: &'a Gradebook,
    class: &'a Class,
    feedback: &'a dyn Fn(&GradedStudent) -> String,
    /// The points that totals are scaled to, if they are scaled.
    max_points: Option<f64>,
    edits: Edits,
}

impl Filler<'_> {
    /// Fills one row, and returns the warnings about it. The error says why it is left unfilled.
    fn fill_row(
        &mut self,
        row: usize,
        result: EntryResult,
    ) -> Result<Vec<&'static str>, &'static str> {
        let Gradebook { table, roster, grade_column, decimal_mark, comment_column, .. } =
            self.gradebook;
        let old_grade = table.text(row, grade_column.index);
        if matches!(&*old_grade.to_lowercase(), "ex" | "excused" | "exempt" | "n/a") {
            return Err(EXCUSED);
        }
        let graded = result?;
        let mut grade = graded.total.ok_or(UNKNOWN_TOTAL)?;

        // Grades are written with two decimals, so a difference that rounding hides gets no
        // warning.
        let mut warnings = Vec::new();
        if let Some(max_points) = self.max_points {
            grade = grade / self.class.max_total * max_points;
            if roster.system == CourseSystem::Moodle {
                if grade > max_points + 0.005 {
                    warnings.push(CAPPED);
                }
                grade = grade.min(max_points);
            }
        }
        if parse_number(old_grade).is_some_and(|old| (old - grade).abs() > 0.0051) {
            warnings.push(GRADE_REPLACED);
        }
        self.edits.insert((row, grade_column.index), show_score(grade).replace('.', decimal_mark));

        if let Some(column) = *comment_column {
            let text = (self.feedback)(graded);
            if !text.is_empty() {
                if !table.text(row, column).is_empty() {
                    warnings.push(COMMENT_REPLACED);
                }
                self.edits.insert((row, column), comment_html(&text));
            }
        }
        Ok(warnings)
    }
}

/// Returns the result for each of the roster's entries, and adds the hand-ins that match no entry
/// to `warned`.
fn assign_results<'a>(
    roster: &Roster,
    class: &'a Class,
    warned: &mut StudentsByWarning,
) -> Vec<EntryResult<'a>> {
    let queries = class.students.iter().map(|graded| Query {
        student: &graded.student,
        is_from_download: !graded.files.is_empty(),
    });
    let matches = match_students(queries, class.system, &roster.entries, roster.system);

    let mut results = vec![Err(NOT_GRADED); roster.entries.len()];
    let mut doubtful_entries = HashSet::new();
    let mut unknown_hand_ins = Vec::new();
    let mut any_matched = false;
    let mut any_not_listed = false;
    for (graded, found) in class.students.iter().zip(matches) {
        match found {
            Match::Certain(index) => {
                results[index] = Ok(graded);
                any_matched |= !graded.files.is_empty();
                continue;
            }
            _ if !graded.has_handed_in() => continue,
            Match::Doubtful(candidates) => doubtful_entries.extend(candidates),
            Match::NotListed => any_not_listed = true,
            Match::Unknown => unknown_hand_ins.push(graded),
        }
        warned.entry(NO_ROW).or_default().push(graded.student.key.clone());
    }

    // When no id matches at all, the sheet is likelier wrong than the whole class absent.
    let absences_in_doubt = !unknown_hand_ins.is_empty() || (any_not_listed && !any_matched);
    for (index, result) in results.iter_mut().enumerate() {
        let is_doubtful = doubtful_entries.contains(&index);
        let may_have_more_work = match *result {
            // A course system keeps all of a student's files together, but a plain folder may not.
            Ok(graded) if graded.has_handed_in() => {
                class.system == CourseSystem::Plain
                    && (is_doubtful
                        || unknown_hand_ins.iter().any(|unknown| may_belong_to(unknown, graded)))
            }
            _ => is_doubtful || absences_in_doubt,
        };
        if may_have_more_work {
            *result = Err(IN_DOUBT);
        }
    }
    results
}

/// Returns whether a hand-in that matches nobody may be more of `owner`'s work: it has only
/// problems that the owner did not hand in, or its name holds the owner's name or id.
fn may_belong_to(unknown: &GradedStudent, owner: &GradedStudent) -> bool {
    let mut handed_in =
        unknown.work.iter().zip(&owner.work).filter(|(work, _)| work.is_handed_in()).peekable();
    if handed_in.peek().is_some() && handed_in.all(|(_, owners_work)| !owners_work.is_handed_in()) {
        return true;
    }

    let words: Vec<_> = unknown.student.key.split(['_', '-', ' ', '.', '(']).take(8).collect();
    let mut word_runs = (1..=words.len()).flat_map(|length| words.windows(length));
    word_runs.any(|run| refers_to(&run.join("-"), &owner.student))
}

/// Turns feedback into HTML, which is how Moodle shows comments. The opening tag also keeps a
/// spreadsheet from reading the cell as a formula.
fn comment_html(text: &str) -> String {
    let mut html = String::from("<pre>");
    for c in text.trim_end().chars() {
        if html.len() > MAX_COMMENT_LENGTH {
            html += "...";
            break;
        }
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '\n' => html += "<br>",
            _ if c.is_control() => html.push(' '),
            // Readers of CSV disagree about a backslash before a quote, and about the encoding.
            '"' | '\\' | '\u{80}'.. => html += &format!("&#{};", u32::from(c)),
            _ => html.push(c),
        }
    }
    html + "</pre>"
}

//! Writes a class's totals into a copy of its gradebook.
//!
//! A cell gets a number only when that is the student's whole total. Nothing that Tribunal did not
//! write is replaced without the teacher's word, and the teacher is asked for it.

use std::collections::HashMap;

use super::class_list::ClassList;
use super::columns::parse_number;
use super::comments::{comment_hash, comment_html};
use super::entries::{CellState, RosterEntry};
use super::gradebook::{Gradebook, cell_key, position_among};
use super::messages::warn_about;
use super::table::Edits;
use crate::class::review::{Fact, Review, answer};
use crate::class::stored::WrittenCells;
use crate::model::{
    Answer, Class, CourseSystem, Download, GradedStudent, HandIn, Question, QuestionKind,
};
use crate::units::show_score;

/// The out folder's record keeps comments under this in place of a column's heading.
const COMMENTS_KEY: &str = "";
/// Grades are written with two decimals, so a smaller difference is only rounding.
const ROUNDING: f64 = 0.0051;

/// What a gradebook is filled from. The class has a student for each hand-in, in the same order.
pub struct Filling<'a> {
    pub class: &'a Class,
    pub download: &'a Download,
    pub listed: &'a ClassList,
    pub review: &'a Review,
    pub allows_above_maximum: bool,
    /// Gives the text for Moodle's comments.
    pub feedback: &'a dyn Fn(&GradedStudent) -> String,
}

pub struct FilledSheet {
    pub bytes: Vec<u8>,
    /// What this run and all earlier ones have written.
    pub written: WrittenCells,
    /// The questions about cells, each with the index of its student in the class.
    pub questions: Vec<(usize, Question)>,
}

impl Gradebook {
    /// Fills a copy of the sheet. `written` is what earlier runs wrote.
    pub fn fill(
        &self,
        from: &Filling,
        mut written: WrittenCells,
        warnings: &mut Vec<String>,
    ) -> FilledSheet {
        self.forget_replaced_grades(from.listed, &mut written);
        let mut filler = Filler {
            gradebook: self,
            from,
            edits: Edits::new(),
            written,
            questions: Vec::new(),
            closed: Vec::new(),
            capped: Vec::new(),
            is_stale: false,
        };
        let mut students = Vec::new();
        for (index, hand_in) in from.download.hand_ins.iter().enumerate() {
            let Some(entry) = hand_in.listed_at.map(|at| &from.listed.entries[at]) else {
                continue;
            };
            let grade = filler.decide_grade(index, entry);
            students.extend(grade.map(|grade| (index, entry, grade)));
        }
        offer_to_replace_all(&mut filler.questions);
        let split_groups = self.remove_split_groups(from, &mut students);
        for (index, entry, grade) in students {
            filler.write(index, entry, grade);
        }

        let mut warn = |message: &str, students: &[&str]| {
            warn_about(warnings, &format!("{}: {message}:", self.roster.path), students);
        };
        warn(
            "left as they were, since they are excused or their grades are locked",
            &filler.closed,
        );
        warn("these get the column's maximum, although their totals are higher", &filler.capped);
        warn(
            "Canvas gives a whole group one grade, and these groups' members are to have different ones, \
             so enter those by hand",
            &split_groups,
        );
        if filler.is_stale && self.roster.system == CourseSystem::Moodle {
            warnings.push(format!(
                "{}: if you have uploaded grades since you downloaded this worksheet, Moodle will skip its \
                 rows; download it again",
                self.roster.path
            ));
        }
        let Filler { edits, written, questions, .. } = filler;
        FilledSheet { bytes: self.table.with_edits(&edits), written, questions }
    }

    /// Forgets the grades that came before the one that the sheet shows. If one of them is seen again,
    /// somebody else has entered it.
    fn forget_replaced_grades(&self, listed: &ClassList, written: &mut WrittenCells) {
        let Some(cells) = written.get_mut(&self.grade_column.heading) else { return };
        for entry in &listed.entries {
            if let Some(CellState::Own(text) | CellState::Foreign(text)) = &entry.cell
                && let Some(grades) = cells.get_mut(&cell_key(entry))
            {
                grades.drain(..position_among(text, grades).unwrap_or(grades.len()));
            }
        }
    }

    /// Removes the members of each of Canvas's groups that is not to get one grade throughout, and
    /// returns those groups' names.
    fn remove_split_groups<'a>(
        &self,
        from: &Filling<'a>,
        students: &mut Vec<(usize, &RosterEntry, f64)>,
    ) -> Vec<&'a str> {
        let hand_ins = &from.download.hand_ins;
        let group_of = |hand_in: &'a HandIn| {
            let group = hand_in.group.as_ref()?;
            let is_canvas = self.roster.system == CourseSystem::Canvas && group.is_in_course_system;
            is_canvas.then_some((&hand_in.download_keys, &*group.name))
        };
        let grades: HashMap<_, _> =
            students.iter().map(|&(index, _, grade)| (index, grade)).collect();
        let mut first_grades = HashMap::new();
        let mut split = Vec::new();
        for (index, hand_in) in hand_ins.iter().enumerate() {
            if let Some(group) = group_of(hand_in)
                && *first_grades.entry(group).or_insert(grades.get(&index)) != grades.get(&index)
                && !split.contains(&group)
            {
                split.push(group);
            }
        }
        students.retain(|&(index, ..)| {
            group_of(&hand_ins[index]).is_none_or(|own| !split.contains(&own))
        });
        split.into_iter().map(|(_, name)| name).collect()
    }
}

/// Collects the edits to a gradebook, student by student.
struct Filler<'a> {
    gradebook: &'a Gradebook,
    from: &'a Filling<'a>,
    edits: Edits,
    written: WrittenCells,
    questions: Vec<(usize, Question)>,
    closed: Vec<&'a str>,
    capped: Vec<&'a str>,
    /// Whether a grade differs from one that an earlier run wrote, and the sheet shows neither.
    is_stale: bool,
}

impl<'a> Filler<'a> {
    /// Returns the grade to write for a student, or `None` if their cell must stay as it is. It also
    /// notes what the teacher must be told or asked.
    fn decide_grade(&mut self, index: usize, entry: &'a RosterEntry) -> Option<f64> {
        let Filling { class, download, review, allows_above_maximum, .. } = *self.from;
        let cell = entry.cell.as_ref()?;
        if *cell == CellState::Closed {
            self.closed.push(&entry.label);
            return None;
        }
        let mut grade = class.students[index].total?;
        if let Some(max_points) = self.gradebook.grade_column.max_points
            && class.max_total > 0.0
        {
            grade = grade / class.max_total * max_points;
            // Moodle refuses a higher grade.
            let may_exceed =
                allows_above_maximum && self.gradebook.roster.system != CourseSystem::Moodle;
            if grade > max_points + ROUNDING && !may_exceed {
                self.capped.push(&entry.label);
                grade = max_points;
            }
        }

        match (review.replaces_cell(&download.hand_ins[index], cell), cell) {
            (Some(false), _) => None,
            (None, CellState::Foreign(old)) if !is_same_grade(old, grade) => {
                let text = format!(
                    "The gradebook has `{old}` for {}, which Tribunal did not write. The grade would now be {}.",
                    entry.label,
                    show_score(grade)
                );
                self.ask(index, entry, old, text);
                None
            }
            _ => Some(grade),
        }
    }

    fn write(&mut self, index: usize, entry: &RosterEntry, grade: f64) {
        let Gradebook { grade_column, decimal_mark, .. } = self.gradebook;
        let shown = show_score(grade);
        let rows = entry.rows.iter().filter(|&&row| !is_same_grade(self.old_grade(row), grade));
        for &row in rows.collect::<Vec<_>>() {
            self.edits.insert((row, grade_column.index), shown.replace('.', decimal_mark));
        }
        // A teacher's own grade stays the teacher's, even if it is the same for now.
        if !matches!(&entry.cell, Some(CellState::Foreign(old)) if is_same_grade(old, grade)) {
            let is_empty = entry.cell == Some(CellState::Empty);
            let cells = self.written.entry(grade_column.heading.clone()).or_default();
            let grades = cells.entry(cell_key(entry)).or_default();
            self.is_stale |= is_empty && !grades.is_empty() && !grades.contains(&shown);
            if grades.last() != Some(&shown) {
                grades.push(shown);
            }
        }
        self.write_comment(index, entry);
    }

    fn write_comment(&mut self, index: usize, entry: &RosterEntry) {
        let Some(column) = self.gradebook.comment_column else { return };
        let Filling { class, download, review, feedback, .. } = *self.from;
        let row = entry.rows[0];
        let new = comment_html(&feedback(&class.students[index]));
        let old = self.gradebook.table.text(row, column);

        let comments = self.written.entry(COMMENTS_KEY.to_owned()).or_default();
        let own = comments.entry(cell_key(entry)).or_default();
        if !own.contains(&comment_hash(&new)) {
            own.push(comment_hash(&new));
        }
        let is_own = old.is_empty() || own.contains(&comment_hash(old));
        if is_own || review.replaces_comment(&download.hand_ins[index]) == Some(true) {
            self.edits.insert((row, column), new);
        } else if review.replaces_comment(&download.hand_ins[index]).is_none() {
            let label = &entry.label;
            let choice =
                |meaning, replaces| answer(meaning, &[label], None, &Fact::Comment { replaces });
            self.questions.push((
                index,
                Question {
                    kind: QuestionKind::Cell,
                    text: format!(
                        "The worksheet has a comment for {label} that Tribunal did not write."
                    ),
                    answers: vec![
                        choice("Keep it", false),
                        choice("Replace it with the feedback", true),
                    ],
                },
            ));
        }
    }

    fn ask(&mut self, index: usize, entry: &RosterEntry, old: &str, text: String) {
        let choice = |meaning, replaces| {
            let fact = Fact::Cell { replaces, holds: Some(old.to_owned()) };
            answer(meaning, &[&entry.label], None, &fact)
        };
        let answers = vec![choice("Keep it", false), choice("Replace it", true)];
        self.questions.push((index, Question { kind: QuestionKind::Cell, text, answers }));
    }

    fn old_grade(&self, row: usize) -> &'a str {
        self.gradebook.table.text(row, self.gradebook.grade_column.index)
    }
}

/// Adds to the first of several questions about grades an answer that settles them all. The last answer
/// to each replaces its grade.
fn offer_to_replace_all(questions: &mut [(usize, Question)]) {
    let replacements = questions.iter().filter_map(|(_, question)| question.answers.last());
    let lines: Vec<_> = replacements.map(|answer| &*answer.lines).collect();
    if lines.len() > 1 {
        let meaning = format!("Replace all {} grades that Tribunal did not write", lines.len());
        let lines = lines.join("\n");
        questions[0].1.answers.push(Answer { meaning, lines, ..Answer::default() });
    }
}

fn is_same_grade(text: &str, grade: f64) -> bool {
    parse_number(text).is_some_and(|old| (old - grade).abs() <= ROUNDING)
}

//! The section at the top of a page for teachers or setters, which lists what a person has to look
//! at before the results can be trusted.

use std::collections::HashMap;

use askama::Template;

use super::student::FileTable;
use super::widgets::StudentLink;
use crate::model::{Class, FileUse, OpenQuestion, ProblemError, Report, Row};
use crate::report::advice::needs_sample;
use crate::report::assessment::{Assessment, missed_label};
use crate::report::grouping::group_by;
use crate::report::questions::question_text;
use crate::report::wording::{author, escape_block, escape_line, headline, result_words};

#[derive(Default, Template)]
#[template(path = "attention.html")]
pub struct Attention<'a> {
    items: Vec<Item<'a>>,
    unowned_files: &'a [FileUse],
}

/// One thing to look at, with the students that it concerns. Its texts have their control
/// characters escaped already.
struct Item<'a> {
    title: String,
    message: String,
    students: Vec<StudentLink<'a>>,
}

impl<'a> Attention<'a> {
    /// Lists the solutions that missed their label or could not be judged, and then the broken
    /// problems and warnings.
    pub fn of_run(report: &Report) -> Self {
        let mut attention = Self::default();
        for row in report.rows.iter().filter(|row| row.label().is_some()) {
            let (result, message) = match Assessment::of(row) {
                Assessment::Failed => {
                    ("not as expected", escape_line(&missed_label(row).unwrap_or_default()))
                }
                Assessment::Error => (result_words(row), why_unscored(row)),
                Assessment::Passed | Assessment::Skipped => continue,
            };
            attention.add(format!("{}: {result}", author(row)), message, vec![]);
        }
        attention.add_errors_and_warnings(&report.errors, &report.warnings);
        for notice in &report.case_notices {
            attention.add(escape_line(&notice.problem), notice.origin.to_string(), vec![]);
        }
        attention
    }

    /// Lists the questions, the broken problems and warnings, the work without a score, and the students and files
    /// that the roster does not account for.
    pub fn of_class(
        class: &'a Class,
        questions: &[OpenQuestion],
        errors: &[ProblemError],
        warnings: &[String],
    ) -> Self {
        let mut attention = Self { items: Vec::new(), unowned_files: &class.unowned_files };
        let links: HashMap<_, _> =
            StudentLink::all(class).map(|link| (&link.graded.student.key, link)).collect();
        for (number, open) in (1..).zip(questions) {
            let students = open.students.iter().filter_map(|key| links.get(key).copied()).collect();
            attention.add(
                format!("Question {number}: settle it with `tribunal review`, or in review.toml"),
                question_text(number, open),
                students,
            );
        }
        attention.add_errors_and_warnings(errors, warnings);

        for problem in &class.needing_sample {
            attention.add("No sample".to_owned(), needs_sample(problem), vec![]);
        }

        let mut unscored = Vec::new();
        let mut unlisted = Vec::new();
        for link in StudentLink::all(class) {
            for row in link.graded.unasked_rows() {
                unscored.push((row, link));
            }
            if link.graded.student.is_unlisted() {
                unlisted.push(link);
            }
        }

        // Students whose work lacks a score for the same reason share one item.
        let title_and_message = |(row, _): &(&Row, _)| {
            (format!("{}: {}", escape_line(&row.problem), result_words(row)), why_unscored(row))
        };
        for ((title, message), alike) in group_by(unscored, title_and_message) {
            attention.add(title, message, alike.iter().map(|&(_, link)| link).collect());
        }
        let doubts =
            StudentLink::all(class).filter_map(|it| Some((*it.graded.marking.doubts.first()?, it)));
        for (description, alike) in group_by(doubts, |(doubt, _)| doubt.description()) {
            let students = alike.iter().map(|&(_, link)| link).collect();
            attention.add(
                format!("Look at the marks again, since {description}"),
                String::new(),
                students,
            );
        }
        if !unlisted.is_empty() {
            attention.add("Not on the roster".to_owned(), String::new(), unlisted);
        }
        attention
    }

    fn add_errors_and_warnings(&mut self, errors: &[ProblemError], warnings: &[String]) {
        for error in errors {
            let title = format!("{}: broken problem", escape_line(&error.problem));
            self.add(title, escape_block(&error.message), vec![]);
        }
        for warning in warnings {
            self.add("Warning".to_owned(), escape_block(warning), vec![]);
        }
    }

    fn add(&mut self, title: String, message: String, students: Vec<StudentLink<'a>>) {
        self.items.push(Item { title, message, students });
    }
}

fn why_unscored(row: &Row) -> String {
    match row.deciding_case() {
        Some(case) if row.message().is_empty() => headline(case),
        _ => escape_block(row.message()),
    }
}

//! What a person has to look at before the results can be trusted.

use askama::Template;

use super::marks::Opener;
use super::student::Files;
use crate::model::{Class, Report, Row};
use crate::report::grouping::grouped;
use crate::report::outcome::{Outcome, missed_label};
use crate::report::wording::{author, block, headline, line, result_words};

#[derive(Template)]
#[template(path = "attention.html")]
pub(super) struct Attention {
    items: Vec<Item>,
    strays: Files,
}

struct Item {
    title: String,
    message: String,
    students: Vec<Opener>,
}

impl Attention {
    /// Solutions that missed their label or could not be judged, broken problems and warnings.
    pub fn of_run(report: &Report) -> Self {
        let labelled = report.results.iter().filter(|row| row.label().is_some());
        let items = labelled.filter_map(|row| {
            let (words, message) = match Outcome::of(row) {
                Outcome::Failed => {
                    ("not as expected".to_owned(), line(&missed_label(row).unwrap_or_default()))
                }
                Outcome::Error => (result_words(row).to_string(), cause(row)),
                Outcome::Passed | Outcome::Skipped => return None,
            };
            Some(Item { title: format!("{}: {words}", author(row)), message, students: Vec::new() })
        });
        let items = items.chain(Self::of_problems(report)).collect();
        Self { items, strays: Files::new(&[], |path| path) }
    }

    /// Broken problems and warnings.
    fn of_problems(report: &Report) -> Vec<Item> {
        let item = |title, message| Item { title, message: block(message), students: Vec::new() };
        let errors = report.errors.iter();
        let errors = errors
            .map(|error| item(format!("{}: broken problem", line(&error.problem)), &error.message));
        let warnings = report.warnings.iter().map(|warning| item("Warning".to_owned(), warning));
        errors.chain(warnings).collect()
    }

    /// Those, and work without a score. Students who share one cause share one item.
    pub fn of_class(report: &Report, class: &Class, openers: &[Opener]) -> Self {
        let mut items = Self::of_problems(report);
        let students = || class.students.iter().zip(openers);
        let mut unscored = Vec::new();
        for (graded, opener) in students() {
            let rows = graded.work.iter().map(|work| &work.row);
            for row in
                rows.filter(|row| matches!(Outcome::of(row), Outcome::Error | Outcome::Skipped))
            {
                let told = format!("{}: {}\n{}", line(&row.problem), result_words(row), cause(row));
                unscored.push((told, opener));
            }
        }
        for (told, alike) in grouped(&unscored, |(told, _)| told) {
            let (title, message) = told.split_once('\n').unwrap_or_default();
            let students = alike.iter().map(|(_, opener)| (*opener).clone()).collect();
            items.push(Item { title: title.to_owned(), message: message.to_owned(), students });
        }
        let unlisted = students().filter(|(graded, _)| graded.student.on_roster == Some(false));
        let students: Vec<_> = unlisted.map(|(_, opener)| opener.clone()).collect();
        if !students.is_empty() {
            items.push(Item {
                title: "Not on the roster".to_owned(),
                message: String::new(),
                students,
            });
        }
        Self { items, strays: Files::new(&class.unowned_files, |path| path) }
    }

    pub fn count(&self) -> usize {
        self.items.len() + usize::from(self.strays.count > 0)
    }
}

fn cause(row: &Row) -> String {
    match row.deciding_case() {
        Some(case) if row.message().is_empty() => headline(case),
        _ => block(row.message()),
    }
}

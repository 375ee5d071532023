//! The page on which one student's work is marked.

use askama::Template;

use super::sharing::{Sharers, sharers};
use super::view::{DeskStatus, DeskView, Progress, address_of, in_desk_frame};
use crate::model::{Class, Criterion, CriterionResult, GradedStudent, Mark, Source, Work};
use crate::report::html::overview::class_title;
use crate::report::html::widgets::points;
use crate::report::html::work::{MAX_PANEL_BYTES, WorkPanel};
use crate::report::wording::{change_title, escape_block, escape_line, signed, signed_points};

/// The keys that give the rubric's marks, in order. desk.js uses other letters for moving about.
const MARK_KEYS: &str = "1234567890qwertyuiop";
const MAX_NAMED_SHARERS: usize = 20;

#[derive(Template)]
#[template(path = "marking.html")]
pub struct MarkingPage<'a> {
    class: &'a Class,
    graded: &'a GradedStudent,
    index: usize,
    is_anonymous: bool,
    token: &'a str,
    status: DeskStatus,
    progress: Progress,
    sharers: Vec<Sharers>,
}

/// One problem's part of the page.
struct ProblemPart<'a> {
    id: &'a str,
    work: &'a Work,
    panel: WorkPanel,
    source_names: Vec<String>,
}

/// One criterion, with a button for each mark and one for no mark.
struct CriterionPart<'a> {
    criterion: &'a Criterion,
    result: &'a CriterionResult,
    buttons: Vec<MarkButton<'a>>,
}

struct MarkButton<'a> {
    mark: Option<&'a Mark>,
    is_given: bool,
    key: Option<char>,
}

impl<'a> MarkingPage<'a> {
    /// `token` must be new each time, since the entries that the page adds get their keys from it.
    pub fn new(view: DeskView<'a>, index: usize, is_anonymous: bool, token: &'a str) -> Self {
        let class = view.class;
        Self {
            class,
            graded: &class.students[index],
            index,
            is_anonymous,
            token,
            status: view.status,
            progress: Progress::of(class),
            sharers: sharers(class, index),
        }
    }

    /// Returns the whole page. The template alone is its body.
    pub fn whole(&self) -> String {
        let title = format!("{}: {}", class_title(self.class), self.name());
        in_desk_frame(&title, self.to_string(), "")
    }

    fn name(&self) -> String {
        self.name_at(self.index)
    }

    fn name_at(&self, index: usize) -> String {
        if self.is_anonymous {
            format!("Student {}", index + 1)
        } else {
            escape_line(&self.class.students[index].distinct_name())
        }
    }

    fn address(&self, graded: &GradedStudent, is_anonymous: bool) -> String {
        address_of(graded) + if is_anonymous { "&anonymous=true" } else { "" }
    }

    fn neighbour(&self, step: isize) -> Option<String> {
        let graded = self.class.students.get(self.index.checked_add_signed(step)?)?;
        Some(self.address(graded, self.is_anonymous))
    }

    fn next_unmarked(&self) -> Option<String> {
        let (earlier, later) = self.class.students.split_at(self.index);
        let graded = later[1..].iter().chain(earlier).find(|it| !it.marking.is_complete())?;
        Some(self.address(graded, self.is_anonymous))
    }

    fn can_confirm(&self) -> bool {
        self.graded.marking.doubts.iter().any(|doubt| doubt.can_be_confirmed())
    }

    fn names_of(&self, sharers: &Sharers) -> String {
        let named = sharers.students.iter().take(MAX_NAMED_SHARERS);
        let mut names: Vec<_> = named.map(|&index| self.name_at(index)).collect();
        if sharers.students.len() > MAX_NAMED_SHARERS {
            names.push("…".to_owned());
        }
        names.join(", ")
    }

    fn problems(&self) -> Vec<ProblemPart<'a>> {
        let parts = self.class.problems.iter().zip(&self.graded.work).map(|(problem, work)| {
            let mut row = work.row.clone();
            let mut panel_sources = work.sources.clone();
            let mut comments = work.comments.clone();
            if self.is_anonymous {
                row.result.entry = None;
                for (number, source) in (1..).zip(&mut panel_sources) {
                    let name = anonymous_name(source, number);
                    for comment in comments.iter_mut().filter(|it| it.file == source.name) {
                        comment.file.clone_from(&name);
                    }
                    source.name = name;
                }
            }
            let title = if problem.title.is_empty() { &problem.id } else { &problem.title };
            let mut panel = WorkPanel::with_comments(
                title,
                &row,
                &panel_sources,
                &comments,
                4 * MAX_PANEL_BYTES,
            )
            .overridden_by(work.overridden.as_ref(), &row);
            panel.lists_sources_first = true;
            let source_names =
                panel_sources.iter().map(|source| escape_line(&source.name)).collect();
            ProblemPart { id: &problem.id, work, panel, source_names }
        });
        parts.collect()
    }

    fn criteria(&self) -> Vec<CriterionPart<'a>> {
        let mut keys = MARK_KEYS.chars();
        let mut parts = Vec::new();
        for (criterion, result) in self.class.rubric.iter().zip(&self.graded.marking.criteria) {
            let has_no_mark = result.is_marked && result.marks.is_empty();
            let mut buttons =
                vec![MarkButton { mark: None, is_given: has_no_mark, key: keys.next() }];
            for mark in &criterion.marks {
                let is_given = result.marks.contains(mark);
                buttons.push(MarkButton { mark: Some(mark), is_given, key: keys.next() });
            }
            parts.push(CriterionPart { criterion, result, buttons });
        }
        parts
    }
}

impl MarkButton<'_> {
    /// Returns the action of pressing it, as `web::desk::actions` names those.
    fn action(&self) -> &'static str {
        match (self.mark.is_some(), self.is_given) {
            (true, false) => "give",
            (true, true) => "take",
            (false, false) => "give-none",
            (false, true) => "unmark",
        }
    }
}

/// A file may be named after its student.
fn anonymous_name(source: &Source, number: usize) -> String {
    let extension = source.name.rsplit_once('.').map_or("", |(_, extension)| extension);
    format!("file {number}.{extension}")
}

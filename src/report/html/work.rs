//! Shows one submission on one problem: its groups, cases, failures and sources.
//!
//! A panel shows everything in the result row that it is given. So a page for a student must pass a
//! `StudentView`, which is a row without what students may not see.

use askama::Template;

use super::listing::{Listing, unplaced_comment};
use super::widgets::{Badge, Bar, points};
use crate::model::{CaseResult, Evidence, LineComment, Override, Row, Source, Verdict};
use crate::report::advice::advice_lines;
use crate::report::assessment::is_unexpected;
use crate::report::wording::{
    case_excerpts, escape_block, escape_line, fraction, headline, override_note, partial_credit,
    student_message,
};
use crate::units::show_duration;

/// The bytes for the sources and failures of one panel, unless many panels share a page.
pub const MAX_PANEL_BYTES: usize = 512 << 10;
/// The most failures that are shown in full. Later ones seldom add anything.
const MAX_FAILURES: usize = 10;

/// A card with all that is known about one row.
#[derive(Template)]
#[template(path = "work.html")]
pub struct WorkPanel {
    title: String,
    badge: Badge,
    score: String,
    /// Short facts to show below the title, with control characters escaped. A page may add its
    /// own.
    pub facts: Vec<String>,
    message: String,
    advice: AdviceBox,
    /// The markup of a `GroupList`.
    groups: String,
    /// The markup of each `FailureDetails`.
    failures: Vec<String>,
    failures_left_out: usize,
    listings: Vec<Listing>,
    /// The markup of the comments on files that are not among the sources.
    other_comments: String,
    override_note: String,
    /// Whether the sources come before the failures, as they do for somebody who marks them.
    pub lists_sources_first: bool,
}

impl WorkPanel {
    /// The failures and sources take about `budget` bytes, of which the sources get at least half.
    /// The list of cases and the first failure are shown whatever their size.
    pub fn new(title: &str, row: &Row, sources: &[Source], budget: usize) -> Self {
        Self::with_comments(title, row, sources, &[], budget)
    }

    pub fn with_comments(
        title: &str,
        row: &Row,
        sources: &[Source],
        comments: &[LineComment],
        mut budget: usize,
    ) -> Self {
        let cases = row.counterexample.as_deref().into_iter().chain(row.cases());
        let mut detailed: Vec<_> = cases.filter(|case| has_details(case)).collect();
        // Judge errors come first, and then the cases that a solution's label does not permit.
        detailed
            .sort_by_key(|case| (case.verdict != Verdict::JudgeError, !is_unexpected(row, case)));

        let reserved_for_sources = budget / 2;
        let mut failures = Vec::new();
        for case in detailed.iter().take(MAX_FAILURES) {
            let is_first = failures.is_empty();
            let markup = FailureDetails { case, is_open: is_first }.to_string();
            let bytes_left = budget.saturating_sub(markup.len());
            if bytes_left < reserved_for_sources && !is_first {
                break;
            }
            budget = bytes_left.max(reserved_for_sources);
            failures.push(markup);
        }

        let listing_of = |source: &Source| {
            let own: Vec<_> =
                comments.iter().filter(|comment| comment.file == source.name).collect();
            Listing::with_comments(source, &own, &mut budget)
        };
        let has_no_source = |it: &&LineComment| sources.iter().all(|source| source.name != it.file);
        Self {
            title: escape_line(title),
            badge: Badge::of_row(row),
            score: fraction(row.score(), row.max_score),
            facts: facts(row),
            message: escape_block(row.message()),
            advice: AdviceBox::new(row),
            groups: GroupList { row }.to_string(),
            failures_left_out: detailed.len() - failures.len(),
            failures,
            listings: sources.iter().map(listing_of).collect(),
            other_comments: comments.iter().filter(has_no_source).map(unplaced_comment).collect(),
            override_note: String::new(),
            lists_sources_first: false,
        }
    }

    /// Shows the teacher's score, if there is one, in place of the row's.
    pub fn overridden_by(mut self, given: Option<&Override>, row: &Row) -> Self {
        if let Some(given) = given {
            self.score = fraction(Some(given.score), row.max_score);
            self.override_note = override_note(given, row);
        }
        self
    }
}

/// Returns whether there is more to say about a case than its verdict.
fn has_details(case: &CaseResult) -> bool {
    let has_evidence =
        case.evidence.as_deref().is_some_and(|evidence| *evidence != Evidence::default());
    (case.verdict.is_failure() && (has_evidence || !case.message.is_empty()))
        || partial_credit(case).is_some()
}

/// Returns whether a case has a time or memory to show. Both are zero if the case was not run, or
/// if they are not disclosed.
pub fn is_measured(case: &CaseResult) -> bool {
    !case.cpu.is_zero() || case.memory.0 > 0
}

fn facts(row: &Row) -> Vec<String> {
    let mut facts = Vec::from_iter(row.toolchain.as_deref().map(escape_line));
    if let Some(worker) = &row.worker {
        facts.push(format!("on {}", escape_line(worker)));
    }
    if let Some(entry) = &row.entry {
        facts.push(format!("starts at {}", escape_line(entry)));
    }

    // The slowest of the cases that are disclosed must not pass for the slowest of all.
    let cases = row.cases();
    let is_all_disclosed =
        row.groups().iter().all(|group| cases.iter().any(|case| case.group == group.name))
            && cases.iter().all(|case| case.verdict == Verdict::Skipped || is_measured(case));
    if is_all_disclosed && let Some(slowest) = row.slowest_case() {
        let limit = show_duration(row.limits.time);
        facts.push(format!("slowest {} of {limit}", show_duration(slowest.cpu)));
        facts.push(format!("{} of {}", row.peak_memory(), row.limits.memory));
    }
    facts
}

/// A row's advice, and its compiler's warnings.
#[derive(Template)]
#[template(path = "advice.html")]
pub struct AdviceBox {
    advice: Vec<String>,
    warnings: String,
}

impl AdviceBox {
    pub fn new(row: &Row) -> Self {
        Self { advice: advice_lines(row), warnings: escape_block(row.warnings()) }
    }
}

/// A line for each of a row's groups, with a chip for each case.
#[derive(Template)]
#[template(path = "groups.html")]
struct GroupList<'a> {
    row: &'a Row,
}

/// Returns a case's name without that of its group in front.
fn name_in_group(case: &CaseResult) -> String {
    escape_line(case.name.strip_prefix(&format!("{}/", case.group)).unwrap_or(&case.name))
}

/// One failed case, which unfolds to show its excerpts.
#[derive(Template)]
#[template(path = "failure.html")]
pub struct FailureDetails<'a> {
    case: &'a CaseResult,
    is_open: bool,
}

impl<'a> FailureDetails<'a> {
    pub fn folded(case: &'a CaseResult) -> Self {
        Self { case, is_open: false }
    }
}

/// One excerpt of a case under its title, such as `input` or `diff`.
#[derive(Template)]
#[template(path = "excerpt.html")]
pub struct Excerpt {
    title: &'static str,
    text: String,
}

impl Excerpt {
    /// `text` must have its control characters escaped already, as `wording::escape_block` does.
    pub fn new(title: &'static str, text: &str) -> Self {
        Self { title, text: text.to_owned() }
    }
}

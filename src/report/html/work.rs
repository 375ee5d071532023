//! One submission on one problem: its groups, cases, failures and sources.
//!
//! It shows all of the row that it is given, so a student's row is filtered before it comes here.

use askama::Template;

use super::listing::Listing;
use super::marks::{Badge, Bar};
use crate::model::{CaseResult, Evidence, GroupResult, Row, Source, Verdict};
use crate::report::wording::{block, excerpts, fraction, headline, line, partial_credit};
use crate::units::show_duration;

/// Later failures seldom tell more than these do.
const MOST_FAILURES: usize = 10;

#[derive(Template)]
#[template(path = "work.html")]
pub struct WorkPanel {
    title: String,
    badge: Badge,
    score: String,
    pub facts: Vec<String>,
    message: String,
    groups: Vec<GroupLine>,
    failures: Vec<Failure>,
    failures_left_out: usize,
    listings: Vec<Listing>,
}

struct GroupLine {
    name: String,
    badge: Badge,
    /// Absent for a group that is worth nothing, and where the row's score is unknown.
    score: Option<(String, Bar)>,
    cases: Vec<Chip>,
}

struct Chip {
    name: String,
    badge: Badge,
    /// Time and memory, unless they are not disclosed.
    usage: String,
}

#[derive(Template)]
#[template(path = "failure.html")]
pub(super) struct Failure {
    headline: String,
    notes: Vec<String>,
    excerpts: Vec<Excerpt>,
    is_open: bool,
}

#[derive(Template)]
#[template(path = "excerpt.html")]
pub struct Excerpt {
    title: &'static str,
    /// Each with its tone.
    lines: Vec<(&'static str, String)>,
}

impl WorkPanel {
    /// Keeps to about `room` bytes, beyond the list of cases and the first failure.
    pub fn new(title: &str, row: &Row, sources: &[Source], mut room: usize) -> Self {
        let all = row.counterexample.as_deref().into_iter().chain(row.cases());
        let mut told: Vec<_> = all.filter(|case| has_story(case)).collect();
        told.sort_by_key(|case| case.verdict != Verdict::JudgeError);
        let mut failures = Vec::new();
        let half = room / 2;
        for case in told.iter().take(MOST_FAILURES) {
            let failure = Failure { is_open: failures.is_empty(), ..Failure::new(case) };
            let left = room.saturating_sub(failure.to_string().len());
            if left < half && !failure.is_open {
                break;
            }
            room = left.max(half);
            failures.push(failure);
        }
        Self {
            title: line(title),
            badge: Badge::of_row(row),
            score: fraction(row.score(), row.max_score),
            facts: facts(row),
            message: block(row.message()),
            groups: row.groups().iter().map(|group| GroupLine::new(group, row)).collect(),
            failures_left_out: told.len() - failures.len(),
            failures,
            listings: sources.iter().map(|source| Listing::new(source, &[], &mut room)).collect(),
        }
    }
}

/// Whether there is more to say of a case than its verdict.
fn has_story(case: &CaseResult) -> bool {
    let has_evidence = case.evidence.as_deref().is_some_and(|all| *all != Evidence::default());
    (case.verdict.is_failure() && (has_evidence || !case.message.is_empty()))
        || partial_credit(case).is_some()
}

/// A time of zero was not disclosed, or not measured.
pub fn is_measured(case: &CaseResult) -> bool {
    !case.cpu.is_zero() || case.memory.0 > 0
}

fn facts(row: &Row) -> Vec<String> {
    let mut facts = Vec::from_iter(row.toolchain.as_deref().map(line));
    facts.extend(row.worker.as_deref().map(|worker| format!("on {}", line(worker))));
    facts.extend(row.entry.as_deref().map(|entry| format!("starts at {}", line(entry))));
    // The slowest of the cases that are disclosed would pass for the slowest of all.
    let is_whole =
        row.groups().iter().all(|group| row.cases().iter().any(|case| case.group == group.name))
            && row.cases().iter().all(|case| case.verdict == Verdict::Skipped || is_measured(case));
    if let Some(slowest) = row.slowest_case().filter(|_| is_whole) {
        let (used, limit) = (show_duration(slowest.cpu), show_duration(row.limits.time));
        facts.push(format!("slowest {used} of {limit}"));
        facts.push(format!("{} of {}", row.peak_memory(), row.limits.memory));
    }
    facts
}

impl GroupLine {
    fn new(group: &GroupResult, row: &Row) -> Self {
        let chip = |case: &CaseResult| {
            let short = case.name.strip_prefix(&group.name).and_then(|rest| rest.strip_prefix('/'));
            let usage = || format!(", {}, {}", show_duration(case.cpu), case.memory);
            Chip {
                name: line(short.unwrap_or(&case.name)),
                badge: Badge::of_verdict(case.verdict),
                usage: if is_measured(case) { usage() } else { String::new() },
            }
        };
        let score = (group.max_score > 0.0 && row.score().is_some()).then(|| {
            (fraction(Some(group.score), group.max_score), Bar::new(group.score, group.max_score))
        });
        Self {
            name: line(&group.name),
            badge: Badge::of_verdict(group.verdict),
            score,
            cases: row.cases().iter().filter(|case| case.group == group.name).map(chip).collect(),
        }
    }
}

impl Failure {
    pub fn new(case: &CaseResult) -> Self {
        let mut notes = Vec::from_iter(partial_credit(case));
        let for_student = case.student_message.as_deref().filter(|message| !message.is_empty());
        notes.extend(for_student.map(|message| format!("For the student: {}", line(message))));
        let excerpts = case.evidence.iter().flat_map(|evidence| excerpts(case.verdict, evidence));
        Self {
            headline: headline(case),
            notes,
            excerpts: excerpts.map(|(title, text)| Excerpt::new(title, &text)).collect(),
            is_open: false,
        }
    }
}

impl Excerpt {
    pub fn new(title: &'static str, text: &str) -> Self {
        let toned = |line: &str| match (title, line.chars().next()) {
            ("diff", Some('-')) => ("good", line.to_owned()),
            ("diff", Some('+')) => ("bad", line.to_owned()),
            _ => ("", line.to_owned()),
        };
        Self { title, lines: text.split_inclusive('\n').map(toned).collect() }
    }
}

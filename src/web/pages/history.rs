//! Lists of submissions: a student's own, or everyone's for a teacher.

use askama::Template;
use serde::Deserialize;

use super::{Link, Moment, Section, framed, language_name};
use crate::model::Verdict;
use crate::report::html::Badge;
use crate::report::wording::fraction;
use crate::units::show_duration;
use crate::web::links;
use crate::web::reply::Outcome;
use crate::web::store::{Filter, Submitted};
use crate::web::visit::Visit;

const PAGE: u32 = 50;

#[derive(Deserialize)]
struct Choice {
    problem: Option<String>,
    verdict: Option<Verdict>,
    account: Option<i64>,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "submissions.html")]
pub(super) struct Table {
    rows: Vec<Row>,
    /// Whether it says who submitted to what, and how much that used.
    is_wide: bool,
    has_authors: bool,
}

struct Row {
    link: Link,
    at: Moment,
    author: Link,
    problem: Link,
    language: String,
    /// Absent while it is pending.
    badge: Option<Badge>,
    score: String,
    usage: (String, String),
}

impl Table {
    pub fn new(visit: &Visit, submissions: &[Submitted], is_wide: bool) -> Self {
        let row = |submitted: &Submitted| {
            let verdict = submitted.verdict.filter(|_| !submitted.is_pending);
            let usage = verdict.and(submitted.usage);
            Row {
                link: Link::new(&submitted.id.to_string(), links::submission(submitted.id)),
                at: Moment { at: submitted.at },
                author: author_link(submitted),
                problem: Link::new(
                    visit.title_of(&submitted.problem),
                    links::problem(&submitted.problem),
                ),
                language: language_name(visit, &submitted.language),
                badge: verdict.map(Badge::of_verdict),
                score: verdict
                    .map(|_| fraction(submitted.score, submitted.max_score))
                    .unwrap_or_default(),
                usage: usage
                    .map(|(cpu, memory)| (show_duration(cpu), memory.to_string()))
                    .unwrap_or_default(),
            }
        };
        let has_authors = is_wide && visit.is_staff() && visit.app.has_accounts();
        Self { rows: submissions.iter().map(row).collect(), is_wide, has_authors }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }
}

pub(super) fn author_link(submitted: &Submitted) -> Link {
    Link::new(&submitted.author, format!("/submissions?account={}", submitted.account))
}

#[derive(Template)]
#[template(path = "history.html")]
struct History {
    title: String,
    /// Each with its value in `to`.
    problems: Vec<Link>,
    verdicts: Vec<Link>,
    account: Option<i64>,
    table: Table,
    older: Option<String>,
}

pub fn page(visit: &Visit) -> Outcome {
    let Choice { problem, verdict, account, before } = visit.query()?;
    let account = account.filter(|_| visit.is_staff());
    let filter =
        Filter { problem: problem.as_deref(), verdict, account, before, ..Filter::default() };
    let mut found = visit.submissions(filter, PAGE + 1)?;
    let older = (found.len() > PAGE as usize).then(|| {
        found.pop();
        let pairs = [
            ("problem", problem.clone()),
            ("verdict", verdict.map(|verdict| verdict.to_string())),
            ("account", account.map(|id| id.to_string())),
            ("before", found.last().map(|last| last.id.to_string())),
        ];
        format!("/submissions?{}", serde_urlencoded::to_string(pairs).unwrap_or_default())
    });
    let whose = account.map(|id| visit.app.store.account(id)).transpose()?.flatten();
    let problems = visit.problems().map(|offered| &offered.problem);
    let history = History {
        title: whose
            .map_or("Submissions".to_owned(), |account| format!("Submissions of {}", account.name)),
        problems: problems
            .map(|p| Link::option(p).current_if(Some(&p.info.id) == problem.as_ref()))
            .collect(),
        verdicts: Verdict::FINAL
            .map(|v| Link::new(v.description(), v.code()).current_if(Some(v) == verdict))
            .into(),
        account,
        table: Table::new(visit, &found, true),
        older,
    };
    framed(visit, Section::Submissions, &history.title, &history)
}

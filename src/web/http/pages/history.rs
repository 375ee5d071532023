//! The list of submissions. A student sees their own, and a teacher sees everyone's.

use askama::Template;
use serde::{Deserialize, Serialize};

use super::elements::{Link, Time, language_name};
use super::layout::{Section, render_page};
use crate::model::Verdict;
use crate::report::html::Badge;
use crate::report::wording::fraction;
use crate::units::show_duration;
use crate::web::http::{HttpResult, Query, RequestContext};
use crate::web::service::{Filter, SubmissionRecord, Viewer, homework};

const SUBMISSIONS_PER_PAGE: u32 = 50;

#[derive(Deserialize, Serialize)]
pub struct HistoryQuery {
    problem: Option<String>,
    verdict: Option<Verdict>,
    /// Only staff can choose an account.
    account: Option<i64>,
    /// The id of the last submission on the page before this one.
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "submission_table.html")]
pub(super) struct SubmissionTable<'a> {
    pub viewer: &'a Viewer,
    pub submissions: Vec<SubmissionRecord>,
    /// Whether the table has columns for the problem, time and memory, and for staff the author.
    pub is_wide: bool,
}

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage<'a> {
    title: &'a str,
    problem_options: Vec<Link>,
    query: HistoryQuery,
    table: SubmissionTable<'a>,
    /// The query string of the next page, if there is one.
    older_query: Option<String>,
}

pub async fn page(context: RequestContext, Query(mut query): Query<HistoryQuery>) -> HttpResult {
    if !context.is_staff() {
        query.account = None;
    }
    let HistoryQuery { verdict, account, before, .. } = query;
    let filter =
        Filter { problem: query.problem.as_deref(), verdict, account, before, ..Filter::default() };

    // One submission more than a page holds is read, to learn whether there are older submissions.
    let mut submissions = context.submissions(filter, SUBMISSIONS_PER_PAGE + 1)?;
    let mut older_query = None;
    if submissions.len() > SUBMISSIONS_PER_PAGE as usize {
        submissions.pop();
        query.before = submissions.last().map(|last| last.id);
        older_query = serde_urlencoded::to_string(&query).ok();
    }

    let mut title = "Submissions".to_owned();
    if let Some(id) = account
        && let Some(account) = context.service.store.account(id)?
    {
        title += &format!(" of {}", account.name);
    }
    let page = HistoryPage {
        title: &title,
        problem_options: (context.scored_problem_ids()?.iter())
            .flat_map(|id| context.problem(id))
            .map(|problem| Link::problem_option(&problem.info))
            .collect(),
        query,
        table: SubmissionTable { viewer: &context, submissions, is_wide: true },
        older_query,
    };
    render_page(&context, Section::Submissions, &title, page)
}

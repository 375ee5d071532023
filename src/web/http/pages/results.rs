//! The pages of one submission and of one run, and the requests that keep their panels (see
//! `panel.rs`) live. A *run* tries a program without submitting it.
//!
//! A page's script asks for the panel again and again, and names the version that it has seen. Such
//! a request is held back until there is a newer version.

use std::time::Duration;

use askama::Template;
use serde::Deserialize;

use super::elements::{Link, Time, language_name};
use super::layout::{Section, render_page, render_page_with_clocks};
use super::panel::{Panel, verdict_and_score};
use crate::language::{sources_among, tokenize};
use crate::model::{Row, Source};
use crate::report::html::Listing;
use crate::web::http::repeats::once;
use crate::web::http::response::{download, html};
use crate::web::http::{HttpError, HttpResult, Path, Query, RequestContext};
use crate::web::service::access::VisibleProgress;
use crate::web::service::limits::MAX_SOURCE_BYTES;
use crate::web::service::{
    Code, Contest, ProgressRemark, SubmissionRecord, Viewer, failing_input, homework,
};

/// The most markup that a source's listing may take, which can be several times the source's size.
const MAX_LISTING_BYTES: usize = 8 * MAX_SOURCE_BYTES;
const TEXT: &str = "text/plain; charset=utf-8";
/// The longest that a request for a panel is held back.
const MAX_WAIT: Duration = Duration::from_secs(30);

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage<'a> {
    viewer: &'a Viewer,
    submission: &'a SubmissionRecord,
    before_rejudge: Option<Row>,
    panel: Panel<'a>,
    listings: Vec<Listing>,
    /// The editor holds only one source.
    can_be_edited: bool,
    /// What being late costs, if the submission is.
    lateness: Option<String>,
}

#[derive(Template)]
#[template(path = "run_page.html")]
struct RunPage<'a> {
    /// The problem is known only once the run has begun.
    problem: Option<Link>,
    panel: Panel<'a>,
}

#[derive(Deserialize)]
pub struct PanelQuery {
    /// The version of the panel that the page shows now.
    seen: Option<u64>,
}

pub async fn submission_page(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    let service = &context.service;
    let (submission, visible) = context.watch_submission(id)?;

    let code = service.store.code(id)?;
    let can_be_edited = matches!(code, Code::Source(_));
    let language = service.language(&submission.language);
    let sources = match code {
        Code::Source(text) => {
            let tokens = language.map(|language| tokenize(&text, language)).unwrap_or_default();
            vec![Source { name: Code::source_name(language), tokens, text }]
        }
        Code::Files(files) => sources_among(files, &service.engine.builder.catalog),
    };
    let mut bytes_left = MAX_LISTING_BYTES;

    let page = SubmissionPage {
        viewer: &context,
        submission: &submission,
        before_rejudge: context.result_before(&submission, submission.round)?,
        panel: Panel::of_submission(&context, &submission, &visible.progress),
        listings: sources.iter().map(|source| Listing::new(source, &[], &mut bytes_left)).collect(),
        can_be_edited,
        lateness: homework::lateness(&context, &submission)?,
    };
    let title = &format!("Submission #{id}");
    let is_about = |contest: &Contest| contest.has_problem(&submission.problem);
    render_page_with_clocks(&context, Section::Submissions, title, page, is_about)
}

pub async fn source(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    let language = context.service.language(&context.submission(id)?.language);
    Ok(match context.service.store.code(id)? {
        Code::Source(text) => download(TEXT, &Code::source_name(language), text),
        Code::Files(files) => {
            let zip = Code::zip(&files).map_err(HttpError::internal)?;
            download("application/zip", "solution.zip", zip)
        }
    })
}

/// Serves the input that a submission failed on.
pub async fn submission_input(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    Ok(download(TEXT, "input.txt", failing_input::read(&context, id)?))
}

/// Serves the input that a search has found.
pub async fn run_input(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    match context.watch_run(id)?.progress.note {
        ProgressRemark::Searched { input: Some(input), .. } => {
            Ok(download(TEXT, "input.txt", input.to_vec()))
        }
        _ => Err(HttpError::not_found("input")),
    }
}

pub async fn run_page(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    let progress = context.watch_run(id)?.progress;
    let problem = progress.row.as_ref().map(|row| Link::to_problem(&context, &row.problem));
    let page = RunPage { problem, panel: Panel::of_run(id, &progress) };
    render_page(&context, Section::Problems, "Run", page)
}

pub async fn submission_panel(
    mut context: RequestContext,
    Path(id): Path<i64>,
    Query(query): Query<PanelQuery>,
) -> HttpResult {
    let (_, visible) = context.watch_submission(id)?;
    wait_for_newer(&mut context.viewer, visible, query).await;
    let (submission, visible) = context.watch_submission(id)?;
    html(Panel::of_submission(&context, &submission, &visible.progress))
}

pub async fn run_panel(
    mut context: RequestContext,
    Path(id): Path<i64>,
    Query(query): Query<PanelQuery>,
) -> HttpResult {
    let visible = context.watch_run(id)?;
    wait_for_newer(&mut context.viewer, visible, query).await;
    html(Panel::of_run(id, &context.watch_run(id)?.progress))
}

/// Waits for the next change, if the page has seen the latest version and the work is not done.
async fn wait_for_newer(viewer: &mut Viewer, visible: VisibleProgress, query: PanelQuery) {
    if query.seen == Some(visible.progress.version)
        && let Some(mut changes) = visible.changes
    {
        let _ = tokio::time::timeout(MAX_WAIT, changes.next()).await;
        viewer.refresh();
    }
}

//! The teacher's page, and its forms: rejudging, the gradebook, joining and other people's accounts.
//!
//! On a server without accounts, the one user has the same page without the parts about a class.

use std::collections::{BTreeSet, HashMap};

use askama::Template;
use serde::Deserialize;

use super::account::DetailsForm;
use super::elements::{Link, Time};
use super::layout::{Section, render_page, staff_page_title};
use super::notices::redirect_to;
use crate::locking::lock;
use crate::model::Verdict;
use crate::report::wording::{counted, escape_block};
use crate::text::natural_cmp;
use crate::web::http::notice::Notice;
use crate::web::http::repeats::once;
use crate::web::http::response::{download, redirect};
use crate::web::http::{Form, HttpError, HttpResult, Path, Query, RequestContext};
use crate::web::links;
use crate::web::service::duplicates::possible_duplicates;
use crate::web::service::gradebook::gradebook_csv;
use crate::web::service::scores::outdated_results;
use crate::web::service::submissions::rejudge;
use crate::web::service::{Account, Filter, Invitation, Role, Viewer, accounts, homework, limits};

#[derive(Template)]
#[template(path = "teacher.html")]
struct TeacherPage<'a> {
    viewer: &'a Viewer,
    own_account: i64,
    judge_error_count: i64,
    pending_count: i64,
    /// The pending submissions that wait outside the queue (see `ParkedSubmission`).
    parked_count: usize,
    /// Each problem that has results from before a change to its spec, with the number of those
    /// results.
    outdated: Vec<(Link, usize)>,
    /// The code is empty while joining is closed.
    join_code: String,
    accounts: &'a [Account],
    unmatched_extensions: BTreeSet<&'a str>,
    /// By an account's id, another account that may be the same person's.
    duplicates: HashMap<i64, &'a Account>,
}

pub async fn page(context: RequestContext) -> HttpResult {
    let service = &context.service;
    let store = &service.store;

    let mut outdated = Vec::new();
    for (problem, authors) in outdated_results(&context)? {
        outdated.push((Link::problem_option(&problem.info), authors.len()));
    }

    let mut accounts = store.accounts()?;
    accounts.retain(|account| account.role != Role::Local);
    accounts.sort_by(|a, b| natural_cmp(&a.name, &b.name));

    let judge_errors =
        Filter { verdict: Some(Verdict::JudgeError), is_pending: Some(false), ..Filter::default() };
    let parked_count = lock(&service.parked).len();
    let page = TeacherPage {
        viewer: &context,
        own_account: context.account()?.id,
        judge_error_count: store.count(judge_errors)?,
        pending_count: store.count(Filter { is_pending: Some(true), ..Filter::default() })?,
        parked_count,
        outdated,
        join_code: store.join_code(Invitation::Student)?.unwrap_or_default(),
        accounts: &accounts,
        unmatched_extensions: homework::unmatched_extensions(&context, &accounts),
        duplicates: possible_duplicates(&accounts),
    };
    render_page(&context, Section::Teacher, staff_page_title(&context), page)
}

#[derive(Deserialize)]
pub struct GradebookQuery {
    /// Without a contest's id, the gradebook covers all practice.
    contest: Option<String>,
}

pub async fn gradebook(context: RequestContext, Query(query): Query<GradebookQuery>) -> HttpResult {
    let contest_id = query.contest.as_deref();
    let contest = contest_id.map(|id| context.contest(id)).transpose()?;
    let file_name = format!("{}.csv", contest_id.unwrap_or("gradebook"));
    Ok(download("text/csv; charset=utf-8", &file_name, gradebook_csv(&context, contest)?))
}

#[derive(Deserialize)]
pub struct RejudgeForm {
    /// An empty id stands for all problems.
    problem: String,
    verdict: Option<Verdict>,
}

pub async fn rejudge_many(context: RequestContext, Form(form): Form<RejudgeForm>) -> HttpResult {
    let problem = (!form.problem.is_empty()).then_some(&*form.problem);
    let filter = Filter { problem, verdict: form.verdict, ..Filter::default() };
    let submissions = counted(rejudge(&context.service, filter)?, "submission");
    let list = format!("/submissions?problem={}", links::encode(&form.problem));
    let notice = Notice {
        title: "Rejudging",
        message: format!("{submissions} will be judged again, taking turns with new ones."),
        secret: None,
        link_text: "See the submissions",
        link_to: list,
    };
    redirect_to(&context, notice)
}

pub async fn rejudge_one(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    let problem = context.submission(id)?.problem;
    let filter = Filter { id: Some(id), problem: Some(&problem), ..Filter::default() };
    if rejudge(&context.service, filter)? == 0 {
        return Err(HttpError::bad_request("Its problem is gone, so it keeps its result."));
    }
    Ok(redirect(&links::submission(id)))
}

#[derive(Deserialize)]
pub struct JoiningForm {
    open: bool,
}

pub async fn change_joining(context: RequestContext, Form(form): Form<JoiningForm>) -> HttpResult {
    accounts::set_joining(&context.service.store, form.open)?;
    Ok(redirect("/teacher"))
}

pub async fn reset_password(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    let account = accounts::other_account(&context, id)?;
    let notice = Notice {
        title: "New password",
        message: format!("Give it to {}, who is now logged out everywhere.", account.name),
        secret: Some(accounts::reset_password(&context.service.store, &account)?),
        link_text: "Back to the accounts",
        link_to: "/teacher#accounts".to_owned(),
    };
    redirect_to(&context, notice)
}

#[derive(Deserialize)]
pub struct RoleForm {
    role: Role,
}

pub async fn change_role(
    context: RequestContext,
    Path(id): Path<i64>,
    Form(form): Form<RoleForm>,
) -> HttpResult {
    let account = accounts::other_account(&context, id)?;
    context.service.store.set_role(account.id, form.role)?;
    Ok(redirect("/teacher#accounts"))
}

pub async fn correct_account(
    context: RequestContext,
    Path(id): Path<i64>,
    Form(form): Form<DetailsForm>,
) -> HttpResult {
    let account = accounts::other_account(&context, id)?;
    accounts::correct(&context, &account, &form.name, &form.number)?;
    Ok(redirect("/teacher#accounts"))
}

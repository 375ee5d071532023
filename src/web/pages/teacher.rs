//! The teacher's page, and what its forms do.

use askama::Template;
use serde::Deserialize;

use super::{Link, Moment, Notice, Section, framed};
use crate::model::Verdict;
use crate::report::wording::{block, counted};
use crate::text::natural_cmp;
use crate::web::reply::{Outcome, Refusal, Reply};
use crate::web::store::{Account, Filter, Invitation, Role};
use crate::web::visit::Visit;
use crate::web::{links, lock, membership, secrets};

#[derive(Template)]
#[template(path = "teacher.html")]
struct Page {
    title: &'static str,
    faults: Vec<String>,
    judge_errors: i64,
    pending: i64,
    /// Problems that have results from before a change to their terms, with the number of those.
    outdated: Vec<(Link, i64)>,
    held: usize,
    /// Each with its id in `to`.
    problems: Vec<Link>,
    class: Option<Class>,
}

struct Class {
    /// Empty while joining is closed.
    code: String,
    viewer: i64,
    accounts: Vec<(Account, Moment)>,
}

pub fn page(visit: &Visit) -> Outcome {
    let (store, has_accounts) = (&visit.app.store, visit.app.has_accounts());
    let mut accounts = store.accounts()?;
    accounts.retain(|account| account.role != Role::Local);
    accounts.sort_by(|a, b| natural_cmp(&a.name, &b.name));
    let class = Class {
        code: store.code(Invitation::Student)?.unwrap_or_default(),
        viewer: visit.account()?.id,
        accounts: accounts
            .into_iter()
            .map(|account| (account.clone(), Moment { at: account.joined }))
            .collect(),
    };
    let mut outdated = Vec::new();
    for offered in store.problems()?.iter().filter_map(|id| visit.shelf.find(id)) {
        let Some(terms) = visit.app.library.terms(offered) else { continue };
        let (problem, count) = (&offered.problem, store.outdated(&offered.problem.info.id, terms)?);
        outdated.extend((count > 0).then(|| (Link::option(problem), count)));
    }
    let held = lock(&visit.app.parked).len();
    let page = Page {
        title: if has_accounts { "Teacher" } else { "Manage" },
        faults: visit.shelf.faults().map(|fault| block(fault)).collect(),
        judge_errors: store.count(Filter {
            verdict: Some(Verdict::JudgeError),
            is_pending: Some(false),
            ..Filter::default()
        })?,
        pending: store.count(Filter { is_pending: Some(true), ..Filter::default() })?,
        held,
        outdated,
        problems: visit.problems().map(|offered| Link::option(&offered.problem)).collect(),
        class: has_accounts.then_some(class),
    };
    framed(visit, Section::Teacher, page.title, &page)
}

#[derive(Deserialize)]
struct Rejudge {
    /// Empty for all.
    problem: String,
    verdict: Option<Verdict>,
}

pub fn rejudge(visit: &Visit) -> Outcome {
    let Rejudge { problem, verdict } = visit.form()?;
    let problem = Some(problem.as_str()).filter(|id| !id.is_empty());
    let count = visit.app.rejudge(Filter { problem, verdict, ..Filter::default() })?;
    let message = format!(
        "{} will be judged again, taking turns with new ones.",
        counted(count, "submission")
    );
    let list = format!("/submissions?problem={}", links::encoded(problem.unwrap_or_default()));
    Notice {
        title: "Rejudging",
        message,
        secret: None,
        onward: Link::new("See the submissions", list),
    }
    .page(visit)
}

pub fn rejudge_one(visit: &Visit) -> Outcome {
    let submitted = visit.submission(visit.id("submission")?)?;
    let filter =
        Filter { id: Some(submitted.id), problem: Some(&submitted.problem), ..Filter::default() };
    if visit.app.rejudge(filter)? == 0 {
        return Err(Refusal::invalid("Its problem is gone, so it keeps its result."));
    }
    Ok(Reply::redirect(&links::submission(submitted.id)))
}

#[derive(Deserialize)]
struct Joining {
    open: bool,
}

pub fn change_code(visit: &Visit) -> Outcome {
    let code = if visit.form::<Joining>()?.open { secrets::code()? } else { String::new() };
    visit.app.store.set_code(Invitation::Student, &code)?;
    Ok(Reply::redirect("/teacher"))
}

/// The account in the path. Teachers cannot lock themselves out.
fn other_account(visit: &Visit) -> Result<Account, Refusal> {
    let found = visit.app.store.account(visit.id("account")?)?;
    let account = found
        .filter(|found| found.role != Role::Local)
        .ok_or_else(|| Refusal::absent("account"))?;
    if account.id == visit.account()?.id {
        return Err(Refusal::invalid("This is your own account. Another teacher can change it."));
    }
    Ok(account)
}

pub fn reset_password(visit: &Visit) -> Outcome {
    let account = other_account(visit)?;
    let secret = Some(membership::reset_password(&visit.app.store, &account)?);
    let message = format!("Give it to {}, who is now logged out everywhere.", account.name);
    Notice {
        title: "New password",
        message,
        secret,
        onward: Link::new("Back to the accounts", "/teacher#accounts"),
    }
    .page(visit)
}

#[derive(Deserialize)]
struct NewRole {
    role: Role,
}

pub fn change_role(visit: &Visit) -> Outcome {
    visit.app.store.set_role(other_account(visit)?.id, visit.form::<NewRole>()?.role)?;
    Ok(Reply::redirect("/teacher#accounts"))
}

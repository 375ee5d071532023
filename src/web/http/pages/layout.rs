//! Puts a page's content into the site's layout, and makes the pages that give an error.

use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;

use super::elements::{Link, Time};
use crate::report::wording::escape_block;
use crate::web::http::notice::Notice;
use crate::web::http::response::html;
use crate::web::http::{HttpError, HttpResult};
use crate::web::joiners::visible_name;
use crate::web::service::{Contest, Phase, ServiceError, Viewer};

/// The part of the site that a page belongs to. Its tab is marked as the current one.
#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Problems,
    Submissions,
    Scoreboard,
    Contests,
    Teacher,
    Account,
    None,
}

#[derive(Template)]
#[template(path = "layout.html")]
struct Layout<'a, Content: Template> {
    viewer: &'a Viewer,
    site_title: String,
    title: String,
    tabs: Vec<Link>,
    /// This is absent on a server without accounts, and for somebody who is not logged in.
    account: Option<Link>,
    /// The running contests whose clocks are shown.
    clocks: Vec<&'a Contest>,
    content: Content,
}

/// Makes a whole page of `content`. Somebody who is not logged in sees no tabs and no contest.
pub fn render_page(
    viewer: &Viewer,
    section: Section,
    title: &str,
    content: impl Template,
) -> HttpResult {
    render_page_with_clocks(viewer, section, title, content, |_| true)
}

/// Makes a page that has the clocks of only the running contests that it `is_about`.
pub fn render_page_with_clocks(
    viewer: &Viewer,
    section: Section,
    title: &str,
    content: impl Template,
    is_about: impl Fn(&Contest) -> bool,
) -> HttpResult {
    let mut layout = Layout {
        viewer,
        site_title: visible_name(
            viewer.problem_set.settings.title.as_deref().unwrap_or("Tribunal"),
        ),
        title: visible_name(title),
        tabs: Vec::new(),
        account: None,
        clocks: Vec::new(),
        content,
    };
    if let Some(account) = &viewer.account {
        layout.tabs = tabs(viewer, section);
        layout.clocks.extend(viewer.contests());
        layout
            .clocks
            .retain(|contest| contest.phase(viewer.now) == Phase::Running && is_about(contest));
        if viewer.service.has_accounts() {
            layout.account =
                Some(Link::new(&account.name, "/account").current_if(section == Section::Account));
        }
    }
    html(layout)
}

fn tabs(viewer: &Viewer, current: Section) -> Vec<Link> {
    let tab = |section, text, to| Link::new(text, to).current_if(section == current);
    let mut tabs = vec![
        tab(Section::Problems, "Problems", "/"),
        tab(Section::Submissions, "Submissions", "/submissions"),
    ];
    if viewer.service.has_accounts() {
        tabs.push(tab(Section::Scoreboard, "Scoreboard", "/scoreboard"));
    }
    if !viewer.contests().is_empty() {
        tabs.push(tab(Section::Contests, "Contests", "/contests"));
    }
    if viewer.is_staff() {
        let mut staff_tab = tab(Section::Teacher, staff_page_title(viewer), "/teacher");
        let broken_count =
            viewer.problem_set.broken.len() + usize::from(viewer.are_contests_unclear());
        if broken_count > 0 {
            staff_tab.text += &format!(" ({broken_count} broken)");
        }
        tabs.push(staff_tab);
    }
    tabs
}

pub fn staff_page_title(viewer: &Viewer) -> &'static str {
    if viewer.service.has_accounts() { "Teacher" } else { "Manage" }
}

pub fn error_page(viewer: &Viewer, error: &HttpError) -> HttpResult {
    let title = match error.status {
        StatusCode::UNAUTHORIZED => "Not logged in",
        StatusCode::FORBIDDEN => "Not allowed",
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => "Not just now",
        _ => "That did not work",
    };
    let notice = Notice {
        title,
        message: escape_block(&error.message),
        secret: None,
        link_text: "Go to the problems",
        link_to: "/".to_owned(),
    };
    render_page(viewer, Section::None, title, notice)
}

/// Shows a form again, with the reason why it was refused. `render_form` is given that reason. A
/// failure of the judge itself gets the usual error page instead.
pub fn form_with_error(
    error: ServiceError,
    render_form: impl FnOnce(Option<String>) -> HttpResult,
) -> HttpResult {
    let error = HttpError::from(error);
    if error.status.is_server_error() {
        return Err(error);
    }
    Ok((error.status, render_form(Some(error.message))?).into_response())
}

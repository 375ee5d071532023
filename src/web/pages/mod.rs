//! The pages, each a handler and a template.
//!
//! Templates escape every value. The only markup that passes as it is comes from another template
//! or from `statement`, which sanitises it.

pub mod account;
pub mod contests;
pub mod entrance;
pub mod history;
pub mod list;
pub mod outcome;
mod panel;
pub mod problem;
pub mod teacher;

use askama::Template;
use axum::http::StatusCode;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::contest::Phase;
use super::joiners::line;
use super::links;
use super::reply::{Outcome, Refusal, Reply};
use super::visit::Visit;
use crate::model::Problem;
use crate::report::wording::block;
use crate::text::fold_name;

/// The part of the site that a page belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Section {
    Problems,
    Submissions,
    Scoreboard,
    Contests,
    Teacher,
    Account,
    None,
}

#[derive(Template)]
#[template(path = "site.html")]
struct Frame<'a> {
    site: String,
    title: String,
    tabs: Vec<Link>,
    /// Absent without accounts.
    viewer: Option<Link>,
    /// A contest that is running, and its end.
    contest: Option<(Link, Moment)>,
    now: Timestamp,
    body: &'a str,
}

#[derive(Clone, Debug)]
struct Link {
    text: String,
    to: String,
    is_current: bool,
}

impl Link {
    fn new(text: &str, to: impl Into<String>) -> Self {
        Self { text: line(text), to: to.into(), is_current: false }
    }

    /// A problem in a menu, with its id in `to`. The id shows too, since titles may be shared.
    fn option(problem: &Problem) -> Self {
        let crate::model::ProblemInfo { id, title, .. } = &problem.info;
        let text =
            if fold_name(title) == fold_name(id) { title } else { &format!("{title} ({id})") };
        Self::new(text, id)
    }

    fn current_if(self, is_current: bool) -> Self {
        Self { is_current, ..self }
    }
}

/// A time in the server's zone, which the page's script puts in the reader's.
#[derive(Template)]
#[template(ext = "html", source = r#"<time datetime="{{ at }}">{{ self.text() }}</time>"#)]
struct Moment {
    at: Timestamp,
}

impl Moment {
    fn text(&self) -> String {
        self.at.to_zoned_datetime(TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S %Z").to_string()
    }
}

fn framed(visit: &Visit, section: Section, title: &str, body: &impl Template) -> Outcome {
    let (settings, has_accounts) = (&visit.shelf.settings, visit.app.has_accounts());
    let staff_tab = if has_accounts { "Teacher" } else { "Manage" };
    let faults = visit.shelf.broken.len() + usize::from(visit.shelf.settings_error.is_some());
    let staff_tab =
        if faults > 0 { format!("{staff_tab} ({faults} broken)") } else { staff_tab.to_owned() };
    let tabs = [
        (Section::Problems, "Problems", "/", true),
        (Section::Submissions, "Submissions", "/submissions", true),
        (Section::Scoreboard, "Scoreboard", "/scoreboard", has_accounts),
        (Section::Contests, "Contests", "/contests", !settings.contests.is_empty()),
        (Section::Teacher, &staff_tab, "/teacher", visit.is_staff()),
    ];
    let tabs = tabs.into_iter().filter(|(.., is_shown)| *is_shown && visit.viewer.is_some());
    let running =
        settings.contests.iter().find(|contest| contest.phase(visit.now) == Phase::Running);
    let frame = Frame {
        site: line(settings.title.as_deref().unwrap_or("Tribunal")),
        title: line(title),
        tabs: tabs
            .map(|(own, text, to, _)| Link::new(text, to).current_if(own == section))
            .collect(),
        viewer: (visit.viewer.as_ref().filter(|_| has_accounts)).map(|viewer| {
            Link::new(&viewer.name, "/account").current_if(section == Section::Account)
        }),
        contest: (running.filter(|_| visit.viewer.is_some())).map(|contest| {
            (Link::new(&contest.title, links::contest(&contest.id)), Moment { at: contest.end })
        }),
        now: visit.now,
        body: &body.render()?,
    };
    Ok(Reply::html(frame.render()?))
}

/// A page that says one thing, perhaps with a secret that is shown only once.
#[derive(Template)]
#[template(path = "notice.html")]
struct Notice<'a> {
    title: &'a str,
    message: String,
    secret: Option<String>,
    onward: Link,
}

impl Notice<'_> {
    fn page(&self, visit: &Visit) -> Outcome {
        framed(visit, Section::None, self.title, self)
    }
}

pub fn refusal(visit: &Visit, refusal: &Refusal) -> Outcome {
    let title = match refusal.status {
        StatusCode::UNAUTHORIZED => "Not logged in",
        StatusCode::FORBIDDEN => "Not allowed",
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => "Not just now",
        _ => "That did not work",
    };
    let onward = Link::new("Go to the problems", "/");
    Notice { title, message: block(&refusal.message), secret: None, onward }.page(visit)
}

/// Shows a form again with the reason why it was refused. The judge's own faults pass on.
fn with_fault(refusal: Refusal, form: impl FnOnce(String) -> Outcome) -> Outcome {
    if refusal.status.is_server_error() {
        return Err(refusal);
    }
    Ok(form(refusal.message)?.status(refusal.status))
}

fn language_name(visit: &Visit, id: &str) -> String {
    line(visit.app.engine.builder.catalog.named(id).map_or(id, |language| &language.name))
}

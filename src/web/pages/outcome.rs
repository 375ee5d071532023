//! The pages of one submission and of one run, and the panels that keep them live.

use askama::Template;
use serde::Deserialize;

use super::history::author_link;
use super::panel::Panel;
use super::problem::onward;
use super::{Link, Moment, Section, framed, language_name};
use crate::language::tokenize;
use crate::model::{Row, Source, Verdict};
use crate::report::html::Listing;
use crate::report::wording::{fraction, result_words};
use crate::web::access::Sighting;
use crate::web::handing_in::Program;
use crate::web::reply::{Outcome, Refusal, Reply};
use crate::web::store::Submitted;
use crate::web::tryout::Input;
use crate::web::visit::Visit;
use crate::web::{limits, links};

/// For the markup of a source, which can be several times its text.
const LISTING_ROOM: usize = 8 * limits::SOURCE_BYTES;

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage {
    address: String,
    problem: Link,
    edit: String,
    author: Option<Link>,
    language: String,
    at: Moment,
    /// The result before the last rejudge.
    earlier: Option<String>,
    may_rejudge: bool,
    panel: Panel,
    listing: Listing,
}

#[derive(Template)]
#[template(path = "tryout.html")]
struct RunPage {
    /// Known once the run has begun.
    problem: Option<Link>,
    panel: Panel,
}

#[derive(Deserialize)]
struct Seen {
    /// The version of the panel that the page has.
    seen: Option<u64>,
}

fn problem_link(visit: &Visit, id: &str) -> Link {
    Link::new(visit.title_of(id), links::problem(id))
}

fn panel_of(visit: &Visit, submitted: &Submitted, sighting: &Sighting) -> Panel {
    let is_held = visit.shelf.find(&submitted.problem).is_none();
    let mut panel = Panel::of_submission(
        submitted.id,
        links::submission(submitted.id),
        &sighting.progress,
        is_held,
    );
    let has_failed = |row: &Row| {
        row.score().is_some()
            && row.verdict() != Some(Verdict::Accepted)
            && !row.groups().is_empty()
    };
    panel.offers_search = panel.is_done()
        && sighting.progress.row.as_ref().is_some_and(has_failed)
        && visit.may_search(&submitted.problem);
    panel
}

pub fn submission_page(visit: &Visit) -> Outcome {
    let (submitted, sighting) = visit.sight_submission(visit.id("submission")?)?;
    let Submitted { id, problem, language, round, .. } = &submitted;
    let (app, text) = (&visit.app, visit.app.store.source(*id)?);
    let tokens =
        app.engine.builder.catalog.named(language).map(|language| tokenize(&text, language));
    let source = Source { name: app.file_name(language), tokens: tokens.unwrap_or_default(), text };
    let earlier = app.store.result_before(*id, *round)?;
    let page = SubmissionPage {
        address: links::submission(*id),
        problem: problem_link(visit, problem),
        edit: format!("{}?edit={id}", links::problem(problem)),
        author: (visit.is_staff() && app.has_accounts()).then(|| author_link(&submitted)),
        language: language_name(visit, language),
        at: Moment { at: submitted.at },
        earlier: earlier
            .map(|row| format!("{}, {}", result_words(&row), fraction(row.score(), row.max_score))),
        may_rejudge: visit.is_staff(),
        panel: panel_of(visit, &submitted, &sighting),
        listing: Listing::new(&source, &[], &mut { LISTING_ROOM }),
    };
    framed(visit, Section::Submissions, &format!("Submission #{id}"), &page)
}

pub fn source(visit: &Visit) -> Outcome {
    let Submitted { id, language, .. } = visit.submission(visit.id("submission")?)?;
    let name = visit.app.file_name(&language);
    Ok(Reply::download("text/plain; charset=utf-8", &name, visit.app.store.source(id)?))
}

pub fn search(visit: &Visit) -> Outcome {
    let Submitted { id, problem, language, .. } = &visit.submission(visit.id("submission")?)?;
    let program = Program { problem, language, source: &visit.app.store.source(*id)? };
    Ok(onward(visit, &links::run(visit.try_out(program, Input::Search)?)))
}

pub fn run_page(visit: &Visit) -> Outcome {
    let id = visit.id("run")?;
    let progress = visit.sight_run(id)?.progress;
    let problem = progress.row.as_ref().map(|row| problem_link(visit, &row.problem));
    let panel = Panel::of_run(links::run(id), &progress);
    framed(visit, Section::Problems, "Run", &RunPage { problem, panel })
}

pub fn submission_panel(visit: &Visit) -> Outcome {
    let (submitted, mut sighting) = visit.sight_submission(visit.id("submission")?)?;
    match wait_for_news(visit, &mut sighting)? {
        Some(wait) => Ok(wait),
        None => Ok(Reply::html(panel_of(visit, &submitted, &sighting).render()?)),
    }
}

pub fn run_panel(visit: &Visit) -> Outcome {
    let id = visit.id("run")?;
    let mut sighting = visit.sight_run(id)?;
    match wait_for_news(visit, &mut sighting)? {
        Some(wait) => Ok(wait),
        None => Ok(Reply::html(Panel::of_run(links::run(id), &sighting.progress).render()?)),
    }
}

/// Holds a request back while the page already has the latest.
fn wait_for_news(visit: &Visit, sighting: &mut Sighting) -> Result<Option<Reply>, Refusal> {
    let is_known = visit.query::<Seen>()?.seen == Some(sighting.progress.version);
    Ok(sighting.changes.take().filter(|_| is_known && !visit.has_waited).map(|mut changes| {
        Reply::after(limits::LONGEST_WAIT, async move { drop(changes.changed().await) })
    }))
}

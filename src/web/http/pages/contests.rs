//! The practice scoreboard, the list of contests, and a contest's page with its standings.

use askama::Template;
use serde::Deserialize;

use super::elements::{Link, StatusLabel, Time};
use super::layout::{Section, render_page, render_page_with_clocks};
use super::standings_table::StandingsTable;
use crate::web::http::context::RequestContext;
use crate::web::http::error::HttpResult;
use crate::web::http::extract::{Path, Query};
use crate::web::links;
use crate::web::service::access::Viewer;
use crate::web::service::contest::{Contest, Phase, problem_letter};
use crate::web::service::scores::own_cells;
use crate::web::service::standings::Scoreboard;

/// With more problems than this, the practice scoreboard shows only totals.
const MAX_PRACTICE_COLUMNS: usize = 30;

#[derive(Deserialize)]
pub struct PageQuery {
    /// The page of the standings. If it is absent, the first one is shown.
    #[serde(default)]
    page: usize,
}

#[derive(Template)]
#[template(path = "scoreboard.html")]
struct ScoreboardPage {
    standings: StandingsTable,
}

pub async fn practice_scoreboard(
    context: RequestContext,
    Query(query): Query<PageQuery>,
) -> HttpResult {
    // A broken problem still counts, or the totals would drop without a warning.
    let set = &context.problem_set;
    let mut ids = context.scored_problem_ids()?;
    for id in context.service.store.problems_with_submissions()? {
        if set.find(&id).is_none() && set.error_of(&id).is_some() && context.may_know_of(&id) {
            ids.push(id);
        }
    }
    // A contest's problems count only once it is over, since their results may be frozen until then.
    ids.retain(|id| {
        !context.is_in_contest(id, Phase::Upcoming) && !context.is_in_contest(id, Phase::Running)
    });

    let mut columns = Vec::new();
    if ids.len() <= MAX_PRACTICE_COLUMNS {
        columns = ids.iter().map(|id| Link::to_problem(&context, id)).collect();
    }
    let standings =
        StandingsTable::new(&context, Scoreboard::for_practice(&ids), columns, query.page)?;
    render_page(&context, Section::Scoreboard, "Scoreboard", ScoreboardPage { standings })
}

#[derive(Template)]
#[template(path = "contests.html")]
struct ContestList<'a> {
    viewer: &'a Viewer,
}

pub async fn list(context: RequestContext) -> HttpResult {
    render_page(&context, Section::Contests, "Contests", ContestList { viewer: &context })
}

#[derive(Template)]
#[template(path = "contest.html")]
struct ContestPage<'a> {
    viewer: &'a Viewer,
    contest: &'a Contest,
    /// Each problem's letter and link, and the viewer's status on it. For students this list is
    /// empty before the start.
    problems: Vec<(String, Link, StatusLabel)>,
    /// There are no standings before the start.
    standings: Option<StandingsTable>,
}

pub async fn page(
    context: RequestContext,
    Path(id): Path<String>,
    Query(query): Query<PageQuery>,
) -> HttpResult {
    let contest = context.contest(&id)?;
    let has_started = contest.phase(context.now) != Phase::Upcoming;
    let mut page = ContestPage { viewer: &context, contest, problems: Vec::new(), standings: None };

    let mut columns = Vec::new();
    if has_started || context.is_staff() {
        let cells = own_cells(&context, Scoreboard::for_contest(contest))?;
        for (index, id) in contest.problems.iter().enumerate() {
            let letter = problem_letter(index);
            let max_score =
                context.problem_set.find(id).map_or(0.0, |problem| problem.spec.max_score());
            columns.push(Link::new(&letter, links::problem(id)));
            page.problems.push((
                letter,
                Link::to_problem(&context, id),
                StatusLabel::new(cells[index], max_score),
            ));
        }
    }
    if has_started {
        let scoreboard = Scoreboard::for_contest(contest);
        page.standings = Some(StandingsTable::new(&context, scoreboard, columns, query.page)?);
    }
    render_page_with_clocks(&context, Section::Contests, &contest.title, page, |other| {
        other.id == id
    })
}

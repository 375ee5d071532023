//! The scoreboard, the list of contests, and one contest with its problems and standings.

use askama::Template;
use serde::Deserialize;

use super::list::Mark;
use super::{Link, Moment, Section, framed};
use crate::units::show_score;
use crate::web::contest::{Contest, Phase, Scoring, letter};
use crate::web::joiners::line;
use crate::web::links;
use crate::web::reply::{Outcome, Refusal};
use crate::web::standings::{Cell, Row, Tally};
use crate::web::visit::Visit;

const PAGE_ROWS: usize = 100;
/// With more problems than this, the practice scoreboard shows totals alone.
const MOST_COLUMNS: usize = 30;

#[derive(Deserialize)]
struct Choice {
    page: Option<usize>,
}

#[derive(Template)]
#[template(path = "standings.html")]
struct Standings {
    is_icpc: bool,
    columns: Vec<Link>,
    lines: Vec<Line>,
    pages: Vec<Link>,
}

struct Line {
    rank: usize,
    name: String,
    is_own: bool,
    solved: usize,
    /// Points, or minutes of penalty.
    figure: String,
    squares: Vec<Square>,
}

#[derive(Default)]
struct Square {
    tone: &'static str,
    text: String,
    detail: String,
}

impl Standings {
    /// One page of rows. The viewer's own is on every page.
    fn new(
        visit: &Visit,
        tally: Tally,
        columns: Vec<Link>,
        is_icpc: bool,
    ) -> Result<Self, Refusal> {
        let (students, viewer) = (visit.students()?, visit.account()?.id);
        let rows = visit.standings(tally, &students)?;
        let count = rows.len().div_ceil(PAGE_ROWS).max(1);
        let page = visit.query::<Choice>()?.page.unwrap_or(1).clamp(1, count);
        let shown = rows
            .iter()
            .enumerate()
            .filter(|(place, row)| place / PAGE_ROWS + 1 == page || row.account == viewer);
        let line_of = |row: &Row| Line {
            rank: row.rank,
            name: students.get(&row.account).map(|account| line(&account.name)).unwrap_or_default(),
            is_own: row.account == viewer,
            solved: row.solved,
            figure: if is_icpc { row.penalty_minutes.to_string() } else { show_score(row.score) },
            squares: row
                .cells
                .iter()
                .take(columns.len())
                .map(|cell| Square::new(cell, is_icpc))
                .collect(),
        };
        let link = |number: usize| {
            Link::new(&number.to_string(), format!("?page={number}")).current_if(number == page)
        };
        let lines = shown.map(|(_, row)| line_of(row)).collect();
        Ok(Self { is_icpc, lines, columns, pages: (1..=count).map(link).collect() })
    }
}

impl Square {
    fn new(cell: &Cell, is_icpc: bool) -> Self {
        let score = cell.score.map(show_score).unwrap_or_default();
        let (tone, text) = match cell.solved_minute {
            Some(minute) if is_icpc => ("good", format!("✓ {minute} min")),
            Some(_) => ("good", format!("✓ {score}")),
            None if cell.pending > 0 && (is_icpc || score.is_empty()) => ("unsure", "?".to_owned()),
            None if is_icpc && cell.tries > 0 => ("bad", "✗".to_owned()),
            None if is_icpc || score.is_empty() => return Self::default(),
            None => (if cell.score > Some(0.0) { "unsure" } else { "bad" }, score),
        };
        let details = [
            (is_icpc && cell.tries > 0).then(|| {
                format!("{} {}", cell.tries, if cell.tries == 1 { "try" } else { "tries" })
            }),
            (cell.pending > 0).then(|| format!("{} pending", cell.pending)),
            (is_icpc && cell.is_first).then(|| "first".to_owned()),
        ];
        Self { tone, text, detail: details.into_iter().flatten().collect::<Vec<_>>().join(", ") }
    }
}

#[derive(Template)]
#[template(path = "scoreboard.html")]
struct Scoreboard {
    standings: Standings,
}

/// Leaves out the problems of contests that are not over, whose results may be frozen. A broken
/// problem still counts, or totals would drop without a word.
pub fn practice(visit: &Visit) -> Outcome {
    let is_open = |id: &str| !visit.is_in(id, Phase::Upcoming) && !visit.is_in(id, Phase::Running);
    let offered =
        visit.problems().map(|offered| (&offered.problem.info.id, &offered.problem.info.title));
    let tried = visit.app.store.problems()?;
    let broken = tried
        .iter()
        .filter(|id| visit.shelf.find(id).is_none() && visit.shelf.fault_of(id).is_some());
    let problems: Vec<_> =
        offered.chain(broken.map(|id| (id, id))).filter(|(id, _)| is_open(id)).collect();
    let ids: Vec<_> = problems.iter().map(|(id, _)| id.to_string()).collect();
    let shown = problems.iter().filter(|_| problems.len() <= MOST_COLUMNS);
    let columns = shown.map(|(id, title)| Link::new(title, links::problem(id))).collect();
    let standings = Standings::new(visit, Tally::practice(&ids), columns, false)?;
    framed(visit, Section::Scoreboard, "Scoreboard", &Scoreboard { standings })
}

struct Summary {
    link: Link,
    phase: Phase,
    start: Moment,
    end: Moment,
    rules: String,
}

impl Summary {
    fn new(visit: &Visit, contest: &Contest) -> Self {
        Self {
            link: Link::new(&contest.title, links::contest(&contest.id)),
            phase: contest.phase(visit.now),
            start: Moment { at: contest.start },
            end: Moment { at: contest.end },
            rules: match contest.scoring {
                Scoring::Icpc => {
                    format!("ICPC scoring, {} min for each rejected try", contest.penalty.as_mins())
                }
                Scoring::Points => "The best score on each problem counts".to_owned(),
            },
        }
    }

    fn state(&self) -> (&'static str, &'static str) {
        match self.phase {
            Phase::Upcoming => ("unsure", "upcoming"),
            Phase::Running => ("good", "running"),
            Phase::Over => ("absent", "over"),
        }
    }
}

#[derive(Template)]
#[template(path = "contests.html")]
struct Contests {
    contests: Vec<Summary>,
}

pub fn list(visit: &Visit) -> Outcome {
    let contests =
        visit.shelf.settings.contests.iter().rev().map(|contest| Summary::new(visit, contest));
    framed(visit, Section::Contests, "Contests", &Contests { contests: contests.collect() })
}

#[derive(Template)]
#[template(path = "contest.html")]
struct ContestPage {
    summary: Summary,
    problems: Vec<(String, Link, Mark)>,
    standings: Option<Standings>,
    frozen_since: Option<Moment>,
    is_staff: bool,
    gradebook: String,
}

pub fn page(visit: &Visit) -> Outcome {
    let contest = visit.contest(visit.part(0))?;
    let has_started = contest.phase(visit.now) != Phase::Upcoming;
    let own = visit.own_cells(Tally::contest(contest, None))?;
    let ids = contest.problems.iter().enumerate().filter(|_| has_started || visit.is_staff());
    let problems = ids.clone().map(|(place, id)| {
        let worth = visit
            .shelf
            .find(id)
            .map_or(0.0, |offered| offered.problem.spec.scoring.root.max_score());
        (
            letter(place),
            Link::new(visit.title_of(id), links::problem(id)),
            Mark::new(own.get(place), worth),
        )
    });
    let frozen_since = contest.frozen_since(visit.now);
    let standings = has_started.then(|| {
        let tally = Tally::contest(contest, frozen_since.filter(|_| !visit.is_staff()));
        let columns =
            ids.map(|(place, id)| Link::new(&letter(place), links::problem(id))).collect();
        Standings::new(visit, tally, columns, contest.scoring == Scoring::Icpc)
    });
    let page = ContestPage {
        summary: Summary::new(visit, contest),
        problems: problems.collect(),
        standings: standings.transpose()?,
        frozen_since: frozen_since.map(|at| Moment { at }),
        is_staff: visit.is_staff(),
        gradebook: format!("/teacher/gradebook.csv?contest={}", links::encoded(&contest.id)),
    };
    framed(visit, Section::Contests, &contest.title, &page)
}

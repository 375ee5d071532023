//! The list of problems, with search, tags and the viewer's marks.

use std::collections::BTreeSet;

use askama::Template;
use serde::Deserialize;

use super::{Link, Section, framed};
use crate::model::Problem;
use crate::report::wording::{fraction, line};
use crate::text::fold_name;
use crate::web::links;
use crate::web::reply::Outcome;
use crate::web::standings::{Cell, Tally};
use crate::web::visit::Visit;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Search {
    q: String,
    tag: String,
    status: String,
}

#[derive(Template)]
#[template(path = "list.html")]
struct List {
    search: Search,
    tags: BTreeSet<String>,
    rows: Vec<Row>,
    solved: usize,
    total: usize,
    is_staff: bool,
}

struct Row {
    link: Link,
    tags: Vec<Link>,
    mark: Mark,
    /// Shown to staff, where students cannot see the problem yet.
    is_secret: bool,
}

/// How far the viewer has come with a problem.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"{% if !words.is_empty() %}<span class="pill {{ tone }}">{{ words }}</span>{% endif %}"#
)]
pub(super) struct Mark {
    tone: &'static str,
    words: String,
}

impl Mark {
    pub fn new(cell: Option<&Cell>, max_score: f64) -> Self {
        let (tone, words) = match cell {
            Some(cell) if cell.solved_minute.is_some() => ("good", "✓ solved".to_owned()),
            Some(cell) if cell.pending > 0 => ("absent", "pending".to_owned()),
            Some(Cell { score: score @ Some(_), .. }) => {
                ("unsure", format!("tried, {}", fraction(*score, max_score)))
            }
            Some(cell) if cell.tries > 0 => ("unsure", "tried".to_owned()),
            _ => ("", String::new()),
        };
        Self { tone, words }
    }

    fn is_solved(&self) -> bool {
        self.tone == "good"
    }
}

impl Search {
    fn finds(&self, problem: &Problem, mark: &Mark) -> bool {
        let texts = [&problem.info.id, &problem.info.title]
            .into_iter()
            .chain(&problem.info.tags)
            .chain(&problem.info.source);
        let is_found =
            |word: &str| texts.clone().any(|text| fold_name(text).contains(&fold_name(word)));
        let has_status = match self.status.as_str() {
            "solved" => mark.is_solved(),
            "unsolved" => !mark.is_solved(),
            _ => true,
        };
        has_status
            && (self.tag.is_empty() || problem.info.tags.iter().any(|tag| line(tag) == self.tag))
            && self.q.split_whitespace().take(16).all(is_found)
    }
}

pub fn page(visit: &Visit) -> Outcome {
    let problems: Vec<_> = visit.problems().map(|offered| &offered.problem).collect();
    let ids: Vec<_> = problems.iter().map(|problem| problem.info.id.clone()).collect();
    let cells = visit.own_cells(Tally::practice(&ids))?;
    let mut list = List {
        search: visit.query()?,
        tags: problems.iter().flat_map(|problem| &problem.info.tags).map(|tag| line(tag)).collect(),
        rows: Vec::new(),
        solved: 0,
        total: problems.len(),
        is_staff: visit.is_staff(),
    };
    for (place, problem) in problems.into_iter().enumerate() {
        let mark = Mark::new(cells.get(place), problem.spec.scoring.root.max_score());
        list.solved += usize::from(mark.is_solved());
        if list.search.finds(problem, &mark) {
            list.rows.push(Row {
                link: Link::new(&problem.info.title, links::problem(&problem.info.id)),
                tags: tag_links(problem),
                mark,
                is_secret: visit.app.has_accounts() && visit.is_secret(&problem.info.id),
            });
        }
    }
    framed(visit, Section::Problems, "Problems", &list)
}

pub(super) fn tag_links(problem: &Problem) -> Vec<Link> {
    let link = |tag: &String| Link::new(tag, format!("/?tag={}", links::encoded(&line(tag))));
    problem.info.tags.iter().map(link).collect()
}

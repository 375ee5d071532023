//! The first page: the list of problems, with a search and the viewer's status on each problem.

use std::collections::BTreeSet;

use askama::Template;
use serde::Deserialize;

use super::elements::{Link, StatusLabel};
use super::layout::{Section, render_page};
use crate::model::ProblemInfo;
use crate::report::wording::escape_line;
use crate::text::fold_name;
use crate::web::http::{HttpResult, Query, RequestContext};
use crate::web::service::scores::own_cells;
use crate::web::service::{Scoreboard, Viewer};

/// Any further words of a search are ignored, which bounds its cost.
const MAX_SEARCH_WORDS: usize = 16;

/// The search form's fields. An empty one does not narrow the list.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Search {
    /// Words that must each occur in the problem's id, title, tags or source.
    q: String,
    tag: String,
    /// Either `solved` or `unsolved`.
    status: String,
}

#[derive(Template)]
#[template(path = "problem_list.html")]
struct ProblemList<'a> {
    viewer: &'a Viewer,
    search: Search,
    /// The problems that match the search.
    matches: Vec<(&'a ProblemInfo, StatusLabel)>,
    /// The tags and the two counts cover all problems, whether or not they match.
    tags: BTreeSet<String>,
    solved_count: usize,
    problem_count: usize,
}

pub async fn page(context: RequestContext, Query(search): Query<Search>) -> HttpResult {
    let cells = own_cells(&context, Scoreboard::for_practice(&context.problem_ids()))?;
    let mut list = ProblemList {
        viewer: &context,
        search,
        matches: Vec::new(),
        tags: BTreeSet::new(),
        solved_count: cells.iter().filter(|cell| cell.is_solved()).count(),
        problem_count: cells.len(),
    };
    for (problem, cell) in context.problems().zip(cells) {
        list.tags.extend(problem.info.tags.iter().map(|tag| escape_line(tag)));
        if list.search.matches(&problem.info, cell.is_solved()) {
            list.matches.push((&problem.info, StatusLabel::new(cell, problem.spec.max_score())));
        }
    }
    render_page(&context, Section::Problems, "Problems", list)
}

impl Search {
    fn matches(&self, info: &ProblemInfo, is_solved: bool) -> bool {
        let has_status = match self.status.as_str() {
            "solved" => is_solved,
            "unsolved" => !is_solved,
            _ => true,
        };
        let has_tag =
            self.tag.is_empty() || info.tags.iter().any(|tag| escape_line(tag) == self.tag);
        let has_word = |word| {
            let mut texts =
                [&info.id, &info.title].into_iter().chain(&info.tags).chain(&info.source);
            texts.any(|text| fold_name(text).contains(&fold_name(word)))
        };
        has_status && has_tag && self.q.split_whitespace().take(MAX_SEARCH_WORDS).all(has_word)
    }
}

//! The first page: the list of problems, with a search and the viewer's status on each problem.

use std::collections::BTreeSet;

use askama::Template;
use serde::{Deserialize, Serialize};

use super::deadlines::{Deadline, deadlines};
use super::elements::{Link, StatusLabel};
use super::layout::{Section, render_page};
use crate::model::ProblemInfo;
use crate::report::wording::escape_line;
use crate::text::{fold_name, natural_cmp};
use crate::web::http::{HttpResult, Query, RequestContext};
use crate::web::service::scores::own_practice_cells;
use crate::web::service::{ServedProblem, Viewer};

/// Any further words of a search are ignored, which bounds its cost.
const MAX_SEARCH_WORDS: usize = 16;
const PROBLEMS_PER_PAGE: usize = 100;
/// These ratings have steps, such as `Gold IV`, which the filter does not tell apart.
const TIERS: [&str; 6] = ["Bronze", "Silver", "Gold", "Platinum", "Diamond", "Ruby"];

/// The search form's fields. An empty one does not narrow the list.
#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Search {
    /// Words that must each occur in the problem's id, title, tags or source.
    q: String,
    tag: String,
    difficulty: String,
    /// Either `solved` or `unsolved`.
    status: String,
    /// The page's number, from 1.
    page: usize,
}

#[derive(Template)]
#[template(path = "problem_list.html")]
struct ProblemList<'a> {
    viewer: &'a Viewer,
    /// The assignments whose deadlines are still to come, or else the last one.
    deadlines: Vec<Deadline>,
    search: Search,
    /// The problems on this page, and the number on all pages.
    matches: Vec<(&'a ProblemInfo, StatusLabel)>,
    match_count: usize,
    page_count: usize,
    /// The id of each problem that has the number searched for and is not offered, with the reason.
    not_offered: Vec<(&'a str, &'static str)>,
    /// The remaining fields cover all problems, whether or not they match.
    tags: BTreeSet<String>,
    difficulties: Vec<&'a str>,
    solved_count: usize,
    problem_count: usize,
}

pub async fn page(context: RequestContext, Query(mut search): Query<Search>) -> HttpResult {
    let cells = own_practice_cells(&context)?;
    let cell_of =
        |problem: &ServedProblem| cells.get(&problem.info.id).copied().unwrap_or_default();
    let problems = Vec::from_iter(context.problems());

    let words = Vec::from_iter(search.q.split_whitespace().take(MAX_SEARCH_WORDS).map(fold_name));
    let mut matches = problems.clone();
    matches.retain(|problem| {
        words.iter().all(|word| problem.search_text().contains(word))
            && search.allows(&problem.info, cell_of(problem).is_solved())
    });
    matches.sort_by_key(|problem| !search.names(&problem.info.id));
    let page_count = matches.len().div_ceil(PROBLEMS_PER_PAGE).max(1);
    search.page = search.page.clamp(1, page_count);
    let shown = matches.iter().skip((search.page - 1) * PROBLEMS_PER_PAGE).take(PROBLEMS_PER_PAGE);

    let named = context.problem_set.not_offered.iter().filter(|error| search.names(&error.problem));
    let tags = BTreeSet::from_iter(problems.iter().flat_map(|problem| &problem.info.tags));
    let assignments = context.problem_set.settings.assignments.iter().map(AsRef::as_ref);
    let mut deadlines = deadlines(&context, assignments)?;
    let last = deadlines.pop();
    deadlines.retain(|deadline| !deadline.is_past);
    deadlines.extend(last);
    let list = ProblemList {
        viewer: &context,
        deadlines,
        matches: shown
            .map(|it| (&it.info, StatusLabel::new(cell_of(it), it.spec.max_score())))
            .collect(),
        match_count: matches.len(),
        page_count,
        not_offered: named
            .filter_map(|it| Some((it.problem.as_str(), it.why_not_offered?)))
            .collect(),
        tags: tags.into_iter().map(|tag| escape_line(tag)).collect(),
        difficulties: difficulties(problems.iter().map(|problem| &problem.info)),
        solved_count: cells.values().filter(|cell| cell.is_solved()).count(),
        problem_count: problems.len(),
        search,
    };
    render_page(&context, Section::Problems, "Problems", list)
}

/// Returns a problem's difficulty without its step.
fn level_of(info: &ProblemInfo) -> Option<&str> {
    let difficulty = info.difficulty.as_deref()?;
    Some(TIERS.into_iter().find(|tier| difficulty.starts_with(tier)).unwrap_or(difficulty))
}

/// Returns the levels that these problems have, the easiest first.
fn difficulties<'a>(infos: impl Iterator<Item = &'a ProblemInfo>) -> Vec<&'a str> {
    let mut levels = Vec::from_iter(BTreeSet::from_iter(infos.filter_map(level_of)));
    let rank = |level| TIERS.iter().position(|tier| *tier == level).unwrap_or(TIERS.len());
    levels.sort_by(|a, b| rank(*a).cmp(&rank(*b)).then(natural_cmp(a, b)));
    levels
}

impl Search {
    /// Whether a problem passes every filter but the words.
    fn allows(&self, info: &ProblemInfo, is_solved: bool) -> bool {
        let has_status = match self.status.as_str() {
            "solved" => is_solved,
            "unsolved" => !is_solved,
            _ => true,
        };
        let has_tag =
            self.tag.is_empty() || info.tags.iter().any(|tag| escape_line(tag) == self.tag);
        let has_level = self.difficulty.is_empty() || level_of(info) == Some(&self.difficulty);
        has_status && has_tag && has_level
    }

    /// Whether the words are this id, or the number at its end.
    fn names(&self, id: &str) -> bool {
        let wanted = self.q.trim();
        id == wanted || id.rsplit_once('-').is_some_and(|(_, number)| number == wanted)
    }

    /// Returns the query string of another page of this search.
    fn query_for(&self, page: usize) -> String {
        serde_urlencoded::to_string(Self { page, ..self.clone() }).unwrap_or_default()
    }
}
